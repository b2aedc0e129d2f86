import json

import pytest


@pytest.mark.parametrize(
    ("name", "status", "value", "parts"),
    [
        ("tiny-coefficients", "optimal", "1/2", {"point", "duals"}),
        ("no-distribution", "infeasible", None, {"farkas"}),
        ("slow-descent", "unbounded", None, {"point", "ray"}),
    ],
)
def test_every_status_is_a_result(cli, cases, name, status, value, parts):
    path = cases / f"{name}.mps"
    assert json.loads(cli("lp", path, "--json").stdout) == {"status": status, "value": value}
    assert json.loads(cli("lp", path, "--json", "--solution").stdout).keys() == {"status", "value", *parts}
    result = cli("lp", path, "--solution")
    assert result.exit_code == 0 and status in result.stdout


def test_names_stay_text_and_long_values_print(cli, tmp_path):
    path = tmp_path / "long.mps"
    path.write_text("ROWS\n N c\n G r\nCOLUMNS\n \x1b[2J c 1 r 1e-5000\nRHS\n b r 1\nENDATA\n")
    text = cli("lp", path, "--solution").stdout
    assert "\\x1b[2J" in text and "1" + "0" * 5000 in text


def test_bad_files_exit_with_2(cli, tmp_path):
    (tmp_path / "empty.mps").touch()
    for name in "empty.mps", "missing.mps":
        result = cli("lp", tmp_path / name, "--json")
        assert (result.exit_code, result.stdout) == (2, "") and name in result.stderr
