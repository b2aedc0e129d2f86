"""Which families of arguments each task is tried on."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

from hypothesis import strategies as st

from exactbandits.arithmetic.errors import BadInput, Unsupported
from exactbandits.testing.floats import FloatFormat
from exactbandits.testing.inputs import distributions, geometry, histories, programs
from exactbandits.testing.signatures import Arguments
from exactbandits.testing.tasks import Task, task_named

Family: TypeAlias = Callable[[st.DrawFn, FloatFormat], Arguments]


def _policies(draw: st.DrawFn, form: FloatFormat, family: distributions.RowFamily) -> Arguments:
    return (family(draw, form, draw(st.sampled_from([2, 3, 4]))),)


def _of_rows(build: Callable[..., Arguments], *left_out: str) -> dict[str, Family]:
    return {name: partial(build, family=rows) for name, rows in distributions.FAMILIES.items() if name not in left_out}


_PAIRS = _of_rows(lambda draw, form, family: family(draw, form, 2))
_PROGRAMS: dict[str, Family] = {
    "ordinary": programs.ordinary,
    "degenerate": programs.degenerate,
    "arbitrary sides": programs.arbitrary_sides,
    "barely infeasible": programs.barely_infeasible,
    "tiny": programs.tiny,
    "huge": programs.huge,
}
_FAMILIES: dict[str, dict[str, Family]] = {
    **dict.fromkeys(["kl", "jensen_shannon", "jensen_shannon_distance", "hellinger", "total_variation"], _PAIRS),
    "entropy": _of_rows(lambda draw, form, family: family(draw, form, 1), "repeated", "nearly equal"),
    "capacity": _of_rows(_policies),
    "policy_indices": _of_rows(_policies),
    "linear_program": _PROGRAMS,
    "lower_prevision": _PROGRAMS,
    "game_value": {
        "ordinary": programs.ordinary_game,
        "degenerate": programs.degenerate_game,
        "nearly tied": programs.nearly_tied_game,
        "tiny": partial(programs.scaled_game, direction=-1),
        "huge": partial(programs.scaled_game, direction=1),
    },
    "vertices": {
        "ordinary": geometry.ordinary_polytope,
        "degenerate": geometry.degenerate_polytope,
        "nearly degenerate": geometry.nearly_degenerate_polytope,
        "tiny": partial(geometry.scaled_polytope, direction=-1),
        "huge": partial(geometry.scaled_polytope, direction=1),
    },
    "principal_angles": {
        "ordinary": geometry.ordinary_spaces,
        "tiny": partial(geometry.planes, sizes=("tiny", "tiny")),
        "tiny beside large": partial(geometry.planes, sizes=("tiny", "large")),
        "tiny beside nearly right": partial(geometry.planes, sizes=("tiny", "nearly right")),
        "zero beside large": partial(geometry.planes, sizes=("zero", "large")),
    },
    "exponential_weights": {
        "ordinary": histories.ordinary_losses,
        "huge": histories.huge_losses,
        "offset": histories.offset_losses,
        "nearly equal": histories.nearly_equal_losses,
    },
    "exp3_replay": {"ordinary": histories.short_exp3, "long": histories.long_exp3},
    "exp4_estimate": _of_rows(histories.estimate),
    "exp4_replay": {"ordinary": histories.short_exp4, "zeros": histories.sparse_exp4, "long": histories.long_exp4},
}


def input_families(task: str) -> tuple[str, ...]:
    """Name the families of inputs that a task is tried on.

    >>> input_families("exp3_replay")
    ('ordinary', 'long')
    """
    return tuple(_FAMILIES[task_named(task).name])


def argument_strategies(
    task: Task, form: FloatFormat, families: Iterable[str] | None, exact_sums: bool = False
) -> dict[str, st.SearchStrategy[Arguments]]:
    if form.precision < 24:
        raise Unsupported(f"inputs are generated in float32 and float64, not in {form.name}")
    known = _FAMILIES[task.name]
    names = list(known if families is None else [families] if isinstance(families, str) else families)
    names = [name for name in names if not (exact_sums and name == "rounded sums")]
    if not names or any(name not in known for name in names):
        raise BadInput(f"the families are {names}, but those of {task.name} are {list(known)}")
    return {name: _arguments(known[name], form) for name in names}


@st.composite
def _arguments(draw: st.DrawFn, family: Family, form: FloatFormat) -> Arguments:
    return tuple(family(draw, form))
