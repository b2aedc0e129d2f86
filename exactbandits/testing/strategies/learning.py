"""Hypothesis strategies for imprecise bandits in which a learner has something to learn.

Their hypotheses disagree about the best arm, so optimism can mislead and the gap is usually finite and positive.
"""

from collections.abc import Iterable
from fractions import Fraction

from hypothesis import strategies as st

from exactbandits.arithmetic.matrices import combine, dot, identity, kernel, scale, subtract
from exactbandits.arithmetic.numbers import Number, rational
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.rewards import Reward
from exactbandits.testing.strategies.credal import bandits, body_points, outcome_bodies, rewards
from exactbandits.testing.strategies.geometry import points
from exactbandits.testing.strategies.policies import distributions

_SPREADS = st.sampled_from([Fraction(x) for x in (1, 1, "1/10", "1/1000", "1/1000000")])


def coins(biases: Iterable[Number], *, mirrored: bool = True, refusal: Number | None = None) -> Bandit:
    """Build a coin that pays −1 or +1. Each hypothesis is a chance of +1, which a `mirrored` second arm reverses.

    With `refusal`, nature may also decline to toss, and pay that much.

    >>> coins(["1/4"]).lower_previsions
    ((Fraction(-1, 2), Fraction(1, 2)),)
    """
    third = [] if refusal is None else [refusal]
    rows = [[0, 1, *[0] * len(third)], [-1, 0, *[0] * len(third)]]
    arms = [Arm([-1, 1, *third], [block]) for block in (rows, rows[::-1])[: 1 + mirrored]]
    return Bandit(Outcomes.simplex(2 + len(third)), arms, [(1 - p, p) for p in map(rational, biases)])


@st.composite
def coin_bandits(draw: st.DrawFn) -> Bandit:
    """Mirrored coins with biases on both sides of 1/2, from sure to barely different."""
    spread, step = draw(_SPREADS), draw(st.sampled_from([4, 3, 2, 1]))
    steps = dict.fromkeys([step, -draw(st.integers(1, step)), *draw(st.lists(st.integers(-4, 4), max_size=3))])
    refusal = draw(st.sampled_from([None, 1, None, Fraction(1, 4)]))
    return coins([Fraction(1, 2) + spread * k / 8 for k in steps], refusal=refusal)


@st.composite
def inner_slices(draw: st.DrawFn, bodies: st.SearchStrategy[Outcomes]) -> Slice:
    """Slices through the interior of their body, so that every outcome can occur."""
    outcomes = draw(bodies)
    normals = kernel([outcomes.mean(draw(distributions(len(outcomes.points), full_support=True)))], outcomes.ambient)
    count = draw(st.integers(1, len(normals))) if normals else 0
    return Slice(outcomes, [combine((1, *draw(points(len(normals) - 1 - i))), normals[i:]) for i in range(count)])


@st.composite
def rotated_bandits(draw: st.DrawFn, bodies: st.SearchStrategy[Outcomes] | None = None) -> Bandit:
    """Bandits whose hypotheses deal the same parallel credal sets to the arms, each in another cyclic order."""
    first = draw(inner_slices(outcome_bodies(4) if bodies is None else bodies))
    outcomes, rows = first.outcomes, first.equations
    others = draw(st.lists(body_points(outcomes), min_size=1, max_size=2))
    operators = [rows, *([subtract(row, scale(dot(row, p), outcomes.mu)) for row in rows] for p in others)]
    reward = draw(rewards(outcomes))
    if rows and draw(st.integers(0, 2)) < 2:  # a reward that is sure to tell the credal sets apart
        reward = Reward([scale(1 / outcomes.half_range(rows[0]), rows[0])])
    arms = [Arm(reward, zip(*operators[x:], *operators[:x], strict=True)) for x in range(len(operators))]
    return Bandit(outcomes, arms, identity(len(operators)))


def contested_bandits(bodies: st.SearchStrategy[Outcomes] | None = None) -> st.SearchStrategy[Bandit]:
    """Coins, rotated bandits and, less often, arbitrary ones. The last two are over `bodies`."""
    kinds = [coin_bandits(), rotated_bandits(bodies)] * 2 + [bandits(bodies, max_hypotheses=3)]
    return st.sampled_from(kinds).flatmap(lambda kind: kind)
