"""Evidence for the gap: a few functionals that separate many pairs of credal sets at once, and one nearest pair."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from exactbandits.arithmetic.matrices import apply, scale
from exactbandits.certificates.envelope import sparse
from exactbandits.certificates.weights import Weighted
from exactbandits.imprecise.bandit import Bandit


def gap_evidence(bandit: Bandit, sets: Sequence[Sequence[Weighted]], gap: Fraction) -> dict[str, object]:
    """Until the nearest pair is found, a functional serves other pairs only with room to spare."""
    attained, separators = None, []
    vertices = cache(lambda arm, hypothesis: bandit.credal_set(arm, hypothesis).vertices)
    for arm, left in _pairs_by_arm(bandit):
        while left:
            h, k = left.pop()
            nearest = sets[h][arm].approach_set(sets[k][arm])
            if attained is None and nearest.distance == gap:
                attained = {
                    "pair": (h, k),
                    "first": sparse(nearest.weights),
                    "second": sparse(nearest.target),
                    "difference": sparse(scale(-1, nearest.difference)),
                }
            f, opposite = nearest.functional, scale(-1, nearest.functional)
            lows = {i: min(apply(vertices(arm, i), f)) - gap for i in {i for i, _ in left}}
            highs = {j: max(apply(vertices(arm, j), f)) for j in {j for _, j in left}}
            served = {(i, j) for i, j in left if (lows[i] >= highs[j] if attained else lows[i] > highs[j])} | {(h, k)}
            left = [pair for pair in left if pair not in served]
            above, below = (sorted(set(side)) for side in zip(*served, strict=True))
            separators.append(
                {
                    "arm": arm,
                    "functional": f,
                    "above": [(i, sets[i][arm].floor(f)) for i in above],
                    "below": [(j, sets[j][arm].floor(opposite)) for j in below],
                }
            )
    return {"attained": attained, "separators": separators}


def _pairs_by_arm(bandit: Bandit) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    table, optimal = bandit.lower_previsions, bandit.optimal_arms
    best = [max(row) for row in table]
    for arm in sorted(set(optimal)):
        owners = [k for k, choice in enumerate(optimal) if choice == arm]
        yield arm, [(h, k) for h, row in enumerate(table) if row[arm] < best[h] for k in owners if best[k] >= best[h]]
