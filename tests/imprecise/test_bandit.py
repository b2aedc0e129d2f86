import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from literal import credal as literal

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import add, apply, dot, identity, subtract
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise import gap
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.families import square
from exactbandits.imprecise.rewards import Reward, convex_envelope
from exactbandits.lp.program import LinearProgram
from exactbandits.testing.strategies.credal import bandits, body_points, outcome_bodies, rewards
from exactbandits.testing.strategies.geometry import points

COIN = [[[0, 1], [-1, 0]]]
INTERVAL = Outcomes([[1, -1], [1, 1]], [1, 0])


def dense_bandit(seed, size, count, arms, hypotheses, unit=1):
    """Each hypothesis has a coordinate of its own, and so any credal sets at all."""
    random = Random(seed)

    def operator():
        point = [random.choice([0, 1, 1, 2, 30]) for _ in range(size - 1)]
        rows = [[random.randint(-20, 20) * F(unit) ** w for _ in point] for w in range(count)]
        return [[*row, -dot(row, point)] for row in rows]

    made = [
        Arm(
            [random.randint(-3, 3) for _ in range(size)],
            list(zip(*(operator() for _ in range(hypotheses)), strict=True)),
        )
        for _ in range(arms)
    ]
    return Bandit(Outcomes.simplex(size), made, identity(hypotheses))


def require_attained(bandit):
    found = bandit.parameters()
    R, S, C, g = found.attained.R, found.attained.S, found.attained.C, found.attained.gap
    if bandit.D_W:
        w = literal.images(bandit, R.arm, R.hypothesis)[R.outcome]
        assert literal.gauge(literal.images(bandit, R.measuring_arm, R.measuring_hypothesis), w) == found.R
    assert literal.slice_sine(bandit.outcomes, bandit.operator(S.arm, S.hypothesis)) == found.S
    assert (
        bandit.arms[C.highest_arm].reward(C.highest_point) - bandit.arms[C.lowest_arm].reward(C.lowest_point) == found.C
    )
    assert (g is None) == (found.gap == math.inf)
    if g is not None:
        assert (g.arm, g.hypothesis, g.rival) in literal.gap_terms(found.lower_previsions)
        assert g.points[0] in bandit.credal_set(g.arm, g.hypothesis) and g.points[1] in bandit.credal_set(
            g.arm, g.rival
        )
        assert bandit.outcomes.norm(subtract(*g.points)) == found.gap


def require_literal(bandit):
    previsions = literal.lower_previsions(bandit)
    assert bandit.lower_previsions == previsions
    assert bandit.optimal_arms == tuple(row.index(max(row)) for row in previsions)
    expected = literal.dimension_of_Z, literal.radius, literal.least_sine, literal.reward_range, literal.gap
    assert [bandit.D_Z, bandit.R, bandit.S, bandit.C, bandit.gap] == [definition(bandit) for definition in expected]
    require_attained(bandit)


@settings(max_examples=50)
@given(bandits(max_hypotheses=3))
def test_parameters_match_their_definitions(bandit):
    require_literal(bandit)


@pytest.mark.parametrize(("size", "count", "unit"), [(5, 2, 1), (8, 6, 1), (8, 5, 1), (4, 2, 10**200), (7, 6, "1e-40")])
def test_larger_bandits_match_their_definitions(size, count, unit):
    require_literal(dense_bandit(size, size, count, 2, 3, unit))


@pytest.mark.parametrize(("seed", "size", "count"), [(0, 6, 3), (1, 4, 3), (2, 5, 3), (3, 12, 7)])
def test_screening_keeps_the_nearest_of_many_pairs(seed, size, count, monkeypatch):
    monkeypatch.setattr(gap, "_PAIRS_AT_ONCE", 20)
    bandit = dense_bandit(seed, size, count, 3, 16 if size < 10 else 5)
    assert 0 < bandit.gap == literal.gap(bandit) < 2


def test_a_grid_full_of_ties():
    bandit = square(3)
    assert bandit.gap == literal.gap(bandit)
    require_attained(bandit)


@given(st.data(), bandits(max_arms=2, max_hypotheses=3))
def test_norms_match_their_definitions(data, bandit):
    z, w = data.draw(points(len(bandit.hypotheses[0]))), data.draw(points(bandit.D_W))
    assert bandit.norm_W(w) == literal.norm_W(bandit, w)
    assert bandit.norm_W(w) == max((abs(dot(row, w)) for row in bandit.W.functionals), default=0)
    images = {add(apply(arm.operator(z), v), w) for arm in bandit.arms for v in bandit.outcomes.points}
    assert bandit.norm_Z(z, w) == max(literal.norm_W(bandit, image) for image in images)
    assert max(map(bandit.norm_Z, bandit.hypotheses)) == bandit.R


def test_the_norm_on_W_without_its_dual_vertices():
    bandit, w = dense_bandit(0, 10, 7, 2, 2), [F(k, 3) - 1 for k in range(7)]
    assert bandit.W.functionals is None
    assert bandit.norm_W(w) == literal.norm_W(bandit, w)


def test_coin():
    bandit = Bandit(Outcomes.simplex(2), [Arm([-1, 1], COIN)], [["1/2", "1/2"]])
    assert (bandit.D_Z, bandit.D_W, bandit.R, bandit.S, bandit.C, bandit.gap) == (2, 1, 1, 1, 2, math.inf)


def test_without_constraints_every_outcome_is_possible():
    bandit = Bandit(INTERVAL, [Arm([0, 1], []), Arm([0, "1/2"], [])], [[1], [2]])
    assert (bandit.D_Z, bandit.D_W, bandit.R, bandit.S, bandit.gap) == (0, 0, 0, 1, math.inf)
    assert bandit.optimal_arms == (1, 1) and bandit.upper_prevision(0, 0) == 1


def test_threads_and_pickles_agree():
    expected, shared = dense_bandit(0, 5, 2, 2, 4).parameters(), dense_bandit(0, 5, 2, 2, 4)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: shared.parameters(), range(4))) == [expected] * 4
    assert pickle.loads(pickle.dumps(shared)).parameters() == pickle.loads(pickle.dumps(expected)) == expected


@given(st.data(), outcome_bodies())
def test_convex_envelope_is_the_least_mean_reward(data, outcomes):
    table, y = data.draw(points(len(outcomes.points))), data.draw(body_points(outcomes))
    least = LinearProgram(table, equal=(list(zip(*outcomes.points, strict=True)), y)).solve().value
    assert convex_envelope(outcomes, table)(y) == least


@given(st.data(), outcome_bodies())
def test_no_reward_is_steeper_than_its_lipschitz_constant(data, outcomes):
    reward, a, b = data.draw(st.tuples(rewards(outcomes), body_points(outcomes), body_points(outcomes)))
    assert abs(reward(a) - reward(b)) <= reward.lipschitz(outcomes) * outcomes.norm(subtract(a, b))
    assert reward(reward.lowest(outcomes)) == Slice(outcomes, []).lower_prevision(reward)


def test_a_piece_that_only_touches_does_not_count_as_steep():
    assert Reward([[0, "1/2"], ["-19/2", 10]]).lipschitz(INTERVAL) == F(1, 2)
    assert Reward([[0, "1/2"], [-9, 10]]).lipschitz(INTERVAL) == 10


@pytest.mark.parametrize(
    ("arms", "hypotheses", "message"),
    [
        ([Arm([0, 1], COIN, "toss")], [[1, 1], [1, -1]], r"arm 0 \('toss'\), hypothesis 1: the credal set is empty"),
        ([Arm([0, 1], COIN)], [[1, 1], [0, 0]], "arm 0, hypothesis 1: F is not onto"),
        ([Arm([0, 1], COIN * 2)], [[1, 1]], "rank 1"),
        ([Arm([0, 1], COIN), Arm([0, 1], [])], [[1, 1]], "arm 1: it has 0 constraints"),
        ([Arm([0, 1, 2], COIN)], [[1, 1]], "arm 0: the reward has 3 entries"),
        ([Arm([0, 1], COIN)], [[1, 1, 1]], r"constraints\[0\] is 2×2"),
        ([Arm([0, 1], [[]])], [[1, 1]], r"constraints\[0\] is 0×0"),
        ([], [[1, 1]], "at least one Arm"),
        ([Arm([0, 1], COIN)], [], "list is empty"),
    ],
)
def test_bad_bandits_are_refused_by_place(arms, hypotheses, message):
    with pytest.raises(BadInput, match=message):
        Bandit(Outcomes.simplex(2), arms, hypotheses)


def test_indices_are_checked():
    with pytest.raises(BadInput, match="hypothesis is 25"):
        square().lower_prevision(0, 25)
    with pytest.raises(BadInput, match="arm must be"):
        square().credal_set(-1, 0)
