"""Sort one file's samples into tracks, each in order of time and in metres."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab.data.tracks.faults import RARE, span
from rugbylab.data.tracks.loads import is_cumulative, without_resets
from rugbylab.data.tracks.times import interval, require_likely_rate, unwrapped
from rugbylab.data.tracks.tracks import Track, pick, split, stack
from rugbylab.data.tracks.utm import project

LABELS = ["track", "player", "session"]
HEART_RATES = (25, 250)  # a unit with no strap writes 0, or 255
SAME_PLAYER = 3.0  # metres: further than one player gets from one fix to the next


def make_fixes(
    samples: pd.DataFrame, name: str, names: dict[str, str], cumulative: bool | None
) -> pd.DataFrame:
    """Make a track for each player and session. ``names`` are the file's columns."""
    timed = samples.dropna(subset="time")
    if len(timed) < 2:
        raise ValueError(f"Column {names['time']!r} has fewer than two times.")
    if "latitude" in timed:
        timed = _projected(timed, names)
    if "heart_rate" in timed:
        rates = timed["heart_rate"]
        timed["heart_rate"] = rates.where(rates.between(*HEART_RATES))

    labels = [key for key in LABELS if key in timed and timed[key].nunique() > 1]
    group = timed.groupby(labels).ngroup() if labels else np.zeros(len(timed), int)
    columns = {key: timed[key].to_numpy() for key in timed if key not in LABELS}
    columns["row"] = timed.index.to_numpy()
    tracks = [_track(pick(columns, rows), names, cumulative) for rows in split(group)]
    fixes = pd.DataFrame(stack(tracks))
    own = timed.filter(LABELS).loc[fixes.pop("row")].reset_index(drop=True)
    sizes = np.array([len(track["time"]) for track in tracks])
    keys = own[labels].iloc[sizes.cumsum() - 1].to_numpy()
    fixes[own.columns] = own
    fixes["track"] = pd.Categorical([" ".join([name, *x]) for x in keys]).repeat(sizes)
    left_out = {
        "having no time": len(samples) - len(timed),
        "repeating a time": len(timed) - len(fixes),
    }
    fixes.attrs["notes"] = [
        f"{name}: {count:,} of {len(samples):,} rows left out for {reason}."
        for reason, count in left_out.items()
        if count
    ]
    return fixes


def _projected(samples: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    latitude, longitude = samples["latitude"], samples["longitude"]
    for name, most in {"latitude": 90, "longitude": 180}.items():
        if (is_off := samples[name].abs() > most).any():
            row = is_off.idxmax()
            raise ValueError(
                f"Column {names[name]!r}, row {row}: {samples[name][row]:g} is not a "
                f"{name}, which runs from -{most} to {most} degrees. Check the "
                "column, and name the right one with columns=."
            )
    # A unit that can't see the satellites writes 0 and 0.
    has_fix = (latitude + longitude).notna() & ((latitude != 0) | (longitude != 0))
    x, y = to_utm(latitude.where(has_fix), longitude.where(has_fix))
    return samples.drop(columns=["latitude", "longitude"]).assign(x=x, y=y)


def to_utm(latitude: pd.Series, longitude: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Project degrees to metres east and north, all on the UTM zone of the middle.

    Examples
    --------
    >>> x, y = to_utm(pd.Series([0.0, 0.001]), pd.Series([3.0, 3.0]))
    >>> x.round().tolist(), y.round(1).tolist()
    ([500000.0, 500000.0], [0.0, 110.5])
    """
    if latitude.isna().all():
        return latitude.to_numpy(), longitude.to_numpy()
    middle = longitude.quantile(0.5, interpolation="lower")
    if (longitude - middle).abs().between(3, 357).mean() > 0.05:  # 358 is 2 away
        raise ValueError(
            "The positions are hundreds of kilometres apart, too far for one flat map. "
            "Save each ground's recordings in a file of their own."
        )
    zone = int((middle + 180) // 6) % 60 + 1
    is_north = latitude.median() >= 0
    return project(latitude.to_numpy(float), longitude.to_numpy(float), zone, is_north)


def _track(rows: Track, names: dict[str, str], cumulative: bool | None) -> Track:
    time = unwrapped(rows["time"])
    if len(time) > 1:
        require_likely_rate(time, names["time"])
    rows["time"] = time = (time - time.min()).round(3)
    if time[0] > time[-1]:  # newest first
        rows = pick(rows, slice(None, None, -1))
    rows = pick(rows, np.argsort(rows["time"], kind="stable"))
    _require_one_player(rows)
    rows["time"] = _spread_within_ticks(rows["time"])
    repeats = pd.Index(rows["time"]).duplicated()
    if "load" in rows:
        if cumulative is None:
            moved = span(rows["x"]) > 0 or span(rows["y"]) > 0
            cumulative = is_cumulative(rows["load"], names["load"], moved)
        if not cumulative and repeats.any():  # a row that is there twice counts once
            is_new = ~pd.DataFrame(rows).duplicated(["time", "load"]).to_numpy()
            rows, repeats = pick(rows, is_new), repeats[is_new]
        load = rows["load"]
        total = load if cumulative else np.nancumsum(load) + 0 * load  # gaps stay
        rows["load"] = without_resets(total)
    # A 100 Hz export writes each fix ten times. The odd repeat is left as it is.
    return pick(rows, ~repeats) if repeats.mean() > RARE else rows


def _require_one_player(rows: Track) -> None:
    """Two recordings on one clock, once sorted, leap to and fro between two places."""
    ticks, east, north, onward = (np.diff(rows[x]) for x in ["time", "x", "y", "row"])
    leaps = (ticks < 0.2) & (east**2 + north**2 > SAME_PLAYER**2)
    clashes = np.flatnonzero(leaps & ((ticks == 0) | (onward != 1)))
    if len(clashes) > max(2, RARE * len(rows["time"])):
        raise ValueError(
            f"Rows {listing(rows['row'][clashes[0] :][:2])} are in two places at "
            "one time, so the file seems to hold several players or sessions. Name "
            "the column that tells them apart, as in columns={'player': 'your name'}."
        )


def _spread_within_ticks(time: np.ndarray) -> np.ndarray:
    """Space out the fixes that share a stamp, if the clock has only whole seconds."""
    if np.diff(time).all() or (tick := interval(time)) < 0.5:
        return time
    _, firsts, counts = np.unique(time, return_index=True, return_counts=True)
    place, count = np.arange(len(time)) - firsts.repeat(counts), counts.repeat(counts)
    usual = np.median(count)
    if usual == 1:
        return time
    # The recording starts part of the way through its first second.
    place = place + (time == 0) * np.maximum(usual - count, 0)
    spread = time + tick * place / np.maximum(count, usual)
    return (spread - spread.min()).round(3)
