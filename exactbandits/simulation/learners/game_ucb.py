"""Game UCB (Kosoy, Algorithm 3, after O'Donoghue, Lattimore and Osband)."""

from collections.abc import Hashable
from fractions import Fraction
from itertools import chain
from math import floor, isqrt

from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import Number, Vector, index, whole_number
from exactbandits.arithmetic.real import log
from exactbandits.lp.games import solve_game
from exactbandits.simulation.loop import read_pair
from exactbandits.simulation.rewards import read_reward

MAX_ENTRIES = 10**4

_BITS = 64


class GameUcb:
    """Plays the lexicographically smallest maximin strategy of the optimistic payoffs R/T + √(β / max(T, 1)).

    An entry has been played T times for a total reward of R, 0/0 is 0, and β = 2·ln(2·rows·columns·N²) for the
    horizon N. The root is rounded up to a multiple of 2⁻⁶⁴, so the game is rational and stays optimistic.
    The feedback is (column, reward), with the reward in [−1, 1].
    """

    def __init__(self, rows: int, columns: int, horizon: int) -> None:
        rows, columns = whole_number(rows, "the number of rows", 1), whole_number(columns, "the number of columns", 1)
        require_within("the number of payoffs", rows * columns, MAX_ENTRIES)
        self.horizon = whole_number(horizon, "horizon", 1)
        self._scaled_beta = floor(2 * log(2 * rows * columns * self.horizon**2) * 4**_BITS)
        self._counts = [[0] * columns for _ in range(rows)]
        self._sums = [[ZERO] * columns for _ in range(rows)]
        self._payoff = [[self._bonus(1)] * columns for _ in range(rows)]
        self._strategy: Vector | None = None

    def _bonus(self, count: int) -> Fraction:
        # floor(√y) = isqrt(floor(y)), and the root is irrational, so its ceiling is one more.
        return Fraction(isqrt(self._scaled_beta // count) + 1, 1 << _BITS)

    def act(self) -> Vector:
        if self._strategy is None:
            self._strategy = solve_game(self._payoff, lexicographic=True).row
        return self._strategy

    def observe(self, row: int, feedback: tuple[int, Number]) -> None:
        pair = read_pair(feedback, "(column, reward)")
        row, column = index(row, "the row", len(self._counts)), index(pair[0], "the column", len(self._counts[0]))
        total = self._sums[row][column] = self._sums[row][column] + read_reward(pair[1])
        count = self._counts[row][column] = self._counts[row][column] + 1
        self._payoff[row][column] = total / count + self._bonus(count)
        self._strategy = None

    def summary(self) -> Hashable:
        return tuple(chain(*self._counts, *self._sums))
