"""Exact EXP4 against float64 loops that take the same random words."""

import random
from bisect import bisect_right
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from benchmarks.harness import Row, best_time, require_agreement
from exactbandits.experts.bounds import exp4_rate
from exactbandits.experts.policies import PolicySet
from exactbandits.simulation.policy_runs import simulate_exp4, simulate_osmd
from exactbandits.simulation.reward_runs import simulate_confidence_ball, simulate_game_ucb, simulate_ucb
from exactbandits.simulation.streams import Stream

HORIZON = 10**5


def _uniforms(seed: int) -> Iterator[tuple[float, float, float]]:
    return zip(*((Stream(seed, slot).words(0, HORIZON) * 2.0**-64).tolist() for slot in range(3)), strict=True)


def tuned_loop(policies: np.ndarray, means: list[float], eta: float, seed: int) -> tuple[int, ...]:
    """Keeps unnormalised weights, touches them only after a loss, and uses lists where they beat arrays."""
    columns, arms = list(np.ascontiguousarray(policies.T)), policies.cumsum(axis=1)[:, :-1].tolist()
    weights, counts = np.ones(len(policies)), [0] * len(policies)
    cumulative = weights.cumsum()
    total = cumulative[-1]
    for u, v, w in _uniforms(seed):
        policy = cumulative.searchsorted(u * total, "right")
        arm = bisect_right(arms[policy], v)
        counts[policy] += 1
        if w >= 1 - means[arm]:
            weights *= np.exp(columns[arm] * (-eta * total / weights.dot(columns[arm])))
            if total < 1e-100:
                weights /= total
            cumulative = weights.cumsum()
            total = cumulative[-1]
    return tuple(counts)


def plain_loop(policies: np.ndarray, means: list[float], eta: float, seed: int) -> tuple[int, ...]:
    """Algorithm 1 line by line, with a stable softmax in every round."""
    arms, estimates, counts = policies.cumsum(axis=1), np.zeros(len(policies)), [0] * len(policies)
    for u, v, w in _uniforms(seed):
        chances = np.exp(-eta * (estimates - estimates.min()))
        chances /= chances.sum()
        policy = chances.cumsum().searchsorted(u, "right")
        arm = arms[policy].searchsorted(v, "right")
        counts[policy] += 1
        if w >= 1 - means[arm]:
            estimates += policies[:, arm] / chances.dot(policies[:, arm])
    return tuple(counts)


def rows(seed: int) -> Iterator[Row]:
    rng = random.Random(seed)

    def tenths(count: int) -> list[Fraction]:
        return [Fraction(rng.randint(1, 9), 10) for _ in range(count)]

    policies = PolicySet([[rng.randint(1, 1000) for _ in range(10)] for _ in range(10)], normalize=True)
    means, work = tenths(10), "EXP4, 10 policies, 10 arms, 10⁵ rounds"
    seconds, run = best_time(partial(simulate_exp4, policies, means, HORIZON, seed), budget=2)
    in_floats = np.array(policies.rows, float), list(map(float, means)), float(exp4_rate(policies, HORIZON)), seed
    for name, loop, target in [
        ("tuned numpy float64 loop", tuned_loop, 1),
        ("plain numpy float64 loop", plain_loop, None),
    ]:
        theirs, counts = best_time(partial(loop, *in_floats), budget=2)
        require_agreement(work, run.policy_counts, counts)
        yield Row(work, seconds, {name: theirs}, target)

    others: dict[str, Callable[..., object]] = {
        "OSMD, 10 policies, 10 arms, 10³ rounds": partial(simulate_osmd, policies, means, 10**3),
        "UCB, 10 arms, 10⁵ rounds": partial(simulate_ucb, means, 10**5),
        "Confidence Ball, 20 arms in dimension 4, 10⁴ rounds": partial(
            simulate_confidence_ball, [tenths(4) for _ in range(20)], ["1/4"] * 4, 10**4
        ),
        "Game UCB, 3 × 3, 10³ rounds": partial(simulate_game_ucb, [tenths(3) for _ in range(3)], 10**3),
    }
    for work, simulate in others.items():
        yield Row(work, best_time(partial(simulate, seed=seed))[0])
