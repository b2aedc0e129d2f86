"""Confidence Ball for linear bandits with finitely many arms (Kosoy, Algorithm 2, after Dani, Hayes and Kakade)."""

from collections.abc import Hashable
from itertools import combinations
from math import comb
from operator import mul

from flint import arb, fmpq, fmpz_mat

from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.matrices import (
    inverse,
    multiply,
    over_common_denominator,
    row_reduce,
    to_fmpq,
    transpose,
)
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, Number, index, matrix, whole_number
from exactbandits.simulation.learners.optimism import most_optimistic
from exactbandits.simulation.rewards import read_reward

MAX_SPANNER_CANDIDATES = 10**6


class ConfidenceBall:
    """Plays the arm x with the largest x·X⁻¹η + √(β·x·X⁻¹x). Ties go to the lowest index.

    X starts as BBᵀ, where B holds the first set of arms, in lexicographic order, with the largest determinant.
    Arms that do not span their space are moved down to their span. The feedback is a reward in [−1, 1].

    The choices do not depend on the basis, so the arms are written in the basis B, where X starts as the identity.
    Each observation updates X⁻¹ and every arm's two terms exactly, by the Sherman–Morrison formula.
    """

    def __init__(self, arms: MatrixLike, horizon: int) -> None:
        self.horizon = whole_number(horizon, "horizon", 1)
        self._arms = [[to_fmpq(x) for x in arm] for arm in _in_spanner_basis(matrix(arms, "the arms"))]
        self.dimension = len(self._arms[0])
        self._inverse = [[fmpq(int(i == j)) for j in range(self.dimension)] for i in range(self.dimension)]
        self._means = [fmpq(0)] * len(self._arms)
        self._widths = [_dot(arm, arm) for arm in self._arms]
        self._round = 1

    def _beta(self) -> arb:
        logarithm = arb(self.horizon * self._round**2).log()
        return (128 * self.dimension * arb(self._round).log() * logarithm).max(64 * logarithm * logarithm / 9)

    def act(self) -> int:
        return most_optimistic(self._means, self._widths, self._beta)

    def observe(self, arm: int, reward: Number) -> None:
        arm = index(arm, "the arm", len(self._arms))
        surprise, shrink = to_fmpq(read_reward(reward)) - self._means[arm], 1 / (1 + self._widths[arm])
        image = [_dot(row, self._arms[arm]) for row in self._inverse]
        scaled = [x * shrink for x in image]
        overlaps = [_dot(other, image) for other in self._arms]
        gains = [overlap * shrink for overlap in overlaps]
        self._inverse = [
            [entry - x * y for entry, y in zip(row, scaled, strict=True)]
            for row, x in zip(self._inverse, image, strict=True)
        ]
        self._means = [mean + gain * surprise for mean, gain in zip(self._means, gains, strict=True)]
        self._widths = [width - x for width, x in zip(self._widths, map(mul, gains, overlaps), strict=True)]
        self._round += 1

    def summary(self) -> Hashable:
        return self._round, *self._means, *map(tuple, self._inverse)


def _dot(left: list[fmpq], right: list[fmpq]) -> fmpq:
    total: fmpq = sum(map(mul, left, right))
    return total


def _in_spanner_basis(arms: Matrix) -> Matrix:
    if not any(map(any, arms)):
        raise BadInput("every arm is zero, or there are none: give one row of features for each arm")
    pivots = row_reduce(arms, len(arms[0]))[1]
    spanning = tuple(tuple(arm[pivot] for pivot in pivots) for arm in arms)
    distinct = list(dict.fromkeys(spanning))
    require_within(
        "the number of sets of arms to try as a basis", comb(len(distinct), len(pivots)), MAX_SPANNER_CANDIDATES
    )
    # Scaling a coordinate scales every determinant alike.
    integers = list(zip(*(over_common_denominator(column)[0] for column in transpose(distinct)), strict=True))
    subsets = combinations(range(len(distinct)), len(pivots))
    best = max(subsets, key=lambda subset: abs(fmpz_mat([integers[i] for i in subset]).det()))
    return multiply(spanning, inverse([distinct[i] for i in best]))
