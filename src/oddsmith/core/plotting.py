"""The look of every plot, and rendering without a browser."""

from pathlib import Path
from typing import TYPE_CHECKING

import vl_convert

from oddsmith.core.errors import InputError
from oddsmith.core.storage.files import PathLike, check_writable, write_atomically

if TYPE_CHECKING:
    from altair.typing import ChartType as Plot

# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777"]


def _styled(plot: "Plot") -> dict[str, object]:
    plot = plot.configure_axis(labelFontSize=12, titleFontSize=13, titleFontWeight="normal", gridColor="#e8ebea")
    plot = plot.configure_legend(labelFontSize=13, labelLimit=320)
    return plot.configure_view(stroke=None).to_dict()


def to_svg(plot: "Plot") -> str:
    return vl_convert.vegalite_to_svg(_styled(plot))


def save_plot(plot: "Plot", path: PathLike, force: bool = False) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".png"):
        raise InputError(f"Cannot save a plot as {path}. End the name with .svg or .png.")
    check_writable(path, force)
    write_atomically(path, to_svg(plot) if suffix == ".svg" else vl_convert.vegalite_to_png(_styled(plot), scale=2))
