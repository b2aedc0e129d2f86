"""The exact answers of the tasks, from rational arguments."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from flint import arb, ctx

from exactbandits.arithmetic.balls import to_arb, working_precision
from exactbandits.arithmetic.errors import BadInput, require_within
from exactbandits.arithmetic.matrices import ONE, dot, scale, transpose
from exactbandits.arithmetic.numbers import Matrix, Vector, index, whole_number
from exactbandits.arithmetic.real import Real, exp, real_sum, sqrt
from exactbandits.experts.divergences import jensen_shannon
from exactbandits.experts.policies import PolicySet
from exactbandits.geometry.angles import principal_angles
from exactbandits.geometry.polyhedron import Polyhedron
from exactbandits.geometry.subspace import Subspace
from exactbandits.lp.games import solve_game
from exactbandits.lp.program import LinearProgram
from exactbandits.simulation.learners.exp4 import Exp4
from exactbandits.testing.signatures import History

MAX_EXP3_ARMS = 1_000


def jensen_shannon_distance(p: Vector, q: Vector) -> Real:
    return sqrt(jensen_shannon(p, q))


def capacity(policies: Matrix) -> Real:
    return PolicySet(policies).D_star


def policy_indices(policies: Matrix) -> Vector:
    known = PolicySet(policies)
    return known.S, known.S_star, known.TV


def linear_program(c: Vector, A_ub: Matrix, b_ub: Vector, A_eq: Matrix, b_eq: Vector) -> Fraction | str:
    solution = LinearProgram(c, at_most=(A_ub, b_ub), equal=(A_eq, b_eq)).solve()
    return solution.value if solution.status == "optimal" else solution.status


def lower_prevision(gamble: Vector, A_ub: Matrix, b_ub: Vector, A_eq: Matrix, b_eq: Vector) -> Fraction | str:
    return linear_program(gamble, A_ub, b_ub, (*A_eq, (ONE,) * len(gamble)), (*b_eq, ONE))


def game_value(payoff: Matrix) -> Fraction:
    return solve_game(payoff).value


def vertices(A: Matrix, b: Vector) -> Matrix:
    body = Polyhedron.from_inequalities([(side, *scale(-ONE, row)) for row, side in zip(A, b, strict=True)])
    if body.is_empty or not body.is_bounded:
        raise BadInput("the points with Ax ≤ b must form a bounded set that is not empty")
    return tuple(sorted(body.vertices))


def angles(A: Matrix, B: Matrix) -> tuple[Real, ...]:
    return principal_angles(*(Subspace.span(transpose(columns)) for columns in (A, B))).angles[::-1]


def exponential_weights(losses: Matrix, eta: Fraction) -> tuple[Real, ...]:
    if not losses:
        raise BadInput("the losses need at least one round")
    weights = [exp(-eta * sum(column)) for column in transpose(losses)]
    total = real_sum(weights)
    return tuple(weight / total for weight in weights)


def exp4_estimate(policies: Matrix, P: Vector, arm: int, loss: Fraction) -> Vector:
    chances = transpose(policies)[index(arm, "the arm", len(policies[0]))]
    if not (probability := dot(P, chances)):
        raise BadInput(f"arm {arm} has probability 0, so it cannot have been pulled")
    return scale(loss / probability, chances)


def exp4_replay(policies: Matrix, eta: Fraction, history: History) -> tuple[Real, ...]:
    learner = Exp4(policies, eta=eta)
    for pull in _rounds(history):
        learner.observe(None, pull)
    return tuple(map(Real, learner.act().probabilities))


def exp3_replay(arms: int, gamma: Fraction, history: History) -> tuple[Real, ...]:
    count = whole_number(arms, "the number of arms", 1)
    require_within("the number of arms", count, MAX_EXP3_ARMS)
    if not 0 < gamma <= 1 or not all(0 <= reward <= 1 for _, reward, _ in history):
        raise BadInput("gamma must be in (0, 1], and each reward in [0, 1]")
    path = _Exp3Path(count, gamma, tuple((index(arm, "an arm", count), x, int(n)) for arm, x, n in history))
    if not any(reward and repeats for _, reward, repeats in history):
        return (Real(ONE / count),) * count
    return tuple(Real.from_ball(partial(path.share, arm)) * (1 - gamma) + gamma / count for arm in range(count))


def _rounds(history: History) -> Iterator[tuple[int, Fraction]]:
    return ((int(arm), value) for arm, value, repeats in history for _ in range(int(repeats)))


class _Exp3Path:
    """Exp3's weights after a history, as balls, kept at the highest precision yet asked for."""

    def __init__(self, arms: int, gamma: Fraction, history: History) -> None:
        self._state = arms, gamma, history
        self._bits, self._shares = 0, list[arb]()

    def __reduce__(self) -> tuple[type, tuple[int, Fraction, History]]:
        return _Exp3Path, self._state

    def share(self, arm: int) -> arb:
        """Enclose an arm's share of the total weight, at the working precision."""
        if ctx.prec > self._bits:
            with working_precision(bits := 3 * ctx.prec):
                self._shares = self._replay(*self._state)
            self._bits = 2 * bits // 3
        return self._shares[arm]

    @staticmethod
    def _replay(arms: int, gamma: Fraction, history: History) -> list[arb]:
        weights, floor, rest = [arb(1)] * arms, to_arb(gamma / arms), to_arb(1 - gamma)
        for arm, reward, repeats in history:
            others, gain = sum(weights[:arm] + weights[arm + 1 :], arb(0)), floor * to_arb(reward)
            for _ in range(repeats):
                # The weight occurs once in its share, so a leader's radius is not fed back.
                weights[arm] *= (gain / (rest / (1 + others / weights[arm]) + floor)).exp()
        total = sum(weights, arb(0))
        return [weight / total for weight in weights]
