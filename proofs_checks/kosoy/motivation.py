"""The Ellsberg bets and the motivating examples (Kosoy, sections 2.5 and 3).

One side is the library's encoding of an example. The other is the example's own description.
"""

from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from hypothesis import strategies as st

from exactbandits import Ball, Bandit, LinearProgram, Matrix, Polyhedron, Subspace, Vector, conditional_tree, sqrt
from exactbandits.arithmetic.matrices import add, combine, dot, rank, scale, subtract, unit, zeros
from exactbandits.imprecise import families
from exactbandits.testing.strategies.continuum import ball_points, ball_slices
from exactbandits.testing.strategies.convex import nonzero_points
from exactbandits.testing.strategies.geometry import points
from proofs_checks import Checks, Control, at_most, claim, equal, holds, not_checkable
from proofs_checks.kosoy.convex_sets import HALF, ONE
from proofs_checks.kosoy.convex_sets import fractions_of_one as chances

THIRD = ONE / 3
RED, BLACK = (100, 0), (0, 100)  # what a bet pays on a red and on a black ball

_rotating_line, _square = cache(families.rotating_line), cache(families.square)


def highest_price(bet: tuple[int, int], priors: Matrix) -> Fraction:
    """Return the most that one can pay for a bet without expecting a loss under any of the priors."""
    limits = [[1]] * len(priors), [dot(prior, bet) for prior in priors]
    return LinearProgram([1], at_most=limits, maximize=True).solve().value


@claim(
    "kosoy.ex-2.1",
    "Under a prior, buying a bet that pays 100 is optimal exactly when its price is at most 100 times the chance of "
    "winning. So the values of the bets on red and on black sum to 100.",
    {"red": chances, "price": chances.map(lambda share: 100 * share)},
    control=Control("buying is optimal only strictly below the value", ties=False),
    pinned=[{"red": HALF, "price": Fraction(50)}],
    erratum="The value of a bet is the highest price worth paying. Our copy of the text says the lowest.",
)
def bayesian_bets(red: Fraction, price: Fraction, ties: bool = True) -> Checks:
    prior = red, 1 - red
    for bet, chance in zip((RED, BLACK), prior, strict=True):
        expected = dot(prior, [payment - price for payment in bet])
        yield equal(expected >= 0, price <= 100 * chance if ties else price < 100 * chance, "when to buy")
        yield equal(highest_price(bet, (prior,)), 100 * chance, "the value")
    yield equal(highest_price(RED, (prior,)) + highest_price(BLACK, (prior,)), 100, "both bets")


@claim(
    "kosoy.ex-2.2",
    "If the chance of red is only known to lie in [a, b], the bets on red and on black are worth 100a and "
    "100(1 − b). For the interval 1/2 ± t, both are worth 100(1/2 − t).",
    {"a": chances, "b": chances},
    control=Control("both bets are valued at the same end of the interval", same_end=True),
    pinned=[{"a": ONE * 0, "b": ONE}],
)
def ambiguous_bets(a: Fraction, b: Fraction, same_end: bool = False) -> Checks:
    low, high = sorted((a, b))
    urn = Polyhedron.from_inequalities([(-low, 1, 0), (high, -1, 0)], [(-1, 1, 1)])
    yield equal(highest_price(RED, urn.vertices), 100 * low, "red")
    yield equal(highest_price(BLACK, urn.vertices), 100 * (1 - (low if same_end else high)), "black")
    for bet in RED, BLACK:
        yield equal(families.ellsberg(a / 2).minimize(bet).value, 100 * (HALF - a / 2), "a symmetric urn")


city_traffic = not_checkable(
    "kosoy.ex-3.1",
    "Setting a city's traffic lights is neither a stochastic nor an adversarial bandit, but may be an imprecise one.",
    "it is prose, with no numbers or formulas; Example 3.2 makes it concrete",
)

_durations = st.sampled_from([Fraction(x) for x in (1, 3, 30, "1/2", "7/3")])


@claim(
    "kosoy.ex-3.2",
    "Two crossings, with known means for the traffic on DE and for that on AB and AC together, are a linear imprecise "
    "bandit with S = 1. Its reward, minus the waiting time, has the Lipschitz constant τ_max/2.",
    {"shortest": _durations, "extra": _durations, "through": chances, "leisure": chances},
    method="build",
    control=Control("the reward is 1-Lipschitz whatever the durations", rescaled=False),
    pinned=[{"shortest": ONE, "extra": ONE * 3, "through": HALF, "leisure": ONE * 0}],
    erratum="Once a light can last longer than 2, the reward must be rescaled to satisfy Assumption 3.",
    examples=20,
)
def two_crossings(
    shortest: Fraction, extra: Fraction, through: Fraction, leisure: Fraction, rescaled: bool = True
) -> Checks:
    longest = shortest + extra
    bandit = families.traffic_lights(shortest, longest).at((1, through, leisure))
    ends = (1, leisure, 0, through), (1, 0, leisure, through)
    for x, (bg, br, cg, cr) in enumerate(product((shortest, longest), repeat=4)):
        waits = [
            (br**2 * ab + bg**2 * de) / (2 * (bg + br)) + (cr**2 * ac + cg**2 * de) / (2 * (cg + cr))
            for _, ab, ac, de in ends
        ]
        yield equal(bandit.lower_prevision(x, 0), -max(waits), "the worst waiting time")
    credal = Subspace.kernel(bandit.operator(0, 0))
    yield holds(credal.dimension == 2 and all(end in credal for end in ends), "the constraints")
    yield equal(bandit.S, 1, "S")
    yield equal(bandit.lipschitz, longest / 2, "the Lipschitz constant")
    if not rescaled:
        yield at_most(bandit.lipschitz, 1, "Assumption 3")


SYMPTOMS: tuple[tuple[int, ...], ...] = ((), (0, 0), (0, 1), (1, 0), (1, 1))  # what precedes A, and what precedes C


def _symptom(ends: Vector, position: int) -> Matrix:
    """Map (1, θ) to the chances of absence and presence. The latter runs between `ends` as θ[position] goes to 1."""
    present = add(scale(ends[0], unit(6, 0)), scale(ends[1] - ends[0], unit(6, 1 + position)))
    return subtract(unit(6, 0), present), present


def _joint(present: Vector, b_after_a: tuple[int, int]) -> Vector:
    chance = {a: (1 - p, p) for a, p in zip(SYMPTOMS, present, strict=True)}
    return tuple(chance[()][a] * (b == b_after_a[a]) * chance[a, b][c] for a, b, c in product((0, 1), repeat=3))


@claim(
    "kosoy.ex-3.3",
    "Let symptom A, and symptom C given A and B, have chances affine in unknown parameters, and leave B free. This "
    "is a linear imprecise bandit whose credal sets are spanned by the four ways for B to follow from A. It has "
    "S = 1 and R ≤ 12.",
    {
        "treatments": st.lists(st.tuples(*[st.tuples(chances, chances)] * 5), min_size=1, max_size=2),
        "patients": st.lists(st.tuples(*[chances] * 5), min_size=1, max_size=2),
    },
    method="build",
    control=Control("nature chooses B without regard to A", rules=((0, 0), (1, 1))),
    pinned=[{"treatments": [((HALF, ONE),) * 5], "patients": [(HALF,) * 5]}],
)
def three_symptoms(
    treatments: list[Matrix],
    patients: list[Vector],
    rules: tuple[tuple[int, int], ...] = ((0, 0), (0, 1), (1, 0), (1, 1)),
) -> Checks:
    conditionals = [{a: _symptom(arm[k], k) for k, a in enumerate(SYMPTOMS)} for arm in treatments]
    bandit = conditional_tree((2, 2, 2), conditionals, [zeros(8)] * len(treatments), [(1, *t) for t in patients])
    for (x, arm), (h, theta) in product(enumerate(treatments), enumerate(patients)):
        present = tuple(f + t * (end - f) for (f, end), t in zip(arm, theta, strict=True))
        yield equal(list(bandit.credal_set(x, h).vertices), sorted({_joint(present, rule) for rule in rules}))
    yield equal(bandit.S, 1, "S")
    yield at_most(bandit.R, 12, "R")


@claim(
    "kosoy.ex-3.4",
    "Let the credal set be the chord through a triangle's centre at the angle x + θ, and let only outcome 2 pay. "
    "The best lower prevision is 1/3, and only the chord parallel to the side 01 has it.",
    {"x": st.integers(0, 11), "h": st.integers(0, 11)},
    method="build",
    control=Control("the best chord is the one that reaches the paying outcome", direction=(1, 1, -2)),
    pinned=[{"x": 4, "h": 0}],
)
def turning_chord(x: int, h: int, direction: tuple[int, ...] = (1, -1, 0)) -> Checks:
    bandit = _rotating_line(2)
    (cos_x, sin_x), (cos_h, sin_h) = ((c, s * sqrt(3)) for c, s in (bandit.hypotheses[x], bandit.hypotheses[h]))
    cosine, sine = cos_x * cos_h - sin_x * sin_h, sin_x * cos_h + cos_x * sin_h
    first, second = ends = bandit.credal_set(x, h).vertices
    for y in ends:
        yield equal(cosine * dot((1, 1, -2), y) / sqrt(6) + sine * dot((1, -1, 0), y) / sqrt(2), 0, "on the line")
        yield equal(min(y), 0, "on the boundary")
    yield holds((THIRD,) * 3 in bandit.credal_set(x, h), "through the centre")
    yield equal(max(bandit.lower_previsions[h]), THIRD, "the best lower prevision")
    yield equal(bandit.lower_prevision(x, h) == THIRD, rank([subtract(first, second), direction]) == 1, "the best arm")


@claim(
    "kosoy.ex-3.5",
    "Let each of a square's 8 symmetries send θ to (p, q), and require P(0 or 1) = p/2 and P(2 | 2 or 3) = q. This is "
    "a linear imprecise bandit. Its credal sets are segments, which shrink to a point at p = 0.",
    {"theta": st.tuples(chances, chances)},
    method="build",
    control=Control("no segment shrinks to a point", degenerate=False),
    pinned=[{"theta": (ONE * 0, HALF)}],
)
def square_symmetries(theta: Vector, degenerate: bool = True) -> Checks:
    family = _square(1)
    bandit = Bandit(family.outcomes, family.arms, [(1, *theta)])
    images = [image for a, b in (theta, theta[::-1]) for image in product((a, 1 - a), (b, 1 - b))]
    yield equal(len(bandit.arms), 8, "the arms", informative=False)
    for x, (p, q) in enumerate(images):
        rest, credal = ((1 - p / 2) * q, (1 - p / 2) * (1 - q)), bandit.credal_set(x, 0)
        yield equal(list(credal.vertices), sorted({(p / 2, 0 * p, *rest), (0 * p, p / 2, *rest)}), "the ends")
        yield equal(credal.polyhedron.dimension, 0 if degenerate and p == 0 else 1, "the dimension")


square_symmetries_printed = square_symmetries.as_printed(
    "Every credal set of the square's bandit is a segment.",
    {"theta": (ONE * 0, HALF)},
    "At p = 0 the credal set is the single point (0, 0, q, 1 − q). The segments should be allowed to be degenerate.",
    degenerate=False,
)


@st.composite
def ball_cuts(draw: st.DrawFn) -> dict[str, Any]:
    """Choose the last row of X so that θᵀX cuts or touches the ball, or now and then is 0."""
    ball = Ball(draw(st.sampled_from([2, 1, 3])))
    rows = [draw(nonzero_points(ball.ambient)) for _ in range(draw(st.integers(1, ball.ambient)))]
    vanishes = len(rows) == ball.ambient and draw(st.booleans())
    target = zeros(ball.ambient) if vanishes else draw(ball_slices(ball, 1)).equations[0]
    weights = draw(points(len(rows)))
    X = (*rows, subtract(target, combine(weights, rows)))
    return {"X": X, "theta": (*weights, ONE), "atoms": (draw(ball_points(ball)), draw(ball_points(ball)))}


_ANNIHILATED = {"X": (unit(2, 0), unit(2, 1), zeros(2)), "theta": unit(3, 2), "atoms": ((ONE, ONE), (-ONE, ONE))}


@claim(
    "kosoy.ex-3.6",
    "Let X have full rank, θᵀX ≠ 0, and θᵀX(y, 1) = 0 somewhere in the unit ball. Requiring that equation of the mean "
    "outcome confines it to a hyperplane, and gives a linear imprecise bandit.",
    ball_cuts(),
    method="build",
    control=Control("θᵀX may be 0", nonzero=False),
    pinned=[_ANNIHILATED],
)
def hyperplanes_in_a_ball(X: Matrix, theta: Vector, atoms: Matrix, nonzero: bool = True) -> Checks:
    normal, m = combine(theta, X), len(X[0]) - 1
    if rank(X) < min(len(X), m + 1) or (nonzero and not any(normal)):
        return
    yield equal(Subspace.kernel([normal]).dimension - 1, m - 1, "the dimension of the flat")
    if not any(normal):
        return
    credal = families.ball([X], [theta], unit(m + 1, 0)).credal_set(0, 0)
    yield holds(dot(normal, credal.centre) == 0 and credal.centre in Ball(m), "it meets the ball")
    first, second = (dot(normal, atom) for atom in atoms)
    for weight in [HALF, *([second / (second - first)] if first * second < 0 else [])]:
        mean = combine((weight, 1 - weight), atoms)
        yield equal(mean in credal, weight * first + (1 - weight) * second == 0, "which mixtures are allowed")


hyperplanes_in_a_ball_printed = hyperplanes_in_a_ball.as_printed(
    "For X of full rank and θ ≠ 0, the equation θᵀX(y, 1) = 0 defines a hyperplane if it has a solution in the ball.",
    _ANNIHILATED,
    "With more than m + 1 rows, X can have full rank while θᵀX = 0, which constrains nothing. Require θᵀX ≠ 0.",
    nonzero=False,
)
