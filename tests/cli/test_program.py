"""What all commands share: file names, pipes, terminals and Ctrl-C."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import exactbandits as eb
from exactbandits.parallel import progress
from proofs_checks.cli import main as proofs_checks

EXAMPLES = Path(__file__).parents[2] / "examples"
PROGRAM = [sys.executable, "-c", "from exactbandits.cli.main import run; run()"]
ROUNDS = "--horizon 5 --seed 1"

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, pipes and links")


@pytest.fixture(autouse=True)
def among_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("indices policies.csv --certificate", "policies.csv"),
        ("sine slice.json --certificate", "./slice.json"),
        ("parameters square.json --certificate", "../examples/square.json"),
        ("lp diet.mps --certificate", "diet.mps"),
        (f"simulate exp4 policies.csv --means 0,1,1 {ROUNDS} --csv", "policies.csv"),
        (f"simulate exp4 slice.json --losses policies.csv {ROUNDS} --csv", "policies.csv"),
        (f"simulate game-ucb policies.csv {ROUNDS} --csv", "policies.csv"),
        (f"simulate iucb square.json --truth 0 {ROUNDS} --csv", "square.json"),
    ],
)
def test_an_output_never_replaces_an_input(cli, command, file):
    result = cli(*command.split(), file)
    assert (result.exit_code, "would overwrite" in result.stderr) == (2, True)
    assert Path(file).read_bytes() == (EXAMPLES / file).read_bytes()


@posix
def test_nor_through_a_link(cli):
    Path("link").symlink_to("slice.json")
    assert cli("sine", "slice.json", "--certificate", "link").exit_code == 2


def test_nor_another_output_or_a_file_of_claims(cli):
    assert cli("sine", "slice.json", "--certificate", "a.svg", "--plot", "a.svg").exit_code == 2
    assert CliRunner().invoke(proofs_checks, "run conjecture.py --markdown conjecture.py").exit_code == 2


def test_one_file_may_be_read_twice(cli):
    assert cli("simulate", "exp4", "policies.csv", "--losses=policies.csv", "--horizon=3", "--seed=1").exit_code == 0


@pytest.mark.parametrize("name", [".", "", "missing/file", "long" * 100])
def test_an_output_that_cannot_be_written(cli, name):
    result = cli(*f"simulate ucb --means 0,1 {ROUNDS} --csv".split(), name)
    assert (result.exit_code, f"{name}: cannot be written" in result.stderr) == (2, True)


def test_an_error_and_its_remedy_are_one_line(cli):
    Path("counts.csv").write_text("1,2\n3,4\n")
    assert "sum to 3, not 1. To divide" in cli("indices", "counts.csv").stderr


@pytest.mark.parametrize("option", ["--budget=nan", "--timeout=nan", "--timeout=0"])
def test_seconds_must_be_a_positive_number(option):
    assert CliRunner().invoke(proofs_checks, ["run", "conjecture.py", option]).exit_code == 2


def test_a_file_of_claims_that_exits_is_no_success():
    Path("exits.py").write_text("raise SystemExit(0)")
    assert CliRunner().invoke(proofs_checks, ["run", "exits.py"]).exit_code == 2


@pytest.mark.parametrize("command", ["verify", "export --to lean"])
def test_a_check_that_gives_up_is_no_rejection(cli, command):
    cli("lp", "diet.mps", "--certificate", "diet.json")
    assert cli(*command.split(), "diet.json", "--steps", 0).exit_code == 3


@posix
def test_a_closed_pipe_is_silent_and_no_rejection():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "sine", "slice.json"], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*PROGRAM, "sine", "slice.json"], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_a_terminal_without_utf8():
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    done = subprocess.run([*PROGRAM, "sine", "slice.json"], env=environment, capture_output=True, check=True)
    assert rb"2/11 \u2248 0.181818" in done.stdout


def test_an_example_is_saved_as_utf8_on_any_terminal():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*PROGRAM, "example", "epsilon-uniform"], env=environment, capture_output=True, check=True)
    assert "ε" in done.stdout.decode()


@posix
def test_closed_streams_leave_the_exit_status():
    assert subprocess.run(["sh", "-c", '"$@" >&- 2>&-', "sh", *PROGRAM, "sine", "missing"], check=False).returncode == 2


def test_an_interrupted_campaign_counts_the_claims_that_it_never_tried(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("proofs_checks.campaigns.call_isolated", interrupt)
    result = CliRunner().invoke(proofs_checks, "run conjecture.py")
    assert (result.exit_code, "s-star" in result.stdout, "not tried: 1." in result.stdout) == (130, False, True)


@posix
def test_ctrl_c_ends_a_command_without_a_traceback():
    os.mkfifo("slow.json")
    start = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {PROGRAM[2]}"
    command = [*PROGRAM[:2], start, "sine", "slow.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process, open("slow.json", "w"):  # opens once it is read
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (-signal.SIGINT, b"")


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_progress_only_on_a_terminal(monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "_DELAY", 0)
    with eb.showing_progress():
        assert eb.bandit_from_json(json.loads(Path("hyperplanes.json").read_text())).parameters().S < 1
        assert eb.read_cdd("cut-cube.ine").vertices
    labels = ["credal sets", "previsions", "sines", "sine, by vertex", "norms", "gap", "enumeration"]
    assert [label for label in labels if label in screen.getvalue()] == (labels if is_terminal else [])
