"""A basis stored as its whole tableau, in integers: the fastest form for small programs."""

from operator import mul

from exactbandits.arithmetic.errors import require_within
from exactbandits.lp.basis import Basis
from exactbandits.lp.model import Box, Row, resting_value

MAX_TABLEAU_WORK = 4 * 10**9
_LONG = 2**4096


class Tableau(Basis):
    """A fraction-free tableau (Edmonds, Bareiss), starting from the basis of logical variables.

    Line i holds the derivatives of basic[i] and then its value; the last line does so for the cost. Multiplied by the
    basis's determinant, all of these are minors of an integer matrix, so every division below is exact. A line that a
    pivot does not change keeps the older determinant as its denominator, which makes sparse programs cheap.
    """

    _work = 0

    def __init__(self, rows: list[Row], box: Box, cost: list[int]) -> None:
        width = len(cost)
        self.nonbasic = list(range(width))
        self.basic = list(range(width, width + len(rows)))
        self.rest = [resting_value(box.lower[j], box.upper[j], c < 0) for j, c in enumerate(cost)]
        self._lines = [[*row.dense(width), 0] for row in rows]
        self._lines.append([*cost, 0])
        self._denominators = [1] * len(self._lines)
        self._determinant = 1
        if any(self.rest):
            self.set_rest(self.rest)

    def copy(self) -> "Tableau":
        twin = object.__new__(Tableau)
        twin.basic, twin.nonbasic, twin.rest = self.basic[:], self.nonbasic[:], self.rest[:]
        twin._lines, twin._denominators = [line[:] for line in self._lines], self._denominators[:]
        twin._determinant = self._determinant
        return twin

    def values(self) -> tuple[list[int], list[int]]:
        return [line[-1] for line in self._lines[:-1]], self._denominators[:-1]

    def reduced_costs(self) -> tuple[list[int], int]:
        return self._lines[-1][:-1], self._denominators[-1]

    def row(self, i: int) -> tuple[list[int], int]:
        return self._lines[i][:-1], self._denominators[i]

    def column(self, k: int) -> tuple[list[int], int]:
        return [line[k] for line in self._lines[:-1]], 1

    def set_cost(self, cost: list[int]) -> None:
        priced = len(cost)
        total = [cost[j] * self._determinant if j < priced else 0 for j in self.nonbasic]
        for i, j in enumerate(self.basic):
            if j < priced and (weight := cost[j]):
                total = [a + weight * b for a, b in zip(total, self._current_line(i), strict=False)]
        total.append(sum(map(mul, total, self.rest)))
        self._lines[-1] = total
        self._denominators[-1] = self._determinant

    def set_rest(self, rest: list[int]) -> None:
        self.rest = rest
        for line in self._lines:
            line[-1] = sum(map(mul, line, rest))

    def pivot(self, i: int, k: int, bound: int) -> None:
        lines, denominators, old = self._lines, self._denominators, self._determinant
        # Solve line i for the change in nonbasic[k], then substitute that into the other lines.
        solved = self._current_line(i)
        solved[-1] -= bound * old
        new = solved[k]
        solved[k] = -old
        if new > 0:
            solved = [-a for a in solved]
        else:
            new = -new
        if new > _LONG:
            self._work += len(lines) * len(solved) * (new.bit_length() // 64) ** 2
            require_within("the work of pivoting on long numbers (cells times words²)", self._work, MAX_TABLEAU_WORK)
        lines[i] = solved
        for r, line in enumerate(lines):
            if (weight := line[k]) and r != i:
                line[k] = 0
                divisor = denominators[r]
                if divisor == new == 1:
                    lines[r] = [a + weight * b for a, b in zip(line, solved)]  # noqa: B905
                else:
                    lines[r] = [(new * a + weight * b) // divisor for a, b in zip(line, solved)]  # noqa: B905
                    denominators[r] = new
        solved[-1] += self.rest[k] * new
        denominators[i] = self._determinant = new
        self.basic[i], self.nonbasic[k], self.rest[k] = self.nonbasic[k], self.basic[i], bound

    def _current_line(self, i: int) -> list[int]:
        """Return line i over the present determinant."""
        stale, determinant = self._denominators[i], self._determinant
        return self._lines[i] if stale == determinant else [a * determinant // stale for a in self._lines[i]]
