"""Linear programs in fixed or free MPS files, with every number read exactly as written."""

import re
import reprlib
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, Unsupported, located, require_within
from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import rational
from exactbandits.formats.files import PathLike, read_text
from exactbandits.lp.program import Interval, LinearProgram
from exactbandits.lp.reading import MAX_ROWS, MAX_VARIABLES

MAX_ENTRIES = 2_000_000
MAX_NUMBER_BITS = 2**28

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")

_FIXED_FIELDS = re.compile(r" (..) (.{8})  (.{8})  (.{12})   (.{8})  (.{12}).*")
_NAME_END = 14
_COMMENT = re.compile(r"\$|\*[A-Za-z]")
_FORTRAN_EXPONENT = re.compile(r"(?<=[0-9.])[dD](?=[-+]?[0-9])")
_SENSES = {"MIN": False, "MINIMIZE": False, "MINIMISE": False, "MAX": True, "MAXIMIZE": True, "MAXIMISE": True}
_INFINITE = {sign + word: sign or "+" for sign in ("", "+", "-") for word in ("inf", "infinity")}
_NONLINEAR_SECTIONS = {"QUADOBJ", "QMATRIX", "QSECTION", "QCMATRIX", "CSECTION", "SOS", "SETS", "INDICATORS"}
_NO_INTEGERS = "only continuous variables are supported. To solve the relaxation, remove it."
_quoted = reprlib.repr


def read_mps(path: PathLike) -> LinearProgram:
    """Read a program. The objective is the first N row, and its constant is minus its RHS entry.

    Fields are separated by white space. Fixed columns matter only where names contain spaces, and such a file never
    parses by white space, so they are the second reading. If both fail, the one that got further reports its error.
    """
    with located(path):
        lines = read_text(path).split("\n")
        failures = []
        for split in str.split, _fixed_fields:
            reader = _Reader()
            try:
                return reader.read(lines, split)
            except BadInput as error:
                failures.append((reader.line_number, error))
        raise max(failures, key=lambda failure: failure[0])[1]


def _fixed_fields(line: str) -> list[str]:
    fields = _FIXED_FIELDS.fullmatch(line.ljust(61))
    if fields is None or line[61:72].strip():
        return line.split()
    return [text for field in fields.groups() if (text := field.strip())]


def _put(table: dict[_Key, _Value], key: _Key, value: _Value, what: str, name: str) -> None:
    if key in table:
        raise BadInput(f"{what} {_quoted(name)} is given twice. Keep one.")
    table[key] = value


class _Reader:
    def __init__(self) -> None:
        self.line_number = 0
        self._section = ""
        self._maximize = False
        self._objective: str | None = None
        self._kinds: dict[str, str] = {}
        self._rows: dict[str, dict[int, Fraction]] = {}
        self._columns: dict[str, int] = {}
        self._last_column: list[str] = []
        self._sides: dict[str, dict[str, Fraction]] = {"RHS": {}, "RANGES": {}}
        self._lower: dict[str, Fraction | None] = {}
        self._upper: dict[str, Fraction | None] = {}
        self._set_names: dict[str, str] = {}
        self._numbers: dict[str, Fraction] = {}
        self._entries = self._bits = 0
        self._handlers: dict[str, Callable[[list[str]], None]] = {
            "OBJSENSE": self._read_sense,
            "OBJNAME": self._read_objective_name,
            "ROWS": self._read_row,
            "COLUMNS": self._read_column,
            "RHS": self._read_side,
            "RANGES": self._read_side,
            "BOUNDS": self._read_bound,
        }

    def read(self, lines: list[str], split: Callable[[str], list[str]]) -> LinearProgram:
        try:
            for self.line_number, line in enumerate(lines, 1):
                if (fields := split(line)) and not line.startswith("*"):
                    self._read_line(self._completed(fields, line), line[0].isspace())
        except ExactBanditsError:
            with located(f"line {self.line_number}"):
                raise
        if self._section != "ENDATA":
            raise BadInput("the file ends without ENDATA, so it may be cut short. If it is whole, add that line.")
        return self._program()

    def _completed(self, fields: list[str], line: str) -> list[str]:
        """Drop a comment that ends the line, and name the column where fixed MPS leaves that field blank."""
        if "$" in line or "*" in line:
            fields = fields[: next((k for k in range(1, len(fields)) if self._starts_comment(fields[k], k)), None)]
        if self._section == "COLUMNS" and line[:_NAME_END].isspace() and len(fields) % 2 == 0:
            return [*self._last_column, *fields]
        return fields

    def _starts_comment(self, field: str, position: int) -> bool:
        """Names may start as comments do. A new one stands in the first two fields, and the others are known."""
        is_name = position < 2 or field in self._rows or field in self._columns
        return field == "$" or (not is_name and _COMMENT.match(field) is not None)

    def _read_line(self, fields: list[str], indented: bool) -> None:
        if self._section == "ENDATA":
            raise BadInput("there is more after ENDATA. Remove it, or start its lines with *.")
        if indented and len(fields) > 1 and self._section:
            return self._handlers[self._section](fields)
        word = fields[0].upper()
        if word in _NONLINEAR_SECTIONS:
            raise Unsupported(f"the {word} section makes this more than a linear program.")
        if word in ("OBJSENSE", "OBJNAME") or (len(fields) == 1 and (word in self._handlers or word == "ENDATA")):
            self._section, fields = word, fields[1:]
        elif (word == "NAME" or word.startswith("*")) and not self._section:
            fields = []
        elif not self._section or (len(fields) == 1 and not indented and not self._section.startswith("OBJ")):
            raise BadInput(f"{_quoted(fields[0])} is not an MPS section: NAME, {', '.join(self._handlers)} or ENDATA.")
        return self._handlers[self._section](fields) if fields else None

    def _read_sense(self, fields: list[str]) -> None:
        sense = " ".join(fields)
        if sense.upper() not in _SENSES:
            raise BadInput(f"OBJSENSE is {_quoted(sense)}, not MIN or MAX.")
        self._maximize = _SENSES[sense.upper()]

    def _read_objective_name(self, fields: list[str]) -> None:
        self._objective = " ".join(fields)

    def _read_row(self, fields: list[str]) -> None:
        if len(fields) != 2 or (kind := fields[0].upper()) not in ("N", "L", "G", "E"):
            raise BadInput("a line of ROWS must be N, L, G or E and then a name.")
        _put(self._kinds, fields[1], kind, "the row", fields[1])
        require_within("the number of rows", len(self._kinds), MAX_ROWS)
        self._rows[fields[1]] = {}
        if kind == "N" and self._objective is None:
            self._objective = fields[1]

    def _read_column(self, fields: list[str]) -> None:
        if len(fields) > 1 and fields[1] not in self._rows and fields[1].strip("'\"").upper() == "MARKER":
            raise Unsupported(f"this marker declares integer variables, but {_NO_INTEGERS}")
        if len(fields) < 3 or len(fields) % 2 == 0:
            raise BadInput("a line of COLUMNS must be a column's name and then pairs of a row's name and a number.")
        self._last_column = fields[:1]
        column = self._columns.setdefault(fields[0], len(self._columns))
        require_within("the number of variables", len(self._columns), MAX_VARIABLES)
        for k in range(1, len(fields), 2):
            _put(self._row(fields[k]), column, self._number(fields[k + 1]), "this column's entry in row", fields[k])
        self._entries += len(fields) // 2
        require_within("the number of entries", self._entries, MAX_ENTRIES)

    def _read_side(self, fields: list[str]) -> None:
        named = len(fields) % 2
        if len(fields) < 2 or (not named and fields[0] not in self._rows and fields[1] in self._rows):
            raise BadInput(f"a line of {self._section} must end with pairs of a row's name and a number.")
        for k in range(named, len(fields), 2):
            self._row(fields[k])
            value = self._number(fields[k + 1])
            _put(self._sides[self._section], fields[k], value, f"the {self._section} entry of row", fields[k])
        if named:
            self._require_one_set(fields[0])

    def _read_bound(self, fields: list[str]) -> None:
        kind, *fields = fields
        kind = kind.upper()
        if kind in ("BV", "LI", "UI", "SC", "SI"):
            raise Unsupported(f"a bound of type {kind} makes a variable discrete, but {_NO_INTEGERS}")
        if kind not in ("LO", "UP", "FX", "FR", "MI", "PL"):
            raise BadInput(f"the bound type {_quoted(kind)} is none of LO, UP, FX, FR, MI and PL.")
        valued = kind in ("LO", "UP", "FX")
        if len(fields) == 3 or (
            len(fields) == 2 and not valued and (fields[1] in self._columns or fields[0] not in self._columns)
        ):
            self._require_one_set(fields.pop(0))
        if not (2 if valued else 1) <= len(fields) <= 2 or fields[0] not in self._columns:
            number = ", and then a number" if valued else ""
            raise BadInput(f"a {kind} bound must name a column listed under COLUMNS{number}.")
        column = fields[0]
        if kind in ("LO", "FX", "FR", "MI"):
            self._lower[column] = self._bound(fields[1], "-") if valued else None
        if kind in ("UP", "FX", "FR", "PL"):
            self._upper[column] = self._bound(fields[1], "+") if valued else None

    def _require_one_set(self, name: str) -> None:
        first = self._set_names.setdefault(self._section, name)
        if name != first:
            raise BadInput(
                f"{self._section} has two sets, {_quoted(first)} and {_quoted(name)}. "
                "Give them one name if both apply, or else remove one."
            )

    def _row(self, name: str) -> dict[int, Fraction]:
        if name not in self._rows:
            raise BadInput(f"the row {_quoted(name)} is not listed under ROWS.")
        return self._rows[name]

    def _number(self, text: str) -> Fraction:
        number = self._numbers.get(text)
        if number is None:
            number = self._numbers[text] = rational(_FORTRAN_EXPONENT.sub("e", text))
        self._bits += number.numerator.bit_length() + number.denominator.bit_length()
        require_within("the size in bits of all the numbers", self._bits, MAX_NUMBER_BITS)
        return number

    def _bound(self, text: str, open_side: str) -> Fraction | None:
        return None if _INFINITE.get(text.lower()) == open_side else self._number(text)

    def _row_bounds(self, name: str) -> Interval:
        kind, side, span = self._kinds[name], self._sides["RHS"].get(name, ZERO), self._sides["RANGES"].get(name)
        if span is None:
            return None if kind == "L" else side, None if kind == "G" else side
        return (side - abs(span), side) if kind == "L" or (kind == "E" and span < 0) else (side, side + abs(span))

    def _column_bounds(self, name: str) -> Interval:
        upper = self._upper.get(name)
        if upper is not None and upper < 0 and name not in self._lower:
            raise BadInput(
                f"the column {_quoted(name)} has a negative upper bound and no lower one, which some solvers take "
                "as 0 and others as −∞. Add an MI or LO bound."
            )
        return self._lower.get(name, ZERO), upper

    def _program(self) -> LinearProgram:
        if self._objective is not None and self._kinds.get(self._objective) != "N":
            raise BadInput(f"OBJNAME is {_quoted(self._objective)}, which is not an N row.")
        names = [name for name, kind in self._kinds.items() if kind != "N"]
        cost = self._rows.get(self._objective or "", {})
        return LinearProgram.from_ranges(
            [cost.get(j, ZERO) for j in range(len(self._columns))],
            [self._rows[name] for name in names],
            [self._row_bounds(name) for name in names],
            [self._column_bounds(name) for name in self._columns],
            self._maximize,
            -self._sides["RHS"].get(self._objective or "", ZERO),
            variable_names=list(self._columns),
            row_names=names,
        )
