"""A linear imprecise bandit with finitely many arms and hypotheses, over a polytope (Kosoy, section 4.3)."""

import math
from collections.abc import Iterable
from fractions import Fraction

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput, located, require_within
from exactbandits.arithmetic.matrices import ONE, ZERO, add, over_common_denominator, zeros
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, VectorLike, index, matrix, vector
from exactbandits.geometry.norms import Norm
from exactbandits.geometry.outcomes import Outcomes, read_names
from exactbandits.geometry.slices import Slice
from exactbandits.geometry.weights import Weights
from exactbandits.imprecise.arm import Arm, effective_dimension
from exactbandits.imprecise.gap import find_gap
from exactbandits.imprecise.images import Columns, Images, images_of
from exactbandits.imprecise.norms import MaxNorm
from exactbandits.imprecise.parameters import (
    GapWitness,
    Parameters,
    RadiusWitness,
    RangeWitness,
    SineWitness,
    Witnesses,
)
from exactbandits.imprecise.reading import pair_label, read_arms
from exactbandits.parallel.progress import progress

MAX_CREDAL_SETS = 1_000_000
MAX_OPERATOR_ENTRIES = 30_000_000


class Bandit:
    """Under hypothesis θ, arm x's mean outcome lies in the credal set K_θ(x)⁺ = D ∩ ker F_xθ.

    Assumption 4 is checked at once: every F_xθ is onto and every credal set has a point. The rest is lazy.
    Arms and hypotheses are addressed by index, in that order. Of several optimal arms the first counts.

    >>> coin = Arm(reward=[-1, 1], constraints=[[[0, 1], [-1, 0]]])
    >>> bandit = Bandit(Outcomes.simplex(2), [coin], [["1/2", "1/2"], ["1/4", "3/4"]])
    >>> bandit.lower_prevision(0, 1), bandit.R
    (Fraction(1, 2), Fraction(3, 2))
    """

    def __init__(
        self,
        outcomes: Outcomes,
        arms: Iterable[Arm],
        hypotheses: MatrixLike,
        hypothesis_names: Iterable[str] | None = None,
    ) -> None:
        if not isinstance(outcomes, Outcomes):
            raise BadInput(f"outcomes must be an Outcomes, such as Outcomes.simplex(3), not {type(outcomes).__name__}.")
        self.outcomes = outcomes
        self.hypotheses: Matrix = matrix(hypotheses, "hypotheses")
        if not self.hypotheses:
            raise BadInput("hypotheses: the list is empty. Give at least one.")
        self.hypothesis_names = read_names(hypothesis_names, "hypotheses", len(self.hypotheses))
        self.arms = read_arms(arms, outcomes.ambient, len(self.hypotheses[0]))
        self.D_W = len(self.arms[0].constraints)
        pairs = len(self.arms) * len(self.hypotheses)
        require_within("the number of arms times hypotheses", pairs, MAX_CREDAL_SETS)
        require_within("the size of all operators F", pairs * self.D_W * len(outcomes.points), MAX_OPERATOR_ENTRIES)
        self._first_pairs: dict[Images, tuple[int, int]] = {}
        self._slices: list[list[Slice]] = []
        self._find_credal_sets()

    def operator(self, arm: int, hypothesis: int) -> Matrix:
        """F_xθ, a matrix from Y to W."""
        x, h = self._pair(arm, hypothesis)
        return self.arms[x].operator(self.hypotheses[h])

    def credal_set(self, arm: int, hypothesis: int) -> Slice:
        """K_θ(x)⁺."""
        x, h = self._pair(arm, hypothesis)
        return Slice(self.outcomes, self.operator(x, h), weights=self._slices[x][h].weights)

    def lower_prevision(self, arm: int, hypothesis: int) -> Fraction:
        """ME_θ[r | x], the least reward on the credal set."""
        x, h = self._pair(arm, hypothesis)
        return self._slices[x][h].lower_prevision(self.arms[x].reward)

    def upper_prevision(self, arm: int, hypothesis: int) -> Fraction:
        """The largest reward on the credal set, as in Proposition 6.3."""
        x, h = self._pair(arm, hypothesis)
        return self._slices[x][h].upper_prevision(self.arms[x].reward)

    @cached_property
    def lower_previsions(self) -> Matrix:
        """Every lower prevision, by hypothesis and then arm."""
        columns = []
        for arm, slices in zip(progress(self.arms, "previsions, by arm"), self._slices, strict=True):
            costs = tuple(map(self.outcomes.values, arm.reward.pieces))
            columns.append([credal.weights.minimum(costs) for credal in progress(slices, "hypotheses")])
        return tuple(zip(*columns, strict=True))

    @cached_property
    def optimal_arms(self) -> tuple[int, ...]:
        """x*_θ for each hypothesis."""
        return tuple(row.index(max(row)) for row in self.lower_previsions)

    @cached_property
    def W(self) -> MaxNorm:
        """The norm on W. `W.functionals` lists its dual vertices where they are few, and is None elsewhere."""
        columns, parts = self._columns
        return MaxNorm((Norm(columns.select(part), self.D_W, by_points=True) for part in parts), self.D_W)

    def norm_W(self, w: VectorLike) -> Fraction:
        """The largest, over arms and hypotheses, of the least norm of a y with F_xθ·y = w."""
        return self.W(w)

    def norm_Z(self, z: VectorLike, w: VectorLike | None = None) -> Fraction:
        """The norm of (z, w) in Z̄: the largest ‖F(x, z, v) + w‖ over arms x and listed outcomes v."""
        direction = vector(z, "z", len(self.hypotheses[0]))
        shift = zeros(self.D_W) if w is None else vector(w, "w", self.D_W)
        operators = (map(self.outcomes.values, arm.operator(direction)) for arm in self.arms)
        images = {add(column, shift) for rows in operators for column in zip(*rows, strict=True)}
        return self.W.longest(tuple(images)).value

    @cached_property
    def D_Z(self) -> int:
        """The dimension of Z, without the directions that F ignores."""
        return effective_dimension(self.arms)

    @property
    def R(self) -> Fraction:
        """The largest norm of a hypothesis."""
        return self._radius.value

    @property
    def S(self) -> Fraction:
        """The least sine of a credal set."""
        return self._least_sine[0]

    @property
    def C(self) -> Fraction:
        """The range of the reward over all arms and outcomes."""
        return self._range.value

    @property
    def gap(self) -> Fraction | float:
        """Definition 6.2, or infinity when no pair of hypotheses qualifies."""
        return math.inf if self._gap is None else self._gap.value

    @cached_property
    def lipschitz(self) -> Fraction:
        """The reward's Lipschitz constant on D. Assumption 3 asks for at most 1; the bounds rescale a larger one."""
        return max(reward.lipschitz(self.outcomes) for reward in {arm.reward for arm in self.arms})

    def parameters(self) -> Parameters:
        """Return every parameter, with what attains it."""
        _, x, h = self._least_sine
        sine = self._slices[x][h].sine()
        attained = Witnesses(self._radius, SineWitness(self.S, x, h, sine.point, sine.nearest), self._range, self._gap)
        numbers = self.D_Z, self.D_W, self.R, self.S, self.C, self.gap, self.lipschitz
        return Parameters(*numbers, self.optimal_arms, self.lower_previsions, attained)

    def __repr__(self) -> str:
        return f"<Bandit: {len(self.arms)} arms and {len(self.hypotheses)} hypotheses over {self.outcomes!r}>"

    def _pair(self, arm: int, hypothesis: int) -> tuple[int, int]:
        return index(arm, "arm", len(self.arms)), index(hypothesis, "hypothesis", len(self.hypotheses))

    def _find_credal_sets(self) -> None:
        """Keep one Slice for each kernel, however many pairs share it."""
        scaled = [over_common_denominator(hypothesis) for hypothesis in self.hypotheses]
        by_kernel: dict[Weights, Slice] = {}
        by_images: dict[Images, Slice] = {}
        for x, arm in enumerate(progress(self.arms, "credal sets, by arm")):
            self._slices.append([])
            for h, images in enumerate(progress(images_of(arm, self.outcomes, scaled), "hypotheses", len(scaled))):
                if images not in by_images:
                    weights = Weights(images.rows, len(self.outcomes.points))
                    if weights not in by_kernel:
                        by_kernel[weights] = self._checked_slice(x, h, weights)
                    by_images[images], self._first_pairs[images] = by_kernel[weights], (x, h)
                self._slices[x].append(by_images[images])

    def _checked_slice(self, x: int, h: int, weights: Weights) -> Slice:
        with located(pair_label(self.arms, self.hypothesis_names, x, h)):
            if len(weights.rows) < self.D_W:
                raise BadInput(
                    f"F is not onto: its {self.D_W} constraints have rank {len(weights.rows)}. "
                    "Drop the dependent constraints, or this hypothesis."
                )
            equations = weights.rows if self.outcomes.is_simplex else self.operator(x, h)
            return Slice(self.outcomes, equations, weights=weights)

    @cached_property
    def _columns(self) -> tuple[Columns, dict[frozenset[int], tuple[int, int]]]:
        """The distinct vectors F(x, θ, v), and the distinct balls that they span, each with its first pair."""
        columns = Columns()
        parts: dict[frozenset[int], tuple[int, int]] = {}
        for images, pair in self._first_pairs.items():
            parts.setdefault(columns.add(images, *pair), pair)
        return columns, parts

    @cached_property
    def _radius(self) -> RadiusWitness:
        if not self.D_W:
            return RadiusWitness(ZERO, 0, 0, 0, 0, 0)
        columns, parts = self._columns
        peak = self.W.longest(tuple(columns.vectors))
        return RadiusWitness(peak.value, *columns.places[peak.position], *list(parts.values())[peak.part])

    @cached_property
    def _least_sine(self) -> tuple[Fraction, int, int]:
        best, seen = (ONE, 0, 0), set()
        for x, h in progress(self._first_pairs.values(), "sines"):
            if (credal := self._slices[x][h]) not in seen:
                seen.add(credal)
                if (found := credal.sine_below(best[0])) is not None:
                    best = found.value, x, h
        return best

    @cached_property
    def _range(self) -> RangeWitness:
        rewards = [arm.reward for arm in self.arms]
        highs = [(reward, reward.highest(self.outcomes)) for reward in dict.fromkeys(rewards)]
        lows = [(reward, reward.lowest(self.outcomes)) for reward in dict.fromkeys(rewards)]
        top, high = max(highs, key=lambda pair: pair[0](pair[1]))
        bottom, low = min(lows, key=lambda pair: pair[0](pair[1]))
        return RangeWitness(top(high) - bottom(low), rewards.index(top), high, rewards.index(bottom), low)

    @cached_property
    def _gap(self) -> GapWitness | None:
        return find_gap(self.lower_previsions, self.optimal_arms, lambda x, h: self._slices[x][h])
