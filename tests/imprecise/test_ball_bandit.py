"""Bandits over the ball, against their definitions and against inscribed polygons."""

import math
import pickle
from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given

from exactbandits.arithmetic.errors import BadInput, Unsupported
from exactbandits.arithmetic.matrices import identity
from exactbandits.arithmetic.real import sqrt
from exactbandits.geometry.ball import Ball
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.ball_bandit import BallBandit
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.bounds import regret_bound
from exactbandits.imprecise.grids import sphere_grid
from exactbandits.imprecise.rewards import Reward
from exactbandits.testing.strategies.continuum import ball_bandits

VERTICAL, HORIZONTAL = [[1, 0, 0], [0, 0, -1]], [[0, 1, 0], [0, 0, -1]]


@given(ball_bandits())
def test_the_gap_is_the_least_distance_among_qualifying_pairs(bandit):
    values, arms = bandit.lower_previsions, bandit.optimal_arms
    distances = [
        bandit.credal_set(arms[rival], h).distance(bandit.credal_set(arms[rival], rival))
        for h, rival in product(range(len(arms)), repeat=2)
        if values[h][arms[rival]] < values[h][arms[h]] <= values[rival][arms[rival]]
    ]
    assert bandit.gap == min(distances, default=math.inf)


def test_inscribed_polygons_approach_the_disc():
    arms = [Arm([1, "1/3", 0], [VERTICAL]), Arm(Reward([[0, -1, "1/9"], [1, 0, -1]]), [[[1, 3, 0], [0, 0, -2]]])]
    hypotheses = [[1, "1/2"], [1, "-1/3"], [2, "-3/2"]]
    disc = BallBandit(Ball(2), arms, hypotheses)
    polygon = Bandit(Outcomes([(*y, 1) for y in sphere_grid(2, 12)], [0, 0, 1]), arms, hypotheses)
    assert disc.optimal_arms == polygon.optimal_arms and 0 < disc.gap < 2
    for name in "R", "C", "gap", "lipschitz":
        assert abs(getattr(disc, name) - getattr(polygon, name)) < F(1, 50)
    assert abs(disc.S - polygon.S) < F(1, 10)
    for x, h in product(range(2), range(3)):
        assert 0 <= polygon.lower_prevision(x, h) - disc.lower_prevision(x, h) < F(1, 100)


def test_a_piece_that_never_leads_does_not_count_as_steep():
    bandit = BallBandit(Ball(2), [Arm(Reward([[1, 1, 0], [4, 5, -5]]), [VERTICAL])], [[1, 0]])
    assert (bandit.lipschitz, bandit.C) == (sqrt(2), 2 * sqrt(2))


def test_with_a_tangent_the_regret_bound_does_not_apply():
    bandit = BallBandit(Ball(2), [Arm([0, 1, 0], [VERTICAL])], [[1, 0], [1, 1]])
    bound = regret_bound(pickle.loads(pickle.dumps(bandit)), 1000)
    assert (bandit.S, bound.applies, bound.reason) == (0, False, "S is 0")


def test_two_constraints_give_only_bounds_on_R():
    arms = [Arm([sign, 0, 0], [VERTICAL, HORIZONTAL]) for sign in (1, -1)]
    bandit = BallBandit(Ball(2), arms, [[1, "1/2"], [1, "-1/4"]])
    found = bandit.parameters()
    assert (found.R, found.R_bounds, found.S, found.gap) == (None, (1, 2), 1, sqrt(2) * 3 / 4)
    with pytest.raises(Unsupported, match="D_W = 1"):
        regret_bound(bandit, 100)


@pytest.mark.parametrize(("hypothesis", "message"), [([0, 0], "not onto"), ([1, 2], "empty")])
def test_a_broken_assumption_names_its_place(hypothesis, message):
    with pytest.raises(BadInput, match=f"arm 0, hypothesis 1: .*{message}"):
        BallBandit(Ball(2), [Arm([0, 1, 0], [VERTICAL])], [identity(2)[0], hypothesis])
