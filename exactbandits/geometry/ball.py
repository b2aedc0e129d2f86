"""The Euclidean ball as the body of outcomes, and its slices (Kosoy, Example 3.6 and Proposition 8.6)."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt
from operator import mul

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput, Unsupported, require_within
from exactbandits.arithmetic.matrices import ONE, ZERO, add, apply, dot, subtract, unit
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, Vector, VectorLike, matrix, vector, whole_number
from exactbandits.arithmetic.real import Real, sqrt
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.nearest import least_conic_value
from exactbandits.geometry.norms import MAX_DIMENSION
from exactbandits.geometry.outcomes import read_names
from exactbandits.geometry.slices import ConvexGamble, Gamble
from exactbandits.geometry.subspace import Subspace

_BITS = 48


class Ball:
    """The points (y, 1) with y in Rⁿ and ‖y‖₂ ≤ 1. `names` are for the n coordinates of y.

    The unit ball of the norm on Y is the hull of D and −D, a cylinder. So (y, t) has the norm max(‖y‖₂, |t|).

    >>> print(Ball(2).norm([1, 1, 1]))
    sqrt(2) ≈ 1.41421356237
    """

    is_simplex = has_simplex_shape = False

    def __init__(self, n: int, names: Iterable[str] | None = None) -> None:
        self.dimension = whole_number(n, "the dimension of the ball", 1)
        require_within("the dimension of the ball", self.dimension, MAX_DIMENSION - 1)
        self.ambient = self.dimension + 1
        self.mu = unit(self.ambient, self.dimension)
        self.names = read_names(names, "coordinates of the ball", self.dimension)

    def norm(self, point: VectorLike) -> Real:
        """The norm of a vector of Y."""
        *y, t = vector(point, "the point", self.ambient)
        return sqrt(max(dot(y, y), t * t))

    def dual_norm(self, functional: VectorLike) -> Real:
        """The largest absolute value of a functional on D."""
        *u, c = vector(functional, "the functional", self.ambient)
        return sqrt(dot(u, u)) + abs(c)

    def distance(self, other: VectorLike | Flat) -> Real:
        """The distance from D to a point, or to a flat inside the hyperplane μ = 1."""
        if not isinstance(other, Flat):
            return BallSlice(self, ()).distance(other)
        if other.ambient != self.ambient or other.point[-1] != 1 or any(row[-1] for row in other.directions.basis):
            raise BadInput(f"the flat must have {self.ambient} coordinates, the last of them 1 throughout.")
        *y, _ = subtract(other.point, other.directions.project(other.point))
        return sqrt(max(dot(y, y), ONE)) - 1

    def __contains__(self, point: VectorLike) -> bool:
        *y, t = vector(point, "the point", self.ambient)
        return t == 1 and dot(y, y) <= 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ball) and self.dimension == other.dimension

    def __hash__(self) -> int:
        return hash(self.dimension)

    def __repr__(self) -> str:
        return f"Ball({self.dimension})"


@dataclass(frozen=True)
class BallSine(Displayed):
    """As Sine, with a Real value. Over a ball the infimum need not be attained, so there are no points."""

    value: Real
    point: None = None
    nearest: None = None


class BallSlice:
    """U⁺ = U ∩ D, where U is the kernel of the equations: a ball with a rational `centre` and `squared_radius`.

    A gamble is a linear functional on Y, or a convex Reward.

    >>> chord = BallSlice(Ball(2), [[1, 0, "-3/5"]])
    >>> chord.sine().value, chord.lower_prevision([1, 1, 0])
    (Real(4/5), Real(-1/5))
    """

    def __init__(self, ball: Ball, equations: MatrixLike) -> None:
        if not isinstance(ball, Ball):
            raise BadInput(f"the outcomes must be a Ball, such as Ball(3), not {type(ball).__name__}.")
        self.outcomes = ball
        self.equations: Matrix = matrix(equations, "equations", ball.ambient)
        self.subspace = Subspace.kernel(self.equations, ball.ambient)
        if ball.dimension not in self.subspace.support:
            raise BadInput("the credal set is empty: no point whose last coordinate is 1 satisfies the equations.")
        # The shortest vector of U with μ = 1 is a multiple of the projection of μ.
        shadow = self.subspace.project(ball.mu)
        self.centre: Vector = tuple(entry / shadow[-1] for entry in shadow)
        self.squared_radius = 2 - 1 / shadow[-1]
        if self.squared_radius < 0:
            passes = sqrt(1 - self.squared_radius)
            raise BadInput(f"the credal set is empty: the flat passes the unit ball's centre at distance {passes}.")

    @cached_property
    def flat(self) -> Flat:
        """U♭, the points of U with μ = 1."""
        return Flat(self.centre, Subspace.kernel([*self.equations, self.outcomes.mu]))

    def __contains__(self, point: VectorLike) -> bool:
        y = vector(point, "the point", self.outcomes.ambient)
        return y in self.outcomes and not any(apply(self.equations, y))

    def lower_prevision(self, gamble: Gamble) -> Real:
        """The gamble's least value on the slice.

        By the minimax theorem it is the largest, over mixtures of the pieces, of the value at the centre less the
        radius times the slope along the flat.
        """
        return -least_conic_value([(*slope, -value) for slope, value in self._pieces(gamble)], self.squared_radius)

    def upper_prevision(self, gamble: Gamble) -> Real:
        """The gamble's largest value on the slice."""
        return max(value + sqrt(self.squared_radius * dot(slope, slope)) for slope, value in self._pieces(gamble))

    def sine(self) -> BallSine:
        """sin(U♭, D): the slice's radius, so 0 for a tangent flat, and 1 for a flat that is a point.

        A point of the flat at distance s > ρ from the slice's centre has the ratio (√(s² + 1 − ρ²) − 1) / (s − ρ).
        That is a chord's slope on a convex curve, and falls to ρ as s does. So no point need attain the sine.
        """
        return BallSine(sqrt(self.squared_radius) if self.subspace.dimension > 1 else Real(1))

    def meets(self, other: "BallSlice") -> bool:
        """Tell whether two slices of one ball share a point."""
        if not self._is_hyperplane or not other._is_hyperplane:
            return self.flat.meets(other.flat) and self.outcomes.distance(self.flat & other.flat) == 0
        uu, vv, uv, c, e = self._products(other)
        # The right side is a Gram determinant, and the left is that times the shortest common point's squared length.
        return c * c * vv - 2 * c * e * uv + e * e * uu <= uu * vv - uv * uv

    def distance_at_least(self, other: "BallSlice") -> Fraction:
        """A quick lower bound on the distance. For hyperplanes, nearly that from either slice to the other's flat."""
        if not self._is_hyperplane or not other._is_hyperplane:
            apart = subtract(self.centre, other.centre)
            points = self._is_point and other._is_point
            return Fraction(_scaled_root(*dot(apart, apart).as_integer_ratio()), 1 << _BITS) if points else ZERO
        uu, vv, uv, c, e = self._products(other)
        bounds = [
            _scaled_root((c * vv - e * uv) ** 2, uu * vv * vv)
            - _scaled_root((vv - e * e) * (uu * vv - uv * uv), uu * vv * vv)
            - 1
            for uu, vv, c, e in [(uu, vv, c, e), (vv, uu, e, c)]
        ]
        return Fraction(max(bounds), 1 << _BITS)

    def distance(self, other: "VectorLike | BallSlice") -> Real:
        """The distance to a point or another slice, in the norm on Y.

        Two slices must meet, or one be a point, or both be cut out by hyperplanes.
        """
        if not isinstance(other, BallSlice):
            return self._distance_to(vector(other, "the point", self.outcomes.ambient))
        if other.outcomes != self.outcomes:
            raise BadInput(f"the slices lie in different balls, {self.outcomes!r} and {other.outcomes!r}.")
        if other._is_point or self._is_point:
            return self._distance_to(other.centre) if other._is_point else other._distance_to(self.centre)
        if self.meets(other):
            return Real(0)
        if not self._is_hyperplane or not other._is_hyperplane:
            raise Unsupported(
                "the distance between two disjoint slices of a ball is computed only for hyperplanes and points. "
                "Use the distance from one slice to points of the other, or an inscribed polytope."
            )
        return sqrt(min(self._squared_distance_from_rim(other), other._squared_distance_from_rim(self)))

    def __repr__(self) -> str:
        return f"<BallSlice of {self.outcomes!r} by {len(self.equations)} equations>"

    @property
    def _is_point(self) -> bool:
        return self.subspace.dimension == 1 or not self.squared_radius

    @property
    def _is_hyperplane(self) -> bool:
        return self.subspace.dimension == self.outcomes.dimension

    def _products(self, other: "BallSlice") -> tuple[int, int, int, int, int]:
        """For the hyperplanes u·y + c = 0 and v·y + e = 0, return u·u, v·v, u·v, c and e."""
        (*u, c), (*v, e) = self.subspace.integer_equations[0], other.subspace.integer_equations[0]
        return sum(map(mul, u, u)), sum(map(mul, v, v)), sum(map(mul, u, v)), c, e

    def _pieces(self, gamble: Gamble) -> list[tuple[Vector, Fraction]]:
        """Each piece's gradient along the flat, and its value at the centre."""
        pieces = gamble.pieces if isinstance(gamble, ConvexGamble) else [gamble]
        rows = [vector(piece, "the gamble", self.outcomes.ambient) for piece in pieces]
        return [(self.flat.directions.project(row), dot(row, self.centre)) for row in rows]

    def _distance_to(self, point: Vector) -> Real:
        along = self.flat.directions.project(point)
        *across, height = subtract(point, add(self.centre, along))
        squared = Real(dot(across, across))
        if dot(along, along) > self.squared_radius:
            squared += (sqrt(dot(along, along)) - sqrt(self.squared_radius)) ** 2
        return sqrt(max(squared, Real(height * height)))

    def _squared_distance_from_rim(self, other: "BallSlice") -> Real:
        """Return the least squared distance to this slice from an end of the other, both seen as chords of a circle.

        Projecting onto the plane of the two normals shortens distances and maps each slice onto a chord inside it.
        Segments that do not cross are nearest at an end of one. Along this chord's normal, it lies at `level` and
        an end of the other at `height`.
        """
        uu, vv, uv, c, e = self._products(other)
        cosine, sine = uv / sqrt(uu * vv), sqrt(1 - Fraction(uv * uv, uu * vv))
        level, other_level = -c / sqrt(uu), -e / sqrt(vv)
        candidates = []
        for end in sqrt(other.squared_radius), -sqrt(other.squared_radius):
            height = other_level * cosine + end * sine
            overhang = abs(end * cosine - other_level * sine) - sqrt(self.squared_radius)
            candidates.append((height - level) ** 2 + max(overhang, Real(0)) ** 2)
        return min(candidates)


def _scaled_root(numerator: int, denominator: int) -> int:
    """Round a square root down to a whole number of units 2^−_BITS."""
    return isqrt((numerator << 2 * _BITS) // denominator)
