"""A Hypothesis strategy for rational points of the unit sphere."""

from hypothesis import strategies as st

from exactbandits.arithmetic.matrices import scale
from exactbandits.arithmetic.numbers import Vector
from exactbandits.imprecise.grids import on_sphere
from exactbandits.testing.strategies.geometry import points


def unit_vectors(ambient: int) -> st.SearchStrategy[Vector]:
    """Vectors of Euclidean length 1, often along an axis."""
    return st.builds(scale, st.sampled_from([1, -1]), points(ambient - 1).map(on_sphere))
