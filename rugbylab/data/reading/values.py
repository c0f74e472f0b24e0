"""Decide what each column holds: numbers, dates, true and false, or text."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rugbylab._core.checks import listing
from rugbylab.data.reading.cells import Cells
from rugbylab.data.reading.dates import DATE, read_dates
from rugbylab.data.reading.labels import one_spelling
from rugbylab.data.reading.numbers import are_numbers, plain_signs, read_numbers
from rugbylab.data.reading.sheets import Table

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
    values, numeric = dict.fromkeys(table.places), []
    for name in table.places:
        column = table.column(name)
        cells = written(column, table.options.missing)
        kind = "as written" if name in text else _kind(cells)
        if kind == "number":
            numeric.append(plain_signs(cells))
        else:
            cells = _with_initials(cells, column, table.options.missing)
            values[name] = table.spread(_read(cells, kind, table), cells)
        if len(cells) < len(column):
            marks = column.where(~np.isin(column.rows, cells.rows))
            table.notes.append(
                f"Read {listing(marks.distinct.to_pylist())} in {name!r} as empty: "
                f"{len(marks)} of {len(table.rows)} cells."
            )
    for cells, numbers in zip(numeric, read_numbers(numeric, table), strict=True):
        values[cells.name] = _dates_or_numbers(numbers, cells, table)
    return pd.DataFrame(values)


def written(cells: Cells, missing: Sequence[str]) -> Cells:
    """Return the cells that hold something, without marks such as "n/a" and "-"."""
    own = {str(mark).strip().lower() for mark in missing}
    all_numbers = cells.floats is not None and np.isfinite(cells.floats).all()
    if all_numbers and not any(map(str.isdigit, "".join(own))):  # such as -99
        return cells
    is_mark = pc.is_in(pc.utf8_lower(cells.distinct), pa.array(MISSING | own))
    return cells.where(~np.asarray(is_mark)[cells.codes])


def _kind(cells: Cells) -> str:
    """Go by most of the cells, and refuse the odd one out."""
    name = cells.name.lower()
    is_label = LABEL_NAME.fullmatch(name) and not RATE_NAME.fullmatch(name)
    if (is_number := are_numbers(plain_signs(cells))).all():
        has_letters = is_label and cells.matches(r".*[A-Za-z](?:\d.*)?").any()
        return "label" if has_letters or _are_codes(cells) else "number"
    if cells.matches("(?i:true|false)").all():
        return "truth"
    if (is_date := cells.matches(DATE)).all():
        return "date"
    for kind, fits in {"number": is_number, "date": is_date}.items():
        if fits.mean() >= 0.5 and not is_label:
            raise cells.error(
                ~fits,
                f"is not a {kind}. Correct it, or read it as empty with "
                f"missing=[{cells.first(~fits)!r}], or keep the column as text with "
                f"text=[{cells.name!r}].",
            )
    return "label"


def _are_codes(cells: Cells) -> bool:
    """As numbers, these would lose their first digits, like 007, or their last."""
    if cells.has(".,-"):
        return False
    lengths = pc.binary_length(cells.text).to_numpy()
    is_padded = np.asarray(pc.starts_with(cells.text, "0")) & (lengths > 1)
    return bool((is_padded | (lengths > 15)).any() and cells.matches(r"\d+").all())


def _with_initials(cells: Cells, column: Cells, missing: Sequence[str]) -> Cells:
    """Among initials such as JB and TK, NA is a player."""
    if cells is column or "NA" in missing or not cells.matches("[A-Z]{2,3}").all():
        return cells
    return column.where(np.isin(column.rows, cells.rows) | column.equals("NA"))


def _read(cells: Cells, kind: str, table: Table) -> Any:
    if kind == "truth":
        return cells.matches("(?i:true)")
    if kind == "date":
        _require_unswapped(cells)
        return read_dates(cells, table.options.day_first).array
    text = one_spelling(cells, table) if kind == "label" else cells.text
    return pd.array(text, dtype="str")


def _require_unswapped(cells: Cells) -> None:
    """Excel, set to another country, swaps 01/02 and leaves 13/02 as text."""
    if cells.is_number is None:
        return
    is_text = cells.matches(r"\d\d?[-/.]\d\d?[-/.].*")
    could_swap = cells.matches(r"\d{4}-\d\d-(?:0\d|1[0-2]).*")
    if is_text.any() and could_swap.any() and (is_text | could_swap).all():
        raise cells.error(
            is_text,
            "is text among real dates, so Excel may have swapped the day and month of "
            "the others. Check and retype the dates, or keep the column as text with "
            f"text=[{cells.name!r}].",
        )


def _dates_or_numbers(numbers: np.ndarray, cells: Cells, table: Table) -> Any:
    """Turn Excel's days into dates, and whole numbers with no gaps into integers."""
    column, (first, last) = table.spread(numbers, cells), EXCEL_DAYS
    could_be_dates = DATE_NAME.search(cells.name) and len(numbers)
    if could_be_dates and first <= numbers.min() <= numbers.max() <= last:
        table.notes.append(f"Read the numbers in {cells.name!r} as Excel's dates.")
        dates = EXCEL_DAY_0 + pd.to_timedelta(column, unit="D")
        return dates.round("ms").as_unit("us")
    is_whole = (column == np.rint(column)).all() and abs(column).max() < 2**53
    return column.astype("int64") if is_whole else column
