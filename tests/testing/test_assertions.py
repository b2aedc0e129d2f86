import math
from fractions import Fraction as F

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactbandits import BadInput, exp, log, sqrt
from exactbandits.testing import assert_close, correctly_rounded, error_of, exact

DTYPES = [np.float16, np.float32, np.float64]


@pytest.mark.parametrize("dtype", DTYPES)
@given(data=st.data())
def test_rounding_goes_to_the_nearer_neighbour_and_ties_to_even(dtype, data):
    info = np.finfo(dtype)
    low = dtype(data.draw(st.floats(0, float(info.max), width=info.bits, exclude_max=True)))
    high = np.nextafter(low, dtype("inf"))
    middle, nudge = (exact(low) + exact(high)) / 2, (exact(high) - exact(low)) / 2**80
    even = high if int(low.view(f"u{info.bits // 8}")) % 2 else low
    values = [middle - nudge, middle, middle + nudge, middle - nudge * sqrt(2), middle + nudge * log(2)]
    assert correctly_rounded(values, dtype).tolist() == [low, even, high, low, high]
    assert correctly_rounded([-x for x in values], dtype).tolist() == [-low, -even, -high, -low, -high]


@pytest.mark.parametrize("dtype", DTYPES)
def test_overflow_begins_half_an_ulp_above_the_largest_float(dtype):
    largest = np.finfo(dtype).max
    edge = exact(largest) + (exact(largest) - exact(np.nextafter(largest, dtype(0)))) / 2
    assert correctly_rounded([edge - F(1, 10**9), edge, -edge], dtype).tolist() == [largest, math.inf, -math.inf]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("start", [1, 0, -2, 0.3])
@pytest.mark.parametrize("direction", [math.inf, -math.inf])
def test_ulps_count_steps(dtype, start, direction):
    moved = first = dtype(start)
    for _ in range(3):
        moved = np.nextafter(moved, dtype(direction))
    assert error_of(moved, first).ulps == 3
    assert error_of(moved, first, ulps=3).is_allowed and not error_of(moved, first, ulps=2).is_allowed


def test_floats_are_read_at_their_binary_values():
    assert exact(0.1) == F(0.1) != exact("0.1")
    assert exact(np.array([[0.1]], np.float32)) == ((F(13421773, 2**27),),)
    with mp.workprec(200):
        third = -mp.mpf(1) / 3
    assert 0 < abs(exact(third) + F(1, 3)) < F(1, 2**200)


@pytest.mark.parametrize(
    ("actual", "expected", "kind"),
    [
        (math.nan, 1, "nan"),
        (math.nan, math.inf, "nan"),
        (math.inf, 1, "infinite"),
        (-math.inf, math.inf, "infinite"),
        (np.finfo(float).max, math.inf, "infinite"),
        ([1.0], 1, "malformed"),
    ],
)
def test_no_tolerance_excuses(actual, expected, kind):
    error = error_of(actual, expected, ulps=10**30, relative=10**400, absolute=10**400)
    assert (error.kind, error.is_allowed) == (kind, False)


def test_correct_rounding_always_passes():
    assert_close([0.0, -0.0, 0.0, math.inf, math.inf, 5e-324], [0, 0, exp(-(10**9)), math.inf, "1e400", "3e-324"])
    assert_close(np.float32(2) ** 0.5, sqrt(2), relative=1e-30)
    assert_close([], [])
    assert error_of(-5e-324, 5e-324).ulps == 2
    assert error_of(5e-324, exp(-(10**9))).ulps == 1


def test_tolerances_are_decided_exactly():
    assert error_of(1.25, 1, relative=0.25).is_allowed
    assert not error_of(1.25, 1, relative=F(1, 4) - F(1, 10**50)).is_allowed
    assert not error_of(1.25, 1 - exp(-200), absolute=0.25).is_allowed
    assert not error_of(1e-300, 0, relative=1e9).is_allowed
    assert error_of(float(np.float32(0.1)), "0.1", dtype="float32").ulps == 0


def test_what_cannot_be_proved_within_the_tolerance_fails():
    error = error_of(0.75, 1 / (1 + exp(-(10**6))), absolute=0.25)
    assert not error.is_allowed and "too near the tolerance" in str(error)


def test_the_largest_errors_may_be_in_different_entries():
    error = error_of([2.0**-60, 5.0], [2.0**-70, 4])
    assert error.relative == 1023 and error.largest[1:] == (1023, 1)


def test_a_failure_shows_the_worst_entry_and_the_inputs():
    with pytest.raises(AssertionError, match=r"(?s)at \[1, 0\], -1e-17 should be 1e-18: .* ulps.*0.30000000000000004"):
        assert_close([[1.5], [-1e-17]], [[1], ["1e-18"]], inputs=np.array([0.1 + 0.2]))


@pytest.mark.parametrize(
    ("actual", "expected", "options", "message"),
    [
        (1.0, math.nan, {}, "expected: NaN"),
        (None, 1, {}, "actual: None is not a real number"),
        (np.complex128(1), 1, {}, "not a real number"),
        ("1", 1, {}, "not a real number"),
        ([[1.0], [1.0, 2.0]], 1, {}, "not a real number"),
        (1.0, [[1], [1, 2]], {}, "equally long"),
        (1.0, 1, {"ulps": -1}, "ulps is -1"),
        (1.0, 1, {"relative": math.inf}, "relative is inf"),
        (1.0, 1, {"dtype": int}, "must be one of"),
    ],
)
def test_bad_input(actual, expected, options, message):
    with pytest.raises(BadInput, match=message):
        assert_close(actual, expected, **options)
