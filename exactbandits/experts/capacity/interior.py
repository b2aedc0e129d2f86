"""Maximise the mutual information over mixtures of a few policies, in floats or at any precision.

Nothing here is trusted: the result is a guess, which `proof` then bounds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbandits.parallel.progress import progress

Array: TypeAlias = NDArray[Any]  # of floats, or of balls with no radius

_TO_BOUNDARY = 0.999
_LEAST_AIM = 0.001


class Model(Protocol):
    """The information of a mixture of `rows`, in units that make the capacity of the whole set about 1."""

    rows: list[int]

    def numbers(self, values: Any) -> Array:
        """Round to the model's arithmetic."""

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        """Return each row's divergence from the mean, give or take one constant, and the negated Hessian.

        That is Σ_j (θ_j − τ_j)(θ'_j − τ_j) / τ_j.
        """

    def inverse(self, matrix: Array) -> Callable[[Array], Array]:
        """Return a routine that applies the matrix's inverse, approximately. Either may raise ZeroDivisionError."""

    def outsiders(self, weights: Array, depth: int) -> list[int]:
        """The other policies whose divergence is 2^−depth above all of the rows', worst first."""


@dataclass(frozen=True)
class Guess:
    """Positive weights on some policies, and which of them seem to keep a weight at the optimum."""

    rows: list[int]
    weights: Array
    slacks: Array
    supported: NDArray[np.bool_]

    @property
    def mixture(self) -> dict[int, Any]:
        return {self.rows[i]: self.weights[i] for i in np.flatnonzero(self.supported)}


def follow_central_path(model: Model, depth: int) -> Guess:
    """Approach the optimum from inside the simplex, until the duality gap is below 2^−depth.

    At the optimum, divergence + slack is the same for every row, and weight · slack = 0. The central path has
    weight · slack = μ instead. It stays smooth through duplicates, dependent rows and weights that tend to zero.
    """
    count = len(model.rows)
    weights = model.numbers(np.ones(count)) / count
    gradient, curvature = model.derivatives(weights)
    slacks = gradient.max() - gradient + 0.25
    goal = model.numbers([2])[0] ** -depth
    earlier = weights, slacks
    for _ in progress(iter(range(40 + depth)), "steps towards D*"):  # it ends early, so it has no total
        gradient = gradient - gradient.max()
        gap, products = -weights.dot(gradient), weights.dot(slacks)
        if gap < goal and products < goal:
            break
        if products > 16 * goal:
            earlier = weights, slacks
        try:
            weights, slacks = _step(model, curvature, gradient, weights, slacks, is_off_path=gap > 4 * products)
        except ZeroDivisionError:
            break
        gradient, curvature = model.derivatives(weights)
    # A supported row's weight matters more than its slack, and has lately been falling more slowly.
    supported = (weights * (curvature.diagonal() + 1) > slacks) & (weights * earlier[1] > slacks * earlier[0])
    supported[weights.argmax()] = True
    return Guess(model.rows, weights, slacks, supported)


def newton_map(model: Model, curvature: Array, damping: Any) -> Callable[[Array], Array]:
    """Return the map from a residual r to the step s with (curvature + damping) s = r − constant and Σ s = 0."""
    matrix = curvature + 1  # changes nothing for such steps, and makes the matrix definite
    matrix.flat[:: len(matrix) + 1] += damping
    solve = model.inverse(matrix)
    level = solve(np.ones(len(matrix)))
    level_sum = level.sum()

    def step(residual: Array) -> Array:
        free = solve(residual)
        balanced: Array = free - level * (free.sum() / level_sum)
        return balanced

    return step


def _step(
    model: Model, curvature: Array, gradient: Array, weights: Array, slacks: Array, is_off_path: bool
) -> tuple[Array, Array]:
    """Take one step of Mehrotra's method: aim the lower, the further a step towards μ = 0 could go.

    The logarithm of a small weight is far from linear, which can throw the point off the path. Then μ is held.
    """
    ratios = slacks / weights
    solve = newton_map(model, curvature, ratios)
    mu = weights.dot(slacks) / len(weights)
    if is_off_path:
        push = mu / weights
    else:
        growth = solve(gradient) / weights
        reach = 1 / max(1.0, -float(growth.min()), 1 + float(growth.max()))
        push = mu * max(_LEAST_AIM, (1 - reach) ** 3) / weights + slacks * growth * (1 + growth) * reach
    step = solve(gradient + push)
    slack_step = push - slacks - ratios * step
    weights = weights + step * _length(step / weights)
    slacks = slacks + slack_step * _length(slack_step / slacks)
    return model.numbers(weights / weights.sum()), model.numbers(slacks)


def _length(relative_step: Array) -> float:
    return _TO_BOUNDARY / max(_TO_BOUNDARY, -float(relative_step.min()))
