"""Reports as text: for a terminal, as Markdown, and as the page of errata."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from exactbandits import Real, inert, table
from proofs_checks.claims import Claim
from proofs_checks.instances import spell
from proofs_checks.reports import Report, lower_end
from proofs_checks.trials import failure

Medium = Literal["terminal", "markdown"]

CAVEAT = "A claim that held is evidence, not proof: it was tried on finitely many instances."
_HEADERS = ["claim", "method", "verdict", "instances", "informative", "control", "tightest"]
_CONTROL = {True: "refuted", False: "SURVIVED", None: "-"}


def render(reports: Sequence[Report], medium: Medium = "terminal", details: bool = False) -> str:
    """Tabulate the reports, then explain each refutation and surprise, or with `details` every claim."""
    rows = [
        (r.id, r.method, _verdict(r), r.instances, r.informative, _CONTROL[r.control_refuted], _tightest(r))
        for r in reports
    ]
    explained = [r for r in reports if details or r.counterexample or not r.as_expected]
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in Counter(r.verdict for r in reports).most_common())
    surprises = sum(not report.as_expected for report in reports)
    summary = f"{verdicts}; {f'{surprises} NOT as expected' if surprises else 'all as expected'}.\n{CAVEAT}"
    sections = [_section(f"{r.id}: {_verdict(r)}", _explanation(r), medium) for r in explained]
    return "\n\n".join([table(rows, _HEADERS, medium), *sections, summary])


def _verdict(report: Report) -> str:
    return (
        report.verdict
        if report.verdict == report.expected
        else f"{report.verdict.upper()} (expected {report.expected})"
    )


def _tightest(report: Report) -> str:
    for measure in ("ratio", "slack"):
        if margins := [lower_end(margin) for margin in report.tightest if margin["measure"] == measure]:
            return f"{measure} {Real(min(margins)).approximation(4)}"
    return "-"


def _section(title: str, lines: Iterable[str], medium: Medium) -> str:
    heading, bullet = ("### {}\n", "- ") if medium == "markdown" else ("{}", "  ")
    return "\n".join([heading.format(inert(title, medium)), *(bullet + inert(line, medium) for line in lines)])


def _explanation(report: Report) -> Iterable[str]:
    yield report.statement
    if report.reason:
        yield report.reason
    if report.undecided_instance:
        yield f"Undecided at {_instance(report.undecided_instance)}"
    if report.counterexample:
        yield describe_failure(report.counterexample)
    elif report.control_refuted is not None:
        found = f"refuted by a {report.control_refuted_by} instance" if report.control_refuted else "NOT refuted"
        yield f"Control, {found}: {report.control}"
    elif report.control:
        yield f"No control: {report.control}"
    for margin in report.tightest:
        which = f" of {margin['label']}" if margin["label"] else ""
        yield f"Smallest {margin['measure']}{which}: {_value(margin['value'])}, at {_instance(margin['instance'])}"


def describe_failure(found: dict[str, Any]) -> str:
    comparison = f"{_value(found['left'])} {found['relation']} {_value(found['right'])}"
    what = f"{found['label']} ({comparison})" if found["label"] else comparison
    if found["right"] is True:
        what = found["label"] or "the condition"
    return f"Counterexample: {_instance(found['instance'])}. There this fails: {what}"


def _instance(stored: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {spell(value)}" for name, value in stored.items())


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_value, value))})"
    if not isinstance(value, dict):
        return str(value)
    formula = value["closed_form"] if len(value["closed_form"] or "") in range(1, 80) else ""
    return f"{formula} ≈ {Real(value['lower']).approximation(8)}".lstrip()


_ERRATA_PREFACE = """\
# Errata and sharper constants

With the repairs below, every statement that could be checked held in every trial. They are small: an edge case left
unsaid, a symbol out of place, a constant with room to spare.

We read the papers in machine-recognised copies, so some entries may be damage to our copy and not the authors' text.
All are a model's reading, confirmed only by the computation shown.

`proofs-checks errata` writes this page from the claims, and `proofs-checks run ID --details` repeats an entry."""


def errata_page(claims: Sequence[Claim]) -> str:
    """Write the page of errata. A statement is listed as false only if its counterexample refutes it now."""
    statements = {claim.id: claim.statement for claim in claims}
    parts = [_ERRATA_PREFACE, "## Statements that need a repair"]
    for claim in claims:
        if claim.is_false and (found := failure(claim, claim.pinned[0])):
            repair = f"Repaired: {statements[claim.id.split('/')[0]]}"
            lines = [f"As we read it: {claim.statement}", describe_failure(found), str(claim.erratum), repair]
            parts.append(_section(claim.id, lines, "markdown"))
    sharper = [claim for claim in claims if claim.id.endswith("/sharp")]
    readings = [claim for claim in claims if claim.erratum and not claim.is_false and claim not in sharper]
    parts += ["## Constants that can be improved", _items((c.id, f"{c.statement} {c.erratum}") for c in sharper)]
    remarks: dict[str, list[str]] = {}
    for claim in readings:
        remarks.setdefault(str(claim.erratum), []).append(claim.id)
    parts += ["## Readings and conventions", _items((", ".join(ids), remark) for remark, ids in remarks.items())]
    return "\n\n".join(parts)


def _items(entries: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- **{title}.** {inert(text, 'markdown')}" for title, text in entries)
