"""A file's cells as a grid of text, just as a spreadsheet shows them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


@dataclass
class Sheet:
    """The cells are kept in one long array, and ``places`` says where each one is.

    Cutting rows and columns out of a grid of integers is quick. A DataFrame of text
    would do every step again for each column.
    """

    text: pa.Array
    places: pd.DataFrame  # its index holds row numbers, which count from 1
    separator: str | None = None
    widths: pd.Series | None = None  # of a text file: how many cells each row has
    is_number: pd.DataFrame | None = None  # of a workbook: cells stored as numbers
    notes: list[str] = field(default_factory=list)  # what was done to the file

    @classmethod
    def of(cls, cells: pa.Array, widths: np.ndarray) -> Self:
        """Lay cells out in rows of these widths. A short row ends in empty cells."""
        text = pa.concat_arrays([cells, pa.array([""], cells.type)])
        across = np.arange(widths.max(initial=0), dtype="int32")[:, None]
        places = (widths.cumsum() - widths).astype("int32") + across
        places[across >= widths] = len(cells)
        grid = pd.DataFrame(places.T, pd.RangeIndex(1, len(widths) + 1), copy=False)
        return cls(pc.utf8_trim_whitespace(text), grid)

    def filled(self) -> pd.DataFrame:
        """Mark the cells that have something in them."""
        is_filled = pc.not_equal(self.text, "").to_numpy(zero_copy_only=False)
        marks = is_filled[self.places.to_numpy("int32")]
        return pd.DataFrame(marks, self.places.index, self.places.columns)

    def column(self, name: Hashable) -> pd.Series:
        """Return one column's text."""
        cells = self.text.take(self.places[name].to_numpy()).to_pandas()
        return cells.set_axis(self.places.index).rename(name)

    def rows(self, numbers: Iterable[int]) -> pd.DataFrame:
        """Return the text of a few rows."""
        places = self.places.loc[list(numbers)]
        cells = self.text.take(places.to_numpy().ravel()).to_numpy(zero_copy_only=False)
        grid = cells.reshape(places.shape)
        return pd.DataFrame(grid, places.index, places.columns, dtype=object)
