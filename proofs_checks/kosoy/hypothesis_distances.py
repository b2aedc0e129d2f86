"""Distances between hypotheses, against distances between outcomes: Lemmas A.1, A.8, A.12, B.5 and B.6, and the gap."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

from hypothesis import strategies as st

from exactbandits import Arm, Bandit, Outcomes, Vector, distance, sine
from exactbandits.arithmetic.matrices import apply, combine, subtract
from exactbandits.testing.strategies.credal import bandits, body_points
from exactbandits.testing.strategies.learning import coins, contested_bandits
from proofs_checks import Checks, Control, at_least, at_most, claim, equal
from proofs_checks.kosoy.convex_sets import HALF
from proofs_checks.kosoy.extended_space import RESCALED_COIN, SURE_COINS, ExtendedSpace, best_value, optimists

_AT_A_VERTEX = {"bandit": SURE_COINS, "arm": 0, "y": (Fraction(1), Fraction(0))}
_BELOW_ONE = Control("the constant lowered to 0.9", factor=Fraction(9, 10))
_TILTED = Bandit(Outcomes.simplex(3), [Arm([1, 0, 0], [[[-1, 1, 10]]])], [[1]])  # S = 2/11
_CONTESTED = {"bandit": contested_bandits()}


@st.composite
def observations(draw: st.DrawFn, source: st.SearchStrategy[Bandit]) -> dict[str, Any]:
    """An arm and a point of D, which is sometimes a vertex of a credal set."""
    bandit = draw(source)
    arm = draw(st.integers(0, len(bandit.arms) - 1))
    y = draw(body_points(bandit.outcomes) | st.sampled_from(bandit.credal_set(arm, 0).vertices))
    return {"bandit": bandit, "arm": arm, "y": y}


def both_distances(space: ExtendedSpace, bandit: Bandit, arm: int, y: Vector) -> Iterator[tuple[Fraction, Fraction]]:
    """Yield d_Z(θ, V(x, y)) and d_Y(y, K_θ(x)♭) for each hypothesis."""
    for h, in_Z in enumerate(space.distances(bandit.hypotheses, arm, y)):
        yield in_Z, distance(y, bandit.credal_set(arm, h).flat, bandit.outcomes.norm).value


@claim(
    "kosoy.lemma-A.1",
    "For y in D, d_Z(θ, V(x, y)) ≤ R·d_Y(y, K_θ(x)♭). The left side equals ‖F(x, θ, y)‖.",
    observations(bandits(max_hypotheses=3)),
    control=Control("the factor R dropped", uses_R=False),
    pinned=[_AT_A_VERTEX | {"bandit": RESCALED_COIN}],
    examples=25,
)
def near_outcomes(bandit: Bandit, arm: int, y: Vector, uses_R: bool = True) -> Checks:
    if not bandit.D_W:
        return
    space = ExtendedSpace(bandit)
    R = max(map(space.norm, bandit.hypotheses))
    yield equal(R, bandit.R, "R, from its definition")
    yield at_least(R, 1, "R ≥ 1, which makes the recommended δ safe", informative=False)
    for h, (in_Z, in_Y) in enumerate(both_distances(space, bandit, arm, y)):
        yield at_most(in_Z, (R if uses_R else 1) * in_Y, informative=in_Y > 0)
        yield equal(in_Z, bandit.norm_W(apply(bandit.operator(arm, h), y)), "the distance is ‖F(x, θ, y)‖")


@claim(
    "kosoy.lemma-A.8",
    "For y in D, d_Y(y, K_θ(x)♭) ≤ 4·d_Z(θ, V(x, y)).",
    observations(bandits(max_hypotheses=3)),
    control=Control("the factor 4 dropped", factor=1),
    pinned=[_AT_A_VERTEX],
    examples=25,
)
def near_hypotheses(bandit: Bandit, arm: int, y: Vector, factor: Fraction | int = 4) -> Checks:
    if bandit.D_W:
        for in_Z, in_Y in both_distances(ExtendedSpace(bandit), bandit, arm, y):
            yield at_most(in_Y, factor * in_Z, informative=in_Y > 0)


near_hypotheses_sharp = near_hypotheses.variant(
    "sharp",
    "For y in D, d_Y(y, K_θ(x)♭) ≤ 2·d_Z(θ, V(x, y)).",
    Control("1.99 in place of 2", factor=Fraction(199, 100)),
    "The constant 4 can be 2, as in Lemma A.2. A coin that is sure of one side attains it, at the other side.",
    factor=2,
)


def least_sine(bandit: Bandit) -> Fraction:
    """Return S by the sine of any flat and polytope, which shares no shortcut with the bandit's own."""
    pairs, body = product(range(len(bandit.arms)), range(len(bandit.hypotheses))), bandit.outcomes
    return min(sine(flat, body.polyhedron, body.norm).value for flat in {bandit.credal_set(*p).flat for p in pairs})


@claim(
    "kosoy.lemma-A.12",
    "If θ promises at least r*, one round on its arm has expected regret at most 4(1/S + 1)‖θ* − θ‖.",
    _CONTESTED,
    control=_BELOW_ONE,
    pinned=[{"bandit": SURE_COINS}, {"bandit": _TILTED}],
    examples=30,
)
def one_round(bandit: Bandit, factor: Fraction | int = 4) -> Checks:
    if not bandit.D_W:
        return
    space, S = ExtendedSpace(bandit), least_sine(bandit)
    yield equal(S, bandit.S, "S, from its definition", informative=False)
    for truth in range(len(bandit.hypotheses)):
        for h in optimists(bandit, truth):
            # The reward is convex, so no distribution pays less than the worst point of the credal set.
            regret = best_value(bandit, truth) - bandit.lower_prevision(bandit.optimal_arms[h], truth)
            apart = space.norm(subtract(bandit.hypotheses[truth], bandit.hypotheses[h]))
            yield at_most(regret, factor * (1 / S + 1) * apart, informative=regret > 0)


one_round_sharp = one_round.variant(
    "sharp",
    "If θ promises at least r*, one round on its arm has expected regret at most 2(1/S + 1)‖θ* − θ‖.",
    _BELOW_ONE,
    "The constant 4 can be 2, by the better constant of Lemma A.8. With 0.9 it fails.",
    factor=2,
)


def misleading_pairs(bandit: Bandit) -> Iterator[tuple[int, int, int]]:
    """Yield (θ*, θ, x) where θ promises at least r*, but its arm x is not optimal for θ*: those of Definition 6.2."""
    for truth in range(len(bandit.hypotheses)):
        for h in optimists(bandit, truth):
            if bandit.lower_prevision(arm := bandit.optimal_arms[h], truth) < best_value(bandit, truth):
                yield truth, h, arm


def credal_distance(bandit: Bandit, truth: int, h: int, arm: int) -> Fraction:
    first, second = (bandit.credal_set(arm, each).polyhedron for each in (truth, h))
    return distance(first, second, bandit.outcomes.norm).value


@claim(
    "kosoy.prop-6.3",
    "Let every arm that is not optimal for θ pay at most r* − g on all of its credal set. If θ′ promises at least r* "
    "on such an arm, the two credal sets of that arm are at least g apart.",
    _CONTESTED,
    control=Control("only the arm's least reward need be g below r*", prevision="lower_prevision"),
    pinned=[{"bandit": coins(["3/4", "1/4"], refusal=1)}, {"bandit": SURE_COINS}],
)
def classical_gap(bandit: Bandit, prevision: str = "upper_prevision") -> Checks:
    for truth, h, arm in misleading_pairs(bandit):
        best = best_value(bandit, truth)
        inferior = [x for x, value in enumerate(bandit.lower_previsions[truth]) if value < best]
        g = best - max(getattr(bandit, prevision)(x, truth) for x in inferior)
        if g >= 0:
            yield at_least(credal_distance(bandit, truth, h, arm), g, informative=g > 0)


@claim(
    "kosoy.lemma-B.5",
    "If θ promises at least r* on an arm x that is not optimal, then for each ȳ in D, θ or θ* is at least Sg/16 "
    "from V(x, ȳ).",
    observations(contested_bandits()).map(lambda drawn: {"bandit": drawn["bandit"], "y": drawn["y"]}),
    control=Control("Sg/3 in place of Sg/16", share=Fraction(1, 3)),
    pinned=[{"bandit": SURE_COINS, "y": (HALF, HALF)}],
    examples=20,
)
def one_is_far(bandit: Bandit, y: Vector, share: Fraction = Fraction(1, 16)) -> Checks:
    if not (pairs := list(misleading_pairs(bandit))):
        return
    space, least = ExtendedSpace(bandit), share * bandit.S * Fraction(bandit.gap)
    for truth, h, arm in pairs:
        nearest = bandit.credal_set(arm, truth).distance(bandit.credal_set(arm, h)).points
        for mean in y, combine((HALF, HALF), nearest):
            farther = max(space.distances([bandit.hypotheses[truth], bandit.hypotheses[h]], arm, mean))
            yield at_least(farther, least, informative=least > 0)


@claim(
    "kosoy.lemma-B.6",
    "If θ promises at least r* on an arm that is not optimal, then ‖θ* − θ‖ ≥ Sg/8.",
    _CONTESTED,
    control=Control("2Sg/3 in place of Sg/8", share=Fraction(2, 3)),
    pinned=[{"bandit": SURE_COINS}],
)
def misleading_is_far(bandit: Bandit, share: Fraction = Fraction(1, 8)) -> Checks:
    if not (pairs := list(misleading_pairs(bandit))):
        return
    g = min(credal_distance(bandit, *pair) for pair in pairs)
    yield equal(g, bandit.gap, "the gap, from its definition", informative=False)
    space, least = ExtendedSpace(bandit), share * bandit.S * g
    for truth, h, _ in pairs:
        yield at_least(space.diameter([bandit.hypotheses[truth], bandit.hypotheses[h]]), least, informative=least > 0)
