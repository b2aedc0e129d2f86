import math

import pytest

from exactbandits.parallel.jobs import map_jobs, open_executor


@pytest.mark.parametrize("workers", [1, 2])
def test_results_keep_their_positions(workers):
    with open_executor(workers) as executor:
        assert dict(map_jobs(math.factorial, range(20), executor)) == {n: math.factorial(n) for n in range(20)}


def test_a_failing_job_raises_in_the_caller():
    with pytest.raises(ValueError, match="negative"), open_executor(2) as executor:
        list(map_jobs(math.factorial, [3, -1], executor))
