"""Instances as JSON, exactly, so that they can be printed, stored and tried again.

Integers, text, booleans, None and lists stand for themselves. Anything else is an object with one key, its type.
Decoding builds only the types listed here, and the dataclasses that the claim's own module names.
"""

import dataclasses
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import exactbandits as eb


class _Attributes:
    """Lists a value's attributes, and knows their names."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def __call__(self, value: Any) -> list[Any]:
        return [getattr(value, name) for name in self.names]


def _program(objective: Any, rows: Any, row_bounds: Any, bounds: Any, maximize: bool, constant: Any) -> Any:
    return eb.LinearProgram.from_ranges(objective, rows, row_bounds, bounds, maximize=maximize, constant=constant)


# For each type: the arguments that describe a value, and what builds it from them.
_TYPES: dict[type, tuple[Callable[[Any], Any], Callable[..., Any]]] = {
    tuple: (list, lambda *items: items),
    set: (sorted, lambda *items: set(items)),
    frozenset: (sorted, lambda *items: frozenset(items)),
    dict: (lambda value: list(map(list, value.items())), lambda *pairs: dict(pairs)),
    float: (lambda value: [value.hex()], float.fromhex),
    Decimal: (lambda value: [str(value)], Decimal),
    eb.PolicySet: (_Attributes("rows"), eb.PolicySet),
    eb.LinearProgram: (_Attributes("objective", "rows", "row_bounds", "bounds", "maximize", "constant"), _program),
    eb.Subspace: (_Attributes("basis", "ambient"), eb.Subspace.span),
    eb.Flat: (_Attributes("point", "directions"), eb.Flat),
    eb.Polyhedron: (_Attributes("vertices", "rays", "lines", "ambient"), eb.Polyhedron.from_generators),
    eb.Norm: (lambda norm: [norm.ball.vertices], eb.Norm.from_vertices),
    eb.Outcomes: (_Attributes("points", "mu"), eb.Outcomes),
    eb.Reward: (_Attributes("pieces", "stated_convex"), lambda pieces, stated: eb.Reward(pieces, stated_convex=stated)),
    eb.Arm: (_Attributes("reward", "constraints"), eb.Arm),
    eb.Slice: (_Attributes("outcomes", "equations"), eb.Slice),
    eb.Bandit: (_Attributes("outcomes", "arms", "hypotheses"), eb.Bandit),
}
_BUILDERS = {kind.__name__: build for kind, (_, build) in _TYPES.items()}
_NAMES = {kind.__name__: parts.names for kind, (parts, _) in _TYPES.items() if isinstance(parts, _Attributes)}


def encode(value: Any) -> Any:
    """Return the JSON value that stands for `value`."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Fraction):
        return {"Fraction": eb.rational_text(value)}
    if isinstance(value, list):
        return list(map(encode, value))
    for kind, (arguments, _) in _TYPES.items():
        if isinstance(value, kind) and not hasattr(value, "_fields"):
            return {kind.__name__: encode(list(arguments(value)))}
    if dataclasses.is_dataclass(value):
        return {type(value).__name__: [encode(getattr(value, f.name)) for f in dataclasses.fields(value) if f.init]}
    raise eb.BadInput(
        f"an instance holds a {type(value).__name__}, which cannot be stored: "
        "draw rationals, lists, dataclasses or this library's objects, and build the rest inside the claim"
    )


def decode(stored: Any, namespace: Mapping[str, Any]) -> Any:
    """Undo `encode`, looking dataclasses up in `namespace`."""
    if isinstance(stored, list):
        return [decode(item, namespace) for item in stored]
    if not isinstance(stored, dict):
        return stored
    [(kind, arguments)] = stored.items()
    if kind == "Fraction":
        return eb.rational(arguments)
    declared: Any = namespace.get(kind)
    build = _BUILDERS.get(kind) or (declared if dataclasses.is_dataclass(declared) else None)
    if not callable(build):
        raise eb.BadInput(f"{kind!r} is no type that an instance can hold, nor a dataclass that the claim's file names")
    return build(*decode(arguments, namespace))


def spell(stored: Any) -> str:
    """Spell an encoded value for people, much as Python would."""
    if isinstance(stored, list):
        return f"[{', '.join(map(spell, stored))}]"
    if not isinstance(stored, dict):
        return eb.rational_text(stored) if type(stored) is int else repr(stored)
    [(kind, arguments)] = stored.items()
    if kind == "Fraction":
        return str(arguments)
    labels = [f"{name}=" for name in _NAMES[kind]] if kind in _NAMES and len(arguments) > 1 else [""] * len(arguments)
    listed = ", ".join(label + spell(argument) for label, argument in zip(labels, arguments, strict=True))
    return f"({listed}{',' * (len(arguments) == 1)})" if kind == "tuple" else f"{kind}({listed})"
