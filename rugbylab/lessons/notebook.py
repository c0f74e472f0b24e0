"""The few calls that every lesson makes."""

import html
import inspect
import io
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from rugbylab.lessons.workspace import keep_apart
from rugbylab.plots.theme import use_theme


def set_up(lesson: int | None = None) -> None:
    """Use the course's figure theme, and print numbers plainly.

    Given a lesson's number, it also keeps a student's variables apart from that
    lesson's, so that no answer can change what the lesson shows.
    """
    if lesson is not None and (shell := get_ipython()):
        keep_apart(shell, lesson)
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


def show_source(function: Callable[..., object]) -> None:
    """Show the code that the library really runs, folded until it is clicked."""
    function = getattr(function, "py_func", function)  # numba keeps the Python here
    title = f"The library's code for {function.__name__}"
    place = f"{function.__module__.replace('.', '/')}.py"
    colours = HtmlFormatter(noclasses=True, cssstyles="color: #222; padding: 4px 10px")
    code = highlight(inspect.getsource(function), PythonLexer(), colours)
    summary = f"<summary>{html.escape(title)}, in <code>{place}</code></summary>"
    folded = f"<details>{summary}{code}</details>"
    display({"text/html": folded, "text/plain": title}, raw=True)


def beside(printed: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """Set each column of a paper's table next to the same column, recomputed."""
    both = {"printed": printed, "ours": ours.loc[printed.index]}
    return pd.DataFrame(
        {(name, side): table[name] for name in printed for side, table in both.items()}
    )
