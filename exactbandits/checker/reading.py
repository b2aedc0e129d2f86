"""Turn untrusted JSON into exact values. Whatever is not spelled as the format says is rejected."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import Any, TypeVar

from .rejection import Rejected, require, spend

MAX_BYTES = 2**28

T = TypeVar("T")
Vector = list[Fraction]
Matrix = list[Vector]
Weights = dict[int, Fraction]  # a vector without its zeros

RATIONAL = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")
DECIMAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:e([-+]?[0-9]{1,7}))?")
POSITION = re.compile(r"0|[1-9][0-9]{0,8}")


def load(source: object) -> Any:
    """Parse the file at a path. Anything else is taken to be parsed already."""
    if not isinstance(source, str | PathLike):
        return source
    with open(source, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    require(len(data) <= MAX_BYTES, "limit", f"the file is longer than {MAX_BYTES} bytes")
    try:
        return json.loads(data, object_pairs_hook=_without_repeats, parse_int=_count)
    except (ValueError, RecursionError) as error:
        raise Rejected("syntax", f"the file is not JSON, is cut short or is nested too deeply ({error})") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """With a repeated key, a reader could see one claim while the checker proves another."""
    require(len(dict(pairs)) == len(pairs), "syntax", "an object repeats a key")
    return dict(pairs)


def _count(digits: str) -> int:
    require(len(digits) <= 18, "syntax", "a JSON integer is too long for a count or an index")
    return int(digits)


def fields(value: Any, name: str, keys: str) -> list[Any]:
    """The values of an object that has exactly these keys."""
    wanted = keys.split()
    require(type(value) is dict, "shape", f"{name} must be an object")
    if value.keys() != set(wanted):
        missing = [key for key in wanted if key not in value]
        unknown = [key for key in value if key not in wanted]
        fault = f"lacks {missing[0]!a}" if missing else f"has the unknown key {unknown[0]!a:.40}"
        raise Rejected("shape", f"{name} {fault}")
    return [value[key] for key in wanted]


def only(value: object, name: str, key: str) -> Any:
    return fields(value, name, key)[0]


def has(value: object, key: str) -> bool:
    return type(value) is dict and key in value


def items(value: Any, name: str, length: int | None = None) -> list[Any]:
    require(type(value) is list, "shape", f"{name} must be a list")
    require(length in (None, len(value)), "shape", f"{name} must have {length} entries, not {len(value)}")
    spend(1 + len(value))
    return list(value)


def some(values: list[T], name: str) -> list[T]:
    require(values, "shape", f"{name} must not be empty")
    return values


def index(value: Any, name: str, count: int) -> int:
    require(type(value) is int and 0 <= value < count, "shape", f"{name} must be a JSON integer from 0 to {count - 1}")
    return int(value)


def number(value: Any, name: str) -> Fraction:
    """Read "p" or "p/q". Decimal converts integers of any length, which int does not."""
    match = RATIONAL.fullmatch(value) if type(value) is str else None
    if match is None:
        raise Rejected("number", f'{name} must be a rational in a string, such as "-3/4"')
    spend(4, 4 * len(value))
    return Fraction(int(Decimal(match[1])), int(Decimal(match[2] or 1)))


def decimal(value: Any, name: str) -> Fraction:
    match = DECIMAL.fullmatch(value) if type(value) is str else None
    if match is None:
        raise Rejected("number", f'{name} must be a decimal in a string, such as "0.25" or "2.5e-9"')
    spend(4, 4 * (len(value) + abs(int(match[1] or 0))))
    return Fraction(Decimal(value))


def vector(value: object, name: str, length: int | None = None) -> Vector:
    return [number(entry, f"each entry of {name}") for entry in items(value, name, length)]


def matrix(value: object, name: str, columns: int | None = None) -> Matrix:
    """Rows of one length, which the first row sets unless it is given."""
    rows = items(value, name)
    if columns is None:
        columns = len(some(items(some(rows, name)[0], f"a row of {name}"), f"a row of {name}"))
    return [vector(row, f"row {i} of {name}", columns) for i, row in enumerate(rows)]


def weights(value: Any, name: str, length: int) -> Weights:
    """Read a vector written as {"position": "entry"}."""
    fits = type(value) is dict and all(type(k) is str and POSITION.fullmatch(k) and int(k) < length for k in value)
    require(fits, "shape", f"{name} must be an object whose keys are positions below {length}")
    return {int(key): number(entry, f"each entry of {name}") for key, entry in value.items()}


def optional(read: Callable[[Any, str], T], value: object, name: str) -> T | None:
    return None if value is None else read(value, name)


def text(value: Fraction) -> str:
    """Write a rational of any length."""
    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}".removesuffix("/1")
