"""Open a template's data, and say where it came from."""

import re
import textwrap
from pathlib import Path
from typing import Any

import pandas as pd

from rugbylab.data import available, load, read_table
from rugbylab.folders import DATASETS

MOST_NOTES = 8
# What `read_table` did to each file when it was last opened. Every page starts with
# `describe_source`, so this is how a row that was left out reaches the coach.
_notes: dict[Path, list[str]] = {}


def open_table(file: str | Path, **reading: Any) -> pd.DataFrame:
    """Read a file with `read_table`, or `load` a data set of the course by its name."""
    if file not in available():
        table = read_table(file, **reading)
        _notes[Path(file).resolve()] = table.attrs["notes"]
        return table
    table = load(str(file))
    return table.reset_index() if table.index.name else table


def describe_source(file: str | Path) -> str:
    """Name a file, and say what `open_table` left out of it or changed.

    For the course's own data, also say if it is simulated, or credit it.

    Examples
    --------
    >>> describe_source("placement/squad.xlsx")
    'Data: squad.xlsx'
    """
    path = DATASETS / str(file) if file in available() else Path(file)
    notes = _notes.get(path.resolve(), [])
    if not notes:
        return _origin(path)
    more = [f"{len(notes) - MOST_NOTES} more notes are in table.attrs['notes']."]
    said = notes[:MOST_NOTES] + (more if len(notes) > MOST_NOTES else [])
    # Lines, for where this is a figure's caption. A page joins them up again.
    lines = textwrap.wrap(
        " ".join(["When it was read:", *said]),
        90,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return "\n".join([_origin(path).removesuffix(".") + ".", *lines])


def _origin(path: Path) -> str:
    if not path.resolve().is_relative_to(DATASETS.resolve()):
        return f"Data: {path.name}"
    card = path.with_suffix(".md").read_text(encoding="utf-8")
    if "**Simulated data.**" in card:
        return f"Simulated data: {path.name}, an example that comes with rugbylab."
    credit = card.partition("**Source:**")[2].partition("\n- ")[0]
    without_markdown = re.sub(r"\]\(.*?\)|[\[*`<>]", "", credit)
    return f"Real data: {path.name}. Source: {' '.join(without_markdown.split())}"
