"""Progress bars for long work. They appear only on request, on a terminal, after a second."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Item = TypeVar("Item")

_DELAY = 1.0  # seconds

_wanted = ContextVar("progress_wanted", default=False)


@contextmanager
def showing_progress(wanted: bool = True) -> Iterator[None]:
    """Let the work inside draw a progress bar on standard error, if that is a terminal."""
    token = _wanted.set(wanted and sys.stderr is not None and sys.stderr.isatty())
    try:
        yield
    finally:
        _wanted.reset(token)


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Callable[[int], object]]:
    """Give a function that advances a bar by a number of steps. Quick work never makes the bar, so bars may nest."""
    if not _wanted.get():
        yield lambda steps: None
        return
    bar: Any = None
    done, due = 0, time.monotonic() + _DELAY

    def advance(steps: int) -> None:
        nonlocal bar, done
        done += steps
        if bar is not None:
            bar.update(steps)
        elif time.monotonic() >= due:
            from tqdm import tqdm

            bar = tqdm(desc=label, total=total, initial=done, leave=False, unit_scale=(total or 0) > 9999)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.close()


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """Return `items`, to be counted on a progress bar if one is wanted."""
    if not _wanted.get():
        return items
    return _counted(items, label, len(items) if isinstance(items, Sized) else total)


def _counted(items: Iterable[Item], label: str, total: int | None) -> Iterator[Item]:
    with progress_bar(label, total) as advance:
        for item in items:
            yield item
            advance(1)
