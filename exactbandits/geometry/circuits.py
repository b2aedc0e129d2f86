"""The circuits of a subspace: its nonzero vectors of minimal support.

In a subspace of dimension k, a circuit is what remains after k − 1 independent coordinates are set to 0. The search
eliminates coordinates from left to right, for a whole batch of partial choices at once, and two rules keep it lean.

- A choice is dropped when it also makes a coordinate vanish that was passed over. So each circuit is reached only
  by the lexicographically first basis of its zeros, and none is found twice.
- The vectors of a basis are kept in order of their last nonzero entry, and those positions differ. Pivoting on the
  first possible vector preserves this. Past the end of the second vector, too few coordinates remain to finish.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from exactbandits.arithmetic.errors import require_within
from exactbandits.geometry.integer_arrays import (
    Indices,
    Integers,
    eliminate_all,
    magnitude,
    require_room,
    to_array,
    to_rows,
)
from exactbandits.geometry.integer_rows import Row, echelon

MAX_CIRCUITS = 300_000
MAX_CIRCUIT_STEPS = 200_000_000

_BATCH_ENTRIES = 1 << 17


def circuits(spanning: Sequence[Sequence[int]]) -> list[Row]:
    """One circuit of each opposite pair in the span, in lowest terms with its first nonzero entry positive, sorted.

    >>> circuits([(1, -1, 0), (0, 1, -1)])
    [(0, 1, -1), (1, -1, 0), (1, 0, -1)]
    """
    return sorted(to_rows(circuit_array(spanning)))


def circuit_array(spanning: Sequence[Sequence[int]]) -> Integers:
    """The rows that `circuits` lists, in no particular order."""
    order = _coordinate_order(spanning)
    if not order:
        return np.empty((0, 0), dtype=np.int64)
    mirrored = echelon([[row[j] for j in reversed(order)] for row in spanning])
    basis = [row[::-1] for row in reversed(mirrored)]
    found = []
    steps = count = 0
    stack = [iter([(to_array(basis)[None], np.array([-1]))])]
    while stack:
        batch = next(stack[-1], None)
        if batch is None:
            stack.pop()
            continue
        bases, last = batch
        steps += bases.size
        require_within("the number of steps that listing the circuits needs", steps, MAX_CIRCUIT_STEPS)
        if bases.shape[1] > 1:
            stack.append(_eliminate_next(bases, last))
        else:
            count += len(bases)
            require_within("the number of circuits", count, MAX_CIRCUITS)
            require_room(count * len(order), magnitude(bases))
            found.append(bases[:, 0])
    return _oriented(np.concatenate(found).take(np.argsort(order), axis=1))


def _coordinate_order(spanning: Sequence[Sequence[int]]) -> list[int]:
    """Put the coordinates of each short vector together, so that a choice that must be dropped is dropped early."""
    supports = [{j for j, x in enumerate(row) if x} for row in spanning]
    if not any(supports):
        return []
    order: list[int] = []
    while supports := [support for support in supports if support]:
        chosen = min(supports, key=len)
        order += sorted(chosen)
        supports = [support - chosen for support in supports]
    return order + sorted(set(range(len(spanning[0]))).difference(order))


def _eliminate_next(bases: Integers, last: Indices) -> Iterator[tuple[Integers, Indices]]:
    """For each basis and each admissible coordinate after its last, a basis of the vectors that vanish there."""
    _, size, width = bases.shape
    columns, others = np.arange(width), np.arange(size - 1)
    nonzero = bases != 0
    support = nonzero.any(axis=1)
    end = width - 1 - nonzero[:, 1, ::-1].argmax(axis=1)
    choices = np.argwhere(support & (columns > last[:, None]) & (columns <= end[:, None]))
    step = max(1, _BATCH_ENTRIES // (size * width))
    for start in range(0, len(choices), step):
        parent, column = choices[start : start + step].T
        pivot = nonzero[parent, :, column].argmax(axis=1)
        x = bases[parent, pivot].repeat(size - 1, axis=0)
        y = bases[parent[:, None], others + (others >= pivot[:, None])].reshape(-1, width)
        at = np.arange(len(y)), column.repeat(size - 1)
        children = eliminate_all(x, x[at], y, y[at]).reshape(-1, size - 1, width)
        first = (support[parent] & (children == 0).all(axis=1)).argmax(axis=1) == column
        yield children[first], column[first]


def _oriented(rows: Integers) -> Integers:
    leading = rows[np.arange(len(rows)), (rows != 0).argmax(axis=1)]
    return np.where(leading[:, None] < 0, -rows, rows)
