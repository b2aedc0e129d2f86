"""Certificates for linear programs, games and distances."""

from fractions import Fraction
from typing import Any, TypeAlias

from exactbandits.arithmetic.matrices import ZERO, apply, scale, subtract, transpose, zeros
from exactbandits.arithmetic.numbers import MatrixLike, Vector, VectorLike, matrix, vector
from exactbandits.certificates.envelope import Certificate, sealed, sparse
from exactbandits.checker.programs import Shape, read_shapes
from exactbandits.checker.rejection import MAX_STEPS, budget
from exactbandits.formats.results import to_json
from exactbandits.geometry.distance import distance
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.norms import Norm
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.slices import Slice
from exactbandits.geometry.subspace import Subspace
from exactbandits.lp.games import solve_game
from exactbandits.lp.program import LinearProgram

Place: TypeAlias = VectorLike | Subspace | Flat | Polyhedron | Slice


def certify_program(program: LinearProgram) -> Certificate:
    problem = {
        "maximize": bool(program.maximize),
        "objective": program.objective,
        "constant": program.constant,
        "rows": [sparse(row) for row in program.sparse_rows],
        "row_bounds": program.row_bounds,
        "bounds": program.bounds,
    }
    solution = program.solve()
    claim: dict[str, object] = {"status": solution.status}
    evidence: dict[str, object]
    if solution.status == "infeasible":
        evidence = {"multipliers": sparse(solution.farkas)}
    elif solution.status == "unbounded":
        evidence = {"point": solution.point, "ray": solution.ray}
    else:
        claim["value"] = solution.value
        evidence = {
            "point": solution.point,
            "multipliers": sparse(scale(-1 if program.maximize else 1, solution.duals)),
        }
    return sealed("lp", problem, claim, evidence)


def certify_game(payoff: MatrixLike) -> Certificate:
    """Certify the value of a zero-sum game, in which the row player maximises.

    >>> certify_game([[2, -1], [-1, 1]])["claim"]
    {'value': '1/5'}
    """
    rows = matrix(payoff, "payoff")
    game = solve_game(rows)
    evidence = {"row": sparse(game.row), "column": sparse(game.column)}
    return sealed("game", {"payoff": rows}, {"value": game.value}, evidence)


def certify_distance(a: Place, b: Place, norm: Norm) -> Certificate:
    """Certify the distance between two points, subspaces, flats, polyhedra or slices.

    >>> certify_distance([1, 1], Subspace.span([[1, -2]]), Norm.l1(2))["claim"]
    {'distance': '3/2'}
    """
    found = distance(a, b, norm)
    ball = {"vertices": norm.points} if norm.by_points else {"functionals": norm.functionals}
    problem = {"a": _place(a), "b": _place(b), "norm": ball}
    with budget(MAX_STEPS):
        shapes = read_shapes(to_json(problem))
    p, q = found.points
    points = p, q, scale(1 / found.value if found.value else ZERO, subtract(p, q))
    f = found.functional
    sides = dict(zip(("a", "b", "ball"), map(_side, shapes, points, (f, scale(-1, f), f)), strict=True))
    return sealed("distance", problem, {"distance": found.value}, {"functional": f, **sides})


def _place(place: Place) -> dict[str, Any]:
    if isinstance(place, Slice):
        return _place(place.polyhedron)
    if isinstance(place, Polyhedron):
        if len(place.facets) < len(place.vertices) + len(place.rays):
            return {"inequalities": place.facets, "equations": place.equations}
        return {"vertices": place.vertices, "rays": place.rays, "lines": place.lines}
    if isinstance(place, Subspace):
        return {"vertices": [zeros(place.ambient)], "rays": [], "lines": place.basis}
    if isinstance(place, Flat):
        return {"vertices": [place.point], "rays": [], "lines": place.directions.basis}
    return {"vertices": [vector(place)], "rays": [], "lines": []}


def _side(shape: Shape, point: Vector, functional: Vector) -> dict[str, object]:
    """Where the point is in the shape's own variables, and multipliers that bound the functional from below on it."""
    region = shape.region
    costs, axes = apply(shape.images, functional), transpose(shape.images)
    pinned: list[tuple[Fraction | None, Fraction | None]] = [(x, x) for x in point]
    inside = LinearProgram.from_ranges(costs, [*region.rows, *axes], region.ranges + pinned, region.bounds).solve()
    lowest = LinearProgram.from_ranges(costs, region.rows, region.ranges, region.bounds).solve()
    return {"point": inside.point, "multipliers": sparse(lowest.duals)}
