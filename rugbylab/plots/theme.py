"""One look for every figure: colour-blind safe, and legible on a projector."""

from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes

# Okabe and Ito's colours, which stay distinct with any kind of colour blindness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#999999"
PALE = "#DDDDDD"
INK = "#222222"
COLOURS = [BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK, GREY]

SEQUENTIAL = "viridis"
DIVERGING = "RdBu_r"

THEME: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.prop_cycle": mpl.rcsetup.cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 12,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.w_pad": 0.08,
    "figure.dpi": 100,
    # An opaque background keeps dark text readable in JupyterLab's dark mode.
    "figure.facecolor": "white",
    "figure.figsize": (7, 3.8),
    "font.size": 11,
    "image.cmap": SEQUENTIAL,
    "legend.fontsize": 10,
    "legend.frameon": False,
    "lines.linewidth": 2,
}


def use_theme() -> None:
    """Give the course's look to every figure made from now on."""
    mpl.rcParams.update(THEME)


def axes_or_new(ax: Axes | None, size: tuple[float, float] = (7, 3.8)) -> Axes:
    """Return the caller's axes, or those of a new figure of this size in inches."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt  # widgets bring their own axes and never need it

    return plt.subplots(figsize=size, layout="constrained")[1]


def plain(name: object) -> str:
    r"""Keep a user's name as text: matplotlib would read a pair of $ as maths.

    Examples
    --------
    >>> print(plain("$x_{$"))
    \$x_{\$
    """
    return str(name).replace("$", r"\$")


def plain_names(names: Iterable[object]) -> list[str]:
    """Apply `plain` to each name."""
    return [plain(name) for name in names]


def height_for(bars: int) -> float:
    """Return a figure height, in inches, that gives each labelled bar enough room."""
    return max(2.4, 1.0 + 0.26 * bars)


def label_rows(ax: Axes, names: Iterable[object]) -> None:
    """Name the rows drawn at y = 0, 1, 2..., with the first at the top."""
    labels = plain_names(names)
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.4, -0.6)
