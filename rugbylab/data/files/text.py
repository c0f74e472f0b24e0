"""Questions about a column of text: a Series named as in the file, indexed by row."""

import re
import unicodedata
from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from rugbylab._core.questions import Arguments, Question

INVISIBLE = "\x00\x1a\u200b\ufeff"
# In a column with such a name, 1, 2, 3 and "Final" are all labels. Not so in a rate,
# such as "Metres per match".
LABEL_NAME = re.compile(
    r"(?!.*[ _](per|in|of|by)[ _])(.*[ _])?"
    r"(id|code|name|round|match|game|fixture|week|season|player|athlete|team|squad"
    r"|position|zone|shirt|jersey|session|drill|period|half|notes?|comments?)",
    re.IGNORECASE,
)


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


class CellError(ValueError):
    """A cell that can't be read, in a column that could be kept as text."""

    column: Hashable


def quote_cell(cells: pd.Series, marked: np.ndarray) -> str:
    """Quote the first marked cell, by the row that it has in the file."""
    row = cells.index[marked.argmax()]
    return f"Column {cells.name!r}, row {row}: {first(cells, marked)!r}"


def cell_error(
    cells: pd.Series,
    is_wrong: np.ndarray,
    problem: str,
    answers: Mapping[str, Arguments] | None = None,
) -> ValueError:
    """Name the first wrong cell. With answers, the error is a question."""
    message = f"{quote_cell(cells, is_wrong)} {problem}"
    if answers:
        return Question(message, answers)
    error = CellError(message)
    error.column = cells.name
    return error
