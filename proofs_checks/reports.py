"""What the trials of a claim found, and the verdict that follows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from exactbandits import rational
from proofs_checks.claims import Claim


@dataclass
class Batch:
    """The findings of one batch, as JSON values."""

    instances: dict[str, bool] = field(default_factory=dict)  # by digest: whether it was informative
    tightest: list[dict[str, Any]] = field(default_factory=list)
    counterexample: dict[str, Any] | None = None
    undecided: dict[str, Any] | None = None
    control_refuted_by: str | None = None

    def note_margin(self, margin: dict[str, Any]) -> None:
        """Keep `margin` if it is the smallest of its kind so far."""
        for position, known in enumerate(self.tightest):
            if (known["label"], known["measure"]) == (margin["label"], margin["measure"]):
                self.tightest[position] = min(known, margin, key=lower_end)
                return
        self.tightest.append(margin)

    def absorb(self, later: "Batch") -> None:
        """Add a later batch's findings to these."""
        self.instances |= later.instances
        for margin in later.tightest:
            self.note_margin(margin)
        self.counterexample = self.counterexample or later.counterexample
        self.undecided = self.undecided or later.undecided
        self.control_refuted_by = self.control_refuted_by or later.control_refuted_by


def lower_end(margin: dict[str, Any]) -> Fraction:
    value = margin["value"]
    return rational(value["lower"] if isinstance(value, dict) else value)


@dataclass(frozen=True)
class Report:
    """The evidence on one claim. Instances are counted once, however often they were drawn."""

    id: str
    statement: str
    method: str
    verdict: str
    expected: str
    reason: str | None
    instances: int
    informative: int
    control: str | None
    control_refuted: bool | None
    control_refuted_by: str | None
    tightest: list[dict[str, Any]]
    counterexample: dict[str, Any] | None
    undecided_instance: dict[str, Any] | None

    @property
    def as_expected(self) -> bool:
        """Whether the verdict is the expected one, and a control, if one was tried, was refuted."""
        return self.verdict == self.expected and self.control_refuted is not False


def summarize(claim: Claim, batches: Iterable[Batch]) -> Report:
    total = Batch()
    for batch in batches:
        total.absorb(batch)
    verdict, reason = _verdict(claim, total)
    refuted_by = total.control_refuted_by
    return Report(
        id=claim.id,
        statement=claim.statement,
        method=claim.method,
        verdict=verdict,
        expected=claim.expected,
        reason=reason,
        instances=len(total.instances),
        informative=sum(total.instances.values()),
        control=claim.control.description if claim.control else None,
        control_refuted=None if refuted_by is None else refuted_by != "nothing",
        control_refuted_by=None if refuted_by == "nothing" else refuted_by,
        tightest=[] if total.counterexample else total.tightest,
        counterexample=total.counterexample,
        undecided_instance=total.undecided and total.undecided["instance"],
    )


def _verdict(claim: Claim, total: Batch) -> tuple[str, str | None]:
    if claim.unchecked:
        return "not_checkable", claim.unchecked
    if total.counterexample:
        return "refuted", claim.erratum if claim.is_false else None
    if total.undecided:
        return "undecided", total.undecided["reason"]
    if not any(total.instances.values()):
        return "vacuous", "no instance met the premises with a bound that could fail"
    return ("partial", claim.partial) if claim.partial else ("held", None)
