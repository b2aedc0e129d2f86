import pickle
from fractions import Fraction as F
from itertools import product
from math import prod

import mpmath as mp
import pytest
from literal import learners as literal

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.real import sqrt
from exactbandits.simulation import histories
from exactbandits.simulation.histories import expectation, expected_regret
from exactbandits.simulation.learners.confidence_ball import ConfidenceBall
from exactbandits.simulation.learners.exp4 import Exp4
from exactbandits.simulation.learners.game_ucb import GameUcb
from exactbandits.simulation.learners.osmd import Osmd
from exactbandits.simulation.learners.ucb import Ucb
from exactbandits.simulation.loop import simulate
from exactbandits.simulation.losses import BernoulliLosses, LossTable
from exactbandits.simulation.rewards import BernoulliRewards, RepeatedGame

ROWS, MEANS, SURE = [[F(3, 4), F(1, 4)], [0, 1]], [F(1, 3), F(4, 5)], [[1, 0], [0, 1]]


class WinStay:
    """Keeps its arm after a win, and otherwise tosses a coin."""

    arm = None

    def act(self):
        return [0.5, 0.5] if self.arm is None else self.arm

    def observe(self, arm, reward):
        self.arm = arm if reward > 0 else None


class Unmerged:
    def __init__(self, learner):
        self.learner = learner

    def act(self):
        return self.learner.act()

    def observe(self, action, feedback):
        self.learner.observe(action, feedback)


def test_a_users_learner():
    # Arm 0 always wins and arm 1 always loses, so round t plays arm 1 with probability 2^-(t + 1).
    found = expectation(learner := WinStay(), BernoulliRewards([1, -1]), 4)
    assert (found.regret, found.action_counts, learner.arm) == (F(15, 8), (F(49, 16), F(15, 16)), None)
    assert {simulate(WinStay(), BernoulliRewards([1, -1]), 2, seed).regret for seed in range(30)} == {0, 2, 4}


def test_exp4_against_a_literal_recursion():
    found = pickle.loads(pickle.dumps(expected_regret(Exp4(ROWS, eta=F(1, 2)), BernoulliLosses(ROWS, MEANS), 4)))
    with mp.workprec(300):
        low, high = map(literal.real, found.bounds(50))
        assert low <= literal.exp4_expected_regret(ROWS, MEANS, mp.mpf(0.5), 4) <= high


def test_histories_whose_probability_is_a_tower_of_exponentials_do_no_harm():
    environment = BernoulliLosses(SURE, [1, F(1, 2)])
    exp4, osmd = (expected_regret(learner(SURE, eta=2), environment, 7) for learner in (Exp4, Osmd))
    assert abs(exp4 - osmd) < F(1, 10**15)


def test_ucb_against_every_sequence_of_rewards():
    means, total = [F(1, 2), F(-1, 3), 0], 0
    with mp.workprec(200):
        for rewards in product([-1, 1], repeat=7):
            sums, counts, chances = [0] * 3, [0] * 3, []
            for reward in rewards:
                arm = literal.ucb_choice(sums, counts, 7)
                sums[arm] += reward
                counts[arm] += 1
                chances.append(F(1 + reward * means[arm], 2))
            total += prod(chances) * sum(n * (means[0] - mean) for n, mean in zip(counts, means, strict=True))
    assert expected_regret(Ucb(3, 7), BernoulliRewards(means), 7) == total


@pytest.mark.parametrize(
    ("learner", "environment", "horizon"),
    [
        (Osmd(ROWS, 4), BernoulliLosses(ROWS, MEANS), 4),
        (ConfidenceBall(ROWS, 6), BernoulliRewards(MEANS), 6),
        (GameUcb(2, 2, 4), RepeatedGame([[F(1, 2), -1], [0, F(1, 3)]], ["1/4", "3/4"]), 4),
    ],
)
def test_merging_states_changes_nothing(learner, environment, horizon):
    assert expectation(learner, environment, horizon) == expectation(Unmerged(learner), environment, horizon)


def test_tables_irrational_means_and_equal_means():
    uniform = Exp4(SURE, eta=0)
    assert expected_regret(uniform, LossTable(SURE, [[0, 1], [1, F(1, 2)], [0, 1]]), 3) == F(3, 4)
    low, high = expected_regret(uniform, BernoulliLosses(SURE, [0, sqrt(F(1, 2))]), 4).bounds(40)
    assert low < sqrt(2) < high
    assert expected_regret(Exp4(ROWS, 3), BernoulliLosses(ROWS, [F(1, 3)] * 2), 3) == 0


def test_too_many_histories_are_refused(monkeypatch):
    monkeypatch.setattr(histories, "MAX_BRANCHES", 200)
    with pytest.raises(LimitReached, match="branches by round"):
        expectation(Exp4(ROWS, 100), BernoulliLosses(ROWS, MEANS), 100)


def test_a_used_environment_and_a_wrong_choice_are_refused():
    simulate(WinStay(), environment := BernoulliRewards([0, 1]), 5, 0)
    with pytest.raises(BadInput, match="another run"):
        simulate(WinStay(), environment, 5, 0)
    with pytest.raises(BadInput, match="2 probabilities for 3 actions"):
        simulate(WinStay(), BernoulliRewards([0, 0, 0]), 5, 0)
