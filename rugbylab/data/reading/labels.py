"""Make one label of "Senior", "SENIOR" and "senior.", which would be three groups."""

import unicodedata

import numpy as np
import pyarrow as pa

from rugbylab._core.checks import listing
from rugbylab.data.reading.cells import Cells
from rugbylab.data.reading.sheets import Table


def one_spelling(cells: Cells, table: Table) -> pa.Array:
    """Give labels that differ only in case, spaces or a full stop one spelling."""
    labels = cells.distinct.to_pylist()
    tidied = {label: _tidy(label) for label in labels}
    if len(set(map(str.casefold, tidied.values()))) == len(labels):
        return cells.text
    counts = dict(zip(labels, np.bincount(cells.codes), strict=True))
    chosen: dict[str, str] = {}
    changes = {}
    for label in sorted(
        labels, key=lambda x: (-counts[x], x != tidied[x], x.isupper())
    ):
        usual = chosen.setdefault(tidied[label].casefold(), label)
        if label != usual:
            changes[label] = usual
    table.warn(
        f"In {cells.name!r}, took {listing(changes)} to mean "
        f"{listing(dict.fromkeys(changes.values()))}."
    )
    return pa.array([changes.get(label, label) for label in labels]).take(cells.codes)


def _tidy(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).split()).removesuffix(".")
