"""Catch rows that are plainly not independent, when nobody has said what repeats."""

import re
from enum import Enum
from typing import TypeAlias

import numpy as np
import pandas as pd

from rugbylab._core.checks import Labels, Table, as_table
from rugbylab._core.columns import name_key
from rugbylab._core.runs import starts_run

UNIT_NAME = re.compile(
    r"(player|athlete|match|fixture|game)_?(id|name|no|number|code)?|name"
)
FEWEST_VALUES = 6  # with fewer, a column may be a class, a rating or a design's levels


class Unstated(Enum):
    """The default of ``groups``. Unlike None, it doesn't vouch for the rows."""

    UNSTATED = "unstated"

    def __repr__(self) -> str:
        return "UNSTATED"


UNSTATED = Unstated.UNSTATED
Groups: TypeAlias = Labels | Unstated | None


def stated_groups(groups: Groups, X: Table, y: Table) -> Labels | None:
    """Return the groups as given. If none were, refuse rows that plainly have some."""
    if groups is not UNSTATED:
        return groups
    tables = as_table(X), as_table(y, "y")
    if sign := _recurring_label(*tables) or _mirrored(*tables) or _copied(tables[1]):
        raise ValueError(
            f"{sign}, so the rows are not independent. Give each row's player or "
            "match, as in groups=table['player']. If they really are independent, "
            "say so with groups=None."
        )
    return None


def _recurring_label(*tables: pd.DataFrame) -> str | None:
    for table in tables:
        levels = map(table.index.get_level_values, range(table.index.nlevels))
        columns = (
            cells
            for name, cells in table.items()
            if UNIT_NAME.fullmatch(name_key(name))
        )
        for labels in [*levels, *columns]:
            are_names = labels.name is None and labels.dtype.kind == "O"
            is_unit = are_names or UNIT_NAME.fullmatch(name_key(labels.name))
            if is_unit and 2 < labels.nunique() <= 0.8 * len(labels):
                return f"The same {labels.name or 'row'} labels come up again and again"
    return None


def _mirrored(X: pd.DataFrame, y: pd.DataFrame) -> str | None:
    """Relative figures give a match two rows, each the negative of the other."""
    if len(X) != len(y):
        return None
    values = np.hstack([t.select_dtypes("number").to_numpy(float) for t in (X, y)])
    ordered = np.sort(values, axis=0)
    n_values = (np.diff(ordered, axis=0) > 0).sum(axis=0) + 1
    values = values[
        :, (ordered == -ordered[::-1]).all(axis=0) & (n_values >= FEWEST_VALUES)
    ]
    if values.shape[1] < 2 or sorted(values.tolist()) != sorted((-values).tolist()):
        return None
    return (
        "Each row has another that mirrors it exactly, as a team's does its opponent's"
    )


def _copied(outcomes: pd.DataFrame) -> str | None:
    """One test of each player, copied down their block or into every week's."""
    for name, cells in outcomes.select_dtypes("number").items():
        is_sorted = cells.is_monotonic_increasing or cells.is_monotonic_decreasing
        if cells.nunique() < FEWEST_VALUES or (is_sorted and (cells % 1 == 0).all()):
            continue  # they may be classes
        values, lengths = cells.to_numpy(), np.bincount(starts_run(cells).cumsum())[1:]
        in_blocks = np.mean(lengths > 1) >= 0.9 and not (is_sorted and np.ptp(lengths))
        periods = np.flatnonzero(values[1 : len(values) // 2 + 1] == values[0])[:50] + 1
        in_cycles = any((values[p:] == values[:-p]).all() for p in periods)
        if in_blocks or (in_cycles and not (np.diff(values[: periods[0]]) == 1).all()):
            return f"The figures of {name!r} are copied from row to row"
    return None
