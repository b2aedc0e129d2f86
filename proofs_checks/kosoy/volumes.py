"""How cutting by a slab shrinks a convex body (Kosoy, Lemmas A.9 to A.11)."""

from fractions import Fraction
from math import isqrt
from typing import Any

from hypothesis import strategies as st

from exactbandits import Matrix, Polyhedron, Real, Vector, exp, pi, sqrt
from exactbandits.arithmetic.matrices import add, dot, identity, scale, unit, zeros
from exactbandits.testing.strategies.convex import nonzero_points
from exactbandits.testing.strategies.geometry import points, polytopes
from proofs_checks import Checks, Control, at_least, at_most, claim, equal
from proofs_checks.kosoy.convex_sets import DIMENSIONS, ONE, SCALED_UP, in_dimension


def mostly_solid(size: int) -> st.SearchStrategy[Polyhedron]:
    return st.integers(0, 7).flatmap(lambda kind: polytopes(size, full_dimensional=kind < 7))


def cone_over(base: Matrix, level: Fraction, apex: int = 1) -> dict[str, Any]:
    """A cone whose first coordinate is ±1 at its apex and `level` times that on its base."""
    size = len(base[0]) + 1
    corners = [scale(apex, unit(size, 0)), *((apex * level, *point) for point in base)]
    return {"body": Polyhedron.from_generators(corners), "alpha": unit(size, 0)}


@st.composite
def nearly_extremal_cones(draw: st.DrawFn) -> dict[str, Any]:
    size = draw(st.sampled_from([2, 3, 4]))
    level = draw(st.sampled_from([-ONE, -ONE / 2, -ONE * 11 / 10, ONE])) / (size + 1)
    return cone_over(draw(polytopes(size - 1, full_dimensional=True)).vertices, level, draw(st.sampled_from([1, -1])))


@claim(
    "kosoy.lemma-A.9",
    "If |α| peaks at 1 on a compact convex set in dimension D, the part where |α| ≤ 1/(D + 1) has at most 1 − 1/e² "
    "of its volume.",
    in_dimension(body=mostly_solid, alpha=nonzero_points) | nearly_extremal_cones(),
    control=Control("1 − 1/e² lowered by a tenth, which a cone in dimension 4 exceeds", factor=Fraction(9, 10)),
    pinned=[cone_over((zeros(size - 1), *identity(size - 1)), -ONE / (size + 1)) for size in (1, 4, 8)],
    examples=60,
)
def slab_volume(body: Polyhedron, alpha: Vector, sharp: bool = False, factor: Fraction = ONE) -> Checks:
    size, peak = body.ambient, max(abs(dot(alpha, vertex)) for vertex in body.vertices)
    if peak:
        slab = Polyhedron.from_inequalities([(ONE / (size + 1), *scale(sign / peak, alpha)) for sign in (1, -1)])
        share = 1 - Real(Fraction(size, size + 2) ** size) if sharp else 1 - exp(-2)
        kept = (body & slab).volume()
        yield at_most(kept, factor * share * Fraction(body.volume()), informative=kept > 0)


slab_volume_sharp = slab_volume.variant(
    "sharp",
    "If |α| peaks at 1 on a compact convex set in dimension D, the part where |α| ≤ 1/(D + 1) has at most "
    "1 − (D/(D + 2))^D of its volume.",
    Control("the bound scaled by 99/100", factor=Fraction(99, 100)),
    "The proof gives 1 − (D/(D + 2))^D, which a cone attains. The printed 1 − 1/e² is its limit as D grows.",
    sharp=True,
)


def unit_ball_volume(size: int) -> Real:
    return Real(size + 1) if size < 2 else 2 * pi / size * unit_ball_volume(size - 2)


@claim(
    "kosoy.lemma-A.10",
    "A compact convex set of least width w in dimension D has at least the volume of a ball of radius w/(2D).",
    in_dimension(DIMENSIONS, body=mostly_solid),
    control=SCALED_UP,
    pinned=[{"body": Polyhedron.from_generators([[0], [1]])}],
    examples=60,
)
def volume_from_width(body: Polyhedron, factor: Fraction = ONE) -> Checks:
    size, width = body.ambient, body.width()
    yield at_least(body.volume(), factor * (width / (2 * size)) ** size * unit_ball_volume(size), informative=width > 0)
    if size == 1:
        yield equal(body.volume(), width, "on a line the bound is an equality", width > 0)


@st.composite
def thin_sets(draw: st.DrawFn) -> dict[str, Any]:
    """Points of R^D × [−δ, δ]^E, and an α that looks mostly along the thin coordinates.

    The largest |α·z| is near a threshold, and other points sit at the edge of the slab.
    """
    D, E = draw(st.sampled_from([1, 2, 3])), draw(st.sampled_from([1, 4, 1, 2, 0]))
    delta, root, head = draw(st.sampled_from([ONE, ONE / 7])), isqrt(max(E, 1) - 1) + 1, draw(nonzero_points(D))
    signs = st.sampled_from([ONE, -ONE, ONE, -ONE, ONE / 2])
    alpha = (*scale(ONE / 10 / sum(map(abs, head)), head), *(draw(signs) * 99 / 100 / root for _ in range(E)))
    thresholds = [Fraction(x, 10) for x in (40 * D + 50, 20 * D + 40, 40 * D + 50, 20 * D + 39, 90 * D + 10)]
    peak = delta * root * draw(st.sampled_from(thresholds))
    edge = peak / (2 * D + 2)
    levels = draw(
        st.lists(st.sampled_from([edge, -edge, edge, edge / 2, 2 * edge, Fraction(0)]), min_size=1, max_size=5)
    )
    listed = []
    for level in (draw(st.sampled_from([peak, -peak])), *levels):
        z = (*draw(points(D)), *(draw(signs) * delta for _ in range(E)))
        listed.append(add(z, (*scale((level - dot(alpha, z)) / dot(alpha[:D], head), head), *zeros(E))))
    return {"listed": tuple(listed), "alpha": alpha, "D": D, "delta": delta}


def thin_pair(peak: Fraction) -> dict[str, Any]:
    """The worst two points for D = E = δ = 1: the thin coordinate helps at the peak, and hinders in the slab."""
    tail = Fraction(99, 100)
    listed = ((10 * (peak - tail), ONE), (10 * (peak / 4 + tail), -ONE))
    return {"listed": listed, "alpha": (ONE / 10, tail), "D": 1, "delta": ONE}


LOWER_THRESHOLD = Control("the threshold lowered to 2D + 39/10", slope=2, offset=Fraction(39, 10))


@claim(
    "kosoy.lemma-A.11",
    "Let C ⊆ R^D × [−δ, δ]^E be compact, P the projection on R^D, ‖α‖₂ ≤ 1, and ρ = max |α·z| ≥ (4D + 5)·√E·δ. "
    "Every z in C with |α·z| ≤ ρ/(2D + 2) has |α·Pz| ≤ max |α·Pz|/(D + 1).",
    thin_sets(),
    control=LOWER_THRESHOLD,
    pinned=[thin_pair(Fraction(peak)) for peak in ("59/10", "6", "9")],
    erratum="The slab may hold no point of C, or only points with α·Pz = 0, so we state the bound point by point.",
    examples=100,
)
def slab_in_the_projection(
    listed: Matrix, alpha: Vector, D: int, delta: Fraction, slope: int = 4, offset: Fraction = Fraction(5)
) -> Checks:
    peak, projected_peak = (max(abs(dot(alpha[:end], z[:end])) for z in listed) for end in (None, D))
    if dot(alpha, alpha) <= 1 and peak >= (slope * D + offset) * sqrt(len(alpha) - D) * delta:
        for z in listed:
            if abs(dot(alpha, z)) <= peak / (2 * D + 2):
                yield at_most(abs(dot(alpha[:D], z[:D])), projected_peak / (D + 1))


slab_in_the_projection_sharp = slab_in_the_projection.variant(
    "sharp",
    "For C ⊆ R^D × [−δ, δ]^E, ‖α‖₂ ≤ 1 and ρ = max |α·z| ≥ (2D + 4)·√E·δ, every z in C with |α·z| ≤ ρ/(2D + 2) "
    "has |α·Pz| ≤ max |α·Pz|/(D + 1), where P projects on R^D.",
    LOWER_THRESHOLD,
    "The threshold 4D + 5 can be 2D + 4: with s = √E·δ, that is what ρ/(2D + 2) + s ≤ (ρ − s)/(D + 1) asks.",
    slope=2,
    offset=Fraction(4),
)
