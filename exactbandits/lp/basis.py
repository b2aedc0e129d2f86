"""What the simplex method needs to know of a basis, however that is stored."""

from abc import ABC, abstractmethod

from flint import fmpq


class Basis(ABC):
    """A split of the variables into nonbasic ones, which rest at given values, and basic ones, which those determine.

    The variable nonbasic[k] rests at rest[k], and basic[i] equals values[i] / denominators[i]. Denominators are
    positive. Costs list a prefix of the variables; the others cost nothing.
    """

    basic: list[int]
    nonbasic: list[int]
    rest: list[int]
    culprit: int | None = None  # to try first: its row or column is said to show that there is no optimum

    @abstractmethod
    def values(self) -> tuple[list[int], list[int]]:
        """Return the numerators and the denominators of the basic variables."""

    @abstractmethod
    def reduced_costs(self) -> tuple[list[int], int]:
        """Return the cost's derivative in each nonbasic variable, over a common denominator."""

    @abstractmethod
    def row(self, i: int) -> tuple[list[int], int]:
        """Return the derivative of basic[i] in each nonbasic variable, over a common denominator."""

    @abstractmethod
    def column(self, k: int) -> tuple[list[int], int | fmpq]:
        """Return rates and a step > 0: adding the step to nonbasic[k] adds rates[i] / denominators[i] to basic[i]."""

    @abstractmethod
    def set_cost(self, cost: list[int]) -> None:
        """Replace the cost."""

    @abstractmethod
    def set_rest(self, rest: list[int]) -> None:
        """Move the nonbasic variables."""

    @abstractmethod
    def pivot(self, i: int, k: int, bound: int) -> None:
        """Swap basic[i] with nonbasic[k], and let the former rest at the bound."""
