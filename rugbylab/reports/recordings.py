"""Choose the recordings, labels, streams and covariates that the GPS page can use."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import as_list, listing, require_known, varies
from rugbylab.data import movement
from rugbylab.hmm.tracks import LABELS, unit_labels
from rugbylab.reports.page import Report

COVARIATES = {"heart_rate": "heart rate", "minutes": "time into the recording"}
UNLIKE_LOADS = 5  # units whose load per metre differs this many times aren't alike

Labels = Mapping[str, tuple[str, str]]


def usable_movement(
    report: Report, fixes: pd.DataFrame, quality: pd.DataFrame
) -> pd.DataFrame:
    """Make the movement table from the recordings that pass, and note the rest."""
    reasons = quality.loc[~quality["usable"], "reason"]
    failed = "; ".join(f"{name} ({reason})" for name, reason in reasons.items())
    if len(reasons) == len(quality):
        raise ValueError(f"No recording is fit to analyse: {failed}.")
    moves = movement(fixes[~fixes["track"].isin(reasons.index)])
    report.notes.insert(
        0,
        f"The analysis has {len(moves) / 60:,.0f} minutes from "
        f"{len(quality) - len(reasons)} of {len(quality)} recordings. The step is "
        f"missing in {moves['step'].isna().sum():,} of those seconds.",
    )
    if failed:
        report.notes.append(f"Recordings left out: {failed}.")
    began = moves.groupby("recording")["time"].transform("min")
    return moves.assign(minutes=(moves["time"] - began) / 60)


def with_labels(
    report: Report, moves: pd.DataFrame, labels: Labels, quality: pd.DataFrame
) -> pd.DataFrame:
    """Take each label from the user, or else from the file, or else make one."""
    require_known(labels, quality.index, "recording")
    if any(isinstance(pair, str) or len(pair) != 2 for pair in labels.values()):
        raise ValueError('Give each recording two labels, as in ("P01", "Match").')
    given = pd.DataFrame(list(labels.values()), list(labels), LABELS)
    given = given.reindex(moves["recording"]).to_numpy(dtype=object)
    in_file = moves.reindex(columns=LABELS).to_numpy(dtype=object)
    player, session = np.where(pd.isna(given), in_file, given).T
    if pd.isna(player).any() and moves["recording"].nunique() > 1:
        report.notes.append("Each unlabelled recording is taken as a different player.")
    known = moves.assign(player=player, session=session)
    return known.assign(**{n: unit_labels(known, n).astype(str) for n in LABELS})


def shared_streams(report: Report, moves: pd.DataFrame) -> dict[str, str]:
    """Use load only if every unit measures it alike, or states would follow units."""
    streams = {"step": "gamma", "angle": "vonmises"}
    sums = moves.reindex(columns=["load", "step"]).groupby(moves["recording"]).sum()
    per_metre = sums["load"] / sums["step"]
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
        streams["load"] = "gamma"
    return streams


def recorded_covariates(
    report: Report, moves: pd.DataFrame, covariates: Sequence[str]
) -> dict[str, pd.Series]:
    """For each covariate that can be used, mark the rows whose track has it."""
    names = as_list(covariates)
    require_known(names, COVARIATES, "covariate")
    recorded = {}
    for name, values in moves.reindex(columns=names).items():
        has_it = values.groupby(moves["track"]).transform("count") > 0
        if not varies(values):
            why = "never changes" if has_it.any() else "is absent from every recording"
            report.notes.append(
                f"The effect of {COVARIATES[name]} was skipped, because it {why}."
            )
            continue
        recorded[name] = has_it
        if not has_it.all():
            lacking = listing(moves["recording"][~has_it].unique())
            report.notes.append(
                f"The effect of {COVARIATES[name]} leaves out {(~has_it).sum():,} "
                f"seconds without it, in {lacking}. They count everywhere else."
            )
    return recorded
