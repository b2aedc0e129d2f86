"""Options that settle an ambiguous table."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import click

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.table import Table
from exactbandits.cli.output import Command, with_options
from exactbandits.formats.cells import DECIMAL_MARKS
from exactbandits.formats.tables import read_table


def table_options(prefix: str = "") -> Callable[[Command], Command]:
    """Add `--header`, `--labels` and `--decimal`. A command that reads two tables gives the second's a prefix."""
    options = [
        click.option(
            f"--{prefix}{name}/--{prefix}no-{name}", default=None, help=f"Whether the first {line} holds names."
        )
        for name, line in [("header", "row"), ("labels", "column")]
    ]
    marks = click.Choice(list(DECIMAL_MARKS))
    decimal = click.option(f"--{prefix}decimal", type=marks, help="The decimal mark, if unclear.")
    return lambda command: with_options(command, [*options, decimal])


def policy_options(command: Command) -> Command:
    """Add the options of `read_policies`, passed under the same names."""
    normalize = click.option("--normalize", is_flag=True, help="Divide each policy by its sum.")
    transpose = click.option("--transpose", is_flag=True, help="Each column is a policy.")
    return normalize(transpose(table_options()(command)))


def read_with_options(path: str, key: str, options: Mapping[str, Any], prefix: str = "") -> Table:
    """Read a table as `table_options(prefix)` asks. A message that suggests one of the options has the prefix too."""
    settings = {name: options[(prefix + name).replace("-", "_")] for name in ("header", "labels", "decimal")}
    try:
        return read_table(path, key=key, **settings)
    except BadInput as error:
        raise BadInput(re.sub(r" --(?=header|labels|decimal|no-)", f" --{prefix}", str(error))) from None
