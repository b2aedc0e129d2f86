import csv
import json
import signal
from fractions import Fraction as F

import pytest
import sympy

from exactbandits.cli import simulate_rewards
from exactbandits.simulation.policy_runs import simulate_exp4, simulate_osmd
from exactbandits.simulation.reward_runs import simulate_confidence_ball, simulate_game_ucb, simulate_ucb

ROWS = [[1, 0], [F(1, 2), F(1, 2)]]
SHORT = ("--horizon", "4e1", "--seed", "3")


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text("name,left,right\nsure,1,0\ncoin,1/2,1/2\n")
    (tmp_path / "losses.csv").write_text("right,left\n" + "1,0.25\n0,1\n" * 20)
    return lambda line: cli("simulate", *line.split(), *SHORT)


@pytest.mark.parametrize(
    ("line", "simulate"),
    [
        ("exp4 rows.csv --means 0.25,3/4 --eta 2", lambda: simulate_exp4(ROWS, [0.25, 0.75], 40, 3, 2)),
        ("exp4 rows.csv --losses losses.csv", lambda: simulate_exp4(ROWS, [[0.25, 1], [1, 0]] * 20, 40, 3)),
        ("osmd rows.csv --means 0.25,75%", lambda: simulate_osmd(ROWS, [0.25, 0.75], 40, 3)),
        ("ucb --means -1/2,0", lambda: simulate_ucb([-0.5, 0], 40, 3)),
        ("confidence-ball rows.csv --theta 1,-1", lambda: simulate_confidence_ball(ROWS, [1, -1], 40, 3)),
        ("game-ucb rows.csv", lambda: simulate_game_ucb(ROWS, 40, 3)),
        ("game-ucb rows.csv --opponent 1/3,2/3", lambda: simulate_game_ucb(ROWS, 40, 3, ["1/3", "2/3"])),
    ],
)
def test_each_command_prints_the_librarys_run(run, line, simulate):
    printed, expected = json.loads(run(line + " --json").stdout), simulate()
    assert (F(printed["regret"]), printed["arm_counts"]) == (expected.regret, list(expected.arm_counts))
    assert printed["bound"]["applies"] == expected.bound.applies
    assert f" {expected.regret}" in run(line).stdout.splitlines()[0]


def test_csv_has_each_seeds_curve_exactly_even_when_it_is_irrational(run):
    result = run("exp4 rows.csv --hard 6 --best 1 --runs 2 --workers 1 --checkpoints 0,10 --csv out.csv --json")
    printed = json.loads(result.stdout)
    with open("out.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["seed"], row["round"]) for row in rows] == [(s, t) for s in "34" for t in ("0", "10", "40")]
    for row in rows:
        assert float(sympy.sympify(row["exact_regret"])) == pytest.approx(float(row["regret"]))
    mean = (float(rows[2]["regret"]) + float(rows[5]["regret"])) / 2
    assert F(printed["interval"][0]) < float(printed["mean_regret"]["lower"]) == pytest.approx(mean)


def test_ctrl_c_prints_and_saves_the_finished_runs(run, monkeypatch):
    def interrupted(means, seed, **options):
        if seed == 5:
            signal.raise_signal(signal.SIGINT)
        return simulate_ucb(means, seed=seed, **options)

    monkeypatch.setattr(simulate_rewards, "simulate_ucb", interrupted)
    result = run("ucb --means 0,1 --runs 9 --workers 1 --csv out.csv")
    assert result.exit_code == 130
    assert "2 of 9 runs" in result.stderr
    assert "with confidence 95%" in result.stdout
    with open("out.csv") as file:
        assert len(file.readlines()) == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("exp4 rows.csv", "exactly one of"),
        ("exp4 rows.csv --means 0,1 --hard 6", "exactly one of"),
        ("exp4 rows.csv --means 0,,1", "the mean of arm 1"),
        ("exp4 rows.csv --means 0,1 --best 1", "--hard"),
        ("exp4 rows.csv --hard 5", "Theorem 5 needs"),
        ("exp4 rows.csv --losses rows.csv", "ends after 2 rounds"),
        ("exp4 rows.csv --losses missing.csv", "missing.csv: cannot be read"),
        ("ucb --means 0 --workers 2", "add --runs"),
        ("ucb --means 0 --csv nowhere/out.csv", "a folder that exists"),
        ("game-ucb rows.csv --opponent kind", "best-response, minimax"),
    ],
)
def test_bad_input(run, line, cause):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_messages_about_the_table_of_losses_name_its_own_options(run, tmp_path):
    (tmp_path / "losses.csv").write_text("first,0,1\n" + "2,0,1\n" * 39)
    assert "--losses-" in run("exp4 rows.csv --losses losses.csv").stderr
    assert run("exp4 rows.csv --losses losses.csv --losses-labels").exit_code == 0
