"""What holds across the library: long results print, threads agree, and like things are spelled alike."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial

import pytest

import exactbandits as eb
from exactbandits.imprecise.families import square
from exactbandits.simulation.histories import expectation
from proofs_checks import at_least, equal, less

TINY = Fraction(1, 7**6000)  # over 5,000 digits
POLICIES = [[1, 0, 0], ["1/2", "1/2", 0], ["1/7", "2/7", "4/7"]]


def coins(reward):
    coin = [[[0, 1], [-1, 0]]]
    arms = [eb.Arm([-1, reward], coin), eb.Arm([reward, -1], coin)]
    return eb.Bandit(eb.Outcomes.simplex(2), arms, [[1, 3], [3, 1]])


@pytest.mark.parametrize(
    "result",
    [
        lambda: eb.Slice(eb.Outcomes.simplex(3), [[-TINY, TINY, 1]]).sine(),
        lambda: eb.distance([TINY], [1], eb.Norm.l1(1)),
        lambda: eb.solve_game([[TINY, 0], [0, 1]]),
        lambda: eb.LinearProgram([1], bounds=(TINY, 1)).solve(),
        lambda: coins(TINY).parameters(),
        lambda: coins(TINY).parameters().attained,
        lambda: eb.simulate_iucb(coins(TINY), 0, horizon=9, seed=0),
        lambda: eb.simulate_many(partial(eb.simulate_ucb, [TINY, 0], 5), runs=2, workers=1),
        lambda: expectation(eb.Ucb(2, 2), eb.BernoulliRewards([TINY, 0]), 2),
        lambda: eb.PolicySet(POLICIES).capacity(4400),
        lambda: eb.Distribution([TINY, 1 - TINY]),
    ],
)
def test_results_print_past_pythons_limit_on_digits(result):
    assert len(repr(result())) > sys.int_info.default_max_str_digits


def test_a_printed_result_reads_as_python():
    found = eb.solve_game([[1, 0], [0, 2]])
    assert eval(repr(found), {"GameSolution": eb.GameSolution, "Fraction": Fraction}) == found


@pytest.mark.parametrize(
    "call",
    [
        lambda n: eb.rational([n]),
        lambda n: eb.PolicySet(n),
        lambda n: eb.Outcomes([[n]], [1]),
        lambda n: eb.lower_bound(POLICIES, 5, theorem=n),
        lambda n: eb.regret_bound(coins(1), 5, theorem=n),
        lambda n: coins(1).credal_set(n, 0),
        lambda n: eb.simulate_ucb([0, 1], 5, 0, checkpoints=[n]),
        lambda n: eb.simulate_ucb([0, n], 5, 0),
        lambda n: eb.simulate_exp4(POLICIES, [0, 1, n], 5, 0),
        lambda n: eb.simulate_exp4(POLICIES, [0, 1, 1], 5, 0, eta=-n),
        lambda n: eb.simulate_iucb(coins(1), 0, 5, 0, eta=-n),
    ],
)
def test_errors_quote_long_numbers_briefly(call):
    with pytest.raises(eb.BadInput) as caught:
        call(TINY.denominator)
    assert len(str(caught.value)) < 300


def test_threads_that_share_objects_agree_with_one_thread():
    def jobs():
        bandit, policies = square(2), eb.PolicySet(POLICIES)
        return 3 * [
            lambda: policies.D_star.bounds(200),
            lambda: eb.osmd_bound(policies, 10).bounds(5),
            lambda: bandit.parameters(),
            lambda: eb.certify(bandit),
            lambda: eb.Slice(eb.Outcomes.simplex(6), [[1, 2, -3, 5, -7, 0], [0, 1, 1, -2, 3, -1]]).sine(),
            lambda: eb.Norm.l1(5).ball.facets,
            lambda: eb.solve_game([[(i * j + i) % 7 for j in range(9)] for i in range(9)]),
            lambda: eb.simulate_exp4(policies, [0, "1/2", 1], 300, 1).policy_counts,
            lambda: eb.simulate_osmd(policies, [0, "1/2", 1], 10, 1).policy_counts,
            lambda: eb.simulate_iucb(bandit, 1, 10**6, 1, blocks=True).cycles,
        ]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(lambda job: job(), jobs()))
    finally:
        sys.setswitchinterval(interval)
    assert together == [job() for job in jobs()]
    assert pickle.loads(pickle.dumps(together)) == together


def test_a_bound_cites_its_theorem_and_the_citation_selects_it():
    bandit, rows = coins(1), [[1, 0], [0, 1]]
    upper, lower = eb.regret_bound(bandit, 9, theorem=6.1), eb.lower_bound(rows, 9, theorem="5")
    assert (upper.theorem, lower.theorem) == ("Kosoy, Theorem 6.1", "Eldowa et al., Theorem 5")
    assert eb.regret_bound(bandit, 9, theorem=upper.theorem) == upper
    assert eb.lower_bound(rows, 9, theorem=lower.theorem) == lower


@pytest.mark.parametrize("function", [eb.exp4_rate, eb.exp4_bound, eb.osmd_rate, eb.osmd_bound, eb.lower_bounds])
def test_rows_serve_as_a_policy_set(function):
    assert function([[1, 0], [0, 1]], 9) == function(eb.PolicySet([[1, 0], [0, 1]]), 9)


def test_written_instances_read_back(tmp_path):
    path, bandit = tmp_path / "instance.json", coins(TINY)
    eb.write_bandit(path, bandit)
    assert eb.read_bandit(path).parameters() == bandit.parameters()
    eb.write_slice(path, bandit.credal_set(0, 1))
    assert eb.read_slice(path).vertices == ((Fraction(3, 4), Fraction(1, 4)),)


def test_claims_read_text_as_numbers():
    assert all(
        [equal(Fraction(1, 4), "1/4"), less("9", "10"), at_least(eb.sqrt(2), "1.4"), equal("optimal", "optimal")]
    )


def test_a_weight_takes_the_place_of_a_numerator_of_one():
    assert (4 / eb.log(3) + 1).closed_form == "4/log(3) + 1"


def test_advice_reaches_a_horizon_of_thousands_of_digits():
    coin = eb.Arm([0, 1], [[[0, 1], [-1, 0]]])
    bandit = eb.Bandit(eb.Outcomes.simplex(2), [coin], [[10**3000, 1], [1, 3]])
    assert eb.simulate_iucb(bandit, 0, horizon=30, seed=1).advice.horizon > 10**3000
