"""Volume and width, for polyhedra whose generators and facets are integer rows as in geometry.polyhedron."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations
from math import factorial, prod
from operator import mul

from flint import fmpq, fmpz_mat

from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.matrices import ONE, coprime, to_fraction
from exactbandits.geometry.double_description import extreme_rays, members
from exactbandits.geometry.integer_rows import Row, echelon, pivot

MAX_VOLUME_STEPS = 20_000_000
MAX_WIDTH_VERTICES = 500


def volume(vertices: Sequence[Row], facets: Sequence[Row]) -> Fraction:
    """The volume of a polytope of full dimension."""
    ratio, simplex = _Pyramids(vertices, facets).measure_polytope()
    return to_fraction(ratio * abs(fmpz_mat(simplex).det())) / factorial(len(simplex) - 1)


def squared_volume(vertices: Sequence[Row], facets: Sequence[Row]) -> Fraction:
    """The square of a nonempty polytope's volume in its affine hull, by the Gram determinant of a simplex's edges."""
    ratio, (apex, *others) = _Pyramids(vertices, facets).measure_polytope()
    if not others:
        return ONE
    edges = fmpz_mat([[apex[-1] * y - other[-1] * x for x, y in zip(apex, other, strict=True)] for other in others])
    scale: Fraction = to_fraction(ratio) / (apex[-1] ** (len(others) - 1) * factorial(len(others)))
    return scale**2 * int((edges * edges.transpose()).det())


def squared_width(generators: Sequence[Row], lines: Sequence[Row]) -> Fraction | None:
    """The squared Euclidean width of a polyhedron P of full dimension, or None if that is infinite.

    P's extent in a direction is the support function of P − P, whose least value on the sphere is the distance from
    the origin to the nearest facet of P − P.
    """
    points = [row for row in generators if row[-1]]
    require_within("the number of vertices, for a width", len(points), MAX_WIDTH_VERTICES)
    origin = (0,) * (len(points[0]) - 1) + (1,)
    differences = [
        coprime([*(y[-1] * a - x[-1] * b for a, b in zip(x[:-1], y[:-1], strict=True)), x[-1] * y[-1]])
        for x, y in permutations(points, 2)
    ]
    body = extreme_rays(differences or [origin], len(origin), [*lines, *(row for row in generators if not row[-1])])
    return min((Fraction(b * b, sum(map(mul, a, a))) for *a, b in body.rays if any(a)), default=None)


class _Pyramids:
    """Split each face into pyramids from one of its vertices over its facets, measuring each face only once.

    A face is a bitset of vertices. Its measure is a simplex of its vertices that spans it, and the ratio of its
    volume to that of the simplex's unscaled integer rows. A ratio is the same in any coordinates, so it is rational.
    """

    def __init__(self, vertices: Sequence[Row], facets: Sequence[Row]) -> None:
        self.vertices = vertices
        self.steps = 0
        self._spend(len(vertices) * len(facets))
        self.facets = [sum(1 << i for i, x in enumerate(vertices) if not sum(map(mul, a, x))) for a in facets]
        self.measured: dict[int, tuple[fmpq, list[Row]]] = {}

    def measure_polytope(self) -> tuple[fmpq, list[Row]]:
        return self._measure((1 << len(self.vertices)) - 1, len(echelon(self.vertices)), self.facets)

    def _spend(self, steps: int) -> None:
        self.steps += steps
        require_within("the number of steps that the volume needs", self.steps, MAX_VOLUME_STEPS)

    def _measure(self, face: int, rank: int, walls: list[int]) -> tuple[fmpq, list[Row]]:
        """`walls` are faces that cut out all the facets of this one."""
        if face in self.measured:
            return self.measured[face]
        self._spend(rank * rank)
        if face.bit_count() == rank:
            simplex = [self.vertices[i] for i in members(face)]
            return fmpq(1, prod(row[-1] for row in simplex)), simplex
        facets = self._facets_of(face, rank, walls)
        top = face.bit_length() - 1
        apex = self.vertices[top]
        bases = [self._measure(facet, rank - 1, facets) for facet in facets if not facet >> top]
        simplex = [apex, *bases[0][1]]
        self._spend(len(bases) * rank * rank)
        columns = [pivot(row) for row in echelon(simplex)]
        sizes = [abs(fmpz_mat([[row[j] for j in columns] for row in (apex, *base)]).det()) for _, base in bases]
        total = sum((ratio * size for (ratio, _), size in zip(bases, sizes, strict=True)), fmpq(0))
        self.measured[face] = total / (sizes[0] * apex[-1]), simplex
        return self.measured[face]

    def _facets_of(self, face: int, rank: int, walls: list[int]) -> list[int]:
        if walls is self.facets:
            return list(walls)
        parts = {part for wall in walls if (part := face & wall) != face and part.bit_count() >= rank - 1}
        facets: list[int] = []
        for part in sorted(parts, key=int.bit_count, reverse=True):
            if not any(part & facet == part for facet in facets):
                facets.append(part)
        self._spend(len(walls) + len(parts) * len(facets) // 2)
        return facets
