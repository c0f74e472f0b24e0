"""Decide what each column holds: numbers, dates, true and false, or text."""

import re
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.questions import Question
from rugbylab.data.files.dates import DATE, read_dates
from rugbylab.data.files.grid import Table
from rugbylab.data.files.labels import one_spelling
from rugbylab.data.files.numbers import (
    are_numbers,
    plain_signs,
    read_numbers,
)
from rugbylab.data.files.text import CellError, cell_error, first, matches

MISSING = {"", "-", "--", "–", "—", ".", "..", "?", "n/a", "n.a.", "na", "nan", "null"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
# In a column with such a name, 1, 2, 3 and "Final" are all labels.
LABEL_NAME = re.compile(
    r"(.*[ _])?(id|code|name|round|match|game|fixture|week|season|player|athlete|team"
    r"|squad|position|zone|shirt|jersey|session|drill|period|half|notes?|comments?)"
)
RATE_NAME = re.compile(r".*[ _](per|in|of|by)[ _].*")  # as in "Metres per match"
DATE_NAME = re.compile(r"(\b|_)date(\b|_)", re.IGNORECASE)
EXCEL_DAY_0 = pd.Timestamp("1899-12-30")
EXCEL_DAYS = (20_000, 80_000)  # 1954 to 2119


def read_values(table: Table, text: Sequence[Hashable]) -> pd.DataFrame:
    """Give each column of a table its type. Those in ``text`` stay as they are."""
    try:
        return _typed(table, text)
    except CellError as error:
        raise Question(
            f"{error} If you don't need that column's figures, it can be kept as text.",
            {f"Keep {error.column!r} as text": {"text": [*text, error.column]}},
        ) from None


def _typed(table: Table, text: Sequence[Hashable]) -> pd.DataFrame:
    values, numeric = dict.fromkeys(table.cells), []
    for name, column in table.cells.items():
        cells = written(column, table.options.missing)
        kind = "as written" if name in text else _kind(cells, table, text)
        if kind == "number":
            numeric.append(plain_signs(cells))
        else:
            cells = _with_initials(cells, column, table.options.missing)
            values[name] = _read(cells, kind, table)
        if len(cells) < np.count_nonzero(column.to_numpy()):
            marks = column[column != ""].drop(cells.index)
            table.notes.append(
                f"Read {listing(marks.unique())} in {name!r} as empty: "
                f"{len(marks)} of {len(column)} cells."
            )
    for numbers in read_numbers(numeric, table):
        values[numbers.name] = _dates_or_numbers(numbers, table)
    return pd.DataFrame(values, table.cells.index).reset_index(drop=True)


def written(cells: pd.Series, missing: Sequence[str]) -> pd.Series:
    """Return the cells that hold something, without marks such as "n/a" and "-"."""
    marks = MISSING | {str(mark).strip().lower() for mark in missing}
    if marks.isdisjoint(map(str.lower, cells.tolist())):
        return cells
    return cells[~cells.str.lower().isin(marks)]


def _kind(cells: pd.Series, table: Table, text: Sequence[Hashable]) -> str:
    """Go by most of the cells, and refuse the odd one out."""
    name = cells.name.lower()
    is_label = LABEL_NAME.fullmatch(name) and not RATE_NAME.fullmatch(name)
    if (is_number := are_numbers(plain_signs(cells))).all():
        has_letters = is_label and matches(cells, r".*[A-Za-z](?:\d.*)?").any()
        return "label" if has_letters or _are_codes(cells) else "number"
    if matches(cells, "(?i:true|false)").all():
        return "truth"
    if (is_date := matches(cells, DATE)).all():
        return "date"
    for kind, fits in {"number": is_number, "date": is_date}.items():
        if fits.mean() >= 0.5 and not is_label:
            raise cell_error(
                cells,
                ~fits,
                f"is not a {kind}. What does it mean? If it is a slip, correct it.",
                {
                    f"No {kind}": {
                        "missing": [*table.options.missing, first(cells, ~fits)]
                    },
                    f"Keep {cells.name!r} as text": {"text": [*text, cells.name]},
                },
            )
    return "label"


def _are_codes(cells: pd.Series) -> bool:
    """As numbers, these would lose their first digits, like 007, or their last."""
    are_digits = "".join(cells.tolist()).isdigit()
    return are_digits and bool(matches(cells, r"0\d+|\d{16,}").any())


def _with_initials(
    cells: pd.Series, column: pd.Series, missing: Sequence[str]
) -> pd.Series:
    """Among initials such as JB and TK, NA is a player."""
    if "NA" in missing or not matches(cells, "[A-Z]{2,3}").all():
        return cells
    return column[column.index.isin(cells.index) | (column == "NA")]


def _read(cells: pd.Series, kind: str, table: Table) -> pd.Series:
    if kind == "truth":
        return cells.str.lower() == "true"
    if kind == "date":
        if table.is_number is not None:  # a workbook
            _require_unswapped(cells)
        return read_dates(cells, table.options.day_first)
    return (one_spelling(cells, table) if kind == "label" else cells).astype(str)


def _require_unswapped(cells: pd.Series) -> None:
    """Excel, set to another country, swaps 01/02 and leaves 13/02 as text."""
    is_text = matches(cells, r"\d\d?[-/.]\d\d?[-/.].*")
    could_swap = matches(cells, r"\d{4}-\d\d-(?:0\d|1[0-2]).*")
    if is_text.any() and could_swap.any() and (is_text | could_swap).all():
        raise cell_error(
            cells,
            is_text,
            "is text among real dates, so Excel may have swapped the day and month of "
            "the others. Check and retype the dates.",
        )


def _dates_or_numbers(numbers: pd.Series, table: Table) -> pd.Series:
    """Turn Excel's days into dates, and whole numbers with no gaps into integers."""
    could_be_dates = DATE_NAME.search(numbers.name) and len(numbers)
    if could_be_dates and numbers.between(*EXCEL_DAYS).all():
        table.notes.append(f"Read the numbers in {numbers.name!r} as Excel's dates.")
        dates = EXCEL_DAY_0 + pd.to_timedelta(numbers, unit="D")
        return dates.dt.round("ms").dt.as_unit("us")
    values = numbers.to_numpy()
    is_whole = (values == np.rint(values)) & (abs(values) < 2**53)
    return numbers.astype("int64") if is_whole.sum() == len(table.cells) else numbers
