import math
import random
from decimal import Decimal
from fractions import Fraction as F

import flint
import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactbandits.arithmetic.decimals import to_decimal
from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, LimitReached
from exactbandits.arithmetic.numbers import index, matrix, rational, rational_text, vector, whole_number
from exactbandits.arithmetic.real import log, sqrt


@pytest.mark.parametrize(
    "value",
    [
        *[0.1, "0.1", " .1 ", "1/10", "1 / 10", "+1e-1", "1E−1", "10%", "10 %", "0.2/2", "0.001e2"],
        *[Decimal("0.1"), F(1, 10), np.float64(0.1), np.float32(0.1), flint.fmpq(1, 10), sqrt("1/100")],
        *[sympy.Rational(1, 10), sympy.Float("0.1"), sympy.Float(0.1)],
    ],
)
def test_every_spelling_of_a_tenth(value):
    read = rational(value)
    assert read == F(1, 10)
    assert type(read) is F


@pytest.mark.parametrize(
    "value",
    [
        *["", ".", "1 2", "1,5", "1_000", "1/0", "1/-2", "e5", "0x10", "١", "nan", "inf", "--1", "1/2/3"],
        *[math.nan, math.inf, True, None, 1j, [1], sympy.sqrt(2), sympy.oo, log(2), np.True_],
    ],
)
def test_what_is_no_rational_is_refused(value):
    with pytest.raises(BadInput):
        rational(value)


@pytest.mark.parametrize("value", ["1e100001", "1e-999999999999", Decimal("1e999999999"), "1" * 1_000_001])
def test_huge_numbers_are_past_the_limit(value):
    with pytest.raises(LimitReached):
        rational(value)


def test_numpy_integers_cannot_overflow():
    assert rational(F(np.int64(2**62))) * 4 == rational(np.int64(2**62)) * 4 == 2**64


def test_long_numbers_print_and_parse():
    value = F(3**20000, 2**30000)
    assert rational(rational_text(value)) == value


@given(st.decimals(allow_nan=False, allow_infinity=False) | st.fractions())
def test_reading_agrees_with_the_standard_library(value):
    assert rational(str(value)) == F(value)
    assert hash(rational(str(value))) == hash(value)


def test_fuzzed_text_is_read_as_python_reads_it_or_refused():
    rng = random.Random(0)
    accepted = 0
    for _ in range(5000):
        text = "".join(rng.choices("0123.e-+/% ", k=rng.randrange(7)))
        try:
            value = rational(text)
        except ExactBanditsError:
            continue
        top, _, bottom = text.replace("%", "").partition("/")
        assert value == F(top) / F(bottom or 1) / (100 if "%" in text else 1)
        accepted += 1
    assert accepted > 500


@pytest.mark.parametrize("wrap", [list, np.array, pd.DataFrame, sympy.Matrix, iter, lambda rows: np.float32(rows)])
def test_containers(wrap):
    assert matrix(wrap([[0.1, 2], [3, 4]])) == ((F(1, 10), 2), (3, 4))


def test_errors_name_the_place():
    with pytest.raises(BadInput, match=r"payoff, row 1, entry 0: 'x'"):
        matrix([[1], ["x"]], "payoff")
    with pytest.raises(BadInput, match="row 1 has 2 entries, but 1 are needed"):
        matrix([[1], [1, 2]])
    for text_or_unordered in ["123", {1, 2}, {"a": 1}, 5]:
        with pytest.raises(BadInput, match="must be a list"):
            vector(text_or_unordered)


def test_whole_numbers():
    assert whole_number("1e12", "horizon") == 10**12
    for call in [lambda: whole_number(1.5, "n"), lambda: whole_number(0, "n", 1), lambda: index(3, "arm", 3)]:
        with pytest.raises(BadInput):
            call()


@given(st.fractions(), st.integers(1, 40))
def test_decimals_round_in_the_direction_asked(value, digits):
    lower, upper = (F(to_decimal(value, digits, way)) for way in (math.floor, math.ceil))
    assert lower <= value <= upper
    assert upper - lower <= abs(value) / 10 ** (digits - 1)
