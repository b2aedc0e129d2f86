"""Runs of EXP4 and OSMD, with the bounds of Eldowa et al."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from exactbandits.arithmetic.errors import Undecided
from exactbandits.arithmetic.numbers import Number, whole_number
from exactbandits.arithmetic.real import Real, log
from exactbandits.experts.bounds import exp4_bound, exp4_rate, osmd_bound, osmd_rate
from exactbandits.experts.policies import PoliciesLike
from exactbandits.imprecise.bounds import RegretBound
from exactbandits.simulation.exp4_simulation import Exp4Simulation
from exactbandits.simulation.learners.exp4 import MAX_ETA
from exactbandits.simulation.learners.osmd import SAMPLER_VERSION, Osmd
from exactbandits.simulation.learners.rates import read_rate
from exactbandits.simulation.loop import Curve, RoundByRound, Run, read_horizon, regret_curve
from exactbandits.simulation.losses import BernoulliLosses, LossesLike, LossTable, Pull, loss_environment


@dataclass(frozen=True, kw_only=True)
class PolicyRun(Run):
    """A run on a set of policies.

    `bound` is the theorem's, on the expected regret. It is vacuous if no choice of policies could exceed it against
    these losses, and infinite at another η. `bound_at_eta` comes from the theorem's proof, and holds for any η > 0.
    `history` has (policy, (arm, loss)) for each round, if a trace was asked for.
    """

    eta: Real
    policy_counts: tuple[int, ...]
    arm_counts: tuple[int, ...]
    total_loss: Fraction
    bound: RegretBound
    bound_at_eta: Real | None
    sampler_version: int | None = None
    history: tuple[tuple[int, Pull], ...] | None = None


def simulate_exp4(
    policies: PoliciesLike,
    losses: LossesLike,
    horizon: int,
    seed: int,
    eta: Number | None = None,
    checkpoints: Iterable[int] = (),
    trace: bool = False,
) -> PolicyRun:
    """Return the path that EXP4, with real-number weights, takes on this seed. The default η is Theorem 1's.

    `losses` is a Bernoulli mean for each arm, or a table with a row for each round.

    >>> run = simulate_exp4([[1, 0], ["1/2", "1/2"]], ["1/4", "3/4"], horizon=1000, seed=1)
    >>> run.policy_counts, run.regret, run.bound.applies
    ((899, 101), Fraction(101, 4), True)
    """
    horizon, seed = read_horizon(horizon), whole_number(seed, "seed")
    environment = _environment(policies, losses, horizon, trace)
    policies = environment.policies
    rate = read_rate(policies, horizon, eta, exp4_rate, MAX_ETA)
    curve = regret_curve(Exp4Simulation(environment, rate, horizon, seed), horizon, checkpoints)
    is_tuned = eta is None or not policies.S_star or _proved_equal(rate, exp4_rate(policies, horizon))
    at_eta = log(policies.N) / rate + rate * horizon * policies.S_star / 2 if rate else None
    bound = exp4_bound(policies, horizon) if is_tuned else None
    return _result(environment, seed, curve, rate, "Theorem 1", bound, at_eta)


def simulate_osmd(
    policies: PoliciesLike,
    losses: LossesLike,
    horizon: int,
    seed: int,
    eta: Number | None = None,
    checkpoints: Iterable[int] = (),
    trace: bool = False,
) -> PolicyRun:
    """Run OSMD on the policies' convex hull. The default η is Theorem 2's, and `losses` is as for `simulate_exp4`."""
    horizon, seed = read_horizon(horizon), whole_number(seed, "seed")
    environment = _environment(policies, losses, horizon, trace)
    policies = environment.policies
    learner = Osmd(policies, horizon, eta)
    curve = regret_curve(RoundByRound(learner, environment, seed), horizon, checkpoints)
    is_tuned = eta is None or not policies.S_star or _proved_equal(learner.stated_eta, osmd_rate(policies, horizon))
    at_eta = learner.regret_bound(horizon) if learner.eta else None
    bound = osmd_bound(policies, horizon) if is_tuned else None
    return _result(environment, seed, curve, Real(learner.eta), "Theorem 2", bound, at_eta, SAMPLER_VERSION)


def _environment(policies: PoliciesLike, losses: LossesLike, horizon: int, trace: bool) -> BernoulliLosses | LossTable:
    environment = loss_environment(policies, losses)
    if isinstance(environment, LossTable):
        environment.require_rounds(horizon)
    environment.history = [] if trace else None
    return environment


def _proved_equal(left: Real, right: Real) -> bool:
    try:
        return left == right
    except Undecided:
        return False


def _result(
    environment: BernoulliLosses | LossTable,
    seed: int,
    curve: Curve,
    eta: Real,
    theorem: str,
    bound: Real | None,
    bound_at_eta: Real | None,
    sampler_version: int | None = None,
) -> PolicyRun:
    """Report a run. `bound` is None where η is not the theorem's."""
    horizon, regret = curve[-1]
    extremes, value = environment.regret_range(horizon), inf if bound is None else bound
    reason = f"{theorem} is about its own learning rate only" if bound is None else None
    return PolicyRun(
        horizon=horizon,
        seed=seed,
        regret=regret,
        curve=curve,
        regret_range=extremes,
        eta=eta,
        policy_counts=tuple(environment.counts),
        arm_counts=tuple(environment.arm_counts),
        total_loss=Fraction(environment.total_loss),
        bound=RegretBound(value, f"Eldowa et al., {theorem}", eta, bound is not None, reason, value >= extremes[1]),
        history=None if environment.history is None else tuple(environment.history),
        bound_at_eta=bound_at_eta,
        sampler_version=sampler_version,
    )
