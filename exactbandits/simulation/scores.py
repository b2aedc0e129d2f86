"""What the library's environments share: counting plays, and charging each action its gap to the best."""

from collections.abc import Sequence
from typing import cast

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.matrices import ZERO, dot
from exactbandits.arithmetic.numbers import Vector, VectorLike, listed, quoted
from exactbandits.arithmetic.real import Real, real_sum
from exactbandits.simulation.loop import Regret
from exactbandits.simulation.sampling import Probability, exact_number


def read_means(means: VectorLike, low: int, high: int) -> tuple[Probability, ...]:
    """Read one mean for each arm. They may be irrational."""
    read = []
    for arm, written in enumerate(listed(means, "the means")):
        with located(f"the mean of arm {arm}"):
            read.append(mean := exact_number(written))
            if not low <= mean <= high:
                raise BadInput(f"{quoted(mean)} is outside [{low}, {high}]")
    if not read:
        raise BadInput("there are no means: give one for each arm")
    return tuple(read)


def weighted_sum(weights: Sequence[int | Probability], values: Sequence[Regret]) -> Regret:
    """Return Σ weight·value, as a Fraction whenever it is known to be one."""
    if any(isinstance(number, Real) for number in (*weights, *values)):
        return exact_number(real_sum(weight * value for weight, value in zip(weights, values, strict=True)))
    return dot(cast(Vector, weights), cast(Vector, values))


class Score:
    """How often each action has been played in one run."""

    def __init__(self, actions: int) -> None:
        self.actions = actions
        self.counts = [0] * actions

    def require_played(self, rounds: int) -> None:
        if sum(self.counts) != rounds:
            raise BadInput("this environment has served another run, and holds its score: make a new one for each run")


class GapScore(Score):
    """The score of an environment in which each action always has the same mean cost."""

    def _set_costs(self, mean_costs: Sequence[Regret]) -> None:
        best = min(mean_costs)
        self.gaps = tuple(exact_number(cost - best) for cost in mean_costs)

    @cached_property
    def _largest_gap(self) -> Regret:
        return max(self.gaps)

    def regret(self, rounds: int) -> Regret:
        self.require_played(rounds)
        return weighted_sum(self.counts, self.gaps)

    def regret_range(self, rounds: int) -> tuple[Regret, Regret]:
        return ZERO, rounds * self._largest_gap

    def expected_cost(self, round: int, action: int) -> Regret:
        return self.gaps[action]

    def benchmark(self, rounds: int) -> Regret:
        return ZERO
