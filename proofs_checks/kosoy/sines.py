"""The sine in Euclidean space and with a polyhedron (Kosoy, section 6.1, Lemma A.7 and appendix G)."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import (
    Flat,
    Matrix,
    Norm,
    Polyhedron,
    Real,
    Subspace,
    Vector,
    distance,
    euclidean_sine,
    principal_angles,
    real_roots,
    sine,
    sqrt,
)
from exactbandits.arithmetic.matrices import add, combine, determinant, dot, scale, solve, subtract, unit, zeros
from exactbandits.testing.strategies.convex import (
    invertible_matrices,
    nonzero_points,
    points_in,
    proper_subspaces,
)
from exactbandits.testing.strategies.credal import norms
from exactbandits.testing.strategies.geometry import point_lists
from proofs_checks import Checks, Control, at_least, at_most, claim, equal, greater, holds
from proofs_checks.kosoy.convex_sets import (
    ANTIDIAGONAL,
    JUST_OVER_ONE,
    ONE,
    POINT_FLATS,
    SQUARE,
    distance_ratio,
    in_dimension,
    sections,
)


@st.composite
def subspace_pairs(draw: st.DrawFn) -> dict[str, Subspace]:
    """Two subspaces, of which the first has a direction that the second lacks. They often share others."""
    size, shared, own, other = draw(
        st.sampled_from(
            [(4, 0, 2, 2), (3, 1, 1, 1), (5, 1, 2, 2), (3, 0, 1, 2), (5, 0, 3, 2), (4, 2, 1, 1), (3, 1, 2, 0)]
        )
    )
    rows = draw(invertible_matrices(size))
    return {
        "first": Subspace.span(rows[: shared + own]),
        "second": Subspace.span([*rows[:shared], *rows[shared + own :][:other]], size),
    }


def least_squared_ratio(first: Subspace, second: Subspace) -> Real:
    """Minimise d(p, second)²/d(p, first ∩ second)² over the first: the least root of det(top − λ·bottom).

    Both forms ignore the intersection, so p runs over a complement of it: the basis vectors that it does not span.
    """
    common, free = first & second, list[Vector]()
    for row in first.basis:
        if row not in Subspace.span([*common.basis, *free], first.ambient):
            free.append(row)
    top, bottom = (
        [[dot(subtract(u, target.project(u)), v) for v in free] for u in free] for target in (second, common)
    )
    nodes = range(len(free) + 1)
    values = [determinant([subtract(a, scale(x, b)) for a, b in zip(top, bottom, strict=True)]) for x in nodes]
    return real_roots(solve([[x**power for power in nodes] for x in nodes], values) or ())[0]


@claim(
    "kosoy.prop-6.1",
    "In Euclidean space, if the flats B and C meet and B ⊄ C, then sin(B, C) is the sine of the least angle between "
    "a direction of B and one of C, both perpendicular to B ∩ C.",
    subspace_pairs(),
    control=Control("the largest principal angle in place of the least", position=-1),
    pinned=[
        {"first": Subspace.span([[1, 0, 0, 0], [0, 1, 0, 0]]), "second": Subspace.span([[1, 0, 1, 0], [0, 1, 0, 2]])}
    ],
    erratum="When C lies inside B no direction of C qualifies, and the sine is 1. We read the empty minimum as 1.",
)
def sine_is_a_principal_angle(first: Subspace, second: Subspace, position: int = 0) -> Checks:
    across = (first & second).orthogonal_complement()
    squares = principal_angles(first & across, second & across).sines_squared
    by_definition = least_squared_ratio(first, second)
    yield equal(by_definition, squares[position] if squares else 1)
    yield equal(euclidean_sine(first, second), sqrt(by_definition), "the library's sine")


@st.composite
def sections_with_point(draw: st.DrawFn) -> dict[str, Any]:
    drawn = draw(sections())
    return drawn | {"y": draw(points_in(drawn["body"]))}


@claim(
    "kosoy.lemma-A.7",
    "If a flat B has a positive sine with the convex set D, each y in D has d(y, B ∩ D) ≤ (1/sin(B, D) + 1)·d(y, B).",
    sections_with_point(),
    control=Control("the added 1 lowered to 99/100", added=Fraction(99, 100)),
    pinned=[{"norm": Norm.linf(2), "body": SQUARE, "flat": ANTIDIAGONAL, "y": unit(2, 0)}],
    erratum=POINT_FLATS,
    examples=40,
)
def section_is_nearly_as_close(norm: Norm, body: Polyhedron, flat: Flat, y: Vector, added: Fraction = ONE) -> Checks:
    constant, section = 1 / sine(flat, body, norm).value + added, body & flat
    for point in (y, *body.vertices):
        to_flat = distance(point, flat, norm).value
        yield at_most(distance(point, section, norm).value, constant * to_flat, informative=to_flat > 0)


def steps_along(directions: Subspace, weights: Matrix) -> list[Vector]:
    return [scale(sign, combine(row[: directions.dimension], directions.basis)) for row in weights for sign in (1, -1)]


step_weights = st.tuples(nonzero_points(4), nonzero_points(4))


@claim(
    "kosoy.prop-G.1",
    "A flat that meets a polytope has a positive sine with it.",
    st.builds(lambda drawn, weights: drawn | {"weights": weights}, sections(), step_weights),
    method="witness",
    control=Control("101/100 of the computed sine still bounds the ratios", factor=JUST_OVER_ONE),
    pinned=[{"norm": Norm.l1(2), "body": SQUARE, "flat": ANTIDIAGONAL, "weights": ()}],
    erratum=POINT_FLATS,
    examples=50,
)
def polytope_sine_is_positive(
    norm: Norm, body: Polyhedron, flat: Flat, weights: Matrix, factor: Fraction = ONE
) -> Checks:
    """The witness is the library's sine. Literal ratios test it at its own worst point, and beside each vertex."""
    found = sine(flat, body, norm)
    if found.point is None:
        return
    yield greater(found.value, 0, "positive", informative=False)
    yield holds(found.point in flat, "the worst point is on the flat", informative=False)
    steps = [scale(ONE / 100, step) for step in steps_along(flat.directions, weights)]
    for point in [found.point, *(add(vertex, step) for vertex in (body & flat).vertices[:3] for step in steps)]:
        if point not in body:
            yield at_least(distance_ratio(point, body, flat, norm), factor * found.value, "a lower bound")


def cones(size: int) -> st.SearchStrategy[Polyhedron]:
    lines = st.sampled_from([0, 0, 1]).flatmap(lambda most: point_lists(size, max_size=most))
    rays = st.lists(nonzero_points(size), min_size=1, max_size=size + 1)
    return st.builds(Polyhedron.from_generators, st.just([zeros(size)]), rays, lines)


@claim(
    "kosoy.lemma-G.7",
    "Let P be a closed convex cone, U a subspace and V the largest subspace of U ∩ P. Over the u in U outside P with "
    "d(u, U ∩ P) = d(u, V), the ratio d(u, P)/d(u, U ∩ P) has a positive lower bound.",
    in_dimension((3, 2, 3), norm=norms, cone=cones, subspace=proper_subspaces, weights=lambda _: step_weights),
    method="witness",
    partial="the statement rests on compactness: checked are polyhedral cones, which is how the thesis uses it",
    control=Control("the ratio is 1 at such points, as it is when U is the whole space", bound=ONE),
    pinned=[
        {
            "norm": Norm.l1(2),
            "cone": Polyhedron.from_generators([[0, 0]], [[1, 0], [0, 1]]),
            "subspace": ANTIDIAGONAL.directions,
            "weights": (unit(4, 0),),
        }
    ],
    examples=50,
)
def cone_ratio_is_bounded(
    norm: Norm, cone: Polyhedron, subspace: Subspace, weights: Matrix, bound: Fraction | None = None
) -> Checks:
    """The cones are polyhedral, so the sine is a witness. A point less its nearest point of U ∩ P qualifies."""
    bound = bound or sine(Flat(zeros(cone.ambient), subspace), cone, norm).value
    section, lines = cone & subspace, Subspace.span(cone.lines, cone.ambient) & subspace
    yield greater(bound, 0, "positive", informative=False)
    for step in steps_along(subspace, weights):
        u = subtract(*distance(step, section, norm).points)
        if any(u):
            yield equal(distance(u, section, norm).value, distance(u, lines, norm).value, "u qualifies")
            yield at_least(distance_ratio(u, cone, subspace, norm), bound, "a lower bound")
