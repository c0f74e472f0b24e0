"""Bring a table's coordinates into line: in metres, and attacking one way."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import row_name
from rugbylab._core.columns import Columns
from rugbylab.epv.tables import (
    LENGTH,
    SET,
    UNION_WIDTH,
    WIDTH,
    check_table,
    group_numbers,
    set_numbers,
)

FEWEST_TO_REFUSE, SHARE_TO_REFUSE = 5, 0.2  # of scores, at the wrong end


def from_percentages(
    plays: pd.DataFrame,
    x_range: tuple[float, float] = (0, LENGTH),
    columns: Columns = None,
    *,
    width: float = WIDTH,
) -> pd.DataFrame:
    """Turn x and y from 0-100 percentages into metres.

    ``x_range`` is where 0% and 100% lie: the try lines by default, or
    ``(-10, 110)`` for the dead-ball lines. ``width`` is the pitch's, in metres.

    ``plays`` is the table to convert, and ``columns`` maps the standard column names to
    yours.

    Examples
    --------
    >>> from_percentages(pd.DataFrame({"x": [25], "y": [50]}), (-10, 110))
          x     y
    0  20.0  34.0
    """
    plays = check_table(plays, ["x", "y"], columns)
    start, end = x_range
    x, y = start + plays["x"] * (end - start) / 100, plays["y"] * width / 100
    # Rounding error must not nudge a play over a zone's edge, or off the pitch.
    return plays.assign(x=x.round(9), y=y.round(9))


def attack_one_way(
    plays: pd.DataFrame, columns: Columns = None, *, width: float | None = None
) -> pd.DataFrame:
    """Turn the pitch round wherever a team was attacking towards x = 0.

    This is for coordinates that are fixed to the ground. It needs a ``half``
    column. A team's direction in a half is the way its sets moved the ball, and
    the new column ``turned`` shows which plays were changed. ``width`` is the pitch's,
    in metres. By default it is league's 68, or union's 70 if any y is beyond 68.

    ``plays`` is the table to convert, and ``columns`` maps the standard column names to
    yours.
    """
    plays = check_table(plays, [*SET, "half", "x", "y"], columns)
    x, y = plays["x"].to_numpy(), plays["y"].to_numpy()
    gains = pd.Series(x).groupby(set_numbers(plays)).diff()
    halves = group_numbers(plays, ["match", "team", "half"])
    net_gain = gains.groupby(halves).transform("sum").to_numpy()
    if (net_gain == 0).any():
        first = int((net_gain == 0).argmax())
        raise ValueError(
            f"In the half that includes {row_name(plays, first)}, "
            f"{plays['team'].iloc[first]} never moved the ball along the pitch, so its "
            "direction is unknown. Check the 'half' and 'possession' columns."
        )
    turned = net_gain < 0
    width = width or (UNION_WIDTH if y.max() > WIDTH else WIDTH)
    return plays.assign(
        x=np.where(turned, LENGTH - x, x),
        y=np.where(turned, width - y, y),
        turned=turned,
    )


def require_one_way(plays: pd.DataFrame, rewards: np.ndarray, sets: np.ndarray) -> None:
    """Refuse a table whose teams seem to change ends."""
    if sign := sign_of_changed_ends(plays, rewards, sets):
        raise ValueError(
            f"{sign} Teams seem to change ends, but x must be measured from the team's "
            "own try line. Use attack_one_way(plays)."
        )


def sign_of_changed_ends(
    plays: pd.DataFrame, rewards: np.ndarray, sets: np.ndarray
) -> str:
    """Say so, if many sets ran back into their own half and scored.

    That is true of about half the scores if teams change ends, and otherwise of next
    to none. Positions that don't follow the ball, such as shuffled ones, show nothing.
    """
    x = pd.Series(plays["x"].to_numpy(dtype=float))
    by_set, scores = x.groupby(sets), rewards > 0
    is_wrong = scores & (x < LENGTH / 2) & (x < by_set.transform("first"))
    count = is_wrong.sum()
    is_common = count >= max(FEWEST_TO_REFUSE, SHARE_TO_REFUSE * scores.sum())
    if not (is_common and x.corr(by_set.shift()) > 0.5):
        return ""
    return (
        f"Column 'x', {row_name(plays, int(is_wrong.argmax()))}: a set ran towards "
        f"x = 0 and scored, as {count:,} of the {scores.sum():,} that scored did."
    )
