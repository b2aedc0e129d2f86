"""EXP4 with fixed expert advice (Eldowa et al., Algorithm 1), with real-number weights."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb, ctx

from exactbandits.arithmetic.balls import working_precision
from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.numbers import Matrix, Number
from exactbandits.arithmetic.real import Real
from exactbandits.experts.bounds import exp4_rate
from exactbandits.experts.policies import PoliciesLike, as_policy_set
from exactbandits.simulation.learners.exp4_weights import Exp4Weights
from exactbandits.simulation.learners.rates import read_rate
from exactbandits.simulation.losses import Pull, read_pull
from exactbandits.simulation.sampling import Distribution, Probability, Thresholds, ball_thresholds

MAX_ETA = 10**30


class Exp4:
    """EXP4 for your own data. An action is a policy, and the feedback is (arm, loss).

    The default η is Theorem 1's for the horizon. The learner keeps the losses that it is shown, so as to
    give any round's probabilities to any precision. `simulate_exp4` keeps none.

    >>> learner = Exp4([["1/2", "1/2"], [0, 1]], eta=1)
    >>> learner.observe(0, (0, "1/4"))
    >>> print(learner.act().probabilities[0])  # 1 / (1 + exp(1/2))
    ≈ 0.377540668798
    """

    def __init__(self, policies: PoliciesLike, horizon: int | None = None, eta: Number | None = None) -> None:
        self.policies = as_policy_set(policies)
        self.eta = read_rate(self.policies, horizon, eta, exp4_rate, MAX_ETA)
        self._path = _Path(self.policies.rows, self.eta)
        columns = zip(*self.policies.rows, strict=True) if self.eta else ()
        self._telling_arms = frozenset(arm for arm, chances in enumerate(columns) if len(set(chances)) > 1)
        self._choice = Distribution([Fraction(1, self.policies.N)] * self.policies.N)

    def act(self) -> Distribution:
        return self._choice

    def observe(self, policy: int | None, feedback: tuple[int, Number]) -> None:
        """Learn from (arm, loss). EXP4 does not use the policy that was drawn, so it may be None."""
        arm, loss = read_pull(self.policies, feedback)
        if loss and arm in self._telling_arms:
            self._path.pulls.append((arm, loss))
            self._choice = _Probabilities(self._path, len(self._path.pulls))

    def summary(self) -> Hashable:
        return tuple(self._path.pulls)

    def __deepcopy__(self, memo: object) -> "Exp4":
        """Copy the pulls alone. Earlier rounds' probabilities stay valid, since pulls are only ever appended."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _path=replace(self._path, pulls=self._path.pulls.copy()))
        return twin


@dataclass
class _Path:
    """The pulls that moved the weights, and the weights as far as they were last followed."""

    rows: Matrix
    eta: Real
    pulls: list[Pull] = field(default_factory=list)
    _weights: Exp4Weights | None = field(default=None, init=False)
    _bits: int = field(default=0, init=False)
    _steps: int = field(default=0, init=False)
    _balls: list[arb] = field(default_factory=list, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Path, (self.rows, self.eta, self.pulls)

    def balls(self, steps: int) -> list[arb]:
        """Enclose the probabilities after `steps` pulls. Call it inside `working_precision`, which also locks."""
        if self._weights is None or ctx.prec > self._bits or steps < self._steps:
            self._bits, self._steps = 2 * ctx.prec, 0
            with working_precision(self._bits):
                self._weights = Exp4Weights(self.rows, self.eta)
        if steps > self._steps:
            weights, self._weights = self._weights, None  # an interruption must not leave it half advanced
            with working_precision(self._bits):
                for arm, loss in self.pulls[self._steps : steps]:
                    weights.update(arm, loss, weights.likeliest())
                self._balls = weights.probabilities()
            self._weights, self._steps = weights, steps
        return self._balls

    def ball(self, steps: int, policy: int) -> arb:
        return self.balls(steps)[policy]


class _Probabilities(Distribution):
    """The distribution after a number of pulls, computed only when asked for."""

    def __init__(self, path: _Path, steps: int) -> None:
        self._path, self._steps = path, steps

    def __len__(self) -> int:
        return len(self._path.rows)

    @cached_property
    def probabilities(self) -> tuple[Probability, ...]:
        return tuple(Real.from_ball(partial(self._path.ball, self._steps, policy)) for policy in range(len(self)))

    def thresholds(self, bits: int) -> Thresholds:
        with working_precision(bits):
            return ball_thresholds(self._path.balls(self._steps)[:-1], bits)
