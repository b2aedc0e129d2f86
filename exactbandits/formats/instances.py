"""Slices and bandits as JSON. docs/imprecise-bandits.md describes the format."""

from typing import TYPE_CHECKING, Any, TypeAlias

from exactbandits.arithmetic.errors import BadInput, Unsupported, located
from exactbandits.arithmetic.numbers import listed
from exactbandits.formats.files import (
    PathLike,
    json_text,
    parse_json,
    read_text,
    require_keys,
    with_bounded_exponents,
    write_text,
)
from exactbandits.formats.results import to_json
from exactbandits.geometry.outcomes import Outcomes
from exactbandits.geometry.slices import Slice
from exactbandits.imprecise.arm import Arm
from exactbandits.imprecise.bandit import Bandit
from exactbandits.imprecise.reading import label
from exactbandits.imprecise.rewards import Reward

if TYPE_CHECKING:
    from exactbandits.geometry.ball import Ball, BallSlice
    from exactbandits.imprecise.ball_bandit import BallBandit
    from exactbandits.imprecise.hull_bandit import HullBandit

FORMAT_VERSION = 1

AnySlice: TypeAlias = "Slice | BallSlice"
AnyBandit: TypeAlias = "Bandit | BallBandit | HullBandit"

_NOTES = ("version", "name", "description")


def read_slice(path: PathLike) -> AnySlice:
    """Read a slice file. Errors name the file and the place in it."""
    with located(path):
        return slice_from_json(_read(path))


def read_bandit(path: PathLike) -> AnyBandit:
    """Read a bandit file. Errors name the file and the place in it."""
    with located(path):
        return bandit_from_json(_read(path))


def write_slice(path: PathLike, credal: AnySlice) -> None:
    """Write a file for `read_slice` and the command line."""
    write_text(path, json_text(slice_to_json(credal)))


def write_bandit(path: PathLike, bandit: AnyBandit) -> None:
    """Write a file for `read_bandit` and the command line."""
    write_text(path, json_text(bandit_to_json(bandit)))


def slice_from_json(data: object) -> AnySlice:
    """Build a slice from parsed JSON.

    >>> slice_from_json({"outcomes": {"simplex": 3}, "equations": [[0, 1, 2]]}).sine().value
    Fraction(1, 2)
    """
    fields = _document(data, ("outcomes", "equations"))
    outcomes = _outcomes_from_json(fields["outcomes"])
    if isinstance(outcomes, Outcomes):
        return Slice(outcomes, fields["equations"])
    from exactbandits.geometry.ball import BallSlice

    return BallSlice(outcomes, fields["equations"])


def bandit_from_json(data: object) -> AnyBandit:
    """Build a Bandit from parsed JSON, or a BallBandit or HullBandit where the outcomes or hypotheses call for one."""
    fields = _document(data, ("outcomes", "arms", "hypotheses"), "hypothesis_names")
    outcomes = _outcomes_from_json(fields["outcomes"])
    arms = [_arm_from_json(arm, x) for x, arm in enumerate(listed(fields["arms"], "arms"))]
    hypotheses, names = fields["hypotheses"], fields.get("hypothesis_names")
    if isinstance(hypotheses, dict):
        from exactbandits.imprecise.hull_bandit import HullBandit

        with located("hypotheses"):
            vertices = require_keys(hypotheses, ["vertices"])["vertices"]
        if names is not None:
            raise BadInput("a polytope of hypotheses takes no hypothesis_names. Remove them, or list the hypotheses.")
        return HullBandit(outcomes, arms, vertices)
    if isinstance(outcomes, Outcomes):
        return Bandit(outcomes, arms, hypotheses, names)
    from exactbandits.imprecise.ball_bandit import BallBandit

    return BallBandit(outcomes, arms, hypotheses, names)


def slice_to_json(credal: AnySlice) -> dict[str, Any]:
    """Return what `slice_from_json` reads, with numbers as strings."""
    return {"outcomes": _outcomes_to_json(credal.outcomes), "equations": to_json(credal.equations)}


def bandit_to_json(bandit: AnyBandit) -> dict[str, Any]:
    """Return what `bandit_from_json` reads, with numbers as strings."""
    from exactbandits.imprecise.hull_bandit import HullBandit

    data = {"outcomes": _outcomes_to_json(bandit.outcomes), "arms": [_arm_to_json(arm) for arm in bandit.arms]}
    if isinstance(bandit, HullBandit):
        return data | {"hypotheses": {"vertices": to_json(bandit.hypotheses)}}
    return data | _present(hypotheses=bandit.hypotheses, hypothesis_names=bandit.hypothesis_names)


def _read(path: PathLike) -> Any:
    return parse_json(with_bounded_exponents(read_text(path)))


def _document(data: object, required: tuple[str, ...], *optional: str) -> dict[str, Any]:
    if isinstance(data, dict) and data.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise Unsupported(f"this release reads only version {FORMAT_VERSION} of the format. Upgrade exactbandits.")
    return require_keys(data, required, (*optional, *_NOTES))


def _outcomes_from_json(data: object) -> "Outcomes | Ball":
    with located("outcomes"):
        fields = require_keys(data, (), ("simplex", "vertices", "mu", "ball", "names"))
        names = fields.get("names")
        match sorted(fields.keys() - {"names"}):
            case ["simplex"]:
                return Outcomes.simplex(fields["simplex"], names)
            case ["mu", "vertices"]:
                return Outcomes(fields["vertices"], fields["mu"], names)
            case ["ball"]:
                from exactbandits.geometry.ball import Ball

                return Ball(fields["ball"], names)
        raise BadInput("give either 'simplex', or 'ball', or both 'vertices' and 'mu'.")


def _arm_from_json(data: object, position: int) -> Arm:
    name = data.get("name") if isinstance(data, dict) else None
    with located(label("arm", position, name if isinstance(name, str) else None)):
        fields = require_keys(data, ("reward", "constraints"), ("name",))
        reward = fields["reward"]
        if isinstance(reward, dict):
            with located("reward"):
                reward = Reward(require_keys(reward, ["max"])["max"], stated_convex=True)
        return Arm(reward, fields["constraints"], name)


def _outcomes_to_json(outcomes: "Outcomes | Ball") -> dict[str, Any]:
    if not isinstance(outcomes, Outcomes):
        return _present(ball=outcomes.ambient - 1, names=outcomes.names)
    if outcomes.is_simplex:
        return _present(simplex=outcomes.ambient, names=outcomes.names)
    return _present(vertices=outcomes.points, mu=outcomes.mu, names=outcomes.names)


def _arm_to_json(arm: Arm) -> dict[str, Any]:
    reward = {"max": arm.reward.pieces} if arm.reward.stated_convex else arm.reward.pieces[0]
    return _present(name=arm.name, reward=reward, constraints=arm.constraints)


def _present(**fields: object) -> dict[str, Any]:
    return {key: to_json(value) for key, value in fields.items() if value is not None}
