"""A page for a coach: findings in plain words, figures, tables and the methods."""

import base64
import itertools
import platform
import uuid
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display

from rugbylab._core.saving import require_folder, write_new
from rugbylab.plots.column import Drawn, column_png, figure_of
from rugbylab.reports.markup import body_markup, offline_page, table_markup, tag
from rugbylab.reports.tables import Decimals, as_text, decimal_places, plain, workbook

__all__ = ["Report", "p_text", "plain"]

MOST_ROWS_SHOWN = 40
PACKAGES = ["rugbylab", "numpy", "pandas", "scipy", "scikit-learn", "statsmodels"]

Output = dict[str, str]  # one thing to show, in each of the forms that a notebook keeps


@dataclass(repr=False)
class Report:
    """The results of a template. Everything given to it is shown as plain text.

    Attributes
    ----------
    source : str
        Where the data came from. If it starts with "Simulated", each figure says so.
    summary : list of str
        At most three findings, in words for a coach.
    caution : str
        What the page can't show. It follows the findings.
    notes : list of str
        What the data held, and what was left out or skipped, and why.
    methods : str
        A paragraph for a dissertation. `show_methods` adds the notes and versions.
    tables : dict of DataFrame
        Each table in full, by the name of its sheet in `save_tables`.
    """

    title: str
    source: str
    summary: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    methods: str = ""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    caution: str = ""
    _outputs: list[Output] = field(default_factory=list)
    _shown: list[str] = field(default_factory=list)
    _places: dict[str, list[int | None]] = field(default_factory=dict)

    def add_section(self, heading: str, text: str) -> None:
        """Start a section, with a sentence or two on how to read what follows."""
        self._outputs.append(_words(("h2", heading), ("p", text)))

    def add_figure(self, drawn: Drawn, description: str) -> None:
        """Add the figure of the axes that a plot function returned."""
        figure = figure_of(drawn)
        png = column_png(figure, simulated=self.source.startswith("Simulated"))
        plt.close(figure)
        picture = base64.b64encode(png).decode()
        self._outputs.append({"image/png": picture, "text/plain": description})

    def add_sheet(self, name: str, table: pd.DataFrame, decimals: Decimals = 3) -> None:
        """Add a table to the Excel file alone. On a phone it would bury the rest."""
        self.tables[name], self._places[name] = table, decimal_places(table, decimals)

    def add_table(self, name: str, table: pd.DataFrame, decimals: Decimals = 3) -> None:
        """Add a table. Its name is its caption, and its sheet in Excel.

        ``decimals`` may differ by column, as in ``{"Speed": 1}``. Others then get 3.
        """
        self.add_sheet(name, table, decimals)
        cells = as_text(table.head(MOST_ROWS_SHOWN), self._places[name])
        if len(cells) < len(table):
            name += f" (the first {len(cells)} of {len(table):,} rows)"
        markup = tag("h3", name) + table_markup(cells)
        self._outputs.append(_html(markup, f"{name}\n{cells.to_string()}"))

    def show(self) -> None:
        """Show the page in a notebook."""
        self._display(*self._page())

    def show_methods(self) -> None:
        """Show the methods paragraph, with what was left out and the versions used."""
        self._display(self._methods())

    def withdraw(self, reason: str) -> None:
        """Take the page out of the notebook, and leave a line that says why."""
        for position, place in enumerate(self._shown):
            words = _words(("p", "" if position else reason))
            display(words, raw=True, display_id=place, update=True)
        self._shown.clear()

    def sections_html(self) -> str:
        """Give the sections, figures and tables alone, to go inside another page."""
        return body_markup(self._outputs)

    def to_html(self) -> str:
        """Give the page and its methods as the text of one offline HTML file."""
        return offline_page(self.title, body_markup([*self._page(), self._methods()]))

    def save_page(self, path: str | Path) -> Path:
        """Save the page as an HTML file, and return its path. No file is replaced."""
        return write_new(path, ".html", self.to_html().encode())

    def save_tables(self, path: str | Path) -> Path:
        """Save the tables as an Excel workbook, and return its path.

        No file is replaced: if results.xlsx exists, this writes "results (2).xlsx".
        """
        about = [self.title, self.source, *self.summary, *self.notes]
        return write_new(path, ".xlsx", workbook(about, self.tables, self._places))

    def save_figures(self, folder: str | Path) -> list[Path]:
        """Save each figure in a folder, 90 mm wide at 300 dpi. No file is replaced."""
        require_folder(folder)
        Path(folder).expanduser().mkdir(exist_ok=True)
        pictures = [out["image/png"] for out in self._outputs if "image/png" in out]
        return [
            write_new(Path(folder, f"figure {n}"), ".png", base64.b64decode(picture))
            for n, picture in enumerate(pictures, 1)
        ]

    def _display(self, *outputs: Output) -> None:
        for data in outputs:
            picture = {"image/png": {"alt": data["text/plain"], "width": 520}}
            metadata = (picture if "image/png" in data else {}) | {"rugbylab": "report"}
            self._shown.append(place := uuid.uuid4().hex)
            display(data, metadata=metadata, raw=True, display_id=place)

    def _page(self) -> list[Output]:
        top = _words(
            ("h1", self.title),
            ("p", self.source),
            ("h2", "In plain words"),
            ("ul", self.summary),
            ("p", self.caution),
        )
        about = _words(("h2", "About the data"), ("ul", self.notes))
        return [top, *self._outputs, about]

    def _methods(self) -> Output:
        versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
        software = f"The analysis used Python {platform.python_version()}, {versions}."
        sentences = [f"{self.source.rstrip('.')}.", *self.notes, self.methods, software]
        return _words(("h2", "Methods"), ("p", " ".join(sentences)))


def p_text(p: float) -> str:
    """Write a p-value as journals do.

    Examples
    --------
    >>> p_text(0.0342), p_text(0.0001)
    ('p = 0.034', 'p < 0.001')
    """
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _words(*parts: tuple[str, str | list[str]]) -> Output:
    said = [(name, words) for name, words in parts if words]
    lines = ["\n".join(w) if isinstance(w, list) else w for _, w in said]
    return _html("".join(itertools.starmap(tag, said)), "\n".join(lines))


def _html(markup: str, text: str) -> Output:
    # The class stops Jupyter from reading a pair of $ in a name as maths.
    markup = f'<div class="mathjax_ignore tex2jax_ignore">{markup}</div>'
    return {"text/html": markup, "text/plain": text}
