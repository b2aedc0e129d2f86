"""EXP4's weights in ball arithmetic, with an error bound that grows only as fast as the dynamics require.

After a loss ℓ on arm A, policy i's weight is multiplied by exp(−x·θᵢ(A)), where x = ηℓ/ψ and ψ = Σ Pᵢθᵢ(A).
Feeding the weights' radii back through x would lose about 2√T bits. So each step uses the midpoint of x, and the
balls enclose a nearby *shadow* trajectory. One number, `error`, bounds its distance from the true one: the largest
minus the smallest entry of log(true weight / shadow weight). A common factor changes no probability.

Let s and q be the largest and smallest θᵢ(A). Moving the log-weights by e changes log ψ by at most κ·osc(e), where
κ = Σ Pᵢ·max(θᵢ(A) − ψ, 0)/ψ is the distance in total variation from P to P given A. Two bounds on κ are cheap:
    κ ≤ (√s − √q)/(√s + √q) for every P, and κ ≤ dⱼ(1 − Pⱼ)/ψ for every policy j, with dⱼ = max |θᵢ(A) − θⱼ(A)|.
The second vanishes once a policy leads. Both are loose while a few policies share the lead, so where bits are dear
κ itself is used. It is the largest Σ PᵢPⱼ(θᵢ(A) − θⱼ(A))/ψ over i above and j below a cut in the order of θ(A). Those
terms are not negative, so like the second bound it moves by a factor of at most exp(2·osc(e)).

An error of δ in x adds (s − q)·δ ≤ δ to `error`, so a step gives
    error ← error + radius(x) + x·(s − q)·κ·error·c.
The factor c = 1 + 2⁻⁷ covers the terms of second order, at most exp(3·error), while error < 2⁻¹⁰.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from operator import itemgetter, mul
from typing import NamedTuple

from flint import arb, ctx

from exactbandits.arithmetic.balls import to_arb
from exactbandits.arithmetic.matrices import to_fmpq
from exactbandits.arithmetic.numbers import Matrix
from exactbandits.arithmetic.real import Real

_VALID_BELOW = 2.0**-10
_SECOND_ORDER = 1 + 2.0**-7
_DEAR_BITS = 512


class _Column(NamedTuple):
    """The policies' probabilities of one arm. Those that are equal share an exponential."""

    chances: list[arb]
    exponents: list[arb]  # the distinct values of q − θᵢ(A) below 0
    spread_out: Callable[[list[arb]], Iterable[arb]]  # from a factor for each of them, and then 1, to one a policy
    half_range: arb  # c·(s − q)/2
    any_gain: arb  # c·(s − q)·κ, by the first bound
    lead_gains: list[arb]  # c·(s − q)·dⱼ


def _column(fractions: Sequence[Fraction]) -> _Column:
    chances = list(map(to_fmpq, fractions))
    distinct = dict(zip(map(Fraction.as_integer_ratio, fractions), chances, strict=True))
    places = {key: place for place, key in enumerate(sorted(distinct, key=distinct.__getitem__, reverse=True))}
    *higher, least = map(distinct.__getitem__, places)
    most = max(chances)
    spread, roots = _SECOND_ORDER * arb(most - least), arb(most).sqrt() + arb(least).sqrt()
    return _Column(
        chances=list(map(arb, chances)),
        exponents=[arb(least - chance) for chance in higher],
        spread_out=itemgetter(*(places[x.as_integer_ratio()] for x in fractions), 0),  # a tuple, even for one policy
        half_range=spread / 2,
        any_gain=(spread * (most - least) / (roots * roots)).upper() if higher else spread,
        lead_gains=[(spread * max(most - chance, chance - least)).upper() for chance in chances],
    )


class Exp4Weights:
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
        chances, exponents, spread_out, half_range, any_gain, lead_gains = self._columns[arm]
        weights, total = self.weights, self.cumulative[-1]
        products = map(mul, weights, chances)
        mass = sum(products, next(products))
        step = (self._eta if loss == 1 else self._eta * to_arb(loss)) * total / mass
        if ctx.prec < _DEAR_BITS:
            gain = lead_gains[leader] * (total - weights[leader]) / mass
        else:
            mean = mass / total
            deviations = (abs(chance - mean).upper() for chance in chances)
            gain = half_range * sum(map(mul, weights, deviations), arb(0)) / mass
        self.error += step * (gain if gain < any_gain else any_gain) * self.error + step.rad()
        middle = step.mid()
        factors = [(middle * exponent).exp() for exponent in exponents]
        factors.append(self._one)
        self.weights = list(map(mul, weights, spread_out(factors)))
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
