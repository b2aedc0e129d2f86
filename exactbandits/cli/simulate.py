"""The `simulate` commands."""

import importlib

import click

_LEARNERS = {
    "iucb": ("simulate_iucb", "command"),
    "exp4": ("simulate_policies", "exp4"),
    "osmd": ("simulate_policies", "osmd"),
    "ucb": ("simulate_rewards", "ucb"),
    "confidence-ball": ("simulate_rewards", "confidence_ball"),
    "game-ucb": ("simulate_rewards", "game_ucb"),
}


class _Learners(click.Group):
    """Imports only the learner that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_LEARNERS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _LEARNERS:
            return None
        module, attribute = _LEARNERS[name]
        found: click.Command = getattr(importlib.import_module(f"exactbandits.cli.{module}"), attribute)
        return found


@click.group("simulate", cls=_Learners)
def command() -> None:
    """Seeded, exact runs. A seed gives the same run on every platform, with any number of workers."""
