"""The indices of a policy set (Eldowa et al.), with logarithms bounded by integer arithmetic."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial

from .algebra import combine, require_distribution, sum_of_products, total
from .reading import Matrix, Vector, decimal, fields, index, matrix, number, only, text, weights
from .rejection import require, spend

MAX_BITS = 2**22

Logarithm = Callable[[Fraction, int], tuple[int, int]]


def _log_near_one(top: int, bottom: int, bits: int) -> tuple[int, int]:
    """Integers around 2^bits·log(top/bottom), for a ratio from 1 to 2, from the series 2·Σ z^k/k over odd k.

    Here z = (top − bottom)/(top + bottom) ≤ 1/3. All rounding is downwards. The deficit e of a power becomes less
    than e/9 + 4/3, so it stays under 2: each term loses less than 3, and the tail after a power of 0 is under 3.
    """
    spend(8, bits + top.bit_length())
    power = ((top - bottom) << bits) // (top + bottom)
    square = ((top - bottom) ** 2 << bits) // (top + bottom) ** 2
    series = terms = 0
    while power:
        spend(1, bits)
        series += power // (2 * terms + 1)
        power = power * square >> bits
        terms += 1
    return 2 * series, 2 * (series + 3 * terms + 3)


def logarithms() -> Logarithm:
    """A function that gives integers around 2^bits·log(x), for x > 0, and remembers its answers."""
    log_two = cache(partial(_log_near_one, 2, 1))

    @cache
    def log(x: Fraction, bits: int) -> tuple[int, int]:
        if x < 1:
            lower, upper = log(1 / x, bits)
            return -upper, -lower
        doublings = (x.numerator // x.denominator).bit_length() - 1
        lower, upper = _log_near_one(x.numerator, x.denominator << doublings, bits)
        return lower + doublings * log_two(bits)[0], upper + doublings * log_two(bits)[1]

    return log


def _divergence(policy: Vector, centre: Vector, log: Logarithm, bits: int, side: int) -> Fraction:
    """A lower (side 0) or upper (side 1) bound on KL(policy‖centre), which must be finite."""
    spend(len(policy) * 8)
    terms = ((p, log(p, bits)[side] - log(c, bits)[1 - side]) for p, c in zip(policy, centre, strict=True) if p)
    return sum_of_products(terms) / (1 << bits)


def _check_capacity(rows: Matrix, claim: object, evidence: object) -> str:
    """For any mixture P of the policies, with mean τ, Σ P(θ)·KL(θ‖τ) ≤ D* ≤ max KL(θ‖τ)."""
    if type(claim) is str:
        require(evidence is None, "shape", "a rational D_star takes null as its evidence")
        zero = number(claim, "D_star") == 0 and all(row == rows[0] for row in rows)
        require(zero, "capacity.zero", "the only rational D_star that can be proved is 0, for identical policies")
        return "D* = 0, because the policies are identical."
    lower, upper, closed_form = fields(claim, "D_star", "lower upper closed_form")
    require(closed_form is None, "shape", "closed_form must be null: only the bounds can be proved")
    least, most = decimal(lower, "lower"), decimal(upper, "upper")
    mixed, precision = fields(evidence, "the evidence for D_star", "mixture bits")
    mixture, bits, log = weights(mixed, "mixture", len(rows)), index(precision, "bits", MAX_BITS), logarithms()

    require_distribution(mixture.values(), "capacity.lower", "the mixture")
    centre = combine(mixture, rows, len(rows[0]))
    information = sum_of_products((w, _divergence(rows[i], centre, log, bits, 0)) for i, w in mixture.items() if w)
    require(least <= 0 or least <= information, "capacity.lower", "the mixture does not reach the lower bound")

    for i, row in enumerate(rows):
        finite = all(c for p, c in zip(row, centre, strict=True) if p)
        near = finite and any(_divergence(row, centre, log, tried, 1) <= most for tried in (64, bits))
        require(near, "capacity.upper", f"policy {i} is not shown to be within the upper bound of the mixture's mean")
    return f"D*, the capacity in nats of the channel whose rows are the policies, is from {lower} to {upper}."


def check_indices(problem: object, claim: object, evidence: object) -> list[str]:
    rows = matrix(only(problem, "problem", "policies"), "policies")
    for i, row in enumerate(rows):
        require_distribution(row, "indices.policies", f"policy {i}")
    *claimed, capacity = fields(claim, "claim", "S S_star TV D_star")
    highest, lowest = (total(map(extreme, zip(*rows, strict=True))) for extreme in (max, min))
    found = {"S": highest, "S_star": highest - lowest, "TV": highest - 1}
    for (name, value), said in zip(found.items(), claimed, strict=True):
        require(number(said, name) == value, "indices.value", f"{name} is {text(value)}, not the value claimed")
    return [
        f"a policy set (policies: {len(rows)}, arms: {len(rows[0])})",
        f"S, the sum over arms of the largest probability, is {text(found['S'])}.",
        f"S*, the sum over arms of the largest probability minus the smallest, is {text(found['S_star'])}.",
        f"TV, which is S - 1, is {text(found['TV'])}.",
        _check_capacity(rows, capacity, only(evidence, "evidence", "D_star")),
    ]
