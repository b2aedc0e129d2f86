"""The width D* (Section IV).

D* enters through its proven bounds, which come from a mixture and owe nothing to the formulas being checked.
"""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import PolicySet, Polyhedron, Real, Vector, jensen_shannon, kl, log, real_sum
from exactbandits.arithmetic.matrices import combine
from exactbandits.experts import families
from exactbandits.testing.strategies.policies import distributions, policy_sets
from proofs_checks import Checks, Comparison, Control, at_least, at_most, claim, equal, greater, holds, less
from proofs_checks.eldowa.generators import radial_sizes, shares
from proofs_checks.eldowa.indices import POINT_MASSES


def uniform_mixture(policies: PolicySet) -> Vector:
    return combine([Fraction(1, policies.N)] * policies.N, policies.rows)


def width_is(policies: PolicySet, value: Real) -> Comparison:
    bounds = policies.capacity(30)
    return holds(bounds.lower <= value <= bounds.upper, "within the 30-digit bounds on D*")


def epsilon_width(K: int, epsilon: Fraction) -> Real:
    masses = [(K - 1, 1 - epsilon), (1, 1 + epsilon * (K - 1))]
    return real_sum(count * mass * log(mass) / K for count, mass in masses if mass)


@claim(
    "eldowa.dstar-log-n",
    "D* ≤ log N, since no policy is further than that from the uniform mixture.",
    {"policies": policy_sets()},
    control=Control("the bound scaled by 99/100", factor=Fraction(99, 100)),
    pinned=[POINT_MASSES],
)
def width_below_log_n(policies: PolicySet, factor: Fraction = Fraction(1)) -> Checks:
    bound, is_informative = factor * log(policies.N), policies.N > 1
    for row in policies.rows:
        yield at_most(kl(row, uniform_mixture(policies)), bound, "a policy's divergence", is_informative)
    yield at_most(policies.D_star, bound, "D*", is_informative)


@st.composite
def shifted_policies(draw: st.DrawFn) -> dict[str, Any]:
    size = draw(st.integers(2, 6))
    return {"first": draw(distributions(size)), "reference": draw(distributions(size, full_support=True))}


@claim(
    "eldowa.dstar-symmetric",
    "Where all policies are equally far from their uniform mixture, D* is their information radius.",
    shifted_policies(),
    control=Control("one cyclic shift left out, which breaks the symmetry", skipped=1),
)
def symmetric_width(first: Vector, reference: Vector, skipped: int = 0) -> Checks:
    rows = [first[k:] + first[:k] for k in range(min(skipped, len(first) - 2), len(first))]
    policies, radius = PolicySet(rows), jensen_shannon(*rows)
    mean_divergence = real_sum(kl(row, reference) for row in rows) / len(rows)
    yield equal(mean_divergence, radius + kl(uniform_mixture(policies), reference), "the mean divergence splits")
    yield width_is(policies, radius)


@st.composite
def with_positive_reference(draw: st.DrawFn) -> dict[str, Any]:
    policies = draw(policy_sets(min_arms=2, max_policies=4))
    return {"policies": policies, "reference": draw(distributions(policies.K, full_support=True))}


@claim(
    "eldowa.dstar-in-hull",
    "A distribution outside the policies' convex hull is further than D* from one of them.",
    with_positive_reference(),
    control=Control("distributions inside the hull allowed", outside_only=False),
    pinned=[POINT_MASSES | {"reference": (Fraction(1, 2), Fraction(1, 2))}],
)
def centre_in_hull(policies: PolicySet, reference: Vector, outside_only: bool = True) -> Checks:
    if not outside_only or reference not in Polyhedron.from_generators(policies.rows):
        yield greater(max(kl(row, reference) for row in policies.rows), policies.D_star)


@claim(
    "eldowa.dstar-eps-uniform",
    "The ε-uniform policies have K·D* = (K − 1)(1 − ε) log(1 − ε) + (1 + ε(K − 1)) log(1 + ε(K − 1)).",
    {"K": st.integers(1, 12), "epsilon": shares},
    control=Control("the divergence taken from the centre to a policy", backwards=True),
    pinned=[{"K": 3, "epsilon": Fraction(1)}],
)
def epsilon_uniform_width(K: int, epsilon: Fraction, backwards: bool = False) -> Checks:
    policies, formula = families.epsilon_uniform(K, epsilon), epsilon_width(K, epsilon)
    policy, centre = policies.rows[0], uniform_mixture(policies)
    yield equal(kl(centre, policy) if backwards else kl(policy, centre), formula, "the divergence from the centre")
    yield width_is(policies, formula)


@claim(
    "eldowa.eps-uniform-comparison",
    "For ε-uniform policies on K ≥ 2 arms, K·D* < S* log N if 0 < ε < 1, with equality at both ends.",
    {"K": st.integers(2, 12), "epsilon": st.fractions(0, 1, max_denominator=40)},
    control=Control("ε² in place of ε on the right", squared=True),
    pinned=[{"K": 3, "epsilon": Fraction(1)}, {"K": 3, "epsilon": Fraction(0)}],
)
def osmd_beats_exp4(K: int, epsilon: Fraction, squared: bool = False) -> Checks:
    policies = families.epsilon_uniform(K, epsilon)
    compare = less if 0 < epsilon < 1 else equal
    yield compare(K * policies.D_star, policies.S_star * (epsilon if squared else 1) * log(policies.N))


@claim(
    "eldowa.dstar-radial",
    "The radially symmetric policies have D* = ((M − V)/M) log N, and K ≥ N if M > V.",
    radial_sizes(),
    control=Control("log K in place of log N", counts_arms=True),
)
def radial_width(N: int, M: int, V: int, counts_arms: bool = False) -> Checks:
    policies = families.radial(N, M, V)
    formula = Fraction(M - V, M) * log(policies.K if counts_arms else N)
    yield equal([kl(row, uniform_mixture(policies)) for row in policies.rows], [formula] * N, "divergences")
    yield width_is(policies, formula)
    if M > V:
        yield at_least(policies.K, N, "K ≥ N")


@claim(
    "eldowa.dstar-multitask",
    "The multi-task policies, on M sections of q arms, have the uniform distribution as centre and D* = log q.",
    {"M": st.integers(1, 3), "q": st.integers(2, 5)},
    control=Control("the first policy left out", first=1),
)
def multitask_width(M: int, q: int, first: int = 0) -> Checks:
    policies = PolicySet(families.multitask(M, q).rows[first:])
    centre = uniform_mixture(policies)
    yield equal(centre, (Fraction(1, q * M),) * (q * M), "the centre")
    yield equal([kl(row, centre) for row in policies.rows], [log(q)] * policies.N, "divergences")
    yield width_is(policies, log(q))
