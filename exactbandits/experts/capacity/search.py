"""Find a mixture whose two bounds on D* agree to a given number of bits.

Floats guess the support, and Newton's method equalises the divergences on it. That fails when the answer hangs on
something below floats' resolution, such as which of two near duplicates lies further out. Then the central path is
followed deeper at a higher precision, and Newton tries again. At the full depth the path's own point is a proof.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import count

import numpy as np
from flint import arb

from exactbandits.arithmetic.balls import endpoints, working_precision
from exactbandits.arithmetic.errors import Undecided, require_within
from exactbandits.experts.capacity.interior import Array, Guess, Model, follow_central_path, newton_steps
from exactbandits.experts.capacity.proof import BallModel, Prover, precision_for
from exactbandits.experts.capacity.scaled import FloatModel, ScaledChannel

MAX_WORKING_POLICIES = 3_000
MAX_PRECISE_POLICIES = 600

_FLOAT_DEPTH = 36
_FLOAT_STEP_BITS = 512  # beyond this, steps that double the digits beat steps that add a dozen
_ROUNDS_THAT_DROP = 8


@dataclass(frozen=True)
class Enclosure:
    """Proven bounds on D*, from the mixture proportional to `weights`. The `tight` policies may be at distance D*."""

    lower: Fraction
    upper: Fraction
    weights: dict[int, int]
    tight: list[int]


def enclose_capacity(scaled: ScaledChannel, bits: int) -> Enclosure:
    """Return bounds that differ by at most 2^−bits times the lower one."""
    with np.errstate(all="ignore"):
        for enclosure in _attempts(scaled, bits):
            if enclosure and (enclosure.upper - enclosure.lower) * 2**bits <= enclosure.lower:
                return enclosure
    raise Undecided(f"no mixture was found that proves D* to {bits:,} bits")


def _attempts(scaled: ScaledChannel, bits: int) -> Iterator[Enclosure | None]:
    goal = bits + 8  # D* can be as small as 1/16 of the unit
    guess = _maximise(partial(FloatModel, scaled), scaled, _shortlist(scaled), _FLOAT_DEPTH, MAX_WORKING_POLICIES)
    in_floats = bits <= _FLOAT_STEP_BITS
    with working_precision(precision_for(scaled, goal if in_floats else goal + 64)):
        enclosure = _equalise(Prover(scaled), guess, goal, in_floats)
    yield enclosure
    depth = _FLOAT_DEPTH
    while depth < goal:
        depth = min(2 * depth + 8, goal)
        with working_precision(precision_for(scaled, depth * 3 // 2 + 32)):
            model = partial(BallModel, Prover(scaled))
            guess = _maximise(model, scaled, _close_rows(guess, 2.0**-12), depth, MAX_PRECISE_POLICIES)
        with working_precision(precision_for(scaled, goal + 64)):
            enclosure = _equalise(Prover(scaled), guess, goal, in_floats=False)
        yield enclosure
    with working_precision(precision_for(scaled, goal)):
        enclosure = _prove(BallModel(Prover(scaled), guess.rows), guess.weights, goal)
    yield enclosure


def _batch(scaled: ScaledChannel) -> int:
    """Some optimal mixture needs no more policies than there are arms."""
    return len(scaled.arms) + 16


def _shortlist(scaled: ScaledChannel) -> list[int]:
    """Rank the policies by a few bold steps of the Blahut-Arimoto iteration."""
    rows = scaled.channel.distinct
    if len(rows) <= _batch(scaled):
        return rows
    model, scores = FloatModel(scaled, rows), np.zeros(len(rows))
    for _ in range(12):
        weights = np.exp(scores - scores.max())
        gradient = model.gradient(weights / weights.sum())
        scores += gradient / (gradient.max() - gradient.mean() + 2.0**-20)
    return [rows[i] for i in np.argsort(-scores)[: _batch(scaled)]]


def _close_rows(guess: Guess, slack: float) -> list[int]:
    return [guess.rows[i] for i in np.flatnonzero(guess.supported | (guess.slacks < slack))]


def _maximise(
    model_of: Callable[[list[int]], Model], scaled: ScaledChannel, rows: list[int], depth: int, limit: int
) -> Guess:
    """Solve for a few policies, then again with those left outside. Soon none is dropped any more, so this ends."""
    rounds = count()
    while True:
        rows = sorted({*rows, *scaled.guards(rows)})
        require_within("the number of policies that compete for D*", len(rows), limit)
        model = model_of(rows)
        guess = follow_central_path(model, depth)
        outsiders = model.outsiders(guess.weights, depth)
        if not outsiders:
            return guess
        rows = (_close_rows(guess, 0.02) if next(rounds) < _ROUNDS_THAT_DROP else rows) + outsiders[: _batch(scaled)]


def _equalise(prover: Prover, guess: Guess, bits: int, in_floats: bool) -> Enclosure | None:
    """Run Newton's method on the guessed support, dropping each policy whose weight reaches zero.

    A policy with a private arm can have a true weight like exp(−10¹⁰). It stays outside the support as a guard, with
    a fixed weight too small to matter: that keeps its divergence finite, and no larger than it is at the optimum.
    """
    support = [row for row, kept in zip(guess.rows, guess.supported, strict=True) if kept]
    weights = guess.weights[guess.supported]
    while True:
        guards = prover.scaled.guards(support)
        model = BallModel(prover, support + guards)
        stepper = FloatModel(prover.scaled, model.rows) if in_floats else model
        weights = model.numbers([*weights, *[arb(2) ** -(bits + 8 + len(guards).bit_length())] * len(guards)])
        try:
            weights, blocked = _newton(model, stepper, weights, len(support), bits)
        except ZeroDivisionError:
            return None
        if blocked is None:
            return _prove(model, weights, bits)
        weights = np.delete(weights[: len(support)], blocked)
        del support[blocked]


def _newton(model: BallModel, stepper: Model, weights: Array, free: int, bits: int) -> tuple[Array, int | None]:
    """Move the first `free` weights until their divergences agree, progress stops, or one of them reaches zero."""
    tolerance, best, setbacks = arb(2) ** -bits, arb("inf"), 0
    # Damping makes dependent rows harmless. If their divergences cannot agree, it sends a weight to zero.
    damping = tolerance / 256 if stepper is model else 2.0**-44
    while setbacks < 4:
        weights = model.numbers(weights / weights.sum())
        gradient = model.gradient(weights)[:free]
        residual = stepper.numbers(gradient - gradient.max())
        error = -residual.min()
        if arb(error) < tolerance:
            break
        best, setbacks = (arb(error), setbacks) if arb(error) * 16 < best else (best, setbacks + 1)
        curvature = stepper.curvature(stepper.numbers(weights))[:free, :free]
        step = model.numbers(newton_steps(stepper, curvature, damping, [residual])[0])
        shrink = model.numbers(step / weights[:free])
        first = int(shrink.argmin())
        if shrink[first] <= -1:
            # Stop a hair short, so that a weight which would reach zero together with this one stays positive.
            weights[:free] -= step / shrink[first] * (1 - tolerance)
            return weights, first
        weights[:free] += step
    return weights, None


def _prove(model: BallModel, weights: Array, bits: int) -> Enclosure | None:
    """Round the weights to integers, and bound D* from the mixture that they make."""
    parts = [tuple(map(int, weight.man_exp())) for weight in model.numbers(weights)]
    last = min(mantissa.bit_length() + exponent for mantissa, exponent in parts) - bits - 8
    integers = [
        mantissa << exponent - last if exponent >= last else mantissa >> last - exponent for mantissa, exponent in parts
    ]
    total, margin = sum(integers), model.prover.unit * arb(2) ** -(bits * 3 // 4)
    surveyed = model.survey([arb(integer) / total for integer in integers], margin) if min(integers) > 0 else None
    if surveyed is None:
        return None
    information, divergences = surveyed
    highest = max(divergence.upper() for divergence in divergences.values())
    tight = sorted(row for row, divergence in divergences.items() if not divergence < information - margin)
    return Enclosure(
        endpoints(information)[0], endpoints(highest)[1], dict(zip(model.rows, integers, strict=True)), tight
    )
