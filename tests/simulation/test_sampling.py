from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F
from threading import Event

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactbandits.arithmetic.balls import working_precision
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.real import Real, sqrt
from exactbandits.simulation.sampling import Distribution
from exactbandits.simulation.streams import Stream


def raw(seed, key, count):
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=key)).random_raw(count).tolist()


def uniform(seed, slot, t, words=6):
    digits = [raw(seed, (slot,), t + 1)[t], *raw(seed, (slot, t), words - 1)]
    return sum(F(word, 2 ** (64 * (place + 1))) for place, word in enumerate(digits))


def test_words_do_not_depend_on_the_order_of_calls():
    stream, words = Stream(7, 2), raw(7, (2,), 3000)
    assert stream.words(2000, 1000).tolist() == words[2000:]
    assert [stream.word(t) for t in (2999, 0, 511, 512, 1500, 3)] == [words[t] for t in (2999, 0, 511, 512, 1500, 3)]
    assert stream.words(5, 10).tolist() == words[5:15]


@given(st.lists(st.integers(0, 5), min_size=1, max_size=6).filter(any), st.integers(0, 10**30))
def test_a_draw_is_the_first_index_whose_cumulative_probability_exceeds_u(weights, seed):
    law, stream = Distribution([F(w, sum(weights)) for w in weights]), Stream(seed, 1)
    us = [F(word, 2**64) * sum(weights) for word in raw(seed, (1,), 40)[10:]]
    expected = [next(i for i in range(len(weights)) if sum(weights[: i + 1]) > u) for u in us]
    assert [law.draw(stream, t) for t in range(10, 40)] == expected == law.draws(stream, 10, 30).tolist()
    assert law.counts(stream, 10, 30) == [expected.count(i) for i in range(len(weights))]


@pytest.mark.parametrize("bits", [70, 130, 300])
@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("irrational", [False, True])
def test_later_bits_decide_a_threshold_next_to_u(bits, side, irrational):
    p = uniform(3, 0, 5) + side * F(1, 2**bits) * (sqrt(2) if irrational else 1)
    law, stream, expected = Distribution([p, 0, 1 - p]), Stream(3, 0), 0 if side > 0 else 2
    assert law.draw(stream, 5) == law.draws(stream, 0, 9)[5] == expected
    assert law.counts(stream, 5, 1)[expected] == 1


def test_a_threshold_equal_to_the_first_word_is_passed_even_if_its_ball_never_closes():
    p = F(raw(3, (0,), 1)[0], 2**64)
    blurred = Real.from_ball((sqrt(2) + p).ball) - Real.from_ball(sqrt(2).ball)
    assert Distribution([p, 1 - p]).draw(Stream(3, 0), 0) == 1
    assert Distribution([blurred, 1 - blurred]).draw(Stream(3, 0), 0) == 1


@pytest.mark.parametrize(
    ("probabilities", "cause"),
    [([], "sum to 0"), (["1/2", "1/3"], "sum to 5/6"), ([2, -1], "1 is negative"), ([sqrt(2), 0], "about 1.41421")],
)
def test_what_is_no_distribution_is_refused(probabilities, cause):
    with pytest.raises(BadInput, match=cause):
        Distribution(probabilities)


def test_a_draw_that_waits_for_the_precision_does_not_block_other_draws():
    # EXP4 draws while it holds the precision, so waiting for the other thread there would be a deadlock.
    entered = Event()

    class Announced(Distribution):
        def thresholds(self, bits):
            entered.set()
            return super().thresholds(bits)

    irrational, sure = Announced([1 / sqrt(2), 1 - 1 / sqrt(2)]), Distribution([0, 1])
    with ThreadPoolExecutor(2) as pool, working_precision(64):
        pool.submit(irrational.draw, Stream(1, 0), 0)
        assert entered.wait(20)
        assert pool.submit(sure.draw, Stream(1, 0), 0).result(20) == 1
