"""What a unit writes before it has found the satellites: a stale place and date."""

import numpy as np
import pandas as pd

from rugbylab.data.tracks.tracks import Track

METRES_IN_A_DEGREE = 111_000
FAR = 500.0  # m
FASTEST = 100.0  # m/s: beyond any team's coach or train
MOST_DAYS = 5 * 365


def has_stale_date(samples: pd.DataFrame) -> pd.Series:
    """Mark the rows that are dated years from when the unit was moving, as in 1970."""
    axis = samples["latitude" if "latitude" in samples else "x"]
    usual = samples["day"][axis.diff().abs() > 0].median()
    return (samples["day"] - usual).abs() > MOST_DAYS


def first_locked(rows: Track) -> int:
    """Return where a recording starts: at its first believable position.

    Leaps that no vehicle could make cut it into stretches. The true one is the stretch
    with the most movement, and any before it that is out of its reach is stale.
    """
    if "latitude" in rows:
        north = rows["latitude"] * METRES_IN_A_DEGREE
        turn = np.radians(rows["longitude"])
        # Round the circle of latitude, so that 180° east is next to 180° west.
        radius = np.cos(np.radians(rows["latitude"])) * np.degrees(METRES_IN_A_DEGREE)
        place = np.c_[north, radius * np.cos(turn), radius * np.sin(turn)]
    else:
        place = np.c_[rows["x"], rows["y"]]
    known = np.flatnonzero(~np.isnan(place.sum(axis=1)))
    if not len(known):
        return 0
    place, time = place[known], rows["time"][known]
    steps = np.linalg.norm(np.diff(place, axis=0), axis=1)
    stretch = np.r_[0, np.cumsum(steps > np.maximum(FAR, FASTEST * abs(np.diff(time))))]
    start = np.argmax(stretch == np.bincount(stretch, np.r_[0, steps > 0]).argmax())
    away = np.linalg.norm(place[: start + 1] - place[start], axis=1)
    ends = np.r_[np.diff(stretch[: start + 1]) > 0, True]
    reach = np.maximum(FAR, FASTEST * abs(time[start] - time[: start + 1]))
    first = stretch[: start + 1][ends & (away <= reach)][0]
    return int(known[np.argmax(stretch == first)])
