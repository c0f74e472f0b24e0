"""The few calls that every lesson makes."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from rugbylab.plots.theme import use_theme


def set_up() -> None:
    """Use the course's figure theme, and print numbers plainly."""
    use_theme()
    # "1.25" prints 0.5 where newer NumPy prints np.float64(0.5).
    np.set_printoptions(precision=3, suppress=True, legacy="1.25")
    pd.set_option("display.max_columns", 30)


def show(description: str) -> None:
    """Show the current figure, with a description for readers who can't see it."""
    figure = plt.gcf()
    png = io.BytesIO()
    figure.savefig(png, format="png")
    plt.close(figure)
    display(
        {"image/png": png.getvalue(), "text/plain": description},
        metadata={"image/png": {"alt": description}},
        raw=True,
    )


def show_simulated(description: str) -> None:
    """Show the current figure, marked so that a copy can't pass for real data."""
    plt.gcf().supxlabel("Simulated data", x=0.99, ha="right", size=9, style="italic")
    show(description)


def beside(printed: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """Set each column of a paper's table next to the same column, recomputed."""
    both = {"printed": printed, "ours": ours.loc[printed.index]}
    return pd.DataFrame(
        {(name, side): table[name] for name in printed for side, table in both.items()}
    )
