"""UCB (Kosoy, Algorithm 1)."""

from collections.abc import Hashable
from math import floor, isqrt

from flint import arb, fmpq

from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.matrices import to_fmpq
from exactbandits.arithmetic.numbers import Number, index, whole_number
from exactbandits.arithmetic.real import log
from exactbandits.simulation.learners.optimism import most_optimistic
from exactbandits.simulation.rewards import read_reward

MAX_ARMS = 10**6

_BITS = 40


class Ucb:
    """Plays each arm once, then the one with the largest r/t + 2·√(ln N / t). Ties go to the lowest index.

    An arm has been played t times for a total reward of r, and N is the horizon. The feedback is a reward in [−1, 1].

    >>> learner = Ucb(arms=2, horizon=100)
    >>> learner.observe(0, -1); learner.observe(1, "1/2"); learner.act()
    1
    """

    def __init__(self, arms: int, horizon: int) -> None:
        arms, self.horizon = whole_number(arms, "the number of arms", 1), whole_number(horizon, "horizon", 1)
        require_within("the number of arms", arms, MAX_ARMS)
        self._counts, self._sums = [0] * arms, [fmpq(0)] * arms
        self._scaled_beta = floor(4 * log(self.horizon) * 4**_BITS)
        # Each index times 2^_BITS, low by less than 2 from its two floors. An arm not yet played is above them all.
        self._floors = [isqrt(self._scaled_beta) + (2 << _BITS)] * arms

    def act(self) -> int:
        top = max(self._floors) - 1
        close = [arm for arm, value in enumerate(self._floors) if value >= top]
        if len(close) == 1 or self._counts[close[0]] == 0:
            return close[0]
        widths = [fmpq(1, self._counts[arm]) for arm in close]
        means = [self._sums[arm] * width for arm, width in zip(close, widths, strict=True)]
        return close[most_optimistic(means, widths, lambda: 4 * arb(self.horizon).log())]

    def observe(self, arm: int, reward: Number) -> None:
        arm = index(arm, "the arm", len(self._counts))
        total = self._sums[arm] = self._sums[arm] + to_fmpq(read_reward(reward))
        count = self._counts[arm] = self._counts[arm] + 1
        self._floors[arm] = (int(total.p) << _BITS) // (int(total.q) * count) + isqrt(self._scaled_beta // count)

    def summary(self) -> Hashable:
        return *self._counts, *self._sums
