"""The vertices among some points, by linear programs: in high dimension the facets are too many to list."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from exactbandits.geometry.integer_rows import Row

MAX_VERTEX_STEPS = 30_000_000_000


def steps_for_programs(count: int, width: int) -> int | None:
    """What `extreme_points` costs, in the steps of an enumeration, or None if that is too much."""
    steps = count * (500_000 + 150 * count * width + 10 * width**3)
    return steps if steps <= MAX_VERTEX_STEPS else None


def extreme_points(rows: Sequence[Row]) -> list[Row]:
    """Keep the vertices among points (t·x, t) in lowest terms, each once.

    Write x as a mean of the points, with the largest mean of their squared lengths. By Jensen's inequality that
    exceeds |x|² exactly when the mean can use other points, that is, when x is no vertex. Only the right side of this
    program depends on x.

    >>> extreme_points([(0, 1), (1, 2), (1, 1), (0, 1)])
    [(0, 1), (1, 1)]
    """
    from exactbandits.lp.program import LinearProgram  # enumeration alone should not pay for loading a solver

    points = sorted({row for row in rows if row[-1]})
    heights = [Fraction(sum(map(mul, row[:-1], row)), row[-1]) for row in points]
    program = LinearProgram(heights, equal=(zip(*points, strict=True), points[0]), maximize=True)
    means = program.solve_right_sides(points)
    return [row for row, height, mean in zip(points, heights, means, strict=True) if mean.value == height]
