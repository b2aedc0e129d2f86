"""Bandits whose F follows from a plainer description: means, features, or a formula.

Each builder lists finitely many hypotheses. `HullBandit.of` takes their convex hull instead.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from exactbandits.arithmetic.errors import BadInput, located
from exactbandits.arithmetic.matrices import ONE, ZERO, apply, combine, dot, identity, in_rows, scale, subtract
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, VectorLike, listed, matrix, quoted
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.reading import read_hypotheses
from exactbandits.imprecise.rewards import Reward

RewardLike: TypeAlias = Reward | VectorLike
Constraints: TypeAlias = tuple[Matrix, ...]


def make_arms(
    rewards: Iterable[RewardLike], constraints: Sequence[Constraints], names: Iterable[str] | None = None
) -> list[Arm]:
    """Pair each arm's F with its reward and its name."""
    payments = listed(rewards, "rewards")
    labels = [None] * len(constraints) if names is None else listed(names, "arm_names")
    for what, given in ("rewards", payments), ("names", labels):
        if len(given) != len(constraints):
            raise BadInput(f"there are {len(constraints)} arms but {len(given)} {what}: give one for each arm")
    arms = []
    for x, parts in enumerate(zip(payments, constraints, labels, strict=True)):
        with located(f"arm {x}"):
            arms.append(Arm(*parts))
    return arms


def point_constraints(outcomes: Outcomes, mean: MatrixLike, hypotheses: Matrix) -> Constraints:
    """Return F(z, y) = ψ(z)·y − μ(y)·f(z) for the linear map f whose matrix is `mean`, where ψ = μ∘f.

    Its values lie in the kernel of μ, so the last coordinate that μ involves follows from the others and is dropped.
    """
    rows, mu = matrix(mean, "the mean", len(hypotheses[0])), outcomes.mu
    if len(rows) != len(mu):
        raise BadInput(f"the mean has {len(rows)} rows, but an outcome has {len(mu)} coordinates")
    psi = combine(mu, rows)
    for h, theta in enumerate(hypotheses):
        if (mass := dot(psi, theta)) != 1:
            raise BadInput(f"hypothesis {h} gives a mean of total mass {quoted(mass)}, not 1")
        point = apply(rows, theta)
        if not (min(point) >= 0 if outcomes.is_simplex else point in outcomes.polyhedron):
            raise BadInput(f"hypothesis {h} gives the mean ({', '.join(map(quoted, point))}), outside the body")
    dropped = max(i for i, weight in enumerate(mu) if weight)
    return tuple(
        tuple(subtract(scale(total, axis), scale(share, mu)) for total, share in zip(psi, rows[i], strict=True))
        for i, axis in enumerate(identity(len(mu)))
        if i != dropped
    )


def point_bandit(
    outcomes: Outcomes,
    means: Iterable[MatrixLike],
    rewards: Iterable[RewardLike],
    hypotheses: MatrixLike,
    arm_names: Iterable[str] | None = None,
) -> Bandit:
    """Build a bandit whose credal sets are single points (Kosoy, Proposition 8.3).

    Under hypothesis θ, the mean outcome of arm x is the matrix `means[x]` times θ.

    >>> coin = point_bandit(Outcomes.simplex(2), [[[1, 0], [0, 1]]], [[-1, 1]], [["1/4", "3/4"]])
    >>> coin.lower_prevision(0, 0)
    Fraction(1, 2)
    """
    thetas, constraints = read_hypotheses(hypotheses), []
    for x, mean in enumerate(listed(means, "means")):
        with located(f"arm {x}"):
            constraints.append(point_constraints(outcomes, mean, thetas))
    return Bandit(outcomes, make_arms(rewards, constraints, arm_names), thetas)


def linear_bandit(arms: MatrixLike, hypotheses: MatrixLike) -> Bandit:
    """Build the stochastic bandit in which arm x pays x·θ on average, within [−1, 1] (Kosoy, Example 4.10).

    An outcome is (1, reward). To make F linear in z, θ is stored as (θ, 1), and F = (x·θ)·y₀ − z_last·y₁.

    >>> linear_bandit([[1, 0], [0, 1]], [["1/2", "-1/4"]]).lower_previsions
    ((Fraction(1, 2), Fraction(-1, 4)),)
    """
    thetas = read_hypotheses(hypotheses)
    features = matrix(arms, "arms", len(thetas[0]))
    for x, feature in enumerate(features):
        for h, mean in enumerate(apply(thetas, feature)):
            if abs(mean) > 1:
                raise BadInput(
                    f"arm {x}, hypothesis {h}: the mean reward {quoted(mean)} is outside [-1, 1]. "
                    "Scale the arms or the hypotheses down."
                )
    constraints = [((*((entry, ZERO) for entry in feature), (ZERO, -ONE)),) for feature in features]
    built = make_arms([(0, 1)] * len(features), constraints)
    return Bandit(Outcomes([(1, -1), (1, 1)], (1, 0)), built, [(*theta, ONE) for theta in thetas])


def bilinear_arms(
    F: Any, z: Sequence[Any], y: Sequence[Any], reward: Any, arms: Iterable[Mapping[Any, Any]] = ({},)
) -> list[Arm]:
    """Read arms off sympy formulas, for any kind of bandit. The arguments are as in `bilinear_bandit`."""
    from sympy import Max

    from exactbandits.arithmetic.formulas import coefficients, formulas, substitute

    components = formulas(F, "F")
    pieces = formulas(reward.args if isinstance(reward, Max) else reward, "reward")
    z, y = listed(z, "z"), listed(y, "y")
    products = [(left, right) for left in z for right in y]
    built = []
    for x, values in enumerate(listed(arms, "arms")):
        with located(f"arm {x}"):
            with located("F must be bilinear in z and y"):
                flat = [coefficients(part, products) for part in substitute(components, values)]
            with located("the reward must be linear in y, with a constant c written as c·μ(y)"):
                rows = [coefficients(piece, [(symbol,) for symbol in y]) for piece in substitute(pieces, values)]
            built.append(Arm(Reward(rows), [in_rows(part, len(y)) for part in flat]))
    return built


def bilinear_bandit(
    outcomes: Outcomes,
    F: Any,
    z: Sequence[Any],
    y: Sequence[Any],
    reward: Any,
    hypotheses: MatrixLike,
    arms: Iterable[Mapping[Any, Any]] = ({},),
) -> Bandit:
    """Build a bandit from sympy formulas.

    F is a formula bilinear in the symbols z and y, or a list of them. The reward is linear in y, or a Max of such
    formulas. Each arm is a mapping that gives rational values to all other symbols.

    >>> from sympy import symbols
    >>> x, z, y = symbols("x"), symbols("z:1"), symbols("y:3")
    >>> F = z[0] * (y[2] - x * (y[0] - y[1]))
    >>> bilinear_bandit(Outcomes.simplex(3), F, z, y, y[0], [[1]], arms=[{x: "1/10"}, {x: 1}]).S
    Fraction(2, 11)
    """
    return Bandit(outcomes, bilinear_arms(F, z, y, reward, arms), hypotheses)
