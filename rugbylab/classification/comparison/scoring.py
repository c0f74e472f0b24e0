"""Score a comparison's out-of-fold predictions, and put intervals on the scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from rugbylab._core.resampling import t_value
from rugbylab.classification.multiclass import confusion_matrix, macro_auc, recalls
from rugbylab.classification.steps import (
    confusion,
    effective_rows,
    kappa,
    mean_by_group,
    overlap_factor,
    rates,
    wilson_interval,
)

Model = tuple[str, str]  # a classifier's name, then "all" or "selected"

INTERVALS = (
    "a clustered jackknife variance{}, Nadeau and Bengio's (2003) correction for "
    "overlapping training sets and, for an accuracy, Wilson's (1927) limits"
)
TWO_WAY = " (by player and match; Cameron, Gelbach and Miller, 2011)"


@dataclass(frozen=True)
class OutOfFold:
    """Every model's answers. Each row of X is here once for each dealing, in turn."""

    classes: np.ndarray  # of two, the second is the positive one
    actual: np.ndarray
    predicted: pd.DataFrame  # a column for each model
    scores: dict[Model, pd.DataFrame]  # a column for each class
    players: np.ndarray | None
    matches: np.ndarray | None
    n_folds: int
    n_repeats: int

    def table(self) -> pd.DataFrame:
        """Return every model's scores, and whether it could be the best."""
        models = self.predicted.columns
        table = pd.DataFrame([self._scores_of(model) for model in models], models)
        return table.assign(contender=self._contenders(table["accuracy"]))

    def interval_method(self) -> str:
        """Say how the intervals are made, as a phrase for a methods section."""
        is_two_way = self.players is not None and self.matches is not None
        return INTERVALS.format(TWO_WAY if is_two_way else "")

    def matrix(self, model: Model) -> pd.DataFrame:
        """Return the confusion matrix of all the dealings together."""
        pooled = confusion_matrix(self.actual, self._predictions_of(model))
        return pooled.reindex(index=self.classes, columns=self.classes)

    def difference(self, first: Model, second: Model, level: float) -> pd.Series:
        """Return the first's accuracy minus the second's, with a paired t interval."""
        gaps = self._is_right(first) - self._is_right(second)
        variance, n_units = self._variance(gaps)
        gap, margin = gaps.mean(), t_value(n_units, level) * np.sqrt(variance)
        limits = {"lower": max(gap - margin, -1), "upper": min(gap + margin, 1)}
        return pd.Series({"difference": gap, **limits})

    def balanced_accuracy(self, model: Model, level: float) -> pd.Series:
        """Return the mean of the classes' recalls, with an interval."""
        right = self._is_right(model)
        by_class = right.groupby(self.actual)
        share, score = by_class.transform("size") / len(right), by_class.mean().mean()
        # Each row's part in the score: a rarer class's rows count for more.
        parts = (right - by_class.transform("mean")) / (len(self.classes) * share)
        limits = self._limits(score, parts, level)
        return pd.Series([score, *limits], ["balanced_accuracy", "lower", "upper"])

    def _scores_of(self, model: Model) -> dict[str, float]:
        right, predicted = self._is_right(model), self.predicted[model]
        lower, upper = self._limits(right.mean(), right, 0.95)
        overall = {
            "accuracy": right.mean(),
            "lower": lower,
            "upper": upper,
            "baseline": pd.Series(self.actual).value_counts(normalize=True).max(),
        }
        if len(self.classes) == 2:
            positive = self.classes[1]
            counts = confusion(self.actual, predicted, positive)
            auc = roc_auc_score(self.actual == positive, self.scores[model].iloc[:, 1])
            return overall | rates(counts) | {"kappa": kappa(counts), "auc": auc}
        return {
            **overall,
            **{
                f"{k} recall": share for k, share in recalls(self.matrix(model)).items()
            },
            "kappa": cohen_kappa_score(self.actual, predicted),
            "auc": macro_auc(self.actual, self.scores[model]),
        }

    def _variance(self, values: pd.Series) -> tuple[float, int]:
        """Return the variance of the mean, and the number of units that it rests on."""
        found = []
        for rows in np.split(np.arange(len(values)), self.n_repeats):
            who, when = (
                None if way is None else way[rows]
                for way in (self.players, self.matches)
            )
            found.append(mean_by_group(values.to_numpy()[rows], who, when))
        _, variance, n_units = np.mean(found, axis=0)
        return overlap_factor(self.n_folds, self.n_repeats) * variance, int(n_units)

    def _limits(
        self, score: float, values: pd.Series, level: float
    ) -> tuple[float, float]:
        variance, n_units = self._variance(values)
        n = effective_rows(score, variance, len(values) // self.n_repeats)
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
        if model not in self.predicted.columns.tolist():
            raise ValueError(
                f"There is no model {model!r}. Name a classifier and its features, "
                f"such as {self.predicted.columns[0]!r}."
            )
        return self.predicted[model]

    def _is_right(self, model: Model) -> pd.Series:
        return (self._predictions_of(model) == self.actual).astype(float)
