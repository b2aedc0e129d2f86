"""Kosoy's definitions, with one linear program for every term and no shortcut."""

import math
from fractions import Fraction
from itertools import combinations, product

from exactbandits.arithmetic.matrices import apply, combine, dot, identity, kernel, rank, transpose
from exactbandits.geometry.distance import distance
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.lp.program import LinearProgram


def gauge(points, v):
    """The least Σ|c| with Σ cᵢ·pointᵢ = v."""
    rows = [[*row, *(-x for x in row)] for row in transpose(points)]
    return LinearProgram([1] * (2 * len(points)), equal=(rows, v)).solve().value


def lifted(outcomes, equations):
    """The equations, as conditions on the weights of the listed points."""
    return [apply(outcomes.points, row) for row in equations]


def distance_to_slice(outcomes, equations, y):
    count, rows = len(outcomes.points), lifted(outcomes, equations)
    links = [[*row, *row, *(-x for x in row)] for row in transpose(outcomes.points)]
    own = [[*row, *[0] * (2 * count)] for row in [*rows, [1] * count]]
    side = [*y, *[0] * len(rows), 1]
    return LinearProgram([0] * count + [1] * (2 * count), equal=(links + own, side)).solve().value


def distance_between(outcomes, first, second):
    count = len(outcomes.points)
    nothing, ones = [0] * count, [1] * count
    rows = [[*row, *(-x for x in row)] * 2 for row in transpose(outcomes.points)]
    rows += [[*row, *nothing * 3] for row in lifted(outcomes, first)]
    rows += [[*nothing, *row, *nothing * 2] for row in lifted(outcomes, second)]
    side = [0] * len(rows) + [1, 1]
    rows += [ones + nothing * 3, nothing + ones + nothing * 2]
    return LinearProgram(nothing * 2 + ones * 2, equal=(rows, side)).solve().value


def circuit_weights(rows, count):
    """The solutions of minimal support whose entries sum to 1."""
    found = set()
    for support in combinations(range(count), rank(rows) + 1):
        basis = kernel([[row[i] for i in support] for row in rows], len(support))
        if len(basis) == 1 and sum(basis[0]):
            entries = dict(zip(support, basis[0], strict=True))
            found.add(tuple(entries.get(i, 0) / sum(basis[0]) for i in range(count)))
    return sorted(found)


def slice_sine(outcomes, equations):
    """One ratio for each circuit outside D. The vertices of U ∩ conv(D ∪ −D) are among the circuits' means."""
    ratios = [Fraction(1)]
    for weights in circuit_weights(lifted(outcomes, equations), len(outcomes.points)):
        p = combine(weights, outcomes.points)
        depth = sum(map(abs, p)) - 1 if outcomes.is_simplex else distance_to_slice(outcomes, [], p)
        if depth:
            ratios.append(depth / distance_to_slice(outcomes, equations, p))
    return min(ratios)


def polytope_sine(flat, polytope, norm):
    """One ratio for each vertex (p, t) of the epigraph of d(p, polytope) over the flat. Far away the ratio nears 1."""
    rays = [(*(sign * x for x in point), 1) for point in norm.points for sign in (1, -1)]
    epigraph = Polyhedron.from_generators([(*v, 0) for v in polytope.vertices], rays)
    over_flat = Polyhedron.from_inequalities([], [(*row, 0) for row in flat.equations], flat.ambient + 1)
    corners = [(v[:-1], v[-1]) for v in (epigraph & over_flat).vertices if v[-1]]
    return min([Fraction(1), *(t / distance(p, polytope & flat, norm).value for p, t in corners)])


def operator(bandit, x, h):
    theta = bandit.hypotheses[h]
    return [[dot(theta, column) for column in transpose(block)] for block in bandit.arms[x].constraints]


def pairs(bandit):
    return list(product(range(len(bandit.arms)), range(len(bandit.hypotheses))))


def lower_prevision(outcomes, equations, pieces):
    count, rows = len(outcomes.points), lifted(outcomes, equations)
    program = LinearProgram(
        [0] * count + [1],
        at_most=([[*row, -1] for row in lifted(outcomes, pieces)], [0] * len(pieces)),
        equal=([[*row, 0] for row in [*rows, [1] * count]], [0] * len(rows) + [1]),
        bounds=[(0, None)] * count + [(None, None)],
    )
    return program.solve().value


def lower_previsions(bandit):
    return tuple(
        tuple(
            lower_prevision(bandit.outcomes, operator(bandit, x, h), arm.reward.pieces)
            for x, arm in enumerate(bandit.arms)
        )
        for h in range(len(bandit.hypotheses))
    )


def images(bandit, x, h):
    return [apply(operator(bandit, x, h), v) for v in bandit.outcomes.points]


def norm_W(bandit, w):
    return max(gauge(images(bandit, x, h), w) for x, h in pairs(bandit)) if w else 0


def radius(bandit):
    return max(norm_W(bandit, w) for x, h in pairs(bandit) for w in images(bandit, x, h))


def least_sine(bandit):
    return min(slice_sine(bandit.outcomes, operator(bandit, x, h)) for x, h in pairs(bandit))


def reward_range(bandit):
    highest = max(arm.reward(v) for arm in bandit.arms for v in bandit.outcomes.points)
    return highest - min(lower_prevision(bandit.outcomes, [], arm.reward.pieces) for arm in bandit.arms)


def gap_terms(previsions):
    """Each (arm, θ, θ′) that meets both conditions of Definition 6.2."""
    best = [(row.index(max(row)), max(row)) for row in previsions]
    return [
        (arm, h, rival)
        for (h, (_, value)), (rival, (arm, promise)) in product(enumerate(best), repeat=2)
        if promise >= value and previsions[h][arm] < value
    ]


def gap_term(bandit, arm, h, rival):
    return distance_between(bandit.outcomes, operator(bandit, arm, h), operator(bandit, arm, rival))


def gap(bandit):
    return min((gap_term(bandit, *term) for term in gap_terms(lower_previsions(bandit))), default=math.inf)


def dimension_of_Z(bandit):
    size = len(bandit.hypotheses[0])
    return rank([[x for arm in bandit.arms for row in arm.operator(z) for x in row] for z in identity(size)])
