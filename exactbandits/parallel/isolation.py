"""Calling code that may hang or kill its process, without sharing its fate."""

import faulthandler
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

from exactbandits.arithmetic.errors import ExactBanditsError

Argument = TypeVar("Argument")
Result = TypeVar("Result")

_GRACE = 1.0  # seconds after the limit, for a function that has cancelled its process's alarm


class Crashed(ExactBanditsError):
    """An isolated call raised an exception, or its process died."""


class TimedOut(Crashed):
    """An isolated call was stopped at its time limit."""


class _Failure(NamedTuple):
    """Why a call has no result. It is text, since a user's exception need not pickle."""

    reason: str


def call_isolated(work: Callable[[], Result], seconds: float) -> Result:
    """Return `work()`, computed in a forked copy of this process that lives at most `seconds`."""
    isolated: Isolated[None, Result] = Isolated(lambda _: work())
    with closing(isolated):
        return isolated.call(None, seconds)


class Isolated(Generic[Argument, Result]):
    """A function served by a forked copy of this process, which is replaced when it dies. Close it after use.

    Arguments and results must pickle; the function need not.
    """

    def __init__(self, function: Callable[[Argument], Result]) -> None:
        self._function = function
        self._child: tuple[int, Connection] | None = None

    def call(self, argument: Argument, seconds: float | None) -> Result:
        """Return the function's result, or raise Crashed or TimedOut.

        With no time limit, or where there is no fork, as on Windows, the call is made here and only exceptions are
        caught.
        """
        if seconds is None or not hasattr(os, "fork"):
            answer = _attempt(self._function, argument)
        else:
            answer = self._in_child(argument, seconds)
        if isinstance(answer, _Failure):
            raise Crashed(answer.reason)
        return answer

    def close(self) -> None:
        if self._child is not None:
            self._reap(*self._child)

    def _in_child(self, argument: Argument, seconds: float) -> Result | _Failure:
        self._child = child, line = self._child or _fork(self._function)
        is_late = False
        with suppress(EOFError, OSError):
            line.send((argument, seconds))
            is_late = not line.poll(min(seconds + _GRACE, 1e6))
            if not is_late:
                answer: Result | _Failure = line.recv()
                return answer
        status = self._reap(child, line)
        if status == -signal.SIGINT:
            raise KeyboardInterrupt
        if is_late or status == -signal.SIGALRM:
            raise TimedOut(f"no answer in {seconds:g} s")
        return _Failure(f"the process died: {signal.strsignal(-status) if status < 0 else f'exit status {status}'}")

    def _reap(self, child: int, line: Connection) -> int:
        """End the child and return its exit status. One that is already exiting keeps the status that it had."""
        self._child = None
        os.kill(child, signal.SIGKILL)
        line.close()
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _attempt(function: Callable[[Argument], Result], argument: Argument) -> Result | _Failure:
    try:
        return function(argument)
    except (Exception, SystemExit) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return _Failure(f"{type(error).__name__}: {error} ({os.path.basename(frame.filename)}, line {frame.lineno})")


def _fork(function: Callable[[Any], object]) -> tuple[int, Connection]:
    ours, theirs = Pipe()
    sys.stdout.flush()
    if (child := os.fork()) == 0:
        ours.close()
        _serve(function, theirs)
    theirs.close()
    return child, ours


def _serve(function: Callable[[Any], object], line: Connection) -> NoReturn:
    try:
        # The default actions end the process even inside compiled code, and even if its parent is gone.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        faulthandler.disable()
        while True:
            argument, seconds = line.recv()
            signal.setitimer(signal.ITIMER_REAL, seconds)
            answer = _attempt(function, argument)
            signal.setitimer(signal.ITIMER_REAL, 0)
            sys.stdout.flush()
            line.send(answer)
    finally:
        os._exit(1)
