"""Distances between convex sets in a polyhedral norm, with nearest points and a functional that proves each."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import Row, Rows, identity, subtract, zeros
from exactbandits.arithmetic.numbers import MatrixLike, Vector, VectorLike, matrix, vector
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.image import HasImage, Image
from exactbandits.geometry.norms import Norm
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.subspace import Subspace
from exactbandits.lp.program import LinearProgram
from exactbandits.lp.solution import Solution


@dataclass(frozen=True)
class Distance(Displayed):
    """The distance between a and b, and a nearest point of each.

    The functional f has dual norm at most 1, and min f over a − max f over b is the value: no points are nearer.
    """

    value: Fraction
    points: tuple[Vector, Vector]
    functional: Vector


Convex: TypeAlias = VectorLike | Subspace | Flat | Polyhedron | Image | HasImage


def distance(a: Convex, b: Convex, norm: Norm) -> Distance:
    """Return the distance between two sets, each a point, Subspace, Flat, Polyhedron or Slice.

    >>> distance([3, 1], Subspace.span([[1, 1]]), Norm.linf(2)).points[1]
    (Fraction(2, 1), Fraction(2, 1))
    """
    first, second = _image(a, "the first set", norm), _image(b, "the second set", norm)
    program, _ = _program(first, second, norm)
    return _read(program.solve(), first, second)


def distances(points: MatrixLike, target: Convex, norm: Norm) -> tuple[Distance, ...]:
    """Return each point's distance to one set. The programs differ in one vector, so they share their bases."""
    sources, image = matrix(points, "points", norm.dimension), _image(target, "the target", norm)
    program, side = _program(Image(image.origin), image, norm)
    rest = side[norm.dimension :]
    solutions = program.solve_right_sides([[*subtract(point, image.origin), *rest] for point in sources])
    return tuple(_read(solution, Image(point), image) for point, solution in zip(sources, solutions, strict=True))


def _image(region: Convex, name: str, norm: Norm) -> Image:
    if isinstance(region, Image):
        image = region
    elif isinstance(region, Subspace):
        image = Image(zeros(region.ambient), region.basis)
    elif isinstance(region, Flat):
        image = Image(region.point, region.directions.basis)
    elif isinstance(region, Polyhedron | HasImage):
        image = region.as_image
    else:
        image = Image(vector(region, name))
    if len(image.origin) != norm.dimension:
        raise BadInput(f"{name} has {len(image.origin)} coordinates, but the norm has dimension {norm.dimension}.")
    return image


def _program(first: Image, second: Image, norm: Norm) -> tuple[LinearProgram, list[Fraction | int]]:
    """Minimise ‖e‖ subject to e = first − second. Those rows come first, and their duals are the functional.

    With the ball's points, e = Σ (c⁺ − c⁻)·point costs Σ c. With its functionals, it costs t ≥ ±row·e.
    """
    size = norm.dimension
    if norm.by_points:
        signed = [(1, norm.points), (-1, norm.points)]
        cost, slabs = [1] * (2 * len(norm.points)), list[Row]()
    else:
        signed, cost = [(1, identity(size))], [0] * size + [1]
        slabs = [(0, *(sign * x for x in row), 1) for row in norm.functionals for sign in (1, -1)]
    columns = [(sign, g) for sign, block in [(-1, first.generators), (1, second.generators), *signed] for g in block]
    links: list[dict[int, Fraction | int]] = [{} for _ in range(size)]
    for j, (sign, generator) in enumerate(columns):
        for link, entry in zip(links, generator, strict=True):
            if entry:
                link[j] = entry if sign > 0 else -entry
    middle, end = len(first.generators), len(first.generators) + len(second.generators)
    equations = [*_placed(first.equations, 0), *_placed(second.equations, middle)]
    inequalities = [*_placed(first.inequalities, 0), *_placed(second.inequalities, middle), *_placed(slabs, end)]
    equations[:0] = zip(links, subtract(first.origin, second.origin), strict=True)
    signs = [first.nonnegative] * middle + [second.nonnegative] * (end - middle) + [norm.by_points] * len(cost)
    program = LinearProgram.from_ranges(
        [0] * end + cost,
        [row for row, _ in equations + inequalities],
        [(side, side) for _, side in equations] + [(side, None) for _, side in inequalities],
        [(0 if nonnegative else None, None) for nonnegative in signs],
    )
    return program, [side for _, side in equations + inequalities]


def _placed(rows: Rows, start: int) -> list[tuple[dict[int, Fraction | int], Fraction | int]]:
    return [({j: entry for j, entry in enumerate(row[1:], start) if entry}, -row[0]) for row in rows]


def _read(solution: Solution, first: Image, second: Image) -> Distance:
    if solution.status != "optimal":
        raise BadInput("one of the sets is empty, so it has no distance. Test `is_empty` first.")
    middle, end = len(first.generators), len(first.generators) + len(second.generators)
    points = first.at(solution.point[:middle]), second.at(solution.point[middle:end])
    return Distance(solution.value, points, solution.duals[: len(first.origin)])
