"""The order in which the double description method takes its rows. It decides the time, and never the answer."""

from collections.abc import Iterable, Sequence

import numpy as np

from exactbandits.geometry.integer_rows import Row

_FEW_ROWS = 24
_FLOAT_BITS = 400  # squares of numbers this long still fit in a float


def insertion_order(rows: Iterable[Sequence[int]], rank: int) -> list[Row]:
    """Drop repeated rows and order the rest, for a cone in a space of about this rank.

    Lexicographic order keeps the intermediate cones small on structured, degenerate input. But it makes every row
    cut, so where most are likely to be redundant, or there is no structure, the outermost rows go first.
    """
    ordered = sorted(set(map(tuple, rows)))
    if len(ordered) <= _FEW_ROWS:
        return ordered
    if len(ordered) <= 2**rank and 4 * len({row[0] for row in ordered}) <= len(ordered):
        return ordered
    points = [row for row in ordered if row[-1] > 0]
    if len(points) <= _FEW_ROWS or any(max(map(abs, row)) >> _FLOAT_BITS > row[-1] for row in points):
        return ordered
    return [row for row in ordered if row[-1] <= 0] + _outermost_first(points)


def _outermost_first(points: list[Row]) -> list[Row]:
    """Sort by leverage, which no affine map changes: the vertices of a symmetric polytope tie, and keep their order."""
    cloud = np.array([[x / row[-1] for x in row] for row in points])
    cloud -= cloud.mean(axis=0)
    cloud /= np.maximum(np.abs(cloud).max(axis=0), 2.0**-_FLOAT_BITS)
    directions, spreads, _ = np.linalg.svd(cloud, full_matrices=False)
    leverage = np.square(directions[:, spreads > 1e-9 * spreads[0]]).sum(axis=1)
    return [points[i] for i in np.argsort(-leverage.astype(np.float32), kind="stable")]
