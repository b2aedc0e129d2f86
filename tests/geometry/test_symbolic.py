"""Symbolic objects, against the ordinary ones at rational values."""

import pickle
from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactbandits.arithmetic.errors import BadInput, LimitReached, Unsupported
from exactbandits.arithmetic.real import sqrt
from exactbandits.geometry.ball import Ball
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.subspace import Subspace
from exactbandits.geometry.symbolic import SymbolicPolyhedron, SymbolicSlice, SymbolicSubspace
from exactbandits.testing.strategies.credal import outcome_bodies, rewards

x, y = sympy.symbols("x y")
ENTRIES = st.sampled_from([x, -1, 1, 0, 1 - x, -x, 2, 2 * x - 1, x**2 - 2, x * (x - 1), -3])
TRIANGLE = Outcomes.simplex(3)


def equations(columns):
    return st.lists(st.tuples(*[ENTRIES] * columns), min_size=1, max_size=2)


def agree(moving, formula, measure):
    """Compare on a grid and at every rational breakpoint, where the slice is empty too."""
    values = {F(k, 4) for k in range(-8, 9)}
    try:
        function = formula()
        values |= {point.rational for point in function.breakpoints} - {None}
    except BadInput:
        function = None
    for value in values:
        try:
            credal = moving.subs({x: value})
        except BadInput:
            assert function is None or function.formula_at(value) is None
        else:
            assert function(value) == measure(credal)


@given(outcome_bodies(5), st.data())
def test_previsions_agree_with_substitution(body, data):
    moving, reward = SymbolicSlice(body, data.draw(equations(body.ambient))), data.draw(rewards(body))
    agree(moving, lambda: moving.lower_prevision(reward, x, (-2, 2)), lambda credal: credal.lower_prevision(reward))
    agree(moving, lambda: moving.upper_prevision(reward, x, (-2, 2)), lambda credal: credal.upper_prevision(reward))


@given(st.sampled_from([4, 3, 2]).flatmap(equations))
def test_sines_agree_with_substitution(rows):
    moving = SymbolicSlice(Outcomes.simplex(len(rows[0])), rows)
    agree(moving, lambda: moving.sine(x, (-2, 2)), lambda credal: credal.sine().value)


def test_a_tilting_line_jumps_at_0():
    tilt = SymbolicSlice(TRIANGLE, [[-x, x, 1]])
    sine, prevision = tilt.sine(x, (0, 1)), tilt.lower_prevision([1 - x / 2, -x / 2, -x / 2], x, (0, 1))
    assert [sine(value) for value in (0, "1/10", "1/100", "1/1000")] == [1, F(2, 11), F(2, 101), F(2, 1001)]
    assert sine.to_sympy().args[1].expr == 2 * x / (1 + x)
    assert (prevision(0), prevision("1/3")) == (0, F(1, 3))
    assert sine.jumps == prevision.jumps == (0,)
    assert pickle.loads(pickle.dumps(sine)) == sine


def test_a_jump_at_an_irrational_value():
    slope = x**2 - 2
    sine = SymbolicSlice(TRIANGLE, [[-slope, slope, 1]]).sine(x, (1, "3/2"))
    assert sine.jumps == (sqrt(2),)
    assert sine.to_sympy().subs(x, sympy.sqrt(2)) == 1


def test_an_equation_that_vanishes_frees_the_slice():
    prevision = SymbolicSlice(TRIANGLE, [[x**2 - 2, 0, 0]]).upper_prevision([1, 0, 0], x, (None, None))
    assert prevision.jumps == (-sqrt(2), sqrt(2))
    assert (prevision(5), prevision.to_sympy().subs(x, sympy.sqrt(2))) == (0, 1)


def test_poles_are_outside_the_domain():
    prevision = SymbolicSlice(TRIANGLE, [[1 / x, -1, 0]]).upper_prevision([1, 0, 0], x, (0, 2))
    assert prevision(2) == F(2, 3)
    with pytest.raises(BadInput, match="outside"):
        prevision(0)


def test_subspaces_are_generic_until_substituted():
    line = SymbolicSubspace.kernel([[1, x, 0], [0, y, 0.5]])
    [direction] = line.basis
    assert (line.dimension, line.free_symbols, len(line.equations)) == (1, {x, y}, 2)
    assert (sympy.Matrix(line.rows) * sympy.Matrix(direction)).expand().is_zero_matrix
    assert line.subs({x: 2, y: "1/3"}) == Subspace.kernel([[1, 2, 0], [0, 2, 3]])
    assert SymbolicSubspace.span([[x, 0], [0, 1]]).subs({x: 0}).dimension == 1
    assert line.orthogonal_complement().dimension == 2


def test_polyhedra_change_shape():
    strip = SymbolicPolyhedron.from_inequalities([[0, 1], [x, -1]])
    assert strip.subs({x: 2}) == Polyhedron.from_generators([[0], [2]])
    assert strip.subs({x: -1}).is_empty


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: SymbolicSlice(TRIANGLE, [["x", 1, 1]]), BadInput, "not a finite number"),
        (lambda: SymbolicSlice(TRIANGLE, [[x, 1]]), BadInput, "3 are needed"),
        (lambda: SymbolicSlice(TRIANGLE, [[x, y, 1]]).subs({x: 1}), BadInput, "y must be given a value"),
        (lambda: SymbolicSlice(TRIANGLE, [[1 / x, -1, 1]]).subs({x: 0}), BadInput, "divides by zero"),
        (lambda: SymbolicSlice(TRIANGLE, [[x, y, 1]]).sine(x, (0, 1)), Unsupported, "equation 0"),
        (lambda: SymbolicSlice(TRIANGLE, [[sympy.cos(x), -1, 1]]).sine(x, (0, 1)), Unsupported, "rational function"),
        (lambda: SymbolicSlice(TRIANGLE, [[x, 1, 1]]).sine(x, (1, 2)), BadInput, "empty for every"),
        (lambda: SymbolicSlice(Ball(2), [[1, 1, x]]).sine(x, (0, 1)), Unsupported, "subs"),
        (lambda: SymbolicSlice(Outcomes.simplex(30), [[x] * 30] * 4).sine(x, (0, 1)), LimitReached, "supports"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()
