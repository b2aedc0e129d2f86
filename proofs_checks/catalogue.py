"""Finding claims: the papers' own, and those in users' files."""

import fnmatch
import importlib
import importlib.util
import pkgutil
import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType

from exactbandits import BadInput
from proofs_checks.claims import Claim

_PAPERS = ["proofs_checks.kosoy", "proofs_checks.eldowa"]


@cache
def load(files: tuple[str, ...] = ()) -> dict[str, Claim]:
    """Return by id the claims declared in `files`, or the papers' claims if there are no files."""
    modules = map(_run_file, files) if files else _paper_modules()
    claims: dict[str, Claim] = {}
    for module in modules:
        for found in vars(module).values():
            if isinstance(found, Claim) and claims.setdefault(found.id, found) is not found:
                raise BadInput(f"two claims have the id {found.id!r}")
    if not claims:
        raise BadInput(f"{', '.join(files)}: no claim is declared there")
    return {id: claims[id] for id in sorted(claims, key=_natural_order)}


def _paper_modules() -> Iterable[ModuleType]:
    for paper in _PAPERS:
        for topic in pkgutil.iter_modules(importlib.import_module(paper).__path__):
            yield importlib.import_module(f"{paper}.{topic.name}")


def _run_file(path: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"_claims_in_{Path(path).stem}", path)
    if spec is None or spec.loader is None:
        raise BadInput(f"{path}: not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(Path(path).resolve().parent))  # as for a script, its neighbours can be imported
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise BadInput(f"{path}: cannot be loaded: {type(error).__name__}: {error}") from error
    return module


def _natural_order(id: str) -> list[str]:
    return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", id)]


def select(claims: dict[str, Claim], patterns: Sequence[str]) -> list[Claim]:
    """Return the claims whose id matches a shell-style pattern, with their variants. No pattern means all."""
    chosen = set() if patterns else set(claims)
    for pattern in patterns:
        matched = [id for id in claims if any(fnmatch.fnmatchcase(part, pattern) for part in (id, id.split("/")[0]))]
        if not matched:
            raise BadInput(f"no claim matches {pattern!r}: `proofs-checks list` shows the ids, and * is a wildcard")
        chosen.update(matched)
    return [claim for id, claim in claims.items() if id in chosen]
