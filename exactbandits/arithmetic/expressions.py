"""The expression graph behind `Real`, and its evaluation in balls.

A term is a Fraction or a node. Nodes are interned, so equal structure means the same object.
Callers establish the domain: a base with a negative power is nonzero, and one with a fractional power is positive.
"""

import threading
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, Self, TypeAlias
from weakref import WeakValueDictionary

from flint import arb, ctx, fmpz, fmpz_poly

from exactbandits.arithmetic.balls import MAX_BINARY_EXPONENT, to_arb
from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.matrices import ONE, ZERO, to_fmpq

MAX_NESTING = 150

Term: TypeAlias = "Fraction | Node"

_interned: "WeakValueDictionary[tuple[Any, ...], Node]" = WeakValueDictionary()
_interning = threading.Lock()


class Node:
    """A real number that is not evidently rational."""

    parts: tuple[Any, ...]
    depth: int
    size: int  # the bits of the longest number inside, which tell how much cancellation to expect
    _last: tuple[int, arb] | None

    def __new__(cls, *parts: Any) -> Self:
        node = super().__new__(cls)
        node.parts, node._last = parts, None
        inside = list(node.operands())
        node.depth = 1 + max((term.depth for term in inside if isinstance(term, Node)), default=0)
        node.size = max(map(size_of, inside), default=0)
        require_within("the nesting of a real expression", node.depth, MAX_NESTING)
        with _interning:
            return _interned.setdefault((cls, parts), node)  # type: ignore[return-value]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.parts

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def operands(self) -> Iterable[Term]:
        return ()

    def ball(self) -> arb:
        # Remembering one ball evaluates a shared node once, however many paths lead to it.
        last = self._last
        if last is None or last[0] != ctx.prec:
            self._last = last = ctx.prec, self._evaluate()
        return last[1]

    def _evaluate(self) -> arb:
        raise NotImplementedError


class Sum(Node):
    """constant + Σ weight · node"""

    parts: tuple[Fraction, tuple[tuple[Node, Fraction], ...]]

    def operands(self) -> Iterable[Term]:
        return self.parts[0], *(term for pair in self.parts[1] for term in pair)

    def _evaluate(self) -> arb:
        constant, terms = self.parts
        return sum((node.ball() * to_arb(weight) for node, weight in terms), to_arb(constant))


class Product(Node):
    """Π base ** exponent"""

    parts: tuple[tuple[Term, Fraction], ...]

    def operands(self) -> Iterable[Term]:
        return (base for base, _ in self.parts)

    def _evaluate(self) -> arb:
        result = arb(1)
        for base, exponent in self.parts:
            ball = enclose(base)
            if ball.contains(0) and exponent.denominator == 1 and exponent > 0:
                result *= arb(0, ball.abs_upper() ** exponent.numerator)  # FLINT's power would be NaN
            else:
                result *= ball.sqrt() if 2 * exponent == 1 else ball ** arb(to_fmpq(exponent))
        return result


class Call(Node):
    """A function, named as in FLINT and sympy, of one argument."""

    parts: tuple[str, Term]

    def operands(self) -> Iterable[Term]:
        return (self.parts[1],)

    def _evaluate(self) -> arb:
        name, argument = self.parts
        result: arb
        if name == "log" and isinstance(argument, Fraction) and 1 < 2 * argument < 4:
            result = to_arb(argument - 1).log1p()  # keeps relative precision near 1
        else:
            result = getattr(enclose(argument), name)()
        return result


class Pi(Node):
    """The number π."""

    def _evaluate(self) -> arb:
        return arb.pi()


class Root(Node):
    """The real root, by increasing position, of an irreducible integer polynomial (lowest coefficient first)."""

    parts: tuple[tuple[int, ...], int]

    def operands(self) -> Iterable[Term]:
        return map(Fraction, self.parts[0])

    def _evaluate(self) -> arb:
        coefficients, position = self.parts
        return isolated_real_roots(coefficients)[position]


class Computed(Node):
    """A number given by a routine that encloses it, and by one that may find its closed form."""

    parts: tuple[Callable[[], arb], Callable[[], Any] | None]

    def _evaluate(self) -> arb:
        return self.parts[0]()

    def closed_form(self) -> "Term | None":
        if not hasattr(self, "_closed_form"):
            find = self.parts[1]
            found = None if find is None else find()
            self._closed_form: Term | None = None if found is None else found.term
        return self._closed_form


def isolated_real_roots(coefficients: Iterable[int]) -> list[arb]:
    """Enclose the real roots of a squarefree polynomial in disjoint balls, in increasing order."""
    roots: Any = fmpz_poly(list(coefficients)).complex_roots()
    return sorted((root.real for root, _ in roots if root.imag.is_zero()), key=lambda ball: ball.mid())


def size_of(term: Term) -> int:
    return term.size if isinstance(term, Node) else max(term.numerator.bit_length(), term.denominator.bit_length())


def enclose(term: Term) -> arb:
    return term.ball() if isinstance(term, Node) else to_arb(term)


def split(term: Term) -> tuple[Fraction, Term]:
    """Separate a rational factor from what it multiplies."""
    if isinstance(term, Fraction):
        return term, ONE
    if isinstance(term, Sum) and not term.parts[0] and len(term.parts[1]) == 1:
        node, weight = term.parts[1][0]
        return weight, node
    return ONE, term


def linear(pairs: Iterable[tuple[Term, Fraction]]) -> Term:
    """Return Σ term · weight, collecting like terms."""
    constant = ZERO
    weights: dict[Node, Fraction] = {}
    for term, weight in pairs:
        inner: Iterable[tuple[Node, Fraction]]
        if isinstance(term, Fraction):
            constant, inner = constant + term * weight, ()
        elif isinstance(term, Sum):
            constant += term.parts[0] * weight
            inner = term.parts[1] if weight == 1 else [(node, w * weight) for node, w in term.parts[1]]
        else:
            inner = ((term, weight),)
        for node, w in inner:
            weights[node] = weights[node] + w if node in weights else w
    terms = tuple(pair for pair in weights.items() if pair[1])
    if not terms:
        return constant
    return terms[0][0] if not constant and len(terms) == 1 and terms[0][1] == 1 else Sum(constant, terms)


def product(pairs: Iterable[tuple[Term, Fraction]]) -> Term:
    """Return Π base ** exponent, collecting like bases."""
    exponents: dict[Term, Fraction] = {}
    for base, exponent in pairs:
        for factor, power in _factors(base, exponent):
            exponents[factor] = exponents.get(factor, ZERO) + power
    coefficient = ONE
    factors = []
    for base, exponent in exponents.items():
        if isinstance(base, Fraction) and (exact := rational_power(base, exponent)) is not None:
            coefficient *= exact
        elif exponent:
            factors.append((base, exponent))
    if not factors:
        return coefficient
    node = factors[0][0] if len(factors) == 1 and factors[0][1] == 1 else Product(*factors)
    return linear([(node, coefficient)])


def call(name: str, argument: Term, undoes: str | None = None) -> Term:
    """Return name(argument), cancelling a call of the function that it `undoes`."""
    return argument.parts[1] if isinstance(argument, Call) and argument.parts[0] == undoes else Call(name, argument)


def _factors(base: Term, exponent: Fraction) -> list[tuple[Term, Fraction]]:
    if exponent.denominator != 1:
        return [(base, exponent)]  # its factors may be negative
    weight, rest = split(base)
    inner = rest.parts if isinstance(rest, Product) else ((rest, ONE),)
    return [(weight, exponent), *((factor, power * exponent) for factor, power in inner)]


def rational_power(base: Fraction, exponent: Fraction) -> Fraction | None:
    """Return base ** exponent if that is rational."""
    if exponent == 1 or base == 1:
        return base
    degree = exponent.denominator
    if degree > 1:
        if degree > size_of(base):
            return None
        root = Fraction(int(fmpz(base.numerator).root(degree)), int(fmpz(base.denominator).root(degree)))
        if root**degree != base:
            return None
        base = root
    require_within("the size of a power in bits", (size_of(base) - 1) * abs(exponent.numerator), MAX_BINARY_EXPONENT)
    return base**exponent.numerator


def descendants(term: Term) -> list[Node]:
    """List each node under `term` once, operands first, looking into closed forms."""
    seen: dict[Node, None] = {}

    def visit(current: "Term | None") -> None:
        if isinstance(current, Node) and current not in seen:
            for operand in [current.closed_form()] if isinstance(current, Computed) else current.operands():
                visit(operand)
            seen[current] = None

    visit(term)
    return list(seen)
