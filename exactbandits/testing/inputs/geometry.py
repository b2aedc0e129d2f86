"""Polytopes with the origin inside, and pairs of matrices with independent columns."""

import math
from itertools import product
from operator import mul

from hypothesis import strategies as st

from exactbandits.testing.floats import FloatFormat
from exactbandits.testing.inputs.distributions import Row, Rows, one_of_range
from exactbandits.testing.inputs.programs import FEW_VALUES, MANY_VALUES, far_exponents, scaled, small_gaps, table

_DIMENSIONS = st.sampled_from([2, 3, 4])
_HADAMARD = (1, 1, 1, 1), (1, -1, 1, -1), (1, 1, -1, -1), (1, -1, -1, 1)


def _box(size: int) -> Rows:
    return tuple(tuple(float(sign * (i == j)) for j in range(size)) for i in range(size) for sign in (1, -1))


def ordinary_polytope(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows, Row]:
    """A simplex with some more cuts."""
    size = draw(_DIMENSIONS)
    A = *_box(size)[1::2], (1.0,) * size, *table(draw, MANY_VALUES, draw(st.integers(0, 3)), size)
    return A, tuple(abs(draw(MANY_VALUES)) for _ in A)


def degenerate_polytope(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows, Row]:
    """A cube or a cross-polytope, with cuts through its vertices."""
    size = draw(_DIMENSIONS)
    faces = draw(st.sampled_from([_box(size), tuple(product((1.0, -1.0), repeat=size))]))
    A = *faces, *((1.0, *row) for row in table(draw, FEW_VALUES, draw(st.integers(0, 2)), size - 1))
    return A, (1.0,) * len(A)


def nearly_degenerate_polytope(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows, Row]:
    (A, b), gap = degenerate_polytope(draw, form), draw(small_gaps(form))
    return A, tuple(side + gap * draw(FEW_VALUES) for side in b)


def scaled_polytope(draw: st.DrawFn, form: FloatFormat, direction: int) -> tuple[Rows, Row]:
    (A, b), exponent = ordinary_polytope(draw, form), direction * draw(far_exponents(form))
    if draw(st.booleans()):
        return tuple((*scaled(row[:1], exponent), *row[1:]) for row in A), b
    return (scaled(A[0], exponent), *A[1:]), (*scaled(b[:1], exponent), *b[1:])


def ordinary_spaces(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows, Rows]:
    """Matrices whose columns are independent because some of their rows form a triangle."""
    height = draw(st.sampled_from([3, 4, 5, 6]))

    def matrix() -> Rows:
        width = draw(one_of_range(1, height // 2))
        rows = [tuple(draw(MANY_VALUES) if j <= i else 0.0 for j in range(width)) for i in range(height)]
        return tuple(draw(st.permutations(rows)))

    return matrix(), matrix()


def planes(draw: st.DrawFn, form: FloatFormat, sizes: tuple[str, str]) -> tuple[Rows, Rows]:
    """Two planes of R⁴ with an angle of each given size, perhaps turned by a Hadamard matrix, which keeps angles."""

    def direction(size: str) -> tuple[float, float]:
        gap = math.ldexp(draw(st.sampled_from([1, 3, 5])), -draw(one_of_range(form.precision // 3, form.precision - 4)))
        large = draw(st.sampled_from([2.0, 0.5, 1.0, 3.0]))
        return {"zero": (1.0, 0.0), "tiny": (1.0, gap), "large": (1.0, large), "nearly right": (gap, 1.0)}[size]

    (a, b), (c, d) = map(direction, sizes)
    pair = ((1.0, 0.0), (0.0, 1.0), (0.0, 0.0), (0.0, 0.0)), ((a, 0.0), (0.0, c), (b, 0.0), (0.0, d))
    return (_turned(pair[0]), _turned(pair[1])) if draw(st.booleans()) else pair


def _turned(rows: Rows) -> Rows:
    return tuple(tuple(sum(map(mul, signs, column)) for column in zip(*rows, strict=True)) for signs in _HADAMARD)
