"""Linear programs by their definitions: z3 for the answer, and plain Fractions for the proofs."""

from fractions import Fraction

import z3


def dot(a, b):
    return sum((x * y for x, y in zip(a, b, strict=True)), Fraction(0))


def z3_number(q):
    return z3.RealVal(f"{q.numerator}/{q.denominator}")


def z3_model(program):
    """Return z3's variables, the constraints, and the objective with the sign that makes it a cost."""
    x = [z3.Real(f"x{j}") for j in range(len(program.objective))]

    def linear(row):
        return z3.Sum([z3.RealVal(0), *(z3_number(a) * v for a, v in zip(row, x, strict=True) if a)])

    terms = zip([*x, *map(linear, program.rows)], program.bounds + program.row_bounds, strict=True)
    constraints = []
    for term, (lower, upper) in terms:
        constraints += [] if lower is None else [term >= z3_number(lower)]
        constraints += [] if upper is None else [term <= z3_number(upper)]
    return x, constraints, linear(program.objective) * (-1 if program.maximize else 1)


def z3_outcome(program):
    """Return the status and, if it is optimal, the value."""
    _, constraints, cost = z3_model(program)
    optimizer = z3.Optimize()
    optimizer.add(constraints)
    goal = optimizer.minimize(cost)
    if optimizer.check() == z3.unsat:
        return "infeasible", None
    infinite, finite, _ = (Fraction(part.as_string()) for part in goal.lower_values())
    return (
        ("unbounded", None) if infinite else ("optimal", program.constant + (-finite if program.maximize else finite))
    )


def has_smaller_optimum(program, point):
    """Ask z3 for a point that is at least as good and lexicographically smaller."""
    x, constraints, cost = z3_model(program)
    best = dot(program.objective, point) * (-1 if program.maximize else 1)
    same = [v == z3_number(q) for v, q in zip(x, point, strict=True)]
    smaller = [z3.And(*same[:j], x[j] < z3_number(point[j])) for j in range(len(x))]
    solver = z3.Solver()
    solver.add(*constraints, cost <= z3_number(best), z3.Or(smaller))
    return solver.check() == z3.sat


def activities(program, x):
    """Pair each variable's and each row's value with its bounds."""
    products = [sum(a * x[j] for j, a in row.items()) for row in program.sparse_rows]
    return zip([*x, *products], program.bounds + program.row_bounds, strict=True)


def implied_lower_bound(program, cost, y):
    """Weak duality: cost·x = (cost − yᵀA)·x + y·Ax, and each term is least at one of its bounds."""
    reduced = list(cost)
    for weight, row in zip(y, program.sparse_rows, strict=True):
        for j, a in row.items():
            reduced[j] -= weight * a
    terms = zip([*reduced, *y], program.bounds + program.row_bounds, strict=True)
    return sum(weight * (lower if weight > 0 else upper) for weight, (lower, upper) in terms if weight)


def check_proof(program, solution):
    """Fail unless the solution's own evidence proves its status and value."""
    sign = -1 if program.maximize else 1
    cost = [sign * c for c in program.objective]
    if solution.status == "infeasible":
        assert implied_lower_bound(program, [0] * len(cost), solution.farkas) > 0
        return
    for value, (lower, upper) in activities(program, solution.point):
        assert (lower is None or lower <= value) and (upper is None or value <= upper)
    if solution.status == "unbounded":
        assert dot(cost, solution.ray) < 0
        for speed, (lower, upper) in activities(program, solution.ray):
            assert (lower is None or speed >= 0) and (upper is None or speed <= 0)
    else:
        assert solution.value == dot(program.objective, solution.point) + program.constant
        assert implied_lower_bound(program, cost, [sign * y for y in solution.duals]) == dot(cost, solution.point)
