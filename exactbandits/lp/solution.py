"""The answer to a linear program, with its proof. Fractions are made only for the parts that are read."""

from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Literal, NamedTuple, TypeAlias

from flint import fmpq

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import ZERO, to_fraction
from exactbandits.arithmetic.numbers import Vector, rational_text
from exactbandits.lp.basis import Basis
from exactbandits.lp.model import Cost, Row

Status: TypeAlias = Literal["optimal", "infeasible", "unbounded"]


def _ratio(numerator: int, denominator: int) -> Fraction:
    # Python's gcd is quadratic.
    if denominator.bit_length() > 500:
        return to_fraction(fmpq(numerator, denominator))
    return Fraction(numerator, denominator)


class Vertex(NamedTuple):
    """A copy of a basis's point, all to be divided by scale."""

    basic: list[int]
    values: list[int]
    denominators: list[int]
    nonbasic: list[int]
    rest: list[int]
    scale: int

    @classmethod
    def of(cls, basis: Basis, scale: int) -> "Vertex":
        return cls(basis.basic[:], *basis.values(), basis.nonbasic[:], basis.rest[:], scale)

    def structural(self) -> Vector:
        width = len(self.nonbasic)
        point = [ZERO] * width
        for j, value in zip(self.nonbasic, self.rest, strict=True):
            if value and j < width:
                point[j] = _ratio(value, self.scale)
        for j, value, denominator in zip(self.basic, self.values, self.denominators, strict=True):
            if value and j < width:
                point[j] = _ratio(value, denominator * self.scale)
        return tuple(point)

    def cost(self, cost: Cost) -> Fraction:
        entries, width = cost.entries, len(self.nonbasic)
        common = lcm(*set(self.denominators))
        total = common * sum([entries[j] * x for j, x in zip(self.nonbasic, self.rest, strict=True) if j < width])
        for j, value, denominator in zip(self.basic, self.values, self.denominators, strict=True):
            if j < width and entries[j]:
                total += entries[j] * value * (common // denominator)
        return _ratio(total, common * self.scale * cost.scale)


class Multipliers(NamedTuple):
    """The weight weights[k] / denominator on each of variables[k]. Those on logical variables weigh the rows."""

    variables: list[int]
    weights: list[int]
    denominator: int

    def by_row(self, rows: list[Row], width: int) -> Vector:
        multipliers = [ZERO] * len(rows)
        for j, weight in zip(self.variables, self.weights, strict=True):
            if weight and j >= width:
                multipliers[j - width] = _ratio(weight * rows[j - width].scale, self.denominator)
        return tuple(multipliers)


@dataclass(frozen=True, repr=False, eq=False)
class Solution(Displayed):
    """The exact outcome of a linear program. Reading a part that the status does not have raises BadInput."""

    status: Status
    _rows: list[Row]
    _cost: Cost
    _constant: int | Fraction
    _vertex: Vertex | None = None
    _multipliers: Multipliers | None = None
    _ray: Vertex | None = None

    @cached_property
    def value(self) -> Fraction:
        """The optimal value, with the objective's constant."""
        if self.status != "optimal" or self._vertex is None:
            raise self._lacks("optimal value")
        value = self._vertex.cost(self._cost)
        return value + self._constant if self._constant else value

    @cached_property
    def point(self) -> Vector:
        """An optimal point or, in an unbounded program, a feasible point from which the ray starts."""
        if self._vertex is None:
            raise self._lacks("point")
        return self._vertex.structural()

    @cached_property
    def duals(self) -> Vector:
        """A dual optimum y: for each row, the value's derivative in its bound (a subgradient, where there is a kink).

        When minimising, y[i] > 0 only where row i is at its lower bound and y[i] < 0 only at its upper bound, and
        objective − yᵀA obeys the same rule for the variables. When maximising, the signs are reversed.
        """
        if self.status != "optimal" or self._multipliers is None:
            raise self._lacks("dual solution")
        return self._multipliers.by_row(self._rows, len(self._cost.entries))

    @cached_property
    def farkas(self) -> Vector:
        """Weights y on the rows that prove infeasibility, whichever way the objective points.

        With b[i] the lower bound of row i where y[i] > 0 and its upper bound where y[i] < 0, the rows imply
        yᵀAx ≥ y·b, yet yᵀAx < y·b for every x within the variables' bounds. If those bounds cross, y is 0.
        """
        if self.status != "infeasible" or self._multipliers is None:
            raise self._lacks("Farkas vector")
        return self._multipliers.by_row(self._rows, len(self._cost.entries))

    @cached_property
    def ray(self) -> Vector:
        """A direction that stays feasible from `point` and improves the objective without end."""
        if self._ray is None:
            raise self._lacks("unbounded ray")
        return self._ray.structural()

    def _lacks(self, part: str) -> BadInput:
        return BadInput(f"the program is {self.status}, so it has no {part}. Look at the solution's status first.")

    def _parts(self) -> dict[str, object]:
        return {"value": self.value, "point": self.point, "duals": self.duals} if self.status == "optimal" else {}

    def __repr__(self) -> str:
        value = f", value {rational_text(self.value)}" if self.status == "optimal" else ""
        return f"<Solution: {self.status}{value}>"
