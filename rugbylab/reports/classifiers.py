"""What separates groups of players? The page of the classifiers template."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import as_list, listing
from rugbylab._core.notes import quiet_notes
from rugbylab._core.repeats import UNSTATED
from rugbylab.classification.comparison.chance import TEST
from rugbylab.classification.comparison.effects import effect_sizes
from rugbylab.classification.comparison.estimator import Comparison
from rugbylab.classification.comparison.inputs import copies_of_label
from rugbylab.classification.multiclass import AUC_AVERAGE
from rugbylab.mixed import differences
from rugbylab.plots import cfs as cfs_plots
from rugbylab.plots import classifiers as plots
from rugbylab.plots import mixed as mixed_plots
from rugbylab.reports.classifiers_findings import (
    MAIN_MODEL,
    decimals_for,
    findings,
    group_name,
    in_a_sentence,
    the_groups,
)
from rugbylab.reports.page import Report, p_text
from rugbylab.reports.sources import reading_notes
from rugbylab.reports.squad import FEWEST, prepare_squad

CITATION = "Adeyemo et al., Science and Medicine in Football 8(1), 68-75"
MOST_DRAWN = 12
GAP_HEADINGS = {
    "difference": "Gap",
    "lower": "95% from",
    "upper": "95% to",
    "d": "In SDs",
    "p_adjusted": "Adjusted p",
    "detectable": "Detectable",
}


def classifiers_report(
    table: pd.DataFrame,
    source: str,
    *,
    player: str,
    label: str,
    classes: Sequence[Hashable] | None = None,
    match: str | None = None,
    shared_matches: bool = True,
    indicators: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    random_state: int = 0,
) -> Report:
    """Say how two or more classes differ, and then how well models tell them apart.

    Parameters
    ----------
    table : DataFrame
        A row for each player in each match.
    source : str
        Where the data came from.
    player, label : str
        The columns that name each row's player and its class.
    classes : list, optional
        The classes to compare. The default is all. Of two, the second is positive.
    match : str, optional
        The column that names the match. By default it is looked for.
    shared_matches : bool
        False says that no two rows share a match or session. Otherwise the page claims
        no difference unless it knows the matches.
    indicators, ignore : list of str
        The columns to use, and those not to. The default is every other measure.
    random_state : int
        The seed of the folds and the shuffles.
    """
    X, y, players, matches, notes = prepare_squad(
        table, player, label, classes, match, shared_matches, indicators, ignore
    )
    if copies := copies_of_label(X, y):
        raise ValueError(
            f"{listing(copies)} matches the label in every row. If it is the label "
            "under another name, leave it out."
        )
    sizes = players.groupby(y).nunique()
    is_ordered = classes is not None and len(sizes) == 2
    positive = str(as_list(classes or [])[1]) if is_ordered else None
    # With matches, every fold of players meets every fold of matches: 25 in all.
    n_folds = min(10, int(sizes.min())) if matches is None else FEWEST
    fit = Comparison(n_folds=n_folds, positive=positive, random_state=random_state)
    may_be_matches = shared_matches and matches is None
    with quiet_notes():
        fit.fit(X, y, groups=players, matches=UNSTATED if may_be_matches else matches)
        used = X.drop(columns=fit.left_out_)
        gaps = differences(used, y, groups=players, matches=matches, positive=positive)
    gaps = gaps.sort_values("p_value", kind="stable")
    averages = effect_sizes(used, y, positive)

    report = Report(f"What separates {the_groups(fit)}?", source)
    report.summary = findings(fit, gaps, averages, may_be_matches)
    report.caution = (
        "This describes the groups as they are, and doesn't show what causes a "
        "difference or who will move from one group to another."
    )
    report.notes = reading_notes(table) + notes
    _describe_data(report, fit, X, sizes[fit.classes_])
    report.notes += gaps.attrs["notes"]
    if may_be_matches:
        report.notes.append(
            f"No column was found that names at least {FEWEST} matches in each group, "
            "so the figures are for these matches alone, and no difference "
            "is claimed. Name such a column in MATCH. If no two rows come from one "
            "match or session, set SHARED_MATCHES = False."
        )
    _add_gaps(report, fit, gaps, may_be_matches)
    _add_averages(report, fit, averages.loc[gaps.index.union(averages.index, False)])
    _add_main_model(report, fit)
    _add_models(report, fit)
    report.methods = _methods(fit, gaps, may_be_matches)
    return report


def _describe_data(
    report: Report, fit: Comparison, X: pd.DataFrame, sizes: pd.Series
) -> None:
    who = in_a_sentence(f"{count} {group_name(name)}" for name, count in sizes.items())
    report.notes.insert(
        0,
        f"The analysis has {len(X):,} rows and {len(fit.frequency_)} indicators, from "
        f"{who} players.",
    )
    if in_several := (fit.actual_.groupby(fit.groups_).nunique() > 1).sum():
        report.notes.append(
            f"Players with rows in more than one group: {in_several}. Each is counted "
            "in those groups, and all of a player's rows were tested together."
        )
    is_tested = not np.isnan(fit.p_value_)
    report.notes += [n for n in fit.notes_ if is_tested or "permutation test" not in n]
    if fit.n_empty_cells_:
        report.notes.append(
            "Empty cells, which the classifiers filled with training means: "
            f"{fit.n_empty_cells_:,}."
        )
    if blank := (X.fillna(0) == 0).all(axis=1).sum():
        report.notes.append(
            f"Rows in which every indicator is 0 or empty: {blank:,}. They were kept, "
            "so remove them from the file if those players did not play."
        )
    if nothing := (~fit.chosen_.any(axis=1)).sum():
        report.notes.append(
            f"Folds in which no indicator was selected: {nothing} of "
            f"{len(fit.chosen_)}. There the selected models guessed the largest group."
        )


def _add_gaps(
    report: Report, fit: Comparison, gaps: pd.DataFrame, may_be_matches: bool
) -> None:
    headings = GAP_HEADINGS
    what = f"{group_name(fit.positive_)} minus {group_name(fit.negative_)}"
    if len(fit.classes_) > 2:
        headings = {"first": "Highest", "second": "Lowest"} | headings
        what = "the highest group's average minus the lowest's"
    report.add_section(
        "Which indicators differ?",
        f"Each gap is {what}{', in these matches alone' if may_be_matches else ''}. "
        "The figure puts the clearest in standard deviations (SDs), where 0.2 is small "
        "and 0.8 large. Blue ones stand out even allowing for the number of "
        "indicators: their adjusted p is below 0.05. Grey ones could be luck. The "
        "table is in each indicator's own units. 'Detectable' is the smallest true "
        "gap that this much data would find four times in five.",
    )
    drawn = mixed_plots.effects(gaps.head(MOST_DRAWN))
    report.add_figure(drawn, "The clearest gaps, with their intervals.")
    # One column holds every unit, so it needs a figure of the smallest margin.
    places = int(np.clip(gaps.apply(decimals_for, axis=1).max() - 1, 1, 4))
    table = gaps[list(headings)].rename(columns=headings).rename_axis("Indicator")
    report.add_table("Differences", table, dict.fromkeys(table, places) | {"In SDs": 2})


def _add_averages(report: Report, fit: Comparison, averages: pd.DataFrame) -> None:
    report.add_section(
        "What is usual for each group?",
        "The table has each group's averages. They count every row alike, so they "
        "can differ a little from the gaps above, which allow for who played most. "
        f"'Chosen' is the share of the {len(fit.chosen_)} test runs below that "
        "selected the indicator. One that is not chosen may still differ, but repeat "
        "what another says.",
    )
    if len(fit.classes_) > 2:
        drawn = cfs_plots.effect_sizes(averages.head(MOST_DRAWN))
        report.add_figure(drawn, "Each group's average, for the clearest indicators.")
    averages = averages.rename_axis("Indicator")
    table = pd.DataFrame({name: averages[f"{name} mean"] for name in fit.classes_})
    table["Chosen (%)"] = 100 * fit.frequency_
    report.add_table("Indicators", table, dict.fromkeys(table, 2) | {"Chosen (%)": 0})
    # Too wide for a phone, so it goes to Excel alone.
    report.tables["Means and SDs"] = averages.iloc[:, : 3 * len(fit.classes_)]


def _add_main_model(report: Report, fit: Comparison) -> None:
    new = "players" if fit.matches_ is None else "players, and in matches,"
    recalls = fit.recall(MAIN_MODEL)
    each = in_a_sentence(
        f"{share:.0%} for {group_name(name)}" for name, share in recalls.items()
    )
    test = ""
    if not np.isnan(fit.p_value_):
        test = (
            " A separate test asks whether all the indicators together beat chance, by "
            "shuffling the players among the groups. They "
            f"{'did' if fit.p_value_ < 0.05 else 'did not'} ({p_text(fit.p_value_)})."
        )
    report.add_section(
        "Can one performance show a player's group?",
        "That is harder than comparing averages. The main model, logistic regression "
        f"on selected indicators, was shown performances by {new} that it had never "
        f"seen. The share that it got right was {each}. Counting the groups equally, "
        f"that is {recalls.mean():.0%}. The grid counts its hits and misses.{test}",
    )
    matrix = fit.confusion_matrix(MAIN_MODEL).rename_axis("Actual")
    report.tables["Hits and misses"] = matrix.add_prefix("Called ")  # for Excel alone
    drawn = plots.confusion_matrix(fit, MAIN_MODEL)
    drawn.set_title("")
    report.add_figure(drawn, "The main model's hits and misses.")


def _add_models(report: Report, fit: Comparison) -> None:
    results = fit.results_
    report.add_section(
        "Would another model do better?",
        f"Of the {len(results)} models tried, {results['contender'].sum()} could be "
        "the most accurate, allowing for luck. Each mark is a model's accuracy over "
        "all the performances, and its line shows the uncertainty. The dashes mark "
        "always naming the largest group, which gets "
        f"{results['baseline'].iloc[0]:.0%}. A model that is hardly ever right for "
        "one group is of little use, whatever its accuracy. Guessing gives a kappa "
        "of 0 and an AUC of 0.5; perfection gives 1.",
    )
    report.add_figure(plots.full_against_reduced(results), "Each model's accuracy.")
    recalls = pd.DataFrame([fit.recall(model) for model in results.index])
    names = pd.Index([f"{name}, {kind}" for name, kind in results.index], name="Model")
    results, recalls = results.set_axis(names), 100 * recalls.set_axis(names)
    table = pd.DataFrame(
        {
            "Accuracy (%)": 100 * results["accuracy"],
            "95% from": 100 * results["lower"],
            "95% to": 100 * results["upper"],
            "Worst group (%)": recalls.min(axis=1),
            "Kappa": results["kappa"],
            "AUC": results["auc"],
            "Could be top": results["contender"].map({True: "yes", False: "no"}),
        }
    )
    report.add_table("Models", table, dict.fromkeys(table, 0) | {"Kappa": 2, "AUC": 2})
    report.tables["Right by group (%)"] = recalls.round(1)  # for Excel alone


def _methods(fit: Comparison, gaps: pd.DataFrame, may_be_matches: bool) -> str:
    if may_be_matches:
        design = "player. The matches were not known, so no difference was claimed"
    elif fit.matches_ is None:
        design = "player. No two rows were taken to share a match"
    else:
        design = "player and match"
    dealt = f", dealt {fit.n_repeats_} times" if fit.n_repeats_ > 1 else ""
    crossed = (
        " Each pair of a player fold and a match fold was tested by models trained on "
        "the rows in neither."
    )
    widest, scored = "", f"the positive class was {fit.positive_}"
    if len(fit.classes_) > 2:
        widest = (
            "Each p-value is an F test's, and the widest gap has Tukey's interval. "
        )
        scored = f"the AUC was {AUC_AVERAGE}"
    tested = "" if np.isnan(fit.p_value_) else f" The test against chance was {TEST}."
    return (
        f"The groups were compared with {gaps.attrs['method']}, allowing for {design}. "
        f"{widest}"
        "Detectable differences are for 80% power (Bloom, 1995). "
        f"Six classifiers were then compared after {CITATION}, on all indicators and "
        "on those chosen by correlation-based feature selection with best-first search "
        f"(Hall, 1999). Cross-validation had {fit.n_folds} stratified folds, grouped "
        f"by {fit.held_out_}{dealt} (seed {fit.random_state}), with selection, scaling "
        "and mean imputation inside each training fold."
        f"{'' if fit.matches_ is None else crossed} The classifiers had rugbylab's "
        "default settings and were not tuned. The main model, logistic regression on "
        "selected indicators, was fixed in advance, and "
        f"{scored}. Their 95% intervals used {fit.interval_method_}.{tested}"
    )
