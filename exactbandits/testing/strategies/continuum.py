"""Hypothesis strategies for the sphere, slices of the ball, bandits over it, and conditional-probability trees."""

from fractions import Fraction
from itertools import product
from math import prod

from hypothesis import strategies as st

from exactbandits.arithmetic.matrices import ONE, combine, identity, kernel, scale, transpose
from exactbandits.arithmetic.numbers import Vector
from exactbandits.geometry.ball import Ball, BallSlice
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.ball_bandit import BallBandit
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.grids import on_sphere
from exactbandits.imprecise.rewards import Reward
from exactbandits.imprecise.trees import conditional_tree
from exactbandits.testing.strategies.credal import weight_vectors
from exactbandits.testing.strategies.geometry import point_lists, points

_RADII = st.sampled_from([Fraction(x) for x in ("1/2", "9/10", 1, "-3/4", -1, 0)])


@st.composite
def ball_points(draw: st.DrawFn, ball: Ball) -> Vector:
    """Points of the ball, among them its centre and points of the sphere."""
    return (*scale(draw(_RADII), on_sphere(draw(points(ball.dimension - 1)))), ONE)


@st.composite
def ball_slices(draw: st.DrawFn, ball: Ball | None = None, count: int | None = None) -> BallSlice:
    """Slices by `count` independent equations, or by any number. Some are tangent."""
    body = Ball(draw(st.sampled_from([2, 3, 4, 1]))) if ball is None else ball
    size = draw(st.integers(0, body.dimension)) if count is None else count
    *y, _ = point = draw(ball_points(body))
    basis = list(draw(st.permutations(kernel([point], body.ambient))))
    if size == 1 and any(y) and draw(st.booleans()):
        return BallSlice(body, [(*y, -sum(x * x for x in y))])
    return BallSlice(body, [combine((1, *draw(points(len(basis) - 1 - i))), basis[i:]) for i in range(size)])


@st.composite
def ball_bandits(draw: st.DrawFn, *, convex: bool = True) -> BallBandit:
    """Bandits over a ball with one constraint, in which each hypothesis has hyperplanes of its own."""
    ball, size = Ball(draw(st.sampled_from([2, 3, 1]))), draw(st.sampled_from([3, 2, 4, 1]))
    arms = [
        Arm(
            Reward(draw(point_lists(ball.ambient, min_size=1, max_size=3 if convex else 1))),
            [[draw(ball_slices(ball, 1)).equations[0] for _ in range(size)]],
        )
        for _ in range(draw(st.sampled_from([2, 3, 1])))
    ]
    return BallBandit(ball, arms, identity(size))


@st.composite
def tree_bandits(draw: st.DrawFn, max_hypotheses: int = 3) -> Bandit:
    """Conditional-probability trees, often with probabilities 0 and 1. Their hypotheses' hull is valid too."""
    sizes = draw(st.sampled_from([(2, 2), (2, 3), (3, 2), (2, 2, 2), (3,)]))
    every = [prefix for depth in range(len(sizes)) for prefix in product(*map(range, sizes[:depth]))]
    prefixes = draw(st.lists(st.sampled_from(every), min_size=1, unique=True))
    count, arms = draw(st.sampled_from(range(max_hypotheses, 0, -1))), draw(st.sampled_from([2, 1]))
    conditionals = [
        {a: transpose([draw(weight_vectors(sizes[len(a)])) for _ in range(count)]) for a in prefixes}
        for _ in range(arms)
    ]
    rewards = [draw(st.tuples(*[st.fractions(-1, 1, max_denominator=4)] * prod(sizes))) for _ in range(arms)]
    return conditional_tree(sizes, conditionals, rewards, identity(count))


def unit_vectors(ambient: int) -> st.SearchStrategy[Vector]:
    """Vectors of Euclidean length 1, often along an axis."""
    return st.builds(scale, st.sampled_from([1, -1]), points(ambient - 1).map(on_sphere))
