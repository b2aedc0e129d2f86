"""IUCB's confidence set, cycle by cycle."""

from itertools import accumulate
from typing import TYPE_CHECKING

from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import Vector
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.hull_bandit import HullBandit
from exactbandits.plots.canvas import axes_or_new, floats
from exactbandits.plots.outlines import draw_hull
from exactbandits.simulation.iucb_simulation import IUCBRun

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_STAGES = 8


def plot_confidence_sets(bandit: Bandit | HullBandit, run: IUCBRun, axes: "Axes | None" = None) -> "Axes":
    """Draw the confidence set after each cycle, or after eight of them, on the two coordinates of θ that vary most."""
    axes = axes_or_new(axes)
    from matplotlib import colormaps

    spreads = [max(column) - min(column) for column in zip(*bandit.hypotheses, strict=True)]
    shown = sorted(sorted(range(len(spreads)), key=lambda k: -spreads[k])[:2])

    def projected(hypothesis: int | Vector) -> Vector:
        point = bandit.hypotheses[hypothesis] if isinstance(hypothesis, int) else hypothesis
        return (*(point[k] for k in shown), ZERO)[:2]

    ends = accumulate(cycle.length for cycle in run.cycles)
    later = [(f"after round {end:,}", c.survivors) for end, c in zip(ends, run.cycles, strict=True) if c.ended]
    stages = [("at the start", bandit.hypotheses), *later[:: -1 - len(later) // _MOST_STAGES][::-1]]
    for stage, (label, survivors) in enumerate(stages):
        points, colour = list(map(projected, survivors)), colormaps["viridis_r"](0.05 + 0.9 * stage / len(stages))
        if not points:
            axes.plot([], [], " ", label=f"{label}: empty")
        elif isinstance(bandit, HullBandit):
            draw_hull(axes, points, facecolor=colour, edgecolor=colour, label=label)
        else:
            xs, ys = zip(*map(floats, points), strict=True)
            axes.scatter(xs, ys, 30 + 25 * stage, color=colour, label=f"{label}: {len(points)}")
    axes.plot(*floats(projected(run.truth)), "r+", markersize=14, label="the truth")
    axes.set(title="IUCB's confidence set", xlabel=f"θ[{shown[0]}]", ylabel=f"θ[{shown[1]}]" if shown[1:] else "")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
    return axes
