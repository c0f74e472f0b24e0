"""From a plays table to each play's return and value added, for either horizon."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import refuse_rows, require_known
from rugbylab.epv.coordinates import require_one_way
from rugbylab.epv.next_score import next_score_returns, scoring_runs, value_added
from rugbylab.epv.order import half_numbers, require_tackles_in_order
from rugbylab.epv.rewards import rewards_once
from rugbylab.epv.steps import discounted_returns
from rugbylab.epv.tables import SET, check_table, group_numbers, set_numbers

HORIZONS = ["possession", "next_score"]
NO_HALF = "There is no 'half' column, so the next score may come after half-time."


def with_returns(
    plays: pd.DataFrame, horizon: str, discount: float, has_coordinates: bool
) -> tuple[pd.DataFrame, list[str]]:
    """Add each play's ``return`` to a checked table. Also return any notes.

    For the next score, add each play's ``run`` too.
    """
    require_known([horizon], HORIZONS, "horizon")
    halves = half_numbers(plays) if horizon == "next_score" else None
    sets = set_numbers(plays)
    rewards, notes = rewards_once(plays, sets)
    if has_coordinates:
        require_one_way(plays, rewards, sets)
    plays = plays.assign(reward=rewards)
    if halves is None:
        returns = discounted_returns(rewards, discount, sets)
        if discount < 1:  # the order of a scoring set's plays then changes its returns
            scored = np.isin(sets, sets[rewards != 0])
            require_tackles_in_order(plays[scored], sets[scored])
        return plays.assign(**{"return": returns}), notes + _reuse_notes(plays, sets)

    require_tackles_in_order(plays, sets)
    points, runs = _points_and_runs(plays, halves)
    returns = next_score_returns(points, plays["team"], runs, discount)
    plays = plays.assign(run=runs, **{"return": returns})
    plays.attrs["horizon"] = horizon
    return plays, notes + ([] if "half" in plays else [NO_HALF])


def added_by_play(
    plays: pd.DataFrame, values: np.ndarray, horizon: str, discount: float
) -> pd.Series:
    """Return the value added by each of a fitted model's ``plays_``."""
    if horizon == "next_score":
        runs = plays["run"].to_numpy()
        points = plays["reward"].to_numpy() - _conceded(plays)
    else:
        require_tackles_in_order(plays, sets := set_numbers(plays))
        points, runs = _points_and_runs(plays, sets)
    added = value_added(points, values, plays["team"], runs, discount)
    return pd.Series(added, plays.index, name="value_added")


def _points_and_runs(
    plays: pd.DataFrame, periods: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each play's reward less anything conceded, and its run."""
    rewards, conceded = plays["reward"].to_numpy(), _conceded(plays)
    return rewards - conceded, scoring_runs((rewards != 0) | (conceded != 0), periods)


def _conceded(plays: pd.DataFrame) -> np.ndarray:
    """Like rewards, points that are repeated on all a set's plays count once."""
    if "conceded" not in plays:
        return np.zeros(len(plays))
    given = check_table(plays, ["conceded"])["conceded"]
    refuse_rows(given, given < 0, "is negative. Give the opponents' points")
    return rewards_once(plays.assign(reward=given), set_numbers(plays))[0]


def _reuse_notes(plays: pd.DataFrame, sets: np.ndarray) -> list[str]:
    named = [*SET, "half"] if "half" in plays else SET
    if (reused := sets.max() - group_numbers(plays, named).max()) > 0:
        return [
            f"{reused:,} sets had a number that an earlier set of the match had used, "
            "as when the count restarts at half-time. They were kept apart."
        ]
    return []
