"""Find the titles, the header, the labels and the numbers in a text table.

Nothing that could be data is dropped on a guess: a row or a column of failed numbers is an error, not a heading.
"""

from collections.abc import Sequence
from itertools import takewhile

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.table import Names, Table, table_of_cells
from exactbandits.formats.cells import Record, is_failed_number, is_number, split_cells, with_decimal_points


def parse_table(
    text: str, *, header: bool | None = None, labels: bool | None = None, decimal: str | None = None
) -> Table:
    """Read a delimited table. `header` and `labels` overrule what the first row and the first column look like."""
    records, delimiter = split_cells(text)
    headings = _headings(records)
    body = records[len(headings) :]
    if not body:
        raise BadInput("the table is empty: it has no row of numbers")
    headings, body = _without_margin(headings, body)
    width = _width(body[-1])
    named = _last_header(headings, width, labels)
    if named is None and (header or (header is None and not body[0].cells[0])):
        named, body = body[0], body[1:]
        if not body:
            raise BadInput(f"line {named.line} is a header, and no row of numbers follows it")
    if labels is None:
        labels = (named is not None and not named.cells[0]) or _holds_labels(body)
    if not header:
        _refuse_lost_rows(headings, named, width, labels)
    # An empty cell under a name is a missing number. Further right it is padding.
    named_width = _width(named) if named else 0
    numbers = [Record(record.line, record.cells[labels : max(named_width, _width(record))]) for record in body]
    _refuse_text_columns(numbers)
    return table_of_cells(
        with_decimal_points(numbers, delimiter, decimal),
        tuple(record.cells[0] for record in body) if labels else None,
        _column_names(named, len(numbers[0].cells), labels),
        tuple(record.line for record in body),
    )


def _headings(records: list[Record]) -> list[Record]:
    """Return the leading rows with no number. Above a full header, a short note like `year,2024` is one too."""
    width = _width(records[-1]) if records else 0
    leading = list(takewhile(lambda r: _is_text(r) or (_width(r) < width and not is_number(r.cells[0])), records))
    start = max((i for i, r in enumerate(leading) if _is_text(r) and _last_header([r], width, None)), default=0)
    return leading[:start] + list(takewhile(_is_text, leading[start:]))


def _is_text(record: Record) -> bool:
    return not any(map(is_number, record.cells))


def _width(record: Record) -> int:
    """Count cells up to the last one that is not empty."""
    width = len(record.cells)
    while width and not record.cells[width - 1]:
        width -= 1
    return width


def _without_margin(headings: list[Record], body: list[Record]) -> tuple[list[Record], list[Record]]:
    """Drop the empty columns to the left of a table that does not start in a sheet's first column."""
    table = body + [record for record in headings[-1:] if sum(map(bool, record.cells)) > 1]
    margin = min(next(j for j, cell in enumerate(record.cells) if cell) for record in table)
    if not margin:
        return headings, body
    shifted = [Record(record.line, record.cells[margin:]) for record in headings + body]
    return shifted[: len(headings)], shifted[len(headings) :]


def _last_header(headings: Sequence[Record], width: int, labels: bool | None) -> Record | None:
    """Return the last heading that has a name over every column. Any other heading is a title."""
    spanning = [
        record
        for record in reversed(headings)
        if (_width(record) >= width or (labels and len(record.cells) == width - 1)) and all(record.cells[1:width])
    ]
    # A row of dashes, as a rule or for units, is a last resort.
    return min(spanning, key=lambda record: all(map(is_failed_number, record.cells[1:])), default=None)


def _holds_labels(body: Sequence[Record]) -> bool:
    firsts = [record.cells[0] for record in body]
    words = [record for record in body if not is_number(record.cells[0]) and not is_failed_number(record.cells[0])]
    if words and any(map(is_number, firsts)):
        raise BadInput(
            f"line {words[0].line}: {words[0].cells[0][:40]!r} is not a number, but the first column also has "
            "numbers. Mend the cell, start a line of notes with #, or pass --labels if that column holds names"
            + (" and --header if that row does." if words[0] is body[0] else ".")
        )
    return bool(words)


def _refuse_lost_rows(headings: Sequence[Record], named: Record | None, width: int, labels: bool) -> None:
    for record in headings:
        entries = record.cells[labels:width]
        below_header = named is not None and record.line > named.line
        is_units = below_header and labels and is_failed_number(record.cells[0])
        if len(record.cells) >= width and entries and all(map(is_failed_number, entries)):
            is_rule = all(len(entry) > 2 and not entry.strip("-=") for entry in entries)
            if (all(entries) or below_header) and not is_rule and not is_units:
                raise BadInput(
                    f"line {record.line}: this looks like a row whose numbers are missing or mistyped "
                    f"({entries[0][:40]!r}). Mend it, or pass --header if it is a heading."
                )


def _refuse_text_columns(numbers: Sequence[Record]) -> None:
    for j, cell in enumerate(numbers[0].cells):
        is_word = len(numbers) > 1 and not is_number(cell) and not is_failed_number(cell)
        if is_word and not any(is_number(other) for record in numbers for other in record.cells[j : j + 1]):
            raise BadInput(
                f"line {numbers[0].line}: the column of {cell[:40]!r} has no number. "
                "Only the first column may hold text: move this one there, or delete it."
            )


def _column_names(named: Record | None, count: int, labels: bool) -> Names:
    if named is None:
        return None
    names = named.cells[: _width(named)]
    return tuple(names[len(names) - count :]) if len(names) - count in (0, labels) else None
