from fractions import Fraction as F
from random import Random

import pytest
from hypothesis import example, given
from literal.programs import dot, has_smaller_optimum

from exactbandits.arithmetic.errors import BadInput
from exactbandits.lp.games import solve_game
from exactbandits.lp.program import LinearProgram
from exactbandits.testing.strategies.programs import payoff_matrices

random = Random(0)


@given(payoff=payoff_matrices())
@example(payoff=[[random.randint(-9, 9) for _ in range(40)] for _ in range(30)])
def test_both_strategies_guarantee_the_value(payoff):
    for game in solve_game(payoff), solve_game(payoff, lexicographic=True):
        assert sum(game.row) == sum(game.column) == 1 and min(game.row + game.column) >= 0
        assert min(dot(game.row, column) for column in zip(*payoff, strict=True)) == game.value
        assert max(dot(row, game.column) for row in payoff) == game.value


@given(payoff=payoff_matrices())
@example(payoff=[[F(0)] * 3] * 3)
def test_lexicographic_strategies_are_the_smallest(payoff):
    game = solve_game(payoff, lexicographic=True)
    for strategy, kind, lines in (
        (game.row, "at_least", list(zip(*payoff, strict=True))),
        (game.column, "at_most", payoff),
    ):
        guarantees = {kind: (lines, [game.value] * len(lines)), "equal": ([[1] * len(strategy)], [1])}
        assert not has_smaller_optimum(LinearProgram([0] * len(strategy), **guarantees), strategy)


@pytest.mark.parametrize("payoff", [[], [[]], [[1, 2], [3]], [1, 2], [["x"]]])
def test_a_bad_payoff_matrix_is_refused(payoff):
    with pytest.raises(BadInput, match="payoff"):
        solve_game(payoff)
