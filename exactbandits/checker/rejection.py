"""How a check fails: by a named rule, or by running out of steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MAX_STEPS = 10**8  # about half a minute

_steps_left: ContextVar[list[int]] = ContextVar("steps_left")


class Rejected(Exception):
    """The certificate breaks a rule; the arguments are the rule and the reason. The claim might still be true."""


def require(holds: object, rule: str, reason: str) -> None:
    if not holds:
        raise Rejected(rule, reason)


@contextmanager
def within(place: str) -> Iterator[None]:
    """Add a place to the reason of any rejection."""
    try:
        yield
    except Rejected as rejected:
        rule, reason = rejected.args
        raise Rejected(rule, f"{place}: {reason}") from None


@contextmanager
def budget(steps: int) -> Iterator[None]:
    """Allow this thread so many steps."""
    token = _steps_left.set([steps])
    try:
        yield
    finally:
        _steps_left.reset(token)


def spend(operations: int, bits: int = 0) -> None:
    """Count operations on integers of about this many bits, so that no file can keep the checker busy for ever."""
    left = _steps_left.get()
    left[0] -= operations * (1 + (bits * bits >> 20))
    if left[0] < 0:
        raise Rejected("limit", "checking takes more steps than allowed; --steps raises the limit")
