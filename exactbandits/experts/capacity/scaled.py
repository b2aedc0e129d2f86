"""The policies in coordinates where floats see them well, however close together or small their entries are.

Let m_j be the largest probability of arm j and r_j its range. Write θ_j = m_j − r_j u_j with u_j in [0, 1], and put
ρ_j = r_j / m_j and w_j = r_j² / m_j. Then, for any distribution τ,

    KL(θ‖τ) = Σ w_j u_j² g(ρ_j u_j) − Σ u_j r_j log(m_j / τ_j) + Σ (m_j log(m_j / τ_j) − m_j + τ_j),

where g(z) = ((1 − z) log(1 − z) + z) / z² = Σ z^k / ((k + 1)(k + 2)) rises from 1/2 to 1 on [0, 1]. The last sum is
the same for all policies. D* lies between max w_j / 8 and Σ w_j, so in units of max w_j, small errors are relatively
small. Arms with no range contribute nothing.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from flint import fmpq

from exactbandits.arithmetic.caching import cached_property
from exactbandits.experts.capacity.interior import Array
from exactbandits.experts.channel import Channel

_SMALL_RANGE = 2.0**-7
_NEGLIGIBLE = 2.0**-600


class ScaledChannel:
    """The data above, for a set with at least two different policies. The unit is 2^−`shift`."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        tops, bottoms = channel.column(channel.peaks), channel.column(channel.troughs)
        self.played = [arm for arm, top in enumerate(tops) if top != 0]
        self.arms = [arm for arm in self.played if tops[arm] != bottoms[arm]]
        self.tops = [tops[arm] for arm in self.arms]
        self.ranges = [tops[arm] - bottoms[arm] for arm in self.arms]
        ratios = [span / top for span, top in zip(self.ranges, self.tops, strict=True)]
        sizes = [ratio * span for ratio, span in zip(ratios, self.ranges, strict=True)]
        largest = max(sizes)
        self.shift: int = largest.q.bit_length() - largest.p.bit_length()
        self.w = np.array([_rounded(size, self.shift) for size in sizes])
        self.rho = np.maximum([_rounded(ratio) for ratio in ratios], _NEGLIGIBLE)
        self.floor = np.array([_rounded(1 - ratio) for ratio in ratios])
        self.narrow = self.rho < _SMALL_RANGE
        self.has_narrow_arms = bool(self.narrow.any())
        self._steepness = -self.w / self.rho
        self.heights = self._heights([bottoms[arm] for arm in self.arms])

    def _heights(self, bottoms: list[fmpq]) -> Array:
        """Return 1 − u for every policy and arm, within 2⁻⁴⁰."""
        floats = self.channel.floats[:, self.arms]
        top, bottom = floats.max(axis=0), floats.min(axis=0)
        cancels = self.narrow | (top < _NEGLIGIBLE)
        heights: Array = (floats - bottom) / np.where(cancels, 1, top - bottom)
        for j in np.flatnonzero(cancels).tolist():
            arm, low, span = self.arms[j], bottoms[j], self.ranges[j]
            a, b, c = int(low.q * span.q), int(low.p * span.q), int(low.q * span.p)
            rows = zip(self.channel.counts, self.channel.totals, strict=True)
            heights[:, j] = [(row[arm] * a - total * b) / (total * c) for row, total in rows]
        return heights

    @cached_property
    def offsets(self) -> Array:
        """The first sum above, for every policy."""
        u = 1 - self.heights
        z = u * self.rho
        narrow = self.narrow
        terms = ((1 - z) * np.log1p(-np.minimum(z, 1 - 2.0**-53)) + z) / np.where(narrow, 1, self.rho) ** 2
        if self.has_narrow_arms:
            series = np.polyval([1 / ((k + 1) * (k + 2)) for k in reversed(range(7))], z[:, narrow])
            terms[:, narrow] = u[:, narrow] ** 2 * series
        offsets: Array = terms @ self.w
        return offsets

    def shares(self, height: Array) -> Array:
        """Return τ_j / m_j for a mixture with this mean height."""
        shares: Array = np.maximum(self.floor + self.rho * height, _NEGLIGIBLE)
        return shares

    def slopes(self, height: Array) -> Array:
        """Return r_j log(m_j / τ_j)."""
        logs = np.log(self.shares(height))
        if self.has_narrow_arms:
            logs = np.where(self.narrow, np.log1p(self.rho * (height - 1)), logs)
        slopes: Array = self._steepness * logs
        return slopes

    def spread_out(self, rows: list[int], mean: Array) -> Iterator[int]:
        """Yield `rows` in order, skipping each that lies in much the same direction from `mean` as an earlier one."""
        directions = (self.heights[rows] - mean) * np.sqrt(self.w / self.shares(mean))
        directions /= np.linalg.norm(directions, axis=1)[:, None]
        is_left = np.ones(len(rows), dtype=bool)
        while is_left.any():
            first = int(is_left.argmax())
            yield rows[first]
            is_left &= directions @ directions[first] < 0.9
            is_left[first] = False

    def are_near(self, rows: Array, row: int) -> Array:
        """Guess which of `rows` are near duplicates of `row`, from a projection onto a plane."""
        near: Array = abs(self._shadows[rows] - self._shadows[row]) < 2.0**-24
        return near

    @cached_property
    def _shadows(self) -> Array:
        shadows: Array = self.heights @ (np.sqrt(self.w) * np.exp(1j * np.arange(len(self.arms)) ** 2))
        return shadows

    def guards(self, rows: list[int]) -> list[int]:
        """Return the policies that play most those arms which `rows` hardly play."""
        starved = np.flatnonzero(self.shares(self.heights[rows].max(axis=0)) < 2.0**-30)
        return sorted({self.channel.peaks[self.arms[j]] for j in starved})


class FloatModel:
    """The information of mixtures of some policies, in floats: an `interior.Model`."""

    def __init__(self, scaled: ScaledChannel, rows: list[int]) -> None:
        self.scaled, self.rows = scaled, rows
        self.heights, self.offsets = scaled.heights[rows], scaled.offsets[rows]

    def numbers(self, values: Any) -> Array:
        return np.asarray(values, dtype=np.float64)

    def gradient(self, weights: Array) -> Array:
        gradient: Array = self.offsets + self.heights.dot(self.scaled.slopes(weights.dot(self.heights)))
        return gradient

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        mean = weights.dot(self.heights)
        centred = self.heights - mean
        curvature = (centred * (self.scaled.w / self.scaled.shares(mean))).dot(centred.T)
        return self.offsets + centred.dot(self.scaled.slopes(mean)), curvature

    def inverse(self, matrix: Array) -> Callable[[Array], Array]:
        try:
            inverse = np.linalg.inv(matrix)
        except np.linalg.LinAlgError:
            raise ZeroDivisionError from None
        if not math.isfinite(inverse.sum()):
            raise ZeroDivisionError
        return inverse.dot

    def outsiders(self, weights: Array, depth: int) -> list[int]:
        scaled = self.scaled
        gradient = scaled.offsets + scaled.heights @ scaled.slopes(weights @ self.heights)
        distinct = np.array(scaled.channel.distinct)
        above = distinct[gradient[distinct] > gradient[self.rows].max() + 2.0**-depth]
        worst_first: list[int] = above[np.argsort(-gradient[above])].tolist()
        return worst_first


def _rounded(value: fmpq, shift: int = 0) -> float:
    """Round value · 2^shift correctly."""
    return (int(value.p) << shift) / int(value.q)
