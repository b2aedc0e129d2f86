"""What holds on every path of IUCB, cycle by cycle: Lemmas A.6, A.13 and A.14."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from typing import Any

from hypothesis import strategies as st

from exactbandits import (
    IUCB,
    Bandit,
    CredalEnvironment,
    Cycle,
    HullBandit,
    Matrix,
    Move,
    Real,
    Vector,
    distance,
    exp,
    linear_bandit,
    log,
    simulate,
    simulate_iucb,
)
from exactbandits.arithmetic.matrices import scale
from exactbandits.testing.strategies.learning import coins, contested_bandits
from proofs_checks import Checks, Control, at_least, at_most, claim
from proofs_checks.eldowa.generators import seeds
from proofs_checks.kosoy.convex_sets import HALF, mean
from proofs_checks.kosoy.extended_space import (
    FAIR_COIN,
    RESCALED_COIN,
    SURE_COINS,
    ExtendedSpace,
    best_value,
    optimists,
    situations,
)

GAMMA = 1 / log(1 / (1 - exp(-2)))

natures = st.sampled_from(["worst", "fooling", "random", "best"])
short_runs = situations(
    contested_bandits(),
    eta=st.sampled_from([HALF, Fraction(1, 5), Fraction(1), Fraction(1, 20)]),
    nature=natures,
    horizon=st.sampled_from([60, 25, 5, 1]),
    seed=seeds,
)
_ONE_TOSS = {"bandit": FAIR_COIN, "truth": 0, "eta": Fraction(1, 6), "nature": "worst", "horizon": 1, "seed": 2}
_MISLED = _ONE_TOSS | {"bandit": SURE_COINS, "truth": 1}
_NEARLY_FAIR = _MISLED | {"bandit": coins(["0.51", "0.49"]), "eta": Fraction(1), "horizon": 60}


@dataclass(frozen=True)
class Episode:
    """A cycle, with the confidence set that it started from and the outcome of each of its rounds."""

    cycle: Cycle
    confidence_set: Sequence[Any]
    outcomes: Matrix


class _RecordingIUCB(IUCB):
    def __init__(self, bandit: Bandit, eta: Fraction) -> None:
        super().__init__(bandit, eta)
        self._points = bandit.outcomes.points
        self.seen: list[Vector] = []

    def observe(self, arm: int, outcome: Any, /) -> None:
        self.seen.append(self._points[outcome] if isinstance(outcome, int) else outcome)
        super().observe(arm, outcome)


def episodes(bandit: Bandit, truth: int, eta: Fraction, nature: str, horizon: int, seed: int) -> Iterator[Episode]:
    """Run IUCB round by round, and cut the outcomes into its cycles."""
    learner = _RecordingIUCB(bandit, eta)
    before, seen = learner.survivors, iter(learner.seen)
    simulate(learner, CredalEnvironment(bandit, truth, nature, learner), horizon, seed)
    for cycle in learner.cycles:
        yield Episode(cycle, before, tuple(islice(seen, cycle.length)))
        before = cycle.survivors


def regret_on(bandit: Bandit, truth: int, arm: int, outcomes: Matrix) -> Fraction:
    return len(outcomes) * best_value(bandit, truth) - sum(map(bandit.arms[arm].reward, outcomes))


@claim(
    "kosoy.lemma-A.6",
    "If θ promises at least r*, then τ rounds on its arm x, with mean outcome ȳ, have regret at most "
    "τ·d_Y(ȳ, K_θ(x)⁺).",
    short_runs,
    method="pathwise",
    control=Control("θ need not promise r*", any_hypothesis=True),
    pinned=[_ONE_TOSS, _ONE_TOSS | {"bandit": coins([HALF, 1], mirrored=False), "truth": 1}],
    examples=30,
)
def rounds_in_a_row(
    bandit: Bandit, truth: int, factor: Fraction | int = 1, any_hypothesis: bool = False, **run: Any
) -> Checks:
    # The lemma asks nothing of the outcomes, so each cycle serves for every hypothesis, and so does each vertex.
    stretches = [episode.outcomes for episode in episodes(bandit, truth, **run)]
    stretches += [(point,) for point in bandit.outcomes.points]
    rivals = range(len(bandit.hypotheses)) if any_hypothesis else optimists(bandit, truth)
    for h, outcomes in product(rivals, stretches):
        arm = bandit.optimal_arms[h]
        regret = regret_on(bandit, truth, arm, outcomes)
        apart = bandit.credal_set(arm, h).distance(mean(outcomes)).value
        yield at_most(regret, factor * len(outcomes) * apart, informative=regret > 0)


rounds_as_outlined = rounds_in_a_row.as_printed(
    "The outline that opens Appendix A bounds a cycle's regret by half of τ·d_Y(ȳ, K_θ(x)⁺).",
    _ONE_TOSS,
    "One losing toss of a fair coin has regret 1 at distance 1. The lemma and its uses rightly have no factor 1/2.",
    name="as-outlined",
    factor=HALF,
)


@claim(
    "kosoy.lemma-A.4/paths",
    "A cycle that loses the truth has τ·d_Y(ȳ, K_θ*(x)♭)² ≥ η²/R².",
    short_runs,
    method="pathwise",
    control=Control("the factor R dropped", uses_R=False),
    pinned=[_ONE_TOSS, _ONE_TOSS | {"bandit": RESCALED_COIN, "truth": 1, "eta": Fraction(3, 2)}],
    examples=30,
)
def losses_need_deviations(bandit: Bandit, truth: int, eta: Fraction, uses_R: bool = True, **run: Any) -> Checks:
    for episode in episodes(bandit, truth, eta, **run):
        if truth in episode.confidence_set and truth not in episode.cycle.survivors:
            flat = bandit.credal_set(episode.cycle.arm, truth).flat
            deviation = distance(mean(episode.outcomes), flat, bandit.outcomes.norm).value
            yield at_least(episode.cycle.length * deviation**2, (eta / (bandit.R if uses_R else 1)) ** 2)


@claim(
    "kosoy.lemma-A.13",
    "A cycle that starts with the truth in its confidence set has regret at most 4(1/S + 1)τρ + aC. Here a is 0 or 1, "
    "τ counts its rounds but for the last a, and ρ is the largest d_Z from that set to V(x, their mean).",
    short_runs,
    method="pathwise",
    control=Control("no charge C for the last round", charge=0),
    pinned=[_MISLED, _NEARLY_FAIR],
    erratum="A cycle of one round has no mean once its last round is left out: read τρ as 0. "
    "X is a random subset of [N].",
    examples=30,
)
def cycle_regret(bandit: Bandit, truth: int, factor: Fraction | int = 4, charge: int = 1, **run: Any) -> Checks:
    if not bandit.D_W:
        return
    space = ExtendedSpace(bandit)
    for episode in episodes(bandit, truth, **run):
        arm, held = episode.cycle.arm, [bandit.hypotheses[h] for h in episode.confidence_set]
        for a in (0, 1) if truth in episode.confidence_set else ():
            counted = episode.outcomes[:-1] if a and episode.cycle.ended else episode.outcomes
            rho = max(space.distances(held, arm, mean(counted))) if counted else 0
            bound = factor * (1 / bandit.S + 1) * len(counted) * rho + a * charge * bandit.C
            regret = regret_on(bandit, truth, arm, episode.outcomes)
            yield at_most(regret, bound, f"a = {a}", bound < bandit.C * episode.cycle.length)


cycle_regret_sharp = cycle_regret.variant(
    "sharp",
    "A cycle that starts with the truth in its confidence set has regret at most 2(1/S + 1)τρ + aC.",
    Control("0.9 in place of 2", factor=Fraction(9, 10)),
    "The constant 4 can be 2, by the better constant of Lemma A.8. With 0.9 it fails.",
    factor=2,
)


@st.composite
def narrowing_runs(draw: st.DrawFn) -> dict[str, Any]:
    """Linear bandits with a polytope of hypotheses. With finitely many, each cycle uses one up and few can occur.

    Hypothesis 0 is the origin. It attains the norm on W, so the listed hypotheses give the norm of their whole hull.
    """
    size, shares = draw(st.sampled_from([1, 2])), st.fractions(-1, 1, max_denominator=9)
    features = [arm for arm in draw(st.lists(st.tuples(*[shares] * size), max_size=2)) if any(arm)]
    arms = [*product((1, -1), repeat=size), *features]
    corners = product((Fraction(1, size), Fraction(-1, size)), repeat=size)
    inside = scale(Fraction(1, size), draw(st.tuples(*[shares] * size)))
    noisy = draw(st.booleans())
    return {
        "bandit": linear_bandit(arms, [(0,) * size, inside, *corners]),
        "truth": 1,
        "eta": draw(st.sampled_from([Fraction(3), Fraction(1), Fraction(1, 4)])),
        "horizon": 10**6 if noisy else 10 ** draw(st.sampled_from([14, 10, 6])),
        "seed": draw(seeds) if noisy else None,
        "delta": Fraction(1, 10 ** draw(st.sampled_from([9, 6, 3, 2, 0]))),
    }


def noiseless(bandit: Bandit, truth: int, aim: Vector | None = None) -> list[Move]:
    """Return the nature that answers each arm with one point of its credal set: the least in reward, or in `aim`."""
    worst = (bandit.credal_set(x, truth).worst_weights(aim or arm.reward) for x, arm in enumerate(bandit.arms))
    return [Move(weights, drawn=False) for weights in worst]


def cycle_count_bound(bandit: Bandit, delta: Fraction) -> Real:
    return GAMMA * bandit.D_Z**2 * log(bandit.D_Z * bandit.R / delta)


@claim(
    "kosoy.lemma-A.14",
    "Let δ ≤ D_Z·R. At most γ·D_Z²·ln(D_Z·R/δ) cycles have both a confidence set of diameter above 2D_Z·δ and "
    "ρ above 9D_Z²·δ, where γ = −1/ln(1 − e⁻²).",
    narrowing_runs(),
    method="pathwise",
    control=Control("D_Z² cycles, however small δ is", grows=False),
    pinned=[
        {
            "bandit": linear_bandit([[1], [-1]], [[0], ["1/3"], [1], [-1]]),
            "truth": 1,
            "eta": Fraction(1),
            "horizon": 10**14,
            "seed": None,
            "delta": Fraction(1, 10**9),
        }
    ],
    examples=10,
)
def few_wide_cycles(
    bandit: Bandit, truth: int, eta: Fraction, horizon: int, seed: int | None, delta: Fraction, grows: bool = True
) -> Checks:
    nature = noiseless(bandit, truth) if seed is None else None
    cycles = simulate_iucb(HullBandit.of(bandit), truth, horizon, seed or 0, eta, nature, blocks=True).cycles
    space, size, wide = ExtendedSpace(bandit), bandit.D_Z, 0
    held: Any = bandit.hypotheses
    for cycle in cycles:
        # Norms are convex, so the vertices of a confidence set attain both its diameter and ρ.
        if space.diameter(held) > 2 * size * delta:
            rho = max(space.distances(held, cycle.arm, scale(Fraction(1, cycle.length), cycle.sum)))
            wide += rho > 9 * size**2 * delta
        held = cycle.survivors
    yield at_most(wide, cycle_count_bound(bandit, delta) if grows else size**2, informative=wide > 0)


few_wide_cycles_as_printed = few_wide_cycles.as_printed(
    "For every δ > 0, at most γ·D_Z²·ln(D_Z·R/δ) cycles are wide in this sense.",
    {"bandit": FAIR_COIN, "truth": 0, "eta": Fraction(1), "horizon": 1, "seed": None, "delta": Fraction(3)},
    "For δ > D_Z·R the bound is negative. The thesis uses only smaller δ.",
)
