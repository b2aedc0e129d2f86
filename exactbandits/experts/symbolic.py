"""Policy sets whose entries are rational functions of one parameter."""

from functools import reduce
from operator import add
from typing import Any

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput, located, require_within
from exactbandits.arithmetic.numbers import Number, listed
from exactbandits.arithmetic.piecewise import Piecewise, maximum, minimum
from exactbandits.arithmetic.rational_functions import RationalFunction
from exactbandits.experts.policies import PolicySet

MAX_SYMBOLIC_CELLS = 10_000


class SymbolicPolicySet:
    """Rows of sympy expressions that are distributions for every value of `parameter` in `interval`.

    The interval is a closed (low, high), with None for no bound, or a sympy Interval, which may be open.

    >>> from sympy import Symbol
    >>> t = Symbol("t")
    >>> policies = SymbolicPolicySet([[t, 1 - t], ["1/3", "2/3"]], t, (0, 1))
    >>> policies.TV
    Piecewise((1/3 - t, (t >= 0) & (t <= 1/3)), (t - 1/3, (t <= 1) & (t > 1/3)))
    >>> policies.TV("1/2") == policies.at("1/2").TV
    True
    """

    def __init__(self, rows: Any, parameter: Any, interval: Any = (0, 1)) -> None:
        table = [listed(row, f"row {i}") for i, row in enumerate(listed(rows, "the policies"))]
        if not table or not table[0]:
            raise BadInput("there must be at least one policy and one arm")
        self.N, self.K, self.parameter = len(table), len(table[0]), parameter
        require_within("the number of symbolic entries", self.N * self.K, MAX_SYMBOLIC_CELLS)
        self._zero = Piecewise.of(0, parameter, interval)
        self._entries: dict[RationalFunction, Piecewise] = {}
        self._rows = []
        for i, row in enumerate(table):
            with located(f"row {i}"):
                self._rows.append(self._distribution(row))

    @cached_property
    def S(self) -> Piecewise:
        """Σ_j max_θ θ(j)."""
        return reduce(add, map(maximum, self._columns()))

    @cached_property
    def S_star(self) -> Piecewise:
        """Σ_j (max_θ θ(j) − min_θ θ(j))."""
        return self.S - reduce(add, map(minimum, self._columns()))

    @cached_property
    def TV(self) -> Piecewise:
        """S − 1."""
        return self.S - 1

    def at(self, value: Number) -> PolicySet:
        """Return the ordinary policy set at a rational value of the parameter."""
        values = {formula: entry(value) for formula, entry in self._entries.items()}
        return PolicySet([[values[formula] for formula in row] for row in self._rows])

    def _columns(self) -> list[list[Piecewise]]:
        return [[self._entries[formula] for formula in dict.fromkeys(arm)] for arm in zip(*self._rows, strict=True)]

    def _distribution(self, row: Any) -> list[RationalFunction]:
        if len(row) != self.K:
            raise BadInput(f"it has {len(row)} entries, but row 0 has {self.K}")
        formulas = []
        for j, entry in enumerate(row):
            with located(f"entry {j}"):
                formulas.append(self._probability(entry))
        total = reduce(add, formulas)
        if self._zero + total != self._zero + 1:
            raise BadInput(f"the probabilities sum to {total.to_sympy(self.parameter)}, not 1")
        return formulas

    def _probability(self, entry: Any) -> RationalFunction:
        formula = RationalFunction.from_sympy(entry, self.parameter)
        if formula not in self._entries:
            for pole in formula.poles():
                if self._zero.formula_at(pole) is not None:
                    raise BadInput(f"{entry} divides by zero at {self.parameter} = {pole.value}")
            function = self._zero + formula
            if (point := function.where(function, (-1,)).sample()) is not None:
                raise BadInput(f"{entry} is negative at {self.parameter} = {point}: narrow the interval")
            self._entries[formula] = function
        return formula
