"""Deal rows into folds, keeping each player's or match's rows together."""

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    PredefinedSplit,
    StratifiedGroupKFold,
    StratifiedKFold,
)

from rugbylab._core.checks import (
    Labels,
    group_codes,
    require_count,
    require_same_rows,
)
from rugbylab.selection.inputs import class_codes

Split = tuple[np.ndarray, np.ndarray]  # the positions of the training and test rows


def assign_folds(
    y: Labels, groups: Labels | None, n_folds: int = 10, random_state: int | None = 0
) -> np.ndarray:
    """Return the fold, from 0 to ``n_folds - 1``, in which each row is tested.

    The folds are stratified: each has about the same share of each class. All
    the rows of a group go to one fold. ``groups=None`` deals rows one by one.

    Examples
    --------
    >>> assign_folds([0, 0, 0, 1, 1, 1], list("aabccd"), n_folds=2).tolist()
    [1, 1, 0, 0, 0, 1]
    """
    require_count(n_folds, "n_folds", least=2)
    classes, codes = class_codes(y)
    units = group_codes(groups, pd.Series(y).index)
    require_same_rows(y=y, groups=groups)
    # A fold without one of the classes would tilt every training set against
    # the rows that it is tested on.
    fewest, label = min(
        (len(pd.unique(units[codes == code])), str(label))
        for code, label in enumerate(classes)
    )
    if fewest < n_folds:
        fix = f"Use n_folds={fewest} or fewer." if fewest > 1 else "Collect more."
        raise ValueError(
            f"There are more folds ({n_folds}) than "
            f"{'rows' if groups is None else 'groups'} of {label!r} ({fewest}). {fix}"
        )
    by_row = units.max() + 1 == len(units)
    dealer = (StratifiedKFold if by_row else StratifiedGroupKFold)(
        n_folds, shuffle=True, random_state=random_state
    )
    folds = np.empty(len(codes), dtype=int)
    splits = dealer.split(codes, codes, None if by_row else units)
    for fold, (_, test) in enumerate(splits):
        folds[test] = fold
    return folds


def train_test_rows(folds: np.ndarray) -> list[Split]:
    """List each fold's training and test positions, as scikit-learn's ``cv`` takes."""
    return list(PredefinedSplit(folds).split())


def crossed_rows(y: Labels, by_player: np.ndarray, by_match: np.ndarray) -> list[Split]:
    """List training and test positions that share neither a player nor a match.

    Each pair of a fold of players and a fold of matches is tested in turn. The
    rows that are in only one of the two sit that turn out.

    Examples
    --------
    >>> folds = np.array([0, 0, 1, 1] * 2), np.array([0, 1, 0, 1] * 2)
    >>> crossed_rows([0] * 4 + [1] * 4, *folds)[0]
    (array([3, 7]), array([0, 4]))
    """
    y, splits = np.asarray(y), []
    for players, matches in np.unique([by_player, by_match], axis=1).T:
        train = np.flatnonzero((by_player != players) & (by_match != matches))
        test = np.flatnonzero((by_player == players) & (by_match == matches))
        if len(pd.unique(y[train])) < 2:
            raise ValueError(
                "Holding out both players and matches leaves a class with no rows to "
                "learn from. Use more folds, or collect more matches."
            )
        splits.append((train, test))
    return splits
