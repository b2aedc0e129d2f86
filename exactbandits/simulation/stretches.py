"""IUCB against a nature that repeats one move through each cycle, many rounds at a time.

Between two rounds at which the stop rule could fire, only the outcomes' counts matter. Round by round they come
from comparing raw words with thresholds, and the run is the one that single rounds give. In blocks they come
from one multinomial draw, which has the same law.
"""

from fractions import Fraction
from math import isqrt
from operator import add, sub

from exactbandits.arithmetic.errors import LimitReached
from exactbandits.arithmetic.matrices import dot, scale
from exactbandits.simulation.counts import Uniforms, multinomial, subsample
from exactbandits.simulation.credal import CredalEnvironment
from exactbandits.simulation.learners.iucb import IUCB
from exactbandits.simulation.natures import Move
from exactbandits.simulation.streams import NATURE_SLOT, Streams

SAMPLER_VERSION = 1  # changes with anything that decides a block's length or its draw

MAX_DRAWN_ROUNDS = 10**11
MAX_STRETCHES = 10**7

_BLOCK_SLOT, _SPLIT_SLOT = 3, 4
_SPLIT_STRIDE = 0x9E3779B97F4A7C15F39CC0605CEDC835  # 2^128 over the golden ratio: it keeps the splits' words far apart
_FORECAST_EVERY = 2**13


class Stretches:
    """A run in progress. A block is drawn whole, so the learner may be ahead of the round that was asked for."""

    def __init__(self, learner: IUCB, environment: CredalEnvironment, horizon: int, seed: int, blocks: bool) -> None:
        self._learner, self._environment, self._horizon, self._blocks = learner, environment, horizon, blocks
        self._streams = Streams(seed)
        self._uniforms = Uniforms(self._streams[_BLOCK_SLOT])
        self._played = self._asked = self._stretches = 0
        self._last_block: tuple[int, list[int]] = 0, []

    def play_until(self, stop: int) -> None:
        learner = self._learner
        while self._played < stop:
            arm, cycle = learner.act(), len(learner.ended_cycles)
            move = self._environment.move(self._played, arm)
            reach = learner.reach(move.support if _is_random(move) else [move.weights])
            end = self._horizon if self._blocks and _is_random(move) else stop
            while self._played < stop and len(learner.ended_cycles) == cycle:
                self._play(arm, move, learner.stretch(reach, end - self._played))
        self._asked = stop

    def regret(self) -> Fraction:
        regret = self._environment.regret(self._played)
        if ahead := self._played - self._asked:
            arm, counts = self._last_block
            later = list(map(sub, counts, self._counts_before(self._asked, counts)))
            regret -= ahead * self._environment.best - dot(later, self._environment.payoffs(arm))
        return regret

    def _play(self, arm: int, move: Move, rounds: int) -> None:
        if _is_random(move):
            counts = self._draw(move, rounds)
            self._last_block = arm, counts
            self._environment.charge(arm, rounds, dot(counts, self._environment.payoffs(arm)))
            self._learner.observe_stretch(counts, rounds, listed=True)
        else:
            self._environment.charge(arm, rounds, rounds * self._environment.mean_reward(arm, move))
            self._learner.observe_stretch(scale(rounds, move.weights), rounds, listed=move.drawn)
        self._played += rounds

    def _draw(self, move: Move, rounds: int) -> list[int]:
        if not self._blocks:
            if self._horizon > MAX_DRAWN_ROUNDS:
                raise LimitReached(f"at most {MAX_DRAWN_ROUNDS:,} rounds are drawn one by one: use blocks (--blocks)")
            return move.distribution.counts(self._streams[NATURE_SLOT], self._played, rounds)
        self._stretches += 1
        # A stretch grows like the root of its cycle's length, so their number grows like the root of the horizon.
        if (
            not self._stretches % _FORECAST_EVERY
            and isqrt(self._stretches**2 * self._horizon // self._played) > MAX_STRETCHES
        ):
            raise LimitReached(f"this run would need over {MAX_STRETCHES:,} blocks: lower the horizon, or raise η")
        return multinomial(rounds, move.weights, self._uniforms)

    def _counts_before(self, round: int, counts: list[int]) -> list[int]:
        """Return the last block's counts before a round inside it, by halving the block until that round is an edge.

        Each split has random words of its own, addressed by its round. So all checkpoints lie on one path.
        """
        start, before = self._played - sum(counts), [0] * len(counts)
        while start < round:
            middle = start + sum(counts) // 2
            uniforms = Uniforms(self._streams[_SPLIT_SLOT], middle * _SPLIT_STRIDE % 2**128)
            first_half = subsample(counts, middle - start, uniforms)
            if round < middle:
                counts = first_half
            else:
                start, before, counts = middle, list(map(add, before, first_half)), list(map(sub, counts, first_half))
        return before


def _is_random(move: Move) -> bool:
    return move.drawn and len(move.support) > 1
