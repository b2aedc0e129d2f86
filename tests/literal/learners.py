"""The learners as the papers print them, in mpmath at a fixed high precision, with draws taken from the seed's spec."""

from fractions import Fraction
from itertools import combinations

import mpmath as mp
import numpy as np
import sympy


def real(x):
    x = Fraction(x)
    return mp.mpf(x.numerator) / x.denominator


class Uniforms:
    def __init__(self, seed, horizon):
        self.seed = seed
        self.first = [self.words((slot,), horizon) for slot in range(3)]

    def words(self, key, count):
        return np.random.PCG64(np.random.SeedSequence(self.seed, spawn_key=key)).random_raw(count).tolist()

    def draw(self, slot, t, probabilities):
        """Only the first word is used, which decides all but about one draw in 10^18."""
        u, total = mp.mpf(self.first[slot][t]) / 2**64, 0
        for index, p in enumerate(probabilities):
            total += p
            if total > u:
                return index
        raise AssertionError("the probabilities sum to less than U")


def exp4_probabilities(estimates, eta):
    weights = [mp.exp(-eta * (estimate - min(estimates))) for estimate in estimates]
    return [weight / sum(weights) for weight in weights]


def exp4_estimates(estimates, rows, eta, arm, loss):
    psi = sum(p * row[arm] for p, row in zip(exp4_probabilities(estimates, eta), rows, strict=True))
    return [estimate + row[arm] * loss / psi for estimate, row in zip(estimates, rows, strict=True)]


def exp4_history(rows, loss_of, eta, horizon, seed):
    """`loss_of(t, arm, uniforms)` gives a loss. Call it inside `mp.workprec`."""
    rows, uniforms = [[real(x) for x in row] for row in rows], Uniforms(seed, horizon)
    estimates, history = [0] * len(rows), []
    for t in range(horizon):
        policy = uniforms.draw(0, t, exp4_probabilities(estimates, eta))
        arm = uniforms.draw(1, t, rows[policy])
        loss = loss_of(t, arm, uniforms)
        estimates = exp4_estimates(estimates, rows, eta, arm, real(loss))
        history.append((policy, (arm, loss)))
    return tuple(history)


def bernoulli(means):
    return lambda t, arm, uniforms: uniforms.draw(2, t, [1 - means[arm], means[arm]])


def exp4_expected_regret(rows, means, eta, horizon):
    rows, means = [[real(x) for x in row] for row in rows], [real(x) for x in means]
    costs = [mp.fdot(row, means) for row in rows]

    def future(estimates, left):
        if left == 0:
            return 0
        total = 0
        for p, row, cost in zip(exp4_probabilities(estimates, eta), rows, costs, strict=True):
            total += p * (cost - min(costs))
            for arm in (arm for arm, chance in enumerate(row) if chance):
                for loss, chance in enumerate([1 - means[arm], means[arm]]):
                    total += p * row[arm] * chance * future(exp4_estimates(estimates, rows, eta, arm, loss), left - 1)
        return total

    return future([0] * len(rows), horizon)


def first_best(values):
    return next(i for i, value in enumerate(values) if value > max(values) - mp.mpf(2) ** (40 - mp.mp.prec))


def sign(uniforms, t, mean):
    return 2 * uniforms.draw(2, t, [(1 - real(mean)) / 2, (1 + real(mean)) / 2]) - 1


def ucb_choice(sums, counts, horizon):
    if 0 in counts:
        return counts.index(0)
    return first_best([real(r) / t + 2 * mp.sqrt(mp.log(horizon) / t) for r, t in zip(sums, counts, strict=True)])


def ucb_counts(means, horizon, seed):
    uniforms, sums, counts = Uniforms(seed, horizon), [0] * len(means), [0] * len(means)
    for t in range(horizon):
        arm = ucb_choice(sums, counts, horizon)
        sums[arm] += sign(uniforms, t, means[arm])
        counts[arm] += 1
    return tuple(counts), sum(sums)


def confidence_ball_counts(arms, theta, horizon, seed):
    """The arms must span their space."""
    D, uniforms = len(theta), Uniforms(seed, horizon)
    spanner = max(combinations(arms, D), key=lambda columns: abs(sympy.Matrix(columns).det()))
    B = mp.matrix([[real(x) for x in arm] for arm in spanner]).T
    X, eta, vectors = B * B.T, mp.zeros(D, 1), [mp.matrix([real(x) for x in arm]) for arm in arms]
    counts, total = [0] * len(arms), 0
    for n in range(1, horizon + 1):
        beta = max(128 * D * mp.log(n) * mp.log(horizon * n**2), (8 * mp.log(horizon * n**2) / 3) ** 2)
        inverse = X**-1
        arm = first_best([(x.T * inverse * eta)[0] + mp.sqrt(beta * (x.T * inverse * x)[0]) for x in vectors])
        reward = sign(uniforms, n - 1, sum(a * b for a, b in zip(arms[arm], theta, strict=True)))
        X, eta = X + vectors[arm] * vectors[arm].T, eta + reward * vectors[arm]
        counts[arm] += 1
        total += reward
    return tuple(counts), total


def two_row_maximin(payoff):
    """Return the least optimal probability of row 0: an end, or where two columns' lines cross."""
    lines = list(zip(*payoff, strict=True))
    crossings = {(d - b) / (a - b - c + d) for (a, b), (c, d) in combinations(lines, 2) if a - b != c - d}
    points = sorted(p for p in crossings | {Fraction(0), Fraction(1)} if 0 <= p <= 1)
    return max(points, key=lambda p: min(p * a + (1 - p) * b for a, b in lines))


def game_ucb_counts(payoff, opponent, horizon, seed):
    """For two rows. Without an opponent's strategy, it plays the first best response."""
    uniforms, columns = Uniforms(seed, horizon), range(len(payoff[0]))
    sums, counts = ([[0 for _ in columns] for _ in payoff] for _ in range(2))

    def optimistic(total, count):
        bonus = mp.sqrt(2 * mp.log(4 * len(columns) * horizon**2) / max(count, 1))
        return Fraction(total, max(count, 1)) + Fraction(int(mp.ceil(bonus * 2**64)), 2**64)

    for t in range(horizon):
        p = two_row_maximin([list(map(optimistic, *row)) for row in zip(sums, counts, strict=True)])
        a = uniforms.draw(0, t, [real(p), real(1 - p)])
        if opponent is None:
            b = min(columns, key=lambda b: p * payoff[0][b] + (1 - p) * payoff[1][b])
        else:
            b = uniforms.draw(1, t, map(real, opponent))
        sums[a][b] += sign(uniforms, t, payoff[a][b])
        counts[a][b] += 1
    return tuple(map(tuple, counts))


def projection_gap(rows, before, after, arm, penalty):
    """Return max over θ of ⟨∇f(after), after − θ⟩, for f(x) = penalty·x[arm] + KL(x‖before)."""
    gradient = [mp.log(real(x / y)) if y else 0 for x, y in zip(after, before, strict=True)]
    gradient[arm] += real(penalty)
    return max(mp.fdot(gradient, [real(x - p) for x, p in zip(after, row, strict=True)]) for row in rows)
