"""Linear programs as users state them."""

import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from exactbandits.arithmetic.errors import BadInput, located, require_within
from exactbandits.arithmetic.matrices import over_common_denominator
from exactbandits.arithmetic.numbers import (
    Matrix,
    MatrixLike,
    Number,
    Vector,
    VectorLike,
    index,
    listed,
    rational,
    vector,
)
from exactbandits.lp.model import Box, Cost, Limits, Row
from exactbandits.lp.solution import Solution
from exactbandits.lp.solver import Solver

MAX_VARIABLES = 1_000_000
MAX_ROWS = 1_000_000

Exact = int | Fraction
Interval = tuple[Fraction | None, Fraction | None]
IntervalLike = tuple[Number | None, Number | None]
RowLike = VectorLike | Mapping[int, Number]
System = tuple[MatrixLike | Iterable[RowLike], VectorLike]
_Ends = tuple[list[Exact | None], list[Exact | None]]

_INTEGER = frozenset({int})
_END = frozenset({int, type(None)})
_SEQUENCES = (list, tuple)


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
        require_within("the number of variables", width, MAX_VARIABLES)
        self._variable_ends = _read_bounds(bounds, width)
        self._rows: list[Row] = []
        self._row_ends: _Ends = [], []
        for name, system in ("at_most", at_most), ("at_least", at_least), ("equal", equal):
            if system is not None:
                rows, side = _read_system(system, name, width)
                self._rows += rows
                self._row_ends[0].extend([None] * len(rows) if name == "at_most" else side)
                self._row_ends[1].extend([None] * len(rows) if name == "at_least" else side)

    @classmethod
    def from_ranges(
        cls,
        objective: VectorLike,
        rows: MatrixLike | Iterable[RowLike],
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
        program._rows = _read_rows(rows, "rows", len(program._cost.entries))
        program._row_ends = _read_intervals(row_bounds, "row_bounds", len(program._rows))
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
        zero, columns = Fraction(0), range(len(self._cost.entries))
        return tuple(tuple([row.get(j, zero) for j in columns]) for row in self.sparse_rows)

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
        return Solver(self._rows, self._constant).solve(self._box(self._row_ends), self._cost)

    def solve_lexicographic(self) -> Solution:
        """Return the optimum with the least x[0], then the least x[1], and so on: the same on every platform."""
        return Solver(self._rows, self._constant).solve(self._box(self._row_ends), self._cost, lexicographic=True)

    def solve_objectives(self, objectives: MatrixLike | Iterable[VectorLike]) -> tuple[Solution, ...]:
        """Solve the program with each objective in place of its own, much faster than one at a time."""
        solver, box = Solver(self._rows, self._constant, family=True), self._box(self._row_ends)
        width = len(self._cost.entries)
        return tuple(
            solver.solve(box, self._read_cost(objective, width)) for objective in listed(objectives, "objectives")
        )

    def solve_right_sides(self, sides: MatrixLike | Iterable[VectorLike]) -> tuple[Solution, ...]:
        """Solve the program with each vector, of one number a row, in place of its own right side."""
        lower, upper = self._row_ends
        for i, ends in enumerate(zip(lower, upper, strict=True)):
            if None not in ends and ends[0] != ends[1]:
                raise BadInput(f"row {i} has two different bounds, so no one right side. Write it as two rows.")
        solver, solutions = Solver(self._rows, self._constant, family=True), []
        for values in listed(sides, "sides"):
            side = _exact(values, "right side", len(self._rows))
            box = self._box((_replaced(lower, side), _replaced(upper, side)))
            solutions.append(solver.solve(box, self._cost))
        return tuple(solutions)

    def __repr__(self) -> str:
        sense = "maximise" if self.maximize else "minimise"
        return f"<LinearProgram: {sense} over {len(self._cost.entries)} variables and {len(self._rows)} rows>"

    def _read_cost(self, objective: VectorLike, width: int | None = None) -> Cost:
        entries, scale = _integers(objective, "objective", width)
        return Cost([-entry for entry in entries], -scale) if self.maximize else Cost(entries, scale)

    def _box(self, row_ends: _Ends) -> Box:
        ends = self._variable_ends[0] + row_ends[0] + self._variable_ends[1] + row_ends[1]
        factors = ([1] * len(self._cost.entries) + [row.scale for row in self._rows]) * 2
        ratios = [None if end is None else end.as_integer_ratio() for end in ends]
        scale = math.lcm(*{r[1] // math.gcd(r[1], f) for r, f in zip(ratios, factors, strict=True) if r and r[1] > 1})
        scaled: Limits = [r and r[0] * f * scale // r[1] for r, f in zip(ratios, factors, strict=True)]
        return Box(scaled[: len(ends) // 2], scaled[len(ends) // 2 :], scale)


def _replaced(ends: list[Exact | None], side: Sequence[Exact]) -> list[Exact | None]:
    return [None if end is None else value for end, value in zip(ends, side, strict=True)]


def _intervals(ends: _Ends) -> tuple[Interval, ...]:
    lower, upper = ([None if end is None else Fraction(end) for end in side] for side in ends)
    return tuple(zip(lower, upper, strict=True))


def _exact(values: Any, name: str, length: int | None) -> Sequence[Exact]:
    """Read a vector, leaving ints alone: turning them into Fractions costs more than solving a tiny program."""
    if type(values) in _SEQUENCES and length in (None, len(values)) and _INTEGER.issuperset(map(type, values)):
        return values  # type: ignore[no-any-return]
    return vector(values, name, length)


def _integers(values: Any, name: str, length: int | None) -> tuple[list[int], int]:
    exact = _exact(values, name, length)
    return (list(values), 1) if exact is values and values else over_common_denominator(exact)


def _read_rows(rows: Any, name: str, width: int) -> list[Row]:
    every_column, read = range(width), []
    for i, row in enumerate(listed(rows, name)):
        if type(row) not in _SEQUENCES and isinstance(row, Mapping):
            with located(f"{name}, row {i}"):
                terms = sorted((index(j, "variable", width), value) for j, value in row.items())
            read.append(Row([j for j, _ in terms], *_integers([x for _, x in terms], f"{name}, row {i}", None)))
        else:
            read.append(Row(every_column, *_integers(row, f"{name}, row {i}", width)))
    require_within("the number of rows", len(read), MAX_ROWS)
    return read


def _read_system(system: Any, name: str, width: int) -> tuple[list[Row], Sequence[Exact]]:
    if type(system) not in _SEQUENCES or len(system) != 2:
        raise BadInput(f"{name} must be a pair (A, b) of a matrix and its right side.")
    rows = _read_rows(system[0], name, width)
    return rows, _exact(system[1], f"the right side of {name}", len(rows))


def _read_bounds(bounds: Any, width: int) -> _Ends:
    if isinstance(bounds, Sized) and len(bounds) == 2 and not any(map(_is_pair, bounds)):
        lower, upper = _read_interval(bounds, "bounds")
        return [lower] * width, [upper] * width
    return _read_intervals(bounds, "bounds", width)


def _read_intervals(intervals: Any, name: str, count: int) -> _Ends:
    if not isinstance(intervals, Sized) or len(intervals) != count:
        raise BadInput(f"{name}: expected {count} (lower, upper) pairs, with None for no bound.")
    pairs = [_read_interval(pair, f"{name}[{i}]") for i, pair in enumerate(intervals)]
    return [lower for lower, _ in pairs], [upper for _, upper in pairs]


def _is_pair(value: object) -> bool:
    return type(value) not in _END and isinstance(value, Sized) and not isinstance(value, str) and len(value) == 2


def _read_interval(pair: Any, name: str) -> tuple[Exact | None, Exact | None]:
    if not _is_pair(pair):
        raise BadInput(f"{name}: expected a pair (lower, upper), with None for no bound.")
    lower, upper = pair
    if type(lower) in _END and type(upper) in _END:
        return lower, upper
    with located(name):
        return _read_end(lower, -math.inf), _read_end(upper, math.inf)


def _read_end(end: Any, infinity: float) -> Fraction | None:
    return None if end is None or (isinstance(end, float) and end == infinity) else rational(end)
