"""Read a table of numbers from text, JSON or a .npy file."""

import io
import math
from fractions import Fraction
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from exactbandits.arithmetic.errors import BadInput, located, require_within
from exactbandits.arithmetic.numbers import listed
from exactbandits.arithmetic.table import MAX_CELLS, Names, Table, as_table, table_of_cells, written_as_decimal
from exactbandits.formats.cells import DECIMAL_MARKS
from exactbandits.formats.files import PathLike, read_bytes, read_json, read_text, require_keys
from exactbandits.formats.layout import parse_table


def read_table(
    path: PathLike,
    *,
    key: str = "rows",
    header: bool | None = None,
    labels: bool | None = None,
    decimal: str | None = None,
) -> Table:
    """Read a table. The suffixes .json and .npy name those formats, and anything else is delimited text.

    JSON is a list of rows, or an object that has it under `key`. For text, `header` and `labels` say whether the first
    row and the first column hold names, and `decimal` is "point" or "comma". Each is needed only if a message asks.
    """
    if decimal is not None and decimal not in DECIMAL_MARKS:
        raise BadInput(f"decimal must be 'point' or 'comma', not {decimal!r}")
    suffix = Path(path).suffix.lower()
    with located(path):
        if suffix in (".xlsx", ".xls", ".ods", ".npz", ".parquet"):
            raise BadInput(f"{suffix} files are not read: save the table as CSV, JSON or .npy")
        if suffix not in (".json", ".npy"):
            return parse_table(read_text(path), header=header, labels=labels, decimal=decimal)
        if header or labels or decimal:
            raise BadInput("--header, --labels and --decimal are for text tables only")
        return _from_json(read_json(path), key) if suffix == ".json" else as_table(_array(read_bytes(path)))


def _from_json(value: Any, key: str) -> Table:
    fields = require_keys(value, [key], ["names", "arm_names"]) if isinstance(value, dict) else {key: value}
    rows = [listed(row, f"row {i}") for i, row in enumerate(listed(fields[key], "the table"))]
    names = _names(fields, "names", len(rows))
    arm_names = _names(fields, "arm_names", len(rows[0]) if rows else 0)
    return table_of_cells(rows, names, arm_names, None, _is_json_decimal)


def _is_json_decimal(cell: object) -> bool:
    return type(cell) is Fraction or written_as_decimal(cell)


def _names(fields: dict[str, Any], key: str, count: int) -> Names:
    if fields.get(key) is None:
        return None
    names = listed(fields[key], repr(key))
    if len(names) != count or not all(isinstance(name, str) for name in names):
        raise BadInput(f"{key!r} must be a list of {count} strings")
    return tuple(names)


def _array(content: bytes) -> "np.ndarray[Any, Any]":
    """Load an array, but first check the size that its header claims: numpy would allocate it unseen."""
    file = io.BytesIO(content)
    try:
        is_first_version = np.lib.format.read_magic(file) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
        shape, _, kind = read_header(file)
        require_within("the number of cells", math.prod(max(size, 1) for size in shape), MAX_CELLS)
        if kind.kind not in "iufU" or math.prod(shape) * kind.itemsize > len(content):
            raise ValueError(f"it is cut short, or holds {kind} instead of real numbers")
        array: np.ndarray[Any, Any] = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, TypeError, SyntaxError, TokenError) as error:
        raise BadInput(f"not a .npy array of numbers: {error}") from None
    return array
