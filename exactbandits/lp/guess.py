"""Ask HiGHS, in floats, for a basis that is probably optimal. Nothing it says is trusted."""

from itertools import chain

import highspy
import numpy as np
from numpy.typing import NDArray

from exactbandits.lp.model import Box, Limits, Row

_OPTIONS: dict[str, bool | str | float] = {
    "output_flag": False,
    "solver": "simplex",
    "small_matrix_value": 1e-12,
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}
# Presolve comes last, since it may leave no basis for an infeasible or unbounded program.
_ATTEMPTS: list[dict[str, str | int]] = [
    {"presolve": "off", "simplex_scale_strategy": 2},
    {"simplex_scale_strategy": 0},
    {"presolve": "on"},
]
_BASIC, _AT_UPPER = int(highspy.HighsBasisStatus.kBasic), int(highspy.HighsBasisStatus.kUpper)
_BY_ROW, _MINIMIZE = int(highspy.MatrixFormat.kRowwise), int(highspy.ObjSense.kMinimize)
_SLICE = 5_000  # iterations between returns to Python, which is where Ctrl-C is heard
_LARGEST_EXPONENT = 60  # HiGHS reads 1e20 as infinite


class Guesser:
    """A float copy of the rows. Each row, then each column, is scaled by a power of two to bring its peak near 1."""

    def __init__(self, rows: list[Row], width: int) -> None:
        self._width = width
        self._highs = highspy.Highs()
        self._last_basis: highspy.HighsBasis | None = None
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        # Iteration limits, unlike time limits, give the same guess on every run.
        self._highs.setOptionValue("simplex_iteration_limit", _SLICE)
        self._slices = 2 + 20 * (width + len(rows)) // _SLICE
        lengths = [len(row.entries) for row in rows]
        row_of = np.repeat(np.arange(len(rows)), lengths)
        column_of = np.fromiter(chain.from_iterable(row.columns for row in rows), np.int32, len(row_of))
        mantissas, exponents = _split(list(chain.from_iterable(row.entries for row in rows)))
        kept = mantissas != 0
        row_of, column_of, mantissas, exponents = row_of[kept], column_of[kept], mantissas[kept], exponents[kept]
        row_shifts = _peaks(exponents, row_of, len(rows))
        exponents -= row_shifts[row_of]
        column_shifts = _peaks(exponents, column_of, width)
        self._shifts = np.concatenate([column_shifts, -row_shifts])
        starts = np.searchsorted(row_of, np.arange(len(rows))).astype(np.int32)
        self._matrix = starts, column_of, np.ldexp(mantissas, exponents - column_shifts[column_of])

    def guess(self, box: Box, cost: list[int]) -> tuple[list[int], list[bool]] | None:
        """Return the basic variables and, for every variable, whether it rests at its upper bound; or None."""
        highs, width, size = self._highs, self._width, len(box.lower)
        ends = _centred([end or 0 for end in box.lower + box.upper], np.tile(self._shifts, 2))
        lower = np.where(_absent(box.lower), -np.inf, ends[:size])
        upper = np.where(_absent(box.upper), np.inf, ends[size:])
        starts, columns, entries = self._matrix
        highs.passModel(
            width, size - width, len(entries), _BY_ROW, _MINIMIZE, 0.0,
            _centred(cost, -self._shifts[:width]), lower[:width], upper[:width], lower[width:], upper[width:],
            starts, columns, entries, np.zeros(width, np.int32),
        )  # fmt: skip
        if self._last_basis is not None:
            highs.setBasis(self._last_basis)
        for options in _ATTEMPTS:
            self._run(options)
            found = highs.getBasis()
            statuses = list(map(int, found.col_status + found.row_status))
            if found.valid and len(statuses) == size and statuses.count(_BASIC) == size - width:
                self._last_basis = found
                return [j for j in range(size) if statuses[j] == _BASIC], [status == _AT_UPPER for status in statuses]
            highs.clearSolver()
        return None

    def _run(self, options: dict[str, str | int]) -> None:
        for option, value in options.items():
            self._highs.setOptionValue(option, value)
        for _ in range(self._slices):
            self._highs.run()
            if self._highs.getModelStatus() != highspy.HighsModelStatus.kIterationLimit:
                return


def _split(integers: list[int]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Return mantissas and binary exponents, of integers of any size."""
    try:
        mantissas, exponents = np.frexp(np.array(integers, dtype=np.float64))
    except OverflowError:
        return np.array([a / (1 << a.bit_length()) for a in integers]), np.array([a.bit_length() for a in integers])
    return mantissas, exponents.astype(np.int64)


def _peaks(exponents: NDArray[np.int64], groups: NDArray[np.integer], count: int) -> NDArray[np.int64]:
    unset = np.iinfo(np.int64).min
    peaks = np.full(count, unset)
    np.maximum.at(peaks, groups, exponents)
    return np.where(peaks == unset, 0, peaks)


def _centred(integers: list[int], shifts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return integers·2^shifts as floats, times one more power of two that brings the typical one near 1."""
    mantissas, exponents = _split(integers)
    exponents = exponents + shifts
    present = np.sort(exponents[mantissas != 0])
    typical = present[len(present) // 2] if len(present) else 0
    floats: NDArray[np.float64] = np.ldexp(mantissas, np.clip(exponents - typical, -500, _LARGEST_EXPONENT))
    return floats


def _absent(limits: Limits) -> list[bool]:
    return [end is None for end in limits]
