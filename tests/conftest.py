import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from exactbandits.cli.main import main

settings.register_profile(
    "quick", max_examples=30, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=1000, derandomize=False)
settings.load_profile("quick")


@pytest.fixture
def cli():
    """Run `exactbandits` in this process. An uncaught exception fails the test."""
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def cases():
    """The folder of reference inputs."""
    return Path(__file__).parent / "cases" / "inputs"


@pytest.fixture
def third_party():
    """A folder of Netlib programs and cddlib examples, which this project does not distribute."""
    folder = os.environ.get("EXACTBANDITS_THIRD_PARTY")
    if not folder or not Path(folder).is_dir():
        pytest.skip("EXACTBANDITS_THIRD_PARTY names no folder of Netlib and cddlib files")
    return Path(folder)
