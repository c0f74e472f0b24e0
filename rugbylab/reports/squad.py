"""Find the players, classes, matches and indicators in a club's own table."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import pandas as pd

from rugbylab._core.checks import as_list, holds_numbers, listing, numeric_table
from rugbylab._core.columns import find_column, name_key

FEWEST = 5  # players in each class, and as many matches if they are held out
SURE = ["date", "match", "fixture", "round", "week", "opponent", "opposition"]
MATCH_NAME = re.compile(
    f"({'|'.join(SURE)}|game|session)"
    r"[\s_.-]*(id|no|number|name|code|date|day|week|#)?\.?",
    re.IGNORECASE,
)


class Squad(NamedTuple):
    """The usable rows, and a note of everything that was left out or assumed."""

    X: pd.DataFrame
    y: pd.Series
    players: pd.Series
    matches: pd.Series | None
    notes: list[str]


def prepare_squad(
    table: pd.DataFrame,
    player: str,
    label: str,
    classes: Sequence[Hashable],
    match: str | None,
    shared_matches: bool,
    indicators: Sequence[str] | None,
    ignore: Sequence[str],
) -> Squad:
    """Check the table, given the settings of `classifiers_report`."""
    y = _two_labels(table[find_column(table, label)], classes)
    who, notes = [table[find_column(table, player)]], []
    if match is not None:
        who.append(table[find_column(table, match)])
    elif shared_matches:
        rest = table.drop(columns=[y.name, who[0].name])
        if (found := _find_matches(rest, who[0], y)) is not None:
            who.append(found)
            notes.append(f"The column {found.name!r} was taken to name the match.")

    others = [y.name, *(cells.name for cells in who), *_columns(table, ignore)]
    if indicators is None:
        names = _measures(table.drop(columns=others), notes)
    else:
        names = [name for name in _columns(table, indicators) if name not in others]

    kept = pd.Series(True, y.index)
    reasons = {f"an empty {cells.name!r}": cells for cells in who}
    for reason, cells in {"being in neither class": y, **reasons}.items():
        if count := (kept & cells.isna()).sum():
            notes.append(f"Rows left out for {reason}: {count:,}.")
        kept &= cells.notna()
    X = numeric_table(table.loc[kept, names].rename(columns=str))
    for cells in who:
        sizes = cells.where(kept).groupby(y).nunique()
        if sizes.min() < FEWEST:
            raise ValueError(
                f"{sizes.idxmin()!r} has {sizes.min()} different {cells.name!r} "
                f"values. A fair test needs at least {FEWEST} in each class."
            )
    return Squad(X, y[kept], who[0][kept], who[1][kept] if who[1:] else None, notes)


def _find_matches(
    table: pd.DataFrame, players: pd.Series, y: pd.Series
) -> pd.Series | None:
    """Return a column that names enough matches to hold some out, or else None."""
    dates = table.select_dtypes(["datetime", "datetimetz"]).columns
    names = [name for name in table if name in dates or _names_a_match(name)]
    for name in sorted(names, key=lambda name: _rank(name, name in dates)):
        cells = table[name].dt.normalize() if name in dates else table[name]
        rows = pd.DataFrame({"match": cells, "player": players, "y": y}).dropna()
        counts = rows.groupby("y")["match"].nunique()
        n_pairs = len(rows.drop_duplicates(["match", "player"]))
        n_players = rows["player"].nunique()
        if (
            len(rows) >= 0.9 * (y.notna() & players.notna()).sum()
            and len(counts) == 2
            and counts.min() >= FEWEST
            # Unlike a date of birth, a match is shared, and a player has several.
            and n_pairs >= 2 * rows["match"].nunique()
            and (n_pairs > n_players or n_players == len(rows))
        ):
            return cells
    return None


def _rank(name: Hashable, is_date: bool) -> int:
    """Put first the columns that are surest to keep a whole match together.

    A date with some other name may be when the row was uploaded. Worse, a "game" may
    be each player's own count, and a "session" may be a half.
    """
    if not (found := MATCH_NAME.fullmatch(str(name).strip())):
        return len(SURE)
    word = found[1].lower()
    return -1 if is_date else SURE.index(word) if word in SURE else len(SURE) + 1


def _names_a_match(name: Hashable) -> bool:
    return bool(MATCH_NAME.fullmatch(str(name).strip()))


def _columns(table: pd.DataFrame, names: Sequence[str]) -> list[Hashable]:
    return [find_column(table, name) for name in as_list(names)]


def _two_labels(labels: pd.Series, classes: Sequence[Hashable]) -> pd.Series:
    """Match labels to the two classes, in any case. Other rows become empty."""
    names, keys = {name_key(name): str(name) for name in classes}, labels.map(name_key)
    if len(classes) != 2 or len(names.keys() & set(keys)) != 2:
        raise ValueError(
            f"Name two classes from the column {labels.name!r}, which has "
            f"{listing(labels.dropna().unique())}. You gave {classes!r}."
        )
    return keys.map(names)


def _measures(table: pd.DataFrame, notes: list[str]) -> list[Hashable]:
    """List the columns of figures, and note the rest."""
    words = [name for name, cells in table.items() if not holds_numbers(cells)]
    rounds = [name for name in table.columns.drop(words) if _names_a_match(name)]
    for kind, names in {"words or dates": words, "match numbers": rounds}.items():
        if names:
            notes.append(f"Columns left out as {kind}: {listing(names, most=50)}.")
    return table.columns.drop(words + rounds).tolist()
