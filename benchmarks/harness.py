"""Timing ours and the peers side by side."""

import math
import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Row:
    """One piece of work. `peers` gives each peer's seconds, None if it is missing; `target` is the ratio wanted."""

    work: str
    seconds: float
    peers: Mapping[str, float | None] | None = None
    target: float | None = None
    note: str = ""

    def cells(self) -> list[str]:
        peers = self.peers or {}
        timed = {name: seconds for name, seconds in peers.items() if seconds is not None}
        notes = [self.note, *(f"{name} is missing" for name in peers if name not in timed)]
        against = ratio = ""
        if timed:
            best = min(timed, key=timed.__getitem__)
            against, ratio = f"{best}, {duration(timed[best])}", f"{_rounded(timed[best] / self.seconds)}×"
            if self.target and timed[best] / self.seconds < self.target:
                ratio += " (missed)"
        target = f"{_rounded(self.target)}×" if self.target else ""
        return [self.work, duration(self.seconds), against, ratio, target, "; ".join(filter(None, notes))]


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{_rounded(seconds / size)} {unit}"


def best_time(work: Callable[[], Result], budget: float = 0.5, repeats: int = 20) -> tuple[float, Result]:
    """Return the least wall time of up to `repeats` calls within about `budget` seconds, and the last result."""
    best, spent = math.inf, 0.0
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds = time.perf_counter() - start
        best, spent = min(best, seconds), spent + seconds
        if spent > budget:
            break
    return best, result


def require_agreement(work: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit(f"{work}: the answers differ")


def third_party_folder() -> Path | None:
    """The folder of Netlib and cddlib files that EXACTBANDITS_THIRD_PARTY names, if any."""
    folder = os.environ.get("EXACTBANDITS_THIRD_PARTY")
    return Path(folder) if folder else None
