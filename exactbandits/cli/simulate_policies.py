"""The `simulate exp4` and `simulate osmd` commands."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.numbers import index
from exactbandits.cli.program import INPUT
from exactbandits.cli.runs import bound_rows, comma_separated, execute, run_options
from exactbandits.cli.tables import policy_options, read_with_options, table_options
from exactbandits.experts.lower_bounds import lower_bound
from exactbandits.experts.policies import PolicySet
from exactbandits.formats.policies import read_policies
from exactbandits.formats.text import table
from exactbandits.simulation.losses import LossesLike, read_losses
from exactbandits.simulation.policy_runs import PolicyRun, simulate_exp4, simulate_osmd

_KEYS = ("policy_counts", "arm_counts", "total_loss", "eta", "bound", "bound_at_eta", "sampler_version")


def _command(name: str, simulate: Callable[..., PolicyRun], summary: str) -> click.Command:
    @click.command(name, help=f"{summary} Give the losses by --means, --losses or --hard.")
    @click.argument("path", type=INPUT, metavar="POLICIES")
    @click.option("--means", metavar="M,M,…", callback=comma_separated, help="Each arm's mean Bernoulli loss.")
    @click.option("--losses", type=INPUT, help="A table of losses in [0, 1]: a row a round, a column an arm.")
    @click.option("--hard", metavar="THEOREM", type=int, help="The hard environment of one of Theorems 4 to 8.")
    @click.option("--best", metavar="POLICY", help="The policy that --hard makes the best.  [default: 0]")
    @click.option("--eta", metavar="X", help="The learning rate.  [default: the theorem's]")
    @run_options
    @policy_options
    @table_options("losses-")
    def command(path: str, eta: str | None, **options: Any) -> None:
        reading = {key: options[key] for key in ("normalize", "transpose", "header", "labels", "decimal")}
        policies = read_policies(path, **reading)
        run = partial(simulate, policies, _losses(policies, options), eta=eta)
        execute(run, partial(_report, policies), partial(_for_people, policies), options)

    return command


def _losses(policies: PolicySet, options: dict[str, Any]) -> LossesLike:
    if sum(options[key] is not None for key in ("means", "losses", "hard")) != 1:
        raise BadInput("give exactly one of --means, --losses and --hard")
    if options["hard"] is not None:
        best = index(options["best"] or 0, "--best", policies.N)
        return lower_bound(policies, options["horizon"], options["hard"]).environment(best)
    if options["best"] is not None:
        raise BadInput("--best chooses among the environments of --hard")
    if options["means"] is not None:
        return list(options["means"])
    losses = read_with_options(options["losses"], "losses", options, "losses-")
    with located(options["losses"]):
        return read_losses(losses, policies)


def _report(policies: PolicySet, run: PolicyRun) -> dict[str, object]:
    return {key: getattr(run, key) for key in _KEYS} | {"normalized_rows": policies.normalized_rows}


def _for_people(policies: PolicySet, run: PolicyRun) -> str:
    rows = [("regret", run.regret), ("total loss", run.total_loss), ("η", run.eta), *bound_rows(run.bound)]
    if not run.bound.applies and run.bound_at_eta is not None:
        rows.append(("bound at this η", run.bound_at_eta))
    by_policy = zip(policies.names or range(policies.N), run.policy_counts, strict=True)
    by_arm = zip(policies.arm_names or range(policies.K), run.arm_counts, strict=True)
    return "\n\n".join([table(rows), table(by_policy, ["policy", "plays"]), table(by_arm, ["arm", "pulls"])])


exp4 = _command("exp4", simulate_exp4, "EXP4 on a table of policies.")
osmd = _command("osmd", simulate_osmd, "OSMD on the convex hull of a table of policies.")
