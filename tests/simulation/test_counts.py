from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, factorial, prod, sqrt

import pytest
from scipy import stats

from exactbandits.simulation.counts import FactorialLaw, Uniforms, multinomial, subsample
from exactbandits.simulation.streams import Stream


def uniforms(seed=0):
    return Uniforms(Stream(seed, 3))


def binomial_law(n, a, b):
    return {x: Fraction(comb(n, x) * a**x * b ** (n - x), (a + b) ** n) for x in range(n + 1)}


def hypergeometric_law(n, marked, unmarked):
    total = comb(marked + unmarked, n)
    return {x: Fraction(comb(marked, x) * comb(unmarked, n - x), total) for x in range(n + 1)}


def fit(samples, law):
    """The p-value of a chi-squared test, with the rare values pooled."""
    seen, size = Counter(samples), len(samples)
    assert all(law[x] for x in seen)
    common = [x for x in law if law[x] * size >= 8]
    cells = [(seen[x], law[x] * size) for x in common]
    rest = size - sum(count for count, _ in cells), size - sum(mean for _, mean in cells)
    cells += [rest] if rest[1] else []
    return stats.chisquare([count for count, _ in cells], [float(mean) for _, mean in cells]).pvalue


def test_the_staircase_lies_above_the_exact_law():
    laws = [
        (FactorialLaw.binomial(*arguments), binomial_law(*arguments))
        for arguments in product([*range(12), 50, 301], [1, 2, 7, 1000], [1, 3, 1000])
    ] + [
        (FactorialLaw.hypergeometric(n, marked, unmarked), hypergeometric_law(n, marked, unmarked))
        for n, marked, unmarked in product([0, 1, 2, 3, 5, 20, 150], repeat=3)
        if n <= marked + unmarked
    ]
    for sampler, law in laws:
        for x, probability in law.items():
            assert probability * 2 ** (abs(x - sampler.mode) // sampler.width) <= law[sampler.mode]


@pytest.mark.parametrize("arguments", [(1, 1, 1), (5, 1, 2), (40, 1, 30), (300, 7, 3), (1000, 999, 1)])
def test_binomials_follow_the_exact_law(arguments):
    source, sampler = uniforms(), FactorialLaw.binomial(*arguments)
    assert fit([sampler.draw(source) for _ in range(2500)], binomial_law(*arguments)) > 1e-3


@pytest.mark.parametrize("arguments", [(1, 1, 2), (7, 5, 4), (100, 150, 60)])
def test_hypergeometrics_follow_the_exact_law(arguments):
    source, sampler = uniforms(), FactorialLaw.hypergeometric(*arguments)
    assert fit([sampler.draw(source) for _ in range(2000)], hypergeometric_law(*arguments)) > 1e-3


def test_the_test_of_fit_notices_wrong_odds():
    source, sampler = uniforms(), FactorialLaw.binomial(300, 71, 29)
    assert fit([sampler.draw(source) for _ in range(2500)], binomial_law(300, 7, 3)) < 1e-6


@pytest.mark.parametrize("trials", [10**12, 10**60])
def test_huge_binomials_are_normal_and_use_their_last_digit(trials):
    source, sampler = uniforms(), FactorialLaw.binomial(trials, 1, 4)
    samples = [sampler.draw(source) for _ in range(1500)]
    assert stats.kstest([(x - trials // 5) / sqrt(trials * 4 // 25) for x in samples], "norm").pvalue > 1e-3
    assert fit([x % 10 for x in samples], dict.fromkeys(range(10), Fraction(1, 10))) > 1e-3


def test_rare_events_in_many_trials_are_poisson():
    source, sampler = uniforms(), FactorialLaw.binomial(10**18, 3, 10**18)
    law = {x: Fraction(stats.poisson.pmf(x, 3)) for x in range(40)}
    assert fit([sampler.draw(source) for _ in range(2000)], law) > 1e-3


def test_multinomials_and_their_subsamples_follow_the_exact_law():
    probabilities = tuple(map(Fraction, ["1/6", 0, "1/2", "1/3", 0]))
    law = {
        counts: factorial(4) * prod(p**c / factorial(c) for p, c in zip(probabilities, counts, strict=True))
        for counts in product(range(5), repeat=5)
        if sum(counts) == 4
    }
    source = uniforms()
    assert fit([tuple(multinomial(4, probabilities, source)) for _ in range(2000)], law) > 1e-3
    starts = [tuple(subsample(multinomial(9, probabilities, source), 4, source)) for _ in range(1500)]
    assert fit(starts, law) > 1e-3


class Rigged(Stream):
    """A stream whose uniform numbers are given."""

    def __init__(self, numbers):
        self.numbers = numbers

    def word(self, round):
        return self.leading_bits(round, 64)

    def leading_bits(self, round, bits):
        return int(self.numbers[round] * 2**bits)


@pytest.mark.parametrize(("nudge", "drawn"), [(-1, 1), (1, 0)])
def test_acceptance_is_decided_beyond_the_first_word(nudge, drawn):
    """Propose 1, where f(1)/f(0) = 1/3, with U within 2^-300 of 1/3. The next proposal is the mode, 0."""
    sampler, half = FactorialLaw.binomial(1, 1, 3), Fraction(1, 2)
    propose_one = Fraction(5, 4 * sampler.width)
    numbers = [half, propose_one, Fraction(1, 3) + Fraction(nudge, 2**300), half, 0, half]
    assert sampler.draw(Uniforms(Rigged(numbers))) == drawn


@pytest.mark.parametrize(("nudge", "drawn"), [(-1, 0), (1, 1)])
def test_uniform_integers_are_decided_beyond_the_first_word(nudge, drawn):
    assert Uniforms(Rigged([Fraction(1, 3) + Fraction(nudge, 2**300)])).below(3) == drawn
