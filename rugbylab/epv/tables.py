"""The plays table: its columns, and how it is checked."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import numeric_table, require_at_most, require_complete
from rugbylab._core.columns import Columns, standard_columns

LENGTH, WIDTH = 100, 68
SET = ["match", "possession", "team"]  # together, these name one attacking set
NUMBERS = ["x", "y", "reward"]
STANDARD = [*SET, *NUMBERS, "zone", "date", "tackle", "half", "event"]
MOST_PLAYS = 10_000_000


def check_table(
    table: pd.DataFrame, required: Sequence[str], columns: Columns = None
) -> pd.DataFrame:
    """Give a plays or events table its standard names, and check the columns needed.

    ``columns`` maps a standard name to yours, as in ``{"match": "Fixture"}``.
    """
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise ValueError("Give a DataFrame with at least one row, one for each play.")
    require_at_most(len(table), MOST_PLAYS, "rows", "Analyse fewer seasons at once.")
    optional = [name for name in STANDARD if name not in required]
    table = standard_columns(table, required, optional, columns)
    # Columns of plain numbers, with no gaps, need no closer look and no copy.
    odd = [name for name in required if not _is_plain(table[name])]
    if not odd:
        return table
    require_complete(table[odd], "The table")
    numbers = [name for name in odd if name in NUMBERS]
    return table.assign(**numeric_table(table[numbers])) if numbers else table


def _is_plain(cells: pd.Series) -> bool:
    if cells.dtype in (np.int64, np.float64):
        return bool(np.isfinite(cells.to_numpy()).all())
    return cells.name not in NUMBERS and not cells.array.isna().any()
