"""The sine of a slice of the simplex, from the slice's vertices.

At a vertex whose zero coordinates are Z, a direction u of the flat is 2·Σ_Z u⁻ away from the simplex's tangent cone.
That is linear until some coordinate in Z changes sign, so the worst u is one of minimal support in Z. Each gives a
term: its ℓ1 distance to the cone of the slice's edges, over 2·Σ_Z u⁻. The sine is 1 over the largest term. Any point
of the cone bounds a term from above, so most terms need no linear program. docs/mathematics.md has the proof.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import fmpz_mat

from exactbandits.arithmetic.matrices import combine, primitive
from exactbandits.arithmetic.numbers import Vector
from exactbandits.geometry.circuits import circuits
from exactbandits.geometry.integer_rows import Row
from exactbandits.geometry.sine import Sine
from exactbandits.geometry.weights import Weights
from exactbandits.lp.program import LinearProgram


class Term(NamedTuple):
    """A direction out of the simplex at a vertex. Coordinates are listed in `order`, which puts Z first."""

    vertex: Row
    order: list[int]
    edges: list[list[int]]
    direction: list[int]
    outside: int


def simplex_sine(weights: Weights, ceiling: Fraction) -> Sine | None:
    """Return the sine if it is below the ceiling, which is at most 1.

    Outcomes that the equations cannot tell apart are merged first, which changes neither distance.
    """
    kept = sorted({column: i for i, column in enumerate(zip(*weights.rows, strict=True))}.values())
    if len(kept) <= len(weights.rows) + 1:
        return None
    merged = (
        weights if len(kept) == weights.size else Weights([[row[i] for i in kept] for row in weights.rows], len(kept))
    )
    largest, best = 1 / ceiling, None
    terms = [(Fraction(sum(map(abs, term.direction)), term.outside), term) for term in _terms(merged)]
    for bound, term in sorted(terms, key=lambda pair: pair[0], reverse=True):
        if bound <= largest:
            break
        length, inside = _distance_to_edges(term)
        if length > largest * term.outside:
            largest, best = length / term.outside, (term, inside)
    return None if best is None else Sine(1 / largest, *_witnesses(*best, kept, weights.size))


def _terms(weights: Weights) -> Iterator[Term]:
    kernel, dimension = fmpz_mat([*weights.rows, (1,) * weights.size]).nullspace()
    columns = [list(map(int, column[:dimension])) for column in kernel.tolist()]
    for vertex in weights.vertices:
        order = sorted(range(weights.size), key=lambda i: vertex[i] > 0)
        zeros = vertex.count(0)
        reduced, _, _ = fmpz_mat([columns[i] for i in order]).transpose().rref()
        lines = _minimal_lines([list(map(int, row)) for row in reduced.tolist()], zeros)
        directions = lines + [[-entry for entry in line] for line in lines]
        depths = [-2 * sum([entry for entry in direction[:zeros] if entry < 0]) for direction in directions]
        edges = [direction for direction, depth in zip(directions, depths, strict=True) if not depth]
        for direction, depth in zip(directions, depths, strict=True):
            if depth:
                yield Term(vertex, order, edges, direction, depth)


def _minimal_lines(basis: list[list[int]], zeros: int) -> list[list[int]]:
    """Return the directions of minimal support in the first `zeros` coordinates, from a reduced echelon basis."""
    if zeros == len(basis):
        return basis
    columns = [column for column in zip(*(row[:zeros] for row in basis), strict=True) if sum(map(bool, column)) > 1]
    if not columns:
        return basis
    size = len(basis)
    graph = [[int(i == j) for j in range(size)] + list(row) for i, row in enumerate(zip(*columns, strict=True))]
    return [list(primitive(combine(circuit[:size], basis))) for circuit in circuits(graph)]


def _distance_to_edges(term: Term) -> tuple[Fraction, Vector]:
    """Solve the dual program, max s·u over |s| ≤ 1 with s·edge ≤ 0. Its multipliers give the nearest point."""
    if not term.edges:
        return Fraction(sum(map(abs, term.direction))), (Fraction(0),) * len(term.order)
    cone = term.edges, [0] * len(term.edges)
    solution = LinearProgram(term.direction, at_most=cone, bounds=(-1, 1), maximize=True).solve()
    return solution.value, combine(solution.duals, term.edges)


def _witnesses(term: Term, inside: Vector, kept: list[int], size: int) -> tuple[Vector, Vector]:
    """Step from the vertex along the direction and its nearest point, until a positive coordinate reaches 0."""
    start = [Fraction(term.vertex[i], sum(term.vertex)) for i in term.order]
    moves = term.direction, inside
    limits = [-x / rate for move in moves for x, rate in zip(start, move, strict=True) if x and rate < 0]
    step = min(limits, default=Fraction(1, term.outside))
    point, nearest = [Fraction(0)] * size, [Fraction(0)] * size
    for i, x, out, back in zip(term.order, start, *moves, strict=True):
        point[kept[i]], nearest[kept[i]] = x + step * out, x + step * back
    return tuple(point), tuple(nearest)
