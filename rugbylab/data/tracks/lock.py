"""What a unit writes before it has found the satellites: a stale place and date."""

import numpy as np
import pandas as pd

from rugbylab.data.tracks.faults import RARE
from rugbylab.data.tracks.tracks import Track
from rugbylab.data.tracks.utm import RADIUS

FAR = 500.0  # m
FASTEST = 100.0  # m/s: beyond any team's coach or train
MOST_DAYS = 5 * 365
REAL_DAYS = (11_323, 36_525)  # 2001 to 2070. A unit starts in 1970, 1980, 2000 or 2080


def has_stale_date(samples: pd.DataFrame) -> pd.Series:
    """Mark the rows that are dated years from the rest, unless they are a real day."""
    day, axis = samples["day"], samples["latitude" if "latitude" in samples else "x"]
    moved = axis.diff().abs() > 0
    is_real = day.between(*REAL_DAYS) & (moved.groupby(day).transform("mean") > 0.2)
    return ((day - day[moved].median()).abs() > MOST_DAYS) & ~is_real


def first_locked(rows: Track) -> int:
    """Return where a recording starts: at its first believable position.

    Leaps that no vehicle could make cut it into stretches. The true one has the most
    movement, and any before it that is out of its reach is stale.
    """
    place = _in_metres(rows)
    known = np.flatnonzero(~np.isnan(place.sum(axis=0)))
    if not len(known):
        return 0
    place, time = place[:, known], rows["time"][known]
    steps = np.linalg.norm(np.diff(place), axis=0)
    starts = np.r_[0, np.flatnonzero(steps > _reach(np.diff(time))) + 1]
    ends = np.r_[starts[1:], len(time)] - 1
    moves = np.r_[0, np.cumsum(steps > 0)]
    moves = moves[ends] - moves[starts]
    true = starts[moves.argmax()]
    away = np.linalg.norm(place[:, ends] - place[:, [true]], axis=0)
    is_near = away <= _reach(time[true] - time[ends])
    # Moving at the same time as the true stretch, it is that or another player.
    is_player = (time[ends] >= time[true]) & (moves >= RARE * moves.max())
    return int(known[min([true, *starts[is_near | is_player]])])


def _reach(seconds: np.ndarray) -> np.ndarray:
    return np.maximum(FAR, FASTEST * abs(seconds))


def _in_metres(rows: Track) -> np.ndarray:
    """Stale places may be too far off for a flat map, so put degrees on a globe."""
    if "latitude" not in rows:
        return np.array([rows["x"], rows["y"]])
    phi, lam = np.radians([rows["latitude"], rows["longitude"]])
    across = np.cos(phi)
    return RADIUS * np.array([across * np.cos(lam), across * np.sin(lam), np.sin(phi)])
