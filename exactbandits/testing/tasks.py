"""The tasks: what a function under test is given, and what it must return."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.matrices import ONE, scale
from exactbandits.experts import divergences
from exactbandits.testing import answers
from exactbandits.testing.floats import exact, exact_array, float_format
from exactbandits.testing.signatures import Arguments, HistoryParameter, Parameter, WholeParameter, read_arguments

Pairing: TypeAlias = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, Any]]


def _in_order(actual: np.ndarray, rounded: np.ndarray) -> tuple[np.ndarray, Any]:
    return actual, ...


def _in_any_order(actual: np.ndarray, rounded: np.ndarray) -> tuple[np.ndarray, Any]:
    return (np.sort(actual)[::-1] if actual.ndim == 1 else actual), ...


def _as_point_sets(actual: np.ndarray, rounded: np.ndarray) -> tuple[np.ndarray, Any]:
    """Pair each true point with the nearest computed one, and each computed one with the nearest true one."""
    if actual.shape[1:] != rounded.shape[1:] or not actual.size:
        return actual, ...
    with np.errstate(all="ignore"):
        gaps = np.abs(actual[:, None] - rounded)
        distances = np.where(actual[:, None] == rounded, 0, gaps / np.abs(rounded).max(axis=0)).sum(axis=2)
    return np.vstack([actual[distances.argmin(axis=0)], actual]), [*range(len(rounded)), *distances.argmin(axis=1)]


@dataclass(frozen=True)
class Task:
    """A function of floats with an exact answer.

    The answer is that of the raw arguments, except that each distribution in `normalized` is first divided by its
    exact sum. `pairing` lines a computed array up with the rounded answer: it returns the array, and an index into
    the answer.
    """

    name: str
    parameters: tuple[Parameter, ...]
    definition: str
    solve: Callable[..., Any]
    normalized: tuple[str, ...] = ()
    pairing: Pairing = _in_order

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    def needs_normalizing(self, arguments: Arguments) -> bool:
        """Tell whether a distribution misses the sum 1 by more than subnormal entries would explain."""
        tables = (np.atleast_2d(exact_array(arguments[self.names.index(name)])) for name in self.normalized)
        return any(abs(sum(row) - 1) > 2.0**-100 for rows in tables for row in rows)

    def answer(self, arguments: Arguments) -> Any:
        values = dict(zip(self.names, exact(arguments), strict=True))
        for name in self.normalized:
            with located(name):
                values[name] = _normalized(values[name])
        return self.solve(*values.values())


def _normalized(masses: Any) -> Any:
    if masses and isinstance(masses[0], tuple):
        return tuple(map(_normalized, masses))
    if not any(masses) or min(masses) < 0:
        raise BadInput("a distribution needs a positive entry, and can have no negative one")
    return scale(ONE / sum(masses), masses)


def _divergence(name: str, definition: str, solve: Callable[..., Any]) -> Task:
    return Task(name, (Parameter("p", "n"), Parameter("q", "n")), definition, solve, ("p", "q"))


_POLICIES = Parameter("policies", "nk")
_ROWS = Parameter("A_ub", "mn"), Parameter("b_ub", "m"), Parameter("A_eq", "en"), Parameter("b_eq", "e")

# The definitions are part of the frozen vectors, which is why they are plain ASCII.
_TASKS = [
    _divergence("kl", "sum p log(p/q), or infinity", divergences.kl),
    _divergence("jensen_shannon", "(KL(p, m) + KL(q, m))/2, where m = (p + q)/2", divergences.jensen_shannon),
    _divergence("jensen_shannon_distance", "the square root of jensen_shannon", answers.jensen_shannon_distance),
    _divergence("hellinger", "sqrt(1 - sum sqrt(p q))", divergences.hellinger),
    _divergence("total_variation", "sum abs(p - q)/2", divergences.total_variation),
    Task("entropy", (Parameter("p", "n"),), "-sum p log p", divergences.entropy, ("p",)),
    Task("capacity", (_POLICIES,), "the capacity of the channel with these rows", answers.capacity, ("policies",)),
    Task(
        "policy_indices",
        (_POLICIES,),
        "(S, S*, S - 1), where S sums the columns' maxima and S* their ranges",
        answers.policy_indices,
        ("policies",),
    ),
    Task(
        "linear_program",
        (Parameter("c", "n"), *_ROWS),
        "min c.x over x >= 0 with A_ub x <= b_ub and A_eq x = b_eq, or 'infeasible' or 'unbounded'",
        answers.linear_program,
    ),
    Task(
        "lower_prevision",
        (Parameter("gamble", "n"), *_ROWS),
        "min gamble.x over distributions x with A_ub x <= b_ub and A_eq x = b_eq, or 'infeasible'",
        answers.lower_prevision,
    ),
    Task(
        "game_value",
        (Parameter("payoff", "mn"),),
        "the value of the zero-sum game in which the row player maximises",
        answers.game_value,
    ),
    Task(
        "vertices",
        (Parameter("A", "mn"), Parameter("b", "m")),
        "the vertices of the polytope A x <= b, one on each row",
        answers.vertices,
        pairing=_as_point_sets,
    ),
    Task(
        "principal_angles",
        (Parameter("A", "nj"), Parameter("B", "nk")),
        "the principal angles between the column spaces, in radians",
        answers.angles,
        pairing=_in_any_order,
    ),
    Task(
        "exponential_weights",
        (Parameter("losses", "tk"), Parameter("eta")),
        "the distribution proportional to exp(-eta L), where L is the sum of the rows",
        answers.exponential_weights,
    ),
    Task(
        "exp3_replay",
        (WholeParameter("arms"), Parameter("gamma"), HistoryParameter("history")),
        "the final p = (1 - gamma) w/sum(w) + gamma/arms, where w starts at 1 and a round (a, reward) multiplies"
        " w[a] by exp(gamma reward/(arms p[a]))",
        answers.exp3_replay,
    ),
    Task(
        "exp4_estimate",
        (_POLICIES, Parameter("P", "n"), WholeParameter("arm"), Parameter("loss")),
        "for each policy i, policies[i][arm] loss/(sum over j of P[j] policies[j][arm])",
        answers.exp4_estimate,
        ("policies", "P"),
    ),
    Task(
        "exp4_replay",
        (_POLICIES, Parameter("eta"), HistoryParameter("history")),
        "the final P = w/sum(w), where w starts at 1 and a round (arm, loss) multiplies w by exp(-eta exp4_estimate)",
        answers.exp4_replay,
        ("policies",),
    ),
]

TASKS: Mapping[str, Task] = MappingProxyType({task.name: task for task in _TASKS})


def task_named(name: str) -> Task:
    if not isinstance(name, str) or name not in TASKS:
        raise BadInput(f"there is no task {name!r}. The tasks are {', '.join(TASKS)}.")
    return TASKS[name]


def exact_answer(task: str, *arguments: Any) -> Any:
    """Return a task's exact answer for floats at their binary values.

    >>> exact_answer("kl", [1.0, 0.0], [0.75, 0.25])
    Real(log(4/3) ≈ 0.287682072452)
    """
    chosen = task_named(task)
    with located(task):
        return chosen.answer(read_arguments(chosen.parameters, arguments, float_format("float64")))
