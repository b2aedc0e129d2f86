"""Piecewise rational functions of one parameter, with algebraic breakpoints and jumps.

Breakpoints cut the real line into cells: open intervals, and the breakpoints themselves. Each cell has a formula with
no pole in it, or None where the function is undefined. So a domain can be open, closed, unbounded or punctured.
"""

import math
import operator
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.numbers import Number, listed, rational
from exactbandits.arithmetic.rational_functions import Algebraic, RationalFunction, rational_between
from exactbandits.arithmetic.real import Real

Formula: TypeAlias = RationalFunction | None
Sample: TypeAlias = Algebraic | Fraction  # a breakpoint, or a rational inside an open cell


@dataclass(frozen=True)
class Piecewise:
    """A function of the sympy symbol `symbol`. `cells[2i + 1]` is the formula at `points[i]`, between its neighbours'.

    >>> from sympy import Symbol
    >>> x = Symbol("x")
    >>> f = maximum(Piecewise.of(formula, x, (0, 1)) for formula in (x**2, 1 - x))
    >>> f.to_sympy()
    Piecewise((1 - x, (x >= 0) & (x <= -1/2 + sqrt(5)/2)), (x**2, (x <= 1) & (x > -1/2 + sqrt(5)/2)))
    >>> f("1/4"), f.breakpoints
    (Fraction(3, 4), (Real(0), Real(... ≈ 0.618033988750), Real(1)))
    """

    symbol: Any
    points: tuple[Algebraic, ...]
    cells: tuple[Formula, ...]

    @staticmethod
    def of(formula: Any, symbol: Any, interval: Any) -> "Piecewise":
        """Restrict a formula to an interval, less its poles.

        The interval is a closed (low, high), with None or an infinity for no bound, or a sympy Interval.
        """
        if not getattr(symbol, "is_Symbol", False):
            raise BadInput(f"the parameter must be a sympy Symbol, not {symbol!r}")
        function = formula if isinstance(formula, RationalFunction) else RationalFunction.from_sympy(formula, symbol)
        return _domain(symbol, interval).tabulate(function.poles(), lambda _: function)

    def tabulate(self, critical: Iterable[Algebraic], formula_at: Callable[[Sample], Formula]) -> "Piecewise":
        """Build a function on this one's domain, cut also at `critical`, from its formula at a sample of each cell.

        A formula's poles must be among the cuts. The result is undefined at them.
        """
        points = sorted({*self.points, *(point for point in critical if self.formula_at(point) is not None)})
        cells = [None if self.formula_at(sample) is None else formula_at(sample) for sample in _samples(points)]
        return _merged(self.symbol, points, cells)

    def formula_at(self, point: Sample) -> Formula:
        """Return the formula that holds at a point, or None outside the domain."""
        exact = point if isinstance(point, Algebraic) else Algebraic.of(point)
        i = bisect_left(self.points, exact)
        return self.cells[2 * i + (self.points[i : i + 1] == (exact,))]

    def __call__(self, value: Number) -> Fraction:
        """Evaluate at a rational."""
        point = rational(value)
        formula = self.formula_at(point)
        if formula is None:
            raise BadInput(f"{self.symbol} = {Real(point)} is outside the function's domain")
        return formula(point)

    @property
    def breakpoints(self) -> tuple[Real, ...]:
        """The ends of the domain and the points where the formula changes."""
        return tuple(point.value for point in self.points)

    @property
    def jumps(self) -> tuple[Real, ...]:
        """The points of the domain where the function is not continuous."""
        return tuple(
            point.value
            for point, (left, own, right) in self._neighbourhoods()
            if own is not None and not all(side is None or _agree(side, own, point) for side in (left, right))
        )

    def sample(self) -> Real | None:
        """Return a point of the domain, a rational one if it holds an interval, or None if it is empty."""
        inside = [s for s, cell in zip(_samples(self.points), self.cells, strict=True) if cell is not None]
        point = min(inside, key=lambda sample: isinstance(sample, Algebraic), default=None)
        if point is None:
            return None
        return point.value if isinstance(point, Algebraic) else Real(point)

    def where(self, condition: "Piecewise", signs: Sequence[int] = (0, 1)) -> "Piecewise":
        """Restrict to where `condition` has one of these signs. By default, to where it is nonnegative."""

        def formula_at(sample: Sample) -> Formula:
            test = condition.formula_at(sample)
            return self.formula_at(sample) if test is not None and test.sign_at(sample) in signs else None

        return self.tabulate([*condition.points, *condition._zeros()], formula_at)

    def otherwise(self, other: "Piecewise") -> "Piecewise":
        """Extend by `other` where this function is undefined."""
        return _pointwise(self, other, lambda a, b: b if a is None else a)

    def __add__(self, other: Any) -> "Piecewise":
        return self._combine(other, operator.add)

    def __sub__(self, other: Any) -> "Piecewise":
        return self._combine(other, operator.sub)

    def __rsub__(self, other: Any) -> "Piecewise":
        return self._lifted(other) - self

    def __mul__(self, other: Any) -> "Piecewise":
        return self._combine(other, operator.mul)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> "Piecewise":
        divisor = self._lifted(other)
        return self._combine(divisor.where(divisor, (-1, 1)), operator.truediv)

    def __rtruediv__(self, other: Any) -> "Piecewise":
        return self._lifted(other) / self

    def __neg__(self) -> "Piecewise":
        return self * -1

    def __abs__(self) -> "Piecewise":
        return maximum([self, -self])

    def to_sympy(self) -> Any:
        """Return a sympy Piecewise, which is nan outside the domain."""
        import sympy

        x, ends = self.symbol, [point.value.to_sympy() for point in self.points]
        branches, taken = [], set()
        for i, formula in enumerate(self.cells[::2]):
            if formula is None:
                continue
            conditions = []
            for k, closed, strict in ((i - 1, sympy.Ge, sympy.Gt), (i, sympy.Le, sympy.Lt)):
                if 0 <= k < len(ends):
                    owns = k not in taken and _agree(formula, self.cells[2 * k + 1], self.points[k])
                    if owns:
                        taken.add(k)
                    conditions.append((closed if owns else strict)(x, ends[k]))
            branches.append((formula.to_sympy(x), sympy.And(*conditions)))
        alone = [
            (formula.at(self.points[k]).to_sympy(), sympy.Eq(x, ends[k]))
            for k, formula in enumerate(self.cells[1::2])
            if formula is not None and k not in taken
        ]
        return sympy.Piecewise(*alone, *branches) if alone or branches else sympy.nan

    def __repr__(self) -> str:
        return str(self.to_sympy())

    def _repr_latex_(self) -> str:
        return str(self.to_sympy()._repr_latex_())

    def _neighbourhoods(self) -> Iterator[tuple[Algebraic, tuple[Formula, ...]]]:
        return ((point, self.cells[2 * i : 2 * i + 3]) for i, point in enumerate(self.points))

    def _zeros(self) -> list[Algebraic]:
        return [
            zero
            for formula in {*self.cells[::2]}
            if formula
            for zero in formula.zeros()
            if self.formula_at(zero) == formula
        ]

    def _lifted(self, other: Any) -> "Piecewise":
        if not isinstance(other, Piecewise):
            return Piecewise.of(other, self.symbol, (None, None))
        if other.symbol != self.symbol:
            raise BadInput(f"one function is of {self.symbol}, and the other of {other.symbol}")
        return other

    def _combine(self, other: Any, operation: Callable[[Any, Any], Formula]) -> "Piecewise":
        return _pointwise(self, self._lifted(other), lambda a, b: None if a is None or b is None else operation(a, b))


def maximum(functions: Iterable[Piecewise]) -> Piecewise:
    """Return, at each point, the largest of those functions that are defined there."""
    return reduce(lambda a, b: b.where(b - a, (1,)).otherwise(a).otherwise(b), functions)


def minimum(functions: Iterable[Piecewise]) -> Piecewise:
    """Return, at each point, the least of those functions that are defined there."""
    return reduce(lambda a, b: b.where(b - a, (-1,)).otherwise(a).otherwise(b), functions)


def _domain(symbol: Any, interval: Any) -> Piecewise:
    """Return the function that is 0 on the interval and undefined elsewhere."""
    is_sympy = getattr(interval, "is_Interval", False)
    ends = interval.args[:2] if is_sympy else listed(interval, "the interval")
    if len(ends) != 2:
        raise BadInput("the interval must be a pair (low, high) or a sympy Interval")
    with located("the interval"):
        low, high = (
            None if end is None or end == far else rational(end)
            for end, far in zip(ends, (-math.inf, math.inf), strict=True)
        )
    if low is not None and high is not None and low > high:
        raise BadInput("the interval is empty: its lower end is above its upper end")
    left_out = [end for end, is_open in zip((low, high), interval.args[2:], strict=True) if is_open] if is_sympy else []
    points = sorted({Algebraic.of(end) for end in (low, high) if end is not None})
    values = [s.value if isinstance(s, Algebraic) else Real(s) for s in _samples(points)]
    inside = [(low is None or x >= low) and (high is None or x <= high) and x.rational not in left_out for x in values]
    return Piecewise(symbol, tuple(points), tuple(RationalFunction() if keep else None for keep in inside))


def _samples(points: Sequence[Algebraic]) -> Iterator[Sample]:
    """Yield a point of each cell, from left to right."""
    for low, high in zip([None, *points], [*points, None], strict=True):
        yield rational_between(low, high)
        if high is not None:
            yield high


def _pointwise(a: Piecewise, b: Piecewise, operation: Callable[[Formula, Formula], Formula]) -> Piecewise:
    points = sorted({*a.points, *b.points})
    return _merged(a.symbol, points, list(map(operation, _refined(a, points), _refined(b, points))))


def _refined(function: Piecewise, points: Sequence[Algebraic]) -> Iterator[Formula]:
    """Yield the function's formulas on the cells of a finer partition."""
    own, cell = set(function.points), 0
    for point in points:
        yield function.cells[cell]
        yield function.cells[cell + (point in own)]
        cell += 2 * (point in own)
    yield function.cells[cell]


def _merged(symbol: Any, points: Sequence[Algebraic], cells: Sequence[Formula]) -> Piecewise:
    """Drop the points at which nothing changes, and write what is left in one way, so that == compares functions."""
    kept_points, kept_cells = [], [cells[0]]
    for point, own, right in zip(points, cells[1::2], cells[2::2], strict=True):
        own = None if own is None else own.reduced_at(point)
        if not (kept_cells[-1] == right and _agree(right, own, point)):
            kept_points.append(point)
            kept_cells += [own, right]
    return Piecewise(symbol, tuple(kept_points), tuple(kept_cells))


def _agree(formula: Formula, own: Formula, point: Algebraic) -> bool:
    """Tell whether `formula` extends to `point` with the reduced value `own`, or neither is defined."""
    if formula is None or own is None:
        return formula is own
    return formula.reduced_at(point) == own
