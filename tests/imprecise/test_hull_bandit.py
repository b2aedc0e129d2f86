"""Polytopes of hypotheses, against z3 and against grids in them."""

import math
import pickle
from fractions import Fraction as F

import pytest
import z3
from hypothesis import example, given
from hypothesis import strategies as st

from exactbandits.arithmetic.errors import BadInput, LimitReached, Unsupported
from exactbandits.arithmetic.matrices import identity
from exactbandits.arithmetic.real import Real, sqrt
from exactbandits.geometry.ball import Ball
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.bounds import regret_bound
from exactbandits.imprecise.builders import linear_bandit
from exactbandits.imprecise.families import square
from exactbandits.imprecise.hull_bandit import HullBandit
from exactbandits.imprecise.trees import chain, conditional_tree
from exactbandits.testing.strategies.continuum import ball_slices, tree_bandits
from exactbandits.testing.strategies.credal import bandits, operators, outcome_bodies

TRIANGLE = Outcomes.simplex(3)


def mixture(name, rows):
    """Return z3 terms for any point of the rows' hull, and the conditions on its weights."""
    weights = z3.RealVector(name, len(rows))
    point = [z3.Sum([w * z3.RealVal(x) for w, x in zip(weights, c, strict=True)]) for c in zip(*rows, strict=True)]
    return point, z3.And(z3.Sum(weights) == 1, *(w >= 0 for w in weights))


def possible(*conditions):
    solver = z3.Solver()
    solver.add(*conditions)
    verdict = solver.check()
    assert verdict != z3.unknown
    return verdict == z3.sat


def one_arm(body, rows):
    return HullBandit(body, [Arm(body.mu, [rows])], identity(len(rows)))


def accepted(body, rows):
    try:
        return one_arm(body, rows)
    except BadInput:
        return None


@given(outcome_bodies(4).filter(lambda body: body.ambient > 1), st.data())
def test_assumptions_and_the_norm_over_a_polytope(body, data):
    rows = [data.draw(operators(body, 1))[0] for _ in range(3)]
    values, in_hull = mixture("w", [body.values(row) for row in rows])
    broken = z3.Or(
        *(z3.And([test(v) for v in values]) for test in (lambda v: v > 0, lambda v: v < 0, lambda v: v == 0))
    )
    bandit = accepted(body, rows)
    assert (bandit is None) == possible(in_hull, broken)
    if bandit is not None:
        least = z3.RealVal(1 / bandit.norm_W([1]))
        assert possible(in_hull, *(z3.Abs(v) <= least for v in values))
        assert not possible(in_hull, *(z3.Abs(v) < least for v in values))
        consistent(bandit)


@given(st.sampled_from([Ball(2), Ball(3), Ball(1)]), st.data())
def test_assumptions_the_norm_and_the_sine_over_a_ball(ball, data):
    rows = [data.draw(ball_slices(ball, 1)).equations[0] for _ in range(2)]
    (*u, c), in_hull = mixture("w", rows)
    square = z3.Sum([entry * entry for entry in u])
    bandit = accepted(ball, rows)
    assert (bandit is None) == possible(in_hull, z3.Or(c * c > square, square == 0))
    if bandit is not None:
        slack = F(1, 10**9)
        norm = (1 / bandit.norm_W([1])).bounds(12)[0]
        rooms = [z3.RealVal(norm + sign * slack) - z3.Abs(c) for sign in (-1, 1)]
        assert [possible(in_hull, room >= 0, square <= room * room) for room in rooms] == [False, True]
        if ball.dimension > 1:
            farthest = z3.RealVal(1 - (bandit.S**2).rational) * square
            assert possible(in_hull, c * c == farthest) and not possible(in_hull, c * c > farthest)


def consistent(bandit):
    """A grid passes its own checks, and its parameters are no worse than the polytope's bounds."""
    grid = bandit.grid(3)
    assert bandit.R_bounds[0] <= bandit.R_bounds[1] >= grid.R
    assert bandit.S_bounds[1] >= bandit.S_bounds[0] <= grid.S
    assert bandit.gap is None or bandit.gap <= grid.gap


# The second step is constrained after a first step that never happens, and its row comes first.
UNREACHABLE = {(1,): [["1/2", 1], ["1/2", 0]], (): [[1, 1], [0, 0]]}


@given(tree_bandits(max_hypotheses=2))
@example(conditional_tree((2, 2), [UNREACHABLE], [[0] * 4], [[1, 0], [0, 1]]))
def test_trees_are_recognised(corners):
    bandit = HullBandit.of(corners)
    assert bandit.S == 1 and bandit.R_bounds[1] < math.inf
    consistent(bandit)


@given(bandits(max_hypotheses=3))
def test_whatever_is_accepted_holds_on_a_grid(corners):
    try:
        bandit = HullBandit.of(corners)
    except BadInput:
        return
    consistent(bandit)


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, -1, F(1, 2)])] * 3), min_size=1, max_size=3))
def test_a_linear_bandits_gap_is_0_exactly_when_some_pair_qualifies(means):
    (truth, in_hull), (rival, also) = mixture("v", means), mixture("w", means)
    qualifies = [
        z3.And(
            *(rival[x] > other for other in rival[:x]),
            *(rival[x] >= other for other in rival + truth),
            z3.Or([truth[x] < other for other in truth]),
        )
        for x in range(3)
    ]
    gap = HullBandit.of(linear_bandit(identity(3), means)).gap
    assert gap == (0 if possible(in_hull, also, z3.Or(qualifies)) else math.inf)


def test_the_squares_grids_approach_its_bounds():
    whole = HullBandit.of(square(1))
    assert (whole.R_bounds, whole.S, whole.gap, whole.parameters().R) == ((3, 4), 1, 0, None)
    assert whole.grid(4).hypotheses == square(4).hypotheses
    gaps = [square(steps).gap for steps in (2, 4, 8)]
    assert gaps[0] > gaps[1] > gaps[2] > 0
    with pytest.raises(Unsupported, match="3 ≤ R ≤ 4"):
        regret_bound(whole, 100)
    assert regret_bound(whole.worst_case(), 10**12).value > regret_bound(square(), 10**12).value


def test_the_least_dual_norm_can_lie_between_the_vertices():
    bandit = one_arm(Ball(2), [[1, 1, 0], [1, -1, 0]])
    assert (1, sqrt(2)) == (bandit.corners.R, pickle.loads(pickle.dumps(bandit)).R)


def test_a_tilting_line_has_no_proved_sine():
    found = one_arm(TRIANGLE, [[0, 0, 1], [-1, 1, 1]]).parameters()
    assert (found.S, found.S_bounds) == (None, (0, 1)) and "grid" in found.note


def test_independent_events_bound_the_sine():
    events = [[1, 1, 0, 0], [1, 0, 1, 0]]
    arm = Arm([1, 0, 0, 0], [[events[0], [-1] * 4, [0] * 4], [events[1], [0] * 4, [-1] * 4]])
    bandit = HullBandit(Outcomes.simplex(4), [arm], [[1, 0, 0], [1, 1, 0], [1, 0, 1], [1, 1, 1]])
    assert "Proposition 8.7" in bandit.structure
    assert bandit.S_bounds[0] == bandit.grid(6).S == F(1, 2)


def test_a_chain_of_hyperplanes_bounds_R():
    stage = Bandit(TRIANGLE, [Arm([0, 0, 0], [[[1, -1, 0], [2, -1, -3]]])], identity(2))
    bandit = HullBandit.of(chain([3, 3], {(): stage, (0,): stage}, [[1] + [0] * 8]))
    assert bandit.R_bounds[1] == 2 * 2 * HullBandit.of(stage).R
    consistent(bandit)


@pytest.mark.parametrize(
    ("body", "rows", "message"),
    [
        (TRIANGLE, [[1, -1, 0], [-1, 1, 0]], r"arm 0, the hypothesis \(1/2, 1/2\).*not onto"),
        (TRIANGLE, [[3, -1, 1], [-1, 3, 1]], "arm 0, the hypothesis.*empty"),
        (Ball(2), [[1, 1, 1], [-1, "1/2", 1]], "arm 0, the hypothesis.*empty"),
    ],
)
def test_an_assumption_can_fail_only_between_the_vertices(body, rows, message):
    with pytest.raises(BadInput, match=message):
        one_arm(body, rows)


def test_two_constraints_without_structure_need_a_grid():
    arm = Arm([1, 0, 0, 0], [[[1, -1, 2, -2], [3, -1, -1, -1]], [[1, 2, -3, 0], [1, 1, 1, -3]]])
    with pytest.raises(Unsupported, match="grid"):
        HullBandit(Outcomes.simplex(4), [arm], identity(2))


def test_a_single_vertex_has_the_finite_values():
    bandit = one_arm(TRIANGLE, [["-1/10", "1/10", 1]])
    assert (Real(bandit.R), bandit.S, bandit.gap) == (1, F(2, 11), math.inf)


def test_R_does_not_wait_for_sines_that_could_prove_nothing(monkeypatch):
    monkeypatch.setattr("exactbandits.geometry.sine_simplex.MAX_SINE_TERMS", 0)
    bandit = one_arm(TRIANGLE, [[-1, 1, 2], [-1, 3, 2]])
    found = bandit.parameters()
    assert found.S is None and 2 * found.R == 3
    with pytest.raises(LimitReached):
        bandit.corners.S  # noqa: B018


def test_too_many_crossings_over_a_ball_are_refused():
    arm = Arm([1, 0], [[[1, 0], [0, 1]]])
    with pytest.raises(LimitReached, match="opposite offsets"):
        HullBandit(Ball(1), [arm], [[1000, k] for k in range(-501, 502)]).parameters()
