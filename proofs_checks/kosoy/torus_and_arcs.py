"""The lower bounds in D_Z and in R (Kosoy, sections 7.1 and 7.3, appendices D and F.3)."""

import math
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import (
    Matrix,
    Real,
    Vector,
    asin,
    atan,
    bernoulli_kl,
    exp,
    linear_bandit,
    log,
    pi,
    real_sum,
    sqrt,
    tan,
)
from exactbandits.arithmetic.matrices import add, dot, identity, scale, subtract, unit, zeros
from exactbandits.imprecise import families
from exactbandits.testing.strategies.continuum import unit_vectors
from exactbandits.testing.strategies.credal import weight_vectors
from exactbandits.testing.strategies.geometry import points
from proofs_checks import Checks, Control, at_least, at_most, claim, equal, holds
from proofs_checks.kosoy.convex_sets import ONE, in_dimension

CIRCLES = (2, 3, 1, 4)


def torus_points(count: int) -> st.SearchStrategy[Matrix]:
    """Points of a product of circles, as one unit vector for each."""
    return st.tuples(*[unit_vectors(2)] * count)


def flattened(blocks: Matrix) -> Vector:
    return sum(blocks, ())


@claim(
    "kosoy.lemma-F.3",
    "The largest |x·θ| over a product of unit circles is the sum of the lengths of θ's blocks. So the hypotheses of "
    "that linear bandit are the θ for which this sum is at most 1.",
    in_dimension(CIRCLES, theta=lambda n: st.tuples(*[points(2)] * n), x=torus_points),
    method="witness",
    control=Control("the Euclidean length of θ for that sum", euclidean=True),
    pinned=[{"theta": identity(2), "x": identity(2)}],
)
def polar_of_the_torus(theta: Matrix, x: Matrix, euclidean: bool = False) -> Checks:
    """The witness turns each circle towards its block of θ."""
    lengths, whole = [sqrt(dot(block, block)) for block in theta], flattened(theta)
    total = sqrt(dot(whole, whole)) if euclidean else real_sum(lengths)
    yield at_most(abs(dot(flattened(x), whole)), total, "no arm pays more", any(whole))
    aligned = [(a / r, b / r) if r else (Real(1), Real(0)) for (a, b), r in zip(theta, lengths, strict=True)]
    yield holds(all(c * c + s * s == 1 for c, s in aligned), "the witness is an arm", any(whole))
    paid = real_sum(c * a + s * b for (c, s), (a, b) in zip(aligned, theta, strict=True))
    yield equal(paid, total, "the witness pays that much", any(whole))


@claim(
    "kosoy.thm-7.1",
    "In the linear bandit on n circles, with θ uniform on the torus scaled by 1/n, every policy has expected regret "
    "at least n√N/2304 once N ≥ max(n²/16, 256).",
    in_dimension(CIRCLES, u=torus_points, x=torus_points),
    method="ingredients",
    control=Control("a torus 101/100 times as large is made of hypotheses", radius=Fraction(101, 100)),
    partial="it is quoted, and covers all policies: checked are that the scaled torus is made of hypotheses, that "
    "the best reward is 1, and that a round's regret is a sum of squared distances over the circles",
)
def torus_prior(u: Matrix, x: Matrix, radius: Fraction = ONE) -> Checks:
    arms, theta = [flattened(u), flattened(x)], scale(radius / len(u), flattened(u))
    yield at_most(largest := max(abs(dot(arm, theta)) for arm in arms), 1, "θ is a hypothesis")
    if largest <= 1:
        best, played = linear_bandit(arms, [theta]).lower_previsions[0]
        errors = list(map(subtract, x, u))
        yield equal(best, 1, "the best reward")
        yield equal(best - played, sum(map(dot, errors, errors)) / Fraction(2 * len(u)), "the regret splits")


@claim(
    "kosoy.prop-7.1",
    "The linear bandit on n circles has R = 2, and also S = 1, C = 2 and D_W = 1.",
    in_dimension(CIRCLES, x=torus_points, u=torus_points, lengths=lambda n: weight_vectors(n + 1)),
    control=Control("R ≤ 199/100", bound=Fraction(199, 100)),
    pinned=[{"x": (unit(2, 0),), "u": (unit(2, 0),), "lengths": unit(2, 0)}],
    erratum="R = 2 is unchanged when F is made linear as in Example 4.10. The credal sets are points, of sine 1.",
)
def torus_parameters(x: Matrix, u: Matrix, lengths: Vector, bound: Fraction = 2 * ONE) -> Checks:
    """R only grows with the sets of arms and hypotheses. No sample exceeds 2, and one with 0 and x/n reaches it."""
    arms, theta = [flattened(x), flattened(u)], flattened(tuple(map(scale, lengths, u)))
    yield at_most(linear_bandit(arms, [theta, zeros(len(theta))]).R, bound, "any sample")
    bandit = linear_bandit(arms, [theta, zeros(len(theta)), scale(ONE / len(x), arms[0])])
    yield equal((bandit.R, bandit.S, bandit.C, bandit.D_W), (2, 1, 2, 1), "with the extreme hypotheses")


_inner_chances = st.integers(1, 999).map(lambda k: Fraction(k, 1000)) | st.sampled_from(
    [Fraction(x) for x in ("1/2", "51/100", "49/100", "1/1000000", "999999/1000000")]
)


@claim(
    "kosoy.lemma-D.1",
    "The divergence between coins with chances p and q is at most e/2 times the squared difference of their log-odds.",
    {"p": _inner_chances, "q": _inner_chances},
    control=Control("1/9 for e/2", constant=ONE / 9),
    pinned=[{"p": ONE / 2, "q": Fraction(501, 1000)}],
    examples=60,
)
def divergence_and_log_odds(p: Fraction, q: Fraction, constant: Fraction | None = None) -> Checks:
    factor = exp(1) / 2 if constant is None else constant
    yield at_most(bernoulli_kl(p, q), factor * log(p * (1 - q) / (q * (1 - p))) ** 2, informative=p != q)


divergence_and_log_odds_sharp = divergence_and_log_odds.variant(
    "sharp",
    "The divergence between two coins is at most 1/8 of the squared difference of their log-odds.",
    Control("124/1000 for 1/8", constant=Fraction(124, 1000)),
    "The constant e/2 can be 1/8, and no less: in log-odds the divergence has a second derivative of at most 1/4, "
    "with equality at the fair coin.",
    constant=ONE / 8,
)

# A width w stands for α = π/2 − 2·atan(w), which keeps cos α and sin α rational. The theorem needs w < tan(π/16).
_widths = st.sampled_from([Fraction(x) for x in ("1/6", "99/500", "1/10", "1/7", "1/100")])
_stretches = st.sampled_from([Fraction(x) for x in (1000, 4, 10**6, 100, 30000, "1/2", 25)])
_TAN_PSI = 1 + sqrt(2)  # ψ = 3π/8
_TOTAL_VARIATION = Fraction(149, 1000)


def _cos_sin_alpha(width: Fraction) -> tuple[Fraction, Fraction]:
    return 2 * width / (1 + width**2), (1 - width**2) / (1 + width**2)


@st.composite
def arc_pairs(draw: st.DrawFn) -> dict[str, Any]:
    """The parameters of Theorem 7.3, and an arm and a hypothesis among five on each arc."""
    x, h = draw(st.integers(0, 4)), draw(st.integers(0, 4))
    return {"stretch": draw(_stretches), "width": draw(_widths), "x": x, "h": h}


def _chance_of_upper_point(normal: Vector) -> Real:
    """The weight on (cos ψ, sin ψ), against (cos ψ, −sin ψ), that puts the mean on the line with this normal."""
    return (1 - normal[0] / (normal[1] * _TAN_PSI)) / 2


def _rounds_survived(arcs: Real, horizon: int) -> Real:
    """Sum over the rounds n the chance 1 − TV − n/arcs that no arm so far was nearly orthogonal to θ."""
    rounds = min(horizon, math.floor((1 - _TOTAL_VARIATION) * arcs))
    return (1 - _TOTAL_VARIATION) * rounds - rounds * (rounds + 1) / (2 * arcs)


@claim(
    "kosoy.thm-7.3",
    "On the disc with F = zᵀ(I + λxxᵀ)y, and θ uniform on its arc, every policy has expected regret at least "
    "½(cos(3π/8) − cos α)·min((1/2 − α/π)(λ + 1)·tan(1/(5√N)) − 1, N).",
    st.builds(lambda drawn, N: drawn | {"horizon": N}, arc_pairs(), st.integers(1, 30) | st.integers(1, 10**4)),
    method="ingredients",
    control=Control("nature can hide θ from arms 5 times closer to orthogonal", closeness=5),
    pinned=[{"stretch": ONE * 10, "width": ONE / 6, "x": 0, "h": 3, "horizon": 1}],
    partial="it covers all policies: checked are the best arm's reward, nature's two-point response and the "
    "divergence of a round, and a round-by-round count of how long the response lasts",
    erratum="Inequality (D.3) multiplies an expectation by 1 − TV, a step that we could not justify. We subtract TV "
    "from each round's chance instead. With the constant 1/8 in Lemma D.1, TV ≤ 0.149, and in every trial the sum of "
    "those chances gave the printed bound.",
)
def hidden_diameters(stretch: Fraction, width: Fraction, x: int, h: int, horizon: int, closeness: int = 1) -> Checks:
    bandit = families.arcs(stretch, width)
    arm, theta = bandit.hypotheses[x][::-1], bandit.hypotheses[h]
    yield equal(bandit.lower_prevision(4 - h, h), -abs(theta[1]), "the reward of the arm orthogonal to θ")
    yield at_most(abs(theta[1]), _cos_sin_alpha(width)[0], "it is at least −cos α", informative=False)
    delta, half_arc = 1 / ((stretch + 1) * tan(1 / (5 * sqrt(horizon)))), 2 * atan(width)
    if delta < 1:
        printed = min(half_arc / (pi * delta) - 1, Real(horizon)) / 2
        yield at_least(_rounds_survived(half_arc / asin(delta), horizon), printed, "the rounds of regret", printed > 0)
    if closeness * abs(dot(arm, theta)) > delta:
        normal = add(theta, scale(stretch * dot(arm, theta), arm))
        yield equal(bandit.operator(x, h), ((*normal, 0),), "the credal line")
        p, blind = _chance_of_upper_point(normal), _chance_of_upper_point(arm)
        yield holds(allowed := 0 < p < 1, "the response is allowed")
        if allowed:
            divergence = p * log(p / blind) + (1 - p) * log((1 - p) / (1 - blind))
            yield at_most(horizon * divergence / 2, _TOTAL_VARIATION**2, "Pinsker's bound on TV², over N rounds")


@claim(
    "kosoy.prop-7.3",
    "The bandit of Theorem 7.3 has R ≤ λ + 1 and S = 1.",
    arc_pairs(),
    control=Control("R ≤ 7λ/10 + 1", slope=Fraction(7, 10)),
    pinned=[{"stretch": ONE * 1000, "width": Fraction(99, 500), "x": 0, "h": 0}],
)
def arc_parameters(
    stretch: Fraction, width: Fraction, x: int, h: int, slope: Fraction = ONE, angles: int | None = None
) -> Checks:
    """The grids hold the ends and middles of the arcs, where R is attained. The sine is tried on its definition."""
    bandit, (cosine, sine) = families.arcs(stretch, width), _cos_sin_alpha(width)
    if angles is None:
        yield at_most(bandit.R, slope * stretch + 1, "R")
    else:
        largest = 2 * sine * cosine if angles == 2 else cosine
        yield equal(bandit.R**2, 1 + stretch * (stretch + 2) * largest**2, "R²")
    a, b, _ = bandit.operator(x, h)[0]
    for reach in Fraction(101, 100), ONE * 5:
        point = -b * reach, a * reach, ONE
        yield equal(bandit.outcomes.distance(point), bandit.credal_set(x, h).distance(point), "the sine's ratio is 1")
    yield equal(bandit.S, 1, "S")


arc_parameters_sharp = arc_parameters.variant(
    "sharp",
    "The bandit of Theorem 7.3 has R² = 1 + λ(λ + 2)·sin²(2α).",
    Control("cos α for sin 2α, as if only one of the two arcs had width", angles=1),
    "R can be given exactly, as the largest value of x·θ on the two arcs is sin 2α.",
    angles=2,
)
