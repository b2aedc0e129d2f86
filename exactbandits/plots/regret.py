"""Regret against its bound."""

from typing import TYPE_CHECKING, Any

from exactbandits.arithmetic.numbers import whole_number
from exactbandits.plots.canvas import axes_or_new
from exactbandits.simulation.loop import Curve, Run
from exactbandits.simulation.seeds import Runs

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FAINT_RUNS = 30


def spread_checkpoints(horizon: int, count: int = 60) -> list[int]:
    """Return checkpoints that make a smooth curve on a logarithmic axis."""
    horizon = whole_number(horizon, "horizon", 1)
    return sorted({min(horizon, round(min(horizon, 10**300) ** (step / count))) for step in range(count)})


def plot_regret(result: Run | Runs[Any], axes: "Axes | None" = None) -> "Axes":
    """Draw a run's regret at its checkpoints, or many runs' and their mean, under the theorem's bound."""
    axes = axes_or_new(axes)
    axes.set(xscale="log", xlabel="rounds", ylabel="regret")
    axes.set_yscale("symlog", linthresh=1)
    runs = result.runs if isinstance(result, Runs) else (result,)
    if isinstance(result, Runs):
        for run in runs[:_FAINT_RUNS]:
            _draw(axes, run.curve, alpha=0.2, linewidth=0.7)
        _draw(axes, result.mean_curve, label=f"mean regret of {result.counted} runs", marker=".")
    else:
        _draw(axes, result.curve, label=f"regret, seed {result.seed}", marker=".")
    if runs:
        _draw_limits(axes, runs[0])
    axes.legend(loc="best")
    return axes


def _draw(axes: "Axes", curve: Curve, **style: Any) -> None:
    points = [(float(rounds), float(regret)) for rounds, regret in curve if rounds]
    axes.plot([x for x, _ in points], [y for _, y in points], color="C0", **style)


def _draw_limits(axes: "Axes", run: Run) -> None:
    bound = getattr(run, "bound", None)
    if bound is not None and bound.applies:
        label = f"bound at the horizon{', vacuous' if bound.vacuous else ''}\n({bound.theorem})"
        axes.axhline(float(bound.value), color="C3", linestyle="--", label=label)
    if run.regret_range is not None:
        axes.axhline(float(run.regret_range[1]), color="grey", linestyle=":", label="worst possible at the horizon")
