"""Activity profiles: how time is shared among the states, in drills and in matches.

``states`` is one state for each row of a movement table, as `HMM.predict` gives.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special, stats

from rugbylab.data.checks import (
    require_at_most,
    require_complete,
    require_same_rows,
)
from rugbylab.data.columns import find_column, standard_columns
from rugbylab.hmm.estimator import HMM
from rugbylab.hmm.tracks import Tracks, recording_numbers

MOST_PROFILE_STATES = 100
MOST_PROFILES = 100_000
UNITS = ("player", "session")

Columns = Mapping[str, Hashable] | None
Names = Sequence[Hashable] | None


def time_in_state(
    movement: pd.DataFrame,
    states: ArrayLike,
    by: str | Sequence[str] = "track",
    *,
    units: str | Sequence[str] = UNITS,
    names: Names = None,
    columns: Columns = None,
) -> pd.DataFrame:
    """Return the profile of each group of rows (the paper's Figure 3).

    The result has a row for each group. ``result["share"]`` has a column for each
    state, and so do ``"minutes"``, ``"se"`` and the 95% limits ``"lower"`` and
    ``"upper"``. A share is the group's time in that state over all its time.

    Parameters
    ----------
    by : str or list of str
        The columns that name the groups, such as ``"player"`` or ``"session"``.
    units : str or list of str
        What would be different if the study were repeated. Standard errors come
        from the spread between these, never between seconds, and are empty for a
        group with only one of each. ``"player"`` alone gives the error for other
        players doing these very sessions.
    names : list of str, optional
        A name for each state, slowest first.

    Examples
    --------
    >>> rows = pd.DataFrame({"track": [1, 1, 1, 1, 2, 2], "time": [0, 1, 2, 3, 0, 1]})
    >>> time_in_state(rows, [0, 0, 0, 1, 1, 1], names=["walk", "run"])["share"]
    state  walk   run
    track
    1      0.75  0.25
    2      0.00  1.00
    """
    movement = standard_columns(movement, ["track", "time"], UNITS, columns)
    state, labels = _checked_states(movement, states, names)
    interval = Tracks(movement[["track", "time"]], []).interval or 1.0
    groups = [_labels(movement, name) for name in _as_list(by)]
    grouped = groups[0].groupby(groups, sort=False)
    require_at_most(grouped.ngroups, MOST_PROFILES, "groups", "Choose a coarser by=.")
    group = grouped.ngroup().to_numpy()
    counts = _count(group, state, len(labels))
    share = counts / counts.sum(axis=1, keepdims=True)
    parts = [_jackknife(counts, group, unit, state) for unit in _units(movement, units)]
    se, lower, upper = _interval(share, parts)
    tables = {"share": share, "se": se, "lower": lower, "upper": upper}
    tables["minutes"] = counts * interval / 60
    index = grouped.size().index
    return pd.concat(
        {name: pd.DataFrame(values, index, labels) for name, values in tables.items()},
        axis=1,
    )


def cumulative_time(
    movement: pd.DataFrame,
    states: ArrayLike,
    *,
    names: Names = None,
    columns: Columns = None,
) -> pd.DataFrame:
    """Return each track's seconds so far in each state (Figures 4a and 5a), by row.

    The count carries on across a gap that split one ``recording`` into tracks.

    Examples
    --------
    >>> rows = pd.DataFrame({"track": 1, "time": [0, 1, 2, 3]})
    >>> cumulative_time(rows, [0, 1, 1, 0])[1].tolist()
    [0.0, 1.0, 2.0, 2.0]
    """
    movement = standard_columns(movement, ["track", "time"], columns=columns)
    state, labels = _checked_states(movement, states, names)
    interval = Tracks(movement[["track", "time"]], []).interval or 1.0
    order = np.argsort(movement["time"].to_numpy(dtype=float), kind="stable")
    seconds = pd.DataFrame(interval * np.eye(len(labels))[state[order]], order, labels)
    so_far = seconds.groupby(recording_numbers(movement)[order]).cumsum()
    return so_far.sort_index().set_axis(movement.index)


def training_against_matches(
    model: HMM,
    training: pd.DataFrame,
    matches: pd.DataFrame,
    by: str = "session",
    *,
    fixed: Mapping[str, Any] | None = None,
    units: str | Sequence[str] = UNITS,
    names: Names = None,
) -> pd.DataFrame:
    """Profile training and matches with the training model, so that states compare.

    The result is `time_in_state` of the training, to which ``by`` and ``units`` apply,
    with a last row, "Predicted match", for all the matches together. A covariate that
    the matches lack, such as heart rate, is held at its typical value in training, or
    at its value in ``fixed``. The values used are in the result's ``attrs["fixed"]``.
    """
    in_training = model.predict(training)
    recorded = standard_columns(matches, [], list(model.typical_)).notna().any()
    held = {k: value for k, value in model.typical_.items() if not recorded.get(k)}
    held |= fixed or {}
    in_matches = model.predict(matches, fixed=held)
    names = model.states_.index.tolist() if names is None else names
    pooled = matches.assign(pooled="Predicted match")
    profiles = pd.concat(
        [
            time_in_state(training, in_training, by, units=units, names=names),
            time_in_state(pooled, in_matches, "pooled", names=names),
        ]
    ).rename_axis(by)
    profiles.attrs["fixed"] = held
    return profiles


def _checked_states(
    movement: pd.DataFrame, states: ArrayLike, names: Names
) -> tuple[np.ndarray, pd.Index]:
    """Return each row's state, and the name of each state."""
    require_same_rows(movement=movement, states=states)
    codes = np.asarray(states)
    is_whole = codes.ndim == 1 and codes.dtype.kind in "iu"
    if not (is_whole and len(codes) and codes.min() >= 0):
        raise ValueError(
            "states must hold one whole number, from 0 up, for each row of movement, "
            "as model.predict(movement) does."
        )
    count = int(codes.max()) + 1
    require_at_most(count, MOST_PROFILE_STATES, "states", "Give the decoded states.")
    labels = pd.Index(range(count) if names is None else names, name="state")
    if len(labels) < count or labels.has_duplicates:
        raise ValueError(f"names must give each of the {count} states its own name.")
    return codes.astype(int), labels


def _count(group: np.ndarray, state: np.ndarray, n_states: int) -> np.ndarray:
    """Return groups by states: how many rows each has."""
    size = (group.max() + 1) * n_states
    return np.bincount(group * n_states + state, minlength=size).reshape(-1, n_states)


def _as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _labels(movement: pd.DataFrame, name: str) -> pd.Series:
    column = movement[[find_column(movement, name)]].reset_index(drop=True)
    require_complete(column, "movement")
    return column.iloc[:, 0]


def _units(movement: pd.DataFrame, units: str | Sequence[str]) -> list[np.ndarray]:
    """Number each row's player and session. An unlabelled recording is a new player."""
    known = movement.reindex(columns=UNITS)
    numbered = []
    for name in _as_list(units):
        labels = known[name] if name in UNITS else _labels(movement, name)
        codes = pd.factorize(labels)[0]  # -1 where the label is missing
        if name == "player" and codes.min() < 0:
            codes = np.where(codes < 0, -1 - recording_numbers(movement), codes)
        numbered.append(codes)
    if not numbered:
        raise ValueError("units must name a column, such as 'player'.")
    return numbered


def _jackknife(
    counts: np.ndarray, group: np.ndarray, unit: np.ndarray, state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each share's variance, from leaving out each unit in turn, and its df."""
    cell, pairs = pd.factorize(unit * len(counts) + group)  # one unit in one group
    owner = pairs % len(counts)
    rest = pd.DataFrame(counts[owner] - _count(cell, state, counts.shape[1]))
    without = rest.div(rest.sum(axis=1), axis=0).groupby(owner)
    df = without.size().to_numpy()[:, None] - 1
    return df * without.var(ddof=0).fillna(0).to_numpy(), df


def _interval(
    share: np.ndarray, parts: list[tuple[np.ndarray, np.ndarray]]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Add the players' variance to the sessions', and give the SE and 95% limits."""
    variance = sum(part for part, _ in parts)
    se = np.where(sum(df for _, df in parts) > 0, np.sqrt(variance), np.nan)
    # A state that is never visited, or never left, gets no limits.
    with np.errstate(divide="ignore", invalid="ignore"):
        # Satterthwaite's degrees of freedom, for a sum of variances.
        df = variance**2 / sum(part**2 / np.maximum(df, 1) for part, df in parts)
        # The limits are even about the log odds, which keeps them between 0 and 1.
        margin = stats.t.ppf(0.975, df) * se / (share * (1 - share))
        centre = special.logit(share)
        return se, special.expit(centre - margin), special.expit(centre + margin)
