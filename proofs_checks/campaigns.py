"""Trying many claims: on several workers, within a time budget, and across interruptions."""

import importlib
import json
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import redirect_stdout, suppress
from dataclasses import asdict, dataclass
from itertools import zip_longest
from pathlib import Path

from exactbandits import BadInput, Crashed, call_isolated, map_jobs, progress, showing_progress
from proofs_checks.catalogue import load
from proofs_checks.claims import Claim
from proofs_checks.reports import Batch, Report, summarize
from proofs_checks.trials import batch_sizes, run_batch

_JOURNAL_FORMAT = "proofs-checks-journal/1"
_PASSES_AT_ONCE = 25  # an endless campaign is handed out this many batches a claim at a time


@dataclass(frozen=True)
class _Job:
    files: tuple[str, ...]
    id: str
    seed: int
    number: int
    size: int
    timeout: float
    deadline: float | None


def _run(job: _Job) -> Batch | None:
    if job.deadline is not None and time.time() > job.deadline:
        return None
    with redirect_stdout(sys.stderr):  # a user's claim may print, and standard output belongs to the report
        claim = load(job.files)[job.id]
    for module in () if job.files else ("highspy", "sympy"):
        importlib.import_module(module)  # once here, and not again in every forked batch

    def work() -> Batch:
        with redirect_stdout(sys.stderr), showing_progress(False):
            return run_batch(claim, job.seed, job.number, job.size)

    try:
        return call_isolated(work, job.timeout)
    except Crashed as error:
        return Batch(undecided={"reason": str(error), "instance": None})


class Campaign:
    """The batches of `claims` that have been tried with one seed. With a `journal`, each is stored as it finishes."""

    def __init__(
        self, claims: Sequence[Claim], seed: int = 0, files: tuple[str, ...] = (), journal: str | None = None
    ) -> None:
        self.claims, self.seed, self.files = claims, seed, files
        self.journal = None if journal is None else Path(journal)
        self.batches: dict[str, dict[tuple[int, int], Batch]] = {claim.id: {} for claim in claims}
        if self.journal is not None:
            try:
                self._resume(self.journal)
            except OSError as error:
                raise BadInput(f"{journal}: cannot be used as a journal: {error.strerror}") from None

    def _resume(self, journal: Path) -> None:
        header = json.dumps({"format": _JOURNAL_FORMAT, "seed": self.seed})
        journal.touch()
        lines = journal.read_text(encoding="utf-8", errors="replace").splitlines()
        if not lines:
            journal.write_text(header, encoding="utf-8")
        elif lines[0] != header:
            raise BadInput(f"{journal}: not the journal of a campaign with seed {self.seed}")
        for line in lines[1:]:
            with suppress(ValueError, KeyError, TypeError):  # a line cut short, or of a claim not chosen now
                id, number, size, findings = json.loads(line)
                self.batches[id][number, size] = Batch(**findings)

    def run(
        self,
        examples: int | None = None,
        budget: float | None = None,
        timeout: float = 300,
        executor: Executor | None = None,
    ) -> None:
        """Try `examples` instances of each claim, or as many as `budget` seconds allow, or else each claim's default.

        Every claim gets its first batch whatever the budget. A batch that outlasts `timeout` is undecided.
        """
        deadline = None if budget is None else time.time() + budget
        for jobs in self._rounds(examples, timeout, deadline):
            for position, batch in progress(map_jobs(_run, jobs, executor), "batches", len(jobs)):
                if batch is not None:
                    self._record(jobs[position], batch)
            if deadline is not None and time.time() > deadline:
                break

    def _rounds(self, examples: int | None, timeout: float, deadline: float | None) -> Iterator[list[_Job]]:
        """List the batches still to do, each claim's first before any second. Settled claims drop out."""
        is_endless = examples is None and deadline is not None
        sizes = [batch_sizes(claim, None if is_endless else examples or claim.examples) for claim in self.claims]
        jobs: list[_Job] = []
        for number, row in enumerate(zip_longest(*sizes)):
            open_rows = [(claim.id, size) for claim, size in zip(self.claims, row, strict=True) if size]
            open_rows = [(id, size) for id, size in open_rows if not self._is_settled(id)]
            if not open_rows:
                break
            for id, size in open_rows:
                if (number, size) not in self.batches[id]:
                    jobs.append(_Job(self.files, id, self.seed, number, size, timeout, deadline if number else None))
            if number % _PASSES_AT_ONCE == 0:
                yield jobs
                jobs = []
        yield jobs

    def _is_settled(self, id: str) -> bool:
        """Tell whether a batch was refuted, crashed or ran out of time, so that more would add nothing."""
        return any(batch.counterexample or _is_lost(batch) for batch in self.batches[id].values())

    def _record(self, job: _Job, batch: Batch) -> None:
        self.batches[job.id][job.number, job.size] = batch
        if self.journal is not None and not _is_lost(batch):
            with self.journal.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps([job.id, job.number, job.size, asdict(batch)]))

    def reports(self) -> list[Report]:
        """Report on each claim, but for those that an interruption left untried."""
        return [
            summarize(claim, [batch for _, batch in sorted(self.batches[claim.id].items())])
            for claim in self.claims
            if self.batches[claim.id] or claim.unchecked
        ]


def _is_lost(batch: Batch) -> bool:
    return batch.undecided is not None and batch.undecided["instance"] is None
