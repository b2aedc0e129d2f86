"""The `simulate iucb` command."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import click

from exactbandits.arithmetic.decimals import to_decimal
from exactbandits.cli.program import INPUT
from exactbandits.cli.runs import bound_rows, execute, run_options
from exactbandits.formats.instances import read_bandit
from exactbandits.formats.text import show, table
from exactbandits.plots.confidence import plot_confidence_sets
from exactbandits.simulation.iucb_simulation import Advice, IUCBRun, simulate_iucb
from exactbandits.simulation.learners.iucb import Cycle
from exactbandits.simulation.natures import NATURES

_MOST_SHOWN = 12


@click.command("iucb")
@click.argument("path", type=INPUT, metavar="BANDIT.json")
@click.option("--truth", metavar="H", required=True, help="The true hypothesis: an index, or a point Z,Z,… of a hull.")
@click.option("--eta", metavar="X", help="The confidence parameter.  [default: the theorem's]")
@click.option("--nature", type=click.Choice(NATURES), default="worst", show_default=True, help="How outcomes arise.")
@click.option("--blocks", is_flag=True, help="Draw counts instead of rounds: the same law, for horizons such as 1e12.")
@run_options
def command(path: str, truth: str, eta: str | None, nature: str, blocks: bool, **options: Any) -> None:
    """Imprecise UCB on a linear imprecise bandit."""
    bandit: Any = read_bandit(path)  # the simulation says why, if it cannot run this kind
    hypothesis = truth.split(",") if "," in truth else truth
    simulate = partial(simulate_iucb, bandit, hypothesis, eta=eta, nature=nature, blocks=blocks)
    for_people = partial(_for_people, [arm.name for arm in bandit.arms])
    execute(simulate, _report, for_people, options, partial(plot_confidence_sets, bandit))


def _report(run: IUCBRun) -> dict[str, object]:
    names = "eta", "truth", "survivors", "truth_dropped", "emptied", "bound", "advice", "sampler_version"
    return {"cycles": list(map(_cycle_report, run.cycles)), **{name: getattr(run, name) for name in names}}


def _cycle_report(cycle: Cycle) -> dict[str, object]:
    return {key: value for key, value in vars(cycle).items() if key != ("sum" if cycle.counts else "counts")}


def _for_people(arm_names: Sequence[str | None], run: IUCBRun) -> str:
    facts = [("regret", run.regret), ("η", run.eta), *bound_rows(run.bound)]
    cycles = [
        (number, arm_names[cycle.arm] or cycle.arm, cycle.length, cycle.counts or cycle.sum, _survivors_text(cycle))
        for number, cycle in enumerate(run.cycles)
    ]
    outcomes = "counts" if all(cycle.counts for cycle in run.cycles) else "sum of outcomes"
    return "\n\n".join([table(facts), table(cycles, ["cycle", "arm", "length", outcomes, "survivors"]), *_notes(run)])


def _survivors_text(cycle: Cycle) -> str:
    survivors = cycle.survivors
    if not survivors:
        return "none"
    if not isinstance(survivors[0], int):
        return f"a polytope with {len(survivors)} {'vertex' if len(survivors) == 1 else 'vertices'}"
    return ", ".join(map(show, survivors)) if len(survivors) <= _MOST_SHOWN else f"{len(survivors)} hypotheses"


def _notes(run: IUCBRun) -> list[str]:
    if run.emptied:
        return ["Every hypothesis was eliminated, so IUCB kept its last arm. A larger η makes that less likely."]
    if run.truth_dropped:
        return ["The true hypothesis was eliminated. A larger η makes that less likely."]
    return [] if run.advice is None else [_advice_text(run.advice)]


def _advice_text(advice: Advice) -> str:
    lines = ["The first cycle outlasted the horizon, so IUCB never reconsidered its arm."]
    if advice.horizon is None:
        lines.append("Nature's mean outcome on that arm fits every hypothesis, so only chance would end the cycle.")
    else:
        lines.append(f"It would end at a horizon of about {int(to_decimal(Fraction(advice.horizon), 3)):,}.")
    if advice.eta is not None:
        enough = to_decimal(advice.eta.bounds(6)[0], 3, int)
        lines.append(f"On these outcomes it would end in time with --eta {enough:g}.")
    return "\n".join(lines)
