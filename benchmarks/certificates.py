"""Sizes of certificates, and the time that the stand-alone checker takes on them."""

import json
import random
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from benchmarks.harness import Row, best_time, duration, require_agreement, third_party_folder
from exactbandits.certificates.certify import certify
from exactbandits.checker.verdict import verify
from exactbandits.experts.policies import PolicySet
from exactbandits.formats.instances import read_bandit, read_slice
from exactbandits.formats.mps import read_mps
from exactbandits.formats.policies import read_policies
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.families import square
from exactbandits.imprecise.trees import game_bandit
from exactbandits.lp.program import LinearProgram

INPUTS = Path(__file__).parent.parent / "tests" / "cases" / "inputs"


def rows(seed: int) -> Iterator[Row]:
    for name, subject in subjects(random.Random(seed)):
        start = time.perf_counter()
        text = json.dumps(certify(subject))
        making = time.perf_counter() - start
        seconds, verdict = best_time(lambda text=text: verify(json.loads(text)))
        require_agreement(name, verdict.valid, True)
        yield Row(
            f"Check {name}", seconds, note=f"{len(text) / 1000:,.1f} kB; solved and certified in {duration(making)}"
        )


def subjects(rng: random.Random) -> Iterator[tuple[str, Any]]:
    yield "the indices of policies-tall.csv", read_policies(INPUTS / "policies-tall.csv")
    yield "the indices of 100 policies on 100 arms", PolicySet(_integers(rng, 100, 100, 1, 999), normalize=True)
    yield "the sine of slice-5.json, 11 outcomes", read_slice(INPUTS / "slice-5.json")
    yield "a sine, 14 outcomes and 6 equations", _slice(rng, Outcomes.simplex(14), 6)
    body = Outcomes([[1, *point] for point in _integers(rng, 14, 5, -5, 5)], [1, 0, 0, 0, 0, 0])
    yield "a sine, 14 points in dimension 5 and 3 equations", _slice(rng, body, 3)
    yield "the parameters of bandit-polytope.json", read_bandit(INPUTS / "bandit-polytope.json")
    yield "the parameters of Example 3.5, 5×5 grid", square(4)
    yield "the parameters of Example 3.5, 11×11 grid", square(10)
    for size in 3, 4:
        games = [[[Fraction(x, 10) for x in row] for row in _integers(rng, size, size, -9, 9)] for _ in range(8)]
        bandit = game_bandit(games)
        yield f"the parameters of eight {size}×{size} games, D_W = {bandit.D_W}", bandit
    a, (b, c) = _integers(rng, 100, 100, 1, 99), _integers(rng, 2, 100, 1000, 9999)
    yield "a dense 100×100 linear program", LinearProgram(c, at_most=(a, b), maximize=True)
    if folder := third_party_folder():
        yield "Netlib's e226", read_mps(folder / "e226.mps")


def _integers(rng: random.Random, height: int, width: int, low: int, high: int) -> list[list[int]]:
    return [[rng.randint(low, high) for _ in range(width)] for _ in range(height)]


def _slice(rng: random.Random, outcomes: Outcomes, count: int) -> Slice:
    """Random equations, shifted by multiples of μ to vanish at the mean of the listed points."""
    equations = []
    for row in _integers(rng, count, outcomes.ambient, -9, 9):
        mean = Fraction(sum(outcomes.values(tuple(map(Fraction, row)))), len(outcomes.points))
        equations.append([entry - mean * mass for entry, mass in zip(row, outcomes.mu, strict=True)])
    return Slice(outcomes, equations)
