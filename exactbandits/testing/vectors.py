"""Test vectors that any language can read."""

from fractions import Fraction
from typing import Any

from exactbandits.arithmetic.decimals import to_decimal
from exactbandits.arithmetic.numbers import rational_text
from exactbandits.arithmetic.real import Real
from exactbandits.testing.floats import float_format
from exactbandits.testing.frozen import FROZEN, VERSION
from exactbandits.testing.tasks import TASKS, Task

_DIGITS = 40


def frozen_vectors() -> dict[str, Any]:
    """Return the vectors as JSON values.

    Every number in them is exact or correctly rounded, so none depends on the platform or on how it was computed.

    >>> frozen_vectors()["tasks"]["game_value"]["cases"][0]["answer"]
    {'float64': '0x1.999999999999ap-3', 'decimal': '2.000000000000000000000000000000000000000e-1', 'exact': '1/5'}
    """
    return {"format": "exactbandits-vectors", "version": VERSION, "tasks": {n: _task(TASKS[n]) for n in FROZEN}}


def _task(task: Task) -> dict[str, Any]:
    cases = [
        {
            "name": name,
            "input": dict(zip(task.names, _input(arguments), strict=True)),
            "answer": _answer(task.answer(arguments)),
        }
        for name, arguments in FROZEN[task.name].items()
    ]
    return {"definition": task.definition, "normalized": list(task.normalized), "cases": cases}


def _input(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_input, value))
    return value.hex() if isinstance(value, float) else value


def _answer(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_answer, value))
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return dict.fromkeys(["float64", "decimal", "exact"], str(value))
    return {
        "float64": float_format("float64").round(value).hex(),
        "decimal": _nearest_decimal(Real(value)),
        # Whether a Real is known to be rational could change from one release to the next.
        "exact": rational_text(value) if isinstance(value, Fraction) else None,
    }


def _nearest_decimal(value: Real, digits: int = _DIGITS + 10) -> str:
    lower, upper = (to_decimal(end, _DIGITS) for end in value.bounds(digits))
    if lower != upper:
        return _nearest_decimal(value, 2 * digits)
    return f"{lower:.{_DIGITS - 1}e}" if lower else "0"
