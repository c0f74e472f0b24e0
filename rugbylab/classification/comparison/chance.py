"""Do the features beat chance? Ojala and Garriga's (2010) permutation test."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rugbylab._core.checks import varies
from rugbylab._core.resampling import p_value

N_PERMUTATIONS = 999


class Rows(NamedTuple):
    """The features, the classes as 0 and 1, and any players and matches, numbered."""

    X: pd.DataFrame
    y: np.ndarray
    players: np.ndarray | None
    matches: np.ndarray | None

    def take(self, rows: np.ndarray) -> "Rows":
        """Return the rows at these positions."""
        who, when = (None if way is None else way[rows] for way in self[2:])
        return Rows(self.X.iloc[rows], self.y[rows], who, when)


def against_chance(
    rows: Rows, n_folds: int, random_state: int | None, notes: list[str]
) -> float:
    """Run `permutation_test` where the design allows it, and note where it doesn't."""
    if rows.matches is not None and pd.Index(rows.matches).is_unique:
        rows = rows._replace(matches=None)
    usable = rows.take(np.flatnonzero(_is_exchangeable(rows)))
    if len(usable.y) <= len(rows.y) / 2 or not varies(usable.y):
        notes.append(
            "There is no permutation test, which needs named players who keep to one "
            "class, in matches that have both. Use rugbylab.mixed.differences."
        )
        return np.nan
    if left_out := len(rows.y) - len(usable.y):
        notes.append(
            "Rows left out of the permutation test, because their player has both "
            f"classes or their match only one: {left_out:,}."
        )
    return permutation_test(usable, n_folds, random_state)


def permutation_test(rows: Rows, n_folds: int, random_state: int | None) -> float:
    """Return how often shuffling the classes among players scores as well as y does.

    Each player has one class. The score is `nearest_centroid_score`, on
    z-scores. Given matches, those are taken from each row's gap to its match's mean,
    so that it doesn't matter who played in which.
    """
    X, y, players, matches = rows
    players = np.arange(len(y)) if players is None else players
    rng = np.random.default_rng(random_state)
    _, firsts, players = np.unique(players, return_index=True, return_inverse=True)
    shuffles = rng.permuted(np.tile(y[firsts] == 1, (N_PERMUTATIONS, 1)), axis=1)
    labellings = np.vstack([y == 1, shuffles[:, players]])
    # These folds ignore the classes, so they favour no labelling over another.
    folds = rng.permutation(len(firsts))[players] % min(n_folds, len(firsts))
    means = X.mean() if matches is None else X.groupby(matches).transform("mean")
    gaps = (X - means).loc[:, varies(X)]
    z = (gaps / gaps.std()).fillna(0).to_numpy()
    scores = nearest_centroid_score(z, labellings, folds)
    return float(p_value(scores[0], scores[1:]))


def nearest_centroid_score(
    X: np.ndarray, labellings: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """Return a cross-validated balanced accuracy for each row of True and False.

    The classifier names the class whose training mean is the nearer. Means are all
    that it learns, so a thousand labellings cost a few matrix products.
    """
    said = np.empty_like(labellings)
    for fold in np.unique(folds):
        test = folds == fold
        seen = labellings[:, ~test]
        yes, no = (
            rows @ X[~test] / rows.sum(axis=1, keepdims=True).clip(1)
            for rows in (seen, ~seen)
        )
        midway = (yes**2 - no**2).sum(axis=1, keepdims=True) / 2
        said[:, test] = (yes - no) @ X[test].T > midway
    tpr, tnr = said.mean(1, where=labellings), (~said).mean(1, where=~labellings)
    return (tpr + tnr) / 2


def _is_exchangeable(rows: Rows) -> np.ndarray:
    """Mark the rows of players who have one class, in matches that have both."""
    classes = pd.Series(rows.y)
    if rows.players is None:
        return np.full(len(classes), rows.matches is None)
    usable = classes.groupby(rows.players).transform("nunique") == 1
    if rows.matches is not None:
        usable &= classes.where(usable).groupby(rows.matches).transform("nunique") == 2
    return usable.to_numpy()
