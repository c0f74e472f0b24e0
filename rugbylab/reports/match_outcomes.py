"""Which indicators go with winning? The page of the match outcomes template."""

import math
from collections.abc import Hashable, Sequence

import matplotlib.pyplot as plt
import pandas as pd

from rugbylab._core.checks import listing, require_count, varies
from rugbylab._core.columns import Columns
from rugbylab.classification.forest.estimator import (
    Forest,
    check_size,
    partial_dependence,
)
from rugbylab.classification.outcomes.analysis import MatchAnalysis, analyse_matches
from rugbylab.plots import forest as plots
from rugbylab.reports.page import Report, p_text
from rugbylab.reports.sources import reading_notes
from rugbylab.selection import somers_d

CITATION = "Scott et al. (2023), Journal of Science and Medicine in Sport 26(1), 63-68"
FEWEST_PERMUTATIONS = 19  # with fewer, p can't reach 0.05
ACCURACY_HEADINGS = {
    "accuracy": "Right (%)",
    "lower": "95% from",
    "upper": "95% to",
    "wins": "Of wins",
    "losses": "Of losses",
}


def match_outcomes_report(
    table: pd.DataFrame,
    source: str,
    *,
    indicators: Sequence[Hashable] | None = None,
    columns: Columns = None,
    test_season: Hashable = None,
    n_trees: int = 100,
    n_permutations: int = 199,
    random_state: int = 0,
    n_jobs: int | None = None,
) -> Report:
    """Analyse a league's table or one club's sheet, as far as its data allows."""
    require_count(n_permutations, "n_permutations", least=FEWEST_PERMUTATIONS)
    check_size(n_trees, n_permutations)
    study = analyse_matches(
        table,
        indicators,
        columns=columns,
        test_season=test_season,
        n_trees=5 * n_trees,
        candidate_trees=n_trees,
        tree_counts=[5 * n_trees],
        random_state=random_state,
        n_jobs=n_jobs,
    )
    matches = study.matches
    # Choosing the kind of data in advance, and testing only it, keeps the test honest.
    kind = "relative" if "relative" in matches.data else "isolated"
    X, y = matches.data[kind], matches.labels["result"]
    tested = Forest(
        n_trees, n_permutations=n_permutations, random_state=random_state, n_jobs=n_jobs
    ).fit(X, y, matches.groups, matches.teams)

    report = Report("Which indicators go with winning?", source)
    report.notes = [
        f"The analysis has {matches.groups.nunique()} matches and {X.shape[1]} "
        f"indicators. Its rows are {(y == 'win').sum()} wins and "
        f"{(y == 'loss').sum()} losses.",
        *reading_notes(table),
        *study.notes_,
    ]
    if len(flat := X.columns[~varies(X)]):
        report.notes.append(
            f"The same in every row, so of no use: {listing(flat, 50)}."
        )
    _add_accuracy(report, study, kind)
    _add_indicators(report, tested, X, y, kind)
    _add_comparisons(report, study, kind)
    report.summary.append(
        "These figures describe matches that are over. They don't forecast results "
        "or show what causes them: a team that is ahead plays differently."
    )
    report.methods = _methods(study, tested, kind)
    return report


def _add_accuracy(report: Report, study: MatchAnalysis, kind: str) -> None:
    score = study.accuracy.loc[kind, "full"]
    verdict = "evidence" if score["lower"] > study.baseline else "no firm evidence"
    report.summary.append(
        f"From the indicators alone, the model named {score['accuracy']:.0%} of "
        f"results that it had not seen (95% interval {score['lower']:.0%} to "
        f"{score['upper']:.0%}). That is {verdict} that it beats always naming the "
        f"commoner result, which gets {study.baseline:.0%}."
    )
    report.add_section(
        "Can the figures tell who won?",
        "Isolated means a team's own figures, and relative means its own minus the "
        "opponent's. A full model has every indicator, and a reduced one has a short "
        "list. Trust a model only if its whole line is right of the dashes.",
    )
    figure = plots.accuracies(study.accuracy, study.baseline)
    report.add_figure(figure, "Each model's accuracy, with its interval.")
    table = 100 * study.accuracy[list(ACCURACY_HEADINGS)]
    table.index = [", ".join(key).capitalize() for key in table.index]
    report.add_table("Accuracy", table.rename(columns=ACCURACY_HEADINGS), decimals=0)


def _add_indicators(
    report: Report, tested: Forest, X: pd.DataFrame, y: pd.Series, kind: str
) -> None:
    ranked = tested.importance_.sort_values("decrease", ascending=False, kind="stable")
    clear, won = ranked[ranked["p_adjusted"] <= 0.05], y == "win"
    figures = "own minus opponent's" if kind == "relative" else "own figures"
    for name, p in clear["p_adjusted"].items():
        d = float(somers_d(X[name], won))
        # A forest can also find a sweet spot, which has no one direction.
        way = "higher in wins" if d > 0 else "lower in wins"
        way = (
            way
            if abs(d) >= 0.1
            else "linked with the result, though not in one direction"
        )
        report.summary.append(
            f"{name} is {way}, by more than luck would explain ({p_text(p)}). "
            + _averages(X[name], won, figures)
        )
    if clear.empty:
        report.summary.append(
            f"There is no evidence for any one indicator. {ranked.index[0]} comes top, "
            f"but one of them had to ({p_text(ranked['p_adjusted'].iloc[0])}). A short "
            "run of matches can hide a real link."
        )
    report.add_section(
        "Which indicators does it rely on?",
        f"Each bar is the accuracy lost when that indicator ({figures}) is shuffled. "
        "A grey bar could be luck, or just a habit of the stronger sides. That is not "
        "proof that it doesn't matter. Indicators that overlap share the credit.",
    )
    report.add_figure(plots.importance(ranked, most=15), "Each indicator's importance.")
    table = {
        "Mean in wins": X[won].mean(),
        "Mean in losses": X[~won].mean(),
        "Accuracy lost (%)": 100 * ranked["decrease"],
        "p (adjusted)": ranked["p_adjusted"],
    }
    decimals = {name: 1 for name in table if name != "p (adjusted)"}
    report.add_table("Indicators", pd.DataFrame(table).loc[ranked.index], decimals)
    if len(clear):
        report.add_section(
            "Is more better?",
            f"How the model's vote changes with each indicator ({figures}). The ticks "
            "are your matches. Where there are few, the line means little.",
        )
        names = clear.index[:3]
        size = (1.5 + 2.5 * len(names), 3)
        axes = plt.subplots(1, len(names), figsize=size, squeeze=False)[1][0]
        for name, ax in zip(names, axes, strict=True):
            plots.dependence(partial_dependence(tested, X, name), X[name], ax=ax)
        report.add_figure(axes[0], "Votes for a win against each leading indicator.")


def _averages(column: pd.Series, won: pd.Series, figures: str) -> str:
    wins, losses = column[won].mean(), column[~won].mean()
    if column.min() < 0 and math.isclose(wins, -losses):  # a league's mirrored rows
        way = "more" if wins > 0 else "less"
        return f"Winners average {abs(wins):,.1f} {way} than their opponents."
    return f"It averages {wins:z,.1f} in wins and {losses:z,.1f} in losses ({figures})."


def _add_comparisons(report: Report, study: MatchAnalysis, kind: str) -> None:
    if kind == "relative":
        gap = study.comparisons.loc["relative − isolated, full"]
        is_clear = gap["p_adjusted"] <= 0.05
        way = "helps" if gap["difference"] > 0 else "hurts"
        verdict = (
            f"Measuring against the opponent {way}"
            if is_clear
            else "There is no firm evidence that measuring against the opponent helps"
        )
        report.summary.append(
            f"{verdict}: it changed the accuracy by {100 * gap['difference']:+z.0f} "
            f"percentage points{'' if is_clear else ', which could be luck'} "
            f"({p_text(gap['p_adjusted'])})."
        )
    else:
        report.summary.append(
            "Without the opponents' figures, a fast match can pass for a good "
            "performance. Record them if you can."
        )
    short_list = listing(study.models[kind, "reduced"].features_, most=30)
    short, full = (study.accuracy.loc[kind, "accuracy"][m] for m in ("reduced", "full"))
    p = study.comparisons.loc[f"reduced − full, {kind}", "p_adjusted"]
    report.add_section(
        "Would a short list do?",
        f"With only {short_list}, the {kind} model named {short:.0%} of results, "
        f"against {full:.0%} with every indicator. That gap "
        f"{'is more than luck would explain' if p <= 0.05 else 'could be luck'} "
        f"({p_text(p)}). Such a list changes from one run of matches to the next, and "
        "a place on it is not evidence. In the table, each gap is the first model's "
        "accuracy minus the second's.",
    )
    table = {
        "Gap (percentage points)": 100 * study.comparisons["difference"],
        "p (adjusted)": study.comparisons["p_adjusted"],
    }
    report.add_table("Comparisons", pd.DataFrame(table), {"Gap (percentage points)": 0})


def _methods(study: MatchAnalysis, tested: Forest, kind: str) -> str:
    is_paired = study.matches.groups.duplicated().any()
    shuffle = (
        "swapped within matches so that each team kept its number of wins in a season"
        if is_paired
        else "shuffled between the matches of a season"
    )
    return (
        f"Wins and losses were classified by random forests of {5 * tested.n_trees:,} "
        f"trees, with whole matches drawn into each bag, after {CITATION}. Reduced "
        "models took indicators in mRMR's order, keeping the fewest within one "
        "standard error of the best out-of-bag accuracy, and then tuned the "
        f"indicators per split ({tested.n_trees} trees for each candidate). Accuracy "
        "has Korn-Graubard intervals by match. Models were compared by sign-flip tests "
        "over matches, with Holm's correction. "
        + ("Both allowed for the overlap of folds. " if study.is_training.all() else "")
        + f"The mean decrease in accuracy of each {kind} indicator, in a forest of "
        f"{tested.n_trees} trees on all the matches, was tested against "
        f"{tested.n_permutations:,} forests with results {shuffle}, adjusted by the "
        f"max-T method (seed {tested.random_state}). The significance level was 0.05."
    )
