"""What every command-line program of this project shares: exit statuses, Ctrl-C and progress."""

import os
import signal
import sys
from typing import Any

import click

from exactbandits.arithmetic.errors import ExactBanditsError, LimitReached
from exactbandits.parallel.progress import showing_progress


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

    def run(self) -> None:
        """Run as the process's main program."""
        # Python's own handler would wait for FLINT or HiGHS to return.
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and threads are slow to start
        sys.set_int_max_str_digits(0)  # input has its own limit, and messages may quote any of it
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        self.main(help_option_names=["-h", "--help"])
