"""IUCB's regret: Lemma A.15, Theorems 6.1 to 6.3 and Example 6.2.

The bounds exceed C·N until N is in the millions. A nature that answers each arm with one fixed point makes the run
certain, so its expected regret is known exactly at any horizon. Natures that draw their outcomes are sampled.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import (
    IUCB,
    Bandit,
    IUCBRun,
    Outcomes,
    Real,
    Vector,
    log,
    real_sum,
    recommended_eta,
    simulate_iucb,
    sqrt,
    worst_nature,
)
from exactbandits.arithmetic.matrices import dot, scale
from exactbandits.testing.strategies.credal import simplices
from exactbandits.testing.strategies.geometry import points
from exactbandits.testing.strategies.learning import coins, contested_bandits
from proofs_checks import Checks, Claim, Control, at_least, at_most, claim
from proofs_checks.eldowa.generators import seeds
from proofs_checks.kosoy.concentration import HIDDEN_CONSTANT, general_tail, simplex_tail
from proofs_checks.kosoy.convex_sets import HALF
from proofs_checks.kosoy.cycles import cycle_count_bound, natures, noiseless
from proofs_checks.kosoy.extended_space import FAIR_COIN, best_value, situations

_SHORT = 4
_SEEDS = 2
_NO_ROOT = Control("the term in √N dropped", without="wide cycles")
_MISLED = {"bandit": coins(["3/4", "1/4"]), "truth": 1, "eta": None}
_CERTAIN = _MISLED | {"horizon": 10**12, "delta": Fraction(1, 10**12), "aim": None}
_COARSE = _CERTAIN | {"bandit": FAIR_COIN, "truth": 0, "eta": Fraction(1), "horizon": 1, "delta": Fraction(3)}
_NEGATIVE_LOGARITHM = "For δ > D_Z·R the logarithm under the root is negative. The recommended δ = 1/√N is safe."

Terms = dict[str, Real]


def kept_cycles(bandit: Bandit, N: int, eta: Real, delta: Fraction) -> Terms:
    """Return the terms of Lemma A.15."""
    size, penalty, wide = bandit.D_Z, 1 / bandit.S + 1, cycle_count_bound(bandit, delta)
    return {
        "narrow cycles": Real(penalty * size * (36 * size + 8) * N * delta),
        "wide cycles": 8 * eta * penalty * (size + 1) * sqrt(wide * N),
        "last rounds": bandit.C * wide,
    }


def inferior_cycles(bandit: Bandit, eta: Real, g: Fraction) -> Terms:
    """Return the first term of Theorem 6.3."""
    size, S = bandit.D_Z, bandit.S
    each = 256 * (1 / S + 1) * (size + 1) ** 2 * eta**2 / (S * g) + bandit.C
    return {"inferior cycles": each * cycle_count_bound(bandit, S * g / (144 * size**2))}


def lost_truth(bandit: Bandit, N: int, eta: Real, on_simplex: bool) -> Terms:
    """Return the term that charges C·N for the event of Lemma A.5 or E.5."""
    square = (eta / bandit.R) ** 2
    tail = simplex_tail(bandit.outcomes.ambient, bandit.D_W, square) if on_simplex else general_tail(bandit.D_W, square)
    return {"lost truth": bandit.C * Fraction(N**2 * (N + 1), 2) * tail}


def kept_regret(bandit: Bandit, truth: int, run: IUCBRun) -> Fraction:
    """Return the regret of the cycles that start with the truth. Outcomes that are not listed ones are all equal."""
    regret = Fraction(0)
    for cycle in run.cycles:
        reward = bandit.arms[cycle.arm].reward
        if cycle.counts is None:
            received = cycle.length * reward(scale(Fraction(1, cycle.length), cycle.sum))
        else:
            received = dot(cycle.counts, tuple(map(reward, bandit.outcomes.points)))
        regret += cycle.length * best_value(bandit, truth) - received
        if truth not in cycle.survivors:
            break
    return regret


def _runs(
    bandit: Bandit, truth: int, N: int, eta: Real, aim: Vector | None = None, nature: str = "", seed: int = 0
) -> Iterator[IUCBRun]:
    """Yield one certain run or, for a named nature, a sample of runs."""
    for k in range(_SEEDS if nature else 1):
        yield simulate_iucb(bandit, truth, N, seed + k, eta, nature or noiseless(bandit, truth, aim), blocks=True)


def _chosen_eta(bandit: Bandit, N: int, eta: Fraction | None, theorem: str) -> Real:
    """None stands for the theorem's η, unless that is 0."""
    return max(recommended_eta(bandit, N, theorem), Real(HALF)) if eta is None else Real(eta * bandit.R)


def _within(regret: Fraction | Real, terms: Terms, without: str, ceiling: Fraction) -> Checks:
    bound = real_sum(term for name, term in terms.items() if name != without)
    yield at_most(regret, bound, informative=bound < ceiling)


def _mean_regret(bandit: Bandit, truth: int, N: int, eta: Real, **nature: Any) -> Fraction | Real:
    if N <= _SHORT:
        return worst_nature(IUCB(bandit, eta), bandit, truth, N).regret
    regrets = [run.regret for run in _runs(bandit, truth, N, eta, **nature)]
    return real_sum(regrets) / len(regrets)


@st.composite
def certain_runs(draw: st.DrawFn, bodies: st.SearchStrategy[Outcomes] | None = None) -> dict[str, Any]:
    """η is a multiple of R, or None. At the shortest horizons nature is the worst one, by backward induction."""
    drawn = draw(situations(contested_bandits(bodies), eta=st.sampled_from([None, None, Fraction(50), Fraction(1, 4)])))
    root = draw(st.sampled_from([10**10, 10**6, 10**12, 10**8, 10**5, 2]))
    delta = Fraction(1, draw(st.sampled_from([root, root**2])))
    return drawn | {
        "horizon": root**2,
        "delta": delta,
        "aim": draw(st.none() | points(drawn["bandit"].outcomes.ambient)),
    }


def long_runs(
    base: Claim,
    name: str,
    exponent: int,
    control: Control,
    bodies: st.SearchStrategy[Outcomes] | None = None,
    etas: Sequence[Fraction | None] = (None,),
) -> Claim:
    """Declare the variant of a claim in which nature draws its outcomes, for 10^exponent rounds."""
    fixed = {"horizon": 10**exponent, "delta": Fraction(1, 10**exponent)}
    statement = f"Over 10^{exponent} rounds of drawn outcomes, the mean of two runs is within {name}'s bound."
    drawn = situations(contested_bandits(bodies), eta=st.sampled_from(etas), nature=natures, seed=seeds)
    pinned = [_MISLED | fixed | {"nature": "worst", "seed": 1}]
    sampled = base.variant("long-runs", statement, control)
    given = drawn.map(lambda instance: instance | fixed)
    return replace(sampled, given=given, method="statistical", pinned=pinned, examples=5)


def regret_without_gap(
    result: str,
    bandit: Bandit,
    truth: int,
    horizon: int,
    eta: Fraction | None,
    delta: Fraction,
    without: str = "",
    forced_eta: Fraction | None = None,
    **nature: Any,
) -> Checks:
    if not bandit.D_W:
        return
    if delta > bandit.D_Z * bandit.R:  # only the printed statements come here
        yield at_least(log(bandit.D_Z * bandit.R / delta), 0, "the logarithm under the root")
        return
    radius = _chosen_eta(bandit, horizon, forced_eta or eta, "6.2" if result == "6.2" else "6.1")
    terms = kept_cycles(bandit, horizon, radius, delta)
    if result == "A.15":
        regrets = [kept_regret(bandit, truth, run) for run in _runs(bandit, truth, horizon, radius, **nature)]
        regret: Fraction | Real = real_sum(regrets) / len(regrets)
    else:
        regret = _mean_regret(bandit, truth, horizon, radius, **nature)
        terms |= lost_truth(bandit, horizon, radius, on_simplex=result == "6.2")
    yield from _within(regret, terms, without, bandit.C * horizon)


@claim(
    "kosoy.lemma-A.15",
    "Let δ ≤ D_Z·R and L = γ·D_Z²·ln(D_Z·R/δ). The cycles that start with the truth have expected regret at most "
    "(1/S + 1)·(D_Z(36D_Z + 8)Nδ + 8η(D_Z + 1)√(LN)) + CL.",
    certain_runs(),
    method="enumerate",
    control=_NO_ROOT,
    pinned=[_CERTAIN],
    erratum="In our copy N stands outside the root in the proof's last display, probably from damage.",
    examples=20,
)
def regret_while_kept(**instance: Any) -> Checks:
    return regret_without_gap("A.15", **instance)


@claim(
    "kosoy.thm-6.1",
    "Let S > 0 and δ ≤ D_Z·R. IUCB's expected regret is at most Lemma A.15's bound plus "
    "C·D_W·N²(N + 1)·exp(−c·η²/(R²·D_W^(5/3))), for a universal c > 0.",
    certain_runs(),
    method="enumerate",
    control=_NO_ROOT,
    pinned=[_CERTAIN],
    partial=HIDDEN_CONSTANT,
    erratum="The recommended η has D_W^(5/6). Our copy shows the exponent as 3/6, probably from damage.",
    examples=20,
)
def main_bound(**instance: Any) -> Checks:
    return regret_without_gap("6.1", **instance)


@claim(
    "kosoy.thm-6.2",
    "On a simplex with B outcomes, let S > 0 and δ ≤ D_Z·R. IUCB's expected regret is at most Lemma A.15's bound plus "
    "C·(2eB/(D_W + 1))^(D_W + 1)·N²(N + 1)·exp(−η²/(2R²))/2.",
    certain_runs(simplices(4)),
    method="enumerate",
    control=_NO_ROOT,
    pinned=[_CERTAIN],
    erratum="In our copy N stands outside the first term's root, probably from damage. We check it under the root.",
    examples=20,
)
def simplex_bound(**instance: Any) -> Checks:
    return regret_without_gap("6.2", **instance)


@claim(
    "kosoy.thm-6.3",
    "Let S > 0, and let g > 0 be the gap or 2, whichever is less. IUCB's expected regret is at most "
    "γ·D_Z²·(256(1/S + 1)(D_Z + 1)²η²/(Sg) + C)·ln(144·D_Z³·R/(Sg)), plus the exponential term of Theorem 6.1.",
    certain_runs(),
    method="enumerate",
    control=Control("g = 2, whatever the gap", g=Fraction(2)),
    pinned=[_CERTAIN | {"bandit": coins(["0.5000001", "0.4999999"]), "horizon": 10**20}],
    partial=HIDDEN_CONSTANT,
    examples=20,
)
def gap_bound(
    bandit: Bandit,
    truth: int,
    horizon: int,
    eta: Fraction | None,
    delta: Fraction,
    g: Fraction | None = None,
    without: str = "",
    forced_eta: Fraction | None = None,
    **nature: Any,
) -> Checks:
    if bandit.D_W and bandit.gap > 0:
        radius = _chosen_eta(bandit, horizon, forced_eta or eta, "6.3")
        terms = inferior_cycles(bandit, radius, g or Fraction(min(bandit.gap, 2)))
        terms |= lost_truth(bandit, horizon, radius, on_simplex=False)
        yield from _within(_mean_regret(bandit, truth, horizon, radius, **nature), terms, without, bandit.C * horizon)


_EVERY_DELTA = "The bound is defined, and holds, for every δ > 0."
regret_while_kept_as_printed = regret_while_kept.as_printed(_EVERY_DELTA, _COARSE, _NEGATIVE_LOGARITHM)
main_bound_as_printed = main_bound.as_printed(_EVERY_DELTA, _COARSE, _NEGATIVE_LOGARITHM)
simplex_bound_as_printed = simplex_bound.as_printed(_EVERY_DELTA, _COARSE, _NEGATIVE_LOGARITHM)
gap_bound_as_printed = gap_bound.as_printed(
    "The bound holds with the gap of Definition 6.2, however large.",
    _COARSE | {"delta": Fraction(1)},
    "With one hypothesis every g is allowed, and g = 2000 makes the logarithm negative. A finite gap is at most 2.",
    g=Fraction(2000),
)

_RASH = Control("η = R/10, with no term for losing the truth", forced_eta=Fraction(1, 10), without="lost truth")
regret_while_kept_long = long_runs(regret_while_kept, "Lemma A.15", 8, _NO_ROOT, etas=(None, Fraction(1, 4)))
main_bound_long = long_runs(main_bound, "Theorem 6.1", 10, _RASH)
simplex_bound_long = long_runs(simplex_bound, "Theorem 6.2", 10, _RASH, simplices(4))
gap_bound_long = long_runs(gap_bound, "Theorem 6.3", 10, _RASH)
