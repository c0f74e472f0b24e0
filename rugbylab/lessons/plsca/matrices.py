"""Draw a small matrix as a grid of numbers, for lesson 05."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from rugbylab.plots.theme import GREY, ORANGE, label_rows


def draw_matrix(
    matrix: pd.DataFrame, title: str, ax: Axes
) -> tuple[dict[tuple[int, int], Text], Rectangle]:
    """Return each entry's text, by row and column, and a highlight to move about."""
    n_rows, n_columns = matrix.shape
    entries = {
        (row, column): ax.text(
            column, row, f"{value:g}".replace("-", "−"), ha="center", va="center"
        )
        for (row, column), value in np.ndenumerate(matrix)
    }
    ax.set_xticks(range(n_columns), matrix.columns)
    label_rows(ax, matrix.index)
    ax.set(xlim=(-0.5, n_columns - 0.5), ylim=(n_rows - 0.5, -0.5), aspect=0.75)
    ax.set_title(title, loc="center")
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color=GREY)
    highlight = Rectangle((0, 0), 1, 1, color=ORANGE, alpha=0.4, linewidth=0)
    ax.add_patch(highlight)
    return entries, highlight
