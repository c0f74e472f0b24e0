"""Train and test on one fold, learning everything from its training rows alone."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import check_cv
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from rugbylab._core.checks import Table, varies
from rugbylab._core.notes import quiet_notes
from rugbylab.classification.folds import Split, assign_folds, train_test_rows


class Answers(NamedTuple):
    """One model's answers for a fold's test rows, and the time that it took."""

    predicted: np.ndarray
    scores: np.ndarray  # a column for each class
    seconds: float


def class_scores(model: BaseEstimator, X: Table, n_classes: int) -> np.ndarray:
    """Return how strongly a fitted model favours each class, from 0 to 1.

    An SVM has no probabilities, so its distances from the boundaries are squeezed
    into that range. They serve only to put the rows in order, for the AUC.
    """
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)
    if not hasattr(model, "decision_function"):
        return np.eye(n_classes)[model.predict(X).astype(int)]
    distances = model.decision_function(X)
    if n_classes == 2:
        return expit(np.c_[-distances, distances])
    return softmax(distances, axis=1)


@dataclass(frozen=True)
class CrossValidation:
    """The data, with its classes numbered from 0, and what to try on each fold."""

    X: pd.DataFrame
    y: np.ndarray
    groups: np.ndarray | None
    classifiers: Mapping[str, BaseEstimator]
    selector: BaseEstimator | None
    random_state: int | None

    def run(
        self, split: Split, chosen: np.ndarray | None = None
    ) -> tuple[dict[tuple[str, str], Answers], np.ndarray]:
        """Test every classifier. Unless ``chosen`` is given, select once for all."""
        train, test = split
        values, usable = self._filled(train)
        feature_sets = {"all": values[:, usable]}
        if chosen is None:
            chosen = self.select(train)
        if self.selector is not None:
            feature_sets["selected"] = values[:, chosen & usable]
        return {
            (name, features): self._test(classifier, columns, train, test)
            for name, classifier in self.classifiers.items()
            for features, columns in feature_sets.items()
        }, chosen

    def select(self, train: np.ndarray) -> np.ndarray:
        """Mark the columns that the selector chooses from these rows."""
        values, usable = self._filled(train)
        chosen = usable.copy()
        if self.selector is not None and usable.any():
            if get_tags(self.selector).input_tags.allow_nan:
                values = self.X.to_numpy()
            names = self.X.columns.astype(str)  # scikit-learn refuses mixed kinds
            table = pd.DataFrame(values[train][:, usable], columns=names[usable])
            with quiet_notes():  # the result counts the folds that chose nothing
                chosen[usable] = self._fit(self.selector, table, train).get_support()
        return chosen

    def _filled(self, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fill empty cells with the training means, and mark the columns that vary."""
        values = self.X.to_numpy()
        seen = values[train]
        means = np.nansum(seen, axis=0) / np.isfinite(seen).sum(axis=0).clip(1)
        return np.where(np.isnan(values), means, values), varies(seen)

    def _test(
        self,
        classifier: BaseEstimator,
        values: np.ndarray,
        train: np.ndarray,
        test: np.ndarray,
    ) -> Answers:
        if not values.shape[1]:  # with nothing to go on, guess the commonest class
            sizes = np.bincount(self.y[train])
            level = np.full((len(test), len(sizes)), 1 / len(sizes))
            return Answers(np.full(len(test), sizes.argmax()), level, 0.0)
        start = time.perf_counter()
        model = self._fit(classifier, values[train], train)
        answers = (
            model.predict(values[test]),
            class_scores(model, values[test], self.y.max() + 1),
        )
        return Answers(*answers, time.perf_counter() - start)

    def _fit(
        self, estimator: BaseEstimator, X: Table, train: np.ndarray
    ) -> BaseEstimator:
        """Fit a seeded copy, whose own inner folds keep groups together too."""
        model, y = clone(estimator), self.y[train]
        groups = None if self.groups is None else self.groups[train]
        for path, value in model.get_params().items():
            setting = path.rpartition("__")[2]
            if setting == "random_state" and value is None:
                model.set_params(**{path: self.random_state})
            elif setting == "decision_function_shape":  # a score a class, not a pair
                model.set_params(**{path: "ovr"})
            elif setting == "cv" and groups is not None:
                n_folds = check_cv(value).get_n_splits(X, y, groups)
                folds = assign_folds(y, groups, n_folds, self.random_state)
                model.set_params(**{path: train_test_rows(folds)})
        extra = {"groups": groups} if has_fit_parameter(model, "groups") else {}
        return model.fit(X, y, **extra)
