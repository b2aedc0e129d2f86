"""Kosoy's Algorithm 4 as printed: the distance to V(x, ȳ) in Z̄ is a linear program, for every round and hypothesis.

Nothing here uses the library's norms, previsions or streams, nor the identity d(θ, V(x, y)) = ‖F(x, θ, y)‖.
"""

from fractions import Fraction
from itertools import accumulate

import numpy as np

from exactbandits.arithmetic.matrices import dot, rank
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.lp.program import LinearProgram


def F(arm, z, y):
    return [dot(z, [dot(row, y) for row in constraint]) for constraint in arm.constraints]


def F_bar(arm, y):
    """The matrix of (z, w) ↦ F(x, z, y) + w, for y in D."""
    size = len(arm.constraints)
    return [[*(dot(row, y) for row in c), *(int(j == i) for j in range(size))] for i, c in enumerate(arm.constraints)]


def unit_ball_of_Z_bar(bandit):
    """Rows a with ‖z‖ = max a·z. The ball of W is the intersection of the images of the ball of Y."""
    points, facets = bandit.outcomes.points, set()
    if not bandit.arms[0].constraints:
        return [(0,) * len(bandit.hypotheses[0])]
    for arm in bandit.arms:
        for theta in bandit.hypotheses:
            images = [[sign * entry for entry in F(arm, theta, v)] for v in points for sign in (1, -1)]
            facets |= set(Polyhedron.from_generators(images).facets)
    functionals = [[-a / b for a in row] for b, *row in Polyhedron.from_inequalities(sorted(facets)).facets]
    maps = [list(zip(*F_bar(arm, v), strict=True)) for arm in bandit.arms for v in points]
    return sorted({tuple(dot(f, column) for column in columns) for f in functionals for columns in maps})


def distance(ball, arm, theta, y):
    """Minimise ‖u‖ over u = θ − z with F̄(x, z, y) = 0."""
    return (
        LinearProgram(
            [0] * len(ball[0]) + [1],
            at_most=([[*row, -1] for row in ball], [0] * len(ball)),
            equal=([[*row, 0] for row in F_bar(arm, y)], F(arm, theta, y)),
            bounds=(None, None),
        )
        .solve()
        .value
    )


def worst_case(bandit, arm, theta):
    """The lower prevision, and the lexicographically smallest weights that attain it."""
    points = bandit.outcomes.points
    kernel = [[*row, 0] for row in zip(*(F(arm, theta, v) for v in points), strict=True)]
    pieces = [[*(dot(piece, v) for v in points), -1] for piece in arm.reward.pieces]
    solution = LinearProgram(
        [0] * len(points) + [1],
        at_most=(pieces, [0] * len(pieces)),
        equal=([*kernel, [1] * len(points) + [0]], [0] * len(kernel) + [1]),
        bounds=[(0, None)] * len(points) + [(None, None)],
    ).solve_lexicographic()
    return solution.value, solution.point[:-1]


def literal_iucb(bandit, truth, horizon, seed, eta):
    """Return the regret against the default nature, and each cycle's (arm, length, sum, survivors)."""
    arms, hypotheses, points = bandit.arms, bandit.hypotheses, bandit.outcomes.points
    worst = [[worst_case(bandit, arm, theta) for arm in arms] for theta in hypotheses]
    values = [[value for value, _ in row] for row in worst]
    D_Z = rank([[e for arm in arms for c in arm.constraints for e in c[z]] for z in range(len(hypotheses[0]))])
    ball = unit_ball_of_Z_bar(bandit)
    words = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(2,))).random_raw(horizon).tolist()
    alive, cycles, tau, regret = list(range(len(hypotheses))), [], 0, horizon * max(values[truth])
    for word in words:
        if tau == 0:
            total = [0] * len(points[0])
            if alive:
                optimist = max(alive, key=lambda h: max(values[h]))
                x = values[optimist].index(max(values[optimist]))
        weights = worst[truth][x][1]
        if len(arms[x].reward.pieces) == 1:
            y = points[next(i for i, c in enumerate(accumulate(weights)) if c > Fraction(word, 2**64))]
        else:
            y = [dot(weights, column) for column in zip(*points, strict=True)]
        regret -= max(dot(piece, y) for piece in arms[x].reward.pieces)
        tau, total = tau + 1, [a + b for a, b in zip(total, y, strict=True)]
        distances = {h: distance(ball, arms[x], hypotheses[h], [entry / tau for entry in total]) for h in alive}
        if alive and tau * max(distances.values()) ** 2 >= (2 * (D_Z + 1) * eta) ** 2:
            alive = [h for h in alive if distances[h] ** 2 <= eta**2 / tau]
            cycles.append((x, tau, tuple(total), tuple(alive)))
            tau = 0
    return regret, [*cycles, (x, tau, tuple(total), tuple(alive))] if tau else cycles
