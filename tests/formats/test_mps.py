from fractions import Fraction as F
from random import Random

import pytest
from literal.programs import check_proof

from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, LimitReached, Unsupported
from exactbandits.formats.mps import read_mps

FREE = """\
* every feature
NAME sample
OBJSENSE
 MAX
ROWS
 L below
 N gain
 G above
 E up
 E down
 N spare
 E level
COLUMNS
 a gain 0.1 below 1
 a spare 7
 b above 1/3 up -.5
 c down 1e-9
 d level 2.
 e level 1D2
 f gain 0
 g below 1
RHS
 side gain 5 below 4
 side above 1 up 2
 side down 3
RANGES
 span below -1 above -2
 span up 3 down -4
BOUNDS
 UP box a 4
 LO box b -1
 FX box c 2.5
 FR box d
 MI box e
 UP box e -3
 PL box f
 LO box g -Infinity
 UP box g 1e30
ENDATA
"""


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        (tmp_path / "program.mps").write_text(text, encoding="utf-8", newline="")
        return read_mps(tmp_path / "program.mps")

    return from_text


def parts(program):
    return (
        program.objective,
        program.sparse_rows,
        program.row_bounds,
        program.bounds,
        program.maximize,
        program.constant,
    )


def in_fixed_columns(text, rename):
    lines = []
    for line in text.splitlines():
        fields = line.split()
        if line.startswith(" ") and len(fields) > 1:
            fields = [rename.get(field, field) for field in fields]
            fields = fields if line.split()[0].isupper() else ["", *fields]
            line = " {:2} {:8}  {:8}  {:>12}   {:8}  {:>12}".format(*fields, *[""] * 4)
        lines.append(line)
    return "\n".join(lines)


def test_every_feature(read):
    program = read(FREE)
    assert (program.maximize, program.constant) == (True, -5)
    assert program.objective == (F(1, 10), 0, 0, 0, 0, 0, 0)
    assert program.row_names == ("below", "above", "up", "down", "level")
    assert program.variable_names == tuple("abcdefg")
    assert program.sparse_rows == ({0: 1, 6: 1}, {1: F(1, 3)}, {1: F(-1, 2)}, {2: F(1, 10**9)}, {3: 2, 4: 100})
    assert program.row_bounds == ((3, 4), (1, 3), (2, 5), (-1, 3), (0, 0))
    assert program.bounds == ((0, 4), (-1, None), (2.5, 2.5), (None, None), (None, -3), (0, None), (None, 10**30))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + FREE.replace("\n", "\r\n"),
        FREE.replace(" ", "\t"),
        FREE.replace("\n", "  \n\n").rstrip(),
        FREE.replace("\n ", "\n"),
        FREE.replace("\n", "\n    "),
        "  " + FREE,
        FREE.lower(),
        FREE.replace("OBJSENSE\n MAX", "OBJSENSE MAXIMIZE"),
        FREE.replace("NAME sample\n", ""),
        FREE.replace(" side", " ").replace(" span", " ").replace(" box", " "),
        FREE.replace(" side", "RHS"),
        FREE.replace("FR box d", "FR box d 0").replace("f gain 0", "f gain 0 $ empty column"),
        FREE.replace(" N spare\n", "").replace("ROWS", "OBJNAME\n gain\nROWS\n N spare"),
        FREE.replace(" a spare 7\n", "").replace("RHS", " a spare 7\nRHS"),
        FREE.replace("N gain", "N gain $in euros").replace("side down 3", "side down 3 *at least"),
        FREE.replace("below", "$below").replace("box a", "box $a").replace(" a ", " $a "),
        in_fixed_columns(FREE, {}),
        in_fixed_columns(FREE, {}).replace("    a         spare", "              spare"),
        in_fixed_columns(FREE, {"below": "row 1", "a": "x 1", "side": "", "box": "my box"}),
        in_fixed_columns(FREE, {"a": "x y z"}),
    ],
    ids=lambda text: "",
)
def test_other_spellings_give_the_same_program(read, text):
    assert parts(read(text)) == parts(read(FREE))


@pytest.mark.parametrize(
    ("old", "new", "error", "message"),
    [
        (" a gain", " M 'MARKER' 'INTORG'\n a gain", Unsupported, "line 14: this marker declares integer"),
        *[("UP box a", f"{kind} box a", Unsupported, f"type {kind}") for kind in ("BV", "LI", "UI", "SC")],
        ("ENDATA", "QUADOBJ\n a a 1\nENDATA", Unsupported, "QUADOBJ"),
        ("ENDATA", "", BadInput, "cut short"),
        ("ENDATA", "ENDATA\n UP box b 1", BadInput, "more after ENDATA"),
        ("RANGES", "RANGE", BadInput, "'RANGE' is not an MPS section"),
        (" MAX", " BEST", BadInput, "not MIN or MAX"),
        ("ROWS", "OBJNAME up\nROWS", BadInput, "not an N row"),
        (" L below", " X below", BadInput, "line 6: a line of ROWS"),
        (" E level", " E level\n L level", BadInput, "'level' is given twice"),
        (" a spare 7", " a below 7", BadInput, "entry in row 'below' is given twice"),
        (" a spare 7", " a other 7", BadInput, "'other' is not listed"),
        (" a spare 7", " a spare", BadInput, "line 15: a line of COLUMNS"),
        (" a spare 7", " a spare 7 * 2", BadInput, "'\\*' is not listed"),
        (" a gain 0.1", " " * 14 + "gain 0.1", BadInput, "line 14: a line of COLUMNS"),
        ("0.1", "0,1", BadInput, "'0,1' is not a finite number"),
        ("0.1", "nan", BadInput, "not a finite number"),
        ("0.1", "1e999999999", LimitReached, "exponent"),
        ("side down 3", "side down", BadInput, "pairs of a row's name and a number"),
        ("side down 3", "side up 3", BadInput, "RHS entry of row 'up' is given twice"),
        ("side down", "second down", BadInput, "two sets"),
        ("UP box a 4", "UP box z 4", BadInput, "column listed under COLUMNS"),
        ("UP box a 4", "UP box a", BadInput, "and then a number"),
        ("UP box a 4", "XX box a 4", BadInput, "bound type 'XX'"),
        ("UP box a 4", "UP box a -4", BadInput, "Add an MI or LO bound"),
        ("UP box a 4", "UP box a -inf", BadInput, "not a finite number"),
        (" g below 1\n", "".join(f" x{j} below 1e100000\n" for j in range(900)), LimitReached, "all the numbers"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_file_and_the_cause(read, old, new, error, message):
    with pytest.raises(error, match=f"program.mps: .*{message}"):
        read(FREE.replace(old, new))


def test_an_error_in_a_fixed_file_is_reported_at_its_own_line(read):
    with pytest.raises(BadInput, match="line 17: 'oops'"):
        read(in_fixed_columns(FREE, {"below": "row 1", "1e-9": "oops"}))


def test_damaged_files_are_solved_or_refused(read):
    random, solved = Random(0), 0
    words = [*FREE.split(), "", "\n", "\0", "$", "*", "1/0", "-1e400", "é", "'MARKER'", "OBJNAME"]
    for _ in range(300):
        lines = [line.split(" ") for line in random.choice([FREE, in_fixed_columns(FREE, {"a": "x 1"})]).split("\n")]
        for line in random.sample(lines, random.randint(1, 2)):
            place = random.randrange(len(line))
            line[place : place + random.choice([0, 1, 1, 99])] = random.sample(words, random.randint(0, 1))
        try:
            program = read("\n".join(map(" ".join, lines)))
        except ExactBanditsError:
            continue
        solution = program.solve()
        if all(None in ends or ends[0] <= ends[1] for ends in program.bounds):
            check_proof(program, solution)
            solved += 1
    assert solved > 15


def test_netlib_programs_are_proved(third_party):
    for path in third_party.glob("*.mps"):
        program = read_mps(path)
        check_proof(program, program.solve())
    assert read_mps(third_party / "afiro.mps").solve().value == F(-406659, 875)
