"""A learner on given histories: replaying a recorded one, and summing over all of them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from numbers import Integral
from operator import mul
from typing import Any, NamedTuple, Protocol

from flint import arb

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import located, require_within
from exactbandits.arithmetic.matrices import ONE, ZERO
from exactbandits.arithmetic.numbers import whole_number
from exactbandits.arithmetic.real import Real
from exactbandits.simulation.loop import Feedback, Learner, Produced, Regret, read_choice, read_pair
from exactbandits.simulation.sampling import Distribution, Probability
from exactbandits.simulation.scores import weighted_sum

MAX_BRANCHES = 300_000


class FiniteEnvironment(Protocol[Produced]):
    """An environment whose feedback has finitely many values, and depends only on the round and the action."""

    @property
    def actions(self) -> int: ...

    def feedbacks(self, round: int, action: int, /) -> Iterable[tuple[Probability, Produced]]:
        """Return each possible feedback after its probability."""

    def expected_cost(self, round: int, action: int, /) -> Regret:
        """Return the mean cost of an action. The regret is the sum of the costs, minus the benchmark."""

    def benchmark(self, rounds: int, /) -> Regret: ...


def replay(learner: Learner[Feedback], history: Iterable[tuple[Any, Feedback]]) -> list[int | tuple[Probability, ...]]:
    """Show a learner the (action, feedback) of each round. Return what it would do before each, and after the last.

    A randomised choice is a tuple of probabilities, and a deterministic one is the action.
    """
    choices = [_stated_choice(learner)]
    for round, step in enumerate(history):
        with located(f"round {round}"):
            learner.observe(*read_pair(step, "(action, feedback)"))
            choices.append(_stated_choice(learner))
    return choices


def _stated_choice(learner: Learner[Any]) -> int | tuple[Probability, ...]:
    choice = learner.act()
    if isinstance(choice, int | Integral):
        return int(choice)
    return (choice if isinstance(choice, Distribution) else Distribution(choice)).probabilities


@dataclass(frozen=True)
class Expectation(Displayed):
    """Exact means over all histories: the regret, and how often each action is played."""

    regret: Regret
    action_counts: tuple[Regret, ...]


class Transition(NamedTuple):
    """An action in a state, and the states of the next round that it leads to, each after its probability."""

    state: int
    action: int
    probability: Probability
    successors: list[tuple[Probability, int]]


def expectation(learner: Learner[Feedback], environment: FiniteEnvironment[Feedback], horizon: int) -> Expectation:
    """Sum over every history of `horizon` rounds. The learner is copied, and left as it was.

    Histories grow exponentially, so horizons are small. If the learner has a method `summary()`, states of a round
    with equal summaries are merged: it must return a hashable value that determines all the learner's later choices.
    """
    horizon = whole_number(horizon, "horizon")
    require_within("the horizon", horizon, MAX_BRANCHES)
    benchmark, actions = environment.benchmark(horizon), range(environment.actions)
    average = _averager(moves_by_round(learner, environment, horizon), len(actions))
    cost = average([environment.expected_cost(round, action) for round in range(horizon) for action in actions])
    counts = (average([Fraction(action == counted) for action in actions] * horizon) for counted in actions)
    return Expectation(cost - benchmark, tuple(counts))


def expected_regret(learner: Learner[Feedback], environment: FiniteEnvironment[Feedback], horizon: int) -> Regret:
    """Return the regret of `expectation`."""
    return expectation(learner, environment, horizon).regret


def _choices(learner: Learner[Any], actions: int) -> list[tuple[int, Probability]]:
    choice = read_choice(learner.act(), actions)
    return [(choice, ONE)] if isinstance(choice, int) else choice.support()


def _branches(
    learner: Learner[Feedback], environment: FiniteEnvironment[Feedback], round: int, action: int
) -> Iterator[tuple[Probability, Learner[Feedback]]]:
    for chance, feedback in environment.feedbacks(round, action):
        branch = deepcopy(learner)
        branch.observe(action, feedback)
        yield chance, branch


def moves_by_round(
    learner: Learner[Feedback], environment: FiniteEnvironment[Feedback], horizon: int
) -> list[list[Transition]]:
    """Return the moves of each round. The last round's have no successors, since nothing depends on them."""
    rounds: list[list[Transition]] = []
    states, branches = [learner], 0
    for round in range(horizon):
        reached: dict[Hashable, tuple[int, Learner[Feedback]]] = {}
        rounds.append([])
        for position, state in enumerate(states):
            for action, probability in _choices(state, environment.actions):
                successors = []
                for chance, branch in _branches(state, environment, round, action) if round + 1 < horizon else ():
                    key = branch.summary() if hasattr(branch, "summary") else len(reached)
                    successors.append((chance, reached.setdefault(key, (len(reached), branch))[0]))
                rounds[-1].append(Transition(position, action, probability, successors))
                branches += len(successors)
                require_within(f"the number of branches by round {round}", branches, MAX_BRANCHES)
        states = [state for _, state in reached.values()]
    return rounds


def _averager(rounds: list[list[Transition]], actions: int) -> Callable[[Sequence[Regret]], Regret]:
    """Return a function from a value for each round and action to their expected sum, rational where it can be."""
    moves = [move for round in rounds for move in round]
    numbers = [move.probability for move in moves] + [chance for move in moves for chance, _ in move.successors]
    if not any(isinstance(number, Real) for number in numbers):
        return partial(weighted_sum, _action_chances(rounds, actions, Fraction))

    def average(values: Sequence[Regret]) -> Regret:
        firsts = values[::actions]
        if all(isinstance(value, Fraction) and value == firsts[i // actions] for i, value in enumerate(values)):
            return sum(firsts, ZERO)
        return Real.from_ball(partial(_ball_average, rounds, actions, values))

    return average


def _ball_average(rounds: list[list[Transition]], actions: int, values: Sequence[Regret]) -> arb:
    return sum(map(mul, _action_chances(rounds, actions, _ball), map(_ball, values)), arb(0))


def _ball(number: Probability) -> arb:
    return Real(number).ball()


def _action_chances(rounds: list[list[Transition]], actions: int, convert: Callable[[Any], Any]) -> list[Any]:
    """Push the probability of each state forwards, in Fractions or balls, and return that of each round and action."""
    zero, reach = convert(0), {0: convert(1)}
    chances = [zero] * (len(rounds) * actions)
    for round, moves in enumerate(rounds):
        following: dict[int, Any] = {}
        for state, action, probability, successors in moves:
            mass = reach[state] * convert(probability)
            chances[round * actions + action] += mass
            for chance, successor in successors:
                following[successor] = following.get(successor, zero) + mass * convert(chance)
        reach = following
    return chances
