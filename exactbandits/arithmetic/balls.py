"""Safe use of FLINT's balls.

An undecided comparison of balls is False, so `not a < b` never means `a >= b`.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from flint import arb, ctx, fmpq

from exactbandits.arithmetic.errors import Undecided, require_within

MAX_PRECISION = 2**22
MAX_BINARY_EXPONENT = 2**24

_precision_lock = threading.RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Set the precision of ball arithmetic. It is global to the process, so threads take turns."""
    require_within("the working precision in bits", bits, MAX_PRECISION)
    with _precision_lock:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


def precisions(start: int = 64, limit: int = MAX_PRECISION, question: str = "a comparison") -> Iterator[int]:
    """Yield doubling precisions. A loop that exhausts them raises Undecided."""
    limit = min(limit, MAX_PRECISION)
    bits = start
    while bits < limit:
        yield bits
        bits *= 2
    yield limit
    raise Undecided(f"{question} is still undecided at {limit:,} bits")


def to_arb(value: Fraction | int) -> arb:
    """Enclose a rational at the working precision."""
    return arb(fmpq(value.numerator, value.denominator))


def endpoints(ball: arb) -> tuple[Fraction, Fraction]:
    """Return rational bounds on a finite ball, rounded outwards to the working precision."""
    return _dyadic(ball.lower()), _dyadic(ball.upper())


def _dyadic(point: arb) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    require_within("the binary exponent of a result", abs(exponent), MAX_BINARY_EXPONENT)
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)
