"""A convex set as a linear image of some weights: the form in which a linear program takes it."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from exactbandits.arithmetic.matrices import Rows, combine
from exactbandits.arithmetic.numbers import Vector


@dataclass(frozen=True)
class Image:
    """The points origin + Σ xⱼ·generatorⱼ, for x that obey the rows [b, a…] as b + a·x = 0 or b + a·x ≥ 0."""

    origin: Vector
    generators: Rows = ()
    nonnegative: bool = False
    equations: Rows = ()
    inequalities: Rows = ()

    def at(self, x: Vector) -> Vector:
        used = [j for j, weight in enumerate(x) if weight]
        if not used:
            return self.origin
        return combine([1, *(x[j] for j in used)], [self.origin, *(self.generators[j] for j in used)])


@runtime_checkable
class HasImage(Protocol):
    @property
    def as_image(self) -> Image: ...
