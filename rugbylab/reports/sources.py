"""Open a template's data, and say where it came from."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from rugbylab._core.checks import require_pandas
from rugbylab._core.folders import DATASETS
from rugbylab.data import available, load, read_table

MOST_NOTES = 30


def open_table(file: str | Path, **reading: Any) -> pd.DataFrame:
    """Read a file with `read_table`, or `load` a data set of the course by its name."""
    if file not in available():
        return read_table(file, **reading)
    table = load(str(file))
    return table.reset_index() if table.index.name else table


def reading_notes(table: pd.DataFrame) -> list[str]:
    """Say what `read_table` left out of a table or changed, for a report's notes."""
    require_pandas(table)
    notes = [f"When the file was read: {note}" for note in table.attrs.get("notes", [])]
    more = [f"{len(notes) - MOST_NOTES} more notes on reading the file aren't shown."]
    return notes[:MOST_NOTES] + (more if notes[MOST_NOTES:] else [])


def describe_source(file: str | Path) -> str:
    """Name a file. For the course's own data, say if it is simulated, or credit it.

    Examples
    --------
    >>> describe_source("placement/squad.xlsx")
    'Data: squad.xlsx'
    """
    path = DATASETS / str(file) if file in available() else Path(file)
    if not path.resolve().is_relative_to(DATASETS.resolve()):
        return f"Data: {path.name}"
    card = path.with_suffix(".md").read_text(encoding="utf-8")
    if "**Simulated data.**" in card:
        return f"Simulated data: {path.name}, an example that comes with rugbylab."
    credit = card.partition("**Source:**")[2].partition("\n- ")[0]
    without_markdown = re.sub(r"\]\(.*?\)|[\[*`<>]", "", credit)
    return f"Real data: {path.name}. Source: {' '.join(without_markdown.split())}"
