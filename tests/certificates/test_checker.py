"""The checker on its own: stored certificates, hostile files and its arithmetic."""

import ast
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactbandits.checker
from exactbandits.arithmetic.matrices import rank
from exactbandits.checker import algebra, policies
from exactbandits.checker.rejection import MAX_STEPS, budget
from exactbandits.checker.verdict import KINDS, verify

HERE = Path(__file__).parent
CHECKER = Path(exactbandits.checker.__file__).parent
VALID, INVALID = (sorted((HERE / folder).glob("*.json")) for folder in ("valid", "invalid"))


def stored(name):
    return json.loads((HERE / "valid" / f"{name}.json").read_text())


@pytest.mark.parametrize("path", VALID, ids=lambda path: path.stem)
def test_certificates_of_format_1_stay_valid(path, cli):
    result = cli("verify", path, "--json")
    assert (result.exit_code, json.loads(result.stdout)["valid"]) == (0, True)


@pytest.mark.parametrize("path", INVALID, ids=lambda path: path.stem)
def test_each_rule_rejects_its_bad_certificate(path, cli):
    result = cli("verify", path, "--json")
    report = json.loads(result.stdout)
    assert result.exit_code == (3 if path.stem == "limit" else 1)
    assert (report["valid"], report["rule"], report["proved"]) == (False, path.stem, [])


def test_every_rule_and_kind_has_a_sample_and_is_specified():
    source = "".join(path.read_text(encoding="utf-8") for path in CHECKER.glob("*.py"))
    families = "lp|game|distance|indices|capacity|prevision|sine|bandit|radius|gap"
    rules = set(re.findall(rf'"((?:{families})\.[a-z]+|syntax|format|shape|number|limit|outcomes)"', source))
    specification = (HERE.parent.parent / "docs" / "certificate-format.md").read_text(encoding="utf-8")
    assert rules == {path.stem for path in INVALID} == set(re.findall(r"^\| `([a-z.]+)` \|", specification, re.M))
    assert {stored(path.stem)["kind"] for path in VALID} == set(KINDS)


def test_the_checker_imports_only_itself_and_the_standard_library():
    nodes = [node for path in CHECKER.glob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.level != 1]
    assert {name.split(".")[0] for name in names} <= sys.stdlib_module_names


def test_a_copy_runs_with_nothing_installed(tmp_path):
    shutil.copytree(CHECKER, tmp_path / "a copy.1")

    def run(path):
        return subprocess.run(
            [sys.executable, "-I", "-S", "a copy.1", path], cwd=tmp_path, capture_output=True, text=True
        )

    good, bad, missing = map(run, [HERE / "valid/parameters.json", HERE / "invalid/gap.bound.json", "absent.json"])
    assert (good.returncode, bad.returncode, missing.returncode) == (0, 1, 2)
    assert "R, the largest norm of a hypothesis, is 8/5." in good.stdout
    assert "gap.bound" in bad.stdout
    assert "Traceback" not in missing.stderr


GAME = (HERE / "valid" / "game.json").read_text()


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        pytest.param(b"", "syntax", id="empty"),
        pytest.param(b"\xff\x00\xfe{", "syntax", id="binary"),
        pytest.param(b"[" * 200_000, "syntax", id="deep"),
        pytest.param(b"9" * 10**6, "syntax", id="long integer"),
        pytest.param(b'"game.json"', "shape", id="a string"),
        pytest.param(GAME.replace('"value"', '"value": "7", "value"').encode(), "syntax", id="repeated key"),
        *[
            pytest.param(GAME.replace('"1/5"', spelling).encode(), "number", id=spelling)
            for spelling in [
                '"1e999999999"',
                "1e999999999",
                '"1/0"',
                "NaN",
                '"1/5\\n"',
                '"\\u0661/5"',
                "true",
                '"1_0/50"',
            ]
        ],
        pytest.param(GAME.replace('"1/5"', f'"{"7" * 5 * 10**6}"').encode(), "limit", id="five million digits"),
    ],
)
def test_hostile_files_are_rejected(content, rule, tmp_path):
    (tmp_path / "file").write_bytes(content)
    assert verify(tmp_path / "file").rule == rule


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_resave_the_file(encoding, tmp_path):
    (tmp_path / "file").write_text(json.dumps(json.loads(GAME), indent=2), encoding=encoding, newline="\r\n")
    assert verify(tmp_path / "file")


def test_a_missing_file_is_bad_input_and_not_a_verdict(cli, tmp_path):
    result = cli("verify", tmp_path / "absent.json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "absent.json: cannot be read" in result.stderr


def sine_of_one(equations, inside):
    certificate = stored("sine")
    certificate["problem"] = {
        "outcomes": {"simplex": len(equations[0])},
        "equations": [list(map(str, e)) for e in equations],
    }
    certificate["claim"]["sine"] = "1"
    certificate["evidence"] = {"inside": inside, "attained": None, "cover": {"anchors": [], "choices": []}}
    return certificate


def test_circuits_that_the_evidence_omits_end_the_enumeration_at_once():
    """These equations have more than 10^10 circuits."""
    equations = [[0, *(j**i for j in range(1, 40))] for i in range(1, 21)]
    assert verify(sine_of_one(equations, {"0": "1"}), steps=10**6).rule == "sine.complete"


def test_circuits_that_need_no_evidence_run_into_the_limit():
    """Blocks of two outcomes, all with equal mass, have a nonnegative circuit for each choice from every block."""

    def blocks(count):
        equations = [[(j // 2 == i) - (j // 2 == 0) for j in range(2 * count)] for i in range(1, count)]
        return sine_of_one(equations, {str(2 * i): f"1/{count}" for i in range(count)})

    assert verify(blocks(6), steps=10**5)
    assert verify(blocks(60), steps=10**6).rule == "limit"


def test_threads_have_their_own_steps():
    certificate, allowed = stored("parameters-lines"), [100, MAX_STEPS] * 4
    with ThreadPoolExecutor(4) as pool:
        assert [verdict.rule for verdict in pool.map(verify, [certificate] * 8, allowed)] == ["limit", None] * 4


@given(st.lists(st.lists(st.sampled_from([0, 0, 1, 1, -1, 2, Fraction(-3, 2)]), min_size=7, max_size=7), max_size=5))
def test_circuits_are_the_minimal_dependent_sets_of_columns(rows):
    def dependent(support):
        return rank([[row[j] for j in support] for row in rows]) < len(support)

    supports = [s for size in range(1, 8) for s in combinations(range(7), size) if dependent(s)]
    minimal = [s for s in supports if not any(set(smaller) < set(s) for smaller in supports)]
    with budget(MAX_STEPS):
        found = list(algebra.circuits(rows, 7))
    assert sorted(tuple(sorted(c)) for c in found) == sorted(minimal)
    assert all(sum(row[j] * c[j] for j in c) == 0 for c in found for row in rows)


@given(st.integers(1, 10**40), st.integers(1, 10**40), st.sampled_from([0, 1, 7, 64, 500]))
def test_logarithms_are_enclosed_tightly(top, bottom, bits):
    with budget(MAX_STEPS):
        lower, upper = policies.logarithms()(Fraction(top, bottom), bits)
    with mpmath.workprec(1000):
        assert lower <= mpmath.log(mpmath.mpf(top) / bottom) * 2**bits <= upper
    assert upper - lower <= 140 * (2 * bits + 20)
