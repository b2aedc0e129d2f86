"""A credal set in the checker's terms, as weights on the listed outcomes, and the small programs that give evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.matrices import ONE, ZERO, scale, subtract, transpose, zeros
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.certificates.envelope import sparse
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.lp.program import LinearProgram
from exactbandits.lp.solution import Solution


class Approach(NamedTuple):
    """How near a set comes to a target: at `weights`, with target − weights ≡ `difference`, of least ℓ1 norm.

    The functional has norm at most 1, and on the set it exceeds its value at the target by the distance or more.
    """

    distance: Fraction
    target: Vector
    weights: Vector
    difference: Vector
    functional: Vector


@dataclass(frozen=True)
class Weighted:
    """The probability vectors w on the listed outcomes at whose mean the equations vanish."""

    outcomes: Outcomes
    equations: Matrix

    @cached_property
    def rows(self) -> Matrix:
        return tuple(map(self.outcomes.values, self.equations))

    @property
    def count(self) -> int:
        return len(self.outcomes.points)

    @cached_property
    def system(self) -> tuple[Matrix, Vector]:
        return (*self.rows, (ONE,) * self.count), (*zeros(len(self.rows)), ONE)

    def floor(self, functional: Vector) -> dict[str, str]:
        """Multipliers that prove the functional's minimum over the set."""
        return sparse(scale(-1, LinearProgram(self.outcomes.values(functional), equal=self.system).solve().duals[:-1]))

    def least_reward(self, pieces: Matrix) -> dict[str, dict[str, str]]:
        """Evidence for the minimum of the largest piece."""
        rows, sides = self.system
        best = LinearProgram(
            (*zeros(self.count), ONE),
            at_least=([(*scale(-1, self.outcomes.values(piece)), ONE) for piece in pieces], zeros(len(pieces))),
            equal=([(*row, ZERO) for row in rows], sides),
            bounds=[(0, None)] * self.count + [(None, None)],
        ).solve()
        return {
            "weights": sparse(best.point[:-1]),
            "pieces": sparse(best.duals[: len(pieces)]),
            "multipliers": sparse(scale(-1, best.duals[len(pieces) : -1])),
        }

    def approach_points(self, targets: Sequence[Vector]) -> list[Approach]:
        """Come nearest to each of the points with these weights."""
        sides = [(*self.system[1], *self.outcomes.mean(target)) for target in targets]
        solutions = self._to_a_point.solve_right_sides(sides)
        return [self._read(solution, target) for solution, target in zip(solutions, targets, strict=True)]

    def approach_set(self, other: "Weighted") -> Approach:
        rows = [_at(3 * self.count, row) for row in other.system[0]]
        solution = self._distance_program([1, 1, -1, -1], rows, other.system[1]).solve()
        return self._read(solution, solution.point[3 * self.count :])

    @cached_property
    def _to_a_point(self) -> LinearProgram:
        return self._distance_program([1, 1, -1], [], ())

    def _distance_program(self, signs: list[int], rows: list[dict[int, Fraction]], sides: Vector) -> LinearProgram:
        """The variables are the weights, the two signed parts of the difference and any weights of the target."""
        m, axes = self.count, transpose(self.outcomes.points)
        links = [_at(0, [x if sign > 0 else -x for sign in signs for x in axis]) for axis in axes]
        system = [*(_at(0, row) for row in self.system[0]), *rows, *links], (*self.system[1], *sides, *zeros(len(axes)))
        return LinearProgram([int(m <= j < 3 * m) for j in range(len(signs) * m)], equal=system)

    def _read(self, solution: Solution, target: Vector) -> Approach:
        m, z = self.count, solution.point
        functional = scale(-1, solution.duals[-self.outcomes.ambient :])
        return Approach(solution.value, target, z[:m], subtract(z[m : 2 * m], z[2 * m : 3 * m]), functional)


def _at(start: int, entries: Sequence[Fraction]) -> dict[int, Fraction]:
    return {start + j: entry for j, entry in enumerate(entries) if entry}
