"""The `parameters` command."""

from dataclasses import fields
from fractions import Fraction
from typing import Any

import click

from exactbandits.arithmetic.errors import located
from exactbandits.arithmetic.numbers import rational_text, whole_number
from exactbandits.arithmetic.real import Real
from exactbandits.cli.output import certificate_option, emit, output_options, save_certificate
from exactbandits.cli.program import INPUT
from exactbandits.formats.instances import AnyBandit, read_bandit
from exactbandits.formats.text import show, table
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.bounds import THEOREMS, RegretBound, recommended_eta, regret_bound
from exactbandits.imprecise.parameters import Witnesses
from exactbandits.imprecise.reading import label

_NUMBERS = ("D_Z", "D_W", "R", "S", "C", "gap", "lipschitz")
_SHOWN_HYPOTHESES = 30


@click.command("parameters")
@click.argument("path", type=INPUT, metavar="BANDIT.json")
@click.option("--horizon", metavar="N", help="Add the recommended η and IUCB's regret bounds for N rounds.")
@click.option("--all", "in_full", is_flag=True, help="Show the previsions of every hypothesis, however many.")
@certificate_option
@output_options
def command(path: str, horizon: str | None, in_full: bool, certificate: str | None, as_json: bool, digits: int) -> None:
    """D_Z, D_W, R, S, C, the gap and the lower previsions of an imprecise bandit (Kosoy, section 6)."""
    rounds = None if horizon is None else whole_number(horizon, "--horizon", 1)
    bandit = read_bandit(path)
    with located(path):
        parameters = bandit.parameters()
        report = {field.name: getattr(parameters, field.name) for field in fields(parameters)}
        if rounds is not None:
            known = bandit.worst_case() if hasattr(bandit, "worst_case") else bandit
            bounds = [regret_bound(known, rounds, theorem=theorem) for theorem in THEOREMS]
            report |= {"horizon": rounds, "eta": recommended_eta(known, rounds), "bounds": bounds}
    save_certificate(certificate, path, bandit)
    emit(report, lambda: _for_people(report, bandit, in_full, digits), as_json, digits)


def _for_people(report: dict[str, Any], bandit: AnyBandit, in_full: bool, digits: int) -> str:
    places = _places(report["attained"], bandit) if isinstance(bandit, Bandit) else {}
    parts = [table((key, _number(report, key, digits), places.get(key, "")) for key in _NUMBERS)]
    if report.get("note"):
        parts.append(report["note"])
    if "bounds" in report:
        parts.append(table([("horizon", report["horizon"]), ("recommended η", show(report["eta"], digits))]))
        parts.append(table(map(_bound_row, report["bounds"]), ("theorem", "its η", "expected regret at most")))
    if report.get("lower_previsions") is not None:
        parts.append(_previsions(report, bandit, in_full))
    return "\n\n".join(parts)


def _number(report: dict[str, Any], key: str, digits: int) -> str:
    if report[key] is not None:
        return show(report[key], digits)
    ends = report.get(f"{key}_bounds")
    return "not proved" if ends is None else f"between {show(ends[0], digits)} and {show(ends[1], digits)}"


def _places(attained: Witnesses, bandit: Bandit) -> dict[str, str]:
    def arm(x: int) -> str:
        return label("arm", x, bandit.arms[x].name)

    def hypothesis(h: int) -> str:
        return label("hypothesis", h, (bandit.hypothesis_names and bandit.hypothesis_names[h]) or None)

    places = {
        "R": f"{arm(attained.R.arm)}, {hypothesis(attained.R.hypothesis)}",
        "S": f"{arm(attained.S.arm)}, {hypothesis(attained.S.hypothesis)}",
        "C": f"highest on {arm(attained.C.highest_arm)}, lowest on {arm(attained.C.lowest_arm)}",
    }
    if (gap := attained.gap) is not None:
        places["gap"] = f"{arm(gap.arm)}, {hypothesis(gap.hypothesis)} against {hypothesis(gap.rival)}"
    return places


def _bound_row(bound: RegretBound) -> tuple[str, str, str]:
    if isinstance(bound.value, float) or bound.eta is None:
        return bound.theorem, "", f"does not apply: {bound.reason}"
    note = " (vacuous: no less than C·N)" if bound.vacuous else ""
    return bound.theorem, f"≈ {bound.eta.approximation(6)}", f"≈ {bound.value.approximation(6)}{note}"


def _cell(prevision: Fraction | Real) -> str:
    return rational_text(prevision) if isinstance(prevision, Fraction) else show(prevision, 6)


def _previsions(report: dict[str, Any], bandit: AnyBandit, in_full: bool) -> str:
    arms = [arm.name or f"arm {x}" for x, arm in enumerate(bandit.arms)]
    previsions, optimal = report["lower_previsions"], report["optimal_arms"]
    names = getattr(bandit, "hypothesis_names", None) or range(len(optimal))
    shown = len(optimal) if in_full else min(len(optimal), _SHOWN_HYPOTHESES)
    rows = [(names[h], arms[optimal[h]], *map(_cell, previsions[h])) for h in range(shown)]
    rest = f"\n… and {len(optimal) - shown:,} more: pass --all or --json." if shown < len(optimal) else ""
    return f"Lower previsions\n{table(rows, ('hypothesis', 'optimal', *arms))}{rest}"
