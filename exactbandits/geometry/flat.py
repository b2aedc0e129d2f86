"""Flats: the nonempty affine subspaces of Qⁿ."""

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import dot, fractions, subtract
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, VectorLike, matrix, vector
from exactbandits.geometry.integer_rows import null_space, read_rows, require_same_space
from exactbandits.geometry.subspace import Subspace


class Flat:
    """The set point + directions. == and hash compare the sets, whichever point was given.

    >>> line = Flat.from_equations([[-1, 1, 1]])  # x + y = 1
    >>> line == Flat.through([[1, 0], [0, 1]]), ["1/2", "1/2"] in line
    (True, True)
    """

    def __init__(self, point: VectorLike, directions: Subspace) -> None:
        if not isinstance(directions, Subspace):
            raise BadInput("the directions of a flat must be a Subspace. Make one with Subspace.span(vectors).")
        self.point = vector(point, "the point", directions.ambient)
        self.directions = directions

    @classmethod
    def from_equations(cls, rows: MatrixLike, ambient: int | None = None) -> "Flat":
        """The solutions of b + a·x = 0 for each row [b, a…]. Raises BadInput if there are none."""
        ambient, (equations,) = read_rows(ambient, 1, equations=rows)
        solutions = null_space([row for row, _ in equations], ambient + 1)
        if not solutions or not solutions[0][0]:
            raise BadInput("the equations contradict each other, and a flat cannot be empty.")
        (scale, *point), *directions = solutions
        return cls(fractions(point, scale), Subspace(ambient, tuple(row[1:] for row in directions)))

    @classmethod
    def through(cls, points: MatrixLike) -> "Flat":
        """The affine hull of the points."""
        rows = matrix(points, "points")
        if not rows:
            raise BadInput("there are no points, and a flat cannot be empty.")
        return cls(rows[0], Subspace.span([subtract(row, rows[0]) for row in rows]))

    @property
    def ambient(self) -> int:
        return self.directions.ambient

    @property
    def dimension(self) -> int:
        return self.directions.dimension

    @cached_property
    def equations(self) -> Matrix:
        """Independent rows [b, a…] with b + a·x = 0 on the flat, the a's in reduced echelon form."""
        return tuple((-dot(row, self.point), *row) for row in self.directions.equations)

    def __contains__(self, point: VectorLike) -> bool:
        return subtract(vector(point, "the point", self.ambient), self.point) in self.directions

    def __le__(self, other: "Flat") -> bool:
        if not isinstance(other, Flat):
            return NotImplemented
        return self.directions <= other.directions and self.point in other

    def meets(self, other: "Flat") -> bool:
        both = self.directions + other.directions
        return subtract(self.point, other.point) in both

    def __and__(self, other: "Flat") -> "Flat":
        """The intersection. Raises BadInput if it is empty, which `meets` tells beforehand."""
        if not isinstance(other, Flat):
            return NotImplemented
        require_same_space(self.ambient, other.ambient)
        return Flat.from_equations(self.equations + other.equations, self.ambient)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Flat) and (self.ambient, self.equations) == (other.ambient, other.equations)

    def __hash__(self) -> int:
        return hash((self.ambient, self.equations))

    def __repr__(self) -> str:
        return f"<Flat of dimension {self.dimension} in Q^{self.ambient}>"
