"""Generators that the claims of this paper share."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import PolicySet
from exactbandits.testing.strategies.policies import distributions, policy_sets

shares = st.fractions(0, 1, max_denominator=12)
losses = st.sampled_from([Fraction(1), Fraction(0)]) | shares
seeds = st.integers(0, 10**6)
small_gaps = st.just(Fraction(1, 4)) | st.fractions(Fraction(1, 40), Fraction(1, 4), max_denominator=40)


def vectors(entries: st.SearchStrategy[Fraction], size: int) -> st.SearchStrategy[tuple[Fraction, ...]]:
    return st.tuples(*[entries] * size)


@st.composite
def pairs(draw: st.DrawFn) -> dict[str, Any]:
    """Two distributions on the same points."""
    p, q = draw(policy_sets(min_policies=2, max_policies=2, min_arms=2)).rows
    return {"p": p, "q": q}


@st.composite
def with_reference(draw: st.DrawFn) -> dict[str, Any]:
    """Policies, any other distribution on their arms, and a seed for breaking ties."""
    policies = draw(policy_sets())
    return {"policies": policies, "reference": draw(distributions(policies.K)), "seed": draw(seeds)}


@st.composite
def one_round(draw: st.DrawFn) -> dict[str, Any]:
    """Policies that between them play every arm, a mixture that uses them all, and a loss for each arm."""
    policies = draw(policy_sets(every_arm_played=True))
    mixture = draw(distributions(policies.N, full_support=True))
    return {"policies": policies, "mixture": mixture, "loss": draw(vectors(losses, policies.K))}


@st.composite
def radial_sizes(draw: st.DrawFn) -> dict[str, int]:
    """N policies on M arms each, V of them shared. A single policy shares all its arms."""
    N, M = draw(st.integers(1, 8)), draw(st.integers(1, 12))
    return {"N": N, "M": M, "V": M if N == 1 else draw(st.integers(0, M))}


@st.composite
def square_ratio_policies(draw: st.DrawFn) -> PolicySet:
    """Two different policies whose ratio on each arm is the square of a rational, 0 or infinite."""
    b, c = draw(st.integers(0, 3)), draw(st.integers(0, 3))
    a, d = b + draw(st.integers(1, 4)), c + draw(st.integers(1, 4))
    shared = draw(st.lists(st.integers(1, 30), max_size=1))
    first, second = d * d - c * c, a * a - b * b
    return PolicySet(
        [[a * a * first, c * c * second, *shared], [b * b * first, d * d * second, *shared]], normalize=True
    )
