"""EXP4 in constant memory: a run that cannot prove a draw starts again from the seed, at higher precision."""

from bisect import bisect_right
from math import isqrt

import numpy as np
from flint import arb

from exactbandits.arithmetic.balls import precisions, working_precision
from exactbandits.arithmetic.real import Real
from exactbandits.simulation.learners.exp4_weights import Weights
from exactbandits.simulation.loop import Regret
from exactbandits.simulation.losses import BernoulliLosses, LossTable
from exactbandits.simulation.sampling import ball_thresholds, decided_draw
from exactbandits.simulation.streams import POLICY_SLOT, WORD_BITS, Streams

MAX_WEIGHT_BITS = 2**17

_CHUNK = 256
_QUICK_BITS = 30  # a draw is first tried on this many bits of U
_ERROR_LIMIT = 2.0**-24


class Exp4Simulation:
    """The same path as `Exp4` takes in `RoundByRound`. The precision affects only the time taken."""

    def __init__(
        self, environment: BernoulliLosses | LossTable, eta: Real, horizon: int, seed: int, bits: int | None = None
    ) -> None:
        self._environment, self._eta, self._streams = environment, eta, Streams(seed)
        # Rounding this far below the error bound adds little to it over the whole run.
        self._guard_bits = horizon.bit_length() + 2 * int(eta.bounds(1)[1]).bit_length() + 8
        decision_bits = max(horizon * environment.actions, 1 << 20).bit_length() + 8
        first = bits or self._guard_bits + decision_bits + _expected_lost_bits(
            environment, min(float(eta), 1e100), horizon
        )
        self._precisions = precisions(first, MAX_WEIGHT_BITS, "a draw of EXP4")
        self._restart()

    def _restart(self) -> None:
        self._bits, self._played = next(self._precisions), 0
        self._environment.restart()
        with working_precision(self._bits):
            self._weights = Weights(self._environment.policies.rows, self._eta)

    def regret(self) -> Regret:
        return self._environment.regret(self._played)

    def play_until(self, stop: int) -> None:
        while self._played < stop:
            count = min(_CHUNK, stop - self._played)
            with working_precision(self._bits):
                completed = self._play(self._played, count)
                self._weights.absorb_radii()
            # The error bound only grows, so its last value vouches for every draw of the chunk.
            if completed and self._weights.error < _ERROR_LIMIT:
                self._played += count
                self._lower_precision()
            else:
                self._restart()

    def _lower_precision(self) -> None:
        mantissa, exponent = self._weights.error.man_exp()
        if mantissa:
            self._bits = min(self._bits, self._guard_bits - int(exponent) - mantissa.bit_length())

    def _play(self, start: int, count: int) -> bool:
        """Play some rounds, or return False at a draw that the weights are too rough to decide.

        `point` encloses U times the total weight, widened by what the true cumulative probabilities may differ by.
        Balls compare True only when that is certain, so the bisection has proved `point < cumulative[policy]`.
        """
        weights, streams, respond = self._weights, self._streams, self._environment.respond
        words = streams[POLICY_SLOT].words(start, count) >> (WORD_BITS - _QUICK_BITS)
        blur, unit = arb(0, 1 + 2 * _ERROR_LIMIT * 2**_QUICK_BITS), arb(2.0**-_QUICK_BITS)
        cumulative, last = weights.cumulative, self._environment.actions - 1
        scale = cumulative[last] * unit
        for round, word in enumerate(words.tolist(), start):
            point = (blur + word) * scale
            policy = bisect_right(cumulative, point, 0, last)
            if policy and not cumulative[policy - 1] < point:
                if (careful := self._careful_draw(round)) is None:
                    return False
                policy = careful
            arm, loss = respond(round, policy, streams)
            if loss:
                weights.update(arm, loss, policy)
                cumulative = weights.cumulative
                scale = cumulative[last] * unit
        return True

    def _careful_draw(self, round: int) -> int | None:
        bits = (self._bits // WORD_BITS + 1) * WORD_BITS
        thresholds = ball_thresholds(self._weights.probabilities()[:-1], bits)
        return decided_draw(thresholds, self._streams[POLICY_SLOT].leading_bits(round, bits))


def _expected_lost_bits(environment: BernoulliLosses | LossTable, eta: float, horizon: int) -> int:
    """Guess in floats how far the error bound will grow, by following the mean drift of the weights."""
    rows = np.array(environment.policies.rows, float)
    sample = [environment.means] if isinstance(environment, BernoulliLosses) else environment.rows[:horizon:100]
    means = np.array(sample, float).mean(axis=0)
    top, bottom, drift = rows.max(axis=0), rows.min(axis=0), rows @ means
    chances = np.exp(-np.outer(np.linspace(0, eta * horizon, 100), drift - drift.min()))
    chances /= chances.sum(axis=1, keepdims=True)
    any_bound = (top - bottom) / np.maximum((np.sqrt(top) + np.sqrt(bottom)) ** 2, 1e-100)
    lead_bound = np.outer(1 - (chances**2).sum(axis=1), top - bottom) / np.maximum(chances @ rows, 1e-100)
    nats = eta * horizon * (np.minimum(any_bound, lead_bound) @ (means * (top - bottom))).mean()
    return min(int(1.25 * nats / np.log(2)), 4 * isqrt(horizon)) + 8
