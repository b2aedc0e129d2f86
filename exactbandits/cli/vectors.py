"""The `vectors` command."""

import json

import click

from exactbandits.cli.output import json_option
from exactbandits.testing.vectors import frozen_vectors


@click.command("vectors")
@json_option
def command(as_json: bool) -> None:
    """Print test vectors for floating-point code: hard inputs as hex floats, with their right answers.

    The output is always JSON, indented unless --json is given. A version of the vectors never changes.
    """
    click.echo(json.dumps(frozen_vectors(), indent=None if as_json else 1))
