"""The figures that staff already know: distance, high-speed distance, peak minute."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import as_list
from rugbylab._core.columns import Columns, find_column, standard_columns
from rugbylab.hmm.tracks import Tracks

HIGH_SPEED = 5.0  # m/s, or 18 km/h


def running_totals(
    movement: pd.DataFrame,
    by: str | Sequence[str] = "track",
    high_speed: float = HIGH_SPEED,
    *,
    columns: Columns = None,
) -> pd.DataFrame:
    """Return each group's minutes, and its three distances in metres. No model is used.

    ``distance`` is the sum of the steps, and ``high_speed_distance`` the sum of those
    above the threshold. ``peak_minute`` is the furthest covered in any 60 s of one
    unbroken track, and is empty if none is that long. A missing step adds nothing.

    Parameters
    ----------
    movement : DataFrame
        A movement table, with ``track``, ``time`` and ``step``.
    by : str or list of str
        The columns that name the groups, such as ``"player"`` or ``"session"``.
    high_speed : float
        The threshold, in m/s.
    columns : dict, optional
        Your names for the standard columns.

    Examples
    --------
    >>> rows = pd.DataFrame({"track": 1, "time": range(90), "step": 1.0})
    >>> rows.loc[80:, "step"] = 6.0
    >>> running_totals(rows)
           minutes  distance  high_speed_distance  peak_minute
    track
    1          1.5     140.0                 60.0        110.0
    """
    movement = standard_columns(movement, ["track", "time", "step"], columns=columns)
    tracks = Tracks(movement[["track", "time", "step"]], ["step"])
    seconds = tracks.interval or 1.0
    step = pd.Series(np.nan_to_num(tracks.stream("step", "gamma")))
    n_rows, stretch = round(60 / seconds), pd.Series(tracks.starts.cumsum())
    is_whole_minute = stretch == stretch.shift(n_rows - 1)
    each_row = {
        "minutes": np.full(len(step), seconds / 60),
        "distance": step,
        "high_speed_distance": step.where(step / seconds > high_speed, 0),
        "peak_minute": step.rolling(n_rows).sum().where(is_whole_minute),
    }
    table = pd.DataFrame(
        {name: tracks.restore(np.asarray(rows)) for name, rows in each_row.items()},
        movement.index,
    )
    keys = [movement[find_column(movement, name)] for name in as_list(by)]
    return add_up(table, keys)


def add_up(totals: pd.DataFrame, by: str | list) -> pd.DataFrame:
    """Sum each group's figures, but take the highest of its peak minutes."""
    groups = totals.groupby(by, sort=False, observed=True, dropna=False)
    sums = groups.sum(min_count=1, numeric_only=True)
    return sums.assign(peak_minute=groups["peak_minute"].max())
