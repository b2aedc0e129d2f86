"""The entry point: a certificate goes in, and what it proves, or the rule that it breaks, comes out."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass

from .bandits import check_parameters
from .credal import check_prevision, check_sine
from .policies import check_indices
from .programs import check_distance, check_game, check_program
from .reading import fields, load
from .rejection import MAX_STEPS, Rejected, budget, require

FORMAT = "exactbandits-certificate/1"
LONGEST_QUOTED_PROBLEM = 600

# Each takes the problem, claim and evidence. It returns a description of the problem, then the statements proved.
KINDS: dict[str, Callable[[object, object, object], list[str]]] = {
    "lp": check_program,
    "game": check_game,
    "distance": check_distance,
    "prevision": check_prevision,
    "indices": check_indices,
    "sine": check_sine,
    "parameters": check_parameters,
}


@dataclass(frozen=True)
class Verdict:
    """What was proved about which problem, or else which rule failed and why. It is true only when valid."""

    valid: bool
    problem: str | None = None
    proved: tuple[str, ...] = ()
    rule: str | None = None
    reason: str | None = None

    @classmethod
    def of(cls, rejected: Rejected) -> "Verdict":
        return cls(False, rule=rejected.args[0], reason=rejected.args[1])

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        if not self.valid:
            return f"Rejected by the rule {self.rule}: {self.reason}."
        return "\n".join(["Valid.", f"Problem: {self.problem}", "Proved:", *(f"- {line}" for line in self.proved)])


def verify(certificate: object, steps: int = MAX_STEPS) -> Verdict:
    """Check a certificate, given as parsed JSON or as the path of a file. Only an unreadable file raises (OSError)."""
    try:
        with budget(steps):
            return _check(load(certificate))
    except Rejected as rejected:
        return Verdict.of(rejected)


def _check(certificate: object) -> Verdict:
    version, kind, problem, claim, evidence = fields(certificate, "a certificate", "format kind problem claim evidence")
    require(version == FORMAT, "format", f"this checker reads only the format {FORMAT}")
    require(type(kind) is str and kind in KINDS, "format", f"the kind must be one of {', '.join(KINDS)}")
    about, *proved = KINDS[kind](problem, claim, evidence)
    spelled = json.dumps(problem, sort_keys=True, separators=(",", ":"))
    if len(spelled) > LONGEST_QUOTED_PROBLEM:
        spelled = f"SHA-256 {hashlib.sha256(spelled.encode()).hexdigest()}"
    return Verdict(True, f"{about}: {spelled}", tuple(proved))
