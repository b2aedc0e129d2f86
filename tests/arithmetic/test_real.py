import copy
import math
import operator
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F

import flint
import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exactbandits.arithmetic.errors import BadInput, LimitReached, Undecided
from exactbandits.arithmetic.real import Real, exp, log, pi, real_sum, sqrt
from exactbandits.arithmetic.roots import real_roots
from exactbandits.arithmetic.special import asin, atan, cos, gamma, sin, tan
from exactbandits.arithmetic.ties import proves_zero

positive = st.fractions(F(1, 20), 20, max_denominator=20)
UNARY = [
    (lambda x: sqrt(x * x + 1), lambda x: mpmath.sqrt(x * x + 1)),
    (lambda x: log(x * x + 2), lambda x: mpmath.log(x * x + 2)),
    (lambda x: exp(x / (x * x + 1)), lambda x: mpmath.exp(x / (x * x + 1))),
    (lambda x: (x * x + 1) ** F(-2, 3), lambda x: mpmath.cbrt(x * x + 1) ** -2),
    (sin, mpmath.sin),
    (atan, mpmath.atan),
    (operator.neg, operator.neg),
]


@st.composite
def twins(draw, depth=3):
    """One random expression, as a Real and in mpmath at the precision in force."""
    if depth == 0:
        value = draw(positive)
        return Real(value), mpmath.mpf(value.numerator) / value.denominator
    ours, theirs = draw(twins(depth - 1))
    if draw(st.booleans()):
        our_function, their_function = draw(st.sampled_from(UNARY))
        return our_function(ours), their_function(theirs)
    operation = draw(st.sampled_from([operator.add, operator.sub, operator.mul]))
    our_other, their_other = draw(twins(depth - 1))
    return operation(ours, our_other), operation(theirs, their_other)


@settings(max_examples=100)
@given(st.data())
def test_bounds_floats_and_formulas_agree_with_mpmath(data):
    with mpmath.workdps(120):
        ours, theirs = data.draw(twins())
        truth, noise = F(mpmath.nstr(theirs, 110)), F(1, 10**100)
    lower, upper = ours.bounds(40)
    assert lower - noise <= truth <= upper + noise
    assert upper - lower <= abs(lower) / 10**39
    assert float(ours) == (float(truth) if abs(truth) > noise else 0)
    for formula in (sympy.sympify(ours.closed_form), ours.to_sympy()):
        assert abs(F(str(formula.evalf(80, chop=1e-200))) - truth) <= (1 + abs(truth)) / 10**70
    assert pickle.loads(pickle.dumps(ours)).bounds(40) == (lower, upper)


[CUBIC_ROOT] = real_roots([-1, -1, 0, 1])
TIES = {
    "logarithms": (log(12) - log("3/5"), 2 * log(2) + log(5)),
    "large logarithms": (log((2**127 - 1) * (2**89 - 1)), log(2**127 - 1) + log(2**89 - 1)),
    "square roots": (sqrt(8) + sqrt(18), sqrt(50)),
    "roots of squares": (sqrt(6) * sqrt(10), 2 * sqrt(15)),
    "nested roots": (sqrt(3 + 2 * sqrt(2)), 1 + sqrt(2)),
    "cube roots": ((7 + 5 * sqrt(2)) ** F(1, 3), 1 + sqrt(2)),
    "quotients": (1 / (1 + sqrt(2)), sqrt(2) - 1),
    "bases": (log(8) / log(4), F(3, 2)),
    "roots of logarithms": (sqrt(2 * log(9)), 2 * sqrt(log(3))),
    "a tuned bound": (log(3) / sqrt(log(3) / 7) + 7 * sqrt(log(3) / 7), 2 * sqrt(7 * log(3))),
    "exponentials": (exp(F(1, 3)) * exp(sqrt(8)), exp(F(1, 3) + 2 * sqrt(2))),
    "exponentials of logarithms": (exp(log(4) / 2 + log(3)), 6),
    "algebraic numbers": (CUBIC_ROOT**3, CUBIC_ROOT + 1),
    "gamma": (gamma("5/2") ** 2, 9 * pi / 16),
    "angles": (cos(pi / 3) + sin(-3 * pi / 4) + tan(pi / 4), F(3, 2) - sqrt("1/2")),
    "inverse angles": (atan(1) + asin("-1/2"), pi / 12),
    "closed forms": (Real.from_ball(lambda: flint.arb(4).log(), lambda: log(4)), 2 * log(2)),
}


@pytest.mark.parametrize("name", TIES)
def test_ties_are_proved_and_near_ties_are_not(name):
    a, b = TIES[name]
    assert a == b
    assert (a - b).rational == 0
    assert a - F(1, 10**200) < b < a + F(1, 10**200)
    assert a * (1 + exp(-400)) != b


def test_a_conjugate_is_no_tie():
    tiny = F(1, 10**100)
    assert sqrt(log(4) * tiny**2) + tiny * sqrt(2) * sqrt(log(2)) > 0
    # Balls settle that before any proof is tried, so ask the prover itself: both numbers below have the norm 0.
    root, twin = sqrt(log(4)), sqrt(2) * sqrt(log(2))
    assert proves_zero((root - twin).term)
    assert not proves_zero((root + twin).term)


@given(st.lists(st.tuples(st.integers(-3, 3), positive), max_size=6))
def test_sums_of_logarithms_vanish_as_their_product_says(terms):
    product = math.prod(value**weight for weight, value in terms)
    total = real_sum(weight * log(value) for weight, value in terms)
    assert total.sign() == (product > 1) - (product < 1)
    assert total == log(product)


def test_an_unprovable_tie_is_undecided():
    with pytest.raises(Undecided):
        _ = Real.from_ball(flint.arb.pi) == pi


def test_floats_are_correctly_rounded_at_midpoints_and_extremes():
    one = sqrt(2) * sqrt(8) / 4
    assert float(one + F(1, 2**53)) == 1.0
    assert float(one + F(1, 2**53) + exp(-300)) == math.nextafter(1, 2)
    assert float(exp(10**30)) == math.inf
    assert math.copysign(1, float(-exp(-(10**30)))) == -1
    assert float(one / 2**1074) == 5e-324
    assert (math.floor(one), math.ceil(one), math.ceil(100 * pi)) == (1, 1, 315)


def test_precision_is_relative():
    lower, upper = log(1 + F(1, 10**5000)).bounds(30)
    assert 0 < upper - lower < lower / 10**29
    assert lower < F(1, 10**5000) < 2 * lower


def test_real_roots_agree_with_sympy():
    x = sympy.Symbol("x")
    polynomial = sympy.Poly((x**3 - 3 * x + 1) * (x**2 - 2) ** 2 * (2 * x - 1) * (x**2 + 1), x)
    roots = real_roots(polynomial.all_coeffs()[::-1])
    assert [float(root) for root in roots] == [float(root.evalf(30)) for root in polynomial.real_roots()]
    assert sympy.sympify(roots[0].closed_form) == polynomial.real_roots()[0]


def test_bad_arguments_are_refused():
    for call in [lambda: log(0), lambda: sqrt(1 - sqrt(2)), lambda: asin(2), lambda: gamma(0), lambda: 0.3**pi]:
        with pytest.raises(BadInput):
            call()
    with pytest.raises(ZeroDivisionError):
        _ = 1 / (log(4) - 2 * log(2))
    for call in [lambda: Real(3) ** 10**12, lambda: exp(10**30).bounds(), lambda: pi.bounds(10**9)]:
        with pytest.raises(LimitReached):
            call()


@pytest.mark.parametrize("power", [10**7, -(10**7)])
def test_a_number_with_millions_of_digits_prints(power):
    with mpmath.workdps(40):
        assert exp(power).approximation() == mpmath.nstr(mpmath.exp(power), 12, strip_zeros=False)


def test_rounding_up_to_a_power_of_ten_keeps_the_number_of_digits():
    assert (1 - exp(-50)).approximation(4) == "1.000"


def test_a_long_rational_is_found_under_a_root_or_a_division():
    value = F(2**100 + 1, 3**70)
    assert sqrt((value + sqrt(2)) * (value - sqrt(2)) + 2).rational == value
    assert ((value * sqrt(2) + value) / (sqrt(2) + 1)).rational == value


def test_the_deepest_expression_copies_and_pickles():
    value = Real(2)
    for _ in range(75):
        value = sqrt(value + 1)
    assert copy.deepcopy(value) == pickle.loads(pickle.dumps(value)) == value


def test_a_high_power_is_not_multiplied_out():
    assert str((1 + sqrt(2) / 10**6) ** 10**6).endswith("≈ 4.11324626554")


def test_threads_agree_and_leave_the_precision_alone():
    def work(k):
        return (log(k + 2) + sqrt(k)).bounds(10 + 37 * (k % 9))

    before = flint.ctx.prec
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(200))) == list(map(work, range(200)))
    assert flint.ctx.prec == before


@pytest.mark.parametrize("power", [1, 2, 3, 6, 7, 64, 30_001])
def test_logarithms_of_high_powers_tie(power):
    assert log(3 * 10**power) == log(2) * power + log(5) * power + log(3)


@pytest.mark.parametrize("value", ["5/2", "7/2", "-5/2", "-1/2", "-3", "0", "1/8", "-7/3", "250"])
def test_hidden_rationals_round_as_fractions_do(value):
    exact = F(value)
    hidden = log(6) - log(2) - log(3) + exact
    assert (int(hidden), math.trunc(hidden), round(hidden)) == (int(exact), math.trunc(exact), round(exact))
    assert [round(hidden, places) for places in (-2, 0, 2)] == [round(exact, places) for places in (-2, 0, 2)]


def test_rounding_sees_what_floats_cannot():
    assert (round(F(5, 2) + exp(-200)), int(3 - exp(-200)), int(exp(-200) - 3)) == (3, 2, -2)
    assert round(sqrt(2), 500) == F((math.isqrt(8 * 10**1000) + 1) // 2, 10**500)
    with pytest.raises(LimitReached, match="decimal places"):
        round(pi, 10**12)
