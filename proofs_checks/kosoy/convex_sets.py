"""Definitions and generators that the geometric claims share."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import Flat, Matrix, Norm, Outcomes, Polyhedron, Slice, Subspace, Vector, distance
from exactbandits.arithmetic.matrices import combine, dot, identity, subtract, zeros
from exactbandits.testing.strategies.convex import convex_sets, points_in, proper_subspaces
from exactbandits.testing.strategies.credal import norms
from exactbandits.testing.strategies.geometry import polytopes
from proofs_checks import Control

ONE, HALF = Fraction(1), Fraction(1, 2)
JUST_OVER_ONE = Fraction(101, 100)
DIMENSIONS = (2, 3, 2, 3, 4, 1)
SQUARE = Polyhedron.from_generators([[0, 0], [1, 0], [0, 1], [1, 1]])
ANTIDIAGONAL = Flat.through([[0, 0], [1, -1]])
ONE_DISTRIBUTION = Subspace.kernel([[0, 1, 2]])  # it uses every coordinate, yet meets the simplex only at a vertex

POINT_FLATS = "Definition 6.1 leaves out a flat inside the body, such as a single point. We give it the sine 1."
SCALED_UP = Control("the bound scaled by 101/100", factor=JUST_OVER_ONE)

Draws = st.SearchStrategy[Mapping[str, Any]]
fractions_of_one = st.sampled_from([Fraction(x) for x in ("1/2", "1/3", "3/4", "9/10", "1/7", "2/5", "1/100", 0, 1)])
tolerances = st.sampled_from([Fraction(x) for x in ("1/1000", "1/10", "1/1000000", 1, 5)])


def in_dimension(choices: Sequence[int] = DIMENSIONS, /, **fields: Callable[[int], st.SearchStrategy[Any]]) -> Draws:
    """Draw a dimension, and then each field in it."""
    return st.sampled_from(choices).flatmap(
        lambda size: st.fixed_dictionaries({name: field(size) for name, field in fields.items()})
    )


@st.composite
def sections(draw: st.DrawFn, *, solid_polytope: bool = False) -> dict[str, Any]:
    """A norm, a convex set, and a flat whose own point lies in the set. Some flats run along a facet."""
    size = draw(st.sampled_from([2, 3, 3, 2, 3, 1]))
    body = draw(polytopes(size, full_dimensional=True) if solid_polytope else convex_sets(size))
    point, directions = draw(points_in(body)), draw(proper_subspaces(size))
    tight = [row[1:] for row in body.facets if slack(row, point) == 0]
    if tight and size > 1 and draw(st.integers(0, 5)) == 5:
        directions = Subspace.kernel(tight[:1])
    return {"norm": draw(norms(size)), "body": body, "flat": Flat(point, directions)}


def mean(points: Matrix) -> Vector:
    return combine([Fraction(1, len(points))] * len(points), points)


def slack(row: Vector, point: Vector) -> Fraction:
    return row[0] + dot(row[1:], point)


def hyperplane(normal: Vector, point: Vector) -> Polyhedron:
    return Polyhedron.from_inequalities([], [(-dot(normal, point), *normal)])


def normal_cone(body: Polyhedron, point: Vector) -> Polyhedron:
    """The functionals α with α(u − point) ≥ 0 for every u in the body."""
    inward = [*(subtract(vertex, point) for vertex in body.vertices), *body.rays]
    return Polyhedron.from_inequalities([(0, *row) for row in inward], [(0, *row) for row in body.lines])


def restricted_norm(functional: Vector, unit_vectors: Sequence[Vector]) -> Fraction:
    """The norm of a functional on a subspace, given the vertices of that subspace's unit ball."""
    return max(dot(functional, vertex) for vertex in unit_vectors)


def distance_ratio(point: Vector, body: Polyhedron, flat: Flat | Subspace, norm: Norm) -> Fraction:
    """The ratio whose infimum is the sine (Definition 6.1), by two linear programs."""
    return distance(point, body, norm).value / distance(point, body & flat, norm).value


def l1(u: Vector, v: Vector) -> Fraction:
    return sum(map(abs, subtract(u, v)), Fraction(0))


def l1_distance(point: Vector, region: Flat | Polyhedron) -> Fraction:
    return distance(point, region, Norm.l1(len(point))).value


def simplex(size: int) -> Polyhedron:
    return Polyhedron.from_generators(identity(size))


def with_sum(total: Fraction, subspace: Subspace, shift: Vector | None = None) -> Flat:
    """The vectors of subspace + shift whose entries add up to `total`. With total 1 and no shift, this is U♭."""
    size = subspace.ambient
    return Flat(shift or zeros(size), subspace) & Flat.from_equations([(-total, *[ONE] * size)])


def charged(subspace: Subspace) -> tuple[int, ...]:
    """The coordinates on which some distribution in the subspace is positive."""
    return Subspace.span((simplex(subspace.ambient) & subspace).vertices, subspace.ambient).support


def simplex_sine(subspace: Subspace) -> Fraction:
    """sin(U♭, Δ) in the ℓ1 norm. A flat that is a point has sine 1."""
    return Slice(Outcomes.simplex(subspace.ambient), subspace.equations).sine().value
