"""Evidence for R: corners whose absolute hull holds every image F(x, θ, v), and short preimages of the corners."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import fmpz_mat

from exactbandits.arithmetic.matrices import (
    ONE,
    over_common_denominator,
    row_reduce,
    scale,
    subtract,
    to_fmpq_mat,
    transpose,
)
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.certificates.envelope import sparse
from exactbandits.certificates.weights import Weighted
from exactbandits.geometry.integer_arrays import Indices
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.lp.program import LinearProgram

# In more dimensions most images are corners, and their hull is costly.
_LARGEST_HULL_DIMENSION = 4


def radius_evidence(sets: Sequence[Sequence[Weighted]], radius: Fraction) -> dict[str, object]:
    images: dict[Vector, tuple[int, int, int]] = {}
    for h, row in enumerate(sets):
        for x, credal in enumerate(row):
            for i, image in enumerate(transpose(credal.rows)):
                if any(image):
                    images.setdefault(max(image, scale(-1, image)), (h, x, i))
    corners = _corners(list(images))
    inner = list(images.keys() - set(corners))
    hull = _Cover(sorted(inner), ONE, searching=False).bases(tuple(corners)) if inner else []

    cover, attained = _Cover(corners, radius, searching=True), None
    preimages: list[list[list[list[int]]]] = []
    for h, row in enumerate(sets):
        preimages.append([])
        for x, credal in enumerate(row):
            preimages[h].append(cover.bases(transpose(credal.rows)) if corners else [[]])
            if attained is None and cover.tight:
                corner, functional = cover.tight
                origin = images[corner]
                sign = 1 if transpose(sets[origin[0]][origin[1]].rows)[origin[2]] == corner else -1
                attained = {"image": origin, "operator": (h, x), "functional": sparse(scale(sign, functional))}
    attained = attained or {"image": (0, 0, 0), "operator": (0, 0), "functional": {}}  # W = {0}, and R = 0
    return {"attained": attained, "corners": [images[w] for w in corners], "hull": hull, "preimages": preimages}


def _corners(images: list[Vector]) -> list[Vector]:
    if not images or len(images[0]) > _LARGEST_HULL_DIMENSION:
        return images
    vertices = set(Polyhedron.from_generators(images + [scale(-1, w) for w in images]).vertices)
    return [w for w in images if w in vertices]


class _Cover:
    """Finds bases of generators, in one of which each target has coordinates of ℓ1 norm at most the radius.

    While `searching`, a basis serves other targets only with room to spare, so that a target whose least norm is the
    radius gets a program of its own. `tight` is then that target, with the functional that proves it.
    """

    def __init__(self, targets: Sequence[Vector], radius: Fraction, searching: bool) -> None:
        self.targets, self.radius, self.searching = targets, radius, searching
        self.tight: tuple[Vector, Vector] | None = None
        cleared = [over_common_denominator(target) for target in targets]
        self._entries = np.array([entries for entries, _ in cleared], dtype=object)
        self._denominators = np.array([denominator for _, denominator in cleared], dtype=object)

    def bases(self, generators: Matrix) -> list[list[int]]:
        found, left = [], np.arange(len(self.targets))
        while len(left):
            found.append(self._best_basis(generators, self.targets[left[0]]))
            left = self._unserved([generators[j] for j in found[-1]], left[1:])
        return found

    def _best_basis(self, generators: Matrix, target: Vector) -> list[int]:
        """The support of a shortest representation, completed by the longest generators that are independent of it."""
        m = len(generators)
        rows = [(*row, *scale(-1, row)) for row in transpose(generators)]
        best = LinearProgram([1] * 2 * m, equal=(rows, target)).solve()
        if self.searching and best.value == self.radius:
            self.searching, self.tight = False, (target, best.duals)
        used = subtract(best.point[:m], best.point[m:])
        order = sorted(range(m), key=lambda j: (not used[j], -max(map(abs, generators[j]))))
        _, pivots = row_reduce(transpose([generators[j] for j in order]), m)
        return sorted(order[k] for k in pivots)

    def _unserved(self, basis: Sequence[Vector], left: Indices) -> Indices:
        if not len(left):
            return left
        inverse, denominator = to_fmpq_mat(basis).inv().numer_denom()
        coordinates = fmpz_mat(self._entries[left].tolist()) * inverse
        lengths = np.array([int(sum(map(abs, row))) for row in coordinates.tolist()], dtype=object)
        room = self._denominators[left] * (int(denominator) * self.radius.numerator) - lengths * self.radius.denominator
        return left[np.flatnonzero(room < int(self.searching))]
