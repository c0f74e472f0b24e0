"""A page for a coach: a summary in plain words, figures, tables and the methods."""

import html
import io
import itertools
import platform
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from rugbylab._core.checks import listing

MOST_ROWS_SHOWN = 40
PACKAGES = ["rugbylab", "numpy", "pandas", "scipy", "scikit-learn", "statsmodels"]

Block = tuple[dict[str, Any], dict[str, Any]]


@dataclass(repr=False)
class Report:
    """The results of a template. Everything given to it is shown as plain text.

    Attributes
    ----------
    summary : list of str
        The findings, in words for a coach.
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
    _blocks: list[Block] = field(default_factory=list)

    def add_section(self, heading: str, text: str) -> None:
        """Start a section, with a sentence or two on how to read what follows."""
        self._blocks.append(_words(h2=heading, p=text))

    def add_figure(self, drawn: Any, description: str) -> None:
        """Add the figure of the axes that a plot function returned."""
        figure, png = np.ravel(drawn)[0].figure, io.BytesIO()
        figure.savefig(png, format="png")
        plt.close(figure)
        picture = {"image/png": png.getvalue(), "text/plain": description}
        self._blocks.append((picture, {"image/png": {"alt": description}}))

    def add_table(
        self, name: str, table: pd.DataFrame, decimals: int | Mapping[str, int] = 3
    ) -> None:
        """Add a table. Its name is its caption, and its sheet in Excel (31 letters).

        ``decimals`` may differ by column, as in ``{"Speed": 1}``. Others then get 3.
        """
        self.tables[name] = table
        shown = table.head(MOST_ROWS_SHOWN)
        if len(shown) < len(table):
            name += f" (the first {len(shown)} of {len(table):,} rows)"
        own, usual = (decimals, 3) if isinstance(decimals, Mapping) else ({}, decimals)
        if unknown := [column for column in own if column not in table]:
            raise ValueError(f"In decimals=, {listing(unknown)} is not a column.")
        style = {
            "formatters": {column: _rounded(n) for column, n in own.items()},
            "float_format": _rounded(usual),
            "na_rep": "–",
        }
        markup = _tag("h3", name) + shown.to_html(border=0, **style)
        self._blocks.append(_html(markup, f"{name}\n{shown.to_string(**style)}"))

    def show(self) -> None:
        """Show the page in a notebook."""
        top = _words(h1=self.title, p=self.source, h2="In plain words", ul=self.summary)
        _display(top, *self._blocks, _words(h2="About the data", ul=self.notes))

    def show_methods(self) -> None:
        """Show the methods paragraph, with what was left out and the versions used."""
        versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
        software = f"The analysis used Python {platform.python_version()}, {versions}."
        sentences = [f"{self.source.rstrip('.')}.", *self.notes, self.methods, software]
        _display(_words(h2="Methods", p=" ".join(sentences)))

    def save_tables(self, path: str | Path) -> Path:
        """Save the tables as an Excel workbook, and return its path.

        No file is replaced: if results.xlsx exists, this writes "results (2).xlsx".
        """
        workbook = io.BytesIO()
        with pd.ExcelWriter(workbook, "xlsxwriter") as writer:
            about = writer.book.add_worksheet("About")
            for row, line in enumerate([self.title, self.source, *self.notes]):
                about.write_string(row, 0, line)
            for name, table in self.tables.items():
                sheet = writer.book.add_worksheet(name)
                # Names stay text: a player called =1+1 is not a formula.
                sheet.add_write_handler(str, type(sheet).write_string)
                table.to_excel(writer, sheet_name=name, merge_cells=False)
                sheet.autofit()
        first = Path(path).with_suffix(".xlsx")
        numbered = (first.with_stem(f"{first.stem} ({n})") for n in itertools.count(2))
        free = next(p for p in itertools.chain([first], numbered) if not p.exists())
        with free.open("xb") as file:
            file.write(workbook.getvalue())
        return free


def p_text(p: float) -> str:
    """Write a p-value as journals do.

    Examples
    --------
    >>> p_text(0.0342), p_text(0.0001)
    ('p = 0.034', 'p < 0.001')
    """
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _rounded(decimals: int) -> Callable[[float], str]:
    return f"{{:z,.{decimals}f}}".format


def _tag(name: str, content: str | list[str]) -> str:
    if isinstance(content, list):
        return f"<{name}>{''.join(_tag('li', item) for item in content)}</{name}>"
    return f"<{name}>{html.escape(content)}</{name}>"


def _words(**parts: str | list[str]) -> Block:
    lines = ["\n".join(p) if isinstance(p, list) else p for p in parts.values()]
    return _html("".join(itertools.starmap(_tag, parts.items())), "\n".join(lines))


def _html(markup: str, text: str) -> Block:
    # The class stops Jupyter from reading a pair of $ in a name as maths.
    markup = f'<div class="mathjax_ignore tex2jax_ignore">{markup}</div>'
    return {"text/html": markup, "text/plain": text}, {}


def _display(*blocks: Block) -> None:
    for data, metadata in blocks:
        display(data, metadata=metadata | {"rugbylab": "report"}, raw=True)
