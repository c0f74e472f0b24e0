"""`compare`, `accuracy_interval` and the classifiers page."""

from functools import partial
from unittest.mock import MagicMock, patch

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB

from calibration import NOT_MEASURED, Case, Outcome
from calibration.mixed import noise
from rugbylab._core.resampling import holm
from rugbylab.classification import Comparison, accuracy_interval
from rugbylab.reports import classifiers as page


def season(rng, truth, n_players, n_matches, matches):
    """Draw two squads, who share no matches, the "same" ones or each their "own"."""
    y, player, match = np.indices((2, n_players // 2, n_matches)).reshape(3, -1)
    player, match = (
        player + n_players // 2 * y,
        match + n_matches * y * (matches == "own"),
    )
    share = 0.15 * bool(matches)
    X = y[:, None] * truth + rng.normal(0, 0.5**0.5, (len(y), len(truth)))
    X += noise(rng, 0.5 - share, player, len(truth)) + noise(
        rng, share, match, len(truth)
    )
    return X, y, player, match if matches else None


def t_tests(X, y, player, match):
    """Test each indicator on players' means, or by quasi-F for separate matches."""
    n = (player.max() + 1) // 2
    cells = X.reshape(2, n, -1, X.shape[1])
    if match is None or match[y == 1].min() == 0:
        return holm(stats.ttest_ind(*cells.mean(axis=2)).pvalue)
    m, means = cells.shape[2], cells.mean(axis=(1, 2), keepdims=True)
    by_player, by_match = (cells.mean(axis=a, keepdims=True) - means for a in (2, 1))
    effects = np.broadcast_arrays(
        by_player, by_match, cells - means - by_player - by_match
    )
    df = 2 * np.array([[n - 1], [m - 1], [(n - 1) * (m - 1)]])
    parts = np.square(effects).sum(axis=(1, 2, 3)) / df * [[1], [1], [-1]]
    t = np.diff(means, axis=0).ravel() / np.sqrt(2 * parts.sum(axis=0) / (n * m))
    return holm(
        2 * stats.t.sf(abs(t), parts.sum(axis=0) ** 2 / (parts**2 / df).sum(axis=0))
    )


def three_of_twelve(has_effect):
    return 0.8 * has_effect * (np.arange(12) < 3)


def the_page(rng, has_effect):
    truth = three_of_twelve(has_effect)
    X, y, player, match = drawn = season(rng, truth, 30, 10, "own")
    table = pd.DataFrame(X).assign(level=y, player=player, match=match)
    # The headline owes nothing to the classifiers or the figures, so leave them out.
    quick = partial(
        Comparison,
        {page.MAIN_MODEL[0]: DummyClassifier()},
        selector=SelectKBest(k="all"),
    )
    skipped = dict.fromkeys(
        ["_add_main_model", "_add_models", "mixed_plots"], MagicMock()
    )
    with (
        patch.multiple(page, Comparison=quick, FEWEST=2, **skipped),
        patch.object(page.Report, "add_figure"),
    ):
        report = page.classifiers_report(
            table, "", player="player", label="level", classes=[0, 1]
        )
    gaps = report.tables["Differences"].loc[list(map(str, range(12)))]
    covered = (gaps["95% from"] <= truth) & (truth <= gaps["95% to"])
    return Outcome("Yes:" in report.summary[0], t_tests(*drawn).min() < 0.05, covered)


def true_accuracy(rng, model, X, y, truth):
    new_y = np.arange(10_000) % 2
    new_X = new_y[:, None] * truth + rng.normal(size=(10_000, len(truth)))
    return model.fit(X, y).score(new_X, new_y)


def one_model(rng, has_effect, n_players, matches=None):
    truth = three_of_twelve(has_effect)
    X, y, player, match = drawn = season(
        rng, truth, n_players, 10 if matches else 5, matches
    )
    fit = Comparison(
        {"Bayes": GaussianNB()}, selector=None, n_folds=5 if matches else 10
    )
    fit.fit(X, y, groups=player, matches=match, teammates=matches == "same")
    row = fit.results_.iloc[0]
    covered = (
        row["lower"] <= true_accuracy(rng, GaussianNB(), X, y, truth) <= row["upper"]
    )
    if matches == "own":  # there is no test: the page gives the evidence
        return Outcome(NOT_MEASURED, covered=covered)
    return Outcome(fit.p_value_ < 0.05, t_tests(*drawn).min() < 0.05, covered)


def three_classes(rng, has_effect, sizes, n_matches, are_teammates):
    """Give each class its own indicator. Cover accuracy and balanced accuracy."""
    means = 0.8 * has_effect * np.eye(3, 12)
    player, match = np.indices((sum(sizes), n_matches)).reshape(2, -1)
    of_player, share = np.repeat(range(3), sizes), 0.15 * are_teammates
    y = of_player[player]
    X = means[y] + rng.normal(0, 0.5**0.5, (len(y), 12))
    X += noise(rng, 0.5 - share, player, 12) + noise(rng, share, match, 12)
    fit = Comparison({"Bayes": GaussianNB()}, selector=None, n_folds=5)
    matches = match if are_teammates else None
    fit.fit(X, y, groups=player, matches=matches, teammates=are_teammates)

    new_y = np.arange(9_000) % 3
    said = GaussianNB().fit(X, y).predict(means[new_y] + rng.normal(size=(9_000, 12)))
    recalls = np.bincount(new_y, said == new_y) / 3_000
    accuracy, balanced = fit.results_.iloc[0], fit.balanced_accuracy(("Bayes", "all"))
    covered = [
        accuracy["lower"] <= np.average(recalls, weights=sizes) <= accuracy["upper"],
        balanced["lower"] <= recalls.mean() <= balanced["upper"],
    ]
    anova = f_classif(X.reshape(-1, n_matches, 12).mean(axis=1), of_player)[1]
    return Outcome(fit.p_value_ < 0.05, holm(anova).min() < 0.05, covered)


def two_models(rng, has_effect, matches=None):
    truth = three_of_twelve(has_effect)
    X, y, player, match = season(rng, truth, 30, 10 if matches else 5, matches)
    models = {"Bayes": GaussianNB(), "Ridge": RidgeClassifier()}
    fit = Comparison(models, selector=None, n_folds=5 if matches else 10)
    gap = fit.fit(X, y, groups=player, matches=match).difference(*fit.results_.index)
    first, second = (
        true_accuracy(rng, model, X, y, truth) for model in models.values()
    )
    return Outcome(NOT_MEASURED, covered=gap["lower"] <= first - second <= gap["upper"])


def one_test_set(rng, has_effect, n_players, accuracy):
    player = np.repeat(range(n_players), rng.integers(1, 16, n_players))
    habit = rng.beta(2 * accuracy, 2 * (1 - accuracy), n_players)[player]
    low, high = accuracy_interval(
        rng.random(len(player)) < habit, player, cross_validated=False
    )
    return Outcome(NOT_MEASURED, covered=low <= accuracy <= high)


def coverage_only(trial, **design):
    """Coverage is taken from the runs with an effect, so skip the others."""
    return lambda rng, has_effect: (
        trial(rng, True, **design) if has_effect else Outcome(NOT_MEASURED)
    )


EFFECT, T_TESTS = (
    "d = 0.8 in 3 of 12 indicators",
    "t-tests of players' means, with Holm",
)
COMPARE, GAP = "`compare`: p-value and accuracy", "`Comparison.difference`"
THREE = "`compare`, three classes: p-value, accuracy and balanced accuracy"
ANOVA = "ANOVA of players' means, with Holm"
OWN = "15 v 15 players, 10 matches a side"
CASES = [
    Case(
        "Classifiers page",
        f"{OWN}, {EFFECT}; any finding",
        "Quasi-F, with Holm",
        the_page,
        100,
    ),
    Case(
        COMPARE,
        f"10 v 10 players, 5 rows each, {EFFECT}; naive Bayes",
        T_TESTS,
        partial(one_model, n_players=20),
        150,
    ),
    Case(
        COMPARE,
        "The same, with 15 v 15 players as teammates in the same 10 matches, on 5 "
        "folds",
        T_TESTS,
        partial(one_model, n_players=30, matches="same"),
        100,
    ),
    Case(
        "`compare`: accuracy",
        f"The same, with {OWN}",
        "",
        coverage_only(one_model, n_players=30, matches="own"),
        100,
    ),
    Case(
        THREE,
        "14, 10 and 6 players, 5 rows each, each class 0.8 SD higher in one of 12 "
        "indicators; naive Bayes",
        ANOVA,
        partial(three_classes, sizes=[14, 10, 6], n_matches=5, are_teammates=False),
        200,
    ),
    Case(
        THREE,
        "The same, as teammates in the same 10 matches",
        ANOVA,
        partial(three_classes, sizes=[14, 10, 6], n_matches=10, are_teammates=True),
        100,
    ),
    Case(
        GAP,
        "15 v 15 players, 5 rows each; naive Bayes minus ridge",
        "",
        coverage_only(two_models),
        100,
    ),
    Case(
        GAP,
        "The same, with 10 matches a side, on 5 folds",
        "",
        coverage_only(two_models, matches="own"),
        100,
    ),
    *[
        Case(
            "`accuracy_interval`",
            f"One test set of {n} players, 1 to 15 rows each, {accuracy:.0%} right",
            "",
            coverage_only(one_test_set, n_players=n, accuracy=accuracy),
            1000,
        )
        for n, accuracy in [(30, 0.75), (12, 0.9)]
    ],
]
