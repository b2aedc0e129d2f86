"""Read and write policy sets."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.matrices import fractions
from exactbandits.arithmetic.numbers import is_written_number, rational, rational_text
from exactbandits.arithmetic.table import Table
from exactbandits.experts.distributions import all_sum_to_one
from exactbandits.experts.policies import PolicySet
from exactbandits.formats.files import PathLike
from exactbandits.formats.tables import read_table

_TOTAL = re.compile(r"(grand )?totals?:?|sum|all", re.IGNORECASE)


def read_policies(
    path: PathLike,
    normalize: bool = False,
    transpose: bool = False,
    *,
    header: bool | None = None,
    labels: bool | None = None,
    decimal: str | None = None,
) -> PolicySet:
    """Read a table with a policy on each row, or with `transpose` in each column. See `read_table` for the rest."""
    table = read_table(path, key="policies", header=header, labels=labels, decimal=decimal)
    with located(path):
        if table.lines:
            _refuse_numbering(
                table, transpose, header is None and not table.column_names, labels is None and not table.row_names
            )
            if header is None and labels is None:
                _refuse_missing_corner(table)
        _refuse_totals(table)
        return PolicySet(table, normalize=normalize, transpose=transpose)


def policies_to_json(policies: PolicySet) -> dict[str, Any]:
    """Return the JSON object that `read_policies` reads back."""
    names = {"names": policies.names, "arm_names": policies.arm_names}
    rows = [list(map(rational_text, row)) for row in policies.rows]
    return {"policies": rows} | {key: list(value) for key, value in names.items() if value}


def _refuse_numbering(table: Table, transpose: bool, maybe_header: bool, maybe_labels: bool) -> None:
    """Stop at a first row or column that counts up from 0 or 1, when the rest of the table is a policy set.

    Such a line is almost surely an index, but `normalize` would turn it into a policy or an arm without a word.
    """
    top = fractions(table.numerators[0], table.denominators[0])
    side = [Fraction(row[0], d) for row, d in zip(table.numerators, table.denominators, strict=True)]
    for header, labels in ((True, False), (False, True), (True, True)):
        if header and not (maybe_header and _counts_up(top[labels:]) and sum(top) != 1):
            continue
        if labels and not (maybe_labels and _counts_up(side[header:])):
            continue
        rest = [row[labels:] for row in table.rows[header:]]
        has_fractions = any(entry.denominator > 1 for row in rest for entry in row)
        if has_fractions and all_sum_to_one(zip(*rest, strict=True) if transpose else rest):
            parts = [("row", "header")] * header + [("column", "labels")] * labels
            raise BadInput(
                f"the first {' and the first '.join(part for part, _ in parts)} may only be a numbering, since the "
                f"rest are distributions. Pass {' '.join(f'--{option}' for _, option in parts)} if so, and "
                f"{' '.join(f'--no-{option}' for _, option in parts)} if those numbers are data."
            )


def _refuse_missing_corner(table: Table) -> None:
    """Stop where an empty first cell made names of a row and a column that complete the distributions."""
    names = [name.replace(",", ".") for name in (*(table.row_names or ()), *(table.column_names or ()))]
    if table.row_names and table.column_names and all(map(is_written_number, names)):
        firsts = list(map(rational, names[: len(table.row_names)]))
        if any(0 < x < 1 for x in firsts) and all_sum_to_one((x, *r) for x, r in zip(firsts, table.rows, strict=True)):
            raise BadInput(
                "the top-left cell is empty, which marks a header and labels, but the rows sum to 1 with their labels. "
                "Fill in the missing number, or pass --header if they are names."
            )


def _refuse_totals(table: Table) -> None:
    """Stop at a spreadsheet's last row or column of sums, which `normalize` would take for a policy or an arm."""
    for word, names in (("row", table.row_names), ("column", table.column_names)):
        if names and len(names) > 2 and _TOTAL.fullmatch(names[-1]):
            lines = table.rows if word == "column" else zip(*table.rows, strict=True)
            if all_sum_to_one([x / line[-1] for x in line[:-1]] for line in lines if line[-1]):
                raise BadInput(f"the last {word} ({names[-1]!r}) is the sum of the others: delete it, or rename it.")


def _counts_up(numbers: Sequence[Fraction]) -> bool:
    return len(numbers) > 1 and numbers[0] in (0, 1) and all(x == numbers[0] + i for i, x in enumerate(numbers))
