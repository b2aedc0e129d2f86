"""EXP4's weights in ball arithmetic, with an error bound that grows only as fast as the dynamics require.

After a loss ℓ on arm A, policy i's weight is multiplied by exp(−x·θᵢ(A)), where x = ηℓ/ψ and ψ = Σ Pᵢθᵢ(A).
Feeding the weights' radii back through x would lose about 2√T bits. So each step uses the midpoint of x, and the
balls enclose a nearby *shadow* trajectory. One number, `error`, bounds its distance from the true one: the largest
minus the smallest entry of log(true weight / shadow weight). A common factor changes no probability.

Let s and q be the largest and smallest θᵢ(A). Moving the log-weights by e changes log ψ by at most κ·osc(e), where
κ = Σ Pᵢ·max(θᵢ(A) − ψ, 0)/ψ is the distance in total variation from P to P given A. Two bounds on κ are cheap:
    κ ≤ (√s − √q)/(√s + √q) for every P, and κ ≤ (s − q)(1 − Pⱼ)/ψ for every policy j.
The second vanishes once a policy leads. An error of δ in x adds (s − q)·δ ≤ δ to `error`, so a step gives
    error ← error + radius(x) + x·(s − q)·κ·error·c.
The factor c = 1 + 2⁻⁷ covers the terms of second order, at most exp(3·error), while error < 2⁻¹⁰.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from flint import arb

from exactbandits.arithmetic.balls import to_arb
from exactbandits.arithmetic.numbers import Matrix
from exactbandits.arithmetic.real import Real

_VALID_BELOW = 2.0**-10
_SECOND_ORDER = 1 + 2.0**-7


class _Column(NamedTuple):
    """The policies' probabilities of one arm. Those that are equal share an exponential."""

    chances: list[arb]
    exponents: list[arb]  # the distinct values of q − θᵢ(A) below 0
    positions: list[int]  # each policy's place among them; the last place stands for 0
    any_gain: arb  # c·(s − q)·κ, by the first bound
    lead_gain: arb  # c·(s − q)²


def _column(chances: Sequence[Fraction]) -> _Column:
    places = {chance: place for place, chance in enumerate(sorted(set(chances), reverse=True))}
    *higher, least = places
    spread, top, bottom = to_arb(max(places) - least), to_arb(max(places)).sqrt(), to_arb(least).sqrt()
    lead_gain = _SECOND_ORDER * spread * spread
    return _Column(
        chances=[to_arb(chance) for chance in chances],
        exponents=[to_arb(least - chance) for chance in higher],
        positions=[places[chance] for chance in chances],
        any_gain=(lead_gain / ((top + bottom) * (top + bottom))).upper() if higher else lead_gain,
        lead_gain=lead_gain.upper(),
    )


class Weights:
    """The weights after some steps. Make and use it inside `working_precision`, which may fall between steps."""

    def __init__(self, rows: Matrix, eta: Real) -> None:
        self._eta = eta.ball()
        self._columns = [_column(chances) for chances in zip(*rows, strict=True)]
        self._one = arb(1)
        self.weights = [self._one] * len(rows)
        self.cumulative = list(accumulate(self.weights))
        self.error = arb(0)

    def update(self, arm: int, loss: int | Fraction, leader: int) -> None:
        """Take a step. `leader` can be any policy: the likelier it is, the smaller the error bound."""
        chances, exponents, positions, any_gain, lead_gain = self._columns[arm]
        weights, total = self.weights, self.cumulative[-1]
        products = map(mul, weights, chances)
        mass = sum(products, next(products))
        step = (self._eta if loss == 1 else self._eta * to_arb(loss)) * total / mass
        gain = lead_gain * (total - weights[leader]) / mass
        self.error += step * (gain if gain < any_gain else any_gain) * self.error + step.rad()
        middle = step.mid()
        factors = [(middle * exponent).exp() for exponent in exponents]
        factors.append(self._one)
        self.weights = list(map(mul, weights, map(factors.__getitem__, positions)))
        self.cumulative = list(accumulate(self.weights))

    def absorb_radii(self) -> None:
        """Move the weights' own radii into `error`, so that later steps do not count them again."""
        self.error += 4 * sum((weight.rad() / weight for weight in self.weights), arb(0))
        self.error = self.error.upper()
        self.weights = [weight.mid() for weight in self.weights]
        self.cumulative = list(accumulate(self.weights))

    def likeliest(self) -> int:
        return max(range(len(self.weights)), key=lambda policy: self.weights[policy].mid())

    def probabilities(self) -> list[arb]:
        """Enclose the true probabilities, which are within a factor exp(±error) of the shadow's."""
        if not self.error < _VALID_BELOW:
            return [arb(0.5, 0.5)] * len(self.weights)
        scale = arb(1, 2 * self.error.upper()) / self.cumulative[-1]
        return [weight * scale for weight in self.weights]
