"""A file's cells as a grid of text, just as a spreadsheet shows them."""

import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rugbylab.data.reading.cells import Cells

MOST_CELLS = 50_000_000
SPLIT_IT = "Split the file, or export only the columns that you need."
INVISIBLE = "\x00\x1a\u200b\ufeff"


@dataclass
class Options:
    """What the user has said about a file. `read_table` explains each."""

    sheet: str | None = None
    header_row: int | Sequence[int] | None = None
    separator: str | None = None
    decimal: str | None = None
    day_first: bool | None = None
    encoding: str | None = None
    missing: Sequence[str] = ()

    def __post_init__(self) -> None:
        if isinstance(self.missing, str):
            self.missing = [self.missing]
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}.")


@dataclass
class Sheet:
    """Every cell, in one long array that runs down each column in turn.

    Row 0 is empty, so that a row's index is its number in the spreadsheet.
    """

    text: pa.Array
    n_rows: int
    separator: str | None = None
    widths: np.ndarray | None = None  # of a text file: how many cells each row has
    is_number: np.ndarray | None = None  # of a workbook: cells stored as numbers

    def __post_init__(self) -> None:
        self.text = pc.utf8_trim_whitespace(self.text)
        lengths = pc.binary_length(self.text).to_numpy()
        self.filled = (lengths > 0).reshape(-1, self.n_rows).T

    def rows(self, numbers: Sequence[int] | np.ndarray) -> np.ndarray:
        """Return the text of a few rows."""
        places = np.add.outer(numbers, range(0, len(self.text), self.n_rows))
        cells = self.text.take(places.ravel().astype(int))
        return cells.to_numpy(zero_copy_only=False).reshape(places.shape)

    def column(self, place: int, rows: np.ndarray, name: str = "") -> Cells:
        """Return some rows of one column, given in order."""
        whole = self.text.slice(place * self.n_rows, self.n_rows)
        if len(rows) and rows[-1] - rows[0] < len(rows):  # one run, so copy it at once
            text = pa.concat_arrays([whole.slice(rows[0], len(rows))])
        else:
            text = whole.take(rows)
        is_number = None if self.is_number is None else self.is_number[rows, place]
        return Cells(name, text, rows, is_number)


@dataclass
class Table:
    """The part of a sheet that holds the data."""

    sheet: Sheet
    options: Options
    above: list[str]  # the lines above the names
    places: dict[str, int] = field(init=False)  # of each column, by its name
    rows: np.ndarray = field(init=False)
    notes: list[str] = field(default_factory=list)  # what was done to the file

    def column(self, name: str, with_empty: bool = False) -> Cells:
        """Return the cells of a column that have something in them, or all of them."""
        place = self.places[name]
        is_filled = self.sheet.filled[:, place][self.rows]
        rows = self.rows if with_empty or is_filled.all() else self.rows[is_filled]
        return self.sheet.column(place, rows, name)

    def spread(self, values: Any, cells: Cells) -> Any:
        """Put the values of some cells in their rows, and leave the others empty."""
        if len(cells) == len(self.rows):
            return values
        source = np.full(self.sheet.n_rows, -1)
        source[cells.rows] = np.arange(len(cells))
        return pd.api.extensions.take(values, source[self.rows], allow_fill=True)

    def warn(self, note: str) -> None:
        """Note a change that the user should not miss."""
        self.notes.append(note)
        warnings.warn(note, stacklevel=6)


def tidy(text: str) -> str:
    """Make names that look alike equal: macOS stores accents apart from letters."""
    for character in filter(text.__contains__, INVISIBLE):
        text = text.replace(character, "")
    return unicodedata.normalize("NFC", text.replace("\u00a0", " "))
