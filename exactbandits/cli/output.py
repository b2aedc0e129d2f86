"""Options and printing that the commands share."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import click

from exactbandits.arithmetic.errors import located
from exactbandits.cli.program import OUTPUT
from exactbandits.formats.files import write_text
from exactbandits.formats.results import to_json

Command = TypeVar("Command", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
certificate_option = click.option(
    "--certificate", type=OUTPUT, help="Write a certificate of the result, for `exactbandits verify`."
)


def with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    """Add options to a command. Its help lists them in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def output_options(command: Command) -> Command:
    """Add `--json` and `--digits`, passed as `as_json` and `digits`."""
    digits = click.option("--digits", type=click.IntRange(1), default=30, help="Proven digits of irrational results.")
    return json_option(digits(command))


def emit(report: Mapping[str, object], for_people: Callable[[], str], as_json: bool, digits: int = 30) -> None:
    """Print the exact values in `report` as JSON, or else the text that `for_people` makes."""
    click.echo(json.dumps(to_json(report, digits)) if as_json else for_people())


def save_certificate(path: str | None, source: str, subject: Any, **options: Any) -> None:
    """Write the certificate of `subject`, read from `source`, if `--certificate` named a file."""
    if path is not None:
        from exactbandits.certificates.certify import certify

        with located(source):
            certificate = certify(subject, **options)
        write_text(path, json.dumps(certificate) + "\n")
