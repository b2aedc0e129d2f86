"""Tabulate the worst errors of scipy, highspy, dit and cvxpy: python -m benchmarks.float_errors [--write]"""

import math
import platform
import re
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from benchmarks import float_peers as peers
from exactbandits import LinearProgram, table, write_text
from exactbandits.testing import Finding, check, exact, input_families

PAGE = Path(__file__).parent.parent / "docs" / "testing.md"
HEADERS = ["Function", "Task", "Inputs", "Ordinary, relative", "All, relative", "All, absolute"]
HEADERS += ["Documented", "Refused", "Faults"]
PACKAGES = ["scipy", "highspy", "dit", "cvxpy", "clarabel", "numpy", "hypothesis"]
ROUNDING = 1e-12
FEASIBILITY = 1e-7
DIVERGENCES = ("kl", "jensen_shannon")
STATUS_VALUES = {"infeasible": math.inf, "unbounded": -math.inf}


class Peer(NamedTuple):
    name: str
    task: str
    function: Callable[..., Any]
    is_documented: Callable[[Finding], bool] = lambda finding: False


def _is_within_feasibility(finding: Finding, task: str, tolerance: float) -> bool:
    """Tell whether the result is between the optima of the primal and the dual, each relaxed by the tolerance."""
    c, A, b, A_eq, b_eq = exact(list(finding.inputs.values()))
    if task == "lower_prevision":
        A_eq, b_eq = (*A_eq, (1,) * len(c)), (*b_eq, 1)
    slack, rows = Fraction(tolerance), [*A, *A_eq]
    ranges = [(None, side + slack) for side in b] + [(side - slack, side + slack) for side in b_eq]
    primal = LinearProgram.from_ranges(c, rows, ranges, (-slack, None))
    # Relaxing the dual is the same as charging for each variable and each row's slack.
    charged = [cost + slack * (1 - sum(row[j] for row in A)) for j, cost in enumerate(c)]
    dual = LinearProgram(charged, at_most=(A, b), equal=(A_eq, b_eq), constant=slack * sum(b))
    lower, upper = (STATUS_VALUES.get(s.status) or s.value for s in (primal.solve(), dual.solve()))
    if finding.actual == "infeasible":  # an approximate Farkas vector rules out only the points of moderate size
        moderate = LinearProgram(c, at_most=(A, b), equal=(A_eq, b_eq), bounds=(0, 1 / FEASIBILITY))
        return moderate.solve().status == "infeasible"
    return lower - slack <= STATUS_VALUES.get(finding.actual, finding.actual) <= upper + slack


def _sizes(finding: Finding) -> tuple[list[float], list[float]]:
    c, A, b, A_eq, b_eq = finding.inputs.values()
    return [abs(x) for row in A + A_eq for x in row if x], [abs(x) for x in c + b + b_eq]


def by_highs(finding: Finding, task: str) -> bool:
    """HiGHS's options small_matrix_value, large_matrix_value, infinite_bound, infinite_cost and its tolerances."""
    coefficients, others = _sizes(finding)
    is_outside = any(x <= 1e-9 or x >= 1e15 for x in coefficients) or max(others) >= 1e20
    return is_outside or _is_within_feasibility(finding, task, FEASIBILITY)


def by_clarabel(finding: Finding, task: str) -> bool:
    """Clarabel's tolerances of 1e-8, which are relative to the size of the data, taken ten times over."""
    coefficients, others = _sizes(finding)
    is_outside = max(finding.inputs["b_ub"], default=0) >= 1e20  # its infinity
    return is_outside or _is_within_feasibility(finding, task, FEASIBILITY * max(1, *coefficients, *others))


def _peers() -> Iterator[Peer]:
    import cvxpy  # noqa: F401  (loaded before the forks, so that none of them spends its time limit on it)
    import dit
    from dit import divergences
    from scipy import linalg, spatial, stats

    yield Peer("scipy entropy", "entropy", stats.entropy)
    yield Peer("scipy entropy", "kl", stats.entropy)
    yield Peer("scipy jensenshannon", "jensen_shannon_distance", spatial.distance.jensenshannon)
    yield Peer("scipy subspace_angles", "principal_angles", linalg.subspace_angles)
    yield Peer("scipy HalfspaceIntersection", "vertices", peers.scipy_vertices)
    for name, solve, rule in [
        ("scipy linprog", peers.scipy_program, by_highs),
        ("highspy", peers.highs_program, by_highs),
        ("cvxpy with Clarabel", peers.cvxpy_program, by_clarabel),
    ]:
        for task, function in ("linear_program", solve), ("lower_prevision", peers.on_simplex(solve)):
            yield Peer(name, task, function, partial(rule, task=task))
    yield Peer("cvxpy with Clarabel", "capacity", peers.cvxpy_capacity, lambda found: found.error.absolute <= 1e-7)
    yield Peer("dit channel_capacity", "capacity", peers.dit_capacity, _stopped_early)
    for measure, task, unit in [
        (dit.shannon.entropy, "entropy", math.log(2)),
        (divergences.kullback_leibler_divergence, "kl", math.log(2)),
        (lambda p, q: divergences.jensen_shannon_divergence([p, q]), "jensen_shannon", math.log(2)),
        (divergences.hellinger_distance, "hellinger", 1),
        (divergences.variational_distance, "total_variation", 1),
    ]:
        yield Peer("dit", task, peers.through_dit(measure, unit))


def _stopped_early(finding: Finding) -> bool:
    """dit's tolerances bound the last step of an iteration, so they explain an error that shrinks along with them."""
    if finding.error.absolute <= 1e-9:
        return True
    closer = peers.dit_capacity(np.array(finding.inputs["policies"]), rtol=1e-10, atol=1e-12)
    return abs(closer - finding.expected) < finding.error.absolute


def verdict(peer: Peer, finding: Finding) -> str:
    """Return "refused", "documented", or the kind of a fault."""
    if finding.kind == "crash" and "the process died" not in finding.error.detail:
        return "refused"
    is_answer = finding.actual is not None and finding.kind not in ("nan", "malformed")
    return "documented" if is_answer and peer.is_documented(finding) else finding.kind


def _row(peer: Peer, examples: int, seed: int) -> list[object]:
    normalizes = peer.name.startswith("scipy")
    run = partial(check, peer.function, peer.task, examples=examples, seed=seed, exact_sums=not normalizes)
    ordinary = run(examples=-(-examples // len(input_families(peer.task))), families=["ordinary"])
    report = run(relative=ROUNDING, absolute=ROUNDING)
    failures = list(report.failures)
    if peer.task in DIVERGENCES:  # however small, a negative one is no rounding
        failures += [found for found in run().failures if found.kind == "sign" and found.error.absolute <= ROUNDING]
    verdicts = Counter(verdict(peer, failure) for failure in failures)
    documented, refused = (verdicts.pop(name, 0) for name in ("documented", "refused"))
    errors = (f"{size:.0e}" if size else "0" for size in (ordinary.relative, report.relative, report.absolute))
    faults = ", ".join(f"{count} {kind}" for kind, count in verdicts.items())
    return [peer.name, peer.task, report.examples, *errors, documented, refused, faults or "none"]


@click.command()
@click.option("--examples", default=300, help="Generated inputs for each row.")
@click.option("--seed", default=0, help="Seed of the inputs.")
@click.option("--write", is_flag=True, help="Replace the table in docs/testing.md.")
def main(examples: int, seed: int, write: bool) -> None:
    """Run the oracle on four libraries, and print a Markdown table."""
    rows = [_row(peer, examples, seed) for peer in _peers()]
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    text = (
        f"Generated by `python -m benchmarks.float_errors --examples {examples} --seed {seed} --write` on"
        f" {platform.system()} {platform.machine()} with\n{versions}.\n\n{table(rows, HEADERS, 'markdown')}\n"
    )
    click.echo(text)
    if write:
        page = PAGE.read_text(encoding="utf-8")
        write_text(PAGE, re.sub(r"(?<=<!-- table -->\n).*(?=<!-- end -->)", lambda _: text + "\n", page, flags=re.S))


if __name__ == "__main__":
    main()
