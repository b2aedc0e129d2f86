"""What an export says, in a form that suits any prover: facts about linear programs with named variables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exactbandits.arithmetic.matrices import ONE, ZERO, dot
from exactbandits.arithmetic.numbers import Matrix, rational_text
from exactbandits.lp.program import LinearProgram
from exactbandits.lp.solution import Solution

Terms: TypeAlias = Mapping[int, Fraction]


@dataclass(frozen=True)
class Form:
    """Σ terms[j]·(variable j) + constant."""

    terms: Terms
    constant: Fraction = ZERO

    def parts(self) -> list[tuple[Fraction, int | None]]:
        """The nonzero coefficients with their variables, then the constant. There is always one."""
        parts: list[tuple[Fraction, int | None]] = [(entry, j) for j, entry in self.terms.items() if entry]
        return [*parts, (self.constant, None)] if self.constant or not parts else parts


@dataclass(frozen=True)
class Constraint:
    """left ≤ right, or left = right. It is one `side` (1 lower, −1 upper, 0 both) of the row or bound at `source`."""

    left: Form
    right: Form
    side: int
    source: int


@dataclass(frozen=True)
class Statement:
    """No feasible point does better than `value`, and one attains it if `attained`. Without a value, see `status`."""

    name: str
    about: str
    variables: Sequence[str]
    program: LinearProgram
    value: Fraction | None
    attained: bool = True
    status: str = "optimal"

    @property
    def objective(self) -> Form:
        return Form(dict(enumerate(self.program.objective)), self.program.constant)

    @property
    def summary(self) -> str:
        """What is proved about the program, in words."""
        if self.value is None:
            return "No point is feasible." if self.status == "infeasible" else "The objective is unbounded."
        bound = f"at {'most' if self.program.maximize else 'least'} {rational_text(self.value)}"
        return f"Every feasible point has an objective of {bound}" + (", and one attains it." if self.attained else ".")

    def constraints(self) -> Iterator[Constraint]:
        """The variables' bounds, then the rows; `source` counts them in that order."""
        units = [{j: ONE} for j in range(len(self.program.bounds))]
        lines = zip([*units, *self.program.sparse_rows], self.program.bounds + self.program.row_bounds, strict=True)
        for source, (terms, (lower, upper)) in enumerate(lines):
            for side, end in [(0, lower)] if lower == upper else [(1, lower), (-1, upper)]:
                if end is not None:
                    row, bound = _balanced(terms, end)
                    yield Constraint(bound, row, side, source) if side == 1 else Constraint(row, bound, side, source)

    def half_line(self, solution: Solution) -> tuple[list[Form], Form]:
        """Feasible points and their objective, as forms in one variable t ≥ 0. An optimum does not move with t."""
        program = self.program
        if self.value is not None:
            return [Form({}, x) for x in solution.point], Form({}, self.value)
        start, slope = dot(program.objective, solution.point), dot(program.objective, solution.ray)
        line = [Form({0: d / abs(slope)}, x) for x, d in zip(solution.point, solution.ray, strict=True)]
        return line, Form({0: slope / abs(slope)}, start + program.constant)


def _balanced(terms: Terms, end: Fraction) -> tuple[Form, Form]:
    """Write a row and its bound as two sides. Where the bound is 0, the negative terms move across to it."""
    if end or len(terms) < 2:
        return Form(terms), Form({}, end)
    return Form({j: a for j, a in terms.items() if a > 0}), Form({j: -a for j, a in terms.items() if a < 0})


@dataclass(frozen=True)
class PolicyIndices:
    policies: Matrix
    claimed: Mapping[str, Fraction]


@dataclass(frozen=True)
class Choices:
    """What follows from a bandit's lower previsions: its optimal arms, and the pairs that Definition 6.2 compares."""

    previsions: Matrix
    optimal_arms: Sequence[int]
    pairs: Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Results:
    covered: str
    statements: Sequence[Statement] = ()
    evaluated: PolicyIndices | Choices | None = None
    omitted: str = ""

    @property
    def scope(self) -> str:
        omitted = f" It does not cover {self.omitted}: for that, run the checker on the certificate."
        return f"This file proves {self.covered}." + (omitted if self.omitted else "")
