"""Seeded runs of IUCB, and what they report."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import cast

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import Unsupported
from exactbandits.arithmetic.matrices import scale
from exactbandits.arithmetic.numbers import Matrix, Number, VectorLike, whole_number
from exactbandits.arithmetic.real import Real, sqrt
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.bounds import RegretBound, recommended_eta, regret_bound
from exactbandits.imprecise.hull_bandit import HullBandit
from exactbandits.simulation.credal import CredalEnvironment
from exactbandits.simulation.learners.iucb import IUCB, Cycle, threshold
from exactbandits.simulation.learners.iucb_sets import Hypothesis, Survivors
from exactbandits.simulation.loop import MAX_ROUNDS, RoundByRound, Run, Simulation, read_horizon, regret_curve
from exactbandits.simulation.natures import Nature
from exactbandits.simulation.stretches import SAMPLER_VERSION, Stretches

MAX_HORIZON = 10**36


@dataclass(frozen=True)
class Advice(Displayed):
    """What would end a first cycle that outlasted the horizon.

    On the same outcomes it ends by the horizon with any η up to `eta`. `horizon` estimates when it would end if
    the outcomes kept their mean, with η retuned to that horizon unless it was given. Either is None if the outcomes
    agree with every hypothesis.
    """

    eta: Real | None
    horizon: int | None


@dataclass(frozen=True, kw_only=True)
class IUCBRun(Run):
    """A run of IUCB. Its regret is the horizon times the truth's best lower prevision, minus the rewards received.

    `bound` is on the expected regret. `survivors` is the last confidence set. `advice` is None unless the first cycle
    outlasted the horizon. `sampler_version` is None unless blocks were drawn.
    """

    eta: Real
    truth: Hypothesis
    cycles: tuple[Cycle, ...]
    survivors: Survivors
    truth_dropped: bool
    bound: RegretBound
    advice: Advice | None
    sampler_version: int | None

    @property
    def emptied(self) -> bool:
        """Whether every hypothesis was eliminated, after which IUCB kept its arm."""
        return not self.survivors


def simulate_iucb(
    bandit: Bandit | HullBandit,
    truth: Number | VectorLike,
    horizon: int,
    seed: int,
    eta: Number | None = None,
    nature: Nature | None = None,
    blocks: bool = False,
    checkpoints: Iterable[int] = (),
) -> IUCBRun:
    """Run IUCB. `truth` and `nature` are as in CredalEnvironment, and `eta` is the theorem's by default.

    With `blocks` the run has the same law but other random bits, and its time grows like √horizon.

    >>> from exactbandits.imprecise.families import square
    >>> run = simulate_iucb(square(), truth=22, horizon=20_000, seed=521, eta=3)
    >>> run.regret, [(cycle.arm, cycle.length) for cycle in run.cycles], run.survivors
    (Fraction(66, 1), [(2, 130), (5, 19870)], (22,))
    """
    horizon, seed = read_horizon(horizon, MAX_ROUNDS if callable(nature) else MAX_HORIZON), whole_number(seed, "seed")
    learner = IUCB(bandit, eta, horizon=horizon)
    environment = CredalEnvironment(bandit, truth, nature, learner)
    bound = regret_bound(bandit, horizon, None if eta is None else learner.eta)
    curve = regret_curve(_simulation(learner, environment, horizon, seed, blocks), horizon, checkpoints)
    return IUCBRun(
        horizon=horizon,
        seed=seed,
        regret=curve[-1][1],
        curve=curve,
        regret_range=environment.regret_range(horizon),
        eta=learner.eta,
        truth=environment.truth,
        cycles=learner.cycles,
        survivors=learner.survivors,
        truth_dropped=not _survives(environment.truth, learner.survivors),
        bound=bound,
        advice=None if learner.ended_cycles else _advice(learner, environment, retune=eta is None),
        sampler_version=SAMPLER_VERSION if blocks else None,
    )


def _simulation(learner: IUCB, environment: CredalEnvironment, horizon: int, seed: int, blocks: bool) -> Simulation:
    if environment.function is None:
        return Stretches(learner, environment, horizon, seed, blocks)
    if blocks:
        raise Unsupported("blocks need a nature that repeats its move: give a list with one move for each arm")
    return RoundByRound(learner, environment, seed)


def _survives(truth: Hypothesis, survivors: Survivors) -> bool:
    if isinstance(truth, int) or not survivors:
        return truth in survivors
    return truth in Polyhedron.from_generators(cast(Matrix, survivors))


def _advice(learner: IUCB, environment: CredalEnvironment, retune: bool) -> Advice:
    [cycle], bandit = learner.cycles, learner.bandit
    drift = seen = learner.spread(scale(Fraction(1, cycle.length), cycle.sum))
    if environment.function is None:
        drift = learner.spread(environment.outcomes.mean(environment.move(0, cycle.arm).weights))
    enough = sqrt(cycle.length) * seen / threshold(bandit, Real(1)) if seen else None
    if not drift:
        return Advice(enough, None)
    horizon, eta = cycle.length + 1, learner.eta
    while (needed := ceil((threshold(bandit, eta) / drift) ** 2)) > horizon + horizon // 10**9:  # an estimate
        horizon = needed
        eta = recommended_eta(bandit, horizon) if retune else eta
    return Advice(enough, horizon)
