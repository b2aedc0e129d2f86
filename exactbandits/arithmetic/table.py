"""A rectangular table of rationals that remembers its names and how its numbers were written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, located, require_within
from exactbandits.arithmetic.numbers import Matrix, Vector, listed, rational

MAX_CELLS = 5_000_000

Names = tuple[str, ...] | None


@dataclass(frozen=True)
class Table:
    """Rows of equal length, with names where the source gave them.

    `decimal_cells` has a byte for each cell of each row: 1 if the cell was a decimal, and so may have been rounded.
    `lines` has the line of each row in a text file, counted from 1 as editors do.
    """

    rows: Matrix
    row_names: Names = None
    column_names: Names = None
    decimal_cells: tuple[bytes, ...] = ()
    lines: tuple[int, ...] | None = None

    def transposed(self) -> "Table":
        decimal_cells = tuple(map(bytes, zip(*self.decimal_cells, strict=True)))
        return Table(tuple(zip(*self.rows, strict=True)), self.column_names, self.row_names, decimal_cells)

    def place(self, row: int, word: str = "row") -> str:
        """Say where a row is, for a message."""
        return place_of(row, word, self.row_names, self.lines)


def place_of(index: int, word: str, names: Names, lines: Sequence[int] | None = None) -> str:
    place = f"line {lines[index]}" if lines else f"{word} {index}"
    return f"{place} ({names[index][:60]!r})" if names and names[index] else place


def as_table(data: Any) -> Table:
    """Read nested sequences, a numpy array, a sympy matrix or a pandas DataFrame, whose labels become names."""
    if isinstance(data, Table):
        return data
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        # Column by column, because converting the whole frame would turn large integers into floats.
        columns = [_cells(column.to_numpy()) for _, column in data.items()]
        return table_of_cells(list(zip(*columns, strict=True)), names_of(data.index), names_of(data.columns))
    if isinstance(data, np.ndarray):
        if data.ndim != 2:
            raise BadInput(f"a table has 2 dimensions, but this array has shape {data.shape}")
        require_within("the number of cells", max(data.size, *data.shape), MAX_CELLS)
        return table_of_cells([_cells(row) for row in np.asarray(data.tolist() if np.ma.is_masked(data) else data)])
    rows = listed(data, "the table")
    return table_of_cells([listed(row, f"row {i}") for i, row in enumerate(rows)])


def table_of_cells(
    cells: Sequence[Sequence[Any]],
    row_names: Names = None,
    column_names: Names = None,
    lines: tuple[int, ...] | None = None,
    is_decimal: Callable[[object], bool] | None = None,
) -> Table:
    """Read every cell, or name the first one that is no number."""
    if not any(len(row) for row in cells):
        raise BadInput("the table is empty: it has no row of numbers")
    require_within("the number of cells", sum(map(len, cells)), MAX_CELLS)
    rows = []
    for i, row in enumerate(cells):
        with located(place_of(i, "row", row_names, lines)):
            if len(row) != len(cells[0]):
                first = place_of(0, "row", row_names, lines)
                raise BadInput(f"it has {len(row)} entries, but {first} has {len(cells[0])}. Write 0 for a zero.")
            rows.append(_read_row(row, column_names))
    decimal_cells = tuple(bytes(map(is_decimal or written_as_decimal, row)) for row in cells)
    return Table(tuple(rows), row_names, column_names, decimal_cells, lines)


def names_of(labels: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, listed(labels, "the names")))


def _read_row(row: Sequence[Any], names: Names) -> Vector:
    numbers: list[Fraction] = []
    try:
        numbers.extend(map(rational, row))
    except ExactBanditsError:
        with located(place_of(len(numbers), "entry", names)):
            raise
    return tuple(numbers)


def written_as_decimal(cell: object) -> bool:
    if type(cell) is Fraction:
        return False
    if isinstance(cell, str):
        return "/" not in cell and not cell.strip().isdigit()
    return isinstance(cell, float | Decimal | np.floating) or getattr(cell, "is_Float", False)


def _cells(array: "np.ndarray[Any, Any]") -> Sequence[Any]:
    # A narrower float must stay one, to be read as its own shortest decimal.
    return list(array) if array.dtype.kind in "fmM" and array.dtype != np.float64 else array.tolist()
