"""Make one label of "Senior", "SENIOR" and "senior.", which would be three groups."""

import unicodedata

import pandas as pd

from rugbylab._core.checks import listing
from rugbylab.data.files.grid import Table


def one_spelling(
    cells: pd.Series, table: Table, weights: pd.Series | None = None
) -> pd.Series:
    """Give labels that differ only in case, spaces or a full stop one spelling.

    It is the commonest. ``weights`` says how many rows each cell stands for.
    """
    counts = (
        cells.value_counts(sort=False)
        if weights is None
        else weights.groupby(cells, sort=False).sum()
    ).to_dict()
    chosen: dict[str, str] = {}
    changes = {}
    for label in sorted(counts, key=lambda x: (-counts[x], x != _tidy(x), x.isupper())):
        usual = chosen.setdefault(_tidy(label).casefold(), label)
        if label != usual:
            changes[label] = usual
    if not changes:
        return cells
    table.warn(
        f"In {cells.name!r}, took {listing(changes)} to mean "
        f"{listing(dict.fromkeys(changes.values()))}."
    )
    return cells.map(changes).where(cells.isin(changes.keys()), cells)


def _tidy(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).split()).removesuffix(".")
