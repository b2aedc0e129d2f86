"""Regret curves as CSV."""

from collections.abc import Iterable

from exactbandits.arithmetic.numbers import rational_text
from exactbandits.arithmetic.real import Real
from exactbandits.formats.files import PathLike, write_text
from exactbandits.simulation.loop import Regret, Run


def runs_to_csv(runs: Run | Iterable[Run]) -> str:
    """Return a row for each run and checkpoint.

    `regret` is a decimal of 17 digits, for plotting. `exact_regret` is a fraction, or a formula in sympy's syntax.
    """
    lines = ["seed,round,regret,exact_regret"]
    for run in [runs] if isinstance(runs, Run) else runs:
        lines += [f"{rational_text(run.seed)},{round},{_cells(regret)}" for round, regret in run.curve]
    return "\n".join(lines) + "\n"


def _cells(regret: Regret) -> str:
    value = Real(regret)
    return f'{value.approximation(17)},"{value.closed_form or ""}"'


def write_runs(path: PathLike, runs: Run | Iterable[Run]) -> None:
    """Write `runs_to_csv(runs)` to a file, whole or not at all."""
    write_text(path, runs_to_csv(runs))
