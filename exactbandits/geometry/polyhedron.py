"""Convex polyhedra, by inequalities and by generators.

A polyhedron P is handled as the closed cone over P × {1}. A point is then an integer row (t·x, t) with t > 0, a
direction is (x, 0), and a constraint b + a·x ≥ 0 is (a, b). Generators and constraints describe dual cones, so one
routine converts either way. The extra coordinate comes last so that it is never a pivot of the lines or equations.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from exactbandits.arithmetic import numbers
from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput, LimitReached, require_within
from exactbandits.arithmetic.matrices import (
    ONE,
    ZERO,
    coprime,
    identity,
    in_rows,
    over_common_denominator,
    primitive,
    zeros,
)
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, VectorLike, vector
from exactbandits.arithmetic.real import Real, sqrt
from exactbandits.geometry.double_description import Cone, extreme_rays
from exactbandits.geometry.extreme_points import extreme_points, steps_for_programs
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.image import Image
from exactbandits.geometry.integer_rows import (
    MAX_AMBIENT,
    Row,
    Scaled,
    echelon,
    null_space,
    read_rows,
    require_same_space,
    residue,
)
from exactbandits.geometry.listing import sorted_points, sorted_rows, whole_rows
from exactbandits.geometry.subspace import Subspace
from exactbandits.geometry.volume import squared_volume, squared_width, volume

if TYPE_CHECKING:
    from exactbandits.lp.solution import Solution


class _Rows(NamedTuple):
    """Points and rays with lines, or inequalities with equations."""

    one_sided: list[Row]
    two_sided: Sequence[Row]


class Polyhedron:
    """A convex polyhedron in Qⁿ, made by `from_inequalities` or `from_generators`.

    It may be empty, unbounded or of lower dimension, and may contain lines. Both minimal descriptions are computed
    when first read, and depend only on the set. == and <= compare the sets.

    >>> triangle = Polyhedron.from_inequalities([[0, 1, 0], [0, 0, 1], [1, -1, -1], [5, -1, 0]])
    >>> len(triangle.vertices), len(triangle.facets), triangle.volume()
    (3, 3, Fraction(1, 2))
    """

    def __init__(self, ambient: int, given: _Rows, by_generators: bool) -> None:
        self.ambient = ambient
        self._given = given
        self._by_generators = by_generators

    @classmethod
    def from_inequalities(
        cls, rows: MatrixLike, equations: MatrixLike = (), ambient: int | None = None
    ) -> "Polyhedron":
        """The points with b + a·x ≥ 0 for each row [b, a…], and b + a·x = 0 for each of the equations."""
        ambient, (signed, vanishing) = read_rows(ambient, 1, inequalities=rows, equations=equations)
        inequalities = [(0,) * ambient + (1,), *_constraint_rows(signed)]
        return cls(ambient, _Rows(inequalities, _constraint_rows(vanishing)), by_generators=False)

    @classmethod
    def from_generators(
        cls, vertices: MatrixLike, rays: MatrixLike = (), lines: MatrixLike = (), ambient: int | None = None
    ) -> "Polyhedron":
        """conv(vertices) + cone(rays) + span(lines). Any of them may be redundant. Without vertices it is empty."""
        ambient, (points, *directions) = read_rows(ambient, vertices=vertices, rays=rays, lines=lines)
        if not points:
            return cls(ambient, _Rows([], []), by_generators=True)
        one_sided, two_sided = ([coprime((*row, 0)) for row, _ in group] for group in directions)
        return cls(ambient, _Rows([(*row, t) for row, t in points] + one_sided, two_sided), by_generators=True)

    @cached_property
    def vertices(self) -> Matrix:
        """The vertices or, where there are lines, one point of each minimal face."""
        return sorted_points(self._generators.one_sided if self._by_generators else self._other.table)

    @cached_property
    def rays(self) -> Matrix:
        """The extreme directions, apart from the lines, as coprime integers."""
        return sorted_rows([row[:-1] for row in self._generators.one_sided if not row[-1]])

    @cached_property
    def lines(self) -> Matrix:
        """A basis of the directions in which the polyhedron is unbounded both ways, as coprime integers."""
        return whole_rows([row[:-1] for row in self._generators.two_sided])

    @cached_property
    def facets(self) -> Matrix:
        """A row [b, a…] of coprime integers for each facet b + a·x ≥ 0. The empty set has the one row −1 ≥ 0."""
        if self.is_empty:
            return whole_rows([(-1,) + (0,) * self.ambient])
        table = self._other.table
        if self._by_generators and not isinstance(table, list) and self.is_bounded and self.dimension:
            return sorted_rows(np.roll(table, 1, axis=1))
        return sorted_rows(_constant_first(self._facets))

    @cached_property
    def equations(self) -> Matrix:
        """Independent rows [b, a…] of coprime integers, such that b + a·x = 0 defines the affine hull."""
        return () if self.is_empty else whole_rows(_constant_first(self._equations))

    @cached_property
    def is_empty(self) -> bool:
        return not any(row[-1] for row in (self._given.one_sided if self._by_generators else self._other.rays))

    @property
    def is_bounded(self) -> bool:
        points_and_rays, lines = self._some_generators
        return all(row[-1] or not any(row) for row in (*points_and_rays, *lines))

    @property
    def dimension(self) -> int:
        """The dimension of the affine hull, and −1 for the empty set."""
        return -1 if self.is_empty else self.ambient - len(self._equations)

    @property
    def as_image(self) -> Image:
        """The description that was given, since the other may be exponentially larger."""
        size, (one_sided, two_sided) = self.ambient, self._given
        if not self._by_generators:
            equations, inequalities = _constant_first(two_sided), _constant_first(one_sided)
            return Image(zeros(size), identity(size), equations=equations, inequalities=inequalities)
        rows = [*one_sided, *two_sided, *([-x for x in row] for row in two_sided)]
        weights_sum_to_one = (-1, *(row[-1] for row in rows))
        return Image(zeros(size), [row[:-1] for row in rows], nonnegative=True, equations=[weights_sum_to_one])

    def image(self, matrix: MatrixLike, offset: VectorLike | None = None) -> "Polyhedron":
        """The set of all matrix·x + offset."""
        rows = numbers.matrix(matrix, "the matrix", self.ambient)
        require_within("the dimension of the image", len(rows), MAX_AMBIENT)
        shift = vector([0] * len(rows) if offset is None else offset, "the offset", len(rows))
        entries, scale = over_common_denominator([x for row, b in zip(rows, shift, strict=True) for x in (*row, b)])
        mapping = in_rows(entries, self.ambient + 1)
        images = [
            [coprime([*(sum(map(mul, a, row)) for a in mapping), scale * row[-1]]) for row in part]
            for part in self._some_generators
        ]
        return Polyhedron(len(rows), _Rows(*images), by_generators=True)

    def volume(self) -> Fraction | float:
        """The volume in the ambient space: 0 for a lower dimension, and otherwise math.inf if unbounded."""
        if self.dimension < self.ambient:
            return ZERO
        return volume(self._generators.one_sided, self._facets) if self.is_bounded else math.inf

    def relative_volume(self) -> Real | float:
        """The Euclidean volume inside the affine hull: 1 for a point, 0 for the empty set, math.inf if unbounded."""
        if self.is_empty:
            return Real(0)
        return sqrt(squared_volume(self._generators.one_sided, self._facets)) if self.is_bounded else math.inf

    def width(self) -> Real | float:
        """The least Euclidean distance between two parallel hyperplanes that enclose it, or math.inf if none do."""
        if self.is_empty:
            raise BadInput("the polyhedron is empty, so it has no width.")
        squared = squared_width(*self._generators) if self.dimension == self.ambient else ZERO
        return math.inf if squared is None else sqrt(squared)

    def minimize(self, objective: VectorLike) -> "Solution":
        """Minimise objective·x. The duals refer to the program's own rows, which may be redundant."""
        from exactbandits.lp.program import LinearProgram  # enumeration alone should not pay for loading a solver

        at_least, equal = (([row[:-1] for row in part], [-row[-1] for row in part]) for part in self._some_constraints)
        cost = vector(objective, "the objective", self.ambient)
        return LinearProgram(cost, at_least=at_least, equal=equal, bounds=(None, None)).solve()

    def __contains__(self, point: VectorLike) -> bool:
        return self._holds(_Rows([primitive((*vector(point, "the point", self.ambient), ONE))], []))

    def __and__(self, other: "Polyhedron | Flat | Subspace") -> "Polyhedron":
        if isinstance(other, Polyhedron):
            added = other._some_constraints
        elif isinstance(other, Flat):
            added = _Rows([], _constraint_rows(list(map(over_common_denominator, other.equations))))
        elif isinstance(other, Subspace):
            added = _Rows([], [(*row, 0) for row in other.integer_equations])
        else:
            return NotImplemented
        require_same_space(self.ambient, other.ambient)
        own = self._some_constraints
        both = _Rows([*own.one_sided, *added.one_sided], [*own.two_sided, *added.two_sided])
        return Polyhedron(self.ambient, both, by_generators=False)

    __rand__ = __and__

    def __le__(self, other: "Polyhedron") -> bool:
        if not isinstance(other, Polyhedron):
            return NotImplemented
        require_same_space(self.ambient, other.ambient)
        return other._holds(self._some_generators)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polyhedron) and self._canonical == other._canonical

    def __hash__(self) -> int:
        return hash(self._canonical)

    def __repr__(self) -> str:
        kind = "generators" if self._by_generators else "inequalities"
        return f"<Polyhedron in Q^{self.ambient}, given by {kind}>"

    @cached_property
    def _other(self) -> Cone:
        """The description that was not given."""
        return extreme_rays(self._given.one_sided, self.ambient + 1, self._given.two_sided)

    @cached_property
    def _generators(self) -> _Rows:
        """Minimal and canonical, but for their order."""
        if self.is_empty:
            return _Rows([], [])
        if self._by_generators and self.is_bounded and not self._has_few_facets():
            return _Rows(extreme_points(self._given.one_sided), ())
        other = self._other
        if not self._by_generators:
            return _Rows(other.rays, other.lines)
        lines = echelon([*self._given.two_sided, *other.equalities()])
        return _Rows([residue(other.cuts[k], lines) for k in other.facets()], lines)

    def _has_few_facets(self) -> bool:
        """List the facets of a hull of points, unless that takes longer than a linear program for each point would."""
        points, width = self._given.one_sided, self.ambient + 1
        if "_other" not in vars(self) and (patience := steps_for_programs(len(points), width)):
            try:
                self._other = extreme_rays(points, width, patience=patience)
            except LimitReached:
                return False
        return True

    @cached_property
    def _facets(self) -> list[Row]:
        """The cone's facets, except the one at infinity, which holds no point."""
        other = self._other
        if self._by_generators:
            points = sum(1 << k for k, row in enumerate(other.cuts) if row[-1])
            return [row for row, on in zip(other.rays, other.zeros, strict=True) if on & points]
        touched = 0
        for row, on in zip(other.rays, other.zeros, strict=True):
            if row[-1]:
                touched |= on
        return [residue(other.cuts[k], self._equations) for k in other.facets() if touched >> k & 1]

    @cached_property
    def _equations(self) -> Sequence[Row]:
        if not self._by_generators:
            return echelon([*self._given.two_sided, *self._other.equalities()])
        if "_other" in vars(self):
            return self._other.lines
        return null_space([*self._given.one_sided, *self._given.two_sided], self.ambient + 1)

    @property
    def _some_generators(self) -> _Rows:
        return self._given if self._by_generators else self._generators

    @property
    def _some_constraints(self) -> _Rows:
        return _Rows(self._other.rays, self._other.lines) if self._by_generators else self._given

    @cached_property
    def _canonical(self) -> tuple[int, frozenset[Row], tuple[Row, ...]]:
        return self.ambient, frozenset(self._generators.one_sided), tuple(self._generators.two_sided)

    def _holds(self, generators: _Rows) -> bool:
        own = self._some_constraints
        signed = (sum(map(mul, a, x)) for a in own.one_sided for x in generators.one_sided)
        pairs = ((own.two_sided, generators.one_sided), ([*own.one_sided, *own.two_sided], generators.two_sided))
        vanishing = (sum(map(mul, a, x)) for rows, vectors in pairs for a in rows for x in vectors)
        return all(value >= 0 for value in signed) and not any(vanishing)


def _constraint_rows(rows: Scaled) -> list[Row]:
    return [coprime((*row[1:], row[0])) for row, _ in rows]


def _constant_first(rows: Sequence[Row]) -> list[Row]:
    return [row[-1:] + row[:-1] for row in rows]
