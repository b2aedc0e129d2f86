"""A confidence interval for the mean of bounded samples that assumes nothing else about their law.

Let X₁, X₂, … ≥ 0 be independent with mean m. For a stake λ in [0, 1], the product of 1 − λ + λXᵢ/m is a
nonnegative martingale that starts at 1, and so is any average of such products. By Ville's inequality it
ever reaches 1/α with probability at most α. It falls as m grows, so the means that it rules out form an
interval from 0. The same argument on the distances to the top of the range gives the upper end.
The interval stays valid if the number of samples is chosen after looking at them.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from flint import arb

from exactbandits.arithmetic.balls import to_arb, working_precision
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import Number, quoted, rational
from exactbandits.arithmetic.real import Real

# Each stake is also its own weight in the average, halved, so the weights sum to less than 1.
_STAKES = [Fraction(1, 2**k) for k in range(8)]
_BISECTIONS = 24


def read_confidence(confidence: Number) -> Fraction:
    """Check a confidence level."""
    level = rational(confidence)
    if not 0 < level < 1:
        raise BadInput(f"the confidence must be above 0 and below 1, such as 0.95 or 95%, not {quoted(level)}")
    return level


def mean_interval(
    samples: Sequence[Number], low: Number, high: Number, confidence: Number = "95%"
) -> tuple[Fraction, Fraction]:
    """Return an interval that holds the mean with at least this probability. Samples must lie in [low, high].

    >>> [round(float(end), 3) for end in mean_interval([0, 1, 1, 1] * 25, 0, 1)]
    [0.595, 0.879]
    """
    threshold = 2 / (1 - read_confidence(confidence))
    low, high = _enclosure(low)[0], _enclosure(high)[1]
    bounds = [_enclosure(sample) for sample in samples]
    for position, (below, above) in enumerate(bounds):
        if above < low or below > high:
            raise BadInput(f"sample {position} is outside the stated range, so the interval would not be valid")
    from_low = _largest_refuted_mean([max(below - low, ZERO) for below, _ in bounds], threshold)
    from_high = _largest_refuted_mean([max(high - above, ZERO) for _, above in bounds], threshold)
    return low + from_low, high - from_high


def _enclosure(value: Number) -> tuple[Fraction, Fraction]:
    return value.bounds(20) if isinstance(value, Real) and value.rational is None else (rational(value),) * 2


def _largest_refuted_mean(samples: list[Fraction], threshold: Fraction) -> Fraction:
    """Bisect below the sample mean, where the products exceed 1. Only a proved refutation moves the answer up."""
    refuted, kept = ZERO, sum(samples, ZERO) / max(len(samples), 1)
    with working_precision(128):
        balls = [to_arb(sample) for sample in samples]
        for _ in range(_BISECTIONS if kept else 0):
            mean = (refuted + kept) / 2
            refuted, kept = (mean, kept) if _wealth(balls, mean) > to_arb(threshold) else (refuted, mean)
    return refuted


def _wealth(samples: list[arb], mean: Fraction) -> arb:
    total = arb(0)
    for stake in _STAKES:
        saved, odds = to_arb(1 - stake), to_arb(stake / mean)
        total += prod((saved + odds * sample for sample in samples), start=to_arb(stake / 2))
    return total
