"""The plays table: checking it, and bringing its coordinates into line."""

from collections.abc import Hashable, Mapping, Sequence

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
    optional = [name for name in STANDARD if name not in required]
    table = standard_columns(table, required, optional, columns)
    # Most tables have no gaps and plain numbers, and need no closer look.
    if any(table[name].hasnans for name in required):
        require_complete(table[list(required)], "The table")
    odd = [n for n in required if n in NUMBERS and not _is_plain(table[n].to_numpy())]
    return table.assign(**numeric_table(table[odd])) if odd else table


def _is_plain(numbers: np.ndarray) -> bool:
    return numbers.dtype in (np.int64, np.float64) and bool(np.isfinite(numbers).all())


def group_numbers(table: pd.DataFrame, names: Sequence[str]) -> np.ndarray:
    """Give each row one number, shared by the rows that agree in all these columns."""
    numbers, possible = np.zeros(len(table), dtype=np.int64), 1
    for name in names:
        codes, labels = pd.factorize(table[name])
        numbers, possible = numbers * len(labels) + codes, possible * len(labels)
    require_at_most(possible, 2**63, "combinations of labels", f"Check {names}.")
    return numbers


def previous_plays(sets: np.ndarray) -> np.ndarray:
    """Find the row of the play before in the same set, or −1 where a set begins.

    Examples
    --------
    >>> previous_plays(np.array(["a", "b", "a", "a"])).tolist()
    [-1, -1, 0, 2]
    """
    order = np.argsort(sets, kind="stable")
    in_order = sets[order]
    before = np.full(len(sets), -1)
    before[order[1:]] = np.where(in_order[1:] == in_order[:-1], order[:-1], -1)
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
    before = previous_plays(group_numbers(plays, SET))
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
