"""A credal set on three outcomes, and the point that attains its sine."""

from fractions import Fraction
from typing import TYPE_CHECKING

from exactbandits.arithmetic.errors import Unsupported
from exactbandits.arithmetic.matrices import apply, identity
from exactbandits.arithmetic.numbers import Matrix, Vector, matrix
from exactbandits.formats.text import inert, show
from exactbandits.geometry.ball import BallSlice
from exactbandits.geometry.distance import distance
from exactbandits.geometry.slices import Slice
from exactbandits.plots.canvas import axes_or_new, floats
from exactbandits.plots.outlines import draw_hull

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_EQUILATERAL = matrix([[0, 1, "1/2"], [0, 0, "13/15"]])


def plot_credal_set(credal: Slice | BallSlice, axes: "Axes | None" = None) -> "Axes":
    """Draw a slice of a triangle or another polygon. The sine is the ratio of the two distances from the red point."""
    if not isinstance(credal, Slice) or credal.outcomes.ambient != 3:
        raise Unsupported("only a slice of a polygon, such as the simplex on three outcomes, can be drawn")
    axes, outcomes, sine = axes_or_new(axes), credal.outcomes, credal.sine()
    view = _EQUILATERAL if outcomes.is_simplex else _dropping_a_coordinate(outcomes.mu)

    def at(point: Vector) -> list[float]:
        return floats(apply(view, point))

    draw_hull(axes, [apply(view, point) for point in outcomes.points], facecolor="0.93", edgecolor="0.4")
    corners = [apply(view, vertex) for vertex in credal.vertices]
    draw_hull(axes, corners, facecolor=("C0", 0.3), edgecolor="C0", linewidth=3, label="credal set")
    for position, point in enumerate(outcomes.points):
        name = inert(outcomes.names[position]) if outcomes.names else f"outcome {position}"
        x, y = at(point)
        axes.plot(x, y, ".", color="0.4")
        axes.annotate(name, (x, y), (0, 5), textcoords="offset points", ha="center", parse_math=False)
    if sine.point is not None and sine.nearest is not None:
        to_body = distance(sine.point, outcomes.polyhedron, outcomes.norm)
        for end, length, what, style in [
            (sine.nearest, to_body.value / sine.value, "credal set", "C0--"),
            (to_body.points[1], to_body.value, "outcomes", "C3-"),
        ]:
            axes.plot(*zip(at(sine.point), at(end), strict=True), style, label=f"to the {what}: {_short(length)}")
        axes.plot(*at(sine.point), "C3o", label="attains the sine")
    axes.set(title=f"sine {_short(sine.value)}", aspect="equal" if outcomes.is_simplex else "auto")
    axes.margins(0.1)
    axes.set_axis_off()
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, fontsize="small")
    return axes


def _dropping_a_coordinate(mu: Vector) -> Matrix:
    dropped = next(k for k, weight in enumerate(mu) if weight)
    return tuple(row for k, row in enumerate(identity(3)) if k != dropped)


def _short(value: Fraction) -> str:
    text = show(value)
    return text if len(text) < 40 else f"≈ {text.split()[-1][:20]}"
