"""Euclidean angles between subspaces and between flats, as algebraic numbers."""

from dataclasses import dataclass

from flint import fmpq, fmpq_mat

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import to_fraction, zeros
from exactbandits.arithmetic.numbers import Vector
from exactbandits.arithmetic.real import Real, sqrt
from exactbandits.arithmetic.roots import real_roots
from exactbandits.arithmetic.special import asin
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.integer_rows import require_same_space
from exactbandits.geometry.subspace import Subspace


@dataclass(frozen=True)
class PrincipalAngles(Displayed):
    """As many angles as the smaller dimension, in increasing order and with multiplicity.

    Their squared sines are the roots of `polynomial`, which is monic and lists its constant term first.
    """

    polynomial: Vector
    sines_squared: tuple[Real, ...]

    @cached_property
    def sines(self) -> tuple[Real, ...]:
        return tuple(map(sqrt, self.sines_squared))

    @cached_property
    def angles(self) -> tuple[Real, ...]:
        """In radians."""
        return tuple(map(asin, self.sines))


def principal_angles(first: Subspace | Flat, second: Subspace | Flat) -> PrincipalAngles:
    """The principal angles between two subspaces, or between the directions of two flats.

    With the rows of A a basis of the smaller one, and P the projection on the other, the squared sines are the
    critical values of ‖x − Px‖²/‖x‖² on the smaller: the eigenvalues of (AAᵀ)⁻¹ A(I − P)Aᵀ, a rational matrix.

    >>> found = principal_angles(Subspace.span([[1, 0, 0], [0, 1, 0]]), Subspace.span([[1, 0, 0], [0, 1, 1]]))
    >>> [str(square.rational) for square in found.sines_squared]
    ['0', '1/2']
    """
    small, large = sorted((_as_flat(first).directions, _as_flat(second).directions), key=lambda space: space.dimension)
    require_same_space(first.ambient, second.ambient)
    coefficients = [fmpq(1)]
    if small.dimension:
        a, b = fmpq_mat(list(small.integer_basis)), fmpq_mat(list(large.integer_basis))
        gram, overlap = a * a.transpose(), b * a.transpose()
        projected = overlap.transpose() * (b * b.transpose()).solve(overlap)
        coefficients = gram.solve(gram - projected).charpoly().coeffs()
    polynomial = tuple(map(to_fraction, coefficients))
    return PrincipalAngles(polynomial, tuple(real_roots(polynomial)))


def euclidean_sine(first: Subspace | Flat, second: Subspace | Flat) -> Real:
    """The sine of Kosoy, Definition 6.1, for two flats that meet, in the Euclidean norm.

    By Proposition 6.1 it is the sine of the least principal angle that is not 0. When one flat contains the other
    there is no such angle, and the sine is 1.
    """
    if not _as_flat(first).meets(_as_flat(second)):
        raise BadInput("the flats do not meet, so they have no sine. principal_angles compares their directions.")
    return sqrt(next((square for square in principal_angles(first, second).sines_squared if square > 0), Real(1)))


def _as_flat(space: Subspace | Flat) -> Flat:
    if isinstance(space, Subspace):
        return Flat(zeros(space.ambient), space)
    if not isinstance(space, Flat):
        raise BadInput(f"angles need a Subspace or a Flat, not a {type(space).__name__}. Try Subspace.span(vectors).")
    return space
