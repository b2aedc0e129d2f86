"""Check that the rows of a table are probability distributions, and say what to do when they are not."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from exactbandits.arithmetic.decimals import to_decimal
from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.matrices import fractions, scale
from exactbandits.arithmetic.numbers import Vector, VectorLike, listed, rational_text, vector
from exactbandits.arithmetic.table import Names, Table, place_of, written_as_decimal

# Decimals that miss 1 by at most one part in this many were rounded when they were saved.
ROUNDING_PARTS = 100_000


def distribution(entries: VectorLike, name: str) -> Vector:
    """Read one distribution, by the same rules as a row of policies."""
    flat: Any = list(entries) if getattr(entries, "is_Matrix", False) else entries
    cells = listed(flat, name)
    masses = vector(cells, name)
    total = sum(masses, Fraction(0))
    with located(name):
        _refuse_negative(masses, None)
        if total != 1 and not (_is_near_one(*total.as_integer_ratio()) and any(map(written_as_decimal, cells))):
            raise BadInput(_wrong_sum(total))
    return masses if total == 1 else scale(1 / total, masses)


def rows_to_rescale(table: Table, normalize: bool, transposed: bool) -> tuple[int, ...]:
    """Return the rows that are to be divided by their sums, refusing any that is no distribution even then."""
    rescaled = []
    for i, (counts, denominator) in enumerate(zip(table.numerators, table.denominators, strict=True)):
        total = sum(counts)
        if total != denominator:
            rescaled.append(i)
        passes = total == denominator or (normalize and total > 0)
        if min(counts) < 0 or not (
            passes or (_is_near_one(total, denominator) and any(map(table.is_decimal, table.cells[i])))
        ):
            with located(place_of(i, "column" if transposed else "row", table.row_names, table.lines)):
                _refuse_negative(fractions(counts, denominator), table.column_names)
                raise BadInput(f"{_wrong_sum(Fraction(total, denominator))} {_remedy(table, transposed, total > 0)}")
    return tuple(rescaled)


def all_sum_to_one(rows: Iterable[Sequence[Fraction]]) -> bool:
    """Tell whether each row sums to 1, up to rounding."""
    return all(_is_near_one(*sum(row, Fraction(0)).as_integer_ratio()) for row in rows)


def _is_near_one(numerator: int, denominator: int) -> bool:
    return abs(numerator - denominator) * ROUNDING_PARTS <= denominator


def _refuse_negative(masses: Sequence[Fraction], names: Names) -> None:
    for j, mass in enumerate(masses):
        if mass < 0:
            raise BadInput(f"{place_of(j, 'entry', names)} is {_brief(mass)}, but a probability cannot be negative.")


def _wrong_sum(total: Fraction) -> str:
    return f"the probabilities sum to {_brief(total)}, not 1."


def _brief(value: Fraction) -> str:
    text = rational_text(value)
    return text if len(text) <= 60 else f"about {to_decimal(value, 12):g}"


def _remedy(table: Table, transposed: bool, has_mass: bool) -> str:
    pairs = list(zip(table.numerators, table.denominators, strict=True))
    if all_sum_to_one([Fraction(row[j], d) for row, d in pairs] for j in range(len(table.cells[0]))):
        if transposed:
            return "The rows do sum to 1: if each row is a policy, leave out --transpose."
        return "The columns do sum to 1: if each column is a policy, pass --transpose (in Python, transpose=True)."
    if has_mass:
        return "To divide each policy by its sum, pass --normalize (in Python, normalize=True)."
    return "A policy must play some arm."
