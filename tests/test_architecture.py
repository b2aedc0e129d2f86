"""The import order of docs/architecture.md, and what a command may load."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import exactbandits

ROOT = Path(__file__).parent.parent
LAYERS_SECTION = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split("## ")[1]
ROWS = re.findall(r"^\| (`.*?) \|", LAYERS_SECTION, re.MULTILINE)
LAYER = {package: depth for depth, row in enumerate(ROWS) for package in re.findall(r"\w+", row)}


def imports(folder):
    """Yield (file, module) for every absolute import, those inside functions too."""
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from ((path.name, f"{node.module}.{alias.name}") for alias in node.names)


def test_every_package_has_a_layer():
    assert {path.parent.name for path in (ROOT / "exactbandits").glob("*/__init__.py")} == LAYER.keys()


@pytest.mark.parametrize("package", LAYER)
def test_a_package_imports_only_from_the_rows_above(package):
    allowed = [f"exactbandits.{other}." for other in LAYER if other == package or LAYER[other] < LAYER[package]]
    ours = [
        pair for pair in imports(ROOT / "exactbandits" / package) if pair[1].startswith(("exactbandits", "proofs_"))
    ]
    assert [pair for pair in ours if not pair[1].startswith(tuple(allowed))] == []


def test_the_checker_needs_only_the_standard_library():
    assert {module.split(".")[0] for _, module in imports(ROOT / "exactbandits" / "checker")} <= sys.stdlib_module_names


def test_claims_use_only_the_public_api():
    modules = ["testing", "arithmetic.matrices", "experts.families", "experts.family_formulas", "imprecise.families"]
    public = {*exactbandits.__all__, *modules, "cli.program"}  # the two commands share their frame
    used = {module for _, module in imports(ROOT / "proofs_checks") if module.startswith("exactbandits.")}
    assert [name for name in used if not any(f"{name}.".startswith(f"exactbandits.{p}.") for p in public)] == []


def test_every_public_name_loads_and_is_documented():
    values = {name: getattr(exactbandits, name) for name in exactbandits.__all__}
    assert [name for name, value in values.items() if not value.__doc__] == []


@pytest.mark.parametrize("args", [["--help"], ["indices", "examples/policies.csv"], ["sine", "examples/slice.json"]])
def test_small_commands_load_no_heavy_library(args):
    code = "import sys; from exactbandits.cli.main import main; main(standalone_mode=False); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, *args], cwd=ROOT, capture_output=True, check=True)
    assert not {b"sympy", b"hypothesis", b"matplotlib", b"highspy", b"dask"} & set(done.stdout.split())
