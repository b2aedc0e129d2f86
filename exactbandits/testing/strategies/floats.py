"""A Hypothesis strategy for the arguments of the floating-point tasks."""

from collections.abc import Iterable

from hypothesis import strategies as st
from numpy.typing import DTypeLike

from exactbandits.testing.floats import float_format
from exactbandits.testing.inputs.families import argument_strategies
from exactbandits.testing.signatures import Arguments, passed_arguments
from exactbandits.testing.tasks import task_named


def hard_inputs(
    task: str, dtype: DTypeLike = "float64", families: Iterable[str] | None = None
) -> st.SearchStrategy[Arguments]:
    """Tuples of numpy arguments for a task, as `check` passes them to a function."""
    chosen, form = task_named(task), float_format(dtype)
    arguments = st.one_of(*argument_strategies(chosen, form, families).values())
    return arguments.map(lambda drawn: passed_arguments(chosen.parameters, drawn, form))
