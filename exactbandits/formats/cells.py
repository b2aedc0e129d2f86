"""Split a text table into cells, and read the numbers in them as people write them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from exactbandits.arithmetic.errors import BadInput, LimitReached

# Whatever was meant as a number, whether or not it is a valid one: NaN must be refused, not taken for a label.
_NUMBER = re.compile(r"[-+−]?(?:[.,]?\d[\d.,]*(?:e[-+−]?\d+)?(?:\s*/\s*\d+)?\s*%?|nan|inf|infinity|∞)", re.IGNORECASE)
_SPREADSHEET_ERROR = r"#(?:N/A|DIV/0!|VALUE!|REF!|NUM!|NAME\?|NULL!|SPILL!|CALC!|ERROR!)"
_FAILED_NUMBER = re.compile(
    rf"{_SPREADSHEET_ERROR}|#{{3,}}|<?n/?a>?|null|none|missing|true|false|[-–—?.]*|=.*"
    r"|[^\w\s]{0,2}[\do]*[.,/]+\d+(?:e[-+]?)?\s?\S{0,2}|[-+$€£~≈]?\d[\d\s.,'’_．]*[%$€£]?",
    re.IGNORECASE,
)
_COMMENT = re.compile(rf"\s*(?!{_SPREADSHEET_ERROR}|#{{3,}}[,;\t]\d)#")
_GROUPED = {
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?\s*%?"),
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?\s*%?"),
}
DECIMAL_MARKS = {"point": ".", "comma": ","}
_DELIMITERS = ";\t,| "
_SAMPLE_LINES = 10
_SPACED_NUMBERS = re.compile(r"\d +(?!\d{3}\b)[\d.]")  # unlike 1 000


class Record(NamedTuple):
    line: int
    cells: list[str]


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_failed_number(cell: str) -> bool:
    """Tell whether a cell looks like a missing or mistyped number, such as `NA`, `#DIV/0!` or `0.5x`."""
    return len(cell) < 100 and _FAILED_NUMBER.fullmatch(cell) is not None


def split_cells(text: str) -> tuple[list[Record], str]:
    """Return the rows that are neither comments nor empty, and the delimiter."""
    lines = ["" if _COMMENT.match(line) else line for line in re.split(r"\r\n?|\n", text)]
    # Titles come first and may hold any punctuation, so the last lines decide.
    sample = [line for line in lines if line.strip(_DELIMITERS)][-_SAMPLE_LINES:]
    delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(sample, delimiter))
    if delimiter == "\t" and any(_SPACED_NUMBERS.search(line) and all(map(is_number, line.split())) for line in sample):
        delimiter = " "
    return [record for record in _records(lines, delimiter) if any(record.cells)], delimiter


def with_decimal_points(records: Sequence[Record], delimiter: str, decimal: str | None) -> list[list[str]]:
    """Rewrite the numbers with a point for the decimal mark and no thousands separators.

    The usual mark is a comma between semicolons and a point elsewhere. The other one is a decimal mark too, unless it
    could be grouping thousands, as in 1,234. Then the rest of the table, or `decimal`, must settle it.
    """
    mark = DECIMAL_MARKS[decimal] if decimal else "," if delimiter == ";" else "."
    other = "." if mark == "," else ","
    texts = ["\n".join(record.cells) for record in records]
    marked = [(r.line, cell) for r, text in zip(records, texts, strict=True) if other in text for cell in r.cells]
    marked = [(line, cell) for line, cell in marked if other in cell]
    grouped = {cell: line for line, cell in marked if _GROUPED[other].fullmatch(cell)}
    if grouped and not decimal and not any(mark in cell for cell in grouped):
        if any(cell not in grouped for _, cell in marked) and not any(mark in text for text in texts):
            grouped = {}
        else:
            cell, line = next(iter(grouped.items()))
            raise BadInput(
                f"line {line}: in {cell[:40]!r}, the {other!r} could be a decimal mark or could group thousands. "
                "Name the decimal mark with --decimal point or --decimal comma."
            )
    return [
        [_with_point(cell.replace(other, "") if cell in grouped else cell) for cell in record.cells]
        if grouped or "," in text
        else record.cells
        for record, text in zip(records, texts, strict=True)
    ]


def _with_point(cell: str) -> str:
    return cell.replace(",", ".") if cell.count(",") == 1 and "." not in cell and is_number(cell) else cell


def _fit(lines: list[str], delimiter: str) -> tuple[int, bool]:
    """Count the lines that this delimiter splits into numbers, after a possible label; then whether it splits any."""
    unquoted = (re.sub(r'"[^"]*"', "0", line).strip(" ") for line in lines)
    rows = [[cell.strip() for cell in line.split(delimiter)[1:]] for line in unquoted]
    return sum(any(row) and all(map(is_number, filter(None, row))) for row in rows), any(rows)


def _records(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    if delimiter == " ":
        lines = (" ".join(line.split()).replace(" %", "%") for line in lines)
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start and any(_swallows_a_row(cell, delimiter) for cell in cells):
                raise BadInput(f"line {start}: a quotation mark is not closed, so the next rows fall into one cell")
            yield Record(start, [cell.strip() for cell in cells])
            start = reader.line_num + 1
    except csv.Error as error:
        raise LimitReached(f"line {start}: {error}. Look for an open quotation mark, or use JSON.") from None


def _swallows_a_row(cell: str, delimiter: str) -> bool:
    return any(delimiter in line and is_number(line.rsplit(delimiter, 1)[1]) for line in cell.split("\n")[:-1])
