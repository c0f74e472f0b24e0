"""Rate teams, players and kinds of action by the value that their plays added."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from rugbylab._core.checks import varies
from rugbylab._core.columns import find_column
from rugbylab._core.notes import warn_and_note
from rugbylab.epv.estimator import EPV
from rugbylab.epv.mixed import intercepts_design
from rugbylab.epv.order import require_two_teams
from rugbylab.epv.shrinkage import shrunken_means
from rugbylab.epv.surface import ValueSurface

FEWEST_FOR_A_VARIANCE = 200  # value added is skewed, so fewer plays understate it


def rate_teams(model: EPV | ValueSurface) -> pd.DataFrame:
    """Rate each team's attack and defence, in points a match above the average.

    Attack is the value that a team's plays added, and defence is the value that it
    kept its opponents' plays from adding, so higher is better in both. Each allows
    for who the opponents were.

    Parameters
    ----------
    model : EPV or ValueSurface
        Fitted to both teams' plays in every match.

    Returns
    -------
    DataFrame
        By ``side`` (``"attack"`` or ``"defence"``) and ``team``, the columns of
        `shrunken_means`. ``n`` counts matches.

    Examples
    --------
    >>> from rugbylab.data import load
    >>> model = EPV(horizon="next_score").fit(load("league_season"))
    >>> rate_teams(model).loc["attack"].index[0]
    'Team F'
    """
    added, plays = _added(model), model.plays_
    require_two_teams(plays)
    rows = (
        plays[["match", "team"]].assign(added=added.to_numpy()).reset_index(drop=True)
    )
    rows = rows.groupby(["match", "team"], observed=True).sum().reset_index()
    # The rows are in pairs, one pair for each match.
    team, opponent = rows["team"], rows["team"].to_numpy()[np.arange(len(rows)) ^ 1]
    y = rows["added"].to_numpy()

    # value ~ 1 + (1 | team) + (1 | opponent) says how much of a total was whose doing.
    ones = pd.DataFrame({"mean": np.ones(len(y))})
    design = intercepts_design(ones, team=team, opponent=opponent)
    found = zip(design.terms, design.fit(y).effects, strict=True)
    part = {t.group: pd.Series(effects[:, 0], t.levels) for t, effects in found}
    if not part:
        raise ValueError("Ratings need at least 3 teams, each in more than one match.")
    attack = y - part["opponent"].loc[opponent].to_numpy()
    defence = part["team"].loc[team].to_numpy() - y
    sides = {
        "attack": shrunken_means(attack, team, matches=None, relative=True),
        "defence": shrunken_means(defence, opponent, matches=None, relative=True),
    }
    table = pd.concat(sides, names=["side", "team"])
    table.attrs = {"method": sides["attack"].attrs["method"], "notes": []}
    return table


def rate_players(model: EPV | ValueSurface) -> pd.DataFrame:
    """Rate each player against their team-mates, in points added a play.

    Where there is a ``tackle`` column, a play is judged against others on the same
    tackle, so that nobody is blamed for having the ball on the last.

    Parameters
    ----------
    model : EPV or ValueSurface
        Fitted to plays that have a ``player`` column. Those where it is empty are
        left out, and counted in the result's ``attrs["notes"]``.

    Returns
    -------
    DataFrame
        By ``team`` and ``player``, the columns of `shrunken_means`. ``n`` counts plays.
    """
    plays, added, notes = _labelled(model, "player", "Name it in the model's columns=.")
    added -= added.groupby(plays["team"], observed=True).transform("mean")
    # Two teams may each have a Smith, or a number 9.
    players = plays.groupby(["team", "player"], observed=True)
    table = shrunken_means(
        added, players.ngroup(), matches=plays["match"], relative=True
    )
    table.index = players.size().index[table.index]
    table.attrs["notes"] = notes
    return table


def rate_actions(model: EPV | ValueSurface, by: Hashable = "action") -> pd.DataFrame:
    """Rate each kind of action, in points added a play.

    Where there is a ``tackle`` column, a play is judged against others on the same
    tackle, so that a kick isn't blamed for the tackles having run out.

    Parameters
    ----------
    model : EPV or ValueSurface
        A fitted model. To judge a kick, fit it with ``horizon="next_score"``.
    by : str
        The column that names each play's kind. Plays where it is empty are left out,
        and counted in the result's ``attrs["notes"]``.

    Returns
    -------
    DataFrame
        By kind, the columns of `shrunken_means`. ``n`` counts plays.
    """
    plays, added, notes = _labelled(model, by, "Say which holds the kinds with by=.")
    by = find_column(plays, by)
    # A try's worth varies far more than a carry's, so each kind has its own variance.
    kinds = added.groupby(plays[by], observed=True)
    variance = kinds.transform("var")
    is_known = (kinds.transform("size") >= FEWEST_FOR_A_VARIANCE) & kinds.transform(
        varies
    )
    weights = 1 / variance.where(is_known, added.var())
    table = shrunken_means(added, plays[by], matches=plays["match"], weights=weights)
    table.attrs["notes"] = notes
    return table


def _added(model: EPV | ValueSurface) -> pd.Series:
    if isinstance(model, pd.DataFrame):
        raise ValueError("Give a fitted model, as in EPV().fit(plays), not the plays.")
    return model.value_added()


def _labelled(
    model: EPV | ValueSurface, name: Hashable, fix: str
) -> tuple[pd.DataFrame, pd.Series, list[str]]:
    """Return the plays with this label, what they added, and a note of the rest."""
    added, plays = _added(model), model.plays_
    if "tackle" in plays:  # the values ignore the tackle, so they flatter the last
        tackle = pd.factorize(plays["tackle"])[0]
        added -= added.groupby(tackle).transform("mean")
    try:
        has_label = plays[find_column(plays, name)].notna().to_numpy()
    except ValueError as error:
        raise ValueError(f"{error} {fix}") from None
    notes: list[str] = []
    if not has_label.any():
        raise ValueError(f"Column {name!r} is empty, so there is nothing to rate.")
    if count := (~has_label).sum():
        warn_and_note(notes, f"Plays not rated, having no {name!r}: {count:,}.")
    plays, added = plays[has_label], added[has_label]
    return plays.reset_index(drop=True), added.reset_index(drop=True), notes
