"""A linear mixed model, written as an lme4 formula."""

from collections.abc import Mapping
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import (
    holds_numbers,
    listing,
    require_complete,
    require_known,
)
from rugbylab._core.notes import warn_and_note
from rugbylab.mixed.formula import Formula, as_frame, columns_of, type_three_weights
from rugbylab.mixed.reml import Design, Fit
from rugbylab.mixed.steps import intraclass_correlation
from rugbylab.mixed.terms import RandomTerm, random_term, require_size

METHOD = (
    "a linear mixed model fitted by REML, with Satterthwaite's degrees of freedom "
    "(Bates et al., 2015; Kuznetsova et al., 2017)"
)


def _figures(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"


class MixedModel(BaseEstimator):
    """A linear mixed model, fitted by REML and tested as R's lmerTest does.

    Rows with an empty cell in any column of the formula are left out, and counted.

    Parameters
    ----------
    formula : str
        As in lme4. ``(1 | player)`` gives each player an intercept, and
        ``(load | player)`` a slope too, which ``||`` makes uncorrelated with it.
        Two brackets are crossed, and ``(1 | team / player)`` is nested. Put a name
        that has spaces between backticks. It may call ``log``, ``sqrt``, ``exp``,
        ``factor`` and ``I``. A formula is code, so use only those that you trust.

    Attributes
    ----------
    coefficients_ : DataFrame
        For each fixed effect: its ``estimate``, ``se``, Satterthwaite's ``df``, its 95%
        interval (``lower``, ``upper``) and its ``p_value``.
    f_tests_ : DataFrame
        The type III test of each term: ``f``, ``numerator_df``, ``df`` and ``p_value``.
    variances_ : DataFrame
        By group and term: the ``variance``, and its root, ``sd``. The residual is last.
    correlations_ : Series
        The correlation of each pair of effects that share a bracket.
    icc_ : Series
        For each group: its share of all the variance about the fixed effects.
    effects_, effects_se_ : dict of DataFrames
        For each group: every level's shrunken effects, and their standard errors.
    reml_criterion_ : float
        −2 × the restricted log-likelihood. It compares only models that have the same
        fixed effects.
    singular_ : bool
        Whether a variance was estimated as 0, or a correlation as ±1.
    fitted_, residuals_ : Series
        For each row used: its prediction, with its levels' effects, and what is left.
    notes_ : list of str
        What was left out, and whether the fit is singular.

    Examples
    --------
    >>> from rugbylab.data import load
    >>> model = MixedModel("total_distance ~ level + (1|player)").fit(load("backs"))
    >>> model.coefficients_.index.tolist()
    ['(Intercept)', 'levelSenior']
    """

    def __init__(self, formula: str) -> None:
        self.formula = formula

    def fit(self, table: pd.DataFrame) -> Self:
        """Fit the model to a table that has one row for each observation.

        ``table`` must have every column that the formula names.
        """
        self._formula = formula = Formula(self.formula)
        self.notes_: list[str] = []
        self._frame = frame = self._complete_rows(table)
        y, fixed = self._outcome(frame), columns_of(formula.fixed, frame)
        X = as_frame(fixed)
        terms = [
            random_term(
                each.name, each.labels(frame), as_frame(columns_of(each.effects, frame))
            )
            for each in formula.brackets
        ]
        fit = Design(X, terms).fit(y.to_numpy())

        self._estimates, self.reml_criterion_ = fit.fixed, fit.criterion
        self.coefficients_ = pd.DataFrame(
            fit.fixed.t_tests(np.eye(X.shape[1])), X.columns.rename("term")
        )
        weights = type_three_weights(fixed)
        self.f_tests_ = pd.DataFrame(
            map(fit.fixed.f_test, weights.values()),
            pd.Index(weights, name="term"),
            ["f", "numerator_df", "df", "p_value"],
        )
        self.fitted_ = pd.Series(fit.fitted, frame.index, name="fitted")
        self.residuals_ = pd.Series(
            y.to_numpy() - fit.fitted, frame.index, name="residual"
        )
        self._keep_random_effects(fit, terms)
        return self

    def contrast(self, weights: Mapping[str, float], level: float = 0.95) -> pd.Series:
        """Estimate and test a weighted sum of coefficients.

        ``{"positionProp": 1, "positionHalf": -1}`` compares props with halves.

        ``weights`` gives a number for each term of ``coefficients_`` that is in the
        sum, and ``level`` is the interval's confidence level.
        """
        check_is_fitted(self)
        require_known(weights, self.coefficients_.index, "term")
        L = np.array([[weights.get(term, 0.0) for term in self.coefficients_.index]])
        if not (L.any() and 0 < level < 1):
            raise ValueError("Give a weight that isn't 0, and a level between 0 and 1.")
        return (
            pd.DataFrame(self._estimates.t_tests(L, level)).iloc[0].rename("contrast")
        )

    def predict(self, table: pd.DataFrame) -> pd.Series:
        """Predict the outcome. A player that `fit` never saw is taken as average.

        ``table`` has the columns on the formula's right side, with no empty cells.
        """
        check_is_fitted(self)
        frame = self._formula.frame(table, with_outcome=False)
        require_complete(frame, "The table")

        def new_rows(part: str) -> pd.DataFrame:
            return as_frame(columns_of(part, self._frame).evaluate_new_data(frame))

        prediction = new_rows(self._formula.fixed) @ self._estimates.beta
        for bracket in self._formula.brackets:
            values = new_rows(bracket.effects)
            effects = self.effects_[bracket.name][values.columns]
            own = effects.reindex(bracket.labels(frame), fill_value=0.0)
            prediction += (values * own.to_numpy()).sum(axis=1)
        return prediction.set_axis(table.index).rename("prediction")

    def summary(self) -> str:
        """Lay the results out as lmerTest does."""
        check_is_fitted(self)
        sizes = [
            f"{group}: {len(levels)} levels" for group, levels in self.effects_.items()
        ]
        fixed = self.coefficients_.rename_axis(None)
        fixed.insert(3, "t", fixed["estimate"] / fixed["se"])
        parts = [
            f"Linear mixed model, fitted by REML: {self.formula}\n"
            f"REML criterion {self.reml_criterion_:.1f}. "
            f"{'; '.join([f'{len(self.fitted_):,} rows', *sizes])}.",
            f"Random effects\n{self.variances_.to_string(float_format=_figures)}",
            *(
                f"Correlation of {first} and {second} by {group}: {r:.2f}"
                for (group, first, second), r in self.correlations_.items()
            ),
            "Fixed effects, with Satterthwaite's degrees of freedom and 95% intervals\n"
            + fixed.to_string(float_format=_figures),
        ]
        return "\n\n".join(parts + self.notes_)

    def _complete_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        if not isinstance(table, pd.DataFrame):
            raise ValueError("Give fit a DataFrame that has the formula's columns.")
        require_size(len(table), 1, [])
        frame = self._formula.frame(table)
        is_empty = frame.isna().to_numpy()
        if count := is_empty.any(axis=1).sum():
            where = listing(frame.columns[is_empty.any(axis=0)])
            if count == len(frame):
                raise ValueError(f"Every row has an empty cell, in {where}.")
            warn_and_note(
                self.notes_, f"Rows left out for an empty cell in {where}: {count:,}."
            )
        return frame.dropna() if count else frame

    def _outcome(self, frame: pd.DataFrame) -> pd.Series:
        name = self._formula.outcome
        if name in frame and holds_numbers(frame[name]):
            return frame[name].astype(float)
        common = columns_of(f"0 + {name}", frame)
        if common.design_matrix.shape[1] != 1:
            raise ValueError(f"The outcome {name!r} must be one column of numbers.")
        return as_frame(common).iloc[:, 0]

    def _keep_random_effects(self, fit: Fit, terms: list[RandomTerm]) -> None:
        variances, correlations = {}, {}
        shares: dict[str, float] = {}
        self.effects_: dict[str, pd.DataFrame] = {}
        self.effects_se_: dict[str, pd.DataFrame] = {}
        for i, term in enumerate(terms):
            covariance, levels = fit.covariances[i], term.levels.rename(term.group)
            sd = np.sqrt(covariance.diagonal())
            for a, name in enumerate(term.effects):
                variances[term.group, name] = covariance[a, a]
                for b, earlier in enumerate(term.effects[:a]):
                    r = covariance[a, b] / (sd[a] * sd[b] or np.nan)
                    correlations[term.group, earlier, name] = r
            shares[term.group] = shares.get(term.group, 0) + fit.row_variances[i]
            for kept, found in [
                (self.effects_, fit.effects),
                (self.effects_se_, fit.effects_se),
            ]:
                new = pd.DataFrame(found[i], levels, term.effects)
                kept[term.group] = (
                    kept[term.group].join(new) if term.group in kept else new
                )
        variances["Residual", ""] = fit.residual_variance
        index = pd.MultiIndex.from_tuples(variances, names=["group", "term"])
        values = np.array(list(variances.values()))
        self.variances_ = pd.DataFrame(
            {"variance": values, "sd": np.sqrt(values)}, index
        )
        self.correlations_ = pd.Series(correlations, dtype=float, name="correlation")
        self.icc_ = pd.Series(
            {
                g: intraclass_correlation(v, fit.total_variance - v)
                for g, v in shares.items()
            },
            dtype=float,
            name="icc",
        )
        self.singular_ = fit.is_singular
        if self.singular_:
            self.notes_.append(
                "The fit is singular: a variance was estimated as 0, or a "
                "correlation as ±1. That is usual where the true variance is small. "
                "The fixed effects can still be read."
            )
