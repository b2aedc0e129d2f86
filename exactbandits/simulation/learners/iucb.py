"""Imprecise UCB (Kosoy, Algorithm 4)."""

from collections.abc import Hashable, Iterable
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from numbers import Integral
from operator import add
from typing import Self

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput, LimitReached, located
from exactbandits.arithmetic.matrices import ONE, ZERO, transpose
from exactbandits.arithmetic.numbers import Number, Vector, VectorLike, index, quoted, vector
from exactbandits.arithmetic.real import Real
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.bounds import recommended_eta
from exactbandits.imprecise.hull_bandit import HullBandit
from exactbandits.lp.program import LinearProgram
from exactbandits.simulation.learners.iucb_sets import (
    FiniteSet,
    Hypothesis,
    PolytopeSet,
    Survivors,
    all_hypotheses,
    polytope_of,
)
from exactbandits.simulation.learners.iucb_stop import StopRule, Weights

MAX_CYCLES = 30_000

_LONGEST_STRETCH = 2**62
_CHEAP_NORM_DIMENSION = 3  # above it R bounds a round's effect; this sets the lengths of blocks


@dataclass(frozen=True, kw_only=True)
class Cycle(Displayed):
    """A stretch of rounds on the optimal arm of one optimistic hypothesis.

    `hypothesis` is None once the confidence set is empty. `counts` says how often each listed outcome came up, and is
    None if nature returned other points. `sum` adds the outcomes. `survivors` is the confidence set afterwards:
    indices, or a polytope's vertices. A cycle that has not `ended` has eliminated nothing.
    """

    arm: int
    hypothesis: Hypothesis | None
    length: int
    counts: tuple[int, ...] | None
    sum: Vector
    survivors: Survivors
    ended: bool


class IUCB:
    """Play the best arm of the most optimistic hypothesis until the outcomes rule out some hypothesis.

    Give `eta`, or a `horizon` for the theorem's η. Ties go to the first hypothesis, and then to its first arm.
    On a polytope of hypotheses they go to the first arm. If the confidence set empties, the arm stays.

    >>> from exactbandits.imprecise.families import square
    >>> learner = IUCB(square(), eta=2)
    >>> while not learner.cycles or not learner.cycles[0].ended:
    ...     learner.observe(learner.act(), 2)
    >>> learner.cycles[0].length, learner.survivors, learner.act()
    (29, (19, 24), 1)
    """

    def __init__(self, bandit: Bandit | HullBandit, eta: Number | None = None, *, horizon: int | None = None) -> None:
        hypotheses = all_hypotheses(bandit)
        self.bandit, self.eta = bandit, _read_eta(bandit, eta, horizon)
        self.ended_cycles: tuple[Cycle, ...] = ()
        self._outcomes = polytope_of(bandit)
        self._size = len(self._outcomes.points)
        self._unchecked = 0
        self._choose(hypotheses)
        self._start_cycle()

    def act(self) -> int:
        """Return the arm to pull."""
        return self._arm

    def observe(self, arm: int, outcome: int | VectorLike, /) -> None:
        """Learn the outcome of the arm that `act` chose: the index of a listed outcome, or any point of D."""
        if arm != self._arm:
            raise BadInput(f"IUCB chose arm {self._arm}, and cannot learn from arm {arm!r}")
        weights = _weights_of(self._outcomes, outcome)
        if not self._unchecked:
            self._unchecked = self.stretch(self.reach(range(self._size)), _LONGEST_STRETCH)
        self._add(weights, 1, listed=isinstance(outcome, int | Integral))
        self._unchecked -= 1
        if not self._unchecked:
            self._check()

    @property
    def survivors(self) -> Survivors:
        """The confidence set: indices of hypotheses, or the vertices of a polytope of them."""
        return self._set.members

    @property
    def cycles(self) -> tuple[Cycle, ...]:
        """Every cycle that has had a round, the running one included."""
        return (*self.ended_cycles, self._cycle(self._set, ended=False)) if self._rounds else self.ended_cycles

    def spread(self, mean: VectorLike) -> Fraction:
        """Return the largest distance from a surviving hypothesis to V(arm, mean), for a point of D."""
        point = _total(self._outcomes, _weights_of(self._outcomes, mean))
        return self._set.spread(self._arm, point) if self.survivors else ZERO

    def reach(self, outcomes: Iterable[int | Weights]) -> int:
        """Summarise, for `stretch`, the outcomes that may come: listed ones, or mixtures. It holds for one cycle."""
        return max(map(self._rule.reach, outcomes)) if self.survivors else 0

    def stretch(self, reach: int, most: int) -> int:
        """Return how many rounds, up to `most`, may be shown at once. The cycle cannot end before the last of them."""
        return self._rule.stretch(self._bound, self._rounds, reach, most)

    def observe_stretch(self, weights: Weights, rounds: int, listed: bool) -> None:
        """Learn the total weight on each listed outcome over at most `stretch` rounds. It is trusted."""
        self._add(weights, rounds, listed)
        self._check()

    def summary(self) -> Hashable:
        """Return all that later choices depend on."""
        return (self.survivors, self._weights) if self.survivors else self._arm

    def __deepcopy__(self, memo: object) -> Self:
        # The state is immutable, and copies may share a stop rule: its anchor bounds any sum.
        return copy(self)

    def __repr__(self) -> str:
        return f"<IUCB: cycle {len(self.ended_cycles)}, on arm {self._arm}>"

    def _start_cycle(self) -> None:
        self._weights: Weights = (0,) * self._size
        self._rounds = self._bound = 0
        self._listed = True

    def _choose(self, hypotheses: FiniteSet | PolytopeSet) -> None:
        self._set = hypotheses
        self.hypothesis: Hypothesis | None = None
        if hypotheses.members:
            self.hypothesis, self._arm = hypotheses.optimistic()
            spread = partial(_spread, hypotheses, self._outcomes, self._arm)
            ceiling = Real(self.bandit.R).rational if self.bandit.D_W > _CHEAP_NORM_DIMENSION else None
            self._rule = StopRule(spread, self._size, threshold(self.bandit, self.eta), ceiling)

    def _add(self, weights: Weights, rounds: int, listed: bool) -> None:
        self._weights = tuple(map(add, self._weights, weights))
        self._rounds += rounds
        self._listed &= listed

    def _check(self) -> None:
        self._unchecked = 0
        if not self.survivors:
            return
        if (bound := self._rule.check(self._weights, self._rounds)) is not None:
            self._bound = bound
            return
        narrowed = self._set.narrowed(self._arm, _total(self._outcomes, self._weights), self._rounds, self.eta)
        self.ended_cycles += (self._cycle(narrowed, ended=True),)
        self._start_cycle()
        if narrowed != self._set:
            self._choose(narrowed)
        elif len(self.ended_cycles) > MAX_CYCLES:
            raise LimitReached(f"η is 0, so each round is a cycle, past {MAX_CYCLES:,}: give a positive η")

    def _cycle(self, after: FiniteSet | PolytopeSet, ended: bool) -> Cycle:
        return Cycle(
            arm=self._arm,
            hypothesis=self.hypothesis,
            length=self._rounds,
            counts=tuple(map(int, self._weights)) if self._listed else None,
            sum=_total(self._outcomes, self._weights),
            survivors=after.members,
            ended=ended,
        )


def threshold(bandit: Bandit | HullBandit, eta: Real) -> Real:
    """Return 2(D_Z + 1)η. A cycle ends when √τ times the spread of its mean outcome reaches it."""
    return eta * (2 * bandit.D_Z + 2)


def _read_eta(bandit: Bandit | HullBandit, eta: Number | None, horizon: int | None) -> Real:
    if eta is None:
        if horizon is None:
            raise BadInput("IUCB needs eta, or a horizon for the theorem's η")
        return recommended_eta(bandit, horizon)
    with located("eta"):
        if (chosen := Real(eta)) < 0:
            raise BadInput(f"it must be at least 0, not {quoted(chosen)}")
    return chosen


def _total(outcomes: Outcomes, weights: Weights) -> Vector:
    return outcomes.mean(tuple(map(Fraction, weights)))


def _spread(hypotheses: FiniteSet | PolytopeSet, outcomes: Outcomes, arm: int, weights: Weights) -> Fraction:
    return hypotheses.spread(arm, _total(outcomes, weights))


def _weights_of(outcomes: Outcomes, outcome: int | VectorLike) -> Weights:
    """Write an outcome as a mixture of the listed ones. Which mixture it is changes no choice."""
    if isinstance(outcome, int | Integral):
        weights = [0] * len(outcomes.points)
        weights[index(outcome, "the outcome", len(weights))] = 1
        return weights
    point = vector(outcome, "the outcome", outcomes.ambient)
    if outcomes.is_simplex and min(point) >= 0 and sum(point) == 1:
        return point
    rows = [*transpose(outcomes.points), (ONE,) * len(outcomes.points)]
    mixture = LinearProgram([0] * len(outcomes.points), equal=(rows, [*point, ONE])).solve()
    if mixture.status != "optimal":
        raise BadInput("the outcome is not in D: give a mixture of the listed outcomes, or the index of one")
    return mixture.point
