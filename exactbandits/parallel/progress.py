"""Progress bars for long work. They appear only on request, on a terminal, after a second."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_wanted = ContextVar("progress_wanted", default=False)


@contextmanager
def showing_progress(wanted: bool = True) -> Iterator[None]:
    """Let the work inside draw a progress bar on standard error, if that is a terminal."""
    token = _wanted.set(wanted and sys.stderr.isatty())
    try:
        yield
    finally:
        _wanted.reset(token)


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Callable[[int], object]]:
    """Give a function that advances a bar by a number of steps. Work nested inside draws no bar of its own."""
    if not _wanted.get():
        yield lambda steps: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, delay=1, leave=False, unit_scale=(total or 0) > 9999) as bar:
        _wanted.set(False)
        try:
            yield bar.update
        finally:
            _wanted.set(True)


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, counting them on a progress bar."""
    with progress_bar(label, total) as advance:
        for item in items:
            yield item
            advance(1)
