"""Certificates for the indices of a policy set."""

import math
from fractions import Fraction

from exactbandits.arithmetic.matrices import ZERO
from exactbandits.arithmetic.numbers import whole_number
from exactbandits.certificates.envelope import Certificate, sealed, sparse
from exactbandits.experts.policies import PolicySet


def certify_indices(policies: PolicySet, digits: int = 30) -> Certificate:
    capacity, evidence = _capacity(policies, whole_number(digits, "digits", 1))
    claim = {"S": policies.S, "S_star": policies.S_star, "TV": policies.TV, "D_star": capacity}
    return sealed("indices", {"policies": policies.rows}, claim, {"D_star": evidence})


def _capacity(policies: PolicySet, digits: int) -> tuple[object, object]:
    """The bounds that `indices` prints, and a mixture that proves narrower ones: the margin absorbs the logarithms."""
    if not policies.S_star:
        return ZERO, None
    lower, upper = policies.D_star.decimal_bounds(digits)
    extra = 2
    while True:
        found = policies.capacity(digits + extra)
        margin = min(found.lower - Fraction(lower), Fraction(upper) - found.upper)
        if margin > 0:
            break
        extra *= 4
    claim = {"lower": f"{lower:g}", "upper": f"{upper:g}", "closed_form": None}
    return claim, {"mixture": sparse(found.mixture), "bits": math.ceil(1 / margin).bit_length() + 64}
