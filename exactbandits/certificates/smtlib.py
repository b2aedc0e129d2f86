"""SMT-LIB files: each result is a named formula, and the one query asks whether any of them can be false."""

import textwrap
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from exactbandits.arithmetic.numbers import rational_text
from exactbandits.certificates.statements import Choices, Form, PolicyIndices, Results, Statement

_EXTREMES = [
    "(define-fun larger ((a Real) (b Real)) Real (ite (< a b) b a))",
    "(define-fun smaller ((a Real) (b Real)) Real (ite (< a b) a b))",
]

Section: TypeAlias = tuple[list[str], dict[str, str]]  # definitions, and the theorems by name


def to_smtlib(results: Results) -> str:
    sections = [_program(statement) for statement in results.statements]
    if isinstance(results.evaluated, PolicyIndices):
        sections.append(_indices(results.evaluated))
    if isinstance(results.evaluated, Choices):
        sections.append(_choices(results.evaluated))
    lines = [_comment(results.scope), _comment("The answer unsat means that every result is proved.")]
    lines.append("(set-logic QF_LRA)")
    for definitions, theorems in sections:
        lines += ["", *definitions, *(f"(define-fun {name} () Bool {claim})" for name, claim in theorems.items())]
    everything = _all([name for _, theorems in sections for name in theorems])
    return "\n".join([*lines, "", f"(assert (not {everything}))", "(check-sat)", ""])


def _program(statement: Statement) -> Section:
    name, names = statement.name, statement.variables
    binders = " ".join(f"({variable} Real)" for variable in names)
    written = [
        f"({'<=' if c.side else '='} {_form(c.left, names)} {_form(c.right, names)})" for c in statement.constraints()
    ]
    arbitrary = [f"{name}.{variable}" for variable in (["t"] if statement.status == "unbounded" else names)]
    definitions = [
        _comment(f"{statement.about} {statement.summary}"),
        f"(define-fun {name}.feasible ({binders}) Bool {_all(written)})",
        f"(define-fun {name}.objective ({binders}) Real {_form(statement.objective, names)})",
        *(f"(declare-const {variable} Real)" for variable in arbitrary),
    ]
    return definitions, dict(_theorems(statement, arbitrary))


def _theorems(statement: Statement, arbitrary: Sequence[str]) -> Iterator[tuple[str, str]]:
    name, feasible = statement.name, _call(f"{statement.name}.feasible", arbitrary)
    if statement.status == "infeasible":
        yield f"{name}.infeasible", f"(not {feasible})"
        return
    if statement.value is not None:
        relation, objective = "<=" if statement.program.maximize else ">=", _call(f"{name}.objective", arbitrary)
        yield f"{name}.bound", f"(=> {feasible} ({relation} {objective} {_number(statement.value)}))"
    if statement.attained:
        line, value = statement.half_line(statement.program.solve())
        point = [_form(x, arbitrary) for x in line]
        reached = f"(= {_call(f'{name}.objective', point)} {_form(value, arbitrary)})"
        claim = _all([_call(f"{name}.feasible", point), reached])
        if statement.value is None:
            yield f"{name}.unbounded", f"(=> (>= {arbitrary[0]} 0) {claim})"
        else:
            yield f"{name}.attained", claim


def _indices(facts: PolicyIndices) -> Section:
    definitions, arms = list(_EXTREMES), range(len(facts.policies[0]))
    for j, column in enumerate(zip(*facts.policies, strict=True)):
        for name, pick in ("most", "larger"), ("least", "smaller"):
            definitions.append(f"(define-fun {name}_{j} () Real {_fold(pick, list(map(_number, column)))})")
    definitions += [
        f"(define-fun S () Real {_sum([f'most_{j}' for j in arms])})",
        f"(define-fun S_star () Real {_sum([f'(- most_{j} least_{j})' for j in arms])})",
        "(define-fun TV () Real (- S 1))",
    ]
    return definitions, {f"{name}.value": f"(= {name} {_number(value)})" for name, value in facts.claimed.items()}


def _choices(facts: Choices) -> Section:
    definitions = [_comment("lower_h_x is the value that prevision_h_x proves. Ties go to the lowest arm.")]
    optimal, arms, pairs = [], facts.optimal_arms, set(facts.pairs)
    for h, row in enumerate(facts.previsions):
        definitions += [f"(define-fun lower_{h}_{x} () Real {_number(value)})" for x, value in enumerate(row)]
        definitions.append(f"(define-fun best_{h} () Real lower_{h}_{arms[h]})")
        optimal += [f"({'<' if x < arms[h] else '<='} lower_{h}_{x} best_{h})" for x in range(len(row))]
    definitions.append(_comment("gap_pairs: the pairs of Kosoy's Definition 6.2 are the h, k that have a gap_h_k."))
    qualifying = [
        f"(= (and (<= best_{h} best_{k}) (< lower_{h}_{arm} best_{h})) {'true' if (h, k) in pairs else 'false'})"
        for h in range(len(arms))
        for k, arm in enumerate(arms)
    ]
    return definitions, {"optimal_arms": _all(optimal), "gap_pairs": _all(qualifying)}


def _comment(text: str) -> str:
    return textwrap.indent(textwrap.fill(text, 116), "; ")


def _call(function: str, arguments: Sequence[str]) -> str:
    return f"({function} {' '.join(arguments)})" if arguments else function


def _fold(function: str, values: Sequence[str]) -> str:
    half = len(values) // 2
    return _call(function, [_fold(function, values[:half]), _fold(function, values[half:])]) if half else values[0]


def _all(formulas: Sequence[str]) -> str:
    return "(and\n  " + "\n  ".join(formulas) + ")" if len(formulas) > 1 else formulas[0] if formulas else "true"


def _sum(terms: Sequence[str]) -> str:
    return _call("+", terms) if len(terms) > 1 else terms[0]


def _form(form: Form, names: Sequence[str]) -> str:
    return _sum(
        [_number(a) if j is None else names[j] if a == 1 else f"(* {_number(a)} {names[j]})" for a, j in form.parts()]
    )


def _number(value: Fraction) -> str:
    top = rational_text(value.numerator) if value >= 0 else f"(- {rational_text(-value.numerator)})"
    return top if value.denominator == 1 else f"(/ {top} {rational_text(value.denominator)})"
