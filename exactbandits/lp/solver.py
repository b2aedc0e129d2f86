"""Solve programs that share their rows, each from the basis at which the last one ended."""

from fractions import Fraction

from exactbandits.arithmetic.errors import BadInput
from exactbandits.lp.basis import Basis
from exactbandits.lp.model import Box, Cost, Row, resting_value
from exactbandits.lp.simplex import Infeasible, Unbounded, minimize, minimize_lexicographically
from exactbandits.lp.solution import Multipliers, Solution, Vertex
from exactbandits.lp.tableau import Tableau


class Solver:
    """The changing state of one call. Programs keep none, so threads can share them."""

    def __init__(self, rows: list[Row], constant: int | Fraction) -> None:
        self._rows, self._constant = rows, constant
        self._last: tuple[Basis, Box, Cost] | None = None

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
        if self._last is None:
            return Tableau(self._rows, box, cost.entries)
        basis, last_box, last_cost = self._last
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
