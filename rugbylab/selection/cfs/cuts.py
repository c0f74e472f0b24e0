"""Fayyad and Irani's discretisation: cut a column wherever that reveals the class."""

from collections.abc import Hashable

import numpy as np

from rugbylab._core.checks import Labels, Table, numeric_table, require_same_rows
from rugbylab.selection.cfs.steps import gain_needed, information_gain
from rugbylab.selection.inputs import class_codes

CELLS_AT_ONCE = 20_000  # columns are cut in batches that fit the processor's cache


def cut_points(X: Table, y: Labels) -> dict[Hashable, list[float]]:
    """Return each column's cuts, in order. Its empty cells are ignored.

    ``X`` has a column of numbers for each feature, and ``y`` is each row's class.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"load": [1, 2, 3, 4, 7, 8, 9], "luck": [1, 2] * 3 + [1]})
    >>> cut_points(table, y=[0, 0, 0, 0, 1, 1, 1])
    {'load': [5.5], 'luck': []}
    """
    codes = class_codes(y)[1]
    table = numeric_table(X)
    require_same_rows(X=X, y=y)
    columns = np.ascontiguousarray(table.to_numpy().T)
    step = max(1, CELLS_AT_ONCE // len(table))
    batches = (columns[start : start + step] for start in range(0, len(columns), step))
    cuts = [found for batch in batches for found in _cut_repeatedly(batch, codes)]
    return dict(zip(table.columns.tolist(), cuts, strict=True))


def _cut_repeatedly(columns: np.ndarray, codes: np.ndarray) -> list[list[float]]:
    """Cut each column in two, then each piece in two, until no cut is worth it."""
    order = columns.argsort(axis=1)
    values, classes = np.take_along_axis(columns, order, axis=1), codes[order]
    cuts: list[list[float]] = [[] for _ in columns]
    # A piece is a sorted column with NaN in place of the values outside it.
    pieces, owners = values, np.arange(len(columns))
    while len(pieces):
        which, where = _best_cuts(pieces, classes[owners], codes.max() + 1)
        pieces, owners = pieces[which], owners[which]
        for owner, cut in zip(owners, where.tolist(), strict=True):
            cuts[owner].append(cut)
        is_below = pieces <= where[:, None]
        sides = np.where(is_below, pieces, np.nan), np.where(is_below, np.nan, pieces)
        pieces, owners = np.vstack(sides), np.tile(owners, 2)
    return [sorted(found) for found in cuts]


def _best_cuts(
    pieces: np.ndarray, classes: np.ndarray, n_classes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Say which pieces are worth cutting, and where."""
    is_class = (classes == np.arange(n_classes)[:, None, None]) & ~np.isnan(pieces)
    so_far = is_class.cumsum(axis=2, dtype="int32")  # classes by pieces by rows
    can_cut = np.zeros(pieces.shape, dtype=bool)
    can_cut[:, :-1] = pieces[:, :-1] < pieces[:, 1:]  # between different values
    n_tried = can_cut.sum(axis=1)
    # The best cut never divides a run of one class (Fayyad and Irani's theorem).
    same_class = classes[:, 1:-2] == classes[:, 2:-1]
    can_cut[:, 1:-2] &= ~(same_class & can_cut[:, :-3] & can_cut[:, 2:-1])
    below = so_far.reshape(n_classes, -1).compress(can_cut.ravel(), axis=1)
    above = so_far[:, :, -1].repeat(can_cut.sum(axis=1), axis=1) - below
    gains = np.zeros(pieces.shape)
    gains[can_cut] = information_gain(below, above).round(12)  # so that ties tie

    which = np.flatnonzero(gains.max(axis=1) > 0)
    row = gains[which].argmax(axis=1)  # the lowest cut wins a tie
    below = so_far[:, which, row]
    needed = gain_needed(below, so_far[:, which, -1] - below, n_tried[which])
    is_worth_it = gains[which, row] > needed
    which, row = which[is_worth_it], row[is_worth_it]
    lower, upper = pieces[which, row], pieces[which, row + 1]
    # Halfway between two neighbouring floats can round up to the larger.
    middle = lower / 2 + upper / 2
    return which, np.where(middle < upper, middle, lower)
