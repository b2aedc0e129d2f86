"""What a conformance check found, as data, as text and as a test."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import accumulate
from typing import Any

from exactbandits.formats.text import inert
from exactbandits.testing.comparison import Error
from exactbandits.testing.signatures import as_lists
from exactbandits.testing.trials import Subject, Trial


@dataclass(frozen=True)
class Finding:
    """An input, with what the function returned, the correctly rounded answer, and a test that repeats the call."""

    inputs: Mapping[str, Any]
    actual: Any
    expected: Any
    error: Error
    test: str

    @property
    def kind(self) -> str:
        return self.error.kind

    def __str__(self) -> str:
        lines = [f"{self.kind}: {inert(self.error.detail)}", *(f"  {k} = {v!r}" for k, v in self.inputs.items())]
        if self.actual is None:
            lines.append(f"  expected {self.expected!r}")
        elif isinstance(self.expected, list):
            lines += [f"  returned {self.actual!r}", f"  expected {self.expected!r}"]
        return "\n".join(lines)


@dataclass(frozen=True)
class Report:
    """The result of `check`.

    `failures` has every input that failed, and `findings` a shrunk one for each kind of failure, both gravest first.
    `worst` is the first finding or, if all passed, the shrunk input with the largest error. `ulps`, `relative` and
    `absolute` are the largest errors of all finite entries.
    """

    task: str
    allowed: str
    examples: int
    failures: tuple[Finding, ...] = field(repr=False)
    findings: tuple[Finding, ...]
    worst: Finding
    ulps: float
    relative: float
    absolute: float

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def counts(self) -> dict[str, int]:
        """The number of inputs that failed in each way."""
        return dict(Counter(failure.kind for failure in self.failures))

    def __bool__(self) -> bool:
        """Make `assert check(...)` mean what it seems to."""
        return self.passed

    def __str__(self) -> str:
        return self.summary if self.passed else f"{self.summary}\n\n{self.worst.test}"

    @property
    def summary(self) -> str:
        if self.passed:
            return f"{self.task}: all {self.examples} inputs pass {self.allowed}; the worst is {self.ulps:.6g} ulps off"
        tally = ", ".join(f"{count} {kind}" for kind, count in self.counts.items())
        heading = f"{self.task}: {len(self.failures)} of {self.examples} inputs fail {self.allowed} ({tally})"
        return "\n\n".join([heading, *map(str, self.findings)])


def finding_of(subject: Subject, trial: Trial) -> Finding:
    inputs = dict(zip(subject.task.names, as_lists(trial.arguments), strict=True))
    return Finding(inputs, trial.actual, trial.expected, trial.error, _test(subject, inputs, trial.error))


def _test(subject: Subject, inputs: Mapping[str, Any], error: Error) -> str:
    name, preamble = _reference(subject.function)
    options = subject.tolerance.keywords()
    if subject.form.name != "float64":
        options.append(f'dtype="{subject.form.name}"')
    if error.kind == "hang" or subject.seconds is None:
        options.append(f"seconds={subject.seconds!r}")
    call = ", ".join([name, f'"{subject.task.name}"', "inputs", *options])
    lines = [
        f"def test_{subject.task.name}_{error.kind}():",
        "    from exactbandits.testing import assert_case",
        *(f"    {line}" for line in preamble),
        "",
        "    inputs = {",
        *(f'        "{key}": {value!r},' for key, value in inputs.items()),
        "    }",
        f"    assert_case({call})",
    ]
    return "\n".join(lines) + "\n"


def _reference(function: Any) -> tuple[str, list[str]]:
    """Return an expression for the function, and the lines that must come before it."""
    module, name = getattr(function, "__module__", None) or "", getattr(function, "__qualname__", "")
    # The outermost package that offers it is the public place.
    homes = accumulate(module.split("."), "{}.{}".format)
    home = next((home for home in homes if _member(home, name) is function), None)
    if home is None:
        return "function", ["function = ...  # the function under test, which has no name to import"]
    is_local = home == "__main__" or home.rpartition(".")[2].startswith("test_")
    return name, [] if is_local else [f"from {home} import {name.partition('.')[0]}"]


def _member(module: str, name: str) -> object:
    return reduce(lambda owner, part: getattr(owner, part, None), name.split("."), sys.modules.get(module))
