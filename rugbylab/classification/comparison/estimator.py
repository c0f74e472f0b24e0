"""Compare classifiers, on all the features and on selected ones, on the same folds."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import (
    Labels,
    Table,
    as_table,
    require_known,
    require_same_rows,
)
from rugbylab._core.parallel import parallel_map
from rugbylab._core.repeats import UNSTATED, Groups
from rugbylab.classification.comparison.chance import TEST, Rows, against_chance
from rugbylab.classification.comparison.dealing import (
    deal,
    dealing_seeds,
    held_out,
    usual_repeats,
)
from rugbylab.classification.comparison.inputs import checked_estimators, checked_table
from rugbylab.classification.comparison.one_fold import CrossValidation
from rugbylab.classification.comparison.scoring import Model, OutOfFold
from rugbylab.classification.folds import Split, sorted_codes, standard_order
from rugbylab.classification.multiclass import AUC_AVERAGE, recalls
from rugbylab.classification.steps import Confusion
from rugbylab.selection.inputs import class_codes


def compare(
    X: Table,
    y: Labels,
    *,
    groups: Labels | None,
    matches: Groups = UNSTATED,
    teammates: bool = False,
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

    The corner and ``attrs["p_value"]`` also say whether the features beat chance,
    given either ``matches=None``, which says that no rows share one, or the matches and
    ``teammates=True``, which says that the classes played side by side in one team.

    This is short for the ``results_`` of a `Comparison`, which explains the settings
    and also keeps the out-of-fold predictions.

    Parameters
    ----------
    X : DataFrame
        The indicators, with a column for each.
    y : Series
        Each row's class, such as its squad.
    classifiers, selector, protocol, positive
        What to compare and how, as for `Comparison`.
    n_folds, n_repeats, random_state, n_jobs
        The folds, their seed and the number of workers, as for `Comparison`.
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
    return comparison.fit(
        X, y, groups=groups, matches=matches, teammates=teammates
    ).results_


class Comparison(BaseEstimator):
    """Cross-validate classifiers of two or more classes, keeping every prediction.

    Selection, scaling and the filling of empty cells (with the column's mean) all
    happen inside each training fold. Constant and empty columns are left out, with
    a warning. A fold in which nothing is selected predicts the commonest class. The
    order of the rows changes nothing. Intervals take the jackknife's variance by
    group, with Nadeau and Bengio's (2003) correction, `overlap_factor`.

    Parameters
    ----------
    classifiers : dict, optional
        scikit-learn classifiers by name. The default is `six_classifiers`. One whose
        ``fit`` takes ``groups`` is given them, and any ``cv`` setting, as in
        ``GridSearchCV``, is replaced by the same number of folds by group.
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
        Of two classes, the positive one. The default is the one that sorts last.
    random_state : int or None
        The seed of the folds, and of any estimator that has none of its own.
    n_jobs : int, optional
        How many workers share the folds. It does not change the result.

    Attributes
    ----------
    results_ : DataFrame
        By classifier and features: ``accuracy`` with its 95% interval (``lower``,
        ``upper``); the commonest class's share (``baseline``); ``tpr``, ``fpr``,
        ``tnr``, ``fnr``, ``kappa`` and ``auc``; whether it could be the best
        (``contender``); the mean ``n_features``; and ``seconds`` over all folds.
        Scores are averaged over the dealings. ``attrs["method"]`` says what to cite.

        With three or more classes, each class's recall takes the place of the four
        rates, and ``auc`` is `macro_auc`: the mean of each one's against the rest.
    p_value_ : float
        Whether the features beat chance, by Ojala and Garriga's (2010) permutation
        test. It is one test, of a nearest-centroid classifier on all the features,
        whichever models are compared. It is NaN until ``matches`` is stated, where
        rows share matches unless ``teammates`` is true, and where the classes change
        within players. There, use `rugbylab.mixed.differences`.
    interval_method_ : str
        How the intervals were made, as a phrase for a methods section.
    n_repeats_ : int
        How many times the folds were dealt.
    predictions_, scores_ : DataFrame
        Each row's out-of-fold class, and its score for the positive class, from each
        model, in the first dealing. With three or more classes, each has a score.
        An SVM's distances are squeezed into the range 0 to 1 (by softmax).
    actual_, folds_ : Series
        Each row's true class, and the fold that tested it in that dealing.
    chosen_, frequency_ : DataFrame, Series
        Whether each fold chose each feature, and the share of folds that did.
    groups_, matches_ : array or None
        Each row's player and match, numbered from 0, if they were given.
    held_out_ : str
        What was new to the model in each test, and so what the scores are for.
    classes_, negative_, positive_
        The classes and, if there are two, which is which. Otherwise those are None.
    left_out_, n_empty_cells_
        The constant or empty columns, and how many other cells were filled.
    notes_ : list of str
        What was left out or looks wrong.
    """

    negative_: Hashable
    positive_: Hashable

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
        teammates: bool = False,
    ) -> Self:
        """Test every model on every row, from the fold that left that row out.

        Teammates share a match's conditions as well as their class. Give each row's
        match in ``matches``, and every row is tested by a model that has met neither
        its player nor its match. That takes up to ``n_folds`` squared fits.

        ``teammates=True`` says that the classes played side by side, as one team's
        forwards and backs do, and not in each squad's own match of a round or against
        each other. It changes no score, but allows the test against chance.

        ``X`` has a column of numbers for each feature, and ``y`` is each row's class.
        ``groups`` is each row's player, or None to say that rows are independent.
        """
        require_known([self.protocol], ["fair", "paper"], "protocol")
        require_known([teammates], [True, False], "teammates setting")
        estimators = checked_estimators(
            self.classifiers, self.selector, self.random_state
        )
        is_stated, is_fair = matches is not UNSTATED, self.protocol == "fair"
        matches = None if matches is UNSTATED else matches
        table, codes = self._read(X, y, groups, matches)

        self.held_out_ = held_out(groups, matches) if is_fair else "rows only"
        known = [way for way in (self.groups_, self.matches_) if way is not None]
        units = known if is_fair else []
        order = standard_order(table, *known, sorted_codes(self.actual_, table.index))
        usual = usual_repeats(units, len(table)) if is_fair else 1
        self.n_repeats_ = usual if self.n_repeats is None else self.n_repeats
        splits = [
            split
            for seed in dealing_seeds(self.random_state, self.n_repeats_)
            for split in deal(self.actual_.to_numpy(), units, order, self.n_folds, seed)
        ]
        validation = CrossValidation(
            table, codes, units[0] if units else None, *estimators, self.random_state
        )
        work = partial(
            validation.run, chosen=None if is_fair else validation.select(order)
        )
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
                rows, teammates, self.n_folds, self.random_state, self.notes_
            )
        self._collect(splits, tested)
        self.results_ = self._results(tested)
        return self

    def confusion_matrix(self, model: Model) -> pd.DataFrame:
        """Count a model's rows by their actual class (down) and predicted (across).

        ``model`` is named like ``("Naive Bayes", "all")``. The counts are the average
        dealing's, in whole rows.
        """
        check_is_fitted(self)
        # Rounding the running totals keeps each class's own total right.
        mean = (
            self._answers.matrix(model).iloc[:, ::-1].cumsum(axis=1) / self.n_repeats_
        )
        totals = mean.round().astype(int)
        return (totals - totals.shift(axis=1, fill_value=0)).iloc[:, ::-1]

    def confusion(self, model: Model) -> Confusion:
        """Return the `confusion_matrix` of two classes as its four counts.

        ``model`` is a row of ``results_``, such as ``("Naive Bayes", "all")``.
        """
        matrix = self.confusion_matrix(model)
        if len(matrix) > 2:
            raise ValueError(
                f"Four counts describe two classes, and there are {len(matrix)}. "
                "Use confusion_matrix(model)."
            )
        (tn, fp), (fn, tp) = matrix.to_numpy().tolist()
        return Confusion(tp, fp, fn, tn)

    def recall(self, model: Model) -> pd.Series:
        """Return the share of each class's rows that a model named rightly.

        ``model`` is a row of ``results_``, such as ``("Naive Bayes", "all")``.
        """
        check_is_fitted(self)
        return recalls(self._answers.matrix(model))

    def difference(self, first: Model, second: Model, level: float = 0.95) -> pd.Series:
        """Return the first's accuracy minus the second's, with an interval.

        It is a paired t interval, with Nadeau and Bengio's (2003) correction.
        It suits one comparison that was planned. To ask which model is best, read
        ``contender``, which allows for there being many.

        ``first`` and ``second`` are models, named as in `recall`. ``level`` is the
        interval's confidence level.
        """
        check_is_fitted(self)
        return self._answers.difference(first, second, level)

    def balanced_accuracy(self, model: Model, level: float = 0.95) -> pd.Series:
        """Return the mean of the classes' recalls, with an interval.

        ``model`` is a row of ``results_``, such as ``("Naive Bayes", "all")``.
        ``level`` is the interval's confidence level.
        """
        check_is_fitted(self)
        return self._answers.balanced_accuracy(model, level)

    def _read(
        self, X: Table, y: Labels, groups: Labels | None, matches: Labels | None
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """Check the data and keep its labels. Return X, and the classes as numbers."""
        self.classes_, codes = class_codes(y, self.positive)
        two = self.classes_.tolist() if len(self.classes_) == 2 else [None, None]
        self.negative_, self.positive_ = two
        self.notes_: list[str] = []
        table = checked_table(X, y, groups, self.notes_)
        self.left_out_ = as_table(X).columns.drop(table.columns).tolist()
        self.n_empty_cells_ = int(table.isna().sum().sum())
        self.actual_ = pd.Series(self.classes_[codes], table.index, name="actual")
        self.groups_ = None if groups is None else sorted_codes(groups, table.index)
        self.matches_ = None
        if matches is not None:
            self.matches_ = sorted_codes(matches, table.index, "matches")
            require_same_rows(X=X, matches=matches)
        return table, codes

    def _collect(self, splits: list[Split], tested: tuple[dict, ...]) -> None:
        """Line up every fold's answers, and put the first dealing's in row order."""
        tests, classes = [test for _, test in splits], self.classes_
        rows, index = np.concatenate(tests), self.actual_.index
        names = ["classifier", "features"]
        models = pd.MultiIndex.from_tuples(tested[0], names=names)
        codes = np.hstack([[fold[m].predicted for m in models] for fold in tested])
        predicted = pd.DataFrame(classes[codes.T.astype(int)], columns=models)
        scores = {
            m: pd.DataFrame(
                np.vstack([fold[m].scores for fold in tested]), columns=classes
            )
            for m in models
        }
        who, when = (
            None if way is None else way[rows] for way in (self.groups_, self.matches_)
        )
        actual = self.actual_.to_numpy()[rows]
        self._answers = OutOfFold(
            classes, actual, predicted, scores, who, when, self.n_folds, self.n_repeats_
        )
        every = pd.concat(scores, axis=1, names=[*names, "class"])
        if len(classes) == 2:
            every = every.iloc[:, 1::2].set_axis(models, axis=1)
        else:  # pandas warns when it looks up part of a name among unsorted ones
            every = every.sort_index(axis=1)
        first = np.argsort(rows[: len(index)])
        folds = np.repeat(range(len(tests)), [len(test) for test in tests])
        self.predictions_ = predicted.iloc[first].set_axis(index)
        self.scores_ = every.iloc[first].set_axis(index)
        self.folds_ = pd.Series(folds[first], index, name="fold")

    def _results(self, tested: tuple[dict, ...]) -> pd.DataFrame:
        results = self._answers.table()
        n_used = {
            "all": self.chosen_.shape[1],
            "selected": self.chosen_.sum(axis=1).mean(),
        }
        results["n_features"] = [float(n_used[kind]) for _, kind in results.index]
        results["seconds"] = [
            sum(fold[m].seconds for fold in tested) for m in results.index
        ]
        method = self.interval_method_ = self._answers.interval_method()
        corner = f"positive: {self.positive_}"
        if len(self.classes_) > 2:
            corner = "auc: mean of each class against the rest"
            method += f"; for the AUC, {AUC_AVERAGE}"
        corner += f"; held out: {self.held_out_}"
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
