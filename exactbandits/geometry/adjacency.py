"""Find the adjacent pairs among many extreme rays of a cone, from the rows that vanish on each.

`zeros[w, i]` is word w of the bitset of rows that vanish on ray i. In a pointed cone in a space of dimension r,
two rays are adjacent exactly when no third ray lies on all the rows that they share, and that takes r − 2 shared
rows. A simple ray lies on just r − 1 rows. They are independent, so r − 2 of them define a face of dimension at
most 2: for a pair with a simple ray the count decides, and a simple ray is never the third one.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from exactbandits.geometry.integer_arrays import Indices

Bitsets = NDArray[np.uint64]
Pairs = tuple[Indices, Indices]
Spend = Callable[[int], None]

_BLOCK = 1 << 16  # Words compared at once, few enough to stay in the processor's cache.


def adjacent_pairs(zeros: Bitsets, first: Indices, second: Indices, rank: int, spend: Spend) -> Iterator[Pairs]:
    """Yield in batches the adjacent pairs with one ray from each group. `spend` is told of the work beforehand."""
    simple = _sizes(zeros) == rank - 1
    first_simple, second_simple = simple[first], simple[second]
    yield from _sharing(zeros, first[first_simple], second, rank - 2, spend)
    if first_simple.all():
        return
    degenerate = first[~first_simple]
    yield from _sharing(zeros, degenerate, second[second_simple], rank - 2, spend)
    if second_simple.all():
        return
    wanted = np.zeros(len(simple), dtype=bool)
    wanted[second] = True
    for rays, others in _sharing(zeros, degenerate, np.flatnonzero(~simple), rank - 2, spend):
        distinct = rays != others
        yield _maximal(zeros, rays[distinct], others[distinct], wanted, spend)


def _sizes(bitsets: Bitsets) -> NDArray[np.integer]:
    counts = np.bitwise_count(bitsets)
    return counts[0] if len(counts) == 1 else counts.sum(axis=0, dtype=np.int32)


def _sharing(zeros: Bitsets, first: Indices, second: Indices, needed: int, spend: Spend) -> Iterator[Pairs]:
    """The pairs that share enough rows. All the pairs of one ray of the first group come together, in one batch."""
    if not len(first) or not len(second):
        return
    left, right = zeros[:, first], zeros[:, second]
    spend(left.size * len(second))
    step = max(1, _BLOCK // right.size)
    for start in range(0, len(first), step):
        shared = _sizes(left[:, start : start + step, None] & right[:, None, :])
        i, j = np.divmod(np.flatnonzero(shared >= needed), len(second))
        yield first[start + i], second[j]


def _maximal(zeros: Bitsets, rays: Indices, others: Indices, wanted: NDArray[np.bool_], spend: Spend) -> Pairs:
    """Keep the pairs with a wanted second ray whose shared rows are maximal among the pairs of their first ray.

    A face of dimension 3 or more has an edge at each of its rays, and that edge lies on strictly more rows. So a
    pair has only to face those that share more. The largest come first, as they refute the most.
    """
    shared = zeros[:, rays] & zeros[:, others]
    keys = (rays << 32) - _sizes(shared)
    order = keys.argsort()
    keys, rays, others, shared = keys[order], rays[order], others[order], shared[:, order]
    kept = wanted[others]
    pending = np.flatnonzero(kept)
    start, stop = rays.searchsorted(rays[pending]), keys.searchsorted(keys[pending])
    step = 16
    while (unsettled := kept[pending] & (start < stop)).any():
        pending, start, stop = pending[unsettled], start[unsettled], stop[unsettled]
        step = min(2 * step, max(1, 16 * _BLOCK // (len(pending) * len(zeros))))
        spend(8 * step * len(pending) * len(zeros))
        rivals = np.minimum(start + np.arange(step)[:, None], stop - 1)
        own = shared[:, None, pending]
        kept[pending] = ~(shared[:, rivals] & own == own).all(axis=0).any(axis=0)
        start = start + step
    return rays[kept], others[kept]
