"""Rounding rationals to decimals and floats."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from exactbandits.arithmetic.numbers import rational_text


def to_decimal(value: Fraction, digits: int, rounding: Callable[[Fraction], int] = round) -> Decimal:
    """Round to `digits` significant digits: to the nearest, or with `math.floor` or `math.ceil`."""
    if value == 0:
        return Decimal(0)
    bits = value.numerator.bit_length() - value.denominator.bit_length()
    exponent = math.floor((bits - 1) * math.log10(2)) - digits  # an underestimate, corrected below
    scaled = value / Fraction(10) ** exponent
    while abs(scaled) >= 10**digits:
        scaled, exponent = scaled / 10, exponent + 1
    return Decimal(f"{rational_text(rounding(scaled))}e{exponent}")


def nearest_float(value: Fraction) -> float:
    """Round correctly, to infinity where the value overflows."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
