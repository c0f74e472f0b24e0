"""From fixes to movement: the step, the turning angle and the load of each second."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    listing,
    numeric_table,
    require_at_most,
    require_labels,
)
from rugbylab._core.columns import Columns, standard_columns
from rugbylab._core.notes import warn_and_note
from rugbylab.data.tracks.faults import (
    LONGEST_HOLE,
    MAX_SPEED,
    RARE,
    STREAMS,
    false_fixes,
    is_sparse,
    spans_a_hole,
    why_unusable,
)
from rugbylab.data.tracks.loads import without_resets
from rugbylab.data.tracks.times import DAY, MAX_GAP, interval
from rugbylab.data.tracks.tracks import Track, pick, split, stack

MOST_FIXES = 50_000_000
MEASURES = ["time", "x", "y", "load", "heart_rate", "clock"]

Resampled = tuple[Hashable, Track, list[Track]]  # a name, its fixes and its movement


def step_lengths(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the distance from each position to the next.

    ``x`` and ``y`` are the positions in order, in metres.

    Examples
    --------
    >>> step_lengths(np.array([0, 3, 3]), np.array([0, 4, 6])).tolist()
    [5.0, 2.0]
    """
    return np.hypot(np.diff(x), np.diff(y))


def turning_angles(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return each step's change of heading, in radians. A left turn is positive.

    The first step has none. Nor has a step of 0 or the step after it, because a
    player who stands still has no heading.

    ``x`` and ``y`` are the positions in order, in metres.

    Examples
    --------
    >>> turning_angles(np.array([0, 1, 1]), np.array([0, 0, 1])).round(2).tolist()
    [nan, 1.57]
    """
    heading = np.arctan2(np.diff(y), np.diff(x))
    heading[step_lengths(x, y) == 0] = np.nan
    turn = np.diff(heading, prepend=np.nan)
    return np.pi - (np.pi - turn) % (2 * np.pi)  # the shorter way round


def movement(
    fixes: pd.DataFrame,
    hz: float = 1,
    *,
    uses: Sequence[str] = STREAMS,
    max_speed: float = MAX_SPEED,
    max_gap: float = MAX_GAP,
    columns: Columns = None,
) -> pd.DataFrame:
    """Turn a fixes table into a movement table, with a row for each second.

    A row has the position at the start of its second, the ``step`` (m) and ``load``
    during it, and the ``angle`` (radians) turned since the step before. Dropouts and
    impossible speeds are missing. Tracks that fail `gps_quality` are kept, and named
    in a warning and in ``attrs["notes"]``. Other columns are carried along.

    Parameters
    ----------
    fixes : DataFrame
        A row for each GPS position, as from `read_gps`.
    hz : float
        Rows per second. Step and load are always per row.
    uses : list of str
        The variables that can fail a track, as for `gps_quality`.
    max_speed : float
        Anything faster, in m/s, is an error of the unit.
    max_gap : float
        After more seconds than this without a sample, such as half-time, a new track
        starts: "match" becomes "match (1)" and "match (2)". ``recording`` keeps the
        name that they share.
    columns : dict
        Your names for the standard columns, as in ``{"track": "File"}``.
    """
    table = fixes_table(fixes, columns)
    found = resampled(table, hz, max_speed, max_gap)
    return movement_table(table, found, uses, hz, max_gap)


def resampled(
    table: pd.DataFrame,
    hz: float = 1,
    max_speed: float = MAX_SPEED,
    max_gap: float = MAX_GAP,
) -> Iterator[Resampled]:
    """Go through the recordings of a checked fixes table."""
    for name, track in each_track(table):
        yield name, track, track_movement(name, track, hz, max_speed, max_gap)


def movement_table(
    table: pd.DataFrame,
    found: Iterable[Resampled],
    uses: Sequence[str],
    hz: float = 1,
    max_gap: float = MAX_GAP,
) -> pd.DataFrame:
    """Put resampled recordings end to end, with the other columns of their fixes."""
    pieces, unusable, sparse = [], [], []
    for name, track, own in found:
        for number, piece in enumerate(own, start=1):
            pieces.append((name, f"{name} ({number})" if own[1:] else name, piece))
        if is_sparse(track, hz, max_gap):
            sparse.append(name)
        if reason := why_unusable(stack(own), uses):
            unusable.append(f"{name!r}: {reason}")
    recordings, titles, tracks = zip(*pieces, strict=True)
    notes: list[str] = []
    if sparse:
        warn_and_note(
            notes,
            f"The fixes of {listing(sparse)} are often seconds apart, as with a "
            "watch's smart recording. Straight lines fill the seconds between, so "
            "short bursts are smoothed away and states seem to last longer. If you "
            "can, set the watch to record every second.",
        )
    if unusable:
        warn_and_note(
            notes,
            f"{len(unusable)} of {len(set(recordings))} recordings fail the quality "
            f"check ({'; '.join(unusable[:5])}). See gps_quality(fixes), and leave "
            "them out with usable_fixes(fixes).",
        )
    moves, sizes = stack(tracks), [len(track["time"]) for track in tracks]
    # Labels and the user's own covariates take their latest value.
    latest = moves.pop("row")
    others = table.drop(columns=["track", "recording", *moves], errors="ignore")
    others = others.iloc[latest].reset_index(drop=True)
    others = others.astype(dict.fromkeys(others.select_dtypes("category"), str))
    # Splitting a numbered track makes text, and a mixture could not be sorted.
    names = pd.Index(titles)
    names = names.astype(str) if names.dtype == object else names
    recording = pd.Index(recordings).repeat(sizes)
    result = pd.DataFrame(
        {"track": names.repeat(sizes), **moves, **others, "recording": recording}
    )
    result.attrs["notes"] = notes
    return result


def fixes_table(fixes: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """Check that a table has a fixes table's columns, and give them their names."""
    require_at_most(len(fixes), MOST_FIXES, "fixes", "Take a batch of files at a time.")
    optional = [*MEASURES[3:], "player", "session"]
    table = standard_columns(fixes, ["track", *MEASURES[:3]], optional, columns)
    table.attrs = {}
    if table.empty:
        raise ValueError("The fixes table has no rows.")
    require_labels(table["track"], "Column 'track'", "Label every row.")
    return table


def each_track(table: pd.DataFrame) -> Iterator[tuple[Hashable, Track]]:
    """Give each track's name and its measures in time order, with their ``row``."""
    numbers = numeric_table(table.filter(MEASURES), "fixes")
    measures = {name: column.to_numpy() for name, column in numbers.items()}
    codes, names = table["track"].factorize()
    for name, rows in zip(names, split(codes), strict=True):
        rows = rows[np.argsort(measures["time"][rows], kind="stable")]
        track = pick(measures, rows) | {"row": rows}
        time, x, y = track["time"], track["x"], track["y"]
        if np.isnan(time).any():
            raise ValueError(f"Track {name!r} has fixes with no time. Remove them.")
        has_moved = (abs(np.diff(x)) > 0) | (abs(np.diff(y)) > 0)
        clashes = time[1:][(np.diff(time) == 0) & has_moved]
        if len(clashes) > RARE * len(time):
            raise ValueError(
                f"Track {name!r} is in two places at {clashes[0]:g} s. Give each "
                "recording of each player its own track."
            )
        yield name, track


def track_movement(
    name: Hashable, track: Track, hz: float, max_speed: float, max_gap: float
) -> list[Track]:
    """Split one recording at its gaps, and resample each piece."""
    for key, value in {"hz": hz, "max_speed": max_speed, "max_gap": max_gap}.items():
        if not value > 0:
            raise ValueError(f"{key} must be more than 0, not {value!r}.")
    # Of two fixes at one time, keep the first.
    track = pick(track, np.diff(track["time"], prepend=np.nan) != 0)
    time = track["time"]
    usual = interval(time)
    sparse = is_sparse(track, hz, max_gap)
    if usual * hz > 1.25 and (hz > 1 or not sparse):
        raise ValueError(
            f"Track {name!r} has a fix every {usual:g} s, too few for hz={hz:g}. Check "
            f"that time is in seconds, or give hz={1 / usual:.3g}."
        )
    longest = max(max_gap, (3 if sparse else 1.5) * usual)
    starts = np.flatnonzero(np.diff(time) > longest) + 1
    allowed = longest if sparse else LONGEST_HOLE
    spells = map(slice, [0, *starts], [*starts, None])
    pieces = [_resample(pick(track, spell), hz, max_speed, allowed) for spell in spells]
    return [piece for piece in pieces if len(piece["time"])] or pieces[:1]


def _resample(fixes: Track, hz: float, max_speed: float, allowed: float) -> Track:
    time, x, y = fixes["time"], fixes["x"], fixes["y"]
    count = int((time[-1] - time[0]) * hz + 1e-6)
    grid = time[0] + np.arange(count + 1) / hz

    is_false = false_fixes(time, x, y, max_speed)
    is_unknown = is_false | np.isnan(x + y)
    x, y = (_at(grid, time, np.where(is_unknown, np.nan, axis)) for axis in (x, y))
    step = step_lengths(x, y)
    step[spans_a_hole(grid, time[~is_unknown], allowed) | (step * hz > max_speed)] = (
        np.nan
    )
    is_tainted = is_false | np.r_[False, is_false[:-1]]  # the way in and the way out
    step[np.diff(np.interp(grid, time, np.cumsum(is_tainted))) > 0] = np.nan
    angle = turning_angles(x, y)
    angle[np.isnan(np.diff(step, prepend=np.nan))] = np.nan
    # A straight line between two fixes has no turns, but that was not measured.
    known = time[~is_unknown]
    near = np.searchsorted(known, grid[1:] - 1e-6) - np.searchsorted(
        known, grid[:-1] - 1 / hz + 1e-6
    )
    angle[near == 0] = np.nan
    is_lost = np.isnan(step) & np.isnan(np.r_[np.nan, step][:-1])
    x, y = (np.where(is_lost, np.nan, axis[:-1]) for axis in (x, y))
    rows = {"time": grid[:-1], "x": x, "y": y, "step": step, "angle": angle}

    if "load" in fixes:
        total = without_resets(fixes["load"])
        rows["load"] = np.diff(_at(grid, time, total))
        rows["load"][spans_a_hole(grid, time[~np.isnan(total)], allowed)] = np.nan
    if "heart_rate" in fixes:
        rate = np.where(fixes["heart_rate"] > 0, fixes["heart_rate"], np.nan)
        rows["heart_rate"] = _at(grid[:-1], time, rate)
        rows["heart_rate"][spans_a_hole(grid, time[~np.isnan(rate)], allowed)] = np.nan
    if "clock" in fixes:
        rows["clock"] = (fixes["clock"][0] + grid[:-1] - time[0]) % DAY
    rows["row"] = fixes["row"][np.searchsorted(time, grid[:-1] + 1e-6) - 1]
    return rows


def _at(grid: np.ndarray, time: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Read values off the straight lines between the known ones."""
    is_known = ~np.isnan(values)
    if not is_known.any():
        return np.full(len(grid), np.nan)
    return np.interp(grid, time[is_known], values[is_known])
