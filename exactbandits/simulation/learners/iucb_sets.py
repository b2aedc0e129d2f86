"""IUCB's confidence sets: some of finitely many hypotheses, or a polytope of them.

For an outcome y in D, the distance in Algorithm 4 is d(θ, V(x, y)) = ‖F(x, θ, y)‖ in the norm on W.
It is at most that, as θ − F(x, θ, y) lies in V(x, y), and at least that, as ‖y‖ = 1. (These are the
arguments of Kosoy, Lemmas A.1 and A.8.) So no program over the quotient space is needed.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import TypeAlias, cast

from exactbandits.arithmetic.errors import LimitReached, Unsupported
from exactbandits.arithmetic.matrices import ZERO, apply, combine, dot, multiply, scale, transpose
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.arithmetic.real import Real, sqrt
from exactbandits.geometry.ball import Ball
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.hull_bandit import HullBandit
from exactbandits.imprecise.norms import MaxNorm
from exactbandits.lp.program import LinearProgram

Hypothesis: TypeAlias = int | Vector
Survivors: TypeAlias = tuple[int, ...] | Matrix

_RADIUS_UNIT = Fraction(1, 2**64)


@dataclass(frozen=True)
class FiniteSet:
    """Hypotheses of a finite bandit, by index."""

    bandit: Bandit
    members: tuple[int, ...]

    def optimistic(self) -> tuple[int, int]:
        """Return the first hypothesis that promises the most, and its first optimal arm."""
        arms, previsions = self.bandit.optimal_arms, self.bandit.lower_previsions
        hypothesis = max(self.members, key=lambda h: previsions[h][arms[h]])
        return hypothesis, arms[hypothesis]

    def spread(self, arm: int, total: Vector) -> Fraction:
        """Return the largest ‖F(arm, θ, total)‖."""
        norm, residuals = self.bandit.W, tuple(dict.fromkeys(self._residuals(arm, total)))
        return norm.longest(residuals).value if norm.functionals is None else max(map(norm, residuals))

    def narrowed(self, arm: int, total: Vector, rounds: int, eta: Real) -> "FiniteSet":
        """Keep the hypotheses within η/√rounds of the cycle's mean outcome."""
        residuals = self._residuals(arm, total)
        kept = _short_vectors(self.bandit.W, residuals, eta**2 * rounds)
        return FiniteSet(self.bandit, tuple(h for h, w in zip(self.members, residuals, strict=True) if w in kept))

    def _residuals(self, arm: int, total: Vector) -> Matrix:
        on_hypotheses = [apply(constraint, total) for constraint in self.bandit.arms[arm].constraints]
        return tuple(apply(on_hypotheses, self.bandit.hypotheses[h]) for h in self.members)


def _short_vectors(norm: MaxNorm, vectors: Matrix, square: Real) -> set[Vector]:
    """Return the vectors whose squared norm is at most `square`."""
    if norm.functionals is not None:
        return {w for w in vectors if square >= norm(w) ** 2}
    # One part already rules out most, and the whole norm measures the rest together.
    short = [w for w in dict.fromkeys(vectors) if square >= norm.parts[0](w) ** 2]
    while short and square < (peak := norm.longest(tuple(short))).value ** 2:
        del short[peak.position]
    return set(short)


@dataclass(frozen=True)
class PolytopeSet:
    """A polytope of hypotheses with one constraint each, by its vertices."""

    bandit: HullBandit
    members: Matrix

    def optimistic(self) -> tuple[Vector, int]:
        """Return a hypothesis that promises the most, for the first arm where one does."""
        choices = [(arm, sign) for arm in range(len(self.bandit.arms)) for sign in (1, -1)]
        arm, sign = max(choices, key=lambda choice: self._promise(*choice).solve().value)
        cone_weights = self._promise(arm, sign).solve_lexicographic().point[: len(self.members)]
        if not any(cone_weights):  # the constraint does not bind, so every hypothesis promises as much
            return self.members[0], arm
        return scale(1 / sum(cone_weights, ZERO), combine(cone_weights, self.members)), arm

    def _promise(self, arm: int, sign: int) -> LinearProgram:
        """Maximise an arm's lower prevision over the set, for one sign of the constraint's multiplier λ.

        By duality the prevision is the maximum, over λ and mixtures w of the reward's pieces, of the least
        Σ wᵢrᵢ(v) + λF(arm, θ, v) over outcomes v. That is linear in w and in |λ|θ, a point of the set's cone.
        The variables are that point's weights on the vertices, then w, then the value.
        """
        [constraint], pieces = self.bandit.arms[arm].constraints, self.bandit.arms[arm].reward.pieces
        functionals = [*(scale(sign, row) for row in multiply(self.members, constraint)), *pieces]
        rows = [(*row, -1) for row in multiply(polytope_of(self.bandit).points, transpose(functionals))]
        return LinearProgram(
            [0] * len(functionals) + [1],
            at_least=(rows, [0] * len(rows)),
            equal=([[0] * len(self.members) + [1] * len(pieces) + [0]], [1]),
            bounds=[*[(0, None)] * len(functionals), (None, None)],
            maximize=True,
        )

    def spread(self, arm: int, total: Vector) -> Fraction:
        """Return the largest ‖F(arm, θ, total)‖, which a vertex attains."""
        normal = self._normal(arm, total)
        return max(abs(dot(normal, vertex)) for vertex in self.members)

    def narrowed(self, arm: int, total: Vector, rounds: int, eta: Real) -> "PolytopeSet":
        """Cut the polytope by a slab. Its radius η/√rounds is rounded up to a multiple of 2⁻⁶⁴."""
        radius = ceil(eta / sqrt(rounds) / _RADIUS_UNIT) * _RADIUS_UNIT
        if radius == _RADIUS_UNIT:
            raise LimitReached("the confidence radius η/√τ fell to 2^-64, the finest that is used: choose a larger η")
        normal = self._normal(arm, total)
        slab = Polyhedron.from_inequalities([(radius * rounds, *scale(sign, normal)) for sign in (1, -1)])
        return PolytopeSet(self.bandit, tuple(sorted((Polyhedron.from_generators(self.members) & slab).vertices)))

    def _normal(self, arm: int, total: Vector) -> Vector:
        """Return a with ‖F(arm, θ, total)‖ = |a·θ|."""
        return scale(cast(Fraction, self.bandit.norm_W([1])), apply(self.bandit.arms[arm].constraints[0], total))


def polytope_of(bandit: Bandit | HullBandit) -> Outcomes:
    """Return the listed outcomes, and refuse a bandit that has none to draw from."""
    if isinstance(getattr(bandit, "outcomes", None), Ball):
        raise Unsupported(
            "a simulation needs a polytope of outcomes: on a ball, nature's worst outcome is irrational. "
            'List rational points of the sphere as {"vertices": …, "mu": …}, which makes a bandit of its own.'
        )
    if not isinstance(bandit, Bandit | HullBandit):
        raise Unsupported(
            f"a simulation needs a Bandit or a HullBandit, not a {type(bandit).__name__}. "
            "For a continuum of another kind, list a grid of hypotheses, which makes a bandit of its own."
        )
    return cast(Outcomes, bandit.outcomes)


def all_hypotheses(bandit: Bandit | HullBandit) -> FiniteSet | PolytopeSet:
    """Return the first confidence set, or say why IUCB cannot be run exactly on this bandit."""
    polytope_of(bandit)
    if isinstance(bandit, Bandit):
        return FiniteSet(bandit, tuple(range(len(bandit.hypotheses))))
    if bandit.D_W != 1:
        raise Unsupported(
            f"IUCB on a polytope of hypotheses needs one constraint, but D_W = {bandit.D_W}: with more, the optimistic "
            "hypothesis solves a bilinear program. List a grid of hypotheses, which is a bandit of its own."
        )
    return PolytopeSet(bandit, tuple(sorted(Polyhedron.from_generators(bandit.hypotheses).vertices)))
