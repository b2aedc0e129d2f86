"""Searching for the inputs on which a floating-point function is most wrong."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

from numpy.typing import DTypeLike

from exactbandits.arithmetic.errors import BadInput, located, require_within
from exactbandits.arithmetic.numbers import Number, whole_number
from exactbandits.testing.comparison import Error, Tolerance, largest_sizes
from exactbandits.testing.floats import float_format
from exactbandits.testing.frozen import FROZEN
from exactbandits.testing.kinds import Nonconforming
from exactbandits.testing.reports import Report, finding_of
from exactbandits.testing.signatures import Arguments, read_arguments
from exactbandits.testing.tasks import task_named
from exactbandits.testing.trials import Subject, Trial

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

MAX_EXAMPLES = 1_000_000

_SHRINKING_CALLS = 150
_SHRINKING_HANGS = 25

# A fork must not copy a lock that another check holds, and a search patches Hypothesis for the whole process.
_one_at_a_time = threading.RLock()


def check(
    function: Callable[..., Any],
    task: str,
    *,
    ulps: Number = 0,
    relative: Number = 0,
    absolute: Number = 0,
    dtype: DTypeLike = "float64",
    examples: int = 200,
    seed: int = 0,
    families: Iterable[str] | None = None,
    exact_sums: bool = False,
    seconds: float | None = 10,
) -> Report:
    """Try a function on a task's frozen vectors and on about `examples` generated inputs, and shrink what fails.

    With `families`, only inputs generated from those are tried. `exact_sums` leaves out distributions that need
    normalising. A call that takes more than `seconds` is a hang; with None the function runs in this process, where a
    debugger can follow it.

    >>> distance = lambda p, q: abs(p - q).sum() / 2
    >>> [check(distance, "total_variation", ulps=2, examples=30, exact_sums=x).passed for x in (True, False)]
    [True, False]
    """
    from exactbandits.testing.inputs.families import argument_strategies

    subject = Subject(
        function, task_named(task), float_format(dtype), Tolerance.read(ulps, relative, absolute), seconds
    )
    examples, seed = whole_number(examples, "examples", 1), whole_number(seed, "seed")
    require_within("the number of examples", examples, MAX_EXAMPLES)
    strategies = argument_strategies(subject.task, subject.form, families, exact_sums)
    with _one_at_a_time, closing(subject):
        explorer = _Explorer(subject, -(-examples // len(strategies)), seed)
        for strategy in strategies.values():
            explorer.explore(strategy)
        for arguments in _frozen_inputs(subject) if families is None else ():
            if not (exact_sums and subject.task.needs_normalizing(arguments)):
                subject.trial(arguments)
        return _report(explorer)


def assert_conforms(function: Callable[..., Any], task: str, **options: Any) -> Report:
    """Run `check`, with any of its options, and raise Nonconforming with the report unless every input passes."""
    __tracebackhide__ = True
    report = check(function, task, **options)
    if not report.passed:
        raise Nonconforming(report.summary, tuple(report.counts), report.worst.test)
    return report


def assert_case(
    function: Callable[..., Any],
    task: str,
    inputs: Any,
    *,
    ulps: Number = 0,
    relative: Number = 0,
    absolute: Number = 0,
    dtype: DTypeLike = "float64",
    seconds: float | None = 10,
) -> None:
    """Raise Nonconforming unless a function passes on one input: its arguments in order, or a dict of them by name."""
    __tracebackhide__ = True
    subject = Subject(
        function, task_named(task), float_format(dtype), Tolerance.read(ulps, relative, absolute), seconds
    )
    with _one_at_a_time, closing(subject), located(task):
        trial = subject.trial(read_arguments(subject.task.parameters, inputs, subject.form))
    if not trial.error.is_allowed:
        finding = finding_of(subject, trial)
        raise Nonconforming(f"{task}: {finding}\n  allowed: {subject.tolerance}", (finding.kind,))


def _frozen_inputs(subject: Subject) -> Iterator[Arguments]:
    for arguments in FROZEN[subject.task.name].values():
        with suppress(BadInput):  # a narrower format cannot hold them all
            yield read_arguments(subject.task.parameters, arguments, subject.form)


class _Explorer:
    """Tries generated inputs and remembers their source, so that the same search can be repeated to shrink one."""

    def __init__(self, subject: Subject, examples: int, seed: int) -> None:
        self.subject, self._examples, self._seed = subject, examples, seed
        self._sources: dict[Arguments, SearchStrategy[Arguments]] = {}

    def explore(self, strategy: "SearchStrategy[Arguments]") -> None:
        def record(arguments: Arguments) -> bool:
            self._sources.setdefault(arguments, strategy)
            self.subject.trial(arguments)
            return False

        self._search(strategy, record)

    def shrink(self, trial: Trial) -> Trial:
        """Return the simplest input found that errs in the same way, and by at least half as many ulps."""
        if trial.arguments not in self._sources or not trial.error.ulps:
            return trial
        known, is_hang = self.subject.trials, trial.error.kind == "hang"
        budget = len(known) + (_SHRINKING_HANGS if is_hang else _SHRINKING_CALLS)

        def is_as_bad(arguments: Arguments) -> bool:
            return (arguments in known or len(known) < budget) and _is_like(self.subject.trial(arguments).error, trial)

        found = self._search(self._sources[trial.arguments], is_as_bad)
        if found is None or found == trial.arguments:
            return trial
        shrunk = self.subject.patient_trial(found) if is_hang else known[found]
        return shrunk if _is_like(shrunk.error, trial) else trial

    def _search(
        self, strategy: "SearchStrategy[Arguments]", is_wanted: Callable[[Arguments], bool]
    ) -> Arguments | None:
        from exactbandits.testing.search import search

        return search(strategy, is_wanted, self._examples, self._seed)


def _is_like(error: Error, trial: Trial) -> bool:
    return (error.kind, error.is_allowed) == (trial.error.kind, trial.error.is_allowed) and (
        2 * error.ulps >= trial.error.ulps
    )


def _report(explorer: _Explorer) -> Report:
    subject = explorer.subject
    # The sort is stable, so the hang that comes first is the one that had the whole time limit.
    trials = sorted(subject.trials.values(), key=lambda trial: trial.error.gravity, reverse=True)
    failures = [trial for trial in trials if not trial.error.is_allowed]
    kinds = dict.fromkeys(trial.error.kind for trial in failures)
    gravest = [next(trial for trial in failures if trial.error.kind == kind) for kind in kinds]
    shrunk = [finding_of(subject, explorer.shrink(trial)) for trial in gravest or trials[:1]]
    errors = [trial.error for trial in trials] + [finding.error for finding in shrunk]
    ulps, relative, absolute = largest_sizes(error.largest for error in errors)
    return Report(
        task=subject.task.name,
        allowed=str(subject.tolerance),
        examples=len(trials),
        failures=tuple(finding_of(subject, trial) for trial in failures),
        findings=tuple(shrunk) if failures else (),
        worst=shrunk[0],
        ulps=ulps,
        relative=relative,
        absolute=absolute,
    )
