"""The library's one family of exceptions."""

from collections.abc import Iterator
from contextlib import contextmanager


class ExactBanditsError(Exception):
    """Base of every error that this library raises on purpose."""


class BadInput(ExactBanditsError, ValueError):
    """The input is malformed, or breaks an assumption of the papers."""


class Unsupported(BadInput):
    """The input is valid mathematics, but outside the classes that can be computed exactly."""


class LimitReached(ExactBanditsError):
    """The work would pass a stated limit."""


class Undecided(LimitReached):
    """Two numbers could be neither separated nor proved equal within the precision limit."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Prefix `place` to the message of any library error raised inside.

    >>> with located("bandit.json"), located("arm 2"):
    ...     raise BadInput("the reward is missing")
    Traceback (most recent call last):
    exactbandits.arithmetic.errors.BadInput: bandit.json: arm 2: the reward is missing
    """
    try:
        yield
    except ExactBanditsError as error:
        error.args = (f"{place}: {error}",)
        raise


def require_within(what: str, amount: int, limit: int) -> None:
    """Refuse when `amount`, which `what` describes ("the number of vertices"), is above `limit`."""
    if amount > limit:
        shown = f"{amount:,}" if amount < 10**30 else "above 10^30"
        raise LimitReached(f"{what} is {shown}, past the limit of {limit:,}")
