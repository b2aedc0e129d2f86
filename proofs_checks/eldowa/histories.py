"""Literal sums over the histories of a game, for any player."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import prod
from random import Random

from exactbandits import PolicySet, Real, Vector, kl
from exactbandits.arithmetic.matrices import dot

Step = tuple[int, int, Fraction]  # policy, arm, loss
History = tuple[Step, ...]
Law = dict[History, Fraction]
Player = Callable[[History], Vector]

_MOST_HISTORIES = 300


def random_player(policies: PolicySet, seed: int, least_weight: int = 0) -> Player:
    """Return a player whose mixture is an arbitrary function of the whole history."""

    def mixture(history: History) -> Vector:
        rng = Random(f"{seed} {history}")
        weights = [least_weight + rng.choice([0, 0, 0, 1]) for _ in range(policies.N)]
        weights[rng.randrange(policies.N)] += 2
        return tuple(Fraction(weight, sum(weights)) for weight in weights)

    return mixture


def enumerable(policies: PolicySet, horizon: int) -> int:
    """Shorten a horizon until its histories are few enough to list."""
    branches = 2 * sum(mass > 0 for row in policies.rows for mass in row)
    return max(t for t in range(1, horizon + 1) if t <= 2 or branches**t <= _MOST_HISTORIES)


def law_of(
    policies: PolicySet, player: Player, horizon: int, losses: Callable[[int, int], dict[Fraction, Fraction]]
) -> Law:
    """Return each possible history's probability, where `losses(round, arm)` is the law of a loss."""
    law: Law = {(): Fraction(1)}
    for round in range(horizon):
        law = {
            (*history, (policy, arm, loss)): chance * weight * mass * likelihood
            for history, chance in law.items()
            for policy, weight in enumerate(player(history))
            for arm, mass in enumerate(policies.rows[policy])
            for loss, likelihood in losses(round, arm).items()
            if weight and mass and likelihood
        }
    return law


def bernoulli_law(policies: PolicySet, seed: int, horizon: int, means: Vector) -> Law:
    """Return the law of the histories of a random player against Bernoulli losses."""
    coins = [{Fraction(1): mean, Fraction(0): 1 - mean} for mean in means]
    return law_of(policies, random_player(policies, seed), horizon, lambda _, arm: coins[arm])


def mean_plays(law: Law, policies: PolicySet) -> list[Fraction]:
    """Return how often each policy is played, on average."""
    plays = [Fraction(0)] * policies.N
    for history, chance in law.items():
        for policy, _, _ in history:
            plays[policy] += chance
    return plays


def aligned(first: Law, second: Law) -> Iterator[list[Fraction]]:
    histories = list(first | second)
    return ([law.get(history, Fraction(0)) for history in histories] for law in (first, second))


def divergence(first: Law, second: Law) -> Real | float:
    return kl(*aligned(first, second))


@cache
def bayes_regret(policies: PolicySet, environments: Sequence[Vector], horizon: int) -> Fraction:
    """Return the least mean regret of any player over equally likely Bernoulli environments.

    No player can do better in all of them. It is found by backward induction on the counts of each arm's losses.
    """
    costs = [[dot(row, means) for means in environments] for row in policies.rows]
    best = list(map(min, zip(*costs, strict=True)))
    gaps = [[cost - least for cost, least in zip(row, best, strict=True)] for row in costs]
    chances = [[chance for mean in means for chance in (1 - mean, mean)] for means in environments]

    @cache
    def to_come(counts: tuple[int, ...]) -> Fraction:
        """The regret still to come, weighted by the likelihood of the losses seen."""
        likelihoods = [prod(map(pow, environment, counts)) for environment in chances]
        later = [Fraction(0)] * policies.K
        for cell in range(len(counts) if sum(counts) + 1 < horizon else 0):
            later[cell // 2] += to_come((*counts[:cell], counts[cell] + 1, *counts[cell + 1 :]))
        return min(dot(gap, likelihoods) + dot(row, later) for gap, row in zip(gaps, policies.rows, strict=True))

    return to_come((0,) * (2 * policies.K)) / len(environments)
