"""Check blocks of columns, and reduce them to one independent row per player."""

from typing import NamedTuple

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
from rugbylab._core.notes import warn_and_note
from rugbylab._core.repeats import UNSTATED, Groups, stated_groups
from rugbylab._core.summary_rows import (
    require_no_summary_labels,
    require_no_summary_rows,
)

FEWEST_ROWS = 3
MOST_ROWS = 100_000
MOST_COLUMNS = 1_000


class Pairs(NamedTuple):
    """Blocks with two rows a match, split into what differs and what is shared."""

    gaps: list[pd.DataFrame]
    """Each row less its match's mean, so that the two rows are opposites."""
    means: list[pd.DataFrame]
    matches: np.ndarray
    """Each row's match, numbered from 0."""


def prepare_blocks(
    blocks: dict[str, Table], groups: Groups, notes: list[str]
) -> list[pd.DataFrame]:
    """Return each block as floats, on one index, without constant or empty columns.

    With ``groups``, each group's rows are replaced by their mean. If they are unstated,
    rows that plainly repeat are refused.
    """
    checked = check_blocks(blocks, None if groups is UNSTATED else groups)
    first, *rest = checked.values()
    # The first of several blocks holds the loads, which a plan may well repeat.
    X, measured = (first, rest) if rest else (first[[]], [first])
    groups = stated_groups(groups, X, pd.concat(measured, axis=1))
    return group_means(checked, groups, notes)


def check_blocks(
    blocks: dict[str, Table], groups: Labels | None
) -> dict[str, pd.DataFrame]:
    """Return each block as floats, on one index. Refuse what can't be analysed."""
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
    return dict(zip(tables, checked, strict=True))


def group_means(
    blocks: dict[str, pd.DataFrame], groups: Labels | None, notes: list[str]
) -> list[pd.DataFrame]:
    """Average each group's rows, and leave out the columns that then don't vary."""
    if groups is not None:
        by = pd.Index(pd.Series(groups))
        blocks = {n: t.groupby(by, sort=False).mean() for n, t in blocks.items()}
    if (count := len(blocks[next(iter(blocks))])) < FEWEST_ROWS:
        raise ValueError(
            f"There are only {count} {'rows' if groups is None else 'groups'}"
            f", and a correlation needs at least {FEWEST_ROWS}. Add more players."
        )
    return [varying_columns(table, name, notes) for name, table in blocks.items()]


def relative_pairs(
    blocks: dict[str, pd.DataFrame], groups: Labels | None, notes: list[str]
) -> Pairs | None:
    """Split two opponents' rows, if averaging them would erase a column. Else, None.

    A margin, a win or a relative figure has the same mean in every match.
    """
    if groups is None:
        return None
    codes = pd.factorize(pd.Series(groups))[0]
    sizes = np.bincount(codes)
    if sizes.max() != 2 or (sizes == 2).sum() < FEWEST_ROWS:
        return None
    is_paired = sizes[codes] == 2
    matches = pd.factorize(codes[is_paired])[0]
    rows = [table[is_paired] for table in blocks.values()]
    means = [table.groupby(matches).transform("mean") for table in rows]
    gaps = [table - mean for table, mean in zip(rows, means, strict=True)]
    if not any(
        (m.std() < 1e-9 * g.std()).any() for m, g in zip(means, gaps, strict=True)
    ):
        return None
    notes.append(
        "Averaging would erase relative figures, so the difference between each "
        "group's two rows was analysed."
    )
    if count := (~is_paired).sum():
        warn_and_note(notes, f"Rows left out for having no opponent's row: {count:,}.")
    gaps = [varying_columns(g, n, notes) for n, g in zip(blocks, gaps, strict=True)]
    return Pairs(
        gaps, [m[g.columns] for m, g in zip(means, gaps, strict=True)], matches
    )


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
