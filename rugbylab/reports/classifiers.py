"""What separates two groups of players? The page of the classifiers template."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.notes import quiet_notes
from rugbylab._core.repeats import UNSTATED
from rugbylab.classification.comparison.chance import TEST
from rugbylab.classification.comparison.effects import effect_sizes
from rugbylab.classification.comparison.estimator import Comparison
from rugbylab.classification.comparison.inputs import copies_of_label
from rugbylab.mixed import differences
from rugbylab.plots import classifiers as plots
from rugbylab.plots import mixed as mixed_plots
from rugbylab.reports.page import Report, p_text
from rugbylab.reports.sources import reading_notes
from rugbylab.reports.squad import FEWEST, prepare_squad

CITATION = "Adeyemo et al., Science and Medicine in Football 8(1), 68-75"
# Named before any data is seen: the top score of twelve would be partly luck.
MAIN_MODEL = ("Logistic regression", "selected")
MOST_FINDINGS = 5
# Each phrase applies from this balanced accuracy, or this Cohen's d, upwards.
HOW_WELL = {0.8: "well", 0.65: "partly, with many mistakes", 0: "only slightly"}
HOW_LARGE = {0.8: "large", 0.5: "medium", 0.2: "small", 0: "very small"}
GAP_HEADINGS = {
    "difference": "Gap",
    "lower": "95% from",
    "upper": "95% to",
    "d": "In SDs",
    "p_adjusted": "Adjusted p",
    "detectable": "Detectable",
}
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
    """Say how two classes differ, and then how well models tell them apart.

    The second of ``classes`` is the positive one. Without ``indicators``, every
    other column of numbers is used, apart from those to ``ignore``.

    Matches are allowed for as well as players. Unless ``match`` names their column, it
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
    may_be_matches = shared_matches and matches is None
    with quiet_notes():
        # A round or a date may cover a match of each squad's, which the permutation
        # test would take for one. So the page gives it only where none are shared.
        fit.fit(X, y, groups=players, matches=UNSTATED if may_be_matches else matches)
        used = X.drop(columns=fit.left_out_)
        gaps = differences(used, y, groups=players, matches=matches, positive=positive)
    is_tested = matches is None and not np.isnan(fit.p_value_)

    _describe_data(report, fit, X, sizes, is_tested)
    report.notes += gaps.attrs["notes"]
    averages = effect_sizes(used, y, positive)
    _add_findings(report, fit, gaps, averages, may_be_matches)
    _add_gaps(report, fit, gaps, may_be_matches)
    _add_verdict(report, fit, is_tested, may_be_matches)
    _add_models(report, fit)
    _add_indicators(report, fit, averages)
    report.summary.append(
        "This describes the two groups as they are. It doesn't show what causes a "
        "difference, or who will move from one group to the other."
    )
    if may_be_matches:
        report.notes.append(
            f"No column was found that names at least {FEWEST} matches in each group, "
            "so the figures are for these matches alone, and no difference "
            "is claimed. Name such a column in MATCH. If no two rows come from one "
            "match or session, set SHARED_MATCHES = False."
        )
    report.methods = _methods(fit, gaps, is_tested, may_be_matches)
    return report


def _describe_data(
    report: Report, fit: Comparison, X: pd.DataFrame, sizes: pd.Series, is_tested: bool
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
            f"{len(fit.chosen_)}. There the selected models guessed the commoner class."
        )


def _phrase(phrases: dict[float, str], value: float) -> str:
    return phrases[max(start for start in phrases if start <= value)]


def _add_findings(
    report: Report,
    fit: Comparison,
    gaps: pd.DataFrame,
    averages: pd.DataFrame,
    may_be_matches: bool,
) -> None:
    """Open with the question, its answer, and the clearest gaps in their own units."""
    gaps = gaps.sort_values("p_value", kind="stable")
    clear = gaps[gaps["p_adjusted"] < 0.05]
    which = (
        f"{len(clear)} of the {len(gaps)} indicators"
        if len(gaps) > 1
        else "the one indicator"
    )
    if clear.empty:
        answer = "No clear difference was found, which doesn't show that there is none."
    elif may_be_matches:
        answer = (
            f"We can't yet say. In these matches there are gaps in {which}, but the "
            "table doesn't say which match each row is from, and a wet day or a weak "
            "opponent moves a whole team's figures. The notes say how to settle it."
        )
    else:
        answer = f"Yes: the groups clearly differ in {which}."
    repeats = "players" if fit.matches_ is None else "players and between matches"
    report.summary.append(
        f"Do {fit.positive_} and {fit.negative_} differ on average, by more than the "
        f"usual variation between {repeats} would explain? {answer}"
    )
    shown = gaps.head(3) if clear.empty else clear.head(MOST_FINDINGS)
    usual = averages[f"{fit.negative_} mean"]
    report.summary += [_finding(gap, usual[name]) for name, gap in shown.iterrows()]
    if len(clear) > len(shown):
        report.summary.append("Those are the clearest. The table has the others.")
    elif clear.empty and len(gaps) > len(shown):
        report.summary.append("Those came closest. The table has the others.")
    in_sds = gaps["detectable"] * gaps["d"] / gaps["difference"]
    if len(unclear := in_sds.drop(clear.index).dropna()):
        report.summary.append(
            f"Where nothing is clear, a gap of less than about {unclear.median():.1f} "
            "standard deviations could have been missed. One of 0.8 counts as large."
        )


def _finding(gap: pd.Series, usual: float) -> str:
    """Describe one indicator in its own units."""
    is_higher = gap["difference"] > 0
    decimals = max(0, 1 - int(np.floor(np.log10(gap["upper"] - gap["difference"]))))
    write = f"{{:z,.{decimals}f}}".format
    way, other = ("higher", "lower") if is_higher else ("lower", "higher")
    low, high = sorted(gap[["lower", "upper"]] * (1 if is_higher else -1))
    limits = (
        f"{write(low)} to {write(high)}"
        if low > 0
        else f"{write(-low)} {other} to {write(high)} {way}"
    )
    verdict = (
        f"That is a {_phrase(HOW_LARGE, abs(gap['d']))} gap."
        if gap["p_adjusted"] < 0.05
        else "That could be luck, given the number of indicators tried. A true gap of "
        f"{write(gap['detectable'])} would usually have been found."
    )
    return (
        f"{gap.name}: {write(abs(gap['difference']))} {way} for {gap['first']} (95% "
        f"interval {limits}), where the average for {gap['second']} is {write(usual)}. "
        f"{verdict}"
    )


def _add_gaps(
    report: Report, fit: Comparison, gaps: pd.DataFrame, may_be_matches: bool
) -> None:
    report.add_section(
        "Which indicators differ?",
        f"Each gap is {fit.positive_} minus {fit.negative_}"
        f"{', in these matches alone' if may_be_matches else ''}. The figure puts the "
        "clearest in standard deviations (SDs), where 0.2 is small and 0.8 large. Blue "
        "ones stand out even allowing for the number of indicators: their adjusted p "
        "is below 0.05. The table is in each indicator's own units. 'Detectable' is "
        "the smallest true gap that this much data would find four times in five.",
    )
    report.add_figure(
        mixed_plots.effects(gaps), "The clearest gaps, with their intervals."
    )
    table = gaps.sort_values("p_value", kind="stable")[list(GAP_HEADINGS)].rename_axis(
        None
    )
    report.add_table("Differences", table.rename(columns=GAP_HEADINGS), {"In SDs": 2})


def _add_verdict(
    report: Report, fit: Comparison, is_tested: bool, may_be_matches: bool
) -> None:
    """Say how well one performance shows its class."""
    main = fit.results_.loc[MAIN_MODEL]
    balanced, low, high = fit.balanced_accuracy(MAIN_MODEL)
    if low <= 0.5:
        verdict = "So this model may be no better than guessing."
    elif may_be_matches:
        verdict = "It may only be recognising the matches."
    else:
        verdict = f"So the groups can be told apart {_phrase(HOW_WELL, balanced)}."
    if is_tested:
        did = "did" if fit.p_value_ < 0.05 else "did not"
        verdict += (
            f" Taken together, the indicators {did} beat chance in a test that "
            f"shuffles the players ({p_text(fit.p_value_)})."
        )
    new = "players" if fit.matches_ is None else "players, and in matches,"
    report.summary.append(
        "Can one performance show which group a player is in? That is harder than "
        f"comparing averages. A model was shown performances by {new} that it had "
        f"never seen. It named the right group for {main['tpr']:.0%} of those from "
        f"{fit.positive_}, and {main['tnr']:.0%} of those from {fit.negative_}. "
        f"Counting both groups equally, that is {balanced:.0%} right (95% interval "
        f"{low:.0%} to {high:.0%}), where guessing gets 50%. {verdict}"
    )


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


def _add_indicators(report: Report, fit: Comparison, averages: pd.DataFrame) -> None:
    table = averages.assign(Chosen=fit.frequency_, size=averages["d"].abs())
    table = table.sort_values(["Chosen", "size"], ascending=False).drop(columns="size")
    report.add_section(
        "Which indicators did the models use?",
        f"'Chosen' is the share of the {len(fit.chosen_)} test runs that selected the "
        "indicator. One that is not chosen may still differ, but repeat what another "
        "says. The averages and Cohen's d here count every row alike, so they can "
        "differ a little from the gaps above, which allow for who played most.",
    )
    report.add_table("Indicators", table, 2)


def _methods(
    fit: Comparison, gaps: pd.DataFrame, is_tested: bool, may_be_matches: bool
) -> str:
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
    return (
        f"The groups were compared with {gaps.attrs['method']}, allowing for {design}. "
        "Detectable differences are for 80% power (Bloom, 1995). "
        f"Six classifiers were then compared after {CITATION}, on all indicators and "
        "on those chosen by correlation-based feature selection with best-first search "
        f"(Hall, 1999). Cross-validation had {fit.n_folds} stratified folds, grouped "
        f"by {fit.held_out_}{dealt} (seed {fit.random_state}), with selection, scaling "
        "and mean imputation inside each training fold."
        f"{'' if fit.matches_ is None else crossed} The classifiers had rugbylab's "
        "default settings and were not tuned. The main model, logistic regression on "
        "selected indicators, was fixed in advance, and the positive class was "
        f"{fit.positive_}. Their 95% intervals used {fit.interval_method_}."
        f"{f' The test against chance was {TEST}.' if is_tested else ''}"
    )
