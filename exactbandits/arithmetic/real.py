"""Real numbers with proven bounds, decided comparisons and proved ties."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import Any, TypeVar, overload

from flint import arb, fmpz

from exactbandits.arithmetic import spelling, ties
from exactbandits.arithmetic.balls import endpoints, precisions, working_precision
from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.decimals import nearest_float, to_decimal
from exactbandits.arithmetic.errors import BadInput, Unsupported, require_within
from exactbandits.arithmetic.expressions import (
    Computed,
    Node,
    Pi,
    Product,
    Term,
    call,
    descendants,
    enclose,
    linear,
    product,
    size_of,
    split,
)
from exactbandits.arithmetic.matrices import ONE, ZERO
from exactbandits.arithmetic.numbers import Number, rational, rational_text, whole_number

MAX_PROVEN_DIGITS = 100_000
MAX_EXTRA_PRECISION = 2**14  # bits, beyond the digits asked for and eight times the longest input

_TIE_PRECISION = 256
_GUESS_PRECISION = 4096

_Rounded = TypeVar("_Rounded", int, float)


class Real:
    """An exact real number.

    Comparisons refine until they decide, and a tie is proved or raises Undecided: it is never assumed.
    Reals are not hashable, because equal ones can be written in too many ways.

    >>> log(6) == log(2) + log(3), sqrt(2) + sqrt(3) == sqrt(5 + 2 * sqrt(6)), exp(pi) > pi ** exp(1)
    (True, True, True)
    >>> print(sqrt(3) / 2)
    sqrt(3)/2 ≈ 0.866025403784
    """

    def __init__(self, value: "Number | Node" = 0) -> None:
        self.term: Term = value if isinstance(value, Node) else _term(value)

    @staticmethod
    def from_ball(compute: Callable[[], arb], closed_form: "Callable[[], Real | None] | None" = None) -> "Real":
        """Wrap a routine that encloses a number at the working precision, ever tighter as that grows.

        `closed_form` is called at most once, when a tie or a formula needs it, and returns a proven equal or None.
        The result pickles if both routines do.
        """
        return Real(Computed(compute, closed_form))

    def ball(self) -> arb:
        """Enclose the number at the working precision. Call it inside `working_precision`."""
        return enclose(self.term)

    def _refinements(self, start: int, question: str) -> Iterator[int]:
        return precisions(start, start + MAX_EXTRA_PRECISION + 8 * size_of(self.term), question)

    def sign(self) -> int:
        """Return −1, 0 or 1."""
        if isinstance(self.term, Fraction):
            return (self.term > 0) - (self.term < 0)
        for bits in self._refinements(64, "whether two numbers are equal"):
            with working_precision(bits):
                ball = self.ball()
            if ball > 0 or ball < 0:
                return 1 if ball > 0 else -1
            if ball.is_zero() or (bits == _TIE_PRECISION and ties.proves_zero(self.term)):
                break
        return 0

    @cached_property
    def rational(self) -> Fraction | None:
        """The value, if it is known to be rational."""
        if isinstance(self.term, Fraction):
            return self.term
        if (constant := ties.expanded_constant(self.term)) is not None:
            return constant
        if any(isinstance(node, Computed) and node.closed_form() is None for node in descendants(self.term)):
            return None  # it did not cancel, so no guess could be proved
        bits = min(_TIE_PRECISION + 4 * size_of(self.term), _GUESS_PRECISION)  # long inputs give long rationals
        with working_precision(bits):
            ball = self.ball()
            if not abs(ball) < 2**bits:
                return None
            lower, upper = endpoints(ball + arb(0, arb(2) ** -bits))
        guess = ZERO if lower <= 0 <= upper else lower.limit_denominator(2 ** (bits // 3))
        difference = (self - guess).term
        is_proved = lower <= guess <= upper and isinstance(difference, Node) and ties.proves_zero(difference)
        return guess if is_proved else None

    def decimal_bounds(self, digits: int = 30) -> tuple[Decimal, Decimal]:
        """Return proven bounds at most 10^(1 − digits) · |value| apart."""
        digits = read_digits(digits)
        if self.sign() == 0:
            return Decimal(0), Decimal(0)
        wanted = bits_for(digits)
        for bits in self._refinements(wanted + 20, f"the value to {digits} digits"):
            with working_precision(bits):
                ball = self.ball()
                if ball.is_finite() and ball.rel_accuracy_bits() >= wanted:
                    lower, upper = (self.term,) * 2 if isinstance(self.term, Fraction) else endpoints(ball)
                    break
        return to_decimal(lower, digits + 1, math.floor), to_decimal(upper, digits + 1, math.ceil)

    def bounds(self, digits: int = 30) -> tuple[Fraction, Fraction]:
        """Return `decimal_bounds` as Fractions."""
        lower, upper = self.decimal_bounds(digits)
        return Fraction(lower), Fraction(upper)

    def _rounded(self, rounding: Callable[[Fraction], _Rounded], widen: Callable[[arb], arb] = arb) -> _Rounded:
        """Apply a monotone rounding, which both ends of a narrow ball agree on unless the value is at a step."""
        if isinstance(self.term, Fraction):
            return rounding(self.term)
        for bits in self._refinements(64, "a rounding"):
            with working_precision(bits):
                ball = widen(self.ball())
                ends = list(map(rounding, endpoints(ball))) if ball.is_finite() else []
            if ends and ends[0] == ends[1]:
                break
            if bits == _TIE_PRECISION and self.rational is not None:
                return rounding(self.rational)
        return ends[0]

    def __float__(self) -> float:
        return self._rounded(nearest_float, _within_float_range) or self.sign() * 0.0

    def __floor__(self) -> int:
        return self._rounded(math.floor)

    def __ceil__(self) -> int:
        return self._rounded(math.ceil)

    def __trunc__(self) -> int:
        return self._rounded(math.trunc)

    __int__ = __trunc__

    @overload
    def __round__(self, ndigits: None = None) -> int: ...

    @overload
    def __round__(self, ndigits: int) -> Fraction: ...

    def __round__(self, ndigits: int | None = None) -> int | Fraction:
        """Round as a Fraction does: ties go to the even neighbour, and `ndigits` decimal places give a Fraction."""
        if ndigits is None:
            return self._rounded(round)
        places = operator.index(ndigits)
        require_within("the number of decimal places", abs(places), MAX_PROVEN_DIGITS)
        unit = Fraction(10) ** -places
        return round(self / unit) * unit

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __add__(self, other: Number) -> "Real":
        return Real(linear([(self.term, ONE), (_term(other), ONE)]))

    def __sub__(self, other: Number) -> "Real":
        return Real(linear([(self.term, ONE), (_term(other), -ONE)]))

    def __rsub__(self, other: Number) -> "Real":
        return Real(other) - self

    def __mul__(self, other: Number) -> "Real":
        factor = _term(other)
        if isinstance(factor, Fraction):
            return Real(linear([(self.term, factor)]))
        return Real(product([(self.term, ONE), (factor, ONE)]))

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Number) -> "Real":
        return self * Real(other) ** -1

    def __rtruediv__(self, other: Number) -> "Real":
        return Real(other) / self

    def __neg__(self) -> "Real":
        return self * -1

    def __abs__(self) -> "Real":
        return self * self.sign()

    def __pow__(self, power: Number) -> "Real":
        exponent = _term(power)
        if isinstance(exponent, Fraction) and exponent.denominator == 1 and exponent >= 0:
            return Real(product([(self.term, exponent)]))
        sign = self.sign()
        if sign == 0:
            if Real(exponent) < 0:
                raise ZeroDivisionError("division by a Real that is zero")
            return Real(0 if Real(exponent) else 1)
        if sign < 0 and (isinstance(exponent, Node) or exponent.denominator != 1):
            raise BadInput(f"{self} is negative, so its power {Real(exponent)} is not a real number")
        return exp(log(self) * power) if isinstance(exponent, Node) else Real(product([(self.term, exponent)]))

    def __rpow__(self, base: Number) -> "Real":
        # Before Python 3.13 a Fraction arrives here already rounded to a float.
        if isinstance(base, float) and not base.is_integer():
            raise BadInput(f"the base {base} may have been rounded: write Real(base) ** exponent")
        return Real(base) ** self

    def _compare(self, other: object, relation: Callable[[Any, Any], bool]) -> bool:
        if isinstance(other, float) and not math.isfinite(other):
            return relation(0, other)
        if isinstance(other, str) or not hasattr(other, "__float__"):
            return NotImplemented  # type: ignore[no-any-return]
        return relation((self - other).sign(), 0)

    def __eq__(self, other: object) -> bool:
        return self._compare(other, operator.eq)

    def __lt__(self, other: Number) -> bool:
        return self._compare(other, operator.lt)

    def __le__(self, other: Number) -> bool:
        return self._compare(other, operator.le)

    def __gt__(self, other: Number) -> bool:
        return self._compare(other, operator.gt)

    def __ge__(self, other: Number) -> bool:
        return self._compare(other, operator.ge)

    @property
    def closed_form(self) -> str | None:
        """A formula in sympy's syntax, if one is known."""
        return spelling.to_text(self.term if self.rational is None else self.rational)

    def to_sympy(self) -> Any:
        """Return the closed form as a sympy expression."""
        expression = spelling.to_sympy(self.term)
        if expression is None:
            raise Unsupported(f"{self} has no known closed form: use bounds(digits)")
        return expression

    _sympy_ = to_sympy

    def approximation(self, digits: int = 12) -> str:
        """Spell the value with `digits` significant digits, within one unit of the last."""
        lower, _ = self.decimal_bounds(digits + 3)
        return f"{Context(digits, ROUND_HALF_EVEN, MIN_EMIN, MAX_EMAX, traps=[]).plus(lower):g}"

    def __str__(self) -> str:
        if self.rational is not None:
            return rational_text(self.rational)
        formula = self.closed_form
        return f"{formula} ≈ {self.approximation()}" if formula and len(formula) <= 60 else f"≈ {self.approximation()}"

    def __repr__(self) -> str:
        return f"Real({self})"

    def _repr_latex_(self) -> str:
        import sympy

        if self.rational is not None:
            return f"${sympy.latex(spelling.to_sympy(self.rational))}$"
        formula = sympy.latex(self.to_sympy()) if 0 < len(self.closed_form or "") < 300 else ""
        return rf"${formula} \approx {sympy.latex(sympy.Float(self.approximation(), 12))}$"


def read_digits(digits: int) -> int:
    """Check a number of digits to be proved."""
    count = whole_number(digits, "digits", 1)
    require_within("the number of digits", count, MAX_PROVEN_DIGITS)
    return count


def bits_for(digits: int) -> int:
    """Return a relative accuracy in bits that settles so many decimal digits, with two to spare."""
    return 10 * (digits + 2) // 3


def _term(value: Number) -> Term:
    return value.term if isinstance(value, Real) else rational(value)


def _within_float_range(ball: arb) -> arb:
    """Replace a ball by one that rounds to the same floats, and whose ends are not too long to write as fractions."""
    edge = arb(2) ** 1100
    if abs(ball) > edge:
        return edge if ball > 0 else -edge
    if not abs(ball) < edge * edge:
        return arb.nan()
    return arb(0) if abs(ball) < 1 / edge else ball


pi = Real(Pi())


def real_sum(terms: Iterable[Number]) -> Real:
    """Add many numbers at once, in linear time."""
    return Real(linear((_term(term), ONE) for term in terms))


def sqrt(value: Number) -> Real:
    """Return the nonnegative square root."""
    term = _term(value)
    if isinstance(term, Fraction) and term > 0 and size_of(term) <= 20:  # short enough to factor, for a tidy formula
        radicand = term.numerator * term.denominator
        outside = math.prod(int(prime) ** (power // 2) for prime, power in fmpz(radicand).factor())
        return Real(radicand // outside**2) ** Fraction(1, 2) * Fraction(outside, term.denominator)
    return Real(value) ** Fraction(1, 2)


def log(value: Number) -> Real:
    """Return the natural logarithm."""
    term = _term(value)
    if Real(term).sign() <= 0:
        raise BadInput(f"{Real(term)} is not positive, so it has no logarithm")
    weight, rest = split(term)
    if isinstance(rest, Node) and weight > 0 and weight != 1:
        return log(weight) + log(Real(rest))
    if isinstance(term, Product) and all(Real(base) > 0 for base, _ in term.parts):
        return real_sum(log(Real(base)) * exponent for base, exponent in term.parts)
    return Real(0) if term == 1 else Real(call("log", term, undoes="exp"))


def exp(value: Number) -> Real:
    """Return e to the power `value`."""
    term = _term(value)
    return Real(1) if term == 0 else Real(call("exp", term, undoes="log"))
