"""Maximise the mutual information over mixtures of a few policies, in floats or at any precision.

Nothing here is trusted: the result is a guess, which `proof` then bounds.
"""

from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]  # of floats, or of balls with no radius

_TO_BOUNDARY = 0.995


class Model(Protocol):
    """The information of a mixture of `rows`, in units that make the capacity of the whole set about 1."""

    rows: list[int]

    def numbers(self, values: Any) -> Array:
        """Round to the model's arithmetic."""

    def gradient(self, weights: Array) -> Array:
        """Each row's divergence from the mean, give or take one constant."""

    def curvature(self, weights: Array) -> Array:
        """The negated Hessian, Σ_j (θ_j − τ_j)(θ'_j − τ_j) / τ_j."""

    def solve(self, matrix: Array, sides: Array) -> Array:
        """Solve a linear system approximately, or raise ZeroDivisionError."""

    def outsiders(self, weights: Array, depth: int) -> list[int]:
        """The other policies whose divergence is 2^−depth above all of the rows', worst first."""


@dataclass(frozen=True)
class Guess:
    """Positive weights on some policies, and which of them seem to keep a weight at the optimum."""

    rows: list[int]
    weights: Array
    slacks: Array
    supported: NDArray[np.bool_]


def follow_central_path(model: Model, depth: int) -> Guess:
    """Approach the optimum from inside the simplex, until the duality gap is below 2^−depth.

    At the optimum, divergence + slack is the same for every row, and weight · slack = 0. The central path has
    weight · slack = μ instead. It stays smooth through duplicates, dependent rows and weights that tend to zero.
    """
    count = len(model.rows)
    weights = model.numbers(np.ones(count)) / count
    gradient = model.gradient(weights)
    slacks = gradient.max() - gradient + 0.25
    goal = model.numbers([2])[0] ** -depth
    curvature = model.curvature(weights)
    for _ in range(40 + depth):
        gradient = model.numbers(gradient - gradient.max())
        gap, products = -(weights @ gradient), weights @ slacks
        if gap < goal and products < goal:
            break
        try:
            weights, slacks = _step(model, curvature, gradient, weights, slacks, products / count, gap > 2 * products)
        except ZeroDivisionError:
            break
        gradient, curvature = model.gradient(weights), model.curvature(weights)
    # A row is supported if dropping its weight would move its divergence by more than its slack.
    supported = (weights * (curvature.diagonal() + 1) > slacks) | (weights == weights.max())
    return Guess(model.rows, weights, slacks, supported)


def newton_steps(model: Model, curvature: Array, damping: Any, sides: list[Array]) -> Array:
    """Solve (curvature + diag(damping)) · step = side − constant for each side, with steps that sum to 0."""
    matrix = curvature + 1  # changes nothing for such steps, and makes the matrix definite
    matrix.flat[:: len(matrix) + 1] += damping
    solved = model.solve(matrix, np.array([*sides, np.ones(len(matrix))]).T).T
    sums = solved.sum(axis=1)
    steps: Array = solved[:-1] - (sums[:-1] / sums[-1])[:, None] * solved[-1]
    return steps


def _step(
    model: Model, curvature: Array, gradient: Array, weights: Array, slacks: Array, level: Any, is_off_path: bool
) -> tuple[Array, Array]:
    """Take one primal-dual step, aiming the lower the further a step towards μ = 0 could go (Mehrotra's rule)."""
    ratios = slacks / weights
    greedy, centring = newton_steps(model, curvature, ratios, [gradient, 1 / weights])
    shrink = greedy / weights
    reach = 1 / max(1.0, -float(shrink.min()), 1 + float(shrink.max()))
    aim = level if is_off_path else level * max(0.002, 0.6 * (1 - reach) ** 2)
    step = greedy + centring * aim
    slack_step = aim / weights - slacks - ratios * step
    weights = weights + step * _length(step / weights)
    slacks = slacks + slack_step * _length(slack_step / slacks)
    return model.numbers(weights / weights.sum()), model.numbers(slacks)


def _length(relative_step: Array) -> float:
    return _TO_BOUNDARY / max(_TO_BOUNDARY, -float(relative_step.min()))
