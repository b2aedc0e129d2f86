"""Rational functions of one variable, and the algebraic numbers where they vanish or have poles."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any, TypeAlias

from flint import arb_poly, fmpq_poly, fmpz_poly

from exactbandits.arithmetic.balls import endpoints, working_precision
from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput, Unsupported, require_within
from exactbandits.arithmetic.matrices import ZERO, to_fmpq, to_fraction
from exactbandits.arithmetic.numbers import rational
from exactbandits.arithmetic.real import Real, real_sum
from exactbandits.arithmetic.roots import real_roots

MAX_FORMULA_DEGREE = 200

_QUICK_BITS = 64

Operand: TypeAlias = "RationalFunction | Fraction | int"


@dataclass(frozen=True)
class Algebraic:
    """A real root of an irreducible integer polynomial (constant first), by position. Equal numbers are equal here."""

    polynomial: tuple[int, ...]
    position: int
    value: Real = field(compare=False)

    @staticmethod
    def of(number: Fraction) -> "Algebraic":
        return Algebraic((-number.numerator, number.denominator), 0, Real(number))

    def __lt__(self, other: "Algebraic") -> bool:
        (low, high), (other_low, other_high) = self._enclosure, other._enclosure
        return high < other_low or (low <= other_high and self != other and self.value < other.value)

    @cached_property
    def _enclosure(self) -> tuple[Fraction, Fraction]:
        """Bounds that settle nearly every comparison, far more cheaply than subtracting Reals."""
        with working_precision(_QUICK_BITS):
            return endpoints(self.value.ball())


def rational_between(low: Algebraic | None, high: Algebraic | None) -> Fraction:
    """Return a short rational strictly between two numbers. None stands for no bound."""
    if low is None:
        return Fraction(0 if high is None else math.floor(high.value) - 1)
    denominator = 1
    while True:
        candidate = Fraction(math.floor(low.value * denominator) + 1, denominator)
        if high is None or high.value > candidate:
            return candidate
        denominator *= 2 + denominator // 16


class RationalFunction:
    """A quotient of polynomials with rational coefficients, in lowest terms with a monic denominator.

    Each part is an `fmpq_poly`, a list of coefficients with the constant first, or a number.
    """

    def __init__(self, numerator: Any = 0, denominator: Any = 1) -> None:
        top, bottom = _polynomial(numerator), _polynomial(denominator)
        if bottom.is_zero():
            raise BadInput("a formula divides by zero")
        shared = top.gcd(bottom) * bottom.leading_coefficient()
        self.numerator: fmpq_poly = top // shared
        self.denominator: fmpq_poly = bottom // shared
        require_within("the degree of a formula", self.degree, MAX_FORMULA_DEGREE)

    @staticmethod
    def from_sympy(expression: Any, symbol: Any) -> "RationalFunction":
        """Read a number, or a sympy expression built from `symbol` and rationals by + − × ÷ and whole powers."""
        if not hasattr(expression, "is_Add") or expression.is_Rational or expression.is_Float:
            return RationalFunction(rational(expression))
        if expression == symbol:
            return RationalFunction([0, 1])
        if expression.is_Add or expression.is_Mul:
            parts = (RationalFunction.from_sympy(part, symbol) for part in expression.args)
            return reduce(add if expression.is_Add else mul, parts)
        if expression.is_Pow and expression.exp.is_Integer:
            return RationalFunction.from_sympy(expression.base, symbol) ** int(expression.exp)
        raise Unsupported(
            f"{expression} is not a rational function of {symbol} with rational coefficients. "
            "Give other symbols values, or change the parameter so that no root or other function remains."
        )

    def to_sympy(self, symbol: Any) -> Any:
        import sympy

        def spelled(polynomial: fmpq_poly) -> Any:
            return sympy.Add(*(sympy.Rational(c) * symbol**k for k, c in enumerate(_coefficients(polynomial))))

        if self.denominator.degree() == 0:
            return spelled(self.numerator)
        common = math.lcm(int(self.numerator.denom()), int(self.denominator.denom()))
        return sympy.factor_terms(spelled(self.numerator * common) / spelled(self.denominator * common))

    @property
    def degree(self) -> int:
        return int(max(self.numerator.degree(), self.denominator.degree()))

    def zeros(self) -> list[Algebraic]:
        """The real zeros, in no order. The zero function has none."""
        return roots(self.numerator)

    def poles(self) -> list[Algebraic]:
        return roots(self.denominator)

    def reduced_at(self, point: Algebraic) -> "RationalFunction | None":
        """Return the one polynomial of lower degree than the point's that has this value there, or None at a pole."""
        modulus = fmpq_poly(list(point.polynomial))
        shared, inverse, _ = self.denominator.xgcd(modulus)
        return None if shared.degree() else RationalFunction(self.numerator * inverse % modulus)

    def at(self, point: Algebraic) -> Real:
        reduced = self.reduced_at(point)
        if reduced is None:
            raise BadInput(f"a formula divides by zero at {point.value}")
        return real_sum(point.value**k * c for k, c in enumerate(_coefficients(reduced.numerator)))

    def __call__(self, point: Fraction) -> Fraction:
        return to_fraction(self.numerator(to_fmpq(point)) / self.denominator(to_fmpq(point)))

    def sign_at(self, point: Algebraic | Fraction) -> int:
        if isinstance(point, Algebraic):
            with working_precision(_QUICK_BITS):
                x = point.value.ball()
                ball = arb_poly(self.numerator)(x) * arb_poly(self.denominator)(x)
            return 1 if ball > 0 else -1 if ball < 0 else self.at(point).sign()
        value = self(point)
        return (value > 0) - (value < 0)

    def __add__(self, other: Operand) -> "RationalFunction":
        b = _function(other)
        return RationalFunction(
            self.numerator * b.denominator + b.numerator * self.denominator, self.denominator * b.denominator
        )

    def __mul__(self, other: Operand) -> "RationalFunction":
        b = _function(other)
        return RationalFunction(self.numerator * b.numerator, self.denominator * b.denominator)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "RationalFunction":
        return self * -1

    def __sub__(self, other: Operand) -> "RationalFunction":
        return self + -other

    def __rsub__(self, other: Operand) -> "RationalFunction":
        return -self + other

    def __truediv__(self, other: Operand) -> "RationalFunction":
        return self * _function(other) ** -1

    def __rtruediv__(self, other: Operand) -> "RationalFunction":
        return self**-1 * other

    def __pow__(self, power: int) -> "RationalFunction":
        require_within("the degree of a formula", abs(power) * max(self.degree, 1), MAX_FORMULA_DEGREE)
        top, bottom = (self.numerator, self.denominator) if power >= 0 else (self.denominator, self.numerator)
        return RationalFunction(top ** abs(power), bottom ** abs(power))

    def __bool__(self) -> bool:
        return not self.numerator.is_zero()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RationalFunction | Fraction | int):
            return NotImplemented
        b = _function(other)
        return bool(self.numerator == b.numerator and self.denominator == b.denominator)

    def __reduce__(self) -> tuple[Any, ...]:
        return RationalFunction, (_coefficients(self.numerator), _coefficients(self.denominator))

    def __hash__(self) -> int:
        return hash(self.__reduce__() if self.degree else self(ZERO))

    def __repr__(self) -> str:
        return f"({self.numerator})/({self.denominator})"


def roots(polynomial: fmpq_poly) -> list[Algebraic]:
    """Return the distinct real roots, in no order."""
    if polynomial.degree() < 1:
        return []
    factors = fmpz_poly(polynomial.numer()).factor()[1]
    return [root for factor, _ in factors for root in _roots_of_factor(tuple(map(int, factor.coeffs())))]


@lru_cache(1024)
def _roots_of_factor(coefficients: tuple[int, ...]) -> tuple[Algebraic, ...]:
    return tuple(Algebraic(coefficients, i, value) for i, value in enumerate(real_roots(coefficients)))


def _function(value: Operand) -> RationalFunction:
    return value if isinstance(value, RationalFunction) else RationalFunction(value)


def _polynomial(value: Any) -> fmpq_poly:
    if isinstance(value, fmpq_poly | fmpz_poly):
        return fmpq_poly(value)
    return fmpq_poly([to_fmpq(rational(c)) for c in (value if isinstance(value, list | tuple) else [value])])


def _coefficients(polynomial: fmpq_poly) -> tuple[Fraction, ...]:
    return tuple(map(to_fraction, polynomial.coeffs()))
