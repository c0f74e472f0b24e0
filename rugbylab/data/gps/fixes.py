"""Sort one file's samples into tracks, each in order of time and in metres."""

import functools

import numpy as np
import pandas as pd
from pyproj import Transformer

from rugbylab.data.checks import listing
from rugbylab.data.gps.loads import is_cumulative, without_resets
from rugbylab.data.gps.times import interval, require_likely_rate, unwrapped

LABELS = ["track", "player", "session"]
HEART_RATES = (25, 250)  # a unit with no strap writes 0, or 255
SAME_PLAYER = 3.0  # metres: further than one player gets from one fix to the next
RARE = 0.02  # a share of the rows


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
    groups = timed.groupby(labels) if labels else [((), timed)]
    tracks = [
        _track(rows, names, cumulative).assign(track=" ".join([name, *key]))
        for key, rows in groups
    ]
    fixes = pd.concat(tracks, ignore_index=True)
    fixes = fixes.astype({key: "category" for key in LABELS if key in fixes})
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
    if (((longitude - middle + 180) % 360 - 180).abs() > 3).mean() > 0.05:
        raise ValueError(
            "The positions are hundreds of kilometres apart, too far for one flat map. "
            "Save each ground's recordings in a file of their own."
        )
    zone = int((middle + 180) // 6) % 60 + 1
    epsg = (32600 if latitude.median() >= 0 else 32700) + zone
    x, y = _projection(epsg).transform(longitude.to_numpy(), latitude.to_numpy())
    is_mapped = np.isfinite(x)
    return np.where(is_mapped, x, np.nan), np.where(is_mapped, y, np.nan)


@functools.cache
def _projection(epsg: int) -> Transformer:
    return Transformer.from_crs(4326, epsg, always_xy=True)


def _track(
    rows: pd.DataFrame, names: dict[str, str], cumulative: bool | None
) -> pd.DataFrame:
    time = unwrapped(rows["time"].to_numpy())
    if len(time) > 1:
        require_likely_rate(time, names["time"])
    rows = rows.assign(time=(time - time.min()).round(3))
    if rows["time"].iloc[0] > rows["time"].iloc[-1]:  # newest first
        rows = rows[::-1]
    rows = rows.sort_values("time", kind="stable")
    _require_one_player(rows)
    rows["time"] = _spread_within_ticks(rows["time"])
    if "load" in rows:
        if cumulative is None:
            moved = rows["x"].max() > rows["x"].min() or rows["y"].std() > 1e-6
            cumulative = is_cumulative(rows["load"].to_numpy(), names["load"], moved)
        if not cumulative:  # a row that is there twice counts once
            rows = rows[~rows.duplicated(["time", "load"])]
        total = rows["load"] if cumulative else rows["load"].cumsum()
        rows["load"] = without_resets(total.to_numpy())
    # A 100 Hz export writes each fix ten times. The odd repeat is left as it is.
    repeats = rows["time"].duplicated()
    return rows[~repeats] if repeats.mean() > RARE else rows


def _require_one_player(rows: pd.DataFrame) -> None:
    """Two recordings on one clock, once sorted, leap to and fro between two places."""
    is_sudden = rows["time"].diff() < 0.2
    leaps = is_sudden & (np.hypot(rows["x"].diff(), rows["y"].diff()) > SAME_PLAYER)
    is_shared = (rows["time"].diff() == 0) | (rows.index.diff() != 1)
    if (leaps & is_shared).sum() > max(2, RARE * len(rows)):
        place = int((leaps & is_shared).argmax())
        raise ValueError(
            f"Rows {listing(rows.index[place - 1 : place + 1])} are in two places at "
            "one time, so the file seems to hold several players or sessions. Name "
            "the column that tells them apart, as in columns={'player': 'your name'}."
        )


def _spread_within_ticks(time: pd.Series) -> pd.Series:
    """Space out the fixes that share a stamp, if the clock has only whole seconds."""
    tick = interval(time.to_numpy())
    if tick < 0.5 or time.is_unique:
        return time
    stamps = time.groupby(time.to_numpy())
    place, count = stamps.cumcount(), stamps.transform("size")
    usual = count.median()
    if usual == 1:
        return time
    # The recording starts part of the way through its first second.
    place += (time == 0) * np.maximum(usual - count, 0)
    spread = time + tick * place / np.maximum(count, usual)
    return (spread - spread.min()).round(3)
