"""The search alone, without the frozen vectors, finds each kind of fault in cases/numeric-faults.json."""

import math
from itertools import combinations

import highspy
import numpy as np
import pytest
from scipy import linalg, optimize, spatial, stats
from scipy.special import rel_entr

from exactbandits.testing import Nonconforming, assert_case, check, exact_answer, input_families


def js_distance(p, q):
    p, q = p / p.sum(), q / q.sum()
    mean = (p + q) / 2
    return np.sqrt((rel_entr(p, mean).sum() + rel_entr(q, mean).sum()) / 2)


def kl_of_ratios(p, q):
    return np.sum(p[p > 0] * np.log(p[p > 0] / q[p > 0]))


def exp3_with_plain_weights(arms, gamma, history):
    weights = [1.0] * arms
    for arm, reward in history:
        weights[arm] *= math.exp(gamma * reward / ((1 - gamma) * weights[arm] / sum(weights) * arms + gamma))
    return (1 - gamma) * np.array(weights) / sum(weights) + gamma / arms


def estimate_by_the_mean_policy(policies, P, arm, loss):
    return policies[:, arm] * loss / policies[:, arm].mean()


def ignoring_infeasibility(*program):
    answer = exact_answer("lower_prevision", *program)
    return program[0].min() if answer == "infeasible" else answer


def looping_on_infeasibility(*program):
    answer = exact_answer("lower_prevision", *program)
    while answer == "infeasible":
        pass
    return answer


def dropping_small_coefficients(gamble, A_ub, *rest):
    return exact_answer("lower_prevision", gamble, np.where(abs(A_ub) > 1e-9, A_ub, 0), *rest)


def angles_by_arccos(A, B):
    return np.arccos(np.minimum(linalg.svdvals(linalg.orth(A).T @ linalg.orth(B)), 1))


def value_by_strict_supports(payoff):
    """Support enumeration, which takes every game to be nondegenerate."""
    height, width = payoff.shape
    for size in range(1, min(height, width) + 1):
        for rows in combinations(range(height), size):
            for columns in combinations(range(width), size):
                block = payoff[np.ix_(rows, columns)] - payoff.min() + 1
                if abs(np.linalg.det(block)) > 1e-9:
                    x, y = np.linalg.solve(block.T, np.ones(size)), np.linalg.solve(block, np.ones(size))
                    if min(*x, *y) > 0:
                        against, earned = x @ payoff[list(rows)] / x.sum(), payoff[:, columns] @ y / y.sum()
                        value = against[columns[0]]
                        if (against < value + 1e-9).sum() == size == (earned > value - 1e-9).sum():
                            return value
    return None


def linprog_prevision(gamble, A_ub, b_ub, A_eq, b_eq):
    result = optimize.linprog(gamble, A_ub, b_ub, [*A_eq, np.ones_like(gamble)], [*b_eq, 1])
    return result.fun if result.success else "infeasible"


def highs_prevision(gamble, A_ub, b_ub, A_eq, b_eq):
    highs, width = highspy.Highs(), len(gamble)
    highs.silent()
    for cost in gamble:
        highs.addCol(cost, 0, math.inf, 0, [], [])
    rows = [*A_ub, *A_eq, np.ones(width)]
    for row, lower, upper in zip(rows, [*[-math.inf] * len(b_ub), *b_eq, 1], [*b_ub, *b_eq, 1], strict=True):
        highs.addRow(lower, upper, width, np.arange(width), row)
    highs.run()
    return highs.getObjectiveValue() if highs.getModelStatus() == highspy.HighsModelStatus.kOptimal else "infeasible"


def kinds_found(function, task, family, **options):
    assert family in input_families(task)
    return check(function, task, families=family, examples=60, relative=1e-6, **options).counts


@pytest.mark.parametrize(
    ("function", "task", "family", "kind"),
    [
        (js_distance, "jensen_shannon_distance", "rounded sums", "nan"),
        (js_distance, "jensen_shannon_distance", "subnormal", "infinite"),
        (kl_of_ratios, "kl", "subnormal", "infinite"),
        (kl_of_ratios, "kl", "nearly equal", "sign"),
        (exp3_with_plain_weights, "exp3_replay", "long", "nan"),
        (estimate_by_the_mean_policy, "exp4_estimate", "zeros", "inaccurate"),
        (ignoring_infeasibility, "lower_prevision", "arbitrary sides", "status"),
        (dropping_small_coefficients, "lower_prevision", "tiny", "inaccurate"),
        (angles_by_arccos, "principal_angles", "tiny beside large", "zero"),
        (value_by_strict_supports, "game_value", "degenerate", "malformed"),
    ],
)
def test_faulty_functions(function, task, family, kind):
    assert kind in kinds_found(function, task, family)


def test_a_loop():
    report = check(looping_on_infeasibility, "lower_prevision", families="arbitrary sides", examples=10, seconds=0.3)
    assert (report.worst.kind, report.worst.expected) == ("hang", "infeasible")


CLOSE = [0.4, 0.6], [0.400000001, 0.599999999]
HALVED = [0.5, 0.5, 0], [0.25, 0.75, 5e-324]
SMALL_ROW = [1, 0], [[-1e-9, 1e-9]], [0], [], []
PLANES = np.eye(4, 2), [[1, 0], [0, 1], [1e-9, 0], [0, 2]]


@pytest.mark.parametrize(
    ("function", "task", "known", "family"),
    [
        (spatial.distance.jensenshannon, "jensen_shannon_distance", CLOSE, "rounded sums"),
        (spatial.distance.jensenshannon, "jensen_shannon_distance", HALVED, "subnormal"),
        (stats.entropy, "kl", ([0.3, 0.7], [0.300000001, 0.699999999]), "rounded sums"),
        (linalg.subspace_angles, "principal_angles", PLANES, "tiny beside large"),
        (linprog_prevision, "lower_prevision", SMALL_ROW, "tiny"),
        (highs_prevision, "lower_prevision", SMALL_ROW, "tiny"),
    ],
)
def test_installed_libraries(function, task, known, family):
    try:
        assert_case(function, task, known, relative=1e-6)
    except Nonconforming as failure:
        [kind] = failure.kinds
    else:
        pytest.skip("this release no longer has the fault")
    found = kinds_found(function, task, family)
    assert kind in found or (task == "lower_prevision" and "inaccurate" in found)
