"""A rectangular table of rationals that remembers its names and how its numbers were written."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import isfinite, lcm
from typing import Any, TypeAlias

import numpy as np

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, located, require_within
from exactbandits.arithmetic.matrices import fractions
from exactbandits.arithmetic.numbers import Matrix, listed, rational

MAX_CELLS = 5_000_000
MAX_TABLE_BITS = 2**31

Names: TypeAlias = tuple[str, ...] | None
Ratio: TypeAlias = tuple[int, int]
_Rows: TypeAlias = tuple[tuple[tuple[int, ...], ...], tuple[int, ...]]

_SHORT_DECIMALS = re.compile(r"(?:[0-9]{1,400}+(?:\.[0-9]{0,400}+)?+(?:[eE][-+]?[0-9]{1,3}+)?+,)++")


@dataclass(frozen=True)
class Table:
    """Rows of equal length, each as integers over one denominator, with names where the source gave them.

    `is_decimal` tells whether one of the `cells`, which are as they came, was a decimal and so may have been rounded.
    `lines` has the line of each row in a text file, counted from 1 as editors do.
    """

    numerators: tuple[tuple[int, ...], ...]
    denominators: tuple[int, ...]
    cells: Sequence[Sequence[Any]]
    is_decimal: Callable[[object], bool]
    row_names: Names
    column_names: Names
    lines: tuple[int, ...] | None

    @cached_property
    def rows(self) -> Matrix:
        return tuple(map(fractions, self.numerators, self.denominators))

    def transposed(self) -> "Table":
        columns = list(zip(*self.cells, strict=True))
        return table_of_cells(columns, self.column_names, self.row_names, None, self.is_decimal)


def place_of(index: int, word: str, names: Names, lines: Sequence[int] | None = None) -> str:
    """Say where a row or an entry is, for a message."""
    place = f"line {lines[index]}" if lines else f"{word} {index}"
    return f"{place} ({names[index][:60]!r})" if names and index < len(names) and names[index] else place


def names_of(labels: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, listed(labels, "the names")))


def written_as_decimal(cell: object) -> bool:
    if isinstance(cell, str):
        return "/" not in cell and not cell.strip().isdigit()
    return isinstance(cell, float | Decimal | np.floating) or getattr(cell, "is_Float", False)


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
    return table_of_cells([listed(row, f"row {i}") for i, row in enumerate(listed(data, "the table"))])


def table_of_cells(
    cells: Sequence[Sequence[Any]],
    row_names: Names = None,
    column_names: Names = None,
    lines: tuple[int, ...] | None = None,
    is_decimal: Callable[[object], bool] = written_as_decimal,
) -> Table:
    """Read every cell, or name the first one that is no number."""
    if not any(map(len, cells)):
        raise BadInput("the table is empty: it has no row of numbers")
    require_within("the number of cells", sum(map(len, cells)), MAX_CELLS)
    rows = _rows_of_numbers(cells, row_names, column_names, lines)
    return Table(*rows, cells, is_decimal, row_names, column_names, lines)


def _rows_of_numbers(
    cells: Sequence[Sequence[Any]], row_names: Names, column_names: Names, lines: tuple[int, ...] | None
) -> _Rows:
    numerators: list[tuple[int, ...]] = []
    denominators, spent = [], 0
    try:
        for row in cells:
            if len(row) != len(cells[0]):
                first = place_of(0, "row", row_names, lines)
                raise BadInput(f"it has {len(row)} entries, but {first} has {len(cells[0])}. Write 0 for a zero.")
            ratios = _ratios(row, column_names)
            common = _common_denominator(ratios, spent)
            numerators.append(tuple([n * (common // d) for n, d in ratios]))
            denominators.append(common)
            spent += len(row) * common.bit_length()
    except ExactBanditsError:
        with located(place_of(len(numerators), "row", row_names, lines)):
            raise
    return tuple(numerators), tuple(denominators)


def _ratios(row: Sequence[Any], names: Names) -> list[Ratio]:
    """Read a row as `rational` would. Rows of plain decimals go through Decimal, which is faster."""
    kinds = set(map(type, row))
    if kinds == {float} and isfinite(sum(row)):
        return list(map(Decimal.as_integer_ratio, map(Decimal, map(repr, row))))
    if kinds == {str} and _SHORT_DECIMALS.fullmatch(text := ",".join(row) + ",") and text.count(",") == len(row):
        return list(map(Decimal.as_integer_ratio, map(Decimal, row)))
    if kinds <= {Fraction, int}:
        ratios = [cell.as_integer_ratio() for cell in row]
        if set(map(type, chain.from_iterable(ratios))) == {int}:  # numpy's integers would overflow
            return ratios
    return _any_ratios(row, names)


def _any_ratios(row: Sequence[Any], names: Names) -> list[Ratio]:
    ratios: list[Ratio] = []
    spent = 0
    try:
        for cell in row:
            ratios.append(ratio := rational(cell).as_integer_ratio())
            spent += ratio[0].bit_length() + ratio[1].bit_length()
            require_within("the size of a row in bits", spent, MAX_TABLE_BITS // 16)
    except ExactBanditsError:
        with located(place_of(len(ratios), "entry", names)):
            raise
    return ratios


def _common_denominator(ratios: list[Ratio], spent: int) -> int:
    """Check the size as it grows, since unrelated denominators make it quadratic in the length of a row."""
    common, distinct = 1, list({d for _, d in ratios})
    for start in range(0, len(distinct), 128):
        common = lcm(common, *distinct[start : start + 128])
        require_within("the size of the table in bits", spent + len(ratios) * common.bit_length(), MAX_TABLE_BITS)
    return common


def _cells(array: "np.ndarray[Any, Any]") -> Sequence[Any]:
    # A narrower float must stay one, to be read as its own shortest decimal.
    return list(array) if array.dtype.kind in "fmM" and array.dtype != np.float64 else array.tolist()
