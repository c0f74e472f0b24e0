"""Which rows of a plays table belong together, and in what order."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rugbylab._core.checks import require_at_most


def runs(columns: Sequence[Any]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Find the runs of neighbouring rows that agree in all these arrays.

    This returns each run's first row, its length and a number for its labels.
    Labels are slow to look up, and a run needs only one look.
    """
    is_first = np.zeros(len(columns[0]), dtype=bool)
    is_first[:1] = True
    for cells in columns:
        is_first[1:] |= np.asarray(cells[1:] != cells[:-1], dtype=bool)
    first = np.flatnonzero(is_first)
    group, possible = np.zeros(len(first), dtype=np.int64), 1
    for cells in columns:
        codes, names = pd.factorize(cells[first])
        group, possible = group * len(names) + codes, possible * len(names)
    require_at_most(possible, 2**63, "combinations of labels", "Check 'possession'.")
    return first, np.diff(first, append=len(is_first)), group


def labels(table: pd.DataFrame, names: Sequence[str]) -> list[Any]:
    """Return these columns as bare arrays, which pandas won't align by index."""
    columns = [table[name] for name in names]
    return [c.to_numpy() if isinstance(c.dtype, np.dtype) else c.array for c in columns]


def group_numbers(table: pd.DataFrame, names: Sequence[str]) -> np.ndarray:
    """Give each row one number, shared by the rows that agree in all these columns."""
    _, length, group = runs(labels(table, names))
    return np.repeat(group, length)


def previous_plays(*sets: Any) -> np.ndarray:
    """Find the row of the play before in the same set, or −1 where a set begins.

    A set is named by one array of labels, or by several together.

    Examples
    --------
    >>> previous_plays(np.array(["a", "b", "a", "a"])).tolist()
    [-1, -1, 0, 2]
    """
    first, length, group = runs(sets)
    before = np.arange(-1, len(sets[0]) - 1)
    before[first] = -1
    # Where other sets' rows interrupt a set, join each of its runs to the last.
    order = np.argsort(group, stable=True)
    resumes = np.flatnonzero(np.diff(group[order]) == 0)
    before[first[order[resumes + 1]]] = (first + length - 1)[order[resumes]]
    return before
