"""The trigonometric functions and Euler's gamma function, of Reals."""

import math
from fractions import Fraction

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.expressions import (
    Node,
    call,
    split,
)
from exactbandits.arithmetic.numbers import Number
from exactbandits.arithmetic.real import Real, pi, sqrt

# The angles of the first quadrant whose squared sine is rational, as multiples of π.
_ARCSINES = {Fraction(k, 4): Fraction(twelfths, 12) for k, twelfths in enumerate([0, 2, 3, 4, 6])}


def sin(angle: Number) -> Real:
    """Return the sine of an angle in radians."""
    term = Real(angle).term
    half_turns, rest = split(term)
    if term == 0 or (rest is pi.term and (12 * half_turns).denominator == 1 and half_turns.denominator != 12):
        folded = min(half_turns % 1, -half_turns % 1)
        [square] = [square for square, known in _ARCSINES.items() if known == folded]
        return sqrt(square) * (1 if half_turns % 2 < 1 else -1)
    return Real(call("sin", term, undoes="asin"))


def cos(angle: Number) -> Real:
    """Return the cosine of an angle in radians."""
    return sin(pi / 2 - angle)


def tan(angle: Number) -> Real:
    """Return the tangent of an angle in radians."""
    return sin(angle) / cos(angle)


def asin(value: Number) -> Real:
    """Return the angle in [−π/2, π/2] with this sine."""
    sine = Real(value)
    if abs(sine) > 1:
        raise BadInput(f"{sine} is outside [-1, 1], so it is not a sine")
    square = (sine**2).rational
    if square is not None and square in _ARCSINES:
        return pi * _ARCSINES[square] * sine.sign()
    return Real(call("asin", sine.term))


def atan(value: Number) -> Real:
    """Return the angle in (−π/2, π/2) with this tangent."""
    return asin(Real(value) / sqrt(1 + Real(value) ** 2))


def gamma(value: Number) -> Real:
    """Return Euler's gamma function of a positive number."""
    term = Real(value).term
    if Real(term).sign() <= 0:
        raise BadInput(f"gamma needs a positive number, not {Real(term)}")
    if isinstance(term, Node) or term > 1000:
        return Real(call("gamma", term))
    steps = math.ceil(term) - 1
    start = term - steps
    first = Real(1) if start == 1 else sqrt(pi) if 2 * start == 1 else Real(call("gamma", start))
    return first * math.prod(start + k for k in range(steps))
