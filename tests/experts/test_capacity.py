import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F
from itertools import permutations

import mpmath as mp
import numpy as np
import pytest
import sympy
from flint import arb
from hypothesis import given, settings
from literal.capacity import bounds_from, capacity_by_supports, real

from exactbandits.arithmetic.balls import working_precision
from exactbandits.arithmetic.matrices import combine
from exactbandits.arithmetic.real import log, sqrt
from exactbandits.experts.capacity.proof import BallModel, Prover, precision_for
from exactbandits.experts.capacity.scaled import ScaledChannel
from exactbandits.experts.capacity.screen import Screen
from exactbandits.experts.policies import PolicySet
from exactbandits.testing.strategies.policies import policy_sets

TINY = F(1, 10**100)


def counts(N, K, seed=0):
    return np.random.default_rng(seed).integers(1, 1000, (N, K)).astype(object)


def with_private_arm(share):
    return [[1, 0, 0], [0, 1, 0], [(1 - share) / 2, (1 - share) / 2, share]]


def twins_on_a_rare_arm():
    base, rare, rarer = [3, 3, 2, 2], F(10, 184), F(1, 10**4)
    rows = [[*base, 0, 0], [3, 2, 2, 3, 0, 0], [0, 1, 0, F(15, 10**16), 0, 0]]
    return [*rows, [*base, rare, 0], [*base, rare, rarer]]


# The first two have the uniform centre. The third is as far from it, log 2, but gets no weight.
BOUNDARY = [[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0]]
HARD = {
    "nearly equal, 1e-7": counts(8, 6) + 10**10,
    "nearly equal, 1e-100": counts(8, 6) + 10**103,
    "nearly equal, below the range of floats": counts(4, 3) + 10**403,
    "twins, 1e-12": np.vstack([counts(4, 5), counts(4, 5) * 10**12 + counts(4, 5, 1)]),
    "twins, 1e-25": np.vstack([counts(4, 5), counts(4, 5) * 10**25 + counts(4, 5, 1)]),
    "twins, 1e-100": np.vstack([counts(4, 5), counts(4, 5) * 10**100 + counts(4, 5, 1)]),
    "duplicates and an unplayed arm": [[1, 2, 0, 0], [1, 2, 0, 0], [0, 3, 0, 5], [4, 0, 0, 1]],
    "only tiny entries differ": [[1, TINY, 0], [1, 0, 3 * TINY], [1, 2 * TINY, TINY]],
    "arms on different scales": [[1 + F(1, 10**50), 1, 0], [1, 1, TINY], [1, 1 + F(2, 10**50), 3 * TINY]],
    "a weight near 1e-30": with_private_arm(F(1, 100)),
    "a weight near exp(-1e10)": with_private_arm(F(1, 10**10)),
    "twins on a rare arm": twins_on_a_rare_arm(),
    "many more policies than arms": counts(300, 3),
    "dependent support": list(permutations([1, 2, 5, 9])),
    "dependent support, disturbed": np.array(list(permutations([1, 2, 5, 9])), dtype=object) * 10**22 + counts(24, 4),
    "zero weight on the boundary": BOUNDARY,
    "just inside the boundary": [*BOUNDARY[:2], [1, F(1, 10**20), 1, 0]],
    "just outside the boundary": [*BOUNDARY[:2], [1 + F(1, 10**10), 0, 1, 0]],
    "clusters": np.repeat(counts(5, 6), 20, axis=0) * 10**15 + counts(100, 6, 1),
    "softmax": np.exp(30 * np.random.default_rng(0).normal(size=(60, 6))),
}


def assert_proved(policies, digits):
    found = policies.capacity(digits)
    assert sum(found.mixture) == 1 and min(found.mixture) >= 0
    assert found.centre == combine(found.mixture, policies.rows)
    assert (found.upper - found.lower) * 10**digits <= found.lower
    with mp.workdps(3 * digits + 900):
        information, radius = bounds_from(found.mixture, policies.rows)
        assert real(found.lower) <= information and radius <= real(found.upper)


@pytest.mark.parametrize("digits", [30, 200])
@pytest.mark.parametrize("name", HARD)
def test_the_mixture_proves_the_bounds_on_hard_sets(name, digits):
    assert_proved(PolicySet(HARD[name], normalize=True), digits)


@settings(max_examples=100)
@given(policy_sets())
def test_the_mixture_proves_the_bounds(policies):
    assert_proved(policies, 40)


@pytest.mark.parametrize("seed", range(6))
def test_d_star_agrees_with_a_search_over_supports(seed):
    policies = PolicySet(counts(4, 3, seed) + 10 ** (4 * seed), normalize=True)
    lower, upper = policies.D_star.bounds(40)
    with mp.workdps(120):
        assert real(lower) <= capacity_by_supports(policies.rows) <= real(upper)


@given(policy_sets(min_policies=2))
def test_the_screen_never_clears_a_policy_that_reaches_the_threshold(policies):
    if policies.S_star:
        scaled = ScaledChannel(policies.channel)
        with working_precision(precision_for(scaled, 64)):
            model = BallModel(Prover(scaled), list(range(policies.N)))
            logs = model.log_centre([arb(1) / policies.N] * policies.N)
            by_arm, screen = dict(zip(scaled.played, logs.entries(), strict=True)), Screen(scaled)
            for row, own in enumerate(model.divergences(logs)):
                assert screen.may_exceed(by_arm, own)[row]
                assert not screen.may_exceed(by_arm, own + model.prover.unit / 10)[row]


def test_the_centre_is_enclosed():
    found = PolicySet([[1, 0, 0], ["1/2", "1/2", 0]]).capacity(40)
    for (low, high), exact in zip(found.centre_bounds, (F(4, 5), F(1, 5), 0), strict=True):
        assert low <= exact <= high and high - low < F(1, 10**19)


def test_equal_policies_have_width_exactly_zero():
    policies = PolicySet([[1, 2], [2, 4]], normalize=True)
    assert policies.D_star.rational == 0
    assert policies.capacity().centre == (F(1, 3), F(2, 3))


def test_results_do_not_depend_on_threads_history_or_pickling():
    policies = PolicySet(counts(6, 4), normalize=True)
    alone = [PolicySet(policies.rows).D_star.bounds(digits) for digits in (200, 30, 60, 5)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(policies.D_star.bounds, (200, 30, 60, 5))) == alone
    assert pickle.loads(pickle.dumps(policies)).D_star.bounds(30) == alone[1]
    assert pickle.loads(pickle.dumps(policies.D_star)).bounds(30) == alone[1]


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ([[1, 0], [1, 1]], log("5/4")),
        ([[1, 1], [3, 1], [1, 0], [1, 0]], log("5/4")),
        ([[2, 0, 0], [2, 1, 1]], log("5/4")),  # proportional arms
        ([[1, 0], [1, 2]], log(1 + 2 / (3 * sqrt(3)))),  # an irrational centre
        ([[3, 0, 0, 0], [1, 1, 1, 0], [0, 0, 0, 1]], log(2 + 2 / (3 * sqrt(3)))),
        ([[1, 0], [0, 1], [1 - TINY, TINY]], log(2)),
        (BOUNDARY, log(2)),
        ([[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 0, 1]], log(2)),  # dependent, not symmetric
        ([[1, 2, 3], [3, 2, 1]], log("1/2") / 6 + log("3/2") / 2),
    ],
)
def test_closed_forms(rows, value):
    assert PolicySet(rows, normalize=True).D_star == value


def test_the_closed_form_is_spelled_simply():
    assert PolicySet([["1/2", "1/2"], [1, 0]]).D_star.closed_form == "log(5/4)"


@pytest.mark.parametrize("gap", [F(1, 10**10), F(1, 10**25), TINY])
def test_a_nearly_optimal_formula_is_not_accepted(gap):
    policies = PolicySet([*BOUNDARY[:2], [1 + gap, 0, 1, 0]], normalize=True)
    assert policies.D_star.closed_form != "log(2)"
    assert log(2) < policies.D_star


def test_a_generic_set_has_no_closed_form():
    assert PolicySet(counts(3, 7), normalize=True).D_star.closed_form is None


@pytest.mark.parametrize("seed", range(12))
def test_two_arms_always_give_a_formula_that_sympy_evaluates(seed):
    draw = random.Random(seed)
    policies = PolicySet([[a, 20 - a] for a in draw.sample(range(21), 3)], normalize=True)
    lower, upper = policies.D_star.bounds(30)
    assert lower <= sympy.sympify(policies.D_star.closed_form).evalf(50) <= upper


@given(policy_sets())
def test_any_closed_form_lies_within_the_bounds(policies):
    formula = policies._solver.closed_form() if policies.S_star else None
    if formula is not None:
        lower, upper = policies.D_star.bounds(60)
        assert lower <= formula <= upper
