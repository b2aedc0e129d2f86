"""What Theorems 6.1 to 6.3 ask of a bandit and of IUCB, and the parameters that Example 6.2 puts into them."""

from fractions import Fraction
from functools import cache
from math import ceil, prod
from typing import Any

from hypothesis import strategies as st

from exactbandits import IUCB, Arm, Bandit, Outcomes, Piecewise, SymbolicSlice, Vector, simulate_iucb
from exactbandits.imprecise.families import tilt
from proofs_checks import Checks, Control, at_most, claim, equal, holds
from proofs_checks.eldowa.generators import vectors
from proofs_checks.kosoy.conditional_bandits import ConditionalModel, models
from proofs_checks.kosoy.convex_sets import ONE, fractions_of_one
from proofs_checks.kosoy.cycles import noiseless
from proofs_checks.kosoy.extended_space import FAIR_COIN
from proofs_checks.kosoy.finite_bandits import rewards


@cache
def _tilt_formulas() -> dict[str, Piecewise]:
    """The sine, and minus the lower prevision, as exact functions of the arm. Both are to be minimised."""
    import sympy

    x = sympy.Symbol("x")
    line = SymbolicSlice(Outcomes.simplex(3), [[-x, x, 1]])
    return {"sine": line.sine(x, (0, 1)), "loss": -line.lower_prevision([1 - x / 2, -x / 2, -x / 2], x, (0, 1))}


def _reaches_its_limit(function: Piecewise) -> bool:
    """Tell whether the function is anywhere as low as its limit at 0 from the right. If not, it has no minimum."""
    formula: Any = function.formula_at(function.breakpoints[1].bounds()[0] / 2)
    return function.where(formula(Fraction(0)) - function).sample() is not None


@claim(
    "kosoy.thm-6.1/tilt",
    "On three outcomes let arm x in [0, 1] have the credal set y₂ = x(y₀ − y₁) and the reward y₀ − x/2. For x > 0 the "
    "sine is 2x/(1 + x) and the lower prevision is (1 − x)/2. At x = 0 they jump to 1 and 0.",
    {"x": st.integers(1, 1000).map(lambda n: ONE / n) | fractions_of_one},
    control=Control("both are continuous at x = 0", jumps=False),
    pinned=[{"x": ONE * 0}],
    examples=20,
)
def tilted_line(x: Fraction, jumps: bool = True, least: str | None = None) -> Checks:
    credal, formulas = tilt(x), _tilt_formulas()
    found = credal.sine().value, credal.lower_prevision([1, 0, 0]) - x / 2
    yield equal(found, (1, 0) if jumps and x == 0 else (2 * x / (1 + x), (1 - x) / 2))
    yield equal(found, (formulas["sine"](x), -formulas["loss"](x)), "as functions of x")
    if least is not None:
        yield holds(_reaches_its_limit(formulas[least]), "some arm does as much as the limit at x = 0")


least_sine = tilted_line.as_printed(
    "Under Assumptions 1 to 4 the sines of the credal sets have a minimum S.",
    {"x": ONE / 1000},
    "Proposition G.1 is right for each flat, but is not uniform. The lines y₂ = x(y₀ − y₁) in a triangle, for x in "
    "[0, 1], have positive sines with infimum 0. So S in section 6.1 is an infimum, and Theorems 6.1 to 6.3 need "
    "S > 0. Finitely many arms and hypotheses ensure that.",
    name="least-sine",
    least="sine",
)
optimal_arm = tilted_line.as_printed(
    "Under Assumptions 1 to 4 every hypothesis has an optimal arm.",
    {"x": ONE / 1000},
    "Section 4.1 refers to the optimal arm. With the credal sets y₂ = x(y₀ − y₁) and the reward y₀ − x/2, for "
    "x in [0, 1], the lower previsions approach 1/2 and never reach it. Finitely many arms avoid this.",
    name="optimal-arm",
    least="loss",
)


@claim(
    "kosoy.thm-6.2/cycles",
    "On a fair coin, ⌈36η²⌉ equal outcomes empty IUCB's confidence set, and outcomes of (1/2, 1/2) never end its "
    "first cycle.",
    {"eta": st.fractions("1/6", 2, max_denominator=6), "outcome": st.integers(0, 1)},
    method="witness",
    control=Control("one outcome fewer", fewer=1),
    erratum="Algorithm 4 needs an arm for an empty confidence set, and any will do: ours keeps its last. "
    "Cycles may also be endless. Neither affects the bounds.",
    examples=10,
)
def degenerate_cycles(eta: Fraction, outcome: int, fewer: int = 0) -> Checks:
    learner = IUCB(FAIR_COIN, eta)
    for _ in range(ceil(36 * eta**2) - fewer):
        learner.observe(0, outcome)
    yield equal(learner.survivors, ())
    [cycle] = simulate_iucb(FAIR_COIN, 0, 10**30, 0, eta, noiseless(FAIR_COIN, 0)).cycles
    yield holds(not cycle.ended, "the cycle outlasts 10³⁰ rounds")


@st.composite
def rewarded_models(draw: st.DrawFn) -> dict[str, Any]:
    model = draw(models(2))
    return {"model": model, "tables": [draw(vectors(rewards, prod(model.sizes))) for _ in model.arms]}


@claim(
    "kosoy.ex-6.2",
    "A bandit that fixes the conditional probabilities of the steps S♯ in a sequence of length n has R ≤ 4n, S = 1, "
    "C ≤ 2 and D_W ≤ |S♯|. With these, Theorem 6.2 gives regret Õ(n·D_Z²·√(|S♯|·ln B·N)) for B outcomes.",
    rewarded_models(),
    method="ingredients",
    control=Control("one constraint for each fixed step, with none redundant", redundant=0),
    partial="its constants are hidden: checked are the parameters that it puts into Theorem 6.2",
    examples=20,
)
def conditional_regret(model: ConditionalModel, tables: list[Vector], redundant: int = 1) -> Checks:
    unpaid = model.bandit()
    arms = [Arm(table, arm.constraints) for table, arm in zip(tables, unpaid.arms, strict=True)]
    bandit, prefixes = Bandit(unpaid.outcomes, arms, unpaid.hypotheses), model.arms[0]
    steps = sum(model.sizes[len(prefix)] for prefix in prefixes)
    yield equal(bandit.D_W, steps - redundant * len(prefixes), "D_W is |S♯| less one for each prefix")
    yield equal(bandit.outcomes.ambient, prod(model.sizes), "B")
    yield at_most(bandit.R, 4 * len(model.sizes), "R", bandit.D_W > 0)
    yield equal(bandit.S, 1, "S")
    yield at_most(bandit.C, 2, "C")
    yield at_most(bandit.lipschitz, 1, "the reward's Lipschitz constant")
