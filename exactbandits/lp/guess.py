"""Ask HiGHS, in floats, for a basis that is probably optimal. Nothing it says is trusted."""

from concurrent.futures import ThreadPoolExecutor, wait
from itertools import chain
from threading import Event
from typing import Any, TypeAlias

import highspy
import numpy as np
from numpy.typing import NDArray

from exactbandits.lp.model import Box, Guess, Limits, Row
from exactbandits.parallel.progress import progress_bar

Integers: TypeAlias = NDArray[np.signedinteger]
_Options: TypeAlias = dict[str, str | int | float]

_OPTIONS: _Options = {
    "output_flag": False,
    "small_matrix_value": 1e-12,
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}
# Presolve comes last, since it may leave no basis for an infeasible or unbounded program.
_ATTEMPTS: list[_Options] = [
    {"solver": "simplex", "presolve": "off", "simplex_scale_strategy": 2},
    {"simplex_scale_strategy": 0},
    {"presolve": "on"},
]
_FIRST_IF_SMALL: _Options = _ATTEMPTS[0] | {"simplex_scale_strategy": 0}  # our own scaling is enough
_FIRST_IF_LARGE: _Options = _ATTEMPTS[0] | {"solver": "ipx", "presolve": "on", "ipm_iteration_limit": 200}
_BASIC, _AT_UPPER = int(highspy.HighsBasisStatus.kBasic), int(highspy.HighsBasisStatus.kUpper)
_BY_ROW, _MINIMIZE = int(highspy.MatrixFormat.kRowwise), int(highspy.ObjSense.kMinimize)
_WIDE_RANGE = 24  # bits between the entries of one row
_FITTING_PASSES = 500
_SMALL, _LONG_RUN, _LARGE = 400, 3_000, 8_000  # variables and rows
_LARGEST_EXPONENT = 60  # HiGHS reads 1e20 as infinite


class Guesser:
    """A float copy of the rows. Rows and columns are scaled by powers of two to bring the entries near 1."""

    def __init__(self, rows: list[Row], width: int) -> None:
        self._width = width
        self._highs: Any = highspy.Highs()  # its stubs lack the rays
        self._last_basis: highspy.HighsBasis | None = None
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        # An iteration limit, unlike a time limit, gives the same guess on every run.
        self._highs.setOptionValue("simplex_iteration_limit", 20_000 + 30 * (width + len(rows)))
        lengths = [len(row.entries) for row in rows]
        row_of = np.repeat(np.arange(len(rows)), lengths)
        column_of = np.fromiter(chain.from_iterable(row.columns for row in rows), np.int32, len(row_of))
        mantissas, exponents = _split(list(chain.from_iterable(row.entries for row in rows)))
        kept = mantissas != 0
        row_of, column_of, mantissas, exponents = row_of[kept], column_of[kept], mantissas[kept], exponents[kept]
        row_shifts, column_shifts = _scaling(exponents, row_of, column_of, len(rows), width)
        exponents -= row_shifts[row_of] + column_shifts[column_of]
        self._shifts = np.concatenate([column_shifts, -row_shifts])
        starts = np.searchsorted(row_of, np.arange(len(rows))).astype(np.int32)
        self._row_of = row_of
        self._matrix = starts, column_of, np.ldexp(mantissas, exponents)

    def guess(self, box: Box, cost: list[int]) -> Guess | None:
        """Return the basis at which HiGHS ends, or None if it breaks down."""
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
        first = [_FIRST_IF_SMALL] if size <= _SMALL else []
        if self._last_basis is not None:
            highs.setBasis(self._last_basis)
        elif size > _LARGE:
            first = [_FIRST_IF_LARGE]
        for options in first + _ATTEMPTS:
            for option, value in options.items():
                highs.setOptionValue(option, value)
            self._run()
            found = highs.getBasis()
            statuses = list(map(int, found.col_status + found.row_status))
            if found.valid and len(statuses) == size and statuses.count(_BASIC) == size - width:
                self._last_basis = found
                basic = np.array(statuses) == _BASIC
                at_upper = [status == _AT_UPPER for status in statuses]
                return Guess(np.flatnonzero(basic).tolist(), at_upper, self._culprit(basic))
            highs.clearSolver()
        return None

    def _run(self) -> None:
        """Leave a long run to another thread, so that this one hears Ctrl-C.

        highspy's own way shares one lock among all solvers, and an exception inside a callback crashes it.
        """
        if len(self._shifts) <= _LONG_RUN:
            self._highs.run()
            return
        stop = Event()
        for callback in self._highs.cbSimplexInterrupt, self._highs.cbIpmInterrupt:
            callback.clear()
            callback.subscribe(lambda event: event.interrupt(stop.is_set()))
        with ThreadPoolExecutor(1) as pool, progress_bar("seconds spent guessing a basis", None) as advance:
            try:
                run = pool.submit(self._highs.run)
                while wait([run], timeout=1).not_done:
                    advance(1)
                run.result()
            finally:
                stop.set()

    def _culprit(self, basic: NDArray[np.bool]) -> int | None:
        """Return the one basic variable in HiGHS's proof of infeasibility, or the one nonbasic variable in its ray."""
        highs, width = self._highs, self._width
        _, columns, entries = self._matrix
        status = highs.getModelStatus()
        if status == highspy.HighsModelStatus.kInfeasible and highs.getDualRayExist()[1]:
            y = highs.getDualRay()[2]
            weights = np.concatenate([np.bincount(columns, entries * y[self._row_of], width), y]) * basic
        elif status == highspy.HighsModelStatus.kUnbounded and highs.getPrimalRayExist()[1]:
            x = highs.getPrimalRay()[2]
            weights = np.concatenate([x, np.bincount(self._row_of, entries * x[columns], len(basic) - width)]) * ~basic
        else:
            return None
        return int(np.abs(weights).argmax())


def _split(integers: list[int]) -> tuple[NDArray[np.float64], Integers]:
    """Return mantissas and binary exponents, of integers of any size."""
    try:
        mantissas, exponents = np.frexp(np.fromiter(integers, np.float64, len(integers)))
    except OverflowError:
        return np.array([a / (1 << a.bit_length()) for a in integers]), np.array([a.bit_length() for a in integers])
    return mantissas, exponents.astype(np.int64)


def _scaling(
    exponents: Integers, row_of: Integers, column_of: Integers, height: int, width: int
) -> tuple[Integers, Integers]:
    """Return the exponents to take off each row and each column, so that the peak of each is near 1.

    If that leaves tiny entries, the columns' units are far apart. They are then first fitted to the exponents by least
    squares (Curtis and Reid's scaling), which undoes any choice of units.
    """
    row_shifts = _peaks(exponents, row_of, height)
    if np.min(exponents - row_shifts[row_of], initial=0) < -_WIDE_RANGE:
        units = np.zeros(width)
        row_counts, column_counts = np.bincount(row_of, minlength=height), np.bincount(column_of, minlength=width)
        for _ in range(_FITTING_PASSES):
            means = np.bincount(row_of, exponents - units[column_of], height) / np.maximum(row_counts, 1)
            before = units
            units = np.bincount(column_of, exponents - means[row_of], width) / np.maximum(column_counts, 1)
            if np.abs(units - before).max() < 0.02:
                break
        row_shifts = _peaks(exponents - np.rint(units).astype(np.int64)[column_of], row_of, height)
    return row_shifts, _peaks(exponents - row_shifts[row_of], column_of, width)


def _peaks(exponents: Integers, groups: Integers, count: int) -> Integers:
    unset = np.iinfo(np.int64).min
    peaks = np.full(count, unset)
    np.maximum.at(peaks, groups, exponents)
    return np.where(peaks == unset, 0, peaks)


def _centred(integers: list[int], shifts: Integers) -> NDArray[np.float64]:
    """Return integers·2^shifts as floats, times one more power of two that brings the typical one near 1."""
    mantissas, exponents = _split(integers)
    exponents = exponents + shifts
    present = np.sort(exponents[mantissas != 0])
    typical = present[len(present) // 2] if len(present) else 0
    floats: NDArray[np.float64] = np.ldexp(mantissas, np.clip(exponents - typical, -500, _LARGEST_EXPONENT))
    return floats


def _absent(limits: Limits) -> list[bool]:
    return [end is None for end in limits]
