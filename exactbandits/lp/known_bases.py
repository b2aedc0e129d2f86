"""Start each member of a family from the best optimal basis found for an earlier one."""

from contextlib import suppress

import numpy as np

from exactbandits.lp.model import Box, Row, resting_value
from exactbandits.lp.tableau import Tableau

KEPT_BASES = 300


class KnownBases:
    """The optimal tableaux of a family in which either the boxes or the costs vary.

    When boxes vary, every known basis stays dual feasible and bounds the new optimum from below. When costs vary, it
    stays feasible and bounds it from above. Either bound is linear in what varies, so one float product ranks all the
    bases, and the best is often optimal as it stands. The ranking only saves pivots.
    """

    def __init__(self, rows: list[Row], width: int, boxes_vary: bool) -> None:
        self._rows, self._boxes_vary, self._size = rows, boxes_vary, width + len(rows)
        self._known: list[tuple[Tableau, Box]] = []
        self._seen: set[frozenset[tuple[int, bool]]] = set()
        self._merits = np.zeros((KEPT_BASES, 2 * self._size if boxes_vary else width))

    def start(self, box: Box, cost: list[int]) -> Tableau:
        if not self._known:
            return Tableau(self._rows, box, cost)
        varying = [end or 0 for end in box.lower + box.upper] if self._boxes_vary else cost
        largest = max(map(abs, varying), default=0) or 1
        scores = self._merits[: len(self._known)] @ np.array([x / largest for x in varying])
        best, its_box = self._known[int(scores.argmax())]
        tableau = best.copy()
        if self._boxes_vary:
            places = zip(best.nonbasic, best.rest, strict=True)
            tableau.set_rest([resting_value(box.lower[j], box.upper[j], x == its_box.upper[j]) for j, x in places])
        else:
            tableau.set_cost(cost)
        return tableau

    def remember(self, tableau: Tableau, box: Box) -> None:
        """Keep an optimal tableau, if it is new and there is room."""
        if len(self._known) == KEPT_BASES:
            return
        key = frozenset([(j, x == box.upper[j]) for j, x in zip(tableau.nonbasic, tableau.rest, strict=True)])
        if key not in self._seen:
            self._seen.add(key)
            merits = self._merits[len(self._known)]
            with suppress(OverflowError):
                for place, numerator, denominator in self._terms(tableau):
                    if place < len(merits):
                        merits[place] = numerator / (denominator << 32)  # the shift keeps sums of these finite
            self._known.append((tableau, box))

    def _terms(self, tableau: Tableau) -> list[tuple[int, int, int]]:
        """List the merit's coefficients: the reduced costs, each on its active bound, or else minus the point."""
        if self._boxes_vary:
            slopes, denominator = tableau.reduced_costs()
            return [(j + self._size * (s < 0), s, denominator) for j, s in zip(tableau.nonbasic, slopes, strict=True)]
        basic = [(j, -x, denominator) for j, x, denominator in zip(tableau.basic, *tableau.values(), strict=True)]
        return basic + [(j, -x, 1) for j, x in zip(tableau.nonbasic, tableau.rest, strict=True)]
