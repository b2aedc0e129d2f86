"""The shortcuts inside the claims about IUCB, against plain enumeration and against the library."""

from copy import copy
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from exactbandits import IUCB, Real, real_sum, regret_bound, simulate_iucb
from exactbandits.imprecise.families import square
from exactbandits.testing.strategies.learning import coins
from proofs_checks.kosoy.concentration import largest_chance
from proofs_checks.kosoy.confidence_sets import chance_of_loss, known_coin, worst_tail
from proofs_checks.kosoy.iucb_regret import inferior_cycles, kept_cycles, kept_regret, lost_truth


def enumerated_loss(learner, truth, rounds):
    if truth not in learner.survivors:
        return 1
    total, arm = 0, learner.act()
    for outcome, chance in enumerate(learner.bandit.credal_set(arm, truth).vertices[0]) if rounds else ():
        branch = copy(learner)
        branch.observe(arm, outcome)
        total += chance * enumerated_loss(branch, truth, rounds - 1)
    return total


@pytest.mark.parametrize(
    ("bandit", "eta"),
    [(known_coin(Fraction(1, 3)), "2/5"), (coins(["1/4", "1/2", 1]), "2/5"), (coins(["1/2", "2/5", 0]), "1/3")],
)
def test_the_chance_of_losing_the_truth_matches_all_histories(bandit, eta):
    chance = chance_of_loss(bandit, 0, Fraction(eta), 10)
    assert 0 < chance < 1
    assert chance == enumerated_loss(IUCB(bandit, eta), 0, 9)


def test_tails_match_all_sequences():
    bias, least = Fraction(1, 3), Fraction(2)
    credal = coins([bias]).credal_set(0, 0)

    def is_far(wins, tau):
        return tau * credal.distance((1 - Fraction(wins, tau), Fraction(wins, tau))).value ** 2 >= least

    tails = []
    for tau in range(1, 8):
        far = [tosses for tosses in product((0, 1), repeat=tau) if is_far(sum(tosses), tau)]
        tails.append(sum(prod(bias if won else 1 - bias for won in tosses) for tosses in far))
        assert largest_chance(credal, tau, None, lambda counts: is_far(counts[1], sum(counts))) == tails[-1]
    assert worst_tail(bias, least, 7) == max(tails) > 0


@pytest.mark.parametrize("theorem", ["6.1", "6.2", "6.3"])
def test_the_claims_and_the_library_state_the_same_bounds(theorem):
    bandit, N, eta, delta = coins(["3/4", "1/3"]), 1000, Real(7), Fraction(1, 30)
    terms = inferior_cycles(bandit, eta, bandit.gap) if theorem == "6.3" else kept_cycles(bandit, N, eta, delta)
    low, high = real_sum((terms | lost_truth(bandit, N, eta, theorem == "6.2")).values()).bounds(30)
    assert low <= regret_bound(bandit, N, eta, delta, theorem).value <= high


def test_only_cycles_that_start_with_the_truth_are_charged():
    bandit = square()
    careful, rash = (simulate_iucb(bandit, 22, 20_000, seed=521, eta=eta) for eta in (3, "1/20"))
    assert kept_regret(bandit, 22, careful) == careful.regret
    assert 22 not in rash.cycles[0].survivors
    assert kept_regret(bandit, 22, rash) == simulate_iucb(bandit, 22, rash.cycles[0].length, 521, "1/20").regret
