"""Ball arithmetic on whole matrices of doubles, to set aside candidates that provably cannot win a search.

Entries are rounded correctly, and are zero or between 2⁻³⁰⁰ and 2³⁰⁰ in size, so nothing overflows or underflows.
A dot product of n such terms is then off by less than (n + 3)·2⁻⁵³·|a|·|b|, in any order of summation (Higham,
Accuracy and Stability of Numerical Algorithms, section 3.1). The radius used here is far larger, which also covers
the rounding of the radius itself and of one more sum of bounds. Any other entry becomes NaN, which fails every
comparison: write tests so that True means "discard". Whatever is not discarded is settled in rational arithmetic.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

_EXPONENT = 299
_RADIUS = 2.0**-30  # enough for sums of a million terms


def double(value: Fraction | int) -> float:
    """Round correctly, or give NaN outside the safe range."""
    numerator, denominator = value.as_integer_ratio()
    return numerator / denominator if abs(numerator.bit_length() - denominator.bit_length()) < _EXPONENT else math.nan


def doubles(rows: Sequence[Sequence[Fraction | int]], columns: int) -> Doubles:
    return np.array([double(entry) for row in rows for entry in row], dtype=np.float64).reshape(len(rows), columns)


def below(value: Fraction) -> float:
    """Return a double that is at most the nonnegative value."""
    return double(value) * (1 - _RADIUS)


def above(value: Fraction) -> float:
    """Return a double that is at least the nonnegative value."""
    return double(value) * (1 + _RADIUS)


def products(left: Doubles, right: Doubles) -> tuple[Doubles, Doubles]:
    """Return the midpoint and radius of the dot product of each row of left with each row of right."""
    columns = right.swapaxes(-1, -2)
    return left @ columns, (np.abs(left) * _RADIUS) @ np.abs(columns)
