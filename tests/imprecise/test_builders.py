"""Built bandits mean what their descriptions say."""

from fractions import Fraction as F
from itertools import product

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.matrices import apply, dot, identity, transpose
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.builders import bilinear_bandit, linear_bandit, point_bandit
from exactbandits.imprecise.families import square
from exactbandits.imprecise.trees import chain, conditional_tree, game_bandit
from exactbandits.lp.games import solve_game
from exactbandits.testing.strategies.credal import body_points, outcome_bodies, weight_vectors

ENTRIES = st.fractions(-1, 1, max_denominator=4)
COIN = Outcomes.simplex(2)
z, y = sympy.symbols("z:3"), sympy.symbols("y:4")


@given(outcome_bodies(), st.data())
def test_point_credal_sets_are_the_given_means(body, data):
    means = [data.draw(body_points(body)) for _ in range(3)]
    bandit = point_bandit(body, [transpose(means)], [body.mu], identity(3))
    assert [bandit.credal_set(0, h).vertices for h in range(3)] == [(mean,) for mean in means]
    assert bandit.R <= 2 and bandit.S == 1


@given(st.data())
def test_a_trees_prevision_is_its_backward_induction(data):
    sizes = (2, 3, 2)
    every = [a for depth in range(3) for a in product(*map(range, sizes[:depth]))]
    prefixes = data.draw(st.lists(st.sampled_from(every), min_size=1, unique=True))
    laws = {a: data.draw(weight_vectors(sizes[len(a)])) for a in prefixes}
    reward = {leaf: data.draw(ENTRIES) for leaf in product(*map(range, sizes))}

    def value(a):
        if a in reward:
            return reward[a]
        following = [value((*a, c)) for c in range(sizes[len(a)])]
        return dot(laws[a], following) if a in laws else min(following)

    bandit = conditional_tree(sizes, [{a: transpose([law]) for a, law in laws.items()}], [reward.values()], [[1]])
    assert bandit.lower_prevision(0, 0) == value(())


@given(st.integers(1, 3), st.integers(1, 2), st.data())
def test_a_games_best_prevision_is_its_value(height, width, data):
    games = data.draw(st.lists(st.tuples(*[st.tuples(*[ENTRIES] * width)] * height), min_size=1, max_size=3))
    assert [max(row) for row in game_bandit(games).lower_previsions] == [solve_game(game).value for game in games]
    mixture = data.draw(weight_vectors(height))
    assert game_bandit(games, [mixture]).lower_prevision(0, 0) == min(apply(transpose(games[0]), mixture))


def test_a_linear_bandit_pays_the_inner_product():
    bandit = linear_bandit([[1, 0], ["3/5", "4/5"]], [["1/2", "-1/4"], [0, 1]])
    assert bandit.lower_previsions == ((F(1, 2), F(1, 10)), (0, F(4, 5)))
    assert (bandit.D_Z, bandit.D_W, bandit.upper_prevision(1, 0)) == (3, 1, F(1, 10))


def test_a_chain_of_coins_is_a_tree():
    first = point_bandit(COIN, [identity(2)], [[0, 0]], [["1/2", "1/2"], [1, 0]])
    second = point_bandit(COIN, [identity(2)], [[0, 0]], [["1/4", "3/4"], ["2/3", "1/3"]])
    chained = chain([2, 2], {(): first, (1,): second}, [[1, 0, -1, 1]])
    tree = conditional_tree([2, 2], [{(): identity(4)[:2], (1,): identity(4)[2:]}], [[1, 0, -1, 1]], chained.hypotheses)
    assert chained.arms[0].constraints == tree.arms[0].constraints
    assert chained.lower_previsions == ((F(1, 4),), (F(-1, 6),), (0,), (0,))


def test_formulas_give_the_squares_first_arm():
    formulas = [z[0] * (y[0] + y[1]) - 0.5 * z[1] * sum(y), z[0] * y[2] - z[2] * (y[2] + y[3])]
    bandit = bilinear_bandit(Outcomes.simplex(4), formulas, z, y, sympy.Max(y[0], y[3] / 2), [[1, 1, 0]])
    assert bandit.arms[0].constraints == square().arms[0].constraints
    assert bandit.lower_prevision(0, 0) == F(1, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: linear_bandit([[1], [3]], [["1/2"]]), "arm 1, hypothesis 0: the mean reward 3/2"),
        (lambda: point_bandit(COIN, [identity(2)], [[0, 1]], [[1, 1]]), "arm 0: hypothesis 0 .* mass 2"),
        (lambda: point_bandit(COIN, [identity(2)], [], [[1, 0]]), "1 arms but 0 rewards"),
        (lambda: conditional_tree([2, 2], [{(0,): [[2], [-1]]}], [[0] * 4], [[1]]), r"prefix \(0,\).*outside"),
        (lambda: conditional_tree([2, 2], [{(2,): [[1], [0]]}], [[0] * 4], [[1]]), "only 2"),
        (lambda: conditional_tree([2, 2], [{(): [[1], [0]]}, {(0,): [[1], [0]]}], [[0] * 4] * 2, [[1]]), "same ones"),
        (lambda: chain([3], {(): square(1)}, [[0] * 3] * 8), "simplex of 3"),
        (lambda: game_bandit([[[2]]]), r"outside \[-1, 1\]"),
        (lambda: game_bandit([[[1], [0]]], [[1, 1]]), "strategy 0"),
        (lambda: game_bandit([[[1], [0]], [[1, 0]]]), "shape"),
        (lambda: bilinear_bandit(COIN, z[0] * y[0] - y[1], z[:1], y[:2], y[0], [[1]]), "bilinear.*-y1"),
        (lambda: bilinear_bandit(COIN, z[0] * y[0] * z[1], z[:1], y[:2], y[0], [[1]]), "z1 must be given a value"),
        (lambda: bilinear_bandit(COIN, z[0] * y[0], z[:1], y[:2], y[0] + 1, [[1]]), "reward must be linear"),
        (lambda: bilinear_bandit(COIN, "z0*y0", z[:1], y[:2], y[0], [[1]]), "not a finite number"),
    ],
)
def test_bad_descriptions_are_named(call, message):
    with pytest.raises(BadInput, match=message):
        call()


def test_a_huge_tree_is_refused_at_once():
    with pytest.raises(LimitReached):
        conditional_tree([2] * 60, [{(): [[1], [0]]}], [[0]], [[1]])
