"""Euclidean optimisation over the convex hull of finitely many rational points."""

from collections.abc import Sequence
from fractions import Fraction

from exactbandits.arithmetic.matrices import (
    ONE,
    ZERO,
    add,
    apply,
    combine,
    dot,
    inverse,
    multiply,
    scale,
    subtract,
    transpose,
    unit,
    zeros,
)
from exactbandits.arithmetic.numbers import Vector
from exactbandits.arithmetic.real import Real, sqrt


def _affine_weights(points: Sequence[Vector], target: Vector) -> Vector:
    """Return the weights, of sum 1, of the nearest point to `target` in the flat of affinely independent points."""
    edges = [subtract(point, points[0]) for point in points[1:]]
    if not edges:
        return (ONE,)
    rest = apply(inverse(multiply(edges, transpose(edges))), apply(edges, subtract(target, points[0])))
    return (ONE - sum(rest), *rest)


def _nearest_support(points: Sequence[Vector], target: Vector) -> dict[int, Fraction]:
    """Return positive weights, by index, on affinely independent points, that give the hull's nearest point.

    This is Wolfe's algorithm. It adds the point that most violates optimality, then moves towards the nearest point of
    the support's flat, dropping the points whose weights reach 0. The distance falls, so no support comes twice.
    """
    weights = {0: ONE}
    while True:
        current = combine(list(weights.values()), [points[i] for i in weights])
        away = subtract(current, target)
        heights = apply(points, away)
        if min(heights) >= dot(current, away):
            return weights
        weights[heights.index(min(heights))] = ZERO
        while min(goal := _affine_weights([points[i] for i in weights], target)) < 0:
            pairs = list(zip(weights.items(), goal, strict=True))
            step = min(old / (old - new) for (_, old), new in pairs if new < 0)
            weights = {i: moved for (i, old), new in pairs if (moved := old + step * (new - old)) or new > 0}
        weights = {i: weight for i, weight in zip(weights, goal, strict=True) if weight}


def nearest_mixture(points: Sequence[Vector], target: Vector) -> Vector:
    """Return a weight for every point, such that they combine to the hull's nearest point to `target`."""
    weights = _nearest_support(points, target)
    return tuple(weights.get(i, ZERO) for i in range(len(points)))


def steepest_mixture(points: Sequence[Vector]) -> Vector | None:
    """Return the weights of a point (u, c) of the hull with the least ‖u‖₂ / c among c > 0, or None if there is none.

    The hull must miss the origin. The point lies on the ray through the projection of (0, 1) onto the cone over the
    hull. That projection has length at most 1, so the cone can be cut off where all of its rays are at least that long.
    """
    origin = zeros(len(points[0]))
    closest = combine(nearest_mixture(points, origin), points)
    reach = max(ONE, 1 / dot(closest, closest))
    apex, *weights = nearest_mixture([origin, *(scale(reach, point) for point in points)], (*origin[1:], ONE))
    return None if apex == 1 else scale(1 / (1 - apex), weights)


def least_conic_value(points: Sequence[Vector], squared_slope: Fraction = ONE) -> Real:
    """Return the least value of ρ·‖u‖₂ + c over the hull of the points (u, c), where ρ² is `squared_slope`.

    Let (u, c) be the hull's nearest point to (0, −τ). It minimises (u, c + τ)·x over the hull, so it is the answer when
    that vector is parallel to the gradient, that is, when ρ·(c + τ) = ‖u‖. The nearest point is piecewise affine in τ.
    Bisection finds a piece on which ρ·(c + τ) − ‖u‖ turns positive, and a quadratic equation gives τ. Taking that root
    also covers u = 0, where the gradient is replaced by its limit from above.
    """
    heights = [point[-1] for point in points]
    longest = max(dot(point[:-1], point[:-1]) for point in points)
    if len(points) == 1 or not squared_slope * longest:
        return sqrt(squared_slope * longest) + min(heights)
    low, high = -max(heights), 1 + longest / squared_slope - min(heights)

    def is_above(offset: Vector) -> bool:
        return offset[-1] > 0 and squared_slope * offset[-1] ** 2 > dot(offset[:-1], offset[:-1])

    while True:
        start, rate, first, last = _affine_piece(points, low, high)
        if is_above(add(start, scale(first, rate))):
            high = first
        elif not is_above(add(start, scale(last, rate))):
            low = last
        else:
            break
    a, b, c = (
        squared_slope * p[-1] * q[-1] - dot(p[:-1], q[:-1]) for p, q in [(rate, rate), (start, rate), (start,) * 2]
    )
    tau = (sqrt(b * b - a * c) - b) / a if a else Real(-c / (2 * b))
    return (tau * rate[-1] + start[-1]) * (squared_slope + 1) - tau


def _affine_piece(points: Sequence[Vector], low: Fraction, high: Fraction) -> tuple[Vector, Vector, Fraction, Fraction]:
    """Find the part of [low, high], around its middle, on which (u, c + τ) = start + τ·rate. Return all four."""
    down = scale(-1, unit(len(points[0]), len(points[0]) - 1))
    support = [points[i] for i in _nearest_support(points, scale((low + high) / 2, down))]
    offsets, margins = [], []
    for target in zeros(len(down)), down:
        weights = _affine_weights(support, target)
        offset = subtract(combine(weights, support), target)
        level = dot(support[0], offset)
        offsets.append(offset)
        margins.append((*weights, *(height - level for height in apply(points, offset))))
    for at_zero, at_one in zip(*margins, strict=True):
        if at_one > at_zero:
            low = max(low, at_zero / (at_zero - at_one))
        elif at_one < at_zero:
            high = min(high, at_zero / (at_zero - at_one))
    return offsets[0], subtract(offsets[1], offsets[0]), low, high
