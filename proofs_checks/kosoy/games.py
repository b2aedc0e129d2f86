"""Zero-sum games as imprecise bandits (Kosoy, Examples 4.3 and 6.3, Proposition 6.4 and Lemma B.4).

An outcome is (b, a, σ): the opponent's column, our row, and the sign of the reward.
"""

import math
from fractions import Fraction
from itertools import product
from typing import Any

from hypothesis import strategies as st

from exactbandits import Matrix, Subspace, Vector, game_bandit, solve_game
from exactbandits.arithmetic.matrices import combine, subtract, unit
from exactbandits.testing.strategies.credal import weight_vectors
from proofs_checks import Checks, Control, at_least, at_most, claim, equal, holds
from proofs_checks.kosoy.convex_sets import HALF, ONE
from proofs_checks.kosoy.setting import reward_tables


@st.composite
def game_families(draw: st.DrawFn, counts: tuple[int, ...]) -> list[Matrix]:
    """Payoff matrices of one shape, most often not square."""
    height, width = draw(st.sampled_from([(2, 3), (2, 2), (3, 2), (2, 1), (1, 2)]))
    return [draw(st.tuples(*[reward_tables(width)] * height)) for _ in range(draw(st.sampled_from(counts)))]


@st.composite
def games_with_strategy(draw: st.DrawFn, *names: str) -> dict[str, Any]:
    games = draw(game_families((len(names),)))
    return dict(zip(names, games, strict=True)) | {"x": draw(weight_vectors(len(games[0])))}


def outcomes_of(P: Matrix) -> list[tuple[int, ...]]:
    return list(product(range(len(P[0])), range(len(P)), (-1, 1)))


def guarantee(x: Vector, P: Matrix) -> Fraction:
    return min(combine(x, P))


def disagreement(x: Vector, P: Matrix, other: Matrix) -> Fraction:
    """Return the least, over columns, of the expected difference between two games' payoffs."""
    return guarantee(x, tuple(tuple(map(abs, row)) for row in map(subtract, P, other)))


_ONE_ROW = {"P": ((ONE, -ONE),), "x": (ONE,)}


@claim(
    "kosoy.ex-4.3",
    "A zero-sum game is a conditional bandit on (column, row, sign). A mixed strategy's lower prevision is its payoff "
    "against the worst column. A round with any reward r in [−1, 1] counts as the weights (1 ± r)/2 on (b, a, ±1).",
    games_with_strategy("P"),
    method="build",
    control=Control("the weights go on (a, b, ±1)", column_first=False),
    pinned=[_ONE_ROW],
)
def games_are_bandits(P: Matrix, x: Vector, column_first: bool = True) -> Checks:
    bandit, outcomes = game_bandit([P], [x]), outcomes_of(P)
    yield equal(bandit.lower_prevision(0, 0), guarantee(x, P), "the lower prevision")
    yield equal(max(game_bandit([P]).lower_previsions[0]), solve_game(P).value, "the value")
    for b in range(len(P[0])):
        cells = [(b, a) if column_first else (a, b) for a in range(len(P))]
        rounds = [
            [(1 + sign * row[b]) / 2 * (tuple(pair) == cell) for *pair, sign in outcomes]
            for cell, row in zip(cells, P, strict=True)
        ]
        mean = combine(x, rounds)
        yield holds(mean in bandit.credal_set(0, 0), "the mean outcome against a column is allowed")
        yield equal(bandit.arms[0].reward(mean), combine(x, P)[b], "it has the game's payoff")


games_are_bandits_printed = games_are_bandits.as_printed(
    "A round with row a, column b and reward r counts as the weights (1 ± r)/2 on the outcomes (a, b, ±1).",
    _ONE_ROW,
    "The example orders outcomes as (b, a, ±1), but the paragraph after it writes the subscripts as (a, b, ±1). "
    "The two should be swapped there.",
    column_first=False,
)


@claim(
    "kosoy.lemma-B.4",
    "In a game, the credal set of the strategy x is the set of distributions with y_baσ = θ_baσ·x_a·y(b), where y(b) "
    "is the mass of column b.",
    games_with_strategy("P"),
    control=Control("y_baσ = θ_baσ·y(b, a) is enough", row_is_free=True),
)
def game_credal_sets(P: Matrix, x: Vector, row_is_free: bool = False) -> Checks:
    """The two systems have the same kernel, and so cut the same polytope out of the simplex."""
    outcomes, rows = outcomes_of(P), []
    for i, (b, a, sign) in enumerate(outcomes):
        mass = [Fraction(other[:2] == (b, a)) if row_is_free else x[a] * (other[0] == b) for other in outcomes]
        rows.append(combine((1, -(1 + sign * P[a][b]) / 2), (unit(len(outcomes), i), mass)))
    yield equal(game_bandit([P], [x]).credal_set(0, 0).subspace, Subspace.kernel(rows))


_ALMOST_LOST = Fraction(-49, 50)


@claim(
    "kosoy.prop-6.4",
    "The credal sets of a strategy x in two games P and P′ are at least ½·min_b E_{a∼x}|P_ab − P′_ab| apart.",
    games_with_strategy("P", "other"),
    control=Control("51/100 for ½", constant=Fraction(51, 100)),
    pinned=[{"P": ((-ONE, _ALMOST_LOST),), "other": ((_ALMOST_LOST, -ONE),), "x": (ONE,)}],
)
def games_apart(P: Matrix, other: Matrix, x: Vector, constant: Fraction = HALF) -> Checks:
    bandit, bound = game_bandit([P, other], [x]), constant * disagreement(x, P, other)
    yield at_least(bandit.credal_set(0, 0).distance(bandit.credal_set(0, 1)).value, bound, informative=bound > 0)


@claim(
    "kosoy.ex-6.3",
    "Take the pairs of games in a family where P′ is worth at least as much as P, but its optimal strategy x is not "
    "optimal in P. The gap is at least their least ½·min_b E_{a∼x}|P_ab − P′_ab|. Also R ≤ 12, S = 1, C ≤ 2, "
    "D_W ≤ 2|B₁||B₂|, and Z has dimension |B₂| + 2|B₁||B₂|.",
    {"games": game_families((3, 2))},
    control=Control("x is the optimal strategy of P", of_rival=False),
    pinned=[{"games": [((ONE * 0,), (-ONE / 10,)), ((-ONE,), (ONE / 10,))]}],
    erratum="The strategy x in the condition on the gap is not bound. It has to be the optimal strategy of P′.",
)
def game_parameters(games: list[Matrix], of_rival: bool = True) -> Checks:
    """Where a game has several optimal strategies, both sides use the one that the bandit picks."""
    solutions, height, width = list(map(solve_game, games)), len(games[0]), len(games[0][0])
    strategies = [solution.row for solution in solutions]
    bandit, values = game_bandit(games, strategies), [solution.value for solution in solutions]
    played = [strategies[arm] for arm in bandit.optimal_arms]
    bounds = [
        disagreement(played[rival if of_rival else truth], games[truth], games[rival]) / 2
        for truth, rival in product(range(len(games)), repeat=2)
        if values[rival] >= values[truth] > guarantee(played[rival], games[truth])
    ]
    bound = min(bounds, default=math.inf)
    yield equal(list(map(guarantee, played, games)), values, "the strategies are optimal", informative=False)
    yield at_least(bandit.gap, bound, "the gap", bound > 0)
    yield at_most(bandit.R, 12, "R")
    yield equal(bandit.S, 1, "S")
    yield at_most(bandit.C, 2, "C")
    yield at_most(bandit.D_W, 2 * height * width, "D_W")
    yield equal(len(bandit.hypotheses[0]), width + 2 * height * width, "the dimension of Z")
