import numpy as np
import pytest
from hypothesis import given
from literal import polyhedra as literal
from scipy.linalg import subspace_angles

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import subtract
from exactbandits.arithmetic.real import sqrt
from exactbandits.geometry.angles import euclidean_sine, principal_angles
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.subspace import Subspace
from exactbandits.testing.strategies.geometry import points, subspaces


def squared_distance(point, space):
    rest = subtract(point, space.project(point))
    return literal.dot(rest, rest)


@pytest.mark.parametrize("seed", range(8))
def test_angles_agree_with_scipy(seed):
    generator = np.random.default_rng(seed)
    a, b = (generator.integers(-9, 10, (generator.integers(1, 5), 8)) for _ in range(2))
    angles = principal_angles(Subspace.span(a), Subspace.span(b)).angles
    assert list(map(float, angles)) == pytest.approx(sorted(subspace_angles(a.T, b.T)))


@given(subspaces(5), subspaces(5))
def test_the_zero_angles_count_the_intersection(a, b):
    squares = principal_angles(a, b).sines_squared
    assert len(squares) == min(a.dimension, b.dimension)
    assert sum(square == 0 for square in squares) == (a & b).dimension


@given(subspaces(4), subspaces(4), points(4))
def test_the_sine_bounds_the_ratio_of_distances(a, b, point):
    """Kosoy, Definition 6.1. The ratio is constant when the intersection is a hyperplane of the first flat."""
    point, sine = a.project(point), euclidean_sine(a, b)
    if point not in b:
        ratio = sqrt(squared_distance(point, b) / squared_distance(point, a & b))
        assert ratio == sine if a.dimension == (a & b).dimension + 1 else ratio >= sine


def test_a_repeated_angle_is_listed_twice():
    found = principal_angles(Subspace.span([[1, 0, 0, 0], [0, 1, 0, 0]]), Subspace.span([[1, 0, 1, 0], [0, 1, 0, 1]]))
    assert found.sines == (sqrt("1/2"), sqrt("1/2"))


def test_nested_flats_have_sine_one():
    plane, line = Flat.from_equations([[-1, 0, 0, 1]]), Flat.through([[0, 0, 1], [1, 2, 1]])
    assert euclidean_sine(plane, line) == euclidean_sine(line, plane) == 1


def test_parallel_flats_have_no_sine():
    with pytest.raises(BadInput, match="do not meet"):
        euclidean_sine(Flat.from_equations([[0, 1, 1]]), Flat.from_equations([[1, 1, 1]]))
