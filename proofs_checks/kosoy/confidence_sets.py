"""The chance that IUCB loses the true hypothesis: Lemmas A.4, A.5 and E.5.

The bounds fall below 1 only for a large η, and then no cycle ends for hundreds of rounds. With two outcomes, the
chance can still be found exactly.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from copy import copy
from fractions import Fraction
from math import ceil
from typing import Any

from hypothesis import strategies as st

from exactbandits import IUCB, Arm, Bandit, Outcomes, Real, exp, log, simulate_iucb, sqrt
from exactbandits.testing.strategies.credal import simplices
from exactbandits.testing.strategies.learning import coins, contested_bandits
from proofs_checks import Checks, Control, at_most, claim
from proofs_checks.eldowa.generators import seeds
from proofs_checks.kosoy.concentration import HIDDEN_CONSTANT, general_tail, simplex_tail
from proofs_checks.kosoy.convex_sets import HALF
from proofs_checks.kosoy.cycles import natures
from proofs_checks.kosoy.extended_space import FAIR_COIN, RESCALED_COIN, situations

_NO_UNION = Control("only the exponential kept", union=False)
_NO_R = Control("η² in place of η²/R²", uses_R=False)
_ONLY_COINS = (
    "the exact chance is in reach only for two outcomes, where nature has no choice; "
    "other bandits are tried in the variant `{}`"
)
_SEEDS = 4


def known_coin(bias: Fraction) -> Bandit:
    """Return a coin with one hypothesis and D_Z = 1, whose cycles end soonest."""
    return Bandit(Outcomes.simplex(2), [Arm([-1, 1], [[[-bias, 1 - bias]]])], [[1]])


_SLOW_LOSS = {"bandit": known_coin(HALF), "truth": 0, "eta": Fraction(28, 5), "horizon": 510}
_GIANT_COIN = Bandit(FAIR_COIN.outcomes, FAIR_COIN.arms, [(HALF, HALF), (50, 50)])
_QUICK_LOSS = {"bandit": FAIR_COIN, "truth": 0, "eta": Fraction(1, 6), "horizon": 2}


@st.composite
def tosses(draw: st.DrawFn) -> dict[str, Any]:
    """Coins, with a horizon at which the first cycle can have ended. The bounds are below 1 at the larger η."""
    biases = st.sampled_from([Fraction(k, 4) for k in (2, 1, 3)])
    if draw(st.integers(0, 3)) == 3:
        bandit = coins(draw(st.lists(biases | st.just(Fraction(0)), min_size=2, max_size=3)))
        ratio = Fraction(draw(st.integers(1, 5)), 10)
    else:
        bandit, ratio = known_coin(draw(biases)), Fraction(draw(st.integers(56, 60)), 10)
    earliest = ceil((2 * (bandit.D_Z + 1) * ratio) ** 2)
    return {"bandit": bandit, "truth": 0, "eta": ratio * bandit.R, "horizon": earliest + draw(st.integers(1, 30))}


def _tossed(masses: list[int], bias: Fraction) -> list[int]:
    """Extend a law of the number of wins by a toss. Each toss multiplies the masses by the bias's denominator."""
    win, loss = bias.numerator, bias.denominator - bias.numerator
    return [loss * same + win * fewer for same, fewer in zip([*masses, 0], [0, *masses], strict=True)]


def _bias(bandit: Bandit, arm: int, truth: int) -> Fraction:
    [(_, bias)] = bandit.credal_set(arm, truth).vertices
    return bias


def _cycle_ends(start: IUCB, bias: Fraction, longest: int) -> Iterator[tuple[int, Fraction, IUCB]]:
    """Yield each way for a cycle to end: its length, its chance, and the learner afterwards.

    The stop rule is convex in the mean, so the numbers of wins that let a cycle go on form an interval.
    """
    masses, fewest = [1], 0
    for tau in range(1, longest + 1):
        masses = _tossed(masses, bias)
        for end in 0, -1:
            while masses:
                wins, learner = fewest + end % len(masses), copy(start)
                learner.observe_stretch((tau - wins, wins), tau, listed=True)
                if learner.ended_cycles == start.ended_cycles:
                    break
                fewest += end == 0
                if mass := masses.pop(end):
                    yield tau, Fraction(mass, bias.denominator**tau), learner
        if not masses:
            return


def chance_of_loss(bandit: Bandit, truth: int, eta: Fraction, horizon: int) -> Fraction:
    """Return the chance that a cycle starts before the horizon without the truth, when coins are tossed."""
    first, lost = IUCB(bandit, eta), Fraction(0)
    learners: dict[Hashable, IUCB] = {first.survivors: first}
    starts: list[dict[Hashable, Fraction]] = [defaultdict(Fraction) for _ in range(horizon)]
    starts[0][first.survivors] = Fraction(1)
    for round, reached in enumerate(starts):
        for survivors, chance in reached.items():
            learner = learners[survivors]
            for tau, share, after in _cycle_ends(learner, _bias(bandit, learner.act(), truth), horizon - 1 - round):
                if truth in after.survivors:
                    learners[after.survivors] = after
                    starts[round + tau][after.survivors] += chance * share
                else:
                    lost += chance * share
    return lost


def worst_tail(bias: Fraction, square: Fraction, horizon: int) -> Fraction:
    """Return the largest chance, over τ up to the horizon, that τ tosses have τ·d_Y(ȳ, K♭)² ≥ square."""
    masses, worst = [1], Fraction(0)
    p, q, a, b = bias.numerator, bias.denominator, square.numerator, square.denominator
    for tau in range(1, horizon + 1):
        masses = _tossed(masses, bias)
        # The distance is 2·|wins/τ − p/q|.
        far = sum(mass for wins, mass in enumerate(masses) if 4 * b * (q * wins - p * tau) ** 2 >= a * q * q * tau)
        worst = max(worst, Fraction(far, q**tau))
    return worst


def _stretches(horizon: int) -> Fraction:
    return Fraction(horizon * (horizon + 1), 2)


def loss_within(bound: Fraction | Real, bandit: Bandit, truth: int, eta: Fraction, horizon: int) -> Checks:
    chance = chance_of_loss(bandit, truth, eta, horizon)
    yield at_most(chance, bound, informative=chance > 0 and bound < 1)


@claim(
    "kosoy.lemma-A.4",
    "If τ pulls in a row deviate by δ with chance at most f(τδ²), then IUCB loses the truth within N rounds with "
    "chance at most N(N + 1)·f(η²/R²)/2.",
    tosses(),
    method="enumerate",
    control=_NO_R,
    pinned=[_SLOW_LOSS, {"bandit": RESCALED_COIN, "truth": 1, "eta": Fraction(3, 2), "horizon": 2}],
    partial=_ONLY_COINS.format("paths"),
    examples=5,
)
def union_bound(bandit: Bandit, truth: int, eta: Fraction, horizon: int, uses_R: bool = True) -> Checks:
    biases = {_bias(bandit, arm, truth) for arm in range(len(bandit.arms))}
    least_f = max(worst_tail(bias, (eta / (bandit.R if uses_R else 1)) ** 2, horizon) for bias in biases)
    return loss_within(_stretches(horizon) * least_f, bandit, truth, eta, horizon)


@claim(
    "kosoy.lemma-A.5",
    "IUCB loses the truth within N rounds with chance at most D_W·N(N + 1)·exp(−c·η²/(R²·D_W^(5/3))) for a "
    "universal c > 0.",
    tosses(),
    method="enumerate",
    control=_NO_UNION,
    pinned=[_SLOW_LOSS, _QUICK_LOSS],
    partial=HIDDEN_CONSTANT.replace("≤ 3", "= 1"),
    examples=5,
)
def truth_stays(bandit: Bandit, truth: int, eta: Fraction, horizon: int, union: bool = True) -> Checks:
    square = (eta / bandit.R) ** 2
    bound = _stretches(horizon) * general_tail(bandit.D_W, square) if union else exp(-square / 2)
    return loss_within(bound, bandit, truth, eta, horizon)


@claim(
    "kosoy.lemma-E.5",
    "On a simplex with B outcomes, IUCB loses the truth within N rounds with chance at most "
    "(2eB/(D_W + 1))^(D_W + 1)·N(N + 1)·exp(−η²/(2R²))/2.",
    tosses(),
    method="enumerate",
    control=_NO_UNION,
    pinned=[_SLOW_LOSS, _QUICK_LOSS],
    partial=_ONLY_COINS.format("long-runs"),
    examples=5,
)
def truth_stays_on_simplex(bandit: Bandit, truth: int, eta: Fraction, horizon: int, union: bool = True) -> Checks:
    square = (eta / bandit.R) ** 2
    bound = _stretches(horizon) * simplex_tail(2, bandit.D_W, square) if union else exp(-square / 2)
    return loss_within(bound, bandit, truth, eta, horizon)


@claim(
    "kosoy.lemma-E.5/long-runs",
    "With an η at which Lemma E.5's bound for 10⁶ rounds is below 1/1000, none of four runs loses the truth.",
    situations(contested_bandits(simplices(4)), nature=natures, seed=seeds),
    method="statistical",
    control=_NO_R,
    pinned=[{"bandit": _GIANT_COIN, "truth": 1, "nature": "worst", "seed": 0}],
    examples=8,
)
def truth_stays_long(bandit: Bandit, truth: int, nature: str, seed: int, uses_R: bool = True) -> Checks:
    if not bandit.D_W:
        return
    horizon, level = 10**6, Fraction(1, 1000)
    factor = _stretches(horizon) * simplex_tail(bandit.outcomes.ambient, bandit.D_W, Fraction(0))
    eta = (bandit.R if uses_R else 1) * ceil(sqrt(2 * log(factor / level)))
    runs = [simulate_iucb(bandit, truth, horizon, seed + k, eta, nature, blocks=True) for k in range(_SEEDS)]
    yield at_most(Fraction(sum(run.truth_dropped for run in runs), _SEEDS), level)
