"""The space Z̄ of section 5.1 as defined, and what the claims about IUCB share.

The library measures d_Z(θ, V(x, y)) as ‖F(x, θ, y)‖, which is the heart of Lemmas A.1 and A.8. Here it is a distance
to a subspace of the quotient (Z ⊕ W)/N, found by a linear program.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from hypothesis import strategies as st

from exactbandits import Bandit, Matrix, Norm, Subspace, Vector, distances
from exactbandits.arithmetic.matrices import apply, combine, row_reduce, subtract, unit, zeros
from exactbandits.testing.strategies.learning import coins
from proofs_checks.kosoy.convex_sets import HALF

FAIR_COIN = coins([HALF], mirrored=False)
SURE_COINS = coins([1, 0])
RESCALED_COIN = Bandit(FAIR_COIN.outcomes, FAIR_COIN.arms, [(HALF, HALF), (5, 5)])  # one credal set, but R = 10


class ExtendedSpace:
    """Z̄ for a bandit with D_W ≥ 1. Its coordinates are a basis of the functionals that vanish on N."""

    def __init__(self, bandit: Bandit) -> None:
        self._bandit = bandit
        maps = {self._on_pairs(x, y) for x, y in product(range(len(bandit.arms)), bandit.outcomes.points)}
        size = len(bandit.hypotheses[0]) + bandit.D_W
        self._basis, self._pivots = row_reduce(sorted(row for rows in maps for row in rows), size)
        # An operator's norm is attained at a vertex of D, and by a vertex of the dual ball of W.
        functionals = {combine(f, self._lowered(rows)) for f in _dual_ball_of_W(bandit) for rows in maps}
        self._norm = Norm.from_functionals(sorted(functionals))

    def norm(self, z: Vector) -> Fraction:
        return self._norm(self._embedded(z))

    def diameter(self, hypotheses: Iterable[Vector]) -> Fraction:
        return max((self.norm(subtract(a, b)) for a, b in combinations(hypotheses, 2)), default=Fraction(0))

    def distances(self, hypotheses: Iterable[Vector], arm: int, y: Vector) -> list[Fraction]:
        """Return d_Z(θ, V(arm, y)) for each θ."""
        compatible = Subspace.kernel(self._lowered(self._on_pairs(arm, y)))
        return [found.value for found in distances(list(map(self._embedded, hypotheses)), compatible, self._norm)]

    def _on_pairs(self, arm: int, y: Vector) -> Matrix:
        """Return the matrix of (z, w) ↦ F(arm, z, y) + w, for y in D."""
        blocks = self._bandit.arms[arm].constraints
        return tuple((*apply(block, y), *unit(len(blocks), w)) for w, block in enumerate(blocks))

    def _lowered(self, functionals: Matrix) -> Matrix:
        return tuple(tuple(row[pivot] for pivot in self._pivots) for row in functionals)

    def _embedded(self, z: Vector) -> Vector:
        return apply(self._basis, (*z, *zeros(self._bandit.D_W)))


def _dual_ball_of_W(bandit: Bandit) -> Matrix:
    operators = {arm.operator(theta) for arm, theta in product(bandit.arms, bandit.hypotheses)}
    functionals = {f for operator in operators for f in bandit.outcomes.norm.quotient(operator).functionals}
    return Norm.from_vertices(sorted(functionals)).ball.vertices


def best_value(bandit: Bandit, hypothesis: int) -> Fraction:
    """Return r*, were this hypothesis true."""
    return max(bandit.lower_previsions[hypothesis])


def optimists(bandit: Bandit, truth: int) -> list[int]:
    """Return the hypotheses that promise at least as much as the truth."""
    return [h for h in range(len(bandit.hypotheses)) if best_value(bandit, h) >= best_value(bandit, truth)]


@st.composite
def situations(
    draw: st.DrawFn, /, bandits: st.SearchStrategy[Bandit], **others: st.SearchStrategy[Any]
) -> dict[str, Any]:
    """A bandit, its true hypothesis, and other arguments. The first hypothesis wins ties, so it is seldom the truth."""
    bandit = draw(bandits)
    truth = draw(st.sampled_from(range(len(bandit.hypotheses))[::-1]))
    return {"bandit": bandit, "truth": truth} | draw(st.fixed_dictionaries(others))
