"""Restate a certificate for Lean 4 or for an SMT solver."""

from dataclasses import dataclass
from typing import Any

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.certificates.lean import to_lean
from exactbandits.certificates.restate import results
from exactbandits.certificates.smtlib import to_smtlib
from exactbandits.checker.reading import load
from exactbandits.checker.rejection import MAX_STEPS, Rejected, budget
from exactbandits.checker.verdict import Verdict, verify

WRITERS = {"lean": to_lean, "smtlib": to_smtlib}


class CertificateRejected(BadInput):
    """The checker does not accept the certificate."""


@dataclass(frozen=True)
class Export:
    """The text of the file, and a sentence that says which results it proves and which it does not."""

    text: str
    scope: str


def export(certificate: Any, to: str, steps: int = MAX_STEPS) -> Export:
    """Write a certificate, given as parsed JSON or as a path, for "lean" or "smtlib". It must pass the checker.

    >>> from exactbandits.certificates.programs import certify_game
    >>> export(certify_game([[2, -1], [-1, 1]]), "smtlib").scope
    'This file proves the value of the game, for both players.'
    """
    if to not in WRITERS:
        raise BadInput(f"cannot export to {to!r}: the choices are {' and '.join(WRITERS)}")
    try:
        parsed = load(certificate)
        if not (verdict := verify(parsed, steps)):
            raise _refusal(verdict)
        with budget(steps):
            restated = results(parsed)
    except Rejected as rejected:
        raise _refusal(Verdict.of(rejected)) from None
    return Export(WRITERS[to](restated), restated.scope)


def _refusal(verdict: Verdict) -> Exception:
    return (LimitReached if verdict.rule == "limit" else CertificateRejected)(str(verdict))
