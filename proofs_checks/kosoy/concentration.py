"""How far a mean outcome strays from its credal set: Lemmas A.3 and E.4."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb
from typing import Any

from hypothesis import strategies as st

from exactbandits import Outcomes, Polyhedron, Real, Slice, Subspace, distances, exp
from exactbandits.arithmetic.matrices import over_common_denominator, scale, unit
from exactbandits.testing.strategies.credal import outcome_bodies, simplices, slices
from exactbandits.testing.strategies.learning import inner_slices
from proofs_checks import Checks, Control, at_most, claim
from proofs_checks.kosoy.convex_sets import HALF
from proofs_checks.kosoy.extended_space import FAIR_COIN

Counts = tuple[int, ...]

HIDDEN_CONSTANT = "its constant is unspecified: checked is the explicit form with the constant 1/2, for D_W ≤ 3"

_MOST_STATES = 800
_JOINT = "Bound the joint event of τ pulls in a row and a deviation, which is how Lemma A.4 uses it."
_TOSSES = {"credal": FAIR_COIN.credal_set(0, 0), "tau": 12, "delta": Fraction(1), "quits_on": None}
_QUITTER = _TOSSES | {"tau": 11, "delta": Fraction(9, 11), "quits_on": 0}
_DOUBLED = Control("the exponent doubled", constant=1)


@st.composite
def pulls(draw: st.DrawFn, bodies: st.SearchStrategy[Outcomes]) -> dict[str, Any]:
    """About as many pulls as can be enumerated, and a δ that some outcome reaches.

    The player may leave the arm on seeing the outcome `quits_on`.
    """
    credal = draw(draw(st.sampled_from([inner_slices, inner_slices, slices]))(bodies))
    outcomes, size = credal.outcomes, len(credal.outcomes.points)
    longest = max(tau for tau in range(1, 40) if comb(tau + size, size) <= _MOST_STATES)
    farthest = max(found.value for found in distances(outcomes.points, credal.flat, outcomes.norm))
    return {
        "credal": credal,
        "tau": longest - draw(st.integers(0, longest // 4)),
        "delta": (farthest or 1) * Fraction(draw(st.sampled_from([7, 8, 6, 7, 8, 4])), 8),
        "quits_on": draw(st.sampled_from([None] * 3 * size + [*range(size)])),
    }


def largest_chance(credal: Slice, tau: int, quits_on: int | None, event: Callable[[Counts], bool]) -> Fraction:
    """Return the largest chance of τ pulls whose counts are in the event, by backward induction.

    Nature draws listed outcomes. The chance is linear in each of its moves, so an extreme move is best.
    """
    size = len(credal.outcomes.points)
    moves = Slice(Outcomes.simplex(size), list(map(credal.outcomes.values, credal.equations))).vertices
    weights, denominator = over_common_denominator([weight for move in moves for weight in move])
    supports = [[(o, weights[start + o]) for o in range(size)] for start in range(0, len(weights), size)]

    @cache
    def scaled_chance(counts: Counts) -> int:
        if sum(counts) == tau:
            return event(counts)
        if quits_on is not None and counts[quits_on]:
            return 0
        later = [scaled_chance((*counts[:o], counts[o] + 1, *counts[o + 1 :])) for o in range(size)]
        return max(sum(weight * later[o] for o, weight in support) for support in supports)

    return Fraction(scaled_chance((0,) * size), denominator**tau)


def tail_within(
    bound: Real, credal: Slice, tau: int, delta: Fraction, quits_on: int | None, conditional: bool = False
) -> Checks:
    outcomes, listed = credal.outcomes, range(len(credal.outcomes.points))
    tallies = [tuple(map(drawn.count, listed)) for drawn in combinations_with_replacement(listed, tau)]
    means = [outcomes.mean(tuple(Fraction(count, tau) for count in counts)) for counts in tallies]
    deviations = dict(zip(tallies, distances(means, credal.flat, outcomes.norm), strict=True))
    chance = largest_chance(credal, tau, quits_on, lambda counts: deviations[counts].value >= delta)
    if conditional:
        chance /= largest_chance(credal, tau, quits_on, lambda _: True)
    yield at_most(chance, bound, informative=chance > 0 and bound < 1)


def general_tail(D_W: int, square: Fraction | Real, constant: Fraction | int = HALF) -> Real:
    """Return Lemma A.3's bound, where τδ² is `square`."""
    return 2 * D_W * exp(-constant * square / Real(D_W) ** Fraction(5, 3))


def simplex_tail(outcomes: int, D_W: int, square: Fraction | Real, constant: Fraction | int = HALF) -> Real:
    """Return Lemma E.4's bound, where τδ² is `square`."""
    return (2 * exp(1) * outcomes / (D_W + 1)) ** (D_W + 1) * exp(-constant * square)


@claim(
    "kosoy.lemma-A.3",
    "The chance that an arm is pulled τ times in a row, with a mean outcome at least δ from K♭, is at most "
    "2D_W·exp(−c·τδ²/D_W^(5/3)) for a universal c > 0.",
    pulls(outcome_bodies(4)),
    method="enumerate",
    control=_DOUBLED,
    pinned=[_TOSSES, _QUITTER],
    partial=HIDDEN_CONSTANT,
    examples=25,
)
def deviation(credal: Slice, tau: int, delta: Fraction, constant: Fraction | int = HALF, **player: Any) -> Checks:
    if D_W := len(credal.equations):
        yield from tail_within(general_tail(D_W, tau * delta**2, constant), credal, tau, delta, **player)


deviation_as_printed = deviation.as_printed(
    "Given that an arm is pulled τ times in a row, the chance of a deviation of δ is at most "
    "2D_W·exp(−c·τδ²/D_W^(5/3)), here with c = 1/2.",
    _QUITTER,
    f"A player who leaves a fair coin at its first loss has seen τ − 1 wins, whatever τ is, so no c would do. {_JOINT}",
    name="conditional",
    conditional=True,
)


@claim(
    "kosoy.lemma-E.4",
    "On a simplex with B outcomes, the chance that an arm is pulled τ times in a row, with a mean outcome at least δ "
    "from K♭, is at most (2eB/(D_W + 1))^(D_W + 1)·exp(−τδ²/2).",
    pulls(simplices(4)),
    method="enumerate",
    control=_DOUBLED,
    pinned=[_TOSSES, _QUITTER],
    examples=25,
)
def simplex_deviation(
    credal: Slice, tau: int, delta: Fraction, constant: Fraction | int = HALF, **player: Any
) -> Checks:
    B, D_W = credal.outcomes.ambient, len(credal.equations)
    yield from tail_within(simplex_tail(B, D_W, tau * delta**2, constant), credal, tau, delta, **player)
    cube = Polyhedron.from_inequalities([(1, *scale(sign, unit(B, b))) for b in range(B) for sign in (1, -1)])
    tests = cube & Subspace.span([credal.outcomes.mu, *credal.equations])
    most = 2 ** (D_W + 1) * comb(B, D_W + 1)
    yield at_most(len(tests.vertices), most, "the number of functionals in the union bound", informative=False)


simplex_deviation_as_printed = simplex_deviation.as_printed(
    "Given that an arm is pulled τ times in a row, the chance of a deviation of δ is at most "
    "(2eB/(D_W + 1))^(D_W + 1)·exp(−τδ²/2).",
    _QUITTER,
    f"A player who leaves a fair coin at its first loss has seen 10 wins in 11 pulls. {_JOINT}",
    name="conditional",
    conditional=True,
)
