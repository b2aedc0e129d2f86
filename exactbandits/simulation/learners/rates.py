"""Learning rates for EXP4 and OSMD."""

from collections.abc import Callable

from exactbandits.arithmetic.errors import BadInput, LimitReached, located
from exactbandits.arithmetic.numbers import Number, quoted, whole_number
from exactbandits.arithmetic.real import Real
from exactbandits.experts.policies import PolicySet


def read_rate(
    policies: PolicySet, horizon: int | None, eta: Number | None, tuning: Callable[[PolicySet, int], Real], limit: int
) -> Real:
    """Return the user's η, checked against a learner's limit, or else the theorem's for this horizon."""
    if eta is None:
        if horizon is None:
            raise BadInput("give a horizon, to get the theorem's learning rate, or give eta")
        return tuning(policies, whole_number(horizon, "horizon", 1))
    with located("eta"):
        rate = Real(eta)
    if rate < 0:
        raise BadInput(f"eta is {quoted(rate)}, but a learning rate cannot be negative")
    if rate > limit:
        raise LimitReached(f"eta is past the limit of {limit:,}")
    return rate
