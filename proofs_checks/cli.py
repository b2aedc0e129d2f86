"""The `proofs-checks` command."""

import json
import shlex
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import asdict

import click

from exactbandits import BadInput, inert, open_executor, rational, table, write_text
from exactbandits.cli.program import INPUT, OUTPUT, Program
from proofs_checks import counterexamples
from proofs_checks.campaigns import Campaign
from proofs_checks.catalogue import load, select
from proofs_checks.rendering import CAVEAT, describe_failure, errata_page, render

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
targets_argument = click.argument("targets", type=INPUT, nargs=-1, metavar="[ID-PATTERN | FILE.py]...")


def _seconds(text: str) -> float:
    if not 0 < (seconds := rational(text)) <= 10**8:
        raise BadInput("it must be above 0, and at most 1e8")
    return float(seconds)


@click.group("proofs-checks", cls=Program)
def main() -> None:
    """Check the statements of both papers, or your own, on generated instances.

    Exit status: 0 every verdict as expected, 1 a claim failed, 2 bad input, 3 a limit was reached.
    """


def _split(targets: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    return tuple(t for t in targets if t.endswith(".py")), [t for t in targets if not t.endswith(".py")]


@main.command("list")
@targets_argument
@json_option
def list_claims(targets: Sequence[str], as_json: bool) -> None:
    """List the claims."""
    files, patterns = _split(targets)
    keys = ["id", "method", "expected", "statement"]
    rows = [[getattr(claim, key) for key in keys] for claim in select(load(files), patterns)]
    listing = {"claims": [dict(zip(keys, row, strict=True)) for row in rows]}
    click.echo(json.dumps(listing) if as_json else table(rows, keys))


@main.command("run")
@targets_argument
@click.option(
    "--examples", type=click.IntRange(1), metavar="N", help="Instances to draw for each claim.  [default: its own]"
)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="S", help="It decides the instances.  [default: 0]")
@click.option("--budget", type=_seconds, metavar="SECONDS", help="Keep drawing until this time is spent.")
@click.option("--timeout", type=_seconds, default=300, metavar="SECONDS", help="Give up on a batch after this long.")
@click.option("--journal", type=OUTPUT, help="Store finished batches here, and resume from them.")
@click.option("--workers", type=click.IntRange(1), metavar="N", help="Processes.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Use this Dask scheduler's cluster.")
@click.option(
    "--save-to",
    metavar="FOLDER",
    default="counterexamples",
    show_default=True,
    help="The folder for new counterexamples.",
)
@click.option("--details", is_flag=True, help="Print every statement, control and tightest instance.")
@click.option("--markdown", type=OUTPUT, help="Also write the detailed report as Markdown.")
@json_option
def run_claims(
    targets: Sequence[str],
    examples: int | None,
    seed: int,
    budget: float | None,
    timeout: float,
    journal: str | None,
    workers: int | None,
    scheduler: str | None,
    save_to: str,
    details: bool,
    markdown: str | None,
    as_json: bool,
) -> None:
    """Try the papers' claims, or those in your Python files."""
    files, patterns = _split(targets)
    is_interrupted = False
    with redirect_stdout(sys.stderr):  # a user's claim may print
        campaign = Campaign(select(load(files), patterns), seed, files, journal)
    try:
        with open_executor(1 if len(campaign.claims) == 1 and not (examples or budget) else workers, scheduler) as pool:
            campaign.run(examples, budget, timeout, pool)
    except KeyboardInterrupt:
        is_interrupted = True
    reports = campaign.reports()
    untried = len(campaign.claims) - len(reports)
    ending = f"\nInterrupted: this is what had finished. Claims not tried: {untried}." if is_interrupted else ""
    summary = {"seed": seed, "note": CAVEAT + ending, "claims": list(map(asdict, reports))}
    click.echo(json.dumps(summary) if as_json else render(reports, details=details) + ending)
    for report in reports:
        if report.counterexample and not report.as_expected:
            path = counterexamples.save(report, save_to)
            click.echo(
                inert(f"Saved. To try it again: proofs-checks replay {shlex.join([str(path), *files])}"), err=True
            )
    if markdown is not None:
        page = render(reports, "markdown", details=True) + ending
        write_text(markdown, f"# Claims checked with seed {seed}\n\n{page}\n")
    sys.exit(130 if is_interrupted else 0 if all(report.as_expected for report in reports) else 1)


@main.command()
@click.argument("counterexample")
@click.argument("files", nargs=-1, metavar="[FILE.py]...")
@json_option
def replay(counterexample: str, files: tuple[str, ...], as_json: bool) -> None:
    """Try a saved counterexample again. The exit status is 1 if it still refutes its claim."""
    claim, found = counterexamples.replay(counterexample, load(files))
    result = {"id": claim.id, "verdict": "refuted" if found else "held", "counterexample": found}
    words = f"{claim.id}: refuted. {describe_failure(found)}" if found else f"{claim.id}: held on this instance."
    click.echo(json.dumps(result) if as_json else inert(words))
    sys.exit(1 if found else 0)


@main.command()
def errata() -> None:
    """Print the confirmed errata and sharper constants as Markdown."""
    click.echo(errata_page(list(load().values())))


run = main.run
