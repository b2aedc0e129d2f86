"""Certificates for lower previsions, sines and the parameters of a finite bandit."""

from fractions import Fraction

from exactbandits.arithmetic.errors import BadInput, Unsupported
from exactbandits.arithmetic.matrices import zeros
from exactbandits.arithmetic.numbers import Matrix, VectorLike, vector
from exactbandits.certificates.envelope import Certificate, sealed
from exactbandits.certificates.gap import gap_evidence
from exactbandits.certificates.radius import radius_evidence
from exactbandits.certificates.sines import SineEvidence
from exactbandits.certificates.weights import Weighted
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.rewards import Reward


def refuse_continuum(subject: object) -> None:
    """Explain why a slice or bandit over a ball, or a bandit with a polytope of hypotheses, has no certificate."""
    outcomes = getattr(subject, "outcomes", None)
    if isinstance(outcomes, Outcomes):
        raise Unsupported(
            "there is no certificate for a polytope of hypotheses: the evidence treats the hypotheses one by one. "
            "List finitely many, and the certificate is about that finite bandit."
        )
    if outcomes is not None:
        raise Unsupported(
            "there is no certificate for a ball of outcomes: its results can be irrational, "
            "and the evidence treats the vertices of the body one by one."
        )


def certify_prevision(credal_set: Slice, gamble: VectorLike | Reward) -> Certificate:
    """Certify the lower prevision of a linear functional or a convex reward.

    >>> certify_prevision(Slice(Outcomes.simplex(3), [[1, -2, 0]]), [1, 0, 1])["claim"]
    {'lower_prevision': '2/3'}
    """
    if not isinstance(credal_set, Slice):
        refuse_continuum(credal_set)
        raise BadInput(f"the credal set must be a Slice, not a {type(credal_set).__name__}.")
    outcomes = credal_set.outcomes
    pieces = gamble.pieces if isinstance(gamble, Reward) else (vector(gamble, "the gamble", outcomes.ambient),)
    claim = {"lower_prevision": credal_set.lower_prevision(gamble)}
    problem = {"outcomes": _body(outcomes), "equations": credal_set.equations, "reward": _reward(pieces)}
    evidence = Weighted(outcomes, credal_set.equations).least_reward(pieces)
    return sealed("prevision", problem, claim, evidence)


def certify_sine(credal_set: Slice) -> Certificate:
    outcomes, sines = credal_set.outcomes, SineEvidence(credal_set.sine().value)
    credal = Weighted(outcomes, credal_set.equations)
    cover = sines.cover(credal)
    inside = credal.least_reward((zeros(outcomes.ambient),))["weights"]
    problem = {"outcomes": _body(outcomes), "equations": credal_set.equations}
    return sealed("sine", problem, {"sine": sines.sine}, {"inside": inside, "attained": sines.attained, "cover": cover})


def certify_parameters(bandit: Bandit) -> Certificate:
    outcomes, rewards = bandit.outcomes, [arm.reward.pieces for arm in bandit.arms]
    keys = "D_Z", "D_W", "R", "S", "C", "gap", "optimal_arms", "lower_previsions"
    claim = {key: getattr(bandit, key) for key in keys}
    sets = [
        [Weighted(outcomes, bandit.operator(x, h)) for x in range(len(rewards))] for h in range(len(bandit.hypotheses))
    ]
    evidence = {
        "previsions": [
            [credal.least_reward(pieces) for credal, pieces in zip(row, rewards, strict=True)] for row in sets
        ],
        "R": radius_evidence(sets, bandit.R),
        "S": _least_sine(sets, bandit.S),
        "C": [Weighted(outcomes, ()).least_reward(pieces) for pieces in rewards],
        "gap": gap_evidence(bandit, sets, bandit.gap) if isinstance(bandit.gap, Fraction) else None,
    }
    arms = [{"reward": _reward(arm.reward.pieces), "constraints": arm.constraints} for arm in bandit.arms]
    problem = {"outcomes": _body(outcomes), "arms": arms, "hypotheses": bandit.hypotheses}
    return sealed("parameters", problem, claim, evidence)


def _least_sine(sets: list[list[Weighted]], sine: Fraction) -> dict[str, object]:
    sines, place = SineEvidence(sine), None
    covers: list[list[object]] = [[] for _ in sets]
    for h, row in enumerate(sets):
        for x, credal in enumerate(row):
            covers[h].append(sines.cover(credal))
            if place is None and sines.attained:
                place = h, x
    return {"slice": place or (0, 0), "attained": sines.attained, "covers": covers}


def _body(outcomes: Outcomes) -> dict[str, object]:
    return {"simplex": outcomes.ambient} if outcomes.is_simplex else {"vertices": outcomes.points, "mu": outcomes.mu}


def _reward(pieces: Matrix) -> object:
    return pieces[0] if len(pieces) == 1 else {"max": pieces}
