"""Choosing the largest of the optimistic estimates a + √(bβ), where a and b are rational and β is shared."""

from collections.abc import Callable, Sequence

from flint import arb, fmpq

from exactbandits.arithmetic.balls import precisions, working_precision


def most_optimistic(means: Sequence[fmpq], widths: Sequence[fmpq], beta: Callable[[], arb]) -> int:
    """Return the lowest index with the largest mean + √(width·β). `beta` encloses β at the working precision.

    Equal pairs (a, b) tie. Unequal ones can tie only if β is algebraic. Ours are 0, where the means decide, or
    logarithms and their products. So refining separates the rest, and it raises Undecided rather than guess.
    """
    candidates = list(range(len(means)))
    attempts = precisions(question="which arm is the most optimistic")
    while True:
        with working_precision(next(attempts)):
            scale = beta()
            if scale.is_zero():
                return max(candidates, key=means.__getitem__)
            values = [(scale * widths[i]).sqrt() + means[i] for i in candidates]
        top = max(values, key=arb.mid)
        first, *rivals = candidates = [i for i, value in zip(candidates, values, strict=True) if not value < top]
        if all(means[i] == means[first] and widths[i] == widths[first] for i in rivals):
            return first
