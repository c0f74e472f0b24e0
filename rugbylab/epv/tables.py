"""The plays table: its columns, its checks, and which plays belong together."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab._core.checks import (
    Labels,
    holds_numbers,
    numeric_table,
    refuse_rows,
    require_at_most,
    require_complete,
    require_labels,
    row_name,
)
from rugbylab._core.columns import Columns, standard_columns
from rugbylab._core.source import ask_about_blanks

LENGTH, WIDTH, UNION_WIDTH = 100, 68, 70
SET = ["match", "possession", "team"]  # together, these name one attacking set
NUMBERS = ["x", "y", "reward", "conceded"]
STANDARD = [
    *SET,
    *NUMBERS,
    "zone",
    "date",
    "tackle",
    "half",
    "event",
    "player",
    "action",
]
MOST_PLAYS = 10_000_000
MOST_TOTALS = 30_000_000


def check_table(
    table: pd.DataFrame, required: Sequence[str], columns: Columns = None
) -> pd.DataFrame:
    """Give a plays or events table its standard names, and check the columns needed.

    ``columns`` maps a standard name to yours, as in ``{"match": "Fixture"}``.
    """
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise ValueError("Give a DataFrame with at least one row, one for each play.")
    require_at_most(len(table), MOST_PLAYS, "rows", "Analyse fewer seasons at once.")
    optional = [name for name in STANDARD if name not in required]
    table = standard_columns(table, required, optional, columns)
    for name in ("reward", "conceded"):
        if name in required:  # dropping the empty rows would leave only the scores
            ask_about_blanks(table[[name]])
            require_labels(table[name], repr(name), "Put 0 where nobody scored.")
    require_complete(table[list(required)], "The table")
    for name in NUMBERS:
        if name in required and table[name].dtype != np.int64:
            table[name] = numeric_table(table[[name]])[name]
    return table


def group_numbers(plays: pd.DataFrame, names: Sequence[str]) -> np.ndarray:
    """Give each play a number, shared by those that agree in all these columns."""
    labels = [plays[name] for name in names]
    groups = plays.groupby(labels, sort=False, observed=True, dropna=False)
    return groups.ngroup().to_numpy()


def set_numbers(plays: pd.DataFrame) -> np.ndarray:
    """Give each play the number of its attacking set, from 0.

    A label that comes back after other sets, as when the count restarts at half-time,
    is a new set. That can't be told in a table sorted some other way, such as by
    tackle, where most plays don't follow one of their own set.
    """
    has_halves = "half" in plays and plays["half"].notna().all()
    label = pd.Series(group_numbers(plays, [*SET, "half"] if has_halves else SET))
    period = group_numbers(plays, ["match", "half"] if has_halves else ["match"])
    starts = label != label.groupby(period).shift()
    comes_back = starts[label.duplicated()]
    if not 0 < comes_back.sum() <= len(comes_back) / 2:
        return label.to_numpy()
    return label.groupby([label, starts.groupby(label).cumsum()]).ngroup().to_numpy()


def require_possessions(plays: pd.DataFrame, what: str) -> None:
    """Refuse next-score returns where a method takes each set by itself."""
    if plays.attrs.get("horizon") == "next_score":
        raise ValueError(
            f"{what} takes each set by itself, but sets share a next score. Fit with "
            "horizon='possession'."
        )


def zone_labels(zones: Labels) -> pd.Categorical:
    """Return each play's zone. A layout's unvisited zones stay among the categories."""
    zone = pd.Categorical(zones)
    if zone.isna().any():
        raise ValueError("zones has empty cells. Give every play a zone.")
    return zone


def team_matches(plays: pd.DataFrame) -> tuple[np.ndarray, pd.MultiIndex]:
    """List each team's matches, by date if there is one, and find each play's."""
    of_play = pd.MultiIndex.from_frame(plays[["team", "match"]])
    in_order = of_play
    if "date" in plays:
        in_order = of_play[np.argsort(_match_dates(plays), stable=True)]
    matches = in_order.unique()
    return matches.get_indexer(of_play), matches


def _match_dates(plays: pd.DataFrame) -> np.ndarray:
    """Return the date, or the round number, at which each play's match began."""
    given = plays["date"]
    if holds_numbers(given):
        dates, leeway = numeric_table(given)["date"], 0
    else:
        # Sorting text, or guessing whether 03/04 is March, would scramble a season.
        dates = pd.to_datetime(given, format="ISO8601", errors="coerce", utc=True)
        dates = dates.dt.tz_localize(None)
        leeway = pd.Timedelta(days=1)  # a late kick-off may run past midnight
    fix = "Correct it, or convert the column with pd.to_datetime"
    refuse_rows(given, dates.isna(), f"is not a date such as 2019-02-01. {fix}")
    began = dates.groupby(group_numbers(plays, ["team", "match"])).transform("first")
    if (differs := abs(dates - began) > leeway).any():
        raise ValueError(
            f"Column 'date', {row_name(plays, int(differs.argmax()))}: one match has "
            "two dates. Give each match its own label, in every season."
        )
    return began.to_numpy()


def totals_by_zone(groups: np.ndarray, zones: Labels, amounts: ArrayLike) -> np.ndarray:
    """Add up amounts, by group (rows, numbered from 0) and by zone (columns)."""
    zone = zone_labels(zones)
    n_groups, n_zones = int(groups.max()) + 1, len(zone.categories)
    fix = "Use fewer zones or matches."
    require_at_most(n_groups * n_zones, MOST_TOTALS, "totals by zone", fix)
    totals = np.zeros((n_groups, n_zones))
    np.add.at(totals, (groups, zone.codes), np.asarray(amounts, dtype=float))
    return totals
