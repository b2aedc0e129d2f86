"""The `indices` command."""

from typing import Any

import click

from exactbandits.arithmetic.numbers import whole_number
from exactbandits.arithmetic.real import Real
from exactbandits.arithmetic.table import place_of
from exactbandits.cli.output import certificate_option, emit, output_options, save_certificate
from exactbandits.cli.program import INPUT
from exactbandits.cli.tables import policy_options
from exactbandits.experts.bounds import exp4_bound, exp4_rate, osmd_bound, osmd_rate
from exactbandits.experts.lower_bounds import lower_bounds
from exactbandits.experts.policies import PolicySet
from exactbandits.formats.policies import read_policies
from exactbandits.formats.text import show, table

_LABELS = {
    "N": "policies",
    "K": "arms",
    "S": "S",
    "S_star": "S*",
    "TV": "TV",
    "D_star": "D* (nats)",
    "tv_radius": "TV radius",
    "horizon": "horizon",
    "exp4_rate": "EXP4 rate (Theorem 1)",
    "exp4_bound": "EXP4 regret at most",
    "osmd_rate": "OSMD rate (Theorem 2)",
    "osmd_bound": "OSMD regret at most",
}


@click.command("indices")
@click.argument("path", type=INPUT, metavar="POLICIES")
@click.option("--horizon", metavar="T", help="Add the learning rates and regret bounds for T rounds.")
@click.option("--details", is_flag=True, help="Add the TV radius, and the mixture and centre behind D*.")
@policy_options
@certificate_option
@output_options
def command(
    path: str, horizon: str | None, details: bool, certificate: str | None, as_json: bool, digits: int, **reading: Any
) -> None:
    """S, S*, TV and D* of the policies in a CSV, text, JSON or .npy table, one policy on each row."""
    rounds = None if horizon is None else whole_number(horizon, "--horizon", 1)
    policies = read_policies(path, **reading)
    report = {key: getattr(policies, key) for key in ("N", "K", "S", "S_star", "TV", "D_star", "normalized_rows")}
    if rounds is not None:
        report |= _bounds(policies, rounds)
    if details:
        capacity = policies.capacity(digits)
        report |= {
            "tv_radius": policies.tv_radius,
            "mixture": capacity.mixture,
            "centre_bounds": capacity.centre_bounds,
        }
    save_certificate(certificate, path, policies, digits=digits)
    emit(report, lambda: _for_people(report, policies, digits), as_json, digits)


def _bounds(policies: PolicySet, horizon: int) -> dict[str, Any]:
    upper = {bound.__name__: bound(policies, horizon) for bound in (exp4_rate, exp4_bound, osmd_rate, osmd_bound)}
    keys = ("theorem", "value", "applies", "least_horizon")
    lower = [{key: getattr(bound, key) for key in keys} for bound in lower_bounds(policies, horizon)]
    return {"horizon": horizon, **upper, "lower_bounds": lower}


def _for_people(report: dict[str, Any], policies: PolicySet, digits: int) -> str:
    rows = [(label, show(report[key], digits)) for key, label in _LABELS.items() if key in report]
    for bound in report.get("lower_bounds", ()):
        value = show(bound["value"], digits) if bound["applies"] else f"needs T ≥ {show(bound['least_horizon'])}"
        rows.append((f"minimax regret at least ({bound['theorem']})", value))
    parts = [table(rows)]
    if "mixture" in report:
        weights = [(i, weight) for i, weight in enumerate(report["mixture"]) if weight]
        centre = [(arm, (low + high) / 2) for arm, (low, high) in enumerate(report["centre_bounds"])]
        parts += [
            _shares(weights, policies.names, "policy", "weight"),
            _shares(centre, policies.arm_names, "arm", "τ*"),
        ]
    if rescaled := policies.normalized_rows:
        listed = ", ".join(place_of(i, "policy", policies.names) for i in rescaled[:5])
        rest = f" and {len(rescaled) - 5:,} more" if rescaled[5:] else ""
        parts.append(f"Divided by their sums: {listed}{rest}")
    return "\n\n".join(parts)


def _shares(shares: list[tuple[int, Any]], names: tuple[str, ...] | None, *headers: str) -> str:
    return table([(names[i] if names else i, f"≈ {Real(share).approximation(6)}") for i, share in shares], headers)
