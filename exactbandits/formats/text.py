"""Results as text for people."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

from exactbandits.arithmetic.decimals import to_decimal
from exactbandits.arithmetic.numbers import is_written_number, rational_text
from exactbandits.arithmetic.real import Real

Medium: TypeAlias = Literal["terminal", "csv", "markdown", "latex"]

_LATEX = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"} | {mark: "\\" + mark for mark in "#$%&_{}"}


def show(value: object, digits: int = 12) -> str:
    """Spell a result exactly, with a short decimal beside it. Lists are exact only, and text is made inert.

    >>> show(Fraction(2, 3)), show(Fraction(1, 4)), show([Fraction(1, 2), 3])
    ('2/3 ≈ 0.666667', '1/4 = 0.25', '(1/2, 3)')
    """
    if isinstance(value, Real):
        if value.rational is not None:
            return show(value.rational)
        formula = value.closed_form
        return f"{formula if formula and len(formula) <= 60 else ''} ≈ {value.approximation(digits)}".lstrip()
    if isinstance(value, Fraction) and value.denominator != 1:
        decimal = to_decimal(value, 6).normalize()
        return f"{rational_text(value)} {'=' if decimal == value else '≈'} {decimal:g}"
    return _exactly(value)


def _exactly(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Fraction | int):
        return rational_text(value)
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_exactly, value))})"
    return "-" if value is None else inert(str(value))


def inert(text: str, medium: Medium = "terminal") -> str:
    r"""Escape a user's text so that `medium` shows it and does not act on it.

    >>> inert("\x1b[2J"), inert("=1+1", "csv"), inert("a|b", "markdown"), inert("50%", "latex")
    ('\\x1b[2J', "'=1+1", 'a\\|b', '50\\%')
    """
    if not text.isprintable():
        text = "".join(mark if mark.isprintable() else mark.encode("unicode_escape").decode() for mark in text)
    if medium == "csv" and text.lstrip().startswith(("=", "+", "-", "@")) and not is_written_number(text):
        return "'" + text
    if medium == "markdown":
        return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", text)
    return text.translate(str.maketrans(_LATEX)) if medium == "latex" else text


def table(rows: Iterable[Sequence[object]], headers: Sequence[str] = (), medium: Medium = "terminal") -> str:
    """Lay out rows of results, each cell spelled by `show`, for a terminal, Markdown or LaTeX."""
    from tabulate import tabulate

    cells = [[inert(show(cell), medium) for cell in row] for row in rows]
    style = {"markdown": "github", "latex": "latex_raw"}.get(medium, "simple" if headers else "plain")
    return tabulate(cells, [inert(header, medium) for header in headers], style, disable_numparse=True)
