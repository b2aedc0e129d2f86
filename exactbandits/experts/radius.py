"""The least summed total variation from the policies to one distribution (Eldowa et al., inequality (2))."""

from bisect import bisect_left
from fractions import Fraction

import numpy as np
from flint import fmpq

from exactbandits.arithmetic.matrices import to_fraction
from exactbandits.experts.channel import Channel


def total_variation_radius(channel: Channel) -> Fraction:
    """Return the minimum over distributions τ of Σ_θ TV(θ, τ), by sorting each arm.

    The sum is Σ_j Σ_θ max(0, τ_j − θ_j), whose slope in τ_j is the number of policies below τ_j. So the cheapest τ
    raises all arms through their order statistics in step. If L_k sums the k-th smallest probability of every arm,
    the mass 1 − L_k still to be placed costs one more for each k, and the minimum is Σ_k max(0, 1 − L_k).
    """
    orders = [
        sorted(nearly_sorted, key=lambda i: channel.entry(i, arm))
        for arm, nearly_sorted in enumerate(np.argsort(channel.floats, axis=0).T.tolist())
    ]
    levels = bisect_left(
        range(len(channel.counts)), True, key=lambda k: sum(channel.column(order[k] for order in orders)) >= 1
    )
    covered = [0] * len(channel.counts)
    for arm, order in enumerate(orders):
        for policy in order[:levels]:
            covered[policy] += channel.counts[policy][arm]
    return levels - to_fraction(_balanced_sum(list(map(fmpq, covered, channel.totals))))


def _balanced_sum(terms: list[fmpq]) -> fmpq:
    """Add in pairs: from left to right, unrelated denominators would take quadratic time."""
    if len(terms) == 1:
        return terms[0]
    return _balanced_sum(terms[: len(terms) // 2]) + _balanced_sum(terms[len(terms) // 2 :])
