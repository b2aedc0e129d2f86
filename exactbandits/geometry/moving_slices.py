"""Previsions and sines of a slice whose equations are rational functions of one parameter.

Equations and gambles are given by their values at the listed outcomes. Results are undefined where the slice is empty.
"""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from math import comb

from exactbandits.arithmetic.errors import require_within
from exactbandits.arithmetic.piecewise import Formula, Piecewise, minimum
from exactbandits.arithmetic.rational_functions import RationalFunction
from exactbandits.lp.parametric import Functions, MovingTableau, Probe, least_value, sweep

MAX_MOVING_OUTCOMES = 40
MAX_SUPPORTS = 400

_ZERO, _ONE = RationalFunction(0), RationalFunction(1)


def _unit(length: int, position: int) -> list[RationalFunction]:
    return [_ONE if i == position else _ZERO for i in range(length)]


def moving_lower_prevision(domain: Piecewise, equations: Sequence[Functions], pieces: Sequence[Functions]) -> Piecewise:
    """Return the least, over weights that satisfy the equations, of the largest piece.

    The variables are the weights, then the largest piece's lead over each piece. The cost is piece 0 plus its lag.
    """
    size, count = len(pieces[0]), len(pieces)
    require_within("the number of outcomes of a symbolic slice", size, MAX_MOVING_OUTCOMES)
    lifted = [[*piece, *_unit(count, k)] for k, piece in enumerate(pieces)]
    rows = [[_ONE] * size + [_ZERO] * count + [_ONE], *([*row, *[_ZERO] * (count + 1)] for row in equations)]
    rows += [[*(a - b for a, b in zip(row, lifted[0], strict=True)), _ZERO] for row in lifted[1:]]
    return sweep(domain, partial(least_value, lifted[0], rows))


def moving_sine(domain: Piecewise, equations: Sequence[Functions], size: int) -> Piecewise:
    """Return the sine on the simplex of `size` outcomes: the least of 1 and the ratios at the circuits of U."""
    lengths = range(2, min(size, len(equations) + 1) + 1)
    require_within("the number of supports to examine", sum(comb(size, k) for k in lengths), MAX_SUPPORTS)
    one = moving_lower_prevision(domain, equations, [[_ONE] * size])
    supports = (support for k in lengths for support in combinations(range(size), k))
    return minimum([one, *(sweep(one, partial(_ratio, equations, support)) for support in supports)])


def _ratio(equations: Sequence[Functions], support: Sequence[int], probe: Probe) -> Formula:
    """Return d(p, D) / d(p, U⁺) for the flat's only point p with this support, or None if there is none outside D.

    If p has negative mass m, then d(p, D) = 2m. A distribution q is at distance 2(m + e), where e is its mass above p⁺.
    So write q = a + b with 0 ≤ a ≤ p⁺ and b ≥ 0, and minimise the mass of b.
    """
    system = [[_ONE] * (len(equations[0]) + 1), *([*row, _ZERO] for row in equations)]
    tableau = MovingTableau(([*(row[j] for j in support), row[-1]] for row in system), len(support), probe)
    tableau.settle(probe)
    if len(tableau.basis) < len(support) or any(probe.peek(tableau.rows[i][-1]) for i in tableau.leftover):
        return None
    point = {support[j]: tableau.rows[i][-1] for i, j in tableau.basis.items()}
    signs = {j: probe.sign(entry) for j, entry in point.items()}
    if set(signs.values()) != {-1, 1}:
        return None
    positive = [j for j in point if signs[j] > 0]
    count, size = len(positive), len(system[0]) - 1
    rows = [[*_unit(count, k), *_unit(count, k), *[_ZERO] * size, point[j]] for k, j in enumerate(positive)]
    rows += [[*[_ZERO] * count, *(row[j] for j in positive), *row] for row in system]
    excess = least_value([_ZERO] * (2 * count) + [_ONE] * size, rows, probe)
    deficit = sum((point[j] for j in positive), -_ONE)
    return None if excess is None else deficit / (deficit + excess)
