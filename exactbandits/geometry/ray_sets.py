"""One step of the double description method: cutting a pointed cone, known by its extreme rays, with a half-space.

A cut keeps the rays on its right side, and gains one on each edge that it crosses. Each ray carries the bitset of
the cuts that vanish on it, which decides adjacency as geometry.adjacency explains. Python lists cost nothing to set
up and serve few rays; numpy arrays serve many.
"""

from collections.abc import Iterator
from operator import mul

import numpy as np

from exactbandits.arithmetic.errors import require_within
from exactbandits.geometry.adjacency import adjacent_pairs
from exactbandits.geometry.integer_arrays import (
    INT64_BOUND,
    Indices,
    Integers,
    eliminate_all,
    magnitude,
    require_room,
    to_array,
)
from exactbandits.geometry.integer_rows import Row, eliminate

MAX_RAYS = 300_000
MAX_ENUMERATION_STEPS = 10_000_000_000

_FLOAT_BOUND = 2**1000
_BATCH_ENTRIES = 1 << 15


class RayLists:
    def __init__(self, simplicial: list[Row]) -> None:
        self.rank = len(simplicial)
        self.rays = simplicial
        self.zeros = [((1 << self.rank) - 1) ^ (1 << i) for i in range(self.rank)]

    def cut(self, row: Row, position: int) -> bool:
        """Intersect with row·x ≥ 0, giving the row this position in the bitsets. Tell whether it cut anything off."""
        bit, rank, needed = 1 << position, self.rank, self.rank - 2
        rays, zeros, inside, outside = [], [], [], []
        for ray, on in zip(self.rays, self.zeros, strict=True):
            value = sum(map(mul, row, ray))
            if value > 0:
                inside.append((ray, value, on))
            elif value:
                outside.append((ray, value, on))
                continue
            else:
                on |= bit
            rays.append(ray)
            zeros.append(on)
        if not outside:
            return False
        for y, y_value, y_on in outside:
            simple = y_on.bit_count() < rank
            for x, x_value, x_on in inside:
                shared = x_on & y_on
                if shared.bit_count() < needed:
                    continue
                if simple or x_on.bit_count() < rank or self._is_edge(shared, x_on, y_on):
                    rays.append(eliminate(x, x_value, y, y_value))
                    zeros.append(shared | bit)
        self.rays, self.zeros = rays, zeros
        return True

    def _is_edge(self, shared: int, first: int, second: int) -> bool:
        for on in self.zeros:  # noqa: SIM110 (a generator would double the time of the innermost loop)
            if on & shared == shared and on != first and on != second:
                return False
        return True


class RayArrays:
    def __init__(self, cone: RayLists, bits: int, patience: int | None = None) -> None:
        self.rank = cone.rank
        self.rays = to_array(cone.rays)
        self.largest = magnitude(self.rays)
        self.rounded: Integers | None = None  # the rays as floats, once their products outgrow int64
        words = [[on >> shift & (2**64 - 1) for on in cone.zeros] for shift in range(0, bits, 64)]
        self.zeros = np.array(words, dtype=np.uint64)
        self.steps = 0
        self.limit = patience or MAX_ENUMERATION_STEPS

    def cut(self, row: Row, position: int) -> bool:
        """As `RayLists.cut`."""
        bound = (self.largest + 1) * sum(map(abs, row))
        normal = np.array(row, dtype=np.int64 if bound < INT64_BOUND else object)
        signs = self._signs(normal, bound)
        (outside,) = (signs < 0).nonzero()
        if not len(outside):
            return False
        (kept,) = (signs >= 0).nonzero()
        y, x = self._crossed_edges(outside, (signs > 0).nonzero()[0], len(kept))
        values = signs if bound < INT64_BOUND else self._values_at(np.union1d(x, y), normal)
        self._replace_rays(kept, self._crossings(x, y, values))
        zeros = self.zeros.take(np.concatenate([kept, x]), axis=1)
        zeros[:, len(kept) :] &= self.zeros.take(y, axis=1)
        if position // 64 == len(zeros):
            zeros = np.concatenate([zeros, np.zeros_like(zeros[:1])])
        bit = np.uint64(1 << (position % 64))
        zeros[-1, : len(kept)] |= bit * (signs[kept] == 0)
        zeros[-1, len(kept) :] |= bit
        self.zeros = zeros
        return True

    def _signs(self, normal: Integers, bound: int) -> Integers:
        """Numbers with the signs of normal·ray: the products themselves, if the bound on them fits in int64.

        Rounding n pairs of factors and summing their products in any order errs by less than (n + 3)·2⁻⁵³ times the
        sum of the products' absolute values. A float beyond twice that has the right sign; the rest are redone exactly.
        """
        self._spend(self.rays.size)
        if bound < INT64_BOUND:
            return np.asarray(self.rays @ normal)
        if bound < _FLOAT_BOUND and self.largest < _FLOAT_BOUND:
            if self.rounded is None:
                self.rounded = self.rays.astype(float)
            rounded = normal.astype(float)
            signs: Integers = np.einsum("ij,j", self.rounded, rounded)
            error = np.einsum("ij,j", np.abs(self.rounded), np.abs(rounded)) * ((len(normal) + 3) * 2.0**-52)
            (unsure,) = (np.abs(signs) <= error).nonzero()
        else:
            signs, unsure = np.zeros(len(self.rays)), np.arange(len(self.rays))
        signs[unsure] = np.sign(self._values_at(unsure, normal)[unsure])
        return signs

    def _values_at(self, chosen: Indices, normal: Integers) -> Integers:
        self._spend(len(chosen) * len(normal) * _product_steps(self.largest))
        values = np.empty(len(self.rays), dtype=object)
        values[chosen] = self.rays.take(chosen, axis=0) @ normal
        return values

    def _crossed_edges(self, outside: Indices, inside: Indices, count: int) -> Indices:
        batches = [np.empty((2, 0), dtype=np.intp)]
        for pairs in adjacent_pairs(self.zeros, outside, inside, self.rank, self._spend):
            count += len(pairs[0])
            require_within("the number of vertices, rays or facets during the enumeration", count, MAX_RAYS)
            self._spend(4 * len(pairs[0]) * self.rays.shape[1] * _product_steps(self.largest))
            batches.append(np.array(pairs))
        require_room(count * self.rays.shape[1], self.largest)
        require_room(count * len(self.zeros), 1)
        self._spend(2 * count * (self.rays.shape[1] + len(self.zeros)))
        return np.concatenate(batches, axis=1)

    def _crossings(self, x: Indices, y: Indices, values: Integers) -> Iterator[Integers]:
        """The new rays, a batch at a time: before their gcd is divided out they are twice as long."""
        step = max(1, _BATCH_ENTRIES // self.rays.shape[1])
        for start in range(0, len(x), step):
            i, j = x[start : start + step], y[start : start + step]
            yield eliminate_all(self.rays.take(i, axis=0), values[i], self.rays.take(j, axis=0), values[j])

    def _replace_rays(self, kept: Indices, batches: Iterator[Integers]) -> None:
        new, entries = [], len(kept) * self.rays.shape[1]
        for batch in batches:
            new.append(batch)
            entries += batch.size
            self.largest = max(self.largest, magnitude(batch))
            require_room(entries, self.largest)
        self.rays = np.concatenate([self.rays.take(kept, axis=0), *new])
        if self.rounded is not None and self.largest < _FLOAT_BOUND:
            self.rounded = np.concatenate([self.rounded.take(kept, axis=0), *(batch.astype(float) for batch in new)])

    def _spend(self, steps: int) -> None:
        """A step is about the work of comparing two words."""
        self.steps += steps
        require_within("the number of steps that the enumeration needs", self.steps, self.limit)

    def bitsets(self) -> list[int]:
        words = self.zeros.T.astype("<u8", order="C").view(f"V{8 * len(self.zeros)}")
        return [int.from_bytes(on, "little") for on in words.ravel().tolist()]


def _product_steps(largest: int) -> int:
    return 40 + (largest.bit_length() // 32) ** 2
