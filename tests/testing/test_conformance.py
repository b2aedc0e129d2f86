import math
import os
import pickle
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal import float_tasks
from scipy.special import rel_entr

from exactbandits import BadInput, LimitReached
from exactbandits.testing import (
    TASKS,
    Nonconforming,
    assert_case,
    assert_conforms,
    check,
    correctly_rounded,
    exact,
    exact_answer,
    input_families,
)
from exactbandits.testing.strategies import hard_inputs


def as_fractions(value):
    if isinstance(value, np.ndarray | list | tuple):
        return list(map(as_fractions, value))
    return value if isinstance(value, int) else Fraction(float(value))


def by_definition(task, arguments):
    if task == "capacity":  # its definition is slow, and is left to the test of the vectors
        return exact_answer(task, *arguments)
    with mp.workprec(float_tasks.BITS):
        answer = getattr(float_tasks, task)(*as_fractions(arguments))
    return answer if isinstance(answer, str) else np.frompyfunc(float_tasks.as_fraction, 1, 1)(np.array(answer, object))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("task", TASKS)
def test_a_correctly_rounded_implementation_passes(task, dtype):
    def function(*arguments):
        answer = by_definition(task, arguments)
        return answer if isinstance(answer, str) else correctly_rounded(answer, dtype)

    families = input_families(task)
    report = assert_conforms(function, task, dtype=dtype, examples=3 * len(families), families=families, seconds=60)
    assert report.ulps == 0 and report.examples > len(families)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("task", TASKS)
def test_inputs_are_exactly_representable(task, dtype):
    report = check(lambda *arguments: None, task, dtype=dtype, examples=20, seconds=None)
    assert report.counts == {"malformed": report.examples}
    for failure in report.failures:
        with pytest.raises(Nonconforming, match="None is not a real number"):  # and not BadInput for the inputs
            assert_case(lambda *arguments: None, task, failure.inputs, dtype=dtype, seconds=None)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@given(data=st.data())
def test_distributions_sum_to_one(dtype, data):
    families = set(input_families("capacity")) - {"rounded sums", "subnormal"}
    [policies] = data.draw(hard_inputs("capacity", dtype, sorted(families)))
    assert policies.dtype == dtype and policies.min() >= 0 and all(sum(row) == 1 for row in exact(policies))


@given(hard_inputs("kl", families="subnormal"))
def test_normalising_subnormal_inputs_changes_nothing_that_a_float_shows(pair):
    with mp.workprec(200):
        raw = float_tasks.divergence(*([mp.mpf(x) for x in row.tolist()] for row in pair))
    assert float(raw) == float(exact_answer("kl", *pair))


def test_a_function_that_does_not_normalise_is_not_blamed_for_rounded_sums():
    def raw(p, q):
        return sum(abs(a - b) for a, b in zip(exact(p), exact(q), strict=True)) / 2

    assert not check(raw, "total_variation", examples=30)
    assert_conforms(raw, "total_variation", examples=30, exact_sums=True)


def distance(p, q):
    return float(sum(abs(a - b) for a, b in zip(*(float_tasks.normalized(exact(x)) for x in (p, q)), strict=True)) / 2)


def wrong_on_long_vectors(p, q):
    return distance(p, q) if len(p) < 3 else math.nan


def test_the_input_is_shrunk_and_the_test_repeats_it():
    report = check(wrong_on_long_vectors, "total_variation", families=["ordinary"], examples=30, ulps=1)
    assert not report and [finding.kind for finding in report.findings] == ["nan"]
    assert report.worst.inputs["p"] == report.worst.inputs["q"] == pytest.approx([1 / 3] * 3)
    assert report.worst.test in str(report) and pickle.loads(pickle.dumps(report)).counts == report.counts
    for function, outcome in (wrong_on_long_vectors, pytest.raises(Nonconforming)), (distance, nullcontext()):
        scope = {"wrong_on_long_vectors": function}
        exec(report.worst.test, scope)
        with outcome:
            scope["test_total_variation_nan"]()


def test_the_test_imports_a_library_function_and_keeps_the_options():
    report = check(np.linalg.norm, "entropy", examples=5, relative=1e-3, dtype="float32")
    assert "from numpy.linalg import norm" in report.worst.test
    assert 'assert_case(norm, "entropy", inputs, relative=0.001, dtype="float32")' in report.worst.test


def test_the_worst_error_is_reported_when_all_pass():
    report = assert_conforms(
        lambda p, q: distance(p, q) * (1 + 2.0**-40), "total_variation", relative=1e-9, examples=20
    )
    assert 2**12 <= report.ulps <= 2**13 + 1 and report.ulps / 2 <= report.worst.error.ulps <= report.ulps


def test_crashes_and_hangs_are_findings_and_the_run_goes_on():
    def fragile(p, q):
        if len(p) == 3:
            os.kill(os.getpid(), signal.SIGKILL)
        if len(p) == 6:
            time.sleep(60)
        return -distance(p, q)

    report = check(fragile, "total_variation", families=["ordinary"], examples=25, seconds=0.5)
    assert {"crash", "hang", "sign"} <= set(report.counts)
    assert [len(finding.inputs["p"]) for finding in report.findings[:2]] == [3, 6]


def test_arguments_are_fresh_and_a_seed_gives_one_report():
    def destructive(p, q):
        value = rel_entr(p, q).sum()
        p[:] = 0
        return value

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda f: check(f, "kl", examples=20, seed=3, seconds=None), [destructive] * 2)
    isolated = check(lambda p, q: rel_entr(p, q).sum(), "kl", examples=20, seed=3)
    assert first == second
    assert [(f.inputs, f.error) for f in first.failures] == [(f.inputs, f.error) for f in isolated.failures]


def test_vertices_and_angles_may_come_in_any_order():
    triangle, corners = ([[-1, 0], [0, -1], [1, 1]], [0, 0, 1]), [[0, 1], [1, 0], [0, 0]]
    assert_case(lambda A, b: corners * 2, "vertices", triangle)
    for wrong in corners[:2], [*corners, [0.5, 0.5]], [], [[0, 0, 0]], [*corners, [math.nan, 0]]:
        with pytest.raises(Nonconforming):
            assert_case(lambda A, b, wrong=wrong: wrong, "vertices", triangle, absolute=0.1)
    planes = np.eye(3)[:, :2], np.eye(3)[:, 1:]
    assert_case(lambda A, B: [0, math.pi / 2], "principal_angles", planes)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check(abs, "KL"), "no task 'KL'. The tasks are kl,"),
        (lambda: check("kl", abs), "no task"),
        (lambda: check(None, "kl"), "not callable"),
        (lambda: check(abs, "kl", families=["small"]), "those of kl are"),
        (lambda: check(abs, "kl", examples=0), "examples"),
        (lambda: check(abs, "kl", seconds=0), "seconds is 0"),
        (lambda: check(abs, "kl", dtype="float16"), "not in float16"),
        (lambda: assert_case(abs, "kl", {"p": [1], "r": [1]}), r"must be \(p, q\)"),
        (lambda: assert_case(abs, "entropy", [[0.1]], dtype="float32"), "not exactly a finite float32"),
        (lambda: exact_answer("kl", [1], [0.5, 0.5]), "kl: q: its shape"),
        (lambda: exact_answer("entropy", [2, -1]), "no negative"),
        (lambda: exact_answer("entropy", [math.inf]), "finite"),
        (lambda: exact_answer("vertices", [[1]], [1]), "bounded"),
        (lambda: exact_answer("exp3_replay", 2, 0.5, [(2, 1)]), "only 2"),
        (lambda: exact_answer("exp3_replay", 2, 0.5, [(0, 1, 10**9)]), "past the limit"),
        (lambda: exact_answer("exp4_estimate", [[1, 0]], [1], 1, 1), "probability 0"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((BadInput, LimitReached), match=message):
        call()
