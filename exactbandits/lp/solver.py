"""Choose where the simplex method starts, for one program or for a family that shares its rows."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from exactbandits.arithmetic.errors import BadInput
from exactbandits.lp.basis import Basis
from exactbandits.lp.factored import Factored
from exactbandits.lp.model import Box, Cost, Guess, Row, resting_value
from exactbandits.lp.simplex import Infeasible, Unbounded, minimize, minimize_lexicographically
from exactbandits.lp.solution import Multipliers, Solution, Vertex
from exactbandits.lp.tableau import Tableau

TABLEAU_WORK = 2_500  # up to here, pivoting exactly is about as quick as calling HiGHS, and spares its import
FAMILY_ALLOWANCE = 4  # members after the first need fewer pivots
TABLEAU_CELLS = 250_000

Start: TypeAlias = Callable[[Box, list[int]], Basis]


def solve(rows: list[Row], constant: int | Fraction, box: Box, cost: Cost, lexicographic: bool = False) -> Solution:
    small = _is_small(rows, len(cost.entries), TABLEAU_WORK)
    basis = Tableau(rows, box, cost.entries) if small else _guessing(rows, len(cost.entries))(box, cost.entries)
    return _finish(basis, rows, constant, box, cost, lexicographic)


def solve_family(
    rows: list[Row], constant: int | Fraction, boxes: list[Box], costs: list[Cost]
) -> tuple[Solution, ...]:
    """Solve with one box and many costs, or the reverse, starting from the bases at which earlier members ended."""
    members = list(product(boxes, costs))
    if len(members) < 2:
        return tuple(solve(rows, constant, box, cost) for box, cost in members)
    width = len(costs[0].entries)
    if not _is_small(rows, width, TABLEAU_WORK * min(len(members), FAMILY_ALLOWANCE)):
        start = _guessing(rows, width)
        return tuple(_finish(start(box, cost.entries), rows, constant, box, cost) for box, cost in members)
    from exactbandits.lp.known_bases import KnownBases

    known, solutions = KnownBases(rows, width, boxes_vary=len(boxes) > 1), []
    for box, cost in members:
        tableau = known.start(box, cost.entries)
        solutions.append(_finish(tableau, rows, constant, box, cost))
        if solutions[-1].status == "optimal":
            known.remember(tableau, box)
    return tuple(solutions)


def _is_small(rows: list[Row], width: int, work: int) -> bool:
    """Estimate a tableau's work as the expected pivots times the cells, a zero cell counting an eighth."""
    cells, pivots = len(rows) * width, min(len(rows), width) + 1
    if cells * pivots <= work:
        return True
    return (cells + 7 * sum(row.nonzeros() for row in rows)) * pivots <= 8 * work


def _guessing(rows: list[Row], width: int) -> Start:
    """Start where HiGHS ends or, if it fails or its basis is singular, from the logical variables."""
    from exactbandits.lp.guess import Guesser

    guesser = Guesser(rows, width)

    def factored(guess: Guess, box: Box, cost: list[int]) -> Factored:
        nonbasic = sorted(set(range(len(box.lower))).difference(guess.basic))
        rest = [resting_value(box.lower[j], box.upper[j], guess.at_upper[j]) for j in nonbasic]
        basis = Factored(rows, guess.basic, nonbasic, rest, cost)
        basis.culprit = guess.culprit
        return basis

    def start(box: Box, cost: list[int]) -> Basis:
        if guess := guesser.guess(box, cost):
            with suppress(ZeroDivisionError):
                return factored(guess, box, cost)
        if len(rows) * width <= TABLEAU_CELLS:
            return Tableau(rows, box, cost)
        return factored(Guess(list(range(width, len(box.lower))), [c < 0 for c in cost]), box, cost)

    return start


def _finish(
    basis: Basis, rows: list[Row], constant: int | Fraction, box: Box, cost: Cost, lexicographic: bool = False
) -> Solution:
    outcome = minimize(basis, box, cost.entries)
    if isinstance(outcome, Infeasible):
        weights = Multipliers([*outcome.weights], [*outcome.weights.values()], 1)
        return Solution("infeasible", rows, cost, constant, None, weights)
    if isinstance(outcome, Unbounded):
        return Solution("unbounded", rows, cost, constant, Vertex.of(basis, box.scale), None, _ray(basis, outcome))
    slopes, denominator = basis.reduced_costs()
    duals = Multipliers(basis.nonbasic[:], slopes, denominator * cost.scale)
    if lexicographic and (variable := minimize_lexicographically(basis, box)) is not None:
        raise BadInput(
            f"no optimal point is lexicographically smallest: variable {variable} falls without end among them. "
            "Give it a lower bound."
        )
    return Solution("optimal", rows, cost, constant, Vertex.of(basis, box.scale), duals)


def _ray(basis: Basis, outcome: Unbounded) -> Vertex:
    rates, step = basis.column(outcome.position)
    moves = [0] * len(basis.nonbasic)
    moves[outcome.position] = outcome.direction * int(step.numerator)
    factor = outcome.direction * int(step.denominator)
    return Vertex(basis.basic[:], [factor * rate for rate in rates], basis.values()[1], basis.nonbasic[:], moves, 1)
