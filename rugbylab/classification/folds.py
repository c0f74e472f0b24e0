"""Deal rows into folds, keeping each player's or match's rows together."""

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    PredefinedSplit,
    StratifiedGroupKFold,
    StratifiedKFold,
)
from sklearn.utils import check_random_state

from rugbylab._core.checks import (
    Labels,
    group_labels,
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
    the rows of a group go to one fold, which depends on the group's name and not
    on where its rows are. ``groups=None`` deals rows one by one, by position.

    ``y`` is each row's class, and ``random_state`` is the seed of the dealing.

    Examples
    --------
    >>> assign_folds([0, 0, 0, 1, 1, 1], list("aabccd"), n_folds=2).tolist()
    [1, 1, 0, 0, 0, 1]
    """
    require_count(n_folds, "n_folds", least=2)
    classes, codes = class_codes(y)
    units = sorted_codes(groups, pd.Series(y).index)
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
    folds = np.empty(len(codes), dtype=int)
    order = np.argsort(units, kind="stable")
    if units.max() + 1 == len(units):
        dealer = StratifiedKFold(n_folds, shuffle=True, random_state=random_state)
        splits = dealer.split(order, codes[order])
    else:
        # Shuffled here, because scikit-learn 1.6's shuffle=True undoes the strata.
        shuffled = check_random_state(random_state).permutation(units.max() + 1)
        renamed = np.argsort(shuffled)[units[order]]
        splits = StratifiedGroupKFold(n_folds).split(order, codes[order], renamed)
    for fold, (_, test) in enumerate(splits):
        folds[order[test]] = fold
    return folds


def sorted_codes(
    groups: Labels | None, index: pd.Index, name: str = "groups"
) -> np.ndarray:
    """Number the groups in the order of their names. With None, each row is one."""
    if groups is None:
        return np.arange(len(index))
    labels = group_labels(groups, index, name)
    if labels.dtype.kind == "O":  # names, numbers and dates may be mixed
        labels = labels.astype(str)
    return pd.factorize(labels, sort=True)[0]


def standard_order(X: pd.DataFrame, *labels: np.ndarray) -> np.ndarray:
    """Return the rows' positions, sorted by each of the labels and then by X.

    The sum of a row's ranks comes first, so units and column order hardly matter.
    """
    by_figures = [*X.to_numpy().T, X.rank().sum(axis=1).to_numpy()]
    return np.lexsort([*by_figures, *labels[::-1]])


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
    n_classes = len(pd.unique(y))
    for players, matches in np.unique([by_player, by_match], axis=1).T:
        train = np.flatnonzero((by_player != players) & (by_match != matches))
        test = np.flatnonzero((by_player == players) & (by_match == matches))
        if len(pd.unique(y[train])) < n_classes:
            raise ValueError(
                "Holding out both players and matches leaves a class with no rows to "
                "learn from. Use more folds, or collect more matches."
            )
        splits.append((train, test))
    return splits
