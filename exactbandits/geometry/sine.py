"""The sine of a flat relative to a polyhedron, in any polyhedral norm (Kosoy, Definition 6.1).

Let P be the section of the body by the flat, L the flat's directions, and T the body's tangent cone at a vertex of P.
The infimum is reached near some vertex, where it reads d(u, T) / d(u, L ∩ T) for u in L. The denominator is convex,
so it peaks at a vertex of {u in L : d(u, T) ≤ 1} = L ∩ (T + ball). docs/mathematics.md has the proof.
"""

from dataclasses import dataclass
from fractions import Fraction

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import ONE, ZERO, add, dot, scale, zeros
from exactbandits.arithmetic.numbers import Vector
from exactbandits.geometry.distance import distance, distances
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.norms import Norm
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.parallel.progress import progress


@dataclass(frozen=True)
class Sine(Displayed):
    """A sine, a point of the flat outside the body that attains it, and that point's nearest point in the section.

    A flat inside the body has sine 1 and no such points.
    """

    value: Fraction
    point: Vector | None = None
    nearest: Vector | None = None


def sine(flat: Flat, polytope: Polyhedron, norm: Norm) -> Sine:
    """Return the least ratio d(p, polytope) / d(p, flat ∩ polytope) over the flat's points p outside the polytope.

    The polytope may be unbounded, or lie in a proper flat.

    >>> square = Polyhedron.from_generators([[0, 0], [1, 0], [0, 1], [1, 1]])
    >>> sine(Flat.through([[0, "3/4"], ["1/2", 1]]), square, Norm.l1(2)).value
    Fraction(1, 3)
    """
    if not flat.ambient == polytope.ambient == norm.dimension:
        raise BadInput(
            f"the flat, the polytope and the norm have {flat.ambient}, {polytope.ambient} and {norm.dimension} "
            "coordinates. They must share one space."
        )
    section = polytope & flat
    if section.is_empty:
        raise BadInput("the flat misses the polytope, so it has no sine.")
    farthest, best = ZERO, Sine(ONE)
    for vertex in progress(section.vertices, "sine, by vertex"):
        cone = _tangent_cone(polytope, vertex)
        directions = (_neighbourhood(cone, norm) & flat.directions).vertices
        for found in distances(directions, cone & flat.directions, norm):
            if found.value > farthest:
                direction, inside = found.points
                step = _safe_step(polytope, vertex, [inside, distance(direction, cone, norm).points[1]])
                farthest = found.value
                best = Sine(1 / farthest, add(vertex, scale(step, direction)), add(vertex, scale(step, inside)))
    return best


def _tangent_cone(body: Polyhedron, point: Vector) -> Polyhedron:
    tight = [(ZERO, *row[1:]) for row in body.facets if row[0] + dot(row[1:], point) == 0]
    return Polyhedron.from_inequalities(tight, [(ZERO, *row[1:]) for row in body.equations], body.ambient)


def _neighbourhood(cone: Polyhedron, norm: Norm) -> Polyhedron:
    corners = [zeros(norm.dimension), *norm.points, *(scale(-1, point) for point in norm.points)]
    return Polyhedron.from_generators(corners, cone.rays, cone.lines)


def _safe_step(body: Polyhedron, point: Vector, directions: list[Vector]) -> Fraction:
    """Return a step along each tangent direction that stays in the body, so that the cones' distances are its own."""
    rates = [(row[0] + dot(row[1:], point), dot(row[1:], direction)) for row in body.facets for direction in directions]
    return min([ONE, *(-slack / rate for slack, rate in rates if rate < 0)])
