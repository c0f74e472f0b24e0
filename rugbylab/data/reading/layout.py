"""Find the table in a sheet: below the title, above the totals, without the gaps."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rugbylab.data.checks import listing
from rugbylab.data.reading.numbers import UNIT, matches
from rugbylab.data.reading.sheets import Sheet
from rugbylab.data.summary_rows import SUMMARY_LABEL

ROWS_SEARCHED = 100
RULE = "[-–—:=]*"  # a line under the names, or a row of units with none in it
FIGURE = r"[-+−]?\d[\d.,:/ -]*%?"  # a number, a date or a time
WORD, NO_VALUE = r"[^-+\d.#].*", "(?i:n/?a|nan|null|[–—?])"


def find_table(
    sheet: Sheet, header_row: int | Sequence[int] | None = None
) -> tuple[Sheet, list[str]]:
    """Return the rows of data under their names, and the lines that came above."""
    filled = sheet.filled()
    filled = filled[filled.any(axis=1)]
    if filled.empty:
        raise ValueError("The file is empty. Export or save it again.")
    header = _header_rows(sheet, filled, header_row)
    above = [
        (sheet.separator or " ").join(cell for cell in row if cell)
        for row in sheet.rows(filled.index[filled.index < header[0]]).to_numpy()
    ]
    if above:
        sheet.notes.append(f"Passed over, above the column names: {listing(above, 3)}.")

    names = _names(sheet.rows(header))
    filled = filled[filled.index > header[-1]]
    if filled.empty:
        raise ValueError(f"There are no rows below the names in row {header[-1]}.")
    filled = filled.drop(_extra_rows(sheet, filled, header[-1]))
    _require_even_rows(sheet, filled, names, header[-1])
    names = _name_every_column(names, filled.any(), header[-1])

    def cut(grid: pd.DataFrame) -> pd.DataFrame:
        return grid.loc[filled.index][names.index].set_axis(list(names), axis=1)

    is_number = None if sheet.is_number is None else cut(sheet.is_number)
    return replace(sheet, places=cut(sheet.places), is_number=is_number), above


def _header_rows(
    sheet: Sheet, filled: pd.DataFrame, given: int | Sequence[int] | None
) -> list[int]:
    if given is None:
        top = filled.head(ROWS_SEARCHED)
        row = _first_full_row(top)
        _require_plain_header(sheet.rows(top.index), row)
        return [row]
    rows = sorted(given) if isinstance(given, Sequence) else [given]
    if not rows or not all(row in filled.index for row in rows):
        raise ValueError(
            f"header_row={given!r} is not a row with something in it. Count from 1, "
            "as a spreadsheet does."
        )
    return rows


def _first_full_row(filled: pd.DataFrame) -> int:
    """The header is the first row to reach across the columns that the data uses."""
    counts = filled.sum(axis=1)
    wide = filled[counts > counts.max() / 2]
    used = wide.tail((len(wide) + 1) // 2).mean() > 0.5
    if used.sum() > 2:
        used[used.idxmax()] = False  # the corner above the row labels may be blank
    return int(wide.loc[:, used].all(axis=1).idxmax())


def _require_plain_header(cells: pd.DataFrame, row: int) -> None:
    """Refuse to guess when the names could be data, or could take up two rows."""
    names, below = cells.loc[row], cells.loc[row + 1 :]
    figures = names[names.str.fullmatch(FIGURE)]
    if len(figures):
        raise ValueError(
            f"Row {row} should hold the column names, but has {listing(figures, 3)}. "
            "Give every column a name, or say which row has the names, as in "
            f"header_row={row}."
        )
    if row - 1 in cells.index:
        upper, width = cells.loc[row - 1] != "", (names != "").sum()
        if upper.sum() > max(2, width / 2):
            raise _two_header_rows(row - 1, row)
    if len(below) > 1:
        _require_no_second_header(names, below)


def _require_no_second_header(names: pd.Series, below: pd.DataFrame) -> None:
    """Look for a row of words above the figures: units, or another table's names."""
    text = pd.Series(below.to_numpy().ravel(), dtype=str)
    is_figure = matches(text, FIGURE).to_numpy().reshape(below.shape)
    follows_gap = np.diff(below.index, prepend=names.name) > 1
    could_head = ~is_figure.any(axis=1) & np.r_[True, follows_gap[1:]]
    for place in np.flatnonzero(could_head[:-1]):
        row = below.index[place]
        if below.loc[row].equals(names):  # left out later, with a warning
            continue
        over = below.loc[row, is_figure[place + 1 :].mean(axis=0) > 0.5].astype(str)
        found = over[matches(over, WORD) & ~matches(over, NO_VALUE)]
        # The same word right across, such as DNP, is a player who did not play.
        is_varied = found.nunique() > 1 or (len(found) == 1 and follows_gap[place])
        if is_varied and follows_gap[place]:
            raise ValueError(
                f"Rows {names.name} and {row} could each hold the column names. Keep "
                f"one table on a sheet, or say which it is, as in header_row={row}."
            )
        if not place and (is_varied or matches(found, rf"[(\[].*|{UNIT}").any()):
            raise _two_header_rows(names.name, row)


def _two_header_rows(upper: int, lower: int) -> ValueError:
    return ValueError(
        f"Rows {upper} and {lower} both look like column names or units. Join them "
        f"with header_row=[{upper}, {lower}], or give the number of the one to use."
    )


def _names(rows: pd.DataFrame) -> pd.Series:
    """Join the header's rows. A heading over a group of columns goes to them all."""
    parts = rows.to_numpy(copy=True)
    is_filled = parts != ""
    if len(rows) > 1 and is_filled[0].sum() < is_filled[-1].sum():
        headings = pd.Series(parts[0]).where(is_filled[0]).ffill().fillna("")
        parts[0] = np.where(is_filled[1:].any(axis=0), headings, "")
    joined = [" ".join(dict.fromkeys(part)) for part in parts.T]
    return pd.Series([" ".join(name.split()) for name in joined], rows.columns)


def _extra_rows(sheet: Sheet, filled: pd.DataFrame, header: int) -> list[int]:
    """Find the rows that are not data, and warn of each kind."""
    names = sheet.rows([header]).loc[header]
    first = sheet.column(filled.any().idxmax())
    alike = sheet.rows(filled.index[first[filled.index] == first[header]])
    repeats = list(alike.index[(alike.to_numpy() == names.to_numpy()).all(axis=1)])
    footnotes = _footnotes(sheet, filled)
    summaries = _summaries(sheet, filled.drop(footnotes))
    top = sheet.rows(filled.index[:1])
    dashes = [row for row in top.index if matches(top.loc[row], RULE).all()]
    kinds = {
        "holding only dashes": dashes,
        "repeating the column names": repeats,
        "being a summary of the rows above": summaries,
        "being a note below the table": footnotes,
    }
    for reason, rows in kinds.items():
        if rows:
            named = [f"row {row}: {x}" for row, x in _labels(sheet, rows).items()]
            sheet.notes.append(f"Left out for {reason}: {listing(named)}.")
            warnings.warn(sheet.notes[-1], stacklevel=5)
    return [row for rows in kinds.values() for row in rows]


def _labels(sheet: Sheet, rows: Sequence[int] | pd.Index) -> pd.Series:
    """The first thing written in each row."""
    return pd.Series([next(filter(None, x)) for x in sheet.rows(rows).to_numpy()], rows)


def _footnotes(sheet: Sheet, filled: pd.DataFrame) -> list[int]:
    """Last rows with one cell of words, set apart by a gap or a lack of separators."""
    counts = filled.tail(ROWS_SEARCHED).sum(axis=1)
    if counts.max() == 1:
        return []
    last = counts.index[counts > 1][-1]
    lone = counts.index[counts.index > last]
    return [
        row
        for place, row in enumerate(lone, start=1)
        if row > last + place or (sheet.widths is not None and sheet.widths[row] == 1)
    ]


def _summaries(sheet: Sheet, filled: pd.DataFrame) -> list[int]:
    """Last rows that start with a word such as Total, below rows that don't."""
    labels = _labels(sheet, filled.index[-8:])
    is_summary = labels.str.fullmatch(SUMMARY_LABEL, case=False)
    last = labels[is_summary[::-1].cummin()[::-1]]
    # On its own, "SD" is as likely to be a player's initials.
    if len(last) in (0, len(labels)) or last.tolist() == ["SD"]:
        return []
    column = sheet.column(filled.loc[last.index[0]].idxmax())
    is_category = column.loc[: last.index[0] - 1].isin(last).any()
    return [] if is_category else list(last.index)


def _require_even_rows(
    sheet: Sheet, filled: pd.DataFrame, names: pd.Series, header: int
) -> None:
    """Refuse a row whose cells may have slipped under the wrong names."""
    if sheet.widths is None:
        return
    widths, named = sheet.widths[filled.index], names.index[names != ""][-1] + 1
    spills = filled.loc[:, sheet.widths[header] :].any(axis=1)
    # A separator at the end of every row is harmless, but not at the end of a few.
    uneven = (widths < named) | (widths > max(sheet.widths[header], widths.min()))
    uneven |= spills
    if uneven.any():
        row = uneven.idxmax()
        raise ValueError(
            f"Row {row} has {widths[row]} cells, but row {header} names {named} "
            f"columns. Look in that row for a lost or stray {sheet.separator!r}, or "
            "for the end of a file that was cut short. If the file was split wrongly, "
            "give separator= or header_row=."
        )


def _name_every_column(names: pd.Series, has_data: pd.Series, header: int) -> pd.Series:
    """Drop columns with neither name nor data, and number those with only data."""
    names = names[(names != "") | has_data]
    names = names.where(names != "", [f"column {n + 1}" for n in names.index])
    if names.duplicated().any():
        raise ValueError(
            f"Row {header} has more than one column called "
            f"{listing(names[names.duplicated()].unique())}. Give each its own name. "
            "If the names take up two rows, give both, as in header_row=[1, 2]."
        )
    return names
