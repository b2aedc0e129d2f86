"""Linear programs, games and distances. A point shows that a value is reached, and multipliers that none is better."""

from dataclasses import dataclass
from fractions import Fraction

from .algebra import combine, dot, negated, require_distribution, sum_of_products, weigh
from .reading import Vector, Weights, fields, has, items, matrix, number, only, optional, some, text, vector, weights
from .rejection import Rejected, require, spend, within

Range = tuple[Fraction | None, Fraction | None]
ZERO, ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True)
class Region:
    """The points x with each rows[i]·x in ranges[i], and each x[j] in bounds[j]."""

    rows: list[Weights]
    ranges: list[Range]
    bounds: list[Range]

    def member(self, value: object, rule: str, name: str) -> Vector:
        point = vector(value, name, len(self.bounds))
        sides = [weigh(row, point) for row in self.rows]
        for what, values, ranges in ("variable", point, self.bounds), ("row", sides, self.ranges):
            for i, (found, (lower, upper)) in enumerate(zip(values, ranges, strict=True)):
                inside = (lower is None or lower <= found) and (upper is None or found <= upper)
                require(inside, rule, f"{name} puts {what} {i} out of its bounds")
        return point

    def directions(self) -> "Region":
        """The directions along which no point ever leaves the region."""
        ranges, bounds = (
            [(None if lower is None else ZERO, None if upper is None else ZERO) for lower, upper in part]
            for part in (self.ranges, self.bounds)
        )
        return Region(self.rows, ranges, bounds)

    def floor(self, objective: Vector, multipliers: object, rule: str) -> Fraction:
        """A lower bound on objective·x: write it as Σ y[i]·(rows[i]·x) + Σ rest[j]·x[j], and bound each term."""
        y = weights(multipliers, "multipliers", len(self.rows))
        parts = [[(ONE, entry)] for entry in objective]
        for i, weight in y.items():
            for j, entry in self.rows[i].items():
                parts[j].append((-weight, entry))
        terms = [(weight, self.ranges[i], f"row {i}") for i, weight in y.items()]
        terms += [(sum_of_products(part), self.bounds[j], f"variable {j}") for j, part in enumerate(parts)]
        return sum_of_products((weight, _worst_end(weight, ends, rule, name)) for weight, ends, name in terms if weight)

    def is_contradictory(self) -> bool:
        return any(a is not None and b is not None and a > b for a, b in self.ranges + self.bounds)


def _worst_end(weight: Fraction, ends: Range, rule: str, name: str) -> Fraction:
    end = ends[0] if weight > 0 else ends[1]
    if end is None:
        raise Rejected(rule, f"the multipliers need a bound that {name} does not have")
    return end


def _range(value: object, name: str) -> Range:
    lower, upper = items(value, name, 2)
    return optional(number, lower, name), optional(number, upper, name)


def read_program(problem: object) -> tuple[bool, Vector, Fraction, Region]:
    keys = "maximize objective constant rows row_bounds bounds"
    maximize, objective, constant, rows, ranges, bounds = fields(problem, "problem", keys)
    require(type(maximize) is bool, "shape", "maximize must be true or false")
    cost = vector(objective, "objective")
    region = Region(
        [weights(row, f"row {i}", len(cost)) for i, row in enumerate(items(rows, "rows"))],
        [_range(pair, "a row's bounds") for pair in items(ranges, "row_bounds", len(rows))],
        [_range(pair, "a variable's bounds") for pair in items(bounds, "bounds", len(cost))],
    )
    return maximize, cost, number(constant, "constant"), region


def check_program(problem: object, claim: object, evidence: object) -> list[str]:
    maximize, objective, constant, region = read_program(problem)
    sign, cost, best = (-1, negated(objective), "maximum") if maximize else (1, objective, "minimum")
    about = f"a linear program (variables: {len(cost)}, rows: {len(region.rows)})"
    if claim == {"status": "infeasible"}:
        multipliers = only(evidence, "evidence", "multipliers")
        floor = region.floor([ZERO] * len(cost), multipliers, "lp.infeasible")
        require(floor > 0 or region.is_contradictory(), "lp.infeasible", "the multipliers reach no contradiction")
        return [about, "No point satisfies the constraints."]
    if claim == {"status": "unbounded"}:
        point, ray = fields(evidence, "evidence", "point ray")
        region.member(point, "lp.feasible", "the point")
        require(dot(cost, region.directions().member(ray, "lp.ray", "the ray")) < 0, "lp.ray", "the ray gains nothing")
        return [about, f"The constraints can be satisfied, and the objective has no {best}: it is unbounded."]
    status, claimed = fields(claim, "claim", "status value")
    require(status == "optimal", "shape", 'a claim with a value must have the status "optimal"')
    point, multipliers = fields(evidence, "evidence", "point multipliers")
    value = number(claimed, "value")
    found = dot(objective, region.member(point, "lp.feasible", "the point")) + constant
    require(found == value, "lp.attained", f"the point has the value {text(found)}, not the one claimed")
    floor = region.floor(cost, multipliers, "lp.bound")
    require(floor >= sign * (value - constant), "lp.bound", "the multipliers leave room for a better value")
    return [about, f"The {best} of the objective is {text(value)}: a feasible point attains it, and none does better."]


def check_game(problem: object, claim: object, evidence: object) -> list[str]:
    payoff = matrix(only(problem, "problem", "payoff"), "payoff")
    value = number(only(claim, "claim", "value"), "value")
    row, column = fields(evidence, "evidence", "row column")
    m, n = len(payoff), len(payoff[0])
    p, q = weights(row, "row", m), weights(column, "column", n)
    require_distribution(p.values(), "game.row", "the row strategy")
    require_distribution(q.values(), "game.column", "the column strategy")
    require(min(combine(p, payoff, n)) >= value, "game.row", "some column holds the row strategy below the value")
    require(max(weigh(q, line) for line in payoff) <= value, "game.column", "some row gains more than the value")
    return [
        f"a {m} by {n} zero-sum game, in which the row player maximises",
        f"The value is {text(value)}: each player has a mixed strategy that guarantees it.",
    ]


@dataclass(frozen=True)
class Shape:
    """A polyhedron: the points Σ z[k]·images[k], for z in a region."""

    region: Region
    images: list[Vector]
    ambient: int

    def member(self, value: object, name: str) -> Vector:
        z = self.region.member(value, "distance.attained", name)
        return combine(dict(enumerate(z)), self.images, self.ambient)

    def floor(self, functional: Vector, multipliers: object) -> Fraction:
        return self.region.floor([dot(functional, image) for image in self.images], multipliers, "distance.bound")


def _hull(vertices: list[Vector], rays: list[Vector], lines: list[Vector], n: int) -> Shape:
    bounds: list[Range] = [(ZERO, None)] * (len(vertices) + len(rays))
    bounds += [(None, None)] * len(lines)
    region = Region([dict.fromkeys(range(len(vertices)), ONE)], [(ONE, ONE)], bounds)
    return Shape(region, vertices + rays + lines, n)


def _intersection(inequalities: list[Vector], equations: list[Vector], n: int) -> Shape:
    spend(8 * n * n)
    ranges: list[Range] = [(-row[0], None) for row in inequalities]
    ranges += [(-row[0], -row[0]) for row in equations]
    region = Region([dict(enumerate(row[1:])) for row in inequalities + equations], ranges, [(None, None)] * n)
    return Shape(region, [[ONE if i == j else ZERO for j in range(n)] for i in range(n)], n)


def _polyhedron(value: object, name: str, n: int) -> Shape:
    if has(value, "vertices"):
        vertices, rays, lines = (matrix(part, name, n) for part in fields(value, name, "vertices rays lines"))
        return _hull(vertices, rays, lines, n)
    inequalities, equations = (matrix(part, name, n + 1) for part in fields(value, name, "inequalities equations"))
    return _intersection(inequalities, equations, n)


def read_shapes(problem: object) -> tuple[Shape, Shape, Shape]:
    """The two sets, and the unit ball of the norm."""
    a, b, norm = fields(problem, "problem", "a b norm")
    form = "vertices" if has(norm, "vertices") else "functionals"
    rows = some(matrix(only(norm, "norm", form), "norm"), "norm")
    rows, n = rows + [negated(row) for row in rows], len(rows[0])
    ball = _hull(rows, [], [], n) if form == "vertices" else _intersection([[ONE, *row] for row in rows], [], n)
    return _polyhedron(a, "a", n), _polyhedron(b, "b", n), ball


def check_distance(problem: object, claim: object, evidence: object) -> list[str]:
    """If f ≥ −1 on the symmetric unit ball, then ‖p − q‖ ≥ f(p) − f(q) ≥ min of f on a, plus min of −f on b."""
    shapes = read_shapes(problem)
    distance = number(only(claim, "claim", "distance"), "distance")
    functional, *sides = fields(evidence, "evidence", "functional a b ball")
    f = vector(functional, "functional", shapes[0].ambient)
    points, floors = [], []
    for name, shape, side, objective in zip(("a", "b", "ball"), shapes, sides, (f, negated(f), f), strict=True):
        point, multipliers = fields(side, name, "point multipliers")
        with within(name):
            points.append(shape.member(point, "the point"))
            floors.append(shape.floor(objective, multipliers))
    reached = distance >= 0 and all(p - q == distance * u for p, q, u in zip(*points, strict=True))
    require(reached, "distance.attained", "the two points do not differ by the distance times the ball's point")
    require(floors[2] >= -1, "distance.bound", "the functional is not shown to have a norm of at most 1")
    require(floors[0] + floors[1] >= distance, "distance.bound", "the functional separates the sets by too little")
    return [
        f"two polyhedra and a polyhedral norm in dimension {len(f)}",
        f"The distance is {text(distance)}: two points attain it, and no two are closer.",
    ]
