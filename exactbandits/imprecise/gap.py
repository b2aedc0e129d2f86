"""The gap (Kosoy, Definition 6.2): the least distance between the credal sets of a hypothesis and an optimistic rival.

There are quadratically many pairs, but few need a linear program. The functional that proves one distance has dual
norm at most 1, so the space between its ranges on any two sets is a lower bound on their distance too.
"""

from collections.abc import Callable, Sequence

import numpy as np

from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.geometry.integer_arrays import Indices
from exactbandits.geometry.screening import Doubles, above, doubles, products
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.parameters import GapWitness
from exactbandits.parallel.progress import progress

_PAIRS_AT_ONCE = 500_000
_VERTICES_PER_PROGRAM = 100  # listing so many costs about as much as one distance


def find_gap(previsions: Matrix, optimal: Sequence[int], credal: Callable[[int, int], Slice]) -> GapWitness | None:
    """Return the nearest qualifying pair, or None if no pair qualifies. credal(arm, hypothesis) is a credal set."""
    values = [row[x] for row, x in zip(previsions, optimal, strict=True)]
    ranks = {value: rank for rank, value in enumerate(sorted(set(values)))}
    levels, best = np.array([ranks[value] for value in values]), None
    for arm in progress(sorted(set(optimal)), "gap, by arm"):
        truths = np.flatnonzero([row[arm] < value for row, value in zip(previsions, values, strict=True)])
        rivals = np.flatnonzero(np.array(optimal) == arm)
        slices, pairs = [credal(arm, h) for h in range(len(previsions))], len(truths) * len(rivals)
        listing = sum(each.weights.most_vertices for each in slices)
        ranges = _Ranges(slices) if listing <= pairs * _VERTICES_PER_PROGRAM else None
        for block in np.array_split(rivals, 1 + pairs // _PAIRS_AT_ONCE):
            i, j = np.nonzero(levels[truths, None] <= levels[block])
            best = _nearest(arm, slices, ranges, truths[i], block[j], best)
            if best is not None and best.value == 0:
                return best
    return best


class _Ranges:
    """Proven bounds on a functional's range over each of many slices, from their vertices."""

    def __init__(self, slices: Sequence[Slice]) -> None:
        vertices = [each.weights.rounded_vertices for each in slices]
        self._outcomes, self._vertices = slices[0].outcomes, np.concatenate(vertices)
        self._starts = np.cumsum([0, *map(len, vertices[:-1])])

    def separation(self, functional: Vector, first: Indices, second: Indices) -> Doubles:
        values = self._outcomes.values(functional)
        middle, radius = products(self._vertices, doubles([values], len(values)))
        low = np.minimum.reduceat((middle - radius).ravel(), self._starts)
        high = np.maximum.reduceat((middle + radius).ravel(), self._starts)
        return np.asarray(np.fmax(low[first] - high[second], low[second] - high[first]))


def _nearest(
    arm: int, slices: Sequence[Slice], ranges: _Ranges | None, truths: Indices, rivals: Indices, best: GapWitness | None
) -> GapWitness | None:
    lower = np.zeros(len(truths))
    while len(lower) and (best is None or best.value > 0):
        k = int(np.argmin(lower))
        truth, rival = int(truths[k]), int(rivals[k])
        found = slices[truth].distance(slices[rival])
        if best is None or found.value < best.value:
            best = GapWitness(found.value, arm, truth, rival, found.points)
        if ranges is not None:
            lower = np.fmax(lower, ranges.separation(found.functional, truths, rivals))
        live = ~(lower > above(best.value))
        live[k] = False
        truths, rivals, lower = truths[live], rivals[live], lower[live]
    return best
