"""Exact solution of a square integer system, sparse or dense, and of its transpose."""

import heapq
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from exactbandits.arithmetic.errors import require_within

MAX_DENSE_CORE = 2_000

_ZERO = fmpq(0)


class _Step(NamedTuple):
    """One pivot: the rest of its row, and the multiple of that row that was taken from each other row."""

    row: int
    column: int
    pivot: fmpq
    rest: dict[int, fmpq]
    multiples: list[tuple[int, fmpq]]


class DenseSystem:
    """A system left to FLINT. Solutions are integers over one denominator; a singular one raises ZeroDivisionError."""

    def __init__(self, rows: list[list[int]]) -> None:
        require_within("the size of a basis's dense part", len(rows), MAX_DENSE_CORE)
        self._matrix = fmpz_mat(rows)

    def solve(self, side: list[int], transposed: bool = False) -> tuple[list[int], int]:
        if not side:
            return [], 1
        matrix = self._matrix.transpose() if transposed else self._matrix
        solution: Any = matrix.solve(fmpz_mat(len(side), 1, side))
        numerators, denominator = solution.numer_denom()
        return list(map(int, numerators.entries())), int(denominator)


class SparseSystem:
    """Gaussian elimination in an order that keeps the rows sparse, until what is left is dense enough for FLINT.

    Most of a sparse program's basis is triangular. Taking the shortest row or column first peels that part off with
    no fill at all.
    """

    def __init__(self, rows: list[dict[int, int]]) -> None:
        self._rows = {i: {j: fmpq(a) for j, a in row.items()} for i, row in enumerate(rows)}
        self._columns: dict[int, set[int]] = {j: set() for j in range(len(rows))}
        for i, row in enumerate(rows):
            for j in row:
                self._columns[j].add(i)
        self._steps: list[_Step] = []
        self._eliminate()
        size = len(self._rows)
        require_within("the size of a basis's dense part", size, MAX_DENSE_CORE)
        self._core = fmpq_mat(size, size, [row.get(j, _ZERO) for row in self._rows.values() for j in self._columns])

    def solve(self, side: list[int], transposed: bool = False) -> tuple[list[int], int]:
        solution, scale = (self._solve_transposed if transposed else self._solve)([fmpq(b) for b in side])
        numerators, denominator = fmpq_mat(len(side), 1, solution).numer_denom()
        return list(map(int, numerators.entries())), int(denominator * scale)

    def _solve(self, side: list[fmpq]) -> tuple[list[fmpq], fmpz]:
        for i, _, _, _, multiples in self._steps:
            if multiples and (b := side[i]):
                for other, multiple in multiples:
                    side[other] -= multiple * b
        x, scale = _solve_core(self._core, side, list(self._rows), list(self._columns))
        for i, j, pivot, rest, _ in reversed(self._steps):
            total = side[i] * scale
            for other, a in rest.items():
                total -= a * x[other]
            x[j] = total / pivot
        return x, scale

    def _solve_transposed(self, side: list[fmpq]) -> tuple[list[fmpq], fmpz]:
        for _, j, pivot, rest, _ in self._steps:
            if b := side[j]:
                side[j] = b = b / pivot
                for other, a in rest.items():
                    side[other] -= a * b
        y, scale = _solve_core(self._core.transpose(), side, list(self._columns), list(self._rows))
        for i, j, _, _, multiples in reversed(self._steps):
            total = side[j] * scale
            for other, multiple in multiples:
                total -= multiple * y[other]
            y[i] = total
        return y, scale

    def _eliminate(self) -> None:
        rows, columns = self._rows, self._columns
        queue = [(len(line), 0, j) for j, line in columns.items()] + [(len(line), 1, i) for i, line in rows.items()]
        heapq.heapify(queue)
        while queue:
            length, is_row, key = heapq.heappop(queue)
            line = rows.get(key) if is_row else columns.get(key)
            if line is None or len(line) != length:
                continue
            if not length:
                raise ZeroDivisionError("singular matrix")
            if length > 3 and length * length > len(rows):
                return
            if is_row:
                step = self._pivot(key, min(line, key=lambda j: len(columns[j])))
            else:
                step = self._pivot(min(line, key=lambda i: len(rows[i])), key)
            self._steps.append(step)
            for j in step.rest:
                heapq.heappush(queue, (len(columns[j]), 0, j))
            for i, _ in step.multiples:
                heapq.heappush(queue, (len(rows[i]), 1, i))

    def _pivot(self, i: int, j: int) -> _Step:
        rows, columns = self._rows, self._columns
        rest = rows.pop(i)
        for column in rest:
            columns[column].remove(i)
        pivot, multiples = rest.pop(j), []
        for other in columns.pop(j):
            row = rows[other]
            multiple = row.pop(j) / pivot
            multiples.append((other, multiple))
            for column, a in rest.items():
                if entry := row.get(column, _ZERO) - multiple * a:
                    row[column] = entry
                    columns[column].add(other)
                else:
                    del row[column]
                    columns[column].remove(other)
        return _Step(i, j, pivot, rest, multiples)


def _solve_core(core: fmpq_mat, side: list[fmpq], equations: list[int], unknowns: list[int]) -> tuple[list[fmpq], fmpz]:
    """Return the core's unknowns times their denominator, and that: carried along, it would cost a long gcd a step."""
    solution = [_ZERO] * len(side)
    if not unknowns:
        return solution, fmpz(1)
    numerators, denominator = core.solve(fmpq_mat(len(equations), 1, [side[i] for i in equations])).numer_denom()
    for j, value in zip(unknowns, numerators.entries(), strict=True):
        solution[j] = fmpq(value)
    return solution, denominator
