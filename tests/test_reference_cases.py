"""The commands against values from a separate literal implementation, SoPlex, QSopt_ex, PPL and cddlib."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text())


def assert_matches(found, wanted):
    if isinstance(wanted, list):
        for pair in zip(found, wanted, strict=True):
            assert_matches(*pair)
    elif not isinstance(wanted, dict):
        assert (found, type(found)) == (wanted, type(wanted))
    elif "near" in wanted:
        value, lower, upper = map(Fraction, (wanted["near"], found["lower"], found["upper"]))
        assert lower - value / 10**40 <= value <= upper + value / 10**40  # the reference has 45 digits
        assert 0 < upper - lower <= value / 10**29
    elif "count" in wanted:
        assert len(found) == len(set(map(tuple, found))) == wanted["count"]
    elif "rows" in wanted:
        assert sorted(found) == sorted(wanted["rows"])
    else:
        for key, part in wanted.items():
            assert_matches(found[key], part)


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["args"])[:70])
def test_reference_case(case, cli, request, monkeypatch):
    monkeypatch.chdir(FOLDER)
    args = [
        request.getfixturevalue("third_party") / Path(arg).name if arg.startswith("third-party/") else arg
        for arg in case["args"]
    ]
    result = cli(*args, "--json")
    assert result.exit_code == case.get("exit", 0), result.stderr
    assert case.get("says", "") in result.stderr
    if "expect" in case:
        assert_matches(json.loads(result.stdout), case["expect"])
