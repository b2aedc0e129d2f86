"""Divergences between finite distributions, exactly. Logarithms are natural, and 0 log 0 is 0."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import ONE, ZERO, primitive
from exactbandits.arithmetic.numbers import Number, Vector, VectorLike
from exactbandits.arithmetic.real import Real, log, real_sum, sqrt
from exactbandits.experts.distributions import distribution


def kl(p: VectorLike, q: VectorLike) -> Real | float:
    """Return KL(p‖q) = Σ p log(p/q), which is `math.inf` if p has mass where q has none.

    >>> kl([1, 0], ["4/5", "1/5"]), kl(["1/2", "1/2"], [1, 0])
    (Real(log(5/4) ≈ 0.223143551314), inf)
    """
    first, second = _pair(p, q)
    return math.inf if _escapes(first, second) else relative_entropy(primitive(first), second)


def bernoulli_kl(a: Number, b: Number) -> Real | float:
    """Return d(a, b), the divergence between coins with means a and b. These may be irrational `Real`s."""
    p, q = Real(a), Real(b)
    for mean in (p, q):
        if not 0 <= mean <= 1:
            raise BadInput(f"the mean {mean} is not between 0 and 1")
    if p.rational == Fraction(1, 2) and (both := (4 * q * (1 - q)).rational):
        return -log(both) / 2  # rational inside even for the irrational gaps of the lower bounds
    sides = [(x, y) for x, y in ((p, q), (1 - p, 1 - q)) if x]
    return real_sum(x * log(x / y) for x, y in sides) if all(y for _, y in sides) else math.inf


def total_variation(p: VectorLike, q: VectorLike) -> Fraction:
    """Return Σ |p − q| / 2."""
    return sum((a - b for a, b in zip(*_pair(p, q), strict=True) if a > b), ZERO)


def hellinger_squared(p: VectorLike, q: VectorLike) -> Real:
    """Return H² = Σ (√p − √q)² / 2, which lies in [0, 1]."""
    return 1 - real_sum(sqrt(a * b) for a, b in zip(*_pair(p, q), strict=True))


def hellinger(p: VectorLike, q: VectorLike) -> Real:
    """Return the Hellinger distance H."""
    return sqrt(hellinger_squared(p, q))


def jensen_shannon(p: VectorLike, *others: VectorLike) -> Real:
    """Return the mean divergence of two or more distributions from their mean: their information radius."""
    if not others:
        raise BadInput("the Jensen-Shannon divergence needs at least two distributions")
    first = distribution(p, "the first distribution")
    rows = [first, *(_pair(first, other)[1] for other in others)]
    mean = [sum(column, ZERO) / len(rows) for column in zip(*rows, strict=True)]
    return real_sum(relative_entropy(primitive(row), mean) for row in rows) / len(rows)


def chi_squared(p: VectorLike, q: VectorLike) -> Fraction | float:
    """Return Σ (p − q)² / q, which is `math.inf` if p has mass where q has none."""
    first, second = _pair(p, q)
    if _escapes(first, second):
        return math.inf
    return sum(((a - b) ** 2 / b for a, b in zip(first, second, strict=True) if b), ZERO)


def entropy(p: VectorLike) -> Real:
    """Return −Σ p log p."""
    masses = Counter(filter(None, distribution(p, "the distribution")))
    return real_sum(log(ONE / mass) * (mass * count) for mass, count in masses.items())


def relative_entropy(counts: Sequence[int], reference: Sequence[Fraction]) -> Real:
    """Return Σ p log(p / reference) for p proportional to `counts`. The reference must be positive wherever p is."""
    total = sum(counts)
    alike = Counter((n, *mass.as_integer_ratio()) for n, mass in zip(counts, reference, strict=True) if n)
    return real_sum(
        log(Fraction(n * bottom, total * top)) * Fraction(n * repeats, total)
        for (n, top, bottom), repeats in alike.items()
    )


def _pair(p: VectorLike, q: VectorLike) -> tuple[Vector, Vector]:
    first, second = distribution(p, "the first distribution"), distribution(q, "the second distribution")
    if len(first) != len(second):
        raise BadInput(f"the distributions have {len(first)} and {len(second)} entries, but must be on the same points")
    return first, second


def _escapes(p: Vector, q: Vector) -> bool:
    return any(a and not b for a, b in zip(p, q, strict=True))
