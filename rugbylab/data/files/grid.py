"""A file's cells just as a spreadsheet shows them, and what is known about them."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rugbylab._core.notes import Note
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
    text: Sequence[Hashable] = ()
    zero: Sequence[str] = ()
    blanks: Mapping[str, int | None] = field(default_factory=dict)
    keep: Sequence[str | int] = ()
    leave_out: Sequence[str | int] = ()
    repeats: str | None = None

    def __post_init__(self) -> None:
        for name in ("missing", "text", "zero", "keep", "leave_out"):
            given = getattr(self, name)
            given = [given] if isinstance(given, str | int) else given
            setattr(self, name, [] if given is None else list(given))
        if not isinstance(self.blanks, Mapping) or any(self.blanks.values()):
            raise ValueError(
                "blanks gives 0 or None for each column, as in {'Steals': 0}, not "
                f"{self.blanks!r}."
            )
        if self.repeats not in (None, "drop", "keep"):
            raise ValueError(f"repeats must be 'drop' or 'keep', not {self.repeats!r}.")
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
    notes: list[str] = field(default_factory=list)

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

    def __post_init__(self) -> None:
        self._distinct: dict[Hashable, tuple[np.ndarray, pd.Series]] = {}

    def distinct(self, name: Hashable) -> tuple[np.ndarray, pd.Series]:
        """Number a column's cells, and give each different one by its first row."""
        if name not in self._distinct:
            column = self.cells[name]
            codes = pd.factorize(column.to_numpy())[0]
            if self.is_number is not None:
                codes = pd.factorize(2 * codes + self.is_number[name].to_numpy())[0]
            is_first = np.diff(np.maximum.accumulate(codes), prepend=-1) > 0
            self._distinct[name] = codes, column[is_first]
        return self._distinct[name]

    def only(self, is_kept: np.ndarray) -> "Table":
        """Return the table with only these rows."""
        is_number = None if self.is_number is None else self.is_number[is_kept]
        return replace(self, cells=self.cells[is_kept], is_number=is_number)

    def stored_as_number(self, cells: pd.Series) -> np.ndarray:
        """Mark which of these cells a workbook holds as numbers, not as typed text."""
        if self.is_number is None:
            return np.zeros(len(cells), dtype=bool)
        return self.is_number[cells.name].loc[cells.index].to_numpy()

    def warn(self, note: str) -> None:
        """Note a change that the user should not miss."""
        self.notes.append(note)
        warnings.warn(note, Note, stacklevel=6)
