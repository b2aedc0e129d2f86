"""The `exactbandits` command."""

import importlib

import click

from exactbandits.cli.program import Program

# The summaries stand here so that `--help` imports no mathematics.
_COMMANDS = {
    "indices": "S, S*, TV and D* of a set of policies.",
    "parameters": "D_Z, D_W, R, S, C, gap and previsions of an imprecise bandit.",
    "sine": "The sine of a slice of an outcome body.",
    "lp": "Solve a linear program in an MPS file.",
    "convert": "Vertices and facets of a polyhedron in an .ine or .ext file.",
    "example": "List the papers' examples, or print one as an input file.",
    "simulate": "Seeded, exact runs of IUCB, EXP4 and other learners.",
    "verify": "Check a certificate.",
    "export": "Restate a certificate for Lean or an SMT solver.",
    "vectors": "Print test vectors for floating-point code.",
}


class _LazyProgram(Program):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return importlib.import_module(f"exactbandits.cli.{name}").command if name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))


@click.group("exactbandits", cls=_LazyProgram)
@click.version_option(package_name="exactbandits")
def main() -> None:
    """Exact computation for imprecise bandits and bandits with fixed expert advice.

    Exit status: 0 done, 1 certificate rejected, 2 bad input, 3 a limit was reached.
    """


run = main.run
