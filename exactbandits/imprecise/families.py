"""The examples that Kosoy names. Each docstring says what its encoding is, and `exactbandits example` prints it.

A grid or an inscribed polytope is an object of its own. Its values are the continuum's only where that is said.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product

from exactbandits.arithmetic.errors import BadInput, located, require_within
from exactbandits.arithmetic.matrices import ONE, ZERO, add, identity, rank, scale, subtract, unit, zeros
from exactbandits.arithmetic.numbers import (
    Matrix,
    MatrixLike,
    Number,
    Vector,
    VectorLike,
    listed,
    matrix,
    quoted,
    rational,
    rational_text,
    vector,
    whole_number,
)
from exactbandits.arithmetic.real import pi
from exactbandits.arithmetic.special import tan
from exactbandits.geometry.ball import Ball
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.ball_bandit import BallBandit
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.builders import linear_bandit, make_arms
from exactbandits.imprecise.grids import cube_grid, on_sphere, sphere_grid
from exactbandits.imprecise.hull_bandit import HullBandit
from exactbandits.imprecise.trees import Prefix, conditional_tree, game_bandit

MAX_FAMILY_ARMS = 700
MAX_MOMENT_ORDER = 100

MAX_PARAMETER_BITS = 2**15

_HALF = Fraction(1, 2)


def _number(value: Number, name: str, low: Fraction | int, high: Fraction | int | None = None) -> Fraction:
    with located(name):
        number = rational(value)
    if number < low or (high is not None and number > high):
        wanted = f"at least {rational_text(low)}" if high is None else f"between {rational_text(low)} and {high}"
        raise BadInput(f"{name} must be {wanted}, not {quoted(number)}")
    require_within(f"the number of bits in {name}", max(number.as_integer_ratio()).bit_length(), MAX_PARAMETER_BITS)
    return number


def _as_arms(points: Matrix) -> Matrix:
    require_within("the number of arms", len(points), MAX_FAMILY_ARMS)
    return points


def _steps(steps: int) -> int:
    count = whole_number(steps, "steps", 1)
    require_within("steps", count, MAX_FAMILY_ARMS)
    return count


def ellsberg(spread: Number = "1/2") -> Polyhedron:
    """Example 2.2: the Ellsberg urn, whose chances of (red, black) are each within `spread` of 1/2.

    It is a plain credal set and no linear bandit, because an interval of probabilities is not a slice of the simplex.
    """
    t = _number(spread, "spread", 0, _HALF)
    return Polyhedron.from_generators([(_HALF - t, _HALF + t), (_HALF + t, _HALF - t)])


def traffic_lights(shortest: Number = 1, longest: Number = 2, steps: int = 1) -> HullBandit:
    """Example 3.2: two crossings. An outcome is (1, AB, AC, DE), the traffic on three roads.

    The hypotheses (1, θ_DE, θ_A) are the whole square. The arms are only a grid of the durations (Bg, Br, Cg, Cr).
    """
    low = _number(shortest, "shortest", 0)
    if not low:
        raise BadInput("shortest must be above 0")
    durations = _as_arms(cube_grid(4, steps, low, _number(longest, "longest", low)))
    F = [[0, 0, 0, 1], [-1, 0, 0, 0], [0, 0, 0, 0]], [[0, 1, 1, 0], [0, 0, 0, 0], [-1, 0, 0, 0]]
    arms = []
    for lights in dict.fromkeys(durations):
        bg, br, cg, cr = lights
        waits = ZERO, br**2 / (bg + br), cr**2 / (cg + cr), bg**2 / (bg + br) + cg**2 / (cg + cr)
        arms.append(Arm(scale(-_HALF, waits), F, f"({', '.join(map(rational_text, lights))})"))
    cube = Outcomes([(1, *corner) for corner in cube_grid(3, 1)], unit(4, 0))
    return HullBandit(cube, arms, [(1, *corner) for corner in cube_grid(2, 1)])


def patient(steps: int = 2) -> HullBandit:
    """Example 3.3: symptoms (A, B, C), of which nature chooses B. The hypotheses (1, θ_A, θ_1…θ_4) are the whole cube.

    The arms are only a grid of doses d of one medicament. Kosoy leaves the functions open, and these are ours: A has
    chance 3(1 − d·θ_A)/4; after k earlier symptoms, C has chance (d + (1 + k)·θ_i)/4; each symptom costs 1/2 of a
    reward of 1 − d/2.
    """

    def distribution(constant: Fraction, position: int, slope: Fraction) -> Matrix:
        present = add(scale(constant, unit(6, 0)), scale(slope, unit(6, position)))
        return subtract(unit(6, 0), present), present

    doses = [dose for (dose,) in _as_arms(cube_grid(1, steps))]
    conditionals: list[dict[Prefix, Matrix]] = [
        {(): distribution(Fraction(3, 4), 1, -3 * d / 4)}
        | {(a, b): distribution(d / 4, 2 + a + 2 * b, Fraction(1 + a + b, 4)) for b in (0, 1) for a in (0, 1)}
        for d in doses
    ]
    rewards = [[1 - (d + sum(symptoms)) / 2 for symptoms in cube_grid(3, 1)] for d in doses]
    corners, names = [(ONE, *corner) for corner in cube_grid(5, 1)], [f"dose {d}" for d in doses]
    return HullBandit.of(conditional_tree((2, 2, 2), conditionals, rewards, corners, names))


def rotating_line(steps: int = 2, reward: VectorLike = (0, 0, 1)) -> Bandit:
    """Example 3.4: a line through the centre of a triangle, at the angle x + θ.

    Arms and hypotheses are only the same 6·steps angles, each written (cos, sin/√3) to be rational. With every angle
    the grid holds its negative, so the default reward's best lower prevision is the continuum's 1/3.
    """

    def turned(a: Vector, b: Vector) -> Vector:
        return a[0] * b[0] - 3 * a[1] * b[1], a[0] * b[1] + a[1] * b[0]

    def normal(angle: Vector) -> Vector:
        return angle[0] + 3 * angle[1], angle[0] - 3 * angle[1], -2 * angle[0]

    charts = [t / 3 for (t,) in cube_grid(1, 2 * _steps(steps), -1, 1)[:-1]]
    third = [scale(1 / (1 + 3 * t * t), (1 - 3 * t * t, 2 * t)) for t in charts]
    angles = _as_arms(tuple(turned(a, b) for a in [(ONE, ZERO), (-_HALF, _HALF), (-_HALF, -_HALF)] for b in third))
    payment = vector(reward, "reward", 3)
    arms = [Arm(payment, [[normal(turned(x, axis)) for axis in identity(2)]]) for x in angles]
    return Bandit(Outcomes.simplex(3), arms, angles)


def square(steps: int = 4, reward: VectorLike = ("1/2", 1, -1, "1/4")) -> Bandit:
    """Example 3.5: each of a square's 8 symmetries sends (p, q) to the chances 2·P(0 or 1) and P(2 | 2 or 3).

    The hypotheses (1, p, q) are only a grid, whose convex hull is the whole square. The default reward is ours.
    """
    one, p, q = identity(3)
    sides = [(p, "p"), (subtract(one, p), "1-p")], [(q, "q"), (subtract(one, q), "1-q")]
    arms, payment = [], vector(reward, "reward", 4)
    for (a, a_name), (b, b_name) in (*product(*sides), *product(*reversed(sides))):
        mass = [(c - s / 2, c - s / 2, -s / 2, -s / 2) for c, s in zip(one, a, strict=True)]
        ratio = [(0, 0, c - s, -s) for c, s in zip(one, b, strict=True)]
        arms.append(Arm(payment, [mass, ratio], f"({a_name}, {b_name})"))
    return Bandit(Outcomes.simplex(4), arms, [(1, *point) for point in cube_grid(2, steps)])


def ball(
    matrices: Iterable[MatrixLike] = (((1, 0, 0), (0, 1, "1/2")), ((0, 1, 0), (1, 0, "-1/2"))),
    hypotheses: MatrixLike = ((1, 0), (1, 1), (1, 2)),
    reward: VectorLike = (1, 0, 0),
) -> BallBandit:
    """Example 3.6: the mean outcome lies where the hyperplane θ·X·(y, 1) = 0 cuts the unit ball.

    The ball is exact. The arms X and the hypotheses θ are the listed ones, and the defaults are ours.
    """
    payment = vector(reward, "reward")
    blocks = [(matrix(X, f"matrix {x}", len(payment)),) for x, X in enumerate(listed(matrices, "matrices"))]
    return BallBandit(Ball(len(payment) - 1), make_arms([payment] * len(blocks), blocks), hypotheses)


def game(payoffs: Iterable[MatrixLike] = (((1, -1), (-1, 1)), ((1, "-1/2"), ("-1/2", 0)))) -> Bandit:
    """Example 4.3: a zero-sum game whose payoff matrix is one of those listed. An outcome is (column, row, ±1).

    The arms are only one optimal mixed strategy for each matrix, so each best lower prevision is its game's value.
    """
    return game_bandit(payoffs)


def moments(order: int = 2, value: Number = "1/4", steps: int = 4) -> Slice:
    """Example 4.6: a reward t in [−1, 1], seen as (1, t, …, t^order), whose last moment is known to be `value`.

    The body is only the polytope inscribed in the moment curve at the multiples of 1/steps. So its lower previsions
    are at least the continuum's.
    """
    n, count = whole_number(order, "order", 1), _steps(steps)
    require_within("order", n, MAX_MOMENT_ORDER)
    if 2 * count < n:
        raise BadInput(f"moments up to order {n} need at least {(n + 1) // 2} steps")
    curve = Outcomes([[t**k for k in range(n + 1)] for (t,) in cube_grid(1, 2 * count, -1, 1)], unit(n + 1, 0))
    return Slice(curve, [(-_number(value, "value", -(n % 2), 1), *zeros(n - 1), 1)])


def linear(arms: MatrixLike = ((1, 0), (0, 1), ("3/5", "4/5"))) -> HullBandit:
    """Example 4.10: a stochastic linear bandit on the listed arms. An outcome is (1, reward).

    The hypotheses are the whole polytope where every |x·θ| ≤ 1, lifted to (θ, 1) so that F is linear in them.
    """
    features = matrix(arms, "arms")
    if not features or not features[0] or rank(features) < len(features[0]):
        raise BadInput("the arms must span their space, or the hypotheses are unbounded. Drop dependent coordinates.")
    polar = Polyhedron.from_inequalities([(1, *scale(sign, x)) for x in features for sign in (1, -1)])
    return HullBandit.of(linear_bandit(features, polar.vertices))


def torus(n: int = 1, steps: int = 2) -> Bandit:
    """Theorem 7.1: the linear bandit whose arms are points on n circles. Hypotheses are lifted to (θ, 1).

    The arms are only 4·steps rational points on each circle, and the hypotheses only those arms divided by n, where
    the theorem's prior lies. R = 2, S = 1 and C = 2 are also the continuum's values.
    """
    count, circle = whole_number(n, "n", 1), sphere_grid(2, _steps(steps))
    require_within("the number of arms", len(circle) ** min(count, 100), MAX_FAMILY_ARMS)
    arms = [sum(points, ()) for points in product(circle, repeat=count)]
    return linear_bandit(arms, [scale(Fraction(1, count), x) for x in arms])


def cone(D: int = 4, alpha: Number = "1/4", steps: int = 1) -> Bandit:
    """Theorem 7.2: hyperplanes that pass ever closer to the base of a cone as alpha falls, so that S falls with it.

    Arms, hypotheses and the rim of the base are only the same rational points of the sphere, so the body is an
    inscribed polytope, with a norm and an S of its own. R = 1 and C = 2 are also the continuum's values.
    """
    size, slant = whole_number(D, "D", 4), _number(alpha, "alpha", 0, Fraction(1, 4))
    if not slant:
        raise BadInput("alpha must be above 0")
    sphere = _as_arms(sphere_grid(size, steps))
    body = Outcomes([unit(size + 2, 0), *((ZERO, ONE, *u) for u in sphere)], (1, 1, *zeros(size)))
    arms = [Arm((0, 0, *x), [identity(size + 2)]) for x in sphere]
    return Bandit(body, arms, [(1 - slant, -slant, *scale(2 * slant, u)) for u in sphere])


def arcs(stretch: Number = 4, width: Number = "1/6", steps: int = 2) -> BallBandit:
    """Theorem 7.3: diameters of a disc, on which R grows with λ = stretch. Its angle α is π/2 − 2·atan(width).

    The disc is exact. Arms and hypotheses are only 2·steps + 1 rational points of their arcs. Those include the ends
    and the middles, so R, S and C are also the continuum's values.
    """
    weight, reach = _number(stretch, "stretch", 0), _number(width, "width", 0)
    if not weight or not 0 < reach < tan(pi / 16):
        raise BadInput("the theorem needs stretch above 0, and width strictly between 0 and tan(π/16) ≈ 0.1989")
    arc = _as_arms(tuple(map(on_sphere, cube_grid(1, 2 * _steps(steps), -reach, reach))))
    arms = [
        Arm((-1, 0, 0), [[(*add(unit(2, i), scale(weight * x[i], x)), 0) for i in (0, 1)]])
        for x in (theta[::-1] for theta in arc)
    ]
    return BallBandit(Ball(2), arms, arc)


def tilt(x: Number = "1/10") -> Slice:
    """The line y₂ = x·(y₀ − y₁) in a triangle, an example of ours in which S is not a minimum.

    Its sine is 2x/(1 + x) for 0 < x ≤ 1, but 1 at x = 0.
    """
    slope = _number(x, "x", 0, 1)
    return Slice(Outcomes.simplex(3), [(-slope, slope, 1)])
