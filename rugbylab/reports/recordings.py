"""Choose the recordings, streams and covariates that the GPS page can use."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd

from rugbylab._core.checks import as_list, listing, require_known, varies
from rugbylab._core.columns import name_key
from rugbylab.data.tracks.faults import MOST_MISSING
from rugbylab.data.tracks.quality import quality_table
from rugbylab.data.tracks.steps import fixes_table, movement_table, resampled
from rugbylab.hmm import HMM
from rugbylab.hmm.naming import stream_means
from rugbylab.reports.page import Report

COVARIATES = {"heart_rate": "heart rate", "minutes": "time into the recording"}
UNLIKE_LOADS = 5  # units whose load per metre differs this many times aren't alike
NEW_MODEL = "Read files that match it, or name a new model file."


def usable_movement(
    report: Report, fixes: pd.DataFrame, saved: HMM | None
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """Return the quality, the movement of recordings that pass, and the streams.

    The quality is that of the positions alone. Another stream can fail a recording
    only if the model uses it.
    """
    table = fixes_table(fixes, columns=None)
    found = list(resampled(table))  # once, for both tables
    quality = quality_table(table, found, uses=["step"])
    reasons = quality.loc[~quality["usable"], "reason"].to_dict()
    _require_some(reasons, quality)
    moves = movement_table(table, compress(found, quality["usable"]), uses=["step"])
    if saved is None:
        streams = _shared_streams(report, moves)
    else:
        streams = _saved_streams(saved, moves)
    for stream in (name for name in streams if name not in ("step", "angle")):
        missing = moves[stream].isna().groupby(moves["recording"]).mean()
        for name, share in missing[missing > MOST_MISSING].items():
            reasons[name] = f"{share:.0%} of {stream} is missing"
    _require_some(reasons, quality)
    if reasons:
        report.notes.append(f"Recordings left out: {_with_reasons(reasons)}.")
        moves = moves[~moves["recording"].isin(reasons)]
    began = moves.groupby("recording")["time"].transform("min")
    return quality, moves.assign(minutes=(moves["time"] - began) / 60), streams


def _require_some(reasons: dict[str, str], quality: pd.DataFrame) -> None:
    if len(reasons) == len(quality):
        raise ValueError(f"No recording is fit to analyse: {_with_reasons(reasons)}.")


def _with_reasons(reasons: dict[str, str]) -> str:
    return "; ".join(f"{name} ({reason})" for name, reason in reasons.items())


def _load_per_metre(moves: pd.DataFrame) -> pd.Series:
    both = moves.reindex(columns=["load", "step"])
    sums = both.where(both["load"].notna()).groupby(moves["recording"]).sum()
    return (sums["load"] / sums["step"]).fillna(0)


def _shared_streams(report: Report, moves: pd.DataFrame) -> list[str]:
    """Use load only if every unit measures it alike, or states would follow units."""
    per_metre = _load_per_metre(moves)
    if per_metre.min() == 0:
        absent = per_metre.index[per_metre == 0]
        lacking = listing(absent) if per_metre.max() else "every recording"
        report.notes.append(f"Load was not used, because it is absent from {lacking}.")
    elif per_metre.max() > UNLIKE_LOADS * per_metre.min():
        report.notes.append(
            f"Load was not used, because {per_metre.idxmax()} and {per_metre.idxmin()} "
            "seem to measure it in different units."
        )
    else:
        return ["step", "angle", "load"]
    return ["step", "angle"]


def _saved_streams(saved: HMM, moves: pd.DataFrame) -> list[str]:
    """Refuse files that a saved model would misread."""
    streams = list(saved.streams_)
    is_recorded = moves.reindex(columns=streams).abs().max() > 0
    if not is_recorded.all():
        raise ValueError(
            f"The saved model tells its states apart by {listing(streams)}, and these "
            f"files have no {listing(is_recorded.index[~is_recorded])}. {NEW_MODEL}"
        )
    if saved.streams_.get("load") == "gamma":
        load, step = (stream_means(saved, name) for name in ("load", "step"))
        learnt = (saved.stationary() @ load) / (saved.stationary() @ step)
        ratio = _load_per_metre(moves) / learnt
        has_load = moves["load"].notna().groupby(moves["recording"]).any()
        is_unlike = has_load & ~ratio.between(1 / UNLIKE_LOADS, UNLIKE_LOADS)
        if is_unlike.any():
            raise ValueError(
                f"The load in {listing(ratio.index[is_unlike])} seems to be in other "
                f"units than the saved model's: {ratio[is_unlike].iloc[0]:.2g} times "
                f"as much a metre. {NEW_MODEL}"
            )
    return streams


def known_covariates(covariates: Sequence[str]) -> list[str]:
    """Give each covariate its standard name, whatever its letter case."""
    names = list(dict.fromkeys(map(name_key, as_list(covariates))))
    require_known(names, COVARIATES, "covariate")
    return names


def recorded_covariates(
    report: Report, moves: pd.DataFrame, names: list[str]
) -> dict[str, pd.Series]:
    """For each covariate that can be used, mark the rows whose recording has it."""
    recorded = {}
    for name, values in moves.reindex(columns=names).items():
        missing = values.isna().groupby(moves["recording"]).transform("mean")
        in_track = values.groupby(moves["track"]).transform("count") > 0
        has_it = (missing <= MOST_MISSING) & in_track
        if not varies(values.where(has_it, np.nan)):
            why = "never changes" if has_it.any() else "is absent from every recording"
            if in_track.any() and not has_it.any():
                why = f"is missing for over {MOST_MISSING:.0%} of every recording"
            report.notes.append(
                f"The effect of {COVARIATES[name]} was skipped, because it {why}."
            )
            continue
        recorded[name] = has_it
        if not has_it.all():
            lacking = listing(moves["recording"][~has_it].unique())
            report.notes.append(
                f"The effect of {COVARIATES[name]} leaves out {(~has_it).sum():,} "
                f"seconds in {lacking}, where too much of it is missing. They count "
                "everywhere else."
            )
    return recorded
