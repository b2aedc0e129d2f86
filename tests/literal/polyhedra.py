"""Polyhedra by brute force: try every subset. Plain Fractions, and nothing from the library."""

from fractions import Fraction
from itertools import combinations
from math import gcd, lcm


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def normal_form(row):
    """The positive multiple made of coprime integers."""
    scale = lcm(*(Fraction(x).denominator for x in row))
    divisor = gcd(*(int(x * scale) for x in row)) or 1
    return tuple(int(x * scale) // divisor for x in row)


def kernel(rows, width):
    basis = [[Fraction(i == j) for j in range(width)] for i in range(width)]
    for row in rows:
        if chosen := next((v for v in basis if dot(row, v)), None):
            basis.remove(chosen)
            basis = [[x - y * dot(row, v) / dot(row, chosen) for x, y in zip(v, chosen, strict=True)] for v in basis]
    return basis


def rank(rows, width):
    return width - len(kernel(rows, width))


def cone(rows, equations, width):
    """The extreme rays that are orthogonal to the lines, and the lines."""
    lines = kernel([*rows, *equations], width)
    fixed = [*equations, *lines]
    rays = set()
    for tight in combinations(rows, max(0, width - rank(fixed, width) - 1)):
        if len(solutions := kernel([*fixed, *tight], width)) == 1:
            for ray in (solutions[0], [-x for x in solutions[0]]):
                if all(dot(row, ray) >= 0 for row in rows):
                    rays.add(normal_form(ray))
    return sorted(rays), lines


def directions(rows, lines):
    """Rows up to positive multiples and up to the lines, with repeats kept, in a form that can be compared."""
    return sorted(normal_form([dot(row, test) for test in kernel(lines, len(row))]) for row in rows)


def circuits(equations, width):
    """The minimal sets of dependent columns, each with its dependence."""
    found = {}
    for size in range(1, width + 1):
        for support in combinations(range(width), size):
            if any(set(smaller) < set(support) for smaller in found):
                continue
            for vector in kernel([[row[j] for j in support] for row in equations], size):
                entries = dict(zip(support, vector, strict=True))
                found[support] = normal_form([entries.get(j, 0) / vector[0] for j in range(width)])
    return sorted(found.values())


def volume(rows):
    """Lasserre's recursion for a bounded set {b + a·x ≥ 0}: the sum of the signed pyramids from the origin."""
    rows = {normal_form(row) for row in rows}
    if any(row[0] < 0 and not any(row[1:]) for row in rows):
        return Fraction(0)
    dimension = len(next(iter(rows))) - 1
    if dimension == 0:
        return Fraction(1)
    total = Fraction(0)
    for row in rows:
        if j := next((j for j in range(1, dimension + 1) if row[j]), None):
            on_it = [[x - Fraction(y * other[j], row[j]) for x, y in zip(other, row, strict=True)] for other in rows]
            total += Fraction(row[0], abs(row[j])) * volume([other[:j] + other[j + 1 :] for other in on_it])
    return total / dimension


def squared_width(points):
    """The thinnest direction is orthogonal to d − 1 independent differences of vertices."""
    size = len(points[0])
    differences = [[a - b for a, b in zip(p, q, strict=True)] for p, q in combinations(points, 2)]
    normals = {normal_form(kernel(chosen, size)[0]) for chosen in combinations(differences, size - 1)}
    heights = {normal: [dot(normal, point) for point in points] for normal in normals}
    return min(Fraction((max(h) - min(h)) ** 2, dot(normal, normal)) for normal, h in heights.items())
