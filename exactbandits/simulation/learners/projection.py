"""The KL projection onto the convex hull of the policies, in integers alone, with a proof of its accuracy.

The problem is to minimise f(x) = Σ xⱼ·log(xⱼ/yⱼ) + c·x_A over mixtures x of the policies. As f is convex, f(x) − min f
is at most the gap max_θ ⟨∇f(x), x − θ⟩, and a mixture is accepted only when its gap is proved small.

The search is Newton's method on the policies in use. A policy leaves when its weight reaches 0, and enters when the
others are nearly settled. No xⱼ may fall below a sixteenth of itself in a step: the curvature along the step then
averages less than twice its first value, so every step descends, with no line search.

Every operation is exact or correctly rounded, so the result is the same on every platform.
"""

from collections.abc import Sequence
from fractions import Fraction
from operator import floordiv, mul, sub
from typing import TypeAlias

from flint import arb, fmpq, fmpz_mat

from exactbandits.arithmetic.balls import precisions, working_precision
from exactbandits.arithmetic.errors import LimitReached
from exactbandits.arithmetic.matrices import ZERO

MAX_NEWTON_STEPS = 20_000

Mixture: TypeAlias = dict[int, int]  # a positive weight for each row in use, on any common scale

_GUARD_BITS = 24
_CURVATURE_BITS = 40
_ROUNDING = 16  # bounds the rounding error of a gap, in its last place


class Hull:
    """The mixtures of rows of whole numbers. Every column has a positive entry. Gaps end below 2^−tolerance_bits."""

    def __init__(self, rows: Sequence[Sequence[int]], tolerance_bits: int) -> None:
        self.rows, self.totals = rows, [sum(row) for row in rows]
        self._bits = tolerance_bits + _GUARD_BITS
        self._mass_bits = self._bits + _GUARD_BITS + sum(self.totals).bit_length()

    def masses(self, mixture: Mixture) -> list[int]:
        """Return the mixture's probabilities of the arms, up to a common factor."""
        weights = list(mixture.values())
        return [sum(map(mul, weights, column)) for column in zip(*(self.rows[i] for i in mixture), strict=True)]

    def cover(self) -> Mixture:
        """Return a mixture that plays every arm, from the first policy to favour each."""
        policies = range(len(self.rows))
        arms = range(len(self.rows[0]))
        best = {max(policies, key=lambda i: Fraction(self.rows[i][arm], self.totals[i])) for arm in arms}
        return {i: (1 << self._mass_bits) // self.totals[i] for i in sorted(best)}

    def project(self, start: Mixture, target: list[int], arm: int = 0, penalty: Fraction = ZERO) -> Mixture:
        """Minimise from `start`, with y proportional to `target`, and c = `penalty` on `arm`."""
        mixture, masses = start, self.masses(start)
        logarithms = self._logarithms(masses)
        offsets = logarithms.copy() if masses == target else self._logarithms(target)
        offsets[arm] -= (penalty.numerator << self._bits) // penalty.denominator
        for _ in range(MAX_NEWTON_STEPS):
            slopes = self._slopes(masses, list(map(sub, logarithms, offsets)))
            rates = list(map(floordiv, slopes, self.totals))
            if _ROUNDING - min(rates) <= 1 << _GUARD_BITS:
                return mixture
            mixture, masses = self._rescaled(self._step(mixture, masses, slopes, rates))
            logarithms = self._logarithms(masses)
        raise LimitReached(f"OSMD's projection is unproved after {MAX_NEWTON_STEPS:,} steps: lower eta")

    def _logarithms(self, masses: list[int]) -> list[int]:
        """Return floor(2^bits · log m) for each m."""
        attempts = precisions(self._bits + 2 * _GUARD_BITS)
        while True:
            with working_precision(next(attempts)):
                scale = arb(2) ** self._bits
                floors = [(arb(mass).log() * scale).floor() for mass in masses]
            if all(floor.is_exact() for floor in floors):
                return [int(floor.fmpz()) for floor in floors]

    def _slopes(self, masses: list[int], gradient: list[int]) -> list[int]:
        """Return ⟨∇f(x), θ − x⟩ for each policy, times 2^bits and the total of its row."""
        mean = sum(map(mul, masses, gradient)) // sum(masses)
        return [sum(map(mul, row, gradient)) - mean * total for row, total in zip(self.rows, self.totals, strict=True)]

    def _step(self, mixture: Mixture, masses: list[int], slopes: list[int], rates: list[int]) -> Mixture:
        direction = self._direction(mixture, list(mixture), masses, slopes)
        steepest = rates.index(min(rates))
        if steepest not in mixture and -rates[steepest] > 4 * max(abs(rates[i]) for i in direction):
            widened = self._direction(mixture, [*direction, steepest], masses, slopes)
            direction = widened if widened[steepest] > 0 else direction
        falls = zip(masses, self.masses(direction), strict=True)
        length = min(
            [fmpq(1)]
            + [fmpq(mixture[i], -change) for i, change in direction.items() if mixture.get(i, 0) + change < 0]
            + [fmpq(15 * mass, -16 * change) for mass, change in falls if 15 * mass + 16 * change < 0]
        )
        above, below = int(length.p), int(length.q)
        moved = mixture | {i: mixture.get(i, 0) + change * above // below for i, change in direction.items()}
        return {i: weight for i, weight in sorted(moved.items()) if weight > 0}

    def _direction(self, mixture: Mixture, moving: list[int], masses: list[int], slopes: list[int]) -> Mixture:
        """Return Newton's step, but hold any falling weight that is already too small to add to the gap.

        A huge c asks for weights like exp(−c), and following them down would never end.
        """
        negligible = sum(masses) // len(mixture)
        small = [i for i, w in mixture.items() if w * max(slopes[i], self.totals[i] << self._bits) < negligible]
        held = {i for i in small if slopes[i] > self.totals[i] << _GUARD_BITS}
        while True:
            moving = [i for i in moving if i not in held]
            direction = self._newton(moving, masses, slopes)
            held = {i for i in small if mixture[i] + 2 * direction.get(i, 0) < 0}
            if not held:
                return direction

    def _newton(self, used: list[int], masses: list[int], slopes: list[int]) -> Mixture:
        """Solve for the change in the weights. The Hessian is Θ·diag(1/x)·Θᵀ, with 1/x rounded."""
        shift = max(masses).bit_length() + _CURVATURE_BITS
        reciprocals = [(1 << shift) // mass for mass in masses]
        rows = [self.rows[i] for i in used]
        hessian = fmpz_mat([list(map(mul, row, reciprocals)) for row in rows]) * fmpz_mat(rows).transpose()
        descent = fmpz_mat(len(used), 1, [-slopes[i] for i in used])
        try:
            solution = hessian.solve(descent)
        except ZeroDivisionError:
            # Dependent policies. With a tiny ridge the step shifts weight among them until one of them leaves.
            ridge = fmpz_mat([[int(i == k) for i in used] for k in used])
            solution = (hessian * 2**self._bits + ridge).solve(descent * 2**self._bits)
        scale = fmpq(1 << shift, 1 << self._bits)
        return {i: int((change * scale).floor()) for i, change in zip(used, solution.entries(), strict=True)}

    def _rescaled(self, mixture: Mixture) -> tuple[Mixture, list[int]]:
        """Keep enough bits in the least mass for rounded weights to reach the tolerance, and not many more."""
        masses = self.masses(mixture)
        spare = min(masses).bit_length() - self._mass_bits
        if 0 <= spare < 64:
            return mixture, masses
        shifted = {i: weight << (32 - spare) if spare < 0 else weight >> (spare - 32) for i, weight in mixture.items()}
        mixture = {i: weight for i, weight in shifted.items() if weight}
        return mixture, self.masses(mixture)
