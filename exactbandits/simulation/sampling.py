"""Exact draws: the first index whose cumulative probability exceeds a round's uniform number U.

With u = floor(U·2^b) and integers low ≤ c·2^b ≤ high, a cumulative probability c is at most U if
high ≤ u, and exceeds U if low > u. Otherwise both get more bits. U equals c with probability 0,
so this ends, and no tie between irrational numbers ever has to be proved.
"""

from bisect import bisect_right
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from typing import TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exactbandits.arithmetic.balls import precisions, working_precision
from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.display import full_repr
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import over_common_denominator
from exactbandits.arithmetic.numbers import Number, quoted, rational
from exactbandits.arithmetic.real import Real, real_sum
from exactbandits.simulation.streams import WORD_BITS, Stream, Words

Probability: TypeAlias = Fraction | Real
Thresholds: TypeAlias = tuple[list[int], list[int]]

_CHUNK = 1 << 15  # words that stay in the processor's cache between passes


def exact_number(x: Number | Real) -> Fraction | Real:
    """Read a number that may be irrational, as a Fraction whenever it is known to be one."""
    if not isinstance(x, Real):
        return rational(x)
    return x if x.rational is None else x.rational


class Distribution:
    """A probability distribution on 0, 1, 2, …, with rational or irrational probabilities.

    >>> Distribution(["1/3", 0, "2/3"]).counts(Stream(seed=1, slot=0), start=0, count=3000)
    [1001, 0, 1999]
    """

    def __init__(self, probabilities: Iterable[Number | Real]) -> None:
        self._probabilities = tuple(map(exact_number, probabilities))
        _require_distribution(self._probabilities)

    @property
    def probabilities(self) -> tuple[Probability, ...]:
        return self._probabilities

    def __len__(self) -> int:
        return len(self.probabilities)

    def __repr__(self) -> str:
        return f"Distribution({full_repr(list(self.probabilities))})"

    def support(self) -> list[tuple[int, Probability]]:
        """Return (index, probability) wherever the probability is not the rational 0."""
        return [(index, p) for index, p in enumerate(self.probabilities) if isinstance(p, Real) or p]

    def thresholds(self, bits: int) -> Thresholds:
        """Return nondecreasing lower and upper bounds on 2^bits times each cumulative probability but the last."""
        leading = self.probabilities[:-1]
        fractions = [p for p in leading if isinstance(p, Fraction)]
        if len(fractions) == len(leading):
            numerators, denominator = over_common_denominator(tuple(fractions))
            sums = [total << bits for total in accumulate(numerators)]
            return [total // denominator for total in sums], [-(-total // denominator) for total in sums]
        with working_precision(bits + 16):
            return ball_thresholds([Real(p).ball() for p in leading], bits)

    @cached_property
    def _word_thresholds(self) -> Thresholds:
        return self.thresholds(WORD_BITS)

    def draw(self, stream: Stream, round: int) -> int:
        """Return the draw of one round."""
        (lows, highs), u = self._word_thresholds, stream.word(round)
        index = bisect_right(highs, u)
        return index if index == len(lows) or lows[index] > u else self._draw_with_more_bits(stream, round)

    def _draw_with_more_bits(self, stream: Stream, round: int) -> int:
        attempts = (
            decided_draw(self.thresholds(bits), stream.leading_bits(round, bits))
            for bits in precisions(2 * WORD_BITS, question="a draw")
        )
        return next(index for index in attempts if index is not None)

    @cached_property
    def _arrays(self) -> tuple[Words, Words]:
        """The thresholds that a word can reach."""
        lows, highs = (np.array([t for t in side if t < 1 << WORD_BITS], np.uint64) for side in self._word_thresholds)
        return lows, highs

    def draws(self, stream: Stream, start: int, count: int) -> NDArray[np.intp]:
        """Return the draws of `count` rounds from round `start`."""
        words, (lows, highs) = stream.words(start, count), self._arrays
        indices = np.searchsorted(highs, words, side="right")
        for offset in np.flatnonzero(indices != np.searchsorted(lows, words, side="right")).tolist():
            indices[offset] = self._draw_with_more_bits(stream, start + offset)
        return indices

    def counts(self, stream: Stream, start: int, count: int) -> list[int]:
        """Return how often each index is drawn in `count` rounds from round `start`, in constant memory."""
        totals = np.zeros(len(self), np.int64)
        for first in range(start, start + count, _CHUNK):
            totals += self._chunk_counts(stream, first, min(_CHUNK, start + count - first))
        return [int(total) for total in totals]

    def _chunk_counts(self, stream: Stream, start: int, count: int) -> NDArray[np.intp]:
        words, (lows, highs) = stream.words(start, count), self._word_thresholds
        below = {0: 0, 1 << WORD_BITS: count}
        for threshold in {*lows, *highs} - below.keys():
            below[threshold] = int(np.count_nonzero(words < threshold))
        if all(below[low] == below[high] for low, high in zip(lows, highs, strict=True)):
            return np.diff([0, *(below[low] for low in lows), count])
        return np.bincount(self.draws(stream, start, count), minlength=len(self))


def ball_thresholds(leading: list[arb], bits: int) -> Thresholds:
    """Return the thresholds of all the probabilities but the last, given as balls, at the working precision."""
    one = 1 << bits
    scaled = [ball * one for ball in leading]
    lows = (int(ball.lower().floor().fmpz()) if ball > 0 else 0 for ball in scaled)
    highs = (int(ball.upper().ceil().fmpz()) if ball < one else one for ball in scaled)
    return list(accumulate(lows)), [min(high, one) for high in accumulate(highs)]


def decided_draw(thresholds: Thresholds, u: int) -> int | None:
    """Return the draw of any U that starts with the bits `u`, or None if these thresholds leave it open."""
    lows, highs = thresholds
    index = bisect_right(highs, u)
    return index if index == bisect_right(lows, u) else None


def _require_distribution(probabilities: tuple[Probability, ...]) -> None:
    """Check rational probabilities exactly. Irrational ones are refused only if provably wrong at 30 digits."""
    fractions = [p for p in probabilities if isinstance(p, Fraction)]
    if len(fractions) == len(probabilities):
        signs, denominator = over_common_denominator(fractions)
        low = high = Fraction(sum(signs), denominator)
    else:
        signs = [Real(p).bounds(30)[1].numerator for p in probabilities]
        low, high = real_sum(map(Real, probabilities)).bounds(30)
    for index, sign in enumerate(signs):
        if sign < 0:
            raise BadInput(f"probability {index} is negative")
    if not low <= 1 <= high:
        total = quoted(low) if low == high else f"about {float(low):.6g}"
        raise BadInput(f"the probabilities sum to {total}, not 1")
