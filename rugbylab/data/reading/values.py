"""Decide what each column holds: numbers, dates, true and false, or text."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rugbylab.data.checks import listing
from rugbylab.data.reading.dates import (
    DATE,
    EXCEL_DAY_0,
    EXCEL_DAYS,
    read_dates,
)
from rugbylab.data.reading.labels import one_spelling
from rugbylab.data.reading.numbers import (
    NUMBER,
    are_plain,
    cell_error,
    matches,
    plain_signs,
    read_numbers,
)
from rugbylab.data.reading.plain import plain_columns
from rugbylab.data.reading.sheets import Sheet

MISSING = {"", "-", "--", "–", "—", ".", "..", "?", "n/a", "n.a.", "na", "nan", "null"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
# In a column with such a name, 1, 2, 3 and "Final" are all labels.
LABEL_NAME = re.compile(
    r"(.*[ _])?(id|code|name|round|match|game|fixture|week|season|player|athlete|team"
    r"|squad|position|zone|shirt|jersey|session|drill|period|half|notes?|comments?)"
)
RATE_NAME = re.compile(r".*[ _](per|in|of|by)[ _].*")  # as in "Metres per match"
DATE_NAME = re.compile(r"(\b|_)date(\b|_)", re.IGNORECASE)
CODE = r"0\d+|\d{16,}"  # as a number, it would lose its first or last digits


def written(cells: pd.Series, missing: Sequence[str] = ()) -> pd.Series:
    """Return the cells that hold something, without marks such as "n/a" and "-"."""
    missing = [missing] if isinstance(missing, str) else missing
    marks = MISSING | {str(mark).strip().lower() for mark in missing}
    is_mark = cells.str.lower().isin(marks)
    return cells[~is_mark] if is_mark.any() else cells


def require_numbers(cells: pd.Series) -> pd.Series:
    """Return a column that is ready for `read_numbers`, or name the cell that isn't."""
    cells = plain_signs(cells)
    if not are_plain(cells) and not (fits := matches(cells, NUMBER)).all():
        odd = cells[~fits].iloc[0]
        fix = f"Correct it, or read it as empty with missing=[{odd!r}]."
        raise cell_error(cells, ~fits, f"is not a number. {fix}")
    return cells


def read_values(
    sheet: Sheet,
    decimal: str | None,
    day_first: bool | None,
    missing: Sequence[str],
    text: Sequence[str],
) -> pd.DataFrame:
    """Give each column of a sheet its type."""
    names = list(sheet.places)
    # A name can change what a number means.
    ordinary = [
        x for x in names if not (x in text or _is_label(x) or DATE_NAME.search(x))
    ]
    plain, settled = plain_columns(sheet, ordinary, missing, decimal)
    values, numeric = {}, {}
    for column in (sheet.column(name) for name in names if name not in plain):
        name = str(column.name)
        cells = written(column, missing)
        kind = "text" if name in text else _kind(cells)
        if kind == "number":
            numeric[name] = plain_signs(cells)
        elif kind == "date":
            _require_unswapped(cells, sheet)
            values[name] = read_dates(cells, day_first)
        elif kind == "truth":
            values[name] = cells.str.lower() == "true"
        else:
            cells = _with_initials(cells, column, missing)
            values[name] = cells if name in text else one_spelling(cells, sheet)
        marks = column.drop(cells.index) if len(cells) < len(column) else None
        if marks is not None and len(marks := marks[marks != ""]):
            sheet.notes.append(
                f"Read {listing(marks.unique())} in {name!r} as empty: {len(marks)} of "
                f"{len(column)} cells."
            )
    for name, numbers in read_numbers(numeric, sheet, decimal, settled).items():
        if (
            DATE_NAME.search(name)
            and len(numbers)
            and numbers.between(*EXCEL_DAYS).all()
        ):
            sheet.notes.append(f"Read the numbers in {name!r} as Excel's dates.")
            dates = EXCEL_DAY_0 + pd.to_timedelta(numbers, unit="D")
            values[name] = dates.dt.round("ms").dt.as_unit("us")
        else:
            plain[name] = numbers.reindex(sheet.places.index).to_numpy()
    in_order = {x: _narrowed(plain[x]) if x in plain else values[x] for x in names}
    return pd.DataFrame(in_order, sheet.places.index).reset_index(drop=True)


def _is_label(name: str) -> bool:
    return bool(
        LABEL_NAME.fullmatch(name.lower()) and not RATE_NAME.fullmatch(name.lower())
    )


def _kind(cells: pd.Series) -> str:
    """Go by most of the cells, and refuse the odd one out."""
    is_label = _is_label(str(cells.name))
    if are_plain(cells) or (is_number := matches(plain_signs(cells), NUMBER)).all():
        is_code = cells.str.isdigit().all() and matches(cells, CODE).any()
        has_letters = is_label and cells.str.contains(r"[A-Za-z](?:\d|$)").any()
        return "text" if is_code or has_letters else "number"
    if cells.str.lower().isin(["true", "false"]).all():
        return "truth"
    is_date = matches(cells, DATE)
    if is_date.all():
        return "date"
    for kind, fits in {"number": is_number, "date": is_date}.items():
        if fits.mean() >= 0.5 and not is_label:
            odd = cells[~fits].iloc[0]
            raise cell_error(
                cells,
                ~fits,
                f"is not a {kind}. Correct it, or read it as empty with "
                f"missing=[{odd!r}], or keep the column as text with "
                f"text=[{cells.name!r}].",
            )
    return "text"


def _with_initials(
    cells: pd.Series, column: pd.Series, missing: Sequence[str]
) -> pd.Series:
    """Among initials such as JB and TK, NA is a player."""
    if "NA" not in missing and cells.str.fullmatch("[A-Z]{2,3}").all():
        return column[column.index.isin(cells.index) | (column == "NA")]
    return cells


def _require_unswapped(cells: pd.Series, sheet: Sheet) -> None:
    """Excel, set to another country, swaps 01/02 and leaves 13/02 as text."""
    is_text = cells.str.match(r"\d\d?[-/.]\d\d?[-/.]")
    could_swap = cells.str.match(r"\d{4}-\d\d-(?:0\d|1[0-2])")
    is_mixed = is_text.any() and could_swap.any() and (is_text | could_swap).all()
    if sheet.is_number is not None and is_mixed:
        raise cell_error(
            cells,
            is_text,
            "is text among real dates, so Excel may have swapped the day and month of "
            "the others. Check and retype the dates, or keep the column as text with "
            f"text=[{cells.name!r}].",
        )


def _narrowed(numbers: np.ndarray) -> np.ndarray:
    """Make a column of whole numbers, with no gaps, integers."""
    is_whole = (abs(numbers) < 2**53) & (numbers == numbers.round())
    return numbers.astype("int64") if is_whole.all() else numbers
