import hashlib
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest
from literal import float_tasks

from exactbandits.testing import TASKS, exact_answer, frozen_vectors

VERSION_1 = "a768e9a2b2ca03ec9852b8d0c1e00dcd57642b7cac444d45f04dbfac78e6f0d4"


@pytest.fixture(scope="module")
def vectors():
    return json.loads(json.dumps(frozen_vectors()))


def test_the_vectors_never_change(cli, vectors):
    printed = cli("vectors", "--json").stdout
    assert hashlib.sha256(printed.encode("ascii")).hexdigest() == VERSION_1
    assert json.loads(printed) == json.loads(cli("vectors").stdout) == vectors
    assert list(vectors["tasks"]) == list(TASKS)


def test_they_need_no_hypothesis():
    script = "import sys, exactbandits.testing as t; t.frozen_vectors(); sys.exit('hypothesis' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def read(value):
    if isinstance(value, list):
        return list(map(read, value))
    return Fraction(float.fromhex(value)) if isinstance(value, str) else value


@pytest.mark.parametrize("task", TASKS)
def test_answers_agree_with_the_definitions(task, vectors):
    for case in vectors["tasks"][task]["cases"]:
        arguments = {name: read(value) for name, value in case["input"].items()}
        if "history" in arguments:
            arguments["history"] = [(arm, x) for arm, x, repeats in arguments["history"] for _ in range(repeats)]
        with mp.workprec(float_tasks.BITS):
            answer = np.array(getattr(float_tasks, task)(**arguments), object)
        stored = np.array(case["answer"], object)
        assert stored.shape == answer.shape
        for entry, truth in zip(stored.flat, map(float_tasks.as_fraction, answer.flat), strict=True):
            if isinstance(truth, str):
                assert entry == truth, case["name"]
                continue
            assert float.fromhex(entry["float64"]) == float(truth), case["name"]
            if entry["decimal"] not in ("0", "inf"):
                last_place = Fraction(10) ** (int(entry["decimal"].partition("e")[2]) - 39)
                assert abs(Fraction(entry["decimal"]) - truth) <= last_place / 2, case["name"]
            if isinstance(truth, Fraction) and entry["exact"] is not None:
                assert Fraction(entry["exact"]) == truth, case["name"]


def test_answers_agree_with_the_recorded_faults():
    """Those records read their inputs as decimals, so only inputs that floats hold are compared in full."""
    faults = json.loads((Path(__file__).parent.parent / "cases" / "numeric-faults.json").read_text(encoding="utf-8"))
    right = [fault["right"] for fault in faults]
    pairs = [
        (exact_answer("jensen_shannon", [0.5, 0.5, 0], [0.25, 0.75, 5e-324]), right[1]["divergence_nats"]),
        (exact_answer("kl", [0.5, 0.5], [1, 2.0**-1070]), right[2]["nats"]),
        (exact_answer("exp3_replay", 2, 0.5, [(0, 1, 3000)])[1], right[4]["probabilities_to_40_digits"][1]),
        (exact_answer("exp4_estimate", [[1, 0], *[[0, 1]] * 3], [1] * 4, 1, 0.5)[1], right[5]["loss_estimates"][1]),
        (exact_answer("lower_prevision", [1, 0], [[-1e-9, 1e-9]], [0], [], []), right[7]["value"]),
        (exact_answer("game_value", faults[9]["input"]["payoff"]), right[9]["value"]),
    ]
    assert all(abs(ours - Fraction(recorded)) < Fraction(1, 10**36) for ours, recorded in pairs)
