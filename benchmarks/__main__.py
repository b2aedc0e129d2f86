"""Run the benchmarks and print Markdown tables: python -m benchmarks [TOPIC...] [--seed S]"""

import importlib

import click

TOPICS = ["lp", "polyhedra", "bandits", "experts", "exp4", "iucb", "continuum", "certificates", "scaling"]
HEADERS = ["Work", "Ours", "Best peer", "Peer ÷ ours", "Target", "Note"]


@click.command()
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
@click.option("--seed", default=0, help="Seed of the inputs.")
def main(topics: tuple[str, ...], seed: int) -> None:
    """Time this library and its peers on the same inputs, checking that the answers agree."""
    for topic in topics or TOPICS:
        module = importlib.import_module(f"benchmarks.{topic}")
        click.echo(f"### {str(module.__doc__).splitlines()[0].rstrip('.')}\n")
        click.echo(f"| {' | '.join(HEADERS)} |\n{'|---' * len(HEADERS)}|")
        for row in module.rows(seed):
            click.echo(f"| {' | '.join(row.cells())} |")
        click.echo()


if __name__ == "__main__":
    main()
