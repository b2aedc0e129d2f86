"""Factoring integers only as far as gcds go."""

from collections.abc import Iterable
from math import gcd, isqrt


def coprime_base(numbers: Iterable[int]) -> list[int]:
    """Return pairwise coprime integers, none a square, whose powers give all of `numbers`. It needs only gcds."""
    base: list[int] = []
    waiting = sorted(set(numbers), reverse=True)
    while waiting:
        number = waiting.pop()
        for position, element in enumerate(base):
            number, _ = divide_out(number, element)
            if (shared := gcd(number, element)) > 1:
                del base[position]
                waiting += [number // shared, element // shared, shared]
                break
        else:
            while number > 1 and (root := isqrt(number)) ** 2 == number:
                number = root
            if number > 1:
                base.append(number)
    return base


def divide_out(number: int, factor: int) -> tuple[int, int]:
    """Return what is left without the factor, and its multiplicity. Squaring it keeps 10^100000 to a few divisions."""
    if number % factor:
        return number, 0
    rest, pairs = divide_out(number // factor, factor * factor)
    return (rest, 2 * pairs + 1) if rest % factor else (rest // factor, 2 * pairs + 2)
