"""D* by its definition, in mpmath, sharing nothing with the library."""

from itertools import combinations

import mpmath as mp


def real(fraction):
    return mp.mpf(fraction.numerator) / fraction.denominator


def divergence(p, q):
    return mp.fsum(a * mp.log(a / b) if b else mp.inf for a, b in zip(p, q, strict=True) if a)


def mean_of(weights, rows):
    return [mp.fdot(weights, column) for column in zip(*rows, strict=True)]


def bounds_from(mixture, rows):
    """The information of a rational mixture, and the largest divergence from its mean: D* lies between them."""
    weights, table = list(map(real, mixture)), [list(map(real, row)) for row in rows]
    divergences = [divergence(row, mean_of(weights, table)) for row in table]
    return mp.fsum(w * d for w, d in zip(weights, divergences, strict=True) if w), max(divergences)


def capacity_by_supports(rows):
    """Solve the optimality conditions on every support, and keep the most informative mixture. Tiny sets only."""
    table = [list(map(real, row)) for row in rows]
    supports = (support for size in range(2, len(table[0]) + 1) for support in combinations(table, size))
    return max(map(_equalised, supports), default=mp.mpf(0))


def _equalised(rows):
    def divergences(*free):
        centre = mean_of([*free, 1 - sum(free)], rows)
        return [divergence(row, centre) for row in rows]

    def differences(*free):
        *others, last = divergences(*free)
        return [value - last for value in others]

    try:
        free = list(mp.findroot(differences, [mp.mpf(1) / len(rows)] * (len(rows) - 1), solver="mdnewton"))
    except (ValueError, ZeroDivisionError, TypeError):
        return mp.mpf(0)
    is_mixture = all(mp.im(w) == 0 and mp.re(w) > 0 for w in [*free, 1 - sum(free)])
    return mp.re(divergences(*free)[0]) if is_mixture else mp.mpf(0)
