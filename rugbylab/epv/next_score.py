"""The equations of lesson 12: the next score, and the value that a play adds.

A run is the plays that lead to one score, by either team, or to the end of a half.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab._core.checks import Labels, require_same_rows
from rugbylab.epv.steps import discounted_returns


def scoring_runs(scores: ArrayLike, periods: Labels | None = None) -> np.ndarray:
    """Number the runs from 0. A new one starts after each score, and in each period.

    Parameters
    ----------
    scores : array
        For each play, in order: 0 or False, unless either team scored.
    periods : array, optional
        A label for each play's half, different in every match. By default the plays
        are all in one half.

    Examples
    --------
    >>> scoring_runs([0, 7, 0, 0, 0], periods=[1, 1, 1, 2, 2]).tolist()
    [0, 0, 1, 2, 2]
    """
    require_same_rows(scores=scores, periods=periods)
    scored = pd.Series(np.asarray(scores) != 0)
    period = np.zeros(len(scored)) if periods is None else np.asarray(periods)
    earlier_scores = scored.groupby(period).cumsum() - scored
    return scored.groupby([period, earlier_scores], sort=False).ngroup().to_numpy()


def next_score_returns(
    points: ArrayLike, teams: Labels, runs: Labels, discount: float = 1.0
) -> np.ndarray:
    """Return each play's next score: positive if its own team makes it, else negative.

    Parameters
    ----------
    points : array
        Each play's reward, less anything conceded, in order.
    teams : array
        The team with the ball. A run has two at most.
    runs : array
        Each play's run, from `scoring_runs`.
    discount : float
        γ, from 0 to 1: the share of a score that passes back through each play.

    Examples
    --------
    >>> next_score_returns([0, 0, 7], ["A", "B", "B"], runs=[0, 0, 0]).tolist()
    [-7.0, 7.0, 7.0]
    """
    require_same_rows(points=points, teams=teams, runs=runs)
    side = _sides(teams, runs)
    # Count the points for one side, pass them back, and turn them to each play's own.
    returns = side * discounted_returns(side * np.asarray(points), discount, runs)
    return returns + 0.0  # so that no score prints as 0, and not as −0


def value_added(
    points: ArrayLike,
    values: ArrayLike,
    teams: Labels,
    runs: Labels,
    discount: float = 1.0,
) -> np.ndarray:
    """Return R_t + γ V_(t+1) − V_t: what a play won, and led to, less what was due.

    V_(t+1) is negated if the next play is the opponents', and is 0 after the last
    play of a run.

    Parameters
    ----------
    points, teams, runs, discount
        As in `next_score_returns`.
    values : array
        V, the value of the place where each play began, to the team with the ball.

    Examples
    --------
    A kicks from a place worth −1, B catch it in one worth 0.5, and B score 7.

    >>> value_added([0, 7], values=[-1, 0.5], teams=["A", "B"], runs=[0, 0]).tolist()
    [0.5, 6.5]
    """
    require_same_rows(points=points, values=values, teams=teams, runs=runs)
    R, V = np.asarray(points, dtype=float), np.asarray(values, dtype=float)
    side = _sides(teams, runs)
    V_next = side * pd.Series(side * V).groupby(np.asarray(runs)).shift(
        -1, fill_value=0
    )
    return R + discount * V_next.to_numpy() - V


def _sides(teams: Labels, runs: Labels) -> np.ndarray:
    """Return 1 for the plays of the team that began the run, and −1 for the others."""
    team = pd.Series(pd.factorize(pd.Series(teams))[0])
    return np.where(team == team.groupby(np.asarray(runs)).transform("first"), 1, -1)
