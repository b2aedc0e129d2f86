"""The parameters of a bandit (Kosoy, sections 6.1 and 6.3), each with what attains it."""

from dataclasses import dataclass
from fractions import Fraction

from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.numbers import Matrix, Vector


@dataclass(frozen=True)
class RadiusWitness(Displayed):
    """R is the norm of w = F(arm, hypothesis, listed outcome): its least preimage under the measuring pair's F."""

    value: Fraction
    arm: int
    hypothesis: int
    outcome: int
    measuring_arm: int
    measuring_hypothesis: int


@dataclass(frozen=True)
class SineWitness(Displayed):
    """S is the sine of this arm's credal set under this hypothesis. The points are those of its Sine."""

    value: Fraction
    arm: int
    hypothesis: int
    point: Vector | None
    nearest: Vector | None


@dataclass(frozen=True)
class RangeWitness(Displayed):
    """C is one arm's reward at its highest point, less another's at its lowest."""

    value: Fraction
    highest_arm: int
    highest_point: Vector
    lowest_arm: int
    lowest_point: Vector


@dataclass(frozen=True)
class GapWitness(Displayed):
    """The rival θ′ promises at least what the hypothesis θ does, from an arm that is not optimal for θ.

    The gap is the distance between that arm's two credal sets. The points are nearest ones, θ's first.
    """

    value: Fraction
    arm: int
    hypothesis: int
    rival: int
    points: tuple[Vector, Vector]


@dataclass(frozen=True)
class Witnesses:
    """What attains each parameter. There is none for an infinite gap."""

    R: RadiusWitness
    S: SineWitness
    C: RangeWitness
    gap: GapWitness | None


@dataclass(frozen=True)
class Parameters(Displayed):
    """All that the regret bounds need. lower_previsions is indexed by hypothesis, then arm."""

    D_Z: int
    D_W: int
    R: Fraction
    S: Fraction
    C: Fraction
    gap: Fraction | float
    lipschitz: Fraction
    optimal_arms: tuple[int, ...]
    lower_previsions: Matrix
    attained: Witnesses
