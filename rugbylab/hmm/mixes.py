"""Sessions as mixes of drills, and the mix whose profile is closest to a match's."""

import math
from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import optimize

from rugbylab._core.checks import (
    listing,
    numeric_table,
    require_at_most,
    require_complete,
    require_count,
    require_known,
)

MOST_DRILLS = 1_000
MOST_DRILL_SETS = 200_000


def mix_profile(drills: pd.DataFrame, minutes: Mapping | pd.Series) -> pd.Series:
    """Return the profile of a session: its drills' shares, weighted by their minutes.

    ``drills`` has a row for each drill and its share of each state. ``minutes`` gives
    each drill's minutes, by name.

    Examples
    --------
    >>> drills = pd.DataFrame({"walk": [0.8, 0.4], "run": [0.2, 0.6]}, ["a", "b"])
    >>> mix_profile(drills, {"a": 30, "b": 10}).round(2).tolist()
    [0.7, 0.3]
    """
    drills, minutes = _shares(drills, "drills"), pd.Series(minutes, dtype=float)
    require_known(minutes.index, drills.index, "drill")
    if not (minutes.ge(0).all() and 0 < minutes.sum() < np.inf):
        raise ValueError("Give each drill 0 minutes or more, and some drill above 0.")
    return minutes @ drills.loc[minutes.index] / minutes.sum()


def profile_distance(first: pd.Series, second: pd.Series) -> float:
    """Return the straight-line distance between two profiles: √Σ(difference²).

    ``first`` and ``second`` each have a share for every state, and add up to 1.

    Examples
    --------
    >>> round(profile_distance(pd.Series([0.7, 0.3]), pd.Series([0.6, 0.4])), 3)
    0.141
    """
    return float(np.linalg.norm(_gaps(pd.DataFrame([first]), second)))


def closest_mix(
    drills: pd.DataFrame, target: pd.Series, most_drills: int | None = None
) -> pd.Series:
    """Return each drill's share of the session whose profile is nearest the target.

    Nearest is by `profile_distance`. Where several mixes are equally near, this is
    the most even one. ``most_drills`` tries every set of that many drills. The mix is
    tuned to these very profiles, so judge it on other players or sessions.

    ``drills`` has a row for each drill and its share of each state. ``target`` has the
    shares to aim for, such as a match's.

    Examples
    --------
    >>> drills = pd.DataFrame({"walk": [0.8, 0.4], "run": [0.2, 0.6]}, ["a", "b"])
    >>> closest_mix(drills, pd.Series({"walk": 0.7, "run": 0.3})).round(2).to_dict()
    {'a': 0.75, 'b': 0.25}
    """
    require_at_most(len(drills), MOST_DRILLS, "drills", "Group them by modality.")
    gaps, size = _gaps(drills, target), len(drills)
    if most_drills is not None:
        require_count(most_drills, "most_drills")
        size = min(size, most_drills)
    fix = "Choose from fewer drills, lower most_drills, or leave it out."
    require_at_most(math.comb(len(gaps), size), MOST_DRILL_SETS, "sets of drills", fix)
    sets = map(list, combinations(range(len(gaps)), size))
    mixes = ((*_nearest_to_zero(gaps[chosen]), chosen) for chosen in sets)
    shares, _, best = min(mixes, key=lambda mix: mix[1])
    weights = np.zeros(len(gaps))
    weights[best] = shares
    return pd.Series(weights, drills.index, name="share of session")


def _nearest_to_zero(gaps: np.ndarray) -> tuple[np.ndarray, float]:
    """Find weights, none negative and summing to 1, that make weights @ gaps shortest.

    Least squares asks for no gap and a sum of 1. Its compromise shrinks all the
    weights alike, so rescaling them gives the exact answer. A faint charge on each
    squared weight settles ties.
    """
    count = len(gaps)
    equations = np.vstack([gaps.T, 1e-5 * np.eye(count), np.ones(count)])
    wanted = np.r_[np.zeros(len(equations) - 1), 1]
    weights, miss = optimize.nnls(equations, wanted, maxiter=30 * count)
    return weights / weights.sum(), miss


def _gaps(drills: pd.DataFrame, target: pd.Series) -> np.ndarray:
    """Each drill's shares minus the target's, with the states matched by label."""
    drills = _shares(drills, "drills")
    goal = _shares(pd.DataFrame([target], ["target"]), "the target").iloc[0]
    if set(drills.columns) != set(goal.index):
        raise ValueError(
            f"The profiles have different states: {listing(drills.columns)} and "
            f"{listing(goal.index)}. Decode both with one model, and give "
            "time_in_state the same names= each time."
        )
    return drills.to_numpy() - goal.reindex(drills.columns).to_numpy()


def _shares(profiles: pd.DataFrame, name: str) -> pd.DataFrame:
    fix = 'Give proportions, such as time_in_state(...)["share"].'
    if profiles.columns.nlevels > 1:
        raise ValueError(f"There is more than shares in {name}. {fix}")
    table = numeric_table(profiles, name)
    require_complete(table, name)
    # The allowance is for shares that were rounded to two decimals.
    values = table.to_numpy()
    wrong = (np.abs(values.sum(axis=1) - 1) > 0.03) | (values < 0).any(axis=1)
    if wrong.any():
        raise ValueError(
            f"The shares of {listing(table.index[wrong])} must be 0 or more and add "
            f"up to 1. {fix}"
        )
    return table
