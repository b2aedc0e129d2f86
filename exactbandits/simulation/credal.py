"""An imprecise bandit as an environment: a true hypothesis, and a nature that keeps to it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from exactbandits.arithmetic.errors import BadInput, Unsupported, located
from exactbandits.arithmetic.matrices import ONE, ZERO, dot
from exactbandits.arithmetic.numbers import Number, Vector, VectorLike, index, listed, quoted, vector
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.hull_bandit import HullBandit
from exactbandits.simulation.learners.iucb_sets import Hypothesis, polytope_of
from exactbandits.simulation.natures import (
    NATURES,
    STATIONARY_NATURES,
    Move,
    MoveLike,
    Nature,
    Situation,
    fooling_move,
    worst_move,
)
from exactbandits.simulation.scores import Score
from exactbandits.simulation.streams import NATURE_SLOT, Streams

_REMEMBERED_MOVES = 1000


class CredalEnvironment(Score):
    """One run's score. The feedback is the index of a listed outcome, or a point of D.

    `truth` indexes the hypotheses or, for a polytope of them, may be any of its points. `nature` is "worst" (the
    default), "best", "random", "fooling", a move for each arm, or a function from a Situation to a move.
    The last and "fooling" watch `learner`. Regret is measured against the truth's best lower prevision.
    """

    def __init__(
        self, bandit: Bandit | HullBandit, truth: Number | VectorLike, nature: Nature | None = None, learner: Any = None
    ) -> None:
        self.outcomes = polytope_of(bandit)
        super().__init__(len(bandit.arms))
        self.bandit, self.truth, self.learner = bandit, _read_truth(bandit, truth), learner
        self._world = Bandit(self.outcomes, bandit.arms, [self._coordinates(self.truth)])
        self.best = max(self._world.lower_previsions[0])
        self._credal_sets: dict[int, Slice] = {}
        self._payoffs: dict[int, Vector] = {}
        self._moves: dict[tuple[int, Hypothesis | None], Move] = {}
        self._checked: dict[tuple[int, Vector, bool], Move] = {}
        self._name = nature if isinstance(nature, str) else "worst" if nature is None else None
        self.function = nature if callable(nature) else None
        self._last: tuple[int, int | Vector] | None = None
        self._memory: dict[Any, Any] = {}
        self._received = ZERO
        if self._name is not None:
            self._require_known_nature()
        elif not callable(nature):
            self._fix_moves(listed(nature, "nature"))

    def credal_set(self, arm: int) -> Slice:
        """Return the arm's true credal set."""
        if arm not in self._credal_sets:
            self._credal_sets[arm] = self._world.credal_set(arm, 0)
        return self._credal_sets[arm]

    def payoffs(self, arm: int) -> Vector:
        """Return the arm's reward at each listed outcome."""
        if arm not in self._payoffs:
            self._payoffs[arm] = tuple(map(self.bandit.arms[arm].reward, self.outcomes.points))
        return self._payoffs[arm]

    def move(self, round: int, arm: int) -> Move:
        """Return nature's move. Unless nature is a function, it changes only with the arm and IUCB's hypothesis."""
        if self.function is not None:
            situation = Situation(round, arm, self.credal_set(arm), self.learner, self._last, self._memory)
            with located(f"round {round}"):
                return self._inside(arm, self.function(situation))
        key = arm, self.learner.hypothesis if self._name == "fooling" else None
        if key not in self._moves:
            self._moves[key] = self._inside(arm, self._named_move(*key))
        return self._moves[key]

    def respond(self, round: int, action: int, streams: Streams, /) -> int | Vector:
        move = self.move(round, action)
        outcome: int | Vector
        if move.drawn:
            outcome = move.distribution.draw(streams[NATURE_SLOT], round)
            self.charge(action, 1, self.payoffs(action)[outcome])
        else:
            outcome = self.outcomes.mean(move.weights)
            self.charge(action, 1, self.mean_reward(action, move))
        self._last = action, outcome
        return outcome

    def mean_reward(self, arm: int, move: Move) -> Fraction:
        """Return what a move pays on average."""
        if move.drawn:
            return dot(move.weights, self.payoffs(arm))
        return self.bandit.arms[arm].reward(self.outcomes.mean(move.weights))

    def charge(self, arm: int, rounds: int, reward: Fraction) -> None:
        """Record rounds on one arm, and their total reward."""
        self.counts[arm] += rounds
        self._received += reward

    def regret(self, rounds: int, /) -> Fraction:
        self.require_played(rounds)
        return rounds * self.best - self._received

    def regret_range(self, rounds: int, /) -> tuple[Fraction, Fraction]:
        outcomes, rewards = self.outcomes, {arm.reward for arm in self.bandit.arms}
        highest = max(reward(reward.highest(outcomes)) for reward in rewards)
        lowest = min(reward(reward.lowest(outcomes)) for reward in rewards)
        return rounds * (self.best - highest), rounds * (self.best - lowest)

    def feedbacks(self, round: int, action: int, /) -> list[tuple[Fraction, int | Vector]]:
        if self.function is not None or self._name == "fooling":
            raise Unsupported("a sum over histories needs a nature with one move for each arm: or see worst_nature")
        move = self.move(round, action)
        if move.drawn:
            return [(move.weights[outcome], outcome) for outcome in move.support]
        return [(ONE, self.outcomes.mean(move.weights))]

    def expected_cost(self, round: int, action: int, /) -> Fraction:
        return self.best - self.mean_reward(action, self.move(round, action))

    def benchmark(self, rounds: int, /) -> Fraction:
        return ZERO

    def _coordinates(self, hypothesis: Hypothesis) -> Vector:
        return self.bandit.hypotheses[hypothesis] if isinstance(hypothesis, int) else hypothesis

    def _require_known_nature(self) -> None:
        if self._name not in NATURES:
            raise BadInput(f"there is no nature {quoted(self._name)}: choose from {', '.join(NATURES)}")
        if self._name == "fooling" and not hasattr(self.learner, "hypothesis"):
            raise BadInput("the fooling nature imitates the learner's optimistic `hypothesis`: pass an IUCB as learner")

    def _fix_moves(self, moves: list[MoveLike] | tuple[MoveLike, ...]) -> None:
        if len(moves) != self.actions:
            raise BadInput(f"nature has {len(moves)} moves for {self.actions} arms: give one for each")
        self._moves = {(arm, None): self._inside(arm, move) for arm, move in enumerate(moves)}

    def _named_move(self, arm: int, believed: Hypothesis | None) -> Move:
        credal_set, reward = self.credal_set(arm), self.bandit.arms[arm].reward
        if believed is not None:
            return fooling_move(credal_set, reward, self.bandit.arms[arm].operator(self._coordinates(believed)))
        return STATIONARY_NATURES.get(self._name or "", worst_move)(credal_set, reward)

    def _inside(self, arm: int, proposed: MoveLike) -> Move:
        """Return the move, checked. A nature that repeats itself is not checked again."""
        try:
            move = proposed if isinstance(proposed, Move) else Move(proposed)
            if (known := self._checked.get(key := (arm, move.weights, move.drawn))) is not None:
                return known
            move.require_inside(self.credal_set(arm))
        except BadInput:
            with located(f"nature's move on arm {arm}"):
                raise
        if len(self._checked) < _REMEMBERED_MOVES:
            self._checked[key] = move
        return move


def _read_truth(bandit: Bandit | HullBandit, truth: Number | VectorLike) -> Hypothesis:
    """Return an index for a finite bandit, and a point for a polytope of hypotheses."""
    if isinstance(truth, str) or not isinstance(truth, Iterable):
        position = index(truth, "the true hypothesis", len(bandit.hypotheses))
        return position if isinstance(bandit, Bandit) else bandit.hypotheses[position]
    if isinstance(bandit, Bandit):
        raise BadInput("the true hypothesis must be an index: only a polytope of hypotheses takes coordinates")
    point = vector(truth, "the true hypothesis", len(bandit.hypotheses[0]))
    if point not in Polyhedron.from_generators(bandit.hypotheses):
        raise BadInput("the true hypothesis is outside the polytope of hypotheses")
    return point
