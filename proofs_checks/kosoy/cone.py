"""The lower bound in S (Kosoy, section 7.2 and appendix C).

An outcome is (y₀, y₁, v), in the cone with apex (1, 0, 0) over the unit ball at y₁ = 1.
"""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import Arm, Bandit, Outcomes, Real, Vector, asin, gamma, pi, sqrt
from exactbandits.arithmetic.matrices import combine, dot, identity, scale, subtract, unit, zeros
from exactbandits.imprecise import families
from exactbandits.testing.strategies.continuum import unit_vectors
from proofs_checks import Checks, Control, at_least, at_most, claim, equal, greater, holds, less
from proofs_checks.kosoy.convex_sets import HALF, ONE, in_dimension
from proofs_checks.kosoy.volumes import unit_ball_volume

_alphas = st.sampled_from([Fraction(x) for x in ("1/4", "1/10", "1/5", "1/100", "1/1000", "1/1000000")])


@claim(
    "kosoy.thm-C.1",
    "Γ(t + 1)/Γ(t + s) > (t + s/2)^(1 − s) for t > 0 and 0 < s < 1 (Kershaw).",
    {
        "t": st.builds(Fraction, st.integers(1, 10**4), st.sampled_from([1, 2, 7, 1000, 10**6])),
        "s": st.integers(1, 99).map(lambda k: Fraction(k, 100)),
    },
    control=Control("51s/100 for s/2", shift=Fraction(51, 100)),
    pinned=[{"t": ONE * 1000, "s": HALF}],
    examples=60,
)
def kershaw(t: Fraction, s: Fraction, shift: Fraction = HALF) -> Checks:
    yield greater(gamma(t + 1) / gamma(t + s), Real(t + shift * s) ** (1 - s))


@claim(
    "kosoy.lemma-C.1",
    "For D ≥ 1, the unit ball of dimension D has less than 1/√(π(2D + 1)) of the volume of the unit sphere of "
    "dimension D.",
    {"D": st.integers(1, 150)},
    control=Control("2D + 11/10 for 2D + 1", shift=Fraction(11, 10)),
    pinned=[{"D": 1}, {"D": 100}],
)
def ball_and_sphere(D: int, shift: Fraction = ONE) -> Checks:
    yield less(unit_ball_volume(D) / ((D + 1) * unit_ball_volume(D + 1)), 1 / sqrt(pi * (2 * D + shift)))


def is_outcome(y: Vector, one_sided: bool = True) -> bool:
    return y[0] + y[1] == 1 and y[0] >= 0 and (y[1] >= 0 or not one_sided) and dot(y[2:], y[2:]) <= y[1] ** 2


def hypothesis(alpha: Fraction, u: Vector) -> Vector:
    return 1 - alpha, -alpha, *scale(2 * alpha, u)


def inscribed(alpha: Fraction, *directions: Vector) -> Bandit:
    """The bandit on these directions and their negatives, over the polytope that also has the axes on its rim."""
    size = len(directions[0])
    chosen = [scale(sign, u) for u in directions for sign in (1, -1)]
    rim = dict.fromkeys([*chosen, *(scale(sign, axis) for axis in identity(size) for sign in (1, -1))])
    body = Outcomes([unit(size + 2, 0), *((0 * ONE, ONE, *u) for u in rim)], (1, 1, *zeros(size)))
    return Bandit(body, [Arm((0, 0, *x), [identity(size + 2)]) for x in chosen], [hypothesis(alpha, u) for u in chosen])


def sine_power_integral(power: int, cosine: Fraction) -> Real:
    """Integrate sinᵖ from 0 to the acute angle with this cosine, by parts."""
    sine = sqrt(1 - cosine**2)
    if power < 2:
        return Real(1 - cosine) if power else asin(sine)
    return ((power - 1) * sine_power_integral(power - 2, cosine) - sine ** (power - 1) * cosine) / power


def _responses(alpha: Fraction, delta: Fraction, u: Vector, x: Vector) -> Checks:
    """Nature either gives regret 0, or mixes an outcome of regret δ with the apex."""
    theta, lift = hypothesis(alpha, u), alpha * (1 + dot(x, u))
    even, costly = (lift, 1 - lift, *scale(-HALF, x)), (0 * ONE, ONE, *scale(-HALF - delta, x))
    yield holds(is_outcome(even) and is_outcome(costly), "both responses are outcomes")
    yield equal(dot(theta, even), 0, "the even response is allowed")
    yield equal((dot(x, even[2:]), dot(x, costly[2:])), (-HALF, -HALF - delta), "their rewards")
    if dot(x, u) >= -1 / (1 + 2 * delta):
        chance = theta[0] / (theta[0] - dot(theta, costly))
        yield at_most(chance, 1, "the costly response mixes with the apex into the credal set")
        yield greater(chance, (1 - alpha) / (1 + 2 * alpha), "its chance")


def _cone_instances(**more: st.SearchStrategy[Any]) -> st.SearchStrategy[dict[str, Any]]:
    vectors, numbers = in_dimension((4, 5, 6), u=unit_vectors, x=unit_vectors), {"alpha": _alphas, **more}
    return st.builds(lambda first, second: {**first, **second}, vectors, st.fixed_dictionaries(numbers))


_ALONG_AN_AXIS = {"u": unit(4, 0), "x": unit(4, 0), "alpha": ONE / 4}


@claim(
    "kosoy.thm-7.2",
    "On the cone over a ball of dimension D ≥ 4, cut by a uniformly turned hyperplane of slant α ≤ 1/4, every policy "
    "has expected regret at least (2/π²)(1 − 1/√(π(2D − 1)))·((1 − α)/(1 + 2α))ᴺ·N^((D − 3)/(D − 1)) − 1/2.",
    _cone_instances(
        delta=st.sampled_from([Fraction(x) for x in ("1/5", "1/10", "49/100", "1/100", "1/10000")]),
        height=st.sampled_from([Fraction(x) for x in ("1/2", 1, "1/5", 0, -1)]),
    ),
    method="ingredients",
    control=Control("α may be 11/10 times as large", widened=Fraction(11, 10)),
    pinned=[_ALONG_AN_AXIS | {"delta": ONE / 5, "height": HALF}],
    partial="it covers all policies: checked are that the body is convex, the best arm's reward, nature's two "
    "responses with their chances and rewards, and the measure of the hypotheses that one arm exposes",
)
def hidden_caps(
    u: Vector,
    x: Vector,
    alpha: Fraction,
    delta: Fraction,
    height: Fraction,
    widened: Fraction = ONE,
    one_sided: bool = True,
) -> Checks:
    """The polytope holds a worst outcome of the arm −u on the whole cone: its base has the point with u·v = 1/2."""
    D, ends = len(u), [(1 - height, height, *scale(abs(height), x)), (0 * ONE, ONE, *u)]
    if all(is_outcome(end, one_sided) for end in ends):
        yield holds(is_outcome(combine((HALF, HALF), ends), one_sided), "the midpoint of two outcomes is one")
    yield equal(inscribed(alpha, u).lower_prevision(1, 0), -HALF, "the reward of the arm −u")
    yield from _responses(widened * alpha, delta, u, x)
    cap = sine_power_integral(D - 2, 1 / (1 + 2 * delta)) / (2 * sine_power_integral(D - 2, 0 * ONE))
    yield at_most(cap, (pi * sqrt(delta / 2)) ** (D - 1) / sqrt(pi * (2 * D - 1)), "the measure of a cap")


hidden_caps_printed = hidden_caps.as_printed(
    "The y with y₀ + y₁ = 1, y₀ ≥ 0 and y₁² ≥ y₂² + … form a convex body of outcomes.",
    _ALONG_AN_AXIS | {"delta": ONE / 5, "height": -ONE},
    "That set is a double cone, neither convex nor bounded: it holds (2, −1, 1, 0, 0, 0) and (0, 1, 1, 0, 0, 0) but "
    "not their midpoint. Add y₁ ≥ 0, as the proof does.",
    one_sided=False,
)


def cone_norm(y: Vector) -> Real:
    """The unit ball is the hull of ± the apex and of the cylinder between ± the base."""
    return abs(y[0]) + sqrt(max(y[1] ** 2, dot(y[2:], y[2:])))


def _near_credal_point(p: Vector, length: Fraction, alpha: Fraction, u: Vector) -> Vector:
    """Take an outcome nearest to p, whose v has this length. Mix it with the apex or the rim onto the hyperplane."""
    reach, theta = max(abs(p[1]), length), hypothesis(alpha, u)
    apex, base = max(p[0], 0 * ONE), (reach + p[1]) / 2
    nearest = scale(1 / (apex + base), (apex, base, *scale(base / reach, p[2:])))
    opposite = (0 * ONE, ONE, *scale(-1, u)) if dot(theta, nearest) > 0 else unit(len(p), 0)
    share = dot(theta, nearest) / dot(theta, subtract(nearest, opposite))
    return combine((1 - share, share), (nearest, opposite))


@claim(
    "kosoy.prop-7.2",
    "The bandit of Theorem 7.2 has R = 1 and S ≥ 3α/(2 + α). In particular S/α stays away from 0 as α falls.",
    _cone_instances(length=st.sampled_from([Fraction(x) for x in ("11/10", 2, "3/5", 1, 10, "101/100", 1000)])),
    method="witness",
    control=Control("S ≥ 4α", slope=4),
    pinned=[_ALONG_AN_AXIS | {"length": ONE}],
    erratum="The limit can be made explicit: S ≥ 3α/(2 + α) in every dimension. Mix an outcome with the apex, or with "
    "the far side of the rim, until it meets the hyperplane.",
)
def cone_parameters(u: Vector, x: Vector, alpha: Fraction, length: Fraction, slope: int | None = None) -> Checks:
    """R is a ratio of the largest values of hypotheses on the body. Those are at the apex or at ±u on the rim.

    On the cone itself, a point p of the flat is at least ‖p‖ − 1 from D, and a witness in the credal set is near it.
    The same bound holds for the exact sine on an inscribed polytope.
    """
    bound = 3 * alpha / (2 + alpha) if slope is None else slope * alpha
    yield equal(inscribed(alpha, u, x).R, 1, "R")
    yield at_least(families.cone(4, alpha).credal_set(0, 0).sine().value, bound, "the sine on a polytope")
    lift = alpha * (1 - 2 * length * dot(u, x))
    if not is_outcome(p := (lift, 1 - lift, *scale(length, x))):
        q = _near_credal_point(p, length, alpha, u)
        yield holds(is_outcome(q) and dot(hypothesis(alpha, u), q) == 0, "the witness is in the credal set")
        yield at_least((cone_norm(p) - 1) / cone_norm(subtract(p, q)), bound, "a ratio on the cone")
