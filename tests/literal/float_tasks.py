"""The oracle's tasks by their definitions, in mpmath, z3 and Fractions. Call them inside `mp.workprec(BITS)`."""

from fractions import Fraction
from itertools import combinations
from types import SimpleNamespace

import mpmath as mp
from flint import fmpq, fmpq_mat
from literal.capacity import capacity_by_supports, divergence, real
from literal.programs import dot, z3_outcome

BITS = 700


def normalized(masses):
    return [mass / sum(masses) for mass in masses]


def reals(masses):
    return list(map(real, normalized(masses)))


def kl(p, q):
    return divergence(reals(p), reals(q))


def jensen_shannon(p, q):
    mean = [a + b for a, b in zip(normalized(p), normalized(q), strict=True)]
    return (kl(p, mean) + kl(q, mean)) / 2


def jensen_shannon_distance(p, q):
    return mp.sqrt(jensen_shannon(p, q))


def hellinger(p, q):
    return mp.sqrt(mp.fsum((mp.sqrt(a) - mp.sqrt(b)) ** 2 for a, b in zip(reals(p), reals(q), strict=True)) / 2)


def total_variation(p, q):
    return sum(abs(a - b) for a, b in zip(normalized(p), normalized(q), strict=True)) / 2


def entropy(p):
    return -mp.fsum(a * mp.log(a) for a in reals(p) if a)


def capacity(policies):
    return capacity_by_supports(list(map(normalized, policies)))


def policy_indices(policies):
    columns = list(zip(*map(normalized, policies), strict=True))
    most, least = sum(map(max, columns)), sum(map(min, columns))
    return [most, most - least, most - 1]


def linear_program(c, A_ub, b_ub, A_eq, b_eq):
    sides = [(None, side) for side in b_ub] + [(side, side) for side in b_eq]
    program = SimpleNamespace(objective=c, rows=[*A_ub, *A_eq], row_bounds=sides, maximize=False, constant=0)
    program.bounds = [(0, None)] * len(c)
    status, value = z3_outcome(program)
    return value if status == "optimal" else status


def lower_prevision(gamble, A_ub, b_ub, A_eq, b_eq):
    return linear_program(gamble, A_ub, b_ub, [*A_eq, [1] * len(gamble)], [*b_eq, 1])


def game_value(payoff):
    """The least v = v⁺ − v⁻ to which the column player can hold every row."""
    width = len(payoff[0])
    rows = [[*row, -1, 1] for row in payoff]
    return linear_program([0] * width + [1, -1], rows, [0] * len(rows), [[1] * width + [0, 0]], [1])


def vertices(A, b):
    rows = [[fmpq(x.numerator, x.denominator) for x in (*row, side)] for row, side in zip(A, b, strict=True)]
    found, whole = set(), fmpq_mat(rows)
    for chosen in combinations(rows, len(A[0])):
        if (square := fmpq_mat([row[:-1] for row in chosen])).det():
            point = square.solve(fmpq_mat([row[-1:] for row in chosen])).entries()
            if max((whole * fmpq_mat([[x] for x in (*point, -1)])).entries()) <= 0:
                found.add(tuple(Fraction(int(x.p), int(x.q)) for x in point))
    return sorted(map(list, found))


def principal_angles(A, B):
    """The arccosines of the singular values of QᵀQ′. What is below the noise of the arccosine is 0."""
    first, second = (mp.svd_r(mp.matrix([list(map(real, row)) for row in rows]))[0] for rows in (A, B))
    angles = (mp.acos(min(cosine, 1)) for cosine in mp.svd_r(first.T * second, compute_uv=False))
    return sorted((angle if angle > mp.ldexp(1, -BITS // 3) else mp.mpf(0) for angle in angles), reverse=True)


def exponential_weights(losses, eta):
    return normalized([mp.exp(-real(eta * sum(column))) for column in zip(*losses, strict=True)])


def exp3_replay(arms, gamma, history):
    weights, mixing = [mp.mpf(1)] * arms, real(gamma)

    def probability(arm):
        return (1 - mixing) * weights[arm] / mp.fsum(weights) + mixing / arms

    for arm, reward in history:
        weights[arm] *= mp.exp(mixing * real(reward) / probability(arm) / arms)
    return list(map(probability, range(arms)))


def exp4_estimate(policies, P, arm, loss):
    chances = [normalized(row)[arm] for row in policies]
    return [chance * loss / dot(normalized(P), chances) for chance in chances]


def exp4_replay(policies, eta, history):
    rows, P = list(map(reals, policies)), normalized([mp.mpf(1)] * len(policies))
    for arm, loss in history:
        step = real(eta * loss) / mp.fdot(P, [row[arm] for row in rows])
        P = normalized([weight * mp.exp(-step * row[arm]) for weight, row in zip(P, rows, strict=True)])
    return P


def as_fraction(number):
    """An answer as a Fraction, or as a float where it is infinite or far below every float."""
    if not isinstance(number, mp.mpf):
        return number
    if mp.isinf(number) or abs(number) < mp.ldexp(1, -2000):
        return float(number)
    mantissa, exponent = number.man_exp
    return int(mp.sign(number)) * int(mantissa) * Fraction(2) ** exponent
