"""The norm whose ball is conv(±points), evaluated without listing the ball's facets.

‖v‖ is the least ℓ1 norm of weights c with Σ cᵢ·pointᵢ = v. Any basis among the points gives one choice of weights for
every v at once, hence an upper bound for all of them. So the longest of many vectors takes only a few programs.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exactbandits.arithmetic.matrices import apply, dot, inverse, row_reduce, transpose
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.geometry.screening import Doubles, below, doubles, products
from exactbandits.lp.program import LinearProgram
from exactbandits.lp.solution import Solution


class Longest(NamedTuple):
    """The largest norm in a list of vectors, and the position of a vector that has it."""

    value: Fraction
    position: int


def least_weights(points: Matrix, vector: Vector) -> Solution:
    """Solve for the weights on the points and then on their negatives. The value is the norm."""
    rows = [[*row, *(-entry for entry in row)] for row in transpose(points)]
    return LinearProgram([1] * (2 * len(points)), equal=(rows, vector)).solve()


def longest_by_bases(points: Matrix, vectors: Matrix, rounded: Doubles, floor: Fraction) -> Longest | None:
    """Return the longest of the vectors if its norm exceeds the floor. `rounded` holds the vectors as doubles."""
    best, inverses = None, list[Matrix]()
    upper, source = np.full(len(vectors), np.inf), np.full(len(vectors), -1)
    live = np.arange(len(vectors))
    while len(live):
        chosen = int(live[np.argmax(upper[live])])
        live = live[live != chosen]
        if source[chosen] >= 0 and sum(map(abs, apply(inverses[source[chosen]], vectors[chosen]))) <= floor:
            continue
        solution = least_weights(points, vectors[chosen])
        if solution.value > floor:
            floor, best = solution.value, Longest(solution.value, chosen)
        inverses.append(_optimal_inverse(points, solution))
        middle, radius = products(rounded[live], doubles(inverses[-1], rounded.shape[1]))
        bounds = (np.abs(middle) + radius).sum(axis=1)
        improved = bounds < upper[live]
        upper[live[improved]], source[live[improved]] = bounds[improved], len(inverses) - 1
        live = live[~(upper[live] < below(floor))]
    return best


def _optimal_inverse(points: Matrix, solution: Solution) -> Matrix:
    """Invert a basis of the points in use, completed by those nearest to the supporting facet."""
    count, weights = len(points), solution.point
    order = sorted(
        range(count), key=lambda i: (not weights[i] and not weights[count + i], -abs(dot(solution.duals, points[i])))
    )
    _, pivots = row_reduce(transpose([points[i] for i in order]), count)
    return inverse(transpose([points[order[pivot]] for pivot in pivots]))
