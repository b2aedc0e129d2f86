"""Facts about normed spaces and convex sets that the proofs lean on (Kosoy, appendices A, E, F and G)."""

from fractions import Fraction
from itertools import combinations, product
from typing import Any

from hypothesis import strategies as st

from exactbandits import (
    Flat,
    Matrix,
    Norm,
    Outcomes,
    Polyhedron,
    Slice,
    Subspace,
    Vector,
    distance,
    operator_norm,
    sqrt,
)
from exactbandits.arithmetic.matrices import (
    add,
    apply,
    determinant,
    dot,
    identity,
    inverse,
    scale,
    transpose,
    unit,
    zeros,
)
from exactbandits.testing.strategies.convex import convex_sets, invertible_matrices, nonzero_points, points_in
from exactbandits.testing.strategies.credal import body_points, norms, slices, weight_vectors
from exactbandits.testing.strategies.geometry import points
from proofs_checks import Checks, Control, at_least, at_most, claim, equal, less
from proofs_checks.kosoy.convex_sets import ONE, SCALED_UP, SQUARE, in_dimension, normal_cone

HEXAGON = Norm.from_vertices([[1, 0], [0, 1], [1, 1]])


@st.composite
def slices_with_outcome(draw: st.DrawFn) -> dict[str, Any]:
    credal = draw(slices())
    return {"credal": credal, "y": draw(body_points(credal.outcomes))}


@claim(
    "kosoy.lemma-A.2",
    "If the subspace U meets D and y lies in D, then d(y, U♭) ≤ 4·d(y, U).",
    slices_with_outcome(),
    control=Control("the constant lowered to 199/100", constant=Fraction(199, 100)),
    pinned=[{"credal": Slice(Outcomes.simplex(2), [[0, 1]]), "y": unit(2, 1)}],
    examples=50,
)
def flat_is_nearly_as_close(credal: Slice, y: Vector, constant: Fraction = Fraction(4)) -> Checks:
    for point in (y, *credal.outcomes.points):
        to_flat, to_subspace = (
            distance(point, to, credal.outcomes.norm).value for to in (credal.flat, credal.subspace)
        )
        yield at_most(to_flat, constant * to_subspace, informative=to_subspace > 0)


flat_is_nearly_as_close_sharp = flat_is_nearly_as_close.variant(
    "sharp",
    "If the subspace U meets D and y lies in D, then d(y, U♭) ≤ 2·d(y, U).",
    Control("the constant lowered to 199/100", constant=Fraction(199, 100)),
    "The constant 4 can be 2: add to the nearest point of U the multiple of a point of U ∩ D that restores μ = 1. "
    "Two vertices of a simplex attain it.",
    constant=Fraction(2),
)


@claim(
    "kosoy.thm-A.1",
    "A normed space of dimension D is within Banach–Mazur distance O(D^(5/6)) of ℓ1.",
    in_dimension(norm=norms),
    method="ingredients",
    partial="the constant is unspecified: a basis of largest determinant is built, and its distortion is at most D",
    control=Control("distortion √D, which the Euclidean norm has", root=True),
    pinned=[{"norm": HEXAGON}],
)
def distortion_from_l1(norm: Norm, root: bool = False) -> Checks:
    size = norm.dimension
    basis = transpose(max(combinations(norm.points, size), key=lambda chosen: abs(determinant(chosen))))
    distortion = operator_norm(basis, Norm.l1(size), norm) * operator_norm(inverse(basis), norm, Norm.l1(size))
    yield at_most(distortion, sqrt(size) if root else size, informative=size > 1)


@claim(
    "kosoy.lemma-E.1",
    "The absolute convex hull of the distributions on a finite set is the unit ball of ℓ1.",
    in_dimension((3, 4, 5, 2, 1), y=points, others=lambda size: st.tuples(*[weight_vectors(size)] * 3)),
    control=Control("one point mass replaced by a distribution 1/100 of the way to another", shift=Fraction(1, 100)),
    pinned=[{"y": unit(2, 0), "others": ()}],
)
def hull_of_the_simplex(y: Vector, others: Matrix, shift: Fraction = Fraction(0)) -> Checks:
    size = len(y)
    first, *rest = identity(size)
    listed = [add(scale(1 - shift, first), scale(shift, unit(size, size - 1))), *rest, *others]
    hull = Polyhedron.from_generators([scale(sign, row) for row in listed for sign in (1, -1)])
    ball = Polyhedron.from_inequalities([(1, *signs) for signs in product((1, -1), repeat=size)])
    yield equal(hull.vertices, ball.vertices, "the two sets")
    yield equal(distance(y, zeros(size), Norm.from_vertices(listed)).value, sum(map(abs, y)), "the gauge")


@st.composite
def perturbations(draw: st.DrawFn) -> dict[str, Vector]:
    """Two functions on a finite set, the second not positive where the first peaks."""
    size = draw(st.sampled_from([4, 6, 3, 2, 1]))
    f, v = draw(points(size)), draw(points(size))
    at_peaks = draw(st.sampled_from([Fraction(1, 10), ONE, Fraction(1, 1000), Fraction(0)]))
    return {"f": f, "v": tuple(-abs(b) - at_peaks if a == max(f) else b for a, b in zip(f, v, strict=True))}


@claim(
    "kosoy.lemma-E.2",
    "For f and v continuous on a compact set, if v < 0 wherever f is largest, then max(f + εv) < max f for some ε > 0.",
    perturbations(),
    method="witness",
    partial="the statement is topological: ε is built for finite sets",
    control=Control("v allowed to vanish where f is largest", strict=False),
    pinned=[{"f": unit(2, 0), "v": (at_peak, ONE)} for at_peak in (Fraction(0), -ONE)],
    examples=100,
)
def perturbed_maximum(f: Vector, v: Vector, strict: bool = True) -> Checks:
    top, values = max(f), list(zip(f, v, strict=True))
    if strict and (top, Fraction(0)) in values:
        return
    gap = min((top - a for a in f if a < top), default=ONE)
    epsilon = gap / (2 * max(v)) if max(v) > 0 else ONE
    yield less(max(a + epsilon * b for a, b in values) - top, 0)


@claim(
    "kosoy.lemma-F.1",
    "For x ≠ 0, the least norm of a functional with α(x) = 1 is 1/‖x‖.",
    in_dimension(norm=norms, x=nonzero_points),
    control=Control("functionals measured in the norm of the vectors", dual=False),
    pinned=[{"norm": Norm.l1(2), "x": (ONE, ONE)}],
    erratum="x must be nonzero, for otherwise no functional qualifies.",
)
def least_functional(norm: Norm, x: Vector, dual: bool = True) -> Checks:
    least = distance(zeros(len(x)), Flat.from_equations([(-ONE, *x)]), norm.dual() if dual else norm).value
    yield equal(least, 1 / norm(x))


@claim(
    "kosoy.lemma-F.2",
    "An invertible operator between normed spaces has ‖Ax‖ ≥ ‖x‖/‖A⁻¹‖.",
    in_dimension(source=norms, target=norms, operator=invertible_matrices, x=points),
    control=SCALED_UP,
    pinned=[{"source": HEXAGON, "target": Norm.l1(2), "operator": identity(2), "x": zeros(2)}],
)
def inverse_bounds_shrinking(source: Norm, target: Norm, operator: Matrix, x: Vector, factor: Fraction = ONE) -> Checks:
    undo = inverse(operator)
    undo_norm = operator_norm(undo, target, source)
    for point in [x, *(apply(undo, vertex) for vertex in target.points)]:
        yield at_least(target(apply(operator, point)), factor * source(point) / undo_norm, informative=any(point))


@claim(
    "kosoy.lemma-G.5",
    "For a functional α ≠ 0, d(u, ker α) = |α(u)|/‖α‖.",
    in_dimension(norm=norms, alpha=nonzero_points, u=points),
    control=Control("α measured in the norm of the vectors", dual=False),
    pinned=[{"norm": Norm.l1(2), "alpha": (ONE, ONE), "u": unit(2, 0)}],
)
def distance_to_a_kernel(norm: Norm, alpha: Vector, u: Vector, dual: bool = True) -> Checks:
    length = (norm.dual() if dual else norm)(alpha)
    yield equal(distance(u, Subspace.kernel([alpha]), norm).value, abs(dot(alpha, u)) / length, informative=any(u))


@st.composite
def nested_sets(draw: st.DrawFn) -> dict[str, Any]:
    """A convex set, its part in a half-space, and a point that is usually far on the side that was kept."""
    size = draw(st.sampled_from([2, 3, 2, 1]))
    outer, normal = draw(convex_sets(size)), draw(nonzero_points(size))
    heights = [dot(normal, vertex) for vertex in outer.vertices]
    level = (min(heights) + max(heights) + 2 * dot(normal, draw(points_in(outer)))) / 4
    v = add(draw(points(size)), scale(draw(st.sampled_from([12, 3, 30, 0])), normal))
    inner = outer & Polyhedron.from_inequalities([(-level, *normal)])
    return {"norm": draw(norms(size)), "inner": inner, "outer": outer, "v": v}


@claim(
    "kosoy.lemma-G.8",
    "Let A ⊆ B, with B convex. If the point of A nearest to v is interior to A within B, then d(v, B) = d(v, A).",
    nested_sets(),
    control=Control("the nearest point allowed on the boundary of A within B", interior=False),
    pinned=[
        {"norm": Norm.l1(2), "inner": Polyhedron.from_generators([[0, 0], *identity(2)]), "outer": SQUARE, "v": v}
        for v in [(-ONE, -ONE), (ONE, ONE)]
    ],
)
def local_nearest_point(norm: Norm, inner: Polyhedron, outer: Polyhedron, v: Vector, interior: bool = True) -> Checks:
    found = distance(v, inner, norm)
    # Polyhedra agree near a common point exactly when their normal cones there do.
    if not interior or normal_cone(inner, found.points[1]) == normal_cone(outer, found.points[1]):
        yield equal(distance(v, outer, norm).value, found.value, informative=found.value > 0 and inner != outer)
