"""Give a table of matches its standard columns, and choose its indicators."""

from collections.abc import Hashable, Sequence

import pandas as pd

from rugbylab._core.checks import as_list, holds_numbers, listing, refuse_rows, row_name
from rugbylab._core.columns import (
    Columns,
    find_column,
    name_key,
    say_which,
    standard_columns,
)
from rugbylab.data import headings
from rugbylab.data.roles import column_for, column_roles, settled_indicators

LABELS = ["season", "match", "team", "result"]
ROLES = {name: name for name in LABELS} | {"result": "outcome", "home": "venue"}


def choose_columns(
    table: pd.DataFrame,
    indicators: Sequence[Hashable] | None,
    ignore: Sequence[Hashable],
    columns: Columns,
    notes: list[str],
) -> tuple[pd.DataFrame, list[Hashable], Hashable | None]:
    """Return the table with standard labels, its indicators and its venue's column."""
    if isinstance(indicators, str):
        raise ValueError(f"indicators must be a list, as in [{indicators!r}].")
    stated, ignored = _columns(table, indicators or []), _columns(table, ignore)
    optional = [*LABELS, *{"home"}.intersection(columns or {})]
    standard_columns(table, [], optional, columns)  # refuses a mistake in columns=
    own = {name: find_column(table, theirs) for name, theirs in (columns or {}).items()}
    for name in LABELS:
        spelt = [n for n in table if name_key(n) == name and n not in own.values()]
        if name not in own and set(spelt) - set(ignored):
            own[name] = find_column(spelt, name)

    # A venue that is listed among the indicators is still the venue.
    given = {
        n: "indicator" for n in stated if not headings.is_called(n, headings.VENUE)
    }
    given |= dict.fromkeys(ignored, "ignore") | {own[n]: ROLES[n] for n in own}
    roles = column_roles(table, given)
    for name in LABELS:
        if name not in own and (found := column_for(roles, ROLES[name])) is not None:
            own[name] = found
            notes.append(f"The column {found!r} was taken to hold the {name}.")
    if "result" not in own or roles.loc[own["result"], "doubt"]:  # any other words
        raise ValueError(
            "There is no column 'result'. Add one that says win, loss or draw for each "
            f"match, unless it has another name. {say_which('result')}"
        )
    figures = table[roles.index[roles["role"] == "indicator"]]
    table = table[_is_played(table[own["result"]], figures, notes)]
    checked_results(table[own["result"]])
    venue = column_for(roles, "venue")
    if venue is None:
        named = [n for n in table if headings.is_called(n, headings.VENUE)]
        if named := [name for name in named if name not in ignored]:
            notes.append(
                f"The venue is not allowed for: {listing(named)} doesn't say home or "
                "away."
            )
    elif holds_numbers(table[venue]):  # the forest may use it like any other figure
        roles.loc[venue, "role"] = "indicator"

    if indicators is None:
        names = settled_indicators(roles, ignored, notes)
    else:
        names = [name for name in stated if name not in ignored]
    own = {name: own[name] for name in LABELS if name in own}
    if taken := [name for name in names if name in own.values()]:
        raise ValueError(f"{listing(taken)} labels the rows, so it isn't an indicator.")
    others = dict.fromkeys([*names, *([] if venue is None else [venue])])
    return (
        standard_columns(table[[*own.values(), *others]], [], LABELS, own),
        names,
        venue,
    )


def checked_results(cells: pd.Series) -> pd.Series:
    """Return win, loss or draw for each row, and refuse anything else."""
    results = headings.results(cells)
    fix = "Type win, loss or draw, or remove the row if it isn't a match played"
    refuse_rows(cells, results.isna(), f"is not a result. {fix}")
    return results


def _is_played(cells: pd.Series, figures: pd.DataFrame, notes: list[str]) -> pd.Series:
    """A fixture that is postponed, or still to come, has no result and no figures."""
    has_figures = (figures.notna() & (figures != 0)).any(axis=1)
    is_played = headings.results(cells).notna() | has_figures
    if count := (~is_played).sum():
        notes.append(
            f"Rows left out for having no result and no figures: {count}, starting "
            f"with {row_name(cells, int(is_played.argmin()))}."
        )
    return is_played


def _columns(table: pd.DataFrame, names: Sequence[Hashable]) -> list[Hashable]:
    """Find each column. An indicator that is kept for and against has two."""
    pairs = headings.for_and_against(table)
    both = {n: pair for name, pair in pairs.items() for n in (name, *pair)}
    found = [find_column(dict.fromkeys([*table, *both]), n) for n in as_list(names)]
    return list(dict.fromkeys(n for name in found for n in both.get(name, [name])))


def at_home(venues: pd.Series, notes: list[str]) -> pd.Series:
    """Return 1 for each row that was at home, and 0 for the rest."""
    is_home = headings.read_as(venues, headings.AT_HOME)
    if unread := is_home.isna().sum():
        notes.append(
            f"Rows taken as not at home, since {venues.name!r} doesn't say: {unread}."
        )
    return is_home.fillna(0).astype(int).rename(str(venues.name))
