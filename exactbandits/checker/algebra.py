"""Exact linear algebra: sums of products of rationals, and elimination on sparse integer vectors."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import gcd, lcm

from .reading import Matrix, Vector, Weights
from .rejection import require, spend

Integers = dict[int, int]  # an integer vector without its zeros


def sum_of_products(pairs: Iterable[tuple[Fraction | int, Fraction | int]]) -> Fraction:
    """Σ a·b, put in lowest terms only at the end."""
    top, bottom = 0, 1
    for a, b in pairs:
        if a and b:
            denominator = a.denominator * b.denominator
            shared = gcd(bottom, denominator)
            top = top * (denominator // shared) + a.numerator * b.numerator * (bottom // shared)
            bottom *= denominator // shared
            spend(3, max(top.bit_length(), bottom.bit_length()))
    return Fraction(top, bottom)


def total(terms: Iterable[Fraction]) -> Fraction:
    return sum_of_products((term, 1) for term in terms)


def dot(a: Vector, b: Vector) -> Fraction:
    spend(4 + len(a) // 4)
    return sum_of_products(zip(a, b, strict=True))


def weigh(weights: Weights, values: Vector) -> Fraction:
    spend(4 + len(weights) // 4)
    return sum_of_products((weight, values[i]) for i, weight in weights.items())


def combine(weights: Weights, rows: Matrix, length: int) -> Vector:
    """Σ weights[i]·rows[i]."""
    spend(length * (4 + len(weights) // 4))
    return [sum_of_products((weight, rows[i][j]) for i, weight in weights.items()) for j in range(length)]


def bits(values: Iterable[Fraction]) -> int:
    """The length of the longest of these numbers, which is what comparing them costs."""
    return max((value.numerator.bit_length() + value.denominator.bit_length() for value in values), default=0)


def negated(values: Vector) -> Vector:
    return [-value for value in values]


def require_distribution(weights: Iterable[Fraction], rule: str, name: str) -> None:
    entries = list(weights)
    require(total(entries) == 1 and min(entries) >= 0, rule, f"{name} is not a probability vector")


def cleared(entries: Iterable[tuple[int, Fraction]]) -> tuple[Integers, int]:
    """A vector as integers over a positive denominator."""
    nonzero = {j: entry for j, entry in entries if entry}
    denominator = 1
    for entry in nonzero.values():
        denominator = lcm(denominator, entry.denominator)
        spend(2, denominator.bit_length())
    return {j: entry.numerator * (denominator // entry.denominator) for j, entry in nonzero.items()}, denominator


def mix(terms: Iterable[tuple[int, Integers]]) -> Integers:
    """Σ factor·vector."""
    result: Integers = {}
    for factor, entries in terms:
        for j, entry in entries.items():
            result[j] = result.get(j, 0) + factor * entry
        spend(1 + len(entries) // 2, factor.bit_length())
    spend(len(result), length(result).bit_length())
    return {j: entry for j, entry in result.items() if entry}


def length(entries: Integers) -> int:
    """The ℓ1 norm."""
    return sum(map(abs, entries.values()))


def _eliminate(row: Integers, pivot: Integers, j: int) -> Integers:
    if j not in row:
        return row
    result = mix([(pivot[j], row), (-row[j], pivot)])
    divisor = gcd(*result.values())
    return {k: entry // divisor for k, entry in result.items()}


def kernel(rows: Sequence[Vector], columns: int) -> dict[int, Integers]:
    """A basis of the vectors that the rows annihilate, each keyed by a coordinate at which all the others are 0.

    Start from the unit vectors, each carrying its product with row i under the negative key ~i. Each row in turn
    uses up the first vector that it does not annihilate, to correct the rest.
    """
    spend(columns * (1 + len(rows)))
    basis = {j: {j: 1} for j in range(columns)}
    for i, row in enumerate(rows):
        for j, entry in cleared(enumerate(row))[0].items():
            basis[j][~i] = entry
    for i in range(len(rows)):
        first = next((j for j in basis if ~i in basis[j]), None)
        if first is not None:
            pivot = basis.pop(first)
            basis = {j: _eliminate(other, pivot, ~i) for j, other in basis.items()}
    return basis


def rank(rows: Sequence[Vector], columns: int) -> int:
    return columns - len(kernel(rows, columns))


def circuits(rows: Matrix, columns: int) -> Iterator[Integers]:
    """Every vector of minimal support in the kernel of the rows, once, up to scale.

    A task (basis, kept) stands for the circuits in the span of `basis` whose support contains `kept`, and no key of
    the basis is kept. Take the vector with key j. The circuits that vanish at j lie in the span of the others. For
    the rest, keep j too. If the vector now lives on the kept coordinates, minimality leaves it as the only candidate;
    otherwise one of its other coordinates becomes its key.
    """
    tasks = [(kernel(rows, columns), set[int]())]
    while tasks:
        basis, kept = tasks.pop()
        spend(4 + len(basis) * (1 + len(kept) // 8))
        if not basis or not kept <= set[int]().union(*basis.values()):
            continue
        j, pivot = basis.popitem()
        tasks.append((basis, kept))
        if spare := pivot.keys() - kept - {j}:
            key = min(spare)
            rekeyed = {k: _eliminate(other, pivot, key) for k, other in basis.items()} | {key: pivot}
            tasks.append((rekeyed, kept | {j}))
        elif kept <= pivot.keys():
            yield pivot
