"""Decide what each column holds: numbers, durations, dates, truths or text."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.columns import find_column
from rugbylab._core.questions import Question
from rugbylab.data.files.dates import DATE, read_clock, read_dates
from rugbylab.data.files.grid import Table
from rugbylab.data.files.labels import one_spelling
from rugbylab.data.files.numbers import (
    are_numbers,
    are_plain,
    plain_signs,
    read_numbers,
)
from rugbylab.data.files.text import LABEL_NAME, CellError, cell_error, first, matches

MISSING = {"", "-", "--", "–", "—", ".", "..", "?", "n/a", "n.a.", "na", "nan", "null"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
BLANK = ["", "-", "--", "–", "—"]
DURATION = r"0|\d+(?::[0-5]\d){1,2}(?:[.,]\d+)?"
# In a column with such a name, 15:00 is a time of day or a score.
NOT_A_DURATION = re.compile(
    r"(?i)(\b|_)(kick.?off|k\.?o|start(ed|s)?|end(ed|s)?|finish|clock|time.of.day|"
    r"timestamp|bed.?time|wake|score|result|ht|ft)(\b|_)"
)
# With such a name, nothing lasts for hours.
IN_MINUTES = re.compile(
    r"(?i)(\b|_)(bronco|shuttle|time.trial|tt|poss(ession)?|ball.in.play|bip)(\b|_)"
)
DATE_NAME = re.compile(r"(\b|_)date(\b|_)", re.IGNORECASE)
EXCEL_DAY_0 = pd.Timestamp("1899-12-30")
EXCEL_DAYS = (20_000, 80_000)  # 1954 to 2119


def read_values(table: Table, source: dict[str, Any]) -> pd.DataFrame:
    """Give each column its type, and put in ``source`` what is left to ask of them."""
    text = [find_column(table.cells, name) for name in table.options.text]
    try:
        values = _distinct_values(table, text, source)
    except CellError as error:
        raise Question(
            f"{error} If you don't need that column's figures, it can be kept as text.",
            {f"Keep {error.column!r} as text": {"text": [*text, error.column]}},
        ) from None
    columns = {}
    for name in table.cells:
        codes, cells = table.distinct(name)
        places = values[name].index.get_indexer(cells.index)[codes]  # -1 if empty
        filled = values[name].array.take(places, allow_fill=True)
        column = pd.Series(filled, name=name)
        if column.dtype.kind == "f":
            if (places < 0).any():
                column = _fill(
                    column, cells.isin(BLANK).to_numpy()[codes], table, source
                )
            column = _dates_or_numbers(column, table)
        columns[name] = column
    return pd.DataFrame(columns)


def _distinct_values(
    table: Table, text: Sequence[Any], source: dict[str, Any]
) -> dict[Any, pd.Series]:
    """Read each different cell of a column just once. Empty ones are left out."""
    values, numeric, among_words = {}, [], []
    zeros = {str(word).strip().lower() for word in table.options.zero}
    for name in table.cells:
        codes, column = table.distinct(name)
        counts = pd.Series(np.bincount(codes), column.index)
        cells = written(column, table.options.missing)
        if len(cells) < np.count_nonzero(column.to_numpy()):
            marks = column[column != ""].drop(cells.index)
            table.notes.append(
                f"Read {listing(marks.unique())} in {name!r} as empty: "
                f"{counts[marks.index].sum()} of {len(codes)} cells."
            )
        is_zero = np.array(
            [bool(zeros) and x.lower() in zeros for x in cells.tolist()], bool
        )
        figures = plain_signs(cells.mask(is_zero, "0") if is_zero.any() else cells)
        kind = "as written" if name in text else _kind(figures, counts, table, source)
        if kind in ("number", "duration") and is_zero.any():
            table.notes.append(f"Read {listing(cells[is_zero])} in {name!r} as 0.")
        if kind == "number":
            numeric.append(figures)
        elif kind == "duration":
            values[name] = _seconds(figures, table)
        else:
            if kind == "as written" and name in source["words"]:
                among_words.append(figures[are_numbers(figures)])
            cells = _with_initials(cells, column, table.options.missing)
            values[name] = _read(cells, kind, counts, table)
    return values | {
        numbers.name: numbers for numbers in read_numbers(numeric, table, among_words)
    }


def written(cells: pd.Series, missing: Sequence[str]) -> pd.Series:
    """Return the cells that hold something, without marks such as "n/a" and "-"."""
    marks = MISSING | {str(mark).strip().lower() for mark in missing}
    if marks.isdisjoint(map(str.lower, cells.tolist())):
        return cells
    return cells[~cells.str.lower().isin(marks)]


def _kind(
    cells: pd.Series, counts: pd.Series, table: Table, source: dict[str, Any]
) -> str:
    """Go by most of the cells, and ask about the odd one out."""
    is_label = bool(LABEL_NAME.fullmatch(cells.name))
    if (is_figure := are_numbers(cells)).all():
        has_letters = is_label and matches(cells, r".*[A-Za-z](?:\d.*)?").any()
        return "label" if has_letters or _are_codes(cells, is_label) else "number"
    if matches(cells, "(?i:true|false)").all():
        return "truth"
    if (is_date := matches(cells, DATE)).all():
        return "date"
    if not is_label and not NOT_A_DURATION.search(cells.name):
        if (is_duration := matches(cells, DURATION)).all():
            return "duration"
        is_figure = max(is_figure, is_duration, key=np.sum)
    weights = counts[cells.index]
    if np.average(is_date, weights=weights) >= 0.5 and not is_label:
        missing, text = table.options.missing, table.options.text
        raise cell_error(
            cells,
            ~is_date,
            "is not a date. What does it mean? If it is a slip, correct the file.",
            {
                "No date": {"missing": [*missing, first(cells, ~is_date)]},
                f"Keep {cells.name!r} as text": {"text": [*text, cells.name]},
            },
        )
    if max(is_figure.mean(), np.average(is_figure, weights=weights)) >= 0.5:
        row = int(cells.index[(~is_figure).argmax()])
        word = table.cells.loc[row, cells.name]
        source["words"][cells.name] = [cells.name, row, word]
        if not is_label:
            table.warn(
                f"{cells.name!r} is text, since row {row} has {word!r} for a number."
            )
            return "as written"
    return "label"


def _are_codes(cells: pd.Series, is_label: bool) -> bool:
    """As numbers, 007 and very long codes would lose digits, and 1.10 would be 1.1."""
    digits = "".join(cells.tolist())
    if digits.isdigit():
        return bool(matches(cells, r"0\d+|\d{16,}").any())
    if not digits.replace(".", "").isdigit() or not are_plain(cells, "."):
        return False
    if len({*map(float, cells.tolist())}) == len({*cells.tolist()}):
        return False
    parts = [[int(part) for part in cell.split(".")] for cell in cells]
    counts_on = (
        parts == sorted(parts) and not cells.astype(float).is_monotonic_increasing
    )
    return is_label or counts_on


def _seconds(cells: pd.Series, table: Table) -> pd.Series:
    seconds = pd.Series(
        read_clock(cells.replace("0", "0:00")), cells.index, name=cells.name
    )
    is_slip = (seconds % 60 == 0).all() and seconds[seconds > 0].min() >= 3600
    if table.is_number is not None and is_slip and IN_MINUTES.search(cells.name):
        seconds /= 60  # Excel takes a typed 4:55 for hours and minutes
    table.notes.append(
        f"Read the times in {cells.name!r} as seconds: {cells[seconds.idxmax()]} is "
        f"{seconds.max():g}."
    )
    return seconds


def _fill(
    numbers: pd.Series, is_blank: np.ndarray, table: Table, source: dict[str, Any]
) -> pd.Series:
    """Make blanks zeros if the user says so. Counts with no 0 are left to ask about."""
    name, blanks = numbers.name, source["blanks"]
    if not is_blank.any() or (name in blanks and blanks[name] is None):
        return numbers
    if name in blanks:
        table.notes.append(f"Read {is_blank.sum()} blanks in {name!r} as 0.")
        return numbers.mask(is_blank, 0)
    are_counts = numbers.min() == 1 and (numbers.dropna() % 1 == 0).all()
    if are_counts and not LABEL_NAME.fullmatch(name) and name.lower() != "reward":
        source["gaps"][name] = name
        table.warn(f"{name!r} has blanks and no zeros. The blanks were left empty.")
    return numbers


def _with_initials(
    cells: pd.Series, column: pd.Series, missing: Sequence[str]
) -> pd.Series:
    """Among initials such as JB and TK, NA is a player."""
    if "NA" in missing or not matches(cells, "[A-Z]{2,3}").all():
        return cells
    return column[column.index.isin(cells.index) | (column == "NA")]


def _read(cells: pd.Series, kind: str, counts: pd.Series, table: Table) -> pd.Series:
    if kind == "truth":
        return cells.str.lower() == "true"
    if kind == "date":
        if table.is_number is not None:  # a workbook
            _require_unswapped(cells)
        return read_dates(cells, table.options.day_first)
    if kind == "label":
        cells = one_spelling(cells, table, counts[cells.index])
    return cells.astype(str)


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
    could_be_dates = DATE_NAME.search(numbers.name) and numbers.count()
    if could_be_dates and numbers.dropna().between(*EXCEL_DAYS).all():
        table.notes.append(f"Read the numbers in {numbers.name!r} as Excel's dates.")
        dates = EXCEL_DAY_0 + pd.to_timedelta(numbers, unit="D")
        return dates.dt.round("ms").dt.as_unit("us")
    values = numbers.to_numpy()
    is_whole = (values == np.rint(values)) & (abs(values) < 2**53)
    return numbers.astype("int64") if is_whole.all() else numbers
