"""Divergences from a mixture's mean, in ball arithmetic.

For any mixture P with mean τ, Σ P(θ) KL(θ‖τ) ≤ D* ≤ max KL(θ‖τ). The left side is the mutual information, whose
maximum is D* by the minimax theorem, and the right side is D*'s definition. Only this module and `screen` are trusted.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import mul
from typing import Any

import numpy as np
from flint import arb, arb_mat

from exactbandits.experts.capacity.interior import Array
from exactbandits.experts.capacity.scaled import ScaledChannel
from exactbandits.experts.capacity.screen import Screen

_WORTH_SCREENING = 80  # entries outside the mixture


def precision_for(scaled: ScaledChannel, bits: int) -> int:
    """Divergences are differences of entropies, so the bits that cancel come on top of those wanted."""
    longest = max(scaled.channel.totals).bit_length()
    return bits + scaled.shift + (longest * len(scaled.played)).bit_length() + 24


class Prover:
    """What all mixtures of one policy set share at one working precision."""

    def __init__(self, scaled: ScaledChannel) -> None:
        self.scaled, self.channel = scaled, scaled.channel
        self.unit = arb(2) ** -scaled.shift
        self._log = lru_cache(2**16)(lambda count: arb(count or 1).log())
        self._entropies: dict[int, arb] = {}
        self._screen: Screen | None = None

    def counts(self, row: int) -> Sequence[int]:
        counts, played = self.channel.counts[row], self.scaled.played
        return counts if len(played) == len(counts) else [counts[arm] for arm in played]

    def entropy(self, row: int) -> arb:
        if row not in self._entropies:
            counts, total = self.channel.counts[row], self.channel.totals[row]
            self._entropies[row] = self._log(total) - sum(map(mul, map(self._log, counts), counts)) / total
        return self._entropies[row]

    def contenders(self, log_centre: arb_mat, threshold: arb, known: list[int]) -> dict[int, arb]:
        """Return the divergence of each policy outside `known` that is not proved to be below `threshold`."""
        rows = sorted(set(self.channel.distinct).difference(known))
        if len(rows) * len(self.scaled.played) > _WORTH_SCREENING:
            self._screen = self._screen or Screen(self.scaled)
            logs = dict(zip(self.scaled.played, log_centre.entries(), strict=True))
            marks = self._screen.may_exceed(logs, threshold)
            rows = [row for row in rows if marks[row]]
        found: dict[int, arb] = {}
        for start in range(0, len(rows), 256):
            block = BallModel(self, rows[start : start + 256])
            found.update(zip(block.rows, block.divergences(log_centre), strict=True))
        return {row: divergence for row, divergence in found.items() if not divergence < threshold}


class BallModel:
    """Mixtures of some policies: proven divergences, and an `interior.Model` on the balls' midpoints."""

    def __init__(self, prover: Prover, rows: list[int]) -> None:
        self.prover, self.rows = prover, rows
        self.counts = arb_mat([prover.counts(row) for row in rows])
        self.totals = [arb(prover.channel.totals[row]) for row in rows]
        self.entropies = [prover.entropy(row) for row in rows]

    def centre(self, weights: Sequence[arb] | Array) -> list[arb]:
        scaled = [weight / total for weight, total in zip(weights, self.totals, strict=True)]
        return list((arb_mat([scaled]) * self.counts).entries())

    def log_centre(self, weights: Sequence[arb] | Array) -> arb_mat:
        centre = self.centre(weights)
        return arb_mat(len(centre), 1, [share.log() for share in centre])

    def divergences(self, log_centre: arb_mat) -> list[arb]:
        crossed = (self.counts * log_centre).entries()
        return [-(cross / total + h) for cross, total, h in zip(crossed, self.totals, self.entropies, strict=True)]

    def survey(self, weights: Sequence[arb], margin: arb) -> tuple[arb, dict[int, arb]] | None:
        """Return a mixture's information, and the divergences of its rows and of all others within `margin` of it.

        The weights must sum to 1. None means that the mean may miss an arm, which makes some divergence infinite.
        """
        logs = self.log_centre(weights)
        if not all(log.is_finite() for log in logs.entries()):
            return None
        inside = self.divergences(logs)
        information = sum(map(mul, weights, inside), arb(0))
        others = self.prover.contenders(logs, information - margin, self.rows)
        return information, dict(zip(self.rows, inside, strict=True)) | others

    def numbers(self, values: Any) -> Array:
        return np.fromiter(map(arb.mid, map(arb, values)), dtype=object)

    def gradient(self, weights: Array) -> Array:
        unit = self.prover.unit
        return self.numbers(value / unit for value in self.divergences(self.log_centre(weights)))

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        inverses = self.numbers(1 / share for share in self.centre(weights))
        weighted = arb_mat((np.array(self.counts.tolist(), dtype=object) * inverses).tolist())
        products = np.array((weighted * self.counts.transpose()).tolist(), dtype=object)
        totals = self.numbers(self.totals)
        return self.gradient(weights), (products / totals / totals[:, None] - 1) / self.prover.unit

    def inverse(self, matrix: Array) -> Callable[[Array], Array]:
        size = len(matrix)
        identity = arb_mat(np.eye(size, dtype=int).tolist())
        inverse = arb_mat(matrix.tolist()).solve(identity, algorithm="approx").mid()
        return lambda side: self.numbers((inverse * arb_mat(size, 1, side.tolist())).entries())

    def outsiders(self, weights: Array, depth: int) -> list[int]:
        logs = self.log_centre(weights)
        highest = max(value.mid() for value in self.divergences(logs))
        above = self.prover.contenders(logs, highest + self.prover.unit * arb(2) ** -depth, self.rows)
        return sorted(above, key=lambda row: -above[row].mid())
