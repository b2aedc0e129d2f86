"""Reading text and JSON, and writing files whole."""

import difflib
import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from exactbandits.arithmetic.errors import BadInput, LimitReached, require_within
from exactbandits.arithmetic.numbers import quoted, rational

MAX_FILE_BYTES = 2**28
MAX_EXPONENT_SUM = 10_000_000

_LONG_EXPONENT = re.compile(r"[eE](?<=[0-9.][eE])[-+−]?0*+([0-9]{4,6})\b")

PathLike: TypeAlias = str | os.PathLike[str]


def read_bytes(path: PathLike) -> bytes:
    """Read a file. As everywhere in this module, errors leave naming it to the caller's `located(path)`."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}") from None
    require_within("the number of bytes read", len(content), MAX_FILE_BYTES)
    return content


def read_text(path: PathLike) -> str:
    """Read UTF-8 text, dropping a byte-order mark and making every line end a line feed."""
    try:
        return read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise BadInput(f"byte {error.start} is not UTF-8: save the file as UTF-8 text") from None


def with_bounded_exponents(text: str) -> str:
    """Return `text`, unless its numbers would take hours and gigabytes: eight characters can mean 100,000 digits."""
    require_within("the sum of the exponents above 999", sum(map(int, _LONG_EXPONENT.findall(text))), MAX_EXPONENT_SUM)
    return text


def read_json(path: PathLike) -> Any:
    """Read JSON. A number with a point or an exponent becomes the Fraction written, never a float."""
    return parse_json(read_text(path))


def parse_json(text: str) -> Any:
    try:
        return json.loads(
            text,
            parse_float=rational,
            parse_int=lambda digits: rational(digits).numerator,
            parse_constant=rational,
            object_pairs_hook=_without_repeats,
        )
    except json.JSONDecodeError as error:
        rest, before = error.doc[error.pos :].partition("\n")[0], error.doc[: error.pos].rstrip()
        cause = f"{error.msg} ({quoted(rest) if rest else 'the text ends here'})"
        if before.endswith(",") and rest.startswith(("]", "}")):
            cause = "a comma stands before this closing bracket"
        raise BadInput(f"line {error.lineno}, column {error.colno}: not valid JSON: {cause}") from None
    except RecursionError:
        raise LimitReached("the JSON is nested too deeply") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadInput(f"the key {quoted(key)} appears twice in one object")
    return result


def require_keys(value: object, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Any]:
    """Return `value` if it is a JSON object with all the required keys and no unknown one."""
    known = [*required, *optional]
    if not isinstance(value, dict):
        raise BadInput(f"expected an object with the keys {', '.join(known)}, not {quoted(value)}")
    for key in value:
        if key not in known:
            close = difflib.get_close_matches(str(key).lower(), known, 1)
            remedy = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
            raise BadInput(f"unknown key {quoted(key)}: {remedy}")
    for key in required:
        if key not in value:
            raise BadInput(f"the key {key!r} is missing")
    return value


def json_text(data: Mapping[str, Any]) -> str:
    """Spell a JSON object for people to edit: a line for each key, and for each item of a list."""

    def spelled(value: Any) -> str:
        if not isinstance(value, list) or not value:
            return json.dumps(value)
        return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"

    return "{\n" + ",\n".join(f"  {json.dumps(key)}: {spelled(value)}" for key, value in data.items()) + "\n}\n"


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a scratch path that takes the place of `path` only if the block succeeds. Errors name `path`."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file() and not target.is_dir():
            yield target  # a pipe or a device must be written to, not replaced
            return
        target = target.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as folder:
            scratch = Path(folder, target.name)
            yield scratch
            if target.is_file():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
