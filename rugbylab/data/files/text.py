"""Questions about a column of text: a Series named as in the file, indexed by row."""

import re
import unicodedata

import numpy as np
import pandas as pd

INVISIBLE = "\x00\x1a\u200b\ufeff"


def tidy(text: str) -> str:
    """Make names that look alike equal: macOS stores accents apart from letters."""
    for character in INVISIBLE:
        text = text.replace(character, "")
    return unicodedata.normalize("NFC", text.replace("\u00a0", " "))


def matches(cells: pd.Series, pattern: str) -> np.ndarray:
    """Mark the cells that match a pattern from end to end."""
    codes, distinct = pd.factorize(cells.to_numpy())
    fits = map(re.compile(pattern, re.ASCII).fullmatch, distinct)
    return np.fromiter(map(bool, fits), bool)[codes]


def has(cells: pd.Series, characters: str) -> bool:
    """Say whether any of these characters is anywhere in the cells."""
    everything = "".join(cells.tolist())
    return any(character in everything for character in characters)


def first(cells: pd.Series, marked: np.ndarray) -> str:
    """Return the text of the first cell that is marked."""
    return str(cells.iloc[marked.argmax()])


def cell_error(cells: pd.Series, is_wrong: np.ndarray, problem: str) -> ValueError:
    """Name the first wrong cell, by the row that it has in the file."""
    row, text = cells.index[is_wrong.argmax()], first(cells, is_wrong)
    return ValueError(f"Column {cells.name!r}, row {row}: {text!r} {problem}")
