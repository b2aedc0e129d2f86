"""The pytest plugin: an `oracle` fixture, and lists of expected failures.

pytest loads it in every session, so it imports the rest of the library only inside the fixture.
"""

from collections.abc import Callable, Generator, Iterable
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

import pytest

from exactbandits.testing.kinds import KINDS, Nonconforming

_LIST = "oracle_xfail"
_EXPECTED = pytest.StashKey[list[tuple[str, set[str]]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("exactbandits")
    group.addoption("--oracle-examples", type=int, metavar="N", help="generated inputs in each check of the oracle")
    group.addoption("--oracle-seed", type=int, metavar="S", help="seed of the oracle's inputs")
    parser.addini(_LIST, "expected failures of the oracle, one on each line: TEST-PATTERN: KIND ...", "linelist")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{_LIST}(*kinds): the oracle is expected to find these kinds of failure")
    config.stash[_EXPECTED] = [_entry(line) for line in config.getini(_LIST) if not line.startswith("#")]


def pytest_itemcollected(item: pytest.Item) -> None:
    for marker in item.iter_markers(_LIST):
        _known(marker.args, item.nodeid)


def _entry(line: str) -> tuple[str, set[str]]:
    pattern, _, kinds = line.partition(" #")[0].rpartition(": ")
    if not pattern:
        raise pytest.UsageError(f"{_LIST}: {line!r} must be a test's name or pattern, ': ', and kinds of failure")
    # Brackets belong to the ids of parametrised tests, so only * and ? are wild.
    return pattern.strip().replace("[", "[[]"), _known(kinds.replace(",", " ").split(), repr(line))


def _known(kinds: Iterable[str], place: str) -> set[str]:
    if not (listed := set(kinds)) or not listed <= set(KINDS):
        raise pytest.UsageError(f"{_LIST}: {place} must list kinds of failure, from: {', '.join(KINDS)}")
    return listed


@pytest.fixture
def oracle(pytestconfig: pytest.Config) -> Callable[..., Any]:
    """`exactbandits.testing.assert_conforms`, with --oracle-examples and --oracle-seed as its defaults."""
    from exactbandits.testing.conformance import assert_conforms

    options = {name: pytestconfig.getoption(f"oracle_{name}") for name in ("examples", "seed")}
    return partial(assert_conforms, **{name: value for name, value in options.items() if value is not None})


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Excuse a test whose failures are all of listed kinds. One that passes is shown as XPASS."""
    error, test = call.excinfo.value if call.excinfo else None, ""
    if isinstance(error, Nonconforming):  # in a section of its own, its lines have no "E" to delete after pasting
        test, error.test = error.test, ""
    report = yield
    if test and hasattr(report.longrepr, "addsection"):
        report.longrepr.addsection("A test that repeats the first finding", test)  # type: ignore[union-attr]
    if call.when == "call" and (expected := _expected_kinds(item)):
        if report.passed:
            report.wasxfail = f"the oracle no longer finds: {', '.join(sorted(expected))}"
        elif isinstance(error, Nonconforming) and expected.issuperset(error.kinds):
            report.outcome, report.wasxfail = "skipped", f"the oracle finds: {', '.join(error.kinds)}"
    return report


def _expected_kinds(item: pytest.Item) -> set[str]:
    if item.config.getoption("runxfail", False):
        return set()
    names = item.nodeid, item.name, item.nodeid.partition("[")[0], item.name.partition("[")[0]
    entries = item.config.stash[_EXPECTED]
    listed = {kind for pattern, kinds in entries if any(fnmatchcase(n, pattern) for n in names) for kind in kinds}
    return listed.union(*(marker.args for marker in item.iter_markers(_LIST)))
