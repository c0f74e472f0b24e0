"""Do the features beat chance? Ojala and Garriga's (2010) permutation test."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rugbylab._core.checks import varies
from rugbylab._core.resampling import p_value

N_PERMUTATIONS = 999
TEST = (
    "Ojala and Garriga's (2010) permutation test of a nearest-centroid classifier, "
    "with whole players shuffled"
)


class Rows(NamedTuple):
    """The features, and the classes and any players and matches, numbered from 0."""

    X: pd.DataFrame
    y: np.ndarray
    players: np.ndarray | None
    matches: np.ndarray | None

    def take(self, rows: np.ndarray) -> "Rows":
        """Return the rows at these positions."""
        who, when = (None if way is None else way[rows] for way in self[2:])
        return Rows(self.X.iloc[rows], self.y[rows], who, when)


def against_chance(
    rows: Rows,
    teammates: bool,
    n_folds: int,
    random_state: int | None,
    notes: list[str],
) -> float:
    """Run `permutation_test` where the design allows it, and note where it doesn't."""
    if rows.matches is not None and pd.Index(rows.matches).is_unique:
        rows = rows._replace(matches=None)
    usable = rows.take(np.flatnonzero(_is_exchangeable(rows)))
    if len(usable.y) <= len(rows.y) / 2 or not varies(usable.y):
        notes.append(
            "There is no permutation test, which needs named players who keep to one "
            "class, in matches that have several. Use rugbylab.mixed.differences."
        )
        return np.nan
    # Round 3 may be one match for the seniors and another for the academy. Shuffling
    # players would then credit the classes with those matches' conditions.
    if rows.matches is not None and not teammates:
        notes.append(
            "There is no permutation test, because one label in matches may cover a "
            "separate match or side for each class. Use rugbylab.mixed.differences or, "
            "if the classes played side by side in one team, say teammates=True."
        )
        return np.nan
    if left_out := len(rows.y) - len(usable.y):
        notes.append(
            "Rows left out of the permutation test, because their player has several "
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
    y = y.astype(np.int8)
    shuffles = rng.permuted(np.tile(y[firsts], (N_PERMUTATIONS, 1)), axis=1)
    labellings = np.vstack([y, shuffles[:, players]])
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
    """Return a cross-validated balanced accuracy for each row of class numbers.

    The classifier names the class whose training mean is the nearest. Means are all
    that it learns, so a thousand labellings cost a few matrix products.
    """
    classes, said = np.unique(labellings[0]), np.empty_like(labellings)
    for fold in np.unique(folds):
        test = folds == fold
        first, *others = (
            rows @ X[~test] / rows.sum(axis=1, keepdims=True).clip(1)
            for rows in (labellings[:, ~test] == k for k in classes)
        )
        # How much nearer is each class's mean than the first's? (Half, in squares.)
        nearer = [np.zeros((len(labellings), test.sum()))] + [
            (mean - first) @ X[test].T - (mean**2 - first**2).sum(1, keepdims=True) / 2
            for mean in others
        ]
        said[:, test] = classes[np.argmax(nearer, axis=0)]
    return np.mean([(said == k).mean(1, where=labellings == k) for k in classes], 0)


def _is_exchangeable(rows: Rows) -> np.ndarray:
    """Mark the rows of players who have one class, in matches that have several."""
    classes = pd.Series(rows.y)
    if rows.players is None:
        return np.full(len(classes), rows.matches is None)
    usable = classes.groupby(rows.players).transform("nunique") == 1
    if rows.matches is not None:
        usable &= classes.where(usable).groupby(rows.matches).transform("nunique") > 1
    return usable.to_numpy()
