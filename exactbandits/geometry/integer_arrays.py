"""Many integer rows at once: as int64 while a bound rules out overflow, and as Python ints otherwise."""

from collections.abc import Sequence
from functools import reduce
from math import gcd
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbandits.arithmetic.errors import require_within

MAX_ARRAY_BYTES = 250_000_000

Integers: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[np.intp]

INT64_BOUND = 2**63


def to_array(rows: Sequence[Sequence[int]]) -> Integers:
    return narrowed(np.array(rows, dtype=object))


def to_rows(array: Integers) -> list[tuple[Any, ...]]:
    return list(zip(*array.T.tolist(), strict=True))


def magnitude(array: Integers) -> int:
    return max(int(array.max()), -int(array.min())) if array.size else 0


def narrowed(array: Integers) -> Integers:
    """The same Python ints as int64, if they and their negatives fit."""
    try:
        narrow = array.astype(np.int64)
    except OverflowError:
        return array
    return narrow if magnitude(narrow) < INT64_BOUND else array


def widened(array: Integers, bound: int) -> Integers:
    """The same numbers, in a type that holds every result whose absolute value is at most the bound."""
    return array if bound < INT64_BOUND else array.astype(object, copy=False)


def require_room(entries: int, bound: int) -> None:
    """Refuse to build an array of so many numbers, each at most the bound, if it would not fit in memory."""
    size = 8 if bound < INT64_BOUND else 40 + bound.bit_length() // 7
    require_within("the memory that the enumeration needs, in bytes", entries * size, MAX_ARRAY_BYTES)


def eliminate_all(x: Integers, x_values: Integers, y: Integers, y_values: Integers) -> Integers:
    """Row by row, x_values·y − y_values·x in lowest terms. Rows have several entries, and no result is 0."""
    bound = 2 * max(magnitude(x_values), magnitude(y_values)) * max(magnitude(x), magnitude(y))
    require_room(y.size, bound)
    columns = widened(x_values, bound) * y.T - widened(y_values, bound) * x.T
    if columns.dtype == object:
        return narrowed((columns // np.array(list(map(gcd, *columns.tolist())), dtype=object)).T)
    divisors = reduce(np.gcd, columns)
    return np.transpose(columns if (divisors == 1).all() else columns // divisors)
