"""How far computed floats are from exact values, and whether that is allowed."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any

import numpy as np

from exactbandits.arithmetic.decimals import nearest_float
from exactbandits.arithmetic.errors import BadInput, Undecided, located
from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import Number, quoted, rational_text
from exactbandits.arithmetic.real import Real
from exactbandits.testing.floats import Exact, FloatFormat, exact
from exactbandits.testing.kinds import KINDS

_SHOWN_DIGITS = 25


@dataclass(frozen=True)
class Tolerance:
    """A result passes if it is correctly rounded, or within any one of these."""

    ulps: Fraction
    relative: Fraction
    absolute: Fraction

    @staticmethod
    def read(ulps: Number, relative: Number, absolute: Number) -> "Tolerance":
        return Tolerance(_allowance(ulps, "ulps"), _allowance(relative, "relative"), _allowance(absolute, "absolute"))

    def keywords(self) -> list[str]:
        """Spell it as the arguments that ask for it."""
        given = ((field.name, getattr(self, field.name)) for field in fields(self))
        return [f"{name}={_literal(value)}" for name, value in given if value]

    def __str__(self) -> str:
        return " or ".join(self.keywords()) or "correct rounding"


def _allowance(value: Number, name: str) -> Fraction:
    with located(name):
        number = exact(value)
    if not isinstance(number, Fraction) or number < 0:
        raise BadInput(f"{name} is {value!r}, but a tolerance must be a finite rational number, at least 0")
    return number


def _literal(value: Fraction) -> str:
    if value.denominator == 1:
        return rational_text(value)
    return repr(float(value) if nearest_float(value) == value else rational_text(value))


@dataclass(frozen=True)
class Error:
    """The error of the worst entry of an answer. The sizes are for reading: `is_allowed` was decided exactly.

    `largest` has the largest ulps, relative and absolute errors of all the finite entries.
    """

    kind: str
    detail: str
    is_allowed: bool = False
    ulps: float = math.inf
    relative: float = math.inf
    absolute: float = math.inf
    largest: tuple[float, ...] = (0, 0, 0)

    @property
    def gravity(self) -> tuple[bool, int, float]:
        """A key that sorts failures by kind and then size, above allowed errors by size."""
        return not self.is_allowed, 0 if self.is_allowed else -KINDS.index(self.kind), self.ulps

    def __str__(self) -> str:
        return self.detail


NO_ERROR = Error("inaccurate", "correctly rounded", True, 0, 0, 0)


def computed_array(result: Any, form: FloatFormat) -> np.ndarray:
    """Read what a function returned as numbers of the format, rounding any that are more precise."""
    try:
        array = np.asarray(result)
        if array.dtype.kind in "fiuO" and not any(isinstance(entry, str) for entry in array.flat):
            numbers = [x if isinstance(x, Fraction | Real | int) else float(x) for x in array.flat]
            return np.array([form.round(number) for number in numbers], dtype=float).reshape(array.shape)
    except (TypeError, ValueError):
        pass
    raise BadInput(f"{quoted(result)} is not a real number or an array of them")


def worst_error(
    actual: np.ndarray, truth: np.ndarray, rounded: np.ndarray, form: FloatFormat, tolerance: Tolerance
) -> Error:
    """Return the error of the worst entry. `rounded` is the truth, correctly rounded."""
    if actual.shape != truth.shape:
        return Error("malformed", f"the result has shape {actual.shape}, but must have shape {truth.shape}")
    errors = [
        _entry_error(float(actual[place]), truth[place], float(rounded[place]), form, tolerance, place)
        for place in map(tuple, np.argwhere(actual != rounded).tolist())
    ]
    sizes = [(error.ulps, error.relative, error.absolute) for error in errors if math.isfinite(error.ulps)]
    return replace(max(errors, key=lambda error: error.gravity, default=NO_ERROR), largest=largest_sizes(sizes))


def largest_sizes(sizes: Iterable[tuple[float, ...]]) -> tuple[float, ...]:
    return tuple(map(max, zip(NO_ERROR.largest, *sizes, strict=True)))


def _entry_error(
    actual: float, truth: Exact, rounded: float, form: FloatFormat, tolerance: Tolerance, place: tuple[int, ...]
) -> Error:
    where = f"at {list(place)}, " if place else ""
    values = f"{where}{actual!r} should be {rounded!r}"
    if math.isnan(actual):
        return Error("nan", values)
    if math.isinf(actual) or isinstance(truth, float) or math.isinf(rounded):
        return Error("infinite", values)
    ulps, computed = form.steps(actual, rounded), Fraction(actual)
    near = (truth.bounds(_SHOWN_DIGITS)[0] if rounded else ZERO) if isinstance(truth, Real) else truth
    absolute = nearest_float(abs(computed - near))
    relative = nearest_float(abs(computed / near - 1)) if near else math.inf
    kind = "zero" if not (actual and rounded) else "sign" if (actual < 0) != (rounded < 0) else "inaccurate"
    detail = f"{values}: off by {ulps:.6g} ulps, relative error {relative:.3g}, absolute error {absolute:.3g}"
    try:
        is_allowed = ulps <= tolerance.ulps or _is_within(computed, truth, tolerance)
    except Undecided:
        is_allowed, detail = False, f"{detail}, too near the tolerance to be proved within it"
    return Error(kind, detail, is_allowed, ulps, relative, absolute)


def _is_within(computed: Fraction, truth: Fraction | Real, tolerance: Tolerance) -> bool:
    distance = abs(Real(truth) - computed)
    return distance <= tolerance.absolute or distance <= abs(Real(truth)) * tolerance.relative
