import pickle
import random
from math import comb

import pytest
from hypothesis import given
from literal import polyhedra as literal

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.matrices import identity, subtract
from exactbandits.geometry import circuits
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.subspace import Subspace
from exactbandits.testing.strategies.geometry import flats, point_lists, points, subspaces


@given(point_lists(5, max_size=5))
def test_a_kernel_equals_the_span_of_the_literal_one(rows):
    space = Subspace.kernel(rows, 5)
    assert space == Subspace.span(literal.kernel(rows, 5), 5) == pickle.loads(pickle.dumps(space))
    assert space.orthogonal_complement() == Subspace.span(rows, 5) == Subspace.span(space.equations, 5)
    assert space.support == tuple(j for j in range(5) if any(row[j] for row in literal.kernel(rows, 5)))


@given(subspaces(4), subspaces(4))
def test_sums_and_intersections(a, b):
    assert (a + b).dimension + (a & b).dimension == a.dimension + b.dimension
    assert a & b <= a <= a + b
    assert (a <= b) == (a & b == a) == all(row in b for row in a.basis)


@given(subspaces(4), points(4))
def test_a_projection_leaves_an_orthogonal_rest(space, point):
    assert space.project(point) in space
    assert not any(literal.dot(subtract(point, space.project(point)), row) for row in space.basis)


@pytest.mark.parametrize("seed", range(60))
def test_circuits_are_the_minimal_dependences(seed):
    generator = random.Random(seed)
    size, large = generator.randint(1, 7), generator.choice([2, 2**31, 2**63, 10**30])
    rows = [generator.choices([0, 0, 0, 1, -1, large], k=size) for _ in range(generator.randint(0, size))]
    assert list(Subspace.kernel(rows, size).circuits()) == literal.circuits(rows, size)


def test_any_columns_of_a_vandermonde_matrix_are_independent():
    assert len(set(Subspace.kernel([[t**k for t in range(14)] for k in range(5)]).circuits())) == comb(14, 6)


def test_circuits_of_a_direct_sum_take_no_exponential_search():
    assert len(Subspace.kernel([[int(j % 20 == i) for j in range(60)] for i in range(20)]).circuits()) == 60
    assert set(Subspace.kernel([], 40).circuits()) == set(identity(40))


@pytest.mark.parametrize("limit", ["MAX_CIRCUITS", "MAX_CIRCUIT_STEPS"])
def test_too_many_circuits_are_refused(limit, monkeypatch):
    monkeypatch.setattr(circuits, limit, 100)
    with pytest.raises(LimitReached, match="circuits"):
        Subspace.kernel([[1] * 30]).circuits()


@given(flats(3), flats(3))
def test_flats_meet_in_their_common_solutions(a, b):
    assert a == Flat.from_equations(a.equations, 3) == pickle.loads(pickle.dumps(a))
    assert hash(a) == hash(Flat.from_equations(a.equations, 3))
    assert a.meets(b) == any(row[0] for row in literal.kernel(a.equations + b.equations, 4))
    if a.meets(b):
        assert (a & b).point in a
        assert a & b <= b
        assert (a & b).directions == a.directions & b.directions
    else:
        with pytest.raises(BadInput, match="contradict"):
            a & b


@given(point_lists(3, min_size=1, max_size=4))
def test_an_affine_hull_is_as_small_as_it_can_be(rows):
    flat = Flat.through(rows)
    assert all(row in flat for row in rows)
    assert flat.dimension == literal.rank([(1, *row) for row in rows], 4) - 1


def test_bad_spaces_are_refused():
    with pytest.raises(BadInput, match="no points"):
        Flat.through([])
    with pytest.raises(BadInput, match="must be a Subspace"):
        Flat([0, 0], [[1, 0]])
    with pytest.raises(LimitReached, match="dimension"):
        Subspace.kernel([], 10**9)
