import math
from fractions import Fraction as F
from itertools import product
from types import SimpleNamespace

import pytest

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.real import exp, sqrt
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.bounds import CONCENTRATION_CONSTANT, THEOREMS, recommended_eta, regret_bound
from exactbandits.imprecise.families import square

GAMMA = 1 / math.log(1 / (1 - math.exp(-2)))


def described(simplex=True, **changes):
    values = {"D_Z": 3, "D_W": 2, "R": F(5), "S": F(1, 4), "C": F(3, 2), "gap": F(1, 10), "lipschitz": F(1)}
    return SimpleNamespace(outcomes=SimpleNamespace(ambient=4, has_simplex_shape=simplex), **values | changes)


def test_each_theorem_against_its_formula_in_floats():
    N, eta, delta, c = 1000, 30, 0.01, 0.25
    cycles = GAMMA * math.log(3 * 5 / delta)
    learning = 8 * eta * 5 * 3 * 4 * math.sqrt(cycles * N) + cycles * 1.5 * 9 + 5 * 3 * 116 * N * delta
    general = 1.5 * 2 * N**2 * (N + 1) * math.exp(-c * eta**2 / (25 * 2 ** (5 / 3)))
    simplex = 0.75 * (8 * math.e / 3) ** 3 * N**2 * (N + 1) * math.exp(-(eta**2) / 50)
    gapped = GAMMA * 9 * (256 * 4 * 5 * 16 * eta**2 * 10 + 1.5) * math.log(144 * 4 * 27 * 5 * 10)
    for theorem, expected in zip(THEOREMS, [learning + general, learning + simplex, gapped + general], strict=True):
        assert float(regret_bound(described(), N, eta, delta, theorem, c).value) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("extra", "theorem"),
    [([], "6.2"), ([[1, 1, 1], [1, 2, 2], [1, 4, 0]], "6.2"), ([[1, 3, 2]], "6.1"), ([[1, 5, 0], [1, -1, 0]], "6.2")],
)
def test_theorem_6_2_serves_a_simplex_however_it_is_listed(extra, theorem):
    outcomes = Outcomes([*extra, [1, 0, 0], [1, 4, 0], [1, 0, 4]], mu=[1, 0, 0])
    bandit = Bandit(outcomes, [Arm([0, "1/4", 0], [[[0, 1, -1]]])], [[1]])
    assert regret_bound(bandit, 100).theorem == f"Kosoy, Theorem {theorem}"


def test_recommended_eta():
    assert float(recommended_eta(described(), 100)) == pytest.approx(5 * math.sqrt(6 * math.log(2e6)))
    elsewhere = 5 * 2 ** (5 / 6) * math.sqrt(2 * math.log(3e6))
    assert float(recommended_eta(described(simplex=False), 100)) == pytest.approx(elsewhere)
    assert recommended_eta(described(C=F(0)), 100) == recommended_eta(described(C=F(1, 2)), 1) == 0


@pytest.mark.parametrize("theorem", THEOREMS)
def test_a_steep_reward_scales_the_bound_and_keeps_eta(theorem):
    plain, steep = (regret_bound(described(C=F(3, 2) * k, lipschitz=F(k)), 10**6, theorem=theorem) for k in (1, 7))
    assert steep.eta == plain.eta
    assert float(steep.value) == pytest.approx(7 * float(plain.value))


def test_an_infinite_gap_counts_as_2():
    infinite, two = (regret_bound(described(gap=gap), 100, theorem="6.3").value for gap in (math.inf, F(2)))
    assert infinite.bounds(40) == two.bounds(40)


def test_example_3_5_has_a_vacuous_bound_until_past_a_billion_rounds():
    assert [regret_bound(square(), 10**k).vacuous for k in (0, 9, 10)] == [True, True, False]


@pytest.mark.parametrize(
    ("bandit", "options", "reason"),
    [
        (described(simplex=False), {"theorem": "6.2"}, "not a simplex"),
        (described(S=None), {}, "S is not known"),
        (described(S=F(0)), {}, "S is 0"),
        (described(gap=None), {"theorem": "6.3"}, "gap is not known"),
        (described(gap=F(0)), {"theorem": "6.3"}, "gap is 0"),
        (described(), {"delta": 16}, "delta"),
    ],
)
def test_a_theorem_that_does_not_apply_says_why(bandit, options, reason):
    bound = regret_bound(bandit, 100, **options)
    assert not bound.applies and bound.value == math.inf and reason in bound.reason


@pytest.mark.parametrize("theorem", THEOREMS)
def test_degenerate_bandits_have_finite_bounds(theorem):
    unconstrained = Bandit(Outcomes.simplex(2), [Arm([0, 1], [])], [[1]])
    assert regret_bound(unconstrained, 100, theorem=theorem).value == 0
    assert regret_bound(described(C=F(0), D_Z=1, R=F(1)), 1, theorem=theorem).value >= 0
    assert regret_bound(described(R=sqrt(2), S=sqrt(3) / 2, gap=sqrt(2)), 100, theorem=theorem).value > 0


@pytest.mark.parametrize(("rounds", "dimension"), [(200, 1), (6, 3)])
def test_the_constant_bounds_the_tails_of_random_walks(rounds, dimension):
    """Steps ±eᵢ, taking the coordinates in turn, have ℓ1 norm 1. No constant above 1/2 survives long walks."""
    steps = rounds // dimension
    tails = {}
    for heads in product(range(steps + 1), repeat=dimension):
        length = sum(abs(2 * k - steps) for k in heads)
        tails[length] = tails.get(length, 0) + F(math.prod(math.comb(steps, k) for k in heads), 2**rounds)

    def holds(constant):
        bounds = {t: 2 * exp(-constant * t * t / (rounds * dimension)) for t in tails}
        return all(sum(p for length, p in tails.items() if length >= t) <= bounds[t] for t in tails)

    assert holds(CONCENTRATION_CONSTANT)
    assert not holds(F(7, 10) if dimension == 1 else F(2))


@pytest.mark.parametrize("options", [{"eta": -1}, {"delta": 0}, {"theorem": "7"}, {"constant": 0}, {"eta": "x"}])
def test_bad_arguments_are_refused(options):
    with pytest.raises(BadInput):
        regret_bound(described(simplex=False), 100, **options)
