"""The indices of the families in `families`, as sympy formulas in their parameters.

A parameter is a sympy expression or a number. Left out, it is the symbol of that name in this module.
"""

from dataclasses import dataclass, fields
from typing import Any

import sympy

from exactbandits.arithmetic.formulas import formula
from exactbandits.arithmetic.numbers import whole_number
from exactbandits.experts.families import epsilon_value, radial_sizes

N, K, M, q = sympy.symbols("N K M q", integer=True, positive=True)
V = sympy.Symbol("V", integer=True, nonnegative=True)
epsilon = sympy.Symbol("epsilon", nonnegative=True)


@dataclass(frozen=True)
class FamilyFormulas:
    """The numbers of policies and arms, and the four indices, as sympy expressions."""

    N: Any
    K: Any
    S: Any
    S_star: Any
    TV: Any
    D_star: Any

    def _repr_latex_(self) -> str:
        names = {"S_star": "S^*", "D_star": "D^*", "TV": r"\mathrm{TV}"}
        lines = [f"{names.get(f.name, f.name)} &= {sympy.latex(getattr(self, f.name))}" for f in fields(self)]
        return r"$\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}$"


def radial_formulas(N: Any = N, M: Any = M, V: Any = V) -> FamilyFormulas:
    """Example 2, for 0 ≤ V ≤ M, and V = M if N = 1.

    >>> radial_formulas().S_star
    N*(M - V)/M
    """
    N, M, V = _size(N, "N", 1), _size(M, "M", 1), _size(V, "V", 0)
    if all(size.is_number for size in (N, M, V)):
        radial_sizes(N, M, V)
    own = (M - V) / M
    return FamilyFormulas(N, V + N * (M - V), (N * (M - V) + V) / M, N * own, (N - 1) * own, own * sympy.log(N))


def all_but_one_formulas(M: Any = M) -> FamilyFormulas:
    """Example 3."""
    M = _size(M, "M", 1)
    return FamilyFormulas(M + 1, M + 1, (M + 1) / M, (M + 1) / M, 1 / M, sympy.log((M + 1) / M))


def epsilon_uniform_formulas(K: Any = K, epsilon: Any = epsilon) -> FamilyFormulas:
    """Example 4, for K ≥ 2 and 0 ≤ ε ≤ 1. With one arm S* would be 0, not ε."""
    K, epsilon = _size(K, "K", 2), formula(epsilon)
    if epsilon.is_number:
        epsilon_value(epsilon)
    high, low = 1 + epsilon * (K - 1), 1 - epsilon
    width = sympy.Piecewise(
        (sympy.log(K), sympy.Eq(epsilon, 1)), (((K - 1) * low * sympy.log(low) + high * sympy.log(high)) / K, True)
    )
    return FamilyFormulas(K, K, high, epsilon * K, epsilon * (K - 1), width)


def multitask_formulas(M: Any = M, q: Any = q) -> FamilyFormulas:
    """The multi-task family of Theorems 7 and 8, for q ≥ 2."""
    M, q = _size(M, "M", 1), _size(q, "q", 2)
    return FamilyFormulas(q**M, q * M, q, q, q - 1, sympy.log(q))


def _size(value: Any, name: str, minimum: int) -> Any:
    size = formula(value)
    if size.is_number:
        whole_number(size, name, minimum)
    return size
