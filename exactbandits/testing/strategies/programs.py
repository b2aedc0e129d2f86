"""Hypothesis strategies for linear programs and games."""

from fractions import Fraction

from hypothesis import strategies as st

from exactbandits.arithmetic.matrices import ONE, ZERO, dot
from exactbandits.arithmetic.numbers import Matrix
from exactbandits.lp.program import Interval, LinearProgram

_SMALL = st.integers(-2, 2).map(Fraction)  # few values, so ties and degenerate vertices are common
_ENTRIES = _SMALL | st.builds(Fraction, st.integers(-12, 12), st.integers(1, 6))
_ROOM = st.sampled_from([ZERO, None, ONE, Fraction(5, 2)])
_SCALES = st.sampled_from([0, 0, -9, 15, -30, 330]).map(lambda exponent: Fraction(10) ** exponent)


@st.composite
def linear_programs(
    draw: st.DrawFn, max_variables: int = 5, max_rows: int = 6, feasible: bool = False, badly_scaled: bool = False
) -> LinearProgram:
    """Draw a program with bounds and rows of every kind; it may be empty, degenerate, rank-deficient or unbounded.

    All bounds are placed around one point. Unless feasible is set, some are then moved, which may leave no solution.
    With badly_scaled, rows and variables are multiplied by powers of ten that floats cannot handle.
    """
    width = draw(st.integers(0, max_variables))
    scales = _SCALES if badly_scaled else st.just(ONE)
    units = [draw(scales) for _ in range(width)]

    def functional(scale: Fraction) -> list[Fraction]:
        return [scale * unit * draw(_ENTRIES) for unit in units]

    def around(centre: Fraction, scale: Fraction) -> Interval:
        if not feasible and draw(st.integers(0, 3)) == 3:
            centre += scale * draw(_ENTRIES)
        below, above = draw(_ROOM), draw(_ROOM)
        return None if below is None else centre - scale * below, None if above is None else centre + scale * above

    point = [draw(_SMALL) / unit for unit in units]
    rows: list[list[Fraction]] = []
    row_bounds = []
    for _ in range(draw(st.integers(0, max_rows))):
        scale = draw(scales)
        if rows and draw(st.integers(0, 3)) == 3:
            first, second, weight = draw(st.sampled_from(rows)), draw(st.sampled_from(rows)), draw(_SMALL)
            rows.append([a + weight * b for a, b in zip(first, second, strict=True)])
        else:
            rows.append(functional(scale))
        row_bounds.append(around(dot(rows[-1], point), scale))
    bounds = [around(x, 1 / unit) for x, unit in zip(point, units, strict=True)]
    objective = functional(draw(scales))
    return LinearProgram.from_ranges(objective, rows, row_bounds, bounds, draw(st.booleans()), draw(_SMALL))


@st.composite
def payoff_matrices(draw: st.DrawFn, max_rows: int = 4, max_columns: int = 4) -> Matrix:
    """Draw the payoffs of a zero-sum game, often with ties and dominated strategies."""
    height, width = draw(st.integers(1, max_rows)), draw(st.integers(1, max_columns))
    return tuple(tuple(draw(_ENTRIES) for _ in range(width)) for _ in range(height))
