"""Distributions whose floats sum to exactly 1, outside the family of rounded sums.

Subnormal entries cannot take part in such a sum. They are added only where the answer is far from 0, so that the raw
vector and the normalised one have the same answer to well within an ulp.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from hypothesis import strategies as st

from exactbandits.arithmetic.matrices import add, scale
from exactbandits.arithmetic.numbers import Vector, vector
from exactbandits.testing.floats import FloatFormat
from exactbandits.testing.strategies.policies import distributions

Row: TypeAlias = tuple[float, ...]
Rows: TypeAlias = tuple[Row, ...]
RowFamily: TypeAlias = Callable[[st.DrawFn, FloatFormat, int], Rows]

SIZES = st.sampled_from([2, 3, 4, 6])


def one_of_range(first: int, last: int) -> st.SearchStrategy[int]:
    """Integers spread evenly, where `st.integers` would favour the small ones."""
    return st.sampled_from(range(first, last + 1))


def distribution(draw: st.DrawFn, form: FloatFormat, size: int, full_support: bool = True) -> Row:
    """Round ratios of small integers to multiples of 2^−precision. Sums of those, up to 1, are exact."""
    grid = 2**form.precision
    counts = [round(mass * grid) for mass in draw(distributions(size, full_support=full_support))]
    counts[counts.index(max(counts))] += grid - sum(counts)
    return tuple(count / grid for count in counts)


def ordinary(draw: st.DrawFn, form: FloatFormat, count: int) -> Rows:
    size = draw(SIZES)
    return tuple(distribution(draw, form, size) for _ in range(count))


def zeros(draw: st.DrawFn, form: FloatFormat, count: int) -> Rows:
    size = draw(SIZES)
    return tuple(_with_zero(draw, distribution(draw, form, size, full_support=False)) for _ in range(count))


def _with_zero(draw: st.DrawFn, row: Row) -> Row:
    place = draw(one_of_range(0, len(row)))
    return (*row[:place], 0.0, *row[place:])


def nearly_equal(draw: st.DrawFn, form: FloatFormat, count: int) -> Rows:
    centre, bits = distribution(draw, form, draw(SIZES)), draw(one_of_range(form.precision // 2, form.precision))
    rows = [centre]
    for _ in range(count - 1):
        rows.append(tuple(x + math.ldexp(m, -bits) for x, m in zip(centre, _moves(draw, len(centre)), strict=True)))
    return tuple(rows)


def rounded_sums(draw: st.DrawFn, form: FloatFormat, count: int) -> Rows:
    """Nearly equal rows as people write them, each entry rounded on its own. Their sums can miss 1 by a few ulps."""
    centre = draw(distributions(draw(SIZES), full_support=True))
    gap = Fraction(1, 10 ** draw(one_of_range(form.precision // 6, form.precision // 4)))
    rows = [centre, *(add(centre, scale(gap, _moves(draw, len(centre)))) for _ in range(count - 1))]
    return tuple(tuple(map(form.round, row)) for row in rows)


def _moves(draw: st.DrawFn, size: int) -> Vector:
    moves = [draw(st.sampled_from([1, -1, 2, -3, 5, 0])) for _ in range(size - 1)]
    return vector([-sum(moves), *moves])


def nearly_certain(draw: st.DrawFn, form: FloatFormat, count: int) -> Rows:
    size, rows = draw(SIZES), []
    for _ in range(count):
        rest = [math.ldexp(draw(st.integers(1, 7)), -draw(one_of_range(10, form.precision))) for _ in range(size - 1)]
        rest.insert(draw(st.sampled_from([0, 0, size - 1])), 1 - sum(rest))
        rows.append(tuple(rest))
    return tuple(rows)


def subnormal(draw: st.DrawFn, form: FloatFormat, count: int) -> Rows:
    """Rows that differ widely, with subnormal and barely normal entries beside zeros and beside large ones."""
    least = math.ldexp(1, form.lowest)
    tiny = st.sampled_from([least, 0.0, least, 3 * least, 16 * least, math.ldexp(least, form.precision)])
    rows = [(0.5, 0.5, draw(tiny), draw(tiny))]
    for _ in range(count - 1):
        small, large = draw(st.sampled_from([(0.25, 0.75), (0.125, 0.875), (16 * least, 1.0)]))
        share = draw(st.sampled_from([0.0, 0.0, 0.5]))
        rows.append((small, large - share, share or draw(tiny), draw(tiny)))
    width = draw(st.sampled_from([3, 4]))
    return tuple(row[:width] for row in draw(st.permutations(rows)))


def repeated(draw: st.DrawFn, form: FloatFormat, count: int) -> Rows:
    """Rows that are copies or permutations of one another."""
    first = distribution(draw, form, draw(SIZES), full_support=False)
    return first, *(tuple(draw(st.permutations(first))) for _ in range(count - 1))


FAMILIES: dict[str, RowFamily] = {
    "ordinary": ordinary,
    "zeros": zeros,
    "repeated": repeated,
    "nearly equal": nearly_equal,
    "rounded sums": rounded_sums,
    "nearly certain": nearly_certain,
    "subnormal": subnormal,
}
