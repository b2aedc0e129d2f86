"""The exact simplex method with bounded variables, from any starting basis.

The dual method reaches feasibility, under a cost bent to make the start dual feasible; the primal method then
minimises the true cost. An optimal basis passes through both without a pivot, so this is also how a guess is proved.

Neither can cycle. Pivots are greedy for a fixed number of steps, which is nearly always enough. Then Bland's rule takes
over, which never repeats a basis. It ranks the variables in a shuffled order, because Klee and Minty's cubes are
exponential for both the greedy rule and the natural order.
"""

from random import Random
from typing import NamedTuple, TypeAlias

from exactbandits.lp.basis import Basis
from exactbandits.lp.model import Box, Limits

GREEDY_PIVOTS = 3  # for each variable, logical ones included
BENT_COST_BITS = 64

Ranks: TypeAlias = list[int] | None  # each variable's place in Bland's order, or None while pivots are greedy


class Infeasible(NamedTuple):
    """A linear relation Σ weights[j]·x[j] = 0 among the variables, whose left side is positive throughout the box."""

    weights: dict[int, int]


class Unbounded(NamedTuple):
    """Moving nonbasic[position] in the direction (±1) lowers the cost for ever."""

    position: int
    direction: int


def minimize(basis: Basis, box: Box, cost: list[int]) -> Infeasible | Unbounded | None:
    """Pivot to an optimum and return None, or return why there is none. The basis must hold this cost."""
    lower, upper, _ = box
    for low, high in zip(lower, upper, strict=True):
        if high is not None and low is not None and low > high:
            return Infeasible({})
    if violation := _violation(basis, lower, upper, None):
        bent = _bend_cost(basis, lower, upper)
        proof = _dual_simplex(basis, lower, upper, violation)
        if bent:
            basis.set_cost(cost)
        if proof or not bent:
            return proof
    return _primal_simplex(basis, lower, upper)


def minimize_lexicographically(basis: Basis, box: Box) -> int | None:
    """Move from an optimum to the lexicographically smallest one, or return a variable that has no least value.

    The optimal face is where the variables with nonzero reduced cost stay put, so fix those and minimise the next one.
    """
    lower, upper = box.lower[:], box.upper[:]
    for variable in range(len(basis.nonbasic)):
        for j, value, slope in zip(basis.nonbasic, basis.rest, basis.reduced_costs()[0], strict=True):
            if slope:
                lower[j] = upper[j] = value
        if all(lower[j] is not None and lower[j] == upper[j] for j in basis.nonbasic):
            break
        basis.set_cost([0] * variable + [1])
        if _primal_simplex(basis, lower, upper):
            return variable
    return None


def _bland_order(size: int) -> list[int]:
    return Random(0).sample(range(size), size)


def _violation(basis: Basis, lower: Limits, upper: Limits, ranks: Ranks) -> tuple[int, int, bool] | None:
    """Return the position of a basic variable outside its bounds, the bound, and whether the variable must rise."""
    values, denominators = basis.values()
    basic = basis.basic
    culprit = None if ranks else basis.culprit
    found, worst, worst_denominator = None, 0, 1
    for i, j in enumerate(basic):
        value, denominator = values[i], denominators[i]
        if (bound := lower[j]) is not None and (excess := bound * denominator - value) > 0:
            rise = True
        elif (bound := upper[j]) is not None and (excess := value - bound * denominator) > 0:
            rise = False
        else:
            continue
        if j == culprit:
            return i, bound, rise
        if found is None or (
            ranks[j] < ranks[basic[found[0]]] if ranks else excess * worst_denominator > worst * denominator
        ):
            found, worst, worst_denominator = (i, bound, rise), excess, denominator
    return found


def _improving(basis: Basis, lower: Limits, upper: Limits, slopes: list[int]) -> list[int]:
    """Return the positions of the nonbasic variables that have room to move down their slopes."""
    nonbasic, rest = basis.nonbasic, basis.rest
    return [k for k, slope in enumerate(slopes) if slope and rest[k] != (lower if slope > 0 else upper)[nonbasic[k]]]


def _bend_cost(basis: Basis, lower: Limits, upper: Limits) -> bool:
    """Make the basis dual feasible by reversing the reduced costs that are not, and say whether there were any."""
    slopes = basis.reduced_costs()[0]
    wrong = _improving(basis, lower, upper, slopes)
    if not wrong:
        return False
    # Only the signs matter, and short costs keep the next solutions short.
    excess_bits = max(0, max(map(int.bit_length, slopes)) - BENT_COST_BITS)
    cost = [0] * len(lower)
    for j, slope in zip(basis.nonbasic, slopes, strict=True):
        cost[j] = -(-slope >> excess_bits) if slope > 0 else slope >> excess_bits
    for k in wrong:
        j = basis.nonbasic[k]
        cost[j] = 0 if lower[j] is None and upper[j] is None else -cost[j]
    basis.set_cost(cost)
    return True


def _dual_simplex(
    basis: Basis, lower: Limits, upper: Limits, violation: tuple[int, int, bool] | None
) -> Infeasible | None:
    nonbasic, pivots, ranks = basis.nonbasic, 0, None
    while violation:
        i, bound, rise = violation
        rates, denominator = basis.row(i)
        slopes = basis.reduced_costs()[0]
        rest = basis.rest
        ahead, behind = (upper, lower) if rise else (lower, upper)
        entering, least_slope, its_rate = -1, 1, 0
        for k, rate in enumerate(rates):
            if rate and rest[k] != (ahead if rate > 0 else behind)[nonbasic[k]]:
                slope, rate = abs(slopes[k]), abs(rate)
                order = slope * its_rate - least_slope * rate
                if order < 0 or (
                    order == 0 and (ranks[nonbasic[k]] < ranks[nonbasic[entering]] if ranks else rate > its_rate)
                ):
                    entering, least_slope, its_rate = k, slope, rate
        if entering < 0:
            sign = 1 if rise else -1
            weights = {j: -sign * rate for j, rate in zip(nonbasic, rates, strict=True)}
            return Infeasible(weights | {basis.basic[i]: sign * denominator})
        basis.pivot(i, entering, bound)
        if pivots == GREEDY_PIVOTS * len(lower):
            ranks = _bland_order(len(lower))
        pivots += 1
        violation = _violation(basis, lower, upper, ranks)
    return None


def _primal_simplex(basis: Basis, lower: Limits, upper: Limits) -> Unbounded | None:
    pivots, ranks = 0, None
    while candidates := _improving(basis, lower, upper, slopes := basis.reduced_costs()[0]):
        if pivots == GREEDY_PIVOTS * len(lower):
            ranks = _bland_order(len(lower))
        pivots += 1
        merits = [-ranks[j] for j in basis.nonbasic] if ranks else list(map(abs, slopes))
        k = max(candidates, key=merits.__getitem__)
        if basis.culprit is not None and not ranks:
            k = next((other for other in candidates if basis.nonbasic[other] == basis.culprit), k)
        ahead, behind = (upper, lower) if slopes[k] < 0 else (lower, upper)
        rates, step = basis.column(k)
        leaving, bound, room, rate = _first_blocked(basis, rates, ahead, behind, ranks)
        own_bound = ahead[basis.nonbasic[k]]
        if own_bound is not None and abs(own_bound - basis.rest[k]) * rate <= room * step:
            basis.set_rest([*basis.rest[:k], own_bound, *basis.rest[k + 1 :]])
        elif leaving < 0:
            return Unbounded(k, 1 if slopes[k] < 0 else -1)
        else:
            basis.pivot(leaving, k, bound)
    return None


def _first_blocked(
    basis: Basis, rates: list[int], ahead: Limits, behind: Limits, ranks: Ranks
) -> tuple[int, int, int, int]:
    """Return the position of the first basic variable to reach a bound, that bound, its distance and its speed.

    If none ever does, the position is −1 and the time distance / speed is 1/0.
    """
    values, denominators = basis.values()
    basic = basis.basic
    leaving, its_bound, its_room, its_rate = -1, 0, 1, 0
    for i, rate in enumerate(rates):
        if rate and (bound := (ahead if rate > 0 else behind)[basic[i]]) is not None:
            room, rate = abs(bound * denominators[i] - values[i]), abs(rate)
            order = room * its_rate - its_room * rate
            if order < 0 or (order == 0 and (ranks[basic[i]] < ranks[basic[leaving]] if ranks else rate > its_rate)):
                leaving, its_bound, its_room, its_rate = i, bound, room, rate
    return leaving, its_bound, its_room, its_rate
