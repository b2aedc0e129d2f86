"""D* of one policy set, as a `Real` and with the mixture that proves it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from exactbandits.arithmetic.balls import to_arb
from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.decimals import to_decimal
from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.matrices import ONE, ZERO, unit
from exactbandits.arithmetic.numbers import Vector
from exactbandits.arithmetic.real import Real, bits_for, read_digits, sqrt
from exactbandits.experts.capacity.newton import Enclosure
from exactbandits.experts.capacity.scaled import ScaledChannel
from exactbandits.experts.capacity.search import enclose_capacity, sharpen
from exactbandits.experts.channel import Channel

MAX_GUESSING_BITS = 2_048

_LEAST_BITS = 128
_SMALL_SET = 400  # entries


@dataclass(frozen=True)
class Capacity(Displayed):
    """Bounds on D* in nats, and the rational mixture P, with mean τ = `centre`, that proves them:

    lower ≤ Σ P(θ) KL(θ‖τ) ≤ D* ≤ max KL(θ‖τ) ≤ upper.

    The optimal mixture need not be unique, but its mean τ* is. `centre_bounds` has an interval for each τ*_j.
    """

    lower: Fraction
    upper: Fraction
    mixture: Vector
    centre: Vector
    centre_bounds: tuple[tuple[Fraction, Fraction], ...]


class CapacitySolver:
    """Keeps the enclosures found so far. Each depends on its precision alone, never on what was asked before."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self._enclosures: dict[int, Enclosure] = {}

    def real(self) -> Real:
        return Real.from_ball(self.ball, self.closed_form) if len(self.channel.distinct) > 1 else Real(0)

    def __reduce__(self) -> tuple[Any, ...]:
        return CapacitySolver, (self.channel,)

    @cached_property
    def scaled(self) -> ScaledChannel:
        return ScaledChannel(self.channel)

    def enclosure(self, bits: int) -> Enclosure:
        bits = max(_LEAST_BITS, -(-bits // 64) * 64)
        if bits not in self._enclosures:
            self._enclosures[bits] = (
                enclose_capacity(self.scaled, bits)
                if bits == _LEAST_BITS
                else sharpen(self.scaled, self.enclosure(_LEAST_BITS), _LEAST_BITS, bits)
            )
        return self._enclosures[bits]

    def ball(self) -> arb:
        enclosure = self.enclosure(ctx.prec)
        return to_arb(enclosure.lower).union(to_arb(enclosure.upper))

    def closed_form(self) -> Real | None:
        from exactbandits.experts.capacity.closed_form import closed_form

        found = closed_form(self.scaled, self.enclosure(_LEAST_BITS), _LEAST_BITS)
        # Long entries can hide near ties and long weights from the first enclosure.
        longest = max(self.channel.totals).bit_length()
        bits = min(MAX_GUESSING_BITS, 4 * longest + 64)
        is_small = len(self.channel.distinct) * len(self.scaled.played) <= _SMALL_SET and longest < bits
        if found is None and is_small and bits > _LEAST_BITS:
            return closed_form(self.scaled, self.enclosure(bits), bits)
        return found

    def capacity(self, digits: int) -> Capacity:
        digits = read_digits(digits)
        count = len(self.channel.counts)
        if len(self.channel.distinct) == 1:
            centre = self.channel.mean({0: ONE})
            return Capacity(ZERO, ZERO, unit(count, 0), centre, tuple(zip(centre, centre, strict=True)))
        enclosure = self.enclosure(bits_for(digits))
        total = sum(enclosure.weights.values())
        mixture = {row: Fraction(weight, total) for row, weight in enclosure.weights.items()}
        centre = self.channel.mean(mixture)
        return Capacity(
            Fraction(to_decimal(enclosure.lower, digits + 2, math.floor)),
            Fraction(to_decimal(enclosure.upper, digits + 2, math.ceil)),
            tuple(mixture.get(row, ZERO) for row in range(count)),
            centre,
            _centre_bounds(centre, enclosure.upper - enclosure.lower),
        )


def _centre_bounds(centre: Vector, gap: Fraction) -> tuple[tuple[Fraction, Fraction], ...]:
    """Enclose τ* on a decimal grid.

    Σ P(θ) KL(θ‖τ*) is the information plus KL(τ‖τ*), and is at most D*. So KL(τ‖τ*) ≤ gap, and by Pinsker's
    inequality no arm differs by more than √(gap / 2). An arm that τ misses is one that no policy plays.
    """
    radius = sqrt(gap / 2).bounds(2)[1]
    grid = radius.denominator
    return tuple(
        (
            max(ZERO, Fraction(math.floor(share * grid), grid) - radius),
            min(ONE, Fraction(math.ceil(share * grid), grid) + radius),
        )
        if share
        else (ZERO, ZERO)
        for share in centre
    )
