"""The plays table: checking it, and bringing its coordinates into line."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rugbylab.data.checks import (
    numeric_table,
    require_at_most,
    require_complete,
    row_name,
)
from rugbylab.data.columns import standard_columns

Columns = Mapping[str, Hashable] | None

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
    # Most tables have our names, no gaps and plain numbers, and need no closer look.
    if columns or not _is_standard(table.columns.tolist(), required):
        optional = [name for name in STANDARD if name not in required]
        table = standard_columns(table, required, optional, columns)
    odd = [name for name in required if not _is_plain(table[name])]
    if not odd:
        return table
    require_complete(table[odd], "The table")
    numbers = [name for name in odd if name in NUMBERS]
    return table.assign(**numeric_table(table[numbers])) if numbers else table


def _is_standard(names: list, required: Sequence[str]) -> bool:
    ours = [name for name in names if str(name).strip().casefold() in STANDARD]
    return len(set(ours)) == len(ours) and set(required) <= set(ours) <= set(STANDARD)


def _is_plain(cells: pd.Series) -> bool:
    if cells.dtype in (np.int64, np.float64):
        return bool(np.isfinite(cells.to_numpy()).all())
    return cells.name not in NUMBERS and not cells.array.isna().any()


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


def from_percentages(
    plays: pd.DataFrame,
    x_range: tuple[float, float] = (0, LENGTH),
    columns: Columns = None,
) -> pd.DataFrame:
    """Turn x and y from 0-100 percentages into metres.

    ``x_range`` is where 0% and 100% lie: the try lines by default, or
    ``(-10, 110)`` for the dead-ball lines.

    Examples
    --------
    >>> from_percentages(pd.DataFrame({"x": [25], "y": [50]}), (-10, 110))
          x     y
    0  20.0  34.0
    """
    plays = check_table(plays, ["x", "y"], columns)
    start, end = x_range
    x, y = start + plays["x"] * (end - start) / 100, plays["y"] * WIDTH / 100
    # Rounding error must not nudge a play over a zone's edge, or off the pitch.
    return plays.assign(x=x.round(9), y=y.round(9))


def attack_one_way(plays: pd.DataFrame, columns: Columns = None) -> pd.DataFrame:
    """Turn the pitch round wherever a team was attacking towards x = 0.

    This is for coordinates that are fixed to the ground. It needs a ``half``
    column. A team's direction in a half is the way its sets moved the ball, and
    the new column ``turned`` shows which plays were changed.
    """
    plays = check_table(plays, [*SET, "half", "x", "y"], columns)
    x, y = plays["x"].to_numpy(), plays["y"].to_numpy()
    spells = group_numbers(plays, ["match", "team", "half"])
    before = previous_plays(*labels(plays, SET))
    carried = (before >= 0) & (spells[before] == spells)
    gains = pd.Series(np.where(carried, x - x[before], 0))
    net_gain = gains.groupby(spells).transform("sum").to_numpy()
    if (net_gain == 0).any():
        first = int((net_gain == 0).argmax())
        raise ValueError(
            f"In the half that includes {row_name(plays, first)}, "
            f"{plays['team'].iloc[first]} never moved the ball along the pitch, so its "
            "direction is unknown. Check the 'half' and 'possession' columns."
        )
    turned = net_gain < 0
    return plays.assign(
        x=np.where(turned, LENGTH - x, x),
        y=np.where(turned, WIDTH - y, y),
        turned=turned,
    )
