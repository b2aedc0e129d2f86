"""Linear programs and games. Their entries have few bits, so sums and scalings by powers of two are exact."""

import math
from operator import mul
from typing import NamedTuple

from hypothesis import strategies as st

from exactbandits.testing.floats import FloatFormat
from exactbandits.testing.inputs.distributions import Row, Rows, one_of_range

FEW_VALUES = st.sampled_from([0.0, 1.0, -1.0, 2.0, -2.0])
MANY_VALUES = st.sampled_from([sign * k / 4 for k in (4, 8, 12, 2, 1, 3, 5, 7, 9, 11, 19) for sign in (1, -1)])

_SIZES = st.sampled_from([2, 3, 4])


class Program(NamedTuple):
    c: Row
    A_ub: Rows
    b_ub: Row
    A_eq: Rows
    b_eq: Row


def table(draw: st.DrawFn, entries: st.SearchStrategy[float], height: int, width: int) -> Rows:
    return tuple(tuple(draw(entries) for _ in range(width)) for _ in range(height))


def scaled(row: Row, exponent: int) -> Row:
    return tuple(math.ldexp(entry, exponent) for entry in row)


def far_exponents(form: FloatFormat) -> st.SearchStrategy[int]:
    """Exponents on both sides of the usual thresholds 10⁹, 10¹⁵ and 10²⁰, and a quarter of the way to overflow."""
    return st.sampled_from([e for e in (34, 30, 24, 52, 70, form.highest // 4) if e < form.highest // 2])


def small_gaps(form: FloatFormat) -> st.SearchStrategy[float]:
    """Powers of two that can still be added to the entries exactly."""
    return one_of_range(form.precision // 3, form.precision - 6).map(lambda bits: math.ldexp(1, -bits))


def _around_a_point(draw: st.DrawFn, entries: st.SearchStrategy[float], slacks: list[float]) -> Program:
    """A program that some distribution satisfies, so that it is feasible with and without the simplex's row."""
    width = draw(_SIZES)
    point = [0.0] * width
    for share in (0.5, 0.25, 0.25):
        point[draw(one_of_range(0, width - 1))] += share
    [c] = table(draw, entries, 1, width)
    A_ub, A_eq = (table(draw, entries, draw(st.sampled_from(heights)), width) for heights in ([1, 2, 3], [0, 1]))
    b_ub = tuple(sum(map(mul, row, point)) + draw(st.sampled_from(slacks)) for row in A_ub)
    return Program(c, A_ub, b_ub, A_eq, tuple(sum(map(mul, row, point)) for row in A_eq))


def ordinary(draw: st.DrawFn, form: FloatFormat) -> Program:
    return _around_a_point(draw, MANY_VALUES, [1.0, 0.25, 0.0])


def degenerate(draw: st.DrawFn, form: FloatFormat) -> Program:
    """Every row passes through one point, and one is the sum of two others."""
    c, A, b, A_eq, b_eq = _around_a_point(draw, FEW_VALUES, [0.0])
    total = tuple(x + y for x, y in zip(A[0], A[-1], strict=True))
    return Program(c, (*A, total), (*b, b[0] + b[-1]), A_eq * 2, b_eq * 2)


def arbitrary_sides(draw: st.DrawFn, form: FloatFormat) -> Program:
    """Right sides that have nothing to do with the rows, so that many programs are plainly infeasible."""
    width, counts = draw(_SIZES), st.sampled_from([0, 1, 2])
    [c] = table(draw, FEW_VALUES, 1, width)
    A_ub, A_eq = (table(draw, FEW_VALUES, draw(counts), width) for _ in range(2))
    return Program(c, A_ub, tuple(draw(FEW_VALUES) for _ in A_ub), A_eq, tuple(draw(FEW_VALUES) for _ in A_eq))


def barely_infeasible(draw: st.DrawFn, form: FloatFormat) -> Program:
    """A tight row faces its own negation, across a gap that is slightly negative or slightly positive."""
    c, A, b, A_eq, b_eq = _around_a_point(draw, MANY_VALUES, [0.0])
    gap = draw(small_gaps(form)) * draw(st.sampled_from([-1, -1, 1]))
    return Program(c, (*A, tuple(-x for x in A[0])), (*b, gap - b[0]), A_eq, b_eq)


def _rescaled(draw: st.DrawFn, program: Program, exponent: int) -> Program:
    c, A, b, A_eq, b_eq = program
    part = draw(st.sampled_from(["row", "row", "column", "objective"]))
    if part == "row":
        return program._replace(A_ub=(scaled(A[0], exponent), *A[1:]), b_ub=(*scaled(b[:1], exponent), *b[1:]))
    if part == "objective":
        return program._replace(c=scaled(c, exponent))
    [c], A, A_eq = (tuple((*scaled(row[:1], exponent), *row[1:]) for row in rows) for rows in ([c], A, A_eq))
    return Program(c, A, b, A_eq, b_eq)


def tiny(draw: st.DrawFn, form: FloatFormat) -> Program:
    return _rescaled(draw, _around_a_point(draw, MANY_VALUES, [0.0, 0.25]), -draw(far_exponents(form)))


def huge(draw: st.DrawFn, form: FloatFormat) -> Program:
    return _rescaled(draw, _around_a_point(draw, MANY_VALUES, [0.0, 0.25]), draw(far_exponents(form)))


def ordinary_game(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows]:
    return (table(draw, MANY_VALUES, draw(_SIZES), draw(_SIZES)),)


def degenerate_game(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows]:
    return (table(draw, FEW_VALUES, draw(_SIZES), draw(_SIZES)),)


def nearly_tied_game(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows]:
    [payoff], gap = degenerate_game(draw, form), draw(small_gaps(form))
    return (tuple(tuple(x + gap * draw(FEW_VALUES) for x in row) for row in payoff),)


def scaled_game(draw: st.DrawFn, form: FloatFormat, direction: int) -> tuple[Rows]:
    [payoff], exponent = ordinary_game(draw, form), direction * draw(far_exponents(form))
    count = draw(st.sampled_from([len(payoff), 1]))
    return ((*(scaled(row, exponent) for row in payoff[:count]), *payoff[count:]),)
