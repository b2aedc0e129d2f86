import io
import json
import random
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, LimitReached
from exactbandits.experts.policies import PolicySet
from exactbandits.formats.layout import parse_table
from exactbandits.formats.policies import policies_to_json, read_policies

ROWS = ((F(1, 8), F(7, 8)), (F(1, 2), F(1, 2)))
CLEAN = [
    "0.125,0.875\n0.5,0.5",
    "\ufeffpolicy,a,b\r\np,0.125,0.875\r\nq,0.5,0.5\r\n,,\r\n",
    "0.125,0.875\r0.5,0.5\r",
    "sep=;\npolicy;a;b\np, first;0,125;0,875\nq;0,5;0,5\n",
    "0,125;0,875\n0,5;0,5\n",
    "0.125;0.875\n0.5;0.5\n",
    "0,125\t0,875\n0,5\t0,5\n",
    "0,125 0,875\n0,5 0,5\n",
    "0.125\t0.875\n0.5 0.5\n",
    '"0,125","0,875"\n"0,5","0,5"\n',
    "12,5 %;87,5 %\n50 %;50 %\n",
    "  1/8   7/8\n\n# a note\n  1/2 \t 1/2  \n",
    '"first one" 0.125 0.875\nsecond .5 5e-1\n',
    "Policies; pilot, 2024\n\nname,a,b\np;1,0.125,0.875\nq;2,0.5,0.5\n",
    'Title,,\n,,\nname,"a\nleft",b\n"p, ""1""",0.125,0.875\n,0.5,0.5\n',
    ",0,1\n0,0.125,0.875\n1,0.5,0.5\n",
    "Title\n,1,2\n10,0.125,0.875\n20,0.5,0.5\n",
    "0.125,0.875,\n0.5,0.5,\n",
    ",,,\n,0.125,0.875,\n,0.5,0.5,\n",
    "Title,,,\n,,a,b\n,p,0.125,0.875\n,q,0.5,0.5\n",
    ",0.1,0.2\n0.5,0.125,0.875\n0.7,0.5,0.5\n",
    "name,a,b\n-,-,-\np,0.125,0.875\nq,0.5,0.5\n",
    "a,none\n0.125,0.875\n0.5,0.5\n",
    "0.1-greedy,0.125,0.875\n2nd,0.5,0.5\n",
    "| name | a | b |\n|---|---|---|\n| p | 0.125 | 0.875 |\n| q | 0.5 | 0.5 |\n",
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_policies(tmp_path / name, **options)

    return read


def saved(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize("text", CLEAN)
def test_text_as_people_save_it(read, text):
    assert read(text).rows == ROWS


def test_names_survive_pandas_and_json(read):
    policies = read(pd.DataFrame(np.array(ROWS, dtype=float), index=["p", "q"], columns=["a", "b"]).to_csv())
    again = read(json.dumps(policies_to_json(policies)), "table.json")
    assert (again.rows, again.names, again.arm_names) == (ROWS, ("p", "q"), ("a", "b"))


@pytest.mark.parametrize("kind", ["<f8", ">f8", "f4", "f2", "U9"])
def test_npy(read, kind):
    assert read(saved(np.asfortranarray([[0.125, 0.875], [0.5, 0.5]]).astype(kind)), "table.npy").rows == ROWS


def test_json_decimals_may_be_rounded_but_fractions_may_not(read):
    assert read("[[0.333333, 0.666666]]", "table.json") == PolicySet([["1/3", "2/3"]])
    with pytest.raises(BadInput, match="not 1"):
        read('[["333333/1000000", "2/3"]]', "table.json")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nan,nan\n0.5,0.5", "line 1"),
        ("NA,NA\n0.5,0.5", "line 1"),
        ("#DIV/0!,#DIV/0!\n0.5,0.5", "line 1"),
        ("0.5,0.5\n#N/A,0.5", "line 2"),
        ("O.5,0.5x\n0.5,0.5", "line 1"),
        ("name,a,b\np,,\nq,0.5,0.5", "line 2"),
        ("p,-,-\nq,0.5,0.5", "line 1"),
        ("nan,0.5,0.5\nnan,0.5,0.5", "line 1"),
        ("N/A,0.5,0.5\nN/A,0.5,0.5", "line 1"),
        ("a,b,c\n,0.5,0.5\n,0.5,0.5", "line 2"),
        ("a,b,c\n0.5,0.5,\n0.5,0.5,", "entry 2 .'c'"),
        ("0,0.5,0.5\nzero,0.5,0.5", "line 2.*--labels"),
        ("0.5,0.5\noops,oops\n0.5,0.5", "line 2"),
        ("0.5,,0.5\n0.5,,0.5", "entry 1"),
        ('"p,0.5,0.5\n"q,0.5,0.5\nr,0.5,0.5', "quotation mark"),
        ("0.5,0.5\n0.2,0.3,0.5", "line 2: it has 3 entries"),
        (",0.5,0.25\n0.2,0.3,0.5\n0.5,0,0.5", "top-left"),
        ("p,1 250,5 000\nq,1,2", "line 1"),
        ("p,1,2\nq,3,4\nTotal,4,6", "last row"),
        ("name,a,b,sum\np,1,2,3", "last column"),
        ("p,1,2,good\nq,3,4,bad", "Only the first column"),
        ("only words", "empty"),
    ],
)
def test_a_bad_cell_never_removes_a_row_or_a_column(read, text, message):
    with pytest.raises(BadInput, match=f"table.csv: .*{message}"):
        read(text, normalize=True)


@pytest.mark.parametrize(
    ("text", "option", "settled"),
    [
        ("0,1,2\n0.125,0.875,0\n0.5,0.5,0", "--header", {"header": True}),
        ("name,1,2\np,0.125,0.875\nq,0.5,0.5", "--header", {"header": True}),
        ("id,a,b\n1,0.125,0.875\n2,0.5,0.5", "--labels", {"labels": True}),
        ("id,1,2\n1,0.125,0.875\n2,0.5,0.5", "--header", {"header": True, "labels": True}),
        ("p,0.125,0.875\n2,0.5,0.5", "--labels", {"labels": True}),
        ("125\t875\n1,000\t1000", "--decimal", {"decimal": "point"}),
        ("1.000;7.000\n1;1", "--decimal", {"decimal": "comma"}),
    ],
)
def test_ambiguity_names_the_option_that_settles_it(read, text, option, settled):
    with pytest.raises(BadInput, match=option):
        read(text, normalize=True)
    assert tuple(row[:2] for row in read(text, normalize=True, **settled).rows) == ROWS


def test_a_numbering_can_be_declared_data(read):
    assert read("1,2\n0.5,0.5", normalize=True, header=False).N == 2
    assert read("0,1\n0.5,0.5").N == 2


@pytest.mark.parametrize(
    ("content", "name", "error", "message"),
    [
        ('{"polices": [[1]]}', "t.json", BadInput, "did you mean 'policies'"),
        ('{"policies": [[1]], "names": [1]}', "t.json", BadInput, "1 strings"),
        ("[[1, null]]", "t.json", BadInput, "entry 1"),
        (saved(np.array([[None]])), "t.npy", BadInput, "object"),
        (saved(np.eye(9))[:-8], "t.npy", BadInput, "not a .npy array"),
        (saved(np.eye(2)).replace(b"(2, 2), }        ", b"(2, 999999999), }"), "t.npy", LimitReached, "cells"),
        ("1e-999999999999,1", "t.csv", LimitReached, "exponent"),
        ("PK", "t.xlsx", BadInput, "CSV"),
    ],
)
def test_other_refusals(read, content, name, error, message):
    with pytest.raises(error, match=message):
        read(content, name)


def mutated(content, draw):
    pieces = [bytes([mark]) for mark in b'019.,;\t\n\r "#%/e-[]{}:\0\xff'] + [b"nan", b"1e400", b"", b""]
    for _ in range(draw.randint(1, 4)):
        start = draw.randrange(len(content) + 1)
        content = content[:start] + draw.choice(pieces) + content[start + draw.choice([0, 1, 1, 4]) :]
    return content


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning", "ignore::UserWarning")
def test_damaged_files_give_policies_or_a_clear_error(read):
    draw, accepted = random.Random(0), 0
    samples = [(text.encode(), "t.csv") for text in CLEAN]
    samples += [(b'{"policies": [[0.5, "1/2"]], "names": ["p"]}', "t.json"), (saved(np.eye(2)), "t.npy")] * 4
    for _ in range(1000):
        content, name = draw.choice(samples)
        options = {key: draw.choice([None, None, None, True, False]) for key in ("header", "labels", "transpose")}
        try:
            policies = read(mutated(content, draw), name, normalize=True, **options)
        except ExactBanditsError as error:
            assert name in str(error)
        else:
            accepted += all(sum(row) == 1 for row in policies.rows)
    assert accepted > 100


@pytest.mark.parametrize("cell", ["nan", "x", "?", "0.5.", "#REF!", "1/0", "--", "0 5"])
def test_one_bad_cell_anywhere_is_an_error(cell):
    for position in range(9):
        cells = ["0.5"] * 9
        cells[position] = cell
        with pytest.raises(BadInput):
            parse_table("\n".join(",".join(cells[i : i + 3]) for i in (0, 3, 6)))
