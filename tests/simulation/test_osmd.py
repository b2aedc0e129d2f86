import pickle
from fractions import Fraction as F

import mpmath as mp
import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal import learners as literal

from exactbandits.arithmetic.errors import LimitReached
from exactbandits.arithmetic.real import log, sqrt
from exactbandits.experts.bounds import osmd_rate
from exactbandits.experts.families import epsilon_uniform
from exactbandits.experts.policies import PolicySet
from exactbandits.simulation.histories import replay
from exactbandits.simulation.learners.exp4 import Exp4
from exactbandits.simulation.learners.osmd import Osmd
from exactbandits.simulation.policy_runs import simulate_osmd
from exactbandits.testing.strategies.policies import policy_sets

POLICIES = PolicySet([[6, 3, 1], [1, 1, 8], [2, 5, 3], [0, 9, 1], [6, 3, 1]], normalize=True)
MEANS = [F(1, 2), F(3, 5), F(2, 5)]


@given(policy_sets(), st.sampled_from([None, F(1, 10**9), F(1, 3), 20]), st.data())
def test_every_step_is_a_projection_to_within_the_tolerance(policies, eta, data):
    """The history is arbitrary, so it reaches arms whose probability is tiny."""
    learner = Osmd(policies, 10, eta)
    pulls = st.tuples(st.sampled_from(policies.played_arms), st.sampled_from([F(1), F(1, 7)]))
    assert learner.tolerance <= F(1, 2**64) * min(learner.eta or 1, 1)
    for arm, loss in data.draw(st.lists(pulls, min_size=1, max_size=5)):
        before = learner.arm_probabilities
        learner.observe(None, (arm, loss))
        mixture, after = learner.act().probabilities, learner.arm_probabilities
        assert after == tuple(sum(map(F.__mul__, mixture, column)) for column in zip(*policies.rows, strict=True))
        with mp.workprec(4000):
            gap = literal.projection_gap(policies.rows, before, after, arm, learner.eta * loss / before[arm])
            assert gap <= literal.real(learner.tolerance)


@given(policy_sets())
def test_it_starts_at_the_centre(policies):
    centre = policies.capacity().centre_bounds
    assert all(abs(x - low) < F(1, 2**30) for x, (low, _) in zip(Osmd(policies, 100).start, centre, strict=True))


def test_on_deterministic_policies_it_is_exp3():
    policies = epsilon_uniform(3, 1)
    history = simulate_osmd(policies, MEANS, 60, 4, eta="1/10", trace=True).history
    ours, exp3 = (replay(learner(policies, eta="1/10"), history)[-1] for learner in (Osmd, Exp4))
    assert all(abs(q - p) < F(1, 10**16) for p, q in zip(ours, exp3, strict=True))


def test_a_seed_is_pinned():
    run = simulate_osmd(POLICIES, MEANS, 400, 42, checkpoints=[100])
    assert (run.sampler_version, run.policy_counts, run.total_loss, run.regret) == (
        1,
        (73, 284, 0, 43, 0),
        190,
        F(651, 50),
    )
    learner = pickle.loads(pickle.dumps(Osmd(POLICIES, 400)))
    learner.observe(None, (1, 1))
    assert learner.act().probabilities[0] == F(
        1598968817043010436471025992287938439, 6380294379767624457515074873912951769
    )


def test_the_default_rate_is_rounded_up_and_the_bound_barely_moves():
    policies = epsilon_uniform(2, 1)
    run = simulate_osmd(policies, [0, 1], 100, 0)
    assert 0 < run.eta - osmd_rate(policies, 100) < F(1, 2**64)
    assert run.bound.applies
    assert run.bound.value == sqrt(400 * log(2))
    assert 0 < run.bound_at_eta - run.bound.value < F(1, 10**15)
    assert not simulate_osmd(policies, [0, 1], 100, 0, eta=1).bound.applies


@pytest.mark.parametrize(
    "rows",
    [
        [[3, 2, 3 * 10**25], [2, 1, 3 * 10**12], [0, 1, 3 * 10**12], [1, 1, 3 * 10**12], [0, 3, 3 * 10**12]],
        [[0, 2, 1, 0], [1, 2, 2, 0], [2, 9, 9, 1], [0, 0, 0, 9], [0, 2, 0, 9], [0, 2, 2, 9]],
    ],
)
def test_repeated_losses_on_arms_that_are_all_but_never_played(rows):
    learner = Osmd(PolicySet(rows, normalize=True), eta=5)
    for arm in (0, 1, 0, 0, 2, 1, 1, 0):
        learner.observe(None, (arm, 1))
    assert 0 < learner.arm_probabilities[0] < F(1, 10**20)


def test_equal_policies_and_limits():
    run = simulate_osmd([[F(1, 2), 0, F(1, 2)]] * 2, MEANS, 20, 0)
    assert (run.regret, run.eta, run.arm_counts[1]) == (0, 0, 0)
    for eta in ("1e9", "1e-9999"):
        with pytest.raises(LimitReached):
            Osmd(POLICIES, eta=eta)
