"""The shortest decimals of a whole array of floats, as `repr` would give them one by one.

Scale a float x by an exact power of ten into [10¹⁶, 10¹⁷). The decimals that round to x then fill an interval of radius
between 0.55 and 11.2 around it. The shortest is the multiple of 100 in there, or else the nearest multiple of 10, or
else the nearest integer. Dekker's product gives the scaled value exactly, and one rounded addition leaves its distance
to each candidate within 2⁻⁴⁵. Where that cannot settle a comparison, or the power is not a float, `repr` does.
"""

from decimal import Context, Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_EXACT_POWERS = np.array([float(10**k) for k in range(23)])
_DOUBT = 2.0**-40
_DECIMALS = Context(prec=40)


def shortest_decimals(values: Floats) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """Return Python integers m and exponents k such that m / 10^k is the shortest decimal of each finite float."""
    sizes = np.abs(values)
    places = 16 - np.floor(np.log10(np.where(sizes > 0, sizes, 1))).astype(np.int64)
    in_range = (places >= 0) & (places < len(_EXACT_POWERS))
    digits, is_sure = _nearest_short(np.where(in_range, sizes, 1), _EXACT_POWERS[np.where(in_range, places, 16)])
    mantissas = np.where(values < 0, -digits, digits).astype(object)
    unsure = ~(is_sure & in_range) & (sizes > 0)
    places[unsure] += 1  # in case the logarithm was rounded up to a whole number
    mantissas[unsure] = [
        int(Decimal(repr(value)).scaleb(k, _DECIMALS))
        for value, k in zip(values[unsure].tolist(), places[unsure].tolist(), strict=True)
    ]
    return mantissas, places


def _nearest_short(sizes: Floats, powers: Floats) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    high = sizes * powers
    (a, b), (c, d) = _halves(sizes), _halves(powers)
    low = ((a * c - high) + a * d + b * c) + b * d
    hundreds, rest = np.divmod(high.astype(np.int64), 100)
    offset, radius = rest + low, np.spacing(sizes) * powers / 2
    chosen, is_sure = np.zeros_like(offset), np.zeros(offset.shape, dtype=bool)
    for unit in (1, 10, 100):
        candidate = np.rint(offset / unit) * unit
        distance = np.abs(offset - candidate)
        may_fit = distance < radius + _DOUBT
        chosen = np.where(may_fit, candidate, chosen)
        is_sure = np.where(may_fit, distance < np.minimum(radius, unit / 2) - _DOUBT, is_sure)
    # Below a power of two the interval is only half as long.
    is_sure &= ((np.frexp(sizes)[0] != 0.5) | (distance == 0)) & (high >= 1e16) & (high < 1e17)
    return hundreds * 100 + chosen.astype(np.int64), is_sure


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Split into two floats of 26 bits, whose products are exact."""
    spread = values * (2.0**27 + 1)
    upper = spread - (spread - values)
    return upper, values - upper
