"""Supporting hyperplanes, and the bounds that they give on the sine (Kosoy, Proposition 6.2 and appendix G.2)."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import Flat, LinearProgram, Matrix, Norm, Polyhedron, Subspace, Vector, distance, sine
from exactbandits.arithmetic.matrices import add, apply, combine, dot, identity, scale, subtract, unit, zeros
from exactbandits.testing.strategies.convex import (
    convex_sets,
    invertible_matrices,
    nonzero_points,
    points_in,
    proper_subspaces,
)
from exactbandits.testing.strategies.credal import norms
from exactbandits.testing.strategies.geometry import point_lists, points, polytopes
from proofs_checks import Checks, Control, at_least, at_most, claim, equal, greater, holds, less
from proofs_checks.kosoy.convex_sets import (
    ANTIDIAGONAL,
    ONE,
    SQUARE,
    distance_ratio,
    hyperplane,
    in_dimension,
    mean,
    normal_cone,
    restricted_norm,
    sections,
    slack,
    tolerances,
)

WEDGE = Polyhedron.from_generators([[0, 0], [2, -1], [2, 1]])
ROOF = Polyhedron.from_generators([[0, 0], [2, -1], [0, -1]])


def total(rows: Matrix, size: int) -> Vector:
    return combine([1] * (len(rows) + 1), [zeros(size), *rows])


@claim(
    "kosoy.lemma-G.1",
    "Through the point of a closed convex set nearest to v passes a supporting hyperplane that separates v from the "
    "set and is as far from v as the set is.",
    in_dimension(norm=norms, body=convex_sets, v=lambda size: nonzero_points(size).map(lambda v: scale(3, v))),
    method="witness",
    control=Control("the hyperplane taken perpendicular to the segment, as in Euclidean space", perpendicular=True),
    pinned=[{"norm": Norm.l1(2), "body": SQUARE, "v": (-ONE, -2 * ONE)}],
)
def separating_hyperplane(norm: Norm, body: Polyhedron, v: Vector, perpendicular: bool = False) -> Checks:
    if v in body:
        return
    found = distance(body, v, norm)
    nearest = found.points[0]
    alpha = subtract(nearest, v) if perpendicular else found.functional
    yield holds(nearest in body and alpha in normal_cone(body, nearest), "it supports the set")
    yield less(dot(alpha, subtract(v, nearest)), 0, "v is on the other side")
    yield equal(distance(v, hyperplane(alpha, nearest), norm).value, norm(subtract(v, nearest)), "the distance")


@st.composite
def flats_at_the_boundary(draw: st.DrawFn) -> dict[str, Any]:
    """A flat through a boundary point, often towards the inside."""
    size = draw(st.sampled_from([3, 2, 4]))
    body = draw(polytopes(size, full_dimensional=True))
    u = draw(points_in(body, on_boundary=True))
    inward = subtract(mean(body.vertices), u)
    first, *others = draw(proper_subspaces(size)).basis
    tilted = add(first, scale(draw(st.sampled_from([10, 1, 0])), inward))
    return {"body": body, "flat": Flat(u, Subspace.span([tilted, *others]))}


@claim(
    "kosoy.lemma-G.2",
    "Let a flat pass through a point u of a closed convex set with interior. If no supporting hyperplane at u "
    "contains the flat, then the flat meets the interior.",
    flats_at_the_boundary(),
    method="witness",
    control=Control("only the hyperplanes of facets tried", facets_only=True),
    pinned=[{"body": SQUARE, "flat": flat} for flat in (ANTIDIAGONAL, Flat.through([[0, 0], [1, 1]]))],
    examples=60,
)
def tangent_or_interior(body: Polyhedron, flat: Flat, facets_only: bool = False) -> Checks:
    cone, across = normal_cone(body, flat.point), flat.directions.orthogonal_complement()
    if any(ray in across for ray in cone.rays) if facets_only else (cone & across).dimension > 0:
        return
    centre = mean((body & flat).vertices)
    yield holds(centre in flat, "on the flat", informative=False)
    yield greater(min(slack(row, centre) for row in body.facets), 0, "interior", informative=cone.dimension > 0)


@st.composite
def positive_functionals(draw: st.DrawFn) -> dict[str, Any]:
    """A cone, a subspace through its interior, and the values on that subspace's basis of a functional.

    The functional mixes the facets of the cone's section, so it is nonnegative there whatever it does elsewhere.
    """
    size = draw(st.sampled_from([3, 4, 3, 2]))
    rays = (*draw(invertible_matrices(size)), *draw(point_lists(size, max_size=2)))
    cone = Polyhedron.from_generators([zeros(size)], rays)
    subspace = Subspace.span([total(rays, size), *draw(proper_subspaces(size)).basis[1:]])
    facets = [scale(draw(st.sampled_from([1, 0, 3])), row[1:]) for row in (cone & subspace).facets]
    return {"cone": cone, "subspace": subspace, "values": apply(subspace.basis, total(tuple(facets), size))}


@claim(
    "kosoy.thm-G.1",
    "If a subspace meets the interior of a closed convex cone, then a functional on it that is nonnegative on the "
    "cone extends to one on the whole space that still is.",
    positive_functionals(),
    method="witness",
    control=Control("the extension required to vanish on the orthogonal complement", orthogonal=True),
    pinned=[
        {
            "cone": Polyhedron.from_generators([[0, 0]], [[1, 0], [-2, 1]]),
            "subspace": Subspace.span([[1, 1]]),
            "values": (ONE,),
        }
    ],
)
def positive_extension(cone: Polyhedron, subspace: Subspace, values: Vector, orthogonal: bool = False) -> Checks:
    vanishing = (*cone.lines, *(subspace.equations if orthogonal else ()))
    solution = LinearProgram(
        zeros(cone.ambient),
        at_least=(cone.rays, zeros(len(cone.rays))),
        equal=((*subspace.basis, *vanishing), (*values, *zeros(len(vanishing)))),
        bounds=(None, None),
    ).solve()
    is_real_work = any(values) and subspace.dimension < cone.ambient
    yield equal(solution.status, "optimal", "an extension exists", is_real_work)
    if solution.status == "optimal":
        yield equal(apply(subspace.basis, solution.point), values, "it extends", is_real_work)
        yield holds(solution.point in normal_cone(cone, zeros(cone.ambient)), "it is nonnegative", is_real_work)


@st.composite
def boundary_points(draw: st.DrawFn) -> dict[str, Any]:
    body = draw(st.sampled_from([2, 3, 3, 1]).flatmap(convex_sets))
    return {"body": body, "q": draw(points_in(body, on_boundary=True))}


@claim(
    "kosoy.lemma-G.3",
    "The supporting functionals of a closed set depend upper hemicontinuously on the boundary point.",
    boundary_points(),
    method="ingredients",
    partial="the statement is topological: for polyhedra, a neighbourhood of q is built in which every point's "
    "supporting functionals are among those at q",
    control=Control("continuity: nearby points have the same supporting functionals", both_ways=True),
    pinned=[{"body": SQUARE, "q": zeros(2)}],
)
def supports_nearby(body: Polyhedron, q: Vector, both_ways: bool = False) -> Checks:
    reach = min([ONE, *(slack(row, q) / sum(map(abs, row[1:])) for row in body.facets if slack(row, q))]) / 2
    box = Norm.linf(len(q)).ball.image([scale(reach, row) for row in identity(len(q))], q)
    at_q = normal_cone(body, q)
    for corner in (body & box).vertices:  # any other point's cone is an intersection of these
        nearby = normal_cone(body, corner)
        if nearby.dimension:
            yield holds(nearby == at_q if both_ways else nearby <= at_q, informative=corner != q)


@claim(
    "kosoy.lemma-G.4",
    "For a boundary point q of a closed convex set and any t > 0, some point p has ‖p − q‖ = d(p, set) = t.",
    boundary_points().flatmap(
        lambda at: st.fixed_dictionaries({"norm": norms(len(at["q"])), "t": tolerances}).map(lambda rest: at | rest)
    ),
    method="witness",
    control=Control("p taken along the Euclidean normal", perpendicular=True),
    pinned=[{"body": ROOF, "q": (ONE, -ONE / 2), "norm": Norm.l1(2), "t": ONE / 10}],
)
def every_boundary_point_is_nearest(
    body: Polyhedron, q: Vector, norm: Norm, t: Fraction, perpendicular: bool = False
) -> Checks:
    cone = normal_cone(body, q)
    if not cone.dimension:
        return
    outward = scale(-1, total((*cone.rays, *cone.lines), len(q)))
    step = outward if perpendicular else max(norm.ball.vertices, key=lambda vertex: dot(outward, vertex))
    p = add(q, scale(t / norm(step), step))
    yield equal((norm(subtract(p, q)), distance(p, body, norm).value), (t, t))


@claim(
    "kosoy.lemma-G.6",
    "At every u in a subspace U with α(u) ≠ 0, d(u, ker α)/d(u, U ∩ ker α) = ‖α on U‖/‖α‖ = sin(U, ker α).",
    in_dimension((3, 2, 3, 4), norm=norms, subspace=proper_subspaces, alpha=nonzero_points, weights=points),
    control=Control("the norm of α's projection on U in place of the norm of its restriction", projected=True),
    pinned=[{"norm": Norm.l1(2), "subspace": Subspace.span([[1, 2]]), "alpha": unit(2, 0), "weights": unit(2, 0)}],
    examples=60,
)
def sine_with_a_hyperplane(
    norm: Norm, subspace: Subspace, alpha: Vector, weights: Vector, projected: bool = False
) -> Checks:
    origin, basis = zeros(len(alpha)), subspace.basis
    outside = [u for u in (combine(weights[: len(basis)], basis), *basis) if dot(alpha, u)]
    if not outside:
        return
    kernel, dual = hyperplane(alpha, origin), norm.dual()
    on_subspace = (
        dual(subspace.project(alpha)) if projected else restricted_norm(alpha, (norm.ball & subspace).vertices)
    )
    for u in outside:
        yield equal(distance_ratio(u, kernel, subspace, norm), on_subspace / dual(alpha), "the ratio")
    yield equal(sine(Flat(origin, subspace), kernel, norm).value, on_subspace / dual(alpha), "the sine")


def boundary_cones(body: Polyhedron, flat: Flat) -> Iterator[Polyhedron]:
    """Yield the polytope's normal cone along each face of its section that is on the boundary within the flat."""
    faces: set[frozenset[Vector]] = set()
    for vertex in (body & flat).vertices:
        tight = frozenset(row[1:] for row in body.facets if slack(row, vertex) == 0)
        faces |= {tight, *(tight & face for face in faces)}
    for normals in sorted(map(sorted, faces)):
        if any(any(apply(flat.directions.basis, normal)) for normal in normals):
            yield Polyhedron.from_generators([zeros(body.ambient)], normals)


def least_sine(cone: Polyhedron, unit_vectors: Matrix, dual: Norm) -> Fraction:
    """Minimise ‖α on the flat‖/‖α‖ over a cone (Lemma G.6): the denominator peaks at a vertex, or is unbounded."""
    short = cone & Polyhedron.from_inequalities([(1, *vertex) for vertex in unit_vectors])
    return 1 / max(map(dual, short.vertices)) if short.is_bounded else Fraction(0)


def largest_sine(cone: Polyhedron, unit_vectors: Matrix, dual: Norm) -> Fraction:
    return max(restricted_norm(alpha, unit_vectors) for alpha in (cone & dual.ball).vertices)


@claim(
    "kosoy.prop-6.2",
    "Let q range over the boundary of B ∩ D within the flat B, and π over D's supporting hyperplanes at q. If D has "
    "an interior, then inf_q inf_π sin(B, π) ≤ sin(B, D) ≤ inf_q sup_π sin(B, π).",
    sections(solid_polytope=True),
    control=Control("the lower bound taken to be exact, as it is for smooth bodies", smooth=True),
    pinned=[{"norm": Norm.l1(2), "body": WEDGE, "flat": Flat.through([[0, 0], [1, 0]])}],
    erratum="B must not lie inside D, for then the infima are empty.",
    examples=60,
)
def sine_between_hyperplanes(norm: Norm, body: Polyhedron, flat: Flat, smooth: bool = False) -> Checks:
    cones, unit_vectors, dual = list(boundary_cones(body, flat)), (norm.ball & flat.directions).vertices, norm.dual()
    lower = min(least_sine(cone, unit_vectors, dual) for cone in cones)
    upper = lower if smooth else min(largest_sine(cone, unit_vectors, dual) for cone in cones)
    value = sine(flat, body, norm).value
    yield at_least(value, lower, "the lower bound", informative=lower > 0)
    yield at_most(value, upper, "the upper bound", informative=upper < 1)
