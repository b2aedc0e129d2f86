"""Subspaces, polyhedra and slices whose entries are sympy expressions. `subs` gives the ordinary object."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import sympy
from sympy.polys.matrices import DomainMatrix

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput, Unsupported, located
from exactbandits.arithmetic.formulas import constant, formulas, substitute
from exactbandits.arithmetic.numbers import Matrix, listed
from exactbandits.arithmetic.piecewise import Piecewise, maximum
from exactbandits.arithmetic.rational_functions import RationalFunction
from exactbandits.geometry.ball import Ball, BallSlice
from exactbandits.geometry.moving_slices import moving_lower_prevision, moving_sine
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.slices import ConvexGamble, Slice
from exactbandits.geometry.subspace import Subspace

Formulas: TypeAlias = tuple[tuple[Any, ...], ...]
FormulasLike: TypeAlias = Iterable[Iterable[Any]]


def _read(rows: FormulasLike, name: str, columns: int | None = None) -> Formulas:
    read = tuple(formulas(row, f"{name}, row {i}") for i, row in enumerate(listed(rows, name)))
    for i, row in enumerate(read):
        if len(row) != (wanted := len(read[0]) if columns is None else columns):
            raise BadInput(f"{name}, row {i} has {len(row)} entries, but {wanted} are needed")
    return read


def _symbols(*tables: Formulas) -> frozenset[Any]:
    return frozenset(symbol for rows in tables for row in rows for entry in row for symbol in entry.free_symbols)


def _at(rows: Formulas, values: Mapping[Any, Any]) -> Matrix:
    return tuple(tuple(map(constant, substitute(row, values))) for row in rows)


@dataclass(frozen=True)
class SymbolicSubspace:
    """The span or the kernel of rows of formulas, made by `span` or `kernel`.

    `basis`, `equations` and `dimension` are generic: they fail only where some polynomial in the symbols vanishes.
    `subs` is right everywhere, because it works from the given rows.

    >>> x = sympy.Symbol("x")
    >>> plane = SymbolicSubspace.span([[1, x, 0], [x, 1, 0]])
    >>> plane.equations, plane.subs({x: 1}).dimension
    (((0, 0, 1),), 1)
    """

    rows: Formulas
    is_kernel: bool

    def __post_init__(self) -> None:
        if not self.rows or not self.rows[0]:
            raise BadInput("a symbolic subspace needs at least one row. Without symbols, use Subspace.")

    @classmethod
    def span(cls, vectors: FormulasLike) -> Self:
        return cls(_read(vectors, "vectors"), is_kernel=False)

    @classmethod
    def kernel(cls, rows: FormulasLike) -> Self:
        return cls(_read(rows, "equations"), is_kernel=True)

    @property
    def ambient(self) -> int:
        return len(self.rows[0])

    @property
    def free_symbols(self) -> frozenset[Any]:
        return _symbols(self.rows)

    @property
    def basis(self) -> Formulas:
        rows, kernel = self._independent_rows_and_kernel
        return kernel if self.is_kernel else rows

    @property
    def equations(self) -> Formulas:
        rows, kernel = self._independent_rows_and_kernel
        return rows if self.is_kernel else kernel

    @property
    def dimension(self) -> int:
        return len(self.basis)

    def orthogonal_complement(self) -> "SymbolicSubspace":
        return SymbolicSubspace(self.rows, not self.is_kernel)

    def subs(self, values: Mapping[Any, Any]) -> Subspace:
        """Give every symbol a rational value."""
        return (Subspace.kernel if self.is_kernel else Subspace.span)(_at(self.rows, values))

    @cached_property
    def _independent_rows_and_kernel(self) -> tuple[Formulas, Formulas]:
        if not all(entry.is_rational_function() and not entry.atoms(sympy.Function) for r in self.rows for entry in r):
            raise Unsupported("a generic basis needs entries that are rational functions. Use subs for given values.")
        reduced, pivots = DomainMatrix.from_list_sympy(len(self.rows), self.ambient, self.rows).to_field().rref()
        rows, kernel = reduced.to_Matrix().tolist()[: len(pivots)], reduced.nullspace().to_Matrix().tolist()
        return tuple(map(tuple, rows)), tuple(map(tuple, kernel))


@dataclass(frozen=True)
class SymbolicPolyhedron:
    """A polyhedron with formulas as entries, made as a Polyhedron is. Its shape may change with the symbols' values.

    >>> t = sympy.Symbol("t")
    >>> SymbolicPolyhedron.from_generators([[0, 0], [t, 0], [0, 1 / t]]).subs({t: 5}).volume()
    Fraction(1, 2)
    """

    parts: tuple[Formulas, ...]
    by_generators: bool

    @classmethod
    def from_generators(cls, vertices: FormulasLike, rays: FormulasLike = (), lines: FormulasLike = ()) -> Self:
        return cls((_read(vertices, "vertices"), _read(rays, "rays"), _read(lines, "lines")), by_generators=True)

    @classmethod
    def from_inequalities(cls, rows: FormulasLike, equations: FormulasLike = ()) -> Self:
        return cls((_read(rows, "inequalities"), _read(equations, "equations")), by_generators=False)

    @property
    def free_symbols(self) -> frozenset[Any]:
        return _symbols(*self.parts)

    def subs(self, values: Mapping[Any, Any]) -> Polyhedron:
        """Give every symbol a rational value."""
        first, second, *lines = (_at(part, values) for part in self.parts)
        if self.by_generators:
            return Polyhedron.from_generators(first, second, lines[0])
        return Polyhedron.from_inequalities(first, second)


class SymbolicSlice:
    """A slice whose equations are formulas.

    When they, and the gamble, are rational functions of one symbol, previsions and the sine are exact piecewise
    formulas on an interval: a pair (low, high), or a sympy Interval. They are undefined where the slice is empty.

    >>> x = sympy.Symbol("x")
    >>> SymbolicSlice(Outcomes.simplex(3), [[-x, x, 1]]).sine(x, (0, 1))
    Piecewise((1, Eq(x, 0)), (2*x/(x + 1), (x <= 1) & (x > 0)))
    """

    def __init__(self, outcomes: Outcomes | Ball, equations: FormulasLike) -> None:
        if not isinstance(outcomes, Outcomes | Ball):
            raise BadInput(f"outcomes must be an Outcomes or a Ball, not {type(outcomes).__name__}.")
        self.outcomes = outcomes
        self.equations = _read(equations, "equations", outcomes.ambient)
        self.free_symbols = _symbols(self.equations)

    def subs(self, values: Mapping[Any, Any]) -> Slice | BallSlice:
        """Give every symbol a rational value."""
        rows = _at(self.equations, values)
        return BallSlice(self.outcomes, rows) if isinstance(self.outcomes, Ball) else Slice(self.outcomes, rows)

    def lower_prevision(self, gamble: Iterable[Any] | ConvexGamble, symbol: Any, interval: Any) -> Piecewise:
        """The least value on the slice of a linear functional, whose entries may be formulas, or of a convex Reward."""
        domain, equations, pieces = self._moving(self._pieces(gamble), symbol, interval)
        return _nonempty(moving_lower_prevision(domain, equations, pieces))

    def upper_prevision(self, gamble: Iterable[Any] | ConvexGamble, symbol: Any, interval: Any) -> Piecewise:
        """The gamble's largest value on the slice."""
        domain, equations, pieces = self._moving(self._pieces(gamble), symbol, interval)
        return _nonempty(maximum(-moving_lower_prevision(domain, equations, [[-f for f in row]]) for row in pieces))

    def sine(self, symbol: Any, interval: Any) -> Piecewise:
        """sin(U♭, D), where D is a simplex."""
        domain, equations, _ = self._moving((), symbol, interval)
        if isinstance(self.outcomes, Outcomes) and not self.outcomes.has_independent_points:
            raise Unsupported("the sine is a formula only on a simplex. Use subs for the sine at given values.")
        return _nonempty(moving_sine(domain, equations, self.outcomes.ambient))

    def __repr__(self) -> str:
        return f"<SymbolicSlice of {self.outcomes!r} by {len(self.equations)} equations>"

    def _pieces(self, gamble: Iterable[Any] | ConvexGamble) -> Formulas:
        return _read(
            gamble.pieces if isinstance(gamble, ConvexGamble) else [gamble], "the gamble", self.outcomes.ambient
        )

    def _moving(
        self, pieces: Formulas, symbol: Any, interval: Any
    ) -> tuple[Piecewise, list[list[RationalFunction]], list[list[RationalFunction]]]:
        """Return the interval less all poles, and the equations' and the pieces' values at the listed outcomes."""
        if isinstance(self.outcomes, Ball):
            raise Unsupported("over a ball the formulas are not rational functions. Use subs for given values.")
        domain, values = Piecewise.of(0, symbol, interval), []
        for i, row in enumerate(self.equations + pieces):
            with located(f"equation {i}" if i < len(self.equations) else "the gamble"):
                entries = [RationalFunction.from_sympy(entry, symbol) for entry in row]
            for entry in entries:
                if entry.denominator.degree():
                    domain *= Piecewise.of(entry, symbol, interval)
            values.append([_dot(entries, point) for point in self.outcomes.points])
        return domain, values[: len(self.equations)], values[len(self.equations) :]


def _dot(entries: Sequence[RationalFunction], point: Sequence[Any]) -> RationalFunction:
    return sum((entry * x for entry, x in zip(entries, point, strict=True) if x), RationalFunction())


def _nonempty(result: Piecewise) -> Piecewise:
    if result.sample() is None:
        raise BadInput(f"the slice is empty for every value of {result.symbol} in the interval.")
    return result
