import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from exactbandits import testing

SUITE = """
import math, pytest

def broken(p):
    return math.nan if len(p) == 2 else math.inf

def fail(oracle):
    oracle(broken, "entropy", families="ordinary")

@pytest.mark.parametrize("case", ["listed", "partly", "unlisted"])
def test_ini(oracle, case):
    fail(oracle)

@pytest.mark.oracle_xfail("nan", "infinite")
def test_marked(oracle):
    fail(oracle)

@pytest.mark.oracle_xfail("nan")
def test_mended(oracle):
    assert oracle(lambda p: 0.5, "entropy", absolute=9, families="ordinary").examples <= 12

@pytest.mark.oracle_xfail("nan")
def test_other_failure():
    assert False
"""


def run_pytest(folder, listed):
    (folder / "test_it.py").write_text(SUITE)
    (folder / "pytest.ini").write_text("\n    ".join(["[pytest]\noracle_xfail =", *listed]))
    command = [sys.executable, "-m", "pytest", "-v", "--tb=short", "-p", "exactbandits", "--oracle-examples=12"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_only_the_listed_kinds_are_excused(tmp_path):
    done = run_pytest(tmp_path, ["test_ini[listed]: nan, infinite  # known: upstream", "*::test_ini[part*: nan"])
    assert dict(re.findall(r"^test_it.py::(\S+) (\w+)", done.stdout, re.MULTILINE)) == {
        "test_ini[listed]": "XFAIL",
        "test_ini[partly]": "FAILED",
        "test_ini[unlisted]": "FAILED",
        "test_marked": "XFAIL",
        "test_mended": "XPASS",
        "test_other_failure": "FAILED",
    }
    assert "\ndef test_entropy_nan():\n" in done.stdout


def test_a_misspelt_kind_is_refused(tmp_path):
    done = run_pytest(tmp_path, ["test_ini: nans"])
    assert done.returncode == pytest.ExitCode.USAGE_ERROR and "must list kinds of failure" in done.stderr


def test_the_plugin_imports_nothing_heavy():
    script = "import sys, exactbandits.testing.plugin; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "flint", "hypothesis", "sympy", "highspy"} & set(loaded)


def test_every_public_name_and_strategy_is_offered():
    assert all(getattr(testing, name) is not None for name in testing.__all__)
    defined = [
        node.name
        for path in Path(testing.strategies.__file__).parent.glob("*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
        if "st.composite" in map(ast.unparse, node.decorator_list) or "SearchStrategy" in ast.unparse(node.returns)
    ]
    assert sorted(defined) == sorted(testing.strategies.__all__)
    assert all(callable(getattr(testing.strategies, name)) for name in defined)
