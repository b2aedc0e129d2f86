import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product
from math import ceil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal.iucb import literal_iucb
from scipy import stats

from exactbandits.arithmetic.errors import BadInput, LimitReached, Unsupported
from exactbandits.arithmetic.matrices import apply
from exactbandits.arithmetic.real import sqrt
from exactbandits.formats.instances import read_bandit
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.families import square
from exactbandits.imprecise.trees import game_bandit
from exactbandits.simulation.credal import CredalEnvironment
from exactbandits.simulation.iucb_simulation import simulate_iucb
from exactbandits.simulation.learners.iucb import IUCB
from exactbandits.simulation.loop import simulate
from exactbandits.simulation.natures import NATURES
from exactbandits.testing.strategies.credal import bandits, outcome_bodies

SQUARE = square()


def coin(*biases, reward=(-1, 1)):
    """One arm, whose second outcome has the hypothesis's probability."""
    arm = Arm(reward, [[[0, 1], [-1, 0]]])
    return Bandit(Outcomes.simplex(2), [arm], [[1 - Fraction(p), p] for p in biases])


def outline(run):
    return run.regret, [(cycle.arm, cycle.length, cycle.sum, cycle.survivors) for cycle in run.cycles]


@given(bandits(outcome_bodies(3)), st.sampled_from(["1/20", "1/4", "1/2"]), st.data())
def test_generated_runs_equal_the_literal_algorithm(bandit, eta, data):
    truth, seed = data.draw(st.integers(0, len(bandit.hypotheses) - 1)), data.draw(st.integers(0, 99))
    assert outline(simulate_iucb(bandit, truth, 40, seed, eta)) == literal_iucb(bandit, truth, 40, seed, Fraction(eta))


@pytest.mark.parametrize(
    ("name", "truth", "eta"),
    [("square", 24, "1/2"), ("hyperplanes", 5, 1), ("convex", 1, "1/2"), ("polygon", 0, "1/4")],
)
def test_reference_runs_equal_the_literal_algorithm(cases, name, truth, eta):
    bandit = read_bandit(cases / f"bandit-{name}.json")
    run = simulate_iucb(bandit, truth, 120, 1, eta)
    assert run.cycles[0].ended
    assert outline(run) == literal_iucb(bandit, truth, 120, 1, Fraction(eta))


def test_a_game_stops_where_the_true_norm_says():
    """D_W is too large to list the norm's functionals, so check the rounds around each stop with the norm itself."""
    games = [[[a, "-1/2"], [0, b]] for a, b in product(["1/2", -1], [1, "1/4"])]
    bandit, eta = game_bandit(games, strategies=[["1/2", "1/2"], ["1/4", "3/4"]]), Fraction(1)
    assert bandit.W.functionals is None
    run, played = simulate_iucb(bandit, 3, 10**5, 1, eta, nature="random"), 0
    assert run.cycles[0].ended
    alive = range(len(games))
    for number, cycle in enumerate(run.cycles):
        played += cycle.length
        shorter = simulate_iucb(bandit, 3, played - 1, 1, eta, nature="random").cycles[number]
        for seen in cycle, shorter:
            norms = {
                h: max(part(apply(bandit.operator(seen.arm, h), seen.sum)) for part in bandit.W.parts) for h in alive
            }
            assert seen.ended == (max(norms.values()) ** 2 >= (2 * (bandit.D_Z + 1) * eta) ** 2 * seen.length)
            assert seen.survivors == tuple(h for h in alive if not seen.ended or norms[h] ** 2 <= eta**2 * seen.length)
        alive = cycle.survivors


@pytest.mark.parametrize("nature", NATURES)
def test_the_fast_path_equals_single_rounds(nature):
    learner = IUCB(SQUARE, eta=1)
    slow = simulate(learner, CredalEnvironment(SQUARE, 17, nature, learner), 4000, 5, checkpoints=[1, 77, 2500])
    fast = simulate_iucb(SQUARE, 17, 4000, 5, 1, nature, checkpoints=[1, 77, 2500])
    assert (fast.curve, fast.cycles) == (slow.curve, learner.cycles)
    assert len(fast.cycles) > 1


@pytest.mark.parametrize("blocks", [False, True])
def test_ties_end_a_cycle_and_keep_a_hypothesis(cases, blocks):
    run = simulate_iucb(read_bandit(cases / "bandit-ties.json"), 3, 10**30, 1, eta=1, blocks=blocks)
    assert [(cycle.length, cycle.survivors) for cycle in run.cycles] == [(9, (2, 3)), (324, (3,)), (10**30 - 333, (3,))]


def test_a_tie_with_an_irrational_eta_is_proved():
    """The outcomes are at distance 1 from the fair coin, so the cycle ends when τ = 36η²."""
    learner = IUCB(coin("1/2"), eta=sqrt(2))
    while not learner.ended_cycles:
        learner.observe(0, 1)
    assert (learner.cycles[0].length, learner.survivors, learner.act()) == (72, (), 0)


def test_a_cycle_that_ends_at_the_horizon_eliminates(cases):
    bandit = read_bandit(cases / "bandit-ties.json")
    assert [cycle.survivors for cycle in simulate_iucb(bandit, 3, 9, 1, eta=1).cycles] == [(2, 3)]
    assert [cycle.survivors for cycle in simulate_iucb(bandit, 3, 8, 1, eta=1).cycles] == [(0, 1, 2, 3)]


def test_an_emptied_set_is_reported(cases):
    run = simulate_iucb(read_bandit(cases / "bandit-swapped.json"), 1, 500, 1, eta="1/4")
    assert (run.emptied, run.truth_dropped, run.cycles[1].hypothesis, run.cycles[1].length) == (True, True, None, 496)


def test_a_recommended_eta_of_zero_makes_each_round_a_cycle():
    bandit = coin(0, 1, reward=(1, 1))
    run = simulate_iucb(bandit, 1, 5, 1)
    assert run.eta == 0
    assert outline(run) == literal_iucb(bandit, 1, 5, 1, 0)
    assert len(run.cycles) == 5


def test_the_learner_takes_points_of_a_polytope():
    interval = Outcomes([[1, -1], [1, 1], [1, 0]], [1, 0])
    bandit = Bandit(interval, [Arm([0, 1], [[[1, 0], [0, -1]]])], [["1/2", 1], ["-1/2", 1]])
    learner = IUCB(bandit, eta=1)
    for round in range(200):
        learner = pickle.loads(pickle.dumps(learner)) if round == 10 else learner
        learner.observe(0, [1, "-1/2"])
    # The first hypothesis is off by 1 a round, and ‖1‖ = 2/3 on W. So the cycle ends at τ = (6·3/2)².
    assert [(c.length, c.counts, c.survivors) for c in learner.cycles] == [(81, None, (1,)), (119, None, (1,))]
    for arm, outcome, cause in (
        (0, [1, 2], "not in D"),
        (0, [2, 0], "not in D"),
        (0, 3, "only 3"),
        (1, 0, "chose arm 0"),
    ):
        with pytest.raises(BadInput, match=cause):
            learner.observe(arm, outcome)


@pytest.mark.parametrize(("blocks", "horizon"), [(False, 10**5), (True, 10**8)])
def test_checkpoints_never_change_a_run(blocks, horizon):
    def run(checkpoints):
        return simulate_iucb(SQUARE, 17, horizon, 3, eta=6, blocks=blocks, checkpoints=checkpoints)

    middle = horizon // 3
    plain, few, many = run([]), run([middle]), run([0, 1, 5000, *range(middle - 10, middle + 10), horizon - 1])
    assert outline(plain) == outline(few) == outline(many)
    curve = dict(many.curve)
    assert few.curve[0] == (middle, curve[middle])
    best, last_arm = max(SQUARE.lower_previsions[17]), SQUARE.arms[plain.cycles[-1].arm]
    rewards = {best - curve[round + 1] + curve[round] for round in range(middle - 10, middle + 9)}
    assert len(rewards) > 1
    assert rewards <= set(last_arm.reward.pieces[0])


def test_blocks_have_the_law_of_single_rounds():
    bandit = coin("3/4", "1/2", "1/4")

    def sample(blocks):
        runs = [simulate_iucb(bandit, 1, 900, seed, 1, blocks=blocks, checkpoints=[700]) for seed in range(200)]
        return [[float(x) for x in (r.cycles[0].length, r.curve[0][1], r.regret - r.curve[0][1])] for r in runs]

    assert min(stats.ks_2samp(sample(True), sample(False)).pvalue) > 0.005


def test_blocks_are_pinned_to_their_sampler_version():
    run = simulate_iucb(SQUARE, 17, 10**9, 1, blocks=True, checkpoints=[10**8])
    curve = (10**8, Fraction(118085, 4)), (10**9, 29120)
    assert (run.sampler_version, run.curve, [cycle.length for cycle in run.cycles]) == (1, curve, [82717, 999917283])


def test_the_bound_says_something_at_a_trillion_rounds():
    run = simulate_iucb(SQUARE, 17, 10**12, 1, blocks=True)
    assert run.regret < run.bound.value
    assert run.bound.theorem == "Kosoy, Theorem 6.2"
    assert (run.bound.vacuous, run.truth_dropped, run.advice) == (False, False, None)
    assert simulate_iucb(SQUARE, 17, 10**6, 1).bound.vacuous


@pytest.mark.parametrize("eta", [None, 30])
def test_advice_ends_the_first_cycle(eta):
    def ends(horizon, eta):
        return simulate_iucb(SQUARE, 17, horizon, 1, eta).cycles[0].ended

    advice = simulate_iucb(SQUARE, 17, 1000, 1, eta).advice
    assert ends(1000, advice.eta)
    assert not ends(1000, advice.eta * Fraction(11, 10))
    assert ends(ceil(advice.horizon * 1.1), eta)
    assert not ends(ceil(advice.horizon * 0.9), eta)


def test_no_horizon_is_advised_when_every_hypothesis_fits():
    assert simulate_iucb(coin("1/3"), 0, 1000, 1).advice.horizon is None


@pytest.mark.parametrize(("blocks", "horizons"), [(False, (10**7, 10**8)), (True, (10**6, 10**9))])
def test_memory_does_not_grow_with_the_horizon(blocks, horizons):
    def peak(horizon):
        tracemalloc.start()
        simulate_iucb(SQUARE, 17, horizon, 1, eta=30, blocks=blocks)
        _, highest = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return highest

    simulate_iucb(SQUARE, 17, 10, 1)
    short, long = map(peak, horizons)
    assert long < 1.2 * short


def test_threads_and_pickles_give_the_same_run():
    def run(seed):
        return simulate_iucb(SQUARE, 17, 10**7, seed, blocks=True)

    with ThreadPoolExecutor(4) as pool:
        assert pickle.loads(pickle.dumps(list(pool.map(run, range(4))))) == list(map(run, range(4)))


@pytest.mark.parametrize(
    ("changes", "error", "cause"),
    [
        ({"truth": 25}, BadInput, "only 25"),
        ({"truth": [1, 0, 0]}, BadInput, "must be an index"),
        ({"eta": -1}, BadInput, "eta: it must be at least 0"),
        ({"horizon": 0}, BadInput, "at least 1"),
        ({"nature": "kind"}, BadInput, "choose from worst"),
        ({"nature": lambda situation: (), "blocks": True}, Unsupported, "one move for each arm"),
        ({"horizon": 10**12}, LimitReached, "use blocks"),
        ({"horizon": 10**30, "blocks": True}, LimitReached, "lower the horizon"),
        ({"bandit": "square.json"}, Unsupported, "not a str"),
    ],
)
def test_refusals_name_their_cause(changes, error, cause):
    with pytest.raises(error, match=cause):
        simulate_iucb(**{"bandit": SQUARE, "truth": 17, "horizon": 100, "seed": 1} | changes)
