"""Solve programs that share their rows, each from the basis at which the last one ended."""

from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from exactbandits.arithmetic.errors import BadInput
from exactbandits.lp.basis import Basis
from exactbandits.lp.factored import Factored
from exactbandits.lp.model import Box, Cost, Row, resting_value
from exactbandits.lp.simplex import Infeasible, Unbounded, minimize, minimize_lexicographically
from exactbandits.lp.solution import Multipliers, Solution, Vertex
from exactbandits.lp.tableau import Tableau

if TYPE_CHECKING:
    from exactbandits.lp.guess import Guesser

TABLEAU_WORK = 20_000  # up to this many cells times expected pivots, pivoting exactly beats calling HiGHS
TABLEAU_CELLS = 250_000


class Solver:
    """The changing state of one call. Programs keep none, so threads can share them."""

    def __init__(self, rows: list[Row], constant: int | Fraction, family: bool = False) -> None:
        self._rows, self._constant = rows, constant
        self._last: tuple[Basis, Box, Cost] | None = None
        self._guesser: Guesser | None = None
        self._tableau_work = TABLEAU_WORK * (4 if family else 1)

    def solve(self, box: Box, cost: Cost, lexicographic: bool = False) -> Solution:
        problem = (self._rows, cost, self._constant)
        if any(low is not None and high is not None and low > high for low, high in zip(*box[:2], strict=True)):
            return Solution("infeasible", *problem, None, Multipliers([], [], 1))
        basis = self._start(box, cost)
        self._last = basis, box, cost
        outcome = minimize(basis, box, cost.entries)
        if isinstance(outcome, Infeasible):
            weights = outcome.weights
            return Solution("infeasible", *problem, None, Multipliers([*weights], [*weights.values()], 1))
        if isinstance(outcome, Unbounded):
            return Solution("unbounded", *problem, Vertex.of(basis, box.scale), None, _ray(basis, outcome))
        slopes, denominator = basis.reduced_costs()
        duals = Multipliers(basis.nonbasic[:], slopes, denominator * cost.scale)
        if lexicographic and (variable := minimize_lexicographically(basis, box)) is not None:
            raise BadInput(
                f"no optimal point is lexicographically smallest: variable {variable} falls without end among them. "
                "Give it a lower bound."
            )
        return Solution("optimal", *problem, Vertex.of(basis, box.scale), duals)

    def _start(self, box: Box, cost: Cost) -> Basis:
        if self._last is not None and isinstance(self._last[0], Tableau):
            return _reused(*self._last, box, cost)
        height, width = len(self._rows), len(cost.entries)
        if height * width * min(height, width) <= self._tableau_work:
            return Tableau(self._rows, box, cost.entries)
        return self._guessed(box, cost.entries)

    def _guessed(self, box: Box, cost: list[int]) -> Basis:
        """Start where HiGHS ends or, if it fails or its basis is singular, from the logical variables."""
        from exactbandits.lp.guess import Guesser

        self._guesser = self._guesser or Guesser(self._rows, len(cost))
        if guess := self._guesser.guess(box, cost):
            with suppress(ZeroDivisionError):
                return self._factored(*guess, box, cost)
        if len(self._rows) * len(cost) <= TABLEAU_CELLS:
            return Tableau(self._rows, box, cost)
        return self._factored(list(range(len(cost), len(box.lower))), [c < 0 for c in cost], box, cost)

    def _factored(self, basic: list[int], at_upper: list[bool], box: Box, cost: list[int]) -> Factored:
        nonbasic = sorted(set(range(len(box.lower))).difference(basic))
        rest = [resting_value(box.lower[j], box.upper[j], at_upper[j]) for j in nonbasic]
        return Factored(self._rows, basic, nonbasic, rest, cost)


def _reused(basis: Basis, last_box: Box, last_cost: Cost, box: Box, cost: Cost) -> Basis:
    if box is not last_box:
        places = zip(basis.nonbasic, basis.rest, strict=True)
        basis.set_rest([resting_value(box.lower[j], box.upper[j], x == last_box.upper[j]) for j, x in places])
    if cost is not last_cost:
        basis.set_cost(cost.entries)
    return basis


def _ray(basis: Basis, outcome: Unbounded) -> Vertex:
    rates, step = basis.column(outcome.position)
    moves = [0] * len(basis.nonbasic)
    moves[outcome.position] = outcome.direction * int(step.numerator)
    factor = outcome.direction * int(step.denominator)
    return Vertex(basis.basic[:], [factor * rate for rate in rates], basis.values()[1], basis.nonbasic[:], moves, 1)
