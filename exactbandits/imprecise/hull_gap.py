"""The gap (Kosoy, Definition 6.2) of a polytope of hypotheses, where it can be proved.

Hypotheses come arbitrarily close to each other, so wherever the optimal arm really changes, the gap is 0.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, islice, pairwise

from exactbandits.arithmetic.errors import LimitReached
from exactbandits.arithmetic.matrices import ONE, ZERO
from exactbandits.arithmetic.piecewise import Piecewise, maximum
from exactbandits.arithmetic.rational_functions import Algebraic, RationalFunction, rational_between
from exactbandits.arithmetic.real import Real
from exactbandits.geometry.moving_slices import moving_lower_prevision
from exactbandits.imprecise.bandit import Bandit

MAX_SEGMENT_PROGRAMS = 200


def affine_gap(previsions: Sequence[Sequence[Fraction | Real]]) -> Fraction | float:
    """Return the gap when each arm's lower prevision is affine in θ, given those at the vertices.

    The best prevision V is then convex. From θ to a rival θ′ that qualifies, V does not exceed V(θ′), so pairs that
    qualify crowd around the point where the rival's arm becomes optimal: the gap is 0 or infinite.
    If no arm is always optimal, inner points of two arms' regions qualify. Otherwise only a tie, on a face, selects
    another arm. A vertex there is a rival to inner points unless V is least at it, and then only to other vertices.
    """
    best = [max(row) for row in previsions]
    optimal = [{x for x, value in enumerate(row) if value == top} for row, top in zip(previsions, best, strict=True)]
    always, least = set.intersection(*optimal), min(best)
    on_floor = set.intersection(*(arms for arms, top in zip(optimal, best, strict=True) if top == least))
    for arms, top in zip(optimal, best, strict=True):
        if not always or min(arms) not in (on_floor if top == least else always):
            return ZERO
    return math.inf


def finds_handover(corners: Bandit) -> bool:
    """Look along segments between vertices for a point on whose two sides each selected arm is beaten on the other.

    Whichever side promises more then holds rivals of the other. If credal sets move continuously, the gap is 0.
    """
    arms = corners.optimal_arms
    segments = ((g, h) for g, h in combinations(range(len(arms)), 2) if arms[g] != arms[h])
    try:
        return any(
            _has_handover(corners, *ends) for ends in islice(segments, MAX_SEGMENT_PROGRAMS // len(corners.arms))
        )
    except LimitReached:
        return False


def _has_handover(corners: Bandit, start: int, end: int) -> bool:
    zero, values = RationalFunction(), corners.outcomes.values
    segment = Piecewise(None, (Algebraic.of(ZERO), Algebraic.of(ONE)), (None, None, zero, None, None))
    previsions = []
    for x, arm in enumerate(corners.arms):
        equations = [
            [RationalFunction([a, b - a]) for a, b in zip(values(first), values(last), strict=True)]
            for first, last in zip(corners.operator(x, start), corners.operator(x, end), strict=True)
        ]
        pieces = [list(map(RationalFunction, values(piece))) for piece in arm.reward.pieces]
        previsions.append(moving_lower_prevision(segment, equations, pieces))
    best = maximum(previsions)
    lags = [best - prevision for prevision in previsions]
    points = sorted({point for lag in lags for point in lag.points})
    samples = map(rational_between, points, points[1:])
    optimal = [{x for x, lag in enumerate(lags) if lag.formula_at(sample) == zero} for sample in samples]
    return any(min(left) not in right and min(right) not in left for left, right in pairwise(optimal))
