"""The .ine and .ext files of cdd and lrs."""

import re
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Literal, TypeAlias

from exactbandits.arithmetic.errors import BadInput, located, require_within
from exactbandits.arithmetic.matrices import ONE, ZERO, identity, in_rows, scale, subtract, zeros
from exactbandits.arithmetic.numbers import Vector, rational, rational_text, whole_number
from exactbandits.formats.files import PathLike, read_text, with_bounded_exponents, write_text
from exactbandits.geometry.integer_rows import MAX_AMBIENT
from exactbandits.geometry.polyhedron import Polyhedron

MAX_CDD_ENTRIES = 2_000_000

Representation: TypeAlias = Literal["H", "V"]
_Line: TypeAlias = tuple[int, list[str]]

# A comment starts a word, but the stars that lrs writes for an unknown number of rows are not one.
_COMMENT = re.compile(r"(?<!\S)(?!\*+\s+\d+\s+(?:integer|rational|real)\s*$)[*#%].*")
_NUMBER_TYPES = ("integer", "rational", "real")


@dataclass
class _Options:
    """What the lines around the matrix say about the set. Titles, and options that steer a program, say nothing."""

    representation: str | None = None
    linearity: dict[int, int] = field(default_factory=dict)  # row, counted from 1 -> line that names it
    nonnegative: bool = False
    infeasible: bool = False

    def read(self, line: int, words: list[str]) -> None:
        phrase = " ".join(words)
        if declared := re.match(r"([hv])[-‐–_ ]representation\b", phrase):
            self._declare(declared[1].upper())
        elif phrase == "hull":
            self._declare("V")
        elif words[0] == "linearity" or re.match(r"(equality|partial_enum\w*) \d", phrase):
            self._mark(line, words[1:])
        self.nonnegative |= phrase == "nonnegative"
        self.infeasible |= phrase == "no feasible solution"

    def _declare(self, representation: str) -> None:
        if self.representation not in (None, representation):
            raise BadInput("the file is called both an H-representation and a V-representation. Keep one.")
        self.representation = representation

    def _mark(self, line: int, words: list[str]) -> None:
        numbers = [whole_number(word, "each number after `linearity`") for word in words]
        if not numbers or numbers[0] != len(numbers) - 1:
            raise BadInput("`linearity` takes a count and then that many row numbers, as in `linearity 2 1 5`.")
        self.linearity.update(dict.fromkeys(numbers[1:], line))


def read_cdd(path: PathLike) -> Polyhedron:
    """Read an .ine or .ext file. One that does not say which representation it holds is taken by its suffix."""
    with located(path):
        return parse_cdd(read_text(path), "V" if Path(path).suffix.lower() == ".ext" else "H")


def parse_cdd(text: str, default: Representation = "H") -> Polyhedron:
    r"""Read the text of an .ine or .ext file. Decimals are exact, and generators without a point include the origin.

    >>> parse_cdd("H-representation\nbegin\n2 2 real\n0 1\n0.1 -1\nend").vertices
    ((Fraction(0, 1),), (Fraction(1, 10),))
    """
    lines, options = _lines(with_bounded_exponents(text)), _Options()
    for number, words in lines:
        if words[0] == "begin" and (len(words) == 1 or words[1][0] in "*0123456789"):
            rows, columns = _read_matrix(_until_end(number, words[1:], lines))
            break
        with located(f"line {number}"):
            options.read(number, words)
    else:
        raise BadInput("there is no `begin` line. The matrix of a cdd file stands between `begin` and `end`.")
    for number, words in lines:
        with located(f"line {number}"):
            if words[0].endswith("-representation"):
                raise BadInput("a second representation starts here. Keep one polyhedron in each file.")
            options.read(number, words)
    for row, number in options.linearity.items():
        if not 1 <= row <= len(rows):
            raise BadInput(
                f"line {number}: `linearity` names row {rational_text(row)}, but they run from 1 to {len(rows)}."
            )
    build = _from_generators if (options.representation or default) == "V" else _from_inequalities
    return build(rows, columns - 1, options)


def _lines(text: str) -> Iterator[_Line]:
    for number, line in enumerate(text.lower().split("\n"), 1):
        if words := _COMMENT.sub("", line).split():
            yield number, words


def _until_end(number: int, words: list[str], lines: Iterator[_Line]) -> list[_Line]:
    """The lines of the matrix, starting with what follows `begin` on its own line."""
    found, entries = [], 0
    while "end" not in words:
        found.append((number, words))
        entries += len(words)
        require_within("the number of entries", entries, MAX_CDD_ENTRIES)
        number, words = next(lines, (number, []))
        if not words:
            raise BadInput(f"the file stops at line {number} without `end`. It may have been cut short.")
    if words.index("end") < len(words) - 1:
        raise BadInput(f"line {number}: options after `end` need lines of their own.")
    return [line for line in (*found, (number, words[:-1])) if line[1]]


def _read_matrix(lines: list[_Line]) -> tuple[list[Vector], int]:
    """Rows may wrap, or share a line: as in cdd and lrs, only the number of entries counts."""
    if not lines:
        raise BadInput("nothing stands between `begin` and `end`. Start with the size, as in `4 3 rational`.")
    start, words = lines[0]
    with located(f"line {start}"):
        count, columns = _read_size(words[:3])
    body = [(start, words[3:]), *lines[1:]]
    entries: list[Fraction] = []
    for number, words in body:
        with located(f"line {number}"):
            entries += map(rational, words)
    if len(entries) % columns or count not in (None, len(entries) // columns):
        promised = f"rows of {columns}" if count is None else f"{rational_text(count)} rows of {columns}"
        odd = next((f"Line {n} has {len(words)}." for n, words in body if len(words) % columns), "Correct the size.")
        raise BadInput(f"line {start} announces {promised} numbers, but {len(entries)} numbers follow. {odd}")
    return in_rows(entries, columns), columns


def _read_size(words: list[str]) -> tuple[int | None, int]:
    if len(words) < 3 or words[2] not in _NUMBER_TYPES:
        found = reprlib.repr(" ".join(words))
        raise BadInput(f"expected the numbers of rows and columns and then integer, rational or real, not {found}.")
    columns = whole_number(words[1], "the number of columns", 1)
    require_within("the dimension of the space", columns - 1, MAX_AMBIENT)
    return whole_number(words[0], "the number of rows") if words[0].strip("*") else None, columns


def _from_inequalities(rows: list[Vector], ambient: int, options: _Options) -> Polyhedron:
    inequalities = [row for i, row in enumerate(rows, 1) if i not in options.linearity]
    if options.nonnegative:
        inequalities += identity(ambient + 1)[1:]
    return Polyhedron.from_inequalities(inequalities, [rows[i - 1] for i in options.linearity], ambient)


def _from_generators(rows: list[Vector], ambient: int, options: _Options) -> Polyhedron:
    points: list[Vector] = []
    free_points: list[Vector] = []
    rays: list[Vector] = []
    lines: list[Vector] = []
    for i, row in enumerate(rows, 1):
        if row[0] < 0:
            raise BadInput(f"row {i} starts with a negative number, but a point starts with 1 and a ray with 0.")
        if row[0]:
            (free_points if i in options.linearity else points).append(scale(1 / row[0], row[1:]))
        else:
            (lines if i in options.linearity else rays).append(row[1:])
    if free_points:
        # cdd lets the weight of a point under `linearity` be negative, which lifts the bound on the others' weights.
        rays += [subtract(point, free_points[0]) for point in points]
        lines += [subtract(point, free_points[0]) for point in free_points]
        points = free_points[:1]
    if not points and not options.infeasible:
        points = [zeros(ambient)]
    return Polyhedron.from_generators(points, rays, lines, ambient)


def format_cdd(polyhedron: Polyhedron, representation: Representation) -> str:
    """Spell a minimal description. The empty set is always written as −1 ≥ 0, since no generators mean the origin.

    >>> print(format_cdd(Polyhedron.from_inequalities([[-1, 2, 0]]), "V"), end="")
    V-representation
    linearity 1 1
    begin
    3 3 rational
    0 0 1
    1 1/2 0
    0 1 0
    end
    """
    if representation not in ("H", "V"):
        raise BadInput(f'the representation must be "H" or "V", not {reprlib.repr(representation)}')
    if representation == "H" or polyhedron.is_empty:
        representation, linear = "H", list(polyhedron.equations)
        rows = [*linear, *polyhedron.facets] or [(ONE, *zeros(polyhedron.ambient))]  # lrs needs a row
    else:
        linear = [(ZERO, *line) for line in polyhedron.lines]
        rows = [*linear, *((ONE, *point) for point in polyhedron.vertices), *((ZERO, *ray) for ray in polyhedron.rays)]
    text = [f"{representation}-representation"]
    if linear:
        text.append(" ".join(map(str, ["linearity", len(linear), *range(1, len(linear) + 1)])))
    text += ["begin", f"{len(rows)} {polyhedron.ambient + 1} rational"]
    text += [" ".join(map(rational_text, row)) for row in rows]
    return "\n".join([*text, "end\n"])


def write_cdd(path: PathLike, polyhedron: Polyhedron) -> None:
    """Write the facets to an .ine file, or the generators to an .ext file."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".ine", ".ext"):
        raise BadInput(f"{path}: the name must end in .ine, for inequalities, or in .ext, for generators.")
    write_text(path, format_cdd(polyhedron, "H" if suffix == ".ine" else "V"))
