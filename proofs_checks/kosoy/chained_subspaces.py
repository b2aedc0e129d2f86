"""Credal sets that constrain each conditional distribution of a sequence (Kosoy, Proposition 8.9, appendix H.3).

A tree gives a subspace for each proper prefix. Whole sequences are the coordinates, in lexicographic order.
"""

from fractions import Fraction
from itertools import count, product
from typing import Any

from hypothesis import strategies as st

from exactbandits import Matrix, Subspace, Vector
from exactbandits.arithmetic.matrices import add, combine, scale, unit
from exactbandits.testing.strategies.convex import credal_subspaces, subspace_trees
from proofs_checks import Checks, Control, at_least, at_most, claim, equal, holds
from proofs_checks.kosoy.convex_sets import (
    ONE,
    ONE_DISTRIBUTION,
    POINT_FLATS,
    charged,
    in_dimension,
    l1,
    simplex_sine,
    tolerances,
    with_sum,
)

Tree = dict[tuple[int, ...], Subspace]

two_stage_trees = st.sampled_from([(3, 3), (2, 3), (3, 2), (2, 4), (4, 2), (1, 3)]).flatmap(subspace_trees)
trees = st.sampled_from([(2, 2, 3), (3, 3), (3, 2, 2), (2, 3, 2), (2, 3), (2, 2, 2), (4,)]).flatmap(subspace_trees)
FREE = Subspace.kernel([], 2)


def sequences(tree: Tree) -> list[tuple[int, ...]]:
    depth = max(map(len, tree)) + 1
    return list(product(*(range(tree[(0,) * i].ambient) for i in range(depth))))


def composite(tree: Tree) -> Subspace:
    """After each prefix, the next entry's masses lie in that prefix's subspace, and vanish off its support."""
    whole, rows = sequences(tree), list[Vector]()
    for prefix, local in tree.items():
        following = [a[len(prefix)] if a[: len(prefix)] == prefix else None for a in whole]
        rows += [tuple(Fraction(0) if b is None else row[b] for b in following) for row in local.equations]
        rows += [unit(len(whole), i) for i, b in enumerate(following) if b not in (None, *local.support)]
    return Subspace.kernel(rows, len(whole))


def chain_bound(tree: Tree, skipped_depth: int | None) -> Checks:
    bound = min([ONE, *(simplex_sine(local) for prefix, local in tree.items() if len(prefix) != skipped_depth)])
    subspace = composite(tree)
    yield at_least(simplex_sine(subspace), bound, informative=subspace.dimension > 1)


@claim(
    "kosoy.prop-8.9",
    "If each prefix confines the next entry's conditional distribution to a subspace, and sequences that leave its "
    "support are given 0, the sine of the whole is at least the smallest of those subspaces' sines.",
    {"tree": trees},
    control=Control("the second stage left out of the minimum", skipped_depth=1),
    pinned=[{"tree": {(): FREE, (0,): ONE_DISTRIBUTION, (1,): ONE_DISTRIBUTION}}],
    erratum=POINT_FLATS,
    examples=50,
)
def chain_sine(tree: Tree, skipped_depth: int | None = None) -> Checks:
    return chain_bound(tree, skipped_depth)


@claim(
    "kosoy.lemma-H.7",
    "With two stages, the sine of the whole is at least the smallest sine of the marginal's and the conditionals' "
    "subspaces.",
    {"tree": two_stage_trees},
    control=Control("the marginal left out of the minimum", skipped_depth=0),
    pinned=[{"tree": {(): ONE_DISTRIBUTION, (0,): FREE, (1,): FREE, (2,): FREE}}],
    erratum=POINT_FLATS,
)
def two_stage_sine(tree: Tree, skipped_depth: int | None = None) -> Checks:
    return chain_bound(tree, skipped_depth)


@claim(
    "kosoy.lemma-H.8",
    "The composite subspace vanishes on a sequence exactly when some entry is outside the support of its prefix's "
    "subspace.",
    {"tree": trees},
    control=Control("the composite's distributions in place of all its vectors", reading="distributions"),
    pinned=[{"tree": {(): ONE_DISTRIBUTION}}],
)
def composite_support(tree: Tree, reading: str = "support") -> Checks:
    subspace = composite(tree)
    support = () if reading == "printed" else charged(subspace) if reading == "distributions" else subspace.support
    for position, a in enumerate(sequences(tree)):
        yield equal(position in support, all(b in tree[a[:i]].support for i, b in enumerate(a)))


composite_support_as_printed = composite_support.as_printed(
    "Take the least set E with U ⊆ R^B, which is empty. Every sequence outside E has an entry outside the support "
    "of its prefix's subspace.",
    {"tree": {(): FREE}},
    "R^E is meant, as the proof shows. The B may well be damage to our copy.",
    reading="printed",
)


@claim(
    "kosoy.lemma-H.4",
    "If a subspace holds a vector of sum 1, then each coordinate of its support is nonzero in some such vector.",
    in_dimension((3, 4, 5, 2), subspace=lambda size: credal_subspaces(size) | credal_subspaces(size, signed=True)),
    method="witness",
    control=Control("a distribution in place of a vector of sum 1", nonnegative=True),
    pinned=[{"subspace": ONE_DISTRIBUTION}, {"subspace": Subspace.kernel([[0, 1, 1]])}],
    examples=80,
)
def support_of_the_flat(subspace: Subspace, nonnegative: bool = False) -> Checks:
    start = with_sum(ONE, subspace).point
    for a in subspace.support:
        other = next(row for row in subspace.basis if row[a])
        witness = start if start[a] else scale(ONE / sum(other), other) if sum(other) else add(start, other)
        is_found = a in charged(subspace) if nonnegative else witness[a] != 0
        yield holds(witness in subspace and sum(witness) == 1 and is_found, informative=not start[a])


def rows_after_first_entry(y: Vector, tree: Tree) -> Matrix:
    width = tree[0,].ambient
    return tuple(y[start : start + width] for start in range(0, len(y), width))


def vanishing_marginals(y: Vector, tree: Tree) -> list[int]:
    rows = rows_after_first_entry(y, tree)
    return [a for a in tree[()].support if not sum(rows[a])]


def factorises(y: Vector, tree: Tree) -> bool:
    """Whether each row is its sum times a vector of sum 1 in that row's subspace."""
    return all(
        scale(ONE / sum(row), row) in tree[a,] if sum(row) else not any(row)
        for a, row in enumerate(rows_after_first_entry(y, tree))
    )


@st.composite
def degenerate_points(draw: st.DrawFn) -> dict[str, Any]:
    """A point of U♭, where possible with a row that sums to 0 and is not 0."""
    tree = draw(st.sampled_from([(3, 3), (3, 4), (4, 3), (2, 3), (3, 2)]).flatmap(subspace_trees))
    varying = [a for a in with_sum(ONE, tree[()]).directions.support if tree[a,].dimension > 1]
    subspace, first = composite(tree), draw(st.sampled_from(varying or tree[()].support))
    narrowed = subspace & Subspace.kernel([[int(a == first) for a, _ in sequences(tree)]])
    flat = with_sum(ONE, narrowed if any(map(sum, narrowed.basis)) else subspace)
    weights = draw(st.tuples(*[st.sampled_from([2, -1, 3, -5])] * flat.dimension))
    y = combine((ONE, *weights), (flat.point, *flat.directions.basis))
    return {"tree": tree, "y": y, "epsilon": draw(tolerances)}


@claim(
    "kosoy.lemma-H.5",
    "With two stages, the points that factorise into a marginal and conditionals of sum 1 are dense in U♭.",
    degenerate_points(),
    method="witness",
    control=Control("every point of U♭ factorises", may_move=False),
    pinned=[{"tree": {(): FREE, (0,): FREE, (1,): FREE}, "y": (ONE, Fraction(0), ONE, -ONE), "epsilon": ONE / 1000}],
)
def factorising_points_are_dense(tree: Tree, y: Vector, epsilon: Fraction, may_move: bool = True) -> Checks:
    """Move along the curve y + Σ tⁱ·directionᵢ. A marginal is a polynomial in t, so few values of t make it vanish."""
    flat = with_sum(ONE, composite(tree))
    basis = flat.directions.basis
    reach = min(ONE, epsilon / (1 + sum(abs(x) for row in basis for x in row))) if may_move else Fraction(0)
    for attempt in count(1):
        near = combine([(reach / attempt) ** i for i in range(len(basis) + 1)], (y, *basis))
        if not vanishing_marginals(near, tree) or attempt > len(y) ** 2:
            break
    had_to_move = not factorises(y, tree)
    yield holds(near in flat and factorises(near, tree), "it factorises", had_to_move)
    yield at_most(l1(y, near), epsilon, "it is near", had_to_move)
