"""Compare classifiers, on all the features and on selected ones, on the same folds."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.metrics import roc_auc_score
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import (
    Labels,
    Table,
    as_table,
    group_codes,
    group_labels,
    listing,
    numeric_table,
    require_at_most,
    require_known,
    require_same_rows,
    varies,
    varying_columns,
)
from rugbylab._core.notes import warn_and_note
from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import t_value
from rugbylab._core.summary_rows import require_no_summary_labels
from rugbylab.classification.comparison.classifiers import six_classifiers
from rugbylab.classification.comparison.one_fold import CrossValidation
from rugbylab.classification.folds import (
    Split,
    assign_folds,
    crossed_rows,
    train_test_rows,
)
from rugbylab.classification.steps import (
    CROSS_VALIDATION_INFLATION,
    Confusion,
    accuracy_interval,
    balanced_accuracy,
    confusion,
    kappa,
    mean_by_group,
    rates,
)
from rugbylab.selection import CFS
from rugbylab.selection.inputs import two_classes

Model = tuple[str, str]  # a classifier's name, then "all" or "selected"

MOST_ROWS = 20_000
MOST_COLUMNS = 2_000
MOST_CELLS = 10_000_000


def compare(
    X: Table,
    y: Labels,
    *,
    groups: Labels | None,
    matches: Labels | None = None,
    classifiers: Mapping[str, BaseEstimator] | None = None,
    selector: BaseEstimator | str | None = "cfs",
    n_folds: int = 10,
    protocol: str = "fair",
    positive: Hashable = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Cross-validate six classifiers, with and without CFS, and return their scores.

    ``groups`` is each row's player, or None to say that rows are independent. Give
    each row's match in ``matches`` whenever teammates share matches. Without it, the
    scores are for new players in the *same* matches, and beating the baseline may
    show only that those matches differed. The table's corner says what was held out.

    This is short for the ``results_`` of a `Comparison`, which explains the settings
    and also keeps the out-of-fold predictions.
    """
    comparison = Comparison(
        classifiers,
        selector=selector,
        n_folds=n_folds,
        protocol=protocol,
        positive=positive,
        random_state=random_state,
        n_jobs=n_jobs,
    )
    return comparison.fit(X, y, groups=groups, matches=matches).results_


class Comparison(BaseEstimator):
    """Cross-validate classifiers of two classes, keeping every prediction.

    Selection, scaling and the filling of empty cells (with the column's mean) all
    happen inside each training fold. Constant and empty columns are left out, with
    a warning. A fold in which nothing is selected predicts the commoner class.

    Parameters
    ----------
    classifiers : dict, optional
        scikit-learn classifiers by name. The default is `six_classifiers`.
    selector : "cfs", a scikit-learn selector, or None
        None tries all the features only.
    n_folds : int
        How many folds.
    protocol : "fair" or "paper"
        "paper" selects on all the rows first, then deals folds by row, as Adeyemo
        et al. describe. Its scores flatter, and its intervals don't allow for that.
    positive : label, optional
        The positive class. The default is the one that sorts last.
    random_state : int or None
        The seed of the folds, and of any estimator that has none of its own.
    n_jobs : int, optional
        How many workers share the folds. It does not change the result.

    Attributes
    ----------
    results_ : DataFrame
        By classifier and features: ``accuracy`` with its 95% interval (``lower``,
        ``upper``); the commoner class's share (``baseline``); ``tpr``, ``fpr``,
        ``tnr``, ``fnr``, ``kappa`` and ``auc``; whether it could be the best
        (``contender``); the mean ``n_features``; and ``seconds`` over all folds.
    predictions_, scores_ : DataFrame
        Each row's out-of-fold class, and its `class_scores`, from each model.
    actual_, folds_ : Series
        Each row's true class, and the fold that tested it.
    chosen_, frequency_ : DataFrame, Series
        Whether each fold chose each feature, and the share of folds that did.
    held_out_ : str
        What was new to the model in each test, and so what the scores are for.
    negative_, positive_
        The two classes.
    left_out_, n_empty_cells_
        The constant or empty columns, and how many other cells were filled.
    notes_ : list of str
        What was left out or looks wrong.
    """

    def __init__(
        self,
        classifiers: Mapping[str, BaseEstimator] | None = None,
        *,
        selector: BaseEstimator | str | None = "cfs",
        n_folds: int = 10,
        protocol: str = "fair",
        positive: Hashable = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.classifiers = classifiers
        self.selector = selector
        self.n_folds = n_folds
        self.protocol = protocol
        self.positive = positive
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Table,
        y: Labels,
        *,
        groups: Labels | None,
        matches: Labels | None = None,
    ) -> Self:
        """Test every model on every row, from the fold that left that row out.

        Teammates share a match's conditions as well as their class. Give each row's
        match in ``matches``, and every row is tested by a model that has met neither
        its player nor its match. That takes up to ``n_folds`` squared fits.
        """
        classifiers, selector = self._estimators()
        classes, codes = two_classes(y, self.positive)
        self.negative_, self.positive_ = classes.tolist()
        table = self._checked_table(X, y, codes, groups)
        self.actual_ = pd.Series(classes[codes], table.index, name="actual")
        self.groups_ = None if groups is None else group_codes(groups, table.index)
        self.matches_ = None
        if matches is not None:
            self.matches_ = group_codes(matches, table.index, "matches")
            require_same_rows(X=X, matches=matches)

        is_fair = self.protocol == "fair"
        self.held_out_ = _held_out(groups, matches) if is_fair else "rows only"
        known = [way for way in (self.groups_, self.matches_) if way is not None]
        units: list[np.ndarray | None] = [*known] if is_fair and known else [None]
        splits = self._splits(units)
        self.folds_ = pd.Series(0, table.index, name="fold")
        for fold, (_, test) in enumerate(splits):
            self.folds_.iloc[test] = fold
        validation = CrossValidation(
            table, codes, units[0], classifiers, selector, self.random_state
        )
        chosen_first = None if is_fair else validation.select(np.arange(len(table)))
        work = partial(validation.run, chosen=chosen_first)
        tested, chosen = zip(
            *parallel_map(work, splits, self.n_jobs, "Folds"), strict=True
        )

        self.chosen_ = pd.DataFrame(chosen, columns=table.columns).rename_axis("fold")
        frequency = self.chosen_.mean().rename("frequency")
        self.frequency_ = frequency.sort_values(ascending=False, kind="stable")
        self._collect(tested, classes)
        return self

    def confusion(self, model: Model) -> Confusion:
        """Return the four counts of a model, such as ``("Naive Bayes", "all")``."""
        return confusion(self.actual_, self._predictions_of(model), self.positive_)

    def difference(self, first: Model, second: Model, level: float = 0.95) -> pd.Series:
        """Return the first's accuracy minus the second's, with an interval.

        It suits one comparison that was planned. To ask which model is best, read
        ``contender``, which allows for there being many.
        """
        gaps = self._is_right(first) - self._is_right(second)
        gap, variance, n_groups = mean_by_group(gaps, self.groups_, self.matches_)
        error = np.sqrt(CROSS_VALIDATION_INFLATION * variance)
        margin = t_value(n_groups, level) * error
        limits = {"lower": max(gap - margin, -1), "upper": min(gap + margin, 1)}
        return pd.Series({"difference": gap, **limits})

    def balanced_accuracy(self, model: Model, level: float = 0.95) -> pd.Series:
        """Return the mean of the two classes' accuracies, with an interval."""
        right, actual = self._is_right(model), self.actual_.to_numpy()
        found = balanced_accuracy(right, actual, self.groups_, level, self.matches_)
        return pd.Series(found, ["balanced_accuracy", "lower", "upper"])

    def _splits(self, units: list[np.ndarray | None]) -> list[Split]:
        """Deal the players or the matches into folds, or both."""
        y = self.actual_.to_numpy()
        folds = [assign_folds(y, way, self.n_folds, self.random_state) for way in units]
        return crossed_rows(y, *folds) if len(folds) == 2 else train_test_rows(*folds)

    def _estimators(self) -> tuple[Mapping[str, BaseEstimator], BaseEstimator | None]:
        require_known([self.protocol], ["fair", "paper"], "protocol")
        selector = CFS() if self.selector == "cfs" else self.selector
        if not (selector is None or hasattr(selector, "get_support")):
            raise ValueError(
                "selector must be 'cfs', None or a scikit-learn selector such as "
                f"SelectKBest(k=5), not {selector!r}."
            )
        if self.classifiers is None:
            return six_classifiers(self.random_state), selector
        if not (isinstance(self.classifiers, Mapping) and self.classifiers):
            raise ValueError(
                "classifiers must be a dict of names and classifiers, such as "
                "{'Tree': DecisionTreeClassifier()}."
            )
        return self.classifiers, selector

    def _checked_table(
        self, X: Table, y: Labels, codes: np.ndarray, groups: Labels | None
    ) -> pd.DataFrame:
        given = as_table(X)
        require_at_most(len(given), MOST_ROWS, "rows", "Use a sample of the players.")
        require_at_most(given.shape[1], MOST_COLUMNS, "columns", "Leave some out.")
        require_at_most(given.size, MOST_CELLS, "cells", "Leave some columns out.")
        if groups is not None:
            require_no_summary_labels(group_labels(groups, given.index))
        require_same_rows(X=X, y=y, groups=groups)
        self.notes_: list[str] = []
        table = varying_columns(numeric_table(given), "X", self.notes_)
        self.left_out_ = given.columns.drop(table.columns).tolist()
        self.n_empty_cells_ = int(table.isna().sum().sum())
        if copies := copies_of_label(table, codes):
            warn_and_note(
                self.notes_,
                f"{listing(copies)} in X matches y in every row. If it is the label "
                "under another name, leave it out.",
            )
        return table

    def _collect(self, tested: tuple[dict, ...], classes: np.ndarray) -> None:
        """Put the folds' answers back in the order of the rows, and score them."""
        index = self.actual_.index
        models = pd.MultiIndex.from_tuples(tested[0], names=["classifier", "features"])
        predicted = np.empty((len(index), len(models)), dtype=int)
        scores, seconds = np.empty(predicted.shape), np.zeros(len(models))
        for fold, answers in enumerate(tested):
            rows = self.folds_.to_numpy() == fold
            for i, answer in enumerate(answers.values()):
                predicted[rows, i], scores[rows, i] = answer.predicted, answer.score
                seconds[i] += answer.seconds
        self.predictions_ = pd.DataFrame(classes[predicted], index, models)
        self.scores_ = pd.DataFrame(scores, index, models)

        results = pd.DataFrame([self._score(model) for model in models], models)
        results.insert(10, "contender", self._contenders(results["accuracy"]))
        results.columns.name = f"positive: {self.positive_}; held out: {self.held_out_}"
        self.results_ = results.assign(seconds=seconds)

    def _score(self, model: Model) -> dict[str, float]:
        counts, is_positive = self.confusion(model), self.actual_ == self.positive_
        shares = rates(counts)
        right = self._is_right(model)
        lower, upper = accuracy_interval(right, self.groups_, matches=self.matches_)
        used = self.chosen_ if model[1] == "selected" else self.chosen_ | True
        return {
            "accuracy": shares.pop("accuracy"),
            "lower": lower,
            "upper": upper,
            "baseline": max(is_positive.mean(), 1 - is_positive.mean()),
            **shares,
            "kappa": kappa(counts),
            "auc": roc_auc_score(is_positive, self.scores_[model]),
            "n_features": used.sum(axis=1).mean(),
        }

    def _contenders(self, accuracy: pd.Series) -> list[bool]:
        """Mark the models that aren't clearly behind the top scorer.

        The true best could lose by luck to any of its rivals, so the 5% chance of
        ruling it out is split among them (one tail each, hence 0.1).
        """
        top, level = accuracy.idxmax(), 1 - 0.1 / max(1, len(accuracy) - 1)
        return [self.difference(top, m, level)["lower"] <= 0 for m in accuracy.index]

    def _predictions_of(self, model: Model) -> pd.Series:
        check_is_fitted(self)
        if model not in self.predictions_.columns.tolist():
            raise ValueError(
                f"There is no model {model!r}. Name a classifier and its features, "
                f"such as {self.predictions_.columns[0]!r}."
            )
        return self.predictions_[model]

    def _is_right(self, model: Model) -> np.ndarray:
        return (self._predictions_of(model) == self.actual_).to_numpy(dtype=int)


def copies_of_label(table: pd.DataFrame, y: Labels) -> list[Hashable]:
    """List the columns that have one value for one class, and one for the other."""
    values, codes = table.to_numpy(), pd.factorize(pd.Series(y))[0]
    examples = values[np.unique(codes, return_index=True)[1]]
    return table.columns[
        (values == examples[codes]).all(axis=0) & varies(values)
    ].tolist()


def _held_out(groups: Labels | None, matches: Labels | None) -> str:
    """Name what the folds keep apart, by the user's own names for the columns."""
    names = [
        str(getattr(labels, "name", None) or name)
        for name, labels in {"groups": groups, "matches": matches}.items()
        if labels is not None
    ] or ["rows"]
    return " and ".join(names) if len(names) == 2 else f"{names[0]} only"
