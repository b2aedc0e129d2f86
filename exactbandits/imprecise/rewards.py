"""Convex piecewise-linear rewards (Kosoy, Assumption 3)."""

from fractions import Fraction

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import apply, scale, subtract
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, Vector, VectorLike, matrix, vector
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.weights import Weights


class Reward:
    """The largest of some linear functionals on Y. Since μ = 1 on D, one piece is any affine reward.

    Against several pieces the worst nature returns a minimising point, and against one it draws a listed outcome.
    With `stated_convex`, as for a file's "max", it returns the point however many pieces there are.

    >>> Reward([[1, -1], [-1, 1]])(["1/4", "3/4"])
    Fraction(1, 2)
    """

    def __init__(self, pieces: MatrixLike, *, stated_convex: bool = False) -> None:
        self.pieces: Matrix = tuple(dict.fromkeys(matrix(pieces, "the reward's pieces")))
        if not self.pieces:
            raise BadInput("the reward has no pieces. Give at least one linear functional.")
        self.is_affine = len(self.pieces) == 1
        self.stated_convex = stated_convex or not self.is_affine

    def __call__(self, y: VectorLike) -> Fraction:
        return max(apply(self.pieces, vector(y, "the outcome", len(self.pieces[0]))))

    def lowest(self, outcomes: Outcomes) -> Vector:
        """Return a point of D with the least reward."""
        costs = tuple(map(outcomes.values, self.pieces))
        if self.is_affine:
            return outcomes.points[costs[0].index(min(costs[0]))]
        return outcomes.mean(Weights((), len(outcomes.points)).minimizer(costs))

    def highest(self, outcomes: Outcomes) -> Vector:
        """Return the first listed point with the largest reward."""
        values = [max(column) for column in zip(*map(outcomes.values, self.pieces), strict=True)]
        return outcomes.points[values.index(max(values))]

    def lipschitz(self, outcomes: Outcomes) -> Fraction:
        """Return the Lipschitz constant on D: that of the steepest piece that leads strictly somewhere in D."""
        steepest_first = sorted(self.pieces, key=outcomes.half_range, reverse=True)
        return outcomes.half_range(next(piece for piece in steepest_first if self._matters(piece, outcomes)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reward) and (self.pieces, self.stated_convex) == (other.pieces, other.stated_convex)

    def __hash__(self) -> int:
        return hash(self.pieces)

    def __repr__(self) -> str:
        return "<Reward: affine>" if self.is_affine else f"<Reward: the largest of {len(self.pieces)} pieces>"

    def _matters(self, piece: Vector, outcomes: Outcomes) -> bool:
        leads = tuple(outcomes.values(subtract(other, piece)) for other in self.pieces if other != piece)
        return not leads or Weights((), len(outcomes.points)).minimum(leads) < 0


def convex_envelope(outcomes: Outcomes, table: VectorLike) -> Reward:
    """Return the largest convex reward that is at most table[i] at listed point i (Kosoy, after Example 4.8).

    By duality it is the largest of the functionals that lie below the table, and their vertices suffice.

    >>> three = Outcomes([[1, -1], [1, 0], [1, 1]], mu=[1, 0])
    >>> convex_envelope(three, [1, 0, 1])([1, "1/2"]), convex_envelope(three, [0, 1, 0])([1, 0])
    (Fraction(1, 2), Fraction(0, 1))
    """
    values = vector(table, "the reward table", len(outcomes.points))
    if outcomes.is_simplex:
        return Reward([values])
    rows = [(value, *scale(-1, point)) for value, point in zip(values, outcomes.points, strict=True)]
    return Reward(sorted(Polyhedron.from_inequalities(rows).vertices))
