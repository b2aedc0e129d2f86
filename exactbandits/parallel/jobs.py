"""Mapping jobs over any `concurrent.futures` executor."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.numbers import whole_number

MAX_WORKERS = 1024

Job = TypeVar("Job")
Result = TypeVar("Result")

_JOBS_IN_FLIGHT = 2 * MAX_WORKERS


@contextmanager
def open_executor(workers: int | None = None, scheduler: str | None = None) -> Iterator[Executor | None]:
    """Open a Dask scheduler's executor, or a pool of `workers` processes (by default, one for each core).

    One worker needs no pool, and gives None. Leaving the block stops unfinished work.
    Inside it Ctrl-C raises KeyboardInterrupt, so that the caller can keep what has finished.
    """
    workers = (os.cpu_count() or 1) if workers is None else whole_number(workers, "workers", 1)
    require_within("the number of workers", workers, MAX_WORKERS)
    with _catchable_interrupt():
        if scheduler is not None:
            with _dask_executor(scheduler) as executor:
                yield executor
        elif workers == 1:
            yield None
        else:
            with _process_pool(workers) as executor:
                yield executor


@contextmanager
def _catchable_interrupt() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def _process_pool(workers: int) -> Iterator[Executor]:
    # Forking would copy locks that HiGHS's or the user's threads hold.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        yield pool
    finally:
        for process in list(pool._processes.values()):  # the public terminate_workers needs Python 3.14
            process.terminate()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _dask_executor(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client

        client = Client(scheduler, set_as_default=False)
    except ImportError:
        raise BadInput("a scheduler needs Dask: install exactbandits with its `dask` extra") from None
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot use the Dask scheduler {scheduler!r}: {error}") from None
    with client:
        yield client.get_executor(pure=False)


def map_jobs(
    function: Callable[[Job], Result], jobs: Iterable[Job], executor: Executor | None
) -> Iterator[tuple[int, Result]]:
    """Yield (position, result) as jobs finish. Without an executor they run here, in order."""
    waiting = enumerate(jobs)
    if executor is None:
        yield from ((position, function(job)) for position, job in waiting)
        return
    running: dict[Future[Result], int] = {}
    try:
        while True:
            for position, job in islice(waiting, _JOBS_IN_FLIGHT - len(running)):
                running[executor.submit(function, job)] = position
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        for future in running:
            future.cancel()
