"""The `verify` command."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager

import click

from exactbandits.arithmetic.errors import BadInput
from exactbandits.checker.rejection import MAX_STEPS
from exactbandits.checker.verdict import verify
from exactbandits.cli.output import emit, json_option

steps_option = click.option(
    "--steps", type=click.IntRange(0), default=MAX_STEPS, show_default=True, help="Give up after this much arithmetic."
)


@contextmanager
def reading(file: str) -> Iterator[None]:
    """The checker has no use for this library's errors, and lets those of the system through."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"{file}: cannot be read: {error.strerror}") from None


@click.command("verify")
@click.argument("certificate")
@steps_option
@json_option
def command(certificate: str, steps: int, as_json: bool) -> None:
    """Check CERTIFICATE, and say what it proves or which rule it breaks. A rejection has exit status 1."""
    with reading(certificate):
        verdict = verify(certificate, steps)
    emit(dataclasses.asdict(verdict), lambda: str(verdict), as_json)
    if not verdict:
        raise click.exceptions.Exit(3 if verdict.rule == "limit" else 1)
