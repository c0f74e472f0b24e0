"""Fayyad and Irani's discretisation: cut a column wherever that reveals the class."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rugbylab._core.checks import numeric_table, require_same_rows
from rugbylab.selection.information import MISSING, entropy
from rugbylab.selection.inputs import class_codes

CELLS_AT_ONCE = 20_000  # columns are cut in batches that fit the processor's cache


def information_gain(below: ArrayLike, above: ArrayLike) -> np.ndarray:
    """Return the fall in entropy from a cut, given each side's count of each class.

    Examples
    --------
    >>> round(float(information_gain(below=[4, 1], above=[0, 3])), 3)
    0.549
    """
    below, above = np.asarray(below, float), np.asarray(above, float)
    n_below, n_above = below.sum(axis=0), above.sum(axis=0)
    after = (n_below * entropy(below) + n_above * entropy(above)) / (n_below + n_above)
    return entropy(below + above) - after


def gain_needed(below: ArrayLike, above: ArrayLike, n_tried: ArrayLike) -> np.ndarray:
    """Return the gain that the best of ``n_tried`` cuts must beat to be kept.

    This is the minimum description length rule: a cut must save more bits than
    it takes to write down where it is and which classes lie on each side.

    Examples
    --------
    >>> round(float(gain_needed(below=[4, 1], above=[0, 3], n_tried=7)), 3)
    0.632
    """
    below, above = np.asarray(below), np.asarray(above)
    parts = below + above, below, above
    k, k1, k2 = (np.count_nonzero(part, axis=0) for part in parts)
    H, H1, H2 = (entropy(part) for part in parts)
    bits = np.log2(n_tried) + np.log2(3.0**k - 2) - k * H + k1 * H1 + k2 * H2
    return bits / parts[0].sum(axis=0)


def cut_points(X: Any, y: Any) -> dict[Any, list[float]]:
    """Return each column's cuts, in order. Its empty cells are ignored.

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


def discretise(values: ArrayLike, cuts: ArrayLike) -> np.ndarray:
    """Give each value its bin, from 0. A value on a cut goes below; NaN gives −1.

    Examples
    --------
    >>> discretise([3, 5.5, 8, np.nan], cuts=[5.5]).tolist()
    [0, 0, 1, -1]
    """
    values = np.asarray(values, dtype=float)
    return np.where(np.isnan(values), MISSING, np.searchsorted(np.sort(cuts), values))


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
