"""How outcomes, rewards and linear bandits fit the framework (Kosoy, section 4)."""

from fractions import Fraction
from math import comb

from hypothesis import strategies as st

from exactbandits import (
    Matrix,
    Norm,
    Outcomes,
    Polyhedron,
    Reward,
    Vector,
    convex_envelope,
    linear_bandit,
)
from exactbandits.arithmetic.matrices import add, apply, combine, dot, identity, rank, scale, subtract, unit, zeros
from exactbandits.imprecise import families
from exactbandits.testing.strategies.credal import weight_vectors
from exactbandits.testing.strategies.geometry import point_lists, points
from proofs_checks import Checks, Control, NoControl, at_most, claim, equal
from proofs_checks.kosoy.convex_sets import ONE, in_dimension, l1

payoffs = st.sampled_from([Fraction(x) for x in (1, -1, "1/2", 0, "-1/3", "3/4", "-9/10", "1/5")])


def reward_tables(size: int) -> st.SearchStrategy[Vector]:
    return st.tuples(*[payoffs] * size)


@claim(
    "kosoy.ex-4.1",
    "The distributions on a finite set form a body of outcomes for μ = Σ y. Its vertices are the point masses, and "
    "the expectation of a reward table extends that table to it.",
    in_dimension(table=points, y=weight_vectors),
    method="build",
    control=NoControl("it is a definition, with no constant or premise to vary"),
)
def finite_outcomes(table: Vector, y: Vector) -> Checks:
    size = len(y)
    outcomes = Outcomes.simplex(size)
    body = Polyhedron.from_inequalities([(0, *row) for row in identity(size)], [(-1, *outcomes.mu)])
    reward = convex_envelope(outcomes, table)
    yield equal(sorted(body.vertices), sorted(outcomes.points), "the vertices")
    yield equal(body.dimension, size - 1, "it spans the hyperplane μ = 1")
    yield equal(tuple(map(reward, outcomes.points)), table, "the table is kept")
    yield equal(reward(y), sum(chance * value for chance, value in zip(y, table, strict=True)), "the expectation")


@claim(
    "kosoy.ex-4.5",
    "A distribution y on a finite set, carried to the vertices of the simplex, has mean y. So it is allowed by the "
    "condition that the mean lie in a credal set exactly when y lies in that set.",
    in_dimension(corners=lambda n: st.tuples(*[weight_vectors(n)] * 3), y=weight_vectors),
    control=Control("the condition is put on each outcome instead of the mean", on_atoms=True),
    pinned=[{"corners": ((ONE / 2, ONE / 2),), "y": (ONE / 2, ONE / 2)}],
    examples=80,
)
def point_masses(corners: Matrix, y: Vector, on_atoms: bool = False) -> Checks:
    credal, outcomes = Polyhedron.from_generators(corners), Outcomes.simplex(len(y))
    for law in y, corners[0], scale(ONE / 2, add(corners[0], corners[-1])):
        mean = combine(law, outcomes.points)
        tested = [atom for atom, chance in zip(outcomes.points, law, strict=True) if chance] if on_atoms else [mean]
        yield equal(mean, law, "the mean")
        yield equal(all(point in credal for point in tested), law in credal, "membership")


_REWARDS = [Fraction(k, 3) for k in range(-3, 4)]


@claim(
    "kosoy.ex-4.6",
    "If a reward t in [−1, 1] is seen as (1, t, …, tⁿ), the mean outcome lists its first n moments. So a condition "
    "on those moments is a condition on the mean outcome.",
    {"order": st.integers(1, 4), "law": weight_vectors(len(_REWARDS)), "start": st.integers(0, 1)},
    method="build",
    control=Control("the mean outcome also settles the next moment", extra=1),
)
def moment_curve(order: int, law: Vector, start: int, extra: int = 0) -> Checks:
    """Binomial weights on the even and on the odd of n + 2 equidistant points share exactly their first n moments."""
    twins = [
        [
            chance / 2 + (Fraction(comb(order + 1, k), 2 ** (order + 1)) if k >= 0 and k % 2 == parity else 0)
            for k, chance in enumerate(law, -start)
        ]
        for parity in (0, 1)
    ]
    first, second = ([dot(twin, [t**k for t in _REWARDS]) for k in range(order + 1 + extra)] for twin in twins)
    credal = families.moments(order, first[order], steps=3)
    for twin in twins:
        yield equal(list(credal.outcomes.mean(tuple(twin))), first[: order + 1], "the mean outcome")
    yield equal(first, second, "the same mean, so the same moments")
    has_moment = dot(law, [t**order for t in _REWARDS]) == first[order]
    yield equal(credal.outcomes.mean(law) in credal, has_moment, "a condition on the last moment")


@claim(
    "kosoy.ex-4.8",
    "On a simplex the norm is ℓ1, and the expectation of a table with entries in [−1, 1] is affine and 1-Lipschitz.",
    in_dimension(table=reward_tables, y=weight_vectors, other=weight_vectors),
    control=Control("the Lipschitz constant 99/100", constant=Fraction(99, 100)),
    pinned=[{"table": (ONE, -ONE), "y": unit(2, 0), "other": unit(2, 1)}],
)
def tables_are_lipschitz(table: Vector, y: Vector, other: Vector, constant: Fraction = ONE) -> Checks:
    corners, reward = identity(len(y)), Reward([table])
    length = Norm.from_vertices([*corners, *(scale(-1, corner) for corner in corners)])(subtract(y, other))
    yield equal(length, l1(y, other), "the norm")
    yield equal(3 * reward(combine((ONE / 3, 2 * ONE / 3), (y, other))), reward(y) + 2 * reward(other), "affine")
    yield at_most(abs(reward(y) - reward(other)), constant * length, informative=length > 0)


@claim(
    "kosoy.ex-4.10",
    "A stochastic linear bandit is a linear imprecise one, with outcomes (1, reward), hypotheses (θ, 1) and "
    "F = (x·z)·y₀ − z_D·y₁. The credal set of arm x is the point (1, x·θ), and D_Z = D + 1 if the arms span ℝᴰ.",
    in_dimension(arms=lambda n: point_lists(n, min_size=1, max_size=n + 1), theta=points, z=lambda n: points(n + 1)),
    method="build",
    control=Control("the coefficient of y₁ is the constant −1", lifted=False),
    pinned=[{"arms": ((ONE,),), "theta": (ONE,), "z": zeros(2)}],
)
def stochastic_linear(arms: Matrix, theta: Vector, z: Vector, lifted: bool = True) -> Checks:
    def F(x: Vector, z: Vector) -> Vector:
        return dot(x, z[:-1]), -z[-1] if lifted else -ONE

    theta = scale(1 / max(ONE, *map(abs, apply(arms, theta))), theta)
    bandit, hypothesis = linear_bandit(arms, [theta]), (*theta, ONE)
    for i, x in enumerate(arms):
        yield equal(F(x, add(z, hypothesis)), add(F(x, z), F(x, hypothesis)), "F is additive in z")
        yield equal(bandit.arms[i].operator(z), (F(x, z),), "the library's F")
        yield equal(bandit.credal_set(i, 0).vertices, ((1, dot(x, theta)),), "the credal set")
        yield equal(bandit.lower_prevision(i, 0), dot(x, theta), "the mean reward")
    yield equal(bandit.D_Z, rank(arms) + 1, "D_Z")


stochastic_linear_printed = stochastic_linear.as_printed(
    "F = (x·z)·y₀ − y₁, on Z = ℝᴰ, is bilinear and gives the stochastic linear bandit.",
    {"arms": ((ONE,),), "theta": zeros(1), "z": zeros(2)},
    "That F is affine in z, not linear: at z = 0 it is −y₁. A further coordinate, equal to 1 on every hypothesis, "
    "mends it. Then D_Z = D + 1, where section 7.1 has 2D.",
    lifted=False,
)
