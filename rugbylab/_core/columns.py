"""Find a standard table's columns, whatever the user's file calls them."""

import difflib
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence

import pandas as pd

from rugbylab._core.checks import listing, require_pandas
from rugbylab._core.source import follow_renames

Columns = Mapping[str, Hashable] | None  # a standard name, then the user's own

SPACING = re.compile(r"[\s_]+")


def name_key(name: Hashable) -> str:
    """Reduce a column's name, or a label, to what counts when two are compared.

    Examples
    --------
    >>> name_key(" Heart  Rate"), name_key(2.0)
    ('heart_rate', '2')
    """
    return SPACING.sub("_", str(name).strip().casefold().removesuffix(".0"))


def find_column(table: Iterable[Hashable], name: Hashable) -> Hashable:
    """Return the table's own spelling of a name. Case and spacing don't matter.

    Examples
    --------
    >>> find_column(pd.DataFrame(columns=["Heart Rate"]), "heart_rate")
    'Heart Rate'
    """
    require_pandas(table)
    names = table.columns.tolist() if isinstance(table, pd.DataFrame) else list(table)
    found = _spellings(names, name)
    if len(found) > 1:
        raise ValueError(
            f"{listing(found)} could each be the column {name!r}. Rename all but one."
        )
    if not found:
        known = {name_key(column): column for column in names}
        nearest = difflib.get_close_matches(name_key(name), known, n=3, cutoff=0)
        raise ValueError(
            f"There is no column {name!r}. The nearest names in the table are "
            f"{listing(known[key] for key in nearest)}."
        )
    return found[0]


def standard_columns(
    table: pd.DataFrame,
    required: Sequence[str],
    optional: Sequence[str] = (),
    columns: Columns = None,
) -> pd.DataFrame:
    """Return the table with its standard columns under their standard names.

    ``columns`` maps a standard name to yours, as in ``{"match": "Fixture ID"}``.
    Other columns keep their names.

    Examples
    --------
    >>> sheet = pd.DataFrame(columns=["Fixture", "TEAM", "Carries"])
    >>> list(standard_columns(sheet, ["match", "team"], columns={"match": "fixture"}))
    ['match', 'team', 'Carries']
    """
    require_pandas(table)
    columns, standard = columns or {}, [*required, *optional]
    require_standard(columns, standard)
    renames = {find_column(table, theirs): name for name, theirs in columns.items()}
    if len(renames) < len(columns):
        raise ValueError("columns= gives one column two jobs. Name a column only once.")
    others = [name for name in table.columns.tolist() if name not in renames]
    for name in standard:
        if name not in columns and (name in required or _spellings(others, name)):
            try:
                renames[find_column(others, name)] = name
            except ValueError as error:
                raise ValueError(f"{error} {say_which(name)}") from None
    # A column that loses its standard name to another is kept, under a new one.
    displaced = {name: f"{name} (original)" for name in columns if name in others}
    table = table.rename(columns=displaced | renames)
    follow_renames(table, displaced | renames)
    return table


def require_standard(columns: Iterable[str], standard: Sequence[str]) -> None:
    """Refuse a ``columns=`` that has anything but standard names on its left."""
    if unknown := [name for name in columns if name not in standard]:
        raise ValueError(
            f"In columns=, {listing(unknown)} is not one of {listing(standard, 20)}. "
            "Put the standard name first and your name second."
        )


def say_which(name: str) -> str:
    """The fix for a standard column that can't be found."""
    return f"Say which it is with columns={{{name!r}: 'your name'}}."


def _spellings(names: list[Hashable], name: Hashable) -> list[Hashable]:
    """An exact match wins over ones that differ in case or spacing."""
    exact, key = [column for column in names if column == name], name_key(name)
    return exact or [column for column in names if name_key(column) == key]
