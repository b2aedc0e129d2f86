"""Hypothesis strategies for distributions and policy sets, the degenerate ones included."""

from fractions import Fraction

from hypothesis import strategies as st

from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import Vector
from exactbandits.experts import families
from exactbandits.experts.policies import PolicySet

_TINY = st.sampled_from([3, 7, 12, 20, 40, 100]).map(lambda exponent: Fraction(1, 10**exponent))


@st.composite
def distributions(draw: st.DrawFn, size: int, *, full_support: bool = False, max_weight: int = 12) -> Vector:
    """Distributions on `size` points, proportional to small integers."""
    weights = draw(st.lists(st.integers(int(full_support), max_weight), min_size=size, max_size=size))
    if not any(weights):
        weights[draw(st.integers(0, size - 1))] = 1
    return tuple(Fraction(weight, sum(weights)) for weight in weights)


@st.composite
def policy_sets(
    draw: st.DrawFn,
    *,
    min_policies: int = 1,
    max_policies: int = 6,
    min_arms: int = 1,
    max_arms: int = 5,
    full_support: bool = False,
    every_arm_played: bool = False,
    tiny: bool = True,
) -> PolicySet:
    """Policy sets with zeros, unplayed arms, duplicates, permuted copies and mixtures of other policies.

    With `tiny`, also near duplicates, very small entries and nearly equal policies, at scales down to 10⁻¹⁰⁰.
    """
    fresh = distributions(draw(st.integers(min_arms, max_arms)), full_support=full_support)
    shares = st.sampled_from([Fraction(1, 2), Fraction(1, 3), ZERO])
    rows = [draw(fresh)]
    for _ in range(draw(st.integers(min_policies, max_policies)) - 1):
        known = st.sampled_from(rows)
        kind = draw(st.sampled_from(["fresh", "fresh", "fresh", "permuted", "mixed", "near" if tiny else "fresh"]))
        if kind == "fresh":
            rows.append(draw(fresh))
        elif kind == "permuted":
            rows.append(tuple(draw(st.permutations(draw(known)))))
        elif kind == "mixed":
            rows.append(_towards(draw(known), draw(known), draw(shares)))
        else:
            rows.append(_towards(draw(known), draw(fresh), draw(_TINY)))
    if tiny and draw(st.integers(0, 4)) == 4:
        centre, spread = draw(fresh), draw(_TINY)
        rows = [_towards(centre, row, spread) for row in rows]
    if every_arm_played and not all(map(any, zip(*rows, strict=True))):
        rows[-1] = _towards(rows[-1], draw(distributions(len(rows[0]), full_support=True)), Fraction(1, 2))
    return PolicySet(rows)


@st.composite
def named_policy_sets(draw: st.DrawFn, *, max_size: int = 4) -> PolicySet:
    """Members of the families of Eldowa et al., with at least two policies."""
    count, M = draw(st.integers(2, max_size)), draw(st.integers(1, max_size))
    return draw(
        st.one_of(
            st.builds(families.radial, st.just(count), st.just(M), st.integers(0, M)),
            st.builds(families.all_but_one, st.just(M)),
            st.builds(families.epsilon_uniform, st.just(count), st.fractions(0, 1, max_denominator=12)),
            st.builds(families.multitask, st.integers(1, 2), st.just(count)),
        )
    )


def _towards(start: Vector, end: Vector, share: Fraction) -> Vector:
    return tuple(a + share * (b - a) for a, b in zip(start, end, strict=True))
