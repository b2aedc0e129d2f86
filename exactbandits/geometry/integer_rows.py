"""Rows of integers, in which the enumerations work: reading them, and their echelon forms."""

from collections.abc import Sequence
from itertools import chain
from math import lcm
from typing import Any, TypeAlias

from flint import fmpz_mat

from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.matrices import coprime, over_common_denominator
from exactbandits.arithmetic.numbers import MatrixLike, matrix, whole_number

MAX_AMBIENT = 1_000
MAX_ELIMINATION_STEPS = 4_000_000_000

Row: TypeAlias = tuple[int, ...]
# Rows of rationals, each as numerators over their least common denominator.
Scaled: TypeAlias = list[tuple[Sequence[int], int]]

_SEQUENCES = {list, tuple}


def read_rows(ambient: int | None, extra: int = 0, **groups: MatrixLike) -> tuple[int, list[Scaled]]:
    """Read named groups of rows of ambient + extra numbers each, taking a missing `ambient` from the first row."""
    columns = None if ambient is None else whole_number(ambient, "ambient") + extra
    read = []
    for name, rows in groups.items():
        read.append(_scaled(rows, name, columns))
        if read[-1]:
            columns = len(read[-1][0][0])
    if columns is None:
        raise BadInput("there are no rows to tell the dimension of the space. Give it as `ambient`.")
    if columns < extra:
        raise BadInput("a row is empty, but needs at least its constant term: [b, a…] stands for b + a·x.")
    require_within("the dimension of the space", columns - extra, MAX_AMBIENT)
    return columns - extra, read


def _scaled(rows: Any, name: str, columns: int | None) -> Scaled:
    # Plain integers would take longer to turn into Fractions and back than a small polyhedron takes to convert.
    if type(rows) in _SEQUENCES and _SEQUENCES.issuperset(map(type, rows)):
        if not rows:
            return []
        regular = set(map(len, rows)) == {len(rows[0]) if columns is None else columns}
        if regular and {int}.issuperset(map(type, chain.from_iterable(rows))):
            return [(row, 1) for row in rows]
    return [over_common_denominator(row) for row in matrix(rows, name, columns)]


def require_same_space(first: int, second: int) -> None:
    if first != second:
        raise BadInput(f"one set lies in dimension {first} and the other in dimension {second}, but they must agree.")


def pivot(row: Sequence[int]) -> int:
    """The position of the first entry that is not 0."""
    return row.index(next(filter(None, row)))


def minor_words(rows: Sequence[Sequence[int]], width: int) -> int:
    """A bound on the length of the rows' minors, in words. Refuses rows whose elimination would take too long."""
    rank = min(len(rows), width)
    if rank <= 32 and max(map(abs, chain.from_iterable(rows)), default=0) < 2**60:
        return rank
    # A minor is at most the product of its rows' ℓ1 norms.
    bits = sorted([(sum(map(abs, row)) - 1).bit_length() for row in rows], reverse=True)
    words = sum(bits[:rank]) // 64 + 1
    steps = rank * max(len(rows), width) * words * (rank + words // 4)
    require_within("the number of steps that an exact elimination needs", steps, MAX_ELIMINATION_STEPS)
    return words


def echelon(rows: Sequence[Sequence[int]]) -> tuple[Row, ...]:
    """The reduced echelon form without zero rows, each row in lowest terms with a positive pivot. It is canonical."""
    if not rows:
        return ()
    minor_words(rows, len(rows[0]))
    reduced, denominator, rank = fmpz_mat(list(rows)).rref()
    if denominator < 0:
        reduced = -reduced
    return tuple([coprime(list(map(int, row))) for row in reduced.tolist()[:rank]])


def null_space(rows: Sequence[Sequence[int]], width: int) -> tuple[Row, ...]:
    """The vectors orthogonal to all the rows, in the form that `echelon` gives.

    With the rows reduced from the right, the solution that belongs to a free column starts at that column and
    vanishes at the other free ones, so these solutions are already in reduced echelon form.
    """
    mirrored = echelon([row[::-1] for row in rows])
    bound = {width - 1 - pivot(row): row[::-1] for row in mirrored}
    scale = lcm(*[row[j] for j, row in bound.items()])
    basis = []
    for free in range(width):
        if free not in bound:
            solution = [0] * width
            solution[free] = scale
            for j, row in bound.items():
                solution[j] = -row[free] * (scale // row[j])
            basis.append(coprime(solution))
    return tuple(basis)


def eliminate(x: Row, x_value: int, y: Row, y_value: int) -> Row:
    """x_value·y − y_value·x in lowest terms: a functional with these values at x and y vanishes there."""
    return coprime([x_value * b - y_value * a for a, b in zip(x, y, strict=True)])


def residue(row: Row, basis: Sequence[Row]) -> Row:
    """A positive multiple of the row, moved along an echelon basis until it vanishes at the pivots."""
    for direction in basis:
        j = pivot(direction)
        if row[j]:
            row = eliminate(direction, direction[j], row, row[j])
    return row
