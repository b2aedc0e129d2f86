"""Results in notebooks and in sympy."""

import dataclasses
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exactbandits.arithmetic import spelling
from exactbandits.arithmetic.numbers import rational_text
from exactbandits.arithmetic.real import Real

_MOST_ENTRIES_SHOWN = 100


def to_sympy(value: Any) -> Any:
    """Convert a number, vector or matrix of results exactly. A `Real` without a closed form is refused.

    >>> to_sympy([[Fraction(1, 2), 1], [0, float("inf")]]).tolist()
    [[1/2, 1], [0, oo]]
    """
    import sympy

    if hasattr(value, "to_sympy"):
        return value.to_sympy()
    if isinstance(value, list | tuple):
        return sympy.Matrix(
            [list(map(to_sympy, item)) if isinstance(item, list | tuple) else to_sympy(item) for item in value]
        )
    if isinstance(value, float) and value in (sympy.oo, -sympy.oo):
        return sympy.sympify(value)
    return spelling.to_sympy(Real(value).term)


def _latex(value: Any) -> str:
    import sympy

    if isinstance(value, Real):
        return value._repr_latex_().strip("$")
    if not isinstance(value, tuple):
        return str(sympy.latex(to_sympy(value)))
    rows = value if isinstance(value[0], tuple) else (value,)
    if len(rows) * len(rows[0]) > _MOST_ENTRIES_SHOWN:
        return rf"{len(rows)} \times {len(rows[0])} \text{{ entries}}"
    body = r" \\ ".join(" & ".join(map(_latex, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def _is_numeric(value: object) -> bool:
    if isinstance(value, tuple):
        return bool(value) and all(map(_is_numeric, value))
    return isinstance(value, int | float | Fraction | Real) and not isinstance(value, bool)


def full_repr(value: Any) -> str:
    """Return `repr(value)`, even where it holds integers that Python refuses to spell, of over 4,300 digits."""
    if type(value) is Fraction:
        return f"Fraction({rational_text(value.numerator)}, {rational_text(value.denominator)})"
    if type(value) in (list, tuple):
        items = ", ".join(map(full_repr, value))
        return f"[{items}]" if type(value) is list else f"({items}{',' * (len(value) == 1)})"
    return rational_text(value) if type(value) is int else repr(value)


def _fields_repr(result: Any) -> str:
    names = [field.name for field in dataclasses.fields(result) if field.repr]
    return f"{type(result).__name__}({', '.join(f'{name}={full_repr(getattr(result, name))}' for name in names)})"


class Displayed:
    """A result that prints at any length. Its numbers, without users' text, show as LaTeX and convert to sympy."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "__repr__" not in vars(cls):  # `dataclass` replaces an inherited one, and keeps a class's own
            cls.__repr__ = _fields_repr  # type: ignore[method-assign]

    def _parts(self) -> Mapping[str, object]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}  # type: ignore[arg-type]

    def _numbers(self) -> dict[str, object]:
        return {name: value for name, value in self._parts().items() if _is_numeric(value)}

    def to_sympy(self) -> dict[str, Any]:
        """Return the numbers, vectors and matrices by name, leaving out any that has no closed form."""
        numbers = self._numbers().items()
        return {name: to_sympy(value) for name, value in numbers if not isinstance(value, Real) or value.closed_form}

    def _repr_latex_(self) -> str | None:
        lines = [rf"\text{{{name.replace('_', ' ')}}} & {_latex(value)}" for name, value in self._numbers().items()]
        return r"$\begin{array}{ll} " + r" \\ ".join(lines) + r" \end{array}$" if lines else None
