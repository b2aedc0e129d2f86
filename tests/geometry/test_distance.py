from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal import credal as literal

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import dot, scale, subtract, unit
from exactbandits.geometry.distance import distance, distances
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.norms import Norm
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.subspace import Subspace
from exactbandits.testing.strategies.credal import norms, slices
from exactbandits.testing.strategies.geometry import flats, point_lists, points, polyhedra, polytopes, subspaces


def as_polyhedron(region):
    if isinstance(region, Subspace):
        return Polyhedron.from_generators([[0] * region.ambient], lines=region.basis)
    if isinstance(region, Flat):
        return Polyhedron.from_generators([region.point], lines=region.directions.basis)
    return region if isinstance(region, Polyhedron) else Polyhedron.from_generators([region])


@pytest.mark.parametrize("kind", [points, subspaces, flats, polytopes, polyhedra])
@given(st.data(), st.integers(1, 3))
def test_points_and_functional_prove_the_distance(kind, data, size):
    a, b = data.draw(kind(size)), data.draw(st.one_of(polytopes(size), flats(size), polyhedra(size)))
    norm, first, second = data.draw(norms(size)), as_polyhedron(a), as_polyhedron(b)
    if first.is_empty or second.is_empty:
        with pytest.raises(BadInput, match="empty"):
            distance(a, b, norm)
        return
    found = distance(a, b, norm)
    assert found.points[0] in first and found.points[1] in second
    assert norm(subtract(*found.points)) == found.value
    assert norm.dual()(found.functional) <= 1
    assert first.minimize(found.functional).value + second.minimize(scale(-1, found.functional)).value == found.value


@given(st.data(), slices())
def test_a_family_of_distances_to_a_slice(data, credal):
    outcomes = credal.outcomes
    sources = data.draw(point_lists(outcomes.ambient, max_size=4))
    for source, found in zip(sources, distances(sources, credal, outcomes.norm), strict=True):
        assert found.value == literal.distance_to_slice(outcomes, credal.equations, source)
        assert found.points[0] == source and found.points[1] in credal
        assert dot(found.functional, source) - credal.upper_prevision(found.functional) == found.value


def test_a_polytope_with_too_many_facets_is_used_as_given():
    cross = Polyhedron.from_generators([scale(sign, unit(40, i)) for i in range(40) for sign in (1, -1)])
    assert distance([1] * 40, cross, Norm.linf(40)).value == F(39, 40)


def test_sets_of_another_dimension_are_refused():
    with pytest.raises(BadInput, match="the second set has 3 coordinates"):
        distance([0, 0], [1, 2, 3], Norm.l1(2))
