"""A credal set in the checker's terms, as weights on the listed outcomes, and the small programs that give evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from exactbandits.arithmetic.matrices import ONE, ZERO, apply, scale, subtract, transpose, zeros
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.certificates.envelope import sparse
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.lp.program import LinearProgram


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

    def approach(self, target: "Vector | Weighted") -> Approach:
        """Come nearest to the point with these weights, or to another credal set.

        The variables are the weights, the two signed parts of the difference and, for a set, the target's weights.
        """
        m, axes = self.count, transpose(self.outcomes.points)
        rows = [_at(0, row) for row in self.system[0]]
        if isinstance(target, Weighted):
            rows += [_at(3 * m, row) for row in target.system[0]]
            sides, signs = [*self.system[1], *target.system[1], *zeros(len(axes))], [1, 1, -1, -1]
        else:
            sides, signs = [*self.system[1], *apply(axes, target)], [1, 1, -1]
        rows += [_at(0, [sign * x for sign in signs for x in axis]) for axis in axes]
        best = LinearProgram([int(m <= j < 3 * m) for j in range(len(signs) * m)], equal=(rows, sides)).solve()
        z = best.point
        reached = z[3 * m :] if isinstance(target, Weighted) else target
        functional = scale(-1, best.duals[-len(axes) :])
        return Approach(best.value, reached, z[:m], subtract(z[m : 2 * m], z[2 * m : 3 * m]), functional)


def _at(start: int, entries: Sequence[Fraction]) -> dict[int, Fraction]:
    return {start + j: entry for j, entry in enumerate(entries) if entry}
