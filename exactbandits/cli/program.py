"""What every command-line program of this project shares: file names, exit statuses, Ctrl-C and progress."""

import io
import os
import signal
import sys
from typing import Any, NoReturn

import click

from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, LimitReached
from exactbandits.parallel.progress import showing_progress

_CLOSED_PIPE = 141  # what a shell reports for a program that SIGPIPE ends


class _FileName(click.types.StringParamType):
    """A file to read or write. An output that has no folder, or would destroy another file, is refused at once."""

    name = "file"

    def __init__(self, is_output: bool) -> None:
        self.is_output = is_output

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if self.is_output and (os.path.isdir(value or ".") or not os.path.isdir(os.path.dirname(value) or ".")):
            raise BadInput(f"{value}: cannot be written: name a file in a folder that exists")
        named = ctx.meta.setdefault("files", []) if ctx else []
        if any((self.is_output or is_output) and _is_same_file(value, other) for other, is_output in named):
            raise BadInput(f"{value}: an output would overwrite this file, which the command names twice")
        named.append((value, self.is_output))
        return value


def _is_same_file(first: str, second: str) -> bool:
    try:
        return os.path.samefile(first, second) and os.path.isfile(first)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


INPUT, OUTPUT = _FileName(is_output=False), _FileName(is_output=True)


class Program(click.Group):
    """A group of commands that reports library errors in a line, with their exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with showing_progress():
                return super().invoke(ctx)
        except (ExactBanditsError, MemoryError) as error:
            from exactbandits.formats.text import inert

            message = "there is not enough memory" if isinstance(error, MemoryError) else str(error)
            click.echo(f"error: {inert(message)}", err=True)
            ctx.exit(3 if isinstance(error, LimitReached | MemoryError) else 2)
        except BrokenPipeError:  # click would exit with 1, which means a rejection
            _stop_writing(_CLOSED_PIPE)

    def run(self) -> None:
        """Run as the process's main program."""
        # Python's own handler would wait for FLINT or HiGHS to return.
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and threads are slow to start
        sys.set_int_max_str_digits(0)  # input has its own limit, and a user's claim may print any result
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            self.main(help_option_names=["-h", "--help"])
        except OSError as error:  # such as standard output on a full disk
            click.echo(f"error: {error}", err=True)
            _stop_writing(2)


def _stop_writing(status: int) -> NoReturn:
    sys.stdout = None  # or Python would try the failed write again as it exits
    sys.exit(status)
