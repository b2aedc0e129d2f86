"""Linear programs.

Our time runs from lists of Python numbers to the value as a Fraction. So does a Python package's.
SoPlex and QSopt_ex are charged for their solve call alone.
The Netlib rows need the folder that EXACTBANDITS_THIRD_PARTY names.
"""

from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from random import Random

from benchmarks.harness import Row, best_time, require_agreement, third_party_folder
from benchmarks.lp_peers import LIBRARIES, PACKAGES, run_library
from exactbandits.formats.mps import read_mps
from exactbandits.lp.games import solve_game
from exactbandits.lp.program import LinearProgram


def rows(seed):
    random = Random(seed)
    for height, width, target in (100, 200, 10), (30, 60, 4):
        yield _program(f"Dense LP {height}×{width}", partial(_packing, *_dense(random, height, width)), target)
    for size, target in (100, 10), (50, 4):
        yield _game(random, size, target)
    yield _distances(random)
    for height, width, count in (2, 3, 50), (5, 8, 50), (10, 20, 20), (30, 60, 1):
        inputs = [_dense(random, height, width) for _ in range(count)]
        yield _against_packages(f"{count} × dense LP {height}×{width}", inputs)
    yield _against_packages("Hilbert LP 20×20", [_hilbert(20)])
    folder = third_party_folder()
    for path in sorted(folder.glob("*.mps")) if folder else []:
        read = read_mps(path)
        parts = read.objective, read.sparse_rows, read.row_bounds, read.bounds, read.maximize
        yield _program(f"Netlib {path.stem}", partial(LinearProgram.from_ranges, *parts), 1)


def _compared(work, ours, programs, target):
    """Time `ours`, which returns the programs' values, and each C library on the programs themselves."""
    ours()
    seconds, values = best_time(ours)
    costs = [value and (-value if program.maximize else value) for program, value in zip(programs, values, strict=True)]
    times = dict.fromkeys(LIBRARIES)
    for name in LIBRARIES:
        if result := run_library(name, programs, repeats=3 if len(programs) <= 50 and seconds < 0.02 else 1):
            times[name], theirs = result
            require_agreement(f"{work}, {name}", costs, theirs)
    return Row(work, seconds, times, target)


def _program(work, build, target):
    def ours():
        solution = build().solve()
        return [solution.value if solution.status == "optimal" else None]

    return _compared(work, ours, [build()], target)


def _against_packages(work, inputs):
    def run(solve):
        return [solve(*parts) for parts in inputs]

    seconds, values = best_time(partial(run, lambda *parts: _packing(*parts).solve().value))
    times, solving = dict.fromkeys(PACKAGES), []
    for name, (module, solve) in PACKAGES.items():
        if find_spec(module):
            times[name], results = best_time(partial(run, solve))
            require_agreement(f"{work}, {name}", values, [value for _, value in results])
            solving.append(sum(min(solve(*parts)[0] for _ in range(3)) for parts in inputs))
    note = f"{min(solving) / seconds:.2f}× if peers are charged only their solve call" if solving else ""
    return Row(f"{work}, against Python packages", seconds, times, 2, note)


def _packing(objective, rows, side):
    return LinearProgram(objective, at_most=(rows, side), maximize=True)


def _dense(random, height, width):
    rows = [[random.randint(1, 1000) for _ in range(width)] for _ in range(height)]
    side = [sum(row) + random.randint(0, 100) for row in rows]
    objective = [sum(column) + random.randint(0, 100 * height) for column in zip(*rows, strict=True)]
    return objective, rows, side


def _hilbert(size):
    rows = [[Fraction(1, i + j + 1) for j in range(size)] for i in range(size)]
    sums = [sum(row) for row in rows]
    return sums, rows, sums


def _game(random, size, target):
    payoff = [[random.randint(-100, 100) for _ in range(size)] for _ in range(size)]
    program = LinearProgram(
        [0] * size + [1],
        at_least=([[*column, -1] for column in zip(*payoff, strict=True)], [0] * size),
        equal=([[1] * size + [0]], [1]),
        bounds=[(0, None)] * size + [(None, None)],
        maximize=True,
    )
    return _compared(f"Game {size}×{size}", lambda: [solve_game(payoff).value], [program], target)


def _distances(random, outcomes=12, equations=5, count=1000):
    """Minimise Σ(u + v) over q + u − v = p, with q in a slice of the simplex through its centre."""
    normals = [[random.randint(-9, 9) for _ in range(outcomes)] for _ in range(equations)]
    normals = [[outcomes * a - sum(row) for a in row] for row in normals]
    rows = [[sign * (j == i) for sign in (1, 1, -1) for j in range(outcomes)] for i in range(outcomes)]
    rows += [row + [0] * 2 * outcomes for row in [*normals, [1] * outcomes]]
    weights = [[random.randint(1, 100) for _ in range(outcomes)] for _ in range(count)]
    sides = [[Fraction(w, sum(point)) for w in point] + [0] * equations + [1] for point in weights]

    def program(side):
        return LinearProgram([0] * outcomes + [1] * 2 * outcomes, equal=(rows, side))

    def ours():
        return [solution.value for solution in program(sides[0]).solve_right_sides(sides)]

    work = f"{count:,} ℓ1 distances to one slice, {outcomes} outcomes"
    return _compared(work, ours, [program(side) for side in sides], 2)
