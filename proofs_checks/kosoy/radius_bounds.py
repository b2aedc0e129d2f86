"""Bounds on R, the largest norm of a hypothesis (Kosoy, Propositions 8.1 to 8.3 and 8.10, and Lemma H.10)."""

from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from hypothesis import strategies as st

from exactbandits import Arm, Bandit, Matrix, Norm, Outcomes, Vector, chain, operator_norm, point_bandit
from exactbandits.arithmetic.matrices import add, combine, identity, inverse, rank, scale, transpose, unit, zeros
from exactbandits.testing.strategies.convex import nonzero_points
from exactbandits.testing.strategies.credal import body_points, norms, operators, outcome_bodies, weight_vectors
from exactbandits.testing.strategies.geometry import points
from proofs_checks import Checks, Control, at_most, claim, equal
from proofs_checks.kosoy.conditional_bandits import Prefix, all_prefixes
from proofs_checks.kosoy.convex_sets import ONE

Stages = dict[Prefix, Bandit]

_COIN = Outcomes.simplex(2)


def _cuts(outcomes: Outcomes, functional: Vector) -> bool:
    values = outcomes.values(functional)
    return min(values) <= 0 <= max(values)


@st.composite
def hyperplane_bandits(draw: st.DrawFn) -> dict[str, Any]:
    """Bandits with one constraint, in which each A_x is invertible, and a norm on Z.

    All rows of A_x but the last vanish at a point of D, so every θ whose last entry is 0 is a valid hypothesis.
    """
    outcomes = draw(outcome_bodies(4).map(lambda body: body if body.ambient > 1 else _COIN))
    size, blocks = outcomes.ambient, []
    for _ in range(draw(st.sampled_from([2, 1, 3]))):
        rows = draw(operators(outcomes, size - 1))
        blocks.append((*rows, add(outcomes.mu, combine(draw(points(size - 1)), rows))))
    safe = [(*draw(nonzero_points(size - 1)), 0 * ONE) for _ in range(draw(st.sampled_from([2, 1])))]
    others = [draw(nonzero_points(size)) for _ in range(2)]
    valid = [theta for theta in others if all(_cuts(outcomes, combine(theta, block)) for block in blocks)]
    bandit = Bandit(outcomes, [Arm(zeros(size), [block]) for block in blocks], safe + valid)
    return {"bandit": bandit, "norm": draw(norms(size))}


def stretches(bandit: Bandit, norm: Norm) -> list[tuple[Fraction, Fraction]]:
    """Return the norms of each A_x, from Z to the dual of Y, and of its inverse."""
    dual, maps = bandit.outcomes.norm.dual(), [transpose(arm.constraints[0]) for arm in bandit.arms]
    return [(operator_norm(A, norm, dual), operator_norm(inverse(A), dual, norm)) for A in maps]


def _scaled_coin(arms: tuple[int, ...], hypotheses: tuple[int, ...]) -> dict[str, Any]:
    """Every A_x is a multiple of an isometry, which makes both bounds tight."""
    built = [Arm(zeros(2), [[(factor, 0), (0, factor)]]) for factor in arms]
    return {"bandit": Bandit(_COIN, built, [(t, -t) for t in hypotheses]), "norm": Norm.linf(2)}


@claim(
    "kosoy.prop-8.1",
    "Let W = ℝ, and let each A_x: z ↦ F(x, z, ·) be invertible. For any norm on Z, "
    "R ≤ (max ‖θ‖ / min ‖θ‖)·max ‖A_x‖·max ‖A_x⁻¹‖.",
    hyperplane_bandits(),
    control=Control("the largest condition number for the product of the last two maxima", same_arm=True),
    pinned=[_scaled_coin((1, 2), (1, 3))],
)
def radius_from_operators(bandit: Bandit, norm: Norm, same_arm: bool = False) -> Checks:
    lengths, pairs = list(map(norm, bandit.hypotheses)), stretches(bandit, norm)
    condition = max(map(prod, pairs)) if same_arm else prod(map(max, transpose(pairs)))
    yield at_most(bandit.R, max(lengths) / min(lengths) * condition, informative=bandit.R > 1)


@claim(
    "kosoy.prop-8.2",
    "In that setting the hypotheses and the arms' F can be rescaled, with no change to any credal set, so that R is "
    "at most the largest condition number ‖A_x‖·‖A_x⁻¹‖.",
    hyperplane_bandits(),
    method="witness",
    control=Control("rescaling the hypotheses is enough", rescale_arms=False),
    pinned=[_scaled_coin((1, 2), (1, 3))],
)
def radius_after_rescaling(bandit: Bandit, norm: Norm, rescale_arms: bool = True) -> Checks:
    pairs = stretches(bandit, norm)
    arms = [
        Arm(arm.reward, [[scale(shrinking if rescale_arms else 1, row) for row in arm.constraints[0]]])
        for arm, (_, shrinking) in zip(bandit.arms, pairs, strict=True)
    ]
    rescaled = Bandit(bandit.outcomes, arms, [scale(1 / norm(theta), theta) for theta in bandit.hypotheses])
    yield at_most(rescaled.R, max(map(prod, pairs)), informative=bandit.R > 1)
    for x, h in product(range(len(arms)), range(len(bandit.hypotheses))):
        yield equal(rescaled.credal_set(x, h).subspace, bandit.credal_set(x, h).subspace, "K is kept", False)


@st.composite
def affine_means(draw: st.DrawFn) -> dict[str, Any]:
    """Each arm mixes some points of D, with a hypothesis as the weights."""
    outcomes, size = draw(outcome_bodies(4)), draw(st.sampled_from([2, 3, 1]))
    arms = draw(st.lists(st.tuples(*[body_points(outcomes)] * size), min_size=1, max_size=3))
    return {"outcomes": outcomes, "arms": arms, "hypotheses": draw(st.tuples(*[weight_vectors(size)] * 3))}


@claim(
    "kosoy.prop-8.3",
    "Let f(x, ·) map the hypotheses affinely into D, and F(x, z, y) = ψ(z)·y − μ(y)·f(x, z). Then each credal set is "
    "the point f(x, θ), and R ≤ 2.",
    affine_means(),
    control=Control("R ≤ 199/100", bound=Fraction(199, 100)),
    pinned=[{"outcomes": _COIN, "arms": [identity(2)], "hypotheses": (unit(2, 0), (ONE / 2, ONE / 2))}],
)
def radius_of_points(outcomes: Outcomes, arms: list[Matrix], hypotheses: Matrix, bound: Fraction = 2 * ONE) -> Checks:
    bandit = point_bandit(outcomes, map(transpose, arms), [zeros(outcomes.ambient)] * len(arms), hypotheses)
    yield at_most(bandit.R, bound, informative=bandit.D_W > 0)
    yield equal(bandit.credal_set(0, 0).vertices, (combine(hypotheses[0], arms[0]),), "a point", bandit.D_W > 0)


@st.composite
def chains(draw: st.DrawFn) -> dict[str, Any]:
    """A small bandit for some of the prefixes. At the others W is {0}, which adds nothing to either side."""
    sizes = draw(st.sampled_from([(2, 2), (3, 2), (2, 3), (2, 2, 2), (3, 3), (3,)]))
    every, arms, stages = all_prefixes(sizes), draw(st.sampled_from([1, 2])), {}
    for k, a in enumerate(draw(st.permutations(every))[: draw(st.sampled_from([3, 2, 4]))]):
        body, count = Outcomes.simplex(sizes[len(a)]), draw(st.sampled_from([2, 1])) if k < 3 else 1
        by_hypothesis = st.tuples(*[operators(body, draw(st.integers(1, body.ambient - 1)))] * count)
        built = [Arm(zeros(body.ambient), zip(*draw(by_hypothesis), strict=True)) for _ in range(arms)]
        stages[a] = Bandit(body, built, identity(count))
    return {"sizes": sizes, "stages": stages}


def joined(sizes: tuple[int, ...], stages: Stages) -> Bandit:
    return chain(sizes, stages, [zeros(prod(sizes))] * len(next(iter(stages.values())).arms))


def _never_first(*signs: int) -> Bandit:
    return Bandit(_COIN, [Arm(zeros(2), [[(1, 0)]])], [(sign,) for sign in signs])


_TIGHT_CHAIN = {"sizes": (2, 2), "stages": {(): _never_first(1), (0,): _never_first(1, -1)}}


@claim(
    "kosoy.prop-8.10",
    "Give each prefix of a sequence of length n a bandit for the next step. The joint bandit, with every combination "
    "of their hypotheses, has R at most 2n times the largest of theirs.",
    chains(),
    control=Control("n for 2n", per_step=1),
    pinned=[_TIGHT_CHAIN],
)
def radius_of_a_chain(sizes: tuple[int, ...], stages: Stages, per_step: int = 2, saved: Fraction | int = 0) -> Checks:
    factor = per_step * len(sizes) - saved
    yield at_most(joined(sizes, stages).R, factor * max(stage.R for stage in stages.values()), "", len(sizes) > 1)


radius_of_a_chain_sharp = radius_of_a_chain.variant(
    "sharp",
    "The joint bandit of a sequence of length n has R at most 2n − 1 times the largest of its stages'.",
    Control("2n − 101/100", saved=Fraction(101, 100)),
    "The factor 2n can be 2n − 1, as the first step needs no factor 2. Two steps with two letters each attain it.",
    saved=1,
)


@st.composite
def chains_with_vector(draw: st.DrawFn) -> dict[str, Any]:
    drawn = draw(chains())
    return drawn | {"w": {a: draw(points(stage.D_W)) for a, stage in drawn["stages"].items()}}


@claim(
    "kosoy.lemma-H.10",
    "In the joint bandit every F_xθ is onto, and ‖w‖ ≤ 2·Σ_a ‖w_a‖, each block in the norm of its own stage.",
    chains_with_vector(),
    control=Control("199/100 for 2", constant=Fraction(199, 100)),
    pinned=[_TIGHT_CHAIN | {"w": {(): zeros(1), (0,): (ONE,)}}],
)
def norm_of_a_chain(
    sizes: tuple[int, ...], stages: Stages, w: dict[Prefix, Vector], constant: Fraction = 2 * ONE
) -> Checks:
    bandit, whole = joined(sizes, stages), sum((w[a] for a in stages), ())
    for x, h in product(range(len(bandit.arms)), range(len(bandit.hypotheses))):
        yield equal(rank(bandit.operator(x, h)), len(whole), "onto", len(sizes) > 1)
    bound = constant * sum(stage.norm_W(w[a]) for a, stage in stages.items())
    yield at_most(bandit.norm_W(whole), bound, informative=len(sizes) > 1 and any(whole))
