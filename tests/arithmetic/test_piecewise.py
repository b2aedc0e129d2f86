import pickle
from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactbandits.arithmetic.errors import BadInput, LimitReached, Unsupported
from exactbandits.arithmetic.piecewise import Piecewise, maximum, minimum
from exactbandits.arithmetic.real import sqrt

x = sympy.Symbol("x")
GRID = [F(k, 6) for k in range(-12, 13)]

polynomials = st.lists(st.integers(-3, 3), min_size=1, max_size=4).map(lambda cs: sympy.Poly(cs, x).as_expr())
formulas = st.builds(lambda top, bottom: top / (1 + bottom**2), polynomials, polynomials)


def on(formula, interval=(0, 1)):
    return Piecewise.of(formula, x, interval)


@given(st.lists(formulas, min_size=1, max_size=3))
def test_envelopes_and_arithmetic_agree_with_pointwise_values(expressions):
    functions = [on(expression, (-2, 2)) for expression in expressions]
    combined = maximum(functions) * 2 - abs(minimum(functions))
    for point in GRID:
        values = [F(expression.subs(x, point)) for expression in expressions]
        assert combined(point) == 2 * max(values) - abs(min(values))
    assert combined.jumps == ()


def test_a_cubic_breakpoint_is_exact_in_sympy():
    f = maximum([on(x**3), on(1 - x)])
    assert f.breakpoints[1] ** 3 == 1 - f.breakpoints[1]
    assert [f.to_sympy().subs(x, point) for point in (0, F(2, 3), F(7, 10))] == [1, F(1, 3), F(343, 1000)]


def test_curves_that_only_touch_leave_no_breakpoint():
    assert maximum([on((2 * x**2 - 1) ** 2), on(0)]) == on((2 * x**2 - 1) ** 2)


def test_a_jump_keeps_its_own_value():
    f = on(1, (0, 0)).otherwise(on(2 * x / (1 + x)))
    assert (f(0), f("1/10"), f.jumps) == (1, F(2, 11), (0,))
    assert [f.to_sympy().subs(x, point) for point in (0, F(1, 10))] == [1, F(2, 11)]


def test_a_domain_can_be_one_irrational_point():
    f = on(x + 1).where(on(-((2 * x**2 - 1) ** 2)))
    assert f.sample() == sqrt("1/2")
    assert f.to_sympy().subs(x, sympy.sqrt(2) / 2) == 1 + sympy.sqrt(2) / 2


def test_division_leaves_out_the_zeros_of_the_divisor():
    assert on(x) / on(x) == on(1, sympy.Interval.Lopen(0, 1))
    with pytest.raises(BadInput, match="outside"):
        (on(x) / on(x))(0)


def test_unbounded_domains_and_poles():
    f = on(1 / (x - 3), sympy.Interval(0, sympy.oo))
    assert (f(10**6 + 3), f.breakpoints) == (F(1, 10**6), (0, 3))
    assert pickle.loads(pickle.dumps(f)) == f


@pytest.mark.parametrize(
    ("formula", "error"),
    [(sympy.sqrt(x), Unsupported), (x * sympy.Symbol("y"), Unsupported), ("x", BadInput), (x**10**9, LimitReached)],
)
def test_other_formulas_are_refused(formula, error):
    with pytest.raises(error):
        on(formula)
