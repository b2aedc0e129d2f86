from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactbandits.arithmetic.errors import BadInput, Unsupported
from exactbandits.arithmetic.real import log, real_sum, sqrt
from exactbandits.experts.bounds import exp4_bound, exp4_rate, osmd_bound, osmd_rate
from exactbandits.experts.divergences import hellinger_squared
from exactbandits.experts.families import all_but_one, epsilon_uniform, multitask, radial, two_policies
from exactbandits.experts.lower_bounds import lower_bound, lower_bounds
from exactbandits.experts.policies import PolicySet
from exactbandits.testing.strategies.policies import named_policy_sets

C = 8 * log("4/3")
PAIR = two_policies(["1/2", "1/3", "1/6", 0], [0, "1/3", "2/3", 0])
H2 = hellinger_squared(*PAIR.rows)


def test_each_rate_balances_the_two_terms_of_its_bound():
    policies, T = radial(3, 2, 1), 100
    eta = exp4_rate(policies, T)
    assert eta * T * policies.S_star / 2 + log(3) / eta == exp4_bound(policies, T)
    eta = osmd_rate(policies, T)
    assert eta * T * 4 / 2 + policies.D_star / eta == osmd_bound(policies, T)


def test_the_two_upper_bounds_tie_on_the_multitask_family():
    assert exp4_bound(multitask(2, 3), 50) == osmd_bound(multitask(2, 3), 50)


def test_equal_policies_give_zero_rates_and_bounds():
    policies = PolicySet([[0.5, 0.5]] * 2)
    assert [f(policies, 9).rational for f in (exp4_rate, exp4_bound, osmd_rate, osmd_bound)] == [0] * 4
    assert lower_bounds(policies, 9) == ()


def test_an_unplayed_arm_changes_no_bound():
    assert osmd_bound(PolicySet([[1, 0, 0], [0, 1, 0]]), 9) == sqrt(36 * log(2))


@pytest.mark.parametrize(
    ("policies", "theorem", "value", "delta", "gap"),
    [
        (radial(3, 5, 1), 4, sqrt(240) / 18, sqrt(30 / (400 * C)) / 4, F(4, 5)),
        (epsilon_uniform(4, "1/3"), 5, F(20, 54), sqrt(8 / (100 * C)) / 4, F(1, 3)),
        (PAIR, 6, sqrt(100 * H2) / 13, 1 / (4 * sqrt(100 * C * H2)), 2 * H2),
        (multitask(2, 3), 7, sqrt(600) / 18, sqrt(12 / (100 * C)) / 4, F(1, 2)),
        (multitask(2, 3), 8, sqrt(600) / 18, sqrt(12 / (100 * C)) / 4, F(1, 2)),
    ],
)
def test_values_tunings_and_gaps_are_the_papers(policies, theorem, value, delta, gap):
    bound = lower_bound(policies, 100, theorem)
    assert bound.applies and bound.value == value and bound.delta**2 == delta**2
    means = bound.environments[0]
    losses = [real_sum(mean * share for mean, share in zip(means, row, strict=True)) for row in policies.rows]
    assert min(losses[1:]) - losses[0] == bound.delta * gap


@given(named_policy_sets(), st.randoms(use_true_random=False))
def test_the_condition_is_where_delta_reaches_a_quarter_in_any_order(policies, random):
    arms = random.sample(range(policies.K), policies.K)
    shuffled = PolicySet([[0, *(row[j] for j in arms)] for row in policies.rows[::-1] + policies.rows[:1]])
    for ours, theirs in zip(lower_bounds(policies, 1), lower_bounds(shuffled, 1), strict=True):
        assert (ours.theorem, ours.value, ours.least_horizon) == (theirs.theorem, theirs.value, theirs.least_horizon)
        first = lower_bound(policies, ours.least_horizon, ours.theorem)
        assert first.applies and first.delta <= F(1, 4) and first.value < exp4_bound(policies, first.least_horizon)
        if ours.least_horizon > 1:
            early = lower_bound(policies, ours.least_horizon - 1, ours.theorem)
            assert not early.applies and early.delta > F(1, 4)


@pytest.mark.parametrize(
    ("policies", "theorems"),
    [
        (radial(2, 1, 0), [4, 5, 6, 8]),
        (all_but_one(3), []),
        (PolicySet(multitask(2, 2).rows[:3]), []),
        (PolicySet([[1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 1, 0], [0, 0, 1, 1]], normalize=True), []),
        (PolicySet(epsilon_uniform(4, "1/2").rows[:3]), []),
    ],
)
def test_structures_are_recognised(policies, theorems):
    assert [bound.theorem for bound in lower_bounds(policies, 100)] == [f"Eldowa et al., Theorem {n}" for n in theorems]


def test_refusals():
    with pytest.raises(Unsupported, match="exactly two"):
        lower_bound(all_but_one(3), 100, 6)
    with pytest.raises(BadInput, match="at least 4"):
        lower_bound(epsilon_uniform(4, 1), 1, 5).environment(0)
    with pytest.raises(BadInput, match="horizon"):
        exp4_rate(PAIR, 0)
