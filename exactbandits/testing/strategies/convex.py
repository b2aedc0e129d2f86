"""Hypothesis strategies for convex sets in special position, and for subspaces that meet the simplex."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from exactbandits.arithmetic.matrices import ONE, add, combine, dot, kernel, row_reduce, transpose, unit
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.subspace import Subspace
from exactbandits.testing.strategies.credal import weight_vectors
from exactbandits.testing.strategies.geometry import point_lists, points, polytopes


def nonzero_points(ambient: int) -> st.SearchStrategy[Vector]:
    return points(ambient).map(lambda point: point if any(point) else (ONE,) * ambient)


@st.composite
def invertible_matrices(draw: st.DrawFn, size: int) -> Matrix:
    return _completed(draw(st.tuples(*[nonzero_points(size)] * size)))


@st.composite
def proper_subspaces(draw: st.DrawFn, ambient: int) -> Subspace:
    """Subspaces other than {0}, and seldom the whole space."""
    count = draw(st.sampled_from([*range(1, ambient)] * 4 + [ambient]))
    return Subspace.span(draw(invertible_matrices(ambient))[:count])


@st.composite
def convex_sets(draw: st.DrawFn, ambient: int, *, full_dimensional: bool = False) -> Polyhedron:
    """Nonempty polyhedra: mostly polytopes with an interior, but some unbounded or flat."""
    corners = draw(polytopes(ambient, full_dimensional=full_dimensional or draw(st.integers(0, 3)) < 3)).vertices
    return Polyhedron.from_generators(corners, draw(point_lists(ambient, max_size=draw(st.sampled_from([0, 0, 2])))))


@st.composite
def points_in(draw: st.DrawFn, body: Polyhedron, *, on_boundary: bool = False) -> Vector:
    """Mixtures of a polyhedron's vertices, often of those on one facet."""
    corners = body.vertices
    if body.facets and (on_boundary or draw(st.booleans())):
        offset, *normal = draw(st.sampled_from(body.facets))
        corners = tuple(corner for corner in corners if offset + dot(normal, corner) == 0)
    return draw(st.one_of(weight_vectors(len(corners)).map(lambda w: combine(w, corners)), st.sampled_from(corners)))


@st.composite
def signed_distributions(draw: st.DrawFn, size: int) -> Vector:
    """Vectors whose entries sum to 1. Most have a negative entry."""
    shift = draw(nonzero_points(size - 1))
    return add(draw(weight_vectors(size)), (*shift, -sum(shift))) if draw(st.integers(0, 5)) < 5 else unit(size, 0)


@st.composite
def credal_subspaces(draw: st.DrawFn, size: int, *, signed: bool = False) -> Subspace:
    """Subspaces through a distribution, or through any vector of sum 1 if `signed`. Some lie in a face's span."""
    inside = st.tuples(*[st.integers(1, 9)] * size).map(lambda counts: tuple(Fraction(c, sum(counts)) for c in counts))
    through = draw(signed_distributions(size) if signed else st.one_of(inside, weight_vectors(size)))
    count = draw(st.sampled_from([*range(1, size - 1)] * 5 + [size - 1, 0]))
    return Subspace.span(_completed((through, *draw(invertible_matrices(size))))[: count + 1])


@st.composite
def subspace_trees(draw: st.DrawFn, sizes: tuple[int, ...]) -> dict[tuple[int, ...], Subspace]:
    """For each proper prefix of a sequence, a subspace for the next entry. Some rule an entry out."""
    tree = {}
    for depth, size in enumerate(sizes):
        for prefix in product(*map(range, sizes[:depth])):
            if size > 1 and draw(st.integers(0, 4)) == 4:
                gap, basis = draw(st.integers(0, size - 1)), draw(credal_subspaces(size - 1)).basis
                tree[prefix] = Subspace.span([(*row[:gap], 0, *row[gap:]) for row in basis])
            else:
                tree[prefix] = draw(credal_subspaces(size))
    return tree


def _completed(rows: Matrix) -> Matrix:
    """Keep each row that is independent of those before it, and complete them to a basis."""
    independent = [rows[i] for i in row_reduce(transpose(rows), len(rows))[1]]
    return (*independent, *kernel(independent, len(rows[0])))
