"""The ball, polytopes of hypotheses and symbolic slices."""

from collections.abc import Iterator
from fractions import Fraction
from importlib.util import find_spec
from itertools import product
from random import Random

import numpy as np
import sympy

from benchmarks.harness import Row, best_time, require_agreement
from exactbandits.geometry.ball import Ball, BallSlice
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.symbolic import SymbolicSlice
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.ball_bandit import BallBandit
from exactbandits.imprecise.builders import linear_bandit
from exactbandits.imprecise.hull_bandit import HullBandit
from exactbandits.imprecise.rewards import Reward


def rows(seed: int) -> Iterator[Row]:
    random = Random(seed)

    def table(height: int, width: int) -> list[list[int]]:
        return [[random.randint(-9, 9) for _ in range(width)] for _ in range(height)]

    for dimension, count in (5, 4), (12, 10):
        equations = [[*row, 1] for row in table(2, dimension)]
        yield _convex_prevision(dimension, equations, table(count, dimension + 1))

    arms = [Arm(reward, [[*([*row, 0] for row in table(5, 5)), [0] * 5 + [1]]]) for reward in table(10, 6)]
    hypotheses = [[10, *row] for row in table(100, 5)]
    seconds, _ = best_time(lambda: BallBandit(Ball(5), arms, hypotheses).parameters())
    yield Row("All parameters over a ball in R⁵", seconds, note="10 arms, 100 hypotheses")

    features, cube = table(50, 8), list(product([Fraction(-1, 72), Fraction(1, 72)], repeat=8))
    seconds, _ = best_time(lambda: HullBandit.of(linear_bandit(features, cube)).parameters())
    yield Row("All parameters of a linear bandit on a cube of hypotheses in R⁸", seconds, note="50 arms")

    x = sympy.Symbol("x")
    moving = SymbolicSlice(Outcomes.simplex(6), [[a + b * x for a, b in table(6, 2)] for _ in range(2)])
    seconds, _ = best_time(lambda: moving.sine(x, (None, None)), repeats=1)
    yield Row("The sine as a formula, 6 outcomes and 2 equations", seconds)


def _convex_prevision(dimension: int, equations: list[list[int]], pieces: list[list[int]]) -> Row:
    work = f"Lower prevision on a slice of a ball in R^{dimension}, {len(pieces)} pieces"
    seconds, value = best_time(lambda: BallSlice(Ball(dimension), equations).lower_prevision(Reward(pieces)))
    if find_spec("cvxpy") is None:
        return Row(work, seconds, {"cvxpy": None})
    import cvxpy

    def in_floats() -> float:
        y = cvxpy.Variable(dimension + 1)
        inside = [y[-1] == 1, cvxpy.norm(y[:-1]) <= 1, np.array(equations) @ y == 0]
        return cvxpy.Problem(cvxpy.Minimize(cvxpy.max(np.array(pieces) @ y)), inside).solve()

    peer_seconds, estimate = best_time(in_floats)
    require_agreement(work, abs(float(value) - estimate) < 1e-5, True)
    return Row(work, seconds, {"cvxpy": peer_seconds}, note="the peer is inexact")
