"""IUCB's stop rule, decided exactly but seldom evaluated.

A cycle whose τ outcomes sum to s ends once M(s) ≥ K√τ. Here K = 2(D_Z + 1)η, and M(s), the spread, is the
largest ‖F(x, θ, s)‖ in the confidence set. M is a seminorm, which saves work twice.

- A round adds at most L = max M(outcome) to it. So the slack tells how many rounds can pass unchecked.
- With an earlier sum s₀ of τ₀ rounds and λ = τ/τ₀, M(s) ≤ λM(s₀) + M(s − λs₀). The last term is sampling
  noise, and the triangle inequality over the listed outcomes bounds it well enough for most checks.

The norm on W, which may cost many linear programs, is thus needed about ten times a cycle. Sums are given as
weights on the listed outcomes. Bounds are integers, in units of 2⁻⁶⁴, and are the same on every platform.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor, isqrt
from typing import TypeAlias

from exactbandits.arithmetic.matrices import unit
from exactbandits.arithmetic.real import Real

Weights: TypeAlias = Sequence[int | Fraction]

_SCALE = 1 << 64


class StopRule:
    """The rule of one cycle, for the seminorm `spread` on `outcomes` weights, and K = `threshold`.

    A `ceiling` on the spread of every listed outcome spares measuring them.
    """

    def __init__(
        self, spread: Callable[[Weights], Fraction], outcomes: int, threshold: Real, ceiling: Fraction | None
    ) -> None:
        self._spread, self._outcomes = spread, outcomes
        self._square = threshold**2
        self._square_below = floor(self._square * _SCALE**2)
        self._reaches: dict[int, int] = (
            {} if ceiling is None else dict.fromkeys(range(outcomes), ceil(ceiling * _SCALE))
        )
        self._anchor: tuple[Weights, int, int] = (0,) * outcomes, 1, 0

    def reach(self, outcome: int | Weights) -> int:
        """Bound what one round adds to the spread, given a listed outcome or a mixture of them."""
        if not isinstance(outcome, int):
            return ceil(self._spread(outcome) * _SCALE)
        if outcome not in self._reaches:
            self._reaches[outcome] = self.reach(unit(self._outcomes, outcome))
        return self._reaches[outcome]

    def check(self, weights: Weights, rounds: int) -> int | None:
        """Return None if the cycle ends with this sum, and otherwise a bound on its spread."""
        estimate, doubt = self._extrapolate(weights, rounds)
        if (estimate + 2 * doubt) ** 2 < self._square_below * rounds:
            return estimate + doubt
        spread = self._spread(weights)
        bound = ceil(spread * _SCALE)
        self._anchor = weights, rounds, bound
        return None if bound**2 >= self._square_below * rounds and self._square <= spread**2 / rounds else bound

    def _extrapolate(self, weights: Weights, rounds: int) -> tuple[int, int]:
        """Return bounds on λM(s₀) and M(s − λs₀)."""
        old_weights, old_rounds, old_bound = self._anchor
        noise: int | Fraction = 0
        for outcome, (new, old) in enumerate(zip(weights, old_weights, strict=True)):
            if deviation := new * old_rounds - old * rounds:
                noise += (deviation if deviation > 0 else -deviation) * self.reach(outcome)
        return -(-old_bound * rounds // old_rounds), -(-noise // old_rounds)

    def stretch(self, bound: int, rounds: int, reach: int, most: int) -> int:
        """Return n, from 1 to `most`, such that the cycle cannot end within the next n − 1 rounds.

        It cannot end after j more rounds if (bound + j·reach)² < K²(rounds + j). That is a convex quadratic
        in j, so if it holds at 0, it holds up to the larger root.
        """
        square = self._square_below
        if not reach:
            return most if square or self._square else 1
        slack, slope = square * rounds - bound**2, square - 2 * bound * reach
        if slack < 0:
            return 1
        root = -(-(slope + isqrt(slope**2 + 4 * reach**2 * slack)) // (2 * reach**2))
        return max(1, min(root, most))
