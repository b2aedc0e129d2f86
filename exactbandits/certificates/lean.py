"""Lean 4 files: each result is a theorem about every ordered field, with the constraints written out.

A proof repeats the constraints as data, and Lean's kernel evaluates a check on them that linear.lean proves sound.
Unlike a search tactic, that takes time in proportion to the size of the program.
"""

import textwrap
from collections.abc import Iterator, Sequence
from fractions import Fraction
from importlib.resources import files

from exactbandits.arithmetic.matrices import ONE, ZERO, dot
from exactbandits.arithmetic.numbers import Matrix, rational_text
from exactbandits.certificates.statements import Choices, Constraint, Form, PolicyIndices, Results, Statement
from exactbandits.lp.program import LinearProgram
from exactbandits.lp.solution import Solution

_PRELUDE = """\
set_option maxRecDepth 1000000
set_option maxHeartbeats 0
set_option linter.unusedVariables false
"""

_INDICES = """\
/-- For each arm, the probabilities that the policies give it, combined by `pick`. -/
def byArm (pick : Rat → Rat → Rat) : List Rat := policies.tail.foldl (List.zipWith pick) policies.head!

def S : Rat := (byArm max).sum
def S_star : Rat := (List.zipWith (· - ·) (byArm max) (byArm min)).sum
def TV : Rat := S - 1

theorem policies_are_distributions :
    ∀ p ∈ policies, p.length = policies.head!.length ∧ p.sum = 1 ∧ ∀ x ∈ p, 0 ≤ x := by decide +kernel"""

_CHOICES = """\
def hypotheses : List Nat := List.range lowerPrevisions.length
def lower (h x : Nat) : Rat := lowerPrevisions[h]![x]!
def best (h : Nat) : Rat := lowerPrevisions[h]!.foldl max (lower h 0)

/-- Ties go to the lowest index. -/
def optimalArm (h : Nat) : Nat := lowerPrevisions[h]!.idxOf (best h)

/-- The pairs of Kosoy's Definition 6.2. The gap is their least distance: see gap_h_k for each (h, k). -/
def gapPairs : List (Nat × Nat) :=
  hypotheses.flatMap fun h => (hypotheses.filter fun k => best h ≤ best k ∧ lower h (optimalArm k) < best h).map (h, ·)
"""

_TRIVIAL = Constraint(Form({}), Form({}), -1, -1)


def to_lean(results: Results) -> str:
    header = f"/-\n{textwrap.fill(results.scope, 116)}\n\nCheck it with `lean FILE`: silence means proved.\n-/\n"
    parts = [header + _PRELUDE]
    if results.statements:
        parts += [(files(__package__) / "linear.lean").read_text(encoding="utf-8"), "/-! ## Results -/\n"]
    parts += ["\n\n".join(_theorems(statement)) + "\n" for statement in results.statements]
    if results.evaluated:
        parts.append("\n".join(_evaluations(results.evaluated)) + "\n")
    return "\n".join(parts)


def _evaluations(facts: PolicyIndices | Choices) -> Iterator[str]:
    if isinstance(facts, PolicyIndices):
        yield from (_table("policies", facts.policies), _INDICES)
        for name, value in facts.claimed.items():
            yield f"theorem {name}_value : {name} = {rational_text(value)} := by decide +kernel"
    else:
        yield "/-- Row h, column x is the value that prevision_h_x proves. -/"
        yield from (_table("lowerPrevisions", facts.previsions), _CHOICES)
        yield f"theorem optimal_arms : hypotheses.map optimalArm = {list(facts.optimal_arms)} := by decide +kernel"
        yield f"theorem gap_pairs : gapPairs = {list(facts.pairs)} := by decide +kernel"


def _table(name: str, rows: Matrix) -> str:
    lines = ",\n".join(f"  [{', '.join(map(rational_text, row))}]" for row in rows)
    return f"def {name} : List (List Rat) := [\n{lines}]\n"


def _theorems(statement: Statement) -> Iterator[str]:
    program, names = statement.program, statement.variables
    listed, solution = list(statement.constraints()) or [_TRIVIAL], program.solve()
    yield f"/-! {statement.about}\n{statement.summary} -/\nnamespace {statement.name}"
    yield f"def Feasible {_binders(names)} : Prop :=\n  " + " ∧\n  ".join(_relation(c, names) for c in listed)
    yield f"def objective {_binders(names)} : K := {_text(statement.objective, names)}"
    atoms = [f"(.{'le' if c.side else 'eq'} {_data(c.left)} {_data(c.right)})" for c in listed]
    yield "noncomputable def data : Linear.Formula := " + "".join(f".and {atom} <| " for atom in atoms[:-1]) + atoms[-1]
    if statement.status != "unbounded":
        yield _follows(statement, _multipliers(program, solution, listed))
    if statement.attained and statement.status != "infeasible":
        yield _along(statement, solution)
    yield f"end {statement.name}"


def _binders(names: Sequence[str]) -> str:
    return "(K : Type) [OrderedField K]" + (f" ({' '.join(names)} : K)" if names else "")


def _theorem(name: str, names: Sequence[str], claim: str, proof: str) -> str:
    return (
        f"theorem {name} : ∀ {_binders(names)},\n    {claim} :=\n"
        f"  Linear.restated (fun {_binders(names)} =>\n    {proof}) (by eq_refl)"
    )


def _follows(statement: Statement, multipliers: Sequence[Fraction]) -> str:
    """The theorem that no point does better than the value, or that no point is feasible."""
    names = statement.variables
    at = " ".join(["K", *names])

    def proof(smaller: Form, larger: Form) -> str:
        return (
            f"Linear.follows (K := K) (fun i => {_lookup(names or ['0'])}) data {_data(smaller)} {_data(larger)} "
            f"{len(names).bit_length()} [{', '.join(map(_number, multipliers))}] (by decide +kernel)"
        )

    if statement.value is None:
        contradiction = f"Linear.not_one_le_zero (K := K) ({proof(Form({}, ONE), Form({}))})"
        return _theorem("infeasible", names, f"¬Feasible {at}", contradiction)
    bound, order = Form({}, statement.value), -1 if statement.program.maximize else 1
    claim = " ≤ ".join([_text(bound, names), f"objective {at}"][::order])
    return _theorem("bound", names, f"Feasible {at} → {claim}", proof(*[bound, statement.objective][::order]))


def _along(statement: Statement, solution: Solution) -> str:
    """The theorem that a point attains the value, or that a half line of feasible points improves without end."""
    line, value = statement.half_line(solution)
    at = " ".join(["K", *(f"({_text(x, 't')})" for x in line)])
    claim = f"Feasible {at} ∧\n    objective {at} = {_text(value, 't')}"
    target = Form({len(line): slope for slope in value.terms.values()}, value.constant)  # t follows the variables
    data = f"(data.and (.eq {_data(statement.objective)} {_data(target)}))"
    data += f" (fun i => {_lookup([*map(_data, line), '(.var 0)'])})"
    if statement.value is None:
        return _theorem("unbounded", "t", f"0 ≤ t →\n    {claim}", f"Linear.along t {data} 1 (by decide +kernel)")
    return _theorem("attained", [], claim, f"Linear.along (0 : K) {data} 0 (by decide +kernel) (Std.le_refl 0)")


def _multipliers(program: LinearProgram, solution: Solution, listed: Sequence[Constraint]) -> list[Fraction]:
    """A weight for each slack: one for an inequality, and two, for its two directions, for an equation."""
    sign, optimal = -1 if program.maximize else 1, solution.status == "optimal"
    on_rows = [sign * y for y in solution.duals] if optimal else list(solution.farkas)
    on_bounds = [sign * c if optimal else ZERO for c in program.objective]
    for y, row in zip(on_rows, program.sparse_rows, strict=True):
        for j, entry in row.items() if y else ():
            on_bounds[j] -= y * entry
    signed = [*on_bounds, *on_rows, ZERO]
    crossed = [j for j, (a, b) in enumerate(program.bounds) if a is not None and b is not None and a > b]
    weights, constants = [], []
    for c in listed:
        for side in [c.side] if c.side else [-1, 1]:
            weights.append(Fraction(c.source == crossed[0]) if crossed else max(side * signed[c.source], ZERO))
            constants.append((c.right.constant - c.left.constant) * (1 if c.side else -side))
    return weights if optimal else [y / -dot(weights, constants) for y in weights]


def _lookup(values: Sequence[str], start: int = 0) -> str:
    """The entry at position i, found by bisection."""
    if len(values) == 1:
        return values[0]
    half = len(values) // 2
    return f"(cond (Nat.blt i {start + half}) {_lookup(values[:half], start)} {_lookup(values[half:], start + half)})"


def _relation(constraint: Constraint, names: Sequence[str]) -> str:
    left, right = _text(constraint.left, names), _text(constraint.right, names)
    if not any([*constraint.left.terms.values(), *constraint.right.terms.values()]):
        left = f"({left} : K)"  # without a variable, Lean would read the numbers as integers
    return f"{left} {'≤' if constraint.side else '='} {right}"


def _text(form: Form, names: Sequence[str]) -> str:
    """A form as people write it. `_data` gives the same syntax tree, which Lean compares with this."""
    written: list[str] = []
    for coefficient, j in form.parts():
        size = rational_text(abs(coefficient))
        term = size if j is None else names[j] if size == "1" else f"{size} * {names[j]}"
        if written:
            written.append(f"- {term}" if coefficient < 0 else f"+ {term}")
        else:
            written.append(term if coefficient >= 0 else f"-{term}" if term.isalnum() else f"-({term})")
    return " ".join(written)


def _data(form: Form) -> str:
    terms: list[str] = []
    operations = []
    for coefficient, j in form.parts():
        size = _number(abs(coefficient))
        term = (
            f"(.num {size})" if j is None else f"(.var {j})" if abs(coefficient) == 1 else f"(.mul {size} (.var {j}))"
        )
        if terms:
            operations.append("(.sub " if coefficient < 0 else "(.add ")
            terms.append(f" {term})")
        else:
            terms.append(f"(.neg {term})" if coefficient < 0 else term)
    return "".join([*reversed(operations), *terms])


def _number(value: Fraction) -> str:
    return f"(.{'nat' if value.denominator == 1 else 'ratio'} {rational_text(value).replace('/', ' ')})"
