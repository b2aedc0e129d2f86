"""The norm on W (Kosoy, section 5.1): the largest of the quotient norms of the operators F_xθ."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import Matrix, VectorLike, vector
from exactbandits.geometry.norms import Norm, leads_positive
from exactbandits.geometry.screening import doubles
from exactbandits.parallel.progress import progress

_FEW_FUNCTIONALS = 5000


class Peak(NamedTuple):
    """The largest norm in a list of vectors, with the position of the vector and of the part that measures it."""

    value: Fraction
    position: int
    part: int


class MaxNorm:
    """The largest of several norms. Its ball is the intersection of theirs, and its dual ball the hull of theirs."""

    def __init__(self, parts: Iterable[Norm], dimension: int) -> None:
        self.parts, self.dimension = tuple(parts), dimension

    @cached_property
    def functionals(self) -> Matrix | None:
        """Rows such that the norm is max |row·w|, or None where they are too many to list."""
        if not all(part.has_few_functionals for part in self.parts):
            return None
        rows = tuple(dict.fromkeys(row for part in self.parts for row in part.functionals))
        if 0 < self.dimension <= 3:
            return tuple(filter(leads_positive, Norm(rows, self.dimension, by_points=True).ball.vertices))
        return rows if len(rows) <= _FEW_FUNCTIONALS else None

    def __call__(self, w: VectorLike) -> Fraction:
        entries = vector(w, "the vector of W", self.dimension)
        return self.longest((entries,)).value if self._listed is None else self._listed(entries)

    def longest(self, vectors: Matrix) -> Peak:
        """Return the largest norm among the vectors. Each part has only to beat the parts before it."""
        rounded, best = doubles(vectors, self.dimension), Peak(ZERO, 0, 0)
        for k, part in enumerate(progress(self.parts, "norms")):
            if (found := part.longest(vectors, rounded, best.value)) is not None:
                best = Peak(*found, k)
        return best

    @cached_property
    def _listed(self) -> Norm | None:
        return None if self.functionals is None else Norm(self.functionals, self.dimension, by_points=False)
