"""What a table remembers of its file, in ``attrs["source"]``, which pandas passes on.

That is the file's own row numbers, and the questions that `read_table` left for
whichever method uses a column's figures. So a column that isn't used stops nobody.
"""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rugbylab._core.questions import Question


def source_of(table: object) -> dict[str, Any]:
    """Return what is known of a table's or a column's file, which may be nothing."""
    return dict(getattr(table, "attrs", {}).get("source", {}))


def as_spans(rows: np.ndarray) -> str:
    """Write row numbers briefly, since pandas copies ``attrs`` at every step.

    Examples
    --------
    >>> as_spans(np.array([4, 5, 6, 9]))
    '4-6, 9'
    """
    is_gap = np.diff(rows) != 1
    ends = zip(rows[np.r_[True, is_gap]], rows[np.r_[is_gap, True]], strict=True)
    return ", ".join(f"{a}-{b}" if a < b else f"{a}" for a, b in ends)


def file_row(table: object, label: int) -> int:
    """Return the spreadsheet's own number for the row that was read at this place."""
    place = label
    for span in filter(None, source_of(table).get("rows", "").split(", ")):
        ends = [int(end) for end in span.split("-")]
        if ends[0] + place <= ends[-1]:
            return ends[0] + place
        place -= ends[-1] - ends[0] + 1
    return label + 2  # spreadsheets count from 1 and include the header


def ask_about_words(table: pd.DataFrame) -> None:
    """Ask what a word such as DNP means, in columns that are wanted as numbers."""
    source = source_of(table)
    for name, (column, row, word) in source.get("words", {}).items():
        if name in table and (table[[name]] == word).any(axis=None):
            raise Question(
                f"{source['file']}: Column {column!r}, row {row}: {word!r} is not a "
                f"number. What does {word!r} mean? If it is a slip, correct the file.",
                {
                    "No figure": {"missing": [*source["missing"], word]},
                    "Zero": {"zero": [*source["zero"], word]},
                },
            )


def ask_about_blanks(table: pd.DataFrame) -> None:
    """Ask whether blanks are zeros, in columns of counts that have no other zeros."""
    source = source_of(table)
    unclear = [
        column
        for name, column in source.get("gaps", {}).items()
        if name in table and table[[name]].isna().any(axis=None)
    ]
    if not unclear:
        return
    first, given = unclear[0], source["blanks"]
    question = (
        f"{source['file']}: Column {first!r} has blanks and counts from 1, but never a "
        "0. Are its blanks zeros?"
    )
    answers = {"Yes, zeros": {first: 0}, "No, no figure": {first: None}}
    if others := unclear[1:]:
        question += f" The same goes for {', '.join(map(repr, others))}."
        answers["Zeros in all of these"] = dict.fromkeys(unclear, 0)
        answers["No figure in any of these"] = dict.fromkeys(unclear)
    raise Question(question, {k: {"blanks": given | v} for k, v in answers.items()})


def ask_about_copy(table: pd.DataFrame) -> None:
    """Ask about a single row that is there twice, unless it has since been removed."""
    source = source_of(table)
    if "copy" in source and np.isin(source["copy"]["places"], table.index).all():
        raise copies_question(f"{source['file']}: {source['copy']['found']}")


def copies_question(found: str) -> Question:
    """Ask what to do with rows that repeat others."""
    return Question(
        f"{found} Was that pasted in twice?",
        {"Yes, count it once": {"repeats": "drop"}, "No, keep it": {"repeats": "keep"}},
    )


def follow_renames(table: pd.DataFrame, renames: Mapping[Hashable, Hashable]) -> None:
    """Keep each open question with its column, which now has another name."""
    if source := source_of(table):
        for kind in ("words", "gaps"):
            source[kind] = {
                renames.get(k, k): v for k, v in source.get(kind, {}).items()
            }
        source["gaps"].pop("reward", None)  # most plays earn nothing
        table.attrs["source"] = source


def settled(table: object) -> dict[str, Any]:
    """Return the ``attrs`` for a table of numbers that raised no question."""
    source = source_of(table)
    kept = {key: source[key] for key in ("rows", "keep", "repeats") if source.get(key)}
    return {"source": kept} if kept else {}
