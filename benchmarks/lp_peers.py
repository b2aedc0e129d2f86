"""Other exact LP solvers.

SoPlex and QSopt_ex are timed on their solve call alone, through their C libraries, since their commands report times
only to 10 ms. That happens in a child process, because QSopt_ex replaces GMP's allocator.

Each Python package maximises objective·x with rows·x ≤ side and x ≥ 0, from Python numbers to a Fraction, and also
returns the seconds of its solve call.
"""

import ctypes
import ctypes.util
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

from exactbandits.arithmetic.matrices import dot, over_common_denominator
from exactbandits.arithmetic.numbers import rational, rational_text


def timed(call, *arguments):
    start = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - start, result


def cost_of(program):
    return [-c for c in program.objective] if program.maximize else program.objective


def run_library(name, programs, repeats):
    """Return the peer's total seconds and each least cost (None where there is none), or None if it is missing."""
    if LIBRARIES[name][0] is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job").write_bytes(pickle.dumps((name, programs, repeats)))
        subprocess.run([sys.executable, "-m", __name__, folder], check=True, capture_output=True)
        return pickle.loads(Path(folder, "result").read_bytes())


def _best_runs(solve, programs, repeats):
    runs = [min((solve(program) for _ in range(repeats)), key=lambda run: run[0]) for program in programs]
    return sum(seconds for seconds, _ in runs), [value for _, value in runs]


def _cddlib(objective, rows, side):
    from cdd import LPObjType, gmp

    width = len(objective)
    array = [[b, *[-a for a in row]] for row, b in zip(rows, side, strict=True)]
    array += [[0] * (j + 1) + [1] + [0] * (width - j - 1) for j in range(width)]
    problem = gmp.linprog_from_array([*array, [0, *objective]], LPObjType.MAX)
    seconds, _ = timed(gmp.linprog_solve, problem)
    return seconds, problem.obj_value


def _ppl(objective, rows, side):
    import ppl

    # PPL takes only integers. Each of our programs is all ints or all Fractions, so one entry tells.
    whole = type(objective[0]) is int
    problem = ppl.MIP_Problem(len(objective))
    for j in range(len(objective)):
        problem.add_constraint(ppl.Variable(j) >= 0)
    for row, b in zip(rows, side, strict=True):
        if not whole:
            *row, b = over_common_denominator([*row, b])[0]
        problem.add_constraint(ppl.Linear_Expression(row, 0) <= b)
    cost, scale = (objective, 1) if whole else over_common_denominator(objective)
    problem.set_objective_function(ppl.Linear_Expression(cost, 0))
    seconds, _ = timed(problem.solve)
    value = problem.optimal_value()
    return seconds, Fraction(int(value.numerator), int(value.denominator) * scale)


def _mps(program):
    """Write the program for peers that read p/q, with a fresh name for everything."""
    rows, sides, ranges, bounds = [], [], [], []
    columns = [[f" x{j} cost {rational_text(c)}"] for j, c in enumerate(cost_of(program))]
    for i, (row, (lower, upper)) in enumerate(zip(program.sparse_rows, program.row_bounds, strict=True)):
        rows.append(f" {'E' if lower == upper else 'L' if lower is None else 'G'} r{i}")
        sides.append(f" side r{i} {rational_text(upper if lower is None else lower)}")
        if None not in (lower, upper) and lower != upper:
            ranges.append(f" range r{i} {rational_text(upper - lower)}")
        for j, entry in row.items():
            columns[j].append(f" x{j} r{i} {rational_text(entry)}")
    for j, (lower, upper) in enumerate(program.bounds):
        if lower != 0:
            bounds.append(f" MI bound x{j}" if lower is None else f" LO bound x{j} {rational_text(lower)}")
        if upper is not None:
            bounds.append(f" UP bound x{j} {rational_text(upper)}")
    entries = [line for column in columns for line in column]
    lines = ["ROWS", " N cost", *rows, "COLUMNS", *entries, "RHS", *sides, "RANGES", *ranges, "BOUNDS", *bounds]
    # The padding keeps SoPlex from reading short lines by fixed columns.
    return "\n".join(
        ["NAME program", *(line.replace(" ", " " * 13) if line[:2] == " x" else line for line in lines), "ENDATA\n"]
    )


def _soplex(library, path, program):
    library.SoPlex_create.restype = ctypes.c_void_p
    library.SoPlex_getPrimalRationalString.restype = ctypes.c_char_p
    solver = ctypes.c_void_p(library.SoPlex_create())
    library.SoPlex_setIntParam(solver, 9, 0)  # silent
    library.SoPlex_setRational(solver)
    library.SoPlex_readInstanceFile(solver, path)
    seconds, status = timed(library.SoPlex_optimize, solver)
    value = None
    if status == 1:
        point = library.SoPlex_getPrimalRationalString(solver, len(program.objective))
        value = dot(cost_of(program), [rational(x) for x in point.decode().split()])
    library.SoPlex_free(solver)
    return seconds, value


def _qsopt_ex(library, path, _):
    library.QSexactStart()
    library.mpq_QSread_prob.restype = ctypes.c_void_p
    problem, status = ctypes.c_void_p(library.mpq_QSread_prob(path, b"MPS")), ctypes.c_int()
    # Its primal simplex, which its command uses by default.
    seconds, _ = timed(library.QSexact_solver, problem, None, None, None, 1, ctypes.byref(status))
    value = None
    if status.value == 1:
        number = ctypes.create_string_buffer(64)
        library.__gmpq_init(number)
        library.mpq_QSget_objval(problem, number)
        library.__gmpq_get_str.restype = ctypes.c_char_p
        value = Fraction(library.__gmpq_get_str(None, 10, number).decode())
    library.mpq_QSfree_prob(problem)
    return seconds, value


def _soplex_library():
    command = shutil.which("soplex")
    beside = list(Path(command).resolve().parents[1].glob("lib/libsoplexshared.*")) if command else []
    return str(beside[0]) if beside else ctypes.util.find_library("soplexshared")


PACKAGES = {"pycddlib": ("cdd", _cddlib), "PPL": ("ppl", _ppl)}
LIBRARIES = {"SoPlex": (_soplex_library(), _soplex), "QSopt_ex": (ctypes.util.find_library("qsopt_ex"), _qsopt_ex)}


def _work_in_child(folder):
    name, programs, repeats = pickle.loads((folder / "job").read_bytes())
    location, call = LIBRARIES[name]
    library, path = ctypes.CDLL(location), folder / "program.mps"

    def solve(program):
        path.write_text(_mps(program))
        return call(library, bytes(path), program)

    (folder / "result").write_bytes(pickle.dumps(_best_runs(solve, programs, repeats)))


if __name__ == "__main__":
    _work_in_child(Path(sys.argv[1]))
