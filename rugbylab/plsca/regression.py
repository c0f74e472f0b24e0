"""The paper's regressions (its Tables 4 and 7), fitted by statsmodels."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    Labels,
    Table,
    as_table,
    listing,
    numeric_table,
    require_complete,
)
from rugbylab._core.repeats import UNSTATED, Groups, stated_groups
from rugbylab._core.resampling import holm, t_value
from rugbylab.plsca.blocks import (
    check_blocks,
    group_means,
    is_uneven,
    only_column,
    relative_pairs,
)

if TYPE_CHECKING:
    from statsmodels.regression.linear_model import RegressionResults


@dataclass(frozen=True)
class Regression:
    """A multiple linear regression, as `regress` returns it."""

    coefficients: pd.DataFrame
    """For each predictor: ``coefficient``, its 95% interval (``lower``, ``upper``),
    ``standardised`` (in SDs of y for one SD of x), ``p_value`` and ``vif``."""
    intercept: pd.Series
    """Its ``coefficient``, ``lower``, ``upper`` and ``p_value``. Differences within
    matches give only the first."""
    adjusted_r2: float
    """The share of y's variance explained, allowing for the number of predictors."""
    p_value: float
    """The F-test of the whole model. With HC3 errors that rejects too often, so it is
    then the predictors' smallest p-value, times their number."""
    aic: float
    """As R and the paper count it: the residual variance is a parameter too."""
    n: int
    """The number of rows, or of groups, analysed."""
    fitted: "RegressionResults" = field(repr=False)
    """The statsmodels result, for anything else."""
    notes_: list[str] = field(default_factory=list)
    """What was left out, and why."""
    _centre: pd.Series | None = field(default=None, repr=False)
    _match_variance: float = field(default=0.0, repr=False)

    def predict(self, X: Table) -> pd.DataFrame:
        """Return each row's ``prediction``, and a 95% interval for one new player.

        ``X`` has a column for each of the model's predictors.
        """
        table, names = as_table(X), self.coefficients.index
        absent = names.difference(table.columns)
        if len(absent):
            raise ValueError(f"X has no column {listing(absent)}. The model needs it.")
        table = numeric_table(table[names])
        require_complete(table)
        prediction = table @ self.coefficients["coefficient"]
        prediction += self.intercept["coefficient"]
        design = (
            _with_intercept(table) if self._centre is None else table - self._centre
        )
        se = self.fitted.get_prediction(np.asarray(design)).se_obs
        t = t_value(self.fitted.df_resid + 1)
        margin = t * np.sqrt(se**2 + self._match_variance)
        lower, upper = prediction - margin, prediction + margin
        return pd.DataFrame({"prediction": prediction, "lower": lower, "upper": upper})

    def required(self, predictor: str, target: float, given: dict[str, float]) -> float:
        """Solve the equation for the value of one predictor that predicts a target.

        ``predictor`` names the column to solve for, ``target`` is the outcome wanted,
        and ``given`` holds the other predictors' values. The answer describes the
        players who were observed: it is not a dose that will cause the target.
        """
        at_zero = self.predict(pd.DataFrame([{**given, predictor: 0.0}]))["prediction"]
        slope = self.coefficients.loc[predictor, "coefficient"]
        return float((target - at_zero.iloc[0]) / slope)


def vif(X: Table, groups: Labels | None = None) -> pd.Series:
    """Return each column's variance inflation factor: VIF = 1 / (1 − R²).

    R² is from regressing that column on the others. Above 10 is the usual alarm.

    ``X`` holds the predictors. With ``groups``, which gives each row's player or match,
    the rows are first combined as in `regress`.

    Examples
    --------
    With r = 0.8, the VIF is 1 / (1 − 0.64).

    >>> vif(pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, 3, 2, 4]})).round(2).tolist()
    [2.78, 2.78]
    """
    notes: list[str] = []
    blocks = check_blocks({"X": X}, groups)
    pairs = relative_pairs(blocks, groups, notes)
    inflation = _inflation(
        *(pairs.gaps if pairs else group_means(blocks, groups, notes))
    )
    inflation.attrs["notes"] = notes
    return inflation


def regress(X: Table, y: Table, groups: Groups = UNSTATED) -> Regression:
    """Regress y on the columns of X, with an intercept. Empty cells are refused.

    With ``groups``, each group's mean is analysed, with robust (HC3) standard errors
    if some groups have half as many rows as others. Where the groups are matches of two
    rows, and the figures are relative, each match gives one row: the teams' difference.

    Rows that plainly repeat are refused until ``groups`` is given. None says that they
    are independent.

    Examples
    --------
    >>> from rugbylab.data import load
    >>> squad = load("training_load")
    >>> model = regress(squad[["SZ4", "start_fitness"]], squad["end_fitness"])
    >>> round(model.adjusted_r2, 3), round(model.aic, 1)
    (0.733, 28.3)
    """
    from statsmodels.regression.linear_model import OLS  # slow, and only needed here

    notes: list[str] = []
    blocks = check_blocks({"X": X, "y": y}, None if groups is UNSTATED else groups)
    groups = stated_groups(groups, X, y)
    pairs = relative_pairs(blocks, groups, notes)
    X, outcome = pairs.gaps if pairs else group_means(blocks, groups, notes)
    y, is_robust = only_column(outcome, "y"), not pairs and is_uneven(groups)
    if pairs:  # A line through the origin is the same whichever team's row is kept.
        first = np.unique(pairs.matches, return_index=True)[1]
        _require_enough_rows(len(first), X.shape[1])
        model = OLS(y.to_numpy()[first], X.to_numpy()[first], hasconst=False)
    else:
        model = OLS(y.to_numpy(), _with_intercept(X))
    inflation = _inflation(X)
    fitted = model.fit(cov_type="HC3" if is_robust else "nonrobust", use_t=True)

    lower, upper = fitted.conf_int().T
    terms = pd.DataFrame({"coefficient": fitted.params, "lower": lower, "upper": upper})
    terms["p_value"] = fitted.pvalues
    slopes = terms.tail(X.shape[1]).set_axis(X.columns)
    intercept, centre, match_variance = terms.iloc[0], None, 0.0
    if pairs:  # What the two teams share sets the level, and widens a prediction.
        centre = pairs.means[0].mean()
        level = pairs.means[1].iloc[:, 0] - pairs.means[0] @ slopes["coefficient"]
        intercept = pd.Series({"coefficient": level.mean()}, terms.columns)
        match_variance = level.iloc[first].var()
    slopes.insert(3, "standardised", slopes["coefficient"] * X.std() / y.std())
    return Regression(
        coefficients=slopes.assign(vif=inflation),
        intercept=intercept.rename("intercept"),
        adjusted_r2=float(fitted.rsquared_adj),
        p_value=float(holm(slopes.p_value).min() if is_robust else fitted.f_pvalue),
        aic=float(fitted.aic + 2),
        n=int(fitted.nobs),
        fitted=fitted,
        notes_=notes,
        _centre=centre,
        _match_variance=match_variance,
    )


def _with_intercept(X: pd.DataFrame) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), X])


def _require_enough_rows(rows: int, columns: int) -> None:
    if rows < columns + 2:
        raise ValueError(
            f"Regression and VIF need more rows than columns: at least {columns + 2} "
            f"rows for {columns} predictors, and there are {rows}. Use fewer "
            "predictors, or PLSCA, which has no such limit."
        )


def _inflation(X: pd.DataFrame) -> pd.Series:
    """Every VIF at once: they are the diagonal of the inverse correlation matrix."""
    _require_enough_rows(*X.shape)
    sizes, directions = np.linalg.eigh(np.atleast_2d(np.corrcoef(X, rowvar=False)))
    is_flat = sizes < 1e-12 * sizes.max()
    if is_flat.any():
        involved = X.columns[np.abs(directions[:, is_flat]).max(axis=1) > 1e-4]
        raise ValueError(
            f"Columns {listing(involved)} are exact copies, multiples or sums of one "
            "another, so their VIF is infinite and regression can't tell them apart. "
            "Leave one out, or use PLSCA."
        )
    return pd.Series(directions**2 @ (1 / sizes), index=X.columns, name="vif")
