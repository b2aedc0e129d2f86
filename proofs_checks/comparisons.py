"""The two sides of a claim on one instance."""

import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from exactbandits import BadInput, Real, rational

Side = int | Fraction | Real | str | float  # the only floats allowed are the infinities
Relation = Literal["≤", "<", "="]

_RELATIONS = {"≤": operator.le, "<": operator.lt, "=": operator.eq}


@dataclass(frozen=True)
class Comparison:
    """`left relation right`. It is `informative` unless it could not have failed, as with a vacuous bound."""

    left: Any
    relation: Relation
    right: Any
    label: str = ""
    informative: bool = True

    def __post_init__(self) -> None:
        _require_exact([self.left, self.right])

    def __bool__(self) -> bool:
        return bool(_RELATIONS[self.relation](self.left, self.right))

    def margins(self) -> dict[str, Real]:
        """Return how much room an inequality has: its slack, and the ratio of its sides where both are positive."""
        if self.relation == "=" or isinstance(self.left, float) or isinstance(self.right, float):
            return {}
        larger = Real(self.right)
        return {"slack": larger - self.left} | ({"ratio": larger / self.left} if self.left > 0 else {})


Checks = Iterator[Comparison]


def _require_exact(side: object) -> None:
    if isinstance(side, list | tuple):
        for item in side:
            _require_exact(item)
    elif isinstance(side, float) and not math.isinf(side):
        raise BadInput(f"a side is the float {side}: use Fractions, and exactbandits' sqrt, log and exp")


def _read(side: object) -> object:
    """Read text such as "1/4" as the number that it is everywhere else. Compared as text, it would refute truths."""
    return rational(side) if isinstance(side, str) else side


def at_most(left: Side, right: Side, label: str = "", informative: bool = True) -> Comparison:
    """Claim left ≤ right. An infinite bound is never informative."""
    return Comparison(_read(left), "≤", _read(right), label, informative and right != math.inf and left != -math.inf)


def at_least(left: Side, right: Side, label: str = "", informative: bool = True) -> Comparison:
    """Claim left ≥ right."""
    return at_most(right, left, label, informative)


def less(left: Side, right: Side, label: str = "", informative: bool = True) -> Comparison:
    """Claim left < right."""
    return Comparison(_read(left), "<", _read(right), label, informative)


def greater(left: Side, right: Side, label: str = "", informative: bool = True) -> Comparison:
    """Claim left > right."""
    return less(right, left, label, informative)


def equal(left: object, right: object, label: str = "", informative: bool = True) -> Comparison:
    """Claim that two numbers, tuples or other exact objects are equal."""
    if any(isinstance(side, int | Fraction | Real) for side in (left, right)):
        left, right = _read(left), _read(right)
    return Comparison(left, "=", right, label, informative)


def holds(condition: bool, label: str = "", informative: bool = True) -> Comparison:
    """Claim a condition that has no two sides, such as membership."""
    return equal(bool(condition), True, label, informative)
