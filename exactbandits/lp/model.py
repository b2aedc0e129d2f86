"""The integer form in which every program is solved.

Minimise cost·x, where x has n structural variables followed by one logical variable for each row, equal to that
row's product with the structural ones. Every constraint is then a bound on a variable. Each row is scaled to integers
by itself and all bounds share one denominator, so the solvers never meet a fraction.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple, TypeAlias

Limits: TypeAlias = list[int | None]


class Row(NamedTuple):
    """The row whose entry in column columns[k] is entries[k] / scale. A dense row lists every column, in order."""

    columns: Sequence[int]
    entries: list[int]
    scale: int

    def dense(self, width: int) -> list[int]:
        """Return a new list of all the scaled entries."""
        if len(self.entries) == width:
            return self.entries[:]
        full = [0] * width
        for column, entry in zip(self.columns, self.entries, strict=True):
            full[column] = entry
        return full

    def nonzeros(self) -> int:
        return len(self.entries) - self.entries.count(0)

    def without_zeros(self) -> "Row":
        if 0 not in self.entries:
            return self
        return Row(list(compress(self.columns, self.entries)), list(filter(None, self.entries)), self.scale)


class Box(NamedTuple):
    """Bounds lower[j] / scale ≤ x[j] ≤ upper[j] / scale on all variables, with None for no bound."""

    lower: Limits
    upper: Limits
    scale: int


class Cost(NamedTuple):
    """The user's objective is entries / scale. The scale is negative where the user maximises."""

    entries: list[int]
    scale: int


class Guess(NamedTuple):
    """A proposed basis, the variables that rest at their upper bounds, and the culprit (see `Basis`)."""

    basic: list[int]
    at_upper: list[bool]
    culprit: int | None = None


def resting_value(lower: int | None, upper: int | None, prefer_upper: bool) -> int:
    """Return where a nonbasic variable sits: at a bound, or at 0 if it has none."""
    if upper is not None and (prefer_upper or lower is None):
        return upper
    return lower or 0
