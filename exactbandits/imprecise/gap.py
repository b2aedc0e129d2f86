"""The gap (Kosoy, Definition 6.2): the least distance between the credal sets of a hypothesis and an optimistic rival.

There are quadratically many pairs, but few need a linear program. The functional that proves one distance has dual
norm at most 1, so the space between its ranges on any two sets is a lower bound on their distance too.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.geometry.screening import Doubles, above, doubles, products
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.parameters import GapWitness

_PAIRS_AT_ONCE = 500_000

Indices = NDArray[np.intp]


def find_gap(previsions: Matrix, optimal: Sequence[int], credal: Callable[[int, int], Slice]) -> GapWitness | None:
    """Return the nearest qualifying pair, or None if no pair qualifies. credal(arm, hypothesis) is a credal set."""
    best = None
    for arm in sorted(set(optimal)):
        slices = [credal(arm, h) for h in range(len(previsions))]
        ranges = _Ranges(slices) if all(each.weights.has_few_vertices for each in slices) else None
        for truths, rivals in _qualifying_pairs(previsions, optimal, arm):
            best = _nearest(arm, slices, ranges, truths, rivals, best)
            if best is not None and best.value == 0:
                return best
    return best


def _qualifying_pairs(previsions: Matrix, optimal: Sequence[int], arm: int) -> Iterator[tuple[Indices, Indices]]:
    values = [row[x] for row, x in zip(previsions, optimal, strict=True)]
    levels = {value: level for level, value in enumerate(sorted(set(values)))}
    level = np.array([levels[value] for value in values])
    truths = np.flatnonzero([row[arm] < value for row, value in zip(previsions, values, strict=True)])
    rivals = np.flatnonzero(np.array(optimal) == arm)
    for block in np.array_split(rivals, 1 + len(truths) * len(rivals) // _PAIRS_AT_ONCE):
        i, j = np.nonzero(level[truths, None] <= level[block])
        yield truths[i], block[j]


class _Ranges:
    """Proven bounds on a functional's range over each of many slices, from their vertices."""

    def __init__(self, slices: Sequence[Slice]) -> None:
        self._size = slices[0].outcomes.ambient
        self._vertices = doubles([vertex for each in slices for vertex in each.vertices], self._size)
        self._starts = np.cumsum([0] + [len(each.vertices) for each in slices[:-1]])

    def separation(self, functional: Vector, first: Indices, second: Indices) -> Doubles:
        middle, radius = products(self._vertices, doubles([functional], self._size))
        low = np.minimum.reduceat((middle - radius).ravel(), self._starts)
        high = np.maximum.reduceat((middle + radius).ravel(), self._starts)
        return np.fmax(low[first] - high[second], low[second] - high[first])


def _nearest(
    arm: int, slices: Sequence[Slice], ranges: _Ranges | None, truths: Indices, rivals: Indices, best: GapWitness | None
) -> GapWitness | None:
    lower = np.zeros(len(truths))
    while len(lower) and (best is None or best.value > Fraction(0)):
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
