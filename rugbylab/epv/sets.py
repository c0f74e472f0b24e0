"""From a match's events to attacking sets, by the rules of the paper's Table 1."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing, row_name
from rugbylab._core.columns import Columns, name_key
from rugbylab._core.notes import warn_and_note
from rugbylab._core.runs import starts_run
from rugbylab.epv.tables import check_table

LOSSES = [
    "handover",
    "foul",
    "misplaced pass",
    "misplaced kick",
    "handling error",
    "kick",
    "missed goal",
    "missed conversion",
    "end of half",
]
# A try is either one event, or a "try" and then a "conversion".
LEAGUE_REWARDS = {
    "converted try": 6,
    "unconverted try": 4,
    "try": 4,
    "conversion": 2,
    "penalty goal": 2,
    "drop goal": 1,
} | dict.fromkeys(LOSSES, 0)
UNION_REWARDS = LEAGUE_REWARDS | {
    "converted try": 7,
    "unconverted try": 5,
    "try": 5,
    "penalty goal": 3,
    "drop goal": 3,
}


def attacking_sets(
    events: pd.DataFrame,
    rewards: Mapping[str, float] = LEAGUE_REWARDS,
    columns: Columns = None,
) -> pd.DataFrame:
    """Turn an events table into a plays table, with ``possession`` and ``reward``.

    Each event is a ``"play"`` or one of the endings in ``rewards``, whose points go
    to the play before it. A set ends at any score, at its own team's loss of the
    ball, or when the other team has a play. A defender's foul doesn't end it.
    Points that follow no play by the scorers, as from an interception, belong to
    no set. A warning counts them, and so does the result's ``attrs["notes"]``. They
    go into a column ``conceded``, against the opponents' last play.

    Parameters
    ----------
    events : DataFrame
        A row for each event, in order, with ``match``, ``team`` and ``event``.
    rewards : dict
        The points for each way that a set can end. The default, `LEAGUE_REWARDS`, gives
        6 for a converted try, 4 for a try, 2 for a penalty goal and 1 for a drop goal.
        `UNION_REWARDS` gives 7, 5, 3 and 3.
    columns : dict, optional
        Your names for the standard columns.

    Examples
    --------
    >>> happened = ["play", "play", "Drop goal", "play", "handover"]
    >>> events = pd.DataFrame({"match": 1, "team": "Team A", "event": happened})
    >>> attacking_sets(events)
       match    team  possession  reward
    0      1  Team A           1     0.0
    1      1  Team A           1     1.0
    3      1  Team A           2     0.0
    """
    events = check_table(events, ["match", "team", "event"], columns)
    events = events.iloc[np.argsort(pd.factorize(events["match"])[0], kind="stable")]
    kind, points = _read_events(events["event"], rewards)
    match, team = (pd.factorize(events[name])[0] for name in ("match", "team"))

    is_play, row = kind == "play", np.arange(len(events))
    # The team with the ball is the one that made the latest play of this match.
    last_play = np.maximum.accumulate(np.where(is_play, row, 0))
    has_ball = (
        is_play[last_play] & (match[last_play] == match) & (team[last_play] == team)
    )
    ends = ~is_play & (has_ball | (points != 0) | (kind == "end_of_half"))
    endings = ends.cumsum()

    # A play earns the first ending after it, and the conversion if that was a try.
    earned = has_ball & ends & (endings - endings[last_play] == 1)
    after_try = np.r_[False, (earned & (kind == "try"))[:-1]]
    earned |= has_ball & after_try & (kind == "conversion")
    reward = np.bincount(last_play, np.where(earned, points, 0), len(events))

    starts = pd.Series(starts_run(match[is_play], team[is_play], endings[is_play]))
    possession = starts.groupby(match[is_play]).cumsum().to_numpy()
    plays = events[is_play].drop(columns="event")
    plays = plays.assign(possession=possession, reward=reward[is_play])

    plays.attrs["notes"] = list(events.attrs.get("notes", []))
    if (unearned := np.where(earned, 0, points)).any():
        warn_and_note(plays.attrs["notes"], _unearned_note(events, unearned))
        against = (match[last_play] == match) & (team[last_play] != team)
        conceded = np.bincount(last_play, unearned * against, len(events))
        plays["conceded"] = conceded[is_play]
    return plays


def _read_events(
    events: pd.Series, rewards: Mapping[str, float]
) -> tuple[pd.Categorical, np.ndarray]:
    """Return each event's name, in one spelling, and its points."""
    known = {name_key(name): points for name, points in rewards.items()} | {"play": 0}
    codes, spellings = pd.factorize(events)
    kind = pd.Categorical([name_key(name) for name in spellings])[codes]
    unknown = ~kind.isin(list(known))
    if unknown.any():
        raise ValueError(
            f"Column 'event', {row_name(events, int(unknown.argmax()))}: unknown "
            f"events {listing(events[unknown].unique())}. Rename each to one of "
            f"{listing([*rewards, 'play'], 30)}, or give its points in rewards=."
        )
    if not (kind == "play").any():
        raise ValueError("Column 'event' has no 'play'. Give each play its own row.")
    return kind, np.array([known[name] for name in kind.categories], float)[kind.codes]


def _unearned_note(events: pd.DataFrame, points: np.ndarray) -> str:
    return (
        f"Left out {np.count_nonzero(points)} scores ({points.sum():g} points) that "
        "follow no play by the team that scored, the first in "
        f"{row_name(events, int((points != 0).argmax()))}. To count one, put a 'play' "
        "before it."
    )
