from fractions import Fraction
from random import Random

import pytest

from exactbandits.arithmetic.matrices import determinant
from exactbandits.lp.elimination import DenseSystem, SparseSystem


@pytest.mark.parametrize("density", [0.02, 0.1, 0.3, 1])
@pytest.mark.parametrize("sparse", [False, True])
def test_solutions_satisfy_the_system_and_singular_ones_are_noticed(density, sparse):
    random, singular = Random(0), 0
    for size in [*range(1, 30), *[2, 3, 4] * 10]:
        rows = [
            [random.randint(-2, 2) * (i == j or random.random() < density) for j in range(size)] for i in range(size)
        ]
        random.shuffle(rows)
        side = [random.randint(-9, 9) for _ in rows]
        try:
            system = SparseSystem([{j: a for j, a in enumerate(r) if a} for r in rows]) if sparse else DenseSystem(rows)
            solutions = system.solve(side), system.solve(side, transposed=True)
        except ZeroDivisionError:
            singular += 1
            assert determinant(rows) == 0
            continue
        assert determinant(rows) != 0
        for lines, (x, denominator) in zip((rows, zip(*rows, strict=True)), solutions, strict=True):
            assert denominator > 0
            assert [Fraction(sum(a * b for a, b in zip(line, x, strict=True)), denominator) for line in lines] == side
    assert 0 < singular < 59
