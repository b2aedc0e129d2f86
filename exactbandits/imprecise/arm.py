"""One arm of an imprecise bandit: its reward, and the bilinear map F that turns hypotheses into equations."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from exactbandits.arithmetic.caching import cached_property
from exactbandits.arithmetic.errors import BadInput
from exactbandits.arithmetic.matrices import combine, rank
from exactbandits.arithmetic.numbers import Matrix, MatrixLike, Vector, VectorLike, listed, matrix, vector
from exactbandits.imprecise.rewards import Reward


class Arm:
    """constraints[w][z][y] is the coefficient of z·y in coordinate w of F. The reward is a Reward or a functional."""

    def __init__(self, reward: Reward | VectorLike, constraints: Iterable[MatrixLike], name: str | None = None) -> None:
        if name is not None and not isinstance(name, str):
            raise BadInput(f"an arm's name must be a string, not {type(name).__name__}.")
        self.name = name
        self.reward = reward if isinstance(reward, Reward) else Reward([vector(reward, "reward")])
        self.constraints: tuple[Matrix, ...] = tuple(
            matrix(block, f"constraints[{w}]") for w, block in enumerate(listed(constraints, "constraints"))
        )

    def operator(self, z: Vector) -> Matrix:
        """Return F_xz, a matrix from Y to W."""
        return tuple(combine([z[i] for i in used], rows) for used, rows in self._nonzero_rows)

    @cached_property
    def _nonzero_rows(self) -> list[tuple[list[int], Matrix]]:
        """In trees and games, each constraint reads only a few coordinates of z."""
        used = [[i for i, row in enumerate(block) if any(row)] or [0] for block in self.constraints]
        return [(rows, tuple(block[i] for i in rows)) for rows, block in zip(used, self.constraints, strict=True)]

    def __repr__(self) -> str:
        return f"<Arm{'' if self.name is None else f' {self.name!r}'} with {len(self.constraints)} constraints>"


def effective_dimension(arms: Sequence[Arm]) -> int:
    """Return D_Z: the dimension of Z, less that of the directions which F ignores (Kosoy, section 5.1)."""
    columns: set[tuple[Fraction, ...]] = set()
    for arm in arms:
        for block in arm.constraints:
            columns.update(zip(*block, strict=True))
    return rank(list(columns)) if columns else 0
