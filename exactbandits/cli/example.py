"""The `example` command."""

import shlex
from collections.abc import Mapping, Sequence

import click

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.numbers import quoted, whole_number
from exactbandits.cli.output import emit, json_option
from exactbandits.formats.examples import EXAMPLES, example_file, find_example
from exactbandits.formats.text import table
from exactbandits.imprecise.ball_bandit import BallBandit
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.hull_bandit import HullBandit


@click.command("example")
@click.argument("name", required=False)
@click.argument("settings", nargs=-1, metavar="[KEY=VALUE]...")
@click.option("--hull", is_flag=True, help="Replace listed hypotheses by their whole convex hull.")
@click.option("--grid", metavar="STEPS", help="Replace a polytope of hypotheses by a grid in it.")
@json_option
def command(name: str | None, settings: tuple[str, ...], hull: bool, grid: str | None, as_json: bool) -> None:
    """List the papers' examples, or print one as an input file, with notes on what it encodes.

    In a value, commas part numbers, semicolons part rows, and bars part matrices.
    """
    if name is None:
        if hull or grid is not None:
            raise BadInput("--hull and --grid need the name of an example.")
        _list_examples(as_json)
        return
    example = find_example(name)
    with located(example.name):
        given = _read_settings(settings)
        instance, notes = example.instance(given), example.notes
        title = f"{example.name} {_spelled(example.settings(given))} ({example.source})"
        if hull:
            if not isinstance(instance, Bandit | BallBandit):
                raise BadInput("--hull needs a bandit whose hypotheses are listed.")
            instance, notes = HullBandit.of(instance), f"{notes} This file has the convex hull of those hypotheses."
        if grid is not None:
            if not isinstance(instance, HullBandit):
                raise BadInput("--grid needs a bandit with a polytope of hypotheses.")
            instance = instance.grid(whole_number(grid, "--grid", 1))
            notes += " This file has only a grid in that polytope, and claims only its own values."
    text = example_file(instance, " ".join(title.split()), notes, as_json)
    click.echo(text.encode(), nl=False)  # as bytes, since input files are UTF-8 whatever the locale


def _read_settings(settings: Sequence[str]) -> dict[str, str]:
    given: dict[str, str] = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise BadInput(f"{quoted(setting)} is not KEY=VALUE. Write it without spaces, as in steps=4.")
        if key in given:
            raise BadInput(f"{quoted(key)} is given twice.")
        given[key] = value
    return given


def _spelled(settings: Mapping[str, str]) -> str:
    return " ".join(f"{key}={shlex.quote(value)}" for key, value in settings.items())


def _list_examples(as_json: bool) -> None:
    listing = [
        {"name": e.name, "source": e.source, "command": e.command, "parameters": e.settings({}), "notes": e.notes}
        for e in EXAMPLES
    ]
    rows = [(e.name, e.source, e.command, _spelled(e.settings({}))) for e in EXAMPLES]
    emit({"examples": listing}, lambda: table(rows, ("name", "source", "input for", "parameters")), as_json)
