"""Vertex and facet enumeration, against PPL, Normaliz, lrs and cddlib.

We are timed from Python integers to sorted Fractions. The libraries are timed from Python integers to their own
objects, and the programs on files already written, less the time that they take on a trivial input.
"""

import random
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from importlib.util import find_spec
from itertools import product
from pathlib import Path

from benchmarks.harness import Row, best_time, require_agreement
from exactbandits.arithmetic.matrices import primitive
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.subspace import Subspace

PATIENCE = 3  # Seconds after which a program is stopped, and charged only that much.

Rows = list[list[int]]
Answer = set[tuple[int, ...]]


@dataclass
class Problem:
    """A polytope in cdd's rows: inequalities with equations, or points in full dimension."""

    name: str
    rows: Rows
    equations: Rows = field(default_factory=list)
    points: bool = False

    def solve(self):
        if self.points:
            return Polyhedron.from_generators([row[1:] for row in self.rows]).facets
        return Polyhedron.from_inequalities(self.rows, self.equations).vertices

    def answer(self, found) -> Answer:
        return {primitive(row if self.points else (1, *row)) for row in found}


class Section(Problem):
    """The ℓ1 ball's section by a kernel. The peers get its compact form, x = u − v, and not 2ⁿ inequalities."""

    def __init__(self, kernel: Rows) -> None:
        self.kernel, self.size = kernel, len(kernel[0])
        equations = [[-1] + [1] * 2 * self.size, *([0, *row, *(-x for x in row)] for row in kernel)]
        name = f"ℓ1 section, {self.size} coordinates and {len(kernel)} equations"
        super().__init__(name, orthant(2 * self.size), equations)

    def solve(self):
        return Subspace.kernel(self.kernel).circuits()

    def answer(self, found) -> Answer:
        signed = [[sign * x for x in row] for row in found for sign in (1, -1)]
        lifted = [[max(x, 0) for x in row] + [max(-x, 0) for x in row] for row in signed]
        origins = [row[1:] * 2 for row in orthant(self.size)]
        return {primitive((sum(row), *row)) for row in lifted + origins}


def orthant(size: int) -> Rows:
    return [[0] + [int(i == j) for j in range(size)] for i in range(size)]


def axes(size: int) -> Rows:
    return [[1, *(sign * x for x in row[1:])] for row in orthant(size) for sign in (1, -1)]


def signs(size: int) -> Rows:
    return [[1, *row] for row in product((1, -1), repeat=size)]


def birkhoff(n: int) -> Problem:
    sums = [[-1] + [int(divmod(k, n)[side] == i) for k in range(n * n)] for side in (0, 1) for i in range(n)]
    return Problem(f"Birkhoff polytope {n}×{n}: vertices", orthant(n * n), sums)


def problems(seed: int) -> Iterator[Problem]:
    generator = random.Random(seed)

    def entries(count: int, size: int, bound: int) -> Rows:
        return [[generator.randint(-bound, bound) for _ in range(size)] for _ in range(count)]

    yield Problem("12-cube: vertices", axes(12))
    yield Problem("9-cube: facets", signs(9), points=True)
    yield Problem("Cross-polytope in dimension 9: vertices", signs(9))
    yield Problem("Cross-polytope in dimension 12: facets", axes(12), points=True)
    yield Problem("Cyclic polytope (24, 8): facets", [[t**k for k in range(9)] for t in range(-12, 12)], points=True)
    yield birkhoff(6)
    yield Section(entries(5, 12, 9))
    yield Problem("40 random points in dimension 7: facets", [[1, *row] for row in entries(40, 7, 100)], points=True)
    yield Problem("500 random points in dimension 4: facets", [[1, *row] for row in entries(500, 4, 999)], points=True)
    corners = [[1, *row] for row in generator.sample(list(product((0, 1), repeat=9)), 40)]
    yield Problem("40 random 0/1 points in dimension 9: facets", corners, points=True)
    yield Problem("Random cuts of the 8-cube, 30 rows: vertices", axes(8) + [[20, *row] for row in entries(14, 8, 9)])


def tiny_problems(seed: int) -> list[Problem]:
    """Slices of small simplices through their centres, as credal sets are."""
    generator = random.Random(seed)
    slices = []
    for _ in range(200):
        size = generator.randint(3, 8)
        rows = [[generator.randint(-9, 9) for _ in range(size - 1)] for _ in range(generator.randint(1, size // 2))]
        slices.append(Problem("slice", orthant(size), [[-1] + [1] * size, *([0, *row, -sum(row)] for row in rows)]))
    return slices


def time_ppl(problem: Problem) -> tuple[float, Answer]:
    import ppl

    def solve():
        if problem.points:
            system = ppl.Generator_System()
            for row in problem.rows:
                system.insert(ppl.point(ppl.Linear_Expression(row[1:], 0)))
            return ppl.C_Polyhedron(system).minimized_constraints()
        system = ppl.Constraint_System()
        for row in problem.rows:
            system.insert(ppl.Linear_Expression(row[1:], row[0]) >= 0)
        for row in problem.equations:
            system.insert(ppl.Linear_Expression(row[1:], row[0]) == 0)
        return ppl.C_Polyhedron(system).minimized_generators()

    seconds, found = best_time(solve, repeats=5)
    rows = [(x.inhomogeneous_term() if problem.points else x.divisor(), *x.coefficients()) for x in found]
    return seconds, {primitive(list(map(int, row))) for row in rows}


def time_cddlib(problem: Problem) -> tuple[float, Answer]:
    import cdd.gmp

    def solve():
        kind = cdd.RepType.GENERATOR if problem.points else cdd.RepType.INEQUALITY
        rows = problem.equations + problem.rows
        matrix = cdd.gmp.matrix_from_array(rows, lin_set=range(len(problem.equations)), rep_type=kind)
        return cdd.gmp.copy_output(cdd.gmp.polyhedron_from_matrix(matrix))

    seconds, found = best_time(solve, repeats=5)
    return seconds, set(map(primitive, found.array))


def spelled(rows: Rows) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def run_program(command: list[str], text: str, output: str) -> tuple[float, str | None]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "p.in").write_text(text)
        try:
            seconds, _ = best_time(
                lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=PATIENCE), 0.2
            )
        except subprocess.TimeoutExpired:
            return PATIENCE, None
        return seconds, Path(folder, output).read_text()


def time_lrs(problem: Problem) -> tuple[float, Answer | None]:
    count, rows = len(problem.equations), problem.equations + problem.rows
    linearity = "linearity " + spelled([[count, *range(1, count + 1)]]) if count else ""
    head = f"p\n{'V' if problem.points else 'H'}-representation\n{linearity}begin\n{len(rows)} {len(rows[0])} integer\n"
    seconds, text = run_program(["lrs", "p.in", "p.out"], f"{head}{spelled(rows)}end\n", "p.out")
    if text is None:
        return seconds, None
    lines = text.rpartition("begin")[2].partition("\nend")[0].splitlines()
    return seconds, {primitive(list(map(Fraction, line.split()))) for line in lines if line.strip() and line[0] != "*"}


def time_normaliz(problem: Problem) -> tuple[float, Answer | None]:
    kind, goal = ("cone", "SupportHyperplanes") if problem.points else ("inequalities", "ExtremeRays")
    text = f"amb_space {len(problem.rows[0])}\n{kind} {len(problem.rows)}\n{spelled(problem.rows)}"
    if problem.equations:
        text += f"equations {len(problem.equations)}\n{spelled(problem.equations)}"
    seconds, found = run_program(["normaliz", "-x=1", "p.in"], f"{text}{goal}\n", "p.out")
    if found is None:
        return seconds, None
    heading = "support hyperplanes:\n" if problem.points else "extreme rays:\n"
    lines = found.rpartition(heading)[2].partition("\n\n")[0]
    return seconds, {primitive(list(map(int, line.split()))) for line in lines.splitlines()}


PEERS: dict[str, tuple[Callable[[Problem], tuple[float, Answer | None]], object]] = {
    "PPL": (time_ppl, find_spec("ppl")),
    "Normaliz": (time_normaliz, shutil.which("normaliz")),
    "lrs": (time_lrs, shutil.which("lrs")),
    "cddlib": (time_cddlib, find_spec("cdd")),
}


@cache
def start_up(peer: str) -> float:
    return PEERS[peer][0](Problem("segment", axes(1)))[0] if peer in ("Normaliz", "lrs") else 0


def measure(problem: Problem, peers: tuple[str, ...]) -> tuple[float, dict[str, float | None]]:
    ours, found = best_time(problem.solve, repeats=5)
    times: dict[str, float | None] = dict.fromkeys(peers)
    for peer in peers:
        timer, installed = PEERS[peer]
        if installed:
            seconds, answer = timer(problem)
            times[peer] = max(seconds - start_up(peer), 1e-6)
            if answer is not None:
                require_agreement(f"{problem.name}, {peer}", problem.answer(found), answer)
    return ours, times


def against_cddlib(ours: float, theirs: float | None) -> str:
    if theirs is None:
        return "cddlib is missing"
    return f"{theirs / ours:.1f}× cddlib" + (" (missed 2×)" if theirs < 2 * ours else "")


def rows(seed: int) -> Iterator[Row]:
    pairs = []
    for problem in problems(seed):
        ours, times = measure(problem, tuple(PEERS))
        yield Row(problem.name, ours, times, note=against_cddlib(ours, times.pop("cddlib")))
        if found := [seconds for seconds in times.values() if seconds is not None]:
            pairs.append((ours, min(found)))
    if pairs:
        ours, best = map(statistics.geometric_mean, zip(*pairs, strict=True))
        yield Row("Enumeration: geometric mean of the rows above", ours, {"best of PPL, Normaliz, lrs": best}, 2)
    tiny = [measure(problem, ("PPL", "cddlib")) for problem in tiny_problems(seed)]
    ours = sum(seconds for seconds, _ in tiny)
    totals = {peer: sum(times[peer] for _, times in tiny) if PEERS[peer][1] else None for peer in ("PPL", "cddlib")}
    note = against_cddlib(ours, totals.pop("cddlib"))
    yield Row("200 slices of simplices with 3 to 8 outcomes: vertices", ours, totals, note=note)
