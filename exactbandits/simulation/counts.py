"""Exact binomial, hypergeometric and multinomial counts, in a time that hardly depends on the number of trials.

Both basic laws have the form f(x) ∝ odds^x / (Π (a + x)! · Π (b − x)!), and are drawn by rejection.
Let c range over the factorials' arguments at a mode m, and put 1/v = Σ 1/(c + 1). Step j away from m,
in either direction, multiplies f by at most 1/(1 + j/v). So f halves within any w steps with
w(w − 1) ≥ 2v, and f(x) ≤ f(m)/2^k at k·w steps or more. That staircase is the proposal, and about
four proposals in ten are accepted.

Acceptance compares a uniform number with a ball, and refines both until they are apart. The words that
a draw uses therefore depend on exact values alone, never on the radius of a ball.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt, prod

from flint import arb, fmpq

from exactbandits.arithmetic.balls import precisions, working_precision
from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.matrices import over_common_denominator
from exactbandits.arithmetic.numbers import Vector
from exactbandits.simulation.streams import WORD_BITS, Stream


class Uniforms:
    """The uniform numbers of a stream, used one after another from `position` on."""

    def __init__(self, stream: Stream, position: int = 0) -> None:
        self._stream = stream
        self._position = position - 1

    def fresh(self) -> int:
        """Move to the next uniform number, and return its first word."""
        self._position += 1
        return self._stream.word(self._position)

    def leading_bits(self, bits: int) -> int:
        """Return more of the current uniform number."""
        return self._stream.leading_bits(self._position, bits)

    def below(self, count: int) -> int:
        """Return floor(count·U) for a fresh U."""
        u, bits = self.fresh(), WORD_BITS
        while (u * count) >> bits != ((u + 1) * count - 1) >> bits:
            bits *= 2
            u = self.leading_bits(bits)
        return (u * count) >> bits

    def geometric(self) -> int:
        """Return k with probability 2^−(k+1): the number of zero bits before the first one."""
        zeros = 0
        while not (word := self.fresh()):
            zeros += WORD_BITS
        return zeros + WORD_BITS - word.bit_length()


@dataclass
class FactorialLaw:
    """The law f(x) ∝ odds^x / (Π (a + x)! · Π (b − x)!), for a in `rising` and b in `falling`."""

    rising: tuple[int, ...]
    falling: tuple[int, ...]
    odds: tuple[int, int]
    mode: int

    @classmethod
    def binomial(cls, trials: int, success: int, failure: int) -> "FactorialLaw":
        """The number of successes, at positive odds of `success` to `failure`."""
        return cls((0,), (trials,), (success, failure), (trials + 1) * success // (success + failure))

    @classmethod
    def hypergeometric(cls, taken: int, marked: int, unmarked: int) -> "FactorialLaw":
        """The number of marked items among those taken without replacement."""
        mode = (taken + 1) * (marked + 1) // (marked + unmarked + 2)
        return cls((0, unmarked - taken), (marked, taken), (1, 1), mode)

    def _arguments(self, x: int) -> list[int]:
        return [a + x for a in self.rising] + [b - x for b in self.falling]

    @cached_property
    def width(self) -> int:
        """A number of steps from the mode within which f halves."""
        sizes = [c + 1 for c in self._arguments(self.mode)]
        product = prod(sizes)
        return isqrt(2 * product // sum(product // size for size in sizes)) + 2

    def draw(self, uniforms: Uniforms) -> int:
        """Return one exact sample."""
        least, most, width = -min(self.rising), min(self.falling), self.width
        if least == most:
            return least
        while True:
            stair = uniforms.geometric()
            offset, left = divmod(uniforms.below(2 * width), 2)
            distance = stair * width + offset
            x = self.mode - 1 - distance if left else self.mode + distance
            if least <= x <= most and self._accepts(x, stair, uniforms):
                return x

    def _accepts(self, x: int, stair: int, uniforms: Uniforms) -> bool:
        """Return whether a fresh U is below 2^stair·f(x)/f(mode)."""
        u, bits = uniforms.fresh(), WORD_BITS
        cancelled_bits = max(self.falling).bit_length()
        more_bits = precisions(2 * WORD_BITS)
        while True:
            with working_precision(bits + cancelled_bits):
                scaled = self._ratio_to_mode(x) * (1 << (stair + bits))
                if scaled >= u + 1:
                    return True
                if scaled <= u:
                    return False
            bits = next(more_bits) // WORD_BITS * WORD_BITS
            u = uniforms.leading_bits(bits)

    def _ratio_to_mode(self, x: int) -> arb:
        logarithm = arb(fmpq(*self.odds)).log() * (x - self.mode)
        for at_mode, at_x in zip(self._arguments(self.mode), self._arguments(x), strict=True):
            logarithm += arb(at_mode + 1).lgamma() - arb(at_x + 1).lgamma()
        return logarithm.exp()


def multinomial(trials: int, probabilities: Vector, uniforms: Uniforms) -> list[int]:
    """Return how often each outcome comes up in independent trials. The probabilities must sum to 1.

    >>> from fractions import Fraction
    >>> multinomial(10**30, (Fraction(1, 4), Fraction(0), Fraction(3, 4)), Uniforms(Stream(seed=1, slot=3)))
    [249999999999999930930615548445, 0, 750000000000000069069384451555]
    """
    weights, rest = over_common_denominator(probabilities)
    counts = []
    for weight in weights:
        rest -= weight
        if weight and rest:
            counts.append(FactorialLaw.binomial(trials, weight, rest).draw(uniforms))
        else:
            counts.append(trials if weight else 0)
        trials -= counts[-1]
    return counts


def subsample(counts: Sequence[int], size: int, uniforms: Uniforms) -> list[int]:
    """Return the counts among the first `size` trials, given the counts among all."""
    rest, taken = sum(counts), []
    for count in counts:
        rest -= count
        taken.append(FactorialLaw.hypergeometric(size, count, rest).draw(uniforms))
        size -= taken[-1]
    return taken
