"""Certificates of true results are accepted, and no change to one gets a false claim accepted."""

import copy
import json
import random
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, Unsupported
from exactbandits.certificates.certify import certify
from exactbandits.certificates.credal import certify_prevision
from exactbandits.certificates.programs import certify_distance, certify_game
from exactbandits.checker.verdict import verify
from exactbandits.experts.policies import PolicySet
from exactbandits.formats.instances import bandit_from_json, read_bandit, read_slice, slice_from_json
from exactbandits.formats.mps import read_mps
from exactbandits.formats.policies import read_policies
from exactbandits.formats.results import to_json
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.trees import game_bandit
from exactbandits.lp.program import LinearProgram
from exactbandits.testing.strategies.credal import bandits, norms, rewards, slices
from exactbandits.testing.strategies.geometry import flats, points, polyhedra, subspaces
from exactbandits.testing.strategies.policies import policy_sets
from exactbandits.testing.strategies.programs import linear_programs, payoff_matrices

HERE = Path(__file__).parent
READERS = {"indices": read_policies, "sine": read_slice, "parameters": read_bandit, "lp": read_mps}
CASES = [
    case
    for case in json.loads((HERE.parent / "cases" / "cases.json").read_text())
    if case["group"] in ("exact", "peers") and case["args"][0] in READERS
]
STORED = {path.stem: json.loads(path.read_text()) for path in sorted((HERE / "valid").glob("*.json"))}
every_stored = pytest.mark.parametrize("name", STORED)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["args"][1])
def test_reference_cases_are_certified(case, request):
    command, (folder, file) = case["args"][0], case["args"][1].split("/")
    path = request.getfixturevalue("cases" if folder == "inputs" else "third_party") / file
    certificate = json.loads(json.dumps(certify(READERS[command](path))))
    assert verify(certificate)
    for key, expected in case["expect"].items():
        found = certificate["claim"][key]
        if isinstance(expected, dict):
            assert Fraction(found["lower"]) <= Fraction(expected["near"]) <= Fraction(found["upper"])
        else:
            assert found == expected


@st.composite
def distance_certificates(draw):
    size = draw(st.integers(1, 3))
    a, b = (draw(points(size) | subspaces(size) | flats(size) | polyhedra(size)) for _ in "ab")
    assume(not getattr(a, "is_empty", False) and not getattr(b, "is_empty", False))
    return certify_distance(a, b, draw(norms(size)))


GENERATED = {
    "lp": linear_programs().map(certify),
    "game": payoff_matrices().map(certify_game),
    "distance": distance_certificates(),
    "prevision": slices().flatmap(lambda s: rewards(s.outcomes).map(lambda reward: certify_prevision(s, reward))),
    "indices": policy_sets().map(certify),
    "sine": slices().map(certify),
    "parameters": bandits().map(certify),
}


def places(value, path=()):
    yield path, value
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield from places(child, (*path, key))


DROP = object()


def changed(certificate, path, value):
    if not path:
        return value
    result = copy.copy(certificate)
    if len(path) == 1 and value is DROP:
        del result[path[0]]
    else:
        result[path[0]] = value if len(path) == 1 else changed(certificate[path[0]], path[1:], value)
    return result


def false_claims(certificate):
    for path, value in places(certificate["claim"], ("claim",)):
        if path[-1] in ("lower", "upper"):
            others = [certificate["claim"]["D_star"]["upper" if path[-1] == "lower" else "lower"]]
        elif isinstance(value, dict):
            others = [value | {"lipschitz": "1"}]
        elif isinstance(value, list):
            others = [value + value[:1]]
        elif isinstance(value, int):
            others = [value - 1, value + 1, str(value), float(value), bool(value)]
        elif path[-1] == "status":
            others = {"optimal", "infeasible", "unbounded"} - {value}
        elif value in (None, "inf"):
            others = ["1"]
        else:
            others = ["inf", *(str(Fraction(value) + Fraction(sign, 10**30)) for sign in (-1, 1))]
        yield from (changed(certificate, path, other) for other in [*others, DROP])


@pytest.mark.parametrize("kind", GENERATED)
@given(data=st.data())
def test_true_claims_pass_and_changed_ones_fail(kind, data):
    certificate = data.draw(GENERATED[kind])
    assert verify(json.loads(json.dumps(certificate)))
    forged = list(false_claims(certificate))
    assert not any(map(verify, data.draw(st.randoms()).sample(forged, min(len(forged), 12))))


@every_stored
def test_every_change_to_a_claim_fails(name):
    assert not any(map(verify, false_claims(STORED[name])))


def some_places(certificate, part, count):
    found = list(places(certificate[part], (part,)))
    return random.Random(0).sample(found, min(len(found), count))


@every_stored
def test_dropping_evidence_never_rescues_a_false_claim(name):
    rng, forged = random.Random(0), list(false_claims(STORED[name]))
    for path, value in some_places(STORED[name], "evidence", 100):
        for emptied in DROP, type(value)():
            assert not verify(changed(rng.choice(forged), path, emptied))


@pytest.mark.parametrize("name", ["sine", "sine-polytope", "parameters", "parameters-lines"])
def test_each_list_of_evidence_is_needed(name):
    for path, value in places(STORED[name]["evidence"], ("evidence",)):
        if isinstance(value, list) and value:
            assert not verify(changed(STORED[name], path, [])), path


@every_stored
def test_junk_anywhere_gets_a_verdict_and_not_a_crash(name):
    junk = [
        DROP,
        None,
        True,
        -1,
        0,
        10**17,
        0.5,
        "",
        "0",
        "-1",
        "x",
        [],
        [[]],
        [0],
        ["0"],
        {},
        {"0": "-1"},
        {"max": []},
    ]
    rng = random.Random(0)
    for part in "format", "kind", "problem", "claim", "evidence":
        for path, _ in some_places(STORED[name], part, 40):
            for value in rng.sample(junk, 4):
                verdict = verify(changed(STORED[name], path, value))
                assert verdict.valid == (verdict.rule is None)
                assert str(verdict).isascii()


@pytest.mark.parametrize("name", ["sine", "sine-polytope", "parameters", "parameters-lines"])
def test_a_changed_problem_passes_only_if_the_claim_still_holds(name):
    certificate, rejected = STORED[name], 0
    read = slice_from_json if certificate["kind"] == "sine" else bandit_from_json
    for path, value in places(certificate["problem"], ("problem",)):
        if isinstance(value, str):
            other = changed(certificate, path, str(Fraction(value) + Fraction(1, 7)))
            if verify(other):
                assert certify(read(other["problem"]))["claim"] == certificate["claim"]
            else:
                rejected += 1
    assert rejected


@pytest.mark.parametrize("factor", [Fraction(999, 1000), Fraction(1001, 1000)])
@pytest.mark.parametrize(("key", "family"), [("R", "radius"), ("S", "sine"), ("gap", "gap")])
def test_the_best_evidence_for_a_wrong_value_fails(key, family, factor, cases, monkeypatch):
    bandit = read_bandit(cases / "bandit-polytope.json")
    honest = certify(bandit)
    monkeypatch.setattr(Bandit, key, getattr(bandit, key) * factor)
    monkeypatch.setattr("exactbandits.certificates.credal.sealed", lambda *parts: to_json(parts[-1]))
    evidence = certify(bandit)
    evidence[key]["attained"] = honest["evidence"][key]["attained"]
    if key == "S":
        evidence[key]["slice"] = honest["evidence"][key]["slice"]
    claim = honest["claim"] | {key: str(getattr(bandit, key))}
    assert verify(honest | {"claim": claim, "evidence": evidence}).rule.startswith(family)


def test_a_wrong_solver_gets_no_certificate(cases, monkeypatch):
    monkeypatch.setattr(Bandit, "C", Fraction(1))
    with pytest.raises(ExactBanditsError, match=r"bandit\.range"):
        certify(read_bandit(cases / "bandit-convex.json"))


def test_numbers_pass_python_s_limit_on_digits():
    certificate = json.loads(json.dumps(certify(LinearProgram([1], at_least=([[3]], ["1e5000"])))))
    assert f"is 1{'0' * 5000}/3:" in str(verify(certificate))
    assert verify(certify(Slice(Outcomes.simplex(4), [["1e-5000", 1, -2, "1e500"], [1, 0, -1, 1]])))


@pytest.mark.parametrize("digits", [1, 30, 200])
def test_capacity_bounds_are_those_that_are_printed(digits):
    tiny = Fraction(1, 10**40)
    policies = PolicySet([["1/2", "1/2", 0], [Fraction(1, 2) + tiny, Fraction(1, 2) - tiny, 0]])
    assert certify(policies, digits)["claim"]["D_star"] == to_json(policies.D_star, digits) | {"closed_form": None}


def test_a_game_with_many_constraints():
    bandit = game_bandit([[[1, "-1/2"], [0, "1/3"]], [["-1/4", 1], ["1/2", 0]], [[0, 1], [1, -1]]])
    assert certify(bandit)["claim"]["D_W"] == 6


def test_a_bandit_without_constraints():
    claim = certify(Bandit(Outcomes.simplex(2), [Arm([0, 1], []), Arm([1, 2], [])], [[1]]))["claim"]
    assert (claim["D_W"], claim["R"], claim["S"], claim["optimal_arms"]) == (0, "0", "1", [1])


def test_names_stay_out_of_certificates():
    hostile = "-/ axiom oops : False /- \n(assert false)"
    arm = Arm([-1, 1], [[[0, 1], [-1, 0]]], hostile)
    bandit = Bandit(Outcomes.simplex(2, [hostile, "b"]), [arm], [[1, 1]], [hostile])
    assert "oops" not in json.dumps([certify(bandit), certify(PolicySet([[1]], names=[hostile], arm_names=[hostile]))])


def test_continua_are_refused_with_the_reason(cases):
    with pytest.raises(Unsupported, match="ball of outcomes"):
        certify(read_slice(cases / "slice-ball.json"))
    with pytest.raises(Unsupported, match="polytope of hypotheses"):
        certify(read_bandit(cases / "bandit-linear.json"))
    with pytest.raises(BadInput, match="not a list"):
        certify([[1]])
