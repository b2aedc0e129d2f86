"""Environments with rewards in [−1, 1]. Slot 2 draws a reward of −1 or +1 with the stated mean."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.matrices import ZERO, dot
from exactbandits.arithmetic.numbers import MatrixLike, Number, VectorLike, matrix, quoted, rational, vector
from exactbandits.lp.games import solve_game
from exactbandits.simulation.loop import Choice, read_choice
from exactbandits.simulation.sampling import Distribution, Probability
from exactbandits.simulation.scores import GapScore, Score, read_means
from exactbandits.simulation.streams import ARM_SLOT, NATURE_SLOT, Streams


def read_reward(reward: Number) -> Fraction:
    """Check a reward that a learner is shown."""
    value = rational(reward)
    if abs(value.numerator) > value.denominator:
        raise BadInput(f"the reward {quoted(value)} is outside [-1, 1]: rescale the rewards")
    return value


class _Sign:
    """A reward of −1 or +1."""

    def __init__(self, mean: Probability) -> None:
        self._law = Distribution([(1 - mean) / 2, (1 + mean) / 2])

    def draw(self, streams: Streams, round: int) -> int:
        return 2 * self._law.draw(streams[NATURE_SLOT], round) - 1

    def outcomes(self) -> list[tuple[Probability, int]]:
        return [(chance, 2 * side - 1) for side, chance in self._law.support()]


class BernoulliRewards(GapScore):
    """Arm j's reward is −1 or +1, with mean means[j]. The regret sums the played arms' gaps to the best mean."""

    def __init__(self, means: VectorLike) -> None:
        self.means = read_means(means, -1, 1)
        super().__init__(len(self.means))
        self._set_costs([-mean for mean in self.means])
        self.total_reward = 0
        self._signs = [_Sign(mean) for mean in self.means]

    def respond(self, round: int, arm: int, streams: Streams) -> int:
        reward = self._signs[arm].draw(streams, round)
        self.counts[arm] += 1
        self.total_reward += reward
        return reward

    def feedbacks(self, round: int, arm: int) -> list[tuple[Probability, int]]:
        return self._signs[arm].outcomes()


class RepeatedGame(Score):
    """A zero-sum game. The learner picks a row, slot 1 draws the opponent's column, and it sees (column, reward).

    `opponent` is a mixed strategy, by default the lexicographically smallest minimax one. It can also be a function
    of no arguments that gives each round's column or mixed strategy. The regret is the game's value for each round,
    minus the payoffs of the entries played.
    """

    def __init__(self, payoff: MatrixLike, opponent: VectorLike | Callable[[], Choice] | None = None) -> None:
        self.payoff = matrix(payoff, "the payoffs")
        solution = solve_game(self.payoff, lexicographic=True)
        super().__init__(len(self.payoff))
        self.value = solution.value
        self.pair_counts = [[0] * len(row) for row in self.payoff]
        self.total_reward = 0
        self._signs = []
        for position, row in enumerate(self.payoff):
            with located(f"the payoffs, row {position}"):
                self._signs.append([_Sign(read_reward(entry)) for entry in row])
        if callable(opponent):
            self._opponent: Distribution | Callable[[], Choice] = opponent
        else:
            strategy = vector(solution.column if opponent is None else opponent, "the opponent", len(solution.column))
            with located("the opponent"):
                self._opponent = Distribution(strategy)

    def respond(self, round: int, row: int, streams: Streams) -> tuple[int, int]:
        choice = read_choice(self._opponent() if callable(self._opponent) else self._opponent, len(self.payoff[0]))
        column = choice if isinstance(choice, int) else choice.draw(streams[ARM_SLOT], round)
        reward = self._signs[row][column].draw(streams, round)
        self.counts[row] += 1
        self.pair_counts[row][column] += 1
        self.total_reward += reward
        return column, reward

    def regret(self, rounds: int) -> Fraction:
        self.require_played(rounds)
        return rounds * self.value - sum(map(dot, self.payoff, self.pair_counts))

    def regret_range(self, rounds: int) -> tuple[Fraction, Fraction]:
        return rounds * (self.value - max(map(max, self.payoff))), rounds * (self.value - min(map(min, self.payoff)))

    def _fixed_opponent(self) -> Distribution:
        if callable(self._opponent):
            raise BadInput("summing over histories needs an opponent with a fixed mixed strategy, not a function")
        return self._opponent

    def feedbacks(self, round: int, row: int) -> Iterator[tuple[Probability, tuple[int, int]]]:
        for column, chance in self._fixed_opponent().support():
            yield from ((chance * p, (column, reward)) for p, reward in self._signs[row][column].outcomes())

    def expected_cost(self, round: int, row: int) -> Fraction:
        return self.value - dot(self.payoff[row], vector(self._fixed_opponent().probabilities))

    def benchmark(self, rounds: int) -> Fraction:
        return ZERO
