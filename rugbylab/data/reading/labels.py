"""Make one label of "Senior", "SENIOR" and "senior.", which would be three groups."""

import unicodedata
import warnings

import pandas as pd

from rugbylab.data.checks import listing
from rugbylab.data.reading.sheets import Sheet


def one_spelling(cells: pd.Series, sheet: Sheet) -> pd.Series:
    """Give labels that differ only in case, spaces or a full stop one spelling."""
    counts = cells.value_counts(sort=False).to_dict()
    chosen: dict[str, str] = {}
    changes = {}
    for label in sorted(counts, key=lambda x: (-counts[x], x != _tidy(x), x.isupper())):
        usual = chosen.setdefault(_tidy(label).casefold(), label)
        if label != usual:
            changes[label] = usual
    if not changes:
        return cells
    sheet.notes.append(
        f"In {cells.name!r}, took {listing(changes)} to mean "
        f"{listing(dict.fromkeys(changes.values()))}."
    )
    warnings.warn(sheet.notes[-1], stacklevel=4)
    return cells.map(changes).fillna(cells).astype(str)


def _tidy(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).split()).removesuffix(".")
