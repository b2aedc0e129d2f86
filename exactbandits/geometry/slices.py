"""Slices of the body of outcomes by a subspace: the credal sets of Kosoy's Assumptions 1 and 2."""

from fractions import Fraction
from math import comb
from typing import Protocol, TypeAlias, runtime_checkable

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import ONE, ZERO, add, apply, dot, primitive, scale, zeros
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, Vector, VectorLike, matrix, vector
from exactbandits.geometry.circuits import circuits
from exactbandits.geometry.distance import Convex, Distance, distance, distances
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.image import Image
from exactbandits.geometry.integer_rows import null_space
from exactbandits.geometry.norms import leads_positive
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.sine import Sine
from exactbandits.geometry.sine_simplex import simplex_sine
from exactbandits.geometry.subspace import Subspace
from exactbandits.geometry.weights import Weights


@runtime_checkable
class ConvexGamble(Protocol):
    """The largest of several linear functionals, such as a Reward."""

    @property
    def pieces(self) -> Matrix: ...


Gamble: TypeAlias = VectorLike | ConvexGamble


class Slice:
    """U⁺ = U ∩ D, where U is the kernel of the equations. It must not be empty.

    A gamble is a linear functional on Y, or a convex Reward.

    >>> credal = Slice(Outcomes.simplex(3), [[0, 1, 2]])
    >>> credal.lower_prevision([5, 0, 0]), credal.sine().value
    (Fraction(5, 1), Fraction(1, 2))
    """

    def __init__(self, outcomes: Outcomes, equations: MatrixLike, *, weights: Weights | None = None) -> None:
        """`weights` lets slices by one subspace share their work. It must describe these equations."""
        if not isinstance(outcomes, Outcomes):
            raise BadInput(f"outcomes must be an Outcomes, such as Outcomes.simplex(3), not {type(outcomes).__name__}.")
        self.outcomes = outcomes
        self.equations: Matrix = matrix(equations, "equations", outcomes.ambient)
        self.weights = weights or Weights([primitive(outcomes.values(r)) for r in self.equations], len(outcomes.points))
        if self.weights.is_empty:
            raise BadInput("the credal set is empty: no outcome in D satisfies the equations. Check their signs.")

    @cached_property
    def subspace(self) -> Subspace:
        """U."""
        return Subspace.kernel(self.equations, self.outcomes.ambient)

    @cached_property
    def flat(self) -> Flat:
        """U♭, the points of U with μ = 1."""
        return Flat.from_equations([(-ONE, *self.outcomes.mu), *((ZERO, *row) for row in self.equations)])

    @cached_property
    def polyhedron(self) -> Polyhedron:
        if self.outcomes.has_independent_points:
            return Polyhedron.from_generators(self.vertices)
        return self.outcomes.polyhedron & self.subspace

    @cached_property
    def vertices(self) -> Matrix:
        """The extreme points, in lexicographic order."""
        if not self.outcomes.has_independent_points:
            return tuple(sorted(self.polyhedron.vertices))
        return tuple(sorted(map(self.outcomes.mean, self.weights.distributions)))

    @cached_property
    def as_image(self) -> Image:
        """The slice as the means of weights on the listed points."""
        rows = [(-1,) + (1,) * self.weights.size, *((0, *row) for row in self.weights.rows)]
        return Image(zeros(self.outcomes.ambient), self.outcomes.points, nonnegative=True, equations=rows)

    def __contains__(self, point: VectorLike) -> bool:
        y = vector(point, "the point", self.outcomes.ambient)
        return not any(apply(self.equations, y)) and dot(self.outcomes.mu, y) == 1 and self.outcomes.norm(y) == 1

    def lower_prevision(self, gamble: Gamble) -> Fraction:
        """The gamble's least value on the slice."""
        return self.weights.minimum(self._costs(gamble))

    def upper_prevision(self, gamble: Gamble) -> Fraction:
        """The gamble's largest value on the slice."""
        return -min(self.weights.minimum((scale(-1, cost),)) for cost in self._costs(gamble))

    def worst_weights(self, gamble: Gamble) -> Vector:
        """The lexicographically smallest weights on the listed points whose mean attains the lower prevision."""
        return self.weights.minimizer(self._costs(gamble))

    def distance(self, other: Convex) -> Distance:
        """The distance to a point or another set, in the norm on Y."""
        return distance(self, other, self.outcomes.norm)

    def sine(self) -> Sine:
        """sin(U♭, D) in the norm on Y, with a point that attains it."""
        return self._sine

    def sine_below(self, ceiling: Fraction) -> Sine | None:
        """Return the sine if it is below the ceiling, which is at most 1. A low ceiling spares most of the work."""
        if len(self.weights.rows) in (0, self.outcomes.ambient - 1):
            return None
        if not self.outcomes.has_independent_points:
            return self._sine_from_candidates(ceiling)
        found = simplex_sine(self.weights, ceiling)
        if found is None or found.point is None or found.nearest is None:
            return found
        return Sine(found.value, self.outcomes.mean(found.point), self.outcomes.mean(found.nearest))

    def __repr__(self) -> str:
        return f"<Slice of {self.outcomes!r} by {len(self.equations)} equations>"

    @cached_property
    def _sine(self) -> Sine:
        if (found := self.sine_below(ONE)) is not None:
            return found
        directions = null_space([primitive(row) for row in (self.outcomes.mu, *self.equations)], self.outcomes.ambient)
        if not directions:
            return Sine(ONE)
        # No ratio exceeds 1, so any point outside D attains it, and D has diameter 2.
        direction = vector(directions[0])
        start = self.outcomes.mean(self.worst_weights(self.outcomes.mu))
        point = add(start, scale(3 / self.outcomes.norm(direction), direction))
        return Sine(ONE, point, self.distance(point).points[0])

    def _sine_from_candidates(self, ceiling: Fraction) -> Sine | None:
        """Where μ = 1, d(p, D) = ‖p‖ − 1. So the vertices v of U ∩ ball, scaled to μ = 1, include a worst point.

        In high dimension the ball has too many facets. The means of the circuits of the weights then serve instead:
        they include those vertices, and the circuit's ℓ1 norm is at least ‖p‖, with equality for each vertex.
        """
        norm, weights, best = self.outcomes.norm, self.weights, None
        if comb(weights.size, len(weights.rows) + 1) <= 4 ** (self.outcomes.ambient - 1):
            rays = map(vector, circuits(null_space(weights.rows, weights.size)))
            corners = [(self.outcomes.mean(ray), sum(map(abs, ray), ZERO)) for ray in rays]
        else:
            corners = [(v, ONE) for v in (norm.ball & self.subspace).vertices if leads_positive(v)]
        masses = [(dot(self.outcomes.mu, v), v, length) for v, length in corners]
        outside = [(length / abs(mass) - 1, scale(1 / mass, v)) for mass, v, length in masses if 0 < abs(mass) < length]
        for (depth, _), found in zip(outside, distances([p for _, p in outside], self, norm), strict=True):
            if depth < ceiling * found.value:
                ceiling = depth / found.value
                best = Sine(ceiling, *found.points)
        return best

    def _costs(self, gamble: Gamble) -> Matrix:
        pieces = gamble.pieces if isinstance(gamble, ConvexGamble) else [gamble]
        return tuple(self.outcomes.values(vector(piece, "the gamble", self.outcomes.ambient)) for piece in pieces)
