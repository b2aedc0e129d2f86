"""Restate each kind of certificate as linear programs, built from its problem alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from exactbandits.arithmetic.errors import Unsupported, require_within
from exactbandits.arithmetic.matrices import ONE, ZERO, unit
from exactbandits.arithmetic.numbers import matrix, rational
from exactbandits.certificates.statements import Choices, PolicyIndices, Results, Statement, Terms
from exactbandits.checker import bandits, credal, programs
from exactbandits.lp.program import Interval, LinearProgram

MAX_PROGRAMS = 20_000


@dataclass
class _Builder:
    variables: list[str] = field(default_factory=list)
    bounds: list[Interval] = field(default_factory=list)
    rows: list[Terms] = field(default_factory=list)
    ranges: list[Interval] = field(default_factory=list)

    def family(self, letter: str, bounds: Sequence[Interval]) -> range:
        self.variables += [f"{letter}{i}" for i in range(len(bounds))]
        self.bounds += bounds
        return range(len(self.bounds) - len(bounds), len(self.bounds))

    def level(self) -> int:
        """Add the free variable t."""
        self.variables.append("t")
        self.bounds.append((None, None))
        return len(self.bounds) - 1

    def row(self, terms: Terms, lower: Fraction | None, upper: Fraction | None) -> None:
        self.rows.append(terms)
        self.ranges.append((lower, upper))

    def distribution(self, letter: str, count: int, equations: Sequence[Sequence[Fraction]] = ()) -> range:
        weights = self.family(letter, [(ZERO, None)] * count)
        self.row(dict.fromkeys(weights, ONE), ONE, ONE)
        for equation in equations:
            self.row(_on(weights, equation), ZERO, ZERO)
        return weights

    def optimising(self, objective: Terms, maximize: bool = False) -> tuple[list[str], LinearProgram]:
        costs = [objective.get(j, ZERO) for j in range(len(self.bounds))]
        return self.variables, LinearProgram.from_ranges(costs, self.rows, self.ranges, self.bounds, maximize)


def _on(variables: range, coefficients: Sequence[Fraction], sign: int = 1) -> dict[int, Fraction]:
    return {j: sign * coefficient for j, coefficient in zip(variables, coefficients, strict=True)}


def _program(problem: Any, claim: Any) -> Results:
    maximize, objective, constant, region = programs.read_program(problem)
    program = LinearProgram.from_ranges(objective, region.rows, region.ranges, region.bounds, maximize, constant)
    names, value = [f"x{j}" for j in range(len(objective))], claim.get("value")
    about = f"The linear program, with its variables in order. It is {claim['status']}."
    statement = Statement("program", about, names, program, value and rational(value), status=claim["status"])
    return Results("the linear program's " + ("optimal value" if value else "status"), [statement])


def _game(problem: Any, claim: Any) -> Results:
    payoff, statements = matrix(problem["payoff"]), []
    for player, lines, ends, about in (
        ("row", list(zip(*payoff, strict=True)), (ZERO, None), "gains at least t against every column"),
        ("column", list(payoff), (None, ZERO), "loses at most t against every row"),
    ):
        builder = _Builder()
        strategy, t = builder.distribution("p", len(lines[0])), builder.level()
        for line in lines:
            builder.row(_on(strategy, line) | {t: -ONE}, *ends)
        program = builder.optimising({t: ONE}, maximize=player == "row")
        about = f"The {player} player's mixed strategy p {about}."
        statements.append(Statement(f"{player}_player", about, *program, rational(claim["value"])))
    return Results("the value of the game, for both players", statements)


def _distance(problem: Any, claim: Any) -> Results:
    shapes, builder = programs.read_shapes(problem), _Builder()
    families = [builder.family(letter, shape.region.bounds) for letter, shape in zip("abd", shapes, strict=True)]
    t = builder.level()
    builder.bounds[t] = ZERO, None
    for shape, family in zip(shapes, families, strict=True):
        for row, (lower, upper) in zip(shape.region.rows, shape.region.ranges, strict=True):
            terms = {family[j]: entry for j, entry in row.items()}
            if shape is shapes[2] and lower is not None:
                builder.row(terms | {t: -lower}, ZERO, None if upper is None else ZERO)
            else:
                builder.row(terms, lower, upper)
    for k in range(shapes[0].ambient):
        a, b, d = ([image[k] for image in shape.images] for shape in shapes)
        builder.row(_on(families[0], a) | _on(families[1], b, -1) | _on(families[2], d, -1), ZERO, ZERO)
    about = (
        "A point a of the first set and a point b of the second differ by a vector d of norm at most t. "
        "Where a set or the unit ball is given by generators, the variables are weights on those."
    )
    program = builder.optimising({t: ONE})
    return Results("the distance", [Statement("distance", about, *program, rational(claim["distance"]))])


def _least_reward(name: str, where: str, within: credal.Credal, pieces: list[list[Fraction]], value: Any) -> Statement:
    builder = _Builder()
    weights = builder.distribution("w", within.body.count, within.rows)
    about = f"The weights w on the listed outcomes give a point of {where}."
    if len(pieces) == 1:
        objective, about = _on(weights, pieces[0]), f"{about} The objective is its reward."
    else:
        t = builder.level()
        for piece in pieces:
            builder.row(_on(weights, piece) | {t: -ONE}, None, ZERO)
        objective, about = {t: ONE}, f"{about} Its reward is at most t."
    return Statement(name, about, *builder.optimising(objective), rational(value))


def _prevision(problem: Any, claim: Any) -> Results:
    within = credal.read_credal(problem["outcomes"], problem["equations"])
    pieces = credal.read_reward(problem["reward"], within.body)
    statement = _least_reward("prevision", "the credal set", within, pieces, claim["lower_prevision"])
    return Results("the lower prevision", [statement])


def _indices(problem: Any, claim: Any) -> Results:
    claimed = {name: rational(claim[name]) for name in ("S", "S_star", "TV")}
    return Results("S, S* and TV", evaluated=PolicyIndices(matrix(problem["policies"]), claimed), omitted="D*")


def _gap(bandit: bandits.Bandit, h: int, k: int, arm: int, gap: Fraction, attained: bool) -> Statement:
    builder, body = _Builder(), bandit.body
    u, v = (builder.distribution(w, body.count, bandit.sets[i][arm].rows) for w, i in (("u", h), ("v", k)))
    plus, minus = (builder.family(letter, [(ZERO, None)] * body.count) for letter in "pn")
    for axis in range(body.ambient):
        line = body.values(list(unit(body.ambient, axis)))
        builder.row(_on(u, line) | _on(v, line, -1) | _on(plus, line, -1) | _on(minus, line), ZERO, ZERO)
    about = (
        f"At arm {arm}, the weights u give a point of hypothesis {h}'s credal set, and v one of hypothesis {k}'s. "
        "The weights p - n give their difference, so the least objective is the distance between the sets."
    )
    return Statement(f"gap_{h}_{k}", about, *builder.optimising(dict.fromkeys([*plus, *minus], ONE)), gap, attained)


def _parameters(problem: Any, claim: Any, evidence: Any) -> Results:
    bandit, table, arms = bandits.read_bandit(problem), matrix(claim["lower_previsions"]), claim["optimal_arms"]
    pairs = sorted(bandits.gap_pairs([list(row) for row in table]))
    require_within("the number of programs to export", len(table) * len(table[0]) + len(pairs), MAX_PROGRAMS)
    statements = [
        _least_reward(f"prevision_{h}_{x}", f"hypothesis {h}'s credal set at arm {x}", within, bandit.rewards[x], value)
        for h, row in enumerate(bandit.sets)
        for x, (within, value) in enumerate(zip(row, table[h], strict=True))
    ]
    for h, k in pairs:
        attained = [h, k] == evidence["gap"]["attained"]["pair"]
        statements.append(_gap(bandit, h, k, arms[k], rational(claim["gap"]), attained))
    covered = "the lower previsions, the optimal arms and the gap" + ("" if pairs else ", which is infinite")
    return Results(covered, statements, Choices(table, arms, pairs), "D_Z, D_W, R, S, C or that F is onto")


def results(certificate: Mapping[str, Any]) -> Results:
    """Restate a well-formed certificate. The checker's readers need a budget of steps to be open."""
    kind, problem, claim = certificate["kind"], certificate["problem"], certificate["claim"]
    if kind == "sine":
        raise Unsupported("an export cannot cover a sine: check this certificate with `exactbandits verify`")
    if kind == "parameters":
        return _parameters(problem, claim, certificate["evidence"])
    restate = {"lp": _program, "game": _game, "distance": _distance, "prevision": _prevision, "indices": _indices}
    return restate[kind](problem, claim)
