import pickle
from fractions import Fraction as F
from random import Random

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from literal import credal as literal

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.matrices import dot, subtract
from exactbandits.geometry import sine_simplex
from exactbandits.geometry.distance import distance
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.norms import Norm
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.sine import Sine, sine
from exactbandits.geometry.slices import Slice
from exactbandits.testing.strategies.credal import (
    body_points,
    norms,
    polytope_outcomes,
    rewards,
    simplices,
    slices,
    weight_vectors,
)
from exactbandits.testing.strategies.geometry import points, polytopes, subspaces

SQUARE = Outcomes([[1, 0, 0], [1, 1, 0], [1, 0, 1], [1, 1, 1], [1, "1/2", "1/2"], [1, 1, 1]], [1, 0, 0])


def require_attained(found, flat, body, norm):
    if found.point is None:
        assert found.value == 1 and flat.dimension == 0
        return
    assert found.point in flat and found.point not in body and found.nearest in body & flat
    to_section = distance(found.point, body & flat, norm).value
    assert norm(subtract(found.point, found.nearest)) == to_section
    assert distance(found.point, body, norm).value == found.value * to_section


def random_slice(seed, size, count, entries, weights):
    random = Random(seed)
    point = [1] + [random.choice(weights) for _ in range(size - 1)]
    rows = [[random.choice(entries) for _ in range(size)] for _ in range(count)]
    return Slice(Outcomes.simplex(size), [[-dot(row[1:], point[1:]), *row[1:]] for row in rows])


@settings(max_examples=80)
@given(st.one_of(slices(simplices(7)), slices(polytope_outcomes())))
@example(Slice(Outcomes.simplex(3), [[0, 1, 2]]))  # touches a vertex
@example(Slice(Outcomes.simplex(4), [[0, 0, 0, 1], [1, 2, -5, 0]]))  # lies in a facet
@example(Slice(Outcomes.simplex(5), [[1, 1, 3, -2, -2]]))  # merges outcomes
@example(Slice(Outcomes.simplex(3), [[1, -2, 0], [2, -4, 0], [0, 0, 0]]))  # dependent equations
@example(Slice(Outcomes.simplex(1), []))
@example(Slice(SQUARE, [[0, 1, 3]]))
def test_sine_is_the_least_ratio_over_circuits(credal):
    assert credal.sine().value == literal.slice_sine(credal.outcomes, credal.equations)
    require_attained(credal.sine(), credal.flat, credal.outcomes.polyhedron, credal.outcomes.norm)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("entries", "weights"),
    [
        (range(-9, 10), range(1, 9)),
        (range(-1, 2), range(2)),
        (range(-5, 6), [0]),
        ([1, -1, 2, 1 + F(1, 10**20), F(1, 10**120), -(10**350)], [0, 1, 2]),
    ],
    ids=["dense", "degenerate", "through a vertex", "beyond doubles"],
)
def test_sines_with_enough_terms_to_be_screened(seed, entries, weights):
    credal = random_slice(seed, 8, 1 + seed, entries, weights)
    assert credal.sine().value == literal.slice_sine(credal.outcomes, credal.equations)
    require_attained(credal.sine(), credal.flat, credal.outcomes.polyhedron, credal.outcomes.norm)


@pytest.mark.parametrize(("count", "dimension", "equations"), [(12, 2, 1), (9, 3, 1), (8, 3, 2), (7, 5, 2)])
def test_sines_of_bodies_with_many_points_or_many_dimensions(count, dimension, equations):
    random = Random(count)
    listed = [[1] + [random.randint(-9, 9) for _ in range(dimension)] for _ in range(count)]
    rows = [[random.randint(-9, 9) for _ in range(dimension)] for _ in range(equations)]
    credal = Slice(Outcomes(listed, [1] + [0] * dimension), [[-dot(row, listed[0][1:]), *row] for row in rows])
    assert credal.sine().value == literal.slice_sine(credal.outcomes, credal.equations) < 1
    require_attained(credal.sine(), credal.flat, credal.outcomes.polyhedron, credal.outcomes.norm)


def test_a_useless_guess_changes_no_sine(monkeypatch):
    expected = random_slice(0, 9, 3, range(-9, 10), range(1, 9)).sine().value
    monkeypatch.setattr(sine_simplex, "guess_multipliers", lambda _, edges, __: np.full(edges.shape[:2], 7.0))
    assert random_slice(0, 9, 3, range(-9, 10), range(1, 9)).sine().value == expected


def test_the_guess_spares_nearly_every_program(monkeypatch):
    built, program = [], sine_simplex.LinearProgram
    monkeypatch.setattr(sine_simplex, "LinearProgram", lambda *a, **k: built.append(a) or program(*a, **k))
    credal = random_slice(1, 12, 5, range(-9, 10), range(1, 9))
    credal.sine()
    assert 1 <= len(built) <= 5 < len(credal.vertices)


@given(slices())
def test_the_general_sine_agrees_in_the_norm_on_Y(credal):
    assert sine(credal.flat, credal.outcomes.polyhedron, credal.outcomes.norm).value == credal.sine().value


@settings(max_examples=60)
@given(st.data(), st.sampled_from([3, 2]))
def test_sine_in_any_norm(data, size):
    body, norm = data.draw(polytopes(size)), data.draw(norms(size))
    weights = data.draw(weight_vectors(len(body.vertices)))
    flat = Flat([dot(weights, column) for column in zip(*body.vertices, strict=True)], data.draw(subspaces(size)))
    found = sine(flat, body, norm)
    assert found.value == literal.polytope_sine(flat, body, norm)
    require_attained(found, flat, body, norm)


def test_sine_with_an_unbounded_body():
    half_plane, line = Polyhedron.from_inequalities([[0, 0, 1]]), Flat.through([[0, 0], [3, 1]])
    assert sine(line, half_plane, Norm.l1(2)).value == F(1, 4)
    assert sine(line, half_plane, Norm.linf(2)).value == F(1, 3)
    assert sine(Flat.through([[0, 1], [1, 1]]), half_plane, Norm.l1(2)) == Sine(1, None, None)
    with pytest.raises(BadInput, match="misses"):
        sine(Flat.through([[0, -1], [1, -1]]), half_plane, Norm.l1(2))


@given(st.data(), slices())
def test_previsions_and_worst_weights(data, credal):
    outcomes = credal.outcomes
    reward, gamble = data.draw(rewards(outcomes)), data.draw(points(outcomes.ambient))
    assert credal.lower_prevision(reward) == literal.lower_prevision(outcomes, credal.equations, reward.pieces)
    assert credal.upper_prevision(reward) == max(map(reward, credal.vertices))
    worst = outcomes.mean(credal.worst_weights(reward))
    assert worst in credal and reward(worst) == credal.lower_prevision(reward)
    circuits = literal.circuit_weights(literal.lifted(outcomes, credal.equations), len(outcomes.points))
    least = min((dot(gamble, outcomes.mean(c)), c) for c in circuits if min(c) >= 0)
    assert (credal.lower_prevision(gamble), credal.worst_weights(gamble)) == least


def test_previsions_of_a_slice_with_many_vertices():
    credal, gamble = random_slice(0, 12, 4, range(-9, 10), range(1, 9)), [(7 * i) % 5 for i in range(12)]
    assert not credal.weights.has_few_vertices
    assert credal.lower_prevision(gamble) == min(dot(gamble, vertex) for vertex in credal.vertices)


@given(st.data(), slices())
def test_descriptions_of_a_slice_agree(data, credal):
    section = credal.outcomes.polyhedron & credal.flat
    assert credal.polyhedron == section and credal.vertices == tuple(sorted(section.vertices))
    for point in data.draw(body_points(credal.outcomes)), credal.flat.point, credal.sine().point or credal.vertices[0]:
        assert (point in credal) == (point in section)
    assert pickle.loads(pickle.dumps(credal)).sine() == credal.sine()


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Slice(Outcomes.simplex(3), [[1, 2, 3]]), "empty"),
        (lambda: Slice(Outcomes.simplex(2), [[1, 0], [0, 1]]), "empty"),
        (lambda: Slice(Outcomes.simplex(30), [[1] * 30, range(30)]), "empty"),
        (lambda: Slice(Outcomes.simplex(3), [[1, 2]]), "2 entries, but 3"),
        (lambda: Slice(3, []), "Outcomes.simplex"),
        (lambda: Outcomes.simplex(0), "at least 1"),
        (lambda: Outcomes.simplex(2, ["a"]), "1 names for 2"),
        (lambda: Outcomes([], [1]), "empty"),
        (lambda: Outcomes([[1, 0], [2, 1]], [1, 0]), "vertex 1 has mu = 2"),
        (lambda: Outcomes([[1, 0, 0], [1, 1, 0]], [1, 0, 0]), "span only 2 of 3"),
    ],
)
def test_bad_slices_are_refused(build, message):
    with pytest.raises(BadInput, match=message):
        build()


def test_a_sine_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(sine_simplex, "MAX_SINE_TERMS", 10)
    with pytest.raises(LimitReached, match="directions"):
        random_slice(0, 8, 3, range(-9, 10), range(1, 9)).sine()
