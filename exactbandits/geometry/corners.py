"""The directions that matter at each vertex of a slice of the simplex.

Let Z be the vertex's zero coordinates. These directions are the flat's vectors of minimal support in Z that have a
positive entry there. Those with no negative entry in Z are the slice's edges. At a nondegenerate vertex there are
no others, and each edge has a single entry in Z.
"""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from flint import fmpq_mat, fmpz_mat

from exactbandits.arithmetic.matrices import coprime
from exactbandits.geometry.circuits import circuits
from exactbandits.geometry.integer_rows import Row, echelon, null_space
from exactbandits.geometry.weights import Weights

Lines: TypeAlias = Sequence[Sequence[int]]


class Corner(NamedTuple):
    """A vertex and its directions, of which the first `edge_count` are edges.

    The rows list coordinates in `order`, which starts with Z. At a nondegenerate vertex they hold only the sum over
    Z, which keeps the ℓ1 norm of every nonnegative combination. `width` is the number of entries that Z takes.
    """

    vertex: Row
    order: list[int]
    rows: Lines
    edge_count: int
    width: int

    def direction(self, position: int) -> list[int]:
        """Return a direction in full, with its coordinates in their own places."""
        row, full = self.rows[position], [0] * len(self.order)
        is_summed = len(row) < len(self.order)
        places = [self.order[position], *self.order[self.edge_count :]] if is_summed else self.order
        for i, entry in zip(places, row, strict=True):
            full[i] = entry
        return full


def corners(weights: Weights) -> Iterator[Corner]:
    """Yield every vertex of a set of weights whose flat is more than a point."""
    equations = [*weights.rows, (1,) * weights.size]
    columns, kernel = fmpz_mat(equations).transpose().tolist(), None
    for vertex in weights.vertices:
        order, width = sorted(range(weights.size), key=vertex.__getitem__), vertex.count(0)
        if width == weights.dimension:
            entering, basis = (fmpz_mat([columns[i] for i in part]) for part in (order[:width], order[width:]))
            rates, denominator = fmpq_mat(basis.transpose()).solve(fmpq_mat(-entering.transpose())).numer_denom()
            unit = int(denominator)
            yield Corner(vertex, order, [[unit, *map(int, row)] for row in rates.transpose().tolist()], width, 1)
        else:
            kernel = kernel or null_space(equations, weights.size)
            lines = _minimal_lines(echelon(list(map(itemgetter(*order), kernel))), width)
            signed = [[sign * x for x in line] for line in lines for sign in (1, -1)]
            edges = [w for w in signed if min(w[:width]) >= 0]
            others = [w for w in signed if min(w[:width]) < 0 < max(w[:width])]
            yield Corner(vertex, order, edges + others, len(edges), width)


def _minimal_lines(basis: Lines, width: int) -> Lines:
    """Return the vectors of minimal support in the first coordinates, given a reduced echelon basis."""
    mixed = [column for column in zip(*(row[:width] for row in basis), strict=True) if sum(map(bool, column)) > 1]
    if not mixed:
        return basis
    size = len(basis)
    graph = [[int(i == j) for j in range(size)] + list(row) for i, row in enumerate(zip(*mixed, strict=True))]
    lines = fmpz_mat([circuit[:size] for circuit in circuits(graph)]) * fmpz_mat(list(basis))
    return [coprime(list(map(int, line))) for line in lines.tolist()]
