"""Making and saving figures, without pyplot's global state or a display."""

from pathlib import Path
from typing import TYPE_CHECKING

from exactbandits.arithmetic.decimals import nearest_float
from exactbandits.arithmetic.errors import BadInput, Unsupported, located
from exactbandits.arithmetic.numbers import Vector
from exactbandits.formats.files import PathLike, replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SUFFIXES = (".png", ".svg", ".pdf")


def new_figure(panels: int = 1) -> "Figure":
    """Return a figure with `panels` axes side by side."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise Unsupported("pictures need matplotlib: install exactbandits with its `plots` extra") from None
    figure = Figure(figsize=(6.4 * panels, 4.8), layout="constrained")
    figure.subplots(1, panels)
    return figure


def axes_or_new(axes: "Axes | None") -> "Axes":
    return new_figure().axes[0] if axes is None else axes


def require_picture_path(path: PathLike) -> None:
    with located(path):
        if Path(path).suffix.lower() not in _SUFFIXES:
            raise BadInput(f"a picture's name must end in one of {', '.join(_SUFFIXES)}")


def save_picture(axes: "Axes", path: PathLike) -> None:
    """Write the figure that holds `axes`, whole or not at all. The name's ending picks PNG, SVG or PDF."""
    require_picture_path(path)
    with replacing(path) as scratch:
        axes.figure.figure.savefig(scratch, format=Path(path).suffix[1:].lower(), dpi=150)


def floats(point: Vector) -> list[float]:
    return list(map(nearest_float, point))
