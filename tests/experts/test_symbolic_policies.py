import pickle
from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.real import sqrt
from exactbandits.experts import families, family_formulas
from exactbandits.experts.policies import PolicySet
from exactbandits.experts.symbolic import SymbolicPolicySet

t = sympy.Symbol("t")


@pytest.mark.parametrize(
    ("name", "values"),
    [("radial", {"N": N, "M": M, "V": V}) for N, M, V in [(1, 2, 2), (2, 2, 1), (3, 1, 0), (4, 5, 2), (3, 2, 2)]]
    + [("all_but_one", {"M": M}) for M in (1, 2, 5)]
    + [("epsilon_uniform", {"K": K, "epsilon": e}) for K in (2, 5) for e in (0, F(1, 10**30), F(2, 3), 1)]
    + [("multitask", {"M": M, "q": q}) for M, q in [(1, 2), (2, 3), (3, 2)]],
)
def test_formulas_agree_with_the_numeric_path(name, values):
    policies, formulas_of = getattr(families, name)(**values), getattr(family_formulas, f"{name}_formulas")
    symbols = {getattr(family_formulas, key): sympy.Rational(value) for key, value in values.items()}
    for formulas in (formulas_of(), formulas_of(**values)):
        for index in ("N", "K", "S", "S_star", "TV"):
            assert getattr(formulas, index).subs(symbols) == getattr(policies, index)
        difference = formulas.D_star.subs(symbols) - policies.D_star.to_sympy()
        assert sympy.expand_log(difference, factor=True).expand() == 0


@pytest.mark.parametrize(
    ("build", "arguments", "error"),
    [
        (families.radial, (2, 1, 2), BadInput),
        (families.radial, (1, 2, 1), BadInput),
        (families.epsilon_uniform, (3, 2), BadInput),
        (families.multitask, (2, 1), BadInput),
        (families.multitask, (10**9, 2), LimitReached),
        (families.all_but_one, (10**9,), LimitReached),
        (family_formulas.epsilon_uniform_formulas, (1,), BadInput),
    ],
)
def test_parameters_are_checked(build, arguments, error):
    with pytest.raises(error):
        build(*arguments)


weights = st.builds(lambda a, b, c: a + b * t**2 + c * (1 - t), *[st.integers(0, 3)] * 3)


@given(st.lists(st.tuples(weights.map(lambda w: w + 1), weights, weights), min_size=1, max_size=3))
def test_piecewise_indices_agree_with_the_numeric_path(table):
    rows = [[weight / sum(row) for weight in row] for row in table]
    symbolic = SymbolicPolicySet(rows, t)
    for value in (0, F(1, 7), F(1, 2), F(5, 6), 1):
        numeric = PolicySet([[entry.subs(t, value) for entry in row] for row in rows])
        assert symbolic.at(value) == numeric
        assert (symbolic.S(value), symbolic.S_star(value), symbolic.TV(value)) == (
            numeric.S,
            numeric.S_star,
            numeric.TV,
        )


def test_breakpoints_are_algebraic():
    policies = pickle.loads(pickle.dumps(SymbolicPolicySet([[t**2, 1 - t**2], [0.5, 0.5]], t)))
    assert policies.S.breakpoints == (0, sqrt("1/2"), 1)
    assert policies.S_star.to_sympy().subs(t, sympy.sqrt(2) / 2) == 0


def test_an_unbounded_interval():
    assert SymbolicPolicySet([[1 / (1 + t), t / (1 + t)], [1, 0]], t, (0, None)).TV(99) == F(99, 100)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[2 * t, 1 - 2 * t]], "entry 1: 1 - 2.t is negative at t = 3/4"),
        ([[t, t]], "sum to 2.t"),
        ([[1 / t, 1 - 1 / t]], "divides by zero at t = 0"),
        ([[sympy.sqrt(t), 1 - sympy.sqrt(t)]], "not a rational function"),
        ([["t", "1 - t"]], "not a finite number"),
        ([[1], [t, 1 - t]], "row 1"),
    ],
)
def test_bad_symbolic_sets(rows, message):
    with pytest.raises(BadInput, match=message):
        SymbolicPolicySet(rows, t)
