"""S, S* and TV (Section III), and the examples that compare them."""

from fractions import Fraction
from itertools import permutations
from random import Random

from hypothesis import strategies as st

from exactbandits import LinearProgram, Matrix, PolicySet, Vector, total_variation
from exactbandits.arithmetic.matrices import unit, zeros
from exactbandits.experts import families
from exactbandits.testing.strategies.policies import policy_sets
from proofs_checks import Checks, Control, at_least, at_most, claim, equal
from proofs_checks.eldowa.generators import pairs, radial_sizes, seeds, shares, with_reference

POINT_MASSES = {"policies": PolicySet([[1, 0], [0, 1]])}


def ordered_sum(rows: Matrix, memory: int = 1000) -> Fraction:
    """Add up how far each policy rises above the last `memory` policies before it."""
    return sum(
        (
            max(Fraction(0), mass - max(earlier[arm] for earlier in rows[max(0, i - memory) : i]))
            for i in range(1, len(rows))
            for arm, mass in enumerate(rows[i])
        ),
        Fraction(0),
    )


def least_summed_distance(rows: Matrix) -> Fraction:
    """Minimise Σ TV(θ, τ) by a program in τ and each entry's excess over τ."""
    arms, cells = len(rows[0]), len(rows) * len(rows[0])
    excesses = [unit(arms, cell % arms) + unit(cells, cell) for cell in range(cells)]
    return (
        LinearProgram(
            [0] * arms + [1] * cells,
            at_least=(excesses, [mass for row in rows for mass in row]),
            equal=([(*[1] * arms, *zeros(cells))], [1]),
        )
        .solve()
        .value
    )


def owners(policies: PolicySet, seed: int, rank: int) -> list[Vector]:
    """Give each arm to a policy that has this rank on it, breaking ties at random."""
    shuffled = Random(seed).sample(policies.rows, policies.N)
    return [sorted(shuffled, key=lambda row: row[arm])[rank % policies.N] for arm in range(policies.K)]


@claim(
    "eldowa.eq-1",
    "In any order, the policies' rises above the maximum of their predecessors add up to S − 1.",
    {"policies": policy_sets(), "seed": seeds},
    control=Control("rises measured against the previous policy alone", memory=1),
)
def ordered_total_variation(policies: PolicySet, seed: int, memory: int = 1000) -> Checks:
    order = tuple(Random(seed).sample(policies.rows, policies.N))
    yield equal(ordered_sum(order, memory), policies.S - 1, informative=policies.N > 1)


@claim(
    "eldowa.eq-2",
    "TV is at most the least sum of total variation distances from the policies to one distribution.",
    {"policies": policy_sets()},
    control=Control("the right side scaled by 99/100", factor=Fraction(99, 100)),
)
def radius_bounds_tv(policies: PolicySet, factor: Fraction = Fraction(1)) -> Checks:
    radius = least_summed_distance(policies.rows)
    yield at_most(policies.TV, factor * radius, informative=radius > 0)
    yield equal(policies.tv_radius, radius, "the library's radius", informative=radius > 0)


@claim(
    "eldowa.sstar-radius",
    "S* is at most twice the least sum of total variation distances from the policies to one distribution.",
    {"policies": policy_sets()},
    control=Control("the factor 2 lowered to 199/100", factor=Fraction(199, 100)),
)
def radius_bounds_s_star(policies: PolicySet, factor: Fraction = Fraction(2)) -> Checks:
    radius = least_summed_distance(policies.rows)
    yield at_most(policies.S_star, factor * radius, informative=radius > 0)


@claim(
    "eldowa.index-cap",
    "1 ≤ S ≤ min(K, N).",
    {"policies": policy_sets()},
    control=Control("the cap lowered by 1/100", margin=Fraction(1, 100)),
    pinned=[POINT_MASSES],
)
def index_cap(policies: PolicySet, margin: Fraction = Fraction(0)) -> Checks:
    yield at_least(policies.S, 1, "1 ≤ S")
    yield at_most(policies.S, min(policies.K, policies.N) - margin, "S ≤ min(K, N)")


@claim(
    "eldowa.index-order",
    "TV ≤ S* ≤ S, and S* = S exactly when each arm is avoided by some policy.",
    {"policies": policy_sets()},
    control=Control("2·TV ≤ S*, which two policies satisfy", factor=2),
)
def index_order(policies: PolicySet, factor: int = 1) -> Checks:
    yield at_most(factor * policies.TV, policies.S_star, "TV ≤ S*")
    yield at_most(policies.S_star, policies.S, "S* ≤ S")
    yield equal(policies.S_star == policies.S, all(0 in arm for arm in zip(*policies.rows, strict=True)), "equality")


@claim(
    "eldowa.tv-two-policies",
    "For two policies, in either order, the sum in equation (1) is half their ℓ1 distance.",
    pairs(),
    control=Control("the largest difference on one arm in place of half the ℓ1 distance", by_one_arm=True),
)
def two_policy_sum(p: Vector, q: Vector, by_one_arm: bool = False) -> Checks:
    differences = [abs(a - b) for a, b in zip(p, q, strict=True)]
    for order in permutations([p, q]):
        yield equal(ordered_sum(order), max(differences) if by_one_arm else sum(differences) / 2, informative=p != q)


@claim(
    "eldowa.tv-partition",
    "Give each arm to a policy that favours it most. Their excesses over any distribution add up to TV.",
    with_reference(),
    control=Control("arms given to the runner-up", rank=-2),
)
def tv_partition(policies: PolicySet, reference: Vector, seed: int, rank: int = -1) -> Checks:
    excess = sum(row[arm] - reference[arm] for arm, row in enumerate(owners(policies, seed, rank)))
    yield equal(excess, ordered_sum(policies.rows), informative=policies.N > 1)


@claim(
    "eldowa.sstar-partition",
    "S* is the excess over any distribution of each arm's highest policy, plus the shortfall of its lowest.",
    with_reference(),
    control=Control("the second lowest policy in place of the lowest", rank=1),
)
def s_star_partition(policies: PolicySet, reference: Vector, seed: int, rank: int = 0) -> Checks:
    excess = sum(row[arm] - reference[arm] for arm, row in enumerate(owners(policies, seed, -1)))
    shortfall = sum(reference[arm] - row[arm] for arm, row in enumerate(owners(policies, seed + 1, rank)))
    yield equal(excess + shortfall, policies.S_star, informative=policies.N > 1)


@claim(
    "eldowa.ex-1",
    "Two policies at total variation distance d have S = 1 + d and S* = 2d.",
    pairs(),
    control=Control("their midpoint with the uniform distribution added as a third policy", third=True),
)
def two_policies(p: Vector, q: Vector, third: bool = False) -> Checks:
    extra = [[(a + b) / 4 + Fraction(1, 2 * len(p)) for a, b in zip(p, q, strict=True)]] if third else []
    policies, distance = PolicySet([p, q, *extra]), total_variation(p, q)
    yield equal((policies.S, policies.S_star), (1 + distance, 2 * distance), informative=p != q)


@claim(
    "eldowa.ex-2",
    "N policies, uniform on M arms of which V are shared, have S = (N(M − V) + V)/M, S* = N(M − V)/M "
    "and TV = (N − 1)(M − V)/M.",
    radial_sizes(),
    control=Control("S* divided by M once more", power=2),
)
def radial(N: int, M: int, V: int, power: int = 1) -> Checks:
    policies = families.radial(N, M, V)
    yield equal(policies.S, Fraction(N * (M - V) + V, M), "S")
    yield equal(policies.S_star, Fraction(N * (M - V), M**power), "S*")
    yield equal(policies.TV, Fraction((N - 1) * (M - V), M), "TV")


radial_as_printed = radial.as_printed(
    "The radially symmetric policies have S* = (N/M)·(M − V)/M.",
    {"N": 2, "M": 2, "V": 1},
    "Section V uses N(M − V)/M, so the extra 1/M is probably damage to our copy.",
    power=2,
)


@claim(
    "eldowa.ex-3",
    "The M + 1 policies that are uniform on all arms but one have S = S* = (M + 1)/M and TV = 1/M.",
    {"M": st.integers(1, 60)},
    control=Control("one of the policies left out", first=1),
)
def all_but_one(M: int, first: int = 0) -> Checks:
    policies = PolicySet(families.all_but_one(M).rows[first:])
    yield equal((policies.S, policies.S_star, policies.TV), (Fraction(M + 1, M), Fraction(M + 1, M), Fraction(1, M)))


@claim(
    "eldowa.ex-4",
    "On K ≥ 2 arms, the ε-uniform policies have S = εK + 1 − ε, S* = εK and TV = ε(K − 1).",
    {"K": st.integers(1, 25), "epsilon": shares},
    control=Control("a single arm allowed", fewest_arms=1),
    pinned=[{"K": 1, "epsilon": Fraction(1)}, {"K": 2, "epsilon": Fraction(1)}],
)
def epsilon_uniform(K: int, epsilon: Fraction, fewest_arms: int = 2) -> Checks:
    if fewest_arms <= K:
        policies = families.epsilon_uniform(K, epsilon)
        yield equal(policies.S, epsilon * K + 1 - epsilon, "S")
        yield equal(policies.S_star, epsilon * K, "S*")
        yield equal(policies.TV, epsilon * (K - 1), "TV")


epsilon_uniform_as_printed = epsilon_uniform.as_printed(
    "For every K, the ε-uniform policies have S* = εK.",
    {"K": 1, "epsilon": Fraction(1)},
    "The formula needs a second policy, so K ≥ 2 is understood.",
    fewest_arms=1,
)
