"""The results that section 2 quotes on finitely many arms and on games: Theorems 2.1 to 2.3 and 2.7."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor
from typing import Any

from hypothesis import strategies as st

from exactbandits import (
    BernoulliRewards,
    GameUcb,
    Matrix,
    PolicySet,
    Real,
    Ucb,
    Vector,
    expected_regret,
    log,
    real_sum,
    simulate,
    simulate_game_ucb,
    sqrt,
)
from exactbandits.arithmetic.matrices import identity
from proofs_checks import Checks, Control, NoControl, at_least, at_most, claim
from proofs_checks.eldowa.generators import seeds, vectors
from proofs_checks.eldowa.histories import bayes_regret
from proofs_checks.eldowa.lower_bounds import planted

_SEEDS = 3
_NO_START = Control("the term 3K dropped", per_arm=0)
_TOO_SLACK = NoControl("the bound is many times the regret in the games in reach, so no nearby variant fails")
_GREEDY = Control("UCB without its bonus", explores=False)

rewards = st.sampled_from([Fraction(-1), Fraction(1)]) | st.fractions(-1, 1, max_denominator=8)
poor_rewards = st.fractions(-1, "-3/4", max_denominator=8)
_SURE = {"arms": [(Fraction(-1),), (Fraction(1),)]}
_MISLEADING = {"means": (Fraction(-1, 2), Fraction(1, 2)), "seed": 0}


class ListedRewards:
    """Each arm pays one of its listed rewards, all equally likely."""

    def __init__(self, arms: Sequence[Vector]) -> None:
        self._arms, self.actions = arms, len(arms)
        self.means = [sum(listed, Fraction(0)) / len(listed) for listed in arms]

    def feedbacks(self, round: int, arm: int, /) -> list[tuple[Fraction, Any]]:
        return [(Fraction(1, len(self._arms[arm])), reward) for reward in self._arms[arm]]

    def expected_cost(self, round: int, arm: int, /) -> Fraction:
        return max(self.means) - self.means[arm]

    def benchmark(self, rounds: int, /) -> Fraction:
        return Fraction(0)


@st.composite
def enumerable_arms(draw: st.DrawFn) -> dict[str, Any]:
    """Any rewards for a few rounds or, for hundreds, one sure arm beside poor ones, which are soon given up."""
    if draw(st.integers(0, 2)) == 2:
        arms = draw(st.lists(st.lists(rewards, min_size=1, max_size=2).map(tuple), min_size=1, max_size=3))
        return {"arms": arms, "N": draw(st.integers(1, 7))}
    others = draw(st.lists(st.tuples(rewards), max_size=1))
    poor = tuple(draw(st.lists(poor_rewards, min_size=1, max_size=2 - len(others))))
    arms = draw(st.permutations([poor, (Fraction(1),), *others]))
    return {"arms": arms, "N": draw(st.integers(0, 40)) + (500 if others else 230)}


def worst_case_bound(means: Sequence[Fraction], N: int, per_arm: int = 3) -> Real:
    return 8 * sqrt(len(means) * N * log(N)) + per_arm * len(means)


def gap_bound(means: Sequence[Fraction], N: int, per_arm: int = 3) -> Real:
    g = max(means) - max(mean for mean in means if mean < max(means))
    return 16 * len(means) * log(N) / g + per_arm * len(means)


def _within(regret: Fraction | Real, bound: Real, means: Sequence[Fraction], N: int) -> Checks:
    yield at_most(regret, bound, informative=bound < N * (max(means) - min(means)))


@claim(
    "kosoy.thm-2.1",
    "On K arms with rewards in [−1, 1], UCB has expected regret at most 8√(KN ln N) + 3K.",
    enumerable_arms(),
    method="enumerate",
    control=_NO_START,
    pinned=[_SURE | {"N": 1}, _SURE | {"N": 200}],
    examples=15,
)
def ucb_regret(arms: Sequence[Vector], N: int, per_arm: int = 3) -> Checks:
    world = ListedRewards(arms)
    regret = expected_regret(Ucb(len(arms), N), world, N)
    return _within(regret, worst_case_bound(world.means, N, per_arm), world.means, N)


@claim(
    "kosoy.thm-2.3",
    "If the best mean leads the next by g, UCB has expected regret at most 16K ln N/g + 3K.",
    enumerable_arms(),
    method="enumerate",
    control=_NO_START,
    pinned=[_SURE | {"N": 1}, _SURE | {"N": 40}],
    examples=15,
)
def ucb_gap_regret(arms: Sequence[Vector], N: int, per_arm: int = 3) -> Checks:
    world = ListedRewards(arms)
    if len(set(world.means)) > 1:
        regret = expected_regret(Ucb(len(arms), N), world, N)
        yield from _within(regret, gap_bound(world.means, N, per_arm), world.means, N)


@st.composite
def noisy_arms(draw: st.DrawFn) -> dict[str, Any]:
    best, worst = (draw(st.fractions(*ends, max_denominator=8)) for ends in [("1/4", "1/2"), ("-3/4", "-1/2")])
    return {"means": (worst, best, *draw(st.lists(rewards, max_size=1))), "seed": draw(seeds)}


def _sampled_regret(means: Vector, seed: int, N: int, explores: bool) -> Real:
    """Told of a horizon of 1, UCB has no bonus."""
    runs = (
        simulate(Ucb(len(means), N if explores else 1), BernoulliRewards(means), N, seed + k) for k in range(_SEEDS)
    )
    return real_sum(run.regret for run in runs) / _SEEDS


@claim(
    "kosoy.thm-2.1/long-runs",
    "Over 3,000 rounds of rewards ±1, UCB's mean regret on three seeds is within Theorem 2.1's bound.",
    noisy_arms(),
    method="statistical",
    control=_GREEDY,
    pinned=[_MISLEADING],
    examples=4,
)
def ucb_long_runs(means: Vector, seed: int, explores: bool = True) -> Checks:
    return _within(_sampled_regret(means, seed, 3000, explores), worst_case_bound(means, 3000), means, 3000)


@claim(
    "kosoy.thm-2.3/long-runs",
    "Over 3,000 rounds of rewards ±1, UCB's mean regret on three seeds is within Theorem 2.3's bound.",
    noisy_arms(),
    method="statistical",
    control=_GREEDY,
    pinned=[_MISLEADING],
    examples=4,
)
def ucb_gap_long_runs(means: Vector, seed: int, explores: bool = True) -> Checks:
    return _within(_sampled_regret(means, seed, 3000, explores), gap_bound(means, 3000), means, 3000)


@claim(
    "kosoy.thm-2.2",
    "With 2 ≤ K ≤ N, every policy has expected regret at least √(KN)/10 on some K arms with rewards ±1.",
    st.sampled_from([{"K": K, "N": N} for K, longest in [(2, 9), (3, 6), (4, 4)] for N in range(K, longest + 1)]),
    method="ingredients",
    control=Control("1/2 in place of 1/10", constant=Fraction(1, 2)),
    partial="it covers all policies: checked is the best policy's regret when one arm is better than the rest, "
    "at horizons up to 9",
    pinned=[{"K": 2, "N": 2}],
    examples=13,
)
def no_policy_beats(K: int, N: int, constant: Fraction = Fraction(1, 10)) -> Checks:
    bound = constant * sqrt(K * N)
    yield at_most(bound, 2 * N if K > 1 else 0, "the most that any regret can be", informative=False)
    if 2 <= K <= N:
        arms, advantage = PolicySet(identity(K)), Fraction(floor(25 * sqrt(Fraction(K, N))), 100)
        losses = tuple(planted(arms, best, advantage) for best in range(K))
        # A reward is 1 minus twice the loss.
        yield at_least(2 * bayes_regret(arms, losses, N), bound, "the best policy's regret")


_ANY_SIZES = "For any K and N, every policy has expected regret at least √(KN)/10 on some K arms."
no_policy_beats_as_printed = no_policy_beats.as_printed(_ANY_SIZES, {"K": 1, "N": 1}, "One arm leaves no regret.")
no_policy_beats_on_many_arms = no_policy_beats.as_printed(
    _ANY_SIZES, {"K": 401, "N": 1}, "With K > 400N the bound exceeds 2N, which no regret does.", name="many-arms"
)


def game_bound(entries: int, N: int) -> Real:
    return 4 * sqrt(entries * N * log(2 * entries * N**2)) + 2


class _OneColumn(ListedRewards):
    """A game in which the opponent has no choice."""

    def feedbacks(self, round: int, row: int, /) -> list[tuple[Fraction, Any]]:
        return [(chance, (0, reward)) for chance, reward in super().feedbacks(round, row)]


@st.composite
def one_column_games(draw: st.DrawFn) -> dict[str, Any]:
    poor = tuple(draw(st.lists(poor_rewards, min_size=1, max_size=2)))
    return {"rows": draw(st.permutations([poor, (Fraction(1),)])), "N": draw(st.integers(130, 150))}


@claim(
    "kosoy.thm-2.7",
    "In a game with E entries, Game UCB has expected regret at most 4√(EN ln(2EN²)) + 2 against any opponent.",
    one_column_games(),
    method="enumerate",
    control=_TOO_SLACK,
    partial="exact regret at horizons where the bound says anything is in reach only for games with one column; "
    "other games are sampled",
    erratum="In our copy the root ends before N, probably from damage. Algorithm 3 divides 0 by 0 on an entry "
    "not yet played: read it as 0, which the bonus keeps optimistic.",
    examples=4,
)
def game_regret(rows: Sequence[Vector], N: int) -> Checks:
    world = _OneColumn(rows)
    regret = expected_regret(GameUcb(len(rows), 1, N), world, N)
    yield from _within(regret, game_bound(len(rows), N), world.means, N)
    yield at_least(sqrt(2 * log(2)), 1, "the least bonus of an entry not yet played", informative=False)


@st.composite
def games(draw: st.DrawFn) -> dict[str, Any]:
    """Two rows and two columns. The first row is worth so much more than some entry that the bound is below 2N."""
    first = draw(vectors(st.fractions("3/4", 1, max_denominator=8), 2))
    return {
        "payoff": (first, (draw(poor_rewards), draw(rewards))),
        "opponent": draw(st.sampled_from(["best-response", "minimax", (Fraction(1, 2), Fraction(1, 2))])),
        "seed": draw(seeds),
    }


@claim(
    "kosoy.thm-2.7/long-runs",
    "Over 400 rounds of a 2×2 game, Game UCB's mean regret on two seeds is within Theorem 2.7's bound.",
    games(),
    method="statistical",
    control=_TOO_SLACK,
    examples=3,
)
def game_long_runs(payoff: Matrix, opponent: Any, seed: int) -> Checks:
    runs = [simulate_game_ucb(payoff, 400, seed + k, opponent) for k in range(2)]
    bound = game_bound(4, 400)
    yield at_most(real_sum(run.regret for run in runs) / 2, bound, informative=not runs[0].bound.vacuous)
