"""Reading sympy formulas exactly. Text is only ever read as a number, so nothing here evaluates a string."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import Vector, listed, quoted, rational


def formula(value: Any) -> Any:
    """Read a number or a sympy expression. A float, even inside an expression, means its shortest decimal."""
    if isinstance(value, sympy.Expr):
        return value.xreplace({number: sympy.Rational(rational(number)) for number in value.atoms(sympy.Float)})
    return sympy.Rational(rational(value))


def formulas(values: Any, name: str) -> tuple[Any, ...]:
    """Read a list of formulas, or a single one."""
    if getattr(values, "is_Matrix", False):
        values = list(values)
    entries = listed(values, name) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    with located(name):
        return tuple(map(formula, entries))


def substitute(expressions: Iterable[Any], values: Mapping[Any, Any]) -> tuple[Any, ...]:
    """Give values to symbols, all at once."""
    if not isinstance(values, Mapping) or not all(isinstance(key, sympy.Symbol) for key in values):
        raise BadInput(f"expected a mapping from sympy symbols to values, not {quoted(values)}")
    exact = {symbol: formula(value) for symbol, value in values.items()}
    return tuple(expression.xreplace(exact) for expression in expressions)


def constant(expression: Any) -> Any:
    """Return a formula that should have become a rational number, saying why if it has not."""
    if expression.free_symbols:
        raise BadInput(f"{', '.join(sorted(map(str, expression.free_symbols)))} must be given a value")
    if expression.has(sympy.zoo, sympy.nan):
        raise BadInput("a formula divides by zero at these values")
    return rational(expression.expand())


def coefficients(expression: Any, monomials: Sequence[Sequence[Any]]) -> Vector:
    """Return the rational coefficients of a formula that combines these products of symbols and nothing else."""
    symbols = list(dict.fromkeys(symbol for monomial in monomials for symbol in monomial))
    if not symbols or not all(isinstance(symbol, sympy.Symbol) for symbol in symbols):
        raise BadInput("the variables must be sympy symbols")
    found = {sympy.Mul(*monomial): ZERO for monomial in monomials}
    if len(found) < len(monomials):
        raise BadInput("a symbol is listed twice among the variables")
    for term in sympy.Add.make_args(sympy.expand(expression)):
        weight, monomial = term.as_independent(*symbols, as_Add=False)
        if monomial in found:
            found[monomial] += constant(weight)
        elif term != 0:
            raise BadInput(f"it has the term {term}")
    return tuple(found.values())
