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
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Doubles: TypeAlias = NDArray[np.float64]

_EXPONENT = 299
_RADIUS = 2.0**-30  # enough for sums of a million terms


def double(numerator: int, denominator: int) -> float:
    """Round a quotient correctly, or give NaN outside the safe range."""
    if not numerator:
        return 0.0
    return numerator / denominator if abs(numerator.bit_length() - denominator.bit_length()) < _EXPONENT else math.nan


def quotients(rows: Sequence[Sequence[int]], denominators: Sequence[int]) -> Doubles:
    """Round rows of integers, each over its own denominator."""
    return np.array([[double(entry, d) for entry in row] for row, d in zip(rows, denominators, strict=True)])


def doubles(rows: Sequence[Sequence[Fraction | int]], columns: int) -> Doubles:
    entries = [double(*entry.as_integer_ratio()) for row in rows for entry in row]
    return np.array(entries, dtype=np.float64).reshape(len(rows), columns)


def below(value: Fraction) -> float:
    """Return a double that is at most the nonnegative value."""
    return double(*value.as_integer_ratio()) * (1 - _RADIUS)


def above(value: Fraction) -> float:
    """Return a double that is at least the nonnegative value."""
    return double(*value.as_integer_ratio()) * (1 + _RADIUS)


def products(left: Doubles, right: Doubles) -> tuple[Doubles, Doubles]:
    """Return the midpoint and radius of the dot product of each row of left with each row of right."""
    columns = right.swapaxes(-1, -2)
    return left @ columns, (np.abs(left) * _RADIUS) @ np.abs(columns)
