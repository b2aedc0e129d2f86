import math
from fractions import Fraction as F

import mpmath as mp
import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from literal.capacity import divergence, real

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.numbers import rational
from exactbandits.arithmetic.real import log, sqrt
from exactbandits.arithmetic.table import as_table
from exactbandits.experts import divergences as d
from exactbandits.experts.policies import PolicySet
from exactbandits.lp.program import LinearProgram
from exactbandits.testing.strategies.policies import distributions, policy_sets

ROWS = ((F(1, 10), F(9, 10)), (F(1, 2), F(1, 2)))


@given(policy_sets())
def test_indices_follow_their_definitions(policies):
    columns = list(zip(*policies.rows, strict=True))
    assert sum(map(max, columns)) == policies.S
    assert sum(max(column) - min(column) for column in columns) == policies.S_star
    assert sum(max(0, c[i] - max(c[:i])) for c in columns for i in range(1, policies.N)) == policies.TV


@given(policy_sets(max_policies=5, max_arms=4))
def test_the_radius_is_the_value_of_its_linear_program(policies):
    K, entries = policies.K, [entry for row in policies.rows for entry in row]
    above = [[int(j in (k % K, K + k)) for j in range(K + len(entries))] for k in range(len(entries))]
    simplex = [[1] * K + [0] * len(entries)]
    program = LinearProgram([0] * K + [1] * len(entries), at_least=(above, entries), equal=(simplex, [1]))
    assert policies.tv_radius == program.solve().value


@pytest.mark.parametrize(
    "table",
    [
        [[0.1, 0.9], [0.5, 0.5]],
        [["10%", "9/10"], ["5e-1", sympy.Rational(1, 2)]],
        np.array([[0.1, 0.9], [0.5, 0.5]], dtype=np.float32),
        np.array([["0.1", "0.9"], ["1/2", "1/2"]]),
        sympy.Matrix(ROWS),
        pd.DataFrame({"a": np.array([0.1, 0.5], dtype=np.float32), "b": [0.9, 0.5]}),
        (iter(row) for row in ROWS),
    ],
)
def test_tables_from_python(table):
    policies = PolicySet(table)
    assert (policies.rows, policies.normalized_rows) == (ROWS, ())


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=5))
def test_whole_rows_are_read_as_single_numbers_are(row):
    assert as_table([row, list(map(repr, row))]).rows == (tuple(map(rational, row)),) * 2


def test_numpy_integers_do_not_overflow():
    assert as_table([[F(np.int64(2**62)), F(1, 4)]]).rows == ((2**62, F(1, 4)),)


def test_a_data_frame_gives_its_names():
    policies = PolicySet(pd.DataFrame(ROWS, index=["p", "q"], columns=["a", "b"]).T, transpose=True)
    assert (policies.rows, policies.names, policies.arm_names) == (ROWS, ("p", "q"), ("a", "b"))


def test_rounded_decimals_are_rescaled_and_listed():
    policies = PolicySet([[1, 0, 0], [0.33333] * 3])
    assert (policies.rows[1], policies.normalized_rows) == ((F(1, 3),) * 3, (1,))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([["333333/1000000"] * 3], "sum to 999999/1000000"),
        ([[0.3333] * 3], "--normalize"),
        ([[0.9, 0.3], [0.1, 0.7]], "--transpose"),
        ([[1, 0], [1.5, -0.5]], "row 1: entry 1 is -1/2"),
        ([[1, 0], [1]], "row 1: it has 1 entries"),
        ([[1, math.nan]], "row 0: entry 1"),
        ([[True, False]], "entry 0"),
        (np.ma.array([[0.5, 0.5]], mask=[[0, 1]]), "entry 1"),
        (pd.DataFrame({"name": ["p"], "a": [1]}), "'name'"),
        ([0.5, 0.5], "row 0 must be a list"),
        (np.ones((1, 1, 1)), "2 dimensions"),
        ([[]], "empty"),
    ],
)
def test_bad_tables(table, message):
    with pytest.raises(BadInput, match=message):
        PolicySet(table)


def test_a_row_of_zeros_cannot_be_normalized():
    with pytest.raises(BadInput, match="sum to 0"):
        PolicySet([[1, 2], [0, 0]], normalize=True)


def test_a_table_too_large_to_hold_is_refused():
    with pytest.raises(LimitReached, match="bits"):
        PolicySet([["1e-100000"] + [1] * 10_000], normalize=True)


@given(distributions(4), distributions(4))
def test_divergences_agree_with_mpmath(p, q):
    with mp.workdps(50):
        a, b = list(map(real, p)), list(map(real, q))
        middle = [(x + y) / 2 for x, y in zip(a, b, strict=True)]
        pairs = list(zip(a, b, strict=True))
        squared = sum((mp.sqrt(x) - mp.sqrt(y)) ** 2 for x, y in pairs) / 2
        for ours, expected in [
            (d.kl(p, q), divergence(a, b)),
            (d.total_variation(p, q), sum(abs(x - y) for x, y in pairs) / 2),
            (d.hellinger_squared(p, q), squared),
            (d.hellinger(p, q), mp.sqrt(squared)),
            (d.jensen_shannon(p, q), (divergence(a, middle) + divergence(b, middle)) / 2),
            (d.chi_squared(p, q), sum((x - y) ** 2 / y if y else mp.inf for x, y in pairs if x or y)),
            (d.entropy(p), -divergence(a, [1] * 4)),
            (d.bernoulli_kl(p[0], q[0]), divergence([a[0], 1 - a[0]], [b[0], 1 - b[0]])),
        ]:
            assert float(ours) == float(expected)


def test_coins_may_have_irrational_means():
    assert d.bernoulli_kl("1/2", F(1, 2) - sqrt("1/32")) == -log("7/8") / 2


@pytest.mark.parametrize(("p", "q"), [([1], [0.5, 0.5]), ([2, -1], [1, 0]), ([1, 1], [1, 0]), ([], [])])
def test_divergences_need_two_distributions_on_the_same_points(p, q):
    with pytest.raises(BadInput):
        d.kl(p, q)
