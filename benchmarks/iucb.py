"""IUCB on Example 3.5, against the time that numpy takes only to draw raw words."""

import random
import tracemalloc
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from benchmarks.harness import Row, best_time, require_agreement
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.families import square
from exactbandits.imprecise.trees import game_bandit
from exactbandits.simulation.credal import CredalEnvironment
from exactbandits.simulation.iucb_simulation import IUCBRun, simulate_iucb
from exactbandits.simulation.learners.iucb import IUCB
from exactbandits.simulation.loop import simulate

_CHUNK = 50_000  # numpy is fastest when its output stays in the cache


def rows(seed: int) -> Iterator[Row]:
    # Inside the grid, every arm's outcomes are random under every nature.
    truth = random.Random(seed).choice([5 * p + q for p, q in product(range(1, 4), repeat=2)])
    _require_same_run_as_single_rounds(truth, seed)
    for power, words, blocks, target in (8, 8, False, 1 / 3), (12, 9, True, 1):
        seconds, run = best_time(partial(_run, truth, 10**power, seed, blocks), budget=3, repeats=5)
        drawing, _ = best_time(partial(_draw_words, 10**words, seed), budget=3, repeats=5)
        short, long = (_peak_bytes(truth, horizon, seed, blocks) for horizon in (10**7, 10**power))
        memory = f"peak memory {long / 1000:.0f} kB, and {short / 1000:.0f} kB at 10^7 rounds"
        work = f"IUCB, 10^{power} rounds of Example 3.5, {'in blocks' if blocks else 'round by round'}"
        yield Row(work, seconds, {f"numpy drawing 10^{words} words": drawing}, target, f"{_regret(run)}; {memory}")
    yield _game_row(seed)


def _run(truth: int, horizon: int, seed: int, blocks: bool) -> IUCBRun:
    """Start from nothing, so that the time includes the bandit's parameters and the bound."""
    return simulate_iucb(square(), truth, horizon, seed, blocks=blocks)


def _draw_words(count: int, seed: int) -> None:
    generator = np.random.PCG64(seed)
    for _ in range(count // _CHUNK):
        generator.random_raw(_CHUNK)


def _peak_bytes(truth: int, horizon: int, seed: int, blocks: bool) -> int:
    tracemalloc.start()
    _run(truth, horizon, seed, blocks)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def _regret(run: IUCBRun) -> str:
    bound = f"{float(run.bound.value):.3g}{' (vacuous)' if run.bound.vacuous else ''}"
    return f"regret {float(run.regret):.3g} against {bound} ({run.bound.theorem})"


def _require_same_run_as_single_rounds(truth: int, seed: int) -> None:
    bandit = square()
    slow = simulate(IUCB(bandit, eta=3), CredalEnvironment(bandit, truth), 20_000, seed)
    require_agreement("IUCB", simulate_iucb(bandit, truth, 20_000, seed, eta=3).regret, slow.regret)


def _game_row(seed: int) -> Row:
    generator = random.Random(seed)
    games = [[[f"{generator.randint(-4, 4)}/5" for _ in range(3)] for _ in range(3)] for _ in range(8)]

    def work() -> tuple[Bandit, IUCBRun]:
        bandit = game_bandit(games)
        return bandit, simulate_iucb(bandit, 0, 10**12, seed, blocks=True)

    seconds, (bandit, run) = best_time(work)
    return Row(f"IUCB, 10^12 rounds of a 3×3 game, 8 hypotheses, D_W = {bandit.D_W}", seconds, note=_regret(run))
