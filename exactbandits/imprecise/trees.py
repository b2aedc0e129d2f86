"""Bandits whose outcome is a sequence, constrained step by step: chains, conditional trees and games.

With `sizes` = (|G₀|, |G₁|, …), the outcomes are all sequences in lexicographic order. A prefix is a tuple of indices.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import TypeAlias

from exactbandits.arithmetic.errors import BadInput, located, require_within
from exactbandits.arithmetic.matrices import ONE, scale, unit, zeros
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, index, listed, matrix, quoted, whole_number
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.builders import Constraints, RewardLike, make_arms, point_constraints
from exactbandits.imprecise.reading import read_hypotheses
from exactbandits.lp.games import solve_game

MAX_SEQUENCES = 1_024
MAX_COMBINED_HYPOTHESES = 100_000

Prefix: TypeAlias = tuple[int, ...]


def _read_sizes(sizes: Iterable[int]) -> tuple[int, ...]:
    read = tuple(whole_number(size, "the size of a step", 1) for size in listed(sizes, "sizes"))
    require_within("the number of outcomes", prod(read), MAX_SEQUENCES)
    return read


def _prefixes(nodes: Mapping[Prefix, object], sizes: Sequence[int]) -> list[Prefix]:
    """Check the keys of `nodes`, and list them in their own order."""
    if not isinstance(nodes, Mapping) or not nodes:
        raise BadInput("expected a mapping with at least one prefix, such as () or (0, 1), as a key")
    for prefix in nodes:
        if not isinstance(prefix, tuple) or len(prefix) >= len(sizes) or not all(type(i) is int for i in prefix):
            raise BadInput(f"the prefix {quoted(prefix)} is not a tuple of fewer than {len(sizes)} integers")
        for step, choice in enumerate(prefix):
            index(choice, f"step {step} of the prefix {quoted(prefix)}", sizes[step])
    return list(nodes)


def _on_sequences(local: Constraints, prefix: Prefix, sizes: Sequence[int]) -> Constraints:
    """Compose F with the map that sums the outcomes after `prefix` by their next step."""
    repeats = prod(sizes[len(prefix) + 1 :])
    before = sum(choice * prod(sizes[step + 1 :]) for step, choice in enumerate(prefix))
    after = prod(sizes) - before - sizes[len(prefix)] * repeats
    return tuple(
        tuple((*zeros(before), *(entry for entry in row for _ in range(repeats)), *zeros(after)) for row in block)
        for block in local
    )


def conditional_tree(
    sizes: Iterable[int],
    conditionals: Iterable[Mapping[Prefix, MatrixLike]],
    rewards: Iterable[RewardLike],
    hypotheses: MatrixLike,
    arm_names: Iterable[str] | None = None,
) -> Bandit:
    """Build a bandit that fixes some conditional probabilities of a sequence (Kosoy, Examples 4.2 and 4.9).

    For arm x and hypothesis θ, the step after a prefix has the distribution `conditionals[x][prefix]` times θ.
    Nature chooses the step after any prefix that is not listed.

    >>> heads = [[0, 1], [1, -1]]  # θ = (1, p) gives the distribution (p, 1 − p)
    >>> bandit = conditional_tree([2, 2], [{(0,): heads, (1,): heads}], [[1, 0, "1/2", 0]], [[1, "1/3"]])
    >>> bandit.lower_prevision(0, 0), bandit.upper_prevision(0, 0)
    (Fraction(1, 6), Fraction(1, 3))
    """
    steps, thetas, arms = _read_sizes(sizes), read_hypotheses(hypotheses), listed(conditionals, "conditionals")
    simplices = {size: Outcomes.simplex(size) for size in steps}
    constraints = []
    for x, nodes in enumerate(arms):
        with located(f"arm {x}"):
            if set(_prefixes(nodes, steps)) != set(arms[0]):
                raise BadInput("its prefixes are not those of arm 0, but every arm must constrain the same ones")
            rows: list[Matrix] = []
            for prefix in arms[0]:
                with located(f"prefix {prefix}"):
                    local = point_constraints(simplices[steps[len(prefix)]], nodes[prefix], thetas)
                rows += _on_sequences(local, prefix, steps)
        constraints.append(tuple(rows))
    return Bandit(Outcomes.simplex(prod(steps)), make_arms(rewards, constraints, arm_names), thetas)


def chain(sizes: Iterable[int], stages: Mapping[Prefix, Bandit], rewards: Iterable[RewardLike]) -> Bandit:
    """Join bandits on simplices, one for the step after each listed prefix (Kosoy, Proposition 8.10).

    The stages share their arms, and their own rewards are ignored. Z and W are direct sums in the order of `stages`,
    and a hypothesis is any choice of one for each stage, the last stage varying fastest.
    """
    steps = _read_sizes(sizes)
    prefixes = _prefixes(stages, steps)
    for prefix, stage in stages.items():
        size = steps[len(prefix)]
        if not isinstance(stage, Bandit) or stage.outcomes != Outcomes.simplex(size):
            raise BadInput(f"prefix {prefix}: the stage must be a Bandit on the simplex of {size} outcomes")
        if len(stage.arms) != len(stages[prefixes[0]].arms):
            raise BadInput(f"prefix {prefix}: every stage must have the same number of arms")
    choices = [stage.hypotheses for stage in stages.values()]
    require_within("the number of hypotheses", prod(map(len, choices)), MAX_COMBINED_HYPOTHESES)
    widths, blank = [len(thetas[0]) for thetas in choices], (zeros(prod(steps)),)
    constraints = [
        tuple(
            blank * sum(widths[:k]) + block + blank * sum(widths[k + 1 :])
            for k, (prefix, arm) in enumerate(zip(prefixes, arms, strict=True))
            for block in _on_sequences(arm.constraints, prefix, steps)
        )
        for arms in zip(*(stage.arms for stage in stages.values()), strict=True)
    ]
    hypotheses = [sum(parts, ()) for parts in product(*choices)]
    return Bandit(Outcomes.simplex(prod(steps)), make_arms(rewards, constraints), hypotheses)


def game_bandit(payoffs: Iterable[MatrixLike], strategies: MatrixLike | None = None) -> Bandit:
    """Build the zero-sum game whose payoff matrix, with entries in [−1, 1], is one of `payoffs` (Kosoy, Example 4.3).

    An arm is one of the row player's mixed `strategies`. By default these are the lexicographically smallest optimal
    strategy of each matrix, so that a hypothesis's best lower prevision is the value of its game.
    An outcome is (column, row, reward), where the reward is −1 or 1. A hypothesis has a 1 for each column,
    then the chances of losing and of winning for each (column, row).

    >>> game_bandit([[[1, -1], ["-1/2", "1/2"]]]).lower_previsions
    ((Fraction(0, 1),),)
    """
    games = _read_games(payoffs)
    height, width = len(games[0]), len(games[0][0])
    if strategies is None:
        strategies = list(dict.fromkeys(solve_game(game, lexicographic=True).row for game in games))
    mixtures = matrix(strategies, "strategies", height)
    for x, mixture in enumerate(mixtures):
        if min(mixture) < 0 or sum(mixture) != 1:
            raise BadInput(f"strategy {x} is not a probability distribution over the {height} rows")
    cells = list(product(range(width), range(height)))
    size = width + 2 * len(cells)
    signs: dict[Prefix, MatrixLike] = {
        cell: [unit(size, width + 2 * k), unit(size, width + 2 * k + 1)] for k, cell in enumerate(cells)
    }
    conditionals: list[Mapping[Prefix, MatrixLike]] = [
        {**{(b,): [scale(weight, unit(size, b)) for weight in mixture] for b in range(width)}, **signs}
        for mixture in mixtures
    ]
    hypotheses = [[ONE] * width + [(1 + sign * game[a][b]) / 2 for b, a in cells for sign in (-1, 1)] for game in games]
    return conditional_tree((width, height, 2), conditionals, [(-1, 1) * len(cells)] * len(mixtures), hypotheses)


def _read_games(payoffs: Iterable[MatrixLike]) -> list[Matrix]:
    games = [matrix(payoff, f"payoff matrix {h}") for h, payoff in enumerate(listed(payoffs, "payoffs"))]
    if not games or not games[0] or not games[0][0]:
        raise BadInput("payoffs must list at least one matrix that is not empty")
    require_within("the number of outcomes", 2 * len(games[0]) * len(games[0][0]), MAX_SEQUENCES)
    for h, game in enumerate(games):
        if [len(row) for row in game] != [len(row) for row in games[0]]:
            raise BadInput(f"payoff matrix {h} does not have the shape of matrix 0")
        if any(abs(entry) > 1 for row in game for entry in row):
            raise BadInput(f"payoff matrix {h} has an entry outside [-1, 1]: scale the payoffs down")
    return games
