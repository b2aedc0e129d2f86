import json
from fractions import Fraction as F

import pytest


@pytest.fixture
def pair(tmp_path):
    (path := tmp_path / "pair.csv").write_text("name,a,b\n\x1b[2Jp,1,0\nq,0.499999,0.499999\n")
    return path


def test_json_has_indices_rates_and_bounds(cli, pair):
    report = json.loads(cli("indices", pair, "--horizon", "1e4", "--digits", 50, "--details", "--json").stdout)
    assert [report[key] for key in ("S", "S_star", "TV", "tv_radius", "normalized_rows")] == [
        "3/2",
        "1",
        "1/2",
        "1/2",
        [1],
    ]
    assert report["D_star"]["closed_form"] == "log(5/4)"
    assert 0 < F(report["D_star"]["upper"]) - F(report["D_star"]["lower"]) < F(1, 10**50)
    assert report["exp4_bound"]["lower"].startswith("117.741")  # √(20000 log 2)
    assert report["osmd_bound"]["lower"].startswith("94.476")  # √(40000 log(5/4))
    assert [bound["theorem"] for bound in report["lower_bounds"]] == ["Eldowa et al., Theorem 6"]


def test_people_get_units_the_rescaled_rows_and_inert_names(cli, pair):
    text = cli("indices", pair, "--details").stdout
    assert "nats" in text and "Divided by their sums" in text and "\\x1b[2Jp" in text


@pytest.mark.parametrize("horizon", ["0", "1.5", "soon"])
def test_a_bad_horizon(cli, pair, horizon):
    result = cli("indices", pair, "--horizon", horizon)
    assert result.exit_code == 2 and "--horizon" in result.stderr
