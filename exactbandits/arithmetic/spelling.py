"""Closed forms, as text in sympy's syntax and as sympy expressions. The text needs no import of sympy."""

from fractions import Fraction
from typing import Any

from exactbandits.arithmetic.expressions import Call, Computed, Node, Product, Root, Sum, Term, descendants
from exactbandits.arithmetic.numbers import rational_text

MAX_CLOSED_FORM_LENGTH = 100_000


def to_text(top: Term) -> str | None:
    """Spell a term, or return None if part of it has no closed form or it is too long."""
    texts: dict[Term, str] = {}

    def text(term: Term) -> str:
        return texts[term] if isinstance(term, Node) else rational_text(term)

    for node in descendants(top):
        if isinstance(node, Sum):
            constant, terms = node.parts
            texts[node] = _signed_sum([(text(term), weight) for term, weight in terms] + [("", constant)])
        elif isinstance(node, Product):
            texts[node] = _quotient([(text(base), exponent) for base, exponent in node.parts])
        elif isinstance(node, Call):
            texts[node] = f"{node.parts[0]}({text(node.parts[1])})"
        elif isinstance(node, Root):
            coefficients, position = node.parts
            powers = [(f"x**{k}" if k else "", Fraction(c)) for k, c in enumerate(coefficients)]
            texts[node] = f"CRootOf({_signed_sum(powers[::-1])}, {position})"
        elif isinstance(node, Computed):
            if (closed_form := node.closed_form()) is None:
                return None
            texts[node] = text(closed_form) if isinstance(closed_form, Call) else f"({text(closed_form)})"
            if node is top:
                return text(closed_form)
        else:
            texts[node] = "pi"
        if len(texts[node]) > MAX_CLOSED_FORM_LENGTH:
            return None
    return text(top)


def _signed_sum(terms: list[tuple[str, Fraction]]) -> str:
    spelled = ""
    for text, weight in terms:
        if weight:
            top = rational_text(abs(weight.numerator))
            piece = top if not text else text if top == "1" else f"{top}*{text}"
            piece = top + text[1:] if text.startswith("1/") else piece
            bottom = "" if weight.denominator == 1 else f"/{rational_text(weight.denominator)}"
            spelled += f" {'-' if weight < 0 else '+'} {piece}{bottom}"
    return spelled[3:] if spelled[1] == "+" else "-" + spelled[3:]


def _quotient(factors: list[tuple[str, Fraction]]) -> str:
    above = [_raised(text, exponent) for text, exponent in factors if exponent > 0]
    below = [_raised(text, -exponent) for text, exponent in factors if exponent < 0]
    return "/".join(["*".join(above) or "1", *below])


def _raised(text: str, exponent: Fraction) -> str:
    if 2 * exponent == 1:
        return f"sqrt({text})"
    return _grouped(text) if exponent == 1 else f"{_grouped(text)}**{_grouped(rational_text(exponent))}"


def _grouped(text: str) -> str:
    """Put `text` in brackets if it has an operator outside all brackets."""
    depth = 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if depth == 0 and character in "+-*/":
            return f"({text})"
    return text


def to_sympy(top: Term) -> Any | None:
    """Build the sympy expression of a term, or return None if part of it has no closed form."""
    import sympy

    built: dict[Term, Any] = {}

    def get(term: Term) -> Any:
        return built[term] if isinstance(term, Node) else sympy.Rational(term.numerator, term.denominator)

    for node in descendants(top):
        if isinstance(node, Sum):
            built[node] = sympy.Add(get(node.parts[0]), *(get(term) * get(weight) for term, weight in node.parts[1]))
        elif isinstance(node, Product):
            built[node] = sympy.Mul(*(get(base) ** get(exponent) for base, exponent in node.parts))
        elif isinstance(node, Call):
            built[node] = getattr(sympy, node.parts[0])(get(node.parts[1]))
        elif isinstance(node, Root):
            built[node] = sympy.CRootOf(sympy.Poly(node.parts[0][::-1], sympy.Symbol("x")), node.parts[1])
        elif isinstance(node, Computed):
            if (closed_form := node.closed_form()) is None:
                return None
            built[node] = get(closed_form)
        else:
            built[node] = sympy.pi
    return get(top)
