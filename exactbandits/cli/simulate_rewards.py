"""The `simulate ucb`, `simulate confidence-ball` and `simulate game-ucb` commands."""

from functools import partial
from typing import Any

import click

from exactbandits.arithmetic.table import Names
from exactbandits.cli.program import INPUT
from exactbandits.cli.runs import bound_rows, comma_separated, execute, run_options
from exactbandits.cli.tables import read_with_options, table_options
from exactbandits.formats.text import table
from exactbandits.simulation.reward_runs import RewardRun, simulate_confidence_ball, simulate_game_ucb, simulate_ucb


@click.command("ucb")
@click.option("--means", metavar="M,M,…", required=True, callback=comma_separated, help="Mean rewards in [-1, 1].")
@run_options
def ucb(means: list[str], **options: Any) -> None:
    """UCB on arms with rewards of -1 or +1."""
    execute(partial(simulate_ucb, means), _report, partial(_for_people, None), options)


@click.command("confidence-ball")
@click.argument("path", type=INPUT, metavar="ARMS")
@click.option("--theta", metavar="X,X,…", required=True, callback=comma_separated, help="Arm x has mean reward x·θ.")
@run_options
@table_options()
def confidence_ball(path: str, theta: list[str], **options: Any) -> None:
    """Confidence Ball on a table of arms' features."""
    arms = read_with_options(path, "arms", options)
    run = partial(simulate_confidence_ball, arms.rows, theta)
    execute(run, _report, partial(_for_people, arms.row_names), options)


@click.command("game-ucb")
@click.argument("path", type=INPUT, metavar="PAYOFFS")
@click.option(
    "--opponent",
    metavar="KIND",
    default="best-response",
    show_default=True,
    help="best-response, minimax, or the columns' probabilities P,P,…",
)
@run_options
@table_options()
def game_ucb(path: str, opponent: str, **options: Any) -> None:
    """Game UCB on a table of the row player's payoffs."""
    payoff = read_with_options(path, "payoffs", options)
    run = partial(simulate_game_ucb, payoff.rows, opponent=opponent if opponent[:1].isalpha() else opponent.split(","))
    execute(run, _report, partial(_for_people, payoff.row_names), options)


def _report(run: RewardRun) -> dict[str, object]:
    pairs = {} if run.pair_counts is None else {"pair_counts": run.pair_counts}
    return {"arm_counts": run.arm_counts, **pairs, "total_reward": run.total_reward, "bound": run.bound}


def _for_people(names: Names, run: RewardRun) -> str:
    summary = table([("regret", run.regret), ("total reward", run.total_reward), *bound_rows(run.bound)])
    counts, headers = (
        (run.pair_counts, ["row", "plays by column"]) if run.pair_counts else (run.arm_counts, ["arm", "pulls"])
    )
    return summary + "\n\n" + table(zip(names or range(len(counts)), counts, strict=True), headers)
