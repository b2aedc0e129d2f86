"""Calling code that may hang or kill its process, without sharing its fate."""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from typing import BinaryIO, NoReturn, TypeVar

from exactbandits.arithmetic.errors import ExactBanditsError

Result = TypeVar("Result")


class Crashed(ExactBanditsError):
    """An isolated call raised an exception, or its process died."""


class TimedOut(Crashed):
    """An isolated call was stopped at its time limit."""


def call_isolated(work: Callable[[], Result], seconds: float) -> Result:
    """Return `work()`, computed in a forked copy of this process that lives at most `seconds`.

    Where there is no fork, as on Windows, the call is made here and only exceptions are caught.
    """
    is_done, result = _in_child(work, seconds) if hasattr(os, "fork") else _attempt(work)
    if not is_done:
        raise Crashed(result)
    return result  # type: ignore[return-value]


def _attempt(work: Callable[[], object]) -> tuple[bool, object]:
    try:
        return True, work()
    except (Exception, SystemExit) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return False, f"{type(error).__name__}: {error} ({os.path.basename(frame.filename)}, line {frame.lineno})"


def _in_child(work: Callable[[], object], seconds: float) -> tuple[bool, object]:
    reading, writing = os.pipe()
    sys.stdout.flush()
    with open(reading, "rb") as source:
        with open(writing, "wb") as sink:
            if (child := os.fork()) == 0:
                _serve(work, seconds, sink)
        try:
            answer = source.read()
        except BaseException:
            os.kill(child, signal.SIGKILL)
            raise
        finally:
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == -signal.SIGINT:
        raise KeyboardInterrupt
    if status == -signal.SIGALRM:
        raise TimedOut(f"no answer in {seconds:g} s")
    if status != 0 or not answer:
        return False, f"the process died: {signal.strsignal(-status) if status < 0 else f'exit status {status}'}"
    return pickle.loads(answer)  # type: ignore[no-any-return]


def _serve(work: Callable[[], object], seconds: float, sink: BinaryIO) -> NoReturn:
    try:
        # The default actions end the process even inside compiled code, and even if its parent is gone.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        pickle.dump(_attempt(work), sink)
        sink.flush()
        sys.stdout.flush()
        os._exit(0)
    finally:
        os._exit(1)
