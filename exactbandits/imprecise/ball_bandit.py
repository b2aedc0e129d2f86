"""An imprecise bandit with finitely many arms and hypotheses, whose outcomes fill a ball (Kosoy, Example 3.6)."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput, Unsupported, located, require_within
from exactbandits.arithmetic.matrices import dot, subtract
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, Vector, VectorLike, index, vector
from exactbandits.arithmetic.real import Real, sqrt
from exactbandits.geometry.ball import Ball, BallSlice
from exactbandits.geometry.outcomes import read_names
from exactbandits.imprecise.arm import Arm, effective_dimension
from exactbandits.imprecise.reading import pair_label, read_arms, read_hypotheses
from exactbandits.imprecise.rewards import Reward
from exactbandits.imprecise.structure import parallel_structure

MAX_BALL_SLICES = 50_000
MAX_GAP_PAIRS = 200_000

_NEEDS_ONE_CONSTRAINT = (
    "over a ball, R needs D_W = 1, and the gap needs that or single points. "
    "A polytope on rational points of the sphere is a bandit of its own, with every parameter exact."
)


@dataclass(frozen=True)
class BallParameters(Displayed):
    """As Parameters, in Reals. R and the gap are None where they cannot be computed, and the note says why."""

    D_Z: int
    D_W: int
    R: Real | None
    S: Real
    C: Real
    gap: Real | float | None
    lipschitz: Real
    optimal_arms: tuple[int, ...]
    lower_previsions: tuple[tuple[Real, ...], ...]
    R_bounds: tuple[Real, Real | float]
    note: str | None


class BallBandit:
    """As Bandit, over a Ball and with Reals as results. R needs D_W = 1, and the gap needs that or single points.

    >>> arm = Arm(reward=[0, 1, 0], constraints=[[[1, 0, 0], [0, 0, -1]]])  # θ = (1, t) gives the chord y₀ = t
    >>> bandit = BallBandit(Ball(2), [arm], [[1, 0], [1, "3/5"]])
    >>> bandit.R, bandit.S, bandit.lower_prevision(0, 1)
    (Real(8/5), Real(4/5), Real(-4/5))
    """

    def __init__(
        self, ball: Ball, arms: Iterable[Arm], hypotheses: MatrixLike, hypothesis_names: Iterable[str] | None = None
    ) -> None:
        if not isinstance(ball, Ball):
            raise BadInput(f"the outcomes must be a Ball, such as Ball(3), not {type(ball).__name__}.")
        self.outcomes = ball
        self.hypotheses = read_hypotheses(hypotheses)
        self.hypothesis_names = read_names(hypothesis_names, "hypotheses", len(self.hypotheses))
        self.arms = read_arms(arms, ball.ambient, len(self.hypotheses[0]))
        self.D_W = len(self.arms[0].constraints)
        require_within("the number of arms times hypotheses", len(self.arms) * len(self.hypotheses), MAX_BALL_SLICES)
        self._slices = [[self._checked_slice(x, h) for h in range(len(self.hypotheses))] for x in range(len(self.arms))]

    def credal_set(self, arm: int, hypothesis: int) -> BallSlice:
        """K_θ(x)⁺."""
        return self._slices[index(arm, "arm", len(self.arms))][index(hypothesis, "hypothesis", len(self.hypotheses))]

    def operator(self, arm: int, hypothesis: int) -> Matrix:
        """F_xθ, a matrix from Y to W."""
        return self.credal_set(arm, hypothesis).equations

    def lower_prevision(self, arm: int, hypothesis: int) -> Real:
        """The least reward on the credal set."""
        return self.credal_set(arm, hypothesis).lower_prevision(self.arms[arm].reward)

    def upper_prevision(self, arm: int, hypothesis: int) -> Real:
        """The largest reward on the credal set."""
        return self.credal_set(arm, hypothesis).upper_prevision(self.arms[arm].reward)

    @cached_property
    def lower_previsions(self) -> tuple[tuple[Real, ...], ...]:
        """Every lower prevision, by hypothesis and then arm."""
        arms = range(len(self.arms))
        return tuple(tuple(self.lower_prevision(x, h) for x in arms) for h in range(len(self.hypotheses)))

    @cached_property
    def optimal_arms(self) -> tuple[int, ...]:
        """x*_θ for each hypothesis. Ties go to the lowest index."""
        return tuple(max(range(len(row)), key=row.__getitem__) for row in self.lower_previsions)

    def norm_W(self, w: VectorLike) -> Real:
        """The norm on W, for D_W = 1: a least preimage of w has |w| over the functional's dual norm as its norm."""
        if self.D_W != 1:
            raise Unsupported(_NEEDS_ONE_CONSTRAINT)
        return abs(vector(w, "w", 1)[0]) / self._least_dual_norm

    @cached_property
    def D_Z(self) -> int:
        """The dimension of Z, without the directions that F ignores."""
        return effective_dimension(self.arms)

    @cached_property
    def R(self) -> Real:
        """The largest norm of a hypothesis: the ratio of the largest dual norm of an F_xθ to the least."""
        return self.norm_W([1]) * max(self._dual_norms) if self.D_W else Real(0)

    @cached_property
    def R_bounds(self) -> tuple[Real, Real | float]:
        """Proven bounds on R. For D_W > 1, the upper one is 2 if all credal sets are parallel, and else infinite."""
        if self.D_W <= 1:
            return self.R, self.R
        found = parallel_structure(self.outcomes, [[each.equations for each in row] for row in self._slices])
        return Real(1), math.inf if found is None or found.R_at_most is None else Real(found.R_at_most)

    @cached_property
    def S(self) -> Real:
        """The least sine of a credal set. It is 0 if one of the flats is tangent."""
        return min((each for row in self._slices for each in row), key=lambda each: each.squared_radius).sine().value

    @cached_property
    def C(self) -> Real:
        """The range of the reward over all arms and outcomes."""
        whole = BallSlice(self.outcomes, ())
        return max(map(whole.upper_prevision, self._rewards)) - min(map(whole.lower_prevision, self._rewards))

    @cached_property
    def lipschitz(self) -> Real:
        """The reward's Lipschitz constant on D: the slope of the steepest piece that is somewhere the only largest."""
        slopes = (piece[:-1] for reward in self._rewards for piece in reward.pieces if self._matters(piece, reward))
        return sqrt(max(dot(slope, slope) for slope in slopes))

    @cached_property
    def gap(self) -> Real | float | None:
        """Definition 6.2: infinity when no pair of hypotheses qualifies, and None if a distance is out of reach."""
        best = [row[x] for row, x in zip(self.lower_previsions, self.optimal_arms, strict=True)]
        pairs: list[tuple[BallSlice, BallSlice]] = []
        for x in sorted(set(self.optimal_arms)):
            truths = sorted(
                (h for h, row in enumerate(self.lower_previsions) if row[x] < best[h]), key=best.__getitem__
            )
            for rival in (h for h, chosen in enumerate(self.optimal_arms) if chosen == x):
                count = bisect_right(truths, best[rival], key=best.__getitem__)
                pairs += [(self._slices[x][h], self._slices[x][rival]) for h in truths[:count]]
                require_within("the number of pairs of credal sets for the gap", len(pairs), MAX_GAP_PAIRS)
        if any(first.meets(second) for first, second in pairs):
            return Real(0)
        try:
            return _least_distance(pairs)
        except Unsupported:
            return None

    def parameters(self) -> BallParameters:
        """Return every parameter that can be computed."""
        radius, note = (self.R, None) if self.D_W <= 1 else (None, _NEEDS_ONE_CONSTRAINT)
        numbers = self.D_Z, self.D_W, radius, self.S, self.C, self.gap, self.lipschitz
        return BallParameters(*numbers, self.optimal_arms, self.lower_previsions, self.R_bounds, note)

    def __repr__(self) -> str:
        return f"<BallBandit: {len(self.arms)} arms and {len(self.hypotheses)} hypotheses over {self.outcomes!r}>"

    def _checked_slice(self, x: int, h: int) -> BallSlice:
        with located(pair_label(self.arms, self.hypothesis_names, x, h)):
            credal = BallSlice(self.outcomes, self.arms[x].operator(self.hypotheses[h]))
            if (found := self.outcomes.ambient - credal.subspace.dimension) < self.D_W:
                raise BadInput(f"F is not onto: its {self.D_W} constraints have rank {found}. Drop the dependent ones.")
            return credal

    @cached_property
    def _rewards(self) -> tuple[Reward, ...]:
        return tuple(dict.fromkeys(arm.reward for arm in self.arms))

    @cached_property
    def _dual_norms(self) -> list[Real]:
        functionals = dict.fromkeys(each.equations[0] for row in self._slices for each in row)
        return list(map(self.outcomes.dual_norm, functionals))

    @cached_property
    def _least_dual_norm(self) -> Real:
        return min(self._dual_norms)

    def _matters(self, piece: Vector, reward: Reward) -> bool:
        leads = [subtract(other, piece) for other in reward.pieces if other != piece]
        return not leads or BallSlice(self.outcomes, ()).lower_prevision(Reward(leads)) < 0


def _least_distance(pairs: list[tuple[BallSlice, BallSlice]]) -> Real | float:
    """Measure the pairs from the most promising on, until a lower bound rules out the rest."""
    least: Real | float = math.inf
    for bound, k in sorted((first.distance_at_least(second), k) for k, (first, second) in enumerate(pairs)):
        if least <= bound:
            break
        least = min(least, pairs[k][0].distance(pairs[k][1]))
    return least
