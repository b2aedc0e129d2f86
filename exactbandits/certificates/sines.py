"""Evidence for sines: an anchor in the slice for every circuit outside it, and one circuit that can have no better."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from exactbandits.arithmetic.matrices import kernel, over_common_denominator, primitive, rank, subtract
from exactbandits.arithmetic.numbers import Vector
from exactbandits.certificates.envelope import sparse
from exactbandits.certificates.weights import Approach, Weighted
from exactbandits.geometry.circuits import circuits
from exactbandits.geometry.integer_arrays import Indices, Integers
from exactbandits.geometry.integer_rows import Row

_LARGEST_GUESS = 10**100
_BATCH = 64


class _Outside:
    """The circuits with a negative entry, exactly and as floats of ℓ1 norm 1, and the anchors chosen for them."""

    def __init__(self, rows: Sequence[Row], sine: Fraction) -> None:
        self.sine, self.exact = sine, np.array(rows, dtype=object)
        self.masses, self.lengths = self.exact.sum(axis=1), abs(self.exact).sum(axis=1)
        self.shapes = (self.exact / self.lengths[:, None]).astype(float)
        self.shares = (self.masses / self.lengths).astype(float)
        self.choices = np.full(len(rows), -1)

    @property
    def left(self) -> Indices:
        return np.flatnonzero(self.choices < 0)

    def offer_vertices(self, inside: Sequence[Row], strictly: bool) -> None:
        """Offer each circuit the nearest of each batch of nonnegative ones: that which overlaps it the most."""
        exact = np.array(inside, dtype=object)
        points = (exact / exact.sum(axis=1)[:, None]).astype(float).T
        supports = np.argsort(-self.shapes, axis=1)[:, : (self.shapes > 0).sum(axis=1).max()]
        parts = np.take_along_axis(self.shapes, supports, axis=1).clip(0)
        batches = -(-len(inside) // _BATCH)
        for start in range(batches):
            left, batch = self.left, points[:, start::batches]
            overlaps = np.zeros((len(left), batch.shape[1]))
            for columns, entries in zip(supports[left].T, parts[left].T, strict=True):
                overlaps += np.minimum(batch[columns] * self.shares[left, None], entries[:, None])
            likely = self._likely(left, 1 + self.shares[left] - 2 * overlaps.max(axis=1))
            nearest = start + batches * overlaps.argmax(axis=1)[likely]
            served = self._within_reach(left[likely], exact[nearest], strictly)
            self.choices[left[likely][served]] = nearest[served]

    def offer(self, anchor: Vector, choice: int, strictly: bool) -> None:
        entries, denominator = over_common_denominator(anchor)
        exact, left = np.array([entries], dtype=object), self.left
        support = np.flatnonzero(exact[0])
        largest = _LARGEST_GUESS * denominator
        guess = np.array([max(-largest, min(x, largest)) / denominator for x in entries if x])
        shapes = self.shapes[np.ix_(left, support)]
        distances = 1 + (abs(shapes - self.shares[left, None] * guess) - abs(shapes)).sum(axis=1)
        likely = left[self._likely(left, distances)]
        self.choices[likely[self._within_reach(likely, exact, strictly)]] = choice

    def _likely(self, which: Indices, distances: NDArray[np.float64]) -> NDArray[np.bool_]:
        return np.asarray(float(self.sine) * distances <= 1 - self.shares[which] + 1e-9)

    def _within_reach(self, which: Indices, anchors: Integers, strictly: bool) -> NDArray[np.bool_]:
        """The checker's inequality, for anchors that are still to be divided by their sums."""
        sums, masses = anchors.sum(axis=1), self.masses[which]
        far = abs(self.exact[which] * sums[:, None] - masses[:, None] * anchors).sum(axis=1)
        room = (self.lengths[which] - masses) * sums * self.sine.denominator - far * self.sine.numerator
        return np.asarray(room >= int(strictly), dtype=bool)


class SineEvidence:
    """Covers slices whose sines are at least `sine`, and on the way finds the point that attains it.

    Until it is found, an anchor serves other circuits only with room to spare, so that the tight one gets a program.
    """

    def __init__(self, sine: Fraction) -> None:
        self.sine = sine
        self.attained: dict[str, object] | None = None

    def cover(self, credal: Weighted) -> dict[str, object]:
        every = _circuits(credal)
        inside, rows = [c for c in every if min(c) >= 0], [c for c in every if min(c) < 0]
        if not rows:
            return {"anchors": [], "choices": []}
        outside = _Outside(rows, self.sine)
        outside.offer_vertices(inside, self._searching)
        anchors: list[dict[str, object]] = []
        # The nearest circuits have the least choice of anchor. Where anchors serve few, programs come in batches.
        order = np.argsort(-outside.shares, kind="stable")
        while batch := order[outside.choices[order] < 0][: 1 + len(anchors) // 4].tolist():
            targets = [tuple(Fraction(x, outside.masses[i]) for x in rows[i]) for i in batch]
            for i, nearest in zip(batch, credal.approach_points(targets), strict=True):
                if outside.choices[i] < 0:
                    anchor, signed = self._anchor(credal, nearest)
                    outside.choices[i] = choice = len(inside) + len(anchors)
                    outside.offer(signed, choice, self._searching)
                    anchors.append(anchor)
        return {"anchors": anchors, "choices": outside.choices.tolist()}

    def _anchor(self, credal: Weighted, nearest: Approach) -> tuple[dict[str, object], Vector]:
        circuit = nearest.target
        if self._searching and self.sine * nearest.distance == sum(map(abs, circuit)) - 1:
            f = nearest.functional
            self.attained = {"weights": sparse(circuit), "functional": f, "multipliers": credal.floor(f)}
        signed = subtract(circuit, nearest.difference)
        written = None if signed == nearest.weights else sparse(signed)
        return {"weights": sparse(nearest.weights), "signed": written}, signed

    @property
    def _searching(self) -> bool:
        return self.attained is None and self.sine < 1


def _circuits(credal: Weighted) -> list[Row]:
    """The circuits with a positive sum, in the order of their supports."""
    if rank(credal.rows) == credal.outcomes.ambient - 1:
        return []  # the flat is one point, and the checker asks for nothing
    every = circuits([primitive(row) for row in kernel(credal.rows, credal.count)])
    found = [c if sum(c) > 0 else tuple(-x for x in c) for c in every if sum(c)]
    return sorted(found, key=lambda c: [j for j, x in enumerate(c) if x])
