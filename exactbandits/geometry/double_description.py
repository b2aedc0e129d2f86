"""The extreme rays of a cone given by integer inequalities: Motzkin's double description method.

Start from the simplicial cone of some independent rows, and cut it by the others in turn. A cut keeps the rays on
its right side, and gains one on each edge that it crosses. A cone with few rays is held in Python lists, which
cost nothing to set up, and moves into numpy arrays when it grows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, mul

import numpy as np
from flint import fmpz_mat

from exactbandits.arithmetic.errors import require_within
from exactbandits.geometry.adjacency import adjacent_pairs
from exactbandits.geometry.integer_arrays import eliminate_all, magnitude, require_room, to_array, widened
from exactbandits.geometry.integer_rows import Row, coprime, eliminate

MAX_RAYS = 300_000
MAX_ENUMERATION_STEPS = 10_000_000_000

_FEW_RAYS = 64


@dataclass(frozen=True)
class Cone:
    """The cone span(lines) + cone(rays), in canonical form but for the order of the rays.

    The lines are in reduced echelon form, the rays vanish at their pivots, and all are in lowest terms.
    `cuts` holds the rows that shaped the cone (the others were redundant), and bit k of `zeros[i]` says that
    cuts[k] vanishes on rays[i].
    """

    rays: list[Row]
    lines: list[Row]
    cuts: list[Row]
    zeros: list[int]

    def equalities(self) -> list[Row]:
        """Cuts that vanish on the whole cone. With the given equations, they define its span."""
        return [self.cuts[k] for k in members(self._equalities())]

    def _equalities(self) -> int:
        return reduce(and_, self.zeros, (1 << len(self.cuts)) - 1)

    def facets(self) -> list[int]:
        """One index into `cuts` for each facet: a row that misses some ray, and whose face lies in no larger one."""
        everything = (1 << len(self.cuts)) - 1
        equalities = self._equalities()
        containing = [everything] * len(self.cuts)
        for zeros in self.zeros:
            for k in members(zeros):
                containing[k] &= zeros
        found: dict[int, int] = {}
        for k in members(everything & ~equalities):
            if all(containing[j] == containing[k] for j in members(containing[k] & ~equalities)):
                found.setdefault(containing[k], k)
        return list(found.values())


def extreme_rays(rows: Sequence[Sequence[int]], width: int, equations: Sequence[Sequence[int]] = ()) -> Cone:
    """Describe {x : row·x ≥ 0 for the rows, row·x = 0 for the equations}, where every row has `width` Python ints.

    >>> cone = extreme_rays([(1, 1, 0), (1, -1, 0), (1, 0, 0)], 3)
    >>> sorted(cone.rays), cone.lines
    ([(1, -1, 0), (1, 1, 0)], [(0, 0, 1)])
    """
    ordered = sorted(set(map(tuple, rows)))
    cuts, rays, lines = _simplicial_cone(ordered, width, equations)
    used = set(cuts)
    cone: _RayLists | _RayArrays = _RayLists(rays)
    for row in ordered:
        if row not in used and cone.cut(row, len(cuts)):
            cuts.append(row)
            if isinstance(cone, _RayLists) and len(cone.rays) > _FEW_RAYS:
                cone = _RayArrays(cone, len(cuts))
    rays, zeros = cone.listed()
    return Cone(rays, lines, cuts, zeros)


def members(bitset: int) -> list[int]:
    """The positions of the set bits, from the highest down."""
    positions = []
    while bitset:
        positions.append(top := bitset.bit_length() - 1)
        bitset ^= 1 << top
    return positions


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
    identity = [[0] * i + [1] + [0] * (width - 1 - i) for i in range(width)]
    reduced, denominator, _ = fmpz_mat([*equations, *rows, *identity]).transpose().rref()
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


class _RayLists:
    """A cone with few rays. Adjacency is decided as in geometry.adjacency, one pair at a time."""

    def __init__(self, simplicial: list[Row]) -> None:
        self.rank = len(simplicial)
        self.rays = simplicial
        self.zeros = [((1 << self.rank) - 1) ^ (1 << i) for i in range(self.rank)]

    def cut(self, row: Row, position: int) -> bool:
        """Intersect with row·x ≥ 0, giving the row this position in the bitsets. Tell whether it cut anything off."""
        values = [sum(map(mul, row, ray)) for ray in self.rays]
        if not values or min(values) >= 0:
            return False
        bit, needed = 1 << position, self.rank - 2
        rays, zeros, inside, outside = [], [], [], []
        for entry in zip(self.rays, values, self.zeros, strict=True):
            ray, value, on = entry
            if value < 0:
                outside.append(entry)
                continue
            rays.append(ray)
            zeros.append(on if value else on | bit)
            if value:
                inside.append(entry)
        for y, y_value, y_on in outside:
            simple = y_on.bit_count() < self.rank
            for x, x_value, x_on in inside:
                shared = x_on & y_on
                if shared.bit_count() >= needed and (simple or x_on.bit_count() < self.rank or self._is_edge(shared)):
                    rays.append(eliminate(x, x_value, y, y_value))
                    zeros.append(shared | bit)
        self.rays, self.zeros = rays, zeros
        return True

    def _is_edge(self, shared: int) -> bool:
        return [on & shared for on in self.zeros].count(shared) == 2

    def listed(self) -> tuple[list[Row], list[int]]:
        return self.rays, self.zeros


class _RayArrays:
    """A cone with many rays."""

    def __init__(self, cone: _RayLists, bits: int) -> None:
        self.rank = cone.rank
        self.rays = to_array(cone.rays)
        self.largest = magnitude(self.rays)
        words = [[on >> shift & (2**64 - 1) for on in cone.zeros] for shift in range(0, bits, 64)]
        self.zeros = np.array(words, dtype=np.uint64)
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        require_within("the number of steps that the enumeration needs", self.steps, MAX_ENUMERATION_STEPS)

    def cut(self, row: Row, position: int) -> bool:
        bound = (self.largest + 1) * sum(map(abs, row))
        values = self.rays @ widened(to_array([row])[0], bound)
        outside = np.flatnonzero(values < 0)
        if not len(outside):
            return False
        kept = np.flatnonzero(values >= 0)
        inside = np.flatnonzero(values > 0)
        batches, count = [np.empty((2, 0), dtype=np.intp)], len(kept)
        for pairs in adjacent_pairs(self.zeros, outside, inside, self.rank, self.spend):
            count += len(pairs[0])
            require_within("the number of vertices, rays or facets during the enumeration", count, MAX_RAYS)
            batches.append(np.array(pairs))
        y, x = np.concatenate(batches, axis=1)
        require_room(count * (len(row) + len(self.zeros)), self.largest)
        new = eliminate_all(self.rays[x], values[x], self.rays[y], values[y])
        self.rays = np.concatenate([self.rays[kept], new])
        self.largest = max(self.largest, magnitude(new))
        zeros = np.concatenate([self.zeros[:, kept], self.zeros[:, x] & self.zeros[:, y]], axis=1)
        if position // 64 == len(zeros):
            zeros = np.concatenate([zeros, np.zeros((1, count), dtype=np.uint64)])
        on_row = np.concatenate([values[kept] == 0, np.ones(len(x), dtype=bool)])
        zeros[-1, on_row] |= np.uint64(1 << position % 64)
        self.zeros = zeros
        return True

    def listed(self) -> tuple[list[Row], list[int]]:
        words = self.zeros.T.astype("<u8", order="C")
        zeros = [int.from_bytes(on, "little") for on in words.view(f"V{8 * len(self.zeros)}").ravel().tolist()]
        return list(map(tuple, self.rays.tolist())), zeros
