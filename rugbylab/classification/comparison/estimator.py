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
    group_labels,
    listing,
    numeric_table,
    require_at_most,
    require_count,
    require_known,
    require_same_rows,
    varies,
    varying_columns,
)
from rugbylab._core.notes import warn_and_note
from rugbylab._core.parallel import parallel_map
from rugbylab._core.repeats import UNSTATED, Groups
from rugbylab._core.resampling import spawn_seeds, t_value
from rugbylab._core.summary_rows import require_no_summary_labels
from rugbylab.classification.comparison.chance import Rows, against_chance
from rugbylab.classification.comparison.classifiers import six_classifiers
from rugbylab.classification.comparison.one_fold import CrossValidation
from rugbylab.classification.folds import (
    Split,
    assign_folds,
    crossed_rows,
    sorted_codes,
    standard_order,
    train_test_rows,
)
from rugbylab.classification.steps import (
    Confusion,
    confusion,
    effective_rows,
    kappa,
    mean_by_group,
    overlap_factor,
    rates,
    wilson_interval,
)
from rugbylab.selection import CFS
from rugbylab.selection.inputs import two_classes

Model = tuple[str, str]  # a classifier's name, then "all" or "selected"

MOST_ROWS = 20_000
MOST_COLUMNS = 2_000
MOST_CELLS = 10_000_000
FEW_GROUPS = 50  # with fewer, the luck of one dealing moves a score by several points
INTERVALS = (
    "a clustered jackknife variance{}, Nadeau and Bengio's (2003) correction for "
    "overlapping training sets and, for an accuracy, Wilson's (1927) limits"
)
TWO_WAY = " (by player and match; Cameron, Gelbach and Miller, 2011)"
TEST = (
    "Ojala and Garriga's (2010) permutation test of a nearest-centroid classifier, "
    "with whole players shuffled"
)


def compare(
    X: Table,
    y: Labels,
    *,
    groups: Labels | None,
    matches: Groups = UNSTATED,
    classifiers: Mapping[str, BaseEstimator] | None = None,
    selector: BaseEstimator | str | None = "cfs",
    n_folds: int = 10,
    n_repeats: int | None = None,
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

    Once ``matches`` is stated (None says that no rows share one), the corner and
    ``attrs["p_value"]`` also say whether the features beat chance.

    This is short for the ``results_`` of a `Comparison`, which explains the settings
    and also keeps the out-of-fold predictions.
    """
    comparison = Comparison(
        classifiers,
        selector=selector,
        n_folds=n_folds,
        n_repeats=n_repeats,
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
    a warning. A fold in which nothing is selected predicts the commoner class. The
    order of the rows changes nothing. Intervals take the jackknife's variance by
    group, with Nadeau and Bengio's (2003) correction, `overlap_factor`.

    Parameters
    ----------
    classifiers : dict, optional
        scikit-learn classifiers by name. The default is `six_classifiers`.
    selector : "cfs", a scikit-learn selector, or None
        None tries all the features only.
    n_folds : int
        How many folds.
    n_repeats : int, optional
        How many times they are dealt. The default is 3 with fewer than 50 groups,
        and otherwise 1. It is also 1 for the paper's protocol, and where both
        players and matches are held out, which takes many fits already.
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
        Scores are averaged over the dealings. ``attrs["method"]`` says what to cite.
    p_value_ : float
        Whether the features beat chance, by Ojala and Garriga's (2010) permutation
        test. It is one test, of a nearest-centroid classifier on all the features,
        whichever models are compared. It is NaN until ``matches`` is stated, and
        where the classes played separate matches or change within players: there,
        use `rugbylab.mixed.differences`.
    interval_method_ : str
        How the intervals were made, as a phrase for a methods section.
    n_repeats_ : int
        How many times the folds were dealt.
    predictions_, scores_ : DataFrame
        Each row's out-of-fold class, and its `class_scores`, from each model, in
        the first dealing.
    actual_, folds_ : Series
        Each row's true class, and the fold that tested it in that dealing.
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
        n_repeats: int | None = None,
        protocol: str = "fair",
        positive: Hashable = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.classifiers = classifiers
        self.selector = selector
        self.n_folds = n_folds
        self.n_repeats = n_repeats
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
        matches: Groups = UNSTATED,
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
        is_stated, is_fair = matches is not UNSTATED, self.protocol == "fair"
        matches = None if matches is UNSTATED else matches
        self.groups_ = None if groups is None else sorted_codes(groups, table.index)
        self.matches_ = None
        if matches is not None:
            self.matches_ = sorted_codes(matches, table.index, "matches")
            require_same_rows(X=X, matches=matches)

        self.held_out_ = _held_out(groups, matches) if is_fair else "rows only"
        known = [way for way in (self.groups_, self.matches_) if way is not None]
        units: list[np.ndarray | None] = [*known] if is_fair and known else [None]
        order = standard_order(table, *known, sorted_codes(self.actual_, table.index))
        dealings = [self._deal(units, order, seed) for seed in self._seeds(units)]
        self.n_repeats_ = len(dealings)
        validation = CrossValidation(
            table, codes, units[0], classifiers, selector, self.random_state
        )
        work = partial(
            validation.run, chosen=None if is_fair else validation.select(order)
        )
        splits = [split for dealing in dealings for split in dealing]
        tested, chosen = zip(
            *parallel_map(work, splits, self.n_jobs, "Folds"), strict=True
        )

        self.chosen_ = pd.DataFrame(chosen, columns=table.columns).rename_axis("fold")
        frequency = self.chosen_.mean().rename("frequency")
        self.frequency_ = frequency.sort_values(ascending=False, kind="stable")
        self.p_value_ = np.nan
        if is_stated and is_fair:
            rows = Rows(table, codes, self.groups_, self.matches_).take(order)
            self.p_value_ = against_chance(
                rows, self.n_folds, self.random_state, self.notes_
            )
        self._collect(dealings, tested, classes)
        self.results_ = self._results(tested)
        return self

    def confusion(self, model: Model) -> Confusion:
        """Return the four counts of a model, such as ``("Naive Bayes", "all")``.

        They are the average dealing's, to the nearest row.
        """
        tp, fp, fn, tn = self._pooled_counts(model)
        hits, alarms = round(tp / self.n_repeats_), round(fp / self.n_repeats_)
        positives, negatives = (n // self.n_repeats_ for n in (tp + fn, fp + tn))
        return Confusion(hits, alarms, positives - hits, negatives - alarms)

    def difference(self, first: Model, second: Model, level: float = 0.95) -> pd.Series:
        """Return the first's accuracy minus the second's, with an interval.

        It is a paired t interval, with Nadeau and Bengio's (2003) correction.
        It suits one comparison that was planned. To ask which model is best, read
        ``contender``, which allows for there being many.
        """
        gaps = self._is_right(first) - self._is_right(second)
        variance, n_units = self._variance(gaps)
        gap, margin = gaps.mean(), t_value(n_units, level) * np.sqrt(variance)
        limits = {"lower": max(gap - margin, -1), "upper": min(gap + margin, 1)}
        return pd.Series({"difference": gap, **limits})

    def balanced_accuracy(self, model: Model, level: float = 0.95) -> pd.Series:
        """Return the mean of the two classes' accuracies, with an interval."""
        right = self._is_right(model)
        own_class = right.groupby(self._actual).transform("mean")
        share = right.groupby(self._actual).transform("size") / len(right)
        score = right.groupby(self._actual).mean().mean()
        # Each row's part in the score: a rarer class's rows count for more.
        limits = self._limits(score, (right - own_class) / (2 * share), level)
        return pd.Series([score, *limits], ["balanced_accuracy", "lower", "upper"])

    def _seeds(self, units: list[np.ndarray | None]) -> list[int | None]:
        """Return a seed for each dealing. The first is ``random_state`` itself."""
        n_repeats = self.n_repeats
        if n_repeats is None:
            n_groups = len(self.actual_) if units[0] is None else units[0].max() + 1
            is_quick = self.protocol == "fair" and len(units) == 1
            n_repeats = 3 if is_quick and n_groups < FEW_GROUPS else 1
        require_count(n_repeats, "n_repeats", least=1)
        others = spawn_seeds(self.random_state, n_repeats - 1)
        return [self.random_state, *(int(s.generate_state(1)[0]) for s in others)]

    def _deal(
        self, units: list[np.ndarray | None], order: np.ndarray, seed: int | None
    ) -> list[Split]:
        """Deal the players or the matches into folds, or both."""
        y = self.actual_.to_numpy()[order]
        folds = [
            assign_folds(y, None if way is None else way[order], self.n_folds, seed)
            for way in units
        ]
        splits = crossed_rows(y, *folds) if len(folds) == 2 else train_test_rows(*folds)
        return [(order[train], order[test]) for train, test in splits]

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

    def _collect(
        self, dealings: list[list[Split]], tested: tuple[dict, ...], classes: np.ndarray
    ) -> None:
        """Line up every fold's answers, and put the first dealing's in row order."""
        tests = [test for dealing in dealings for _, test in dealing]
        rows, index = np.concatenate(tests), self.actual_.index
        models = pd.MultiIndex.from_tuples(tested[0], names=["classifier", "features"])
        predicted, scores = (
            np.hstack([[getattr(a, part) for a in fold.values()] for fold in tested]).T
            for part in ("predicted", "score")
        )
        self._rows, self._actual = rows, self.actual_.to_numpy()[rows]
        folds = np.repeat(range(len(tests)), [len(test) for test in tests])
        self._predictions = pd.DataFrame(classes[predicted.astype(int)], columns=models)
        self._scores = pd.DataFrame(scores, columns=models)
        first = np.argsort(rows[: len(index)])
        self.predictions_ = self._predictions.iloc[first].set_axis(index)
        self.scores_ = self._scores.iloc[first].set_axis(index)
        self.folds_ = pd.Series(folds[first], index, name="fold")

    def _results(self, tested: tuple[dict, ...]) -> pd.DataFrame:
        models = self.predictions_.columns
        results = pd.DataFrame([self._score(model) for model in models], models)
        results.insert(10, "contender", self._contenders(results["accuracy"]))
        results["seconds"] = [sum(fold[m].seconds for fold in tested) for m in models]
        corner = f"positive: {self.positive_}; held out: {self.held_out_}"
        is_two_way = self.groups_ is not None and self.matches_ is not None
        method = self.interval_method_ = INTERVALS.format(TWO_WAY if is_two_way else "")
        if not np.isnan(self.p_value_):
            corner += f"; against chance, p = {self.p_value_:.3f}"
            method += f"; and {TEST}"
        results.columns.name = corner
        results.attrs = {
            "p_value": self.p_value_,
            "method": method,
            "notes": self.notes_,
        }
        return results

    def _score(self, model: Model) -> dict[str, float]:
        counts, is_positive = self._pooled_counts(model), self._actual == self.positive_
        shares = rates(counts)
        lower, upper = self._limits(shares["accuracy"], self._is_right(model), 0.95)
        used = self.chosen_ if model[1] == "selected" else self.chosen_ | True
        return {
            "accuracy": shares.pop("accuracy"),
            "lower": lower,
            "upper": upper,
            "baseline": max(is_positive.mean(), (~is_positive).mean()),
            **shares,
            "kappa": kappa(counts),
            "auc": roc_auc_score(is_positive, self._scores[model]),
            "n_features": used.sum(axis=1).mean(),
        }

    def _variance(self, values: pd.Series) -> tuple[float, int]:
        """Return the variance of the mean, and the number of units that it rests on."""
        found = []
        for dealing in np.split(np.arange(len(values)), self.n_repeats_):
            rows = self._rows[dealing]
            who, when = (
                None if way is None else way[rows]
                for way in (self.groups_, self.matches_)
            )
            found.append(mean_by_group(values.to_numpy()[dealing], who, when))
        _, variance, n_units = np.mean(found, axis=0)
        return overlap_factor(self.n_folds, self.n_repeats_) * variance, int(n_units)

    def _limits(
        self, score: float, values: pd.Series, level: float
    ) -> tuple[float, float]:
        variance, n_units = self._variance(values)
        n = effective_rows(score, variance, len(self.actual_))
        if score in (0, 1):  # nothing shows that a group's rows can differ
            n = n_units
        return wilson_interval(score, n, float(t_value(n_units, level)))

    def _contenders(self, accuracy: pd.Series) -> list[bool]:
        """Mark the models that aren't clearly behind the top scorer.

        The true best could lose by luck to any of its rivals, so the 5% chance of
        ruling it out is split among them (Bonferroni; one tail each, hence 0.1).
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
        return self._predictions[model]

    def _pooled_counts(self, model: Model) -> Confusion:
        predicted = self._predictions_of(model)
        return confusion(self._actual, predicted, self.positive_)

    def _is_right(self, model: Model) -> pd.Series:
        return (self._predictions_of(model) == self._actual).astype(float)


def copies_of_label(table: pd.DataFrame, y: Labels) -> list[Hashable]:
    """List the columns that have one value for one class, and one for the other."""
    by_class = table.groupby(np.asarray(y))
    is_copy = (by_class.min() == by_class.max()).all() & varies(table)
    return table.columns[is_copy & (table.count() > len(table) / 2)].tolist()


def _held_out(groups: Labels | None, matches: Labels | None) -> str:
    """Name what the folds keep apart, by the user's own names for the columns."""
    names = [
        str(getattr(labels, "name", None) or name)
        for name, labels in {"groups": groups, "matches": matches}.items()
        if labels is not None
    ] or ["rows"]
    return " and ".join(names) if len(names) == 2 else f"{names[0]} only"
