"""Evidence for sines: an anchor in the slice for every circuit outside it, and one circuit that can have no better."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from exactbandits.arithmetic.matrices import kernel, over_common_denominator, primitive, rank, subtract
from exactbandits.arithmetic.numbers import Vector
from exactbandits.certificates.envelope import sparse
from exactbandits.certificates.weights import Weighted
from exactbandits.geometry.circuits import circuits
from exactbandits.geometry.integer_arrays import Integers

_LARGEST_GUESS = 10**100


class SineEvidence:
    """Covers slices whose sines are at least `sine`, and on the way finds the point that attains it.

    Until it is found, an anchor serves other circuits only with room to spare, so that the tight one gets a program.
    """

    def __init__(self, sine: Fraction) -> None:
        self.sine = sine
        self.attained: dict[str, object] | None = None

    def cover(self, credal: Weighted) -> dict[str, object]:
        outside = _outside_circuits(credal)
        if not outside:
            return {"anchors": [], "choices": []}
        exact = np.array(outside, dtype=object)
        masses, lengths = exact.sum(axis=1), abs(exact).sum(axis=1)
        shapes, shares = (exact / lengths[:, None]).astype(float), (masses / lengths).astype(float)
        anchors: list[dict[str, object]] = []
        choices = np.zeros(len(outside), int)
        left = np.argsort(-shares, kind="stable")  # the nearest circuits have the fewest anchors to choose from
        while len(left):
            first, left = left[0], left[1:]
            anchor, u = self._anchor(credal, tuple(Fraction(x, masses[first]) for x in outside[first]))
            guess = np.array([float(max(min(x, _LARGEST_GUESS), -_LARGEST_GUESS)) for x in u])
            far = abs(shapes[left] - shares[left, None] * guess).sum(axis=1)
            likely = left[float(self.sine) * far <= 1 - shares[left] + 1e-9]
            served = likely[self._serves(u, exact[likely], masses[likely], lengths[likely])]
            choices[first] = choices[served] = len(anchors)
            anchors.append(anchor)
            left = left[~np.isin(left, served)]
        return {"anchors": anchors, "choices": choices.tolist()}

    def _anchor(self, credal: Weighted, circuit: Vector) -> tuple[dict[str, object], Vector]:
        nearest = credal.approach(circuit)
        if self._searching and self.sine * nearest.distance == sum(map(abs, circuit)) - 1:
            f = nearest.functional
            self.attained = {"weights": sparse(circuit), "functional": f, "multipliers": credal.floor(f)}
        signed = subtract(circuit, nearest.difference)
        return {
            "weights": sparse(nearest.weights),
            "signed": None if signed == nearest.weights else sparse(signed),
        }, signed

    def _serves(self, u: Vector, exact: Integers, masses: Integers, lengths: Integers) -> NDArray[np.bool_]:
        entries, denominator = over_common_denominator(u)
        far = abs(exact * denominator - masses[:, None] * np.array(entries, dtype=object)).sum(axis=1)
        room = (lengths - masses) * (denominator * self.sine.denominator) - far * self.sine.numerator
        return np.array(room >= int(self._searching), dtype=bool)

    @property
    def _searching(self) -> bool:
        return self.attained is None and self.sine < 1


def _outside_circuits(credal: Weighted) -> list[tuple[int, ...]]:
    """The circuits with a positive sum and a negative entry, in the order of their supports."""
    if rank(credal.rows) == credal.outcomes.ambient - 1:
        return []  # the flat is one point, and the checker asks for nothing
    every = circuits([primitive(row) for row in kernel(credal.rows, credal.count)])
    found = (c if sum(c) > 0 else tuple(-x for x in c) for c in every)
    outside = [c for c in found if sum(c) and min(c) < 0]
    return sorted(outside, key=lambda c: [j for j, x in enumerate(c) if x])
