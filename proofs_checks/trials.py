"""Trying one claim on a batch of instances."""

import hashlib
import json
from collections.abc import Iterator
from itertools import count
from typing import Any

from exactbandits import LimitReached, Real, to_json
from exactbandits.testing.search import search
from proofs_checks.claims import Claim, Control, Instance
from proofs_checks.comparisons import Comparison
from proofs_checks.instances import encode
from proofs_checks.reports import Batch, Report, summarize

_CONTROL_EXAMPLES = 400  # a control that the first batch misses is given this many more instances


def batch_sizes(claim: Claim, examples: int | None) -> Iterator[int]:
    """Cut `examples` instances, or an endless supply, into batches. Each has its own seed, so they can run anywhere."""
    if claim.unchecked:
        return
    for start in count(0, claim.examples):
        if (examples is not None and start >= examples) or (claim.is_false and start > 0):
            return
        yield claim.examples if examples is None else min(claim.examples, examples - start)


def check(claim: Claim, examples: int | None = None, seed: int = 0) -> Report:
    """Try a claim in this process, as a test would. An exception in the claim is raised."""
    sizes = batch_sizes(claim, examples or claim.examples)
    return summarize(claim, [run_batch(claim, seed, number, size) for number, size in enumerate(sizes)])


def run_batch(claim: Claim, seed: int, number: int, size: int) -> Batch:
    """Draw and try one batch. The first also has the pinned instances and the control."""
    stream = int(_digest([seed, claim.id, number]), 16)
    trial = _Trial(claim)
    pinned = claim.pinned if number == 0 else ()
    found = next(filter(trial.is_counterexample, pinned), None)
    if found is None:
        found = search(claim.strategy, trial.is_counterexample, size, stream)
    if found is not None:
        trial.batch.counterexample = failure(claim, found)
    elif number == 0 and isinstance(claim.control, Control):
        trial.batch.control_refuted_by = _refute_control(claim, claim.control, size, stream)
    return trial.batch


def failure(claim: Claim, instance: Instance) -> dict[str, Any] | None:
    """Describe the first comparison that fails on `instance`, if one does."""
    for comparison in claim.compare(instance):
        if not comparison:
            sides = {"left": _side(comparison.left), "relation": comparison.relation, "right": _side(comparison.right)}
            return {"instance": _encoded(instance), "label": comparison.label, **sides}
    return None


class _Trial:
    """What one batch has seen so far."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.batch = claim, Batch()
        self.is_refuted = False

    def is_counterexample(self, instance: Instance) -> bool:
        stored = _encoded(instance)
        try:
            comparisons = self.claim.compare(instance)
            is_false = not all(comparisons)
        except LimitReached as error:
            self.batch.undecided = {"reason": str(error), "instance": stored}
            return False
        if not self.is_refuted:  # the steps of shrinking are not evidence
            informative = [comparison for comparison in comparisons if comparison.informative]
            self.batch.instances[_digest(stored)] = is_false or bool(informative)
            for comparison in informative:
                self._note_margins(comparison, stored)
        self.is_refuted |= is_false
        return is_false

    def _note_margins(self, comparison: Comparison, stored: dict[str, Any]) -> None:
        try:
            margins = {measure: to_json(value, 12) for measure, value in comparison.margins().items()}
        except LimitReached:
            return  # a margin too large to write down is not the smallest
        for measure, value in margins.items():
            self.batch.note_margin({"label": comparison.label, "measure": measure, "value": value, "instance": stored})


def _refute_control(claim: Claim, control: Control, size: int, stream: int) -> str:
    def is_false(instance: Instance) -> bool:
        try:
            return not all(claim.compare(instance, **control.changes))
        except LimitReached:
            return False

    if search(claim.strategy, is_false, size, stream, shrink=False) is not None:
        return "generated"
    if any(map(is_false, claim.pinned)):
        return "pinned"
    found = search(claim.strategy, is_false, _CONTROL_EXAMPLES, stream + 1, shrink=False)
    return "nothing" if found is None else "generated"


def _encoded(instance: Instance) -> dict[str, Any]:
    return {name: encode(value) for name, value in instance.items()}


def _side(value: object) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_side, value))
    return to_json(value) if isinstance(value, Real) or hasattr(value, "denominator") else str(value)


def _digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()
