"""`exactbandits example` prints files that the other commands read."""

import json
from pathlib import Path

import pytest

from exactbandits.formats.examples import EXAMPLES

FOLDER = Path(__file__).parents[2] / "examples"


@pytest.fixture
def result_of(cli, tmp_path):
    def run(command, *arguments):
        printed = cli("example", *arguments).stdout
        path = tmp_path / ("example.json" if printed.startswith("{") else "example.txt")
        path.write_text(printed, encoding="utf-8")
        result = cli(command, path, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_every_example_is_listed_and_read_back(cli, result_of, example):
    [entry] = [
        entry for entry in json.loads(cli("example", "--json").stdout)["examples"] if entry["name"] == example.name
    ]
    spelled = [f"{key}={value}" for key, value in entry["parameters"].items()]
    assert example.name in cli("example").stdout and entry["notes"]
    assert result_of(example.command, example.name) == result_of(example.command, example.name, *spelled)
    assert json.loads(cli("example", example.name, "--json").stdout)


def test_parameters_reach_the_family(result_of):
    assert result_of("indices", "radial", "N=2", "M=2", "V=1")["S_star"] == "1"
    assert result_of("sine", "tilt", "x=1%")["sine"] == "2/101"
    assert result_of("parameters", "game", "payoffs=1,0;0,1|1,1;0,0")["lower_previsions"] == [
        ["1/2", "0"],
        ["1/2", "1"],
    ]


def test_hulls_and_grids(result_of):
    whole = result_of("parameters", "square", "steps=1", "--hull")
    assert (whole["R"], whole["R_bounds"], whole["S"]) == (None, ["3", "4"], "1")
    assert "optimal_arms" not in whole and "lower_previsions" not in whole
    assert result_of("parameters", "arcs", "--hull")["S"] == "1"
    assert len(result_of("parameters", "traffic-lights", "--grid", "2")["optimal_arms"]) == 9


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["sqare"], 2, "Did you mean square?"),
        (["square", "step=2"], 2, "The parameters are steps, reward"),
        (["square", "4"], 2, "KEY=VALUE"),
        (["square", "steps=1", "steps=2"], 2, "twice"),
        (["square", "steps=1.5"], 2, "whole number"),
        (["square", "reward=1,2"], 2, "4 are needed"),
        (["square", "--grid", "2"], 2, "polytope of hypotheses"),
        (["ellsberg", "--hull"], 2, "listed"),
        (["ellsberg", "spread=0.6"], 2, "between 0 and 1/2"),
        (["arcs", "width=0.2"], 2, "tan"),
        (["linear", "arms=1,1;2,2"], 2, "span"),
        (["square", "steps=1e9"], 3, "limit"),
        (["torus", "n=1e9"], 3, "limit"),
        (["cone", "D=1e9"], 3, "limit"),
        (["patient", "--grid", "50"], 3, "limit"),
    ],
)
def test_bad_requests(cli, arguments, status, message):
    result = cli("example", *arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


def test_the_stored_square_is_the_printed_one(cli):
    assert (FOLDER / "square.json").read_text(encoding="utf-8") == cli("example", "square").stdout


@pytest.mark.parametrize(
    ("command", "file", "key", "value"),
    [
        ("sine", "slice.json", "sine", "2/11"),
        ("indices", "policies.csv", "TV", "3/4"),
        ("lp", "prevision.mps", "value", "1/2"),
        ("convert", "intervals.ine", "rays", []),
    ],
)
def test_the_small_files(cli, command, file, key, value):
    assert json.loads(cli(command, FOLDER / file, "--json").stdout)[key] == value


def test_a_parameter_too_long_to_build_on_is_refused(cli):
    assert cli("example", "arcs", "width=1e-100000").exit_code == 3
