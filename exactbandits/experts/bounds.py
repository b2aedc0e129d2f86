"""Learning rates and upper bounds on regret (Eldowa et al., Theorems 1 and 2)."""

from exactbandits.arithmetic.numbers import Number, whole_number
from exactbandits.arithmetic.real import Real, log, sqrt
from exactbandits.experts.policies import PoliciesLike, PolicySet, as_policy_set


def exp4_rate(policies: PoliciesLike, horizon: Number) -> Real:
    """Return Theorem 1's η = √(2 log N / (T S*)). If all policies are equal, any rate has no regret: it is 0."""
    policies, T = _problem(policies, horizon)
    return sqrt(2 * log(policies.N) / (T * policies.S_star)) if policies.S_star else Real(0)


def exp4_bound(policies: PoliciesLike, horizon: Number) -> Real:
    """Return Theorem 1's bound √(2 T S* log N) on the regret of EXP4."""
    policies, T = _problem(policies, horizon)
    return sqrt(2 * T * policies.S_star * log(policies.N))


def osmd_rate(policies: PoliciesLike, horizon: Number) -> Real:
    """Return Theorem 2's η = √(2 D* / (T K)). As in the paper, K counts the arms that some policy plays."""
    policies, T = _problem(policies, horizon)
    return sqrt(2 * policies.D_star / (T * len(policies.played_arms)))


def osmd_bound(policies: PoliciesLike, horizon: Number) -> Real:
    """Return Theorem 2's bound √(2 T D* K) on the regret of OSMD, with K as in `osmd_rate`."""
    policies, T = _problem(policies, horizon)
    return sqrt(2 * T * len(policies.played_arms) * policies.D_star)


def _problem(policies: PoliciesLike, horizon: Number) -> tuple[PolicySet, int]:
    return as_policy_set(policies), whole_number(horizon, "the horizon", 1)
