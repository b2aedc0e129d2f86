"""Results as JSON values."""

import dataclasses
import math
import sys
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from exactbandits.arithmetic.numbers import rational_text
from exactbandits.arithmetic.real import Real

_TOO_LONG = 10**sys.int_info.default_max_str_digits


def to_json(value: object, digits: int = 30) -> Any:
    """Spell rationals and infinities as strings, and other reals as proven bounds. Python ints stay integers.

    The exception is an int too long for Python's `json` to write or read, which becomes a string.

    >>> to_json({"S": Fraction(3, 4), "gap": math.inf, "arms": (0, 2)})
    {'S': '3/4', 'gap': 'inf', 'arms': [0, 2]}
    """
    if type(value) is Fraction:
        return rational_text(value)
    if isinstance(value, int) and abs(value) >= _TOO_LONG:
        return rational_text(Fraction(value))
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float) and math.isinf(value):
        return str(value)
    if isinstance(value, Real):
        if value.rational is not None:
            return rational_text(value.rational)
        lower, upper = value.decimal_bounds(digits)
        return {"lower": f"{lower:g}", "upper": f"{upper:g}", "closed_form": value.closed_form}
    if dataclasses.is_dataclass(value):
        return {field.name: to_json(getattr(value, field.name), digits) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: to_json(item, digits) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [to_json(item, digits) for item in value]
    raise TypeError(f"a {type(value).__name__} is not an exact result")
