"""Hypothesis strategies for subspaces, flats and polyhedra.

Entries are mostly small integers, so that dependent rows, degenerate vertices and flat bodies are common.
"""

from fractions import Fraction

from hypothesis import strategies as st

from exactbandits.arithmetic.matrices import add
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.subspace import Subspace

_COORDINATES = st.sampled_from([Fraction(x) for x in (0, 1, -1, 0, 1, -1, 2, -2, 3, "1/2", "-1/3", "7/5", -11)])


def points(ambient: int) -> st.SearchStrategy[Vector]:
    return st.tuples(*[_COORDINATES] * ambient)


def point_lists(ambient: int, min_size: int = 0, max_size: int = 8) -> st.SearchStrategy[Matrix]:
    return st.integers(min_size, max_size).flatmap(lambda size: st.tuples(*[points(ambient)] * size))


def _ambients(ambient: int | None) -> st.SearchStrategy[int]:
    return st.integers(1, 4) if ambient is None else st.just(ambient)


@st.composite
def subspaces(draw: st.DrawFn, ambient: int | None = None) -> Subspace:
    """Subspaces of every dimension, from {0} to the whole space."""
    size = draw(_ambients(ambient))
    build = draw(st.sampled_from([Subspace.span, Subspace.kernel]))
    return build(draw(point_lists(size, max_size=size)), size)


@st.composite
def flats(draw: st.DrawFn, ambient: int | None = None) -> Flat:
    directions = draw(subspaces(ambient))
    return Flat(draw(points(directions.ambient)), directions)


@st.composite
def polytopes(draw: st.DrawFn, ambient: int | None = None, *, full_dimensional: bool = False) -> Polyhedron:
    """Nonempty bounded polyhedra, given by points that may be redundant."""
    size = draw(_ambients(ambient))
    corners = list(draw(point_lists(size, min_size=1, max_size=size + 4)))
    if full_dimensional:
        missing = Flat.through(corners).directions.orthogonal_complement()
        corners += [add(corners[0], direction) for direction in missing.basis]
    return Polyhedron.from_generators(corners)


@st.composite
def polyhedra(draw: st.DrawFn, ambient: int | None = None) -> Polyhedron:
    """Polyhedra of every kind and in either description: empty, unbounded, of lower dimension, or with lines."""
    size = draw(_ambients(ambient))
    if draw(st.booleans()):
        rows, equations = draw(point_lists(size + 1)), draw(point_lists(size + 1, max_size=1))
        return Polyhedron.from_inequalities(rows, equations, size)
    rays, lines = draw(point_lists(size, max_size=2)), draw(point_lists(size, max_size=1))
    return Polyhedron.from_generators(draw(point_lists(size)), rays, lines, size)
