"""Checks on a table as it enters a method. Each error names the cause and the fix."""

from collections.abc import Collection, Hashable, Iterable, Sized
from numbers import Integral
from typing import TypeAlias, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab._core.notes import warn_and_note
from rugbylab._core.source import (
    ask_about_blanks,
    ask_about_copy,
    ask_about_words,
    file_row,
    settled,
    source_of,
)

Table: TypeAlias = (
    pd.DataFrame | pd.Series | ArrayLike
)  # rows by columns, or one column
Labels: TypeAlias = pd.Series | ArrayLike  # one for each row, such as its player
TRUTHS = {"True": "1", "False": "0"}
Name = TypeVar("Name", bound=Hashable)


def listing(names: Iterable[object], most: int = 8) -> str:
    """Quote some names for a message, without flooding it.

    Examples
    --------
    >>> listing(["TD", "PL", "SZ4"], most=2)
    "'TD', 'PL' and 1 more"
    """
    quoted = [repr(str(name).removesuffix(" 00:00:00")) for name in names]
    more = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more


def row_name(table: pd.DataFrame | pd.Series, position: int) -> str:
    """Name a row by its label or, if it has none, as a spreadsheet numbers it."""
    label = table.index[position]
    if table.index.name is None and pd.api.types.is_integer(label):
        return f"row {file_row(table, label)}"
    return f"{table.index.name or 'row'} {str(label)!r}"


def as_list(names: str | Iterable[Name]) -> list[str | Name]:
    """Take one name as a list of one, not as a list of its letters."""
    return [names] if isinstance(names, str) else list(names)


def refuse_rows(
    column: pd.Series, is_bad: pd.Series | np.ndarray, problem: str
) -> None:
    """Refuse a column that has a bad cell. Quote the first, and say where it is."""
    if is_bad.any():
        first = int(np.argmax(is_bad))
        cell = column.iloc[first]
        found = "an empty cell" if pd.isna(cell) else repr(str(cell))
        where = f"Column {column.name!r}, {row_name(column, first)}"
        raise ValueError(f"{where}: {found} {problem}.")


def require_known(
    names: Iterable[object], known: Collection[object], what: str
) -> None:
    """Refuse a name or a setting that isn't among the choices, and list them."""
    if unknown := [name for name in names if name not in known]:
        raise ValueError(
            f"There is no {what} {listing(unknown)}. Choose from {listing(known, 30)}."
        )


def require_at_most(count: int, limit: int, what: str, fix: str) -> None:
    """Refuse an input that is past a stated limit, before any work is done."""
    if count > limit:
        raise ValueError(f"There are {count:,} {what}; the limit is {limit:,}. {fix}")


def require_count(value: object, name: str, least: int = 1) -> None:
    """Refuse a setting that should be a whole number, and isn't or is too small."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(
            f"{name} must be a whole number of at least {least}, not {value!r}."
        )


def require_same_rows(**inputs: object) -> None:
    """Refuse inputs that differ in length or, among pandas objects, in index.

    Inputs that are None are passed over.
    """
    given = {name: value for name, value in inputs.items() if isinstance(value, Sized)}
    if len({len(value) for value in given.values()}) > 1:
        sizes = ", ".join(f"{name} has {len(value)}" for name, value in given.items())
        raise ValueError(
            f"The numbers of rows differ: {sizes}. Take them all from one table."
        )
    indexes = [
        (name, value.index)
        for name, value in given.items()
        if isinstance(value, pd.DataFrame | pd.Series)
    ]
    for name, index in indexes[1:]:
        first_name, first = indexes[0]
        if not index.equals(first):
            raise ValueError(
                f"{first_name} and {name} have different indexes, so their rows may "
                "not belong together. Take both from one table, after any sorting "
                "or filtering."
            )


def require_pandas(table: object) -> None:
    """Refuse another library's table, such as polars', whose names would be lost."""
    if hasattr(type(table), "to_pandas"):
        library = type(table).__module__.partition(".")[0]
        raise ValueError(
            f"This is a {library} table, and rugbylab takes pandas tables. Convert it "
            "first, with table.to_pandas()."
        )


def as_table(values: Table, name: str = "X") -> pd.DataFrame:
    """Wrap a Series, array or list as a DataFrame. Unnamed columns become x0, x1..."""
    if isinstance(values, pd.DataFrame):
        return values
    require_pandas(values)
    table = values.to_frame() if isinstance(values, pd.Series) else pd.DataFrame(values)
    unnamed = list(table.columns) == list(range(table.shape[1]))
    return table.add_prefix(name.lower()) if unnamed else table


def numeric_table(values: Table, name: str = "X") -> pd.DataFrame:
    """Return a table of floats. Refuse text, dates, infinity and repeated names.

    Empty cells stay, as NaN. The caller's table is not changed.

    Examples
    --------
    >>> numeric_table(pd.DataFrame({"tackles": [12, "DNP"]}))
    Traceback (most recent call last):
    ValueError: Column 'tackles', row 3: 'DNP' is not a number.
    Type a number there, empty the cell, or leave this column out.
    """
    table = as_table(values, name)
    if table.empty:
        raise ValueError(f"{name} is empty: its shape is {table.shape}.")
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()].unique()
        raise ValueError(
            f"{name} has more than one column called {listing(repeated)}. "
            "Give each column its own name."
        )
    ask_about_words(table)
    ask_about_blanks(table)
    ask_about_copy(table)
    # Booleans, integers and floats need no look.
    if odd := [n for n, kind in enumerate(table.dtypes) if kind.kind not in "biuf"]:
        table = table.copy(deep=False)
        for position in odd:
            table.isetitem(position, _as_numbers(table.iloc[:, position]))
    numbers = np.asfortranarray(table.to_numpy(dtype=float, copy=True))
    if np.isinf(numbers).any():
        row, position = np.argwhere(np.isinf(numbers))[0]
        raise ValueError(
            f"Column {table.columns[position]!r}, {row_name(table, row)}: the value is "
            "infinity. Look for a division by zero, then correct or empty the cell."
        )
    checked = pd.DataFrame(numbers, table.index, table.columns, copy=False)
    checked.attrs = settled(table)
    return checked


def _as_numbers(cells: pd.Series) -> pd.Series:
    numbers = _numbers_or_nan(cells)
    fix = "Type a number there, empty the cell, or leave this column out"
    refuse_rows(cells, numbers.isna() & cells.notna(), f"is not a number.\n{fix}")
    return numbers


def _numbers_or_nan(cells: pd.Series) -> pd.Series:
    # Going through text stops a date from passing as a count of nanoseconds.
    text = [TRUTHS.get(cell, cell) for cell in map(str, cells.tolist())]
    return pd.Series(pd.to_numeric(text, errors="coerce"), cells.index, name=cells.name)


def holds_numbers(cells: pd.Series) -> bool:
    """Say whether a column is of numbers: half or more of its different values are.

    So figures with a stray "DNP" count, and `numeric_table` then names that cell.

    Examples
    --------
    >>> [holds_numbers(pd.Series(c)) for c in ([3, 5, "DNP"], ["Prop", "Wing", 8])]
    [True, False]
    """
    if cells.dtype.kind in "biuf" or cells.name in source_of(cells).get("words", {}):
        return True
    numbers = _numbers_or_nan(pd.Series(pd.factorize(cells)[1]))
    return bool(2 * numbers.count() >= len(numbers))


def varies(values: ArrayLike) -> np.ndarray:
    """Say whether each column has two different numbers. Empty cells are passed over.

    Examples
    --------
    >>> varies([[1, 0.3, np.nan], [2, 0.1 + 0.2, 5]]).tolist()
    [True, False, False]
    """
    numbers = np.asarray(values, dtype=float)
    low, high = (end.reduce(numbers, initial=np.nan) for end in (np.fmin, np.fmax))
    # A spread this small beside the values themselves is rounding error.
    return high - low > 1e-12 * np.maximum(abs(low), abs(high))


def require_complete(table: pd.DataFrame, name: str = "X") -> None:
    """Refuse empty cells, with their count in each column."""
    if (is_empty := table.isna()).to_numpy().any():
        ask_about_blanks(table)
        empty = is_empty.sum()
        counts = ", ".join(f"{n} in {key!r}" for key, n in empty[empty > 0].items())
        first = row_name(table, int(is_empty.any(axis=1).argmax()))
        raise ValueError(
            f"{name} has empty cells: {counts}. The first is in {first}. Fill them "
            "in, or remove those rows from the whole table with dropna(), and report "
            "how many you removed."
        )


def varying_columns(table: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    """Leave out columns that are constant or empty, and name them in a note."""
    is_kept = varies(table)
    if not is_kept.any():
        raise ValueError(
            f"Nothing in {name} varies from row to row ({listing(table.columns)}), so "
            "there is nothing to relate. Choose other columns."
        )
    if not is_kept.all():
        names = listing(table.columns[~is_kept], most=50)
        warn_and_note(
            notes, f"Left out of {name} for being constant or empty: {names}."
        )
    return table.iloc[:, is_kept]


def group_labels(groups: Labels, index: pd.Index, name: str = "groups") -> pd.Series:
    """Return one label for each row, such as its player. Refuse a missing label."""
    column = {"matches": "match", "teams": "team", "y": "level"}.get(name, "player")
    require_pandas(groups)
    example = f"as in {name}=table[{column!r}]"
    if np.ndim(groups) != 1:
        raise ValueError(f"{name} must hold one label for each row, {example}.")
    require_same_rows(X=index, **{name: groups})
    labels = pd.Series(groups).set_axis(index)
    labels.attrs = settled(groups)
    require_labels(labels, name, f"Label every row, {example}.")
    return labels


def group_codes(
    groups: Labels | None, index: pd.Index, name: str = "groups"
) -> np.ndarray:
    """Number the groups 0, 1, 2... With ``groups=None``, each row is its own."""
    if groups is None:
        return np.arange(len(index))
    return pd.factorize(group_labels(groups, index, name))[0]


def require_labels(labels: pd.Series, name: str, fix: str) -> None:
    """Refuse a column of labels that has empty cells."""
    if (is_empty := labels.isna()).any():
        raise ValueError(
            f"{name} has {is_empty.sum()} empty cells (NaN), the first in "
            f"{row_name(labels, int(is_empty.argmax()))}. {fix}"
        )
