"""The `export` command."""

import click

from exactbandits.arithmetic.errors import located
from exactbandits.certificates.export import WRITERS, CertificateRejected, export
from exactbandits.cli.output import emit, json_option
from exactbandits.cli.verify import reading, steps_option
from exactbandits.formats.text import inert


@click.command("export")
@click.argument("certificate")
@click.option("--to", type=click.Choice(list(WRITERS)), required=True, help="The language of the file.")
@steps_option
@json_option
def command(certificate: str, to: str, steps: int, as_json: bool) -> None:
    """Print the results of CERTIFICATE as a Lean 4 or SMT-LIB file. Standard error says which results it covers."""
    try:
        with reading(certificate), located(certificate):
            written = export(certificate, to, steps)
    except CertificateRejected as rejected:
        click.echo(f"error: {inert(str(rejected))}", err=True)
        raise click.exceptions.Exit(1) from None
    click.echo(written.scope, err=True)
    if as_json:
        emit({"text": written.text, "scope": written.scope}, str, as_json)
    else:
        click.echo(written.text.encode(), nl=False)  # as bytes, since Lean reads UTF-8 whatever the locale
