"""scipy, highspy, dit and cvxpy, with their default options, as functions for the oracle's tasks."""

import math

import numpy as np


def on_simplex(solve):
    """Turn a solver of the task linear_program into one of lower_prevision."""

    def lower_prevision(gamble, A_ub, b_ub, A_eq, b_eq):
        return solve(gamble, A_ub, b_ub, np.vstack([A_eq, np.ones_like(gamble)]), np.append(b_eq, 1))

    return lower_prevision


def scipy_program(c, A_ub, b_ub, A_eq, b_eq):
    from scipy.optimize import linprog

    result = linprog(c, A_ub, b_ub, A_eq, b_eq)
    if result.status not in (0, 2, 3):
        raise RuntimeError(result.message)
    return {0: result.fun, 2: "infeasible", 3: "unbounded"}[result.status]


def scipy_vertices(A, b):
    from scipy.spatial import HalfspaceIntersection

    return HalfspaceIntersection(np.column_stack([A, -b]), np.zeros(A.shape[1])).intersections


def highs_program(c, A_ub, b_ub, A_eq, b_eq):
    import highspy

    highs, width = highspy.Highs(), len(c)
    highs.silent()
    statuses = [highs.addCol(cost, 0, math.inf, 0, [], []) for cost in c]
    for row, lower, upper in zip([*A_ub, *A_eq], [*[-math.inf] * len(b_ub), *b_eq], [*b_ub, *b_eq], strict=True):
        statuses.append(highs.addRow(lower, upper, width, np.arange(width), row))
    if highspy.HighsStatus.kError in statuses:
        raise RuntimeError("HiGHS refused a row or column")
    highs.run()
    status = highs.modelStatusToString(highs.getModelStatus()).lower()
    return _outcome(status, highs.getObjectiveValue())


def cvxpy_program(c, A_ub, b_ub, A_eq, b_eq):
    import cvxpy

    x = cvxpy.Variable(len(c), nonneg=True)
    rows = ([A_ub @ x <= b_ub] if len(b_ub) else []) + ([A_eq @ x == b_eq] if len(b_eq) else [])
    return _clarabel(cvxpy.Problem(cvxpy.Minimize(c @ x), rows))


def cvxpy_capacity(policies):
    import cvxpy
    from scipy.special import entr

    mixture = cvxpy.Variable(len(policies), nonneg=True)
    information = cvxpy.sum(cvxpy.entr(policies.T @ mixture)) - entr(policies).sum(axis=1) @ mixture
    return _clarabel(cvxpy.Problem(cvxpy.Maximize(information), [cvxpy.sum(mixture) == 1]))


def _clarabel(problem):
    problem.solve(solver="CLARABEL")
    return _outcome(problem.status, problem.value)


def _outcome(status, value):
    if status not in ("optimal", "infeasible", "unbounded"):
        raise RuntimeError(status)
    return value if status == "optimal" else status


def through_dit(measure, unit=1.0):
    """Apply one of dit's measures to vectors. Those in bits have the unit log 2."""
    import dit

    def measured(*vectors):
        return unit * measure(*(dit.Distribution(list(map(str, range(len(p)))), p) for p in vectors))

    return measured


def dit_capacity(policies, **tolerances):
    from dit.algorithms import channel_capacity

    return channel_capacity(policies, **tolerances)[0] * math.log(2)
