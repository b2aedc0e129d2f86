import json
import sys
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction as F

import flint
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import exactbandits as eb
from exactbandits.testing.strategies import credal, geometry, policies, programs
from proofs_checks import Control, at_most, check, claim, equal
from proofs_checks.cli import main
from proofs_checks.instances import decode, encode

HEADER = """
import os, time
from hypothesis import strategies as st
from proofs_checks import *
numbers = {"n": st.integers(0, 10**6)}

@claim("true", "n ≤ n + 1", numbers, control=Control("n ≤ n - 1", step=-1))
def true(n, step=1):
    print("chatter")
    return at_most(n, n + step)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Write claims to a file in a fresh folder, and give a function that runs the command there."""
    monkeypatch.chdir(tmp_path)

    def invoke(*args, source=""):
        path = tmp_path / "claims.py"
        if not path.exists():
            path.write_text(HEADER + source, encoding="utf-8")
        return CliRunner().invoke(main, [*args, str(path)], catch_exceptions=False)

    return invoke


def reports(result):
    return {report["id"]: report for report in json.loads(result.stdout)["claims"]}


def verdict(sides, **options):
    return check(claim("id", "statement", {"n": st.integers(0, 9)}, **options)(sides))


def test_verdicts():
    assert verdict(lambda n: at_most(n, 9)).verdict == "held"
    assert verdict(lambda n: at_most(n, 9), partial="one step").verdict == "partial"
    assert verdict(lambda n: n < 9).verdict == "refuted"
    assert verdict(lambda n: None).verdict == "vacuous"
    assert verdict(lambda n: at_most(n, float("inf"))).verdict == "vacuous"
    assert verdict(lambda n: equal(eb.Real.from_ball(flint.arb.pi), eb.pi)).verdict == "undecided"


def test_a_control_that_survives_fails_the_claim():
    report = verdict(lambda n, cap=10: at_most(n, cap), control=Control("still true", cap=9))
    assert (report.verdict, report.control_refuted, report.as_expected) == ("held", False, False)


def test_instances_are_counted_once_and_the_tightest_is_kept():
    report = verdict(lambda n: at_most(n, 12, informative=n % 2 == 0), pinned=[{"n": 8}])
    assert (report.instances, report.informative) == (10, 5)
    found = {margin["measure"]: (margin["value"], margin["instance"]) for margin in report.tightest}
    assert found == {"slack": ("4", {"n": 8}), "ratio": ("3/2", {"n": 8})}


def test_a_float_cannot_decide():
    with pytest.raises(eb.BadInput, match="float"):
        verdict(lambda n: at_most(n**0.5, 9))


def test_a_refutation_is_shrunk_saved_and_replayed(run, tmp_path):
    result = run(
        "run", "--json", "--workers=1", source='false = claim("../false", "n < 777", numbers)(lambda n: less(n, 777))'
    )
    assert result.exit_code == 1
    assert reports(result)["../false"]["counterexample"]["instance"] == {"n": 777}
    [saved] = (tmp_path / "counterexamples").iterdir()
    replayed = run("replay", str(saved))
    assert (replayed.exit_code, "n = 777" in replayed.stdout) == (1, True)
    saved.write_text(saved.read_text().replace('"n": 777', '"n": 776'))
    assert run("replay", str(saved)).exit_code == 0
    saved.write_text(saved.read_text().replace('"n": 776', '"n": {"os": ["x"]}'))
    assert run("replay", str(saved)).exit_code == 2


def test_a_counterexample_of_format_1_still_opens(tmp_path):
    rows = [{"tuple": [{"Fraction": mass} for mass in row]} for row in (["1", "0"], ["0", "1"])]
    instance = {"policies": {"PolicySet": [{"tuple": rows}]}, "delta": {"Fraction": "1/4"}, "horizon": 1, "seed": 0}
    stored = {"format": "proofs-checks-counterexample/1", "id": "eldowa.hellinger-kl/as-printed", "instance": instance}
    (tmp_path / "old.json").write_text(json.dumps(stored))
    result = CliRunner().invoke(main, ["replay", str(tmp_path / "old.json"), "--json"], catch_exceptions=False)
    assert json.loads(result.stdout)["verdict"] == "refuted"


@pytest.mark.skipif(sys.platform == "win32", reason="isolation needs fork")
def test_one_bad_claim_does_not_stop_the_others(run):
    source = """
raises = claim("raises", "", numbers)(lambda n: 1 // 0)
dies = claim("dies", "", numbers)(lambda n: os._exit(7))
hangs = claim("hangs", "", numbers)(lambda n: time.sleep(100))
"""
    result = run("run", "--json", "--workers=1", "--timeout=2", source=source)
    found = reports(result)
    assert (result.exit_code, found["true"]["verdict"]) == (1, "held")
    for id, cause in {"raises": "ZeroDivisionError", "dies": "exit status 7", "hangs": "no answer in 2 s"}.items():
        assert (found[id]["verdict"], cause in found[id]["reason"]) == ("undecided", True)


def test_a_seed_gives_the_same_report_on_any_workers(run):
    alone, pooled, other = (
        run("run", "--json", "--examples=100", *options)
        for options in (["--workers=1"], ["--workers=2"], ["--workers=1", "--seed=1"])
    )
    assert reports(alone) == reports(pooled) != reports(other)


def test_a_dask_cluster_gives_the_same_report(run):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = run("run", "--json", "--examples=100", f"--scheduler={cluster.scheduler_address}")
    assert reports(remote) == reports(run("run", "--json", "--examples=100", "--workers=1"))


def test_a_campaign_resumes_from_a_torn_journal(run, tmp_path):
    options = ["run", "--json", "--workers=1", "--examples=120", "--journal=journal"]
    whole = reports(run(*options))
    journal = tmp_path / "journal"
    lines = journal.read_text().splitlines()
    journal.write_text("\n".join([*lines[:2], lines[2][:40]]))
    assert reports(run(*options)) == whole
    assert len(journal.read_text().splitlines()) == 5  # the header, one batch kept, one torn and two done again
    assert run(*options, "--seed=1").exit_code == 2


def test_a_budget_keeps_drawing(run):
    assert reports(run("run", "--json", "--workers=1", "--budget=3"))["true"]["instances"] > 40


def test_markdown_and_bad_targets(run, tmp_path):
    assert run("run", "--markdown=report.md").exit_code == 0
    assert "evidence, not proof" in (tmp_path / "report.md").read_text(encoding="utf-8")
    assert run("run", "nothing-like-this").exit_code == run("run", "missing.py").exit_code == 2


@dataclass(frozen=True)
class Pair:
    first: F
    rest: object


@given(
    st.one_of(
        policies.policy_sets(),
        programs.linear_programs(),
        geometry.subspaces(),
        geometry.flats(),
        geometry.polyhedra(),
        credal.slices(),
        credal.bandits(),
        st.builds(Pair, st.fractions(), st.just({(1, 2): [{3}, None, 0.1, Decimal("0.5"), "text"]})),
    )
)
def test_instances_survive_storage(value):
    stored = json.loads(json.dumps(encode(value)))
    restored = decode(stored, globals())
    assert type(restored) is type(value)
    assert encode(restored) == stored
