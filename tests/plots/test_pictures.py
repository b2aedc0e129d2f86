from fractions import Fraction as F
from functools import partial

import pytest

import exactbandits as eb
from exactbandits.imprecise.families import square

pytest.importorskip("matplotlib")


def labelled(axes, start):
    [artist] = [artist for artist in axes.get_children() if str(artist.get_label()).startswith(start)]
    return artist


def test_the_regret_curve_and_its_bound_are_drawn():
    simulate = partial(eb.simulate_exp4, [[1, 0], [0, 1]], [0, 1], 500, checkpoints=eb.spread_checkpoints(500))
    run = simulate(seed=1)
    axes = eb.plot_regret(run)
    assert labelled(axes, "regret").get_xydata().tolist() == [[t, float(regret)] for t, regret in run.curve]
    assert labelled(axes, "bound").get_ydata()[0] == float(run.bound.value)
    runs = eb.simulate_many(simulate, 3, workers=1)
    assert labelled(eb.plot_regret(runs), "mean").get_ydata()[-1] == float(runs.mean_regret)


def test_each_confidence_set_is_drawn():
    bandit = square()
    axes = eb.plot_confidence_sets(bandit, eb.simulate_iucb(bandit, 24, 20_000, seed=338, eta=2))
    assert [len(dots.get_offsets()) for dots in axes.collections] == [25, 2, 1]


def test_the_sine_is_drawn_and_names_stay_text(tmp_path):
    outcomes = eb.Outcomes([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [1, 1, 1], names=[r"$\broken{$", "b", "c"])
    axes = eb.plot_credal_set(eb.Slice(outcomes, [[F(-1, 10), F(1, 10), 1]]))
    assert axes.get_title().startswith("sine 2/11")
    assert labelled(axes, "attains").get_ydata()[0] < 0  # below the triangle
    eb.save_picture(axes, tmp_path / "sine.svg")
    assert "broken" in (tmp_path / "sine.svg").read_text()


def test_commands_write_pictures_or_refuse_first(cli, cases, tmp_path):
    run = ["simulate", "iucb", cases / "bandit-linear.json", "--truth=0", "--eta=1", "--horizon=3000", "--seed=1"]
    assert cli(*run, "--plot", tmp_path / "run.png").stdout == cli(*run).stdout
    assert (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")
    refused = cli(*run, "--plot", tmp_path / "run.txt")
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert cli("sine", cases / "slice-3.json", "--plot", tmp_path / "sine.png").exit_code == 2
    assert [path.name for path in tmp_path.iterdir()] == ["run.png"]
