"""Theorems 4 to 8, and the steps of their proofs.

They speak of all algorithms at all horizons. At small horizons the best algorithm's regret can be computed.
"""

import math
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import (
    PolicySet,
    Real,
    Vector,
    bernoulli_kl,
    exp4_bound,
    hellinger_squared,
    log,
    lower_bound,
    real_sum,
    sqrt,
)
from exactbandits.arithmetic.matrices import apply, dot
from exactbandits.experts import families
from proofs_checks import Checks, Control, at_least, at_most, claim, equal
from proofs_checks.eldowa.divergences import HALF, C, contrast_means
from proofs_checks.eldowa.generators import radial_sizes, seeds, shares, small_gaps, square_ratio_policies
from proofs_checks.eldowa.histories import Law, bayes_regret, bernoulli_law, divergence, enumerable, mean_plays

_PARTIAL = (
    "it covers all algorithms: checked are the best algorithm's regret on the hard environments at horizons up to 5, "
    "and consistency with Theorem 1; the proof's steps are claims of their own"
)
_TOO_STRONG = Control("the constant doubled", factor=2)
_SHORT = 5

horizons = st.integers(1, _SHORT) | st.integers(1, 10**6)
multitask_sizes = st.sampled_from([(1, 2), (1, 3), (2, 2)])


def planted(policies: PolicySet, policy: int, delta: Fraction) -> Vector:
    """Lower the mean loss by Δ on the arms where this policy plays more than some other."""
    columns = zip(*policies.rows, strict=True)
    return tuple(HALF - delta * (column[policy] > min(column)) for column in columns)


def no_algorithm_beats(
    bound: Real, policies: PolicySet, horizon: int, difficulty: Fraction | Real, environment: Any = planted
) -> Checks:
    """Check a lower bound that holds from T = difficulty / (4 log(4/3)) on."""
    if horizon < difficulty / (C / 2):
        return
    if horizon <= _SHORT and policies.K <= 4:
        delta = Fraction(math.floor(250 * sqrt(2 * difficulty / (C * horizon))), 1000)  # the proof's Δ, rounded down
        hard = tuple(environment(policies, policy, delta) for policy in range(policies.N))
        yield at_least(bayes_regret(policies, hard, horizon), bound, "the best algorithm's regret", bound > 0)
    yield at_most(bound, exp4_bound(policies, horizon), "below Theorem 1's upper bound", bound > 0)


@claim(
    "eldowa.thm-4",
    "On radially symmetric policies with M > V, some losses force regret √(N (M − V) T / M)/18, "
    "once T ≥ NM / (4 log(4/3) (M − V)).",
    {"N": st.integers(2, 4), "private": st.integers(1, 2), "V": st.integers(0, 2), "T": horizons},
    method="ingredients",
    control=_TOO_STRONG,
    partial=_PARTIAL,
    pinned=[{"N": 2, "private": 1, "V": 1, "T": 4}],
)
def radial_bound(N: int, private: int, V: int, T: int, factor: int = 1, power: int = 1) -> Checks:
    share = Fraction(private, private + V)
    bound = factor * sqrt(N * share * T**power) / 18
    return no_algorithm_beats(bound, families.radial(N, private + V, V), T, N / share)


radial_bound_as_printed = radial_bound.as_printed(
    "The regret forced on radially symmetric policies is √(N (M − V)/M)·T/18, with T outside the root.",
    {"N": 2, "private": 1, "V": 0, "T": 450},
    "That would exceed Theorem 1's upper bound. The proof gives √T, so this is probably damage to our copy.",
    power=2,
)


@claim(
    "eldowa.thm-5",
    "On ε-uniform policies with K ≥ 2, some losses force regret ε√(KT)/18, once T ≥ K / (4 log(4/3)).",
    {"K": st.integers(2, 4), "epsilon": shares, "T": horizons},
    method="ingredients",
    control=_TOO_STRONG,
    partial=_PARTIAL,
    pinned=[{"K": 2, "epsilon": Fraction(1), "T": 2}],
    examples=25,
)
def epsilon_uniform_bound(K: int, epsilon: Fraction, T: int, factor: int = 1) -> Checks:
    return no_algorithm_beats(factor * epsilon * sqrt(K * T) / 18, families.epsilon_uniform(K, epsilon), T, Fraction(K))


epsilon_uniform_bound_as_printed = epsilon_uniform_bound.as_printed(
    "For every K, ε-uniform policies admit losses that force regret ε√(KT)/18.",
    {"K": 1, "epsilon": Fraction(1), "T": 1},
    "One arm allows no regret. The proof assumes K ≥ 2, which the statement leaves unsaid.",
)


@claim(
    "eldowa.thm-6",
    "On two policies at squared Hellinger distance H² > 0, some losses force regret √(H²T)/13, "
    "once T ≥ 1 / (8 log(4/3) H²).",
    {"policies": square_ratio_policies(), "T": horizons},
    method="ingredients",
    control=_TOO_STRONG,
    partial=_PARTIAL,
    examples=25,
)
def two_policy_bound(policies: PolicySet, T: int, factor: int = 1) -> Checks:
    def environment(policies: PolicySet, policy: int, delta: Fraction) -> Vector:
        return contrast_means(policies.rows[policy], policies.rows[1 - policy], delta)

    squared = hellinger_squared(*policies.rows)
    return no_algorithm_beats(factor * sqrt(squared * T) / 13, policies, T, 1 / (2 * squared), environment)


@claim(
    "eldowa.thm-7",
    "For each q ≥ 2 some policies have S* = q and S* log N = K·D*, and force regret of order √(S* T log N / log S*).",
    {"M": st.integers(1, 3), "q": st.integers(2, 5), "T": st.integers(20, 10**6)},
    method="ingredients",
    control=Control("the rate without its divisor log S*", divided=False),
    partial="the constant is hidden: checked are both identities, and that the rate is Theorem 8's bound times 18",
    examples=15,
)
def matching_bound(M: int, q: int, T: int, divided: bool = True) -> Checks:
    policies = families.multitask(M, q)
    yield equal(policies.S_star, q, "S* = q")
    yield equal(policies.S_star * log(policies.N), policies.K * policies.D_star, "S* log N = K·D*")
    rate = sqrt(policies.S_star * T * log(policies.N) / (log(policies.S_star) if divided else 1))
    yield equal(rate, 18 * lower_bound(policies, T, theorem=8).value, "the rate")


@claim(
    "eldowa.thm-8",
    "On the multi-task policies, some losses force regret √(KT)/18, once T ≥ K / (4 log(4/3)).",
    {"sizes": multitask_sizes | st.tuples(st.integers(1, 3), st.integers(2, 4)), "T": horizons},
    method="ingredients",
    control=_TOO_STRONG,
    partial=_PARTIAL,
    pinned=[{"sizes": (2, 2), "T": 4}],
)
def multitask_bound(sizes: tuple[int, int], T: int, factor: int = 1) -> Checks:
    policies = families.multitask(*sizes)
    return no_algorithm_beats(factor * sqrt(policies.K * T) / 18, policies, T, Fraction(policies.K))


@claim(
    "eldowa.hard-gaps",
    "In a planted environment a rival policy loses Δ(M − V)/M more (radial), Δε more (ε-uniform), "
    "or Δ/M more for each section where it differs (multi-task).",
    {"radial": radial_sizes(), "epsilon": shares, "sizes": multitask_sizes, "delta": small_gaps},
    control=Control("the radial gap without its factor (M − V)/M", scaled=False),
)
def hard_gaps(
    radial: dict[str, int], epsilon: Fraction, sizes: tuple[int, int], delta: Fraction, scaled: bool = True
) -> Checks:
    def gaps(policies: PolicySet) -> list[Fraction]:
        own, *others = apply(policies.rows, planted(policies, 0, delta))
        return [other - own for other in others]

    N, M, V = radial.values()
    yield equal(gaps(families.radial(N, M, V)), [delta * (Fraction(M - V, M) if scaled else 1)] * (N - 1), "radial")
    yield equal(gaps(families.epsilon_uniform(N, epsilon)), [delta * epsilon] * (N - 1), "ε-uniform")
    tasks = families.multitask(*sizes)
    missed = [sum(a > b for a, b in zip(tasks.rows[0], row, strict=True)) for row in tasks.rows[1:]]
    yield equal(gaps(tasks), [delta * count / sizes[0] for count in missed], "multi-task")


class Sections:
    """A random player on the multi-task policies, in environments with one section left fair."""

    def __init__(self, sizes: tuple[int, int], delta: Fraction, horizon: int, seed: int) -> None:
        (self.M, self.q), self.delta, self.seed = sizes, delta, seed
        self.policies = families.multitask(*sizes)
        self.T = enumerable(self.policies, horizon)

    def law(self, policy: int, fair_section: int | None = None) -> Law:
        means = planted(self.policies, policy, self.delta)
        means = tuple(HALF if arm // self.q == fair_section else mean for arm, mean in enumerate(means))
        return bernoulli_law(self.policies, self.seed, self.T, means)

    def agreements(self, law: Law, policy: int, section: int) -> Fraction:
        """Return the mean number of rounds whose policy has this one's arm in the section."""
        parts = [row[section * self.q : (section + 1) * self.q] for row in self.policies.rows]
        return dot(mean_plays(law, self.policies), [int(part == parts[policy]) for part in parts])

    def regret(self, policy: int) -> Fraction:
        costs = apply(self.policies.rows, planted(self.policies, policy, self.delta))
        return dot(mean_plays(self.law(policy), self.policies), costs) - self.T * min(costs)


def sections(gaps: st.SearchStrategy[Fraction]) -> dict[str, st.SearchStrategy[Any]]:
    return {"sizes": multitask_sizes, "delta": gaps, "horizon": st.integers(2, 4), "seed": seeds}


def regret_by_section(game: Sections, quadratic: bool, weight: int) -> Checks:
    terms = []
    for section in range(game.M):
        fair = game.law(0, section)
        agreements = game.agreements(fair, 0, section)
        information = Real(divergence(fair, game.law(0)))
        per_agreement = Real(bernoulli_kl(HALF, HALF - game.delta)) / game.M
        yield equal(information, per_agreement * agreements, "the divergence", informative=False)
        if quadratic:
            information = C * game.delta**2 * agreements / game.M
        terms.append(game.T - agreements - weight * game.T * sqrt(information / 2))
    bound = game.delta * real_sum(terms) / game.M
    yield at_least(game.regret(0), bound, informative=bound > 0)


@claim(
    "eldowa.eq-6",
    "In a planted multi-task environment, regret is at least (Δ/M) Σ (T − Nᵢ − T√(Dᵢ/2)), where Nᵢ and Dᵢ are the "
    "agreements and the divergence with section i left fair.",
    sections(st.fractions("1/20", "9/20", max_denominator=20)),
    method="enumerate",
    control=Control("the divergence term dropped", weight=0),
    examples=20,
)
def regret_by_divergence(sizes: tuple[int, int], delta: Fraction, horizon: int, seed: int, weight: int = 1) -> Checks:
    return regret_by_section(Sections(sizes, delta, horizon, seed), False, weight)


@claim(
    "eldowa.eq-7",
    "For Δ ≤ 1/4, that regret is at least (Δ/M) Σ (T − Nᵢ − TΔ√(c Nᵢ / 2M)).",
    sections(small_gaps),
    method="enumerate",
    control=Control("the last term dropped", weight=0),
    examples=20,
)
def regret_by_agreements(sizes: tuple[int, int], delta: Fraction, horizon: int, seed: int, weight: int = 1) -> Checks:
    return regret_by_section(Sections(sizes, delta, horizon, seed), True, weight)


@claim(
    "eldowa.multitask-counting",
    "Over all planted policies, the agreements in a section left fair add up to q^(M−1)·T, "
    "and their roots to at most q^M √(T/q).",
    sections(small_gaps),
    method="enumerate",
    control=Control("the section left planted", is_fair=False),
    examples=20,
)
def counting(sizes: tuple[int, int], delta: Fraction, horizon: int, seed: int, is_fair: bool = True) -> Checks:
    game = Sections(sizes, delta, horizon, seed)
    counts = [game.agreements(game.law(policy, 0 if is_fair else None), policy, 0) for policy in range(game.policies.N)]
    yield equal(sum(counts), game.q ** (game.M - 1) * game.T, "the total")
    yield at_most(real_sum(map(sqrt, counts)), game.q**game.M * sqrt(Fraction(game.T, game.q)), "the roots")


@claim(
    "eldowa.tuning-constants",
    "From the least horizon allowed on, the tuned Δ is at most 1/4, and the tuned bounds beat 1/18 and 1/13.",
    {"difficulty": st.fractions("1/2", 200, max_denominator=10), "extra": st.integers(0, 3) | st.integers(0, 10**6)},
    control=Control("the constants raised to 1/17 and 1/12", slack=0),
)
def tuning(difficulty: Fraction, extra: int, slack: int = 1) -> Checks:
    """The difficulty is NM/(M − V) in Theorem 4, K in Theorems 5 and 8, and 1/(2H²) in Theorem 6."""
    T = math.ceil(difficulty / (C / 2)) + extra
    delta = sqrt(2 * difficulty / (C * T)) / 4
    yield at_most(delta, Fraction(1, 4), "Δ ≤ 1/4")
    tuned = delta * T * (HALF - delta * sqrt(C * T / (2 * difficulty)))
    yield at_least(tuned, sqrt(difficulty * T) / (17 + slack), "1/18")
    squared = 1 / (2 * difficulty)
    tuned = delta * squared * T * (1 - 2 * delta * sqrt(C * squared * T))
    yield at_least(tuned, sqrt(squared * T) / (12 + slack), "1/13")
