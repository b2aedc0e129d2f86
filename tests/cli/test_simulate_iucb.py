import json

import pytest

from exactbandits.formats.instances import bandit_from_json, bandit_to_json


@pytest.fixture
def iucb(cli, cases):
    return lambda name, *options: cli("simulate", "iucb", cases / f"bandit-{name}.json", "--seed", 1, *options)


def test_a_convex_reward_reports_sums_in_place_of_counts(iucb):
    cycles = json.loads(iucb("convex", "--truth", 1, "--horizon", "1e12", "--json").stdout)["cycles"]
    assert (cycles[0]["length"], cycles[0]["sum"]) == (44969, ["44969/4", "134907/4"])
    assert "counts" not in cycles[0]


@pytest.mark.parametrize("pieces", [[[-1, 1]], [[-1, 1], [-1, 1]]])
def test_a_max_of_one_piece_is_still_convex(cli, cases, tmp_path, pieces):
    bandit = json.loads((cases / "bandit-swapped.json").read_text())
    bandit["arms"][0]["reward"] = {"max": pieces}
    (path := tmp_path / "bandit.json").write_text(json.dumps(bandit_to_json(bandit_from_json(bandit))))
    report = json.loads(cli("simulate", "iucb", path, "--truth", 0, "--horizon", 8, "--seed", 1, "--json").stdout)
    assert (report["cycles"][0]["sum"], report["regret"]) == (["2", "6"], "0")


def test_an_eta_of_zero_keeps_only_what_fits_the_first_outcome(iucb):
    cycles = json.loads(iucb("ties", "--truth", 3, "--horizon", 3, "--eta", 0, "--json").stdout)["cycles"]
    assert [(cycle["length"], cycle["survivors"]) for cycle in cycles] == [(1, [3])] * 3


def test_blocks_record_their_version(iucb):
    report = json.loads(iucb("square", "--truth", 17, "--horizon", "1e9", "--blocks", "--json").stdout)
    assert (report["regret"], report["sampler_version"], report["truth_dropped"]) == ("29120", 1, False)


def test_the_advised_eta_ends_the_first_cycle(iucb):
    text = iucb("square", "--truth", 17, "--horizon", 1000).stdout
    assert "first cycle outlasted the horizon" in text
    assert "vacuous" in text
    eta = text.split("--eta ")[1].strip(".\n")
    assert "outlasted" not in iucb("square", "--truth", 17, "--horizon", 1000, "--eta", eta).stdout


def test_an_emptied_set_is_explained(iucb):
    assert "Every hypothesis was eliminated" in iucb("swapped", "--truth", 1, "--horizon", 500, "--eta", "1/4").stdout


def test_the_truth_may_be_any_point_of_a_polytope(iucb):
    options = "--truth", "1/4,-1/3,1", "--horizon", "1e5", "--nature", "fooling"
    assert json.loads(iucb("linear", *options, "--json").stdout)["truth"] == ["1/4", "-1/3", "1"]
    assert "a polytope with 5 vertices" in iucb("linear", *options).stdout


def test_many_seeds_do_not_depend_on_the_workers(iucb):
    options = "--truth", 17, "--horizon", "1e6", "--blocks", "--runs", 3, "--json", "--workers"
    one, two = (json.loads(iucb("square", *options, workers).stdout) for workers in (1, 2))
    assert one == two
    assert len({run["regret"] for run in one["runs"]}) == 3


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--truth", 25, "--horizon", 10), 2, "only 25"),
        (("--truth", 0, "--horizon", 10, "--eta", "-1"), 2, "at least 0"),
        (("--truth", 17, "--horizon", "1e12"), 3, "--blocks"),
    ],
)
def test_refusals(iucb, options, status, cause):
    result = iucb("square", *options)
    assert (result.exit_code, cause in result.stderr) == (status, True)
