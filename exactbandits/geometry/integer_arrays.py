"""Many integer rows at once: as int64 while a bound rules out overflow, and as Python ints otherwise."""

from collections.abc import Sequence
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactbandits.arithmetic.errors import require_within

MAX_ARRAY_BYTES = 400_000_000

Integers = NDArray[Any]
Indices = NDArray[np.intp]

_INT64_BOUND = 2**63


def to_array(rows: Sequence[Sequence[int]]) -> Integers:
    return narrowed(np.array(rows, dtype=object))


def magnitude(array: Integers) -> int:
    return int(np.abs(array).max(initial=0))


def narrowed(array: Integers) -> Integers:
    """The same numbers as int64, if they fit."""
    return array.astype(np.int64) if array.dtype == object and magnitude(array) < _INT64_BOUND else array


def widened(array: Integers, bound: int) -> Integers:
    """The same numbers, in a type that holds every result whose absolute value is at most the bound."""
    return array if bound < _INT64_BOUND else array.astype(object, copy=False)


def require_room(entries: int, bound: int) -> None:
    """Refuse to build an array of so many numbers, each at most the bound, if it would not fit in memory."""
    size = 8 if bound < _INT64_BOUND else 40 + bound.bit_length() // 7
    require_within("the memory that the enumeration needs, in bytes", entries * size, MAX_ARRAY_BYTES)


def eliminate_all(x: Integers, x_values: Integers, y: Integers, y_values: Integers) -> Integers:
    """Row by row, x_values·y − y_values·x in lowest terms. No row of the result may vanish."""
    bound = magnitude(x_values) * magnitude(y) + magnitude(y_values) * magnitude(x)
    require_room(y.size, bound)
    rows = widened(x_values, bound)[:, None] * y - widened(y_values, bound)[:, None] * x
    if rows.dtype == object:
        divisors = np.array([gcd(*row) for row in rows.tolist()], dtype=object)
    else:
        divisors = np.gcd.reduce(rows, axis=1)
    return narrowed(rows // divisors[:, None])
