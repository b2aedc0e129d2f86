import contextlib
import json
import random
from fractions import Fraction

import pytest
from hypothesis import given

from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, LimitReached
from exactbandits.formats.cdd import format_cdd, parse_cdd, read_cdd, write_cdd
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.testing.strategies.geometry import polyhedra

SEGMENT = Polyhedron.from_generators([["1/10", 0], [0, "1/10"]])
CLEAN = "H-representation\nlinearity 1 3\nbegin\n3 3 rational\n0 1 0\n0 0 1\n1/10 -1 -1\nend\n"


@given(polyhedra())
def test_what_is_written_reads_back(polyhedron):
    assert parse_cdd(format_cdd(polyhedron, "H")) == parse_cdd(format_cdd(polyhedron, "V")) == polyhedron


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper(),
        "\ufeff" + CLEAN.replace("\n", " \r\n\r\n").replace(" ", "\t"),
        "equality constraints, a title\n* begin\n# V-representation\n% linearity 1 1\n" + CLEAN,
        CLEAN.replace("H-representation\n", ""),
        CLEAN.replace("linearity", "equality"),
        CLEAN.replace("linearity 1 3\n", "") + "partial_enum 1 3",
        CLEAN.replace("rational", "real").replace("1/10", "1.000000000E-01"),
        CLEAN.replace("0 0 1\n", "0 0\n* a remark\n1 # another\n"),
        CLEAN + "maximize\n0 1 1\nincidence\nproject 1 2\n*Totals: vertices=2",
        CLEAN + "ecd_file: Incidence\nbegin\n2 3 3\n1 2 : 1 3\nend",
        "linearity 1 1\nnonnegative\nbegin 1 3 integer 1 -10 -10 end",
        "*lrs\nV-representation\nbegin\n***** 3 rational\n 1 1/10 0\n 1 0 1/10\nend\n*Totals: vertices=2",
        "begin\n2 3 integer\n10 1 0\n10 0 1\nend\nhull",
    ],
)
def test_spellings_of_one_file(text, tmp_path):
    (tmp_path / "p.ine").write_bytes(text.encode())
    assert read_cdd(tmp_path / "p.ine") == SEGMENT


def test_the_suffix_decides_only_when_the_file_is_silent(tmp_path):
    (tmp_path / "silent.ext").write_text("begin\n1 2 integer\n1 5\nend")
    (tmp_path / "declared.ext").write_text(CLEAN)
    assert read_cdd(tmp_path / "silent.ext").vertices == ((5,),)
    assert read_cdd(tmp_path / "declared.ext") == SEGMENT


def test_generators_without_a_point_include_the_origin():
    assert parse_cdd("begin\n1 3 integer\n0 1 1\nend", "V") == Polyhedron.from_generators([[0, 0]], [[1, 1]])
    assert parse_cdd("V-representation\nbegin\n***** 3 rational\nend\nNo feasible solution").is_empty


def test_a_point_under_linearity_may_have_a_negative_weight():
    half_line = parse_cdd("V-representation\nlinearity 1 1\nbegin\n2 2 integer\n1 3\n1 4\nend")
    assert half_line == Polyhedron.from_inequalities([[-3, 1]])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("begin", "", "no `begin`"),
        ("end\n", "", "stops at line 7 without `end`"),
        ("3 3 rational", "4 3 rational", "line 4 announces 4 rows of 3 numbers, but 9"),
        ("3 3 rational", "2 3 rational", "line 4 announces 2 rows"),
        ("3 3 rational", "3 0 rational", "line 4: the number of columns"),
        ("rational", "complex", "line 4: expected"),
        ("0 0 1", "0 1", "Line 6 has 2"),
        ("1/10", "1/0", "line 7: '1/0' divides by zero"),
        ("1/10", "0,1", "line 7: '0,1' is not"),
        ("1/10", "nan", "line 7: 'nan' is not"),
        ("1 3\n", "1 4\n", "line 2: `linearity` names row 4"),
        ("1 3\n", "1 0\n", "line 2: `linearity` names row 0"),
        ("1 3\n", "2 3\n", "line 2: `linearity` takes a count"),
        ("begin", "V-representation\nbegin", "both"),
        ("end\n", "end\n" + CLEAN, "line 9: a second representation"),
    ],
)
def test_damage_is_located(old, new, message):
    with pytest.raises(BadInput, match=message):
        parse_cdd(CLEAN.replace(old, new))


@pytest.mark.parametrize("matrix", ["0 999999999999 integer", "1 1 real 1e999999999"])
def test_huge_sizes_are_refused(matrix):
    with pytest.raises(LimitReached):
        parse_cdd(f"begin\n{matrix}\nend")


def test_mangled_files_give_a_polyhedron_or_a_library_error():
    generator = random.Random(0)
    junk = [*CLEAN.split(), "\n", "*", "*****", "-1", "1e5000", "1/0", "\0", "²", "hull", "V-representation", ""]
    read = 0
    for _ in range(2000):
        words = CLEAN.replace("\n", " \n ").split(" ")
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(words))
            words[at : at + generator.randint(0, 1)] = [generator.choice(junk)]
        with contextlib.suppress(ExactBanditsError):
            polyhedron = parse_cdd(" ".join(words))
            read += 1
            assert all(point in polyhedron for point in polyhedron.vertices)
    assert read > 100


def test_the_suffix_chooses_what_is_written(tmp_path):
    write_cdd(tmp_path / "p.ext", SEGMENT)
    assert (tmp_path / "p.ext").read_text() == "V-representation\nbegin\n2 3 rational\n1 0 1/10\n1 1/10 0\nend\n"
    with pytest.raises(BadInput, match=r"must end in \.ine"):
        write_cdd(tmp_path / "p.txt", SEGMENT)


@pytest.mark.parametrize(
    ("name", "counts"),
    [("ccc5.ext", (1, 15, 0, 40)), ("cyclic12-6.ext", (12, 0, 0, 72)), ("kkd18_4.ine", (56, 0, 0, 18))],
)
def test_examples_from_cddlib(name, counts, third_party):
    p = read_cdd(third_party / name)
    assert tuple(map(len, (p.vertices, p.rays, p.lines, p.facets))) == counts


def test_the_convert_command(cli, tmp_path):
    path = tmp_path / "p.ine"
    path.write_text(CLEAN)
    report = json.loads(cli("convert", path, "--json").stdout)
    assert [tuple(map(Fraction, row)) for row in report.pop("vertices")] == list(SEGMENT.vertices)
    assert report == {
        "rays": [],
        "lines": [],
        "facets": [["0", "0", "1"], ["1", "0", "-10"]],
        "equations": [["-1", "10", "10"]],
        "dimension": 1,
    }
    assert "A polytope of dimension 1" in cli("convert", path).stdout
    assert cli("convert", path, "--to", "ext").stdout == format_cdd(SEGMENT, "V")


def test_the_convert_command_names_the_file_and_line(cli, tmp_path):
    (tmp_path / "p.ine").write_text(CLEAN.replace("1/10", "x"))
    result = cli("convert", tmp_path / "p.ine")
    assert result.exit_code == 2
    assert "p.ine: line 7" in result.stderr


def test_many_huge_exponents_are_refused_at_once(cli, tmp_path):
    (tmp_path / "huge.ine").write_text(
        "H-representation\nbegin\n30000 2 real\n" + "1e100000 1e100000\n" * 30000 + "end\n"
    )
    result = cli("convert", tmp_path / "huge.ine")
    assert (result.exit_code, "sum of the exponents" in result.stderr) == (3, True)
