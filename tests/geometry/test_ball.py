"""The ball's exact answers, against a float optimiser that knows none of their formulas."""

import pickle
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from exactbandits.arithmetic.errors import BadInput, Unsupported
from exactbandits.arithmetic.matrices import apply, combine, dot, subtract
from exactbandits.arithmetic.real import sqrt
from exactbandits.geometry.ball import Ball, BallSlice
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.nearest import least_conic_value, nearest_mixture
from exactbandits.imprecise.rewards import Reward
from exactbandits.testing.strategies.continuum import ball_slices
from exactbandits.testing.strategies.geometry import point_lists, points


def chart(credal):
    """Return a map from the unit ball onto the slice, found by least squares."""
    rows = np.array([*credal.equations, credal.outcomes.mu], float)
    centre = np.linalg.lstsq(rows, np.eye(len(rows))[-1])[0]
    projection = np.eye(len(centre)) - np.linalg.pinv(rows) @ rows
    return lambda x: centre + max(2 - centre @ centre, 0) ** 0.5 * projection @ x


def least(objective, size, *conditions):
    constraints = [{"type": "ineq", "fun": condition} for condition in conditions]
    runs = [minimize(objective, np.full(size, start), constraints=constraints, tol=1e-13) for start in (0.01, -0.3)]
    return min(run.fun for run in runs if all(np.min(condition(run.x)) > -1e-6 for condition in conditions))


@given(st.data())
def test_the_nearest_point_sees_the_whole_hull_at_an_obtuse_angle(data):
    listed, target = data.draw(point_lists(3, min_size=1, max_size=8)), data.draw(points(3))
    weights = nearest_mixture(listed, target)
    nearest = combine(weights, listed)
    away = subtract(nearest, target)
    assert min(weights) >= 0 and sum(weights) == 1
    assert min(apply(listed, away)) == dot(nearest, away)


@pytest.mark.parametrize(
    ("listed", "squared_slope", "value"),
    [
        ([(1, 0), (-1, 0)], 1, 0),  # at the kink of the norm
        ([(1, 1), (-1, 0)], 4, F(1, 2)),
        ([(1, 1), (-1, 0)], F(1, 16), F(1, 4)),
        ([(0, 1), (1, 0)], 1, 1),  # on a whole edge
        ([(1, -2, 1), (1, 2, -1)], 1, sqrt(3) / 2),
    ],
)
def test_conic_minima(listed, squared_slope, value):
    assert least_conic_value([tuple(map(F, point)) for point in listed], F(squared_slope)) == value


@given(ball_slices(), st.data())
def test_previsions_of_convex_rewards(credal, data):
    reward = Reward(data.draw(point_lists(credal.outcomes.ambient, min_size=1, max_size=4)))
    pieces, place, n = np.array(reward.pieces, float), chart(credal), credal.outcomes.ambient
    lower = least(lambda x: x[n], n + 1, lambda x: 1 - x[:n] @ x[:n], lambda x: x[n] - pieces @ place(x[:n]))
    upper = max(-least(lambda x, p=piece: -p @ place(x), n, lambda x: 1 - x @ x) for piece in pieces)
    assert float(credal.lower_prevision(reward)) == pytest.approx(lower, abs=1e-4)
    assert float(credal.upper_prevision(reward)) == pytest.approx(upper, abs=1e-4)


@given(st.data())
def test_distances_between_slices(data):
    ball = Ball(data.draw(st.sampled_from([3, 2, 1])))
    first = data.draw(ball_slices(ball, 1))
    second = data.draw(ball_slices(ball, data.draw(st.sampled_from([1, 1, ball.dimension]))))
    a, b, n = chart(first), chart(second), ball.ambient
    inside = (lambda x: 1 - x[:n] @ x[:n]), (lambda x: 1 - x[n:] @ x[n:])
    squared = least(lambda x: np.sum((a(x[:n]) - b(x[n:])) ** 2), 2 * n, *inside)
    found = first.distance(second)
    assert float(found) ** 2 == pytest.approx(squared, abs=1e-5)
    assert found == second.distance(first) >= first.distance_at_least(second)
    assert first.meets(second) == (found == 0)


def test_the_sine_is_the_infimum_of_the_definition():
    ball = Ball(2)
    chord = BallSlice(ball, [[1, 0, "-3/5"]])
    outside = [(F(3, 5), F(4, 5) + F(1, 10**k), 1) for k in range(8)]
    ratios = [ball.distance(point) / chord.distance(point) for point in outside]
    assert ratios == sorted(ratios, reverse=True)
    assert 0 < ratios[-1] - chord.sine().value < F(1, 10**7)


def test_a_tangent_has_sine_0_but_a_point_has_sine_1():
    assert BallSlice(Ball(2), [[3, 4, -5]]).sine().value == 0
    assert BallSlice(Ball(2), [[5, 0, -3], [0, 5, -4]]).sine().value == 1
    assert BallSlice(Ball(1), [[1, -1]]).sine().value == 1


def test_norms_and_distances_to_the_ball():
    ball = Ball(2)
    assert (ball.norm([3, 4, 2]), ball.norm([3, 4, -7]), ball.dual_norm([3, 4, -1])) == (5, 7, 6)
    assert (ball.distance([3, 4, 1]), ball.distance([0, 0, 1]), ball.distance([3, 4, 10])) == (4, 0, 9)
    assert ball.distance(Flat.through([[2, 0, 1], [0, 2, 1]])) == sqrt(2) - 1
    assert (0, 1, 1) in pickle.loads(pickle.dumps(BallSlice(ball, [[1, 0, 0]])))


@pytest.mark.parametrize("equations", [[[1, 0, -2]], [[0, 0, 1]], [[1, 0, 0], [2, 0, 1]]])
def test_an_empty_slice_is_refused(equations):
    with pytest.raises(BadInput, match="empty"):
        BallSlice(Ball(2), equations)


def test_skew_chords_are_refused():
    first, second = BallSlice(Ball(3), [[1, 0, 0, 0], [0, 0, 2, 1]]), BallSlice(Ball(3), [[0, 1, 0, 0], [0, 0, 2, -1]])
    with pytest.raises(Unsupported, match="hyperplanes and points"):
        first.distance(second)
