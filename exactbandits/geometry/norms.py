"""Polyhedral norms, given by the vertices of their ball or by those of the dual ball."""

from fractions import Fraction
from math import comb
from typing import Self

import numpy as np

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.matrices import (
    ONE,
    ZERO,
    Row,
    apply,
    dot,
    fractions,
    identity,
    over_common_denominator,
    rank,
    scale,
    transpose,
)
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, VectorLike, matrix, vector, whole_number
from exactbandits.geometry.double_description import extreme_rays
from exactbandits.geometry.gauge import Gauge, Longest
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.screening import Doubles, below, doubles, products

MAX_DIMENSION = 2048

_FEW_FUNCTIONALS = 600


class Norm:
    """A norm whose unit ball is a polytope. Build one with `l1`, `linf`, `from_vertices` or `from_functionals`.

    >>> hexagon = Norm.from_vertices([[1, 0], [0, 1], [1, 1]])
    >>> hexagon([1, -1]), hexagon.dual()([1, -1])
    (Fraction(2, 1), Fraction(1, 1))
    """

    def __init__(self, rows: Matrix, dimension: int, *, by_points: bool) -> None:
        """Trust that the rows, which are the ball's points or else its functionals, span the space."""
        self.dimension, self.by_points, self._rows = dimension, by_points, rows

    @classmethod
    def l1(cls, dimension: int) -> Self:
        size = whole_number(dimension, "the dimension")
        require_within("the dimension of a norm", size, MAX_DIMENSION)
        return cls(identity(size), size, by_points=True)

    @classmethod
    def linf(cls, dimension: int) -> Self:
        return cls.l1(dimension).dual()

    @classmethod
    def from_vertices(cls, points: MatrixLike) -> Self:
        """The norm whose ball is the convex hull of the points and their negatives. Redundant points are allowed."""
        return cls(*_spanning(points, "points"), by_points=True)

    @classmethod
    def from_functionals(cls, rows: MatrixLike) -> Self:
        """The norm max |row·x|."""
        return cls(*_spanning(rows, "functionals"), by_points=False)

    @cached_property
    def points(self) -> Matrix:
        """Points that, with their negatives, include every vertex of the ball."""
        return self._rows if self.by_points else _polar(self._rows, self.dimension)

    @cached_property
    def functionals(self) -> Matrix:
        """Rows such that the norm is max |row·x|. The ℓ1 norm has 2ⁿ⁻¹ of them: see `has_few_functionals`."""
        return _polar(self._rows, self.dimension) if self.by_points else self._rows

    @cached_property
    def ball(self) -> Polyhedron:
        if self.by_points and self.dimension:
            return Polyhedron.from_generators([*self._rows, *(scale(-1, row) for row in self._rows)])
        slabs = [(ONE, *scale(sign, row)) for row in self._rows for sign in (1, -1)]
        return Polyhedron.from_inequalities(slabs, ambient=self.dimension)

    @cached_property
    def has_few_functionals(self) -> bool:
        """Whether `functionals` is sure to be cheap: a facet is a choice of n points and of their signs."""
        size = self.dimension
        return not self.by_points or size <= 3 or comb(len(self._rows), size) << (size - 1) <= _FEW_FUNCTIONALS

    def __call__(self, v: VectorLike) -> Fraction:
        entries = vector(v, "the vector", self.dimension)
        if self._is_coordinatewise:
            sizes = [abs(entry) for entry in entries]
            return sum(sizes, ZERO) if self.by_points else max(sizes, default=ZERO)
        if self.has_few_functionals:
            return max(map(abs, apply(self.functionals, entries)))
        return self._gauge.least_weights(entries).value

    def dual(self) -> Self:
        """The norm of functionals: the largest value on this norm's ball."""
        return type(self)(self._rows, self.dimension, by_points=not self.by_points)

    def quotient(self, operator: MatrixLike) -> Self:
        """The norm that gives w the least norm of an x with operator·x = w. Its ball is the image of this one's."""
        rows = matrix(operator, "the operator", self.dimension)
        if rank(rows) < len(rows):
            raise BadInput("the operator is not onto, so some vectors have no preimage. Drop its dependent rows.")
        return type(self)(tuple(apply(rows, point) for point in self.points), len(rows), by_points=True)

    def longest(self, vectors: Matrix, rounded: Doubles, floor: Fraction) -> Longest | None:
        """Return the longest of the vectors if its norm exceeds the floor. `rounded` is `doubles(vectors)`."""
        if not self.has_few_functionals:
            return self._gauge.longest(vectors, rounded, floor)
        middle, radius = products(rounded, self._rounded_functionals)
        least = np.fmax.reduce(np.abs(middle) - radius, axis=None, initial=below(floor))
        best = None
        for i, j in np.argwhere(~(np.abs(middle) + radius < least)).tolist():
            if (value := abs(dot(vectors[i], self.functionals[j]))) > floor:
                floor, best = value, Longest(value, i)
        return best

    def __repr__(self) -> str:
        return f"<Norm in dimension {self.dimension}, from {len(self._rows)} {'points' if self.by_points else 'rows'}>"

    @cached_property
    def _is_coordinatewise(self) -> bool:
        return not self.dimension or (len(self._rows) == self.dimension and self._rows == identity(self.dimension))

    @cached_property
    def _gauge(self) -> Gauge:
        return Gauge(self._rows)

    @cached_property
    def _rounded_functionals(self) -> Doubles:
        return doubles(self.functionals, self.dimension)


def operator_norm(operator: MatrixLike, source: Norm, target: Norm) -> Fraction:
    """Return the largest target norm of operator·x over the source's ball.

    A convex function peaks at a vertex. The adjoint between the dual norms has the same norm, which spares listing
    the source's vertices when only its functionals are known.

    >>> operator_norm([[1, 2], [3, -4]], Norm.linf(2), Norm.linf(2))
    Fraction(7, 1)
    """
    rows = matrix(operator, "the operator", source.dimension)
    if len(rows) != target.dimension:
        raise BadInput(f"the operator has {len(rows)} rows, but the target norm has dimension {target.dimension}.")
    if not source.dimension or not target.dimension:
        return ZERO
    if not source.by_points and (not target.by_points or target.dimension < source.dimension):
        rows, source, target = transpose(rows), target.dual(), source.dual()
    images = tuple(apply(rows, point) for point in source.points)
    found = target.longest(images, doubles(images, target.dimension), ZERO)
    return ZERO if found is None else found.value


def leads_positive(v: Row) -> bool:
    """Choose one of each pair ±v."""
    return next((entry > 0 for entry in v if entry), False)


def _spanning(values: MatrixLike, name: str) -> tuple[Matrix, int]:
    rows = matrix(values, name)
    if not rows:
        raise BadInput(f"a norm needs {name}, and none were given.")
    dimension = len(rows[0])
    require_within("the dimension of a norm", dimension, MAX_DIMENSION)
    if (spanned := rank(rows)) < dimension:
        raise BadInput(f"the {name} span only {spanned} of {dimension} dimensions, so they define no norm. Add more.")
    return rows, dimension


def _polar(rows: Matrix, dimension: int) -> Matrix:
    """Return one of each pair ±v of vertices of the set where every |row·x| ≤ 1."""
    scaled = map(over_common_denominator, rows)
    slabs = [(*side, denominator) for row, denominator in scaled for side in (row, [-entry for entry in row])]
    rays = sorted(ray for ray in extreme_rays(slabs, dimension + 1).rays if leads_positive(ray[:-1]))
    return tuple(fractions(ray[:-1], ray[-1]) for ray in rays)
