"""Activity profiles: how time is shared among the states, in drills and in matches.

``states`` is one state for each row of a movement table, as `HMM.predict` gives.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab._core.checks import (
    as_list,
    require_at_most,
    require_complete,
    require_same_rows,
)
from rugbylab._core.columns import Columns, find_column, standard_columns
from rugbylab._core.resampling import t_value
from rugbylab.hmm.estimator import HMM
from rugbylab.hmm.tracks import Tracks, recording_numbers
from rugbylab.hmm.uncertainty import log_odds_limits

MOST_PROFILE_STATES = 100
MOST_PROFILES = 100_000
UNITS = ("player", "session")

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
    keys = [_column(movement, name) for name in as_list(by)]
    repeats = [u if u in UNITS else _column(movement, u) for u in as_list(units)]
    wanted = [*keys, *movement.filter(["track", "recording", *repeats])]
    runs, in_run = _runs(movement[list(dict.fromkeys(wanted))], state, len(labels))
    grouped = runs.groupby(keys, sort=False)
    require_at_most(grouped.ngroups, MOST_PROFILES, "groups", "Choose a coarser by=.")
    group = grouped.ngroup().to_numpy()
    counts = _totals(in_run, group)
    share = counts / counts.sum(axis=1, keepdims=True)
    parts = [_jackknife(in_run, group, unit) for unit in _units(runs, repeats)]
    # Each variance takes its own t, because two matches can't borrow from 20 players.
    reach = np.sqrt(sum(t_value(count) ** 2 * variance for variance, count in parts))
    lower, upper = log_odds_limits(share, np.where(reach > 1e-12, reach, np.nan))
    has_spread = np.any([count > 1 for _, count in parts], axis=0)
    se = np.where(has_spread, np.sqrt(sum(variance for variance, _ in parts)), np.nan)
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
    recording = recording_numbers(movement)
    order = np.lexsort((movement["time"].to_numpy(dtype=float), recording))
    is_in = pd.DataFrame(np.eye(len(labels), dtype=np.int32)[state[order]], copy=False)
    seconds = np.empty(is_in.shape)
    seconds[order] = is_in.groupby(recording[order]).cumsum()
    return pd.DataFrame(interval * seconds, movement.index, labels, copy=False)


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
    return codes.astype(int, copy=False), labels


def _runs(
    labels: pd.DataFrame, state: np.ndarray, n_states: int
) -> tuple[pd.DataFrame, np.ndarray]:
    """Shrink each run of rows with the same labels to one, with its count by state."""
    is_first = np.arange(len(labels)) == 0
    for _, column in labels.items():
        differs = pd.Series(column.array[1:] != column.array[:-1])
        is_first[1:] |= differs.to_numpy(dtype=bool, na_value=True)
    firsts = np.flatnonzero(is_first)
    place = np.repeat(
        np.arange(len(firsts)) * n_states, np.diff(firsts, append=len(state))
    )
    place += state
    counts = np.bincount(place, minlength=len(firsts) * n_states)
    return labels.iloc[firsts].reset_index(drop=True), counts.reshape(-1, n_states)


def _totals(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Add up the rows of each numbered group."""
    return np.column_stack([np.bincount(group, column) for column in values.T])


def _column(movement: pd.DataFrame, name: str) -> Hashable:
    """Find a column of labels, and refuse empty ones."""
    found = find_column(movement, name)
    if movement[found].hasnans:
        require_complete(movement[[found]], "movement")
    return found


def _units(movement: pd.DataFrame, units: list[Hashable]) -> list[np.ndarray]:
    """Number each row's player and session. An unlabelled recording is a new player."""
    numbered = []
    for name, labels in movement.reindex(columns=units).items():
        codes = pd.factorize(labels)[0]  # -1 where the label is missing
        if name == "player" and codes.min() < 0:
            codes = np.where(codes < 0, -1 - recording_numbers(movement), codes)
        numbered.append(codes)
    if not numbered:
        raise ValueError("units must name a column, such as 'player'.")
    return numbered


def _jackknife(
    counts: np.ndarray, group: np.ndarray, unit: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each share's variance from leaving out each unit, and how many there are.

    Units of unequal size count as (Σ size)² / Σ size² equal ones.
    """
    n_groups = group.max() + 1
    cell, pairs = pd.factorize(unit * n_groups + group)  # one unit in one group
    own, owner = _totals(counts, cell), pairs % n_groups
    rest, size = _totals(own, owner)[owner] - own, own.sum(axis=1, keepdims=True)
    without = rest / np.maximum(rest.sum(axis=1, keepdims=True), 1)
    count = np.bincount(owner)[:, None]
    squares = _totals((without - (_totals(without, owner) / count)[owner]) ** 2, owner)
    effective = _totals(size, owner) ** 2 / _totals(size**2, owner)
    return squares * (count - 1) / count, effective
