"""Closed forms of D*: guessed from a numerical optimum, then proved by the optimality conditions.

A mixture is optimal, with D* = C, exactly when its weights are nonnegative, every policy that it uses has divergence
C from its mean, and no policy has more. Two kinds of mixture can be written down: a rational one, and the one that
solves these equations when they are linear.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, fmpz

from exactbandits.arithmetic.balls import working_precision
from exactbandits.arithmetic.errors import LimitReached
from exactbandits.arithmetic.expressions import product
from exactbandits.arithmetic.factors import coprime_base, divide_out
from exactbandits.arithmetic.matrices import combine, dot, inverse, primitive, rank, row_reduce
from exactbandits.arithmetic.numbers import Vector
from exactbandits.arithmetic.real import Real, log, real_sum
from exactbandits.experts.capacity.newton import Enclosure
from exactbandits.experts.capacity.proof import BallModel, Prover, precision_for
from exactbandits.experts.capacity.scaled import ScaledChannel
from exactbandits.experts.channel import Channel
from exactbandits.experts.divergences import relative_entropy

MAX_TIGHT_CELLS = 1_000_000
MAX_DEPENDENT_CELLS = 2_500
MAX_INVERTIBLE_SIZE = 16
MAX_POWER_BITS = 100_000


@dataclass(frozen=True)
class _Candidate:
    """A mixture, the capacity that it claims, and by how much a policy's divergence from its mean is above that."""

    weights: dict[int, Real]
    value: Real
    excess: Callable[[int], Real]


def closed_form(scaled: ScaledChannel, enclosure: Enclosure, bits: int) -> Real | None:
    """Return a proven formula for D*, if an enclosure of `bits` bits suggests one within the limits."""
    if len(enclosure.tight) * len(scaled.played) > MAX_TIGHT_CELLS:
        return None
    try:
        candidates = filter(None, _candidates(scaled, enclosure, bits))
        return next((candidate.value for candidate in candidates if _is_optimal(scaled, candidate, bits)), None)
    except LimitReached:
        return None


def _candidates(scaled: ScaledChannel, enclosure: Enclosure, bits: int) -> Iterator[_Candidate | None]:
    channel, tight = scaled.channel, enclosure.tight
    total = sum(enclosure.weights.values())
    mixture = {row: Fraction(weight, total) for row in tight if (weight := enclosure.weights.get(row))}
    if _have_equal_means(scaled, tight, mixture):
        yield _rational_mixture(channel, dict.fromkeys(tight, Fraction(1, len(tight))))
    if len(mixture) * len(scaled.played) <= MAX_DEPENDENT_CELLS:
        mixture = _independent_mixture(channel, mixture)
    if simple := _simple_weights(mixture, bits):
        yield _rational_mixture(channel, simple)
    support = [row for row, weight in mixture.items() if weight * 2 ** (bits // 2) > 1]
    if len(support) <= MAX_INVERTIBLE_SIZE:
        yield _linear_solution(channel, support)
        # A policy at distance D* with no weight can supply the missing equation.
        spare = [row for row in tight if row not in support][: 4 * MAX_INVERTIBLE_SIZE]
        if spare:
            rows = support + spare
            pivots = row_reduce(list(zip(*(channel.counts[row] for row in rows), strict=True)), len(rows))[1]
            yield _linear_solution(channel, [rows[i] for i in pivots])


def _is_optimal(scaled: ScaledChannel, candidate: _Candidate, bits: int) -> bool:
    signs = {row: weight.sign() for row, weight in candidate.weights.items()}
    support = [row for row, sign in signs.items() if sign > 0]
    if min(signs.values()) < 0:
        return False
    with working_precision(precision_for(scaled, bits)):
        weights = [candidate.weights[row].ball() for row in support]
        surveyed = BallModel(Prover(scaled), support).survey(weights, arb(0))
    if surveyed is None:
        return False
    # The rows left out are proved to lie below the information, which is C once the support's divergences are.
    _, contenders = surveyed
    return all(candidate.excess(row).sign() in ((0,) if signs.get(row) else (-1, 0)) for row in contenders)


def _have_equal_means(scaled: ScaledChannel, rows: list[int], mixture: dict[int, Fraction]) -> bool:
    """Guess whether the uniform mixture of `rows` is as good as `mixture`, as it is in a symmetric set."""
    mean = [float(weight) for weight in mixture.values()] @ scaled.heights[list(mixture)]
    return bool(abs(scaled.heights[rows].mean(axis=0) - mean).max() < 1e-9)


def _independent_mixture(channel: Channel, mixture: dict[int, Fraction]) -> dict[int, Fraction]:
    """Return a mixture of linearly independent policies that has the same mean."""
    counts = [channel.counts[row] for row in mixture]
    if rank(counts) == len(counts):
        return mixture
    from exactbandits.lp.program import LinearProgram

    mean = combine([weight / channel.totals[row] for row, weight in mixture.items()], counts)
    vertex = LinearProgram([0] * len(counts), equal=(list(zip(*counts, strict=True)), mean)).solve().point
    return {row: share * channel.totals[row] for row, share in zip(mixture, vertex, strict=True) if share}


def _simple_weights(mixture: dict[int, Fraction], bits: int) -> dict[int, Fraction] | None:
    """Replace each weight by a short fraction, if all are closer to one than chance would put them."""
    simple = {}
    for row, weight in mixture.items():
        simple[row] = weight.limit_denominator(2 ** (bits // 3))
        if abs(simple[row] - weight) * 2 ** (bits * 5 // 6) > 1:
            return None
    return simple if sum(simple.values()) == 1 else None


def _rational_mixture(channel: Channel, mixture: dict[int, Fraction]) -> _Candidate | None:
    centre = channel.mean(mixture)
    if any(channel.counts[peak][arm] and not centre[arm] for arm, peak in enumerate(channel.peaks)):
        return None

    # In a symmetric set, the policies pair the same probabilities with the same masses of the centre.
    arm_with = {mass: arm for arm, mass in enumerate(centre)}
    masses = [arm_with[mass] for mass in centre]
    known: dict[tuple[tuple[int, int], ...], Real] = {}

    def divergence(row: int) -> Real:
        pairs = tuple(sorted(zip(masses, channel.counts[row], strict=True)))
        if pairs not in known:
            known[pairs] = relative_entropy(channel.counts[row], centre)
        return known[pairs]

    # The policy on the fewest arms has the shortest formula.
    value = divergence(max(filter(mixture.__getitem__, mixture), key=lambda row: channel.counts[row].count(0)))
    weights = {row: Real(weight) for row, weight in mixture.items()}
    return _Candidate(weights, value, lambda row: Real(0) if (own := divergence(row)) is value else own - value)


def _linear_solution(channel: Channel, rows: list[int]) -> _Candidate | None:
    """Solve the optimality conditions where the policies `rows` form an invertible matrix V, as Muroga did.

    Arms whose columns are proportional are merged first, which changes no divergence among mixtures of these rows.
    Put x = log τ + C. The conditions say V x = (Σ_j θ_j log θ_j)_θ, and Σ τ_j = 1 gives C = log Σ exp(x_j).
    """
    groups = _proportional_arms(channel, rows)
    if groups is None or not len(groups) == len(rows) <= MAX_INVERTIBLE_SIZE:
        return None

    def merged(row: int) -> Vector:
        return tuple(Fraction(sum(channel.counts[row][arm] for arm in arms), channel.totals[row]) for arms in groups)

    matrix = [merged(row) for row in rows]
    if rank(matrix) < len(rows) or max(channel.totals[row] for row in rows).bit_length() > 1_000:
        return None
    inverted = inverse(matrix)
    base, entropies = _negative_entropies(matrix)
    exponents = [combine(line, entropies) for line in inverted]
    if any(dot(list(map(abs, line)), [b.bit_length() for b in base]) > MAX_POWER_BITS for line in exponents):
        return None
    powers = [Real(product(zip(map(Fraction, base), line, strict=True))) for line in exponents]
    total = real_sum(powers)
    weights = [real_sum(map(Real.__mul__, powers, column)) / total for column in zip(*inverted, strict=True)]
    # Within a group, every mixture of the rows divides its mass as their sum does.
    shape = list(map(Fraction, map(sum, zip(*(channel.counts[row] for row in rows), strict=True))))
    for arms in groups:
        mass = sum(shape[arm] for arm in arms)
        for arm in arms:
            shape[arm] /= mass

    def excess(row: int) -> Real:
        if row in rows:
            return Real(0)
        logs = real_sum(log(b) * power for b, power in zip(base, combine(merged(row), exponents), strict=True))
        return relative_entropy(channel.counts[row], shape) - logs

    return _Candidate(dict(zip(rows, weights, strict=True)), log(total), excess)


def _proportional_arms(channel: Channel, rows: list[int]) -> list[list[int]] | None:
    """Group the played arms by the direction of their column in `rows`, or return None if `rows` miss one."""
    groups: dict[tuple[int, ...], list[int]] = {}
    for arm, column in enumerate(zip(*(channel.counts[row] for row in rows), strict=True)):
        if any(column):
            groups.setdefault(primitive(column), []).append(arm)
        elif channel.counts[channel.peaks[arm]][arm]:
            return None
        if len(groups) > len(rows):
            return None
    return list(groups.values())


def _negative_entropies(matrix: Sequence[Vector]) -> tuple[list[int], list[Vector]]:
    """Write each row's Σ θ_j log θ_j as a rational combination of the logarithms of coprime integers."""
    parts = {part for row in matrix for entry in row if entry for part in entry.as_integer_ratio()}
    # Small primes are split off because sympy takes very long over a high root of a number like 12.
    base = sorted(coprime_base(int(factor) for part in parts for factor, _ in fmpz(part).factor_smooth(16)))
    orders = {part: [divide_out(part, b)[1] for b in base] for part in parts}
    entropies = []
    for row in matrix:
        entries = [entry for entry in row if entry]
        logs = [orders[entry.numerator] for entry in entries] + [orders[entry.denominator] for entry in entries]
        entropies.append(combine(entries + [-entry for entry in entries], logs))
    return base, entropies
