"""Leave out the rows that aren't observations: summaries, and rows pasted in twice."""

import re
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.columns import name_key
from rugbylab._core.pasted_rows import pasted_rows
from rugbylab._core.questions import Question
from rugbylab._core.source import as_spans, copies_question
from rugbylab._core.summary_rows import (
    MOST_COLUMNS,
    MOST_ROWS,
    SUMMARY_WORD,
    Summary,
    find_summaries,
    is_summary_label,
)
from rugbylab.data.files.grid import Table
from rugbylab.data.files.numbers import rough_numbers

MOST_GRADES = 7  # as in Poor, Average, Good
MOST_GROUPS = 30
# "Best" alone is a surname, so it counts only beside one of these.
YARDSTICK = re.compile(
    r"(?im)^(?:(?:(?:squad|team|season|weekly) )?(?:target|benchmark|worst)s?"
    r"|(?:squad|team|season) best)$"
)
NOT_WORKED_OUT = "yardstick"
FIXTURE_NAME = re.compile(r"(?i)match|fixture|game|round|opp|player|athlete|name")


def without_summaries(table: Table) -> Table:
    """Leave out each row that is surely a summary, and ask about any that may be."""
    keep, leave_out = table.options.keep, table.options.leave_out
    if (is_named := _named(table, leave_out)).any():
        table = _without(table, is_named, "being named as not data")
    labels = _labels(table)
    is_kept = _named(table, keep)
    found = _yardsticks(table) | _summaries(table, labels)
    found = {row: summary for row, summary in found.items() if not is_kept[row]}
    unsure = [row for row, summary in found.items() if not summary.is_sure]
    if 0 < len(unsure) <= max(1, len(labels) / 3):  # with more, it is a kind of row
        row, label = int(table.cells.index[unsure[0]]), labels[unsure[0]]
        label = label or _first_word(table, unsure[0])
        # A label will still be right in next week's file, as a row's number may not.
        is_own = label and np.isin(np.flatnonzero(_named(table, [label])), unsure).all()
        name = label if is_own else row
        kind = found[unsure[0]].kind
        doubt = (
            "may not be a player or a match. Is it a target or a summary?"
            if kind == NOT_WORKED_OUT
            else f"may be the {kind} of other rows, but its label and its figures "
            "don't settle it. Is it a summary?"
        )
        raise Question(
            f"Row {row} ({label or 'no label'}) {doubt}",
            {
                "Yes, leave it out": {"leave_out": [*leave_out, name]},
                "No, keep it": {"keep": [*keep, name]},
            },
        )
    is_summary = np.zeros(len(labels), dtype=bool)
    is_summary[[row for row, summary in found.items() if summary.is_sure]] = True
    return _without(table, is_summary, "being a summary of other rows", labels)


def _yardsticks(table: Table) -> dict[int, Summary]:
    """Find rows such as "Target", whose figures can't show what they are."""
    found: dict[int, Summary] = {}
    for name in table.cells.columns[:2]:
        codes, cells = table.distinct(name)
        if YARDSTICK.search("\n".join(cells.tolist())):
            fits = cells.str.fullmatch(YARDSTICK) | (cells.str.lower() == "best")
            if (is_one := fits.to_numpy(bool)[codes]).mean() < 1 / 5:
                rows = np.flatnonzero(is_one).tolist()
                found |= dict.fromkeys(rows, Summary(NOT_WORKED_OUT, False))
    return found


def _named(table: Table, names: Sequence[str | int]) -> np.ndarray:
    """Mark the rows that have one of these numbers, or one of these labels."""
    is_named = table.cells.index.isin([n for n in names if not isinstance(n, str)])
    keys = {name_key(name) for name in names if isinstance(name, str)}
    for name in table.cells if keys else []:
        codes, cells = table.distinct(name)
        is_named |= cells.map(name_key).isin(keys).to_numpy()[codes]
    return is_named


def _labels(table: Table) -> np.ndarray:
    """Give each row's label as `find_summaries` takes it."""
    labels = np.full(len(table.cells), None, dtype=object)
    for place, name in reversed(list(enumerate(table.cells))):
        codes, cells = table.distinct(name)
        everything = "\n".join(cells.tolist())
        has_letters = everything.lower() != everything.upper()
        if place == 0 or (place == 1 and has_letters):
            is_empty = (cells.to_numpy() == "")[codes]
            if is_empty.mean() <= 1 / 3:
                labels[is_empty & pd.isna(labels)] = ""
        if not has_letters or not SUMMARY_WORD.search(everything):
            continue
        has_word = np.array([bool(SUMMARY_WORD.search(cell)) for cell in cells])
        if place and len(cells) <= MOST_GRADES:
            has_word &= cells.str.lower().to_numpy() != "average"
        # A team or a player of that name has many rows, as "Total" may.
        is_label = np.array([is_summary_label(cell) for cell in cells])
        has_word &= is_label | (np.bincount(codes) <= max(100, len(codes) / 100))
        has_word &= np.bincount(codes) < max(2, len(codes) / 2)
        if place > 2 and (cells.to_numpy() == "")[codes].mean() > 1 / 3:
            has_word &= cells.str.count(" ").to_numpy() == 0  # remarks, not labels
        labels[has_word[codes]] = cells.to_numpy()[codes][has_word[codes]]
    return labels


def _summaries(table: Table, labels: np.ndarray) -> dict[int, Summary]:
    if len(labels) > MOST_ROWS and pd.isna(labels).all():
        return {}
    figures: list[np.ndarray] = []
    groups = []
    for name in table.cells:
        if len(figures) == MOST_COLUMNS:
            break
        codes, cells = table.distinct(name)
        numbers = rough_numbers(cells, table)
        if not np.isnan(numbers).all():
            figures.append(numbers[codes])
        elif len(cells) <= MOST_GROUPS:
            groups += [codes == n for n in np.flatnonzero(np.bincount(codes) > 1)]
    if not figures:
        return {}
    return find_summaries(np.column_stack(figures), labels.tolist(), groups)


def _first_word(table: Table, position: int) -> str:
    return next((x for x in table.cells.iloc[position] if x.lower() != x.upper()), "")


def _without(
    table: Table, is_out: np.ndarray, reason: str, labels: np.ndarray | None = None
) -> Table:
    if not is_out.any():
        return table
    if is_out.all():
        raise ValueError(f"Every row would be left out, for {reason}.")
    named = []
    for place in np.flatnonzero(is_out).tolist():
        label = (labels is not None and labels[place]) or _first_word(table, place)
        named.append(f"row {table.cells.index[place]}: {label or 'no label'}")
    table.warn(f"Left out for {reason}: {listing(named, 30)}.")
    return table.only(~is_out)


def _briefly(rows: np.ndarray) -> str:
    return shorten(as_spans(rows), 80, placeholder=" and more")


def without_copies(table: Table, source: dict[str, Any]) -> Table:
    """Ask about rows that were pasted in twice, or do as the user has said.

    A single row's question goes in ``source``, for when the table is analysed.
    """
    if table.options.repeats == "keep":
        return table
    columns = map(table.distinct, table.cells)
    copies, originals = pasted_rows(
        [
            (codes + 1) * ~np.isin(cells.to_numpy(), ["", "0"])[codes]
            for codes, cells in columns
        ]
    )
    if not len(copies):
        return table
    rows = table.cells.index.to_numpy()
    name = next(filter(FIXTURE_NAME.search, table.cells), table.cells.columns[0])
    found = (
        f"{'Rows' if len(copies) > 1 else 'Row'} {_briefly(rows[copies])} ({name}: "
        f"{listing(table.cells[name].iloc[copies].unique())}) "
        f"{'repeat rows' if len(copies) > 1 else 'repeats row'} "
        f"{_briefly(np.unique(rows[originals]))} exactly."
    )
    if table.options.repeats == "drop":
        table.warn(f"{found} The copy was left out.")
        return table.only(~np.isin(rows, rows[copies]))
    if len(copies) > 1:
        raise copies_question(found)
    table.notes.append(found)
    places = [int(originals[0]), int(copies[0]), len(rows) - 1]
    source["copy"] = {"found": found, "places": places}
    return table
