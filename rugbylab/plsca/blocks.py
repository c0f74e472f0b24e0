"""Check blocks of columns, and reduce them to one independent row per player."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    Labels,
    Table,
    as_table,
    group_labels,
    listing,
    numeric_table,
    require_at_most,
    require_complete,
    require_same_rows,
    varying_columns,
)
from rugbylab._core.summary_rows import (
    require_no_summary_labels,
    require_no_summary_rows,
)

FEWEST_ROWS = 3
MOST_ROWS = 100_000
MOST_COLUMNS = 1_000


def prepare_blocks(
    blocks: dict[str, Table], groups: Labels | None, notes: list[str]
) -> list[pd.DataFrame]:
    """Return each block as floats, on one index, without constant or empty columns.

    With ``groups``, each group's rows are replaced by their mean.
    """
    tables = {name: as_table(block, name) for name, block in blocks.items()}
    for name, table in tables.items():
        require_at_most(len(table), MOST_ROWS, "rows", "Total them by week first.")
        require_at_most(
            table.shape[1], MOST_COLUMNS, f"columns in {name}", "Use fewer."
        )
    index = _shared_index(blocks, tables)
    checked = [numeric_table(t.set_axis(index), name) for name, t in tables.items()]
    require_no_summary_rows(pd.concat(checked, axis=1))
    for name, table in zip(tables, checked, strict=True):
        if np.isnan(table.to_numpy()).any():
            require_complete(table.dropna(axis=1, how="all"), name)

    if groups is not None:
        labels = group_labels(groups, index)
        require_same_rows(**blocks, groups=groups)
        require_no_summary_labels(labels)
        by = pd.Index(labels)
        checked = [table.groupby(by, sort=False).mean() for table in checked]
    if len(checked[0]) < FEWEST_ROWS:
        raise ValueError(
            f"There are only {len(checked[0])} {'rows' if groups is None else 'groups'}"
            f", and a correlation needs at least {FEWEST_ROWS}. Add more players."
        )
    return [
        varying_columns(t, name, notes) for name, t in zip(tables, checked, strict=True)
    ]


def size_classes(groups: Labels) -> np.ndarray:
    """Class each group by its rows: 0 for over half the most, 1 for over a quarter...

    A mean of few rows is noisy in every column at once. Treated like the others, such
    players would look like a link between the columns.

    Examples
    --------
    >>> size_classes(["A"] * 6 + ["B"] * 4 + ["C"] * 3 + ["D"]).tolist()
    [0, 0, 1, 2]
    """
    rows = np.bincount(pd.factorize(pd.Series(groups))[0])
    return np.log2(rows.max() / rows).astype(int)


def is_uneven(groups: Labels | None) -> bool:
    """Say whether any group has half as many rows as another, or fewer."""
    return groups is not None and bool(size_classes(groups).any())


def only_column(block: pd.DataFrame, name: str) -> pd.Series:
    """Return a block's one column. Refuse a block with more."""
    if block.shape[1] > 1:
        raise ValueError(
            f"{name} must be one column, and it has {listing(block.columns)}. "
            "Choose one, or use their mean."
        )
    return block.iloc[:, 0]


def _shared_index(
    blocks: dict[str, Table], tables: dict[str, pd.DataFrame]
) -> pd.Index:
    """An array has no row labels of its own, so it takes those of a pandas block."""
    labelled = {
        name: block
        for name, block in blocks.items()
        if isinstance(block, pd.DataFrame | pd.Series)
    }
    require_same_rows(**{name: range(len(table)) for name, table in tables.items()})
    require_same_rows(**labelled)
    return next(iter((labelled or tables).values())).index
