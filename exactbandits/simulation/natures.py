"""Natures for imprecise bandits: how the outcome of a round is chosen inside the true credal set."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import Row, apply, combine, scale
from exactbandits.arithmetic.numbers import Matrix, Vector, VectorLike, quoted, rational_text, vector
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.rewards import Reward
from exactbandits.lp.program import LinearProgram
from exactbandits.simulation.sampling import Distribution


class Move:
    """Weights on the listed outcomes. One outcome is drawn with them or, unless `drawn`, their mean is the outcome."""

    def __init__(self, weights: VectorLike, drawn: bool = True) -> None:
        self.weights, self.drawn = vector(weights, "the weights"), drawn

    @cached_property
    def distribution(self) -> Distribution:
        return Distribution(self.weights)

    @cached_property
    def support(self) -> tuple[int, ...]:
        """The listed outcomes with positive weight."""
        return tuple(outcome for outcome, weight in enumerate(self.weights) if weight)

    def require_inside(self, credal_set: Slice) -> None:
        """Check exactly that the weights are probabilities, and that their mean is in the credal set."""
        outcomes = credal_set.outcomes
        if len(self.distribution) != len(outcomes.points):
            raise BadInput(f"there are {len(self.weights)} weights, but {len(outcomes.points)} listed outcomes")
        for row, value in enumerate(apply(credal_set.equations, outcomes.mean(self.weights))):
            if value:
                raise BadInput(
                    f"the mean outcome is outside the true credal set: constraint {row} gives {quoted(value)}, "
                    'not 0. Write weights exactly, as "1/3" or as Fractions.'
                )

    def __repr__(self) -> str:
        return f"Move({list(map(rational_text, self.weights))}{'' if self.drawn else ', drawn=False'})"


@dataclass(frozen=True)
class Situation:
    """What a nature of your own sees before a round.

    `last` is the previous round's arm and outcome. `memory` is nature's own, and starts empty in each run.
    """

    round: int
    arm: int
    credal_set: Slice
    learner: Any
    last: tuple[int, int | Vector] | None
    memory: dict[Any, Any]


MoveLike: TypeAlias = Move | VectorLike
Nature: TypeAlias = str | Iterable[MoveLike] | Callable[[Situation], MoveLike]


def worst_move(credal_set: Slice, reward: Reward) -> Move:
    """Attain the lower prevision. For a convex reward only the minimising point itself does, by Jensen's inequality."""
    return Move(credal_set.worst_weights(reward), drawn=not reward.stated_convex)


def best_move(credal_set: Slice, reward: Reward) -> Move:
    """Pay the most on average. A convex reward gains from randomness, so listed outcomes are drawn."""
    return Move(credal_set.weights.minimizer((scale(-1, map(reward, credal_set.outcomes.points)),)))


def random_move(credal_set: Slice, reward: Reward) -> Move:
    """Draw from an extreme distribution that is chosen afresh each round. In law, that is drawing from their mean."""
    corners = extreme_weights(credal_set)
    return Move(combine([Fraction(1, len(corners))] * len(corners), corners))


def fooling_move(credal_set: Slice, reward: Reward, believed: Matrix) -> Move:
    """Come as near as possible to the kernel of the `believed` equations, and pay the least among such moves.

    The variables are the reward t, the weights w, and p, q ≥ 0 such that the mean of w − p + q is in that kernel.
    The least Σ(p + q) is the distance in the norm on Y. The lexicographic optimum then has the least t.
    """
    outcomes = credal_set.outcomes
    size = len(outcomes.points)
    unused = [0] * (2 * size)
    equations: list[Row] = [[0, *[1] * size, *unused], *([0, *row, *unused] for row in credal_set.weights.rows)]
    equations += [[0, *row, *scale(-1, row), *row] for row in map(outcomes.values, believed)]
    pieces: list[Row] = [[-1, *outcomes.values(piece), *unused] for piece in reward.pieces]
    program = LinearProgram(
        [0] * (1 + size) + [1] * (2 * size),
        at_most=(pieces, [0] * len(pieces)),
        equal=(equations, [1] + [0] * (len(equations) - 1)),
        bounds=[(None, None), *[(0, None)] * (3 * size)],
    )
    return Move(program.solve_lexicographic().point[1 : 1 + size], drawn=not reward.stated_convex)


def extreme_weights(credal_set: Slice) -> Matrix:
    """Return the extreme distributions on the listed outcomes whose mean is in the credal set, in order."""
    return tuple(sorted(credal_set.weights.distributions))


STATIONARY_NATURES = {"worst": worst_move, "best": best_move, "random": random_move}
NATURES = (*STATIONARY_NATURES, "fooling")
