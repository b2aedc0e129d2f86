"""Check the arms and hypotheses of any kind of bandit, and name them in messages."""

from collections.abc import Iterable, Sequence

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, listed, matrix
from exactbandits.imprecise.arm import Arm


def label(kind: str, position: int, name: str | None) -> str:
    """Name an arm or a hypothesis in a message."""
    return f"{kind} {position}" if name is None else f"{kind} {position} ({name!r})"


def pair_label(arms: Sequence[Arm], hypothesis_names: Sequence[str] | None, x: int, h: int) -> str:
    """Name the credal set of arm x under hypothesis h."""
    name = None if hypothesis_names is None else hypothesis_names[h]
    return f"{label('arm', x, arms[x].name)}, {label('hypothesis', h, name)}"


def read_hypotheses(hypotheses: MatrixLike) -> Matrix:
    """Read a list of hypotheses that is not empty."""
    rows = matrix(hypotheses, "hypotheses")
    if not rows or not rows[0]:
        raise BadInput("there must be at least one hypothesis, with at least one coordinate")
    return rows


def read_arms(arms: Iterable[Arm], outcome_size: int, hypothesis_size: int) -> tuple[Arm, ...]:
    """Return the arms, once all have the same number of constraints and the shapes that Y and Z call for."""
    given = tuple(listed(arms, "arms"))
    if not given or not all(isinstance(arm, Arm) for arm in given):
        raise BadInput("arms must be a list of at least one Arm.")
    for x, arm in enumerate(given):
        with located(label("arm", x, arm.name)):
            _require_shape(arm, len(given[0].constraints), hypothesis_size, outcome_size)
    return given


def _require_shape(arm: Arm, count: int, hypothesis_size: int, outcome_size: int) -> None:
    if (size := len(arm.reward.pieces[0])) != outcome_size:
        raise BadInput(f"the reward has {size} entries, but outcomes have {outcome_size} coordinates.")
    if len(arm.constraints) != count:
        raise BadInput(f"it has {len(arm.constraints)} constraints, but arm 0 has {count}. All arms share one space W.")
    for w, block in enumerate(arm.constraints):
        if not block or len(block) != hypothesis_size or len(block[0]) != outcome_size:
            raise BadInput(
                f"constraints[{w}] is {len(block)}×{len(block[0]) if block else 0}, but needs a row for each of the "
                f"{hypothesis_size} coordinates of a hypothesis and a column for each of the {outcome_size} of an "
                "outcome. Index it as constraints[w][z][y]."
            )
