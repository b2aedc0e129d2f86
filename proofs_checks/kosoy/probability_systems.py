"""Credal sets that fix the probabilities of events (Kosoy, Propositions 8.7 and 8.8, Lemmas H.2 and H.3).

An outcome is labelled by the events that it belongs to, as the bits of an integer.
"""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from exactbandits import Subspace, Vector, log
from exactbandits.arithmetic.matrices import unit
from exactbandits.testing.strategies.credal import weight_vectors
from proofs_checks import Checks, Control, at_least, claim, equal, holds
from proofs_checks.kosoy.convex_sets import (
    ONE,
    POINT_FLATS,
    SCALED_UP,
    fractions_of_one,
    in_dimension,
    l1,
    simplex,
    simplex_sine,
)

Labels = tuple[int, ...]


def surjections(count: int) -> st.SearchStrategy[Labels]:
    return st.lists(st.integers(0, count - 1), max_size=3).map(lambda extra: (*range(count), *extra))


def is_distribution(masses: Vector) -> bool:
    return min(masses) >= 0 and sum(masses) == 1


TWO_EVENTS = {"labels": (0, 1, 2, 3), "p": (Fraction(1, 2), Fraction(1, 3))}


@claim(
    "kosoy.prop-8.7",
    "Fixing the probabilities of k logically independent events on n outcomes gives a sine of at least 1/k ≥ 1/log₂ n.",
    in_dimension((2, 3, 2, 3, 1), labels=lambda k: surjections(2**k), p=lambda k: st.tuples(*[fractions_of_one] * k)),
    control=SCALED_UP,
    pinned=[TWO_EVENTS],
    erratum=POINT_FLATS,
)
def independent_events(labels: Labels, p: Vector, factor: Fraction = ONE, natural: bool = False) -> Checks:
    subspace = Subspace.kernel([[(label >> i & 1) - chance for label in labels] for i, chance in enumerate(p)])
    value, is_wide = simplex_sine(subspace), subspace.dimension > 1
    yield at_least(value, factor / len(p), "1/k", is_wide)
    yield at_least(value * log(len(labels)), 1 if natural else log(2), "1/log n", is_wide)


independent_events_as_printed = independent_events.as_printed(
    "The sine is at least 1/log n, if the logarithm is read as the natural one.",
    TWO_EVENTS,
    "The base is left unstated, and must be 2: two events on four outcomes can have sine 1/2 < 1/ln 4.",
    natural=True,
)


@claim(
    "kosoy.prop-8.8",
    "Fixing one conditional probability P(E′ | E) = p gives the sine 1, provided that some distribution satisfies it.",
    {
        "labels": surjections(4) | st.lists(st.sampled_from([3, 1, 0, 2]), min_size=1, max_size=7).map(tuple),
        "p": fractions_of_one,
    },
    control=Control("P(E′) = 1/2 fixed as well", chance=Fraction(1, 2)),
    pinned=[{"labels": labels, "p": ONE / 3} for labels in [(0, 1, 2, 3), (1, 1), (3, 3)]],
    erratum="No distribution qualifies when E is sure and E′ is empty with p > 0, or sure with p < 1; those cases have "
    f"no sine. {POINT_FLATS}",
    examples=100,
)
def one_conditional(labels: Labels, p: Fraction, chance: Fraction | None = None) -> Checks:
    """E is bit 0 of the labels, and E′ is bit 1."""
    subspace = Subspace.kernel([[(label == 3) - p * (label & 1) for label in labels]])
    if chance:
        subspace &= Subspace.kernel([[(label >> 1) - chance for label in labels]])
    is_empty = (simplex(len(labels)) & subspace).is_empty
    if not is_empty:
        yield equal(simplex_sine(subspace), 1, informative=subspace.dimension > 1)
    if not chance:
        contradicts = (set(labels) == {1} and p > 0) or (set(labels) == {3} and p < 1)
        yield equal(is_empty, contradicts, "when no distribution qualifies", informative=False)


def chance_of(event: int, psi: Vector) -> Fraction:
    return sum((mass for label, mass in enumerate(psi) if label >> event & 1), Fraction(0))


def with_chance(psi: Vector, event: int, p: Fraction, rescale: bool) -> Vector:
    """Move the same share of each outcome on the heavy side of the event across it."""
    now = chance_of(event, psi)
    if rescale and 0 < now < 1:
        return tuple(mass * (p / now if label >> event & 1 else (1 - p) / (1 - now)) for label, mass in enumerate(psi))
    if now == p:
        return psi
    share = (now - p) / now if now > p else (p - now) / (1 - now)
    return tuple(
        mass * (1 - share) if (label >> event & 1) == (now > p) else mass + share * psi[label ^ 1 << event]
        for label, mass in enumerate(psi)
    )


@claim(
    "kosoy.lemma-H.2",
    "A distribution on the subsets of a finite set can be changed to give one element any chance p, keeping the "
    "other elements' chances, at an ℓ1 cost of twice the change.",
    in_dimension(
        (2, 3, 4, 1),
        psi=lambda k: weight_vectors(2**k),
        event=lambda k: st.integers(0, k - 1),
        p=lambda _: fractions_of_one,
    ),
    method="witness",
    control=Control("the event and its complement simply rescaled", rescale=True),
    pinned=[
        {"psi": (ONE / 2, Fraction(0), Fraction(0), ONE / 2), "event": 0, "p": ONE / 3},
        {"psi": unit(2, 1), "event": 0, "p": ONE},
    ],
    erratum="Where the chance is already p = 1, the proof's formula is 0/0, and the distribution itself serves.",
    examples=100,
)
def moving_one_chance(psi: Vector, event: int, p: Fraction, rescale: bool = False) -> Checks:
    moved, change = with_chance(psi, event, p, rescale), abs(chance_of(event, psi) - p)
    yield holds(is_distribution(moved), "a distribution", change > 0)
    for other in range(len(psi).bit_length() - 1):
        yield equal(chance_of(other, moved), p if other == event else chance_of(other, psi), "chances", change > 0)
    yield equal(l1(psi, moved), 2 * change, "the cost", change > 0)


def pushed(xi: Vector, labels: Labels) -> Vector:
    return tuple(
        sum((mass for mass, label in zip(xi, labels, strict=True) if label == image), Fraction(0))
        for image in range(max(labels) + 1)
    )


@st.composite
def lifts(draw: st.DrawFn) -> dict[str, Any]:
    count = draw(st.sampled_from([2, 3, 4, 1]))
    labels = (*draw(surjections(count)), 0)
    return {"labels": labels, "xi": draw(weight_vectors(len(labels))), "psi": draw(weight_vectors(count))}


@claim(
    "kosoy.lemma-H.3",
    "For a surjection f, a distribution ξ on its domain and ψ on its range, some ξ′ has image ψ and "
    "‖ξ − ξ′‖₁ = ‖f∗ξ − ψ‖₁.",
    lifts(),
    method="witness",
    control=Control("ξ′ spread evenly over every fibre", evenly=True),
    pinned=[{"labels": (0, 1, 0), "xi": unit(3, 0), "psi": (ONE * 3 / 4, ONE / 4)}],
    erratum="On a fibre that ξ gives no mass the proof's formula divides by 0, and any spread of ψ's mass serves.",
    examples=100,
)
def lifting(labels: Labels, xi: Vector, psi: Vector, evenly: bool = False) -> Checks:
    image = pushed(xi, labels)
    lifted = tuple(
        psi[label] * (mass / image[label] if image[label] and not evenly else ONE / labels.count(label))
        for mass, label in zip(xi, labels, strict=True)
    )
    yield holds(is_distribution(lifted), "a distribution", image != psi)
    yield equal(pushed(lifted, labels), psi, "its image", image != psi)
    yield equal(l1(xi, lifted), l1(image, psi), "its distance", image != psi)
