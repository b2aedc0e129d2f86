import pickle
from fractions import Fraction as F
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal.credal import gauge

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.matrices import apply, dot
from exactbandits.arithmetic.numbers import matrix
from exactbandits.geometry.gauge import Gauge
from exactbandits.geometry.norms import Norm, operator_norm
from exactbandits.geometry.screening import doubles, products
from exactbandits.lp.program import LinearProgram
from exactbandits.testing.strategies.credal import norms
from exactbandits.testing.strategies.geometry import point_lists, points, subspaces

dimensions = st.integers(1, 4)


def test_coordinate_norms():
    assert Norm.l1(3)([1, -2, "1/2"]) == F(7, 2)
    assert Norm.linf(3)([1, -2, "1/2"]) == 2
    assert Norm.l1(0)([]) == 0
    assert Norm.l1(200).dual()([3] * 200) == 3


@given(st.data(), dimensions)
def test_both_descriptions_give_one_norm(data, size):
    norm, v = data.draw(norms(size)), data.draw(points(size))
    assert norm(v) == gauge(norm.points, v) == max(abs(dot(row, v)) for row in norm.functionals)
    assert (v in norm.ball) == (norm(v) <= 1)
    assert norm.dual()(v) == max(dot(v, corner) for corner in norm.ball.vertices)
    assert pickle.loads(pickle.dumps(norm))(v) == norm(v)


@given(st.data(), dimensions)
def test_quotient_is_the_least_norm_of_a_preimage(data, size):
    norm, rows = data.draw(norms(size)), data.draw(subspaces(size)).basis
    w = data.draw(points(len(rows)))
    slabs = [[*(sign * x for x in row), -1] for row in norm.functionals for sign in (1, -1)]
    program = LinearProgram(
        [0] * size + [1], at_most=(slabs, [0] * len(slabs)), equal=([[*row, 0] for row in rows], w), bounds=(None, None)
    )
    assert norm.quotient(rows)(w) == program.solve().value


@given(st.data(), dimensions, dimensions)
def test_operator_norm_peaks_at_a_vertex(data, columns, count):
    source, target, rows = data.draw(st.tuples(norms(columns), norms(count), point_lists(columns, count, count)))
    assert operator_norm(rows, source, target) == max(target(apply(rows, v)) for v in source.ball.vertices)


def test_operator_norms_of_large_matrices_list_no_vertices():
    rows = [[(3 * i + j * j) % 7 - 3 for j in range(40)] for i in range(40)]
    by_rows, by_columns = (max(sum(map(abs, line)) for line in lines) for lines in (rows, zip(*rows, strict=True)))
    assert operator_norm(rows, Norm.linf(40), Norm.linf(40)) == by_rows
    assert operator_norm(rows, Norm.l1(40), Norm.l1(40)) == by_columns


@pytest.mark.parametrize("unit", [F(1), F(1, 10**200), F(10**400)])
@pytest.mark.parametrize("seed", range(4))
def test_screening_keeps_the_longest_of_near_ties_at_any_scale(seed, unit):
    random = Random(seed)
    norm = Norm.from_vertices([[random.randint(-5, 5) for _ in range(3)] for _ in range(6)])
    directions = matrix([[random.randint(1, 9), random.randint(-9, 9), random.randint(-9, 9)] for _ in range(30)])
    lengths = [unit * (1 + F(k, 10**30)) for k in random.sample(range(30), 30)]
    vectors = tuple(tuple(x * length / norm(v) for x in v) for v, length in zip(directions, lengths, strict=True))
    expected, rounded = (max(lengths), lengths.index(max(lengths))), doubles(vectors, 3)
    assert norm.longest(vectors, rounded, F(0)) == Gauge(norm.points).longest(vectors, rounded, F(0)) == expected
    assert norm.longest(vectors, rounded, max(lengths)) is None
    assert Gauge(norm.points).longest(vectors, rounded, max(lengths)) is None


def test_balls_of_doubles_enclose_products_that_cancel():
    rows = matrix([[F(10**17 + 1, 3), F(-(10**17), 3), "1/7"], [1, 1, 1], ["1e-80", "-1e-80", "1e-85"]])
    middle, radius = products(doubles(rows, 3), doubles(rows, 3))
    for i, j in product(range(3), repeat=2):
        assert abs(F(middle[i, j]) - dot(rows[i], rows[j])) <= F(radius[i, j])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Norm.from_vertices([[1, 1], [2, 2]]), "span only 1 of 2"),
        (lambda: Norm.from_functionals([]), "none were given"),
        (lambda: Norm.l1(2)([1, 2, 3]), "3 entries"),
        (lambda: Norm.l1(2).quotient([[1, 1], [2, 2]]), "not onto"),
        (lambda: operator_norm([[1, 1]], Norm.l1(2), Norm.l1(2)), "1 rows"),
    ],
)
def test_bad_norms_are_refused(build, message):
    with pytest.raises(BadInput, match=message):
        build()


def test_a_huge_dimension_is_refused():
    with pytest.raises(LimitReached):
        Norm.l1(10**9)
