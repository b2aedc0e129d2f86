"""The `sine` command."""

import click

from exactbandits.arithmetic.errors import located
from exactbandits.cli.output import certificate_option, emit, output_options, save_certificate
from exactbandits.formats.instances import read_slice
from exactbandits.formats.text import show, table

_LABELS = {"sine": "sine", "point": "attained at", "nearest": "nearest point of the slice"}


@click.command("sine")
@click.argument("path", metavar="SLICE.json")
@certificate_option
@output_options
def command(path: str, certificate: str | None, as_json: bool, digits: int) -> None:
    """The sine of a slice relative to its body of outcomes (Kosoy, Definition 6.1), and a point that attains it."""
    credal = read_slice(path)
    with located(path):
        found = credal.sine()
    report = {"sine": found.value} | {key: getattr(found, key, None) for key in ("point", "nearest")}
    save_certificate(certificate, credal)
    rows = [(_LABELS[key], value) for key, value in report.items() if value is not None]
    emit(report, lambda: table((name, show(value, digits)) for name, value in rows), as_json, digits)
