import pickle
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F
from unittest.mock import patch

import mpmath as mp
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from literal import learners as literal

from exactbandits.arithmetic.balls import endpoints, working_precision
from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.real import Real, log, sqrt
from exactbandits.experts.bounds import exp4_rate
from exactbandits.experts.families import all_but_one, epsilon_uniform, multitask, radial
from exactbandits.experts.lower_bounds import lower_bound
from exactbandits.experts.policies import PolicySet
from exactbandits.simulation import exp4_simulation
from exactbandits.simulation.histories import replay
from exactbandits.simulation.learners import exp4_weights
from exactbandits.simulation.learners.exp4 import Exp4
from exactbandits.simulation.learners.exp4_weights import Exp4Weights
from exactbandits.simulation.loop import simulate
from exactbandits.simulation.losses import BernoulliLosses
from exactbandits.simulation.policy_runs import simulate_exp4
from exactbandits.testing.strategies.policies import policy_sets

POLICIES = PolicySet([[6, 3, 1], [1, 1, 8], [2, 5, 3], [0, 9, 1]], normalize=True)
MEANS = [F(1, 2), F(3, 5), F(2, 5)]
seeds = st.integers(0, 2**70)


def precise(number):
    return literal.real(Real(number).bounds(250)[0])


def literal_history(policies, means, eta, horizon, seed):
    with mp.workprec(800):
        loss_of = literal.bernoulli([precise(mean) for mean in means])
        return literal.exp4_history(policies.rows, loss_of, precise(eta), horizon, seed)


@given(policy_sets(), st.sampled_from([None, 0, F(1, 2), 5, 1000]), seeds, st.data())
def test_the_run_is_the_literal_algorithms(policies, eta, seed, data):
    means = data.draw(st.lists(st.fractions(0, 1, max_denominator=4), min_size=policies.K, max_size=policies.K))
    run = simulate_exp4(policies, means, 60, seed, eta, trace=True)
    assert run.history == literal_history(policies, means, run.eta, 60, seed)
    costs = [sum(p * m for p, m in zip(row, means, strict=True)) for row in policies.rows]
    assert run.regret == sum(costs[policy] - min(costs) for policy, _ in run.history)
    assert simulate(Exp4(policies, 60, eta), BernoulliLosses(policies, means), 60, seed).regret == run.regret


@pytest.mark.parametrize("eta", [None, 1])
def test_a_longer_run_is_the_same_from_any_precision_and_through_the_learner(eta, monkeypatch):
    means = [F(1, 2)] * 3
    run = simulate_exp4(POLICIES, means, 1500, 5, eta, trace=True)
    assert run.history == literal_history(POLICIES, means, run.eta, 1500, 5)
    for guess in (-40, 3000):
        monkeypatch.setattr(exp4_simulation._Forecast, "lost_bits", lambda *_, guess=guess: guess)
        assert simulate_exp4(POLICIES, means, 1500, 5, eta, trace=True).history == run.history
    monkeypatch.setattr(exp4_simulation, "_QUICK_BITS", 2)
    assert simulate_exp4(POLICIES, means, 1500, 5, eta, trace=True).history == run.history
    simulate(Exp4(POLICIES, 1500, eta), environment := BernoulliLosses(POLICIES, means), 1500, 5)
    assert tuple(environment.counts) == run.policy_counts


@pytest.mark.parametrize("dear_bits", [0, 512])
@given(policy_sets(), st.sampled_from([F(1, 20), 1, 6]), st.integers(16, 48), seeds)
@example(epsilon_uniform(3, 1), 1, 48, 0)  # rounding errors are amplified here
@example(POLICIES, 1, 48, 1)
def test_the_error_bound_holds_where_the_precision_runs_out(dear_bits, policies, eta, bits, seed):
    history = simulate_exp4(policies, [F(3, 4)] * policies.K, 80, seed, eta, trace=True).history
    with mp.workprec(800), working_precision(bits), patch.object(exp4_weights, "_DEAR_BITS", dear_bits):
        rows = [[literal.real(x) for x in row] for row in policies.rows]
        weights, estimates = Exp4Weights(policies.rows, Real(eta)), [0] * policies.N
        for policy, (arm, loss) in history:
            weights.update(arm, loss, policy)
            weights.absorb_radii()
            estimates = literal.exp4_estimates(estimates, rows, literal.real(eta), arm, loss)
            truth = literal.exp4_probabilities(estimates, literal.real(eta))
            for ball, p in zip(weights.probabilities(), truth, strict=True):
                low, high = map(literal.real, endpoints(ball))
                assert low <= p <= high


def test_a_table_of_losses():
    rng = random.Random(1)
    table = [[F(rng.randint(0, 8), 8) for _ in range(3)] for _ in range(300)]
    run = simulate_exp4(POLICIES, table, 200, 9, "1/4", checkpoints=[0, 50], trace=True)
    with mp.workprec(800):
        assert run.history == literal.exp4_history(POLICIES.rows, lambda t, arm, _: table[t][arm], 0.25, 200, 9)
    costs = [[sum(p * loss for p, loss in zip(row, losses, strict=True)) for row in POLICIES.rows] for losses in table]
    for rounds, regret in run.curve:
        played = sum(costs[t][policy] for t, (policy, _) in enumerate(run.history[:rounds]))
        assert regret == played - min(sum(row[i] for row in costs[:rounds]) for i in range(4))
    assert [rounds for rounds, _ in run.curve] == [0, 50, 200]
    assert run.total_loss == sum(loss for _, (_, loss) in run.history)
    assert run.regret_range[0] < run.regret < run.regret_range[1]


@pytest.mark.parametrize(
    ("policies", "theorem"),
    [(radial(3, 2, 1), 4), (epsilon_uniform(3, "1/2"), 5), (PolicySet(POLICIES.rows[:2]), 6), (multitask(2, 2), 8)],
)
def test_the_hard_environments_have_irrational_means(policies, theorem):
    means = lower_bound(policies, 200, theorem).environment(1)
    run = simulate_exp4(policies, means, 200, 2, trace=True)
    assert run.history == literal_history(policies, means, run.eta, 200, 2)
    costs = [sum(p * float(m) for p, m in zip(row, means, strict=True)) for row in policies.rows]
    assert float(run.regret) == pytest.approx(sum(costs[policy] - costs[1] for policy, _ in run.history))
    assert isinstance(run.regret, Real)


def test_a_seed_is_pinned_and_checkpoints_and_threads_change_nothing():
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda c: simulate_exp4(POLICIES, MEANS, 2000, 42, checkpoints=c), [(), [1, 777], [300]]))
    assert {(run.policy_counts, run.total_loss, run.regret) for run in runs} == {
        ((282, 1385, 238, 95), 898, F(1221, 20))
    }
    assert runs[1].curve[1] == (777, simulate_exp4(POLICIES, MEANS, 777, 42, runs[0].eta).regret)
    assert pickle.loads(pickle.dumps(runs[0])) == runs[0]


def test_the_bound_says_whether_it_applies_and_whether_it_is_vacuous():
    tuned, own = simulate_exp4(POLICIES, MEANS, 2000, 1), simulate_exp4(POLICIES, MEANS, 10, 1, eta="1/2")
    assert tuned.bound.value == tuned.bound_at_eta == sqrt(2 * 2000 * POLICIES.S_star * log(4))
    assert (tuned.bound.applies, tuned.bound.vacuous, own.bound.applies, own.bound.vacuous) == (
        True,
        False,
        False,
        True,
    )
    assert own.bound_at_eta == 2 * log(4) + F(10, 4) * POLICIES.S_star
    assert simulate_exp4(POLICIES, MEANS, 10, 1, eta=exp4_rate(POLICIES, 10)).bound.applies


@pytest.mark.parametrize("rows", [[[1]], [[F(1, 3), F(2, 3)]] * 3])
def test_equal_policies_have_no_regret_and_a_rate_of_zero(rows):
    run = simulate_exp4(rows, [F(1, 2)] * len(rows[0]), 100, 0)
    assert (run.regret, run.eta, run.bound.value, run.bound.applies) == (0, 0, 0, True)


def test_policies_closer_than_floats_can_tell():
    tiny = F(1, 10**700)
    policies = PolicySet([[F(1, 2) + tiny, F(1, 2) - tiny], [F(1, 2), F(1, 2)]])
    run = simulate_exp4(policies, [1, 0], 50, 3)
    assert run.regret == run.policy_counts[0] * tiny > 0


def test_replay_gives_each_rounds_probabilities_in_any_order():
    history = simulate_exp4(POLICIES, MEANS, 40, 8, 2, trace=True).history
    rounds = pickle.loads(pickle.dumps(replay(Exp4(POLICIES, eta=2), history)))
    with mp.workprec(800):
        rows, estimates = [[literal.real(x) for x in row] for row in POLICIES.rows], [[0] * 4]
        for _, (arm, loss) in history:
            estimates.append(literal.exp4_estimates(estimates[-1], rows, 2, arm, loss))
        for t in (40, 7, 8, 25):
            for found, p in zip(rounds[t], literal.exp4_probabilities(estimates[t], 2), strict=True):
                low, high = map(literal.real, Real(found).bounds(60))
                assert low <= p <= high
    assert rounds[0] == (F(1, 4),) * 4


def test_memory_does_not_grow_with_the_horizon():
    def peak(horizon):
        tracemalloc.start()
        simulate_exp4(all_but_one(2), MEANS, horizon, 1)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(20_000) < peak(2_000) + 40_000


@pytest.mark.parametrize(
    ("changes", "error", "cause"),
    [
        ({"losses": [0, 1]}, BadInput, "2 means, but the policies have 3 arms"),
        ({"losses": [0, 1, "3/2"]}, BadInput, "mean of arm 2: 3/2 is outside"),
        ({"losses": [[0, 0, 2]] * 10}, BadInput, "row 0: the loss in column 2, 2, is outside"),
        ({"losses": [[0, 1, 2]] * 10}, BadInput, "numbers the arms"),
        ({"losses": [[0, 1, 1, 1]] * 10}, BadInput, "4 columns"),
        ({"losses": [[0, 1, 1]] * 9}, BadInput, "ends after 9 rounds"),
        ({"eta": -1}, BadInput, "cannot be negative"),
        ({"eta": "1e99"}, LimitReached, "eta is past the limit"),
        ({"seed": -1}, BadInput, "seed must be a whole number"),
        ({"horizon": 0}, BadInput, "at least 1"),
        ({"horizon": 10**12}, LimitReached, "horizon"),
        ({"checkpoints": [11]}, BadInput, "past the horizon"),
    ],
)
def test_bad_input(changes, error, cause):
    with pytest.raises(error, match=cause):
        simulate_exp4(**{"policies": POLICIES, "losses": MEANS, "horizon": 10, "seed": 0} | changes)


@pytest.mark.parametrize(
    ("feedback", "cause"), [((2, 1), "no policy plays arm 2"), ((0, 2), "outside"), ((3, 0), "only 3"), (1, "a list")]
)
def test_an_impossible_history_is_refused_by_round(feedback, cause):
    with pytest.raises(BadInput, match=f"round 1: .*{cause}"):
        replay(Exp4([[1, 0, 0], [0, 1, 0]], eta=1), [(0, (0, 1)), (0, feedback)])
