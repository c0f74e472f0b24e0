"""Read a table as it was saved, or say exactly why it can't be read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from rugbylab._core.checks import as_list, listing, require_at_most
from rugbylab._core.columns import find_column
from rugbylab.data.reading.delimited import open_text
from rugbylab.data.reading.layout import EMPTY, find_table
from rugbylab.data.reading.sheets import MOST_CELLS, SPLIT_IT, Options, Sheet, Table
from rugbylab.data.reading.values import read_values
from rugbylab.data.reading.workbooks import WORKBOOKS, open_workbook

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
    path, text = Path(path).expanduser(), as_list(text)
    options = Options(
        sheet, header_row, separator, decimal, day_first, encoding, missing
    )
    with naming(path):
        if path.suffix.lower() in PARQUET:
            return _read_parquet(path)
        found = open_cells(path, options)
        table = read_values(found, [find_column(found.places, name) for name in text])
    title = f"Passed over, above the column names: {listing(found.above, 3)}."
    table.attrs["notes"] = [title, *found.notes] if found.above else found.notes
    return table


def open_cells(path: Path, options: Options) -> Table:
    """Find the table in any kind of file, with every cell still as text."""
    if not path.stat().st_size:
        raise ValueError(EMPTY)
    if path.suffix.lower() in WORKBOOKS:
        sheet = open_workbook(path, options.sheet)
    elif path.suffix.lower() in PARQUET:
        stored = _read_parquet(path).astype(str).fillna("")
        cells = [x for name in stored for x in ["", str(name), *stored[name].tolist()]]
        sheet = Sheet(pa.array(cells, pa.large_string()), len(stored) + 2, ",")
    else:
        sheet = open_text(path, options.separator, options.encoding)
    return find_table(sheet, options)


def _read_parquet(path: Path) -> pd.DataFrame:
    """Parquet stores each column's type, so there is nothing to work out."""
    about = pyarrow.parquet.read_metadata(path)
    require_at_most(about.num_rows * about.num_columns, MOST_CELLS, "cells", SPLIT_IT)
    table = pd.read_parquet(path)
    table = table.reset_index(drop=table.index.names == [None])
    table.attrs["notes"] = []
    return table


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
