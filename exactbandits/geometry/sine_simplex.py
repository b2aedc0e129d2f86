"""The sine of a slice of the simplex, from the slice's vertices.

At a vertex whose zero coordinates are Z, a direction −w of the flat is 2·Σ_Z w⁺ away from the simplex's tangent cone.
That is linear until some coordinate in Z changes sign, so the worst w is one of minimal support in Z. Each gives a
term, min ‖w + c·edges‖₁ over c ≥ 0, divided by 2·Σ_Z w⁺. The sine is 1 over the largest term. Any c bounds a term
from above, so after a guess of c few terms need a linear program. docs/mathematics.md has the proof.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.matrices import combine, fractions, primitive, subtract, zeros
from exactbandits.arithmetic.numbers import Vector, vector
from exactbandits.geometry.corners import Corner, corners
from exactbandits.geometry.descent import guess_multipliers
from exactbandits.geometry.screening import Doubles, below, products
from exactbandits.geometry.sine import Sine
from exactbandits.geometry.weights import Weights
from exactbandits.lp.program import LinearProgram
from exactbandits.parallel.progress import progress

MAX_SINE_TERMS = 5_000_000

_BATCH_ENTRIES = 200_000
_WORTH_GUESSING = 6


class Term(NamedTuple):
    """The direction w at this position of the corner, with ‖w‖₁ and 2·Σ_Z w⁺."""

    corner: Corner
    position: int
    length: int
    depth: int


def simplex_sine(weights: Weights, ceiling: Fraction) -> Sine | None:
    """Return the sine if it is below the ceiling, which is at most 1.

    Outcomes that the equations cannot tell apart are merged first, which changes neither distance.
    """
    kept = sorted({column: i for i, column in enumerate(zip(*weights.rows, strict=True))}.values())
    if len(kept) <= len(weights.rows) + 1:
        return None
    size = weights.size
    if len(kept) < size:
        weights = Weights([[row[i] for i in kept] for row in weights.rows], len(kept))
    search, terms = _Search(1 / ceiling), len(weights.vertices) * weights.dimension
    for corner in progress(corners(weights), "sine, by vertex", len(weights.vertices)):
        terms += len(corner.rows) - weights.dimension
        require_within("the number of directions that the sine must examine", terms, MAX_SINE_TERMS)
        search.add(corner)
    search.finish()
    return None if search.best is None else Sine(1 / search.largest, *_witnesses(*search.best, kept, size))


class _Search:
    """Finds the largest term. Terms that c = 0 does not settle wait in batches of one shape."""

    def __init__(self, floor: Fraction) -> None:
        self.largest = floor
        self.best: tuple[Term, Vector] | None = None
        self._waiting: defaultdict[tuple[int, int], list[Term]] = defaultdict(list)
        self._tight: deque[Sequence[int]] = deque(maxlen=16)

    def add(self, corner: Corner) -> None:
        numerator, denominator = self.largest.as_integer_ratio()
        width, shape = corner.width, (corner.edge_count, len(corner.rows[0]))
        batch = self._waiting[shape]
        for position, w in enumerate(progress(corner.rows, "directions")):
            length = sum(map(abs, w))
            depth = 2 * w[0] if width == 1 else sum(w[:width]) + sum(map(abs, w[:width]))
            if length * denominator > depth * numerator:
                batch.append(Term(corner, position, length, depth))
                if len(batch) * shape[0] * shape[1] > _BATCH_ENTRIES:
                    self._settle(batch)

    def finish(self) -> None:
        for batch in self._waiting.values():
            self._settle(batch)

    def _settle(self, batch: list[Term]) -> None:
        if len(batch) >= _WORTH_GUESSING and batch[0].corner.edge_count:
            bounds = _upper_bounds(batch, below(self.largest))
            live = np.argsort(-bounds)
            while len(live := live[~(bounds[live] < below(self.largest))]):
                self._solve(batch[live[0]])
                live = live[1:]
        else:
            for term in sorted(batch, key=lambda term: Fraction(term.depth, term.length)):
                if term.length > self.largest * term.depth:
                    self._solve(term)
        batch.clear()

    def _solve(self, term: Term) -> None:
        """Solve the dual program, max s·w over |s| ≤ 1 with s·edge ≥ 0. Its multipliers are −c."""
        corner, allowed = term.corner, self.largest * term.depth
        w = corner.direction(term.position)
        if any(_is_bound(known, allowed, w, corner.vertex) for known in self._tight):
            return
        cone = corner.rows[: corner.edge_count], [0] * corner.edge_count
        solution = LinearProgram(corner.rows[term.position], at_least=cone, bounds=(-1, 1), maximize=True).solve()
        if solution.value < allowed:
            return
        used = [j for j, dual in enumerate(solution.duals) if dual]
        shortest = combine([1, *(-solution.duals[j] for j in used)], [w, *map(corner.direction, used)])
        self._tight.appendleft(primitive(shortest))
        if solution.value > allowed:
            self.largest, self.best = solution.value / term.depth, (term, shortest)


def _is_bound(known: Sequence[int], allowed: Fraction, w: Sequence[int], vertex: Sequence[int]) -> bool:
    """Whether a known vector, scaled to the allowed length, is w + c·edges: at least w on Z. Neighbours often tie."""
    factor = sum(map(abs, known)) * allowed.denominator
    return all(q or x * allowed.numerator >= entry * factor for x, entry, q in zip(known, w, vertex, strict=True))


def _upper_bounds(batch: list[Term], floor: float) -> Doubles:
    """Prove a bound on each term. Rows are scaled to length 1, so whatever underflows is far inside the radius."""
    rows: list[Sequence[int]] = []
    places, previous, start, count = [], None, 0, batch[0].corner.edge_count
    for corner, position, _, _ in batch:
        if corner is not previous:
            previous, start = corner, len(rows)
            rows += corner.rows[:count]
        if position >= count:
            rows.append(corner.rows[position])
        places.append((start, start + position if position < count else len(rows) - 1))
    lengths = [sum(map(abs, row)) for row in rows]
    unit = np.array([[x / length for x in row] for row, length in zip(rows, lengths, strict=True)])
    first, own = np.array(places).T
    edges, starts = unit[first[:, None] + np.arange(count)], unit[own]
    depths = np.array([term.depth / term.length for term in batch])
    multipliers = np.insert(guess_multipliers(starts, edges, depths * floor * 0.999), 0, 1, axis=1)
    middle, radius = products(multipliers[:, None], np.concatenate([starts[:, None], edges], axis=1).swapaxes(1, 2))
    return np.asarray((np.abs(middle) + radius).sum(axis=(1, 2)) / np.where(depths > 2.0**-300, depths, np.nan))


def _witnesses(term: Term, shortest: Vector, kept: list[int], size: int) -> tuple[Vector, Vector]:
    """Step from the vertex along −w and along its nearest point c·edges, until a positive coordinate reaches 0."""
    vertex, w = term.corner.vertex, vector(term.corner.direction(term.position))
    start, falls = fractions(vertex, sum(vertex)), (w, subtract(w, shortest))
    limits = [x / rate for fall in falls for x, rate in zip(start, fall, strict=True) if x and rate > 0]
    step = min(limits, default=Fraction(1, term.depth))
    point, nearest = list(zeros(size)), list(zeros(size))
    for i, x, outward, inward in zip(kept, start, *falls, strict=True):
        point[i], nearest[i] = x - step * outward, x - step * inward
    return tuple(point), tuple(nearest)
