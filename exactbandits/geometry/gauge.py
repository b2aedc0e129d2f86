"""The norm whose ball is conv(±points), evaluated without listing the ball's facets.

‖v‖ is the least ℓ1 norm of weights c with Σ cᵢ·pointᵢ = v. Any basis among the points gives one choice of weights for
every v at once, hence an upper bound for all of them. So the longest of many vectors takes only a few programs.
"""

from fractions import Fraction
from operator import mul
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat

from exactbandits.arithmetic.matrices import ZERO, over_common_denominator, primitive
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.geometry.integer_rows import echelon, pivot
from exactbandits.geometry.screening import Doubles, below, products, quotients
from exactbandits.lp.program import LinearProgram
from exactbandits.lp.solution import Solution


class Longest(NamedTuple):
    """The largest norm in a list of vectors, and the position of a vector that has it."""

    value: Fraction
    position: int


class _Inverse(NamedTuple):
    """Row i over denominators[i] gives the weight of point i of a basis."""

    rows: list[list[int]]
    denominators: list[int]

    def length(self, v: Vector) -> Fraction:
        entries, scale = over_common_denominator(v)
        weights = [abs(sum(map(mul, row, entries))) for row in self.rows]
        return sum((Fraction(w, d) for w, d in zip(weights, self.denominators, strict=True) if w), ZERO) / scale


class Gauge:
    """The points must span their space. Each coordinate is scaled to integers once, for all the programs."""

    def __init__(self, points: Matrix) -> None:
        scaled = [over_common_denominator(row) for row in zip(*points, strict=True)]
        self._rows, self._scales = [row for row, _ in scaled], [scale for _, scale in scaled]
        self._signed = [row + [-entry for entry in row] for row in self._rows]

    def least_weights(self, v: Vector) -> Solution:
        """Solve for the weights on the points and then on their negatives. The value is the norm."""
        side = [entry and entry * scale for entry, scale in zip(v, self._scales, strict=True)]
        return LinearProgram([1] * len(self._signed[0]), equal=(self._signed, side)).solve()

    def longest(self, vectors: Matrix, rounded: Doubles, floor: Fraction) -> Longest | None:
        """Return the longest of the vectors if its norm exceeds the floor. `rounded` holds the vectors as doubles."""
        best, inverses = None, list[_Inverse]()
        upper, source = np.full(len(vectors), np.inf), np.full(len(vectors), -1)
        live = np.arange(len(vectors))
        while len(live):
            chosen = int(live[np.argmax(upper[live])])
            live = live[live != chosen]
            if source[chosen] >= 0 and inverses[source[chosen]].length(vectors[chosen]) <= floor:
                continue
            solution = self.least_weights(vectors[chosen])
            if solution.value > floor:
                floor, best = solution.value, Longest(solution.value, chosen)
            if len(live):
                inverses.append(self._optimal_inverse(solution))
                middle, radius = products(rounded[live], quotients(*inverses[-1]))
                bounds = (np.abs(middle) + radius).sum(axis=1)
                improved = bounds < upper[live]
                upper[live[improved]], source[live[improved]] = bounds[improved], len(inverses) - 1
                live = live[~(upper[live] < below(floor))]
        return best

    def _optimal_inverse(self, solution: Solution) -> _Inverse:
        """Invert a basis of the points in use, completed by those nearest to the supporting facet."""
        count, size, weights = len(self._rows[0]), len(self._rows), solution.point
        heights = (fmpz_mat([primitive(solution.duals)]) * fmpz_mat(self._rows)).entries()
        order = sorted(range(count), key=lambda i: (not weights[i] and not weights[count + i], -abs(heights[i])))
        units = ([0] * k + [scale] + [0] * (size - 1 - k) for k, scale in enumerate(self._scales))
        reduced = echelon([[row[i] for i in order] + unit for row, unit in zip(self._rows, units, strict=True)])
        return _Inverse([list(row[count:]) for row in reduced], [row[pivot(row)] for row in reduced])
