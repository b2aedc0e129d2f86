"""How a claim is declared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from hypothesis.strategies import SearchStrategy, fixed_dictionaries, just

from exactbandits import BadInput
from proofs_checks.comparisons import Comparison, holds

Instance = Mapping[str, Any]
Given = SearchStrategy[Instance] | Mapping[str, SearchStrategy[Any]]
Sides = Callable[..., Comparison | bool | Iterable[Comparison] | None]
Method = Literal["exact", "witness", "build", "pathwise", "enumerate", "statistical", "ingredients"]


class Control:
    """A deliberately false variant: the claim's function, called with other values for its keyword arguments."""

    def __init__(self, description: str, /, **changes: Any) -> None:
        self.description, self.changes = description, changes


@dataclass(frozen=True)
class NoControl:
    """Why a claim has no meaningful false variant."""

    description: str


@dataclass(frozen=True)
class Claim:
    """A statement, the instances it is tried on, and its two sides. `claim` describes the fields."""

    id: str
    statement: str
    sides: Sides
    given: Given
    method: Method = "exact"
    control: Control | NoControl | None = None
    pinned: Sequence[Instance] = ()
    examples: int = 40
    partial: str | None = None
    erratum: str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)
    is_false: bool = False
    unchecked: str | None = None

    @property
    def expected(self) -> str:
        if self.unchecked:
            return "not_checkable"
        return "refuted" if self.is_false else "partial" if self.partial else "held"

    @property
    def strategy(self) -> SearchStrategy[Instance]:
        return fixed_dictionaries(dict(self.given)) if isinstance(self.given, Mapping) else self.given

    def compare(self, instance: Instance, **changes: Any) -> list[Comparison]:
        """Evaluate the sides on one instance. The list is empty where the premises fail."""
        found = self.sides(**instance, **{**self.changes, **changes})
        if isinstance(found, bool):
            return [holds(found)]
        comparisons = [found] if isinstance(found, Comparison) else list(found or ())
        if not all(isinstance(comparison, Comparison) for comparison in comparisons):
            raise BadInput("a claim must yield comparisons, such as at_most(a, b) or holds(condition)")
        return comparisons

    def variant(
        self,
        name: str,
        statement: str,
        control: Control | NoControl,
        erratum: str | None = None,
        **changes: Any,
    ) -> "Claim":
        """Declare `ID/name`, expected to hold: the same function and instances, with other keyword arguments."""
        return replace(
            self, id=f"{self.id}/{name}", statement=statement, control=control, erratum=erratum, changes=changes
        )

    def as_printed(
        self, statement: str, counterexample: Instance, erratum: str, name: str = "as-printed", **changes: Any
    ) -> "Claim":
        """Declare `ID/as-printed`, which this claim repairs, and which `counterexample` is expected to refute."""
        printed = self.variant(name, statement, NoControl("it is false"), erratum, **changes)
        return replace(printed, given=just(counterexample), pinned=[counterexample], partial=None, is_false=True)


def claim(
    id: str,
    statement: str,
    given: Given,
    *,
    method: Method = "exact",
    control: Control | NoControl | None = None,
    pinned: Sequence[Instance] = (),
    examples: int = 40,
    partial: str | None = None,
    erratum: str | None = None,
) -> Callable[[Sides], Claim]:
    """Turn a function into a claim.

    The function takes an instance as keyword arguments. It returns or yields comparisons, and none where the
    premises fail. `given` maps argument names to strategies, or is one strategy of such dictionaries.
    `pinned` instances, such as tight cases, are always tried. `examples` is the number drawn by default.
    `partial` names the ingredients that are checked, when the statement itself cannot be.
    `erratum` says how the statement differs from the printed one, for the page of errata.

    >>> from hypothesis import strategies as st
    >>> from proofs_checks import at_most, check
    >>> @claim("am-gm", "4ab ≤ (a + b)²", {"a": st.integers(0, 3), "b": st.integers(0, 3)}, control=Control("5", c=5))
    ... def am_gm(a, b, c=4):
    ...     return at_most(c * a * b, (a + b) ** 2)
    >>> report = check(am_gm)
    >>> report.verdict, report.instances, report.control_refuted
    ('held', 16, True)
    """
    return lambda sides: Claim(id, statement, sides, given, method, control, pinned, examples, partial, erratum)


def not_checkable(id: str, statement: str, reason: str, method: Method = "build") -> Claim:
    """Declare a statement that has nothing to compute."""
    return Claim(id, statement, lambda: None, {}, method, unchecked=reason)
