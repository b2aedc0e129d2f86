"""Floats at their binary values, and correct rounding to them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from exactbandits.arithmetic.decimals import nearest_float
from exactbandits.arithmetic.errors import BadInput, Unsupported
from exactbandits.arithmetic.numbers import listed, rational
from exactbandits.arithmetic.real import Real

Exact: TypeAlias = Fraction | Real | float  # a float only for ±infinity


@dataclass(frozen=True)
class FloatFormat:
    """An IEEE binary format whose positive numbers run from 2^`lowest` to just below 2^`highest`.

    Its numbers are held as Python floats, which contain them all.
    """

    name: str
    precision: int
    lowest: int
    highest: int

    def round(self, value: Exact | int) -> float:
        """Round to nearest, ties to even, with gradual underflow and overflow to infinity.

        Rounding first to a double errs only if that lands on a midpoint of this format. The value's side of the
        midpoint then settles it.
        """
        double = nearest_float(Fraction(value)) if isinstance(value, Fraction | int) else float(value)
        if self.precision == 53 or not math.isfinite(double):
            return double
        last_place = max(math.frexp(double)[1] - self.precision, self.lowest)
        if math.ldexp(double, -last_place) % 1 == 0.5 and value != (midpoint := Fraction(double)):
            double = math.nextafter(double, math.inf if value > midpoint else -math.inf)
        with np.errstate(all="ignore"):
            return float(np.array(double).astype(self.name))

    def steps(self, first: float, second: float) -> int:
        """Count the steps from one number of the format to another. The two zeros are one point."""
        magnitudes = np.abs(np.array([first, second], self.name))
        a, b = magnitudes.view(f"i{magnitudes.itemsize}").tolist()
        return int(abs(a - b) if (first < 0) == (second < 0) else a + b)


_FORMATS = {
    "float16": FloatFormat("float16", 11, -24, 16),
    "float32": FloatFormat("float32", 24, -149, 128),
    "float64": FloatFormat("float64", 53, -1074, 1024),
}


def float_format(dtype: DTypeLike) -> FloatFormat:
    try:
        return _FORMATS[np.dtype(dtype).name]
    except (KeyError, TypeError):
        raise Unsupported(f"the dtype is {dtype}, but must be one of {', '.join(_FORMATS)}") from None


def exact(values: Any) -> Any:
    """Read a number, or nested lists and arrays of them, taking each float at its binary value.

    >>> exact(0.1), exact([np.float32(0.1), "0.1"])
    (Fraction(3602879701896397, 36028797018963968), (Fraction(13421773, 134217728), Fraction(1, 10)))
    """
    if isinstance(values, Real):
        return values
    if isinstance(values, float | np.floating):
        if np.isnan(values):
            raise BadInput("NaN has no exact value")
        return float(values) if np.isinf(values) else Fraction(*values.as_integer_ratio())
    if hasattr(values, "_mpf_"):  # mpmath's and sympy's floats, which print fewer digits than they hold
        is_negative, mantissa, exponent, _ = values._mpf_
        return (-1) ** is_negative * int(mantissa) * Fraction(2) ** exponent if mantissa else exact(float(values))
    if isinstance(values, np.ndarray) and values.ndim == 0:
        return exact(values[()])
    if isinstance(values, Iterable) and not isinstance(values, str):
        return tuple(map(exact, listed(values, "an array of numbers")))
    return rational(values)


def correctly_rounded(values: Any, dtype: DTypeLike = "float64") -> Any:
    """Return the nearest numpy float to an exact number, or an array of them.

    >>> correctly_rounded("1/3"), correctly_rounded(["1e-46", "1e39"], "float32")
    (np.float64(0.3333333333333333), array([ 0., inf], dtype=float32))
    """
    form = float_format(dtype)
    return rounded_array(exact_array(values), form).astype(form.name)[()]


def exact_array(values: Any) -> np.ndarray:
    """Read as `exact` does, into a rectangular array of objects."""
    array = np.array(exact(values), dtype=object)
    if any(isinstance(entry, tuple) for entry in array.flat):
        raise BadInput("the rows of an array must be equally long")
    return array


def rounded_array(numbers: np.ndarray, form: FloatFormat) -> np.ndarray:
    return np.array([form.round(number) for number in numbers.flat], dtype=float).reshape(numbers.shape)
