"""The vectors F(x, θ, v), for every arm, hypothesis and listed outcome, computed in integers and without repeats.

They determine each credal set, the norm on W and R. Symmetric families repeat most of them.
"""

from collections.abc import Iterator, Sequence
from math import gcd
from typing import NamedTuple

from flint import fmpz_mat

from exactbandits.arithmetic.matrices import fractions, in_rows, over_common_denominator
from exactbandits.arithmetic.numbers import Matrix, Vector
from exactbandits.geometry.integer_rows import Row
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.arm import Arm


class Images(NamedTuple):
    """F_xθ applied to the listed outcomes, one in each column, over a common denominator in lowest terms."""

    rows: tuple[Row, ...]
    denominator: int


def images_of(arm: Arm, outcomes: Outcomes, hypotheses: Sequence[tuple[Sequence[int], int]]) -> Iterator[Images]:
    """Yield the arm's images under each hypothesis, given as integers and their denominator."""
    if not arm.constraints:
        yield from [Images((), 1)] * len(hypotheses)
        return
    size, depth = len(outcomes.points), len(arm.constraints[0])
    entries = [value for z in range(depth) for block in arm.constraints for value in outcomes.values(block[z])]
    numerators, scale = over_common_denominator(entries)
    table = fmpz_mat([list(z) for z, _ in hypotheses]) * fmpz_mat(depth, len(entries) // depth, list(numerators))
    for products, (_, denominator) in zip(table.tolist(), hypotheses, strict=True):
        flat = list(map(int, products))
        if (divisor := gcd(scale * denominator, *flat)) > 1:
            flat = [entry // divisor for entry in flat]
        yield Images(tuple(in_rows(flat, size)), scale * denominator // divisor)


class Columns:
    """Numbers the nonzero columns of many Images, counting ±w as one vector, and remembers where each first stood."""

    def __init__(self) -> None:
        self.vectors: list[Vector] = []
        self.places: list[tuple[int, int, int]] = []
        self._numbers: dict[Row, int] = {}

    def add(self, images: Images, arm: int, hypothesis: int) -> frozenset[int]:
        """Return the numbers of these columns."""
        numbers = set()
        for outcome, column in enumerate(zip(*images.rows, strict=True)):
            if lead := next(filter(None, column), 0):
                divisor = gcd(images.denominator, *column)
                signed = divisor if lead > 0 else -divisor
                key = (images.denominator // divisor, *[entry // signed for entry in column])
                if key not in self._numbers:
                    self._numbers[key] = len(self.vectors)
                    self.vectors.append(fractions(key[1:], key[0]))
                    self.places.append((arm, hypothesis, outcome))
                numbers.add(self._numbers[key])
        return frozenset(numbers)

    def select(self, numbers: frozenset[int]) -> Matrix:
        return tuple(self.vectors[number] for number in sorted(numbers))
