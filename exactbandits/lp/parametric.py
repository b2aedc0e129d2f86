"""Linear algebra and linear programs whose entries are rational functions of one parameter.

A computation runs on the functions themselves, and takes each decision by a sign at one sample of the parameter.
Its result is a formula that holds until a function on whose sign it rests has a zero or a pole. `sweep` then starts
again beyond that point, and at the point itself, which is how jumps are found.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.numbers import rational
from exactbandits.arithmetic.piecewise import Formula, Piecewise, Sample
from exactbandits.arithmetic.rational_functions import Algebraic, RationalFunction, rational_between

MAX_PIECES = 2_000

Functions: TypeAlias = Sequence[RationalFunction]


class Probe:
    """One value of the parameter, and the functions whose signs there were relied on.

    The result survives where a weak guard falls to 0, but not where a strict one does.
    """

    def __init__(self, sample: Sample) -> None:
        if isinstance(sample, Algebraic) and len(sample.polynomial) == 2:
            sample = rational(sample.value)
        self._sample = sample
        self.strict: set[RationalFunction] = set()
        self.weak: set[RationalFunction] = set()

    def peek(self, function: RationalFunction) -> int:
        """Return a sign that only steers a search."""
        return function.sign_at(self._sample) if function else 0

    def sign(self, function: RationalFunction) -> int:
        """Return a sign on which the result depends."""
        self.rely_on([function])
        return self.peek(function)

    def rely_on(self, functions: Iterable[RationalFunction], weakly: bool = False) -> None:
        (self.weak if weakly else self.strict).update(function for function in functions if function.degree > 0)


def sweep(domain: Piecewise, solve: Callable[[Probe], Formula]) -> Piecewise:
    """Return the function, on the domain of `domain`, that `solve` gives at each value of the parameter."""
    ends = [None, *domain.points, None]
    waiting = [(ends[i], ends[i + 1]) for i, cell in enumerate(domain.cells[::2]) if cell is not None]
    cuts, before, at = set(domain.points), {}, {}
    while waiting:
        low, high = waiting.pop()
        sample = Algebraic.of(rational_between(low, high))
        formula = solve(probe := Probe(sample))
        singular = {root for guard in probe.strict for root in guard.zeros()}
        singular.update(root for guard in probe.strict | probe.weak for root in guard.poles())
        roots = singular.union(*(guard.zeros() for guard in probe.weak))
        inside = [root for root in roots if (low is None or low < root) and (high is None or root < high)]
        left = max((root for root in inside if not sample < root), default=None)
        right = min((root for root in inside if not root < sample), default=None)
        if left != sample:
            before[right or high] = formula
            at.update({end: formula for end in (left or low, right or high) if end not in singular})
        if left is not None:
            waiting.append((low, left))
            cuts.add(left)
        if right is not None:
            waiting.append((right, high))
            cuts.add(right)
        require_within("the number of pieces", len(cuts), MAX_PIECES)
    points = sorted(cuts)

    def formula_at(sample: Sample) -> Formula:
        if isinstance(sample, Algebraic):
            return at[sample] if sample in at else solve(Probe(sample))
        return before[[*points, None][bisect_left(points, Algebraic.of(sample))]]

    return domain.tabulate(points, formula_at)


class MovingTableau:
    """Rows in reduced form. Wherever `minor` is not 0, they span what the given rows do."""

    def __init__(self, rows: Iterable[Functions], columns: int, probe: Probe) -> None:
        """Pivot in the first `columns` columns. `leftover` has the rows that vanish in those at the sample."""
        self.rows = [list(row) for row in rows]
        self.minor = RationalFunction(1)
        self.basis: dict[int, int] = {}  # the pivot column of each row that has one
        for i in range(len(self.rows)):
            column = next((j for j in range(columns) if probe.peek(self.rows[i][j])), None)
            if column is not None:
                self.pivot(i, column)
        self.leftover = [i for i in range(len(self.rows)) if i not in self.basis]

    def pivot(self, i: int, j: int) -> None:
        self.minor *= self.rows[i][j]
        reciprocal = 1 / self.rows[i][j]
        self.rows[i] = [entry * reciprocal if entry else entry for entry in self.rows[i]]
        for k, row in enumerate(self.rows):
            if k != i and row[j]:
                self.rows[k] = _less(row, row[j], self.rows[i])
        self.basis[i] = j

    def settle(self, probe: Probe) -> None:
        """Rely on this basis staying one, and on the rank."""
        probe.rely_on([self.minor, *(entry for i in self.leftover for entry in self.rows[i])])


def _less(row: Functions, factor: RationalFunction, other: Functions) -> list[RationalFunction]:
    negated = -factor
    return [a + negated * b if b else a for a, b in zip(row, other, strict=True)]


def least_value(cost: Functions, rows: Sequence[Functions], probe: Probe) -> Formula:
    """Minimise cost·x over x ≥ 0, where each row is an equation with its right side last. None means infeasible.

    The cost must not fall along any ray that the equations allow. The pivots follow the least-index criss-cross rule,
    which ends without a first phase or a ratio test. Only the last tableau's signs are relied on.
    """
    tableau, width = MovingTableau(rows, len(cost), probe), len(cost)
    if any(probe.peek(tableau.rows[i][-1]) for i in tableau.leftover):
        tableau.settle(probe)
        return None
    reduced = [*cost, RationalFunction()]
    for i, j in tableau.basis.items():
        reduced = _less(reduced, reduced[j], tableau.rows[i])
    while True:
        negative = {j: i for i, j in tableau.basis.items() if probe.peek(tableau.rows[i][-1]) < 0}
        first = next((j for j in range(width) if j in negative or probe.peek(reduced[j]) < 0), None)
        if first is None:
            tableau.settle(probe)
            probe.rely_on([*reduced, *(row[-1] for row in tableau.rows)], weakly=True)
            return -reduced[-1]
        if first in negative:
            i = negative[first]
            entering = next((j for j in range(width) if probe.peek(tableau.rows[i][j]) < 0), None)
            if entering is None:
                tableau.settle(probe)
                probe.rely_on(tableau.rows[i][:-1], weakly=True)
                probe.rely_on(tableau.rows[i][-1:])
                return None
        else:
            entering = first
            _, i = min((j, i) for i, j in tableau.basis.items() if probe.peek(tableau.rows[i][first]) > 0)
        tableau.pivot(i, entering)
        reduced = _less(reduced, reduced[entering], tableau.rows[i])
