"""Activity profiles: how time is shared among the states, in drills and in matches.

``states`` is one state for each row of a movement table, as `HMM.predict` gives.
"""

from collections.abc import Hashable, Sequence
from functools import partial
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from rugbylab._core.checks import (
    as_list,
    listing,
    require_at_most,
    require_complete,
    require_same_rows,
)
from rugbylab._core.columns import Columns, find_column, standard_columns
from rugbylab._core.notes import quiet_notes
from rugbylab._core.resampling import jackknife_variance
from rugbylab._core.runs import starts_run
from rugbylab.hmm._intervals.jackknife import (
    FEWEST_SESSIONS,
    fixed_notes,
    is_sampled,
    log_odds_limits,
    method_of,
    two_way,
)
from rugbylab.hmm.covariates import Values
from rugbylab.hmm.estimator import HMM
from rugbylab.hmm.tracks import Tracks, recordings, unit_labels
from rugbylab.mixed import detectable_effect, differences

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
    movement : DataFrame
        A row for each second, with ``track``, ``time`` and any labels.
    states : array
        The state of each row, as from `HMM.predict`.
    by : str or list of str
        The columns that name the groups, such as ``"player"`` or ``"session"``.
    units : str or list of str
        What would be different if the study were repeated. Standard errors come
        from leaving out each of these in turn (MacKinnon, Nielsen and Webb, 2023), and
        are empty for a group with only one of each. The first that repeats always
        counts. Another is taken as fixed if the group has fewer than five, and
        ``attrs["notes"]`` says so. ``"player"`` alone gives the error for other players
        doing these very sessions.
    names : list of str, optional
        A name for each state, slowest first.
    columns : dict, optional
        Your names for the standard columns.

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
    codes = [pd.factorize(unit_labels(runs, name))[0] for name in repeats]
    codes.append(runs.groupby(codes).ngroup().to_numpy())  # each recording
    parts = [_between_units(in_run, group, unit) for unit in codes]
    variances, n_units = map(np.array, zip(*parts, strict=True))
    variance, df = two_way(variances, n_units[:, :, None])
    se = np.sqrt(variance)
    lower, upper = log_odds_limits(
        share, np.where(se > 1e-12, stdtrit(df, 0.975) * se, np.nan)
    )
    tables = {"share": share, "se": se, "lower": lower, "upper": upper}
    tables["minutes"] = counts * interval / 60
    index = grouped.size().index
    profiles = pd.concat(
        {name: pd.DataFrame(values, index, labels) for name, values in tables.items()},
        axis=1,
    )
    profiles.attrs = _about(repeats, n_units[:-1], index)
    return profiles


def compare_conditions(
    movement: pd.DataFrame,
    states: ArrayLike,
    by: str = "session",
    *,
    positive: Hashable = None,
    pairs: bool = False,
    names: Names = None,
    columns: Columns = None,
) -> pd.DataFrame:
    """Compare a player's time in each state between conditions, such as two drills.

    ``result["minutes"]`` is in minutes a session, and ``result["points"]`` in
    percentage points of the time. Each has a row for each state, and the columns of
    `rugbylab.mixed.differences`, whose ``positive`` and ``pairs`` these are.

    With fewer than five sessions, or a condition that has only one, the sessions are
    taken as fixed. Each player's are averaged, and the test is the paired t-test.
    Otherwise it is a mixed model of players and sessions. ``attrs["method"]`` and
    ``attrs["notes"]`` say which.

    Parameters
    ----------
    movement : DataFrame
        A row for each second, with ``track``, ``time`` and any labels.
    states : array
        The state of each row, as from `HMM.predict`.
    by : str
        The column that names each row's condition.
    names : list of str, optional
        A name for each state, slowest first.
    columns : dict, optional
        Your names for the standard columns.

    Examples
    --------
    >>> from rugbylab.data import load
    >>> drills = load("squad_drills").query("modality == 'Conditioning'")
    >>> found = compare_conditions(drills, drills["true_state"], "session")
    >>> found["minutes"].loc[4, ["first", "second"]].tolist()
    ['Speed intervals', 'Broncos']
    """
    movement = standard_columns(movement, ["track", "time"], UNITS, columns)
    labels = movement[["track", "time"]].assign(
        condition=movement[_column(movement, by)],
        **{unit: unit_labels(movement, unit) for unit in UNITS},
    )
    each = time_in_state(labels, states, ["condition", *UNITS], names=names)
    rows = pd.concat(
        {"minutes": each["minutes"], "points": 100 * each["share"]}, axis=1
    )
    if len(rows.index.unique("condition")) < 2:
        raise ValueError(f"{by!r} has only one condition. Include another.")
    return compare_figures(rows, positive, pairs)


def compare_figures(
    rows: pd.DataFrame, positive: Hashable = None, pairs: bool = False
) -> pd.DataFrame:
    """Do the tests of `compare_conditions`, on figures that are already counted.

    ``rows`` is indexed by condition, player and session. The top level of its columns
    names families of figures, and the p-values allow for the size of each.
    """
    design = rows.index.to_frame(index=False)
    n_players, n_sessions = design[list(UNITS)].nunique()
    sessions_each = design.groupby("condition", observed=True)["session"].nunique()
    if len(design) == len(sessions_each):
        raise ValueError(
            "Each condition has only one recording, so nothing shows how much they "
            "vary. Include more players or sessions."
        )
    is_fixed = n_players > 1 and (
        n_sessions < FEWEST_SESSIONS or sessions_each.min() < 2
    )
    if is_fixed:
        rows = rows.groupby(["condition", "player"], observed=True).mean()
    design, rows = rows.index.to_frame(index=False), rows.reset_index(drop=True)
    compare = partial(
        differences,
        y=design["condition"],
        groups=design["player"],
        matches=design.get("session"),
        positive=positive,
        pairs=pairs,
    )
    with quiet_notes():  # a state that nobody visits is in the notes
        tables = {name: compare(rows[name]) for name in rows.columns.unique(0)}
    if len(points := tables["points"]) == 2 == rows["points"].shape[1]:
        # One share is the rest of the other, so there is only one test.
        points["p_adjusted"] = points["p_value"]
        points["detectable"] = detectable_effect(points["se"], points["df"])
    found = pd.concat(tables, axis=1).rename_axis(index={"indicator": "state"})
    notes = fixed_notes({"session": n_sessions}) if is_fixed and n_sessions > 1 else []
    if is_fixed and n_sessions >= FEWEST_SESSIONS:
        notes = [
            "A condition has only one session, so the results are for these sessions "
            "alone."
        ]
    notes += [note for table in tables.values() for note in table.attrs["notes"]]
    method = points.attrs["method"].replace("indicator", "state")
    if is_fixed and len(sessions_each) == 2 and len(design) == 2 * n_players:
        method = "paired t-tests, with Holm's (1979) allowance for the number of states"
    found.attrs = {"method": method, "notes": list(dict.fromkeys(notes))}
    return found


def cumulative_time(
    movement: pd.DataFrame,
    states: ArrayLike,
    *,
    names: Names = None,
    columns: Columns = None,
) -> pd.DataFrame:
    """Return each track's seconds so far in each state (Figures 4a and 5a), by row.

    The count carries on across a gap that split one ``recording`` into tracks.

    ``movement``, ``states``, ``names`` and ``columns`` are as in `time_in_state`.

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

    ``model`` is the fitted `HMM`. ``training`` and ``matches`` are movement tables, and
    ``names`` has a name for each state, slowest first.
    """
    in_training = model.predict(training)
    recorded = standard_columns(matches, [], list(model.typical_)).notna().any()
    absent = {k: value for k, value in model.typical_.items() if not recorded.get(k)}
    held = {**absent, **(fixed or {})}
    in_matches = model.predict(matches, fixed=held)
    names = model.states_.index.tolist() if names is None else names
    pooled = matches.assign(pooled="Predicted match")
    drills = time_in_state(training, in_training, by, units=units, names=names)
    match = time_in_state(pooled, in_matches, "pooled", names=names)
    profiles = pd.concat([drills, match]).rename_axis(by)
    methods = [part.attrs["method"] for part in (drills, match) if part.attrs["method"]]
    parts = [in_training, in_matches, drills, match]
    profiles.attrs = {
        "fixed": held,
        "method": "; ".join(dict.fromkeys(methods)),
        "notes": [note for part in parts for note in part.attrs["notes"]],
    }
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
    counts: pd.DataFrame, group: np.ndarray, unit: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each group's jackknife variances, and its number of units."""
    cells = counts.groupby([group, unit]).sum()
    owner, n_states = cells.index.get_level_values(0), counts.shape[1]
    n_units = np.bincount(owner)
    variance = np.empty((len(n_units), n_states))
    for n in np.unique(n_units):  # groups with as many units make one stack
        stack = cells[n_units[owner] == n].to_numpy(dtype=float)
        totals = stack.reshape(-1, n, n_states).swapaxes(0, 1)  # units, groups, states
        sizes = totals.sum(axis=2, keepdims=True)
        variance[n_units == n] = jackknife_variance(totals, sizes)
    return variance, n_units


def _about(units: list, n_units: np.ndarray, groups: pd.Index) -> dict:
    """Name the method, and the groups whose few sessions are taken as fixed."""
    sampled = is_sampled(n_units)
    ways = [list(compress(units, way)) for way in np.unique(sampled.T, axis=0)]
    notes = [
        f"For {listing(groups[is_fixed])}, there are too few of {unit!r} to stand for "
        "others. They are taken as fixed: the limits are for these alone."
        for unit, is_fixed in zip(units, (n_units > 1) & ~sampled, strict=True)
        if is_fixed.any()
    ]
    return {"method": "; ".join(method_of(way) for way in ways if way), "notes": notes}
