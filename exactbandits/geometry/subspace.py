"""Linear subspaces of Qⁿ."""

from dataclasses import dataclass
from operator import mul

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.matrices import apply, combine, fractions, inverse, multiply, primitive, transpose, zeros
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, Vector, VectorLike, vector
from exactbandits.geometry.circuits import circuit_array
from exactbandits.geometry.integer_rows import (
    Row,
    echelon,
    null_space,
    pivot,
    read_rows,
    require_same_space,
)
from exactbandits.geometry.listing import sorted_rows


@dataclass(frozen=True, repr=False)
class Subspace:
    """A linear subspace, made by `span` or `kernel`. Its form is canonical, so == and hash compare the sets.

    >>> plane = Subspace.kernel([[1, 1, 1]])
    >>> plane.dimension, [1, -1, 0] in plane
    (2, True)
    >>> plane & Subspace.kernel([[0, 0, 1]]) == Subspace.span([[-2, 2, 0]])
    True
    """

    ambient: int
    integer_basis: tuple[Row, ...]

    @classmethod
    def span(cls, vectors: MatrixLike, ambient: int | None = None) -> "Subspace":
        ambient, (rows,) = read_rows(ambient, vectors=vectors)
        return cls(ambient, echelon([row for row, _ in rows]))

    @classmethod
    def kernel(cls, rows: MatrixLike, ambient: int | None = None) -> "Subspace":
        """The vectors x with row·x = 0 for every row."""
        ambient, (equations,) = read_rows(ambient, equations=rows)
        return cls(ambient, null_space([row for row, _ in equations], ambient))

    @property
    def dimension(self) -> int:
        return len(self.integer_basis)

    @cached_property
    def integer_equations(self) -> tuple[Row, ...]:
        return null_space(self.integer_basis, self.ambient)

    @cached_property
    def basis(self) -> Matrix:
        """The basis in reduced echelon form."""
        return tuple(fractions(row, row[pivot(row)]) for row in self.integer_basis)

    @cached_property
    def equations(self) -> Matrix:
        """Independent rows whose kernel this is, in reduced echelon form."""
        return self.orthogonal_complement().basis

    @cached_property
    def support(self) -> tuple[int, ...]:
        """The coordinates that do not vanish on the whole subspace."""
        return tuple(j for j, column in enumerate(zip(*self.integer_basis, strict=True)) if any(column))

    def orthogonal_complement(self) -> "Subspace":
        return Subspace(self.ambient, self.integer_equations)

    def project(self, point: VectorLike) -> Vector:
        """The nearest vector of the subspace in the Euclidean norm."""
        point = vector(point, "the point", self.ambient)
        if not self.dimension:
            return zeros(self.ambient)
        return combine(apply(self._inverse_gram, apply(self.basis, point)), self.basis)

    @cached_property
    def _inverse_gram(self) -> Matrix:
        return inverse(multiply(self.basis, transpose(self.basis)))

    def circuits(self) -> Matrix:
        """One nonzero vector for each minimal support, as coprime integers whose first nonzero one is positive.

        Scaled to length 1 and taken with both signs, they are the vertices of the subspace's section of the ℓ1 ball.
        """
        return sorted_rows(circuit_array(self.integer_basis))

    def __contains__(self, point: VectorLike) -> bool:
        return self._holds(primitive(vector(point, "the point", self.ambient)))

    def _holds(self, row: Row) -> bool:
        return not any(sum(map(mul, equation, row)) for equation in self.integer_equations)

    def __le__(self, other: "Subspace") -> bool:
        if not isinstance(other, Subspace):
            return NotImplemented
        require_same_space(self.ambient, other.ambient)
        return all(map(other._holds, self.integer_basis))

    def __and__(self, other: "Subspace") -> "Subspace":
        if not isinstance(other, Subspace):
            return NotImplemented
        require_same_space(self.ambient, other.ambient)
        return Subspace(self.ambient, null_space(self.integer_equations + other.integer_equations, self.ambient))

    def __add__(self, other: "Subspace") -> "Subspace":
        if not isinstance(other, Subspace):
            return NotImplemented
        require_same_space(self.ambient, other.ambient)
        return Subspace(self.ambient, echelon(self.integer_basis + other.integer_basis))

    def __repr__(self) -> str:
        return f"<Subspace of dimension {self.dimension} in Q^{self.ambient}>"
