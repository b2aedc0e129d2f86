"""Probability vectors that obey homogeneous equations, in integers. Every slice is a linear image of such a set."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb
from operator import mul

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.matrices import ZERO, fractions, over_common_denominator
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.geometry.double_description import extreme_rays
from exactbandits.geometry.integer_rows import Row, echelon
from exactbandits.geometry.screening import Doubles, quotients
from exactbandits.lp.program import LinearProgram

_FEW_VERTICES = 40


class Weights:
    """The c ≥ 0 with Σc = 1 and rows·c = 0. The rows are reduced, so equal subspaces compare equal."""

    def __init__(self, rows: Sequence[Sequence[int]], size: int) -> None:
        self.size, self.rows = size, echelon(rows)
        self.dimension = size - len(self.rows) - 1
        self.most_vertices = _most_vertices(size, self.dimension)
        self.has_few_vertices = self.most_vertices <= _FEW_VERTICES

    @cached_property
    def vertices(self) -> tuple[Row, ...]:
        """Each vertex, scaled to coprime integers."""
        signs = [(0,) * i + (1,) + (0,) * (self.size - 1 - i) for i in range(self.size)]
        return tuple(extreme_rays(signs, self.size, self.rows).rays)

    @property
    def distributions(self) -> Iterator[Vector]:
        """Each vertex, as a probability vector."""
        return (fractions(vertex, sum(vertex)) for vertex in self.vertices)

    @cached_property
    def rounded_vertices(self) -> Doubles:
        return quotients(self.vertices, list(map(sum, self.vertices)))

    @cached_property
    def is_empty(self) -> bool:
        if self.has_few_vertices:
            return not self.vertices
        return self._program(((ZERO,) * self.size,)).solve().status == "infeasible"

    def minimum(self, costs: Matrix) -> Fraction:
        """Return the least value of max cost·c."""
        if len(costs) > 1 or not self.has_few_vertices:
            return self._program(costs).solve().value
        cost, denominator = over_common_denominator(costs[0])
        return min(Fraction(sum(map(mul, cost, vertex)), sum(vertex) * denominator) for vertex in self.vertices)

    def minimizer(self, costs: Matrix) -> Vector:
        """Return the lexicographically smallest weights that attain the minimum."""
        return self._program(costs).solve_lexicographic().point[: self.size]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weights) and (self.size, self.rows) == (other.size, other.rows)

    def __hash__(self) -> int:
        return hash(self.rows)

    def _program(self, costs: Matrix) -> LinearProgram:
        rows, side = [*self.rows, (1,) * self.size], [0] * len(self.rows) + [1]
        if len(costs) == 1:
            return LinearProgram(costs[0], equal=(rows, side))
        return LinearProgram(
            [0] * self.size + [1],
            at_most=([(*cost, -1) for cost in costs], [0] * len(costs)),
            equal=([(*row, 0) for row in rows], side),
            bounds=[(0, None)] * self.size + [(None, None)],
        )


def _most_vertices(facets: int, dimension: int) -> int:
    """McMullen's upper bound theorem."""
    if dimension < 1:
        return 1
    low, high = dimension // 2, (dimension + 1) // 2
    return comb(facets - high, low) + comb(facets - low - 1, high - 1)
