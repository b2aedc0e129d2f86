import pickle
from fractions import Fraction as F

import mpmath as mp
import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal import learners as literal

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.real import log, sqrt
from exactbandits.simulation.histories import replay
from exactbandits.simulation.learners.confidence_ball import ConfidenceBall
from exactbandits.simulation.learners.game_ucb import GameUcb
from exactbandits.simulation.learners.ucb import Ucb
from exactbandits.simulation.reward_runs import simulate_confidence_ball, simulate_game_ucb, simulate_ucb

means = st.fractions(-1, 1, max_denominator=3)
seeds = st.integers(0, 2**70)
ARMS = [[1, 0], [0, 1], [F(1, 2), F(3, 4)], [-1, F(1, 2)]]
THETA = [F(1, 2), F(-1, 4)]
GAME = [[F(1, 2), -1, 0], [F(-1, 2), F(3, 4), F(1, 4)]]


@pytest.fixture(autouse=True, scope="module")
def precision():
    with mp.workprec(300):
        yield


@given(st.lists(means, min_size=1, max_size=5), st.sampled_from([1, 2, 7, 120]), seeds)
def test_ucb_is_the_literal_algorithm(means, horizon, seed):
    run = simulate_ucb(means, horizon, seed)
    assert (run.arm_counts, run.total_reward) == literal.ucb_counts(means, horizon, seed)
    assert run.regret == sum(count * (max(means) - mean) for count, mean in zip(run.arm_counts, means, strict=True))


@pytest.mark.parametrize("side", [0, 1])
def test_ucb_separates_indices_that_agree_to_sixty_digits(side):
    reward = (1 - sqrt(log(2)) * (2 - sqrt(2))).bounds(60)[side]
    assert replay(Ucb(2, horizon=2), [(0, 1), (0, 1), (1, reward)])[-1] == side


@given(st.lists(st.lists(means, min_size=2, max_size=2), max_size=3), st.sampled_from([1, 2, 15]), seeds)
def test_confidence_ball_is_the_literal_algorithm(more, horizon, seed):
    arms = [*more, [F(1, 2), 0], [F(1, 4), F(-1, 2)]]
    run = simulate_confidence_ball(arms, THETA, horizon, seed)
    assert (run.arm_counts, run.total_reward) == literal.confidence_ball_counts(arms, THETA, horizon, seed)


def test_confidence_ball_moves_down_to_the_span_of_the_arms():
    embedded = [[0, x + y, x - y, 2 * x] for x, y in ARMS]
    run = simulate_confidence_ball(embedded, [5, F(1, 8), F(3, 8), 0], 400, 3)
    assert run == simulate_confidence_ball(ARMS, THETA, 400, 3)
    assert (run.arm_counts, run.total_reward) == literal.confidence_ball_counts(ARMS, THETA, 400, 3)


@given(st.lists(st.tuples(means, means), min_size=1, max_size=3), st.booleans(), seeds)
def test_game_ucb_is_the_literal_algorithm(columns, is_fixed, seed):
    payoff = list(zip(*columns, strict=True))
    opponent = [F(1, len(columns))] * len(columns) if is_fixed else None
    run = simulate_game_ucb(payoff, 25, seed, opponent or "best-response")
    assert run.pair_counts == literal.game_ucb_counts(payoff, opponent, 25, seed)
    p = literal.two_row_maximin(payoff)
    value = min(p * a + (1 - p) * b for a, b in columns)
    assert run.regret == sum(n * (value - payoff[a][b]) for a in (0, 1) for b, n in enumerate(run.pair_counts[a]))


def test_seeds_are_pinned():
    assert simulate_ucb(["1/2", 0, "2/5"], 3000, 42).arm_counts == (2415, 47, 538)
    assert simulate_confidence_ball(ARMS, THETA, 1000, 42).arm_counts == (513, 452, 0, 35)
    assert simulate_game_ucb(GAME, 300, 42).pair_counts == ((58, 67, 0), (77, 98, 0))
    assert simulate_game_ucb(GAME, 100, 42, "minimax").pair_counts == ((28, 18, 0), (26, 28, 0))


def test_the_bounds():
    short, long = simulate_ucb([1, -1], 10, 0), simulate_ucb([1, -1], 1000, 0)
    assert (short.bound.vacuous, long.bound.vacuous) == (True, False)
    assert float(long.bound.value) == pytest.approx(8 * (2000 * 6.907755279) ** 0.5 + 6)
    assert float(simulate_confidence_ball(ARMS, THETA, 10, 0).bound.value) == pytest.approx(1226.80, abs=0.01)
    assert float(simulate_game_ucb(GAME, 10, 0).bound.value) == pytest.approx(84.50, abs=0.01)


@pytest.mark.parametrize(
    ("learner", "feedback"), [(Ucb(4, 9), "1/3"), (ConfidenceBall(ARMS, 9), -1), (GameUcb(2, 2, 9), (1, 0.5))]
)
def test_learners_pickle_in_mid_run(learner, feedback):
    learner.observe(1, feedback)
    assert pickle.loads(pickle.dumps(learner)).act() == learner.act()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: simulate_ucb([], 5, 0), "no means"),
        (lambda: simulate_ucb([2], 5, 0), r"outside \[-1, 1\]"),
        (lambda: Ucb(2, 5).observe(0, 3), "rescale"),
        (lambda: simulate_confidence_ball([[0, 0]], THETA, 5, 0), "every arm is zero"),
        (lambda: simulate_confidence_ball(ARMS, [1], 5, 0), "theta has 1 entries"),
        (lambda: simulate_confidence_ball(ARMS, [2, 0], 5, 0), "theta: the mean of arm 0"),
        (lambda: simulate_game_ucb([[0, 2]], 5, 0), "row 0: the reward 2"),
        (lambda: simulate_game_ucb(GAME, 5, 0, "nice"), "best-response, minimax"),
        (lambda: simulate_game_ucb(GAME, 5, 0, [1, 1, 0]), "opponent: the probabilities sum to 2"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(BadInput, match=cause):
        call()


def test_a_spanner_search_past_the_limit_is_refused():
    with pytest.raises(LimitReached, match="basis"):
        ConfidenceBall([[i**k for k in range(10)] for i in range(100)], 5)
