"""Any value at any place of a JSON file gives a result, or one short line that names the file."""

import copy
import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from exactbandits.cli.main import main
from proofs_checks.cli import main as proofs_checks

CONJECTURE = Path(__file__).parents[2] / "examples" / "conjecture.py"
COIN = [[[0, 1], [-1, 0]]]
BET = {"name": "bet", "reward": [-1, 1], "constraints": COIN}
SQUARE = {"vertices": [[1, 0, 0], [1, 1, 0], [1, 0, 1], [1, 1, 1]], "mu": [1, 0, 0]}
DOCUMENTS = [
    ("sine", {"version": 1, "outcomes": {"simplex": 3, "names": ["a", "b", "c"]}, "equations": [[1, 2, -3]]}),
    ("sine", {"outcomes": SQUARE, "equations": [[-1, 2, 1]]}),
    ("sine", {"outcomes": {"ball": 2}, "equations": [[2, 1, -1]]}),
    (
        "parameters",
        {
            "outcomes": {"simplex": 2},
            "arms": [BET, {"reward": {"max": [[1, 0], [0, 1]]}, "constraints": COIN}],
            "hypotheses": [[1, 1], [1, 3]],
            "hypothesis_names": ["fair", "loaded"],
        },
    ),
    ("parameters", {"outcomes": {"simplex": 2}, "arms": [BET], "hypotheses": {"vertices": [[1, 1], [1, 3]]}}),
    ("indices", {"policies": [[1, 0], ["1/2", "1/2"]], "names": ["a", "b"], "arm_names": ["x", "y"]}),
    (
        "replay",
        {
            "format": "proofs-checks-counterexample/1",
            "id": "s-star-twice-tv",
            "instance": {"policies": {"PolicySet": [{"tuple": [[{"Fraction": "1"}, 0], [0, 1]]}]}},
        },
    ),
]
VALUES = ["null", "true", "NaN", "0", "-1", "1e9", "[]", "{}", "[[]]", "[" * 300 + "]" * 300]
VALUES += [r'"\u001b[2J"', r'{"\u001b": 1}', "1e5000", "1e-5000", "[1e5000]", "7" * 5000, f"[{'7' * 5000}]", "1e999999"]


def places(node):
    """Yield (container, key) for every value inside."""
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


def damaged(document, value, choose):
    root = [copy.deepcopy(document)]
    container, key = choose(list(places(root)))
    container[key] = "@"
    return json.dumps(root[0]).replace('"@"', value)


@pytest.mark.parametrize(("command", "document"), DOCUMENTS)
def test_a_wrong_value_anywhere(command, document, tmp_path):
    path, choose, refusals = tmp_path / "input.json", random.Random(0).choice, 0
    program, rest = (proofs_checks, [str(CONJECTURE)]) if command == "replay" else (main, [])
    for value in VALUES * 4:
        path.write_text(damaged(document, value, choose))
        result = CliRunner().invoke(program, [command, str(path), *rest], catch_exceptions=False)
        assert result.exit_code in (0, 2, 3)
        assert "\x1b" not in result.output
        if result.exit_code:
            refusals += 1
            [line] = result.stderr.splitlines()
            assert line.startswith(f"error: {path}: ")
            assert len(line) < len(str(path)) + 400
    assert refusals > len(VALUES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("// a note\n{}", "'// a note'"),
        ('{"outcomes": 1,\n}', "comma"),
        ('{"outcomes": [', "the text ends here"),
    ],
)
def test_a_slip_is_named(cli, tmp_path, text, cause):
    (tmp_path / "slice.json").write_text(text)
    assert cause in cli("sine", tmp_path / "slice.json").stderr


def test_a_short_file_of_long_numbers_is_refused_before_they_are_made(cli, tmp_path):
    path = tmp_path / "slice.json"
    path.write_text(json.dumps({"outcomes": {"simplex": 2000}, "equations": [["1e100000"] * 2000] * 30}))
    result = cli("sine", path)
    assert (result.exit_code, "sum of the exponents" in result.stderr) == (3, True)
