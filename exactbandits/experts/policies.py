"""A fixed set of policies, and the indices that measure how alike they are (Eldowa et al., Sections III and IV)."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from flint import fmpq

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.display import Displayed
from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.matrices import fractions, to_fraction
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, rational_text
from exactbandits.arithmetic.real import Real
from exactbandits.arithmetic.table import Names, Table, as_table, names_of
from exactbandits.experts.capacity.solver import Capacity, CapacitySolver
from exactbandits.experts.channel import Channel
from exactbandits.experts.distributions import rows_to_rescale
from exactbandits.experts.radius import total_variation_radius

MAX_ARMS = 100_000


class PolicySet(Displayed):
    """N distributions over K arms, from nested lists, an array, a DataFrame or a `Table`.

    A row with decimals that sums to within 10⁻⁵ of 1 is divided by its sum, as is any row with `normalize`.
    `normalized_rows` lists them. With `transpose`, the policies are the columns.

    >>> policies = PolicySet([[1, 0], ["1/2", "1/2"]])
    >>> policies.S, policies.S_star, policies.D_star
    (Fraction(3, 2), Fraction(1, 1), Real(log(5/4) ≈ 0.223143551314))
    """

    def __init__(
        self,
        rows: MatrixLike | Table,
        *,
        normalize: bool = False,
        transpose: bool = False,
        names: Iterable[str] | None = None,
        arm_names: Iterable[str] | None = None,
    ) -> None:
        table = as_table(rows).transposed() if transpose else as_table(rows)
        self.N, self.K = len(table.cells), len(table.cells[0])
        require_within("the number of arms", self.K, MAX_ARMS)
        self.names = _names(table.row_names if names is None else names, self.N, "policies")
        self.arm_names = _names(table.column_names if arm_names is None else arm_names, self.K, "arms")
        self.normalized_rows = rows_to_rescale(table, normalize, transpose)
        self.channel = Channel(table.numerators)
        self._solver = CapacitySolver(self.channel)

    @cached_property
    def rows(self) -> Matrix:
        """The policies, each summing to exactly 1."""
        return tuple(map(fractions, self.channel.counts, self.channel.totals))

    @cached_property
    def played_arms(self) -> tuple[int, ...]:
        """The arms that some policy plays."""
        return tuple(arm for arm, peak in enumerate(self.channel.peaks) if self.channel.counts[peak][arm])

    @cached_property
    def S(self) -> Fraction:
        """Σ_j max_θ θ(j), the effective number of policies."""
        return self._sum_over_arms(self.channel.peaks)

    @cached_property
    def S_star(self) -> Fraction:
        """Σ_j (max_θ θ(j) − min_θ θ(j)), the index of Theorem 1."""
        return self.S - self._sum_over_arms(self.channel.troughs)

    @property
    def TV(self) -> Fraction:
        """The total variation of the set, equation (1), which is S − 1."""
        return self.S - 1

    @cached_property
    def tv_radius(self) -> Fraction:
        """min_τ Σ_θ TV(θ, τ), the right side of inequality (2)."""
        return total_variation_radius(self.channel)

    @cached_property
    def D_star(self) -> Real:
        """min_τ max_θ KL(θ‖τ) in nats, the width of Theorem 2."""
        return self._solver.real()

    def capacity(self, digits: int = 30) -> Capacity:
        """Return bounds on D* that agree to `digits` digits, with the mixture that proves them and its mean."""
        return self._solver.capacity(digits)

    def _sum_over_arms(self, policies: Iterable[int]) -> Fraction:
        return to_fraction(sum(self.channel.column(policies), fmpq()))

    def _parts(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("S", "S_star", "TV", "D_star")}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PolicySet) and self.channel.counts == other.channel.counts

    def __hash__(self) -> int:
        return hash(self.channel.counts)

    def __repr__(self) -> str:
        if self.N * self.K > 100:
            return f"<PolicySet of {self.N} policies on {self.K} arms>"
        return f"PolicySet({[list(map(rational_text, row)) for row in self.rows]})"


PoliciesLike: TypeAlias = PolicySet | MatrixLike


def as_policy_set(policies: PoliciesLike) -> PolicySet:
    """Accept a PolicySet or its rows."""
    return policies if isinstance(policies, PolicySet) else PolicySet(policies)


def _names(labels: Iterable[str] | None, count: int, what: str) -> Names:
    names = None if labels is None else names_of(labels)
    if names is not None and len(names) != count:
        raise BadInput(f"there are {count} {what}, but {len(names)} names for them")
    return names
