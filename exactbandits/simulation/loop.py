"""The interfaces of learners and environments, and the loop that runs them.

A learner holds no randomness. It says which action it takes, or with what probabilities, and the
loop draws. So the same learner can be simulated, replayed on recorded data, or summed over all histories.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any, Generic, Protocol, TypeAlias, TypeVar, runtime_checkable

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.numbers import Number, index, listed, quoted, whole_number
from exactbandits.arithmetic.real import Real
from exactbandits.parallel.progress import progress_bar
from exactbandits.simulation.sampling import Distribution
from exactbandits.simulation.streams import POLICY_SLOT, Streams

MAX_ROUNDS = 10**9  # for runs that take a Python step every round

Feedback = TypeVar("Feedback")
Observed = TypeVar("Observed", contravariant=True)
Produced = TypeVar("Produced", covariant=True)
Choice: TypeAlias = int | Distribution | Sequence[Number | Real]
Regret: TypeAlias = Fraction | Real
Curve: TypeAlias = tuple[tuple[int, Regret], ...]


class Learner(Protocol[Observed]):
    """Anything with these two methods can be run, replayed and summed over."""

    def act(self) -> Choice:
        """Return this round's action, or the probability of each action. Calling it twice changes nothing."""

    def observe(self, action: int, feedback: Observed, /) -> None:
        """Learn what the action that was played brought, and move to the next round."""


class Environment(Protocol[Produced]):
    """What a learner plays against. It keeps the score of one run."""

    @property
    def actions(self) -> int:
        """The number of actions that the learner has."""

    def respond(self, round: int, action: int, streams: Streams, /) -> Produced:
        """Play one round: draw the feedback, and charge the action."""

    def regret(self, rounds: int, /) -> Regret:
        """Return the regret so far, after `rounds` rounds."""


@runtime_checkable
class BoundedEnvironment(Protocol):
    """An environment that knows how low and how high the regret can be."""

    def regret_range(self, rounds: int, /) -> tuple[Regret, Regret]: ...


class Simulation(Protocol):
    """A run in progress, which may take many rounds in one step. Where it pauses must not change it."""

    def play_until(self, stop: int, /) -> None:
        """Play on until `stop` rounds have been played in all."""

    def regret(self) -> Regret:
        """Return the regret of the rounds played."""


@dataclass(frozen=True, kw_only=True)
class Run(Displayed):
    """What every run reports.

    `curve` holds (rounds played, regret) at each checkpoint and at the horizon. `regret_range` holds bounds
    on the regret of any run of the same problem, whatever the seed. Confidence intervals need them.
    """

    horizon: int
    seed: int
    regret: Regret
    curve: Curve
    regret_range: tuple[Regret, Regret] | None = None


def read_choice(choice: Choice, actions: int) -> int | Distribution:
    """Check what a learner's `act` returned."""
    if type(choice) is int and 0 <= choice < actions:
        return choice
    if isinstance(choice, int | Integral):
        return index(choice, "the learner's action", actions)
    distribution = choice if isinstance(choice, Distribution) else Distribution(choice)
    if len(distribution) != actions:
        raise BadInput(f"the learner gave {len(distribution)} probabilities for {actions} actions")
    return distribution


def read_pair(value: object, meaning: str) -> tuple[Any, Any]:
    """Check that a user's value is a pair, which `meaning` describes: "(arm, loss)"."""
    pair = listed(value, meaning)
    if len(pair) != 2:
        raise BadInput(f"expected a pair {meaning}, but there are {len(pair)} entries")
    return pair[0], pair[1]


class RoundByRound(Generic[Feedback]):
    """The simulation of any learner in any environment. The learner's draws use slot 0."""

    def __init__(self, learner: Learner[Feedback], environment: Environment[Feedback], seed: int) -> None:
        self._learner, self._environment, self._streams = learner, environment, Streams(seed)
        self._played = 0

    def play_until(self, stop: int) -> None:
        learner, environment, streams = self._learner, self._environment, self._streams
        actions = environment.actions
        for round in range(self._played, stop):
            choice = read_choice(learner.act(), actions)
            action = choice if isinstance(choice, int) else choice.draw(streams[POLICY_SLOT], round)
            learner.observe(action, environment.respond(round, action, streams))
        self._played = stop

    def regret(self) -> Regret:
        return self._environment.regret(self._played)


def read_horizon(horizon: int, limit: int = MAX_ROUNDS) -> int:
    """Check a number of rounds."""
    horizon = whole_number(horizon, "horizon", minimum=1)
    require_within("the horizon", horizon, limit)
    return horizon


def regret_curve(simulation: Simulation, horizon: int, checkpoints: Iterable[int] = ()) -> Curve:
    """Play to the horizon, and return (rounds played, regret) at each checkpoint and at the horizon."""
    wanted = {horizon, *(whole_number(checkpoint, "a checkpoint") for checkpoint in checkpoints)}
    if max(wanted) > horizon:
        raise BadInput(f"a checkpoint is {quoted(max(wanted))}, past the horizon of {horizon}")
    pause = max(horizon // 100, 1000)
    curve, played = [], 0
    with progress_bar("rounds", horizon) as advance:
        for stop in sorted({*wanted, *range(pause, horizon, pause)}):
            simulation.play_until(stop)
            advance(stop - played)
            played = stop
            if stop in wanted:
                curve.append((stop, simulation.regret()))
    return tuple(curve)


def simulate(
    learner: Learner[Feedback],
    environment: Environment[Feedback],
    horizon: int,
    seed: int,
    checkpoints: Iterable[int] = (),
) -> Run:
    """Run a fresh learner, yours or the library's, in a fresh environment."""
    horizon, seed = read_horizon(horizon), whole_number(seed, "seed")
    curve = regret_curve(RoundByRound(learner, environment, seed), horizon, checkpoints)
    extremes = environment.regret_range(horizon) if isinstance(environment, BoundedEnvironment) else None
    return Run(horizon=horizon, seed=seed, regret=curve[-1][1], curve=curve, regret_range=extremes)
