"""The extreme rays of a cone given by integer inequalities: Motzkin's double description method.

Start from the simplicial cone of some independent rows, and cut it by the others in turn.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import and_

from flint import fmpz_mat

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.matrices import coprime
from exactbandits.geometry.insertion_order import insertion_order
from exactbandits.geometry.integer_arrays import to_rows
from exactbandits.geometry.integer_rows import Row, minor_words
from exactbandits.geometry.ray_sets import RayArrays, RayLists
from exactbandits.parallel.progress import progress

_FEW_RAYS = 48
_SHORT_WORDS = 64


class Cone:
    """The cone span(lines) + cone(rays), in canonical form but for the order of the rays, which may vary by platform.

    The lines are in reduced echelon form, the rays vanish at their pivots, and all are in lowest terms.
    `cuts` holds the rows that shaped the cone (the others were redundant), and bit k of `zeros[i]` says that
    cuts[k] vanishes on rays[i]. `table` is the rays as they were computed: in an array, if there are many.
    """

    def __init__(self, found: RayLists | RayArrays, lines: list[Row], cuts: list[Row]) -> None:
        self._found = found
        self.table = found.rays
        self.lines = lines
        self.cuts = cuts

    @cached_property
    def rays(self) -> list[Row]:
        return self.table if isinstance(self.table, list) else to_rows(self.table)

    @cached_property
    def zeros(self) -> list[int]:
        return self._found.zeros if isinstance(self._found, RayLists) else self._found.bitsets()

    def equalities(self) -> list[Row]:
        """Cuts that vanish on the whole cone. With the given equations, they define its span."""
        return [self.cuts[k] for k in members(self._equality_bits())]

    def _equality_bits(self) -> int:
        return reduce(and_, self.zeros, (1 << len(self.cuts)) - 1)

    def facets(self) -> list[int]:
        """One index into `cuts` for each facet: a row that misses some ray, and whose face lies in no larger one."""
        everything = (1 << len(self.cuts)) - 1
        equalities = self._equality_bits()
        containing = [everything] * len(self.cuts)
        for zeros in self.zeros:
            for k in members(zeros):
                containing[k] &= zeros
        found: dict[int, int] = {}
        for k in members(everything & ~equalities):
            if all(containing[j] == containing[k] for j in members(containing[k] & ~equalities)):
                found.setdefault(containing[k], k)
        return list(found.values())


def extreme_rays(
    rows: Sequence[Sequence[int]], width: int, equations: Sequence[Sequence[int]] = (), patience: int | None = None
) -> Cone:
    """Describe {x : row·x ≥ 0 for the rows, row·x = 0 for the equations}, where every row has `width` Python ints.

    A caller with another way to its answer gives as `patience` the steps after which it wants LimitReached.

    >>> cone = extreme_rays([(1, 1, 0), (1, -1, 0), (1, 0, 0)], 3)
    >>> sorted(cone.rays), cone.lines
    ([(1, -1, 0), (1, 1, 0)], [(0, 0, 1)])
    """
    ordered = insertion_order(rows, width - len(equations))
    # Only the arrays count their work, and long numbers can make even a few rays slow.
    few = _FEW_RAYS if minor_words([*equations, *ordered], width) <= _SHORT_WORDS else 0
    cuts, rays, lines = _simplicial_cone(ordered, width, equations)
    used = set(cuts)
    cone: RayLists | RayArrays = RayLists(rays)
    for row in progress(ordered, "enumeration, by row"):
        if row not in used:
            if isinstance(cone, RayLists) and len(cone.rays) > few:
                cone = RayArrays(cone, len(cuts), patience)
            if cone.cut(row, len(cuts)):
                cuts.append(row)
    return Cone(cone, lines, cuts)


def members(bitset: int) -> list[int]:
    """The positions of the set bits, from the highest down."""
    positions = []
    while bitset:
        positions.append(top := bitset.bit_length() - 1)
        bitset ^= 1 << top
    return positions


@lru_cache(maxsize=16)
def _identity(width: int) -> list[list[int]]:
    return [[0] * i + [1] + [0] * (width - 1 - i) for i in range(width)]


def _simplicial_cone(
    rows: list[Row], width: int, equations: Sequence[Sequence[int]]
) -> tuple[list[Row], list[Row], list[Row]]:
    """Return the first independent rows, the rays dual to them, and the lines, all from one elimination.

    A row of [equationsᵀ | rowsᵀ | I] is a vector preceded by the constraints' values on it, and reducing keeps that
    so. A pivot among the rows then marks a ray, and a pivot in I a vector on which every constraint vanishes.
    """
    if not width:
        return [], [], []
    count = len(equations) + len(rows)
    reduced, denominator, _ = fmpz_mat([*equations, *rows, *_identity(width)]).transpose().rref()
    if denominator < 0:
        reduced = -reduced
    basis, rays, lines = [], [], []
    column = 0
    for i in range(width):
        while not reduced[i, column]:
            column += 1
        if column >= len(equations):
            found = coprime([int(reduced[i, j]) for j in range(count, count + width)])
            if column < count:
                basis.append(rows[column - len(equations)])
                rays.append(found)
            else:
                lines.append(found)
        column += 1
    return basis, rays, lines
