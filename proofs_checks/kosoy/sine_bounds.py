"""Lower bounds on the sine with a simplex and with a ball (Kosoy, section 8.2)."""

from fractions import Fraction
from math import ceil, floor
from typing import Any

from hypothesis import strategies as st

from exactbandits import (
    Ball,
    BallSlice,
    Flat,
    LinearProgram,
    Subspace,
    Vector,
    sqrt,
)
from exactbandits.arithmetic.matrices import add, combine, dot, scale, subtract, unit, zeros
from exactbandits.testing.strategies.continuum import ball_points
from exactbandits.testing.strategies.convex import (
    credal_subspaces,
    nonzero_points,
    proper_subspaces,
)
from proofs_checks import Checks, at_least, at_most, claim, equal
from proofs_checks.kosoy.convex_sets import (
    ONE,
    ONE_DISTRIBUTION,
    POINT_FLATS,
    SCALED_UP,
    charged,
    fractions_of_one,
    in_dimension,
    simplex_sine,
    tolerances,
)


def central_mass(subspace: Subspace, face: tuple[int, ...]) -> Fraction:
    """Maximise the least coordinate on the face over the subspace's distributions."""
    size, rows = subspace.ambient, subspace.equations
    return (
        LinearProgram(
            unit(size + 1, size),
            at_least=([(*unit(size, i), -1) for i in face], zeros(len(face))),
            equal=([(*[ONE] * size, 0), *((*row, 0) for row in rows)], unit(len(rows) + 1, 0)),
            maximize=True,
        )
        .solve()
        .value
    )


def central_bound(subspace: Subspace, face: tuple[int, ...], sharp: bool, factor: Fraction) -> Checks:
    m = central_mass(subspace, face)
    if len(face) > 1 or not sharp:
        bound = m / (1 - m) if sharp else m
        yield at_least(simplex_sine(subspace), factor * bound, informative=m > 0 and subspace.dimension > 1)


GRAZING = [[999, 1, 0], [0, 999, 1]]
SHARPER = "The bound m can be m/(1 − m), since a boundary point is within 2(1 − m) of the central distribution."


@claim(
    "kosoy.prop-8.4",
    "If a distribution in the subspace U gives every outcome at least m, then sin(U♭, Δ) ≥ m.",
    in_dimension((3, 4, 5, 6, 3, 4, 2, 1), subspace=credal_subspaces),
    control=SCALED_UP,
    pinned=[{"subspace": Subspace.span(GRAZING)}, {"subspace": Subspace.kernel([], 2)}],
    erratum=POINT_FLATS,
    examples=80,
)
def simplex_bound(subspace: Subspace, sharp: bool = False, factor: Fraction = ONE) -> Checks:
    return central_bound(subspace, tuple(range(subspace.ambient)), sharp, factor)


simplex_bound_sharp = simplex_bound.variant(
    "sharp",
    "If a distribution in U gives each of two or more outcomes at least m, then sin(U♭, Δ) ≥ m/(1 − m).",
    SCALED_UP,
    SHARPER,
    sharp=True,
)


@st.composite
def subspaces_in_a_face(draw: st.DrawFn) -> dict[str, Any]:
    size = draw(st.sampled_from([4, 5, 6, 3]))
    face = tuple(draw(st.permutations(range(size)))[draw(st.sampled_from([1, 1, 2, 0])) :])
    axes = [unit(size, i) for i in face]
    subspace = Subspace.span([combine(row, axes) for row in draw(credal_subspaces(len(face))).basis])
    return {"subspace": subspace, "face": face}


@claim(
    "kosoy.prop-8.5",
    "If all of U vanishes outside E, and a distribution in U gives each outcome of E at least m, then sin(U♭, Δ) ≥ m.",
    subspaces_in_a_face(),
    control=SCALED_UP,
    pinned=[{"subspace": Subspace.span([[*row, 0] for row in GRAZING]), "face": (0, 1, 2)}],
    erratum=POINT_FLATS,
    examples=80,
)
def face_bound(
    subspace: Subspace, face: tuple[int, ...], sharp: bool = False, factor: Fraction = ONE, whole: bool = True
) -> Checks:
    if set(subspace.support if whole else charged(subspace)) <= set(face):
        yield from central_bound(subspace, face, sharp, factor)


face_bound_sharp = face_bound.variant(
    "sharp",
    "If all of U vanishes outside E, which has two or more outcomes, and a distribution in U gives each at least m, "
    "then sin(U♭, Δ) ≥ m/(1 − m).",
    SCALED_UP,
    SHARPER,
    sharp=True,
)

face_bound_as_printed = face_bound.as_printed(
    "(The remark after the proposition.) The bound holds with E the outcomes that U's distributions can produce.",
    {"subspace": ONE_DISTRIBUTION, "face": (0,)},
    "The proposition is right, but E must carry all of U and not only its distributions, so it may give no positive "
    "bound. For y₁ + 2y₂ = 0 in R³ the only distribution is (1, 0, 0), and the sine is 1/2.",
    whole=False,
)


@st.composite
def ball_flats(draw: st.DrawFn) -> dict[str, Any]:
    """A flat that meets the ball, perhaps as a tangent, a direction in it, and how far to go past the sphere."""
    size = draw(st.sampled_from([2, 3, 4, 2, 1]))
    *point, _ = draw(ball_points(Ball(size)))
    is_tangent = size > 1 and any(point) and draw(st.integers(0, 5)) == 5
    directions = Subspace.kernel([point]) if is_tangent else draw(proper_subspaces(size))
    direction = combine(draw(nonzero_points(directions.dimension)), directions.basis)
    return {"flat": Flat(point, directions), "direction": direction, "overshoot": draw(tolerances)}


@claim(
    "kosoy.prop-8.6",
    "A flat that passes the centre of the Euclidean unit ball at distance h ≤ 1 has sine at least √(1 − h²) with it.",
    ball_flats(),
    control=SCALED_UP,
    pinned=[{"flat": Flat.through([[0, "3/5"], [1, "3/5"]]), "direction": unit(2, 0), "overshoot": ONE / 1000}],
    erratum=POINT_FLATS,
)
def ball_bound(
    flat: Flat, direction: Vector, overshoot: Fraction, sharp: bool = False, factor: Fraction = ONE
) -> Checks:
    """The library's sine of a ball is this very formula, so the ratio comes from two distances instead."""
    ball, centre = Ball(flat.ambient), subtract(flat.point, flat.directions.project(flat.point))
    section = BallSlice(ball, [(*row[1:], row[0]) for row in flat.equations])
    bound, length = sqrt(1 - dot(centre, centre)), sqrt(dot(direction, direction))
    grain = ceil(length / overshoot)
    outside = (*add(centre, scale(Fraction(floor(bound / length * grain) + 1, grain), direction)), ONE)
    ratio = ball.distance(outside) / section.distance(outside)
    yield at_least(ratio, factor * bound, "a lower bound", informative=bound > 0)
    if sharp:
        yield at_most(ratio, bound + overshoot, "approached at the sphere", informative=bound + overshoot < 1)
        yield equal(section.sine().value, bound, "the library's sine")


ball_bound_sharp = ball_bound.variant(
    "sharp",
    "A flat of positive dimension at distance h ≤ 1 from the centre of the unit ball has sine exactly √(1 − h²).",
    SCALED_UP,
    "The bound is an equality: at most ε past the sphere, the ratio of distances is within ε of it.",
    sharp=True,
)


@claim(
    "kosoy.lemma-G.10",
    "For s = sin α in [0, 1] and t > s, (√(t² + cos² α) − 1)/(t − s) ≥ s.",
    {
        "s": fractions_of_one | st.fractions(0, 1, max_denominator=50),
        "excess": tolerances | st.fractions(ONE / 50, 20, max_denominator=50),
    },
    control=SCALED_UP,
    pinned=[{"s": ONE, "excess": ONE}],
    examples=100,
)
def chord_slope(s: Fraction, excess: Fraction, factor: Fraction = ONE) -> Checks:
    t = s + excess
    yield at_least((sqrt(t * t + 1 - s * s) - 1) / (t - s), factor * s, informative=s > 0)
