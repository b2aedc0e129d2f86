"""Counterexamples as files, and their replay."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from exactbandits import BadInput, ExactBanditsError, located, read_json, require_keys, write_text
from proofs_checks.claims import Claim
from proofs_checks.instances import decode
from proofs_checks.reports import Report
from proofs_checks.trials import failure

_FORMAT = "proofs-checks-counterexample/1"


def save(report: Report, folder: str) -> Path:
    """Write a report's counterexample to a file named after its content, so that no other is overwritten."""
    stored = {"format": _FORMAT, "id": report.id, "statement": report.statement, **(report.counterexample or {})}
    text = json.dumps(stored) + "\n"
    name = re.sub(r"[^\w.-]+", "_", report.id).lstrip(".")[:100]
    path = Path(folder, f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.json")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder}: cannot hold counterexamples: {error.strerror}") from None
    write_text(path, text)
    return path


def replay(path: str, claims: dict[str, Claim]) -> tuple[Claim, dict[str, Any] | None]:
    """Try a stored instance again. Return its claim, and the comparison that fails or None."""
    with located(path):
        optional = ["statement", "label", "left", "relation", "right"]
        stored = require_keys(read_json(path), ["format", "id", "instance"], optional)
        if stored["format"] != _FORMAT or not isinstance(stored["id"], str):
            raise BadInput(f"the format must be {_FORMAT!r}, and the id a string")
        claim = claims.get(stored["id"])
        if claim is None:
            raise BadInput(f"no claim has the id {stored['id']!r}: name the Python file that declares it too")
        try:
            namespace = getattr(claim.sides, "__globals__", {})
            return claim, failure(claim, {name: decode(value, namespace) for name, value in stored["instance"].items()})
        except ExactBanditsError:
            raise
        except Exception as error:
            raise BadInput(f"the instance does not fit the claim: {type(error).__name__}: {error}") from error
