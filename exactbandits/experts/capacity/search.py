"""Find a mixture whose two bounds on D* agree to a given number of bits.

Floats guess the support, and Newton's method equalises the divergences on it. Floats cannot see which of several near
duplicates lies furthest out, but the balls of that first proof can, so the next attempt swaps those in. If the answer
hangs on anything else below floats' resolution, the central path is followed deeper at a higher precision, and Newton
tries again. At the full depth the path's own point is a proof.
"""

from collections.abc import Callable
from functools import partial
from itertools import count, islice
from typing import Any

import numpy as np

from exactbandits.arithmetic.balls import working_precision
from exactbandits.arithmetic.errors import Undecided, require_within
from exactbandits.experts.capacity.interior import Guess, Model, follow_central_path
from exactbandits.experts.capacity.newton import Enclosure, equalise, prove
from exactbandits.experts.capacity.proof import BallModel, Prover, precision_for
from exactbandits.experts.capacity.scaled import FloatModel, ScaledChannel

MAX_WORKING_POLICIES = 3_000
MAX_PRECISE_POLICIES = 500

_FLOAT_DEPTH = 36
_FLOAT_STEP_BITS = 512  # beyond this, steps that double the digits beat steps that add a dozen
_ROUNDS_THAT_DROP = 30
_SWAPS = 3


def enclose_capacity(scaled: ScaledChannel, bits: int) -> Enclosure:
    """Return bounds that differ by at most 2^−bits times the lower one."""
    goal, depth = bits + 6, _FLOAT_DEPTH  # D* can be as small as 1/16 of the unit
    with np.errstate(all="ignore"):
        guess = _maximise(partial(FloatModel, scaled), scaled, _shortlist(scaled), depth, MAX_WORKING_POLICIES)
        found = _refine(scaled, guess.mixture, bits, in_floats=bits <= _FLOAT_STEP_BITS)
        while found is None and depth < goal:
            depth = min(2 * depth + 8, goal)
            with working_precision(precision_for(scaled, 2 * depth + 16)):
                model = partial(BallModel, Prover(scaled))
                guess = _maximise(model, scaled, _closest(guess, 8), depth, MAX_PRECISE_POLICIES)
            found = _refine(scaled, guess.mixture, bits, in_floats=False)
    if found is None:
        with working_precision(precision_for(scaled, goal)):
            found = prove(BallModel(Prover(scaled), guess.rows), guess.weights, goal)
    if found is None or not _is_narrow(found, bits):
        raise Undecided(f"no mixture was found that proves D* to {bits:,} bits")
    return found


def sharpen(scaled: ScaledChannel, rough: Enclosure, rough_bits: int, bits: int) -> Enclosure:
    """Return `enclose_capacity(scaled, bits)` or an equally good enclosure, trying the support of a rough one first."""
    total = sum(rough.weights.values())
    mixture = {row: weight / total for row, weight in rough.weights.items() if weight << rough_bits > total}
    with np.errstate(all="ignore"):
        return _refine(scaled, mixture, bits, in_floats=bits <= _FLOAT_STEP_BITS) or enclose_capacity(scaled, bits)


def _is_narrow(enclosure: Enclosure, bits: int) -> bool:
    return (enclosure.upper - enclosure.lower) * (1 << bits) <= enclosure.lower


def _refine(scaled: ScaledChannel, mixture: dict[int, Any], bits: int, in_floats: bool) -> Enclosure | None:
    """Run Newton's method on the guessed support, and then with near duplicates swapped for their outermost."""
    with working_precision(precision_for(scaled, bits + (8 if in_floats else 72))):
        prover = Prover(scaled)
        for _ in range(1 + _SWAPS):
            enclosure = equalise(prover, mixture, bits + 6, in_floats)
            if enclosure is None or _is_narrow(enclosure, bits):
                return enclosure
            rivals, total = np.array(enclosure.rivals), sum(enclosure.weights.values())
            swapped: dict[int, float] = {}
            support = [row for row in mixture if row in enclosure.weights]
            for row in support:
                outermost = int(rivals[scaled.are_near(rivals, row).argmax()])
                swapped[outermost] = swapped.get(outermost, 0) + enclosure.weights[row] / total
            if list(swapped) == support:
                break
            mixture = swapped
    return None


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


def _closest(guess: Guess, spare: int) -> list[int]:
    """Return the supported rows, and the `spare` others with the least slack."""
    order = np.argsort(np.where(guess.supported, 0, guess.slacks))
    return [guess.rows[i] for i in order[: guess.supported.sum() + spare]]


def _maximise(
    model_of: Callable[[list[int]], Model], scaled: ScaledChannel, rows: list[int], depth: int, limit: int
) -> Guess:
    """Solve for a few policies, then again with those left outside. In the end none is dropped, so this stops."""
    rounds = count()
    while True:
        rows = sorted({*rows, *scaled.guards(rows)})
        require_within("the number of policies that compete for D*", len(rows), limit)
        model = model_of(rows)
        guess = follow_central_path(model, depth)
        outsiders = model.outsiders(guess.weights, depth)
        if not outsiders:
            return guess
        mean = guess.weights.astype(np.float64) @ scaled.heights[rows]
        kept = _closest(guess, _batch(scaled) // 2) if next(rounds) < _ROUNDS_THAT_DROP else rows
        rows = [*kept, *islice(scaled.spread_out(outsiders, mean), _batch(scaled))]
