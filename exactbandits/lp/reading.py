"""Read the parts of a program from Python values.

Ints are left as they are: making Fractions of them would cost more than solving a tiny program.
"""

import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from fractions import Fraction
from typing import Any, TypeAlias

from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, located, require_within
from exactbandits.arithmetic.matrices import over_common_denominator
from exactbandits.arithmetic.numbers import Number, VectorLike, index, listed, rational, vector
from exactbandits.lp.model import Row

MAX_VARIABLES = 1_000_000
MAX_ROWS = 1_000_000
MAX_SCALED_BITS = 2**30

IntervalLike: TypeAlias = tuple[Number | None, Number | None]
RowLike: TypeAlias = VectorLike | Mapping[int, Number]
System: TypeAlias = tuple[Iterable[RowLike], VectorLike]
Exact: TypeAlias = int | Fraction
Ends: TypeAlias = tuple[list[Exact | None], list[Exact | None]]

_INTEGER = frozenset({int})
_SEQUENCES = (list, tuple)
_PLAIN_ENDS = (int, type(None))
_LONG_ROW = 200


def read_exact(values: Any, name: str, length: int | None = None) -> Sequence[Exact]:
    if type(values) not in _SEQUENCES and getattr(values, "ndim", 0) == 1:
        values = listed(values, name)
    if type(values) in _SEQUENCES and (length is None or length == len(values)):
        try:
            return [x if type(x) is int else rational(x) for x in values]
        except ExactBanditsError:
            pass  # `vector` names the entry
    return vector(values, name, length)


def read_integers(values: Any, name: str, length: int | None = None) -> tuple[list[int], int]:
    """Read a vector as integers over their common denominator."""
    if type(values) in _SEQUENCES and length in (None, len(values)) and _INTEGER.issuperset(map(type, values)):
        return list(values), 1
    exact = read_exact(values, name, length)
    if len(exact) > _LONG_ROW:
        common_denominator({x.denominator for x in exact}, len(exact) - exact.count(0))
    return over_common_denominator(exact)


def common_denominator(denominators: Iterable[int], count: int) -> int:
    """Return the least common multiple, unless `count` numbers of that length would exhaust memory."""
    common = 1
    for denominator in denominators:
        common = math.lcm(common, denominator)
        _require_room(count * common.bit_length())
    return common


def _require_room(bits: int) -> None:
    require_within("the size in bits of the numbers over their common denominators", bits, MAX_SCALED_BITS)


def read_rows(rows: Any, name: str, width: int) -> list[Row]:
    rows = listed(rows, name)
    require_within("the number of rows", len(rows), MAX_ROWS)
    every_column, read, bits = range(width), [], 0
    for i, row in enumerate(rows):
        place = f"{name}, row {i}"
        if type(row) in _SEQUENCES or not isinstance(row, Mapping):
            columns: Sequence[int] = every_column
        else:
            columns, row = _sparse_terms(row, place, width)
        entries, scale = read_integers(row, place, len(columns))
        if scale > 1:
            _require_room(bits := bits + (len(entries) - entries.count(0)) * scale.bit_length())
        read.append(Row(columns, entries, scale))
    return read


def _sparse_terms(row: Mapping[Any, Number], place: str, width: int) -> tuple[list[int], list[Number]]:
    if row and not (_INTEGER.issuperset(map(type, row)) and min(row) >= 0 and max(row) < width):
        given, row = len(row), {index(j, f"{place}: a variable's index", width): x for j, x in row.items()}
        if len(row) < given:
            raise BadInput(f"{place}: one variable is listed twice")
    columns = sorted(row)
    return columns, [row[j] for j in columns]


def read_system(system: Any, name: str, width: int) -> tuple[list[Row], Sequence[Exact]]:
    if type(system) not in _SEQUENCES or len(system) != 2:
        raise BadInput(f"{name} must be a pair (A, b) of a matrix and its right side")
    rows = read_rows(system[0], name, width)
    return rows, read_exact(system[1], f"the right side of {name}", len(rows))


def read_bounds(bounds: Any, width: int) -> Ends:
    """Read one interval for all the variables, or one for each."""
    bounds = listed(bounds, "bounds")
    if len(bounds) == 2 and not _is_pair(bounds[0]):
        lower, upper = _read_interval(bounds, "bounds")
        return [lower] * width, [upper] * width
    return read_intervals(bounds, "bounds", width)


def read_intervals(intervals: Any, name: str, count: int) -> Ends:
    intervals = listed(intervals, name)
    if len(intervals) != count:
        raise BadInput(f"{name} has {len(intervals)} entries, but {count} pairs (lower, upper) are needed")
    pairs = [_read_interval(pair, f"{name}, entry {i}") for i, pair in enumerate(intervals)]
    return [lower for lower, _ in pairs], [upper for _, upper in pairs]


def _is_pair(value: Any) -> bool:
    if type(value) in _PLAIN_ENDS:
        return False
    return (type(value) is tuple or (isinstance(value, Sized) and not isinstance(value, str))) and len(value) == 2


def _read_interval(pair: Any, place: str) -> tuple[Exact | None, Exact | None]:
    if not _is_pair(pair):
        raise BadInput(f"{place} must be a pair (lower, upper), with None for no bound")
    lower, upper = listed(pair, place) if type(pair) is not tuple else pair
    try:
        return _read_end(lower, -math.inf), _read_end(upper, math.inf)
    except ExactBanditsError:
        with located(place):
            raise


def _read_end(end: Any, infinity: float) -> Exact | None:
    if end is None or type(end) is int:
        return end
    return None if isinstance(end, float) and end == infinity else rational(end)
