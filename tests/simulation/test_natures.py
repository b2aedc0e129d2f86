from collections import Counter
from copy import deepcopy
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactbandits.arithmetic.errors import BadInput, Unsupported
from exactbandits.arithmetic.matrices import dot
from exactbandits.formats.instances import read_bandit
from exactbandits.geometry.distance import distance
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.families import square
from exactbandits.lp.program import LinearProgram
from exactbandits.simulation.credal import CredalEnvironment
from exactbandits.simulation.histories import expected_regret
from exactbandits.simulation.induction import worst_nature
from exactbandits.simulation.iucb_simulation import simulate_iucb
from exactbandits.simulation.learners.iucb import IUCB
from exactbandits.simulation.natures import NATURES, Move, Situation, extreme_weights
from exactbandits.testing.strategies.credal import bandits, outcome_bodies

SQUARE = square(2)


@given(bandits())
def test_named_natures_stay_inside_and_pay_what_they_claim(bandit):
    learner, truth = IUCB(bandit, eta=1), len(bandit.hypotheses) - 1
    arm = learner.act()
    credal_set, paid, means = bandit.credal_set(arm, truth), {}, {}
    for nature in NATURES:
        environment = CredalEnvironment(bandit, truth, nature, learner)
        move = environment.move(0, arm)
        paid[nature], means[nature] = environment.mean_reward(arm, move), bandit.outcomes.mean(move.weights)
        assert means[nature] in credal_set
    assert paid["worst"] == min(paid.values()) == bandit.lower_prevision(arm, truth)
    assert paid["best"] == max(paid.values()) >= bandit.upper_prevision(arm, truth)
    believed, norm = bandit.credal_set(arm, learner.hypothesis).subspace, bandit.outcomes.norm
    assert distance(means["fooling"], believed, norm).value == distance(credal_set, believed, norm).value


def test_fooling_prolongs_a_cycle(cases):
    bandit = read_bandit(cases / "bandit-hyperplanes.json")
    worst, fooling = (simulate_iucb(bandit, 2, 10**5, 1, 9, nature).cycles[0] for nature in ("worst", "fooling"))
    assert fooling.length > 10 * worst.length


def test_a_function_sees_each_round_and_may_adapt():
    seen = []

    def nature(situation):
        seen.append((situation.round, situation.last))
        corners = extreme_weights(situation.credal_set)
        situation.memory["turn"] = turn = situation.memory.get("turn", 0) + 1
        return Move(corners[turn % len(corners)], drawn=turn > 30)

    [cycle] = simulate_iucb(SQUARE, 4, 50, 1, nature=nature).cycles
    assert [round for round, _ in seen] == list(range(50))
    assert seen[0][1] is None
    assert Counter(type(last[1]) for _, last in seen[1:]) == {tuple: 30, int: 19}
    assert (cycle.counts, sum(cycle.sum)) == (None, 50)


def test_a_list_and_a_function_with_the_same_moves_give_the_same_run():
    moves = [extreme_weights(SQUARE.credal_set(arm, 4))[-1] for arm in range(8)]
    listed, called = (simulate_iucb(SQUARE, 4, 2000, 2, 1, nature) for nature in (moves, lambda s: moves[s.arm]))
    assert (listed.regret, listed.cycles) == (called.regret, called.cycles)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ((Fraction(1, 10**40), 0, 0, 0), "sum to"),
        ((-2, 2, 0, 0), "negative"),
        ((Fraction(1, 10**40), 0, -Fraction(1, 10**40), 0), "outside the true credal set"),
        ((0, 0, 0, 0, 0), "5 weights"),
    ],
)
def test_a_move_outside_the_credal_set_is_refused_in_its_round(change, cause):
    def nature(situation):
        weights = CredalEnvironment(SQUARE, 4, "random").move(0, situation.arm).weights
        return weights if situation.round < 3 else [a + b for a, b in zip((*weights, 0), change, strict=False)]

    with pytest.raises(BadInput, match=f"round 3: nature's move on arm .*{cause}"):
        simulate_iucb(SQUARE, 4, 10, 1, nature=nature)


def least_reward(learner, bandit, truth, rounds):
    """The recursion over whole histories, with a linear program at each."""
    if not rounds:
        return 0
    arm, points, gains = learner.act(), bandit.outcomes.points, []
    for outcome, point in enumerate(points):
        branch = deepcopy(learner)
        branch.observe(arm, outcome)
        gains.append(bandit.arms[arm].reward(point) + least_reward(branch, bandit, truth, rounds - 1))
    rows = [[dot(row, point) for point in points] for row in bandit.operator(arm, truth)]
    return LinearProgram(gains, equal=([*rows, [1] * len(points)], [0] * len(rows) + [1])).solve().value


@given(bandits(outcome_bodies(3)), st.sampled_from(["1/20", "1/6"]))
def test_backward_induction_equals_the_recursion_over_histories(bandit, eta):
    best = max(bandit.lower_previsions[0])
    found = worst_nature(IUCB(bandit, eta), bandit, 0, 3)
    assert found.regret == 3 * best - least_reward(IUCB(bandit, eta), bandit, 0, 3)


def test_the_worst_nature_attains_its_regret_and_beats_the_greedy_one():
    arms = [Arm([1, -1, -1], [rows]) for rows in ([[-1, 1, 1], [-1, 1, 0]], [[-1, 0, 1], [2, -1, -1]])]
    bandit, truth, eta, horizon = Bandit(Outcomes.simplex(3), arms, [[1, 0], [0, 1]]), 1, "1/6", 5
    nature = worst_nature(IUCB(bandit, eta), bandit, truth, horizon)
    environment = CredalEnvironment(bandit, truth)

    def regret(learner, round, last, memory):
        if round == horizon:
            return 0
        arm = learner.act()
        move = nature(Situation(round, arm, environment.credal_set(arm), learner, last, memory))
        move.require_inside(environment.credal_set(arm))
        total = environment.best - environment.mean_reward(arm, move)
        for outcome in move.support:
            branch = deepcopy(learner)
            branch.observe(arm, outcome)
            total += move.weights[outcome] * regret(branch, round + 1, (arm, outcome), dict(memory))
        return total

    assert regret(IUCB(bandit, eta), 0, None, {}) == nature.regret
    assert nature.regret > expected_regret(IUCB(bandit, eta), environment, horizon)
    assert simulate_iucb(bandit, truth, horizon, 1, eta, nature).horizon == horizon
    with pytest.raises(BadInput, match="made for 5 rounds"):
        simulate_iucb(bandit, truth, horizon + 1, 1, eta, nature)


def test_the_worst_nature_serves_a_randomised_learner():
    class Uniform:
        def act(self):
            return [Fraction(1, 8)] * 8

        def observe(self, arm, outcome):
            pass

    previsions = SQUARE.lower_previsions[5]
    assert worst_nature(Uniform(), SQUARE, 5, 2).regret == 2 * (max(previsions) - sum(previsions) / 8)


def test_a_sum_over_histories_refuses_an_adaptive_nature():
    learner = IUCB(SQUARE, 1)
    with pytest.raises(Unsupported, match="one move for each arm"):
        expected_regret(learner, CredalEnvironment(SQUARE, 4, "fooling", learner), 3)
