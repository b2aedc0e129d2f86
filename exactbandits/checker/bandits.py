"""The assumptions and parameters of a finite imprecise bandit (Kosoy, sections 4 to 6)."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from .algebra import Integers, bits, cleared, combine, kernel, length, mix, negated, rank, total
from .credal import Body, Credal, check_sine_at_least, check_sine_at_most, least_reward, read_body, read_reward
from .reading import Matrix, Vector, fields, index, items, matrix, number, some, text, vector, weights
from .rejection import require, spend, within

Image = tuple[Integers, int]  # a vector of W, over a denominator


@dataclass(frozen=True)
class Bandit:
    body: Body
    rewards: list[Matrix]  # by arm
    sets: list[list[Credal]]  # by hypothesis, then arm
    D_Z: int
    D_W: int

    def credal(self, value: object) -> Credal:
        h, x = items(value, "a pair [hypothesis, arm]", 2)
        return self.sets[index(h, "a hypothesis", len(self.sets))][index(x, "an arm", len(self.rewards))]

    def image(self, value: object) -> Vector:
        """F(arm, hypothesis, listed point)."""
        *pair, point = items(value, "a triple [hypothesis, arm, point]", 3)
        i = index(point, "a point", self.body.count)
        spend(16 * self.D_W)
        return [row[i] for row in self.credal(pair).rows]

    def each(self, table: object, name: str) -> Iterator[tuple[str, int, Credal, object]]:
        """Go through a table with an entry for every hypothesis and arm: its place, arm, credal set and entry."""
        for h, row in enumerate(items(table, name, len(self.sets))):
            for x, entry in enumerate(items(row, f"row {h} of {name}", len(self.rewards))):
                yield f"hypothesis {h}, arm {x}", x, self.sets[h][x], entry


def read_bandit(problem: object) -> Bandit:
    outcomes, listed, hypotheses = fields(problem, "problem", "outcomes arms hypotheses")
    body, thetas = read_body(outcomes), matrix(hypotheses, "hypotheses")
    arms = [fields(arm, "an arm", "reward constraints") for arm in some(items(listed, "arms"), "arms")]
    z, w = len(thetas[0]), len(items(arms[0][1], "constraints"))
    rewards = [read_reward(reward, body) for reward, _ in arms]
    tensors = [
        [
            [body.values(row) for row in matrix(items(block, "constraints[w]", z), "constraints[w]", body.ambient)]
            for block in items(constraints, "constraints", w)
        ]
        for _, constraints in arms
    ]
    spend(8 * len(thetas) * len(arms))
    sets = [
        [Credal(body, [combine(dict(enumerate(theta)), block, body.count) for block in tensor]) for tensor in tensors]
        for theta in thetas
    ]
    uses = [list(column) for tensor in tensors for block in tensor for column in zip(*block, strict=True)]
    return Bandit(body, rewards, sets, rank(uses, z), w)


def _check_previsions(bandit: Bandit, claim: object, evidence: object) -> Matrix:
    table = [vector(row, "a row of lower_previsions", len(bandit.rewards)) for row in items(claim, "lower_previsions")]
    claimed = (value for row in items(table, "lower_previsions", len(bandit.sets)) for value in row)
    for (place, x, credal, entry), said in zip(bandit.each(evidence, "previsions"), claimed, strict=True):
        with within(place):
            value = least_reward(credal, bandit.rewards[x], entry)
            require(value == said, "prevision.value", f"the lower prevision is {text(value)}, not the value claimed")
    return table


def _check_range(bandit: Bandit, claimed: Fraction, evidence: object) -> None:
    """A convex reward is largest at a listed point, and its minimum is a lower prevision under no equations."""
    minima = zip(bandit.rewards, items(evidence, "the evidence for C", len(bandit.rewards)), strict=True)
    with within("C"):
        lowest = min(least_reward(Credal(bandit.body, []), pieces, entry) for pieces, entry in minima)
    found = max(max(piece) for pieces in bandit.rewards for piece in pieces) - lowest
    require(found == claimed, "bandit.range", f"C is {text(found)}, not the value claimed")


def _inverse(columns: Matrix) -> tuple[list[Integers], int]:
    """The columns of a square matrix's inverse, over one denominator, from the kernel of [matrix | −identity]."""
    n = len(columns)
    rows = [[column[i] for column in columns] + [Fraction(-(i == k)) for k in range(n)] for i in range(n)]
    basis = kernel(rows, 2 * n)
    require(basis.keys() == set(range(n, 2 * n)), "radius.basis", "the vectors of a basis are dependent")
    denominator = lcm(*(basis[k][k] for k in basis))
    spend(n * n, denominator.bit_length())
    return [{j: a * (denominator // c[k]) for j, a in c.items() if j < n} for k, c in basis.items()], denominator


def _out_of_reach(targets: list[Image], generators: Matrix, radius: Fraction, bases: object, n: int) -> list[Image]:
    """The targets whose coordinates have an ℓ1 norm above the radius in every listed basis of generators."""
    for basis in items(bases, "bases"):
        chosen = [generators[index(j, "a member of a basis", len(generators))] for j in items(basis, "a basis", n)]
        inverse, denominator = _inverse(chosen)
        top, bottom = radius.numerator * denominator, radius.denominator
        spend(4 * len(targets), bits([radius]))
        targets = [(t, d) for t, d in targets if length(mix((t[k], inverse[k]) for k in t)) * bottom > top * d]
    return targets


def _columns(credal: Credal) -> Matrix:
    return [[row[i] for row in credal.rows] for i in range(credal.body.count)]


def _check_radius(bandit: Bandit, radius: Fraction, evidence: object) -> None:
    """R is the largest, over images w = F(x, θ, v) and operators F(x', θ', ·), of the least norm of a preimage of w.

    That norm is convex and even in w, so it need only be bounded at corners whose absolute hull holds all images.
    """
    attained, listed, hull, preimages = fields(evidence, "the evidence for R", "attained corners hull preimages")
    image, pair, functional = fields(attained, "attained", "image operator functional")
    phi = weights(functional, "functional", bandit.D_W)
    pulled_back = combine(phi, bandit.credal(pair).rows, bandit.body.count)
    require(
        max(map(abs, pulled_back)) <= 1, "radius.attained", "the functional, after the operator, has a norm above 1"
    )
    w = bandit.image(image)
    require(total(phi[k] * w[k] for k in phi) == radius, "radius.attained", "the functional is not R at the image")

    corners = [bandit.image(corner) for corner in items(listed, "corners")]
    known = {tuple(w) for corner in corners for w in (corner, negated(corner))}
    images = {tuple(w) for row in bandit.sets for credal in row for w in _columns(credal) if any(w)}
    inner = [cleared(enumerate(w)) for w in images - known]
    missed = _out_of_reach(inner, corners, Fraction(1), hull, bandit.D_W)
    require(not missed, "radius.complete", "some image is not shown to be in the absolute hull of the corners")

    targets = [cleared(enumerate(corner)) for corner in corners]
    for place, _, credal, bases in bandit.each(preimages, "preimages"):
        with within(place):
            require(items(bases, "bases"), "bandit.onto", "no basis shows that F is onto")
            missed = _out_of_reach(targets, _columns(credal), radius, bases, bandit.D_W)
            require(not missed, "radius.bound", "some corner is given no preimage of norm at most R")


def _check_least_sine(bandit: Bandit, sine: Fraction, evidence: object) -> None:
    pair, attained, covers = fields(evidence, "the evidence for S", "slice attained covers")
    with within("S"):
        check_sine_at_most(bandit.credal(pair), sine, attained)
    for place, _, credal, cover in bandit.each(covers, "covers"):
        with within(place):
            check_sine_at_least(credal, sine, cover)


def gap_pairs(table: Matrix) -> set[tuple[int, int]]:
    """The pairs (θ, θ') of Definition 6.2: θ' promises no less than θ, and its optimal arm is not optimal for θ."""
    spend(10 * len(table) ** 2, max(map(bits, table)))
    best = [max(row) for row in table]
    arms = [row.index(most) for row, most in zip(table, best, strict=True)]
    everyone = range(len(table))
    return {(h, k) for h in everyone for k in everyone if table[h][arms[k]] < best[h] <= best[k]}


def _separated(bandit: Bandit, optimal: list[int], gap: Fraction, value: object) -> Iterator[tuple[int, int]]:
    """The pairs whose credal sets, at one arm, a functional of norm at most 1 keeps apart by the gap."""
    arm, functional, above, below = fields(value, "a separator", "arm functional above below")
    f = bandit.body.short_functional(functional, "gap.bound")
    floors = []
    for side, values in (above, f), (below, negated(f)):
        entries = [items(entry, "a pair [hypothesis, multipliers]", 2) for entry in items(side, "a separator's side")]
        floors.append([(h, bandit.credal([h, arm]).floor(values, multipliers)) for h, multipliers in entries])
    spend(10 * len(above) * len(below), bits([gap, *(floor for side in floors for _, floor in side)]))
    needs = [(k, gap - floor) for k, floor in floors[1] if optimal[k] == arm]
    return ((h, k) for h, floor in floors[0] for k, need in needs if floor >= need)


def _check_gap(bandit: Bandit, table: Matrix, optimal: list[int], claim: object, evidence: object) -> str:
    pairs = gap_pairs(table)
    require(
        (claim == "inf") == (not pairs), "gap.pairs", f"the gap is inf just when no pair qualifies; {len(pairs)} do"
    )
    if not pairs:
        require(evidence is None, "shape", "an infinite gap takes null as its evidence")
        return "The gap is infinite: no pair of hypotheses meets the conditions of Definition 6.2."
    gap = number(claim, "gap")
    attained, separators = fields(evidence, "the evidence for the gap", "attained separators")
    pair, first, second, difference = fields(attained, "attained", "pair first second difference")
    h, k = (index(entry, "a hypothesis", len(table)) for entry in items(pair, "pair", 2))
    require((h, k) in pairs, "gap.attained", "the pair does not meet the conditions of Definition 6.2")
    p = bandit.body.place(bandit.sets[h][optimal[k]].member(first, "gap.attained"))
    q = bandit.body.place(bandit.sets[k][optimal[k]].member(second, "gap.attained"))
    c = weights(difference, "difference", bandit.body.count)
    close = bandit.body.place(c) == [a - b for a, b in zip(p, q, strict=True)] and total(map(abs, c.values())) <= gap
    require(close, "gap.attained", "the two points are not shown to be within the gap of each other")
    apart = {pair for entry in items(separators, "separators") for pair in _separated(bandit, optimal, gap, entry)}
    missed = min(pairs - apart, default=None)
    require(missed is None, "gap.bound", f"no separator keeps the hypotheses {missed} apart by the gap")
    return f"The gap is {text(gap)}: the least distance over the pairs of Definition 6.2 (pairs: {len(pairs)})."


def check_parameters(problem: object, claim: object, evidence: object) -> list[str]:
    bandit = read_bandit(problem)
    keys = "D_Z D_W R S C gap optimal_arms lower_previsions"
    d_z, d_w, r, s, c, gap, arms, previsions = fields(claim, "claim", keys)
    for_previsions, for_r, for_s, for_c, for_gap = fields(evidence, "evidence", "previsions R S C gap")
    for name, said, found in ("D_Z", d_z, bandit.D_Z), ("D_W", d_w, bandit.D_W):
        require(type(said) is int and said == found, "bandit.dimension", f"{name} is {found}, not the value claimed")
    table = _check_previsions(bandit, previsions, for_previsions)
    optimal = [row.index(max(row)) for row in table]
    said = [index(arm, "an optimal arm", len(bandit.rewards)) for arm in items(arms, "optimal_arms")]
    require(said == optimal, "bandit.optimal", "optimal_arms does not list each hypothesis's first best arm")
    _check_range(bandit, number(c, "C"), for_c)
    about_gap = _check_gap(bandit, table, optimal, gap, for_gap)
    _check_radius(bandit, number(r, "R"), for_r)
    _check_least_sine(bandit, number(s, "S"), for_s)
    slope = max(max(piece) - min(piece) for pieces in bandit.rewards for piece in pieces) / 2
    return [
        f"an imprecise bandit on {bandit.body} (arms: {len(bandit.rewards)}, hypotheses: {len(bandit.sets)})",
        "Kosoy's Assumptions 1, 2 and 4 hold: each credal set is a nonempty slice, and each F(x, theta, .) is onto.",
        f"Each reward is convex, with a Lipschitz constant of at most {text(slope)}"
        + (", so Assumption 3 holds." if slope <= 1 else ": Assumption 3 holds for the rewards divided by that."),
        "Each entry of lower_previsions is the least reward over its credal set.",
        f"The optimal arms, with ties going to the lowest index, are {optimal}.",
        f"D_Z = {d_z}, after dropping the directions that F ignores, and D_W = {d_w}.",
        f"R, the largest norm of a hypothesis, is {r}.",
        f"S, the least sine of a credal set, is {s}.",
        f"C, the largest reward minus the smallest, is {c}.",
        about_gap,
    ]
