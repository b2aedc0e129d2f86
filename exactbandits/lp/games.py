"""Two-player zero-sum games."""

from dataclasses import dataclass
from fractions import Fraction

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.numbers import MatrixLike, Vector, listed
from exactbandits.lp.program import LinearProgram
from exactbandits.lp.reading import common_denominator, read_integers


@dataclass(frozen=True)
class GameSolution(Displayed):
    """The value of a game, and a mixed strategy for each player that guarantees it."""

    value: Fraction
    row: Vector
    column: Vector


def solve_game(payoff: MatrixLike, lexicographic: bool = False) -> GameSolution:
    """Solve the game in which the column player pays payoff[i][j] to the row player.

    With the payoffs shifted to be positive the value v is positive, and a row strategy divided by what it guarantees
    is an x ≥ 0 with xᵀA ≥ 1. So 1/v is the least sum of such an x, and the dual optimum is the column strategy over v.
    With lexicographic=True each strategy is the lexicographically smallest optimal one.

    >>> solve_game([[2, -1], [-1, 1]]).value
    Fraction(1, 5)
    """
    rows = [read_integers(row, f"payoff, row {i}") for i, row in enumerate(listed(payoff, "payoff"))]
    height, width = len(rows), len(rows[0][0]) if rows else 0
    if not width or any(len(row) != width for row, _ in rows):
        raise BadInput("payoff must have at least one row, and its rows must have the same positive length")
    scale = common_denominator({denominator for _, denominator in rows}, height * width)
    whole = [row if own == scale else [entry * (scale // own) for entry in row] for row, own in rows]
    shift = 1 - min(map(min, whole))
    columns = [[entry + shift for entry in column] for column in zip(*whole, strict=True)]
    program = LinearProgram([1] * height, at_least=(columns, [1] * width))
    best = program.solve_lexicographic() if lexicographic else program.solve()
    reply = best.duals
    if lexicographic:
        dual = LinearProgram([1] * width, at_most=(zip(*columns, strict=True), [1] * height), maximize=True)
        reply = dual.solve_lexicographic().point
    value = 1 / best.value
    strategies = (tuple([x and x * value for x in weights]) for weights in (best.point, reply))
    return GameSolution((value - shift) / scale, *strategies)
