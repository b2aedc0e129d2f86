"""Linear algebra on tuples of Fractions, done by FLINT.

Nothing here validates: callers read their input once, with `numbers.vector` and `numbers.matrix`.
A matrix without rows does not know its width, so some functions take `columns`.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import TypeAlias, TypeVar

from flint import fmpq, fmpq_mat, fmpz_mat

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.numbers import Matrix, Vector, lowest_terms

Row: TypeAlias = Sequence[Fraction | int]
Rows: TypeAlias = Sequence[Row]

_Entry = TypeVar("_Entry")

ZERO, ONE = Fraction(0), Fraction(1)


def to_fmpq(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def to_fraction(value: fmpq) -> Fraction:
    return lowest_terms(int(value.p), int(value.q))


def to_fmpq_mat(rows: Rows, columns: int | None = None) -> fmpq_mat:
    entries = [fmpq(x.numerator, x.denominator) for row in rows for x in row]
    return fmpq_mat(len(rows), len(rows[0]) if columns is None else columns, entries)


def from_fmpq_mat(source: fmpq_mat) -> Matrix:
    return tuple(tuple(map(to_fraction, row)) for row in source.tolist())


def over_common_denominator(row: Row) -> tuple[list[int], int]:
    """Write a row as integers over their least common denominator."""
    ratios = [x.as_integer_ratio() for x in row]
    common = lcm(*[d for _, d in ratios])
    return [n * (common // d) for n, d in ratios], common


def fractions(row: Iterable[int], denominator: int) -> Vector:
    """Divide a row of integers by a positive one, which undoes `over_common_denominator`."""
    return tuple([lowest_terms(x // (g := gcd(x, denominator)), denominator // g) if x else ZERO for x in row])


def coprime(row: Sequence[int]) -> tuple[int, ...]:
    """Divide a row by the gcd of its entries, keeping their signs."""
    divisor = gcd(*row)
    return tuple([x // divisor for x in row]) if divisor > 1 else tuple(row)


def primitive(row: Row) -> tuple[int, ...]:
    """Scale a row by a positive number into coprime integers."""
    return coprime(over_common_denominator(row)[0])


def in_rows(entries: Sequence[_Entry], width: int) -> list[tuple[_Entry, ...]]:
    """Cut a flat list into rows of a positive width."""
    return [tuple(entries[start : start + width]) for start in range(0, len(entries), width)]


def zeros(length: int) -> Vector:
    return (ZERO,) * length


def unit(length: int, position: int) -> Vector:
    return (*zeros(position), ONE, *zeros(length - position - 1))


def identity(size: int) -> Matrix:
    return tuple(unit(size, i) for i in range(size))


def dot(a: Row, b: Row) -> Fraction:
    # One reduction at the end is several times cheaper than one for each term.
    numerator, denominator = 0, 1
    for x, y in zip(a, b, strict=True):
        if product := x.numerator * y.numerator:
            divisor = x.denominator * y.denominator
            shared = gcd(denominator, divisor)
            numerator = numerator * (divisor // shared) + product * (denominator // shared)
            denominator *= divisor // shared
    return Fraction(numerator, denominator)


def add(a: Sequence[Fraction], b: Row) -> Vector:
    return tuple(x + y for x, y in zip(a, b, strict=True))


def subtract(a: Sequence[Fraction], b: Row) -> Vector:
    return tuple(x - y for x, y in zip(a, b, strict=True))


def scale(factor: Fraction | int, row: Iterable[Fraction]) -> Vector:
    return tuple(x * factor for x in row)


def combine(weights: Row, rows: Rows) -> Vector:
    """Return Σ weights[i] · rows[i]."""
    return tuple(dot(weights, column) for column in zip(*rows, strict=True))


def apply(rows: Rows, point: Row) -> Vector:
    return tuple(dot(row, point) for row in rows)


def multiply(a: Rows, b: Rows) -> Matrix:
    return from_fmpq_mat(to_fmpq_mat(a, len(b)) * to_fmpq_mat(b, len(b[0]) if b else 0))


def transpose(rows: Sequence[Sequence[Fraction]], columns: int = 0) -> Matrix:
    return tuple(zip(*rows, strict=True)) if rows else ((),) * columns


def row_reduce(rows: Rows, columns: int) -> tuple[Matrix, tuple[int, ...]]:
    """Return the nonzero rows of the reduced echelon form, and their pivot columns."""
    if not rows or not columns:
        return (), ()
    echelon, count = to_fmpq_mat(rows, columns).rref()
    reduced = tuple(tuple(map(to_fraction, row)) for row in echelon.tolist()[:count])
    return reduced, tuple(next(j for j, x in enumerate(row) if x) for row in reduced)


def rank(rows: Rows) -> int:
    return int(fmpz_mat([over_common_denominator(row)[0] for row in rows]).rank()) if rows else 0


def kernel(rows: Rows, columns: int) -> Matrix:
    """Return a basis of the vectors that every row annihilates, one for each free column."""
    reduced, pivots = row_reduce(rows, columns)
    basis = []
    for free in sorted(set(range(columns)).difference(pivots)):
        direction = list(unit(columns, free))
        for row, pivot in zip(reduced, pivots, strict=True):
            direction[pivot] = -row[free]
        basis.append(tuple(direction))
    return tuple(basis)


def solve(rows: Rows, sides: Row, columns: int | None = None) -> Vector | None:
    """Return the solution of rows · x = sides whose free variables are 0, or None if there is none."""
    columns = len(rows[0]) if columns is None else columns
    reduced, pivots = row_reduce([(*row, side) for row, side in zip(rows, sides, strict=True)], columns + 1)
    if columns in pivots:
        return None
    solution = list(zeros(columns))
    for row, pivot in zip(reduced, pivots, strict=True):
        solution[pivot] = row[-1]
    return tuple(solution)


def inverse(rows: Rows) -> Matrix:
    try:
        return from_fmpq_mat(to_fmpq_mat(rows, len(rows)).inv())
    except ZeroDivisionError:
        raise BadInput("the matrix is singular") from None


def determinant(rows: Rows) -> Fraction:
    return to_fraction(to_fmpq_mat(rows, len(rows)).det())
