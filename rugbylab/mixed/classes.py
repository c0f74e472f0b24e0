"""How do classes differ, once it is allowed for that players and matches repeat?"""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse, stats
from scipy.linalg import helmert

from rugbylab._core.checks import (
    Labels,
    Table,
    group_labels,
    listing,
    require_known,
    varies,
)
from rugbylab._core.classes import require_classes
from rugbylab.mixed.estimator import METHOD
from rugbylab.mixed.reml import Design, Fit
from rugbylab.mixed.tables import Rows, finish
from rugbylab.mixed.terms import INTERCEPT, RandomTerm, orthogonal_columns, random_term


def differences(
    X: Table,
    y: Labels,
    *,
    groups: Labels | None,
    matches: Labels | None,
    covariates: Table | None = None,
    positive: Hashable = None,
    pairs: bool = False,
) -> pd.DataFrame:
    """Compare classes on each column of X, allowing for players and matches.

    Each column gets the model ``x ~ class + covariates + (1 | player) + (1 | match)``.
    Where the classes meet within players or matches, the gap between them may vary by
    player or match too. Where a match has one row of each class, as with a winner and
    a loser, only the differences within matches are analysed.

    Parameters
    ----------
    X : DataFrame
        The indicators. An empty cell is passed over, for its own column only.
    y : Series
        Each row's class, such as its squad.
    groups, matches : Series or None
        Each row's player (or team), and its match (or session). None says that there is
        no such grouping.
    covariates : DataFrame or Series, optional
        Columns to hold fixed, such as minutes played or the venue.
    positive : label, optional
        Of two classes, the one from which the other is subtracted. The default is the
        one that sorts last.
    pairs : bool
        True gives a row for each indicator and pair of classes.

    Returns
    -------
    DataFrame
        By indicator: the ``difference`` in its own units, with its 95% interval
        (``lower``, ``upper``); ``d``, which is that over the root of all the variances;
        ``p_value``; ``p_adjusted``, which allows for the table's number of rows (Holm);
        ``detectable``, the difference that would be found with 80% power at that level;
        then ``se``, ``df``, and the classes, as ``first`` minus ``second``.

        With three or more classes, the p-values are the F test's. The difference is
        then the widest gap, with Tukey's interval, which allows for its being chosen.

        ``attrs["notes"]`` says what was left out, and ``attrs["method"]`` what to cite.

    Examples
    --------
    >>> from rugbylab.data import load
    >>> backs = load("backs")
    >>> X, level, player = backs[["total_distance"]], backs["level"], backs["player"]
    >>> found = differences(X, level, groups=player, matches=None)
    >>> found.loc["total_distance", ["first", "second"]].tolist()
    ['Senior', 'Academy']
    """
    rows = Rows(X, y, groups, matches, covariates)
    classes, codes = _classes(y, rows.X.index, positive)
    every_pair = list(combinations(range(len(classes)), 2))
    means = np.eye(len(classes))[:, 1:]  # each class's gap from the first

    @lru_cache(maxsize=4)  # columns with the same empty cells share a design
    def model_of(usable: bytes, is_copied: bool) -> _Model:
        return _Model(rows, classes, codes, np.frombuffer(usable, bool), is_copied)

    def analyse(values: np.ndarray, usable: np.ndarray) -> list[dict]:
        kept = _one_row_a_measurement(rows, codes, values, usable)
        fit, sd = model_of(kept.tobytes(), bool(kept.sum() < usable.sum())).fit(values)
        L = np.zeros((len(every_pair), len(fit.fixed.beta)))
        L[:, -means.shape[1] :] = [means[b] - means[a] for a, b in every_pair]
        tests = fit.fixed.t_tests(L)
        found = [
            {name: column[i] for name, column in tests.items()}
            | {
                "d": tests["estimate"][i] / sd,
                "first": classes[b],
                "second": classes[a],
            }
            for i, (a, b) in enumerate(every_pair)
        ]
        if pairs or len(classes) == 2:
            return found
        overall = fit.fixed.f_test(L[: len(classes) - 1])
        return [
            _widest(found, len(classes))
            | {"p_value": overall["p_value"], "f": overall["f"]}
        ]

    # A fault of the whole design is refused here, and not noted for each column.
    model_of(rows.is_complete.tobytes(), False)
    method = (
        f"{METHOD} for each indicator, and Holm's (1979) allowance for their number"
    )
    table = finish(rows.by_column(analyse).rename_axis("indicator"), rows.notes, method)
    return table.set_index(["first", "second"], append=True) if pairs else table


class _Model:
    """The design for some of the rows. The classes are its last columns."""

    def __init__(
        self,
        rows: Rows,
        classes: list[Hashable],
        codes: np.ndarray,
        usable: np.ndarray,
        is_copied: bool,
    ) -> None:
        self.usable, codes = usable, codes[usable]
        if absent := [name for code, name in enumerate(classes) if code not in codes]:
            raise ValueError(f"The class {listing(absent)} has no figures.")
        dummies = pd.DataFrame(np.eye(len(classes))[codes, 1:], columns=classes[1:])
        covariates = rows.covariates_of(usable).reset_index(drop=True)
        X = pd.concat(
            [pd.Series(1.0, dummies.index, name=INTERCEPT), covariates, dummies], axis=1
        )
        self.Q = orthogonal_columns(X)[0]
        groupings = [labels[usable] for labels in rows.groupings.values()]
        # A copied figure, such as height, belongs to no one match.
        groupings = [g for g in groupings if not (is_copied or g.is_unique)]
        blocks = next((g for g in groupings[::-1] if _is_blocks(g, codes)), None)
        for labels in groupings:
            _require_repeats(labels, codes, classes)
        self.contrasts = None
        if blocks is None:
            terms = [term for labels in groupings for term in _terms(labels, codes)]
        else:
            self.contrasts = _within_blocks(blocks)
            others = [labels for labels in groupings if labels is not blocks]
            X, terms = _differenced(self.contrasts, X, dummies, others)
        self.design = Design(X, terms)

    def fit(self, values: np.ndarray) -> tuple[Fit, float]:
        """Return the fit, and the SD of rows about their class's mean."""
        y = values[self.usable]
        if self.contrasts is None:
            fit = self.design.fit(y)
            return fit, np.sqrt(fit.total_variance)
        gaps = y - self.Q @ (self.Q.T @ y)
        sd = np.sqrt(gaps @ gaps / (len(y) - self.Q.shape[1]))
        return self.design.fit(self.contrasts @ y), sd


def _classes(
    y: Labels, index: pd.Index, positive: Hashable
) -> tuple[list[Hashable], np.ndarray]:
    labels = group_labels(y, index, "y")
    codes, found = pd.factorize(labels, sort=True)
    classes = found.tolist()
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {listing(classes)}. Include another.")
    require_classes(labels.to_numpy())
    if positive is not None:
        require_known([positive], classes, "class")
        if len(classes) == 2 and positive == classes[0]:
            return classes[::-1], 1 - codes
    return classes, codes


def _require_repeats(
    labels: pd.Series, codes: np.ndarray, classes: list[Hashable]
) -> None:
    has = _counts(labels, codes) > 0
    if has.sum(axis=0).min() < 2 and has.sum(axis=1).max() == 1:
        raise ValueError(
            f"The class {classes[has.sum(axis=0).argmin()]!r} has only one "
            f"{labels.name!r}, so the two can't be told apart. Collect more."
        )


def _terms(labels: pd.Series, codes: np.ndarray) -> list[RandomTerm]:
    """Choose all the random effects that a grouping supports (Barr et al., 2013)."""
    counts = _counts(labels, codes)
    classes_meet = np.mean((counts > 0).sum(axis=1) > 1) >= 0.5
    if not classes_meet or len(codes) <= counts.size:
        return [random_term(labels.name, labels)]
    if codes.max() == 1:
        effects = pd.DataFrame({INTERCEPT: 1.0, "class": codes})
        return [random_term(labels.name, labels, effects)]
    cells = pd.Series(pd.factorize(labels)[0] * (codes.max() + 1) + codes)
    return [
        random_term(labels.name, labels),
        random_term(f"{labels.name}:class", cells),
    ]


def _is_blocks(labels: pd.Series, codes: np.ndarray) -> bool:
    """Say whether most levels have several classes, and none has a class twice."""
    counts = _counts(labels, codes)
    return bool(counts.max() == 1 and np.mean(counts.sum(axis=1) > 1) >= 0.75)


def _differenced(
    H: sparse.csr_array,
    X: pd.DataFrame,
    dummies: pd.DataFrame,
    groupings: list[pd.Series],
) -> tuple[pd.DataFrame, list[RandomTerm]]:
    """Return the fixed and random terms of the differences that H takes."""
    X = pd.DataFrame(H @ X.to_numpy(), columns=X.columns)
    X = X.loc[:, (X.abs() > 1e-9).any()]  # what a block's rows share has gone
    for labels in groupings:
        # Strong teams may share a habit, so hold each team's share of wins fixed.
        shares = dummies.groupby(labels.to_numpy()).transform("mean")
        if _are_separable(wider := np.c_[H @ shares.to_numpy(), X]):
            X = pd.DataFrame(wider, columns=[*shares.add_prefix("share of "), *X])
    terms = [random_term(labels.name, labels) for labels in groupings]
    terms = [replace(term, Z=H @ term.Z) for term in terms]
    return X, [term for term in terms if (np.abs(term.Z.data) > 1e-9).any()]


def _are_separable(X: np.ndarray) -> bool:
    return bool(np.linalg.matrix_rank(X, rtol=1e-8) == X.shape[1] < len(X) - 1)


def _counts(labels: pd.Series, codes: np.ndarray) -> np.ndarray:
    """Count the rows of each level in each class."""
    return stats.contingency.crosstab(pd.factorize(labels)[0], codes).count


def _within_blocks(labels: pd.Series) -> sparse.csr_array:
    """Return the weights that take differences within each block (Helmert's contrasts).

    Opponents' figures are negatively correlated, which a random intercept can't fit.
    """
    level = pd.factorize(labels)[0]
    blocks = [helmert(size) for size in np.bincount(level)]
    in_order = sparse.csc_array(sparse.block_diag(blocks))
    return sparse.csr_array(in_order[:, np.argsort(np.argsort(level, kind="stable"))])


def _one_row_a_measurement(
    rows: Rows, codes: np.ndarray, values: np.ndarray, usable: np.ndarray
) -> np.ndarray:
    """A figure that is copied down a player's or a match's rows counts only once."""
    for labels in rows.groupings.values():
        level = pd.factorize(labels)[0][usable]
        firsts = np.unique(level, return_index=True)[1]
        first_of = firsts[np.unique(level, return_inverse=True)[1]]
        both = np.c_[values, codes][usable]
        if not varies(np.stack([both, both[first_of]])).any():
            return np.isin(np.arange(len(values)), np.flatnonzero(usable)[firsts])
    return usable


def _widest(found: list[dict], n_classes: int) -> dict:
    """Take the widest gap, the right way up, with Tukey and Kramer's interval."""
    gap = max(found, key=lambda pair: abs(pair["estimate"]))
    size, margin = (
        abs(gap["estimate"]),
        _tukey(n_classes, max(2, int(gap["df"]))) * gap["se"],
    )
    first, second = [gap["first"], gap["second"]][:: 1 if gap["estimate"] > 0 else -1]
    limits = {"lower": size - margin, "upper": size + margin}
    return (
        gap
        | limits
        | {"estimate": size, "d": abs(gap["d"]), "first": first, "second": second}
    )


@lru_cache(maxsize=1000)
def _tukey(n_classes: int, df: int) -> float:
    return float(stats.studentized_range.ppf(0.95, n_classes, df) / np.sqrt(2))
