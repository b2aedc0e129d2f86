"""The body D of outcomes (Kosoy, section 4.1), when it is a polytope."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Self

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.matrices import apply, combine, dot, identity, inverse, kernel, multiply, rank
from exactbandits.arithmetic.numbers import (
    Matrix,
    MatrixLike,
    Vector,
    VectorLike,
    listed,
    matrix,
    quoted,
    vector,
    whole_number,
)
from exactbandits.geometry.norms import MAX_DIMENSION, Norm
from exactbandits.geometry.polyhedron import Polyhedron

MAX_OUTCOMES = 10_000


class Outcomes:
    """The convex hull of the listed points. They lie in the hyperplane μ = 1 and span it, and may be redundant.

    >>> interval = Outcomes([[1, -1], [1, 1]], mu=[1, 0])
    >>> interval.norm([0, "1/2"])
    Fraction(1, 2)
    """

    def __init__(self, vertices: MatrixLike, mu: VectorLike, names: Iterable[str] | None = None) -> None:
        self.mu: Vector = vector(mu, "mu")
        self.ambient = len(self.mu)
        require_within("the dimension of the outcomes", self.ambient, MAX_DIMENSION)
        self.points: Matrix = matrix(vertices, "vertices", self.ambient)
        require_within("the number of outcomes", len(self.points), MAX_OUTCOMES)
        self.names = read_names(names, "outcomes", len(self.points))
        self.is_simplex = self.points == identity(self.ambient) and set(self.mu) == {1}
        if not self.is_simplex:
            self._require_body()

    @classmethod
    def simplex(cls, size: int, names: Iterable[str] | None = None) -> Self:
        """The distributions on `size` outcomes (Kosoy, Example 4.1). Their norm is ℓ1."""
        count = whole_number(size, "the number of outcomes", 1)
        require_within("the number of outcomes of a simplex", count, MAX_DIMENSION)
        return cls(identity(count), [1] * count, names)

    @cached_property
    def norm(self) -> Norm:
        """The norm on Y, whose ball is conv(D ∪ −D)."""
        return Norm(self.points, self.ambient, by_points=True)

    @cached_property
    def polyhedron(self) -> Polyhedron:
        return Polyhedron.from_generators(self.points)

    @property
    def has_independent_points(self) -> bool:
        """Whether each point of D has only one set of weights on the listed points."""
        return len(self.points) == self.ambient

    @cached_property
    def has_simplex_shape(self) -> bool:
        """Whether D is a simplex in some coordinates. `is_simplex` asks for the standard ones.

        The point that is farthest from a span, and last among such in lexicographic order, is a vertex. So independent
        vertices are found without a hull, and D is their simplex when no point gives one of them a negative weight.
        """
        if self.has_independent_points:
            return True
        corners: list[Vector] = []
        while normals := kernel(corners, self.ambient):
            corners.append(max(zip(map(abs, self.values(normals[0])), self.points, strict=True))[1])
        return min(map(min, multiply(self.points, inverse(corners)))) >= 0

    def values(self, functional: Vector) -> Vector:
        """Return the functional's value at each listed point."""
        return functional if self.is_simplex else apply(self.points, functional)

    def mean(self, weights: Vector) -> Vector:
        """Return the combination of the listed points with these weights."""
        return weights if self.is_simplex else combine(weights, self.points)

    def half_range(self, functional: Vector) -> Fraction:
        """Return the functional's Lipschitz constant on D. Where μ = 0 the unit ball is (D − D)/2."""
        values = self.values(functional)
        return (max(values) - min(values)) / 2

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Outcomes) and (self.points, self.mu) == (other.points, other.mu)

    def __hash__(self) -> int:
        return hash((len(self.points), self.mu))

    def __repr__(self) -> str:
        if self.is_simplex:
            return f"Outcomes.simplex({self.ambient})"
        return f"<Outcomes: {len(self.points)} points with {self.ambient} coordinates>"

    def _require_body(self) -> None:
        if not self.points:
            raise BadInput("vertices: the list is empty. Give at least one outcome.")
        for i, point in enumerate(self.points):
            if (mass := dot(self.mu, point)) != 1:
                raise BadInput(
                    f"vertex {i} has mu = {quoted(mass)}, not 1. "
                    "Give every vertex a coordinate equal to 1, and let mu pick it out."
                )
        if (spanned := rank(self.points)) < self.ambient:
            raise BadInput(
                f"the vertices span only {spanned} of {self.ambient} dimensions, so their affine hull is smaller than "
                "the hyperplane mu = 1. Drop the coordinates that the others determine."
            )


def read_names(names: Iterable[str] | None, what: str, count: int) -> tuple[str, ...] | None:
    """Check that there is one piece of text for each of `count` things, if they are named at all."""
    if names is None:
        return None
    given = tuple(listed(names, f"the names of the {what}"))
    if not all(isinstance(name, str) for name in given):
        raise BadInput(f"the names of the {what} must be strings.")
    if len(given) != count:
        raise BadInput(f"there are {len(given)} names for {count} {what}. Give one name for each.")
    return given
