"""Proofs that an expression is zero, which no precision can show.

Two arguments are tried. Each is sound, and neither is complete.

Expansion. Over a coprime base, logarithms and roots of rationals are sums and products of those of the base.
Exponentials of sums are products. Divisions are cleared and nested square roots removed by their conjugates.
What is left is a polynomial, and the number is zero if every coefficient is.

Separation. By Liouville's inequality, an algebraic number of degree d and height h bits is zero or at least 2^(−dh).
"""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor, prod
from typing import TypeAlias

from flint import arb

from exactbandits.arithmetic.balls import working_precision
from exactbandits.arithmetic.errors import LimitReached, require_within
from exactbandits.arithmetic.expressions import (
    Call,
    Computed,
    Node,
    Product,
    Root,
    Sum,
    Term,
    descendants,
    enclose,
    linear,
    product,
    size_of,
    split,
)
from exactbandits.arithmetic.factors import coprime_base, divide_out
from exactbandits.arithmetic.matrices import ONE, ZERO

MAX_EXPANSION_STEPS = 100_000
MAX_EXPANDED_POWER = 1_000
MAX_SEPARATION_BITS = 2**19

Monomial: TypeAlias = frozenset[tuple[Term, Fraction]]
Polynomial: TypeAlias = dict[Monomial, Fraction]

_UNIT: Monomial = frozenset()
_HALF = Fraction(1, 2)


def proves_zero(node: Node) -> bool:
    """Return True only if `node` is zero. False proves nothing."""
    try:
        expansion = _Expansion(node)
        if expansion.vanishes(expansion.of[node]):
            return True
    except LimitReached:
        pass
    return _is_below_separation(node)


def expanded_constant(node: Node) -> Fraction | None:
    """Return the value of `node` if it expands to a rational."""
    try:
        polynomial = _Expansion(node).of[node]
    except LimitReached:
        return None
    return polynomial.get(_UNIT, ZERO) if polynomial.keys() <= {_UNIT} else None


def _add(scaled: Iterable[tuple[Polynomial, Fraction]]) -> Polynomial:
    total: Polynomial = {}
    for polynomial, weight in scaled:
        for monomial, coefficient in polynomial.items():
            total[monomial] = total.get(monomial, ZERO) + coefficient * weight
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _as_term(polynomial: Polynomial) -> Term:
    return linear((product(monomial), coefficient) for monomial, coefficient in polynomial.items())


class _Expansion:
    """The nodes under one expression, as polynomials with rational exponents in atoms that are treated as unknowns."""

    def __init__(self, top: Node) -> None:
        nodes = descendants(top)
        self.base = coprime_base(part for node in nodes for q in _factored(node) for part in q.as_integer_ratio())
        self.steps = 0
        self.atoms: dict[object, Term] = {}
        self.compounds: dict[Term, Polynomial] = {}  # atoms that stand for a sum under a root or a division
        self.of: dict[Term, Polynomial] = {}
        for node in nodes:
            self.of[node] = self._expand(node)

    def vanishes(self, polynomial: Polynomial) -> bool:
        present = {atom for monomial in polynomial for atom, _ in monomial}
        outermost = next((atom for atom in reversed(self.compounds) if atom in present), None)
        if outermost is None:
            return not polynomial
        parts = self._by_fractional_power(polynomial, outermost)
        if all(map(self.vanishes, parts.values())):
            return True
        if parts.keys() != {ZERO, _HALF}:
            return False
        # (a + b√e)(a − b√e) = a² − b²e, so the first factor is zero if the product is and the second is not.
        a, b, e = parts[ZERO], parts[_HALF], self.compounds[outermost]
        with working_precision(256 + 4 * size_of(outermost)):
            conjugate = enclose(_as_term(a)) - enclose(_as_term(b)) * enclose(outermost).sqrt()
        norm = _add([(self._times(a, a), ONE), (self._times(self._times(b, b), e), -ONE)])
        return not conjugate.contains(0) and self.vanishes(norm)

    def _by_fractional_power(self, polynomial: Polynomial, atom: Term) -> dict[Fraction, Polynomial]:
        """Divide by the lowest power of a nonzero compound, and multiply out its whole powers."""
        powers = {monomial: dict(monomial).get(atom, ZERO) for monomial in polynomial}
        lowest = min(powers.values())
        parts: dict[Fraction, list[tuple[Polynomial, Fraction]]] = {}
        for monomial, power in powers.items():
            whole, fractional = divmod(power - lowest, 1)
            rest = self._times({monomial - {(atom, power)}: ONE}, self._power(self.compounds[atom], whole))
            parts.setdefault(fractional, []).append((rest, polynomial[monomial]))
        return {fractional: _add(pieces) for fractional, pieces in parts.items()}

    def _polynomial(self, term: Term) -> Polynomial:
        return self.of[term] if isinstance(term, Node) else _add([({_UNIT: ONE}, term)])

    def _expand(self, node: Node) -> Polynomial:
        if isinstance(node, Sum):
            return _add([({_UNIT: ONE}, node.parts[0]), *((self.of[term], weight) for term, weight in node.parts[1])])
        if isinstance(node, Product):
            result = {_UNIT: ONE}
            for base, exponent in node.parts:
                result = self._times(result, self._raised(base, exponent))
            return result
        if isinstance(node, Call):
            return self._called(node)
        if isinstance(node, Computed) and (closed_form := node.closed_form()) is not None:
            return self._polynomial(closed_form)
        return self._monomial([(node, ONE)])

    def _called(self, node: Call) -> Polynomial:
        name, argument = node.parts
        if name == "log" and isinstance(argument, Fraction):
            return _add((self._monomial([(Call("log", b), ONE)]), power) for b, power in self._over_base(argument))
        inner = self._polynomial(argument)
        if name == "exp" and self.compounds.keys().isdisjoint(atom for monomial in inner for atom, _ in monomial):
            return self._monomial((self._exponential(monomial), power) for monomial, power in inner.items())
        return self._monomial([(self.atoms.setdefault((name, frozenset(inner.items())), node), ONE)])

    def _exponential(self, monomial: Monomial) -> Term:
        term = product(monomial)
        if isinstance(term, Call) and term.parts[0] == "log" and isinstance(term.parts[1], Fraction):
            return term.parts[1]
        return self.atoms.setdefault(monomial, Call("exp", term))

    def _raised(self, base: Term, exponent: Fraction) -> Polynomial:
        if isinstance(base, Fraction):
            return self._monomial((b, power * exponent) for b, power in self._over_base(base))
        inner = self.of[base]
        if exponent.denominator == 1 and exponent > 0:
            return self._power(inner, exponent.numerator)
        if len(inner) == 1:
            [(monomial, coefficient)] = inner.items()
            is_one_atom = coefficient == 1 and [power for _, power in monomial] == [1]
            if exponent.denominator == 1 or is_one_atom:
                return self._monomial([(coefficient, exponent), *((a, power * exponent) for a, power in monomial)])
        atom = self.atoms.setdefault(("compound", frozenset(inner.items())), base)
        self.compounds.setdefault(atom, inner)
        return self._monomial([(atom, exponent)])

    def _over_base(self, number: Fraction) -> list[tuple[Fraction, Fraction]]:
        powers = []
        for part, sign in ((number.numerator, 1), (number.denominator, -1)):
            for element in self.base:
                part, count = divide_out(part, element)
                if count:
                    powers.append((Fraction(element), Fraction(sign * count)))
        return powers

    def _monomial(self, factors: Iterable[tuple[Term, Fraction]]) -> Polynomial:
        """Collect factors, moving whole powers of rationals into the coefficient."""
        self.steps += 1
        require_within("the length of an expansion", self.steps, MAX_EXPANSION_STEPS)
        powers: dict[Term, Fraction] = {}
        for atom, power in factors:
            powers[atom] = powers.get(atom, ZERO) + power
        whole = [(atom, Fraction(floor(power))) for atom, power in powers.items() if isinstance(atom, Fraction)]
        for atom, power in whole:
            powers[atom] -= power
        return {frozenset(pair for pair in powers.items() if pair[1] and pair[0] != 1): split(product(whole))[0]}

    def _times(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return _add((self._monomial([*m, *n]), c * d) for m, c in a.items() for n, d in b.items())

    def _power(self, polynomial: Polynomial, exponent: int) -> Polynomial:
        result = {_UNIT: ONE}
        require_within("a power to multiply out", exponent, MAX_EXPANDED_POWER)
        for _ in range(exponent):
            result = self._times(result, polynomial)
        return result


def _factored(node: Node) -> list[Fraction]:
    """Return the rationals that `node` takes a logarithm or a root of."""
    takes_one = isinstance(node, Product) or (isinstance(node, Call) and node.parts[0] == "log")
    return [term for term in node.operands() if isinstance(term, Fraction)] if takes_one else []


def _is_below_separation(top: Node) -> bool:
    heights: dict[Term, int] = {}
    degrees: dict[object, int] = {}

    def height(term: Term) -> int:
        return heights[term] if isinstance(term, Node) else size_of(term)

    for node in descendants(top):
        if isinstance(node, Sum):
            heights[node] = sum(height(term) + 1 for term in node.operands())
        elif isinstance(node, Product):
            heights[node] = sum(ceil(abs(exponent) * height(base)) for base, exponent in node.parts)
            degrees |= {(base, exponent.denominator): exponent.denominator for base, exponent in node.parts}
        elif isinstance(node, Root):
            heights[node], degrees[node] = node.size + len(node.parts[0]), len(node.parts[0]) - 1
        elif isinstance(node, Computed) and (closed_form := node.closed_form()) is not None:
            heights[node] = height(closed_form)
        else:
            return False
    bits = prod(degrees.values()) * heights[top]
    if bits > MAX_SEPARATION_BITS:
        return False
    with working_precision(bits + 2 * heights[top] + 64):
        return bool(abs(top.ball()) < arb(2) ** -bits)
