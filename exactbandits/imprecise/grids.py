"""Finite sets of rational points in polytopes, cubes, circles and spheres. Doubling `steps` keeps every point."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from operator import add

from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.matrices import dot, fractions, in_rows, over_common_denominator, scale
from exactbandits.arithmetic.numbers import Matrix, Vector, whole_number

MAX_GRID_POINTS = 20_000
MAX_HULL_STEPS = 1_000


def _require_room(base: int, power: int) -> None:
    require_within("the number of grid points", base ** min(power, 100), MAX_GRID_POINTS)


def cube_grid(dimension: int, steps: int, low: Fraction | int = 0, high: Fraction | int = 1) -> Matrix:
    """Return the points of [low, high]^dimension that cut each side into `steps` parts, in lexicographic order."""
    parts = whole_number(steps, "steps", 1)
    _require_room(parts + 1, dimension)
    return tuple(product([low + Fraction(k, parts) * (high - low) for k in range(parts + 1)], repeat=dimension))


def hull_grid(vertices: Sequence[Vector], steps: int) -> Matrix:
    """Return the distinct means of `steps` vertices, repeats allowed, in lexicographic order."""
    parts = whole_number(steps, "steps", 1)
    require_within("steps", parts, MAX_HULL_STEPS)
    width = len(vertices[0])
    entries, denominator = over_common_denominator([entry for vertex in vertices for entry in vertex])
    rows = in_rows(entries, width)
    sums = {(0,) * width}
    for _ in range(parts):
        require_within("the number of grid points to examine", len(sums) * len(vertices), 25 * MAX_GRID_POINTS)
        sums = {tuple(map(add, total, row)) for total in sums for row in rows}
        _require_room(len(sums), 1)
    return tuple(fractions(total, parts * denominator) for total in sorted(sums))


def on_sphere(chart: Vector) -> Vector:
    """Project stereographically onto the unit sphere, sending 0 to (1, 0, …). In the plane, t is tan(angle / 2)."""
    square = dot(chart, chart)
    return scale(1 / (1 + square), (1 - square, *scale(2, chart)))


def sphere_grid(dimension: int, steps: int) -> Matrix:
    """Return rational points of the unit sphere in R^dimension, closed under y ↦ −y.

    One step gives the axes. The circle gets 4·steps points, in order of their angle.
    """
    parts = whole_number(steps, "steps", 1)
    half = [on_sphere(chart) for chart in cube_grid(dimension - 1, 2 * parts, -1, 1) if dot(chart, chart) <= 1]
    return tuple(dict.fromkeys([*half, *(scale(-1, point) for point in half)]))
