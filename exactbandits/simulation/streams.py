"""The random bits behind a seed.

Round t's draw in slot k is a uniform number U in [0, 1). Its first 64 bits are word t of
PCG64(SeedSequence(seed, spawn_key=(k,))), and its later bits are the words of spawn_key=(k, t).
A word depends on nothing but (seed, k, t), so a run does not depend on how it is cut into chunks.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbandits.arithmetic.numbers import whole_number

Words: TypeAlias = NDArray[np.uint64]

WORD_BITS = 64
POLICY_SLOT, ARM_SLOT, NATURE_SLOT = range(3)
_PAGE = 512


def bit_generator(seed: int, *spawn_key: int) -> np.random.PCG64:
    """Return the generator for a key. numpy keeps only its raw words stable across releases."""
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=spawn_key))


class Stream:
    """The uniform numbers of one slot, addressed by round. Each run has streams of its own.

    >>> stream = Stream(seed=1, slot=0)
    >>> stream.word(2) == stream.words(0, 3)[2] == stream.leading_bits(2, 128) >> 64
    np.True_
    """

    def __init__(self, seed: int, slot: int) -> None:
        self.seed = whole_number(seed, "seed")
        self.slot = slot
        self._generator = bit_generator(self.seed, slot)
        self._position = 0
        self._page_start = -_PAGE
        self._page: list[int] = []

    def words(self, start: int, count: int) -> Words:
        """Return the first words of `count` rounds from round `start`, in any order of calls."""
        if start != self._position:
            self._generator.advance((start - self._position) % 2**128)
        self._position = start + count
        return self._generator.random_raw(count)

    def word(self, round: int) -> int:
        """Return the first 64 bits of a round's U."""
        if not 0 <= round - self._page_start < _PAGE:
            self._page_start, self._page = round, self.words(round, _PAGE).tolist()
        return self._page[round - self._page_start]

    def leading_bits(self, round: int, bits: int) -> int:
        """Return floor(U·2^bits) for a round's U, where `bits` is a positive multiple of 64."""
        later = bit_generator(self.seed, self.slot, round).random_raw(bits // WORD_BITS - 1)
        return self.word(round) << (bits - WORD_BITS) | int.from_bytes(later.astype(">u8").tobytes())


class Streams(dict[int, Stream]):
    """A seed's streams by slot, each made on first use."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.seed = whole_number(seed, "seed")

    def __missing__(self, slot: int) -> Stream:
        return self.setdefault(slot, Stream(self.seed, slot))
