"""A conjecture to try with `proofs-checks run examples/conjecture.py`. It is false."""

from exactbandits.testing.strategies import policy_sets
from proofs_checks import at_most, claim


@claim("s-star-twice-tv", "S* is at most twice TV.", {"policies": policy_sets()}, examples=200)
def s_star_twice_tv(policies):
    return at_most(policies.S_star, 2 * policies.TV)
