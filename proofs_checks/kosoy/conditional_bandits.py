"""Bandits that fix some conditional probabilities of a sequence (Kosoy, section 4.2, Examples 4.4 to 6.1).

One side is the library's `conditional_tree`. The other is written out from the thesis's sums over sequences.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from hypothesis import strategies as st

from exactbandits import Bandit, Matrix, Polyhedron, Subspace, Vector, conditional_tree
from exactbandits.arithmetic.matrices import add, apply, combine, dot, identity, rank, scale, transpose, unit, zeros
from exactbandits.testing.strategies.credal import weight_vectors
from exactbandits.testing.strategies.geometry import points
from proofs_checks import Checks, Control, at_most, claim, equal
from proofs_checks.kosoy.convex_sets import HALF, ONE, fractions_of_one

Prefix = tuple[int, ...]
ByPrefix = Mapping[Prefix, Vector]


def all_prefixes(sizes: tuple[int, ...]) -> list[Prefix]:
    return [prefix for depth in range(len(sizes)) for prefix in product(*map(range, sizes[:depth]))]


@dataclass(frozen=True)
class ConditionalModel:
    """f_a(x, z) mixes the distributions `arms[x][a]` with the weights z, so ψ_a is the sum of z's entries."""

    sizes: tuple[int, ...]
    arms: list[dict[Prefix, Matrix]]
    hypotheses: list[dict[Prefix, Vector]]

    @property
    def sequences(self) -> list[Prefix]:
        return list(product(*map(range, self.sizes)))

    def event(self, prefix: Prefix) -> Vector:
        """The functional that sums over the sequences which start with the prefix."""
        return tuple(Fraction(b[: len(prefix)] == prefix) for b in self.sequences)

    def conditionals(self) -> dict[Prefix, Vector]:
        """f_a(x, θ_a), for the first arm and hypothesis."""
        return {a: combine(z, self.arms[0][a]) for a, z in self.hypotheses[0].items()}

    def phi(self) -> Matrix:
        """The functionals of Example 4.2, for the first arm and hypothesis."""
        return tuple(
            combine((1, -chance), (self.event((*a, c)), self.event(a)))
            for a, law in self.conditionals().items()
            for c, chance in enumerate(law)
        )

    def joint(self, steps: ByPrefix) -> Vector:
        """The distribution that has these conditionals after every prefix."""
        return tuple(prod((steps[b[:i]][c] for i, c in enumerate(b)), start=ONE) for b in self.sequences)

    def bandit(self) -> Bandit:
        maps = [{a: transpose(self._padded(arm, a)) for a in arm} for arm in self.arms]
        hypotheses = [sum(theta.values(), ()) for theta in self.hypotheses]
        return conditional_tree(self.sizes, maps, [zeros(prod(self.sizes))] * len(maps), hypotheses)

    def _padded(self, arm: dict[Prefix, Matrix], prefix: Prefix) -> Matrix:
        """f_a of each basis vector of the whole direct sum Z."""
        return tuple(law if a == prefix else zeros(self.sizes[len(prefix)]) for a in arm for law in arm[a])


@st.composite
def models(draw: st.DrawFn, most: int = 1) -> ConditionalModel:
    """Up to `most` arms and hypotheses. Conditionals are often 0, and an alphabet may have one letter."""
    sizes = draw(st.sampled_from([(2, 2), (2, 2, 2), (2, 3), (3, 2), (3, 3), (2, 1, 2), (3,)]))
    fixed = draw(st.lists(st.sampled_from(all_prefixes(sizes)), min_size=1, unique=True))
    widths = {a: draw(st.sampled_from([2, 1])) for a in sorted(fixed)}
    arms = st.fixed_dictionaries({a: st.tuples(*[weight_vectors(sizes[len(a)])] * k) for a, k in widths.items()})
    hypotheses = st.fixed_dictionaries({a: weight_vectors(k) for a, k in widths.items()})
    counts = st.sampled_from(range(most, 0, -1))
    drawn = ([dict(sorted(draw(part).items())) for _ in range(draw(counts))] for part in (arms, hypotheses))
    return ConditionalModel(sizes, *drawn)


@st.composite
def models_with_steps(draw: st.DrawFn) -> dict[str, Any]:
    """A model, and conditionals for every prefix. They obey the model, except perhaps after one prefix."""
    model = draw(models())
    free = {a: draw(weight_vectors(model.sizes[len(a)])) for a in all_prefixes(model.sizes)}
    disobedient = draw(st.sampled_from([None, None, *model.arms[0]]))
    return {"model": model, "steps": free | {a: law for a, law in model.conditionals().items() if a != disobedient}}


_HEADS, _FAIR = unit(2, 0), (HALF, HALF)
_NEVER_TAILS = ConditionalModel((2, 2), [{(): (_HEADS,), (1,): (_HEADS,)}], [{(): (ONE,), (1,): (ONE,)}])
_FAIR_START = ConditionalModel((2, 2), [{(): (_FAIR,)}], [{(): (ONE,)}])
_ALL_FAIR = {(): _FAIR, (0,): _FAIR, (1,): _FAIR}


@claim(
    "kosoy.ex-4.2",
    "The functionals φ_ac = P(ac) − f_a(x, θ)_c·P(a) all vanish on a distribution exactly when it has the required "
    "conditional probabilities after each constrained prefix a of positive mass.",
    models_with_steps(),
    method="build",
    control=Control("they also fix the step after a prefix of mass 0", everywhere=True),
    pinned=[{"model": _NEVER_TAILS, "steps": _ALL_FAIR | {(): _HEADS}}],
)
def functionals_fix_conditionals(model: ConditionalModel, steps: ByPrefix, everywhere: bool = False) -> Checks:
    y = model.joint(steps)
    obeys = all(steps[a] == law for a, law in model.conditionals().items() if everywhere or dot(model.event(a), y))
    yield equal(not any(apply(model.phi(), y)), obeys, "the functionals")
    yield equal(y in model.bandit().credal_set(0, 0), obeys, "the library's credal set")


@claim(
    "kosoy.ex-4.4",
    "The functionals φ have mean 0 under a mixture of distributions exactly when the mixture's mean lies in the "
    "polytope where they vanish. So Assumption 1 holds.",
    st.builds(
        lambda drawn, shares: drawn | {"shares": shares}, models_with_steps(), st.tuples(*[fractions_of_one] * 9)
    ),
    control=Control("every distribution of the mixture must lie in the polytope", on_atoms=True),
    pinned=[{"model": _FAIR_START, "steps": _ALL_FAIR, "shares": unit(9, 0)}],
)
def only_the_mean_matters(model: ConditionalModel, steps: ByPrefix, shares: Vector, on_atoms: bool = False) -> Checks:
    """The mixtures split a distribution in two, or into its point masses."""
    y, credal, phi = model.joint(steps), model.bandit().credal_set(0, 0), model.phi()
    halves = [tuple(p * abs(side - share) for p, share in zip(y, shares, strict=False)) for side in (0, 1)]
    for parts in halves, [scale(p, unit(len(y), i)) for i, p in enumerate(y)]:
        weights = [sum(part, 0 * ONE) for part in parts if any(part)]
        atoms = [scale(1 / weight, part) for weight, part in zip(weights, filter(any, parts), strict=True)]
        averages = combine(weights, [apply(phi, atom) for atom in atoms])
        yield equal(not any(averages), all(p in credal for p in (atoms if on_atoms else [combine(weights, atoms)])))


@claim(
    "kosoy.ex-4.7",
    "The distributions with the required conditionals are the part of the simplex in the common kernel K of the "
    "functionals φ. So Assumption 2 holds.",
    {"model": models()},
    control=Control("K is spanned by those distributions", spanned=True),
    pinned=[{"model": ConditionalModel((2, 2), [{(): (_HEADS,)}], [{(): (ONE,)}])}],
)
def credal_sets_are_slices(model: ConditionalModel, spanned: bool = False) -> Checks:
    """The extreme distributions are those in which nature's every step is certain."""
    fixed, size = model.conditionals(), prod(model.sizes)
    choices = {a: [fixed[a]] if a in fixed else identity(model.sizes[len(a)]) for a in all_prefixes(model.sizes)}
    extremes = sorted({model.joint(dict(zip(choices, laws, strict=True))) for laws in product(*choices.values())})
    K = Subspace.span(extremes) if spanned else Subspace.kernel(model.phi())
    yield equal(sorted((Polyhedron.from_generators(identity(size)) & K).vertices), extremes, "the vertices")
    yield equal(model.bandit().credal_set(0, 0).subspace, K, "the library's kernel")


@st.composite
def models_with_direction(draw: st.DrawFn) -> dict[str, Any]:
    model = draw(models(2))
    return {"model": model, "z": {a: draw(points(len(theta))) for a, theta in model.hypotheses[0].items()}}


def _blocks(model: ConditionalModel, z: ByPrefix) -> list[Matrix]:
    """F_xz of Example 4.9 for the first arm, one block of rows for each constrained prefix."""
    return [
        tuple(
            add(scale(sum(z[a]), model.event((*a, c))), scale(-chance, model.event(a)))
            for c, chance in enumerate(combine(z[a], laws))
        )
        for a, laws in model.arms[0].items()
    ]


@claim(
    "kosoy.ex-4.9",
    "F(x, z, y)_ac = ψ_a(z_a)·y(ac) − f_a(x, z_a)_c·y(a) is bilinear. For a hypothesis it has the kernel K, and maps "
    "onto the vectors whose blocks each sum to 0. H is compact if no f_a vanishes, for all arms, at some z ≠ 0.",
    models_with_direction(),
    method="build",
    control=Control("F maps onto all vectors indexed by the pairs ac", lost=0),
    erratum="We read the condition for H to be compact as ranging over z ≠ 0 and the constrained prefixes a. "
    "Our copy has a among the arms, perhaps from damage.",
)
def bilinear_form(model: ConditionalModel, z: ByPrefix, lost: int = 1) -> Checks:
    """The library's F is bilinear by construction, and leaves out the last row of each block."""
    blocks, rows = _blocks(model, z), sum(_blocks(model, model.hypotheses[0]), ())
    built = model.bandit().arms[0].operator(sum((z[a] for a in model.arms[0]), ()))
    yield equal(built, sum((block[:-1] for block in blocks), ()), "F is the library's")
    yield equal(rank(rows), sum(len(block) - lost for block in blocks), "onto")
    yield equal(Subspace.kernel(rows), Subspace.kernel(model.phi()), "the kernel")
    for a, block in zip(model.arms[0], blocks, strict=True):
        yield equal(combine([1] * len(block), block), zeros(len(rows[0])), "a block sums to 0")
        chances, width = [row for arm in model.arms for row in transpose(arm[a])], len(z[a])
        allowed = Polyhedron.from_inequalities([(0, *row) for row in chances], [(-1, *[1] * width)])
        yield equal(allowed.is_bounded, rank(chances) == width, "H is compact")


def _coins(sizes: tuple[int, ...], *heads: dict[Prefix, Fraction]) -> dict[str, Any]:
    """One arm, and hypotheses that give the chance of the letter 0 after each constrained prefix."""
    hypotheses: list[dict[Prefix, Vector]] = [{a: (p, 1 - p) for a, p in each.items()} for each in heads]
    return {"model": ConditionalModel(sizes, [dict.fromkeys(heads[0], identity(2))], hypotheses)}


@claim(
    "kosoy.ex-6.1",
    "A bandit that fixes conditional probabilities of a sequence of length n has R ≤ 4n and S = 1.",
    {"model": models(3)},
    control=Control("R ≤ 2 at every length, as for a single step", per_step=0, constant=2),
    pinned=[
        _coins((2,), {(): ONE}, {(): HALF}),
        _coins((2, 2), {(): 0 * ONE, (0,): 0 * ONE}, {(): HALF, (0,): ONE}),
    ],
    erratum="When every prefix is constrained, the credal sets are points, to which we give the sine 1.",
)
def conditional_parameters(model: ConditionalModel, per_step: Fraction | int = 4, constant: int = 0) -> Checks:
    bandit = model.bandit()
    yield at_most(bandit.R, per_step * len(model.sizes) + constant, "R", bandit.D_W > 0)
    yield equal(bandit.S, 1, "S", 0 < bandit.D_W < prod(model.sizes) - 1)


conditional_parameters_sharp = conditional_parameters.variant(
    "sharp",
    "A bandit that fixes conditional probabilities of a sequence of length n has R ≤ 2n.",
    Control("R ≤ 1.99n", per_step=Fraction(199, 100)),
    "R ≤ 4n can be halved: extending a block of w by the hypothesis's own conditionals costs only its ℓ1 norm.",
    per_step=2,
)
