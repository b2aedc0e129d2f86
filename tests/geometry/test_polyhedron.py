import math
import pickle
from fractions import Fraction
from itertools import permutations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal import polyhedra as literal

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.arithmetic.matrices import primitive
from exactbandits.arithmetic.real import sqrt
from exactbandits.geometry import double_description, volume
from exactbandits.geometry.extreme_points import extreme_points
from exactbandits.geometry.flat import Flat
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.subspace import Subspace
from exactbandits.testing.strategies.geometry import flats, point_lists, points, polyhedra, polytopes

SQUARE = Polyhedron.from_generators(list(product((0, 1), repeat=2)))
EMPTY = Polyhedron.from_inequalities([[-1, 1, 0], [0, -1, 0]])


def lifted(vertices, rays=()):
    return [(1, *point) for point in vertices] + [(0, *ray) for ray in rays]


def assert_describes(polyhedron, generators, lines):
    """Compare both descriptions with those of a cone over the polyhedron, given by minimal generators."""
    width = polyhedron.ambient + 1
    own_lines = lifted((), polyhedron.lines)
    assert len(own_lines) == len(lines) == literal.rank([*own_lines, *lines], width)
    own = lifted(polyhedron.vertices, polyhedron.rays)
    assert literal.directions(own, lines) == literal.directions(generators, lines)
    normals, equations = literal.cone(generators, lines, width)
    facets = [row for row in normals if any(point[0] and not literal.dot(row, point) for point in generators)]
    assert len(polyhedron.equations) == len(equations) == literal.rank([*polyhedron.equations, *equations], width)
    assert literal.directions(polyhedron.facets, equations) == literal.directions(facets, equations)
    assert polyhedron.dimension == polyhedron.ambient - len(equations)
    assert polyhedron.is_bounded == (not lines and all(row[0] for row in generators))
    assert list(polyhedron.vertices) == sorted(polyhedron.vertices)


@pytest.mark.parametrize("ambient", range(4))
@given(data=st.data())
def test_inequalities_give_the_literal_descriptions(ambient, data):
    rows, equations = data.draw(point_lists(ambient + 1, 0, 6)), data.draw(point_lists(ambient + 1, 0, 1))
    polyhedron = Polyhedron.from_inequalities(rows, equations, ambient)
    generators, lines = literal.cone([*rows, (1,) + (0,) * ambient], equations, ambient + 1)
    assert polyhedron.is_empty == (not any(row[0] for row in generators))
    if not polyhedron.is_empty:
        assert_describes(polyhedron, generators, lines)


@pytest.mark.parametrize("ambient", range(4))
@given(data=st.data())
def test_generators_give_the_literal_descriptions(ambient, data):
    vertices, rays, lines = (data.draw(point_lists(ambient, *sizes)) for sizes in ((1, 6), (0, 2), (0, 1)))
    constraints = literal.cone(lifted(vertices, rays), lifted((), lines), ambient + 1)
    assert_describes(Polyhedron.from_generators(vertices, rays, lines), *literal.cone(*constraints, ambient + 1))


@pytest.mark.parametrize("scale", [1, 127, 2**31, 10**400], ids=int.bit_length)
@given(p=polyhedra(3))
def test_arrays_list_the_same_descriptions_as_lists(scale, p):
    def descriptions():
        image = p.image([[scale, 0, 0], [0, 1, Fraction(1, scale)], [0, 0, 1]])
        return [(q.vertices, q.rays, q.facets) for q in (image, image & image)]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(double_description, "_FEW_RAYS", 0)
        in_arrays = descriptions()
    assert in_arrays == descriptions()


@given(polyhedra())
def test_either_description_rebuilds_the_same_set(p):
    by_facets = Polyhedron.from_inequalities(p.facets, p.equations, p.ambient)
    by_vertices = Polyhedron.from_generators(p.vertices, p.rays, p.lines, p.ambient)
    assert len({p, by_facets, by_vertices, pickle.loads(pickle.dumps(p))}) == 1
    assert (p.facets, p.equations) == (by_vertices.facets, by_vertices.equations)
    assert by_facets <= by_vertices <= by_facets


@given(polyhedra(3), st.one_of(polyhedra(3), flats(3)), point_lists(3))
def test_an_intersection_holds_the_common_points(first, second, samples):
    both = first & second
    assert both == second & first
    assert both <= first
    assert (first <= both) == (first == both)
    for point in (*samples, *both.vertices, *first.vertices):
        assert (point in both) == (point in first and point in second)


@given(polyhedra(3), point_lists(3, 2, 2), points(2))
def test_an_image_is_generated_by_the_images(p, rows, offset):
    def moved(vectors, shift=(0, 0)):
        return [[literal.dot(row, x) + b for row, b in zip(rows, shift, strict=True)] for x in vectors]

    assert p.image(rows, offset) == Polyhedron.from_generators(
        moved(p.vertices, offset), moved(p.rays), moved(p.lines), 2
    )


@given(polyhedra(3), points(3))
def test_the_minimum_is_at_a_vertex(p, cost):
    solution = p.minimize(cost)
    if p.is_empty:
        assert solution.status == "infeasible"
    elif any(literal.dot(cost, ray) < 0 for ray in p.rays) or any(literal.dot(cost, line) for line in p.lines):
        assert solution.status == "unbounded"
    else:
        assert solution.value == min(literal.dot(cost, point) for point in p.vertices)


@pytest.mark.parametrize("empty", [EMPTY, Polyhedron.from_generators([], [[1, 0]]), SQUARE & Flat.through([[2, 2]])])
def test_the_empty_set(empty):
    assert (empty.vertices, empty.rays, empty.lines, empty.equations, empty.facets) == ((), (), (), (), ((-1, 0, 0),))
    assert (empty.dimension, empty.is_bounded, empty.volume(), empty.relative_volume()) == (-1, True, 0, 0)
    assert [0, 0] not in empty
    assert (empty & SQUARE) == empty <= SQUARE
    with pytest.raises(BadInput, match="no width"):
        empty.width()


def test_a_row_that_is_constant_on_the_affine_hull_is_no_facet():
    assert Polyhedron.from_inequalities([[0, 1, 0], [0, 0, 1]], [[-1, 1, 0]]).facets == ((0, 0, 1),)


def test_a_slice_by_a_subspace():
    assert (SQUARE & Subspace.kernel([[1, -2]])).vertices == ((0, 0), (1, Fraction(1, 2)))


@given(st.integers(1, 3).flatmap(lambda ambient: polytopes(ambient, full_dimensional=True)))
def test_volume_and_width_are_the_literal_ones(p):
    assert p.volume() == literal.volume(p.facets) == p.relative_volume()
    assert p.width() == sqrt(literal.squared_width(p.vertices))


@given(polytopes(3, full_dimensional=True))
def test_an_isometry_keeps_the_relative_volume(p):
    embedded = p.image([["3/5", 0, 0], ["4/5", 0, 0], [0, 0, 1], [0, 1, 0]], [1, "1/3", 0, 2])
    assert (embedded.relative_volume(), embedded.volume(), embedded.width()) == (p.volume(), 0, 0)


def test_known_volumes():
    assert Polyhedron.from_generators(list(product((0, "1/2"), repeat=7))).volume() == Fraction(1, 128)
    cross = Polyhedron.from_inequalities([(1, *row) for row in product((1, -1), repeat=6)])
    assert cross.volume() == Fraction(2**6, math.factorial(6))
    assert Polyhedron.from_generators(list(permutations(range(5)))).relative_volume() == 5**3 * sqrt(5)
    assert Polyhedron.from_generators([["1/2", 3]]).relative_volume() == 1


def test_the_width_of_a_tetrahedron_lies_between_two_edges():
    assert Polyhedron.from_generators([[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1]]).width() == 1


def test_unbounded_measures():
    strip = Polyhedron.from_inequalities([[0, 1, 1], [1, -1, -1], [0, 1, 0]])
    assert (strip.width(), strip.volume(), strip.relative_volume()) == (sqrt("1/2"), math.inf, math.inf)
    assert Polyhedron.from_inequalities([[0, 1, 0], [0, 0, 1]]).width() == math.inf


def test_a_long_volume_is_refused(monkeypatch):
    monkeypatch.setattr(volume, "MAX_VOLUME_STEPS", 1000)
    with pytest.raises(LimitReached, match="volume"):
        Polyhedron.from_generators(list(product((0, 1), repeat=5))).volume()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Polyhedron.from_inequalities([]), "ambient"),
        (lambda: Polyhedron.from_inequalities([[]]), "constant term"),
        (lambda: Polyhedron.from_inequalities([[1, 2], [1]]), "inequalities, row 1 has 1 entries"),
        (lambda: Polyhedron.from_generators([[1, 2]], [[1]]), "rays, row 0"),
        (lambda: Polyhedron.from_generators([[1, True]]), "vertices, row 0, entry 1"),
        (lambda: Polyhedron.from_generators([1, 2]), "must be a list"),
        (lambda: SQUARE & Subspace.span([[1]]), "dimension 2 and the other in dimension 1"),
        (lambda: SQUARE.image([[1, 2, 3]]), "matrix, row 0"),
        (lambda: [1] in SQUARE, "the point has 1 entries"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(BadInput, match=message):
        call()


@pytest.mark.parametrize("ambient", range(4))
@given(data=st.data())
def test_linear_programs_find_the_vertices_that_the_facets_do(ambient, data):
    cloud = data.draw(point_lists(ambient, 1, 9))
    vertices = Polyhedron.from_generators(cloud).vertices
    assert extreme_points([primitive((*x, 1)) for x in cloud]) == sorted(primitive((*x, 1)) for x in vertices)


def test_vertices_and_dimension_where_the_facets_are_far_too_many():
    random = Random(0)
    corners = sorted({(*(random.randint(0, 1) for _ in range(25)), 7) for _ in range(60)})
    between = [[Fraction(a + 2 * b, 3) for a, b in zip(*random.sample(corners, 2), strict=True)] for _ in range(10)]
    hull = Polyhedron.from_generators([*between, *corners, corners[0]], rays=[[0] * 26])
    assert (hull.vertices, hull.rays, hull.lines) == (tuple(corners), (), ())
    assert (hull.dimension, hull.equations) == (25, ((-7, *[0] * 25, 1),))
