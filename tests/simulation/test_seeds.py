from concurrent.futures import Executor, Future, ThreadPoolExecutor
from fractions import Fraction as F
from functools import partial
from math import comb

import pytest

from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.real import sqrt
from exactbandits.simulation.histories import expected_regret
from exactbandits.simulation.intervals import mean_interval
from exactbandits.simulation.learners.ucb import Ucb
from exactbandits.simulation.reward_runs import simulate_ucb
from exactbandits.simulation.rewards import BernoulliRewards
from exactbandits.simulation.seeds import simulate_many

MEANS = [F(1, 2), F(-1, 2)]
RUN = partial(simulate_ucb, MEANS, 12, checkpoints=[5])


def test_the_interval_covers_a_coins_mean_as_often_as_it_claims():
    n = 25
    intervals = [mean_interval([1] * k + [0] * (n - k), 0, 1, "80%") for k in range(n + 1)]
    for p in (F(i, 40) for i in range(41)):
        covering = [k for k, (low, high) in enumerate(intervals) if low <= p <= high]
        assert sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in covering) >= F(4, 5)
    assert intervals[0][1] < F(1, 7)


def test_irrational_samples_and_bad_input():
    low, high = mean_interval([sqrt(2)] * 100, 0, sqrt(2))
    assert F(13, 10) < low < sqrt(2) < high < F(142, 100)
    with pytest.raises(BadInput, match="sample 1 is outside"):
        mean_interval([0, 2], 0, 1)
    with pytest.raises(BadInput, match="such as"):
        simulate_many(RUN, 2, confidence=95)


def test_the_interval_holds_the_exact_expected_regret():
    batch = simulate_many(RUN, 300, seed=10, workers=1)
    assert batch.runs[7] == RUN(seed=17)
    assert batch.mean_curve[-1] == (12, sum(run.regret for run in batch.runs) / 300) == (12, batch.mean_regret)
    low, high = batch.interval
    assert low < expected_regret(Ucb(2, 12), BernoulliRewards(MEANS), 12) < high < low + F(1, 2)


def test_results_do_not_depend_on_the_workers():
    with ThreadPoolExecutor(3) as threads:
        assert (
            simulate_many(RUN, 6, workers=1)
            == simulate_many(RUN, 6, executor=threads)
            == simulate_many(RUN, 6, workers=2)
        )


def test_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 2, "processes": False, "protocol": "tcp", "host": "127.0.0.1"}
    with distributed.LocalCluster(dashboard_address=None, **options) as cluster:
        assert simulate_many(RUN, 4, scheduler=cluster.scheduler_address) == simulate_many(RUN, 4, workers=1)


def test_an_interruption_keeps_the_finished_runs_and_counts_those_before_the_first_gap():
    class Interrupting(Future):
        def result(self):
            raise KeyboardInterrupt

    class Staged(Executor):
        """Finishes seeds 0, 1 and 3, each when the one before is collected, and then interrupts."""

        def __init__(self):
            self.futures = {}

        def submit(self, function, seed):
            future = self.futures[seed] = Interrupting() if seed == 2 else Future()
            following = {0: 1, 1: 3, 3: 2}.get(seed)
            if following is not None:
                future.result = lambda: (self.futures[following].set_result(None), function(seed))[1]
            if seed == 0:
                future.set_result(None)
            return future

    batch = simulate_many(RUN, 5, executor=Staged())
    assert ([run.seed for run in batch.runs], batch.counted, batch.interrupted) == ([0, 1, 3], 2, True)
    assert batch.interval == simulate_many(RUN, 2, workers=1).interval
