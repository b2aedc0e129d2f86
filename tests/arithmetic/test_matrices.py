import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactbandits.arithmetic import matrices
from exactbandits.arithmetic.numbers import matrix

entries = st.sampled_from([0, 1]) | st.fractions(-3, 3, max_denominator=6)
tables = st.integers(1, 4).flatmap(
    lambda n: st.lists(st.lists(entries, min_size=n, max_size=n), min_size=1, max_size=4)
)


@given(tables)
def test_linear_algebra_agrees_with_sympy(rows):
    rows, peer = matrix(rows), sympy.Matrix(rows)
    assert matrices.rank(rows) == peer.rank()
    assert matrices.kernel(rows, peer.cols) == matrix(peer.nullspace())
    gram = matrices.multiply(rows, matrices.transpose(rows))
    assert gram == matrix(peer * peer.T) == tuple(matrices.apply(rows, row) for row in rows)
    assert matrices.determinant(gram) == (peer * peer.T).det()


@given(tables)
def test_a_system_is_solved_exactly_when_it_is_consistent(rows):
    left, sides = [row[:-1] for row in rows], tuple(row[-1] for row in rows)
    solution = matrices.solve(left, sides)
    assert (solution is not None) == (sympy.Matrix(rows)[:, :-1].rank() == sympy.Matrix(rows).rank())
    assert solution is None or matrices.apply(left, solution) == sides
