"""Rounding rationals to decimals and floats."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import fmpq

from exactbandits.arithmetic.matrices import to_fmpq
from exactbandits.arithmetic.numbers import rational_text


def to_decimal(value: Fraction, digits: int, rounding: Callable[[Any], Any] = round) -> Decimal:
    """Round to `digits` significant digits: to the nearest, or with `math.floor` or `math.ceil`."""
    if value == 0:
        return Decimal(0)
    bits = value.numerator.bit_length() - value.denominator.bit_length()
    exponent = math.floor((bits - 1) * math.log10(2)) - digits  # an underestimate, corrected below
    scaled = to_fmpq(value) / fmpq(10) ** exponent  # Python's own gcd takes minutes at a million digits
    while abs(scaled) >= 10**digits:
        scaled, exponent = scaled / 10, exponent + 1
    return Decimal(f"{rational_text(int(rounding(scaled)))}e{exponent}")


def nearest_float(value: Fraction) -> float:
    """Round correctly, to infinity where the value overflows."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
