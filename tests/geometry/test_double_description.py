import random
from itertools import combinations, permutations, product
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal import polyhedra as literal

from exactbandits.arithmetic.errors import LimitReached
from exactbandits.geometry import adjacency, double_description, integer_arrays, ray_sets
from exactbandits.geometry.double_description import extreme_rays


def axes(size):
    return [(*(sign * (i == j) for j in range(size)), 1) for i in range(size) for sign in (1, -1)]


def random_cone(generator, width, count, entries):
    return [(*generator.choices(entries, k=width - 1), generator.choice([0, 1, 1, 1, 2])) for _ in range(count)]


def described(cone):
    return sorted(cone.rays), cone.lines, len(cone.facets())


@pytest.mark.parametrize("few_rays", [0, 10**9], ids=["arrays", "lists"])
@given(seed=st.integers(0, 10**6), scale=st.sampled_from([1, 2**15, 2**31 - 1, 2**62, 2**63, 10**400]))
def test_rays_are_those_found_by_trying_every_subset(few_rays, seed, scale):
    generator = random.Random(seed)
    width = generator.randint(1, 5)
    rows = random_cone(generator, width, generator.randint(0, 8), [0, 0, 1, -1, scale, -scale])
    equations = random_cone(generator, width, generator.choice([0, 0, 1]), [0, 1, -1])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(double_description, "_FEW_RAYS", few_rays)
        cone = extreme_rays(rows, width, equations)
    rays, lines = literal.cone(rows, equations, width)
    assert len(cone.lines) == len(lines) == literal.rank([*cone.lines, *lines], width)
    assert literal.directions(cone.rays, lines) == literal.directions(rays, lines)
    for ray, zeros in zip(cone.rays, cone.zeros, strict=True):
        assert zeros == sum(1 << k for k, row in enumerate(cone.cuts) if literal.dot(row, ray) == 0)


@pytest.mark.parametrize("seed", range(12))
def test_arrays_agree_with_lists_on_larger_degenerate_cones(seed, monkeypatch):
    generator = random.Random(seed)
    width, count = generator.choice([(4, 150), (6, 70), (8, 20)])
    entries = generator.choice([[0, 1], [-1, 0, 1], range(-3, 4), range(-999, 1000), [0, 1, -1, 2**70]])
    rows = random_cone(generator, width, count, entries)
    monkeypatch.setattr(double_description, "_FEW_RAYS", 0)
    in_arrays = described(extreme_rays(rows, width))
    monkeypatch.setattr(adjacency, "_BLOCK", 32)
    monkeypatch.setattr(adjacency, "_HASH_STEPS", 0)
    assert in_arrays == described(extreme_rays(rows, width))
    monkeypatch.setattr(adjacency, "_mixed", lambda words, salt: words & 7)
    assert in_arrays == described(extreme_rays(rows, width)), "colliding hashes changed the answer"
    monkeypatch.setattr(double_description, "_FEW_RAYS", 10**9)
    assert in_arrays == described(extreme_rays(rows, width))


def test_cube_and_cross_polytope_are_dual():
    corners = [(*row, 1) for row in product((-1, 1), repeat=8)]
    assert sorted(extreme_rays(axes(8), 9).rays) == corners
    assert sorted(extreme_rays(corners, 9).rays) == sorted(axes(8))


@pytest.mark.parametrize(("count", "half", "start"), [(24, 4, -12), (16, 3, 10**6), (150, 2, 0)])
def test_cyclic_polytopes_meet_the_upper_bound_theorem(count, half, start):
    rows = [[t**k for k in range(2 * half + 1)] for t in range(start, start + count)]
    cone = extreme_rays(rows, 2 * half + 1)
    assert len(set(cone.rays)) == len(cone.rays) == count * comb(count - half, half) // (count - half)
    assert len(cone.facets()) == count


def test_doubly_stochastic_matrices_are_mixtures_of_permutations():
    cells = list(product(range(5), repeat=2))
    sums = [(*(int(cell[side] == i) for cell in cells), -1) for side in (0, 1) for i in range(5)]
    cone = extreme_rays([(*(int(cell == other) for other in cells), 0) for cell in cells], 26, sums)
    assert sorted(cone.rays) == sorted((*(int(p[i] == j) for i, j in cells), 1) for p in permutations(range(5)))


def test_the_cut_polytope_on_six_nodes_has_368_facets():
    cuts = [(*(a ^ b for a, b in combinations((0, *side), 2)), 1) for side in product((0, 1), repeat=5)]
    assert len(extreme_rays(cuts, 16).rays) == 368


@pytest.mark.parametrize(("size", "bits"), [(100, 1000), (8, 300_000)])
def test_a_huge_elimination_is_refused_before_it_starts(size, bits):
    generator = random.Random(0)
    with pytest.raises(LimitReached, match="elimination"):
        extreme_rays([[generator.getrandbits(bits) for _ in range(size)] for _ in range(size)], size)


def test_a_large_sparse_cone_is_not_refused():
    assert len(extreme_rays(axes(300)[::2], 301).rays) == 300


def test_too_many_rays_are_refused():
    with pytest.raises(LimitReached, match="past the limit"):
        extreme_rays(axes(40), 41)


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (ray_sets, "MAX_RAYS"),
        (ray_sets, "MAX_ENUMERATION_STEPS"),
        (integer_arrays, "MAX_ARRAY_BYTES"),
    ],
)
def test_each_limit_is_enforced(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 1000)
    with pytest.raises(LimitReached, match="limit of 1,000"):
        extreme_rays([[t**k for k in range(9)] for t in range(24)], 9)
