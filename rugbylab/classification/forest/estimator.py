"""A random forest that keeps a match's rows together, and says what it relies on."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import (
    Labels,
    Table,
    as_table,
    group_codes,
    require_at_most,
    require_count,
    require_known,
    require_same_rows,
    varies,
)
from rugbylab._core.columns import find_column
from rugbylab._core.parallel import parallel_map
from rugbylab._core.questions import Question
from rugbylab._core.repeats import UNSTATED, Groups, stated_groups
from rugbylab._core.resampling import adjusted_p_values, p_value, spawn_seeds
from rugbylab.classification.forest.shuffles import (
    is_paired,
    shuffle_labels,
    shuffle_results,
)
from rugbylab.classification.forest.steps import (
    Ensemble,
    accuracy_by_trees,
    count_votes,
    grow,
    mean_decrease,
    vote_shares,
)
from rugbylab.classification.multiclass import confusion_matrix, macro_auc, recalls
from rugbylab.selection.inputs import (
    class_codes,
    new_data,
    training_data,
    zero_empty_columns,
)

MOST_COLUMNS = 2_000
MOST_CELLS = 5_000_000
MOST_TREES = 20_000
MOST_VOTES = 20_000_000
MOST_SHUFFLED_TREES = 5_000_000


class Forest(ClassifierMixin, BaseEstimator):
    """Breiman's random forest, for two or more classes.

    Each tree is grown in full on a bootstrap sample, and has one vote. Of two classes,
    a level vote goes to the first training row's, so that their names don't matter. Of
    more, it goes to the one that sorts first, as in scikit-learn. A wholly empty column
    is ignored. Other empty cells are refused.

    Parameters
    ----------
    n_trees : int
        How many trees to grow.
    features_per_split : int, optional
        How many columns, drawn at random, each split may choose from. The default
        is the square root of the number of columns, rounded down.
    importance : bool
        False saves time by not working out ``importance_``.
    n_permutations : int
        How many times to regrow the forest on shuffled labels, for p-values. For
        matches, give `fit` the ``teams`` and ``home`` too.
    random_state : int or None
        The seed of the bags, the splits and the shuffles.
    n_jobs : int, optional
        How many workers share the trees. It does not change the result.

    Attributes
    ----------
    oob_accuracy_ : float
        The accuracy when each row is judged by the trees that did not draw it.
    oob_accuracy_by_trees_ : Series
        The same for the first tree, the first two, and so on.
    oob_ : DataFrame
        For each row: the number of ``trees`` that left it out, their ``share`` of
        votes for the positive class, and whether they were ``correct``. With three or
        more classes, the class that they ``predicted`` takes the place of ``share``.
    oob_shares_ : DataFrame
        Those trees' share of votes for every class. `confusion_matrix`, `recall` and
        `auc` score them.
    features_per_split_ : int
        How many columns each split chose from.
    n_never_out_ : int
        Rows that every tree drew. They are left out of the accuracy and ``oob_``.
    importance_ : DataFrame
        For each column: the mean ``decrease`` in a tree's out-of-bag accuracy when
        it is shuffled, and its ``z``, which grows with the number of trees and is
        not a test. With permutations: ``p_value``, and ``p_adjusted``, which
        allows for the number of columns and is the one to report.
    p_value_ : float or None
        With permutations, how often shuffled labels reach ``oob_accuracy_``.
    notes_ : list of str
        What was left out, and why.
    classes_, positive_class_
        The labels and, if there are two, the second, such as "win". Otherwise None.
    trees_ : list
        Each tree as an array of nodes, which ``pd.DataFrame`` can show. A ``vote``
        numbers the classes from 0, in the order in which they win a level vote.

    Examples
    --------
    >>> X = pd.DataFrame({"kicks": [9, -9, 4, -4, 7, -7], "home": [1, 0, 0, 1, 1, 0]})
    >>> forest = Forest(100).fit(X, ["win", "loss"] * 3, groups=[1, 1, 2, 2, 3, 3])
    >>> forest.importance_["decrease"].idxmax()
    'kicks'
    """

    def __init__(
        self,
        n_trees: int = 500,
        *,
        features_per_split: int | None = None,
        importance: bool = True,
        n_permutations: int = 0,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_trees = n_trees
        self.features_per_split = features_per_split
        self.importance = importance
        self.n_permutations = n_permutations
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Table,
        y: Labels,
        groups: Groups = UNSTATED,
        teams: Labels | None = None,
        home: Labels | None = None,
    ) -> Self:
        """Grow the trees. The rows of a group, such as a match, share a bag.

        ``groups=None`` says that the rows are independent. Until one or the other is
        given, rows that plainly share players or matches are refused.

        ``teams`` names each row's team, and ``home`` is 1 where it played at home and
        otherwise 0. They change only the p-values. Every shuffle then keeps each
        team's wins, and the home sides' wins: a conditional Monte Carlo test (Besag
        and Clifford, 1989) under Bradley and Terry's (1952) model.

        ``X`` has a column of numbers for each feature, and ``y`` is each row's class.
        """
        table, labels = training_data(self, zero_empty_columns(X), y)
        self.classes_, codes = class_codes(labels)
        is_binary = len(self.classes_) == 2
        self.positive_class_ = self.classes_.tolist()[1] if is_binary else None
        units = checked_groups(groups, table, X, y)
        check_size(self.n_trees, self.n_permutations, table.shape)
        self.features_per_split_ = _per_split(self.features_per_split, table.shape[1])
        self._constant = table.columns[~varies(table)]
        # Two are numbered as they first appear, so a level vote ignores their names.
        classes, self._order = pd.factorize(codes, sort=not is_binary)
        values = _as_float32(table)
        shuffle = partial(shuffle_labels, classes, units)
        if teams is not None or home is not None:
            fixtures = units, *_checked_fixtures(teams, home, X, codes, units)
            # Shuffles that all start from one other shuffle make the test exact,
            # however far each of them gets (Besag and Clifford's parallel method).
            start, rng = classes, np.random.default_rng(self.random_state)
            if self.n_permutations:
                start = shuffle_results(classes, *fixtures, rng)
            shuffle = partial(shuffle_results, start, *fixtures)

        settings = self.n_trees, self.features_per_split_, self.importance
        forest = grow(values, classes, units, *settings, self.random_state, self.n_jobs)
        self.trees_ = forest.trees
        self._score_out_of_bag(forest, classes, table.index)
        if self.importance:
            decrease, z = mean_decrease(forest.drops)
            self.importance_ = pd.DataFrame(
                {"decrease": decrease, "z": z}, table.columns
            )
        self.p_value_: float | None = None
        if self.n_permutations:
            self._test(values, units, shuffle)
        return self

    def predict_proba(self, X: Table) -> np.ndarray:
        """Return each row's share of the votes for each of ``classes_``.

        ``X`` has the columns that `fit` saw.
        """
        shares = vote_shares(self._votes(X), len(self.trees_))
        return shares[:, np.argsort(self._order)]

    def predict(self, X: Table) -> np.ndarray:
        """Return the class with most votes.

        ``X`` has the columns that `fit` saw.
        """
        winner = self._votes(X).argmax(axis=1)
        return self.classes_[self._order[winner]]

    def confusion_matrix(self) -> pd.DataFrame:
        """Count the out-of-bag rows by actual class (down) and predicted (across)."""
        check_is_fitted(self)
        return confusion_matrix(self._oob_actual, self._oob_predicted)

    def recall(self) -> pd.Series:
        """Return the share of each class's out-of-bag rows that were named rightly."""
        return recalls(self.confusion_matrix())

    def auc(self) -> float:
        """Return the out-of-bag AUC: the mean of each class's, against the rest."""
        check_is_fitted(self)
        return macro_auc(self._oob_actual, self.oob_shares_)

    def _votes(self, X: Table) -> np.ndarray:
        X = zero_empty_columns(X, getattr(self, "_constant", []))
        values = _as_float32(new_data(self, X))
        return count_votes(self.trees_, values, len(self.classes_))

    def _score_out_of_bag(
        self, forest: Ensemble, y: np.ndarray, rows: pd.Index
    ) -> None:
        counts = pd.RangeIndex(1, self.n_trees + 1, name="trees")
        curve, correct = accuracy_by_trees(forest, y)
        self.oob_accuracy_by_trees_ = pd.Series(curve, counts, name="accuracy")
        self.oob_accuracy_ = float(curve[-1])
        trees = forest.left_out.sum(axis=0)
        is_out, labels = trees > 0, self.classes_[self._order]
        votes = np.transpose(
            [(forest.votes == k).sum(axis=0) for k in range(len(labels))]
        )
        shares = vote_shares(votes, trees)[:, np.argsort(self._order)]
        predicted = labels[votes.argmax(axis=1)]
        verdict = (
            {"share": shares[:, 1]} if len(labels) == 2 else {"predicted": predicted}
        )
        oob = pd.DataFrame({"trees": trees, **verdict, "correct": correct}, rows)
        self.oob_, self.n_never_out_ = oob[is_out], int((~is_out).sum())
        self.oob_shares_ = pd.DataFrame(shares[is_out], self.oob_.index, self.classes_)
        self._oob_actual, self._oob_predicted = labels[y[is_out]], predicted[is_out]
        self.notes_ = []
        if self.n_never_out_:
            self.notes_.append(
                "Rows that were in every tree's bag, which the out-of-bag accuracy "
                f"leaves out: {self.n_never_out_:,}. Use more trees than "
                f"{self.n_trees:,}, such as n_trees={max(500, 2 * self.n_trees)}."
            )

    def _test(self, values: np.ndarray, units: np.ndarray, shuffle: Callable) -> None:
        """Regrow the whole forest on shuffled labels, to see what chance gives."""
        settings = self.n_trees, self.features_per_split_, self.importance

        def by_chance(seed: np.random.SeedSequence) -> np.ndarray:
            rng = np.random.default_rng(seed)
            y = pd.factorize(shuffle(rng), sort=len(self.classes_) > 2)[0]
            forest = grow(values, y, units, *settings, int(rng.integers(2**63)), 1)
            accuracy = accuracy_by_trees(forest, y)[0][-1]
            return np.r_[accuracy, mean_decrease(forest.drops)[0]]

        seeds = spawn_seeds(self.random_state, self.n_permutations)
        null = np.array(parallel_map(by_chance, seeds, self.n_jobs, "Permutations"))
        self.p_value_ = float(p_value(self.oob_accuracy_, null[:, 0]))
        if self.importance:
            decrease = self.importance_["decrease"]
            self.importance_["p_value"] = p_value(decrease, null[:, 1:])
            self.importance_["p_adjusted"] = adjusted_p_values(decrease, null[:, 1:])


def partial_dependence(
    model: ClassifierMixin,
    X: Table,
    feature: Hashable,
    values: Sequence[float] | np.ndarray | None = None,
    positive: Hashable = None,
) -> pd.Series:
    """Return the mean vote for the positive class, with one column set to each value.

    The other columns stay as they are. By default the values are up to 25 of the
    column's own, evenly spread from its smallest to its largest. Of two classes,
    ``positive`` is the second unless it is named. Of more, it must be named.

    ``model`` is a fitted classifier, and ``X`` has the rows to average over.
    ``feature`` names the column to change, and ``values`` lists the values to try.
    """
    check_is_fitted(model)
    classes = model.classes_.tolist()
    if positive is None and len(classes) > 2:
        answers = {str(name): {"positive": name} for name in classes}
        raise Question("Which class's votes should be counted?", answers)
    positive = classes[1] if positive is None else positive
    require_known([positive], classes, "class")
    table = as_table(X)
    feature = find_column(table, feature)
    if values is None:
        seen = np.unique(table[feature].to_numpy(dtype=float))
        even = np.linspace(seen[0], seen[-1], 25)
        values = np.unique(seen[np.searchsorted(seen, even)])
    copies = pd.concat([table] * len(values), ignore_index=True)
    copies[feature] = np.repeat(values, len(table))
    votes = model.predict_proba(copies if table is X else copies.to_numpy())
    means = (
        votes[:, classes.index(positive)].reshape(len(values), len(table)).mean(axis=1)
    )
    share = pd.Series(means, pd.Index(values, name=feature), name="share")
    share.attrs["positive"] = positive
    return share


def check_size(
    n_trees: int, n_permutations: int = 0, shape: tuple[int, int] = (0, 0)
) -> None:
    """Refuse a forest, or a table of that shape, past the limits."""
    require_count(n_trees, "n_trees")
    require_count(n_permutations, "n_permutations", least=0)
    n_rows, n_columns = shape
    regrown = n_trees * n_permutations
    for count, limit, what in [
        (n_columns, MOST_COLUMNS, "columns"),
        (n_rows * n_columns, MOST_CELLS, "cells (rows times columns)"),
        (n_trees, MOST_TREES, "trees"),
        (n_trees * n_rows, MOST_VOTES, "votes (trees times rows)"),
        (regrown, MOST_SHUFFLED_TREES, "trees to regrow (trees times permutations)"),
    ]:
        require_at_most(count, limit, what, "Use fewer.")


def checked_groups(
    groups: Groups, table: pd.DataFrame, X: Table, y: Labels
) -> np.ndarray:
    """Number the groups of a checked table, if they line up with X and y as given."""
    groups = stated_groups(groups, table, np.asarray(y))
    units = group_codes(groups, table.index)
    if isinstance(groups, pd.Series):
        require_same_rows(X=X, y=y, groups=groups)
    if not units.any():
        raise ValueError(
            "groups has only one label, so no row could be left out of a bag. "
            "Give each row's match or player."
        )
    return units


def _checked_fixtures(
    teams: Labels | None,
    home: Labels | None,
    X: Table,
    won: np.ndarray,
    units: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Number the teams and the venues. Where one isn't given, all rows share it."""
    same = np.zeros(len(units), dtype=int)
    if won.max() > 1:
        raise ValueError(
            "teams and home are for wins and losses, but y has three or more classes. "
            "Remove the draws, or leave out teams and home."
        )
    sides = same if teams is None else group_codes(teams, as_table(X).index, "teams")
    at_home = same if home is None else np.asarray(home)
    if at_home.ndim != 1 or not pd.Series(at_home).isin([0, 1]).all():
        raise ValueError(
            "home must be 1 or 0 in every row, as in home=table['venue'] == 'Home'."
        )
    require_same_rows(X=X, teams=teams, home=home)
    is_league = is_paired(units) and (np.bincount(units, won) == 1).all()
    if not is_league and np.bincount(units).max() > 1:
        raise ValueError(
            "With teams or home, groups must be matches: all with a winner's row and "
            "a loser's, or all with one row. Remove draws and half-recorded matches."
        )
    return sides, at_home.astype(int)


def _per_split(given: int | None, n_columns: int) -> int:
    count = int(n_columns**0.5) if given is None else given
    require_count(count, "features_per_split")
    require_at_most(count, n_columns, "features per split", "Use fewer.")
    return count


def _as_float32(table: pd.DataFrame) -> np.ndarray:
    """In single precision, values that differ by rounding error are the same."""
    too_large = table.columns[table.abs().max() > np.finfo(np.float32).max]
    if len(too_large):
        raise ValueError(f"Column {too_large[0]!r} has values too large. Rescale it.")
    return np.array(table, dtype=np.float32, order="C")
