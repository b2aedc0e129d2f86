"""Real numbers with proven bounds, decided comparisons and proved ties."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import Any, overload

from flint import arb, fmpz, fmpz_poly

from exactbandits.arithmetic import spelling, ties
from exactbandits.arithmetic.balls import endpoints, precisions, working_precision
from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.decimals import nearest_float, to_decimal
from exactbandits.arithmetic.errors import BadInput, Unsupported, require_within
from exactbandits.arithmetic.expressions import (
    Call,
    Computed,
    Node,
    Pi,
    Product,
    Root,
    Term,
    descendants,
    enclose,
    isolated_real_roots,
    linear,
    product,
    size_of,
    split,
)
from exactbandits.arithmetic.matrices import ONE, ZERO, primitive
from exactbandits.arithmetic.numbers import Number, VectorLike, rational, rational_text, vector, whole_number

MAX_PROVEN_DIGITS = 100_000
MAX_EXTRA_PRECISION = 2**14  # bits, beyond the digits asked for and eight times the longest input
MAX_DEGREE = 1_000

_TIE_PRECISION = 256
_GUESS_PRECISION = 4096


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
        digits = whole_number(digits, "digits", 1)
        require_within("the number of digits", digits, MAX_PROVEN_DIGITS)
        if self.sign() == 0:
            return Decimal(0), Decimal(0)
        wanted = 10 * (digits + 2) // 3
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

    def _rounded(self, rounding: Callable[[Fraction], Any], widen: Callable[[arb], arb] = arb) -> Any:
        """Apply a monotone rounding, which both ends of a narrow ball agree on unless the value is at a step."""
        if isinstance(self.term, Fraction):
            return rounding(self.term)
        for bits in self._refinements(64, "a rounding"):
            with working_precision(bits):
                ball = widen(self.ball())
                results = list(map(rounding, endpoints(ball))) if ball.is_finite() else None
            if results and results[0] == results[1]:
                break
            if bits == _TIE_PRECISION and self.rational is not None:
                return rounding(self.rational)
        return results and results[0]

    def __float__(self) -> float:
        return float(self._rounded(nearest_float, _within_float_range)) or self.sign() * 0.0

    def __floor__(self) -> int:
        return int(self._rounded(math.floor))

    def __ceil__(self) -> int:
        return int(self._rounded(math.ceil))

    def __trunc__(self) -> int:
        return int(self._rounded(math.trunc))

    __int__ = __trunc__

    @overload
    def __round__(self, ndigits: None = None) -> int: ...

    @overload
    def __round__(self, ndigits: int) -> Fraction: ...

    def __round__(self, ndigits: int | None = None) -> int | Fraction:
        """Round as a Fraction does: ties go to the even neighbour, and `ndigits` decimal places give a Fraction."""
        if ndigits is None:
            return int(self._rounded(round))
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
        formula = sympy.latex(self.to_sympy()) if len(self.closed_form or "") in range(1, 300) else ""
        return rf"${formula} \approx {sympy.latex(sympy.Float(self.approximation(), 12))}$"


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
    return Real(0) if term == 1 else _call("log", term, undoes="exp")


def exp(value: Number) -> Real:
    """Return e to the power `value`."""
    term = _term(value)
    return Real(1) if term == 0 else _call("exp", term, undoes="log")


def sin(angle: Number) -> Real:
    """Return the sine of an angle in radians."""
    term = _term(angle)
    half_turns, rest = split(term)
    if term == 0 or (rest is pi.term and (12 * half_turns).denominator == 1 and half_turns.denominator != 12):
        folded = min(half_turns % 1, -half_turns % 1)
        [square] = [square for square, known in _ARCSINES.items() if known == folded]
        return sqrt(square) * (1 if half_turns % 2 < 1 else -1)
    return _call("sin", term, undoes="asin")


def cos(angle: Number) -> Real:
    """Return the cosine of an angle in radians."""
    return sin(pi / 2 - angle)


def tan(angle: Number) -> Real:
    """Return the tangent of an angle in radians."""
    return sin(angle) / cos(angle)


# The angles of the first quadrant whose squared sine is rational, as multiples of π.
_ARCSINES = {Fraction(k, 4): Fraction(twelfths, 12) for k, twelfths in enumerate([0, 2, 3, 4, 6])}


def asin(value: Number) -> Real:
    """Return the angle in [−π/2, π/2] with this sine."""
    sine = Real(value)
    if abs(sine) > 1:
        raise BadInput(f"{sine} is outside [-1, 1], so it is not a sine")
    square = (sine**2).rational
    if square is not None and square in _ARCSINES:
        return pi * _ARCSINES[square] * sine.sign()
    return _call("asin", sine.term)


def atan(value: Number) -> Real:
    """Return the angle in (−π/2, π/2) with this tangent."""
    return asin(Real(value) / sqrt(1 + Real(value) ** 2))


def gamma(value: Number) -> Real:
    """Return Euler's gamma function of a positive number."""
    term = _term(value)
    if Real(term).sign() <= 0:
        raise BadInput(f"gamma needs a positive number, not {Real(term)}")
    if isinstance(term, Node) or term > 1000:
        return _call("gamma", term)
    steps = math.ceil(term) - 1
    start = term - steps
    first = Real(1) if start == 1 else sqrt(pi) if 2 * start == 1 else _call("gamma", start)
    return first * math.prod(start + k for k in range(steps))


def _call(name: str, argument: Term, undoes: str | None = None) -> Real:
    is_undone = isinstance(argument, Call) and argument.parts[0] == undoes
    return Real(argument.parts[1] if isinstance(argument, Call) and is_undone else Call(name, argument))


def real_roots(coefficients: VectorLike) -> list[Real]:
    """Return a rational polynomial's real roots in increasing order, with multiplicity. The constant comes first.

    >>> [root.closed_form for root in real_roots([0, -2, 0, 1])]
    ['-sqrt(2)', '0', 'sqrt(2)']
    """
    polynomial = fmpz_poly(list(primitive(vector(coefficients, "the coefficients"))))
    if polynomial.is_zero():
        raise BadInput("every number is a root of the zero polynomial")
    require_within("the degree of a polynomial", polynomial.degree(), MAX_DEGREE)
    roots: list[Real] = []
    for factor, multiplicity in polynomial.factor()[1]:
        roots += _irreducible_roots(tuple(map(int, factor.coeffs()))) * multiplicity
    return sorted(roots)


def _irreducible_roots(coefficients: tuple[int, ...]) -> list[Real]:
    if len(coefficients) == 2:
        return [Real(Fraction(-coefficients[0], coefficients[1]))]
    if len(coefficients) == 3:
        c, b, a = coefficients
        centre = Fraction(-b, 2 * a)
        square = centre**2 - Fraction(c, a)
        return [centre - sqrt(square), centre + sqrt(square)] if square > 0 else []
    with working_precision(64):
        count = len(isolated_real_roots(coefficients))
    return [Real(Root(coefficients, position)) for position in range(count)]
