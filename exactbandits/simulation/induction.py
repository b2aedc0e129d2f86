"""The worst nature for a learner at a small horizon, by backward induction.

From a state, nature sees the arm and picks a distribution on the listed outcomes with its mean in the true credal
set. The reward still to come is linear in that distribution, so an extreme one is worst. Kosoy lets nature use
all of D, so the regret found here is a lower bound on the expected regret as defined there.
"""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import Matrix, Number, VectorLike, whole_number
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.hull_bandit import HullBandit
from exactbandits.simulation.credal import CredalEnvironment
from exactbandits.simulation.histories import MAX_BRANCHES, moves_by_round
from exactbandits.simulation.loop import Learner, Regret
from exactbandits.simulation.natures import Move, Situation, extreme_weights
from exactbandits.simulation.sampling import exact_number

# For each (state, arm): the move, and the state after each outcome.
_Plan: TypeAlias = dict[tuple[int, int], tuple[Move, dict[int, int]]]


@dataclass(frozen=True)
class WorstNature:
    """A nature that attains the expected `regret`. Pass it as `nature` to a run of the same learner and truth."""

    regret: Regret
    horizon: int
    plans: tuple[_Plan, ...] = field(repr=False)

    def __call__(self, situation: Situation) -> Move:
        state = situation.memory["after"].get(situation.last[1]) if situation.last else 0
        if situation.round >= self.horizon or (state, situation.arm) not in self.plans[situation.round]:
            raise BadInput(
                f"this nature was made for {self.horizon} rounds of another run: keep the learner and horizon"
            )
        move, situation.memory["after"] = self.plans[situation.round][state, situation.arm]
        return move


def worst_nature(
    learner: Learner[Any], bandit: Bandit | HullBandit, truth: Number | VectorLike, horizon: int
) -> WorstNature:
    """Return the nature with the largest expected regret, among those that keep to the listed outcomes.

    The learner is copied, and left as it was. States are merged as in `expectation`.

    >>> from exactbandits.imprecise.families import square
    >>> from exactbandits.simulation.learners.iucb import IUCB
    >>> worst_nature(IUCB(square(), eta="1/2"), square(), truth=11, horizon=6).regret
    Fraction(176229, 1048576)
    """
    horizon = whole_number(horizon, "horizon", minimum=1)
    require_within("the horizon", horizon, MAX_BRANCHES)
    # The random nature reaches every outcome that any nature can.
    environment = CredalEnvironment(bandit, truth, "random")
    corners: dict[int, Matrix] = {}
    plans: list[_Plan] = []
    later: dict[int, Any] = {}
    for round, moves in reversed(list(enumerate(moves_by_round(learner, environment, horizon)))):
        plan: _Plan = {}
        values: dict[int, Any] = {}
        for state, arm, probability, successors in moves:
            if arm not in corners:
                corners[arm] = extreme_weights(environment.credal_set(arm))
            outcomes = environment.move(round, arm).support
            after = {outcome: following for outcome, (_, following) in zip(outcomes, successors, strict=False)}
            gains = {o: environment.payoffs(arm)[o] + (later[after[o]] if after else 0) for o in outcomes}
            means = [sum(corner[o] * gain for o, gain in gains.items() if corner[o]) for corner in corners[arm]]
            least = min(means)
            plan[state, arm] = Move(corners[arm][means.index(least)]), after
            values[state] = values.get(state, ZERO) + probability * least
        plans.append(plan)
        later = values
    return WorstNature(exact_number(horizon * environment.best - later[0]), horizon, tuple(reversed(plans)))
