"""Policies as rows of integers: the form in which the indices are computed."""

import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpz_mat
from numpy.typing import NDArray

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.matrices import coprime, over_common_denominator, to_fraction
from exactbandits.arithmetic.numbers import Vector


class Channel:
    """Policy i plays arm j with probability counts[i][j] / totals[i]. Equal policies have equal counts."""

    def __init__(self, counts: Iterable[tuple[int, ...]]) -> None:
        self.counts = tuple(map(coprime, counts))
        self.totals = tuple(map(sum, self.counts))

    def entry(self, policy: int, arm: int) -> fmpq:
        return fmpq(self.counts[policy][arm], self.totals[policy])

    @cached_property
    def floats(self) -> NDArray[np.float64]:
        """The probabilities, each correctly rounded."""
        if max(self.totals) <= 2**53:
            return np.array(self.counts, dtype=np.float64) / np.array(self.totals, dtype=np.float64)[:, None]
        return np.array([[n / total for n in row] for row, total in zip(self.counts, self.totals, strict=True)])

    @cached_property
    def peaks(self) -> tuple[int, ...]:
        """For each arm, the first policy that plays it most."""
        return self._extremes(self.floats.max(axis=0), operator.gt)

    @cached_property
    def troughs(self) -> tuple[int, ...]:
        """For each arm, the first policy that plays it least."""
        return self._extremes(self.floats.min(axis=0), operator.lt)

    @cached_property
    def distinct(self) -> list[int]:
        """The first of each group of equal policies."""
        first: dict[tuple[int, ...], int] = {}
        for i, row in enumerate(self.counts):
            first.setdefault(row, i)
        return list(first.values())

    def column(self, policies: Iterable[int]) -> list[fmpq]:
        """The probability of each arm under the policy listed for it."""
        return [self.entry(policy, arm) for arm, policy in enumerate(policies)]

    def mean(self, mixture: Mapping[int, Fraction]) -> Vector:
        """The distribution over arms of a mixture of policies."""
        factors, denominator = over_common_denominator([weight / self.totals[i] for i, weight in mixture.items()])
        sums = fmpz_mat([factors]) * fmpz_mat([self.counts[i] for i in mixture])
        return tuple(to_fraction(fmpq(total, denominator)) for total in sums.entries())

    def _extremes(self, rounded: NDArray[np.float64], beats: Callable[[int, int], bool]) -> tuple[int, ...]:
        """Rounding is monotone, so the exact extreme is among the entries whose floats are extreme."""
        ties = (self.floats == rounded).T
        chosen = ties.argmax(axis=1).tolist()
        counts, totals = self.counts, self.totals
        for arm in np.flatnonzero(ties.sum(axis=1) > 1).tolist():
            best = chosen[arm]
            for i in np.flatnonzero(ties[arm]).tolist():
                if beats(counts[i][arm] * totals[best], counts[best][arm] * totals[i]):
                    best = i
            chosen[arm] = best
        return tuple(chosen)
