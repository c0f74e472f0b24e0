"""What was found in each recording, and whether it is fit to analyse."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.columns import Columns, standard_columns
from rugbylab._core.notes import warn_and_note
from rugbylab.data.tracks.faults import (
    MAX_SPEED,
    MOST_MISSING,
    STREAMS,
    false_fixes,
    missing_shares,
    why_unusable,
)
from rugbylab.data.tracks.steps import Resampled, fixes_table, resampled
from rugbylab.data.tracks.times import MAX_GAP, interval
from rugbylab.data.tracks.tracks import stack


def gps_quality(
    fixes: pd.DataFrame,
    most_missing: float = MOST_MISSING,
    *,
    uses: Sequence[str] = STREAMS,
    hz: float = 1,
    max_speed: float = MAX_SPEED,
    max_gap: float = MAX_GAP,
    columns: Columns = None,
) -> pd.DataFrame:
    """Describe each track of a fixes table, as `movement` sees it.

    ``usable`` applies the rule of Watson et al. (2025): no more than 10% of any
    variable that the model uses is missing. A unit that never moved fails too, and
    ``reason`` says which it was. Gaps of over a minute, such as half-time, are not
    missing.

    Parameters
    ----------
    fixes : DataFrame
        A row for each GPS position, as from `read_gps`.
    most_missing : float
        The largest share of a variable that may be missing.
    uses : list of str
        What your model uses, of "step", "angle", "load" and "heart_rate". Only these
        can fail a track, though every model needs the positions.
    hz, max_speed, max_gap, columns
        As for `movement`.
    """
    if not 0 <= most_missing <= 1:
        raise ValueError(f"most_missing is a share from 0 to 1, not {most_missing!r}.")
    table = fixes_table(fixes, columns)
    found = resampled(table, hz, max_speed, max_gap)
    return quality_table(table, found, uses, most_missing, hz, max_speed, max_gap)


def quality_table(
    table: pd.DataFrame,
    found: Iterable[Resampled],
    uses: Sequence[str],
    most_missing: float = MOST_MISSING,
    hz: float = 1,
    max_speed: float = MAX_SPEED,
    max_gap: float = MAX_GAP,
) -> pd.DataFrame:
    """Give each resampled recording its row of `gps_quality`."""
    labels, rows = dict(table.filter(["player", "session"]).items()), {}
    for name, track, pieces in found:
        moves = stack(pieces)
        time, x, y = track["time"], track["x"], track["y"]
        ticks, is_false = np.diff(time), false_fixes(time, x, y, max_speed)
        reason = why_unusable(moves, uses, most_missing)
        rows[name] = {
            **{key: column.iloc[track["row"][0]] for key, column in labels.items()},
            "samples": len(time),
            "hz": round(1 / interval(time), 1) if len(ticks) else np.nan,
            "seconds": time[-1] - time[0],
            "gaps": (ticks > max_gap).sum(),
            "gap_seconds": ticks[ticks > max_gap].sum(),
            "jumps": (np.diff(is_false, prepend=False) & is_false).sum(),
            "distance": np.nansum(moves["step"]),
            "top_speed": np.fmax.reduce(moves["step"], initial=np.nan) * hz,
            **{f"missing_{key}": share for key, share in missing_shares(moves).items()},
            "usable": not reason,
            "reason": reason,
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("track")


def usable_fixes(
    fixes: pd.DataFrame,
    *,
    most_missing: float = MOST_MISSING,
    uses: Sequence[str] = STREAMS,
    hz: float = 1,
    max_speed: float = MAX_SPEED,
    max_gap: float = MAX_GAP,
    columns: Columns = None,
) -> pd.DataFrame:
    """Keep the tracks that pass `gps_quality`, and name the others in a note.

    ``fixes``, ``most_missing``, ``uses``, ``hz``, ``max_speed``, ``max_gap`` and
    ``columns`` are as in `gps_quality`.
    """
    quality = gps_quality(
        fixes,
        most_missing,
        uses=uses,
        hz=hz,
        max_speed=max_speed,
        max_gap=max_gap,
        columns=columns,
    )
    reasons = quality.loc[~quality["usable"], "reason"]
    failed = listing(f"{track}: {reason}" for track, reason in reasons.items())
    if len(reasons) == len(quality):
        raise ValueError(f"No recording is fit to analyse: {failed}.")
    notes = list(fixes.attrs.get("notes", []))
    if len(reasons):
        warn_and_note(
            notes,
            f"Left out {len(reasons)} of {len(quality)} recordings: {failed}.",
        )
    own = {"track": (columns or {}).get("track", "track")}
    tracks = standard_columns(fixes, ["track"], columns=own)["track"]
    kept = fixes[~tracks.isin(reasons.index).to_numpy()]
    kept.attrs["notes"] = notes
    return kept
