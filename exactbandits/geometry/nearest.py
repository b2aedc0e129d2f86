"""Euclidean optimisation over the convex hull of finitely many rational points."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from flint import fmpq, fmpq_mat

from exactbandits.arithmetic.matrices import ONE, combine, dot, scale, to_fmpq, to_fmpq_mat, to_fraction, zeros
from exactbandits.arithmetic.numbers import Vector
from exactbandits.arithmetic.real import Real, sqrt

_GUESS_STEPS = 2**24

_Weights: TypeAlias = dict[int, fmpq]  # by the point's index


class _Hull:
    """The points, in FLINT. A target is a column."""

    def __init__(self, points: Sequence[Vector]) -> None:
        self._matrix = to_fmpq_mat(points)
        self._rows = self._matrix.tolist()

    def affine_weights(self, support: Sequence[int], target: fmpq_mat) -> list[fmpq]:
        """Return the weights of the nearest point to `target` in the flat of these affinely independent points."""
        chosen = fmpq_mat([self._rows[i] for i in support])
        system = [[*row, fmpq(1)] for row in (chosen * chosen.transpose()).tolist()]
        system.append([fmpq(1)] * len(support) + [fmpq(0)])
        sides = fmpq_mat(len(system), 1, [*(chosen * target).entries(), 1])
        return list(fmpq_mat(system).solve(sides).entries())[:-1]

    def view(self, weights: _Weights, target: fmpq_mat) -> tuple[list[fmpq], list[fmpq]]:
        """Return the step from `target` to a flat's nearest point, and how far beyond it each point lies that way."""
        chosen = fmpq_mat([self._rows[i] for i in weights])
        offset = chosen.transpose() * fmpq_mat(len(weights), 1, list(weights.values())) - target
        heights = (self._matrix * offset).entries()
        level = heights[next(iter(weights))]
        return offset.entries(), [height - level for height in heights]

    def nearest(self, target: fmpq_mat, weights: _Weights) -> _Weights:
        """Return positive weights on affinely independent points that give the nearest point, starting from others.

        This is Wolfe's algorithm. It moves towards the nearest point of the support's flat, dropping the points whose
        weights reach 0, then adds the point that most violates optimality. The distance falls, so no support recurs.
        """
        while True:
            while min(goal := self.affine_weights(list(weights), target)) < 0:
                pairs = list(zip(weights.items(), goal, strict=True))
                step = min(old / (old - new) for (_, old), new in pairs if new < 0)
                weights = {i: moved for (i, old), new in pairs if (moved := old + step * (new - old)) or new > 0}
            weights = {i: weight for i, weight in zip(weights, goal, strict=True) if weight}
            _, margins = self.view(weights, target)
            if min(margins) >= 0:
                return weights
            weights[margins.index(min(margins))] = fmpq(0)


def nearest_mixture(points: Sequence[Vector], target: Vector) -> Vector:
    """Return a weight for every point, such that they combine to the hull's nearest point to `target`."""
    weights = _Hull(points).nearest(to_fmpq_mat([target]).transpose(), {0: fmpq(1)})
    return tuple(to_fraction(weights.get(i, fmpq(0))) for i in range(len(points)))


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
    A search finds a piece on which ρ·(c + τ) − ‖u‖ turns positive, and a quadratic equation gives τ. Taking that root
    also covers u = 0, where the gradient is replaced by its limit from above.
    """
    heights = [point[-1] for point in points]
    longest = max(dot(point[:-1], point[:-1]) for point in points)
    if len(points) == 1 or not squared_slope * longest:
        return sqrt(squared_slope * longest) + min(heights)
    hull, weights = _Hull(points), {heights.index(min(heights)): fmpq(1)}
    low, high = to_fmpq(-max(heights)), to_fmpq(1 + longest / squared_slope - min(heights))
    down = fmpq_mat(len(points[0]), 1, [0] * (len(points[0]) - 1) + [-1])
    guess = low
    while True:
        weights = hull.nearest(down * (guess if low < guess < high else (low + high) / 2), weights)
        piece = _Piece(hull, list(weights), down, to_fmpq(squared_slope))
        first, last = piece.clip(low, high)
        if piece.is_above(first):
            high = first
        elif not piece.is_above(last):
            low = last
        else:
            return piece.value()
        guess = piece.rough_root()


class _Piece:
    """The values of τ for which one support gives the nearest point. There, (u, c + τ) = start + τ·rate."""

    def __init__(self, hull: _Hull, support: Sequence[int], down: fmpq_mat, squared_slope: fmpq) -> None:
        offsets, self._margins = [], []
        for target in down * 0, down:
            weights = hull.affine_weights(support, target)
            offset, margins = hull.view(dict(zip(support, weights, strict=True)), target)
            offsets.append(offset)
            self._margins.append(weights + margins)
        start, rate = offsets[0], [after - before for before, after in zip(*offsets, strict=True)]
        self._squared_slope, self._start, self._rate = squared_slope, start[-1], rate[-1]
        # ρ²·(c + τ)² − ‖u‖² = a·τ² + 2b·τ + c
        self._quadratic = [
            squared_slope * p[-1] * q[-1] - sum(x * y for x, y in zip(p[:-1], q[:-1], strict=True))
            for p, q in [(rate, rate), (start, rate), (start, start)]
        ]

    def clip(self, low: fmpq, high: fmpq) -> tuple[fmpq, fmpq]:
        """Return the part of [low, high] where no weight and no margin is negative."""
        for at_zero, at_one in zip(*self._margins, strict=True):
            if at_one > at_zero:
                low = max(low, at_zero / (at_zero - at_one))
            elif at_one < at_zero:
                high = min(high, at_zero / (at_zero - at_one))
        return low, high

    def is_above(self, tau: fmpq) -> bool:
        a, b, c = self._quadratic
        return bool(self._start + tau * self._rate > 0 and (a * tau + 2 * b) * tau + c > 0)

    def rough_root(self) -> fmpq:
        """Guess where to look next. Any guess inside the bracket removes a piece from it."""
        a, b, c = self._quadratic
        if not a or b * b < a * c:
            return fmpq(0)
        root = fmpq(((b * b - a * c) / (a * a) * _GUESS_STEPS**2).floor().isqrt(), _GUESS_STEPS)
        return (root if a > 0 else -root) - fmpq((b / a * _GUESS_STEPS).floor(), _GUESS_STEPS)

    def value(self) -> Real:
        """Return ρ·‖u‖ + c at the root through which the quadratic rises."""
        a, b, c = map(to_fraction, self._quadratic)
        tau = (sqrt(b * b - a * c) - b) / a if a else Real(-c / (2 * b))
        return (tau * to_fraction(self._rate) + to_fraction(self._start)) * to_fraction(self._squared_slope + 1) - tau
