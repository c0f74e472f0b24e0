"""Read a table as it was saved, or say exactly why it can't be read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow.parquet

from rugbylab.data.checks import require_at_most
from rugbylab.data.columns import find_column
from rugbylab.data.reading.cells import MOST_CELLS, SPLIT_IT, open_sheet, sheet_of
from rugbylab.data.reading.layout import find_table
from rugbylab.data.reading.sheets import Sheet
from rugbylab.data.reading.values import read_values

PARQUET = {".parquet", ".pq"}


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    header_row: int | Sequence[int] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    missing: Sequence[str] = (),
    text: Sequence[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel or Parquet file, as people save them.

    Start with the path alone. Where the file could mean two things, the error names
    the argument that settles it. ``table.attrs["notes"]`` lists what was done.

    Parameters
    ----------
    sheet : str
        The name of the sheet, if a workbook has several.
    header_row : int or list of int
        The row of column names, counting from 1. Several rows are joined.
    separator : str
        The character between cells.
    decimal : "." or ","
        The decimal mark. The other one is then taken to group thousands.
    day_first : bool
        Whether 01/02/2024 is 1 February.
    encoding : str
        Needed for anything but UTF-8, UTF-16 and Windows-1252.
    missing : list of str
        Your own marks for an empty cell, such as "DNP", besides "n/a" and "-".
    text : list of str
        Columns to keep as text, spelled just as they are.
    """
    path = Path(path).expanduser()
    missing, text = ([x] if isinstance(x, str) else x for x in (missing, text))
    with naming(path):
        if path.suffix.lower() in PARQUET:
            return read_parquet(path)
        found, _ = find_table(open_sheet(path, sheet, separator, encoding), header_row)
        kept = [str(find_column(found.places, name)) for name in text]
        table = read_values(found, decimal, day_first, missing, kept)
    table.attrs["notes"] = found.notes
    return table


def read_parquet(path: Path) -> pd.DataFrame:
    """Parquet stores each column's type, so there is nothing to work out."""
    about = pyarrow.parquet.read_metadata(path)
    require_at_most(about.num_rows * about.num_columns, MOST_CELLS, "cells", SPLIT_IT)
    table = pd.read_parquet(path)
    table = table.reset_index(drop=table.index.names == [None])
    table.attrs["notes"] = []
    return table


def open_cells(
    path: Path, sheet: str | None, separator: str | None, encoding: str | None
) -> Sheet:
    """Open any kind of file as a grid of text, for a reader that picks its columns."""
    if path.suffix.lower() not in PARQUET:
        return open_sheet(path, sheet, separator, encoding)
    table = read_parquet(path)
    names = pd.DataFrame([table.columns], columns=table.columns)
    cells = pd.concat([names.astype(str), table.astype(str).fillna("")])
    return replace(sheet_of(cells), separator=",")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Check that a file exists, and put its name in front of any error about it."""
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. Check the spelling. A path that does not "
            f"start at the top of the disk is looked for in {Path.cwd()}."
        )
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
