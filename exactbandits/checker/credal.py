"""Credal sets: lower previsions and sines (Kosoy, Definition 6.1).

All work is done on weights c for the listed points v of the body D. The norm of a vector is the least ‖c‖₁ with
Σ c[i]·v[i] equal to it, and a functional is the list of its values at the points: its norm is the largest in size.
"""

from dataclasses import dataclass
from fractions import Fraction

from .algebra import (
    Integers,
    circuits,
    cleared,
    combine,
    dot,
    length,
    mix,
    rank,
    require_distribution,
    total,
    weigh,
)
from .reading import (
    Matrix,
    Vector,
    Weights,
    fields,
    has,
    index,
    items,
    matrix,
    number,
    only,
    some,
    text,
    vector,
    weights,
)
from .rejection import require, spend

MAX_OUTCOMES = 10**6


@dataclass(frozen=True)
class Body:
    """The convex hull of `count` points. Those of a simplex are the unit vectors, and are not stored."""

    ambient: int
    count: int
    points: Matrix | None

    def values(self, functional: Vector) -> Vector:
        return functional if self.points is None else [dot(functional, point) for point in self.points]

    def place(self, c: Weights) -> Vector:
        if self.points is None:
            spend(4 * self.count)
            return [c.get(i, Fraction(0)) for i in range(self.count)]
        return combine(c, self.points, self.ambient)

    def short_functional(self, value: object, rule: str) -> Vector:
        values = self.values(vector(value, "functional", self.ambient))
        require(max(map(abs, values)) <= 1, rule, "the functional has a norm above 1")
        return values

    def __str__(self) -> str:
        if self.points is None:
            return f"the simplex on {self.count} outcomes"
        return f"the hull of {self.count} points in dimension {self.ambient - 1}"


@dataclass(frozen=True)
class Credal:
    """The points of a body at which some functionals, the rows, vanish."""

    body: Body
    rows: Matrix

    def solution(self, value: object, rule: str) -> Weights:
        """Weights, of any sign, for a point of the flat."""
        c = weights(value, "weights", self.body.count)
        require(total(c.values()) == 1, rule, "the weights do not sum to 1")
        require(not any(weigh(c, row) for row in self.rows), rule, "the point does not satisfy the equations")
        return c

    def member(self, value: object, rule: str) -> Weights:
        c = self.solution(value, rule)
        require(min(c.values()) >= 0, rule, "a weight is negative")
        return c

    def floor(self, values: Vector, multipliers: object) -> Fraction:
        """A lower bound on a functional over the set. Adding multiples of the rows changes nothing there."""
        y = weights(multipliers, "multipliers", len(self.rows))
        return min(combine(y | {len(self.rows): Fraction(1)}, [*self.rows, values], len(values)))


def read_body(value: object) -> Body:
    if has(value, "simplex"):
        n = index(only(value, "outcomes", "simplex"), "simplex", MAX_OUTCOMES + 1)
        require(n > 0, "outcomes", "the simplex has no outcomes")
        return Body(n, n, None)
    vertices, mass = fields(value, "outcomes", "vertices mu")
    points = matrix(vertices, "vertices")
    mu = vector(mass, "mu", len(points[0]))
    require(all(dot(mu, point) == 1 for point in points), "outcomes", "mu is not 1 at every listed point")
    require(rank(points, len(mu)) == len(mu), "outcomes", "the listed points do not span the space")
    return Body(len(mu), len(points), points)


def read_credal(outcomes: object, equations: object) -> Credal:
    body = read_body(outcomes)
    return Credal(body, [body.values(row) for row in matrix(equations, "equations", body.ambient)])


def read_reward(value: object, body: Body) -> Matrix:
    """The functionals whose maximum is the reward."""
    rows = only(value, "reward", "max") if has(value, "max") else [value]
    return [body.values(row) for row in some(matrix(rows, "reward", body.ambient), "reward")]


def least_reward(credal: Credal, pieces: Matrix, evidence: object) -> Fraction:
    """The minimum of the reward. A point attains it, and a mixture of the pieces, never above the reward, bounds it."""
    point, mixed, multipliers = fields(evidence, "the evidence for a minimum", "weights pieces multipliers")
    c = credal.member(point, "prevision.feasible")
    value = max(weigh(c, piece) for piece in pieces)
    mixture = weights(mixed, "pieces", len(pieces))
    require_distribution(mixture.values(), "prevision.bound", "the mixture of the reward's pieces")
    floor = credal.floor(combine(mixture, pieces, credal.body.count), multipliers)
    require(floor >= value, "prevision.bound", "the multipliers leave room for a smaller reward than the point's")
    return value


def check_prevision(problem: object, claim: object, evidence: object) -> list[str]:
    outcomes, equations, reward = fields(problem, "problem", "outcomes equations reward")
    credal = read_credal(outcomes, equations)
    claimed = number(only(claim, "claim", "lower_prevision"), "lower_prevision")
    value = least_reward(credal, read_reward(reward, credal.body), evidence)
    require(value == claimed, "prevision.value", f"the lower prevision is {text(value)}, not the value claimed")
    return [
        f"a reward on a slice of {credal.body} (equations: {len(credal.rows)})",
        f"The lower prevision is {text(value)}: a point of the slice attains it, and none has a smaller reward.",
    ]


def check_sine_at_most(credal: Credal, sine: Fraction, evidence: object) -> None:
    """No sine is above 1. Below that, show a point of the flat that is near D and far from the slice.

    With weights c it is within ‖c‖₁ − 1 of D. A functional of norm at most 1 bounds its distance from the slice.
    """
    require(0 < sine <= 1, "sine.attained", "the sine of a polytope is above 0 and at most 1")
    if sine == 1:
        require(evidence is None, "sine.attained", "a sine of 1 takes null for the point that attains it")
        return
    point, functional, multipliers = fields(evidence, "attained", "weights functional multipliers")
    c = credal.solution(point, "sine.attained")
    f = credal.body.short_functional(functional, "sine.attained")
    far = credal.floor(f, multipliers) - weigh(c, f)
    near = total(map(abs, c.values())) - 1
    require(far > 0 and near <= sine * far, "sine.attained", "the point's ratio of distances is not shown to be so low")


def _anchor(credal: Credal, value: object) -> tuple[Integers, int]:
    """Weights, of any sign, for a point that is proved to be in the slice."""
    point, signed = fields(value, "an anchor", "weights signed")
    c = credal.member(point, "sine.anchor")
    if signed is None:
        return cleared(c.items())
    u = weights(signed, "signed", credal.body.count)
    require(credal.body.place(u) == credal.body.place(c), "sine.anchor", "the signed weights give another point")
    return cleared(u.items())


def _sorted_circuits(credal: Credal, expected: int) -> tuple[list[Integers], list[Integers]]:
    """The circuits of one sign, and the others that do not sum to 0. Stop if there are too many of the others."""
    inside: list[Integers] = []
    outside: list[Integers] = []
    if rank(credal.rows, credal.body.count) < credal.body.ambient - 1:  # or else the flat is one point, of the slice
        for c in circuits(credal.rows, credal.body.count):
            spend(4 * len(c))
            if mass := abs(sum(c.values())):
                (inside if mass == length(c) else outside).append(c)
            if len(outside) > expected:
                break
    return sorted(inside, key=sorted), sorted(outside, key=sorted)


def check_sine_at_least(credal: Credal, sine: Fraction, evidence: object) -> None:
    """Every point p of the nonempty slice's flat has sine·d(p, slice) ≤ d(p, D), for a sine of at most 1.

    It suffices that each circuit c with sum 1 and a negative entry has an anchor u with sine·‖c − u‖₁ ≤ ‖c‖₁ − 1.
    The anchors are the circuits with sum 1 and no negative entry, and then those that the evidence lists.
    For the cheapest weights of p split, with no cancellation, into a mixture of circuits with sum 1 and a part z
    with sum 0. Distance from the slice is convex, and z adds ‖z‖₁ to d(p, D) = ‖p‖ − 1 and no more to that distance.
    """
    listed, chosen = fields(evidence, "cover", "anchors choices")
    choices = items(chosen, "choices")
    inside, outside = _sorted_circuits(credal, len(choices))
    require(len(outside) == len(choices), "sine.complete", "the choices of anchor are not one for each circuit")
    anchors = [(c, sum(c.values())) for c in inside] + [_anchor(credal, anchor) for anchor in items(listed, "anchors")]
    for c, choice in zip(outside, choices, strict=True):
        (u, denominator), mass = anchors[index(choice, "a choice of anchor", len(anchors))], sum(c.values())
        far, near = length(mix([(denominator, c), (-mass, u)])), abs(denominator) * (length(c) - abs(mass))
        spend(4, sine.denominator.bit_length())
        close = sine.numerator * far <= sine.denominator * near
        require(close, "sine.bound", f"the circuit on the points {sorted(c)} is too far from its anchor")


def check_sine(problem: object, claim: object, evidence: object) -> list[str]:
    credal = read_credal(*fields(problem, "problem", "outcomes equations"))
    sine = number(only(claim, "claim", "sine"), "sine")
    inside, attained, cover = fields(evidence, "evidence", "inside attained cover")
    credal.member(inside, "sine.meets")
    check_sine_at_most(credal, sine, attained)
    check_sine_at_least(credal, sine, cover)
    why = "no sine is above 1" if sine == 1 else "a point outside the body has exactly that ratio"
    return [
        f"a slice of {credal.body} (equations: {len(credal.rows)})",
        "The flat that the equations define meets the body.",
        f"Its sine is {text(sine)}: at every point of the flat, the distance to the body is at least {text(sine)} "
        f"times the distance to the slice, and {why}.",
    ]
