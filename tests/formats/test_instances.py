import json
from fractions import Fraction as F

import pytest
from hypothesis import given

from exactbandits.formats.instances import bandit_from_json, bandit_to_json, read_bandit, slice_from_json, slice_to_json
from exactbandits.testing.strategies.credal import bandits, slices

PINNED = {
    "outcomes": {"simplex": 2, "names": ["tails", "heads"]},
    "arms": [
        {"name": "bet", "reward": ["-1", "1"], "constraints": [[["0", "1"], ["-1", "0"]]]},
        {"reward": {"max": [["1/4", "0"], ["0", "1/4"]]}, "constraints": [[["0", "1"], ["-1", "0"]]]},
    ],
    "hypotheses": [["1/2", "1/2"], ["1/4", "3/4"]],
    "hypothesis_names": ["fair", "loaded"],
}


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "instance.json").write_text(json.dumps(data))
        return str(tmp_path / "instance.json")

    return save


def test_the_pinned_sample_reads_and_writes_back():
    bandit = bandit_from_json(PINNED)
    assert bandit.lower_previsions == ((0, F(1, 8)), (F(1, 2), F(3, 16)))
    assert bandit_to_json(bandit) == bandit_to_json(bandit_from_json(PINNED | {"version": 1})) == PINNED


@given(bandits())
def test_bandits_survive_json(bandit):
    again = bandit_from_json(json.loads(json.dumps(bandit_to_json(bandit))))
    assert (again.outcomes, again.hypotheses) == (bandit.outcomes, bandit.hypotheses)
    assert [(a.reward, a.constraints) for a in again.arms] == [(a.reward, a.constraints) for a in bandit.arms]


@given(slices())
def test_slices_survive_json(credal):
    again = slice_from_json(json.loads(json.dumps(slice_to_json(credal))))
    assert (again.outcomes, again.equations) == (credal.outcomes, credal.equations)


def test_balls_and_polytopes_of_hypotheses_survive_json(cases):
    hull = bandit_to_json(read_bandit(cases / "bandit-linear.json"))
    assert bandit_to_json(bandit_from_json(hull)) == hull and len(hull["hypotheses"]["vertices"]) == 4
    ball = {"outcomes": {"ball": 2}, "equations": [["1", "0", "-1/2"]]}
    assert slice_to_json(slice_from_json(ball)) == ball


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hypothesis": []}, "unknown key 'hypothesis': did you mean 'hypotheses'"),
        ({"outcomes": {"simplx": 2}}, "outcomes: unknown key 'simplx'"),
        ({"outcomes": {"vertices": [[1]]}}, "both 'vertices' and 'mu'"),
        ({"outcomes": {"simplex": 2, "ball": 1}}, "either"),
        ({"outcomes": {"simplex": True}}, "True"),
        ({"arms": [{"name": "bet", "rewards": []}]}, "arm 0 ('bet'): unknown key 'rewards'"),
        ({"arms": [{"reward": {"min": []}, "constraints": []}]}, "arm 0: reward: unknown key 'min'"),
        ({"arms": [{"reward": {"max": []}, "constraints": []}]}, "no pieces"),
        ({"arms": [{"reward": [0, "x"], "constraints": []}]}, "arm 0: reward, entry 1"),
        ({"arms": [{"reward": [0, 1], "constraints": [[0, 1]]}]}, "arm 0: constraints[0], row 0 must be a list"),
        ({"arms": [{"name": 3, "reward": [0, 1], "constraints": []}]}, "name must be a string"),
        ({"arms": {}}, "arms must be a list"),
        ({"hypotheses": [[1, 1], [1, -1]]}, "arm 0 ('bet'), hypothesis 1 ('loaded'): the credal set is empty"),
        ({"hypotheses": [[1, 1]]}, "2 names for 1"),
        ({"hypotheses": {"vertices": [[1, 1]]}}, "takes no hypothesis_names"),
        ({"version": 2}, "only version 1"),
    ],
)
def test_bad_files_name_the_place(cli, saved, changes, message):
    result = cli("parameters", saved(PINNED | changes))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "instance.json" in result.stderr and message in result.stderr


def test_parameters_for_people(cli, saved):
    text = cli("parameters", saved(PINNED | {"hypothesis_names": ["fair", "\x1b[2J"]}), "--horizon", "1e12").stdout
    assert "arm 0 ('bet'), hypothesis 0 ('fair') against hypothesis 1" in text
    assert "expected regret at most" in text and "3/16" in text and "\x1b" not in text


def test_parameters_as_json(cli, saved):
    report = json.loads(cli("parameters", saved(PINNED), "--horizon", "1000", "--json").stdout)
    assert (report["gap"], report["attained"]["gap"]["rival"], report["optimal_arms"]) == ("1/2", 1, [1, 0])
    assert [bound["theorem"] for bound in report["bounds"]] == [f"Kosoy, Theorem 6.{n}" for n in (1, 2, 3)]
    assert report["eta"] == report["bounds"][1]["eta"]


def test_a_long_table_is_cut_unless_asked_for(cli, saved):
    path = saved(PINNED | {"hypotheses": [[1, k] for k in range(40)], "hypothesis_names": [f"h{k}" for k in range(40)]})
    assert "and 10 more" in cli("parameters", path).stdout
    assert "\nh39 " in cli("parameters", path, "--all").stdout


def test_sine_names_a_point_that_attains_it(cli, saved):
    path = saved({"outcomes": {"simplex": 3}, "equations": [[0, 1, 2]]})
    assert json.loads(cli("sine", path, "--json").stdout) == {
        "sine": "1/2",
        "point": ["0", "2", "-1"],
        "nearest": ["1", "0", "0"],
    }
    assert "1/2 = 0.5" in cli("sine", path).stdout
