"""Find the players, classes, matches and indicators in a club's own table."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import pandas as pd

from rugbylab._core.checks import as_list, holds_numbers, listing, numeric_table
from rugbylab._core.columns import find_column, name_key
from rugbylab.data.roles import (
    column_for,
    column_roles,
    match_labels,
    player_names,
    settled_indicators,
)

FEWEST = 5  # players in each class, and as many matches if they are held out
MOST_CLASSES = 10  # a column of numbers with more values than this is a measure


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
    classes: Sequence[Hashable] | None,
    match: str | None,
    shared_matches: bool,
    indicators: Sequence[str] | None,
    ignore: Sequence[str],
) -> Squad:
    """Check the table, given the settings of `classifiers_report`.

    ``classes`` names two or more of the label's values. None takes them all.
    """
    y = _labels(table[find_column(table, label)], classes)
    who, ignored = [table[find_column(table, player)]], _columns(table, ignore)
    stated = [] if indicators is None else _columns(table, indicators)
    given = dict.fromkeys(stated, "indicator") | dict.fromkeys(ignored, "ignore")
    given |= {who[0].name: "player", y.name: "outcome"}
    if match is not None:
        who.append(table[find_column(table, match)])
        given[who[1].name] = "match"
    roles, notes = column_roles(table[y.notna()], given), list[str]()
    who[0] = player_names(table, who[0].name, notes)

    if match is None and (found := column_for(roles, "match")) is not None:
        matches = match_labels(table[found])
        if shared_matches and matches.groupby(y).nunique().min() >= FEWEST:
            who.append(matches)
            notes.append(f"The column {found!r} was taken to name the match.")
    used = [y.name, *(cells.name for cells in who)]
    if indicators is None:
        is_spare = (roles["role"] != "indicator") & (roles["role"] != "ignore")
        roles.loc[is_spare, "role"] = "ignore"
        ignored = [name for name in ignored if name not in used]
        names = settled_indicators(roles.drop(index=used), ignored, notes)
    else:
        names = [name for name in stated if name not in used + ignored]

    kept = pd.Series(True, y.index)
    outside = "neither class" if y.nunique() == 2 else "none of the classes"
    reasons = {f"an empty {cells.name!r}": cells for cells in who}
    for reason, cells in {f"being in {outside}": y, **reasons}.items():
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
                + " Correct that label, or choose the groups to compare."
                * bool((sizes >= FEWEST).sum() > 1)
            )
    return Squad(X, y[kept], who[0][kept], who[1][kept] if who[1:] else None, notes)


def _columns(table: pd.DataFrame, names: Sequence[str]) -> list[Hashable]:
    return [find_column(table, name) for name in as_list(names)]


def _labels(labels: pd.Series, classes: Sequence[Hashable] | None) -> pd.Series:
    """Match labels to the classes, in any letter case. Other rows become empty."""
    keys, values = labels.astype(object).map(name_key), labels.dropna().unique()
    if holds_numbers(labels) and len(values) > MOST_CLASSES:
        raise ValueError(
            f"The column {labels.name!r} is a measurement, with {len(values)} "
            "different values, and this page compares groups. Name a column of "
            "groups. To relate indicators to a measurement, use "
            "rugbylab.mixed.MixedModel (lesson 11)."
        )
    if classes is None:  # each takes its first spelling
        names = {name_key(v): str(v).strip().removesuffix(".0") for v in values[::-1]}
    else:
        names = {name_key(name): str(name) for name in as_list(classes)}
    is_repeated = classes is not None and len(names) < len(as_list(classes))
    if len(names) < 2 or is_repeated or names.keys() - set(keys):
        gave = "" if classes is None else f" You gave {classes!r}."
        raise ValueError(
            f"Name two classes or more from the column {labels.name!r}, which has "
            f"{listing(values)}.{gave}"
        )
    return keys.map(names)
