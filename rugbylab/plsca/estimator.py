"""The whole analysis in one call, made of the steps beside this file."""

from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import (
    Table,
    as_table,
    require_at_most,
    require_count,
)
from rugbylab._core.repeats import UNSTATED, Groups, stated_groups
from rugbylab._core.resampling import adjusted_p_values, p_value
from rugbylab.plsca.blocks import (
    check_blocks,
    group_means,
    relative_pairs,
    size_classes,
)
from rugbylab.plsca.lovo import (
    Families,
    each_alone,
    inertia_without_each,
    leave_one_out,
    positions,
)
from rugbylab.plsca.permutation import permutation_test
from rugbylab.plsca.steps import (
    cross_product,
    decompose,
    inertia,
    latent_scores,
    standardise,
)

MOST_COLUMNS_IN_NARROWER_BLOCK = 50
MOST_SHUFFLED_INERTIAS = 20_000_000


class PLSCA(BaseEstimator):
    """Measure and test what two blocks of columns share, and rank the predictors.

    PLSCA finds association. It does not show that anyone improved: for that, see
    `adjusted_effects`. Empty cells are refused. Constant and empty columns are
    left out, with a warning.

    Parameters
    ----------
    n_permutations : int
        How many shuffles build the null distributions.
    families : dict of lists, optional
        Named sets of predictors to leave out together, as well as one by one.
    random_state : int or None
        The seed. None gives different shuffles each time.
    n_jobs : int, optional
        How many workers share the shuffles. It does not change the result.

    Attributes
    ----------
    inertia_, p_value_ : float
        The sum of the singular values, and its permutation p-value.
    null_ : Series
        The inertia of each shuffle.
    lovo_ : DataFrame
        For each predictor: the ``inertia`` without it, the ``decrease``, and the
        paper's p-value for the model that remains (``p_without``). Then its mean
        decrease in the shuffles (``chance_decrease``), how often they reach the
        real one (``p_decrease``), and that p-value allowing for the number of
        predictors (``p_adjusted``, the one to report).
    family_lovo_ : DataFrame or None
        The same for each of ``families``.
    best_variable_, best_inertia_, best_p_value_
        The predictor with the largest decrease, its inertia when used alone, and
        a p-value for that which repeats the choice in every shuffle.
    best_null_ : Series
        The inertia, alone, of each shuffle's own best predictor.
    cross_product_, singular_values_, x_saliences_, y_saliences_
        R, and its decomposition.
    x_scores_, y_scores_ : DataFrame
        The latent scores of each row, or of each group.
    n_rows_, n_groups_ : int
        The rows given and, with ``groups``, the groups analysed (otherwise None).
    left_out_ : list
        Columns that were constant or empty.
    notes_ : list of str
        What was left out, and why.

    Examples
    --------
    >>> from rugbylab.data import load
    >>> squad = load("training_load")
    >>> X, Y = squad.loc[:, "TD":"PLZ4"], squad[["start_fitness", "end_fitness"]]
    >>> model = PLSCA().fit(X, Y)
    >>> round(model.inertia_, 3), model.best_variable_
    (25.096, 'SZ4')
    """

    def __init__(
        self,
        n_permutations: int = 10_000,
        *,
        families: Families | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_permutations = n_permutations
        self.families = families
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, Y: Table, groups: Groups = UNSTATED) -> Self:
        """Analyse predictors X against outcomes Y.

        If a player has several rows, give each row's player as ``groups``. Those
        rows are not independent, so each player's mean is analysed, and is shuffled
        only among players with a similar number of rows. With relative figures, give
        each row's match: a shuffle then swaps the two teams of some matches.

        Rows that plainly repeat are refused until ``groups`` is given. None says that
        they are independent.
        """
        self.notes_: list[str] = []
        blocks = check_blocks({"X": X, "Y": Y}, None if groups is UNSTATED else groups)
        groups = stated_groups(groups, X, Y)
        if pairs := relative_pairs(blocks, groups, self.notes_):
            Zx, Zy = map(standardise, pairs.gaps)
            strata, n_groups = pairs.matches, len(Zx) // 2
        else:
            Zx, Zy = map(standardise, group_means(blocks, groups, self.notes_))
            n_groups = len(Zx)
            strata = np.zeros(n_groups) if groups is None else size_classes(groups)
        self._is_paired = pairs is not None
        self._check_size(Zx, Zy)
        X, Y = as_table(X, "X"), as_table(Y, "Y")
        self.n_rows_ = len(X)
        self.n_groups_ = None if groups is None else n_groups
        self.left_out_ = [*X.columns.drop(Zx.columns), *Y.columns.drop(Zy.columns)]

        R = self.cross_product_ = cross_product(Zx, Zy)
        self.y_saliences_, self.singular_values_, self.x_saliences_ = decompose(R)
        self.x_scores_ = latent_scores(Zx, self.x_saliences_)
        self.y_scores_ = latent_scores(Zy, self.y_saliences_)
        self._test(Zx, Zy, self._families_among(Zx.columns, X.columns), strata)
        return self

    def summary(self) -> str:
        """Say in words what was analysed and what was found."""
        check_is_fitted(self)
        analysed = f"{self.n_rows_} rows"
        if self.n_groups_:
            what = "differences within" if self._is_paired else "means of"
            analysed = f"the {what} {self.n_groups_} groups ({analysed})"
        lines = [
            f"PLSCA of {analysed}, with {len(self.null_):,} shuffles.",
            f"All predictors: inertia {self.inertia_:.3f}, p = {self.p_value_:.2g}.",
            f"Largest decrease: {self.best_variable_}. Alone, its inertia is "
            f"{self.best_inertia_:.3f}, and p = {self.best_p_value_:.2g} allowing for "
            f"its being the best of {len(self.lovo_)}.",
            "These measure association, not improvement or cause.",
        ]
        return "\n".join(lines + self.notes_)

    def _check_size(self, Zx: pd.DataFrame, Zy: pd.DataFrame) -> None:
        require_count(self.n_permutations, "n_permutations")
        require_at_most(
            min(Zx.shape[1], Zy.shape[1]),
            MOST_COLUMNS_IN_NARROWER_BLOCK,
            "columns in the narrower block",
            "Use fewer outcomes.",
        )
        require_at_most(
            self.n_permutations * (Zx.shape[1] + len(self.families or {})),
            MOST_SHUFFLED_INERTIAS,
            "inertias to work out (permutations times predictors)",
            "Use fewer permutations.",
        )

    def _families_among(self, kept: pd.Index, given: pd.Index) -> Families:
        """Check the families' names, then drop the members that were left out."""
        families = self.families or {}
        positions(families, given)
        return {name: [m for m in families[name] if m in kept] for name in families}

    def _test(
        self,
        Zx: pd.DataFrame,
        Zy: pd.DataFrame,
        families: Families,
        strata: np.ndarray,
    ) -> None:
        """Get every p-value from one set of shuffles."""
        columns, R = Zx.columns, self.cross_product_
        omit = positions(each_alone(columns), columns) + positions(families, columns)
        observed, null, p = permutation_test(
            Zx,
            Zy,
            self.n_permutations,
            statistic=partial(_every_inertia, omissions=omit),
            strata=strata,
            random_state=self.random_state,
            n_jobs=self.n_jobs,
        )
        self.inertia_, self.best_inertia_ = observed[:2].tolist()
        self.p_value_, self.best_p_value_ = p[:2].tolist()
        self.null_ = pd.Series(null[:, 0], name="inertia")
        self.best_null_ = pd.Series(null[:, 1], name="inertia")

        n = len(columns)
        self.lovo_ = _with_p_values(leave_one_out(R), null[:, 0], null[:, 2 : n + 2])
        self.best_variable_ = columns[_best(R.to_numpy(), observed[2 : n + 2])]
        self.family_lovo_ = (
            _with_p_values(leave_one_out(R, families), null[:, 0], null[:, n + 2 :])
            if families
            else None
        )


def _best(R: np.ndarray, without: np.ndarray) -> np.ndarray:
    """Find the column whose removal leaves least. Of equals, take the strongest."""
    is_least = np.isclose(without, without.min(axis=-1, keepdims=True), rtol=1e-9)
    return np.where(is_least, np.linalg.norm(R, axis=-2), -1).argmax(axis=-1)


def _every_inertia(R: np.ndarray, omissions: list[list[int]]) -> np.ndarray:
    """For each R in a stack: its inertia, its best column's, then each omission's."""
    inertias = inertia_without_each(R, [[], *omissions])
    best = _best(R, inertias[:, 1 : R.shape[-1] + 1])
    best_alone = inertia(np.take_along_axis(R, best[:, None, None], axis=-1))
    return np.insert(inertias, 1, best_alone, axis=1)


def _with_p_values(
    lovo: pd.DataFrame, null: np.ndarray, null_without: np.ndarray
) -> pd.DataFrame:
    without, decrease = lovo.to_numpy().T
    null_decrease = null[:, None] - null_without
    columns = {
        "inertia": without,
        "decrease": decrease,
        "p_without": p_value(without, null_without),
        "chance_decrease": null_decrease.mean(axis=0),
        "p_decrease": p_value(decrease, null_decrease),
        "p_adjusted": adjusted_p_values(decrease, null_decrease),
    }
    return pd.DataFrame(columns, lovo.index)
