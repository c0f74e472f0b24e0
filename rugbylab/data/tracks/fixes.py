"""Sort one file's samples into tracks, each in order of time and in metres."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab.data.tracks.faults import RARE, span
from rugbylab.data.tracks.loads import is_cumulative, without_resets
from rugbylab.data.tracks.lock import first_locked, has_stale_date
from rugbylab.data.tracks.times import (
    HOUR,
    LONGEST_INTERVAL,
    MAX_GAP,
    SHORTEST_INTERVAL,
    clock_changes,
    interval,
    session_dates,
    spread_within_ticks,
    unwrapped,
)
from rugbylab.data.tracks.tracks import Track, pick, split, stack
from rugbylab.data.tracks.utm import project

LABELS = ["track", "player", "session"]
HEART_RATES = (25, 250)  # a unit with no strap writes 0, or 255
SAME_PLAYER = 3.0  # metres: further than one player gets from one fix to the next


BEFORE_LOCK = "coming before the satellite lock"


@dataclass
class Stated:
    """What the user has said about some GPS files. `read_gps` explains each."""

    columns: Mapping[str, Hashable]
    hz: float | None
    time_unit: str | None
    length_unit: str | None
    cumulative_load: bool | None


class RateError(ValueError):
    """Times that no GPS unit would give. Its argument is those times."""


class TwoPlacesError(ValueError):
    """Several recordings on one clock. Its arguments: a message, and pairs of rows."""


def make_fixes(
    samples: pd.DataFrame,
    name: str,
    names: dict[str, str],
    stated: Stated,
    in_numbers: bool,
) -> pd.DataFrame:
    """Make a track for each player, session and day, keeping the rows' numbers.

    ``names`` are the file's columns. ``in_numbers`` says that its times are bare
    numbers, which could be in another unit than we think.
    """
    timed = samples.dropna(subset="time")
    if len(timed) < 2:
        raise ValueError(
            f"Column {names.get('time', 'time')!r} has fewer than two times."
        )
    left_out = Counter({"having no time": len(samples) - len(timed)})
    if "day" in timed:
        is_stale = has_stale_date(timed)
        left_out[BEFORE_LOCK] += is_stale.sum()
        timed = _by_day(timed[~is_stale])
    labels = [
        key for key in [*LABELS, "day"] if key in timed and timed[key].nunique() > 1
    ]
    group = (
        timed.groupby(labels, observed=True).ngroup()
        if labels
        else np.zeros(len(timed), int)
    )
    columns = _measures(timed)
    notes: list[str] = []
    if "player" in timed and timed["player"].nunique() < samples["player"].nunique():
        lost = sorted(set(samples["player"]) - set(timed["player"]))
        notes.append(f"No rows are left for {listing(lost)}.")
    locked = [_locked(pick(columns, rows), notes) for rows in split(group)]
    sizes = [len(track["time"]) for track in locked]
    left_out[BEFORE_LOCK] += len(timed) - sum(sizes)

    columns = _projected(stack(locked))
    longest = LONGEST_INTERVAL if in_numbers else MAX_GAP
    tracks = [
        _track(pick(columns, rows), names, stated, longest)
        for rows in split(np.arange(len(sizes)).repeat(sizes))
    ]
    fixes = pd.DataFrame(stack(tracks)).set_index("row")
    left_out["repeating a time"] = sum(sizes) - len(fixes)
    keys = timed[labels].loc[[track["row"][0] for track in tracks]].to_numpy()
    titles = pd.Categorical([" ".join([name, *key]) for key in keys])
    fixes = fixes.join(timed.filter(LABELS[1:]))
    fixes["track"] = titles.repeat([len(track["time"]) for track in tracks])
    fixes.attrs["notes"] = notes + [
        f"{count:,} of {len(samples):,} rows left out for {reason}."
        for reason, count in left_out.items()
        if count
    ]
    return fixes


def _by_day(samples: pd.DataFrame) -> pd.DataFrame:
    """A session with no name is called by its date. No track runs over two dates."""
    dates = session_dates(samples["day"], samples["time"]).astype("category")
    samples = samples.drop(columns="day")
    if dates.nunique() == 1:
        return samples
    if "session" not in samples:
        return samples.assign(session=dates)
    labels = [samples[key] for key in LABELS if key in samples]
    is_apart = dates.groupby(labels, observed=True).nunique().max() == 1
    return samples if is_apart else samples.assign(day=dates)


def _measures(samples: pd.DataFrame) -> Track:
    """Empty what a unit writes when it has no strap, or can't see the satellites."""
    rows = {key: x.to_numpy() for key, x in samples.select_dtypes(float).items()}
    if "heart_rate" in rows:
        is_beat = samples["heart_rate"].between(*HEART_RATES)
        rows["heart_rate"] = np.where(is_beat, rows["heart_rate"], np.nan)
    axes = ["latitude", "longitude"] if "latitude" in rows else ["x", "y"]
    one, two = (rows[axis] for axis in axes)
    is_lost = np.isnan(one + two) | np.asarray(samples.get("is_blind", False))
    if "latitude" in rows:
        is_lost |= (one == 0) & (two == 0)
    rows |= {axis: np.where(is_lost, np.nan, rows[axis]) for axis in axes}
    return rows | {"row": samples.index.to_numpy()}


def _locked(rows: Track, notes: list[str]) -> Track:
    """Start a recording at the satellite lock, and count its time from there."""
    if np.sign(np.diff(rows["time"])).sum() < 0:  # newest first
        rows = pick(rows, slice(None, None, -1))
    earliest = rows["time"].min()
    rows = pick(rows, slice(first_locked(rows), None))
    time = unwrapped(rows["time"])
    if (added := clock_changes(time)).any():
        row = rows["row"][np.argmax(added != 0)]
        notes.append(f"The clocks changed at row {row}. The hour is not counted.")
        time = time - added
    # A stopwatch keeps its zero, because the match's events may be timed by it.
    is_stopwatch = 0 <= earliest < 1 and earliest <= time.min() < HOUR
    zero = earliest if is_stopwatch else time.min()
    return rows | {"time": (time - zero).round(3)}


def _projected(rows: Track) -> Track:
    if "latitude" in rows:
        degrees = pd.Series(rows.pop("latitude")), pd.Series(rows.pop("longitude"))
        rows["x"], rows["y"] = to_utm(*degrees)
    return rows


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


def _track(rows: Track, names: dict[str, str], stated: Stated, longest: float) -> Track:
    rows = pick(rows, np.argsort(rows["time"], kind="stable"))
    time, cumulative = rows["time"], stated.cumulative_load
    usual = interval(time)
    if len(time) == 1 or SHORTEST_INTERVAL <= usual <= longest:
        _require_one_player(rows)
        rows["time"] = spread_within_ticks(time)
    elif stated.hz and not usual:
        rows["time"] = np.arange(len(time)) / stated.hz
    elif stated.hz and usual > longest and not np.diff(time).all():
        rows["time"] = spread_within_ticks(time, stated.hz)
    else:
        raise RateError(time)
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
        raise TwoPlacesError(
            f"Rows {listing(rows['row'][clashes[0] :][:2])} are in two places at "
            "one time, so the file seems to hold several players or sessions.",
            rows["row"][clashes],
            rows["row"][clashes + 1],
        )
