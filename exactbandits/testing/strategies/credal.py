"""Hypothesis strategies for norms, bodies of outcomes, slices and imprecise bandits.

A slice is drawn through a point of its body, often a vertex or a point of a small face, so it is never empty and is
often degenerate. Bandits satisfy Kosoy's Assumptions 1 to 4.
"""

from fractions import Fraction

from hypothesis import strategies as st

from exactbandits.arithmetic.matrices import ONE, add, apply, combine, kernel, scale, unit, zeros
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.geometry.norms import Norm
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.rewards import Reward
from exactbandits.testing.strategies.geometry import point_lists, points

_SCALES = st.sampled_from([Fraction(x) for x in (1, 1, 2, -1, "1/3")])


@st.composite
def norms(draw: st.DrawFn, dimension: int) -> Norm:
    """ℓ1, ℓ∞, and norms given by points or functionals, some of them redundant."""
    rows = [*draw(point_lists(dimension, max_size=3))]
    rows += kernel(rows, dimension)
    choices = Norm.from_vertices(rows), Norm.from_functionals(rows), Norm.l1(dimension), Norm.linf(dimension)
    return draw(st.sampled_from(choices))


def simplices(max_outcomes: int = 5) -> st.SearchStrategy[Outcomes]:
    return _sizes(max_outcomes).map(Outcomes.simplex)


@st.composite
def polytope_outcomes(draw: st.DrawFn, max_ambient: int = 4) -> Outcomes:
    """Bodies whose first coordinate is μ. Listed points may repeat, or lie inside."""
    ambient = draw(_sizes(max_ambient))
    listed = [(ONE, *point) for point in draw(point_lists(ambient - 1, min_size=1, max_size=ambient + 2))]
    listed += [add(listed[0], (0, *normal[1:])) for normal in kernel(listed, ambient)]
    return Outcomes(listed, unit(ambient, 0))


def outcome_bodies(max_outcomes: int = 5) -> st.SearchStrategy[Outcomes]:
    return st.one_of(simplices(max_outcomes), polytope_outcomes(min(max_outcomes, 4)))


@st.composite
def weight_vectors(draw: st.DrawFn, size: int) -> Vector:
    """Probability vectors, often with zeros."""
    counts = list(draw(st.tuples(*[st.sampled_from([1, 0, 0, 2, 3, 7])] * size)))
    counts[draw(st.integers(0, size - 1))] += 1
    return tuple(Fraction(count, sum(counts)) for count in counts)


def body_points(outcomes: Outcomes) -> st.SearchStrategy[Vector]:
    """Points of D."""
    return st.one_of(weight_vectors(len(outcomes.points)).map(outcomes.mean), st.sampled_from(outcomes.points))


@st.composite
def operators(draw: st.DrawFn, outcomes: Outcomes, count: int) -> Matrix:
    """Independent equations, fewer than Y has dimensions, that some point of D satisfies."""
    return draw(_independent_rows(kernel([draw(body_points(outcomes))], outcomes.ambient), count))


@st.composite
def slices(draw: st.DrawFn, bodies: st.SearchStrategy[Outcomes] | None = None) -> Slice:
    """Slices of every dimension, from a point to all of D, with independent equations."""
    outcomes = draw(outcome_bodies(6) if bodies is None else bodies)
    return Slice(outcomes, draw(operators(outcomes, draw(_equation_counts(outcomes)))))


@st.composite
def rewards(draw: st.DrawFn, outcomes: Outcomes, *, convex: bool = True) -> Reward:
    """Rewards that are 1-Lipschitz on the body."""
    pieces = draw(point_lists(outcomes.ambient, min_size=1, max_size=3 if convex and draw(st.booleans()) else 1))
    return Reward([scale(1 / max(outcomes.half_range(piece), ONE), piece) for piece in pieces])


@st.composite
def bandits(
    draw: st.DrawFn,
    bodies: st.SearchStrategy[Outcomes] | None = None,
    *,
    max_arms: int = 3,
    max_hypotheses: int = 4,
    convex: bool = True,
) -> Bandit:
    """Finite bandits. They reach D_W = 0, repeated arms and hypotheses, and directions of Z that F ignores.

    Either each hypothesis has a coordinate and credal sets of its own, or the hypotheses mix a few points through
    which parallel credal sets pass.
    """
    outcomes = draw(outcome_bodies(4) if bodies is None else bodies)
    count, parallel = draw(_equation_counts(outcomes)), draw(st.booleans())
    size, ignored = draw(_sizes(min(3, max_hypotheses) if parallel else max_hypotheses)), draw(st.integers(0, 1))
    arms = []
    for _ in range(draw(_sizes(max_arms))):
        if parallel:
            by_coordinate = draw(_parallel_operators(outcomes, count, size))
        else:
            by_coordinate = [draw(operators(outcomes, count)) for _ in range(size)]
        constraints = [[*rows, *[zeros(outcomes.ambient)] * ignored] for rows in zip(*by_coordinate, strict=True)]
        arms.append(Arm(draw(rewards(outcomes, convex=convex)), constraints))
    if parallel:
        hypotheses = [draw(weight_vectors(size)) for _ in range(draw(_sizes(max_hypotheses)))]
    else:
        hypotheses = [unit(size, h) for h in range(size)]
    hypotheses = [(*scale(draw(_SCALES), theta), *draw(points(ignored))) for theta in hypotheses]
    if len(arms) < max_arms and draw(st.booleans()):
        arms.append(arms[0])
    return Bandit(outcomes, arms, hypotheses)


def _sizes(largest: int) -> st.SearchStrategy[int]:
    """From 1 to the largest, which comes first: the small cases are the trivial ones."""
    return st.sampled_from([*range(largest, 1, -1), *range(largest, 0, -1)])


def _equation_counts(outcomes: Outcomes) -> st.SearchStrategy[int]:
    return st.sampled_from([*range(1, outcomes.ambient - 1)] * 3 + [outcomes.ambient - 1] * 2 + [0])


@st.composite
def _independent_rows(draw: st.DrawFn, basis: Matrix, count: int) -> Matrix:
    """Combine the basis by a triangular matrix, which keeps the rows independent."""
    order = draw(st.permutations(basis))
    return tuple(combine((draw(_SCALES), *draw(points(len(order) - 1 - i))), order[i:]) for i in range(count))


@st.composite
def _parallel_operators(draw: st.DrawFn, outcomes: Outcomes, count: int, size: int) -> list[Matrix]:
    """Operators y ↦ A(y − μ(y)·p) for several points p of D. Their mixtures are of the same form."""
    rows = draw(operators(outcomes, count))
    offsets = [apply(rows, draw(body_points(outcomes))) for _ in range(size)]
    return [tuple(add(row, scale(-b, outcomes.mu)) for row, b in zip(rows, at, strict=True)) for at in offsets]
