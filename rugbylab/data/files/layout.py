"""Find the table in a sheet: below the title, above the totals, without the gaps."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, takewhile

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.questions import Arguments, Question
from rugbylab._core.summary_rows import SUMMARY_LABEL
from rugbylab.data.files.delimited import EACH_SEPARATOR
from rugbylab.data.files.grid import Grid, Options, Table
from rugbylab.data.files.numbers import UNIT

ROWS_SEARCHED = 100
ROWS_OFFERED = 5
EMPTY = "The file is empty. Export or save it again."
RULE = re.compile("[-–—:=]*")  # a line under the names, or a row of units with none
FIGURE = re.compile(r"[-+−]?\d[\d.,:/ -]*%?")  # a number, a date or a time
WORD = re.compile(r"(?!(?i:n/?a|nan|null|[–—?])$)[^-+\d.#].*")
A_UNIT = re.compile(rf"[(\[].*|{UNIT}")


def find_table(sheet: Grid, options: Options, fewest_summaries: int = 1) -> Table:
    """Find the column names and the rows of data.

    A last row called Total goes by its label alone. So do those called Mean or the
    like, if a gap sets them apart or there are ``fewest_summaries`` of them.
    """
    rows = np.flatnonzero(sheet.filled.any(axis=1))
    if not len(rows):
        raise ValueError(EMPTY)
    header = _header_rows(sheet, rows, options.header_row)
    above, rows = sheet.text[rows[rows < header[0]]], rows[rows > header[-1]]
    extras = _extra_rows(sheet, rows, header[-1], fewest_summaries) if len(rows) else {}
    rows = rows[~np.isin(rows, [row for found in extras.values() for row in found])]
    if not len(rows):
        raise ValueError(f"There are no rows below the names in row {header[-1]}.")
    names = _names(sheet.text[header])
    _require_even_rows(sheet, rows, names, header[-1])
    places = _places(sheet, rows, names, header[-1])

    def part(whole: np.ndarray) -> pd.DataFrame:
        block = whole.T[np.ix_(np.array([*places.values()]), rows)].T
        return pd.DataFrame(block, rows, list(places), dtype=whole.dtype, copy=False)

    is_number = None if sheet.is_number is None else part(sheet.is_number)
    lines = [(sheet.separator or " ").join(filter(None, row)) for row in above]
    table = Table(part(sheet.text), options, sheet.separator, is_number, lines)
    table.notes += sheet.notes
    for reason, found in extras.items():
        named = map("row {}: {}".format, found, _labels(sheet, found))
        table.warn(f"Left out for {reason}: {listing(named)}.")
    return table


def _header_rows(
    sheet: Grid, rows: np.ndarray, given: int | Sequence[int] | None
) -> list[int]:
    if given is None:
        top = rows[:ROWS_SEARCHED]
        header = int(top[_first_full_row(sheet.filled[top])])
        header -= _lacks_only_a_name_for_words(sheet, header - 1)
        _require_plain_header(sheet, header, top[top > header])
        return [header]
    numbers = sorted(given) if isinstance(given, Sequence) else [given]
    if not numbers or not np.isin(numbers, rows).all():
        raise Question(
            f"There are no column names in row {given!r}, counting from 1 as a "
            "spreadsheet does. Which row has them?",
            _names_in(sheet, *rows[:ROWS_OFFERED]),
        )
    return numbers


def _names_in(sheet: Grid, *rows: int) -> dict[str, Arguments]:
    """Offer each of these rows as the one with the column names."""
    return {
        f"Row {row}: {listing(filter(None, sheet.text[row]), 3)}": {
            "header_row": int(row)
        }
        for row in rows
    }


def _joined(upper: int, lower: int) -> dict[str, Arguments]:
    rows = [int(upper), int(lower)]
    return {f"Rows {upper} and {lower}, joined": {"header_row": rows}}


def _first_full_row(filled: np.ndarray) -> int:
    """The header is the first row to reach across the columns that the data uses."""
    counts = filled.sum(axis=1)
    wide = np.flatnonzero(counts > counts.max() / 2)
    used = filled[wide[len(wide) // 2 :]].mean(axis=0) > 0.5
    if used.sum() > 2:
        used[used.argmax()] = False  # the corner above the row labels may be blank
    return wide[filled[wide][:, used].all(axis=1).argmax()]


def _lacks_only_a_name_for_words(sheet: Grid, row: int) -> bool:
    """Say whether a row names every figure in the next, as over unnamed remarks."""
    names, cells = sheet.text[row], sheet.text[row + 1]
    is_figure = np.array([bool(FIGURE.fullmatch(cell)) for cell in cells])
    is_wide = sheet.filled[row].sum() > sheet.filled[row + 1].sum() / 2
    are_named = is_figure.any() and sheet.filled[row, is_figure].all()
    return bool(is_wide and are_named and not any(map(FIGURE.fullmatch, names)))


def _require_plain_header(sheet: Grid, header: int, below: np.ndarray) -> None:
    """Refuse to guess when the names could be data, or could take up two rows."""
    names = sheet.text[header]
    if figures := list(filter(FIGURE.fullmatch, names)):
        above = np.flatnonzero(sheet.filled[:header].any(axis=1))[-1:]
        wordy = [
            row for row in below[:1] if not any(map(FIGURE.fullmatch, sheet.text[row]))
        ]
        raise Question(
            f"Row {header} should hold the column names, but has "
            f"{listing(figures, 3)}. Which row has them? If none has, add them.",
            _names_in(sheet, *above, header, *wordy),
        )
    if sheet.filled[header - 1].sum() > max(2, sheet.filled[header].sum() / 2):
        raise _two_header_rows(sheet, header - 1, header)

    # Look for a row of words above the figures: units, or another table's names.
    follows_gap = np.diff(below, prepend=header) > 1
    for place in np.flatnonzero((follows_gap | (below == header + 1))[:-1]):
        row, cells = below[place], sheet.text[below[place]]
        if any(map(FIGURE.fullmatch, cells)) or (cells == names).all():
            continue  # data, or a repeat that is left out later
        is_figure = np.vectorize(FIGURE.fullmatch, [bool])
        over = is_figure(sheet.text[below[place + 1 :]]).mean(axis=0) > 0.5
        words = list(filter(WORD.fullmatch, cells[over]))
        # The same word right across, such as DNP, is a player who did not play.
        is_varied = len(set(words)) > 1 or (len(words) == 1 and follows_gap[place])
        if is_varied and follows_gap[place]:
            raise Question(
                f"Rows {header} and {row} could each hold the column names. Which "
                "does? If there are two tables, give each its own sheet.",
                _names_in(sheet, header, row),
            )
        if not place and (is_varied or any(map(A_UNIT.fullmatch, words))):
            raise _two_header_rows(sheet, header, row)


def _two_header_rows(sheet: Grid, upper: int, lower: int) -> Question:
    return Question(
        f"Rows {upper} and {lower} both look like column names or units. Which has "
        "the names?",
        _joined(upper, lower) | _names_in(sheet, upper, lower),
    )


def _names(rows: np.ndarray) -> list[str]:
    """Join the header's rows. A heading over a group of columns goes to them all."""
    is_filled = rows != ""
    if is_filled[0].sum() < is_filled[-1].sum():
        headings: list[str] = list(
            accumulate(rows[0], lambda before, own: own or before)
        )
        rows = np.vstack([np.where(is_filled[1:].any(axis=0), headings, ""), rows[1:]])
    return [" ".join(" ".join(dict.fromkeys(parts)).split()) for parts in rows.T]


def _extra_rows(
    sheet: Grid, rows: np.ndarray, header: int, fewest_summaries: int
) -> dict[str, np.ndarray]:
    """Find the rows that are not data, by the reason for each."""
    names, top = sheet.text[[header, rows[0]]]
    place = int(sheet.filled[rows[0] :].any(axis=0).argmax())
    alike = rows[sheet.text[rows, place] == names[place]]
    footnotes = _footnotes(sheet, rows[-ROWS_SEARCHED:])
    kinds = {
        "holding only dashes": rows[:1] if all(map(RULE.fullmatch, top)) else rows[:0],
        "repeating the column names": alike[(sheet.text[alike] == names).all(axis=1)],
        "being a summary of other rows": _summaries(
            sheet, rows[: len(rows) - len(footnotes)], fewest_summaries
        ),
        "being a note below the table": footnotes,
    }
    return {reason: found for reason, found in kinds.items() if len(found)}


def _labels(sheet: Grid, rows: np.ndarray) -> list[str]:
    """The first thing written in each row."""
    return [next(filter(None, cells)) for cells in sheet.text[rows]]


def _footnotes(sheet: Grid, rows: np.ndarray) -> np.ndarray:
    """Last rows with one cell of words, set apart by a gap or a lack of separators."""
    full = rows[sheet.filled[rows].sum(axis=1) > 1]
    if not len(full):
        return full
    lone = rows[rows > full[-1]]
    follows_gap = lone > full[-1] + 1 + np.arange(len(lone))
    return lone[follows_gap | (sheet.widths is not None and sheet.widths[lone] == 1)]


def _summaries(sheet: Grid, rows: np.ndarray, fewest: int) -> np.ndarray:
    """Last rows that start with a word such as Total, below rows that don't."""
    labels = _labels(sheet, rows[-8:])
    last = list(takewhile(SUMMARY_LABEL.fullmatch, reversed(labels)))
    if last[-1:] == ["SD"]:  # straight after the players, it may be one's initials
        last.pop()
    if len(last) in (0, len(labels)):
        return rows[:0]
    steps = np.diff(rows)
    is_set_apart = steps[-len(last)] > steps.min()
    if len(last) < fewest and not is_set_apart and last[0].lower() != "total":
        return rows[:0]
    found = rows[-len(last) :]
    before = sheet.text[: found[0], sheet.filled[found[0]].argmax()]
    is_category = any((before == label).any() for label in last)
    return rows[:0] if is_category else found


def _require_even_rows(
    sheet: Grid, rows: np.ndarray, names: list[str], header: int
) -> None:
    """Refuse a row whose cells may have slipped under the wrong names."""
    if sheet.widths is None:
        return
    widths, own = sheet.widths[rows], sheet.widths[header]
    named = max(place for place, name in enumerate(names, start=1) if name)
    # A separator at the end of every row is harmless, but not at the end of a few.
    uneven = (widths < named) | (widths > max(own, widths.min()))
    uneven |= sheet.filled[:, own:].any(axis=1)[rows]
    # A total may stop short, at its last figure.
    short = np.flatnonzero(widths < named)
    uneven[short] = [
        not SUMMARY_LABEL.fullmatch(x) for x in _labels(sheet, rows[short])
    ]
    if uneven.any():
        row = rows[uneven.argmax()]
        has_figures = any(map(FIGURE.fullmatch, sheet.text[row]))
        raise Question(
            f"Row {row} has {sheet.widths[row]} cells, but row {header} names {named} "
            f"columns. Look in that row for a lost or stray {sheet.separator!r}, or "
            "for the end of a file that was cut short.",
            EACH_SEPARATOR | ({} if has_figures else _names_in(sheet, row)),
        )


def _places(
    sheet: Grid, rows: np.ndarray, names: list[str], header: int
) -> dict[str, int]:
    """Drop columns with neither name nor data, and number those with only data."""
    kept = [n for n, name in enumerate(names) if name or sheet.filled[rows, n].any()]
    names = [names[n] or f"column {n + 1}" for n in kept]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        has_figures = any(map(FIGURE.fullmatch, sheet.text[rows[0]]))
        raise Question(
            f"Row {header} has more than one column called {listing(repeated)}. Give "
            "each its own name, unless the names take up two rows.",
            _joined(header - 1, header)
            | ({} if has_figures else _joined(header, rows[0])),
        )
    return dict(zip(names, kept, strict=True))
