"""A file's cells just as a spreadsheet shows them, and what is known about them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rugbylab._core.questions import Question

MOST_CELLS = 50_000_000
SPLIT_IT = "Split the file, or export only the columns that you need."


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
            raise Question(
                f"{self.decimal!r} is not a decimal mark. Which does the file use?",
                {"A point": {"decimal": "."}, "A comma": {"decimal": ","}},
            )


@dataclass
class Grid:
    """Every cell's text. Row 0 is empty, so that a row's index is its number."""

    text: np.ndarray
    separator: str | None = None
    widths: np.ndarray | None = None  # of a text file: how many cells each row has
    is_number: np.ndarray | None = None  # of a workbook: cells stored as numbers

    def __post_init__(self) -> None:
        self.filled = self.text != ""


@dataclass
class Table:
    """The part of a file that holds the data, indexed by the file's own rows."""

    cells: pd.DataFrame
    options: Options
    separator: str | None = None
    is_number: pd.DataFrame | None = None  # as for a Grid
    above: list[str] = field(default_factory=list)  # the lines above the names
    notes: list[str] = field(default_factory=list)  # what was done to the file

    def stored_as_number(self, cells: pd.Series) -> np.ndarray:
        """Mark which of these cells a workbook holds as numbers, not as typed text."""
        if self.is_number is None:
            return np.zeros(len(cells), dtype=bool)
        return self.is_number[cells.name].loc[cells.index].to_numpy()

    def warn(self, note: str) -> None:
        """Note a change that the user should not miss."""
        self.notes.append(note)
        warnings.warn(note, stacklevel=6)
