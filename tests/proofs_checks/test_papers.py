from pathlib import Path

import pytest

from proofs_checks import Control, NoControl, check
from proofs_checks.catalogue import load
from proofs_checks.rendering import errata_page, render

CLAIMS = load()


@pytest.mark.parametrize("claim", CLAIMS.values(), ids=CLAIMS)
def test_claim(claim):
    report = check(claim, examples=min(claim.examples, 15))
    assert report.as_expected, render([report], details=True)
    assert claim.expected != "held" or isinstance(claim.control, Control | NoControl)


def test_every_statement_is_covered():
    statements = [claim for id, claim in CLAIMS.items() if "/" not in id]
    assert {id.split("/")[0] for id in CLAIMS} == {claim.id for claim in statements}
    assert len(statements) == 152
    assert sum(claim.expected == "held" for claim in statements) >= 120


def test_the_page_of_errata_is_current():
    page = Path(__file__).parents[2] / "docs" / "errata.md"
    assert page.read_text(encoding="utf-8") == errata_page(list(CLAIMS.values())) + "\n"
