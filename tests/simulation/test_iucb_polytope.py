from fractions import Fraction
from itertools import product

import pytest

from exactbandits.arithmetic.errors import BadInput, LimitReached, Unsupported
from exactbandits.arithmetic.matrices import apply
from exactbandits.geometry.ball import Ball
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.ball_bandit import BallBandit
from exactbandits.imprecise.builders import linear_bandit, point_bandit
from exactbandits.imprecise.hull_bandit import HullBandit
from exactbandits.imprecise.rewards import Reward
from exactbandits.simulation.credal import CredalEnvironment
from exactbandits.simulation.iucb_simulation import simulate_iucb
from exactbandits.simulation.learners.iucb import IUCB
from exactbandits.simulation.loop import simulate
from exactbandits.simulation.reward_runs import simulate_confidence_ball

ARMS = [[1, 0], [0, 1], ["3/5", "4/5"], [-1, 0]]
LINEAR = HullBandit.of(linear_bandit(ARMS, list(product(["-1/2", "1/2"], repeat=2))))
# Lines that turn inside a triangle. The second arm's reward is convex.
TURNING = HullBandit(
    Outcomes.simplex(3),
    [
        Arm([1, 0, -1], [[[3, -1, -1], [1, -3, 2], [1, -1, -4]]]),
        Arm(Reward([[1, -1, 0], [-1, 0, 1]]), [[[2, -1, 0], [1, -1, -3], [1, -2, 2]]]),
    ],
    [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
)


@pytest.mark.parametrize(("bandit", "truth"), [(LINEAR, ["1/4", "-1/3", 1]), (TURNING, ["1/6", "1/3", "1/2"])])
def test_each_cycle_agrees_with_a_grid_of_the_polytope(bandit, truth):
    eta, grid = Fraction(3), bandit.grid(6)
    run = simulate_iucb(bandit, truth, 10**7, 2, eta)
    assert len(run.cycles) > 3
    before, alive = Polyhedron.from_generators(bandit.hypotheses), range(len(grid.hypotheses))
    for cycle in run.cycles:
        [promises] = bandit.at(cycle.hypothesis).lower_previsions
        assert cycle.hypothesis in before
        assert cycle.arm == promises.index(max(promises))
        rivals = [max(grid.lower_previsions[h]) for h in alive]
        assert max(promises) >= max(rivals + [max(bandit.at(v).lower_previsions[0]) for v in before.vertices])

        def square(theta, cycle=cycle):
            return bandit.norm_W(apply(bandit.arms[cycle.arm].operator(theta), cycle.sum)) ** 2 / cycle.length

        assert cycle.ended == (max(map(square, before.vertices)) >= (2 * (bandit.D_Z + 1) * eta) ** 2)
        alive = [h for h in alive if not cycle.ended or square(grid.hypotheses[h]) <= eta**2]
        before = Polyhedron.from_generators(cycle.survivors)
        assert alive == [h for h, theta in enumerate(grid.hypotheses) if theta in before]
        assert not cycle.ended or eta**2 <= max(map(square, cycle.survivors)) < eta**2 + Fraction(1, 2**50)
    assert not run.truth_dropped


def test_the_optimistic_hypothesis_need_not_be_a_vertex():
    """With 2θ₀y₀ + 2θ₁y₁ = y₂, the least y₂ is m/(1 + m) for m = 2·min(θ). It is 0 at both vertices."""
    bandit = HullBandit(Outcomes.simplex(3), [Arm([0, 0, 1], [[[2, 0, -1], [0, 2, -1]]])], [[1, 0], [0, 1]])
    assert IUCB(bandit, eta=1).hypothesis == (Fraction(1, 2), Fraction(1, 2))


@pytest.mark.parametrize("nature", ["worst", "fooling"])
def test_the_fast_path_equals_single_rounds(nature):
    learner = IUCB(TURNING, eta=1)
    slow = simulate(learner, CredalEnvironment(TURNING, 2, nature, learner), 1500, 1)
    fast = simulate_iucb(TURNING, 2, 1500, 1, 1, nature)
    assert (fast.regret, fast.cycles) == (slow.regret, learner.cycles)


def test_iucb_and_confidence_ball_learn_the_same_linear_bandit():
    theta, horizon = ["1/4", "-1/3"], 20_000
    iucb = simulate_iucb(LINEAR, [*theta, 1], horizon, 1, eta=2)
    ball = simulate_confidence_ball(ARMS, theta, horizon, 1)
    assert max(iucb.cycles, key=lambda cycle: cycle.length).arm == ball.arm_counts.index(max(ball.arm_counts)) == 0
    uniform_play = horizon * (Fraction(1, 4) - (Fraction(-1, 3) + Fraction(3, 20) - Fraction(4, 15)) / 4)
    assert iucb.regret < ball.regret < uniform_play


def test_a_small_eta_can_lose_the_truth():
    assert simulate_iucb(LINEAR, [0, 0, 1], 1000, 1, eta="1/10").truth_dropped


def test_what_cannot_be_run_exactly_is_refused():
    with pytest.raises(BadInput, match="outside the polytope"):
        simulate_iucb(LINEAR, [1, 0, 1], 10, 1)
    with pytest.raises(LimitReached, match="larger η"):
        simulate_iucb(LINEAR, 0, 10, 1, eta="1e-30")
    corners = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    with pytest.raises(Unsupported, match=r"D_W = 2.*grid"):
        IUCB(HullBandit.of(point_bandit(Outcomes.simplex(3), [corners], [[1, 0, 0]], corners)), eta=1)
    on_ball = BallBandit(Ball(2), [Arm([1, 0, 0], [[[0, 1, 0]]])], [[1]])
    for bandit in on_ball, HullBandit.of(on_ball):
        with pytest.raises(Unsupported, match="rational points of the sphere"):
            simulate_iucb(bandit, 0, 10, 1)
