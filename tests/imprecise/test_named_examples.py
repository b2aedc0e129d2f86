"""Kosoy's examples give the thesis's figures, and finer grids stay consistent with them."""

from fractions import Fraction as F
from itertools import pairwise

import pytest

from exactbandits.arithmetic.matrices import dot
from exactbandits.arithmetic.real import sqrt
from exactbandits.formats.instances import read_bandit
from exactbandits.imprecise import families
from exactbandits.imprecise.grids import sphere_grid


@pytest.mark.parametrize("spread", [0, F(1, 10), F(1, 2)])
def test_both_ellsberg_bets_are_worth_less_as_the_spread_grows(spread):
    urn = families.ellsberg(spread)
    assert urn.minimize([100, 0]).value == urn.minimize([0, 100]).value == 100 * (F(1, 2) - spread)


def test_traffic_from_A_takes_the_slower_road():
    lights = families.traffic_lights()
    arm = [arm.name for arm in lights.arms].index("(1, 2, 2, 1)")
    waits_AB, waits_DE = F(4, 3) / 2, (F(1, 3) + F(4, 3)) / 2
    assert lights.at([1, "1/2", "1/4"]).lower_prevision(arm, 0) == -waits_DE / 2 - waits_AB / 4
    assert (lights.D_Z, lights.D_W, lights.R, lights.grid(3).R) == (3, 2, 2, 2)


def test_the_patient_is_a_tree():
    patient = families.patient()
    assert (patient.D_Z, patient.D_W, patient.S) == (6, 5, 1)
    assert patient.R_bounds[1] <= 4 * 3
    # At the full dose A is cured, nature gives B, and C follows with chance (1 + 2/2)/4.
    assert patient.at([1, 1, 0, 0, "1/2", 0]).lower_prevision(2, 0) == 1 - (1 + 1 + F(1, 2)) / 2


@pytest.mark.parametrize("steps", [1, 2, 4])
def test_the_best_rotating_line_is_parallel_to_a_side(steps):
    bandit = families.rotating_line(steps)
    assert len(set(bandit.hypotheses)) == 6 * steps
    assert all(c * c + 3 * s * s == 1 for c, s in bandit.hypotheses)
    for h, x in enumerate(bandit.optimal_arms):
        assert bandit.credal_set(x, h).vertices == ((0, F(2, 3), F(1, 3)), (F(2, 3), 0, F(1, 3)))
        assert ["1/3"] * 3 in bandit.credal_set(0, h)


def test_the_squares_credal_sets_are_segments(cases):
    bandit = families.square()
    h = bandit.hypotheses.index((1, F(1, 2), F(1, 4)))
    assert bandit.credal_set(0, h).vertices == ((0, F(1, 4), F(3, 16), F(9, 16)), (F(1, 4), 0, F(3, 16), F(9, 16)))
    assert bandit.parameters() == read_bandit(cases / "bandit-square.json").parameters()


def test_the_balls_sine_is_its_shortest_chords_radius():
    bandit = families.ball()
    assert (sqrt(1 - F(1, 5)), 1 + sqrt(5), 2) == (bandit.S, bandit.R, bandit.C)


def test_the_game_has_example_6_3s_parameters():
    bandit = families.game()
    assert [max(row) for row in bandit.lower_previsions] == [0, F(-1, 8)]
    assert (bandit.D_Z, bandit.S, bandit.C) == (2 + 2 * 2 * 2, 1, 2) and bandit.R <= 12


def test_inscribed_moment_bodies_approach_the_least_mean():
    means = [families.moments(2, "1/2", steps).lower_prevision([0, 1, 0]) for steps in (1, 2, 4, 8)]
    assert all(coarse >= fine > -sqrt("1/2") for coarse, fine in pairwise(means))
    assert means[-1] + sqrt("1/2") < F(1, 200)
    assert families.moments(2, "1/4", 2).lower_prevision([0, 1, 0]) == F(-1, 2)


@pytest.mark.parametrize(
    "bandit",
    [families.linear, lambda: families.torus(1, 1), lambda: families.torus(1, 4), lambda: families.torus(2, 1)],
)
def test_linear_bandits_have_proposition_7_1s_parameters(bandit):
    found = bandit()
    assert (len(found.hypotheses[0]), 1, 2, 1, 2) == (found.D_Z, found.D_W, found.R, found.S, found.C)


@pytest.mark.parametrize("steps", [1, 2])
def test_the_cone_has_proposition_7_2s_parameters(steps):
    alpha = F(1, 10)
    bandit = families.cone(4, alpha, steps)
    assert (bandit.D_Z, bandit.D_W, bandit.R, bandit.C) == (6, 1, 1, 2)
    previsions = [bandit.lower_prevision(x, 0) for x in range(len(bandit.arms))]
    assert (max(previsions), previsions[0]) == (F(-1, 2), -(1 - alpha) / (1 + 2 * alpha))


def test_the_cones_sine_is_of_the_order_of_alpha():
    assert all(1 < families.cone(4, alpha).S / alpha < 10 for alpha in (F(1, 10), F(1, 100), F(1, 10**6)))


@pytest.mark.parametrize(("stretch", "steps"), [(4, 1), (4, 3), (100, 2)])
def test_the_arcs_have_proposition_7_3s_parameters(stretch, steps):
    bandit, cos_alpha, sin_alpha = families.arcs(stretch, "1/6", steps), F(12, 37), F(35, 37)
    assert (bandit.D_Z, bandit.D_W, bandit.S, bandit.C) == (2, 1, 1, 2) and stretch + 1 >= bandit.R
    assert 1 + stretch * (stretch + 2) * (2 * sin_alpha * cos_alpha) ** 2 == bandit.R**2


@pytest.mark.parametrize("dimension", [2, 3, 4])
def test_spheres_refine_without_losing_points(dimension):
    axes, fine = sphere_grid(dimension, 1), sphere_grid(dimension, 2)
    assert len(axes) == 2 * dimension and set(axes) < set(fine) < set(sphere_grid(dimension, 4))
    assert all(dot(point, point) == 1 for point in fine)
