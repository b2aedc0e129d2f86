"""Putting a certificate together. None leaves here that the checker has not accepted."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from exactbandits.arithmetic.errors import ExactBanditsError, LimitReached
from exactbandits.arithmetic.numbers import rational_text
from exactbandits.checker.verdict import FORMAT, verify
from exactbandits.formats.results import to_json

Certificate: TypeAlias = dict[str, Any]


def sparse(entries: Iterable[Fraction] | Mapping[int, Fraction]) -> dict[str, str]:
    """A vector as the format's {"position": "entry"}, without its zeros."""
    pairs = entries.items() if isinstance(entries, Mapping) else enumerate(entries)
    return {str(position): rational_text(entry) for position, entry in pairs if entry}


def sealed(kind: str, problem: object, claim: object, evidence: object) -> Certificate:
    parts = {"format": FORMAT, "kind": kind, "problem": problem, "claim": claim, "evidence": evidence}
    certificate: Certificate = to_json(parts)
    verdict = verify(certificate)
    if verdict.rule == "limit":
        raise LimitReached("the certificate would take the checker more steps than its limit")
    if not verdict:
        raise ExactBanditsError(f"the checker does not confirm this result, which is a bug in exactbandits. {verdict}")
    return certificate
