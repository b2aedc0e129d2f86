"""Linear programs as users state them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd
from typing import Self, TypeAlias

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, Number, Vector, VectorLike, listed, rational
from exactbandits.lp import reading
from exactbandits.lp.model import Box, Cost, Limits, Row
from exactbandits.lp.reading import Ends, Exact, IntervalLike, RowLike, System
from exactbandits.lp.solution import Solution
from exactbandits.lp.solver import solve, solve_family

Interval: TypeAlias = tuple[Fraction | None, Fraction | None]


class LinearProgram:
    """Minimise or maximise objective·x + constant, subject to linear rows and bounds on the variables.

    Each of at_most, at_least and equal is a pair (A, b). A row of A lists every coefficient, or maps variables' indices
    to theirs. bounds is one (lower, upper) pair for all variables or a pair for each, with None or ±inf for no bound.

    >>> best = LinearProgram([1, 1], at_most=([[3, 1], [1, 2]], [2, 1]), maximize=True).solve()
    >>> best.value, best.point
    (Fraction(4, 5), (Fraction(3, 5), Fraction(1, 5)))
    """

    variable_names: tuple[str, ...] = ()
    row_names: tuple[str, ...] = ()

    def __init__(
        self,
        objective: VectorLike,
        *,
        at_most: System | None = None,
        at_least: System | None = None,
        equal: System | None = None,
        bounds: IntervalLike | Sequence[IntervalLike] = (0, None),
        maximize: bool = False,
        constant: Number = 0,
    ) -> None:
        self.maximize = maximize
        self._cost = self._read_cost(objective)
        self._constant = constant if type(constant) is int else rational(constant)
        width = len(self._cost.entries)
        require_within("the number of variables", width, reading.MAX_VARIABLES)
        self._variable_ends = reading.read_bounds(bounds, width)
        self._rows: list[Row] = []
        self._row_ends: Ends = [], []
        for name, system in ("at_most", at_most), ("at_least", at_least), ("equal", equal):
            if system is not None:
                rows, side = reading.read_system(system, name, width)
                self._rows += rows
                self._row_ends[0].extend([None] * len(rows) if name == "at_most" else side)
                self._row_ends[1].extend([None] * len(rows) if name == "at_least" else side)

    @classmethod
    def from_ranges(
        cls,
        objective: VectorLike,
        rows: Iterable[RowLike],
        row_bounds: Sequence[IntervalLike],
        bounds: IntervalLike | Sequence[IntervalLike] = (0, None),
        maximize: bool = False,
        constant: Number = 0,
        *,
        variable_names: Sequence[str] = (),
        row_names: Sequence[str] = (),
    ) -> Self:
        """Build the program whose row i lies between the two ends of row_bounds[i]."""
        program = cls(objective, bounds=bounds, maximize=maximize, constant=constant)
        program._rows = reading.read_rows(rows, "rows", len(program._cost.entries))
        program._row_ends = reading.read_intervals(row_bounds, "row_bounds", len(program._rows))
        for i, (lower, upper) in enumerate(zip(*program._row_ends, strict=True)):
            if lower is not None and upper is not None and lower > upper:
                raise BadInput(f"row_bounds[{i}]: the lower bound is above the upper one. Write (lower, upper).")
        program.variable_names, program.row_names = tuple(variable_names), tuple(row_names)
        return program

    @cached_property
    def objective(self) -> Vector:
        return tuple(Fraction(entry, self._cost.scale) for entry in self._cost.entries)

    @cached_property
    def sparse_rows(self) -> tuple[dict[int, Fraction], ...]:
        """The nonzero entries of each row, by variable."""
        return tuple(
            {j: Fraction(entry, scale) for j, entry in zip(columns, entries, strict=True) if entry}
            for columns, entries, scale in self._rows
        )

    @cached_property
    def rows(self) -> Matrix:
        """The rows of at_most, then at_least, then equal."""
        columns = range(len(self._cost.entries))
        return tuple(tuple([row.get(j, ZERO) for j in columns]) for row in self.sparse_rows)

    @cached_property
    def row_bounds(self) -> tuple[Interval, ...]:
        return _intervals(self._row_ends)

    @cached_property
    def bounds(self) -> tuple[Interval, ...]:
        return _intervals(self._variable_ends)

    @property
    def constant(self) -> Fraction:
        return Fraction(self._constant)

    def solve(self) -> Solution:
        """Return the exact outcome. Where several points are optimal, the choice among them is not portable."""
        return solve(self._rows, self._constant, self._box(self._row_ends), self._cost)

    def solve_lexicographic(self) -> Solution:
        """Return the optimum with the least x[0], then the least x[1], and so on: the same on every platform."""
        return solve(self._rows, self._constant, self._box(self._row_ends), self._cost, lexicographic=True)

    def solve_objectives(self, objectives: MatrixLike) -> tuple[Solution, ...]:
        """Solve the program with each objective in place of its own, much faster than one at a time."""
        box, width = self._box(self._row_ends), len(self._cost.entries)
        costs = [self._read_cost(objective, width) for objective in listed(objectives, "objectives")]
        return solve_family(self._rows, self._constant, [box], costs)

    def solve_right_sides(self, sides: MatrixLike) -> tuple[Solution, ...]:
        """Solve the program with each vector, of one number a row, in place of its own right side."""
        lower, upper = self._row_ends
        for i, ends in enumerate(zip(lower, upper, strict=True)):
            if None not in ends and ends[0] != ends[1]:
                raise BadInput(f"row {i} has two different bounds, so no one right side. Write it as two rows.")
        read = [reading.read_exact(side, "a right side", len(lower)) for side in listed(sides, "sides")]
        boxes = [self._box((_replaced(lower, side), _replaced(upper, side))) for side in read]
        return solve_family(self._rows, self._constant, boxes, [self._cost])

    def __repr__(self) -> str:
        sense = "maximise" if self.maximize else "minimise"
        return f"<LinearProgram: {sense} over {len(self._cost.entries)} variables and {len(self._rows)} rows>"

    def _read_cost(self, objective: VectorLike, width: int | None = None) -> Cost:
        entries, scale = reading.read_integers(objective, "objective", width)
        return Cost([-entry for entry in entries], -scale) if self.maximize else Cost(entries, scale)

    def _box(self, row_ends: Ends) -> Box:
        """Scale each row's bounds as the row was scaled, then put all bounds over one denominator."""
        ends = self._variable_ends[0] + row_ends[0] + self._variable_ends[1] + row_ends[1]
        factors = ([1] * len(self._cost.entries) + [row.scale for row in self._rows]) * 2
        ratios = [(k, *end.as_integer_ratio()) for k, end in enumerate(ends) if end is not None]
        scale = reading.common_denominator({q // gcd(q, factors[k]) for k, _, q in ratios if q > 1}, len(ratios))
        scaled: Limits = [None] * len(ends)
        for k, p, q in ratios:
            scaled[k] = p * factors[k] * scale // q
        return Box(scaled[: len(ends) // 2], scaled[len(ends) // 2 :], scale)


def _replaced(ends: list[Exact | None], side: Sequence[Exact]) -> list[Exact | None]:
    return [None if end is None else value for end, value in zip(ends, side, strict=True)]


def _intervals(ends: Ends) -> tuple[Interval, ...]:
    lower, upper = ([None if end is None else Fraction(end) for end in side] for side in ends)
    return tuple(zip(lower, upper, strict=True))
