"""What separates two groups of players? The page of the classifiers template."""

from collections.abc import Hashable, Sequence

import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.notes import quiet_notes
from rugbylab.classification.comparison.effects import effect_sizes
from rugbylab.classification.comparison.estimator import Comparison, copies_of_label
from rugbylab.plots import cfs as cfs_plots
from rugbylab.plots import classifiers as plots
from rugbylab.reports.page import Report
from rugbylab.reports.sources import reading_notes
from rugbylab.reports.squad import FEWEST, prepare_squad
from rugbylab.selection import CFS

CITATION = "Adeyemo et al., Science and Medicine in Football 8(1), 68-75"
# Named before any data is seen: the top score of twelve would be partly luck.
MAIN_MODEL = ("Logistic regression", "selected")
STEADY = 0.8  # the share of folds that must choose an indicator for it to be named
PROMISING = 0.65  # a balanced accuracy that is worth collecting more data for
# Each phrase applies from this balanced accuracy, or this Cohen's d, upwards.
HOW_WELL = {0.8: "well", 0.65: "partly, with many mistakes", 0: "only slightly"}
HOW_LARGE = {0.8: "large", 0.5: "medium", 0.2: "small", 0: "very small"}
HEADINGS = {
    "accuracy": "Accuracy",
    "lower": "95% from",
    "upper": "95% to",
    "tpr": "TPR",
    "tnr": "TNR",
    "kappa": "Kappa",
    "auc": "AUC",
    "contender": "Could be top",
}


def classifiers_report(
    table: pd.DataFrame,
    source: str,
    *,
    player: str,
    label: str,
    classes: Sequence[Hashable],
    match: str | None = None,
    shared_matches: bool = True,
    indicators: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    random_state: int = 0,
) -> Report:
    """Select indicators, and test by player how well they tell two classes apart.

    The second of ``classes`` is the positive one. Without ``indicators``, every
    other column of numbers is used, apart from those to ``ignore``.

    Matches are held out as well as players. Unless ``match`` names their column, it
    is looked for. Without one the page claims no difference between the classes,
    until ``shared_matches=False`` says that no two rows share a match or session.
    """
    X, y, players, matches, notes = prepare_squad(
        table, player, label, classes, match, shared_matches, indicators, ignore
    )
    negative, positive = map(str, classes)
    report = Report(f"What separates {positive} from {negative}?", source, notes=notes)
    report.notes[:0] = reading_notes(table)
    sizes = players.groupby(y).nunique()[[negative, positive]]
    # With matches, every fold of players meets every fold of matches: 25 in all.
    n_folds = min(10, int(sizes.min())) if matches is None else FEWEST
    fit = Comparison(n_folds=n_folds, positive=positive, random_state=random_state)
    if copies := copies_of_label(X, y):
        raise ValueError(
            f"{listing(copies)} matches the label in every row. If it is the label "
            "under another name, leave it out."
        )
    with quiet_notes():
        fit.fit(X, y, groups=players, matches=matches)

    _describe_data(report, fit, X, sizes)
    may_be_matches = shared_matches and matches is None
    has_evidence = _add_verdict(report, fit, may_be_matches)
    _add_models(report, fit)
    effects = effect_sizes(X.drop(columns=fit.left_out_), y, positive)
    described = X[effects["d"].dropna().index]  # d needs two values in each class
    steady = _steady(fit, described) if has_evidence else []
    _add_indicators(report, fit, effects, steady)
    report.summary.append(
        "This describes the two groups as they are. It doesn't show what causes a "
        "difference, or who will move from one group to the other."
    )
    if may_be_matches:
        report.notes.append(
            f"No column was found that names at least {FEWEST} matches in each group, "
            "so the scores are for new players in the same matches, and no difference "
            "is claimed. Name such a column in MATCH. If no two rows come from one "
            "match or session, set SHARED_MATCHES = False."
        )
    report.methods = _methods(fit, may_be_matches)
    return report


def _describe_data(
    report: Report, fit: Comparison, X: pd.DataFrame, sizes: pd.Series
) -> None:
    who = " and ".join(f"{count} {name}" for name, count in sizes.items())
    report.notes.insert(
        0,
        f"The analysis has {len(X):,} rows and {len(fit.frequency_)} indicators, from "
        f"{who} players.",
    )
    if in_both := (fit.actual_.groupby(fit.groups_).nunique() == 2).sum():
        report.notes.append(
            f"Players with rows in both groups: {in_both}. Each is counted in both, "
            "and all of a player's rows were tested together."
        )
    report.notes += fit.notes_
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
            f"Folds in which no indicator was selected: {nothing} of "
            f"{len(fit.chosen_)}. There the selected models guessed the commoner class."
        )


def _phrase(phrases: dict[float, str], value: float) -> str:
    return phrases[max(start for start in phrases if start <= value)]


def _add_verdict(report: Report, fit: Comparison, may_be_matches: bool) -> bool:
    """Say how well the classes can be told apart, and return whether they can."""
    main, level = fit.results_.loc[MAIN_MODEL], 1 - 0.05 / len(fit.results_)
    balanced, low, high = fit.balanced_accuracy(MAIN_MODEL)
    n_clear = sum(
        fit.balanced_accuracy(model, level)["lower"] > 0.5
        for model in fit.results_.index
    )
    beats_guessing = bool(low > 0.5 or n_clear)
    if beats_guessing and may_be_matches:
        headline = "We can't yet say whether the groups differ."
        verdict = (
            "But the matches are not known. Teammates share a wet day or a weak "
            "opponent, and a model can beat guessing just by recognising those. The "
            "notes on the data say how to settle it."
        )
    elif low > 0.5:
        headline = f"The groups can be told apart {_phrase(HOW_WELL, balanced)}."
        verdict = "That is better than luck would explain."
    elif n_clear:
        headline = "There are signs that the groups can be told apart."
        verdict = (
            f"That could be luck, but {n_clear} of the other models did beat guessing, "
            "even allowing for the number tried."
        )
    elif balanced >= PROMISING:
        headline = "There is too little data to say whether the groups differ."
        verdict = (
            "So there is no evidence yet: with so few players or matches, even this "
            "score could be luck."
        )
    else:
        headline = "The groups could not be told apart."
        verdict = (
            "So there is no evidence that these indicators tell the groups apart. A "
            "small squad, or a short season, can hide a real difference."
        )
    new = "players" if fit.matches_ is None else "players and in matches"
    report.summary += [
        f"{headline} A model was shown single performances by {new} that it had "
        f"never seen. It named the right group for {main['tpr']:.0%} of those from "
        f"{fit.positive_}, and {main['tnr']:.0%} of those from {fit.negative_}.",
        f"Counting both groups equally, that is {balanced:.0%} right (95% interval "
        f"{low:.0%} to {high:.0%}), where any kind of guessing gets 50%. {verdict}",
    ]
    return beats_guessing and not may_be_matches


def _add_models(report: Report, fit: Comparison) -> None:
    results, main = fit.results_, fit.results_.loc[MAIN_MODEL]
    report.add_section(
        "How well can the groups be told apart?",
        "The main model, logistic regression on selected indicators, was right for "
        f"{main['accuracy']:.0%} of all performances (95% interval {main['lower']:.0%} "
        f"to {main['upper']:.0%}). Always naming the larger group gets "
        f"{main['baseline']:.0%}. The grid counts its hits and misses.",
    )
    report.add_figure(
        plots.confusion_matrix(fit, MAIN_MODEL), "The main model's hits and misses."
    )
    report.add_section(
        "Would another model do better?",
        f"Of the {len(results)} models tried, {results['contender'].sum()} could be "
        "the most accurate, allowing for luck. Each mark is a model's accuracy on new "
        "players, and its line shows the uncertainty. The dashes mark always naming "
        f"the larger group. In the table, TPR is the share right for {fit.positive_}, "
        f"and TNR for {fit.negative_}: a model with either near 0 is of no use, "
        "whatever its accuracy. Guessing gives a kappa of 0 and an AUC of 0.5; "
        "perfection gives 1.",
    )
    report.add_figure(plots.full_against_reduced(results), "Each model's accuracy.")
    table = results.assign(
        contender=results["contender"].map({True: "yes", False: "no"})
    )
    table = table[list(HEADINGS)].rename(columns=HEADINGS).rename_axis(columns=None)
    report.add_table("Models", table, decimals=2)


def _steady(fit: Comparison, X: pd.DataFrame) -> list[Hashable]:
    """List what most folds chose, in the search's order, which puts twins last."""
    with quiet_notes():
        search = CFS().fit(X, fit.actual_)
    order = search.searched_ + search.added_
    return [name for name in order if fit.frequency_[name] >= STEADY]


def _finding(fit: Comparison, effect: pd.Series) -> str:
    """Describe one indicator in its own units."""
    d, groups = effect["d"], (fit.positive_, fit.negative_)
    means = [effect[f"{group} mean"] for group in groups]
    first, second = (f"{m:,.0f}" if abs(m) >= 100 else f"{m:.3g}" for m in means)
    return (
        f"{effect.name} ({'higher' if d > 0 else 'lower'} for {fit.positive_}): "
        f"{first} against {second} on average, a {_phrase(HOW_LARGE, abs(d))} gap."
    )


def _add_indicators(
    report: Report, fit: Comparison, effects: pd.DataFrame, steady: list[Hashable]
) -> None:
    table = effects.assign(chosen=fit.frequency_, size=effects["d"].abs())
    table = table.sort_values(["chosen", "size"], ascending=False).drop(columns="size")
    if steady:
        report.summary += [_finding(fit, effects.loc[name]) for name in steady[:5]]
        report.summary.append(
            "Those were the most useful indicators. Others that measure much the same "
            "thing might do as well."
        )
    else:
        report.summary.append("No indicator can be recommended from this data.")
    report.add_section(
        "Which indicators differ?",
        "Cohen's d is the gap between the averages, in standard deviations: 0.2 is "
        "small and 0.8 large. The biggest of many gaps is partly luck. 'Chosen' is the "
        f"share of the {len(fit.chosen_)} test runs that selected the indicator. One "
        "that is not chosen may still differ, but repeat what another says. One with "
        "similar averages can be chosen because its highest or lowest values differ.",
    )
    report.add_figure(cfs_plots.effect_sizes(effects), "The largest effect sizes.")
    report.add_table("Indicators", table.rename(columns={"chosen": "Chosen"}), 2)


def _methods(fit: Comparison, may_be_matches: bool) -> str:
    evidence = (
        "Evidence of a difference was a balanced accuracy whose interval lay above "
        "50%, with a Bonferroni correction for the other models."
    )
    if may_be_matches:
        evidence = "Matches could not be held out, so no difference was claimed."
    elif fit.matches_ is None:
        evidence += " No two rows were taken to share a match."
    else:
        evidence += (
            " Each pair of a player fold and a match fold was tested by models trained "
            "on the rows in neither, and the two clusterings' variances were added."
        )
    return (
        f"Six classifiers were compared after {CITATION}, on all indicators and on "
        "those chosen by correlation-based feature selection with best-first search "
        f"(Hall, 1999). Cross-validation had {fit.n_folds} stratified folds, grouped "
        f"by {fit.held_out_} (seed {fit.random_state}), with selection, scaling and "
        "mean imputation inside each training fold. The classifiers had rugbylab's "
        "default settings and were not tuned. The main model, logistic regression on "
        "selected indicators, was fixed in advance, and the positive class was "
        f"{fit.positive_}. Accuracy has Korn-Graubard 95% intervals, clustered in the "
        "same way, with the variance doubled to allow for overlapping training sets. "
        f"{evidence} Effect sizes are Cohen's d over rows, with the pooled SD."
    )
