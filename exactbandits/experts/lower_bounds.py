"""The lower bounds of Eldowa et al., Theorems 4 to 8, with the environments that force them.

Each theorem is about one structure, which is recognised whatever the order of policies and arms. Repeated policies
and arms that no policy plays change neither the game nor the bound. In the environment planted for a policy, arm j
has a Bernoulli loss with mean 1/2 − Δ z(j), where z is a contrast that makes this policy the best.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput, Unsupported
from exactbandits.arithmetic.numbers import Number, index, quoted, rational_text, whole_number
from exactbandits.arithmetic.real import Real, log, sqrt
from exactbandits.experts.divergences import hellinger_squared
from exactbandits.experts.policies import PoliciesLike, PolicySet, as_policy_set

_CITATION = "Eldowa et al., Theorem {}"


@dataclass(frozen=True)
class LowerBound(Displayed):
    """If `applies`, every algorithm has regret at least `value` in one of the `environments`.

    It applies from `least_horizon` on, which is where the tuned gap `delta` falls to 1/4. Otherwise `reason` says so.
    """

    theorem: str
    value: Real
    applies: bool
    reason: str | None
    least_horizon: int
    delta: Real
    policies: PolicySet = field(repr=False)

    def environment(self, policy: int) -> tuple[Real, ...]:
        """Return the arms' mean losses in the environment where `policy` is the best."""
        if not self.applies:
            raise BadInput(f"there are no hard environments: {self.reason}")
        contrast = _THEOREMS[_number(self.theorem)].contrast(
            self.policies, index(policy, "the policy", self.policies.N)
        )
        return tuple(Fraction(1, 2) - self.delta * z for z in contrast)

    @property
    def environments(self) -> tuple[tuple[Real, ...], ...]:
        """One environment for each policy."""
        return tuple(map(self.environment, range(self.policies.N)))


def lower_bound(policies: PoliciesLike, horizon: Number, theorem: int | str) -> LowerBound:
    """Return the bound of one theorem. Theorem 7 hides its constant, so it gives that of Theorem 8, on which it rests.

    >>> from exactbandits.experts.families import epsilon_uniform
    >>> bound = lower_bound(epsilon_uniform(4, "1/2"), 900, theorem=5)
    >>> bound.value, bound.least_horizon
    (Real(5/3), 4)
    """
    theorem = _number(theorem)
    bound = _bound(as_policy_set(policies), horizon, theorem)
    if bound is None:
        raise Unsupported(f"Theorem {theorem} needs {_THEOREMS[theorem].needs}. `lower_bounds` lists those that fit.")
    return bound


def lower_bounds(policies: PoliciesLike, horizon: Number) -> tuple[LowerBound, ...]:
    """Return the bounds of those of Theorems 4, 5, 6 and 8 whose structure the policies have."""
    policies = as_policy_set(policies)
    return tuple(filter(None, (_bound(policies, horizon, theorem) for theorem in (4, 5, 6, 8))))


def _number(theorem: int | str) -> int:
    for number in _THEOREMS:
        if theorem in (number, str(number), _CITATION.format(number)):
            return number
    raise BadInput(f"the lower bounds are Theorems 4 to 8, not {quoted(theorem)}")


def _bound(policies: PolicySet, horizon: Number, theorem: int) -> LowerBound | None:
    T = whole_number(horizon, "the horizon", 1)
    terms = _THEOREMS[theorem].terms(policies) if len(policies.channel.distinct) > 1 else None
    if terms is None:
        return None
    factor, size, difficulty = terms
    threshold = difficulty / (4 * log(Fraction(4, 3)))
    least = math.ceil(threshold)
    reason = None if least <= T else f"Theorem {theorem} needs a horizon of at least {rational_text(least)}"
    value, delta = factor * sqrt(size * T), sqrt(threshold / T) / 4
    return LowerBound(_CITATION.format(theorem), value, least <= T, reason, least, delta, policies)


# (a, b, c): the bound is a √(b T), for T ≥ c / (4 log(4/3)).
_Terms: TypeAlias = tuple[Fraction, Fraction | Real, Fraction | Real]


def _radial(policies: PolicySet) -> _Terms | None:
    supports = _uniform_supports(policies)
    if supports is None:
        return None
    N, M = len(supports), len(supports[0])
    uses = Counter(Counter(arm for support in supports for arm in support).values())
    if not uses.keys() <= {1, N}:
        return None
    private = Fraction(M - uses[N], M)
    return Fraction(1, 18), N * private, N / private


def _epsilon_uniform(policies: PolicySet) -> _Terms | None:
    channel, arms = policies.channel, policies.played_arms
    rows = [channel.counts[i] for i in channel.distinct]
    K, high = len(arms), max(rows[0])
    low = min(rows[0][arm] for arm in arms)
    if len(rows) != K or any(sorted(row[arm] for arm in arms) != [low] * (K - 1) + [high] for row in rows):
        return None
    return Fraction(high - low, 18 * channel.totals[0]), Fraction(K), Fraction(K)


def _two_policies(policies: PolicySet) -> _Terms | None:
    if len(policies.channel.distinct) != 2:
        return None
    squared = hellinger_squared(*(policies.rows[i] for i in policies.channel.distinct))
    return Fraction(1, 13), squared, 1 / (2 * squared)


def _multitask(policies: PolicySet) -> _Terms | None:
    supports = _uniform_supports(policies)
    if supports is None:
        return None
    K, M = len(policies.played_arms), len(supports[0])
    q = K // M
    if q * M != K or len(supports) != q**M:
        return None
    # An arm's section is the arm and all that never appear with it.
    sections = [
        {arm, *set(policies.played_arms).difference(*(support for support in supports if arm in support))}
        for arm in supports[0]
    ]
    if len(set().union(*sections)) != K or any(len(section) != q for section in sections):
        return None
    if any(len(section & support) != 1 for section in sections for support in supports):
        return None
    return Fraction(1, 18), Fraction(K), Fraction(K)


def _uniform_supports(policies: PolicySet) -> list[set[int]] | None:
    """Return the supports of the distinct policies, if all are uniform on equally many arms."""
    channel = policies.channel
    if len(set(channel.totals)) > 1 or any(max(row) > 1 for row in channel.counts):
        return None
    return [{arm for arm, count in enumerate(channel.counts[i]) if count} for i in channel.distinct]


def _favoured_arms(policies: PolicySet, policy: int) -> list[Number]:
    """Mark the arms that this policy plays more than some other does."""
    channel = policies.channel
    return [int(channel.entry(policy, arm) > least) for arm, least in enumerate(channel.column(channel.troughs))]


def _hellinger_contrast(policies: PolicySet, policy: int) -> list[Number]:
    """Return (√a − √b) / (√a + √b), written without a root below the line."""
    own = policies.rows[policy]
    other = next(row for row in policies.rows if row != own)
    return [(a + b - 2 * sqrt(a * b)) / (a - b) if a != b else 0 for a, b in zip(own, other, strict=True)]


@dataclass(frozen=True)
class _Theorem:
    needs: str
    terms: Callable[[PolicySet], _Terms | None]
    contrast: Callable[[PolicySet, int], Sequence[Number]] = _favoured_arms


_MULTITASK = _Theorem("all the policies that are uniform on one arm from each of M sections of q ≥ 2 arms", _multitask)
_THEOREMS = {
    4: _Theorem("different policies, each uniform on M arms, with every arm played by one or by all", _radial),
    5: _Theorem("the ε-uniform policies of Example 4, with K ≥ 2 and ε > 0", _epsilon_uniform),
    6: _Theorem("exactly two different policies", _two_policies, _hellinger_contrast),
    7: _MULTITASK,
    8: _MULTITASK,
}
