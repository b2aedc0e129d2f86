"""D* against cvxpy with Clarabel, and the indices of 10,000 policies on 100 arms."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, best_time, require_agreement
from exactbandits.experts.policies import PolicySet


def rows(seed: int) -> Iterator[Row]:
    random = np.random.default_rng(seed)
    for N, K in [(5, 5), (20, 10), (50, 20), (200, 50)]:
        counts = random.integers(1, 1000, (N, K)).tolist()
        yield _against_cvxpy(
            f"D* to 30 digits, {N}×{K} fractions", [[Fraction(n, sum(row)) for n in row] for row in counts]
        )
    for N, K in [(5, 5), (200, 50)]:
        yield _against_cvxpy(f"D* to 30 digits, {N}×{K} floats", random.dirichlet(np.ones(K), N).tolist())
    yield from _hard_sets(random)
    yield from _reach(random.dirichlet(np.ones(100), 10_000))


def _against_cvxpy(work: str, table: list[list[Fraction]] | list[list[float]]) -> Row:
    seconds, (lower, _) = best_time(lambda: PolicySet(table).D_star.bounds(30))
    if find_spec("cvxpy") is None:
        return Row(work, seconds, {"cvxpy with Clarabel": None}, 2)
    matrix = np.array(table, dtype=float)
    _clarabel(matrix)  # the first call imports cvxpy
    peer_seconds, estimate = best_time(lambda: _clarabel(matrix))
    require_agreement(work, True, abs(estimate / lower - 1) < 1e-5)
    return Row(work, seconds, {"cvxpy with Clarabel": peer_seconds}, 2, f"its error is {abs(estimate / lower - 1):.0e}")


def _clarabel(matrix: np.ndarray) -> float:
    """Maximise the mutual information, with one exponential cone for each arm."""
    import cvxpy

    mixture = cvxpy.Variable(len(matrix), nonneg=True)
    information = cvxpy.sum(cvxpy.entr(matrix.T @ mixture)) + (matrix * np.log(matrix)).sum(axis=1) @ mixture
    return float(cvxpy.Problem(cvxpy.Maximize(information), [cvxpy.sum(mixture) == 1]).solve(solver="CLARABEL"))


def _hard_sets(random: np.random.Generator) -> Iterator[Row]:
    first, second = (random.integers(1, 1000, (50, 20)).astype(object) for _ in range(2))
    for work, counts, digits in [
        ("D* to 1,000 digits, 50×20", first, 1000),
        ("D* to 30 digits, 50×20, all within 1e-100", first + 10**103, 30),
        ("D* to 30 digits, 100×20, in pairs 1e-20 apart", np.vstack([first, first * 10**20 + second]), 30),
    ]:
        seconds, _ = best_time(lambda c=counts, d=digits: PolicySet(c, normalize=True).D_star.bounds(d))
        yield Row(work, seconds)


def _reach(table: np.ndarray) -> Iterator[Row]:
    def indices() -> tuple[Fraction, tuple[Fraction, Fraction]]:
        policies = PolicySet(table)
        return policies.S_star, policies.D_star.bounds(30)

    work = "Indices of 10,000 policies on 100 arms"
    seconds, (_, bounds) = best_time(indices)
    yield Row(f"{work}, from an array", seconds)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "policies.csv")
        path.write_text("\n".join(",".join(map(repr, row)) for row in table.tolist()))
        command = [Path(sys.executable).with_name("exactbandits"), "indices", path, "--json"]
        seconds, printed = best_time(lambda: subprocess.run(command, capture_output=True, check=True).stdout)
    require_agreement(work, bounds[0], Fraction(json.loads(printed)["D_star"]["lower"]))
    yield Row(f"{work}, command line on a CSV file", seconds)
