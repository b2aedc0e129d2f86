import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction as F
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal.programs import check_proof, has_smaller_optimum, z3_outcome

from exactbandits.arithmetic.errors import BadInput, LimitReached
from exactbandits.lp import factored, guess, simplex, solver
from exactbandits.lp.guess import Guesser
from exactbandits.lp.model import Guess
from exactbandits.lp.program import LinearProgram
from exactbandits.testing.strategies.programs import linear_programs

routes = pytest.mark.parametrize("route", ["tableau", "bland", "highs", "interior point", "wild guess", "no guess"])
any_programs = linear_programs() | linear_programs(feasible=True) | linear_programs(badly_scaled=True)


def wild_guess(guesser, box, cost):
    """Any variables at all, which are often no basis."""
    random, size = Random(len(box.lower) + sum(cost)), len(box.lower)
    basic = random.sample(range(size), size - len(cost))
    return Guess(basic, [random.random() < 0.5 for _ in range(size)], random.randint(0, size))


@contextmanager
def taking(route):
    """Send small programs down the paths that large or nasty ones take."""
    with pytest.MonkeyPatch.context() as patch:
        if route == "bland":
            patch.setattr(simplex, "GREEDY_PIVOTS", 0)
        elif route != "tableau":
            patch.setattr(solver, "TABLEAU_WORK", -1)
        if route == "interior point":
            patch.setattr(guess, "_LARGE", 0)
        if route == "wild guess":
            patch.setattr(Guesser, "guess", wild_guess)
        if route == "no guess":
            patch.setattr(Guesser, "guess", lambda *_: None)
            patch.setattr(solver, "TABLEAU_CELLS", -1)
        yield


def outcome(solution):
    return solution.status, solution.value if solution.status == "optimal" else None


def sparse_program(seed, height, width):
    """A degenerate program that is feasible at x and has the dual solution y."""
    random = Random(seed)
    rows = [{j: F(random.randint(-999, 999), 100) for j in random.sample(range(width), 6)} for _ in range(height)]
    x = [random.choice([0, 1, 2]) for _ in range(width)]
    cost = [random.randint(0, 3) for _ in x]
    for row in rows:
        y = random.randint(0, 2)
        for j, a in row.items():
            cost[j] += y * a
    return LinearProgram(cost, at_least=(rows, [sum(a * x[j] for j, a in row.items()) for row in rows]))


@routes
@given(program=any_programs)
def test_the_outcome_is_z3s_and_comes_with_a_proof(route, program):
    with taking(route):
        solution = program.solve()
    check_proof(program, solution)
    assert outcome(solution) == z3_outcome(program)


@routes
def test_many_small_programs_of_every_status_are_proved(route):
    random, statuses = Random(route), set()

    def numbers(count):
        return [random.choice([0, 0, 1, -1, 2, F(random.randint(-9, 9), 4)]) for _ in range(count)]

    def intervals(count):
        return [random.choice([(a, None), (None, a + 3), (a, a), (a, a + 2), (None, None)]) for a in numbers(count)]

    for _ in range(200):
        width, height = random.randint(0, 8), random.randint(0, 7)
        rows = [numbers(width) for _ in range(height)]
        program = LinearProgram.from_ranges(numbers(width), rows, intervals(height), intervals(width))
        with taking(route):
            solution = program.solve()
        check_proof(program, solution)
        statuses.add(solution.status)
    assert len(statuses) == 3


@routes
@given(program=linear_programs(feasible=True), keep_objective=st.booleans())
def test_no_optimum_is_lexicographically_smaller(route, program, keep_objective):
    objective = [c * keep_objective for c in program.objective]
    bounds = [(-5 if lower is None else lower, 5 if upper is None else upper) for lower, upper in program.bounds]
    program = LinearProgram.from_ranges(objective, program.rows, program.row_bounds, bounds, program.maximize)
    with taking(route):
        solution = program.solve_lexicographic()
    check_proof(program, solution)
    assert not has_smaller_optimum(program, solution.point)


@pytest.mark.parametrize("route", ["tableau", "highs"])
@given(program=any_programs, random=st.randoms(use_true_random=True))
def test_each_member_of_a_family_is_proved(route, program, random):
    rows, bounds, maximize = program.rows, program.bounds, program.maximize

    def with_side(b):
        systems = {"at_most": (rows[:2], b[:2]), "at_least": (rows[2:4], b[2:4]), "equal": (rows[4:], b[4:])}
        return LinearProgram(program.objective, **systems, bounds=bounds, maximize=maximize)

    objectives = [[F(random.randint(-4, 4), 2) for _ in bounds] for _ in range(6)]
    sides = [[F(random.randint(-6, 6), random.randint(1, 3)) for _ in rows] for _ in range(6)]
    with taking(route):
        by_objective, by_side = program.solve_objectives(objectives), with_side(sides[-1]).solve_right_sides(sides)
    for objective, solution in zip(objectives, by_objective, strict=True):
        member = LinearProgram.from_ranges(objective, rows, program.row_bounds, bounds, maximize, program.constant)
        check_proof(member, solution)
    for side, solution in zip(sides, by_side, strict=True):
        check_proof(with_side(side), solution)


def test_families_of_none_one_and_more_bases_than_are_kept():
    parabola = LinearProgram([0, 1], at_least=([[-2 * k, 1] for k in range(350)], [-k * k for k in range(350)]))
    assert parabola.solve_objectives([]) == ()
    assert parabola.solve_objectives([[-1, 1]])[0].value == F(-1, 2)
    slopes = range(0, 690, 2)
    values = [solution.value for solution in parabola.solve_objectives([[-s, 1] for s in slopes])]
    assert values == [-((s // 2) ** 2) for s in slopes]


@pytest.mark.parametrize("seed", range(3))
def test_large_sparse_programs_even_when_floats_cannot_see_the_answer(seed):
    program = sparse_program(seed, 120, 160)
    best = program.solve()
    check_proof(program, best)
    rows, ranges = [*program.sparse_rows, program.objective], program.row_bounds
    just_infeasible = LinearProgram.from_ranges(program.objective, rows, [*ranges, (None, best.value - F(1, 10**40))])
    solution = just_infeasible.solve()
    assert solution.status == "infeasible"
    check_proof(just_infeasible, solution)


def test_the_units_of_a_large_program_do_not_cost_exact_pivots(monkeypatch):
    program, random = sparse_program(0, 120, 160), Random(0)
    units = [F(10) ** random.randint(-40, 40) for _ in program.objective]
    rows = [{j: a * units[j] for j, a in row.items()} for row in program.sparse_rows]
    costs = [c * unit for c, unit in zip(program.objective, units, strict=True)]
    monkeypatch.setattr(factored, "MAX_PIVOT_WORK", 1_000_000)
    assert LinearProgram.from_ranges(costs, rows, program.row_bounds).solve().value == program.solve().value


@pytest.mark.parametrize("size", [8, 20])
def test_hilbert_programs(size):
    rows = [[F(1, i + j + 1) for j in range(size)] for i in range(size)]
    sums = [sum(row) for row in rows]
    assert LinearProgram(sums, at_most=(rows, sums), maximize=True).solve().point == (1,) * size


@pytest.mark.parametrize("size", [13, 25])
def test_klee_minty_cubes_and_their_duals(size, monkeypatch):
    monkeypatch.setattr(solver, "TABLEAU_WORK", 10**9)
    rows = [[2 * 10 ** (i - j) if j < i else int(i == j) for j in range(size)] for i in range(size)]
    gains, sides = [10 ** (size - 1 - j) for j in range(size)], [100**i for i in range(size)]
    assert LinearProgram(gains, at_most=(rows, sides), maximize=True).solve().value == sides[-1]
    assert LinearProgram(sides, at_least=(zip(*rows, strict=True), gains)).solve().value == sides[-1]


@routes
def test_beales_cycling_example(route):
    rows = [["1/4", -8, -1, 9], ["1/2", -12, "-1/2", 3], [0, 0, 1, 0]]
    with taking(route):
        assert LinearProgram(["-3/4", 20, "-1/2", 6], at_most=(rows, [0, 0, 1])).solve().value == F(-5, 4)


@routes
def test_empty_programs_and_crossed_bounds(route):
    with taking(route):
        assert outcome(LinearProgram([], constant=3).solve()) == ("optimal", 3)
        assert LinearProgram([], at_most=([[]], [-1])).solve().farkas == (-1,)
        assert LinearProgram([-1]).solve().ray == (1,)
        assert LinearProgram([1], at_most=([[1]], [5]), bounds=(2, 1)).solve().farkas == (0,)


def test_duals_are_the_values_derivatives():
    def solve(b):
        return LinearProgram([3, "1/2"], at_most=([["1/3", 1]], [b]), at_least=([[0, 2]], [1]), maximize=True).solve()

    assert solve(2).duals == (solve(3).value - solve(2).value, F(-17, 4))


def test_every_spelling_of_a_program_means_the_same():
    spellings = [
        LinearProgram([1, F(1, 10)], at_least=([[2, 0], [1, 1]], [1, 3]), bounds=(None, 2)),
        LinearProgram(
            np.array([1, 0.1]), at_least=(np.array([[2, 0], [1, 1]]), np.array([1, 3])), bounds=(-math.inf, 2)
        ),
        LinearProgram(
            ("1", "10%"), at_least=([{0: 2}, {np.int64(1): 1, 0: "1"}], iter([1, 3])), bounds=[(None, 2)] * 2
        ),
        LinearProgram.from_ranges([1, 0.1], [[2, 0], [1, 1]], [(1, math.inf), [3, None]], np.array([[-np.inf, 2]] * 2)),
    ]
    for program in spellings:
        assert (program.objective, program.rows) == ((1, F(1, 10)), ((2, 0), (1, 1)))
        assert (program.row_bounds, program.bounds) == (((1, None), (3, None)), ((None, 2), (None, 2)))
        assert program.solve().value == F(6, 5)


def test_fractions_of_numpy_integers_do_not_overflow():
    big = F(np.int64(2**62))
    assert LinearProgram([big], at_least=([[F(1, 4)]], [big]), bounds=(big, None)).solve().value == 2**126


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: LinearProgram([1, "x"]), "objective, entry 1"),
        (lambda: LinearProgram([1, 1], at_most=([[1, 1], [1]], [1, 1])), "at_most, row 1 has 1 entries"),
        (lambda: LinearProgram([1], equal=([[1]], [1, 2])), "right side of equal"),
        (lambda: LinearProgram([1], equal=[[1]]), "must be a pair"),
        (lambda: LinearProgram([1], equal=([{1: 1}], [1])), "index is 1"),
        (lambda: LinearProgram([1], equal=([{0: 1, "0": 2}], [1])), "listed twice"),
        (lambda: LinearProgram([1], at_most=([[math.nan]], [1])), "not a finite number"),
        (lambda: LinearProgram([1], bounds=(math.inf, None)), "bounds"),
        (lambda: LinearProgram([1], bounds=None), "bounds must be a list"),
        (lambda: LinearProgram([1, 1, 1], bounds=[(0, 1)] * 2), "3 pairs"),
        (lambda: LinearProgram.from_ranges([1], [[1]], [(2, 1)]), "above the upper"),
        (lambda: LinearProgram.from_ranges([1], [[1]], [(1, 2)]).solve_right_sides([[1]]), "two different bounds"),
        (lambda: LinearProgram([1]).solve_objectives([[1, 2]]), "objective has 2 entries"),
        (lambda: LinearProgram([0], bounds=(None, 0)).solve_lexicographic(), "variable 0 falls without end"),
        (lambda: LinearProgram([-1]).solve().value, "unbounded, so it has no optimal value"),
        (lambda: LinearProgram([-1]).solve().duals, "no dual solution"),
        (lambda: LinearProgram([1], bounds=(1, 0)).solve().point, "no point"),
        (lambda: LinearProgram([1]).solve().farkas, "no Farkas vector"),
        (lambda: LinearProgram([1]).solve().ray, "no unbounded ray"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(BadInput, match=message):
        attempt()


def test_limits_refuse(monkeypatch):
    with pytest.raises(LimitReached, match="common denominators"):
        LinearProgram([F(1, 10**100_000)] + [1] * 100_000)
    for size, cause in (10, "long numbers"), (30, "determinant"):
        rows = [[(1 + (i == j)) << 500_000 for j in range(size)] for i in range(size)]
        with pytest.raises(LimitReached, match=cause):
            LinearProgram([1] * size, equal=(rows, [1] * size)).solve()
    monkeypatch.setattr(factored, "MAX_PIVOT_WORK", 1000)
    with taking("no guess"), pytest.raises(LimitReached, match="exact pivoting"):
        sparse_program(0, 20, 30).solve()


def test_threads_and_pickles_keep_the_answer():
    program = sparse_program(0, 40, 60)
    point = program.solve().point
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: program.solve().point, range(8))) == {point}
    assert pickle.loads(pickle.dumps(program)).solve().point == point
    assert pickle.loads(pickle.dumps(program.solve())).point == point


def test_long_runs_of_highs_can_be_made_from_several_threads(monkeypatch):
    monkeypatch.setattr(guess, "_LONG_RUN", 0)
    programs = [sparse_program(seed, 60, 80) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        for program, solution in zip(programs, pool.map(LinearProgram.solve, programs), strict=True):
            check_proof(program, solution)


def test_a_small_program_loads_neither_highs_nor_numpy():
    script = (
        "import sys; from exactbandits.lp.games import solve_game; solve_game([[1, 0], [0, 1]]);"
        "print(sorted({'highspy', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
