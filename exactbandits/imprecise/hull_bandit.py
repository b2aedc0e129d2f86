"""An imprecise bandit whose hypotheses are a whole polytope."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Self, TypeAlias

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput, Unsupported, located, require_within
from exactbandits.arithmetic.matrices import ONE, ZERO, combine
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, Vector, VectorLike, quoted, vector
from exactbandits.arithmetic.real import Real
from exactbandits.geometry.ball import Ball, BallSlice
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.ball_bandit import BallBandit
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.grids import hull_grid
from exactbandits.imprecise.hull_gap import affine_gap, finds_handover
from exactbandits.imprecise.hyperplanes import critical_mixtures, largest_dual_norm, least_dual_norm
from exactbandits.imprecise.reading import label
from exactbandits.imprecise.structure import Structure, parallel_structure, tree_structure

MAX_HULL_VERTICES = 5_000

Value: TypeAlias = Fraction | Real

_GRID = "A listed grid of hypotheses, as from HullBandit.grid, is a bandit of its own with every parameter exact."


@dataclass(frozen=True)
class HullParameters(Displayed):
    """As Parameters, for a polytope of hypotheses. A value that is not proved is None, and the note says what to do."""

    D_Z: int
    D_W: int
    R: Value | None
    S: Value | None
    C: Value
    gap: Value | float | None
    lipschitz: Value
    R_bounds: tuple[Value, Value | float]
    S_bounds: tuple[Value, Value]
    structure: str | None
    note: str | None


@dataclass(frozen=True)
class WorstCase:
    """A bandit's parameters with R and S at the bad ends of their bounds. `regret_bound` takes it for the bandit."""

    outcomes: Outcomes | Ball
    D_Z: int
    D_W: int
    R: Value
    S: Value | None
    C: Value
    gap: Value | float | None
    lipschitz: Value


class HullBandit:
    """The hypotheses are the convex hull of `vertices`, and Assumption 4 is proved at once on all of it.

    That is always possible for D_W = 1, and otherwise needs a `structure`. `hypotheses` lists the vertices, and
    `corners` is the finite bandit that has only those. Values are Fractions over a polytope and Reals over a ball.

    >>> from exactbandits.imprecise.builders import linear_bandit
    >>> bandit = HullBandit.of(linear_bandit([[1, 0], [0, 1]], [[1, 0], [0, 1], [-1, -1]]))
    >>> bandit.R, bandit.corners.R, bandit.S, bandit.gap
    (Fraction(2, 1), Fraction(2, 1), Fraction(1, 1), Fraction(0, 1))
    """

    def __init__(self, outcomes: Outcomes | Ball, arms: Iterable[Arm], vertices: MatrixLike) -> None:
        self._extend(_finite(outcomes, arms, vertices))

    @classmethod
    def of(cls, bandit: Bandit | BallBandit) -> Self:
        """Take the convex hull of a finite bandit's hypotheses."""
        if not isinstance(bandit, Bandit | BallBandit):
            raise BadInput(f"a hull is taken of a Bandit or a BallBandit, not of a {type(bandit).__name__}.")
        hull = cls.__new__(cls)
        hull._extend(bandit)
        return hull

    def grid(self, steps: int) -> Bandit | BallBandit:
        """The finite bandit on the mixtures of the vertices whose weights are multiples of 1/steps."""
        return _finite(self.outcomes, self.arms, hull_grid(self.hypotheses, steps))

    def at(self, hypothesis: VectorLike) -> Bandit | BallBandit:
        """The bandit with this one hypothesis, for its credal sets and previsions. It need not lie in the hull."""
        return _finite(self.outcomes, self.arms, [vector(hypothesis, "the hypothesis", len(self.hypotheses[0]))])

    def norm_W(self, w: VectorLike) -> Value:
        """The norm on W, for D_W = 1: |w| over the least dual norm of an F_xθ, which need not be at a vertex."""
        if self.D_W != 1:
            raise Unsupported(f"on a polytope of hypotheses, the norm on W needs D_W = 1. {_GRID}")
        return abs(vector(w, "w", 1)[0]) / self._least_dual_norm

    @property
    def D_Z(self) -> int:
        return self.corners.D_Z

    @property
    def C(self) -> Value:
        return self.corners.C

    @property
    def lipschitz(self) -> Value:
        return self.corners.lipschitz

    @property
    def structure(self) -> str | None:
        """The special form of F that bounds S, or R for D_W > 1."""
        return "; ".join(found.description for found in self._structures) or None

    @property
    def R(self) -> Value:
        """The largest norm of a hypothesis. For D_W > 1 it is known only when `R_bounds` meet."""
        lower, upper = self.R_bounds
        if lower != upper:
            raise Unsupported(f"with D_W > 1, R is only bounded: {Real(lower)} ≤ R ≤ {_text(upper)}. {_GRID}")
        return lower

    @cached_property
    def R_bounds(self) -> tuple[Value, Value | float]:
        """Proven bounds on R. It can only grow with the set of hypotheses, so the vertices give the lower one."""
        if self.D_W == 1:
            exact = max(largest_dual_norm(self.outcomes, hull) for hull in self._functionals) / self._least_dual_norm
            return exact, exact
        lower = self.corners.R if isinstance(self.corners, Bandit) else self.corners.R_bounds[0]
        if self._is_constant and (isinstance(self.corners, Bandit) or not self.D_W):
            return lower, lower
        return lower, min((s.R_at_most for s in self._structures if s.R_at_most is not None), default=math.inf)

    @property
    def S(self) -> Value | None:
        """The infimum of the sines, or None unless `S_bounds` meet."""
        lower, upper = self.S_bounds
        return lower if lower == upper else None

    @cached_property
    def S_bounds(self) -> tuple[Value, Value]:
        """Proven bounds on S. Over a ball, the flat that is farthest from the centre is at a vertex or critical.

        Over a polytope no sine is 0, so none could meet a lower bound of 0. They can cost minutes, and are then spared.
        """
        lower = max((found.S_at_least for found in self._structures), default=ZERO)
        if isinstance(self.outcomes, Outcomes) and (lower == 1 or not (lower or self._is_constant)):
            return lower, ONE
        upper = min([self.corners.S, *(credal.sine().value for credal in self._critical)])
        return (upper if isinstance(self.outcomes, Ball) or self._is_constant else lower), upper

    @cached_property
    def gap(self) -> Value | float | None:
        """Definition 6.2, or None where it is not proved."""
        if len(self.arms) == 1 or self._is_constant:
            return math.inf
        are_points = self.outcomes.ambient - 1 == self.D_W
        if are_points and self._parallel and all(arm.reward.is_affine for arm in self.arms):
            return affine_gap(self.corners.lower_previsions)
        is_continuous = any(found.S_at_least for found in self._structures)
        return ZERO if is_continuous and isinstance(self.corners, Bandit) and finds_handover(self.corners) else None

    def worst_case(self) -> WorstCase:
        """The regret bounds only grow with R and 1/S, so they hold with the bounds on those in their place."""
        radius, sine = self.R_bounds[1], self.S_bounds[0]
        if isinstance(radius, float):
            raise Unsupported(f"no upper bound on R is proved, so neither is one on regret. {_GRID}")
        return WorstCase(self.outcomes, self.D_Z, self.D_W, radius, sine or self.S, self.C, self.gap, self.lipschitz)

    def parameters(self) -> HullParameters:
        """Return every parameter that is proved, and bounds on R and S."""
        radius = self.R if self.R_bounds[0] == self.R_bounds[1] else None
        unknown = [name for name, value in [("R", radius), ("S", self.S), ("the gap", self.gap)] if value is None]
        note = f"Not proved on the whole polytope: {', '.join(unknown)}. {_GRID}" if unknown else None
        numbers = self.D_Z, self.D_W, radius, self.S, self.C, self.gap, self.lipschitz
        return HullParameters(*numbers, self.R_bounds, self.S_bounds, self.structure, note)

    def __repr__(self) -> str:
        return f"<HullBandit: {len(self.arms)} arms and {len(self.hypotheses)} vertices over {self.outcomes!r}>"

    def _extend(self, corners: Bandit | BallBandit) -> None:
        self.corners, self.outcomes = corners, corners.outcomes
        self.arms, self.hypotheses, self.D_W = self.corners.arms, self.corners.hypotheses, self.corners.D_W
        require_within("the number of vertices", len(self.hypotheses), MAX_HULL_VERTICES)
        self._operators = [[arm.operator(theta) for theta in self.hypotheses] for arm in self.arms]
        self._parallel = parallel_structure(self.outcomes, self._operators)
        self._critical: list[Slice | BallSlice] = []
        if self._parallel is None and self.D_W == 1:
            self._check_hyperplanes()
        elif self._parallel is None and not self._structures:
            raise Unsupported(
                f"with {self.D_W} constraints, Assumption 4 can be proved on a whole polytope of hypotheses only for "
                "points, parallel flats, and trees of conditional constraints on a simplex, and F is none of these. "
                "List a grid of hypotheses instead, which is a finite bandit of its own."
            )

    @cached_property
    def _is_constant(self) -> bool:
        return all(len(set(operators)) == 1 for operators in self._operators)

    @cached_property
    def _functionals(self) -> list[list[Vector]]:
        return [list(dict.fromkeys(row for (row,) in operators)) for operators in self._operators]

    @cached_property
    def _least_dual_norm(self) -> Value:
        return min(least_dual_norm(self.outcomes, hull) for hull in self._functionals)

    @cached_property
    def _structures(self) -> list[Structure]:
        found = [self._parallel]
        if self._parallel is None and self.D_W == 1 and self.outcomes.ambient == 2:
            found = [Structure("single points", None, ONE)]
        is_settled = found[0] is not None and found[0].S_at_least == 1
        if not is_settled and isinstance(self.outcomes, Outcomes) and self.outcomes.has_independent_points:
            values = self.outcomes.values
            found.append(tree_structure([[tuple(map(values, F)) for F in arm] for arm in self._operators]))
        return [structure for structure in found if structure is not None]

    def _check_hyperplanes(self) -> None:
        for x, (arm, operators) in enumerate(zip(self.arms, self._operators, strict=True)):
            for weights in critical_mixtures(self.outcomes, [row for (row,) in operators]):
                theta = combine(weights, self.hypotheses)
                place = f"the hypothesis ({', '.join(map(quoted, theta))}) between the vertices"
                with located(f"{label('arm', x, arm.name)}, {place}"):
                    self._critical.append(_checked_hyperplane(self.outcomes, arm.operator(theta)))


def _finite(outcomes: Outcomes | Ball, arms: Iterable[Arm], hypotheses: MatrixLike) -> Bandit | BallBandit:
    return BallBandit(outcomes, arms, hypotheses) if isinstance(outcomes, Ball) else Bandit(outcomes, arms, hypotheses)


def _checked_hyperplane(outcomes: Outcomes | Ball, operator: Matrix) -> Slice | BallSlice:
    if not any(operator[0]):
        raise BadInput("F is not onto: its constraint is 0. Shrink the polytope, or list a grid that avoids the point.")
    return BallSlice(outcomes, operator) if isinstance(outcomes, Ball) else Slice(outcomes, operator)


def _text(bound: Value | float) -> str:
    return "inf" if isinstance(bound, float) else str(Real(bound))
