"""Structure in F that proves Assumption 4, and bounds R and S, over a whole polytope of hypotheses.

It is read off the operators F_xθ at the vertices, so it is found in files as well as in built bandits.

Parallel flats. Suppose that on ker μ, F_xθ does not depend on θ. Then mixing hypotheses mixes points of their credal
sets, so Assumption 4 spreads from the vertices. If it does not depend on x either, then for q in the credal set,
y − μ(y)·q is a preimage of F_xθ·y under every operator, and R ≤ 2 as in Kosoy's Proposition 8.3.

Trees. On a simplex, let some rows depend only on the masses of a few cells, and every other row stay inside one cell
or outside all. Those rows are a bandit on the cells. By Proposition 8.9 the sine is at least the least among such
nodes. A preimage is built node by node, as for Proposition 8.10, so R is at most the costliest path's sum: 2 for a node
whose flats are all parallel, and otherwise twice the node's own R.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import ONE, ZERO, combine, primitive, rank, subtract
from exactbandits.arithmetic.numbers import Matrix, Vector, rational
from exactbandits.geometry.ball import Ball
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.hyperplanes import critical_mixtures, largest_dual_norm, least_dual_norm

Operators: TypeAlias = Sequence[Sequence[Matrix]]  # by arm, then vertex


@dataclass(frozen=True)
class Structure:
    """A proof of Assumption 4 on the whole polytope, and the bounds that come with it. None stands for no bound."""

    description: str
    R_at_most: Fraction | None
    S_at_least: Fraction


def parallel_structure(body: Outcomes | Ball, operators: Operators) -> Structure | None:
    """Recognise credal sets that only move parallel to themselves as the hypothesis changes."""
    if not all(_agree_on_kernel(body.mu, arm[0], operator) for arm in operators for operator in arm[1:]):
        return None
    radius = Fraction(2) if all(_agree_on_kernel(body.mu, operators[0][0], arm[0]) for arm in operators) else None
    count = len(operators[0][0])
    if count in (0, body.ambient - 1):
        return Structure("single points (Proposition 8.3)" if count else "no constraint", radius, ONE)
    if body.is_simplex and all(_are_independent_events(arm[0]) for arm in operators):
        return Structure("probabilities of logically independent events (Proposition 8.7)", radius, Fraction(1, count))
    return Structure("parallel flats", radius, ZERO)


def _agree_on_kernel(mu: Vector, first: Matrix, second: Matrix) -> bool:
    return all(a == b or rank([mu, subtract(a, b)]) == 1 for a, b in zip(first, second, strict=True))


def _are_independent_events(rows: Matrix) -> bool:
    return all(len(set(row)) == 2 for row in rows) and len(set(zip(*rows, strict=True))) == 2 ** len(rows)


def tree_structure(operators: Operators) -> Structure | None:
    """Recognise a tree of nodes on a simplex, each with parallel flats or with one constraint."""
    radius: Fraction | None = ZERO
    sine, paths = ONE, [(tuple(range(len(operators[0][0]))), tuple(range(len(operators[0][0][0]))), ZERO)]
    columns = _Columns(operators)
    while paths:
        rows, outcomes, spent = paths.pop()
        for head, cells in columns.nodes(rows, outcomes):
            local = [[tuple(tuple(F[w][cell[0]] for cell in cells) for w in head) for F in arm] for arm in operators]
            if (node := _node_structure(Outcomes.simplex(len(cells)), local)) is None:
                return None
            sine = min(sine, node.S_at_least)
            total = spent + (node.R_at_most or 0)
            radius = None if radius is None or node.R_at_most is None else max(radius, total)
            paths += [(columns.rows_inside(set(rows).difference(head), cell), cell, total) for cell in cells]
    return Structure("a tree of conditional constraints (Propositions 8.9 and 8.10)", radius, sine)


def _node_structure(simplex: Outcomes, operators: Operators) -> Structure | None:
    """Verify a node as a bandit of its own. Its R_at_most is what it adds to a path."""
    distinct = {operator for arm in operators for operator in arm}
    if not all(_is_sound(simplex, operator) for operator in distinct):
        return None
    parallel = parallel_structure(simplex, operators)
    if len(operators[0][0]) > 1 or (parallel and parallel.R_at_most):
        return parallel
    hulls = [[row for (row,) in arm] for arm in operators]
    critical = (combine(weights, hull) for hull in hulls for weights in critical_mixtures(simplex, hull))
    if not all(_is_sound(simplex, (row,)) for row in critical):
        return None
    ratio = max(largest_dual_norm(simplex, hull) for hull in hulls) / min(least_dual_norm(simplex, h) for h in hulls)
    sine = ONE if simplex.ambient == 2 else parallel.S_at_least if parallel else ZERO
    return Structure("one constraint", 2 * rational(ratio), sine)


def _is_sound(simplex: Outcomes, operator: Matrix) -> bool:
    try:
        Slice(simplex, operator)
    except BadInput:
        return False
    return rank(operator) == len(operator)


class _Columns:
    """Which outcomes each row of F involves, and which it cannot tell apart, over all arms and vertices."""

    def __init__(self, operators: Operators) -> None:
        self._kinds: list[list[int]] = []
        for versions in zip(*(operator for arm in operators for operator in arm), strict=True):
            rows = {primitive(row) for row in versions}
            numbered = {(0,) * len(rows): 0}
            self._kinds.append([numbered.setdefault(column, len(numbered)) for column in zip(*rows, strict=True)])
        self._supports = [{j for j, kind in enumerate(kinds) if kind} for kinds in self._kinds]

    def rows_inside(self, rows: set[int], outcomes: Sequence[int]) -> tuple[int, ...]:
        return tuple(sorted(w for w in rows if self._supports[w].issubset(outcomes)))

    def nodes(self, rows: Sequence[int], outcomes: Sequence[int]) -> Iterator[tuple[list[int], list[tuple[int, ...]]]]:
        """Yield the rows and the cells of each topmost node among rows that involve only these outcomes."""
        # A row that forbids a cell involves the same outcomes as the rows below it, but tells fewer of them apart.
        waiting = sorted(rows, key=lambda w: (-len(self._supports[w]), max(self._kinds[w])))
        while waiting:
            head = waiting[:1]
            while True:
                cells = self._cells(head, outcomes)
                covered = {j for cell in cells for j in cell}
                touching = [w for w in waiting if self._supports[w] & covered]
                nested = {w for cell in cells for w in self.rows_inside(set(touching), cell)}
                if not (straddling := [w for w in touching if w not in nested and w not in head]):
                    break
                head += straddling
            yield head, cells
            waiting = [w for w in waiting if w not in touching]

    def _cells(self, head: Sequence[int], outcomes: Sequence[int]) -> list[tuple[int, ...]]:
        cells: dict[tuple[int, ...], list[int]] = {}
        for j in outcomes:
            cells.setdefault(tuple(self._kinds[w][j] for w in head), []).append(j)
        involved = [tuple(cell) for kinds, cell in cells.items() if any(kinds)]
        # Rows that only forbid outcomes do not show what they condition on, so they take the whole enclosing cell.
        return involved if len(involved) > len(head) else [tuple(cell) for cell in cells.values()]
