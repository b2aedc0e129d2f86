"""Losses and histories for exponential weights. A weight overflows once its exponent passes about 710."""

import math

from hypothesis import strategies as st

from exactbandits.testing.floats import FloatFormat
from exactbandits.testing.inputs.distributions import RowFamily, Rows, distribution, one_of_range, ordinary, zeros
from exactbandits.testing.inputs.programs import MANY_VALUES, scaled, small_gaps, table
from exactbandits.testing.signatures import Arguments, History

_COUNTS = st.sampled_from([2, 3, 4])
_VALUES = st.sampled_from([1.0, 0.5, 0.75, 0.125, 0.0])
_RATES = st.sampled_from([0.5, 0.25, 0.375, 0.0625])


def ordinary_losses(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows, float]:
    return table(draw, MANY_VALUES, draw(st.integers(1, 4)), draw(_COUNTS)), draw(_RATES)


def huge_losses(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows, float]:
    (losses, eta), exponent = ordinary_losses(draw, form), draw(one_of_range(6, 14))
    return tuple(scaled(row, exponent) for row in losses), eta


def offset_losses(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows, float]:
    """Every arm shares one huge loss or gain, which changes no probability."""
    losses, eta = ordinary_losses(draw, form)
    offset = math.ldexp(draw(MANY_VALUES), 12)
    return ((offset,) * len(losses[0]), *losses), eta


def nearly_equal_losses(draw: st.DrawFn, form: FloatFormat) -> tuple[Rows, float]:
    (losses, _), gap = ordinary_losses(draw, form), draw(small_gaps(form))
    return tuple(tuple(1 + 4 * gap * x for x in row) for row in losses), 1 / (16 * gap)


def _short(draw: st.DrawFn, arms: list[int], rounds: int) -> History:
    return tuple((draw(st.sampled_from(arms)), draw(_VALUES), 1) for _ in range(draw(one_of_range(1, rounds))))


def short_exp3(draw: st.DrawFn, form: FloatFormat) -> Arguments:
    arms = draw(_COUNTS)
    return arms, draw(_RATES), _short(draw, list(range(arms)), 8)


def long_exp3(draw: st.DrawFn, form: FloatFormat) -> Arguments:
    """One arm takes a long lead, which another may then close."""
    arms, repeats = draw(st.sampled_from([2, 3])), st.sampled_from([100, 1000, 3000, 4000])
    chase = [(1, draw(_VALUES), draw(repeats) // 4)] * draw(st.integers(0, 1))
    return arms, draw(st.sampled_from([0.5, 0.75, 0.125])), ((0, 1.0, draw(repeats)), *chase)


def _played(policies: Rows) -> list[int]:
    return [arm for arm, chances in enumerate(zip(*policies, strict=True)) if max(chances) > 1 / 8]


def estimate(draw: st.DrawFn, form: FloatFormat, family: RowFamily) -> Arguments:
    policies = family(draw, form, draw(_COUNTS))
    return policies, distribution(draw, form, len(policies)), draw(st.sampled_from(_played(policies))), draw(_VALUES)


def short_exp4(draw: st.DrawFn, form: FloatFormat) -> Arguments:
    policies = ordinary(draw, form, draw(_COUNTS))
    return policies, draw(_RATES), _short(draw, _played(policies), 8)


def sparse_exp4(draw: st.DrawFn, form: FloatFormat) -> Arguments:
    """Policies with zeros, for two rounds only: more pulls of an arm that has become unlikely build a tower of exps."""
    policies = zeros(draw, form, draw(_COUNTS))
    return policies, draw(_RATES), _short(draw, _played(policies), 2)


def long_exp4(draw: st.DrawFn, form: FloatFormat) -> Arguments:
    """Every policy plays both arms, so that estimates stay bounded while all the weights underflow."""
    chances = draw(st.permutations([0.25, 0.75, 0.5, 0.375]))[: draw(_COUNTS)]
    repeats = st.sampled_from([30, 300, 1000])
    chase = [(1, draw(_VALUES), draw(repeats))] * draw(st.integers(0, 1))
    eta = draw(st.sampled_from([1.0, 0.25, 2.0]))
    return tuple((chance, 1 - chance) for chance in chances), eta, ((0, 1.0, draw(repeats)), *chase)
