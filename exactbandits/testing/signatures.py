"""The arguments of a task: reading them, passing them to a function, and spelling them.

They are held as nested tuples of Python floats and ints. A history is held as runs (arm, value, repeats).
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from exactbandits.arithmetic.errors import BadInput, located, require_within
from exactbandits.arithmetic.numbers import listed, quoted, whole_number
from exactbandits.testing.floats import FloatFormat, exact, exact_array

MAX_ROUNDS = 100_000

Arguments: TypeAlias = tuple[Any, ...]
History: TypeAlias = tuple[tuple[int, Any, int], ...]


@dataclass(frozen=True)
class Parameter:
    """An array of floats with a letter for each axis. With no axes it is one float."""

    name: str
    axes: str = ""

    def read(self, value: Any, form: FloatFormat, sizes: dict[str, int]) -> Any:
        array = exact_array(value)
        if array.shape == (0,) and len(self.axes) == 2:
            array = array.reshape(0, sizes.get(self.axes[1], 0))
        if array.ndim != len(self.axes):
            raise BadInput(f"it must be {['a number', 'a vector', 'a matrix'][len(self.axes)]}")
        wanted = tuple(map(sizes.setdefault, self.axes, array.shape))
        if array.shape != wanted:
            raise BadInput(f"its shape is {array.shape}, but the other arguments need {wanted}")
        return _floats(array.tolist(), form)

    def passed(self, value: Any, form: FloatFormat, sizes: dict[str, int]) -> Any:
        array = np.array(value, form.name)
        return array.reshape(tuple(map(sizes.setdefault, self.axes, (*array.shape, 0))))[()]


class WholeParameter(Parameter):
    def read(self, value: Any, form: FloatFormat, sizes: dict[str, int]) -> int:
        return whole_number(value, "it")

    def passed(self, value: int, form: FloatFormat, sizes: dict[str, int]) -> int:
        return value


class HistoryParameter(Parameter):
    """A history. The function under test gets a list with one (arm, value) for each round."""

    def read(self, value: Any, form: FloatFormat, sizes: dict[str, int]) -> History:
        runs = [listed(run, "a run") for run in listed(value, "it")]
        if any(len(run) not in (2, 3) for run in runs):
            raise BadInput("each entry must be (arm, value), or (arm, value, repeats)")
        history = tuple(
            (
                whole_number(arm, "an arm"),
                Parameter("value").read(x, form, {}),
                whole_number(rest[0] if rest else 1, "repeats"),
            )
            for arm, x, *rest in runs
        )
        require_within("the number of rounds", sum(repeats for *_, repeats in history), MAX_ROUNDS)
        return history

    def passed(self, value: History, form: FloatFormat, sizes: dict[str, int]) -> list[tuple[int, Any]]:
        number = np.dtype(form.name).type
        return [pull for arm, x, repeats in value for pull in [(arm, number(x))] * repeats]


def _floats(value: Any, form: FloatFormat) -> Any:
    if isinstance(value, list):
        return tuple(_floats(entry, form) for entry in value)
    rounded = form.round(value)
    if not math.isfinite(rounded) or exact(rounded) != value:
        raise BadInput(f"an entry near {rounded!r} is not exactly a finite {form.name}: round it first")
    return rounded


def read_arguments(parameters: Sequence[Parameter], inputs: Any, form: FloatFormat) -> Arguments:
    """Read arguments given in order, or in a mapping by name."""
    names = [parameter.name for parameter in parameters]
    given = inputs if isinstance(inputs, Mapping) else listed(inputs, "the inputs")
    if len(given) != len(names) or (isinstance(given, Mapping) and set(given) != set(names)):
        raise BadInput(f"the inputs must be ({', '.join(names)}), not {quoted(inputs)}")
    arguments, sizes = [], dict[str, int]()
    for position, parameter in enumerate(parameters):
        with located(parameter.name):
            value = given[parameter.name] if isinstance(given, Mapping) else given[position]
            arguments.append(parameter.read(value, form, sizes))
    return tuple(arguments)


def passed_arguments(parameters: Sequence[Parameter], arguments: Arguments, form: FloatFormat) -> Arguments:
    """Make fresh numpy values for a function. A matrix with no rows keeps its width."""
    sizes: dict[str, int] = {}
    return tuple(parameter.passed(value, form, sizes) for parameter, value in zip(parameters, arguments, strict=True))


def as_lists(value: Any) -> Any:
    return [as_lists(entry) for entry in value] if isinstance(value, tuple) else value
