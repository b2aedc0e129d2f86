"""EXP4 in constant memory: a run that cannot prove a draw starts again from the seed, at higher precision."""

from bisect import bisect_right
from math import isqrt

import numpy as np
from flint import arb

from exactbandits.arithmetic.balls import working_precision
from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.real import Real
from exactbandits.simulation.learners.exp4_weights import Exp4Weights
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

    def __init__(self, environment: BernoulliLosses | LossTable, eta: Real, horizon: int, seed: int) -> None:
        self._environment, self._eta, self._horizon, self._streams = environment, eta, horizon, Streams(seed)
        self._forecast = _Forecast(environment, eta, horizon)
        self._guard_bits = horizon.bit_length() + 2 * int(eta.bounds(1)[1]).bit_length() + 8
        self._decision_bits = max(horizon * environment.actions, 1 << 20).bit_length() + 4
        self._caution = 1
        self._restart()

    def _restart(self) -> None:
        self._played = 0
        self._bits = self._wanted_bits([0.0] * self._environment.actions)
        require_within("the number of bits that EXP4 needs at this eta and horizon", self._bits, MAX_WEIGHT_BITS)
        self._environment.restart()
        with working_precision(self._bits):
            self._weights = Exp4Weights(self._environment.policies.rows, self._eta)

    def _wanted_bits(self, log_weights: list[float]) -> int:
        lost = self._forecast.lost_bits(log_weights, self._horizon - self._played)
        return self._caution * (self._guard_bits + self._decision_bits + lost)

    def regret(self) -> Regret:
        return self._environment.regret(self._played)

    def play_until(self, stop: int) -> None:
        while self._played < stop:
            count = min(_CHUNK - self._played % _CHUNK, stop - self._played)
            with working_precision(self._bits):
                completed = self._play(self._played, count)
                self._weights.absorb_radii()
                # The error bound only grows, so its last value vouches for every draw of the chunk.
                if completed and self._weights.error < _ERROR_LIMIT:
                    self._played += count
                    self._lower_precision()
                    continue
            self._caution *= 2
            self._restart()

    def _lower_precision(self) -> None:
        """Drop the bits far below the error bound and, until it has once failed, those that the forecast spares."""
        mantissa, exponent = self._weights.error.man_exp()
        if mantissa:
            self._bits = min(self._bits, self._guard_bits - int(exponent) - mantissa.bit_length())
        if self._caution == 1 and self._played % (8 * _CHUNK) == 0:
            total = self._weights.cumulative[-1]
            log_weights = [max(float((weight / total).log()), -1e9) for weight in self._weights.weights]
            self._bits = min(self._bits, self._wanted_bits(log_weights))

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


class _Forecast:
    """Guesses, in floats, how many bits the error bound will yet grow by. A poor guess costs only time."""

    def __init__(self, environment: BernoulliLosses | LossTable, eta: Real, horizon: int) -> None:
        self._rows, self._eta = np.array(environment.policies.rows, float), min(float(eta), 1e100)
        sample = [environment.means] if isinstance(environment, BernoulliLosses) else environment.rows[:horizon:100]
        self._means = np.array(sample, float).mean(axis=0)

    def lost_bits(self, log_weights: list[float], rounds: int) -> int:
        """Follow the mean drift of the weights, and add up the gains that `Exp4Weights.update` would charge."""
        rows, top, bottom = self._rows, self._rows.max(axis=0), self._rows.min(axis=0)
        drifted = np.array(log_weights) - np.outer(np.linspace(0, self._eta * rounds, 50), rows @ self._means)
        with np.errstate(under="ignore"):
            chances = np.exp(drifted - drifted.max(axis=1, keepdims=True))
            chances /= chances.sum(axis=1, keepdims=True)
            any_bound = (top - bottom) / np.maximum((np.sqrt(top) + np.sqrt(bottom)) ** 2, 1e-100)
            distances = np.maximum(top - rows, rows - bottom)
            lead_bound = (chances * (1 - chances)) @ distances / np.maximum(chances @ rows, 1e-100)
            gain = (np.minimum(any_bound, lead_bound) @ (self._means * (top - bottom))).mean()
        return min(int(1.3 * self._eta * rounds * gain / np.log(2)), 4 * isqrt(rounds)) + 16
