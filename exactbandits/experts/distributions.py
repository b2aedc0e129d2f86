"""Check that the rows of a table are probability distributions, and say what to do when they are not."""

from collections.abc import Sequence
from fractions import Fraction

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.matrices import over_common_denominator, scale
from exactbandits.arithmetic.numbers import Vector, VectorLike, listed, rational_text, vector
from exactbandits.arithmetic.table import Table, place_of, written_as_decimal

# Decimals that miss 1 by at most this much were rounded when they were saved.
ROUNDING_ALLOWANCE = Fraction(1, 100_000)

Counts = tuple[tuple[int, ...], ...]


def distribution(entries: VectorLike, name: str) -> Vector:
    """Read one distribution, by the same rules as a row of policies."""
    cells = listed(list(entries) if getattr(entries, "is_Matrix", False) else entries, name)
    table = Table((vector(cells, name),), decimal_cells=(bytes(map(written_as_decimal, cells)),))
    with located(name):
        _, total = _proportions(table, 0)
        if not _passes_for_one(total, table, 0):
            raise BadInput(_wrong_sum(total))
    return scale(1 / total, table.rows[0]) if total != 1 else table.rows[0]


def read_distributions(table: Table, normalize: bool, transpose: bool) -> tuple[Counts, tuple[int, ...]]:
    """Return integers proportional to each row, and the indices of the rows that did not sum to exactly 1."""
    rows, rescaled = [], []
    for i in range(len(table.rows)):
        with located(table.place(i, "column" if transpose else "row")):
            counts, total = _proportions(table, i)
            if not total:
                raise BadInput("the probabilities sum to 0, not 1." + _remedy(table, transpose, can_normalize=False))
            if not (normalize or _passes_for_one(total, table, i)):
                raise BadInput(_wrong_sum(total) + _remedy(table, transpose, can_normalize=True))
        rows.append(tuple(counts))
        if total != 1:
            rescaled.append(i)
    return tuple(rows), tuple(rescaled)


def all_sum_to_one(rows: Sequence[Sequence[Fraction]]) -> bool:
    """Tell whether there are rows, and each sums to 1 up to rounding."""
    return bool(rows) and all(abs(sum(row, Fraction(-1))) <= ROUNDING_ALLOWANCE for row in rows)


def _proportions(table: Table, i: int) -> tuple[Sequence[int], Fraction]:
    counts, denominator = over_common_denominator(table.rows[i])
    if min(counts, default=0) < 0:
        j = next(j for j, count in enumerate(counts) if count < 0)
        place = place_of(j, "entry", table.column_names)
        raise BadInput(f"{place} is {_brief(table.rows[i][j])}, but a probability cannot be negative.")
    return counts, Fraction(sum(counts), denominator)


def _passes_for_one(total: Fraction, table: Table, i: int) -> bool:
    if total == 1:
        return True
    return bool(table.decimal_cells) and any(table.decimal_cells[i]) and abs(total - 1) <= ROUNDING_ALLOWANCE


def _wrong_sum(total: Fraction) -> str:
    return f"the probabilities sum to {_brief(total)}, not 1."


def _brief(value: Fraction) -> str:
    text = rational_text(value)
    return text if len(text) <= 60 else f"{text[:25]}…{text[-25:]}"


def _remedy(table: Table, transposed: bool, can_normalize: bool) -> str:
    if all_sum_to_one(table.transposed().rows):
        if transposed:
            return "\nThe rows do sum to 1: if each row is a policy, leave out --transpose."
        return "\nThe columns do sum to 1: if each column is a policy, pass --transpose (in Python, transpose=True)."
    if can_normalize:
        return "\nTo divide each policy by its sum, pass --normalize (in Python, normalize=True)."
    return "\nA policy must play some arm."
