"""Turn a guessed support into proven bounds: equalise its divergences by Newton's method, then survey all policies."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb

from exactbandits.arithmetic.balls import endpoints
from exactbandits.experts.capacity.interior import Array, Model, newton_map
from exactbandits.experts.capacity.proof import BallModel, Prover
from exactbandits.experts.capacity.scaled import FloatModel

_STEADY = 2.0**-50  # after a step this small, a matrix of floats would not change
_RIVALRY = 2.0**-24


@dataclass(frozen=True)
class Enclosure:
    """Proven bounds on D*, from the mixture proportional to `weights`.

    `rivals` are the policies nearly as far from its mean as the farthest, which comes first. The `tight` ones are
    indistinguishable from that at this precision.
    """

    lower: Fraction
    upper: Fraction
    weights: dict[int, int]
    rivals: list[int]
    tight: list[int]


def equalise(prover: Prover, mixture: dict[int, Any], bits: int, in_floats: bool) -> Enclosure | None:
    """Improve a mixture on its own support, dropping each policy whose weight reaches zero.

    A policy with a private arm can have a true weight like exp(−10¹⁰). It stays outside the support as a guard, with
    a fixed weight too small to matter: that keeps its divergence finite, and no larger than it is at the optimum.
    """
    support, start = list(mixture), list(mixture.values())
    while True:
        guards = prover.scaled.guards(support)
        model = BallModel(prover, support + guards)
        stepper = FloatModel(prover.scaled, model.rows) if in_floats else model
        weights = model.numbers(start + [arb(2) ** -(bits + 8 + len(guards).bit_length())] * len(guards))
        try:
            weights, blocked = _newton(model, stepper, weights, len(support), bits)
        except ZeroDivisionError:
            return None
        if blocked is None:
            return prove(model, weights, bits)
        start = list(weights[: len(support)])
        del support[blocked], start[blocked]


def _newton(model: BallModel, stepper: Model, weights: Array, free: int, bits: int) -> tuple[Array, int | None]:
    """Move the first `free` weights until their divergences agree, progress stops, or one of them reaches zero."""
    tolerance, best, setbacks = arb(2) ** -bits, arb("inf"), 0
    # Damping makes dependent rows harmless. If their divergences cannot agree, it sends a weight to zero.
    damping = tolerance / 256 if stepper is model else 2.0**-48 * free**2
    solve = None
    while setbacks < 3:
        weights = model.numbers(weights / weights.sum())
        gradient = model.gradient(weights)[:free]
        residual = stepper.numbers(gradient - gradient.max())
        error = arb(-residual.min())
        if error < tolerance:
            break
        best, setbacks = (error, setbacks) if error * 16 < best else (best, setbacks + 1)
        if solve is None or stepper is model or error > _STEADY:
            _, curvature = stepper.derivatives(stepper.numbers(weights))
            solve = newton_map(stepper, curvature[:free, :free], damping)
        step = model.numbers(solve(residual))
        shrink = model.numbers(step / weights[:free])
        first = int(shrink.argmin())
        if shrink[first] <= -1:
            # Stop a hair short, so that a weight which would reach zero together with this one stays positive.
            weights[:free] -= step / shrink[first] * (1 - tolerance)
            return weights, first
        weights[:free] += step
    return weights, None


def prove(model: BallModel, weights: Array, bits: int) -> Enclosure | None:
    """Round the weights to integers, and bound D* from the mixture that they make."""
    rounded = model.numbers(weights)
    if not all(weight.is_finite() and weight > 0 for weight in rounded):
        return None
    parts = [tuple(map(int, weight.man_exp())) for weight in rounded]
    last = min(mantissa.bit_length() + exponent for mantissa, exponent in parts) - bits - 8
    integers = [m << (e - last) if e >= last else m >> (last - e) for m, e in parts]
    total, unit = sum(integers), model.prover.unit
    surveyed = model.survey([arb(integer) / total for integer in integers], unit * _RIVALRY)
    if surveyed is None:
        return None
    information, divergences = surveyed
    highest = {row: divergence.upper() for row, divergence in divergences.items()}
    rivals = sorted(highest, key=highest.__getitem__, reverse=True)
    level = information - unit * arb(2) ** -(bits * 3 // 4)
    return Enclosure(
        endpoints(information)[0],
        endpoints(highest[rivals[0]])[1],
        dict(zip(model.rows, integers, strict=True)),
        rivals,
        sorted(row for row in rivals if not highest[row] < level),
    )
