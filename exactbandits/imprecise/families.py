"""The imprecise bandits that Kosoy names."""

from fractions import Fraction
from itertools import product

from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.matrices import scale, subtract
from exactbandits.arithmetic.numbers import VectorLike, matrix, vector, whole_number
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.builders import make_arms


def square(steps: int = 4, reward: VectorLike = ("1/2", 1, -1, "1/4")) -> Bandit:
    """Example 3.5: the 8 symmetries of a square act on hypotheses (1, p, q), here on a grid."""
    steps = whole_number(steps, "steps", 1)
    require_within("steps", steps, 100)
    one, p, q = matrix([(1, 0, 0), (0, 1, 0), (0, 0, 1)])
    constraints, names = [], []
    for (first, u), (second, v) in ((p, "p"), (q, "q")), ((q, "q"), (p, "p")):
        for (a, a_name), (b, b_name) in product(
            [(first, u), (subtract(one, first), f"1-{u}")], [(second, v), (subtract(one, second), f"1-{v}")]
        ):
            mass = tuple((c - h, c - h, -h, -h) for c, h in zip(one, scale(Fraction(1, 2), a), strict=True))
            ratio = tuple((0 * c, 0 * c, c - s, -s) for c, s in zip(one, b, strict=True))
            constraints.append((mass, ratio))
            names.append(f"({a_name}, {b_name})")
    grid = [Fraction(k, steps) for k in range(steps + 1)]
    arms = make_arms([vector(reward, "reward", 4)] * 8, constraints, names)
    return Bandit(Outcomes.simplex(4), arms, [(1, *point) for point in product(grid, grid)])
