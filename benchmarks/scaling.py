"""Whole commands, at a usual size and at ten times that."""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bandits import dense_equations
from benchmarks.harness import Row, best_time, duration
from exactbandits import bandit_to_json, to_json
from exactbandits.imprecise.families import square

# A child's peak memory starts at its parent's, so a small go-between starts each command.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def rows(seed: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        _write_inputs(Path(folder), random.Random(seed))
        imports = _measure([sys.executable, "-c", "import numpy, flint"], folder)[0]
        for command in ("--help", "indices tiny.csv --normalize"):
            yield Row(f"`{command}`", _run(command, folder)[0], {"importing numpy and flint": imports})
        iucb = f"simulate iucb bandit-5.json --truth 7 --seed {seed}"
        means = ",".join(f"{k}/20" for k in range(20))
        exp4 = f"simulate exp4 policies-10.csv --normalize --means {means} --seed {seed}"
        for work, command, usual, larger in [
            ("`indices`, 100 policies on 20 arms", "indices policies-{}.csv --normalize", 100, 1000),
            ("The same, certified", "indices policies-{0}.csv --normalize --certificate indices-{0}.json", 100, 1000),
            ("`verify` of that", "verify indices-{}.json", 100, 1000),
            ("`parameters`, 36 hypotheses", "parameters bandit-{}.json", 5, 18),
            ("The same, certified", "parameters bandit-{0}.json --certificate parameters-{0}.json", 5, 18),
            ("`verify` of that", "verify parameters-{}.json", 5, 18),
            ("`sine`, 6 outcomes and 2 equations", "sine slice-{}.json", 6, 60),
            ("`lp`, 30 rows and 60 columns", "lp program-{}.mps", 60, 600),
            ("`convert`, 30 points in dimension 4", "convert points-{}.ext", 30, 300),
            ("EXP4, 10⁴ rounds", f"{exp4} --horizon {{}}", 10**4, 10**5),
            ("IUCB, 10⁷ rounds", f"{iucb} --horizon {{}}", 10**7, 10**8),
            ("IUCB in blocks, 10¹¹ rounds", f"{iucb} --blocks --horizon {{}}", 10**11, 10**12),
        ]:
            (seconds, memory), (more_seconds, more_memory) = (_run(command.format(n), folder) for n in (usual, larger))
            yield Row(work, seconds, note=f"{memory} MiB; at ten times: {duration(more_seconds)}, {more_memory} MiB")


def _run(command: str, folder: str) -> tuple[float, int]:
    return _measure([str(Path(sys.executable).with_name("exactbandits")), *command.split()], folder)


def _measure(arguments: list[str], folder: str) -> tuple[float, int]:
    """Return the least seconds of a few runs, and the peak memory in MiB as Linux reports it."""
    found = []
    call = [sys.executable, "-S", "-c", _MEASURE, *arguments]
    best_time(lambda: found.append(subprocess.check_output(call, cwd=folder).split()), budget=1)
    return min(float(seconds) for seconds, _ in found), int(found[0][1]) // 1024


def _write_inputs(folder: Path, rng: random.Random) -> None:
    def table(count: int, width: int, separator: str, start: str = "") -> str:
        return "\n".join(start + separator.join(str(rng.randint(1, 999)) for _ in range(width)) for _ in range(count))

    files = {"tiny.csv": table(3, 3, ",")} | {f"policies-{n}.csv": table(n, 20, ",") for n in (10, 100, 1000)}
    for steps in (5, 18):
        files[f"bandit-{steps}.json"] = json.dumps(bandit_to_json(square(steps)))
    for n in (6, 60):
        equations = to_json(dense_equations(rng, n, 2))
        files[f"slice-{n}.json"] = json.dumps({"outcomes": {"simplex": n}, "equations": equations})
    for n in (30, 300):
        files[f"points-{n}.ext"] = f"V-representation\nbegin\n{n} 5 integer\n{table(n, 4, ' ', '1 ')}\nend\n"
    for n in (60, 600):
        names = [f"r{i}" for i in range(30)]
        lines = ["NAME covering", "ROWS", " N cost", *(f" G {name}" for name in names), "COLUMNS"]
        lines += [f" x{j} {name} {rng.randint(1, 999)}" for j in range(n) for name in ("cost", *names)]
        files[f"program-{n}.mps"] = "\n".join([*lines, "RHS", *(f" rhs {name} 1" for name in names), "ENDATA\n"])
    for name, text in files.items():
        (folder / name).write_text(text)
