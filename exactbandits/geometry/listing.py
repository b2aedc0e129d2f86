"""From integer rows to the sorted Fractions that users get, which can take longer than finding the rows.

A point is a row (t·x, t). Two coordinates that differ do so by at least 1/T², with T the largest t, so
⌊x·2ᵏ⌋ for 2ᵏ ≥ T² sorts points exactly without comparing Fractions.
"""

from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from exactbandits.arithmetic.matrices import fractions
from exactbandits.arithmetic.numbers import Matrix, lowest_terms
from exactbandits.geometry.integer_arrays import Integers, magnitude, to_rows, widened
from exactbandits.geometry.integer_rows import Row


def whole_rows(rows: Sequence[Row]) -> Matrix:
    """Integers as Fractions. Entries repeat a great deal, and equal ones share their Fraction."""
    table = {x: lowest_terms(x, 1) for x in set(chain.from_iterable(rows))}
    return tuple([tuple(map(table.__getitem__, row)) for row in rows])


def sorted_rows(rows: list[Row] | Integers) -> Matrix:
    if not isinstance(rows, np.ndarray):
        return whole_rows(sorted(rows))
    return _whole_array(_in_order(rows, rows))


def sorted_points(rows: list[Row] | Integers) -> Matrix:
    """The points among the rows, leaving out the directions."""
    if isinstance(rows, np.ndarray):
        return _sorted_point_array(rows[rows[:, -1] > 0])
    points = [(row[:-1], row[-1]) for row in rows if row[-1]]
    shift = 2 * max([t for _, t in points], default=0).bit_length()
    points.sort(key=lambda point: [(x << shift) // point[1] for x in point[0]])
    return tuple([fractions(*point) for point in points])


def _sorted_point_array(points: Integers) -> Matrix:
    numerators, scales = points[:, :-1], points[:, -1:]
    if (scales == 1).all():
        return sorted_rows(numerators)
    shift = 2 * magnitude(scales).bit_length()
    points = _in_order(points, (widened(numerators, (magnitude(numerators) + 1) << shift) << shift) // scales)
    numerators, scales = points[:, :-1], points[:, -1:]
    divisors = np.gcd(numerators, scales)
    columns = zip((numerators // divisors).T.tolist(), (scales // divisors).T.tolist(), strict=True)
    return tuple(zip(*[map(lowest_terms, *column) for column in columns], strict=True))


def _in_order(rows: Integers, keys: Integers) -> Integers:
    if keys.dtype == object or not keys.size:
        return rows[sorted(range(len(rows)), key=keys.tolist().__getitem__)]
    return rows.take(np.lexsort(keys.T[::-1].astype(np.min_scalar_type(-magnitude(keys) - 1))), axis=0)


def _whole_array(rows: Integers) -> Matrix:
    if rows.dtype == object or not rows.size:
        return whole_rows(list(map(tuple, rows.tolist())))
    largest = magnitude(rows)
    if 16 * largest < rows.size:
        distinct, positions = np.arange(-largest, largest + 1), rows + largest
    else:
        distinct, positions = np.unique(rows, return_inverse=True)
    table = np.fromiter(map(lowest_terms, distinct.tolist(), repeat(1)), dtype=object, count=len(distinct))
    return tuple(to_rows(table.take(positions)))
