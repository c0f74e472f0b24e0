"""Read a table as it was saved, or say exactly why it can't be read."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from rugbylab._core.checks import listing, require_at_most
from rugbylab._core.columns import find_column
from rugbylab._core.questions import Question
from rugbylab._core.source import as_spans
from rugbylab.data.files.delimited import open_text
from rugbylab.data.files.grid import MOST_CELLS, SPLIT_IT, Grid, Options, Table
from rugbylab.data.files.layout import EMPTY, find_table
from rugbylab.data.files.rows import without_copies, without_summaries
from rugbylab.data.files.timelines import open_timeline
from rugbylab.data.files.values import read_values

PARQUET = {".parquet", ".pq"}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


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
    zero: Sequence[str] = (),
    blanks: Mapping[str, int | None] | None = None,
    keep: Sequence[str | int] = (),
    leave_out: Sequence[str | int] = (),
    repeats: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, Parquet or Sportscode XML file, as people save them.

    Start with the path alone. Where the file could mean two things, the error names
    the argument that settles it. ``table.attrs["notes"]`` lists what was done.
    A word or a blank among numbers is asked about later, by any method that uses them.

    Parameters
    ----------
    path : str or Path
        The file to read.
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
        Any that Python knows. UTF-8, UTF-16 and Windows-1252 need no naming.
    missing : list of str
        Your own marks for an empty cell, such as "DNP", besides "n/a" and "-".
    text : list of str
        Columns to keep as text, spelled just as they are.
    zero : list of str
        Words that mean 0 in a column of numbers, such as "nil".
    blanks : dict
        What a column's blanks and dashes mean: ``{"Steals": 0, "RPE": None}`` makes
        the first's zeros and leaves the second's empty.
    keep, leave_out : list of str or int
        Rows that are data although they look like summaries, and rows that are not
        data. Give each by its label, or by its number in the spreadsheet.
    repeats : "drop" or "keep"
        What to do with rows that seem to have been pasted in twice.
    """
    path = Path(path).expanduser()
    layout = sheet, header_row, separator, decimal, day_first, encoding
    options = Options(
        *layout, missing, text, zero, blanks or {}, keep, leave_out, repeats
    )
    with naming(path):
        if path.suffix.lower() in PARQUET:
            return read_parquet(path)
        source: dict[str, Any] = {"file": path.name, "words": {}, "gaps": {}}
        if path.suffix.lower() == ".xml":
            found = open_timeline(path, options)
        else:
            found = open_cells(path, options, fewest_summaries=2)
            found = without_copies(without_summaries(found), source)
        source |= _said(found) | {"rows": as_spans(found.cells.index.to_numpy())}
        table = read_values(found, source)
    table.attrs["source"] = source
    title = f"Passed over, above the column names: {listing(found.above, 3)}."
    table.attrs["notes"] = [title, *found.notes] if found.above else found.notes
    return table


def _said(table: Table) -> dict[str, Any]:
    """What the user has settled so far, which a later question's answers repeat."""
    options = table.options
    return {
        "missing": options.missing,
        "zero": options.zero,
        "blanks": {find_column(table.cells, k): v for k, v in options.blanks.items()},
        "keep": options.keep,
        "repeats": options.repeats,
    }


def open_cells(path: Path, options: Options, fewest_summaries: int = 1) -> Table:
    """Find the table in a workbook or a text file, with every cell still as text."""
    try:
        return find_table(_open_grid(path, options), options, fewest_summaries)
    except Question as asked:
        answers = {
            words: given
            for words, given in asked.answers.items()
            if _helps(path, options, given)
        }
        if answers:
            raise Question(asked.question, answers) from None
        raise ValueError(asked.question) from None


def _helps(path: Path, options: Options, answer: Mapping[str, Any]) -> bool:
    """Try an answer about the layout, so that only those that work are offered."""
    if "sheet" in answer or "encoding" in answer:
        return True
    try:
        with warnings.catch_warnings(action="ignore"):
            options = replace(options, **answer)
            table = find_table(_open_grid(path, options), options)
    except ValueError:
        return False
    return "separator" not in answer or table.cells.shape[1] > 1


def _open_grid(path: Path, options: Options) -> Grid:
    if not path.stat().st_size:
        raise ValueError(EMPTY)
    if path.suffix.lower() in WORKBOOKS:
        from rugbylab.data.files.workbooks import open_workbook  # slow to import

        return open_workbook(path, options.sheet)
    return open_text(path, options.separator, options.encoding)


def read_parquet(path: Path) -> pd.DataFrame:
    """Parquet stores each column's type, so there is nothing to work out."""
    try:
        import pyarrow.parquet  # large, so it is an optional extra
    except ImportError:
        raise ValueError(
            "Parquet files need pyarrow. Run `%pip install pyarrow` in a notebook and "
            "restart its kernel, or save the table as CSV."
        ) from None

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
    except Question as asked:
        raise Question(f"{path.name}: {asked.question}", asked.answers) from None
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
