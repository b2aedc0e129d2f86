"""Prove, in machine integers, that most policies are well inside the ball around a centre.

This bounds the formula of `scaled` from above in fixed point, rounding every factor outwards. It spares a logarithm
for each entry of each policy that is not within about 1% of the largest divergence.
"""

from functools import cache

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exactbandits.arithmetic.balls import working_precision
from exactbandits.experts.capacity.scaled import ScaledChannel

_BITS = 20
_ONE = 1 << _BITS
_TABLE_BITS = 9
# With slopes capped at 32 and at most 2¹⁷ arms, no sum passes 2⁶². A lower slope only raises the bound.
_STEEPEST = 32 * _ONE


class Screen:
    """The part of the bound that does not depend on the centre."""

    def __init__(self, scaled: ScaledChannel) -> None:
        self.scaled = scaled
        # Each float is within 2⁻⁴⁰ of the truth, so truncating and moving by one or two units encloses it.
        depths = ((1 - scaled.heights) * _ONE).astype(np.int64)
        self.least_depths, most = np.maximum(depths - 1, 0), depths + 2
        rho, w = ((values * _ONE).astype(np.int64) + 2 for values in (scaled.rho, scaled.w))
        cells = np.minimum(((most * rho) >> (2 * _BITS - _TABLE_BITS)) + 1, 1 << _TABLE_BITS)
        self.offsets = (((most * most * _table_of_g()[cells]) >> 2 * _BITS) + 1) @ w

    def may_exceed(self, log_centre: dict[int, arb], threshold: arb) -> NDArray[np.bool_]:
        """Mark every policy whose divergence from a mixture's mean may reach `threshold`."""
        scaled, unit = self.scaled, arb(2) ** self.scaled.shift * _ONE
        common, slopes = arb(0), []
        for arm, top, span in zip(scaled.arms, scaled.tops, scaled.ranges, strict=True):
            peak = arb(top)
            drop = peak.log() - log_centre[arm]
            common += peak * (drop - 1) + log_centre[arm].exp()
            slopes.append(min(_floor(drop * span * unit), _STEEPEST))
        bounds = self.offsets - self.least_depths @ np.array(slopes, dtype=np.int64)
        marks: NDArray[np.bool_] = bounds >= _floor((threshold - common) * unit * _ONE)
        return marks


@cache
def _table_of_g() -> NDArray[np.int64]:
    """Upper bounds on the increasing function g at the multiples of 2⁻⁹."""
    with working_precision(64):
        inner = [arb(k) / (1 << _TABLE_BITS) for k in range(1, 1 << _TABLE_BITS)]
        bounds = [-_floor(-((1 - z) * (1 - z).log() + z) / (z * z) * _ONE) for z in inner]
    return np.array([_ONE // 2, *bounds, _ONE], dtype=np.int64)


def _floor(ball: arb) -> int:
    """Return an integer that is at most every number in the ball."""
    mantissa, exponent = map(int, ball.lower().man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent
