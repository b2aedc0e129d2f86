"""The real roots of rational polynomials."""

from fractions import Fraction

from flint import fmpz_poly

from exactbandits.arithmetic.balls import working_precision
from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.expressions import (
    Root,
    isolated_real_roots,
)
from exactbandits.arithmetic.matrices import primitive
from exactbandits.arithmetic.numbers import VectorLike, vector
from exactbandits.arithmetic.real import Real, sqrt

MAX_DEGREE = 1_000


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
