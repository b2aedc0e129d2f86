"""IUCB's regret bounds (Kosoy, Theorems 6.1 to 6.3), and the η that each recommends.

A reward with Lipschitz constant L > 1 is divided by L, and the bound multiplied by it. Theorems 6.1 and 6.3 leave a
constant c in exp(−c·η²/(R²·D_W^(5/3))) unspecified; docs/mathematics.md proves that c = 1/2 serves in every dimension.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.numbers import Number, quoted, rational, whole_number
from exactbandits.arithmetic.real import Real, exp, log, sqrt

CONCENTRATION_CONSTANT = Fraction(1, 2)
THEOREMS = ("6.1", "6.2", "6.3")

_CITATION = "Kosoy, Theorem "


class Body(Protocol):
    @property
    def ambient(self) -> int: ...
    @property
    def has_simplex_shape(self) -> bool: ...


class HasParameters(Protocol):
    """What the bounds read of a bandit. S and the gap are None where they are not known."""

    @property
    def outcomes(self) -> Body: ...
    @property
    def D_Z(self) -> int: ...
    @property
    def D_W(self) -> int: ...
    @property
    def R(self) -> Fraction | Real: ...
    @property
    def S(self) -> Fraction | Real | None: ...
    @property
    def C(self) -> Fraction | Real: ...
    @property
    def gap(self) -> Fraction | Real | float | None: ...
    @property
    def lipschitz(self) -> Fraction | Real: ...


@dataclass(frozen=True)
class RegretBound(Displayed):
    """A bound on expected regret. Where the theorem does not apply, `reason` says why and the value is infinite.

    A vacuous bound is one that no run could exceed: for IUCB, C·N or more. `eta` is None if the learner has none.
    `theorem` is a citation, such as "Kosoy, Theorem 6.2".
    """

    value: Real | float
    theorem: str
    eta: Real | None
    applies: bool
    reason: str | None
    vacuous: bool


def recommended_eta(
    bandit: HasParameters, horizon: Number, theorem: str | None = None, constant: Number | None = None
) -> Real:
    """Return Theorem 6.2's η on a simplex, and elsewhere R·D_W^(5/6)·√(ln(C·D_W·N³)/c), for Theorems 6.1 and 6.3.

    The latter makes the chance of losing the true hypothesis cost at most 2. A negative logarithm counts as 0.
    """
    rounds, c = whole_number(horizon, "the horizon", 1), _constant(constant)
    spread, size = Real(bandit.C) / _rescaling(bandit), bandit.D_W
    if _theorem(bandit, theorem) == "6.2":
        factor, argument = Real(2 * (size + 1)), spread * rounds**3 * bandit.outcomes.ambient / (size + 1)
    else:
        factor, argument = Real(size) ** Fraction(5, 3) / c, spread * size * rounds**3
    return sqrt(factor * log(argument)) * bandit.R if argument > 1 else Real(0)


def regret_bound(
    bandit: HasParameters,
    horizon: Number,
    eta: Number | None = None,
    delta: Number | None = None,
    theorem: str | None = None,
    constant: Number | None = None,
) -> RegretBound:
    """Bound the expected regret of IUCB with this η after `horizon` rounds, under any hypothesis and any nature.

    The theorem is "6.2" on a simplex and "6.1" elsewhere, unless one is named. η defaults to that theorem's, δ to
    1/√N, and the constant to the proven 1/2. Theorem 6.3 has no δ, and Theorem 6.2 no unspecified constant.
    """
    rounds, name = whole_number(horizon, "the horizon", 1), _theorem(bandit, theorem)
    radius = recommended_eta(bandit, rounds, name, constant) if eta is None else _real(eta, "eta")
    width = 1 / sqrt(rounds) if delta is None else _real(delta, "delta")
    if radius < 0 or width <= 0:
        raise BadInput("eta must be at least 0, and delta above 0.")
    if (reason := _obstacle(bandit, name, width)) is not None:
        return RegretBound(math.inf, _CITATION + name, radius, False, reason, True)
    if not bandit.D_W:
        # Every hypothesis allows all of D, so the first arm that IUCB picks is optimal.
        return RegretBound(Real(0), _CITATION + name, radius, True, None, bandit.C == 0)
    terms = _Terms(bandit, rounds, radius)
    learning = terms.with_gap() if name == "6.3" else terms.without_gap(width)
    failure = terms.failure_on_simplex() if name == "6.2" else terms.failure(_constant(constant))
    value = (learning + failure) * _rescaling(bandit)
    return RegretBound(value, _CITATION + name, radius, True, None, value >= Real(bandit.C) * rounds)


class _Terms:
    """The theorems' summands, for the rescaled reward."""

    def __init__(self, bandit: HasParameters, rounds: int, eta: Real) -> None:
        self.bandit, self.N, self.eta = bandit, rounds, eta
        self.C, self.R = Real(bandit.C) / _rescaling(bandit), Real(bandit.R)
        self.inverse_sine = 1 / Real(bandit.S or 0)
        self.gamma = -1 / log(1 - exp(-2))

    def without_gap(self, delta: Real) -> Real:
        size, penalty = self.bandit.D_Z, self.inverse_sine + 1
        cycles = self.gamma * log(self.R * size / delta)
        return (
            self.eta * penalty * (8 * size * (size + 1)) * sqrt(cycles * self.N)
            + cycles * self.C * size**2
            + penalty * delta * (size * (36 * size + 8) * self.N)
        )

    def with_gap(self) -> Real:
        size, gap = self.bandit.D_Z, self.bandit.gap
        g = Real(2) if gap is None or isinstance(gap, float) else min(Real(gap), Real(2))
        cycle = self.inverse_sine * (self.inverse_sine + 1) * self.eta**2 * (256 * (size + 1) ** 2) / g + self.C
        return self.gamma * size**2 * cycle * log(self.inverse_sine * self.R * (144 * size**3) / g)

    def failure(self, constant: Fraction) -> Real:
        size = self.bandit.D_W
        exponent = (self.eta / self.R) ** 2 * constant / Real(size) ** Fraction(5, 3)
        return self.C * (size * self.N**2 * (self.N + 1)) * exp(-exponent)

    def failure_on_simplex(self) -> Real:
        size = self.bandit.D_W + 1
        supports = (exp(1) * Fraction(2 * self.bandit.outcomes.ambient, size)) ** size
        return self.C * supports * Fraction(self.N**2 * (self.N + 1), 2) * exp(-((self.eta / self.R) ** 2) / 2)


def _obstacle(bandit: HasParameters, theorem: str, delta: Real) -> str | None:
    if theorem == "6.2" and not bandit.outcomes.has_simplex_shape:
        return "the outcomes are not a simplex"
    if not bandit.D_W:
        return None
    if bandit.S is None or bandit.S == 0:
        return "S is not known" if bandit.S is None else "S is 0"
    if theorem == "6.3":
        return "the gap is not known" if bandit.gap is None else "the gap is 0" if bandit.gap == 0 else None
    return "delta is above D_Z·R" if delta > Real(bandit.R) * bandit.D_Z else None


def _rescaling(bandit: HasParameters) -> Real:
    return max(Real(bandit.lipschitz), Real(1))


def _theorem(bandit: HasParameters, theorem: str | None) -> str:
    if theorem is None:
        return "6.2" if bandit.outcomes.has_simplex_shape else "6.1"
    number = theorem.removeprefix(_CITATION) if isinstance(theorem, str) else quoted(theorem)
    if number not in THEOREMS:
        raise BadInput(f"there is no bound in Theorem {quoted(theorem)}. Choose one of {', '.join(THEOREMS)}.")
    return number


def _real(value: Number, name: str) -> Real:
    with located(name):
        return Real(value)


def _constant(constant: Number | None) -> Fraction:
    with located("constant"):
        value = CONCENTRATION_CONSTANT if constant is None else rational(constant)
    if value <= 0:
        raise BadInput("the constant must be above 0.")
    return value
