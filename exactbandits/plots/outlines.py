"""Convex sets in the plane."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from exactbandits.arithmetic.numbers import Vector
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.plots.canvas import floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_hull(axes: "Axes", points: Sequence[Vector], **style: Any) -> None:
    """Fill the convex hull of points in the plane. A segment shows as its edge, and a point as a dot."""
    corners = list(map(floats, Polyhedron.from_generators(points).vertices))
    x, y = (sum(coordinates) / len(corners) for coordinates in zip(*corners, strict=True))
    corners.sort(key=lambda corner: math.atan2(corner[1] - y, corner[0] - x))
    axes.fill(*zip(*corners, strict=True), **style)
    if len(corners) == 1:
        axes.plot(x, y, "o", color=style["edgecolor"])
