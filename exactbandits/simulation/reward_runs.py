"""Runs of UCB, Confidence Ball and Game UCB, with the bounds that Kosoy's section 2 quotes for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Literal

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.matrices import apply, transpose
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, VectorLike, matrix, vector
from exactbandits.arithmetic.real import Real, log, sqrt
from exactbandits.imprecise.bounds import RegretBound
from exactbandits.simulation.learners.confidence_ball import ConfidenceBall
from exactbandits.simulation.learners.game_ucb import GameUcb
from exactbandits.simulation.learners.ucb import Ucb
from exactbandits.simulation.loop import Run, read_horizon, simulate
from exactbandits.simulation.rewards import BernoulliRewards, RepeatedGame


@dataclass(frozen=True, kw_only=True)
class RewardRun(Run):
    """A run with rewards of −1 or +1.

    `bound` is the theorem's, on the expected regret. It is vacuous if no sequence of plays could exceed it.
    In a game, `arm_counts` is by row, and `pair_counts` by row and column.
    """

    arm_counts: tuple[int, ...]
    total_reward: Fraction
    bound: RegretBound
    pair_counts: tuple[tuple[int, ...], ...] | None = None


def simulate_ucb(means: VectorLike, horizon: int, seed: int, checkpoints: Iterable[int] = ()) -> RewardRun:
    """Run UCB on arms with these mean rewards in [−1, 1]. The bound is Theorem 2.1's, 8·√(K·N·ln N) + 3K.

    >>> run = simulate_ucb(["1/2", 0, "-1/2"], horizon=10_000, seed=1)
    >>> run.arm_counts, run.regret, run.bound.vacuous
    ((9870, 90, 40), Fraction(85, 1), False)
    """
    environment, N = BernoulliRewards(means), read_horizon(horizon)
    K = environment.actions
    run = simulate(Ucb(K, N), environment, N, seed, checkpoints)
    return _result(run, environment, "2.1", 8 * sqrt(K * N * log(N)) + 3 * K)


def simulate_confidence_ball(
    arms: MatrixLike, theta: VectorLike, horizon: int, seed: int, checkpoints: Iterable[int] = ()
) -> RewardRun:
    """Run Confidence Ball where arm x has mean reward x·θ. The bound is Theorem 2.4's, D·√(3072·N·ln³N) + 2."""
    features, N = matrix(arms, "the arms"), read_horizon(horizon)
    learner = ConfidenceBall(features, N)
    means = apply(features, vector(theta, "theta", len(features[0])))
    with located("theta"):
        environment = BernoulliRewards(means)
    run = simulate(learner, environment, N, seed, checkpoints)
    return _result(run, environment, "2.4", learner.dimension * sqrt(3072 * N * log(N) ** 3) + 2)


def simulate_game_ucb(
    payoff: MatrixLike,
    horizon: int,
    seed: int,
    opponent: VectorLike | Literal["best-response", "minimax"] = "best-response",
    checkpoints: Iterable[int] = (),
) -> RewardRun:
    """Run Game UCB as the row player. The bound is Theorem 2.7's, 4·√(E·N·ln(2EN²)) + 2 for E entries.

    The opponent plays a fixed mixed strategy, or the minimax one, or the first column that is a best response
    to each round's mixed strategy.
    """
    rows, N = matrix(payoff, "the payoffs"), read_horizon(horizon)
    learner = GameUcb(len(rows), len(rows[0]) if rows else 0, N)
    if isinstance(opponent, str):
        named = {"minimax": None, "best-response": partial(_best_response, transpose(rows), learner)}
        if opponent not in named:
            raise BadInput(
                f"the opponent is {opponent!r}: give best-response, minimax or a probability for each column"
            )
        game = RepeatedGame(rows, named[opponent])
    else:
        game = RepeatedGame(rows, opponent)
    run, entries = simulate(learner, game, N, seed, checkpoints), len(rows) * len(rows[0])
    bound = 4 * sqrt(entries * N * log(2 * entries * N**2)) + 2
    return _result(run, game, "2.7", bound)


def _best_response(columns: Matrix, learner: GameUcb) -> int:
    payoffs = apply(columns, learner.act())
    return payoffs.index(min(payoffs))


def _result(run: Run, played: BernoulliRewards | RepeatedGame, theorem: str, bound: Real) -> RewardRun:
    is_vacuous = bound >= played.regret_range(run.horizon)[1]
    return RewardRun(
        **vars(run),
        arm_counts=tuple(played.counts),
        total_reward=Fraction(played.total_reward),
        bound=RegretBound(bound, f"Kosoy, Theorem {theorem}", None, True, None, is_vacuous),
        pair_counts=tuple(map(tuple, played.pair_counts)) if isinstance(played, RepeatedGame) else None,
    )
