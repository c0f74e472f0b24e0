"""Join the score, and how far the match has gone, to each second of movement."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    listing,
    numeric_table,
    refuse_rows,
    require_complete,
)
from rugbylab._core.columns import Columns, standard_columns
from rugbylab._core.notes import warn_and_note
from rugbylab.data.files.dates import CLOCK, read_clock
from rugbylab.data.tracks.times import DAY, unwrapped

KEYS = ["recording", "track", "session"]
HALF_TIME = r"half.?time"


def join_match_events(
    moves: pd.DataFrame,
    events: pd.DataFrame,
    columns: Columns = None,
) -> pd.DataFrame:
    """Add the covariates ``score_difference`` and ``elapsed`` (0 to 1).

    ``events`` has a row for the kick-off, each score and the final whistle:

    - ``time``, in the track's seconds, or ``clock``, a time of day such as "15:04:10",
      which suits units that were switched on at different moments;
    - ``score_difference``, from that moment on;
    - optionally ``event``: "half-time" stops the match until the next row;
    - for several matches, ``session`` or ``recording``, as in the movement table.

    Seconds before, after and between the halves are left out, and counted in a
    warning and in ``attrs["notes"]``. Each half is a track of its own.

    ``moves`` is a table from `movement`. ``columns`` maps the standard column names to
    those of your events.

    Examples
    --------
    >>> moves = pd.DataFrame({"track": "P01", "time": [0, 1, 2, 3]})
    >>> events = pd.DataFrame({"time": [0, 2, 4], "score_difference": [0, 6, 6]})
    >>> join_match_events(moves, events)
      track  time  score_difference  elapsed
    0   P01     0               0.0     0.00
    1   P01     1               0.0     0.25
    2   P01     2               6.0     0.50
    3   P01     3               6.0     0.75
    """
    optional = ["time", "clock", "event", *KEYS]
    events = standard_columns(events, ["score_difference"], optional, columns)
    when = "clock" if "clock" in events else "time"
    key = next((name for name in KEYS if name in events), None)
    if when not in events:
        raise ValueError("The events need a column 'time' or 'clock'. Use columns=.")
    moves = standard_columns(moves, ["track", when, key or "track"])
    moves = moves.reset_index(drop=True)
    events = events.assign(**{when: _seconds(events[when])})
    require_complete(numeric_table(events[[when, "score_difference"]]), "events")

    pieces = []
    for label, rows in _by_match(moves, key):
        own = events[events[key].astype(str) == str(label)] if key else events
        if len(own) < 2:
            raise ValueError(
                f"There are {len(own)} events for {label!r}. Each match needs at "
                "least its kick-off and its final whistle."
            )
        pieces.append(_covariates(rows[when], own, when))
    return _in_play(moves, pd.concat(pieces).sort_index())


def _by_match(moves: pd.DataFrame, key: str | None) -> list[tuple[str, pd.DataFrame]]:
    if key:
        return list(moves.groupby(key, sort=False, dropna=False))
    if "session" in moves and moves["session"].nunique() > 1:
        raise ValueError(
            f"The movement is from the sessions {listing(moves['session'].unique())}. "
            "Give the events a 'session' column."
        )
    return [("the match", moves)]


def _seconds(times: pd.Series) -> pd.Series:
    """Read a time of day, or minutes and seconds. Numbers are seconds already."""
    if times.dtype.kind in "iuf":
        return times
    if times.dtype.kind == "M":
        return (times - times.dt.normalize()).dt.total_seconds()
    text = times.astype(str)
    fix = "Write it as seconds, or as 15:04:10"
    refuse_rows(times, ~text.str.fullmatch(CLOCK), f"is not a time. {fix}")
    seconds = read_clock(text, has_hours=times.name == "clock")
    return pd.Series(seconds, times.index)


def _covariates(moments: pd.Series, events: pd.DataFrame, when: str) -> pd.DataFrame:
    """Give each moment its score, its share of the playing time, and its period."""
    times, now = events[when].to_numpy(float), moments.to_numpy(float)
    if when == "clock":  # count from twelve hours before the kick-off, past midnight
        origin = unwrapped(times).min() - DAY / 2
        times, now = (times - origin) % DAY, (now - origin) % DAY
    order = np.argsort(times, kind="stable")
    times, events = times[order], events.iloc[order]
    names = events.get("event", pd.Series("", events.index)).astype(str)
    is_break = names.str.fullmatch(HALF_TIME, case=False).to_numpy(bool)
    played = np.r_[0, np.cumsum(np.diff(times) * ~is_break[:-1])]
    if not played[-1]:
        raise ValueError("No time passes between the first event and the last.")
    latest = np.searchsorted(times, now, side="right") - 1
    covariates = {
        "score_difference": events["score_difference"].to_numpy(float)[latest],
        "elapsed": np.interp(now, times, played) / played[-1],
        "period": np.cumsum(is_break)[latest],
    }
    is_playing = (now >= times[0]) & (now < times[-1]) & ~is_break[latest]
    return pd.DataFrame(covariates, moments.index)[is_playing]


def _in_play(moves: pd.DataFrame, covariates: pd.DataFrame) -> pd.DataFrame:
    if covariates.empty:
        raise ValueError(
            "None of the movement falls between the first event and the last. Check "
            "that the events are on the same clock as the GPS units."
        )
    kept = moves.loc[covariates.index].assign(**covariates.drop(columns="period"))
    notes = list(moves.attrs.get("notes", []))
    if len(kept) < len(moves):
        absent = pd.Index(moves["track"].unique()).drop(kept["track"].unique())
        warn_and_note(
            notes,
            f"Left out {len(moves) - len(kept):,} of {len(moves):,} rows for being "
            "before the first event, after the last or in half-time."
            + (f" That includes all of {listing(absent)}." if len(absent) else ""),
        )
    period = covariates["period"]
    is_split = period.groupby(kept["track"]).transform("nunique") > 1
    if is_split.any():
        track = kept["track"].astype(str)
        halves = track + " (period " + (period + 1).astype(str) + ")"
        kept["track"] = track.mask(is_split, halves)
    kept.attrs["notes"] = notes
    return kept.reset_index(drop=True)
