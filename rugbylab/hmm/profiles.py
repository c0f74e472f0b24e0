"""Activity profiles: how time is shared among the states, in drills and in matches.

``states`` is one state for each row of a movement table, as `HMM.predict` gives.
"""

from collections.abc import Hashable, Sequence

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
from rugbylab._core.resampling import jackknife_variance, t_value
from rugbylab._core.runs import starts_run
from rugbylab.hmm._intervals.covariance import log_odds_limits
from rugbylab.hmm.covariates import Values
from rugbylab.hmm.estimator import HMM
from rugbylab.hmm.tracks import Tracks, recordings, unit_labels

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
    if not repeats:
        raise ValueError("units must name a column, such as 'player'.")
    wanted = [*keys, *movement.filter(["track", "recording", *repeats])]
    runs, in_run = _runs(movement[list(dict.fromkeys(wanted))], state, len(labels))
    grouped = runs.groupby(keys, sort=False)
    require_at_most(grouped.ngroups, MOST_PROFILES, "groups", "Choose a coarser by=.")
    group = grouped.ngroup().to_numpy()
    counts = in_run.groupby(group).sum().to_numpy()
    share = counts / counts.sum(axis=1, keepdims=True)
    parts = [_between_units(in_run, group, unit_labels(runs, name)) for name in repeats]
    # Each variance takes its own t, because two matches can't borrow from 20 players.
    margin = np.sqrt(sum(t_value(count) ** 2 * variance for variance, count in parts))
    lower, upper = log_odds_limits(share, np.where(margin > 1e-12, margin, np.nan))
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
    recording = pd.factorize(recordings(movement))[0]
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
    fixed: Values | None = None,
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
    absent = {k: value for k, value in model.typical_.items() if not recorded.get(k)}
    held = {**absent, **(fixed or {})}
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
    profiles.attrs["notes"] = in_training.attrs["notes"] + in_matches.attrs["notes"]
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
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Shrink each run of rows with the same labels to one, with its count by state."""
    is_first = starts_run(*(column for _, column in labels.items()))
    run = is_first.cumsum() - 1
    counts = np.bincount(run * n_states + state, minlength=(run[-1] + 1) * n_states)
    runs = labels[is_first].reset_index(drop=True)
    return runs, pd.DataFrame(counts.reshape(-1, n_states))


def _column(movement: pd.DataFrame, name: Hashable) -> Hashable:
    """Find a column of labels, and refuse empty ones."""
    found = find_column(movement, name)
    if movement[found].hasnans:
        require_complete(movement[[found]], "movement")
    return found


def _between_units(
    counts: pd.DataFrame, group: np.ndarray, unit: pd.Series
) -> tuple[np.ndarray, np.ndarray]:
    """Return each group's jackknife variances, and its effective number of units.

    Units of unequal size count as (Σ size)² / Σ size² equal ones (Kish, 1965).
    """
    cells = counts.groupby([group, pd.factorize(unit)[0]]).sum()
    owner, n_states = cells.index.get_level_values(0), counts.shape[1]
    n_units = np.bincount(owner)
    variance, effective = (
        np.empty((len(n_units), n_states)),
        np.empty((len(n_units), 1)),
    )
    for n in np.unique(n_units):  # groups with as many units make one stack
        stack = (
            cells[n_units[owner] == n].to_numpy(dtype=float).reshape(-1, n, n_states)
        )
        totals = stack.swapaxes(0, 1)  # units by groups by states
        sizes = totals.sum(axis=2, keepdims=True)
        variance[n_units == n] = jackknife_variance(totals, sizes)
        effective[n_units == n] = sizes.sum(axis=0) ** 2 / (sizes**2).sum(axis=0)
    return variance, effective
