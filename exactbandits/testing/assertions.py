"""Assertions that compare floats with exact values."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from exactbandits.arithmetic.errors import located
from exactbandits.arithmetic.numbers import Number
from exactbandits.testing.comparison import Error, Tolerance, computed_array, worst_error
from exactbandits.testing.floats import exact_array, float_format, rounded_array


def error_of(
    actual: Any,
    expected: Any,
    *,
    ulps: Number = 0,
    relative: Number = 0,
    absolute: Number = 0,
    dtype: DTypeLike | None = None,
) -> Error:
    """Measure a float, or the worst entry of an array, against an exact value.

    Ulps are the steps from the correctly rounded value, in `dtype`, which is by default that of `actual`.
    Relative and absolute errors are distances from the exact value itself.

    >>> error_of(0.1 + 0.2, "3/10").ulps, error_of(np.float32(0.3), "3/10").ulps
    (1, 0)
    """
    tolerance = Tolerance.read(ulps, relative, absolute)
    form = float_format(_own_dtype(actual) if dtype is None else dtype)
    with located("expected"):
        truth = exact_array(expected)
    with located("actual"):
        computed = computed_array(actual, form)
    return worst_error(computed, truth, rounded_array(truth, form), form, tolerance)


def assert_close(
    actual: Any,
    expected: Any,
    *,
    ulps: Number = 0,
    relative: Number = 0,
    absolute: Number = 0,
    dtype: DTypeLike | None = None,
    inputs: object = None,
) -> None:
    """Fail unless each entry is correctly rounded, or within one of the tolerances. A failure shows `inputs`.

    NaN never passes, an infinity passes only as the correct rounding, and the two zeros are equal.

    >>> assert_close(0.1 + 0.2, "3/10", ulps=1)
    >>> assert_close(0.1 + 0.2, "3/10", inputs=(0.1, 0.2))
    Traceback (most recent call last):
    AssertionError: 0.30000000000000004 should be 0.3: off by 1 ulps, relative error 1.48e-16, absolute error 4.44e-17
      allowed: correct rounding
      inputs: (0.1, 0.2)
    """
    __tracebackhide__ = True
    error = error_of(actual, expected, ulps=ulps, relative=relative, absolute=absolute, dtype=dtype)
    if not error.is_allowed:
        with np.printoptions(floatmode="unique"):
            shown = "" if inputs is None else f"\n  inputs: {inputs!r}"
        raise AssertionError(f"{error}\n  allowed: {Tolerance.read(ulps, relative, absolute)}{shown}")


def _own_dtype(actual: Any) -> DTypeLike:
    try:
        dtype = np.asarray(actual).dtype
    except ValueError:  # ragged, which reading it reports
        return "float64"
    return dtype if dtype.kind == "f" else "float64"
