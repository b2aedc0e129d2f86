"""Guess, in floating point and for many problems at once, the c ≥ 0 that makes ‖start + c·edges‖₁ least.

Nothing here is trusted: any c ≥ 0 gives an upper bound, and a poor guess only costs time. The method is Barrodale
and Roberts's for ℓ1 regression. Of the coordinates of (c, start + c·edges), as many as there are edges are held at 0,
and a tableau gives the free ones in terms of them. A step releases one, walks on while the cost falls, and holds the
coordinate at which it stops.
"""

import numpy as np

from exactbandits.geometry.integer_arrays import Indices
from exactbandits.geometry.screening import Doubles

_PENALTY = 1e9  # the slope of the cost where c < 0
_TOLERANCE = 1e-9


@np.errstate(all="ignore")
def guess_multipliers(starts: Doubles, edges: Doubles, enough: Doubles) -> Doubles:
    """Return a row of c in [0, 2¹⁰⁰] for each problem. A problem is left alone once its norm is below `enough`."""
    problems, count, size = edges.shape
    # The nudge keeps free coordinates away from 0, where the cost has no slope.
    tableau, state = edges, starts + np.linspace(1e-12, 2e-12, size)
    rising, falling = np.repeat([[0.0, 1.0], [_PENALTY, 1.0]], [count, size], axis=1)
    held, free = np.split(np.tile(np.arange(count + size), (problems, 1)), [count], axis=1)
    live, result = np.arange(problems), np.zeros((problems, count + size))
    for _ in range(3 * size):
        costs = np.where(state > 0, rising[free], -falling[free])
        gradient = np.einsum("pkn,pn->pk", tableau, costs)
        slopes = np.minimum(rising[held] + gradient, falling[held] - gradient)
        going = (slopes.min(axis=1) < -_TOLERANCE) & ((costs * state).sum(axis=1) > enough[live])
        if not going.any():
            break
        tableau, state, held, free, live = (part[going] for part in (tableau, state, held, free, live))
        each, row = np.arange(len(live)), slopes[going].argmin(axis=1)
        direction = tableau[each, row] * -np.sign(gradient[going, row])[:, None]
        column = _stopping_column(state, direction, slopes[going, row], (rising + falling)[free])
        _pivot(tableau, state, row, column)
        held[each, row], free[each, column] = free[each, column], held[each, row]
        result[live] = 0
        result[live[:, None], free] = state
    return np.fmin(np.fmax(result[:, :count], 0), 2.0**100)


def _stopping_column(state: Doubles, direction: Doubles, slope: Doubles, kinks: Doubles) -> Indices:
    """Each coordinate that changes sign raises the slope. Return the one at which it stops being negative."""
    each = np.arange(len(state))
    order = np.where(state * direction < 0, -state / direction, np.inf).argsort(axis=1)
    rises = (np.abs(direction) * kinks)[each[:, None], order].cumsum(axis=1)
    return np.asarray(order[each, (rises >= -slope[:, None]).argmax(axis=1)])


def _pivot(tableau: Doubles, state: Doubles, row: Indices, column: Indices) -> None:
    each = np.arange(len(state))
    line, entries, value = tableau[each, row], tableau[each, :, column], state[each, column]
    line[each, column], tableau[each, :, column], state[each, column] = 1, 0, 0
    line /= entries[each, row, None]
    state -= value[:, None] * line
    tableau -= entries[:, :, None] * line[:, None]
    tableau[each, row] = line
