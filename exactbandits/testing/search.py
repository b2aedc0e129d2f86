"""Seeded searches through a Hypothesis strategy."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Unsatisfiable
from hypothesis.internal.conjecture import providers
from hypothesis.strategies import SearchStrategy

Instance = TypeVar("Instance")

_patching = threading.RLock()


class _Found(Exception):
    pass


def search(
    strategy: SearchStrategy[Instance],
    is_wanted: Callable[[Instance], bool],
    examples: int,
    seed: int,
    shrink: bool = True,
) -> Instance | None:
    """Try up to `examples` instances, and return the simplest wanted one that shrinking reaches, or None.

    With one version of Hypothesis, a seed always gives the same instances.

    >>> search(hypothesis.strategies.integers(0, 1000), lambda n: n * n > 200, examples=50, seed=0)
    15
    """
    found: list[Instance] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def visit(instance: Instance) -> None:
        if is_wanted(instance):
            found[:] = [instance]
            raise _Found

    # Hypothesis also draws constants from whichever modules are loaded, which would tie a seed to earlier imports.
    no_constants = patch.multiple(providers, _get_local_constants=providers.Constants, CONSTANTS_CACHE={})  # type: ignore[attr-defined]
    with _patching, no_constants, suppress(_Found, Unsatisfiable):
        visit()
    return found[0] if found else None
