"""Lean and z3 accept the exports of true claims, and refuse those of false ones."""

import json
import re
import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st

from exactbandits.certificates.certify import certify
from exactbandits.certificates.export import export
from exactbandits.certificates.lean import to_lean
from exactbandits.certificates.programs import certify_game
from exactbandits.certificates.restate import results
from exactbandits.certificates.smtlib import to_smtlib
from exactbandits.checker.rejection import MAX_STEPS, budget
from exactbandits.lp.program import LinearProgram
from exactbandits.testing.strategies.credal import bandits
from exactbandits.testing.strategies.policies import policy_sets
from exactbandits.testing.strategies.programs import linear_programs, payoff_matrices

HERE = Path(__file__).parent
NAMES = ["lp-optimal", "lp-infeasible", "lp-unbounded", "game", "distance", "prevision", "indices", "parameters"]
STORED = {name: json.loads((HERE / "valid" / f"{name}.json").read_text()) for name in NAMES}
CORNERS = [
    LinearProgram([], constant="-1/2"),
    LinearProgram([0], at_most=([[0]], ["-1/2"])),
    LinearProgram([1, 1], bounds=[(0, 1), (2, 1)]),
    LinearProgram(["-1/3", 2], bounds=(None, None), maximize=True),
    LinearProgram.from_ranges(
        [-1, "2/3"], [[1, -1], [0, 0], [-1, -2]], [(0, 0), (-1, 0), (-5, 0)], (-2, 7), constant=4
    ),
]


def restated(certificate):
    with budget(MAX_STEPS):
        return results(certificate)


def falsified(name, **claim):
    return restated(STORED[name] | {"claim": STORED[name]["claim"] | claim})


FALSE = [
    *(falsified("lp-optimal", value=str(Fraction(4, 5) + Fraction(sign, 10**30))) for sign in (1, -1)),
    falsified("game", value="1/4"),
    falsified("distance", distance="3"),
    falsified("prevision", lower_prevision="0"),
    falsified("indices", S_star="1/2"),
    falsified("parameters", gap="1/3"),
    falsified("parameters", gap="2/3"),
]


def answer(text):
    solver = z3.Solver()
    solver.from_string(text)
    return solver.check()


@pytest.mark.parametrize("certificate", [*STORED.values(), *map(certify, CORNERS)])
def test_z3_proves_the_export(certificate):
    assert answer(export(certificate, "smtlib").text) == z3.unsat


@given(st.one_of(linear_programs(), policy_sets(), bandits()).map(certify) | payoff_matrices().map(certify_game))
def test_z3_proves_generated_exports(certificate):
    assert answer(export(certificate, "smtlib").text) == z3.unsat


@pytest.mark.parametrize("claims", [*FALSE, falsified("parameters", optimal_arms=[0, 0, 1])])
def test_z3_refutes_a_falsified_export(claims):
    assert answer(to_smtlib(claims)) == z3.sat


@pytest.mark.skipif(not shutil.which("lean"), reason="Lean 4 is not on the path")
def test_lean_proves_the_true_exports_and_no_false_one(tmp_path):
    """One file holds them all, each in a namespace, since Lean takes a while to start and to check the machinery."""
    true = [restated(certificate) for certificate in (*STORED.values(), *map(certify, CORNERS))]
    false = [replace(claims, statements=[s for s in claims.statements if s.attained][-1:]) for claims in FALSE]
    text, owners = to_lean(true[0]), []
    assert not re.search(r"sorry|native_decide|axiom|import", text)
    text += "#print axioms program.bound\n"
    for i, claims in enumerate(true[1:] + false, 1):
        owners.append((text.count("\n"), i))
        body = re.split(r"## Results -/|unusedVariables false", to_lean(claims))[-1]
        text += f"namespace Export{i}\n{body}\nend Export{i}\n"
    (tmp_path / "all.lean").write_text(text, encoding="utf-8")
    done = subprocess.run(["lean", "all.lean"], cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=600)
    lines = map(int, re.findall(r"all\.lean:(\d+):\d+: (?:error|warning)", done.stdout))
    failed = {max([i for start, i in owners if start < line], default=0) for line in lines}
    assert failed == set(range(len(true), len(true) + len(false))), done.stdout
    assert "depends on axioms: [propext, Classical.choice, Quot.sound]" in done.stdout


@pytest.mark.parametrize("to", ["lean", "smtlib"])
def test_the_command_says_what_it_leaves_out(to, cli):
    result = cli("export", HERE / "valid" / "indices.json", "--to", to)
    assert result.exit_code == 0
    assert result.stdout == export(STORED["indices"], to).text
    assert "does not cover D*" in result.stderr
    assert "does not cover D*" in result.stdout


@pytest.mark.parametrize(
    ("file", "status", "says"),
    [
        ("valid/sine.json", 2, "cannot cover a sine"),
        ("invalid/lp.bound.json", 1, "lp.bound"),
        ("invalid/syntax.json", 1, "syntax"),
        ("absent.json", 2, "cannot be read"),
    ],
)
def test_the_command_prints_no_file_when_it_refuses(file, status, says, cli):
    result = cli("export", HERE / file, "--to", "lean")
    assert (result.exit_code, result.stdout) == (status, "")
    assert says in result.stderr
