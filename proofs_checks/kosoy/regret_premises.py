"""What Theorems 6.1 to 6.3 ask of a bandit and of IUCB, and the parameters that Example 6.2 puts into them."""

from fractions import Fraction
from math import ceil, prod
from typing import Any

from hypothesis import strategies as st

from exactbandits import IUCB, Arm, Bandit, Vector, simulate_iucb
from exactbandits.imprecise.families import tilt
from proofs_checks import Checks, Control, at_most, claim, equal, holds
from proofs_checks.eldowa.generators import vectors
from proofs_checks.kosoy.conditional_bandits import ConditionalModel, models
from proofs_checks.kosoy.cycles import noiseless
from proofs_checks.kosoy.extended_space import FAIR_COIN
from proofs_checks.kosoy.finite_bandits import rewards


@claim(
    "kosoy.thm-6.1/positive-sine",
    "Let arm x in [0, 1] require y₂ = x(y₀ − y₁) of three outcomes, and pay y₀ − x/2. For x > 0 its sine is "
    "2x/(1 + x) and its lower prevision (1 − x)/2. At x = 0 they are 1 and 0.",
    {"x": st.integers(1, 1000).map(lambda n: Fraction(1, n)) | st.fractions(0, 1, max_denominator=20)},
    control=Control("the same formulas at x = 0", jumps=False),
    pinned=[{"x": Fraction(0)}],
    erratum="With infinitely many arms, S is an infimum and can be 0 even on a simplex, and no arm need be optimal. "
    "Theorems 6.1 to 6.3 should assume S > 0. Finite sets of arms and hypotheses are safe.",
    examples=20,
)
def vanishing_sine(x: Fraction, jumps: bool = True) -> Checks:
    credal = tilt(x)
    found = credal.sine().value, credal.lower_prevision((1, 0, 0)) - x / 2
    yield equal(found, (1, 0) if jumps and x == 0 else (2 * x / (1 + x), (1 - x) / 2))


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
