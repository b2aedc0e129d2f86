"""Environments for a set of policies. The learner picks a policy, slot 1 draws its arm, and it sees (arm, loss)."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TypeAlias, cast

from flint import fmpq

from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.matrices import to_fmpq_mat, to_fraction
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, Number, VectorLike, index, listed, quoted, rational
from exactbandits.arithmetic.table import Table, as_table, place_of
from exactbandits.experts.policies import PoliciesLike, PolicySet, as_policy_set
from exactbandits.simulation.loop import read_pair
from exactbandits.simulation.sampling import Distribution, Probability
from exactbandits.simulation.scores import GapScore, Score, read_means, weighted_sum
from exactbandits.simulation.streams import ARM_SLOT, NATURE_SLOT, Streams

MAX_TABLE_COSTS = 20_000_000

Loss: TypeAlias = int | Fraction
Pull: TypeAlias = tuple[int, Loss]
LossesLike: TypeAlias = VectorLike | MatrixLike | Table


def read_pull(policies: PolicySet, feedback: tuple[int, Number]) -> Pull:
    """Check an (arm, loss) that a learner is shown."""
    pair = read_pair(feedback, "(arm, loss)")
    arm, loss = index(pair[0], "the arm", policies.K), rational(pair[1])
    if not any(row[arm] for row in policies.rows):
        raise BadInput(f"no policy plays arm {arm}, so it cannot have been pulled")
    if not 0 <= loss <= 1:
        raise BadInput(f"the loss {quoted(loss)} is outside [0, 1]: rescale the losses")
    return arm, loss


class PolicyEnvironment(Score):
    """Draws the arm of the policy played, and counts. `history` records (policy, (arm, loss)) once it is a list."""

    def __init__(self, policies: PolicySet) -> None:
        super().__init__(policies.N)
        self.policies = policies
        self.arm_counts = [0] * policies.K
        self.total_loss: Loss = 0
        self.history: list[tuple[int, Pull]] | None = None
        self._arm_laws = [Distribution(row) for row in policies.rows]

    @abstractmethod
    def _loss(self, round: int, policy: int, arm: int, streams: Streams) -> Loss: ...

    def respond(self, round: int, policy: int, streams: Streams) -> Pull:
        arm = self._arm_laws[policy].draw(streams[ARM_SLOT], round)
        loss = self._loss(round, policy, arm, streams)
        self.counts[policy] += 1
        self.arm_counts[arm] += 1
        self.total_loss += loss
        if self.history is not None:
            self.history.append((policy, (arm, loss)))
        return arm, loss

    def restart(self) -> None:
        """Forget the rounds played."""
        self.counts, self.arm_counts, self.total_loss = [0] * self.policies.N, [0] * self.policies.K, 0
        self.history = None if self.history is None else []


class BernoulliLosses(GapScore, PolicyEnvironment):
    """Arm j loses 1 with probability means[j], drawn in slot 2, and otherwise 0. Means may be irrational.

    The regret is the sum of the played policies' mean losses, minus as many times the best policy's.
    """

    def __init__(self, policies: PoliciesLike, means: VectorLike) -> None:
        super().__init__(as_policy_set(policies))
        self.means = read_means(means, 0, 1)
        if len(self.means) != self.policies.K:
            raise BadInput(f"there are {len(self.means)} means, but the policies have {self.policies.K} arms")
        self._set_costs([weighted_sum(row, self.means) for row in self.policies.rows])
        self._loss_laws = [Distribution([1 - mean, mean]) for mean in self.means]

    def _loss(self, round: int, policy: int, arm: int, streams: Streams) -> Loss:
        return self._loss_laws[arm].draw(streams[NATURE_SLOT], round)

    def feedbacks(self, round: int, policy: int) -> Iterator[tuple[Probability, Pull]]:
        for arm, chance in self._arm_laws[policy].support():
            yield from ((chance * p, (arm, loss)) for loss, p in self._loss_laws[arm].support())


class LossTable(PolicyEnvironment):
    """Arm j loses rows[t][j] in round t.

    The regret is the sum of the played policies' expected losses, minus the best policy's over the same rounds.
    """

    def __init__(self, policies: PoliciesLike, rows: MatrixLike | Table) -> None:
        super().__init__(as_policy_set(policies))
        self.rows = read_losses(rows, self.policies)
        require_within("the number of rounds times policies", len(self.rows) * self.policies.N, MAX_TABLE_COSTS)
        losses, policy_rows = (to_fmpq_mat(side, self.policies.K) for side in (self.rows, self.policies.rows))
        self._costs: list[list[fmpq]] = (losses * policy_rows.transpose()).tolist()
        self._cost = fmpq(0)
        self._last_sums: tuple[int, list[list[fmpq]]] = 0, []

    def require_rounds(self, rounds: int) -> None:
        if rounds > len(self.rows):
            raise BadInput(f"the table of losses ends after {len(self.rows)} rounds: lower the horizon")

    def _loss(self, round: int, policy: int, arm: int, streams: Streams) -> Loss:
        self.require_rounds(round + 1)
        self._cost += self._costs[round][policy]
        return self.rows[round][arm]

    def restart(self) -> None:
        super().restart()
        self._cost = fmpq(0)

    def regret(self, rounds: int) -> Fraction:
        self.require_played(rounds)
        return to_fraction(self._cost) - self.benchmark(rounds)

    def regret_range(self, rounds: int) -> tuple[Fraction, Fraction]:
        best = self.benchmark(rounds)
        low, high = (to_fraction(sum(map(extreme, self._costs[:rounds]), fmpq(0))) for extreme in (min, max))
        return low - best, high - best

    def benchmark(self, rounds: int) -> Fraction:
        self.require_rounds(rounds)
        summed, earlier = self._last_sums
        rows = earlier + self._costs[summed:rounds] if summed <= rounds else self._costs[:rounds]
        sums = [sum(column, fmpq(0)) for column in zip([fmpq(0)] * self.actions, *rows, strict=True)]
        self._last_sums = rounds, [sums]
        return to_fraction(min(sums))

    def expected_cost(self, round: int, policy: int) -> Fraction:
        return to_fraction(self._costs[round][policy])

    def feedbacks(self, round: int, policy: int) -> Iterator[tuple[Probability, Pull]]:
        self.require_rounds(round + 1)
        return ((chance, (arm, self.rows[round][arm])) for arm, chance in self._arm_laws[policy].support())


def read_losses(rows: MatrixLike | Table, policies: PolicySet) -> Matrix:
    """Check a table with a row of losses for each round. Columns named as the arms are matched by name."""
    table = as_table(rows)
    if len(table.rows[0]) != policies.K:
        raise BadInput(
            f"the losses have {len(table.rows[0])} columns, but need one for each of the {policies.K} arms. "
            "If a file's first column numbers the rounds, pass --losses-labels."
        )
    if policies.K > 2 and table.rows[0] in (tuple(range(policies.K)), tuple(range(1, policies.K + 1))):
        raise BadInput("the first row of losses numbers the arms: drop it, or pass --losses-header")
    for round, row in enumerate(table.rows):
        for column, loss in enumerate(row):
            if not 0 <= loss.numerator <= loss.denominator:
                place = place_of(round, "row", table.row_names, table.lines)
                raise BadInput(f"{place}: the loss in column {column}, {quoted(loss)}, is outside [0, 1]: rescale it")
    columns = {name: place for place, name in enumerate(table.column_names or ())}
    if len(columns) == policies.K and columns.keys() == set(arms := policies.arm_names or ()):
        return tuple(tuple(row[columns[arm]] for arm in arms) for row in table.rows)
    return table.rows


def loss_environment(policies: PoliciesLike, losses: LossesLike) -> BernoulliLosses | LossTable:
    """Read a list of numbers as Bernoulli means, and a table as the losses of each round."""
    if isinstance(losses, Table) or hasattr(losses, "columns"):
        return LossTable(policies, cast(Table, losses))
    entries = listed(losses, "the losses")
    if entries and isinstance(entries[0], Iterable) and not isinstance(entries[0], str):
        return LossTable(policies, entries)
    return BernoulliLosses(policies, entries)
