"""Scott et al.'s loop, which shrinks a forest and tunes it by out-of-bag accuracy."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import Labels, Table, require_count, varies
from rugbylab._core.parallel import parallel_map
from rugbylab._core.repeats import UNSTATED, Groups
from rugbylab.classification.forest.estimator import Forest, check_size, checked_groups
from rugbylab.selection import MRMR
from rugbylab.selection.inputs import (
    class_codes,
    new_data,
    training_data,
    zero_empty_columns,
)

TREE_COUNTS = tuple(range(50, 2501, 50))


class TunedForest(ClassifierMixin, BaseEstimator):
    """Choose a forest's features, then its features per split, then its trees.

    Features are added in mRMR's order, and the fewest that come near the highest
    out-of-bag accuracy are kept. At the other two stages the highest wins and, of
    equals, the smallest. Because it made the choices, that accuracy flatters the
    result: judge the model on rows that `fit` never saw.

    Parameters
    ----------
    tree_counts : sequence of int
        The numbers of trees to try at the last stage. One fit scores them all.
    candidate_trees : int
        The trees in each forest tried at the first two stages.
    tolerance : float
        How near is near, in standard errors of the highest accuracy. With 0, one
        lucky row can earn a place for twenty more features.
    most_features : int
        The largest number of features to try.
    random_state, n_jobs
        As for `Forest`.

    Attributes
    ----------
    features_ : list
        The features kept, in mRMR's order.
    forest_ : Forest
        The final model.
    by_features_, by_split_, by_trees_ : Series
        The out-of-bag accuracy of every candidate at each stage.
    selector_ : MRMR
        The fitted selector, which put the features in order.
    classes_ : array
        The classes in y, in sorted order.
    notes_ : list of str
        What was left out, and why.
    """

    def __init__(
        self,
        tree_counts: Sequence[int] = TREE_COUNTS,
        *,
        candidate_trees: int = 200,
        tolerance: float = 1.0,
        most_features: int = 30,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.tree_counts = tree_counts
        self.candidate_trees = candidate_trees
        self.tolerance = tolerance
        self.most_features = most_features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: Labels, groups: Groups = UNSTATED) -> Self:
        """Run the three stages. ``groups`` is as for `Forest`, and reaches each one.

        ``X`` has a column of numbers for each feature, and ``y`` is each row's class.
        """
        table, labels = training_data(self, zero_empty_columns(X), y)
        self.classes_ = class_codes(labels)[0]
        units = checked_groups(groups, table, X, y)
        self._check_settings(table.shape)

        def accuracy(candidate: tuple[int, int | None]) -> float:
            n_features, per_split = candidate
            forest = self._forest(self.candidate_trees, per_split)
            return forest.fit(table[order[:n_features]], labels, units).oob_accuracy_

        def stage(name: str, candidates: list[tuple[int, int | None]]) -> pd.Series:
            scores = parallel_map(accuracy, candidates, self.n_jobs, f"Tuning {name}")
            tried = pd.RangeIndex(1, len(scores) + 1, name=name)
            return pd.Series(scores, tried, name="accuracy")

        n_varying = max(1, int(varies(table).sum()))
        self.selector_ = MRMR(min(self.most_features, n_varying), outcome="classes")
        self.selector_.fit(table, labels)
        order = self.selector_.order_
        sizes = range(1, len(order) + 1)
        self.by_features_ = stage("features", [(size, None) for size in sizes])
        highest = self.by_features_.max()
        error = np.sqrt(highest * (1 - highest) / (units.max() + 1))
        kept = int((self.by_features_ >= highest - self.tolerance * error).idxmax())
        self.features_ = order[:kept]
        self.by_split_ = stage("features per split", [(kept, m) for m in sizes[:kept]])

        # Only the final forest needs importance, which is a third of a tree's time.
        counts = sorted(set(self.tree_counts))
        forest = self._forest(counts[-1], int(self.by_split_.idxmax()))
        forest.set_params(importance=len(counts) == 1, n_jobs=self.n_jobs)
        forest.fit(table[self.features_], labels, units)
        self.by_trees_ = forest.oob_accuracy_by_trees_[counts]
        if len(counts) > 1:
            forest.set_params(n_trees=int(self.by_trees_.idxmax()), importance=True)
            forest.fit(table[self.features_], labels, units)
        self.forest_, self.notes_ = forest, self.selector_.notes_ + forest.notes_
        return self

    def predict(self, X: Table) -> np.ndarray:
        """Return the class with most votes. X has all the columns that `fit` saw."""
        table = self._kept(X)
        return self.forest_.predict(table)

    def predict_proba(self, X: Table) -> np.ndarray:
        """Return each row's share of the votes for each of ``classes_``.

        ``X`` has the columns that `fit` saw.
        """
        table = self._kept(X)
        return self.forest_.predict_proba(table)

    def _kept(self, X: Table) -> pd.DataFrame:
        check_is_fitted(self)
        X = zero_empty_columns(X, self.selector_.left_out_)
        return new_data(self, X)[self.features_]

    def _forest(self, n_trees: int, per_split: int | None = None) -> Forest:
        return Forest(
            n_trees,
            features_per_split=per_split,
            importance=False,
            random_state=self.random_state,
            n_jobs=1,
        )

    def _check_settings(self, shape: tuple[int, int]) -> None:
        require_count(self.candidate_trees, "candidate_trees")
        require_count(self.most_features, "most_features")
        if not 0 <= self.tolerance < np.inf:
            raise ValueError(f"tolerance must be 0 or more, not {self.tolerance}.")
        if np.ndim(self.tree_counts) != 1 or not len(self.tree_counts):
            raise ValueError("tree_counts must be a list, such as [250, 500].")
        for count in self.tree_counts:
            require_count(count, "Each of tree_counts")
        check_size(max(*self.tree_counts, self.candidate_trees), shape=shape)
