"""The policy sets that Eldowa et al. name: Examples 1 to 4 and the multi-task family."""

from fractions import Fraction
from itertools import product

from exactbandits.arithmetic.errors import BadInput, located, require_within
from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import Number, VectorLike, quoted, rational, whole_number
from exactbandits.arithmetic.table import MAX_CELLS
from exactbandits.experts.policies import PolicySet


def two_policies(first: VectorLike = (1, 0), second: VectorLike = ("1/2", "1/2")) -> PolicySet:
    """Example 1: any two policies. TV is their total variation distance, and S* is twice that."""
    return PolicySet([first, second])


def radial(N: int, M: int, V: int) -> PolicySet:
    """Example 2: N policies, each uniform on M arms, of which all share the first V and none shares the rest.

    >>> radial(N=3, M=2, V=1).S_star
    Fraction(3, 2)
    """
    N, M, V = radial_sizes(N, M, V)
    own = M - V
    _require_room(N, V + N * own)
    return _uniform_on([{*range(V), *range(V + i * own, V + (i + 1) * own)} for i in range(N)], V + N * own)


def radial_sizes(N: int, M: int, V: int) -> tuple[int, int, int]:
    """Check the parameters of Example 2."""
    N, M, V = whole_number(N, "N", 1), whole_number(M, "M", 1), whole_number(V, "V")
    if V > M:
        raise BadInput("V is above M, but the V shared arms are among each policy's M arms")
    if N == 1 and V != M:
        raise BadInput("with N = 1 every arm is shared by all policies, so V must equal M")
    return N, M, V


def all_but_one(M: int) -> PolicySet:
    """Example 3: M + 1 arms, where policy i is uniform on all but arm i. TV is 1/M, yet S* is above 1."""
    K = whole_number(M, "M", 1) + 1
    _require_room(K, K)
    return _uniform_on([set(range(K)) - {i} for i in range(K)], K)


def epsilon_uniform(K: int, epsilon: Number) -> PolicySet:
    """Example 4: policy i plays arm i with probability ε, and otherwise one of the K arms uniformly."""
    K, bias = whole_number(K, "K", 1), epsilon_value(epsilon)
    _require_room(K, K)
    rest = (1 - bias) / K
    return PolicySet([[rest + bias if i == j else rest for j in range(K)] for i in range(K)])


def epsilon_value(epsilon: Number) -> Fraction:
    """Check the parameter ε of Example 4."""
    with located("epsilon"):
        value = rational(epsilon)
        if not 0 <= value <= 1:
            raise BadInput(f"{quoted(value)} is not between 0 and 1")
    return value


def multitask(M: int, q: int) -> PolicySet:
    """Theorems 7 and 8: M sections of q arms, and all q^M policies that are uniform on one arm of each section."""
    M, q = whole_number(M, "M", 1), whole_number(q, "q", 2)
    require_within("the number of sections M", M, MAX_CELLS.bit_length())
    _require_room(q**M, q * M)
    return _uniform_on([set(arms) for arms in product(*(range(s * q, (s + 1) * q) for s in range(M)))], q * M)


def _uniform_on(supports: list[set[int]], arms: int) -> PolicySet:
    share = Fraction(1, len(supports[0]))
    return PolicySet([[share if arm in support else ZERO for arm in range(arms)] for support in supports])


def _require_room(policies: int, arms: int) -> None:
    require_within("the number of cells", policies * arms, MAX_CELLS)
