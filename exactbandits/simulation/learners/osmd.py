"""OSMD on the convex hull of the policies (Eldowa et al., Algorithm 2), with a rational mixture in every round."""

from collections.abc import Hashable
from copy import copy
from fractions import Fraction
from functools import partial, reduce
from math import ceil

from flint import arb

from exactbandits.arithmetic.balls import precisions, to_arb
from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.matrices import primitive
from exactbandits.arithmetic.numbers import Number, Vector
from exactbandits.arithmetic.real import Real
from exactbandits.experts.bounds import osmd_rate
from exactbandits.experts.policies import PoliciesLike, PolicySet, as_policy_set
from exactbandits.simulation.learners.projection import Hull, Mixture
from exactbandits.simulation.learners.rates import read_rate
from exactbandits.simulation.losses import read_pull
from exactbandits.simulation.sampling import Distribution

MAX_ETA = 1000
MAX_TOLERANCE_BITS = 2048

# The mixtures, and so the runs, depend on every step of the projection. Any change to it needs a new version.
SAMPLER_VERSION = 1


class Osmd:
    """OSMD for your own data. An action is a policy, and the feedback is (arm, loss).

    Each round's mixture is rational, and proved to be within `tolerance` = 2⁻ᵇ ≤ 2⁻⁶⁴·min(η, 1) of optimal. The
    estimates divide by the probabilities actually played, so they are exactly unbiased. The first mixture projects
    τ*, rounded to a multiple of 2⁻ᵇ. An irrational η, such as Theorem 2's default, is rounded up to one.

    >>> learner = Osmd([[1, 0], [0, 1]], eta=1)
    >>> learner.observe(0, (0, "1/2"))
    >>> float(learner.arm_probabilities[0])  # 1 / (1 + e)
    0.2689414213699951
    """

    def __init__(self, policies: PoliciesLike, horizon: int | None = None, eta: Number | None = None) -> None:
        self.policies = as_policy_set(policies)
        self.stated_eta = rate = read_rate(self.policies, horizon, eta, osmd_rate, MAX_ETA)
        bits = 64 + (ceil(1 / rate).bit_length() if rate else 0)
        require_within("the number of bits that this learning rate needs", bits, MAX_TOLERANCE_BITS)
        self.tolerance = Fraction(1, 1 << bits)
        self.eta = ceil(rate / self.tolerance) * self.tolerance if rate.rational is None else rate.rational
        self._places = {arm: place for place, arm in enumerate(self.policies.played_arms)}
        self._hull = Hull([primitive([row[arm] for arm in self._places]) for row in self.policies.rows], bits)
        self._move_to(self._hull.project(self._hull.cover(), _rounded_centre(self.policies, bits)))
        self.start = self.arm_probabilities

    def _move_to(self, mixture: Mixture) -> None:
        self._mixture, self._masses = mixture, self._hull.masses(mixture)
        weights = [mixture.get(i, 0) * total for i, total in enumerate(self._hull.totals)]
        total = sum(weights)
        self._choice = Distribution([Fraction(weight, total) for weight in weights])

    @property
    def arm_probabilities(self) -> Vector:
        """This round's x, the mean of the mixture that `act` gives."""
        masses, total = dict(zip(self._places, self._masses, strict=True)), sum(self._masses)
        return tuple(Fraction(masses.get(arm, 0), total) for arm in range(self.policies.K))

    def act(self) -> Distribution:
        return self._choice

    def observe(self, policy: int | None, feedback: tuple[int, Number]) -> None:
        """Learn from (arm, loss). OSMD does not use the policy that was drawn, so it may be None."""
        arm, loss = read_pull(self.policies, feedback)
        if loss:
            place = self._places[arm]
            penalty = self.eta * loss * Fraction(sum(self._masses), self._masses[place])
            self._move_to(self._hull.project(self._mixture, self._masses, place, penalty))

    def regret_bound(self, horizon: int) -> Real:
        """Return max KL(θ‖x₁)/η + ηTK/2 + T·tolerance/η, which bounds this learner's expected regret if η > 0.

        The first two terms are inequality (5) of Eldowa et al. Its proof uses the projection only through
        ⟨∇f(x), θ − x⟩ ≥ 0 for all θ. Here that holds up to the tolerance, which adds the third.
        """
        width = Real.from_ball(partial(_width, self.policies, self.start))
        return (width + horizon * self.tolerance) / self.eta + self.eta * horizon * len(self._places) / 2

    def summary(self) -> Hashable:
        return tuple(self._mixture.items())

    def __deepcopy__(self, memo: object) -> "Osmd":
        return copy(self)  # the state is replaced, never changed in place


def _rounded_centre(policies: PolicySet, bits: int) -> list[int]:
    """Return the nearest integers to τ*·2^bits, plus 1 to keep them positive. No search path can affect them."""
    attempts = precisions(2 * bits // 3 + 12, 8 * bits, "the rounding of OSMD's starting point")
    while True:
        bounds = policies.capacity(next(attempts)).centre_bounds
        lows, highs = ([round(bounds[arm][side] * 2**bits) + 1 for arm in policies.played_arms] for side in (0, 1))
        if lows == highs:
            return lows


def _width(policies: PolicySet, centre: Vector) -> arb:
    divergences = (
        sum((to_arb(p) * to_arb(p / q).log() for p, q in zip(row, centre, strict=True) if p), arb(0))
        for row in policies.rows
    )
    return reduce(arb.max, divergences)
