import json
from fractions import Fraction as F

import pytest

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.real import log
from exactbandits.formats.files import read_json, replacing, require_keys, write_text
from exactbandits.formats.results import to_json
from exactbandits.formats.text import table


def test_json_numbers_are_exact(tmp_path):
    (tmp_path / "a.json").write_text(f"\ufeff[0.1000000000000000000001,\r\n1e-400, 1{'0' * 5000}]", encoding="utf-8")
    assert read_json(tmp_path / "a.json") == [F(10**21 + 1, 10**22), F(1, 10**400), 10**5000]


@pytest.mark.parametrize(
    ("content", "error", "says"),
    [
        (b"[1,", BadInput, "line 1"),
        (b"[NaN]", BadInput, "NaN"),
        (b'{"a": 1, "a": 2}', BadInput, "twice"),
        ("[1]".encode("utf-16"), BadInput, "UTF-8"),
        (b"[1e999999999]", LimitReached, "exponent"),
        pytest.param(b"[" * 200_000, LimitReached, "nested", id="nesting"),
    ],
)
def test_bad_json_is_refused_with_its_cause(tmp_path, content, error, says):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(error, match=says):
        read_json(tmp_path / "a.json")


def test_a_misspelled_key_is_named():
    with pytest.raises(BadInput, match="'hypothesis': did you mean 'hypotheses'"):
        require_keys({"hypothesis": 1}, ["hypotheses", "arms"])


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "out.txt"
    write_text(target, "old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with pytest.raises(BadInput, match="cannot be written"):
        write_text(tmp_path / "missing" / "out.txt", "new")


def test_reals_are_printed_as_bounds():
    printed = json.loads(json.dumps(to_json([log("5/4"), log(4) / log(2)], digits=5)))
    assert printed == [{"lower": "0.223143", "upper": "0.223144", "closed_form": "log(5/4)"}, "2"]


def test_names_stay_text_in_tables():
    rows = [["\x1b[31m|\\input{x}", F(1, 3)]]
    assert "\x1b" not in table(rows)
    assert r"\|" in table(rows, ["name", "value"], "markdown")
    assert r"\input" not in table(rows, ["name", "value"], "latex")


def test_an_integer_too_long_for_json_becomes_a_string():
    counts = [10**4300 - 1, 10**4300]
    assert json.loads(json.dumps(to_json(counts))) == [counts[0], "1" + "0" * 4300]
