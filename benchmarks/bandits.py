"""Sines and the parameters of imprecise bandits, against one linear program for every term of their definitions."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from random import Random

from benchmarks.harness import Row, best_time, require_agreement
from exactbandits.geometry.distance import distances
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.families import square
from exactbandits.imprecise.trees import conditional_tree, game_bandit
from tests.literal import credal as literal

_SAMPLE = 300


def rows(seed: int) -> Iterator[Row]:
    random = Random(seed)
    yield _sines(random)
    yield _grid(random)
    yield _distances(random)
    equations = dense_equations(random, 20, 9)
    yield Row("Sine, 20 outcomes and 9 dense equations", _once(lambda: Slice(Outcomes.simplex(20), equations).sine()))
    yield Row("All parameters of Example 3.5 on a 61×61 grid", _once(lambda: square(60).parameters()))
    payoffs = games(random, 10, 3)
    yield Row("All parameters of ten 3×3 games", _once(lambda: game_bandit(payoffs).parameters()))
    for name, depths in ("every step", (0, 1, 2)), ("steps 0 and 2", (0, 2)), ("steps 0 and 1", (0, 1)):
        arguments = tree(random, depths)
        seconds = _once(lambda arguments=arguments: conditional_tree(*arguments).parameters())
        yield Row(f"All parameters of a 3×3×3 tree, {name} known", seconds, note="4 arms, 10 hypotheses")


def dense_equations(random, outcomes, count):
    """Small integer rows, shifted so that a random inner point of the simplex satisfies them."""
    point = [random.randint(1, 9) for _ in range(outcomes)]
    drawn = [[random.randint(-9, 9) for _ in range(outcomes)] for _ in range(count)]
    return [
        [x - Fraction(sum(a * p for a, p in zip(row, point, strict=True)), sum(point)) for x in row] for row in drawn
    ]


def games(random, count, size):
    return [[[Fraction(random.randint(-10, 10), 10) for _ in range(size)] for _ in range(size)] for _ in range(count)]


def tree(random, depths, arms=4, hypotheses=10):
    """Arguments of `conditional_tree`: at each known prefix, every arm mixes two distributions of its own."""

    def distributions(place):
        columns = [[random.randint(1, 9) for _ in range(3)] for _ in range(2)]
        own = [[Fraction(column[i], sum(column)) for column in columns] for i in range(3)]
        return [[0] * 2 * place + row + [0] * 2 * (len(prefixes) - 1 - place) for row in own]

    prefixes = [prefix for depth in depths for prefix in product(range(3), repeat=depth)]
    conditionals = [{prefix: distributions(place) for place, prefix in enumerate(prefixes)} for _ in range(arms)]
    rewards = [[Fraction(random.randint(-10, 10), 10) for _ in range(27)]] * arms
    shares = [[Fraction(random.randint(0, 10), 10) for _ in prefixes] for _ in range(hypotheses)]
    return [3, 3, 3], conditionals, rewards, [[x for p in row for x in (p, 1 - p)] for row in shares]


def _once(work):
    return best_time(work, repeats=1)[0]


def _sines(random, count=5):
    outcomes, systems = Outcomes.simplex(12), [dense_equations(random, 12, 5) for _ in range(count)]
    ours, found = best_time(lambda: [Slice(outcomes, rows).sine().value for rows in systems])
    theirs, expected = best_time(lambda: [literal.slice_sine(outcomes, rows) for rows in systems], repeats=1)
    require_agreement("sines", found, expected)
    peers = {"one LP for every circuit": theirs / count}
    return Row("Sine, 12 outcomes and 5 equations", ours / count, peers, 100, f"mean of {count} slices")


def _distances(random, count=1000):
    outcomes, equations = Outcomes.simplex(12), dense_equations(random, 12, 5)
    counts = [[random.randint(1, 100) for _ in range(12)] for _ in range(count)]
    points = [[Fraction(k, sum(row)) for k in row] for row in counts]
    ours, found = best_time(lambda: distances(points, Slice(outcomes, equations), outcomes.norm))
    theirs, expected = best_time(lambda: [literal.distance_to_slice(outcomes, equations, p) for p in points], repeats=1)
    require_agreement("distances", [each.value for each in found], expected)
    work = f"{count:,} ℓ1 distances to one slice, with nearest points and functionals"
    return Row(work, ours, {"one LP at a time, values only": theirs})


def _grid(random):
    """R alone has 50 million terms, so the literal time is extrapolated from a sample of each kind of term."""
    ours, found = best_time(lambda: square(20).parameters(), budget=2)
    bandit = square(20)
    everything, terms = literal.pairs(bandit), literal.gap_terms(found.lower_previsions)
    previsions, expected = best_time(lambda: literal.lower_previsions(bandit), repeats=1)
    require_agreement("lower previsions", found.lower_previsions, expected)

    def extrapolated(term, sample, count):
        seconds, values = best_time(lambda: [term(*arguments) for arguments in sample], repeats=1)
        return seconds / len(sample) * count, values

    def image_pair():
        return literal.images(bandit, *random.choice(everything)), random.choice(
            literal.images(bandit, *random.choice(everything))
        )

    slices = [(bandit.outcomes, literal.operator(bandit, *pair)) for pair in random.sample(everything, _SAMPLE)]
    sines, ratios = extrapolated(literal.slice_sine, slices, len(everything))
    radius, norms = extrapolated(literal.gauge, [image_pair() for _ in range(_SAMPLE)], 4 * len(everything) ** 2)
    gap, distances = extrapolated(literal.gap_term, [(bandit, *t) for t in random.sample(terms, _SAMPLE)], len(terms))
    bounded = min(ratios) >= found.S, max(norms) <= found.R, found.gap <= min(distances)
    require_agreement("sampled terms of S, R and the gap", bounded, (True, True, True))
    rest = previsions + sines + gap
    note = f"literal time extrapolated from {_SAMPLE} terms of each kind; without R's terms, {rest / ours:.0f}×"
    return Row(
        "All parameters of Example 3.5 on a 21×21 grid", ours, {"one LP for every term": rest + radius}, 100, note
    )
