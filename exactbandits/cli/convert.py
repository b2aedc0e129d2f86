"""The `convert` command."""

import click

from exactbandits.arithmetic.errors import located
from exactbandits.arithmetic.numbers import Matrix, rational_text
from exactbandits.cli.output import emit, output_options
from exactbandits.cli.program import INPUT
from exactbandits.formats.cdd import format_cdd, read_cdd
from exactbandits.geometry.polyhedron import Polyhedron

_MEANINGS = {"facets": ", as b a… with b + a·x ≥ 0", "equations": ", as b a… with b + a·x = 0"}


@click.command("convert")
@click.argument("file", type=INPUT)
@click.option("--to", type=click.Choice(["ine", "ext"]), help="Print one minimal description, as a cdd file.")
@output_options
def command(file: str, to: str | None, as_json: bool, digits: int) -> None:
    """Give both minimal descriptions of the polyhedron in FILE, an .ine or .ext file of cdd or lrs."""
    if to and as_json:
        raise click.UsageError("--to and --json ask for different formats. Give one of them.")
    polyhedron = read_cdd(file)
    with located(file):
        if to:
            click.echo(format_cdd(polyhedron, "H" if to == "ine" else "V"), nl=False)
            return
        _ = polyhedron.facets  # These give the vertices at no cost, so they come first.
        parts = {key: getattr(polyhedron, key) for key in ("vertices", "rays", "lines", "facets", "equations")}
    report = parts | {"dimension": polyhedron.dimension}
    emit(report, lambda: _for_people(polyhedron, parts), as_json, digits)


def _for_people(polyhedron: Polyhedron, parts: dict[str, Matrix]) -> str:
    if polyhedron.is_empty:
        return f"The polyhedron in Q^{polyhedron.ambient} is empty."
    kind = "A polytope" if polyhedron.is_bounded else "An unbounded polyhedron"
    blocks = [f"{kind} of dimension {polyhedron.dimension} in Q^{polyhedron.ambient}."]
    blocks += [f"{key} ({len(rows)}){_MEANINGS.get(key, '')}\n{_aligned(rows)}" for key, rows in parts.items() if rows]
    return "\n\n".join(blocks)


def _aligned(rows: Matrix) -> str:
    # A general table takes far longer to lay out than the rows take to compute.
    cells = [list(map(rational_text, row)) for row in rows]
    widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)]
    return "\n".join("".join(map(str.rjust, row, widths)) for row in cells)
