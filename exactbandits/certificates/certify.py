"""One entry point for the certificates of linear programs, policy sets, slices and bandits."""

from exactbandits.arithmetic.errors import BadInput
from exactbandits.certificates.credal import certify_parameters, certify_sine, refuse_continuum
from exactbandits.certificates.envelope import Certificate
from exactbandits.certificates.indices import certify_indices
from exactbandits.certificates.programs import certify_program
from exactbandits.experts.policies import PolicySet
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.bandit import Bandit
from exactbandits.lp.program import LinearProgram


def certify(subject: LinearProgram | PolicySet | Slice | Bandit, digits: int = 30) -> Certificate:
    """Return a certificate, ready for `json.dump`, that the checker has accepted.

    It covers a program's status and value, a policy set's indices (D* to `digits` digits), a slice's sine, or a
    bandit's assumptions and parameters.

    >>> certify(LinearProgram([1, 1], at_most=([[3, 1], [1, 2]], [2, 1]), maximize=True))["claim"]
    {'status': 'optimal', 'value': '4/5'}
    """
    if isinstance(subject, LinearProgram):
        return certify_program(subject)
    if isinstance(subject, PolicySet):
        return certify_indices(subject, digits)
    if isinstance(subject, Slice):
        return certify_sine(subject)
    if isinstance(subject, Bandit):
        return certify_parameters(subject)
    refuse_continuum(subject)
    raise BadInput(f"certify takes a LinearProgram, PolicySet, Slice or Bandit, not a {type(subject).__name__}.")
