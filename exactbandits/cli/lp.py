"""The `lp` command."""

from fractions import Fraction

import click

from exactbandits.arithmetic.errors import located
from exactbandits.cli.output import certificate_option, emit, output_options, save_certificate
from exactbandits.cli.program import INPUT
from exactbandits.formats.mps import read_mps
from exactbandits.formats.text import table
from exactbandits.lp.program import LinearProgram
from exactbandits.lp.solution import Solution


@click.command("lp")
@click.argument("file", type=INPUT)
@click.option(
    "--solution", "in_full", is_flag=True, help="Also give the point and duals, the ray or the Farkas vector."
)
@certificate_option
@output_options
def command(file: str, in_full: bool, certificate: str | None, as_json: bool, digits: int) -> None:
    """Solve the linear program in FILE, in fixed or free MPS. The default is to minimise."""
    program = read_mps(file)
    with located(file):
        solution = program.solve()
    save_certificate(certificate, file, program)
    summary = {"status": solution.status, "value": solution.value if solution.status == "optimal" else None}
    parts = _parts(program, solution) if in_full else {}

    def for_people() -> str:
        tables = [table([row for row in summary.items() if row[1] is not None])]
        tables += [
            table([row for row in part.items() if row[1]], ["", f"{key}, where not 0"]) for key, part in parts.items()
        ]
        return "\n\n".join(tables)

    emit(summary | parts, for_people, as_json, digits)


def _parts(program: LinearProgram, solution: Solution) -> dict[str, dict[str, Fraction]]:
    keys = {"optimal": ["point", "duals"], "unbounded": ["point", "ray"], "infeasible": ["farkas"]}[solution.status]
    names = {"point": program.variable_names, "ray": program.variable_names}
    return {key: dict(zip(names.get(key, program.row_names), getattr(solution, key), strict=True)) for key in keys}
