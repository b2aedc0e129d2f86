"""The facts about divergences that the lower bounds rest on (Lemma 3 and Appendix B)."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import (
    PolicySet,
    Real,
    Vector,
    bernoulli_kl,
    hellinger_squared,
    kl,
    log,
    rational,
    real_sum,
    sqrt,
    total_variation,
)
from exactbandits.arithmetic.matrices import dot, subtract
from exactbandits.testing.strategies.policies import policy_sets
from proofs_checks import Checks, Control, at_least, at_most, claim, equal
from proofs_checks.eldowa.generators import pairs, seeds, small_gaps, square_ratio_policies, vectors
from proofs_checks.eldowa.histories import aligned, bernoulli_law, divergence, enumerable, mean_plays

HALF = Fraction(1, 2)
C = 8 * log(Fraction(4, 3))  # the paper's constant c

DISJOINT = {"p": (Fraction(1), Fraction(0)), "q": (Fraction(0), Fraction(1))}
NEAR = {"p": (HALF, HALF), "q": (Fraction(501, 1000), Fraction(499, 1000))}


# The first loss tells the environments apart, and this seed's player then keeps to a different policy in each.
_TOLD_AT_ONCE = {"policies": PolicySet([[1, 0], [0, 1]]), "first": (0, 0), "second": (1, 1), "horizon": 4, "seed": 41}


def contrasts(p: Vector, q: Vector) -> list[Real]:
    """Return (√p − √q) / (√p + √q) on each arm, and 0 where neither plays."""
    return [(sqrt(a) - sqrt(b)) / (sqrt(a) + sqrt(b)) if a != b else Real(0) for a, b in zip(p, q, strict=True)]


def contrast_means(p: Vector, q: Vector, delta: Fraction) -> Vector:
    """Return the environment that favours p over q. Their ratios must be squares of rationals."""
    return tuple(HALF - delta * rational(z) for z in contrasts(p, q))


@st.composite
def two_environments(draw: st.DrawFn) -> dict[str, Any]:
    policies = draw(policy_sets(min_policies=2, max_policies=3, min_arms=2, max_arms=3, tiny=False))
    return {
        "policies": policies,
        "first": draw(vectors(st.fractions(0, 1, max_denominator=6), policies.K)),
        "second": draw(vectors(st.fractions("1/6", "5/6", max_denominator=6), policies.K)),
        "horizon": enumerable(policies, draw(st.integers(2, 4))),
        "seed": draw(seeds),
    }


@claim(
    "eldowa.lemma-3",
    "The divergence between two environments' histories is Σ N(θ) Σ θ(j) d(μ(j), μ′(j)), with plays counted under μ.",
    two_environments(),
    method="enumerate",
    control=Control("plays counted under μ′", counted_under=1),
    examples=25,
)
def chain_rule(
    policies: PolicySet, first: Vector, second: Vector, horizon: int, seed: int, counted_under: int = 0
) -> Checks:
    laws = [bernoulli_law(policies, seed, horizon, means) for means in (first, second)]
    by_policy = real_sum(
        plays * mass * Real(bernoulli_kl(a, b))
        for plays, row in zip(mean_plays(laws[counted_under], policies), policies.rows, strict=True)
        for mass, a, b in zip(row, first, second, strict=True)
    )
    yield equal(divergence(*laws), by_policy, informative=first != second)


@claim(
    "eldowa.count-shift",
    "Between two environments, a policy's mean plays move by at most T times the histories' total variation.",
    two_environments(),
    method="enumerate",
    control=Control("the factor T lowered to 7T/10", factor=Fraction(7, 10)),
    pinned=[_TOLD_AT_ONCE],
    examples=25,
)
def count_shift(
    policies: PolicySet, first: Vector, second: Vector, horizon: int, seed: int, factor: Fraction = Fraction(1)
) -> Checks:
    laws = [bernoulli_law(policies, seed, horizon, means) for means in (first, second)]
    shift = max(map(abs, subtract(*(mean_plays(law, policies) for law in laws))))
    distance = total_variation(*aligned(*laws))
    yield at_most(shift, factor * horizon * distance, informative=0 < distance < 1)


@claim(
    "eldowa.pinsker",
    "2·TV(p, q)² ≤ KL(p‖q).",
    pairs(),
    control=Control("the constant 2 raised to 21/10", constant=Fraction(21, 10)),
    pinned=[NEAR],
)
def pinsker(p: Vector, q: Vector, constant: Fraction = Fraction(2)) -> Checks:
    yield at_most(constant * total_variation(p, q) ** 2, kl(p, q), informative=p != q)


@claim(
    "eldowa.bernoulli-kl",
    "d(1/2, 1/2 − Δ) = −log(1 − 4Δ²)/2, which is at most 8 log(4/3) Δ² for Δ ≤ 1/4.",
    {"delta": st.fractions(0, "2/5", max_denominator=200)},
    control=Control("Δ allowed up to 3/10", largest=Fraction(3, 10)),
    pinned=[{"delta": Fraction(1, 4)}, {"delta": Fraction(0)}],
)
def coin_divergence(delta: Fraction, largest: Fraction = Fraction(1, 4)) -> Checks:
    found = kl([HALF, HALF], [HALF - delta, HALF + delta])
    yield equal(found, -log(1 - 4 * delta**2) / 2, "the closed form", delta > 0)
    if delta <= largest:
        yield at_most(found, C * delta**2, "the quadratic bound", delta > 0)


@claim(
    "eldowa.hellinger-tv",
    "TV²/2 ≤ H² ≤ TV, for the squared Hellinger distance H².",
    pairs(),
    control=Control("the constant 1/2 raised to 11/20", constant=Fraction(11, 20)),
    pinned=[DISJOINT, NEAR],
)
def hellinger_and_total_variation(p: Vector, q: Vector, constant: Fraction = HALF) -> Checks:
    squared, distance = hellinger_squared(p, q), total_variation(p, q)
    yield at_least(squared, constant * distance**2, "TV²/2 ≤ H²", p != q)
    yield at_most(squared, distance, "H² ≤ TV", p != q)


@claim(
    "eldowa.hellinger-gap",
    "With means 1/2 − Δz, for the contrast z = (√θ₁ − √θ₂)/(√θ₁ + √θ₂), θ₂ loses 2ΔH² more than θ₁.",
    {"policies": square_ratio_policies(), "delta": small_gaps},
    control=Control("the total variation in place of H²", measure=total_variation),
)
def hellinger_gap(policies: PolicySet, delta: Fraction, measure: Any = hellinger_squared) -> Checks:
    p, q = policies.rows
    yield equal(dot(subtract(q, p), contrast_means(p, q, delta)), 2 * delta * measure(p, q))


@claim(
    "eldowa.hellinger-moment",
    "Under either policy, the contrast z has second moment at most 2H².",
    pairs(),
    control=Control("the constant 2 lowered to 3/2", constant=Fraction(3, 2)),
    pinned=[DISJOINT, {"p": (HALF, HALF), "q": (Fraction(1), Fraction(0))}],
)
def hellinger_moment(p: Vector, q: Vector, constant: Fraction = Fraction(2)) -> Checks:
    for row in (p, q):
        moment = real_sum(mass * z**2 for mass, z in zip(row, contrasts(p, q), strict=True))
        yield at_most(moment, constant * hellinger_squared(p, q), informative=p != q)


@claim(
    "eldowa.hellinger-kl",
    "For Δ ≤ 1/4, the histories under fair coins diverge from those under 1/2 − Δz by at most 2cΔ²H²T.",
    {"policies": square_ratio_policies(), "delta": small_gaps, "horizon": st.integers(1, 3), "seed": seeds},
    method="enumerate",
    control=Control("the factor 2 lowered to 1", factor=1),
    examples=25,
)
def hellinger_histories(
    policies: PolicySet, delta: Fraction, horizon: int, seed: int, factor: int = 2, compare: Any = at_most
) -> Checks:
    (p, q), horizon = policies.rows, enumerable(policies, horizon)
    fair, tilted = (bernoulli_law(policies, seed, horizon, contrast_means(p, q, gap)) for gap in (Fraction(0), delta))
    yield compare(divergence(fair, tilted), factor * C * delta**2 * hellinger_squared(p, q) * horizon)


hellinger_histories_as_printed = hellinger_histories.as_printed(
    "In Appendix B, that divergence equals 2cΔ²H²T.",
    {"policies": PolicySet([[1, 0], [0, 1]]), "delta": Fraction(1, 4), "horizon": 1, "seed": 0},
    "The main text has the inequality, which is all that the proof needs. The sign may be damage to our copy.",
    compare=equal,
)
