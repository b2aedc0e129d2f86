from decimal import Decimal

import numpy as np
import pytest

from exactbandits.arithmetic.float_arrays import shortest_decimals
from exactbandits.arithmetic.numbers import matrix
from exactbandits.arithmetic.table import as_table

random = np.random.default_rng(0)
EDGES = np.concatenate([2.0 ** np.arange(-1074, 1023), [float(f"1e{k}") for k in range(-323, 309)]])
SAMPLES = {
    "uniform": random.uniform(-1, 1, 20_000),
    "every scale": 10 ** random.uniform(-9, 19, 20_000),
    "typed": np.concatenate([random.random(1000).round(places) for places in range(18)]),
    "few bits": random.integers(1, 2**20, 20_000) * 2.0 ** random.integers(-45, 40, 20_000),
    "edges": np.concatenate([EDGES, np.nextafter(EDGES, 0), np.nextafter(EDGES, np.inf), [0.0, -0.0]]),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_shortest_decimals_are_those_of_repr(name):
    mantissas, places = shortest_decimals(SAMPLES[name])
    found = [Decimal(f"{m}e{-k}") for m, k in zip(mantissas, places.tolist(), strict=True)]
    assert found == [Decimal(repr(value)) for value in SAMPLES[name].tolist()]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_table_of_floats_is_read_as_its_cells_are(name):
    table = SAMPLES[name][::-20][:300].reshape(-1, 10)
    assert as_table(table).rows == matrix(table)
