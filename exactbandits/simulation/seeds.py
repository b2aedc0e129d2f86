"""Many runs of one problem, a seed each, on any executor."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import takewhile
from typing import Generic, TypeVar

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.numbers import Number, whole_number
from exactbandits.arithmetic.real import real_sum
from exactbandits.parallel.jobs import map_jobs, open_executor
from exactbandits.parallel.progress import progress
from exactbandits.simulation.intervals import mean_interval, read_confidence
from exactbandits.simulation.loop import Curve, Regret, Run
from exactbandits.simulation.sampling import exact_number

MAX_RUNS = 10**6

AnyRun = TypeVar("AnyRun", bound=Run)


@dataclass(frozen=True, kw_only=True)
class Runs(Displayed, Generic[AnyRun]):
    """The finished runs in order of seed, and what they say about the expected regret.

    Quick runs finish first, which would bias an interrupted batch. So the means and the interval use only
    the `counted` runs before the first missing seed. `interval` is None if the runs state no regret range.
    """

    runs: tuple[AnyRun, ...]
    requested: int
    counted: int
    mean_regret: Regret | None
    mean_curve: Curve
    confidence: Fraction
    interval: tuple[Fraction, Fraction] | None

    @property
    def interrupted(self) -> bool:
        return len(self.runs) < self.requested


def simulate_many(
    simulate: Callable[..., AnyRun],
    runs: int,
    seed: int = 0,
    *,
    confidence: Number = "95%",
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
) -> Runs[AnyRun]:
    """Call `simulate(seed=s)` for `runs` consecutive seeds from `seed`. Ctrl-C returns the finished ones.

    The work goes to `executor`, or to a Dask `scheduler`, or to a pool of `workers` processes (one for each
    core by default). For processes `simulate` must pickle, as a `functools.partial` does, and a script needs
    the usual `if __name__ == "__main__":` guard. The result does not depend on where the work ran.
    """
    runs, seed, level = whole_number(runs, "runs", 1), whole_number(seed, "seed"), read_confidence(confidence)
    require_within("the number of runs", runs, MAX_RUNS)
    finished: dict[int, AnyRun] = {}
    try:
        with ExitStack() as stack:
            pool = executor or stack.enter_context(open_executor(workers, scheduler))
            results = map_jobs(partial(_with_seed, simulate), range(seed, seed + runs), pool)
            finished.update(progress(results, "runs", runs))
    except KeyboardInterrupt:
        pass
    return _summary(finished, runs, level)


def _with_seed(simulate: Callable[..., AnyRun], seed: int) -> AnyRun:
    return simulate(seed=seed)


def _summary(finished: dict[int, AnyRun], requested: int, confidence: Fraction) -> Runs[AnyRun]:
    counted = [finished[position] for position in takewhile(finished.__contains__, range(requested))]
    curve = tuple(
        (points[0][0], exact_number(real_sum(regret for _, regret in points) / len(counted)))
        for points in zip(*(run.curve for run in counted), strict=True)
    )
    extremes = counted[0].regret_range if counted else None
    return Runs(
        runs=tuple(finished[position] for position in sorted(finished)),
        requested=requested,
        counted=len(counted),
        mean_regret=curve[-1][1] if curve else None,
        mean_curve=curve,
        confidence=confidence,
        interval=mean_interval([run.regret for run in counted], *extremes, confidence) if extremes else None,
    )
