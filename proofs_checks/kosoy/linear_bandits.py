"""The results that section 2 quotes on linear bandits: Theorems 2.4 to 2.6.

Confidence Ball's bounds exceed 2N for millions of rounds, so the steps of their proofs are checked on its paths.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any

from hypothesis import strategies as st

from exactbandits import ConfidenceBall, Matrix, Polyhedron, Real, Vector, exp, log, real_sum, sqrt
from exactbandits.arithmetic.matrices import (
    add,
    apply,
    combine,
    determinant,
    dot,
    inverse,
    kernel,
    multiply,
    scale,
    subtract,
    transpose,
    zeros,
)
from exactbandits.testing.strategies.geometry import point_lists, points
from exactbandits.testing.strategies.policies import distributions
from proofs_checks import Checks, Control, at_most, claim, equal, holds
from proofs_checks.eldowa.generators import seeds

_AXES = {"arms": ((1, 0), (0, 1), (-2, -2)), "theta": (Fraction(1, 3), Fraction(1, 6)), "N": 6, "seed": 0}


@st.composite
def linear_rewards(draw: st.DrawFn) -> dict[str, Any]:
    """Arms that span their space, and a θ in their absolute polar, often on its boundary."""
    size = draw(st.sampled_from([2, 3, 1]))
    listed = draw(point_lists(size, min_size=2, max_size=5))
    arms, theta = (*listed, *kernel(listed, size)), draw(points(size))
    return {"arms": arms, "theta": scale(1 / max(Fraction(1), *map(abs, apply(arms, theta))), theta)}


@st.composite
def paths(draw: st.DrawFn) -> dict[str, Any]:
    return draw(linear_rewards()) | {"N": draw(st.sampled_from([12, 6, 2])), "seed": draw(seeds)}


@dataclass(frozen=True)
class Round:
    """A round of Confidence Ball, with the algorithm's X and β before it. `width` is x·X⁻¹x."""

    arm: Vector
    regret: Fraction
    X: Matrix
    beta: Real
    width: Fraction
    covers_theta: bool


def spanner(arms: Matrix) -> Matrix:
    return max(combinations(arms, len(arms[0])), key=lambda basis: abs(determinant(basis)))


def _plus_square(X: Matrix, x: Vector) -> Matrix:
    return tuple(add(row, scale(entry, x)) for row, entry in zip(X, x, strict=True))


def rounds(arms: Matrix, theta: Vector, N: int, seed: int) -> Iterator[Round]:
    """Run the library's Confidence Ball on rewards ±1, and keep Algorithm 2's variables beside it."""
    learner, rng, means, D = ConfidenceBall(arms, N), Random(seed), apply(arms, theta), len(theta)
    X, total = multiply(transpose(spanner(arms)), spanner(arms)), zeros(D)
    for n in range(1, N + 1):
        played, inverted = learner.act(), inverse(X)
        x, mean, error = arms[played], means[played], subtract(theta, apply(inverted, total))
        beta = max(128 * D * log(n) * log(N * n * n), (8 * log(N * n * n) / 3) ** 2)
        yield Round(x, max(means) - mean, X, beta, dot(x, apply(inverted, x)), dot(error, apply(X, error)) <= beta)
        reward = 1 if rng.randrange(2 * mean.denominator) < mean.denominator + mean.numerator else -1
        learner.observe(played, reward)
        X, total = _plus_square(X, x), add(total, scale(reward, x))


def _squares_bound(path: Sequence[Round]) -> Real:
    """Return 8β·D·ln(N + 1), which bounds the sum of the squared regrets while θ stays in the ellipsoid."""
    return 8 * path[-1].beta * len(path[0].X) * log(len(path) + 1)


@claim(
    "kosoy.thm-2.4",
    "In dimension D, Confidence Ball has expected regret at most D√(3072·N·ln³N) + 2.",
    paths(),
    method="ingredients",
    control=Control("the potential without its logarithm: D in place of 2D ln(N + 1)", grows=False),
    pinned=[_AXES],
    partial="the bound exceeds 2N at every horizon in reach: checked on paths are the spanner, the determinant's "
    "growth, each round's regret against its width, and the sum of the widths",
    examples=20,
)
def confidence_ball(arms: Matrix, theta: Vector, N: int, seed: int, grows: bool = True) -> Checks:
    path, D = list(rounds(arms, theta, N, seed)), len(theta)
    coefficients = multiply(arms, inverse(spanner(arms)))
    yield at_most(max(abs(c) for row in coefficients for c in row), 1, "coordinates in the spanner")
    for step in path:
        grown = determinant(_plus_square(step.X, step.arm))
        yield equal(grown, determinant(step.X) * (1 + step.width), "the determinant's growth")
        if step.covers_theta:
            allowed = 4 * step.beta * min(step.width, Fraction(1))
            yield at_most(step.regret**2, allowed, "a round's regret", allowed < 4)
    yield at_most(
        sum(min(step.width, Fraction(1)) for step in path), 2 * D * log(N + 1) if grows else D, "the potential"
    )
    yield at_most(sum(step.regret for step in path), D * sqrt(3072 * N * log(N) ** 3) + 2, informative=False)


@claim(
    "kosoy.thm-2.5",
    "If the best arm leads every inferior extreme arm by g > 0, Confidence Ball has expected regret at most "
    "3072·D²·ln³N/g + 2.",
    paths(),
    method="ingredients",
    control=Control("g taken from the worst extreme arm", choose=max),
    pinned=[_AXES],
    partial="the bound exceeds 2N at every horizon in reach: checked on paths is that only extreme arms are played, "
    "so that regret is at most the sum of its squares over g",
    examples=20,
)
def confidence_ball_with_gap(arms: Matrix, theta: Vector, N: int, seed: int, choose: Any = min) -> Checks:
    extreme, best = Polyhedron.from_generators(arms).vertices, max(apply(arms, theta))
    if not (leads := [best - mean for mean in apply(extreme, theta) if mean < best]):
        return
    path, g = list(rounds(arms, theta, N, seed)), choose(leads)
    for step in path:
        yield holds(step.arm in extreme, "the arm is extreme", len(set(arms)) > len(extreme))
        yield at_most(step.regret, step.regret**2 / g, "a round's regret", step.regret > 0)
    if all(step.covers_theta for step in path):
        yield at_most(sum(step.regret**2 for step in path), _squares_bound(path), "the squares", informative=False)
    yield at_most(sum(step.regret for step in path), 3072 * len(theta) ** 2 * log(N) ** 3 / g + 2, informative=False)


@st.composite
def weighted_arms(draw: st.DrawFn) -> dict[str, Any]:
    drawn = draw(linear_rewards())
    return drawn | {"weights": draw(distributions(len(drawn["arms"]), full_support=True))}


@claim(
    "kosoy.thm-2.6",
    "Against any linear rewards in dimension D, some policy has expected regret at most 2D√(3N(max(ln(2N/D), 0) + 1)).",
    weighted_arms(),
    method="ingredients",
    control=Control("a second moment of at most 1, in every dimension", dimension_free=True),
    pinned=[{"arms": ((1, 0), (0, 1)), "theta": (1, 1), "weights": (Fraction(1, 2),) * 2}],
    partial="no policy is named: checked is a round of exponential weights on finitely many arms, namely that its "
    "estimate is unbiased with second moment at most D, and the growth of its potential",
    examples=25,
)
def exponential_weights(arms: Matrix, theta: Vector, weights: Vector, dimension_free: bool = False) -> Checks:
    inverted = inverse(multiply(transpose(arms), [scale(p, x) for p, x in zip(weights, arms, strict=True)]))
    estimates = [scale(dot(x, theta), apply(inverted, x)) for x in arms]
    yield equal(combine(weights, estimates), tuple(theta), "the estimate is unbiased", any(theta))
    gains = [apply(arms, estimate) for estimate in estimates]
    moments = [dot(weights, [gain**2 for gain in row]) for row in gains]
    yield at_most(dot(weights, moments), 1 if dimension_free else len(theta), "the second moment", any(theta))
    for row, moment in zip(gains, moments, strict=True):
        if moment:
            eta = 1 / max(map(abs, row))
            potential = log(real_sum(p * exp(eta * gain) for p, gain in zip(weights, row, strict=True)))
            yield at_most(potential, eta * dot(weights, row) + eta**2 * moment, "the potential")
