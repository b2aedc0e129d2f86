"""The options and the printing that every `simulate` command shares."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import click

from exactbandits.arithmetic.decimals import to_decimal
from exactbandits.arithmetic.errors import BadInput
from exactbandits.cli.output import Command, emit, output_options, with_options
from exactbandits.cli.program import OUTPUT
from exactbandits.formats.runs import write_runs
from exactbandits.formats.text import table
from exactbandits.imprecise.bounds import RegretBound
from exactbandits.plots.canvas import new_figure, require_picture_path, save_picture
from exactbandits.plots.regret import plot_regret, spread_checkpoints
from exactbandits.simulation.loop import Curve
from exactbandits.simulation.seeds import AnyRun, Runs, simulate_many

_INTERRUPTED = 130


def comma_separated(context: click.Context, option: click.Parameter, text: str | None) -> list[str] | None:
    """Split an option's value. The library reads the numbers."""
    return None if text is None else text.split(",")


_OPTIONS = [
    click.option("--horizon", metavar="T", required=True, help="Rounds to play, such as 5000 or 1e6."),
    click.option("--seed", metavar="S", required=True, help="A whole number. It always gives the same run."),
    click.option("--checkpoints", metavar="T,T,…", callback=comma_separated, help="Also report the regret here."),
    click.option("--csv", type=OUTPUT, help="Write the regret at the checkpoints and the horizon."),
    click.option("--plot", type=OUTPUT, help="Draw the regret against its bound, as PNG, SVG or PDF."),
    click.option("--runs", metavar="N", help="Play seeds S, S + 1, … and report the mean regret with an interval."),
    click.option("--confidence", metavar="P", default="95%", show_default=True, help="The level of that interval."),
    click.option("--workers", metavar="N", help="Processes for --runs.  [default: one for each core]"),
    click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler for --runs."),
]


def run_options(command: Command) -> Command:
    """Add the shared options. The command takes them as `**options`, and hands them to `execute`."""
    return with_options(output_options(command), _OPTIONS)


def bound_rows(bound: RegretBound) -> list[tuple[str, object]]:
    """Return table rows that state a theorem's bound and how much it says."""
    if not bound.applies:
        return [("bound", f"none: {bound.reason}")]
    return [(f"bound ({bound.theorem})", bound.value), ("the bound is vacuous", bound.vacuous)]


def execute(
    simulate: Callable[..., AnyRun],
    report: Callable[[AnyRun], Mapping[str, object]],
    for_people: Callable[[AnyRun], str],
    options: Mapping[str, Any],
    second_panel: Callable[[AnyRun, Any], object] | None = None,
) -> None:
    """Call `simulate(horizon=, seed=, checkpoints=)`, which must pickle, once or for many seeds, and print."""
    checkpoints, is_single, figure = options["checkpoints"], options["runs"] is None, None
    if options["plot"] is not None:
        require_picture_path(options["plot"])
        figure = new_figure(2 if second_panel and is_single else 1)
    drawn = spread_checkpoints(options["horizon"]) if figure else ()
    simulate = partial(simulate, horizon=options["horizon"], checkpoints=checkpoints or drawn)
    result = (
        _execute_once(simulate, report, for_people, options) if is_single else _execute_many(simulate, report, options)
    )
    runs = result.runs if isinstance(result, Runs) else (result,)
    if options["csv"] is not None and runs:
        write_runs(options["csv"], runs)
    if figure and runs:
        if second_panel and is_single:
            second_panel(runs[0], figure.axes[1])
        save_picture(plot_regret(result, figure.axes[0]), options["plot"])
    if isinstance(result, Runs) and result.interrupted:
        click.echo(f"Interrupted: {len(runs)} of {result.requested} runs finished, and were kept.", err=True)
        raise SystemExit(_INTERRUPTED)


def _execute_once(
    simulate: Callable[..., AnyRun],
    report: Callable[[AnyRun], Mapping[str, object]],
    for_people: Callable[[AnyRun], str],
    options: Mapping[str, Any],
) -> AnyRun:
    if options["workers"] is not None or options["scheduler"] is not None:
        raise BadInput("--workers and --scheduler share out many runs: add --runs N")
    run = simulate(seed=options["seed"])
    whole = {"horizon": run.horizon, **_run_report(run, report)}
    emit(
        whole,
        lambda: for_people(run) + _curve_text(run.curve, "regret", options),
        options["as_json"],
        options["digits"],
    )
    return run


def _execute_many(
    simulate: Callable[..., AnyRun], report: Callable[[AnyRun], Mapping[str, object]], options: Mapping[str, Any]
) -> Runs[AnyRun]:
    where = {name: options[name] for name in ("confidence", "workers", "scheduler")}
    batch = simulate_many(simulate, options["runs"], options["seed"], **where)
    each = [_run_report(run, report) for run in batch.runs]
    whole = vars(batch) | {"interrupted": batch.interrupted, "runs": each}
    curve = partial(_curve_text, batch.mean_curve, "mean regret", options)
    emit(whole, lambda: _batch_text(batch) + curve(), options["as_json"], options["digits"])
    return batch


def _run_report(run: AnyRun, report: Callable[[AnyRun], Mapping[str, object]]) -> dict[str, object]:
    return {"seed": run.seed, "regret": run.regret, **report(run), "curve": run.curve}


def _batch_text(batch: Runs[Any]) -> str:
    rows: list[tuple[str, object]] = [("runs", batch.counted), ("mean regret", batch.mean_regret)]
    if batch.interval is not None:
        low, high = to_decimal(batch.interval[0], 6, math.floor), to_decimal(batch.interval[1], 6, math.ceil)
        level = to_decimal(100 * batch.confidence, 12).normalize()
        rows.append(("expected regret", f"from {low:g} to {high:g}, with confidence {level:f}%"))
    if batch.runs and batch.runs[0].bound is not None:
        rows += bound_rows(batch.runs[0].bound)
    return table(rows)


def _curve_text(curve: Curve, heading: str, options: Mapping[str, Any]) -> str:
    return "\n\n" + table(curve, ["round", heading]) if options["checkpoints"] else ""
