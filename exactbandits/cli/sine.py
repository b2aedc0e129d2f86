"""The `sine` command."""

import click

from exactbandits.arithmetic.errors import located
from exactbandits.cli.output import certificate_option, emit, output_options, save_certificate
from exactbandits.cli.program import INPUT, OUTPUT
from exactbandits.formats.instances import read_slice
from exactbandits.formats.text import show, table
from exactbandits.plots.canvas import save_picture
from exactbandits.plots.credal import plot_credal_set

_LABELS = {"sine": "sine", "point": "attained at", "nearest": "nearest point of the slice"}


@click.command("sine")
@click.argument("path", type=INPUT, metavar="SLICE.json")
@click.option("--plot", type=OUTPUT, help="Draw a slice on three outcomes, as PNG, SVG or PDF.")
@certificate_option
@output_options
def command(path: str, plot: str | None, certificate: str | None, as_json: bool, digits: int) -> None:
    """The sine of a slice relative to its body of outcomes (Kosoy, Definition 6.1), and a point that attains it."""
    credal = read_slice(path)
    with located(path):
        found = credal.sine()
        picture = None if plot is None else plot_credal_set(credal)
    report = {"sine": found.value, "point": found.point, "nearest": found.nearest}
    save_certificate(certificate, path, credal)
    if plot and picture:
        save_picture(picture, plot)
    rows = [(_LABELS[key], value) for key, value in report.items() if value is not None]
    emit(report, lambda: table((name, show(value, digits)) for name, value in rows), as_json, digits)
