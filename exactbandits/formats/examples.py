"""The papers' named examples, as input files."""

import difflib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.numbers import quoted, rational_text
from exactbandits.experts import families as experts
from exactbandits.experts.policies import PolicySet
from exactbandits.formats.cdd import format_cdd
from exactbandits.formats.files import json_text
from exactbandits.formats.instances import bandit_to_json, slice_to_json
from exactbandits.formats.policies import policies_to_json
from exactbandits.formats.results import to_json
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise import families as imprecise

_SEPARATORS = ",;|"  # between numbers, rows and matrices


@dataclass(frozen=True)
class Example:
    """A named family, the command that reads its file, and sample values for parameters that have no default."""

    build: Callable[..., Any]
    source: str
    command: str
    samples: Mapping[str, object] | None = None

    @property
    def name(self) -> str:
        return self.build.__name__.replace("_", "-")

    @property
    def defaults(self) -> dict[str, object]:
        parameters = inspect.signature(self.build).parameters
        return {key: (self.samples or {}).get(key, parameter.default) for key, parameter in parameters.items()}

    @property
    def notes(self) -> str:
        """What the encoding is, and what it claims."""
        return " ".join((self.build.__doc__ or "").split(">>>")[0].split())

    def settings(self, given: Mapping[str, str]) -> dict[str, str]:
        """Spell every parameter's value: the given one, or else its default."""
        if unknown := [quoted(key) for key in given if key not in self.defaults]:
            raise BadInput(f"there is no parameter {unknown[0]}. The parameters are {', '.join(self.defaults)}.")
        return {key: given.get(key, _spelled(default)) for key, default in self.defaults.items()}

    def instance(self, given: Mapping[str, str]) -> Any:
        """Build the example from text. Commas part numbers, semicolons rows, and bars matrices."""
        return self.build(
            **{key: _split(text, _depth(self.defaults[key])) for key, text in self.settings(given).items()}
        )


EXAMPLES = (
    Example(experts.two_policies, "Eldowa et al., Example 1", "indices"),
    Example(experts.radial, "Eldowa et al., Example 2", "indices", {"N": 3, "M": 3, "V": 2}),
    Example(experts.all_but_one, "Eldowa et al., Example 3", "indices", {"M": 3}),
    Example(experts.epsilon_uniform, "Eldowa et al., Example 4", "indices", {"K": 4, "epsilon": "1/10"}),
    Example(experts.multitask, "Eldowa et al., Theorem 7", "indices", {"M": 2, "q": 2}),
    Example(imprecise.ellsberg, "Kosoy, Example 2.2", "convert"),
    Example(imprecise.traffic_lights, "Kosoy, Example 3.2", "parameters"),
    Example(imprecise.patient, "Kosoy, Example 3.3", "parameters"),
    Example(imprecise.rotating_line, "Kosoy, Example 3.4", "parameters"),
    Example(imprecise.square, "Kosoy, Example 3.5", "parameters"),
    Example(imprecise.ball, "Kosoy, Example 3.6", "parameters"),
    Example(imprecise.game, "Kosoy, Example 4.3", "parameters"),
    Example(imprecise.moments, "Kosoy, Example 4.6", "sine"),
    Example(imprecise.linear, "Kosoy, Example 4.10", "parameters"),
    Example(imprecise.torus, "Kosoy, Theorem 7.1", "parameters"),
    Example(imprecise.cone, "Kosoy, Theorem 7.2", "parameters"),
    Example(imprecise.arcs, "Kosoy, Theorem 7.3", "parameters"),
    Example(imprecise.tilt, "exactbandits", "sine"),
)


def find_example(name: str) -> Example:
    """Look an example up by its name, in which an underscore may stand for a hyphen."""
    known = {example.name: example for example in EXAMPLES}
    key = name.lower().replace("_", "-")
    if key not in known:
        close = "".join(f"Did you mean {match}? " for match in difflib.get_close_matches(key, known, 1))
        raise BadInput(f"there is no example {quoted(name)}. {close}`exactbandits example` lists them.")
    return known[key]


def example_file(instance: Any, name: str, notes: str, as_json: bool = False) -> str:
    """Spell an input file with its name and notes: CSV for policies, cdd for a polyhedron, and otherwise JSON."""
    if isinstance(instance, PolicySet):
        if as_json:
            return json_text(policies_to_json(instance))
        return f"# {name}\n# {notes}\n" + "".join(",".join(map(rational_text, row)) + "\n" for row in instance.rows)
    heading = {"name": name, "description": notes}
    if isinstance(instance, Polyhedron):
        if as_json:
            return json_text(heading | {"vertices": to_json(instance.vertices)})
        return f"* {name}\n* {notes}\n{format_cdd(instance, 'V')}"
    return json_text(heading | (slice_to_json(instance) if isinstance(instance, Slice) else bandit_to_json(instance)))


def _depth(value: object) -> int:
    return 1 + _depth(value[0]) if isinstance(value, tuple) else 0


def _spelled(value: object) -> str:
    return _SEPARATORS[_depth(value) - 1].join(map(_spelled, value)) if isinstance(value, tuple) else str(value)


def _split(text: str, depth: int) -> Any:
    return [_split(part, depth - 1) for part in text.split(_SEPARATORS[depth - 1])] if depth else text
