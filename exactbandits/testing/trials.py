"""Calling a function under test on one input, and judging what comes back."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from exactbandits.arithmetic.errors import BadInput
from exactbandits.parallel.isolation import Crashed, Isolated, TimedOut
from exactbandits.testing.comparison import NO_ERROR, Error, Tolerance, computed_array, worst_error
from exactbandits.testing.floats import FloatFormat, exact_array, rounded_array
from exactbandits.testing.signatures import Arguments, passed_arguments
from exactbandits.testing.tasks import Task


@dataclass(frozen=True)
class Trial:
    """One call. `actual` and `expected` are floats, lists of them or a status; `actual` is None if there was none."""

    arguments: Arguments
    actual: Any
    expected: Any
    error: Error


class Subject:
    """A function under test, in a process of its own. It is called once on each input. Close it after use."""

    def __init__(
        self, function: Callable[..., Any], task: Task, form: FloatFormat, tolerance: Tolerance, seconds: float | None
    ) -> None:
        if not callable(function):
            raise BadInput(f"the function under test comes first, and {function!r} is not callable")
        if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds <= 10**6):
            raise BadInput(f"seconds is {seconds!r}, but must be None, or positive and at most a million")
        self.function, self.task, self.form, self.tolerance, self.seconds = function, task, form, tolerance, seconds
        self.trials: dict[Arguments, Trial] = {}
        self._isolated = Isolated(self._computed)
        self._slowest, self._has_hung = 0.0, False

    def close(self) -> None:
        self._isolated.close()

    def trial(self, arguments: Arguments) -> Trial:
        """Try an input. Once one has hung, others get ten times the slowest answer, lest hangs take all day."""
        if arguments not in self.trials:
            limit = self.seconds
            if limit is not None and self._has_hung:
                limit = min(limit, max(limit / 100, 10 * self._slowest))
            self.trials[arguments] = self._attempt(arguments, limit)
        return self.trials[arguments]

    def patient_trial(self, arguments: Arguments) -> Trial:
        """Try an input afresh, with the whole time limit."""
        return self._attempt(arguments, self.seconds)

    def _attempt(self, arguments: Arguments, seconds: float | None) -> Trial:
        answer = self.task.answer(arguments)
        truth = answer if isinstance(answer, str) else exact_array(answer)
        rounded = truth if isinstance(truth, str) else rounded_array(truth, self.form)
        start = time.perf_counter()
        try:
            actual = self._isolated.call(arguments, seconds)
        except Crashed as failure:
            self._has_hung |= isinstance(failure, TimedOut)
            actual = Error("hang" if isinstance(failure, TimedOut) else "crash", str(failure))
        else:
            self._slowest = max(self._slowest, time.perf_counter() - start)
        if isinstance(actual, Error):
            return Trial(arguments, None, _plain(rounded), actual)
        return Trial(arguments, _plain(actual), _plain(rounded), self._judge(actual, truth, rounded))

    def _computed(self, arguments: Arguments) -> np.ndarray | str | Error:
        with warnings.catch_warnings(action="ignore"):
            result = self.function(*passed_arguments(self.task.parameters, arguments, self.form))
        try:
            return str(result) if isinstance(result, str) else computed_array(result, self.form)
        except BadInput as error:
            return Error("malformed", str(error))

    def _judge(self, actual: np.ndarray | str, truth: Any, rounded: Any) -> Error:
        if isinstance(actual, str) or isinstance(truth, str):
            is_right = type(actual) is type(truth) and actual == truth
            return NO_ERROR if is_right else Error("status", f"{_plain(actual)!r} should be {_plain(rounded)!r}")
        paired, places = self.task.pairing(actual, rounded)
        return worst_error(paired, truth[places], rounded[places], self.form, self.tolerance)


def _plain(value: np.ndarray | str) -> Any:
    return value if isinstance(value, str) else value.tolist()
