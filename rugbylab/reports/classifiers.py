"""What separates two groups of players? The page of the classifiers template."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from rugbylab.classification.comparison import Comparison
from rugbylab.classification.effects import effect_sizes
from rugbylab.classification.metrics import balanced_accuracy
from rugbylab.data.checks import listing, numeric_table
from rugbylab.data.columns import find_column
from rugbylab.plots import cfs as cfs_plots
from rugbylab.plots import classifiers as plots
from rugbylab.reports.page import Report
from rugbylab.selection.cfs import CFS, NOTHING_FOUND

CITATION = "Adeyemo et al., Science and Medicine in Football 8(1), 68-75"
# Named before any data is seen: the top score of twelve would be partly luck.
MAIN_MODEL = ("Logistic regression", "selected")
FEWEST_PLAYERS = 5  # in each class
STEADY = 0.8  # the share of folds that must choose an indicator for it to be named
HEADINGS = {
    "accuracy": "Accuracy",
    "lower": "95% from",
    "upper": "95% to",
    "tpr": "TPR",
    "tnr": "TNR",
    "kappa": "Kappa",
    "auc": "AUC",
    "contender": "Could be best",
}


def classifiers_report(
    table: pd.DataFrame,
    source: str,
    *,
    player: str,
    label: str,
    classes: Sequence[Any],
    indicators: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    random_state: int = 0,
) -> Report:
    """Select indicators, and test by player how well they tell two classes apart.

    The second of ``classes`` is the positive one. Without ``indicators``, every
    other column of numbers is used, apart from those to ``ignore``.
    """
    y = _two_labels(table[find_column(table, label)], classes)
    negative, positive = map(str, classes)
    report = Report(f"What separates {positive} from {negative}?", source)
    players = table[find_column(table, player)]
    names = _indicators(report, table, indicators, [player, label, *_several(ignore)])
    kept = _usable_rows(report, y, players)
    X = numeric_table(table.loc[kept, names].rename(columns=str))
    y, players = y[kept], players[kept]

    sizes = players.groupby(y).nunique().reindex([negative, positive], fill_value=0)
    if sizes.min() < FEWEST_PLAYERS:
        raise ValueError(
            f"{sizes.idxmin()!r} has {sizes.min()} different {players.name!r} values. "
            f"A fair test needs at least {FEWEST_PLAYERS} in each class."
        )
    n_folds = min(10, int(sizes.min()))
    fit = Comparison(n_folds=n_folds, positive=positive, random_state=random_state)
    with warnings.catch_warnings():  # the page names the columns that are left out
        warnings.filterwarnings("ignore", "Left out of")
        warnings.filterwarnings("error", ".* in X matches y")
        try:
            fit.fit(X, y, groups=players)
        except UserWarning as giveaway:
            raise ValueError(str(giveaway)) from None

    _describe_data(report, fit, X, sizes)
    has_evidence = _add_accuracy(report, fit)
    effects = effect_sizes(X.drop(columns=fit.left_out_), y, positive)
    _add_indicators(report, fit, effects, _steady(fit, X) if has_evidence else [])
    report.summary.append(
        "This describes the two groups as they are. It doesn't show what causes a "
        "difference, or who will move from one group to the other."
    )
    report.methods = _methods(fit, str(players.name))
    return report


def _several(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _two_labels(labels: pd.Series, classes: Sequence[Any]) -> pd.Series:
    """Match labels to the two classes, in any case. Other rows become empty."""

    def key(value: Any) -> str:
        return str(value).strip().casefold().removesuffix(".0")

    names, keys = {key(name): str(name) for name in classes}, labels.map(key)
    if len(classes) != 2 or len(names.keys() & set(keys)) != 2:
        raise ValueError(
            f"Name two classes from the column {labels.name!r}, which has "
            f"{listing(labels.dropna().unique())}. You gave {classes!r}."
        )
    return keys.map(names)


def _indicators(
    report: Report, table: pd.DataFrame, named: Sequence[str] | None, others: list[str]
) -> list[Any]:
    barred = [find_column(table, name) for name in others]
    if named is not None:
        names = [find_column(table, name) for name in _several(named)]
        return [name for name in names if name not in barred]
    rest = table.drop(columns=barred)
    # A column of figures with a stray word stays in, so that the word is reported.
    numbers = rest.astype(str).apply(pd.to_numeric, errors="coerce").count()
    is_words = (numbers < rest.count() / 2) & (rest.dtypes.map(str) != "bool")
    if is_words.any():
        words = listing(rest.columns[is_words], most=50)
        report.notes.append(f"Columns left out as words or dates: {words}.")
    return rest.columns[~is_words].tolist()


def _usable_rows(report: Report, y: pd.Series, players: pd.Series) -> pd.Series:
    for reason, rows in [
        ("being in neither class", y.isna()),
        (f"an empty {players.name!r}", y.notna() & players.isna()),
    ]:
        if rows.any():
            report.notes.append(f"Rows left out for {reason}: {rows.sum():,}.")
    return y.notna() & players.notna()


def _describe_data(
    report: Report, fit: Comparison, X: pd.DataFrame, sizes: pd.Series
) -> None:
    who = " and ".join(f"{count} {name}" for name, count in sizes.items())
    report.notes.insert(
        0,
        f"The analysis has {len(X):,} rows and {len(fit.frequency_)} indicators, from "
        f"{who} players.",
    )
    if fit.left_out_:
        left_out = listing(fit.left_out_, most=50)
        report.notes.append(f"Columns left out as constant or empty: {left_out}.")
    if fit.n_empty_cells_:
        report.notes.append(
            f"Empty cells, filled with training means: {fit.n_empty_cells_:,}."
        )
    if blank := (X.fillna(0) == 0).all(axis=1).sum():
        report.notes.append(
            f"Rows in which every indicator is 0 or empty: {blank:,}. They were kept, "
            "so remove them from the file if those players did not play."
        )
    if nothing := (~fit.chosen_.any(axis=1)).sum():
        report.notes.append(
            f"Folds in which no indicator was selected: {nothing} of {fit.n_folds}. "
            "There the selected models guessed the commoner class."
        )


def _add_accuracy(report: Report, fit: Comparison) -> bool:
    """Say how well the classes can be told apart, and return whether they can."""
    results = fit.results_
    main, level = results.loc[MAIN_MODEL], 1 - 0.05 / len(results)
    is_right = fit.predictions_.eq(fit.actual_, axis=0)
    judge = partial(balanced_accuracy, actual=fit.actual_, groups=fit.groups_)
    balanced, low, high = judge(is_right[MAIN_MODEL])
    main_is_clear = low > 0.5
    n_clear = sum(judge(right, level=level)[1] > 0.5 for _, right in is_right.items())
    report.summary.append(
        f"On players that it had never seen, the main model got {main['accuracy']:.0%} "
        f"of rows right (95% interval {main['lower']:.0%} to {main['upper']:.0%}). "
        f"Always guessing the commoner class gets {main['baseline']:.0%}."
    )
    if main_is_clear:
        verdict = "That is better than luck would explain."
    elif n_clear:
        verdict = (
            f"That could be luck, but {n_clear} of the other models did beat guessing, "
            "even allowing for the number tried."
        )
    else:
        verdict = (
            "So there is no evidence that these indicators tell the groups apart. A "
            "small squad can hide a real difference."
        )
    report.summary.append(
        f"Counting both groups equally, it scores {balanced:.0%} ({low:.0%} to "
        f"{high:.0%}), where any kind of guessing scores 50%. {verdict}"
    )
    if main_is_clear or n_clear:
        report.summary.append(
            f"Of the {len(results)} models tried, {results['contender'].sum()} could "
            "be the best, allowing for luck."
        )
    report.add_section(
        "How well can the groups be told apart?",
        "Each mark is a model's accuracy on new players, and its line shows the "
        "uncertainty. The dashes mark always guessing the commoner class. The main "
        "model is logistic regression on selected indicators. TPR is the share of "
        f"{fit.positive_} rows that were right, and TNR the share of {fit.negative_} "
        "rows. Guessing gives a kappa of 0 and an AUC of 0.5; perfection gives 1.",
    )
    report.add_figure(plots.full_against_reduced(results), "Each model's accuracy.")
    table = results[list(HEADINGS)].rename(columns=HEADINGS).rename_axis(columns=None)
    report.add_table("Models", table, decimals=2)
    report.add_figure(
        plots.confusion_matrix(fit, MAIN_MODEL), "The main model's hits and misses."
    )
    return bool(main_is_clear or n_clear)


def _steady(fit: Comparison, X: pd.DataFrame) -> list[Any]:
    """List what most folds chose, in the search's order, which puts twins last."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", NOTHING_FOUND)
        search = CFS().fit(X, fit.actual_)
    order = search.searched_ + search.added_
    return [name for name in order if fit.frequency_[name] >= STEADY]


def _add_indicators(
    report: Report, fit: Comparison, effects: pd.DataFrame, steady: list[Any]
) -> None:
    table = effects.assign(chosen=fit.frequency_, size=effects["d"].abs())
    table = table.sort_values(["chosen", "size"], ascending=False).drop(columns="size")
    if steady:
        findings = [
            f"{name} ({'higher' if d > 0 else 'lower'} for {fit.positive_})"
            if abs(d) >= 0.2
            else f"{name} (with similar averages)"
            for name, d in effects.loc[steady[:5], "d"].items()
        ]
        report.summary.append(
            f"The most useful indicators were {', '.join(findings)}. Others that "
            "measure much the same thing might do as well."
        )
    else:
        report.summary.append("No indicator can be recommended from this data.")
    report.add_section(
        "Which indicators differ?",
        "Cohen's d is the gap between the averages, in standard deviations: 0.2 is "
        "small and 0.8 large. The biggest of many gaps is partly luck. 'Chosen' is the "
        "share of folds that selected the indicator. One that is not chosen may still "
        "differ, but repeat what another says.",
    )
    report.add_figure(cfs_plots.effect_sizes(effects), "The largest effect sizes.")
    report.add_table("Indicators", table.rename(columns={"chosen": "Chosen"}), 2)


def _methods(fit: Comparison, unit: str) -> str:
    return (
        f"Six classifiers were compared after {CITATION}, on all indicators and on "
        "those chosen by correlation-based feature selection with best-first search "
        f"(Hall, 1999). Cross-validation had {fit.n_folds} stratified folds, grouped "
        f"by {unit} (seed {fit.random_state}), with selection, scaling and mean "
        "imputation inside each training fold. The classifiers had rugbylab's default "
        "settings and were not tuned. The main model, logistic regression on selected "
        "indicators, was fixed in advance, and the positive class was "
        f"{fit.positive_}. Accuracy has Korn-Graubard 95% intervals clustered by "
        f"{unit}, with the variance doubled to allow for overlapping training sets. "
        "Evidence of a difference was a balanced accuracy whose interval lay above "
        "50%, with a Bonferroni correction for the other models. Effect sizes are "
        "Cohen's d over rows, with the pooled SD."
    )
