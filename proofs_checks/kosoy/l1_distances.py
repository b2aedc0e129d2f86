"""Distances in ℓ1 between distributions, signed or not, and sets of them (Kosoy, appendices B, E, G and H)."""

from collections.abc import Callable
from fractions import Fraction

from hypothesis import strategies as st

from exactbandits import Flat, LinearProgram, Matrix, Norm, Polyhedron, Subspace, Vector, distance
from exactbandits.arithmetic.matrices import combine, identity, scale, subtract, unit, zeros
from exactbandits.testing.strategies.convex import credal_subspaces, signed_distributions
from exactbandits.testing.strategies.credal import weight_vectors
from exactbandits.testing.strategies.geometry import points
from exactbandits.testing.strategies.policies import distributions
from proofs_checks import Checks, Control, at_least, at_most, claim, equal
from proofs_checks.kosoy.convex_sets import (
    HALF,
    ONE,
    Draws,
    fractions_of_one,
    in_dimension,
    l1,
    l1_distance,
    simplex,
    with_sum,
)

SIZES = (3, 4, 2, 5, 3, 4, 6, 1)
OVER_HALF = Control("1/2 raised to 51/100", constant=Fraction(51, 100))
POINT_MASSES = {"u": unit(2, 0), "v": unit(2, 1)}


def rows_of(count: int, row: Callable[[int], st.SearchStrategy[Vector]]) -> Callable[[int], st.SearchStrategy[Matrix]]:
    return lambda size: st.tuples(*[row(size)] * count)


@claim(
    "kosoy.lemma-B.1",
    "For distributions u, v and t in [0, 1], ‖tu − v‖₁ ≥ ‖u − v‖₁/2.",
    in_dimension(SIZES, u=weight_vectors, v=distributions, t=lambda _: fractions_of_one),
    control=OVER_HALF,
    pinned=[POINT_MASSES | {"t": Fraction(0)}],
    examples=150,
)
def one_scaled(u: Vector, v: Vector, t: Fraction, constant: Fraction = HALF) -> Checks:
    yield at_least(l1(scale(t, u), v), constant * l1(u, v), informative=u != v)


@claim(
    "kosoy.lemma-B.2",
    "For distributions u, v and s, t in [0, 1], ‖su − tv‖₁ ≥ max(s, t)·‖u − v‖₁/2.",
    in_dimension(SIZES, u=weight_vectors, v=distributions, s=lambda _: fractions_of_one, t=lambda _: fractions_of_one),
    control=OVER_HALF,
    pinned=[POINT_MASSES | {"s": Fraction(0), "t": HALF}],
    examples=150,
)
def both_scaled(u: Vector, v: Vector, s: Fraction, t: Fraction, constant: Fraction = HALF) -> Checks:
    bound = constant * max(s, t) * l1(u, v)
    yield at_least(l1(scale(s, u), scale(t, v)), bound, informative=bound > 0)


def with_conditionals(rows: Matrix) -> Polyhedron:
    """The distributions on pairs with y_ab = rows[a][b]·Σ_b′ y_ab′."""
    count, size = len(rows), len(rows[0])
    equations = [
        (*zeros(a * size), *subtract(unit(size, b), [mass] * size), *zeros((count - a - 1) * size))
        for a, row in enumerate(rows)
        for b, mass in enumerate(row)
    ]
    return simplex(count * size) & Subspace.kernel(equations)


def conditional_pairs(count: int) -> Draws:
    return in_dimension((3, 4, 2), first=rows_of(count, weight_vectors), second=rows_of(count, distributions))


ALMOST_SURE = (Fraction(99, 100), Fraction(1, 100))


@claim(
    "kosoy.lemma-B.3",
    "The distributions on A × B with conditionals Q, and those with conditionals Q′, are at least "
    "min_a ‖Q(a) − Q′(a)‖₁/2 apart.",
    st.sampled_from([2, 3, 2, 1]).flatmap(conditional_pairs),
    control=OVER_HALF,
    pinned=[{"first": (unit(2, 0), ALMOST_SURE), "second": (ALMOST_SURE, unit(2, 0))}],
    examples=60,
)
def conditionals_apart(first: Matrix, second: Matrix, constant: Fraction = HALF) -> Checks:
    apart = distance(with_conditionals(first), with_conditionals(second), Norm.l1(len(first) * len(first[0]))).value
    closest = min(map(l1, first, second))
    yield at_least(apart, constant * closest, informative=closest > 0)
    yield at_most(apart, closest, "the remark after the lemma", informative=closest > 0)


@claim(
    "kosoy.lemma-E.3",
    "For y of sum 1, the ℓ1 distance to U♭ is the largest f·y − c over the f in [−1, 1]ⁿ that are a constant c on U♭.",
    in_dimension(SIZES, subspace=lambda size: credal_subspaces(size, signed=True), y=signed_distributions),
    control=Control("only the f that vanish on U", level=(0, 0)),
    pinned=[{"subspace": Subspace.span([[1, 0]]), "y": unit(2, 1)}],
    examples=60,
)
def dual_distance(subspace: Subspace, y: Vector, level: tuple[int | None, int | None] = (None, None)) -> Checks:
    best = LinearProgram(
        (*y, -1),
        equal=([(*row, -sum(row)) for row in subspace.basis], zeros(subspace.dimension)),
        bounds=[*[(-1, 1)] * len(y), level],
        maximize=True,
    ).solve()
    yield equal(l1_distance(y, with_sum(ONE, subspace)), best.value, informative=y not in subspace)


@claim(
    "kosoy.lemma-G.9",
    "A vector y of sum 1 is ‖y‖₁ − 1 away from the simplex in ℓ1.",
    in_dimension(SIZES, y=signed_distributions),
    control=Control("the sum allowed to be 99/100", total=Fraction(99, 100)),
    pinned=[{"y": (2 * ONE, -ONE)}, {"y": unit(2, 0)}],
    examples=80,
)
def distance_to_the_simplex(y: Vector, total: Fraction = ONE) -> Checks:
    y = scale(total, y)
    yield equal(l1_distance(y, simplex(len(y))), sum(map(abs, y)) - 1, informative=min(y) < 0)


def poured(room: Vector, order: list[int]) -> Vector:
    """Pour a unit of mass into the coordinates in order, each up to its room."""
    masses = list(zeros(len(room)))
    for i in order:
        masses[i] = min(room[i], ONE - sum(masses))
    return tuple(masses)


@claim(
    "kosoy.lemma-H.1",
    "If y has sum 1, any distribution that lies below y's positive part is a nearest one to y in ℓ1.",
    in_dimension(
        SIZES, y=signed_distributions, order=lambda size: st.permutations(range(size)), share=lambda _: fractions_of_one
    ),
    control=Control("any distribution on the coordinates where y is positive", capped=False),
    pinned=[{"y": (HALF, ONE, -HALF), "order": [0, 1, 2], "share": ONE}],
    examples=80,
)
def nearest_distributions(y: Vector, order: list[int], share: Fraction, capped: bool = True) -> Checks:
    room = tuple(max(entry, Fraction(0)) if capped else Fraction(entry > 0) for entry in y)
    xi = combine([share, 1 - share], [poured(room, order), poured(room, order[::-1])])
    yield equal(l1(y, xi), l1_distance(y, simplex(len(y))), informative=min(y) < 0)


def two_stage_pairs(count: int) -> Draws:
    return in_dimension(
        (2, 3, 4),
        u=lambda _: signed_distributions(count),
        u2=lambda _: signed_distributions(count),
        v=rows_of(count, signed_distributions),
        v2=rows_of(count, weight_vectors),
    )


@claim(
    "kosoy.lemma-H.6",
    "Let u, u′ and each v(a) have sum 1, and each v′(a) be a distribution. The products u_a·v(a)_b and u′_a·v′(a)_b "
    "are within ‖u − u′‖₁ + Σ |u_a|·‖v(a) − v′(a)‖₁ of each other in ℓ1.",
    st.sampled_from([2, 3, 2, 1]).flatmap(two_stage_pairs),
    control=Control("the conditionals weighted by u′ in place of u", other_weights=True),
    pinned=[{"u": unit(2, 0), "u2": unit(2, 1), "v": ((2 * ONE, -ONE), unit(2, 1)), "v2": identity(2)}],
    examples=80,
)
def marginal_and_conditionals(u: Vector, u2: Vector, v: Matrix, v2: Matrix, other_weights: bool = False) -> Checks:
    joint = sum(map(l1, map(scale, u, v), map(scale, u2, v2)))
    bound = l1(u, u2) + sum(abs(w) * gap for w, gap in zip(u2 if other_weights else u, map(l1, v, v2), strict=True))
    yield at_most(joint, bound, informative=bound > 0)


@claim(
    "kosoy.lemma-H.9",
    "If the subspace U holds a distribution, the least ℓ1 norm in U + u at sum t is at most twice the least in "
    "U + u, plus |t|.",
    in_dimension(SIZES, subspace=credal_subspaces, u=points, t=lambda _: points(1).map(sum)),
    control=Control("the factor 2 lowered to 199/100", constant=Fraction(199, 100)),
    pinned=[{"subspace": Subspace.span([[1, 0]]), "u": unit(2, 1), "t": Fraction(0)}],
    examples=60,
)
def fixing_the_sum(subspace: Subspace, u: Vector, t: Fraction, constant: Fraction = Fraction(2)) -> Checks:
    fixed, free = (l1_distance(zeros(len(u)), flat) for flat in (with_sum(t, subspace, u), Flat(u, subspace)))
    yield at_most(fixed, constant * free + abs(t), informative=free > 0)
