"""Find the adjacent pairs among many extreme rays of a cone, from the rows that vanish on each.

`zeros[w, i]` is word w of the bitset of rows that vanish on ray i. In a pointed cone in a space of dimension r,
two rays are adjacent exactly when no third ray lies on all the rows that they share, and that takes r − 2 shared
rows. A simple ray lies on just r − 1 rows. They are independent, so r − 2 of them define a face of dimension at
most 2: for a pair with a simple ray the count decides, and a simple ray is never the third one.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbandits.geometry.integer_arrays import Indices

Bitsets: TypeAlias = NDArray[np.uint64]
Pairs: TypeAlias = tuple[Indices, Indices]
Spend: TypeAlias = Callable[[int], None]

_BLOCK = 1 << 16  # words compared at once, few enough to stay in the processor's cache
_HASH_STEPS = 40  # what sorting and matching one key costs, in words compared


def adjacent_pairs(zeros: Bitsets, first: Indices, second: Indices, rank: int, spend: Spend) -> Iterator[Pairs]:
    """Yield in batches the adjacent pairs with one ray from each group. `spend` is told of the work beforehand."""
    needed = rank - 2
    simple = _sizes(zeros) == rank - 1
    # Only the rows on which the first group lies can be shared, and a cut often touches few of them.
    relevant = np.bitwise_or.reduce(zeros.take(first, axis=1), axis=1)
    (words,) = relevant.nonzero()
    zeros = zeros[words] & relevant[words, None]
    near = _sizes(zeros) >= needed
    second = second[near[second]]
    first_simple, second_simple = first[simple[first]], second[simple[second]]
    first_degenerate, second_degenerate = first[~simple[first]], second[~simple[second]]
    keys = (len(first_simple) + len(second_simple)) * rank
    if len(first_simple) * len(second_simple) * len(zeros) > _HASH_STEPS * keys + _BLOCK:
        spend(_HASH_STEPS * keys)
        yield from _matching(zeros, first_simple, second_simple, needed)
        yield from _sharing(zeros, first_simple, second_degenerate, needed, spend)
    else:
        yield from _sharing(zeros, first_simple, second, needed, spend)
    yield from _sharing(zeros, first_degenerate, second_simple, needed, spend)
    if len(first_degenerate) and len(second_degenerate):
        wanted = np.zeros(len(simple), dtype=bool)
        wanted[second] = True
        for rays, others in _sharing(zeros, first_degenerate, (near & ~simple).nonzero()[0], needed, spend):
            distinct = rays != others
            yield _maximal(zeros, rays[distinct], others[distinct], wanted, spend)


def _sizes(bitsets: Bitsets) -> NDArray[np.integer]:
    counts = np.bitwise_count(bitsets)
    return np.asarray(counts[0] if len(counts) == 1 else counts.sum(axis=0, dtype=np.int32))


def _sharing(zeros: Bitsets, first: Indices, second: Indices, needed: int, spend: Spend) -> Iterator[Pairs]:
    """The pairs that share enough rows. All the pairs of one ray of the first group come together, in one batch."""
    if not len(first) or not len(second):
        return
    left, right = zeros.take(first, axis=1), zeros.take(second, axis=1)
    spend(left.size * len(second))
    step = max(1, _BLOCK // max(1, right.size))
    found, pending = [], 0
    for start in range(0, len(first), step):
        shared = _sizes(left[:, start : start + step, None] & right[:, None, :])
        found.append((shared >= needed).ravel().nonzero()[0] + start * len(second))
        pending += len(found[-1]) * len(zeros)
        if 4 * pending > _BLOCK or start + step >= len(first):
            i, j = np.divmod(np.concatenate(found), len(second))
            yield first[i], second[j]
            found, pending = [], 0


def _matching(zeros: Bitsets, first: Indices, second: Indices, needed: int) -> Iterator[Pairs]:
    """`_sharing` for simple rays, without trying every pair: hash each set of `needed` rows, and join equal hashes."""
    first_rays, first_keys = _edge_keys(zeros, first, needed)
    step = max(1, 8 * _BLOCK // (needed + len(zeros) + 1))
    for offset in range(0, len(second), step):
        second_rays, second_keys = _edge_keys(zeros, second[offset : offset + step], needed)
        start = first_keys.searchsorted(second_keys)
        (hits,) = (first_keys.take(start, mode="clip") == second_keys).nonzero()
        counts = first_keys.searchsorted(second_keys[hits], side="right") - start[hits]
        matches = (start[hits] - counts.cumsum() + counts).repeat(counts) + np.arange(counts.sum())
        # Hashes may collide, so a pair may be false or may come twice.
        pairs = np.unique(first_rays[matches] * zeros.shape[1] + second_rays[hits].repeat(counts))
        rays, others = np.divmod(pairs, zeros.shape[1])
        true = _sizes(zeros.take(rays, axis=1) & zeros.take(others, axis=1)) >= needed
        yield rays[true], others[true]


def _edge_keys(zeros: Bitsets, rays: Indices, needed: int) -> tuple[Indices, Bitsets]:
    """For rays on `needed` rows or on one more, the sorted hashes of their sets of `needed` rows, each with its ray."""
    own = zeros.take(rays, axis=1)
    salts = np.random.PCG64(0).random_raw(len(own))
    hashes = _mixed(own, salts[:, None]).sum(axis=0)
    spare = _sizes(own) > needed
    owners, keys = [rays[~spare]], [hashes[~spare]]
    for word, salt in zip(own, salts, strict=True):
        (live,) = (spare & (word != 0)).nonzero()
        left = word[live]
        while len(live):
            lowest = left & -left
            owners.append(rays[live])
            keys.append(hashes[live] - _mixed(word[live], salt) + _mixed(word[live] ^ lowest, salt))
            more = left != lowest
            live, left = live[more], (left ^ lowest)[more]
    merged = np.concatenate(keys)
    order = merged.argsort()
    return np.concatenate(owners)[order], merged[order]


def _mixed(words: Bitsets, salt: Bitsets) -> Bitsets:
    """A hash of each word. The arithmetic wraps around on purpose."""
    return (words ^ (words >> 32)) * (salt | 1)


def _maximal(zeros: Bitsets, rays: Indices, others: Indices, wanted: NDArray[np.bool_], spend: Spend) -> Pairs:
    """Keep the pairs with a wanted second ray whose shared rows are maximal among the pairs of their first ray.

    A face of dimension 3 or more has an edge at each of its rays, and that edge lies on strictly more rows. So a
    pair has only to face those that share more. The largest come first, as they refute the most.
    """
    spend(_HASH_STEPS * len(rays))
    shared = zeros.take(rays, axis=1) & zeros.take(others, axis=1)
    keys = (rays << 32) - _sizes(shared)
    order = keys.argsort()
    keys, others, shared = keys[order], others[order], shared.take(order, axis=1)
    kept = wanted[others]
    (pending,) = kept.nonzero()
    start, stop = _run_starts(rays)[pending], _run_starts(keys)[pending]
    step = 4 if len(pending) > 1000 else 16
    while (unsettled := kept[pending] & (start < stop)).any():
        pending, start, stop = pending[unsettled], start[unsettled], stop[unsettled]
        step = min(2 * step, max(1, 16 * _BLOCK // (len(pending) * len(zeros))))
        spend(4 * step * len(pending) * len(zeros))
        rivals = np.minimum(start + np.arange(step)[:, None], stop - 1)
        own = shared.take(pending, axis=1)[:, None]
        kept[pending] = ~((shared.take(rivals, axis=1) & own) == own).all(axis=0).any(axis=0)
        start = start + step
    return rays[kept], others[kept]


def _run_starts(ascending: Indices) -> Indices:
    """For each entry, the position of the first one equal to it."""
    starts = np.arange(len(ascending))
    starts[1:] *= ascending[1:] != ascending[:-1]
    return np.maximum.accumulate(starts)
