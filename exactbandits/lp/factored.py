"""A basis stored as a linear system to be solved on demand: the form for large programs, which need few pivots."""

from operator import mul

from flint import fmpq

from exactbandits.arithmetic.errors import require_within
from exactbandits.lp.basis import Basis
from exactbandits.lp.elimination import DenseSystem, SparseSystem
from exactbandits.lp.model import Row

MAX_PIVOT_WORK = 500_000_000
MAX_BASIS_BITS = 5_000_000


class Factored(Basis):
    """The rows whose logical variables are nonbasic ("tight") determine the basic structural variables ("unknowns").

    That square system is all that is ever solved; everything else is a product with the rows. The constructor raises
    ZeroDivisionError if it is singular.
    """

    _system: DenseSystem | SparseSystem
    _values: tuple[list[int], int] | None
    _reduced_costs: tuple[list[int], int] | None

    def __init__(
        self, rows: list[Row], basic: list[int], nonbasic: list[int], rest: list[int], cost: list[int]
    ) -> None:
        self.basic, self.nonbasic, self.rest = basic, nonbasic, rest
        self._rows, self._cost, self._width = rows, cost, len(nonbasic)
        self._dense = 2 * sum(row.nonzeros() for row in rows) > len(rows) * self._width
        if not self._dense:
            self._rows = [row.without_zeros() for row in rows]
        self._size = self._width + sum(len(row.entries) + 1 for row in self._rows)
        self._work = 0
        self._factor()
        self.values()

    def values(self) -> tuple[list[int], list[int]]:
        if self._values is None:
            self._values = self._follow(self.rest)
        numerators, denominator = self._values
        return numerators, [denominator] * len(numerators)

    def reduced_costs(self) -> tuple[list[int], int]:
        if self._reduced_costs is None:
            self._reduced_costs = self._derivatives(self._cost)
        return self._reduced_costs

    def row(self, i: int) -> tuple[list[int], int]:
        return self._derivatives([0] * self.basic[i] + [1])

    def column(self, k: int) -> tuple[list[int], fmpq]:
        rates, denominator = self._follow([int(position == k) for position in range(self._width)])
        return rates, fmpq(denominator, self.values()[1][0] if rates else 1)

    def set_cost(self, cost: list[int]) -> None:
        self._cost, self._reduced_costs = cost, None

    def set_rest(self, rest: list[int]) -> None:
        self.rest, self._values = rest, None

    def pivot(self, i: int, k: int, bound: int) -> None:
        self._work += self._size * (4 + self.values()[1][0].bit_length() // 64)
        require_within("the work of exact pivoting (entries times their words)", self._work, MAX_PIVOT_WORK)
        self.basic[i], self.nonbasic[k], self.rest[k] = self.nonbasic[k], self.basic[i], bound
        self._factor()

    def _factor(self) -> None:
        self._tight = [j - self._width for j in self.nonbasic if j >= self._width]
        self._unknowns = [j for j in self.basic if j < self._width]
        tight = [self._rows[i] for i in self._tight]
        bits = sum(max(max(row.entries), -min(row.entries)).bit_length() for row in tight if row.entries)
        require_within("the size in bits of a basis's determinant, as estimated,", bits, MAX_BASIS_BITS)
        if self._dense:
            self._system = DenseSystem([list(map(row.dense(self._width).__getitem__, self._unknowns)) for row in tight])
        else:
            place = {j: k for k, j in enumerate(self._unknowns)}
            self._system = SparseSystem(
                [{place[j]: a for j, a in zip(row.columns, row.entries, strict=True) if j in place} for row in tight]
            )
        self._values = None
        self._reduced_costs = None

    def _follow(self, rest: list[int]) -> tuple[list[int], int]:
        """Return the basic variables, over one denominator, where the nonbasic ones have the given values."""
        width = self._width
        x = [0] * (width + len(self._rows))
        for j, value in zip(self.nonbasic, rest, strict=True):
            x[j] = value
        moved = any(x[:width])
        side = [x[width + i] - (self._product(i, x) if moved else 0) for i in self._tight]
        solution, denominator = self._system.solve(side)
        x = [value * denominator for value in x]
        for j, value in zip(self._unknowns, solution, strict=True):
            x[j] = value
        return [x[j] if j < width else self._product(j - width, x) for j in self.basic], denominator

    def _derivatives(self, functional: list[int]) -> tuple[list[int], int]:
        """Write a functional of all the variables in terms of the nonbasic ones, by adding multiples of the rows."""
        width = self._width
        total = functional + [0] * (width + len(self._rows) - len(functional))
        for j in self.basic:
            if j >= width and total[j]:
                self._substitute(j - width, total[j], total)
        weights, denominator = self._system.solve([total[j] for j in self._unknowns], transposed=True)
        total = [value * denominator for value in total]
        for i, weight in zip(self._tight, weights, strict=True):
            if weight:
                self._substitute(i, -weight, total)
        return [total[j] for j in self.nonbasic], denominator

    def _product(self, i: int, x: list[int]) -> int:
        columns, entries, _ = self._rows[i]
        product: int = sum(map(mul, entries, x if len(entries) == self._width else map(x.__getitem__, columns)))
        return product

    def _substitute(self, i: int, weight: int, total: list[int]) -> None:
        """Add weight·(row i − its logical variable), which is identically zero, to a functional."""
        columns, entries, _ = self._rows[i]
        for j, a in zip(columns, entries, strict=True):
            total[j] += weight * a
        total[self._width + i] -= weight
