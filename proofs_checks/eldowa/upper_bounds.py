"""Theorems 1 and 2, and the steps of their proofs."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import (
    Exp4,
    LossTable,
    Matrix,
    Osmd,
    PolicySet,
    Vector,
    exp4_bound,
    expected_regret,
    kl,
    log,
    osmd_bound,
    real_sum,
    replay,
    simulate_exp4,
    simulate_osmd,
    sqrt,
)
from exactbandits.arithmetic.matrices import apply, combine, dot, subtract
from exactbandits.testing.strategies.policies import policy_sets
from proofs_checks import Checks, Control, at_least, at_most, claim, equal, holds
from proofs_checks.eldowa.generators import losses, one_round, seeds, vectors
from proofs_checks.eldowa.histories import enumerable, law_of, random_player

_ALGORITHMS: dict[int, Any] = {1: (Exp4, simulate_exp4, exp4_bound), 2: (Osmd, simulate_osmd, osmd_bound)}


def floors(policies: PolicySet) -> Vector:
    return tuple(map(min, zip(*policies.rows, strict=True)))


def shifted(policies: PolicySet) -> list[Vector]:
    """Return each policy less the least mass that any puts on each arm."""
    return [subtract(row, floors(policies)) for row in policies.rows]


@st.composite
def games(draw: st.DrawFn, longest: int, shortest: int = 1, fewest_policies: int = 1) -> dict[str, Any]:
    """Small policy sets against tables of losses."""
    policies = draw(
        policy_sets(
            min_policies=fewest_policies, max_policies=3, min_arms=2, max_arms=3, every_arm_played=True, tiny=False
        )
    )
    rows = st.lists(vectors(losses, policies.K), min_size=shortest, max_size=longest)
    return {"policies": policies, "table": draw(rows), "seed": draw(seeds)}


@st.composite
def separated_games(draw: st.DrawFn) -> dict[str, Any]:
    """Two policies far apart, and losses that mostly favour one. Elsewhere short horizons leave the bounds vacuous."""
    leaks = st.sampled_from([Fraction(0), Fraction(1, 50), Fraction(1, 20)]) | st.fractions(
        0, "1/8", max_denominator=50
    )
    a, b = draw(leaks), draw(leaks)
    table: list[Vector] = [(Fraction(0), Fraction(1))] * draw(st.integers(4, 7))
    table[draw(st.integers(0, 3))] = draw(vectors(losses, 2))
    return {"policies": PolicySet([[1 - a, a], [b, 1 - b]]), "table": table}


short_games = separated_games() | games(4).map(lambda game: {key: game[key] for key in ("policies", "table")})


def regret_within_bound(theorem: int, policies: PolicySet, table: Matrix, factor: Fraction) -> Checks:
    learner, _, bound_of = _ALGORITHMS[theorem]
    horizon, environment = len(table), LossTable(policies, table)
    complexity = policies.S_star * log(policies.N) if theorem == 1 else policies.K * policies.D_star
    bound = factor * sqrt(2 * horizon * complexity)
    regret = expected_regret(learner(policies, horizon), environment, horizon)
    yield at_most(regret, bound, informative=bound < environment.regret_range(horizon)[1])
    low, high = sqrt(2 * horizon * complexity).bounds(12)
    yield holds(low <= bound_of(policies, horizon) <= high, "the library's bound", informative=False)


@claim(
    "eldowa.thm-1",
    "With η = √(2 log N / (T S*)), EXP4 has expected regret at most √(2 T S* log N).",
    short_games,
    method="enumerate",
    control=Control("the bound divided by 3", factor=Fraction(1, 3)),
    erratum="The rate divides by S*. Where S* = 0 all policies are equal and any rate has regret 0; we use η = 0.",
    examples=25,
)
def exp4_regret(policies: PolicySet, table: Matrix, factor: Fraction = Fraction(1)) -> Checks:
    return regret_within_bound(1, policies, table, factor)


@claim(
    "eldowa.thm-2",
    "Started at the centre τ* with η = √(2 D* / (T K)), OSMD has expected regret at most √(2 T D* K).",
    short_games,
    method="enumerate",
    control=Control("the bound divided by 3", factor=Fraction(1, 3)),
    examples=20,
)
def osmd_regret(policies: PolicySet, table: Matrix, factor: Fraction = Fraction(1)) -> Checks:
    return regret_within_bound(2, policies, table, factor)


@st.composite
def long_games(draw: st.DrawFn) -> dict[str, Any]:
    policies = draw(policy_sets(min_policies=2, max_policies=4, min_arms=2, max_arms=4, tiny=False))
    favoured = [first > second for first, second in zip(*policies.rows[:2], strict=True)]
    means = [draw(st.fractions(0, "1/5", max_denominator=10)) + Fraction(0 if good else 4, 5) for good in favoured]
    return {"policies": policies, "means": means, "seed": draw(seeds)}


def mean_regret_within_bound(
    theorem: int, policies: PolicySet, means: Vector, seed: int, horizon: int, eta: Fraction | None
) -> Checks:
    _, simulate, bound_of = _ALGORITHMS[theorem]
    runs = [simulate(policies, means, horizon, seed + k, eta) for k in range(4)]
    bound = bound_of(policies, horizon)
    yield at_most(real_sum(run.regret for run in runs) / 4, bound, informative=bound < runs[0].regret_range[1])


@claim(
    "eldowa.thm-1/long-runs",
    "Over 2,000 rounds, EXP4's mean regret on four seeds is within Theorem 1's bound.",
    long_games(),
    method="statistical",
    control=Control("a learning rate too small to learn", eta=Fraction(1, 10**6)),
    examples=8,
)
def exp4_long_runs(policies: PolicySet, means: Vector, seed: int, eta: Fraction | None = None) -> Checks:
    return mean_regret_within_bound(1, policies, means, seed, 2000, eta)


@claim(
    "eldowa.thm-2/long-runs",
    "Over 150 rounds, OSMD's mean regret on four seeds is within Theorem 2's bound.",
    long_games(),
    method="statistical",
    control=Control("a learning rate too small to learn", eta=Fraction(1, 10**6)),
    examples=6,
)
def osmd_long_runs(policies: PolicySet, means: Vector, seed: int, eta: Fraction | None = None) -> Checks:
    return mean_regret_within_bound(2, policies, means, seed, 150, eta)


@claim(
    "eldowa.eq-3",
    "For any player, regret is the mean of the mixtures' shifted estimates, less the best policy's shifted loss.",
    games(3),
    method="enumerate",
    control=Control("the best policy's loss left unshifted", shift_best=False),
    examples=25,
)
def regret_by_estimates(policies: PolicySet, table: Matrix, seed: int, shift_best: bool = True) -> Checks:
    table = table[: enumerable(policies, len(table))]
    player, lowered = random_player(policies, seed, least_weight=1), shifted(policies)
    played = estimated = Fraction(0)
    for history, chance in law_of(policies, player, len(table), lambda t, arm: {table[t][arm]: Fraction(1)}).items():
        for t, (policy, arm, loss) in enumerate(history):
            mixture = player(history[:t])
            played += chance * dot(policies.rows[policy], table[t])
            estimated += chance * combine(mixture, lowered)[arm] * loss / combine(mixture, policies.rows)[arm]
    totals = combine([1] * len(table), table)
    best = min(range(policies.N), key=lambda policy: dot(policies.rows[policy], totals))
    benchmark = dot((lowered if shift_best else policies.rows)[best], totals)
    yield equal(played - dot(policies.rows[best], totals), estimated - benchmark, informative=policies.S_star > 0)


@st.composite
def trajectories(draw: st.DrawFn) -> dict[str, Any]:
    return draw(games(10, shortest=4, fewest_policies=2) | games(10)) | {
        "eta": draw(st.sampled_from([Fraction(4), Fraction(1)]) | st.fractions("1/9", 9, max_denominator=9))
    }


@claim(
    "eldowa.eq-4",
    "On each path of EXP4, the estimated regret is at most log N/η + (η/2) Σ P(θ) ζ̂(θ)².",
    trajectories(),
    method="pathwise",
    control=Control("the second-moment term dropped", weight=Fraction(0)),
    examples=25,
)
def exponential_weights(
    policies: PolicySet, table: Matrix, seed: int, eta: Fraction, weight: Fraction = Fraction(1, 2)
) -> Checks:
    history = simulate_exp4(policies, table, len(table), seed, eta, trace=True).history or ()
    mixtures: list[Any] = replay(Exp4(policies, eta=eta), history)
    rounds = []
    for mixture, (_, (arm, loss)) in zip(mixtures[:-1], history, strict=True):
        chance = real_sum(p * row[arm] for p, row in zip(mixture, policies.rows, strict=True))
        rounds.append([(p, row[arm] * loss / chance) for p, row in zip(mixture, shifted(policies), strict=True)])
    suffered = real_sum(p * estimate for pairs in rounds for p, estimate in pairs)
    moment = real_sum(p * estimate**2 for pairs in rounds for p, estimate in pairs)
    for rival in range(policies.N):
        regret = suffered - real_sum(pairs[rival][1] for pairs in rounds)
        yield at_most(regret, log(policies.N) / eta + weight * eta * moment, informative=moment > 0)


@claim(
    "eldowa.eq-5",
    "On each path of OSMD, the estimated regret against θ is at most KL(θ‖x₁)/η + (η/2) Σ x(j) ℓ̂(j)².",
    trajectories(),
    method="pathwise",
    control=Control("the second-moment term dropped", weight=Fraction(0)),
    examples=25,
)
def mirror_descent(
    policies: PolicySet, table: Matrix, seed: int, eta: Fraction, weight: Fraction = Fraction(1, 2)
) -> Checks:
    history = simulate_osmd(policies, table, len(table), seed, eta, trace=True).history or ()
    mixtures: list[Any] = replay(Osmd(policies, eta=eta), history)
    points = [combine(mixture, policies.rows) for mixture in mixtures]
    rounds = [(x[arm], arm, loss / x[arm]) for x, (_, (arm, loss)) in zip(points[:-1], history, strict=True)]
    moment = sum(mass * estimate**2 for mass, _, estimate in rounds)
    for rival in policies.rows:
        regret = sum((mass - rival[arm]) * estimate for mass, arm, estimate in rounds)
        bound = kl(rival, points[0]) / eta + weight * eta * moment
        yield at_most(regret, bound, informative=moment > 0 and policies.S_star > 0)


@claim(
    "eldowa.shifted-loss",
    "Removing each arm's least mass keeps the policies' differences in loss and in estimate, and no estimate turns "
    "negative.",
    one_round(),
    control=Control("the mixture's mass removed in place of the least", by_mixture=True),
)
def shifted_loss(policies: PolicySet, mixture: Vector, loss: Vector, by_mixture: bool = False) -> Checks:
    chances = combine(mixture, policies.rows)
    lowered = [subtract(row, chances) for row in policies.rows] if by_mixture else shifted(policies)
    changes = subtract(apply(policies.rows, loss), apply(lowered, loss))
    yield equal(min(changes), max(changes), "every loss moves alike", policies.N > 1)
    for arm, chance in enumerate(chances):
        before, after = ([row[arm] * loss[arm] / chance for row in rows] for rows in (policies.rows, lowered))
        yield equal(len(set(subtract(before, after))), 1, "every exponent moves alike", policies.N > 1)
        yield at_least(min(after), 0, "estimates are nonnegative", policies.N > 1)


@claim(
    "eldowa.unbiased",
    "The importance-weighted estimates of EXP4 and OSMD have the true losses as their means.",
    one_round(),
    control=Control("weights taken from the policy drawn, not from the mixture", by_drawn_policy=True),
)
def unbiased(policies: PolicySet, mixture: Vector, loss: Vector, by_drawn_policy: bool = False) -> Checks:
    chances = combine(mixture, policies.rows)
    means = [Fraction(0)] * policies.K
    for weight, drawn in zip(mixture, policies.rows, strict=True):
        for arm in (arm for arm, mass in enumerate(drawn) if mass):
            means[arm] += weight * drawn[arm] * loss[arm] / (drawn if by_drawn_policy else chances)[arm]
    yield equal(tuple(means), loss, "arms")
    yield equal(apply(policies.rows, means), apply(policies.rows, loss), "policies")
    yield equal(apply(shifted(policies), means), apply(shifted(policies), loss), "shifted policies")


@claim(
    "eldowa.second-moment",
    "The mean of Σ P(θ) ζ̂(θ)² over the arm drawn is at most S*.",
    one_round(),
    control=Control("TV in place of S*", index="TV"),
    pinned=[{"policies": PolicySet([[1, 0], [0, 1]]), "mixture": (Fraction(1, 2),) * 2, "loss": (Fraction(1),) * 2}],
)
def second_moment(policies: PolicySet, mixture: Vector, loss: Vector, index: str = "S_star") -> Checks:
    moment = sum(
        chance * weight * (row[arm] * loss[arm] / chance) ** 2
        for arm, chance in enumerate(combine(mixture, policies.rows))
        for weight, row in zip(mixture, shifted(policies), strict=True)
    )
    yield at_most(moment, getattr(policies, index), informative=policies.S_star > 0)


@claim(
    "eldowa.osmd-second-moment",
    "The mean of Σ x(j) ℓ̂(j)² over the arm drawn is at most K.",
    one_round(),
    control=Control("S in place of K", index="S"),
)
def osmd_second_moment(policies: PolicySet, mixture: Vector, loss: Vector, index: str = "K") -> Checks:
    x = combine(mixture, policies.rows)
    moment = sum(chance * x[arm] * (loss[arm] / x[arm]) ** 2 for arm, chance in enumerate(x))
    yield at_most(moment, getattr(policies, index))
