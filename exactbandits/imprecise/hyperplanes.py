"""One constraint, over a whole polytope of hypotheses.

With D_W = 1, an arm maps the polytope onto the hull of the functionals F_xθ at its vertices. The functions here take
those functionals, and point to a hypothesis by its weights on them.
"""

from collections.abc import Sequence
from fractions import Fraction

from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.matrices import combine, scale, transpose, zeros
from exactbandits.arithmetic.numbers import Vector
from exactbandits.arithmetic.real import Real
from exactbandits.geometry.ball import Ball
from exactbandits.geometry.nearest import least_conic_value, nearest_mixture, steepest_mixture
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.lp.games import solve_game

MAX_CROSSINGS = 250_000


def largest_dual_norm(body: Outcomes | Ball, functionals: Sequence[Vector]) -> Fraction | Real:
    """Return the largest dual norm in the hull, which a vertex attains."""
    if isinstance(body, Ball):
        return max(map(body.dual_norm, functionals))
    return max(abs(value) for functional in functionals for value in body.values(functional))


def least_dual_norm(body: Outcomes | Ball, functionals: Sequence[Vector]) -> Fraction | Real:
    """Return the least dual norm in the hull.

    Over a polytope it is the value of a game against the points ±v. Over the ball the norm is ‖u‖₂ + |c|, and each
    sign of c is treated apart.
    """
    if isinstance(body, Ball):
        halves = _upper_half(functionals), _upper_half([scale(-1, functional) for functional in functionals])
        return min(least_conic_value(half) for half in halves if half)
    values = transpose([body.values(functional) for functional in functionals])
    return solve_game([*values, *(scale(-1, row) for row in values)]).value


def _upper_half(points: Sequence[Vector]) -> list[Vector]:
    """Return generators of the part of the hull whose last coordinate is at least 0."""
    above, below = [p for p in points if p[-1] > 0], [q for q in points if q[-1] < 0]
    require_within("the number of pairs of vertices with opposite offsets", len(above) * len(below), MAX_CROSSINGS)
    crossings = [combine((q[-1] / (q[-1] - p[-1]), p[-1] / (p[-1] - q[-1])), (p, q)) for p in above for q in below]
    return list(dict.fromkeys([*(p for p in points if p[-1] >= 0), *crossings]))


def critical_mixtures(body: Outcomes | Ball, functionals: Sequence[Vector]) -> list[Vector]:
    """Return a few hypotheses such that, if Assumption 4 holds at them, it holds on the whole hull.

    F is onto unless the functional is 0, and the hull's shortest functional shows whether one is. A credal set is empty
    when the functional has one strict sign on all of D. For each sign, one hypothesis comes nearest to that: over a
    polytope, the optimal strategy in a game against its points, and over the ball, the flat farthest from the centre.
    """
    shortest = nearest_mixture(functionals, zeros(body.ambient))
    if not any(combine(shortest, functionals)):
        return [shortest]
    sides = functionals, [scale(-1, functional) for functional in functionals]
    if isinstance(body, Ball):
        return [mixture for side in sides if (mixture := steepest_mixture(side)) is not None]
    return [solve_game([body.values(functional) for functional in side], lexicographic=True).row for side in sides]
