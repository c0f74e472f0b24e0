"""Which indicators go with winning? The page of the match outcomes template."""

from collections.abc import Hashable, Sequence

import matplotlib.pyplot as plt
import pandas as pd

from rugbylab._core.checks import require_count
from rugbylab._core.columns import Columns
from rugbylab.classification.forest.estimator import (
    Forest,
    check_size,
    partial_dependence,
)
from rugbylab.classification.outcomes.analysis import MatchAnalysis, analyse_matches
from rugbylab.classification.outcomes.matches import Matches
from rugbylab.plots import forest as plots
from rugbylab.plots.mixed import effects as plot_effects
from rugbylab.reports.gaps import places_for
from rugbylab.reports.match_findings import findings, win_shares
from rugbylab.reports.page import Report, p_text, plain
from rugbylab.reports.sources import reading_notes

CITATION = "Scott et al. (2023), Journal of Science and Medicine in Sport 26(1), 63-68"
FEWEST_PERMUTATIONS = 19  # with fewer, p can't reach 0.05
EFFECT_HEADINGS = {
    "difference": "Wins minus losses",
    "lower": "95% from",
    "upper": "95% to",
    "detectable": "Could detect",
    "p_adjusted": "p (adjusted)",
}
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
    ignore: Sequence[Hashable] = (),
    columns: Columns = None,
    test_season: Hashable = None,
    n_trees: int = 100,
    n_permutations: int = 199,
    random_state: int = 0,
    n_jobs: int | None = None,
) -> Report:
    """Analyse a league's table or one club's sheet, as far as its data allows.

    Parameters
    ----------
    table : DataFrame
        A row for each team in each match, or a club's sheet with a row for each match.
    indicators, ignore : list, optional
        The columns to use, and those not to. The default is every measure that
        `rugbylab.data.column_roles` finds.
    columns : dict, optional
        Your names for the standard columns, as in ``{"match": "Fixture"}``.
    test_season : optional
        The season to test the models on. By default it is the one that sorts last.
    source : str
        Where the data came from, for the top of the page.
    n_trees : int
        The trees in each forest that is tuned or shuffled. Final models have five times
        as many.
    n_permutations : int
        How many times the results are shuffled, to test what the forest relies on.
    random_state, n_jobs
        The seed, and how many cores to use.
    """
    require_count(n_permutations, "n_permutations", least=FEWEST_PERMUTATIONS)
    check_size(n_trees, n_permutations)
    study = analyse_matches(
        table,
        indicators,
        columns=columns,
        ignore=ignore,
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
    ).fit(X, y, matches.groups, matches.teams, matches.home)

    report = Report("Which indicators go with winning?", source)
    report.notes = [
        f"The analysis has {matches.groups.nunique()} matches and {X.shape[1]} "
        f"indicators. Its rows are {(y == 'win').sum()} wins and "
        f"{(y == 'loss').sum()} losses.",
        *reading_notes(table),
        *study.notes_,
        *study.effects.attrs["notes"],
    ]
    _add_effects(report, study, kind)
    _add_accuracy(report, study, kind)
    _add_importance(report, tested, X, y, kind)
    _add_comparisons(report, study, kind)
    report.summary = findings(study, kind)
    report.caution = (
        "These figures describe matches that are over, and don't show what causes a "
        "win: a team that is ahead plays differently."
    )
    report.methods = _methods(study, tested, kind)
    return report


def _add_effects(report: Report, study: MatchAnalysis, kind: str) -> None:
    effects, matches = (
        study.effects.sort_values("p_value", kind="stable"),
        study.matches,
    )
    shares = win_shares(matches)
    if len(amounts := effects.drop(shares.index, errors="ignore")):
        if matches.groups.duplicated().any():
            what = "the winner's figure minus the loser's"
        else:
            what = "your average in wins minus your average in losses"
            what += ", measured against the opponent where you have their figure" * (
                kind == "relative"
            )
        if allowed := _allowed_for(matches):
            what += f", allowing for {allowed}"
        report.add_section(
            "How do wins differ from losses?",
            f"Each gap is {what}. A line is the range of gaps that fit these matches, "
            "and a blue one is more than luck would explain, with so many indicators "
            "looked at. The figure is in standard deviations, and the table in your "
            "own units. Could detect is the true gap that so many matches would show "
            "four times in five.",
        )
        ax = plot_effects(amounts)
        ax.set_xlabel("Wins minus losses (SDs), with 95% interval")
        report.add_figure(ax, "Wins minus losses, for each indicator.")
        table = amounts[list(EFFECT_HEADINGS)].rename(columns=EFFECT_HEADINGS)
        places = places_for(amounts["se"].min())
        report.add_table("Wins and losses", table.rename_axis(None), places)
    if len(shares):
        report.add_section(
            "How often was the match won?",
            "These indicators are a yes or a no, so each is given as the share of "
            "matches won with it and without it. Draws are left out.",
        )
        table = shares.assign(**{"p (adjusted)": effects["p_adjusted"]})
        report.add_table("Yes or no", table.dropna(axis=1, how="all"), 0)


def _allowed_for(matches: Matches) -> str:
    n_teams, n_seasons = matches.labels[["team", "season"]].nunique()
    held = {
        "the teams": n_teams > 1,
        "the season": n_teams == 1 and n_seasons > 1,
        "the venue": matches.home is not None and matches.home.nunique() > 1,
    }
    return " and ".join(name for name, is_held in held.items() if is_held)


def _add_accuracy(report: Report, study: MatchAnalysis, kind: str) -> None:
    score = study.accuracy.loc[kind, "full"]
    gap = study.against_baseline.loc[kind, "full"]
    verdict = (
        "is more than luck would explain" if gap["p_value"] <= 0.05 else "could be luck"
    )
    aside = ""
    if gap["p_value"] > 0.05 and (study.effects["p_adjusted"] < 0.05).any():
        aside = " Naming single results takes more matches than finding an average gap."
    report.add_section(
        "Can the figures tell who won?",
        f"From all the indicators together, a model named {score['accuracy']:.0%} of "
        f"results that it had not seen. {study.baseline_rule} gets "
        f"{study.baseline:.0%}, which the dashes mark. The gap between the two "
        f"{verdict} ({p_text(gap['p_value'])}).{aside} Isolated means a team's own "
        "figures, and relative means its own minus the opponent's. A full model has "
        "every indicator, and a reduced one has a short list.",
    )
    figure = plots.accuracies(study.accuracy, study.baseline, rule=study.baseline_rule)
    report.add_figure(figure, "Each model's accuracy, with its interval.")
    table = 100 * study.accuracy[list(ACCURACY_HEADINGS)]
    table.index = [", ".join(key).capitalize() for key in table.index]
    report.add_table("Accuracy", table.rename(columns=ACCURACY_HEADINGS), decimals=0)


def _add_importance(
    report: Report, tested: Forest, X: pd.DataFrame, y: pd.Series, kind: str
) -> None:
    ranked = tested.importance_.sort_values("decrease", ascending=False, kind="stable")
    clear, won = ranked[ranked["p_adjusted"] <= 0.05], y == "win"
    figures = "own minus opponent's" if kind == "relative" else "own figures"
    report.add_section(
        "Which indicators does the model rely on?",
        f"Each bar is the accuracy lost when that indicator ({figures}) is shuffled. "
        "Indicators that overlap share the credit, so one that differs between wins "
        "and losses can still have a grey bar. A blue bar for one that doesn't "
        "differ may mean a sweet spot, with too much as bad as too little.",
    )
    report.add_figure(plots.importance(ranked, most=15), "Each indicator's importance.")
    amounts = X.loc[:, ~X.isin([0, 1]).all()]  # a yes or no is given as shares, above
    table = {
        "Mean in wins": amounts[won].mean(),
        "Mean in losses": amounts[~won].mean(),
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
        size = (4.6, 2.2 * len(names))
        axes = plt.subplots(len(names), figsize=size, squeeze=False)[1][:, 0]
        for name, ax in zip(names, axes, strict=True):
            plots.dependence(partial_dependence(tested, X, name), X[name], ax=ax)
        report.add_figure(axes[0], "Votes for a win against each leading indicator.")


def _add_comparisons(report: Report, study: MatchAnalysis, kind: str) -> None:
    if kind == "relative":
        gap = study.comparisons.loc["relative - isolated, full"]
        is_clear = gap["p_adjusted"] <= 0.05
        way = "helps" if gap["difference"] > 0 else "hurts"
        verdict = (
            f"Measuring against the opponent {way}"
            if is_clear
            else "There is no firm evidence that measuring against the opponent helps"
        )
        verdict += f" the model ({p_text(gap['p_adjusted'])})."
    else:
        verdict = (
            "Without the opponents' figures, a fast match can pass for a good "
            "performance. Record them if you can."
        )
    short_list = ", ".join(map(plain, study.models[kind, "reduced"].features_))
    short, full = (study.accuracy.loc[kind, "accuracy"][m] for m in ("reduced", "full"))
    p = study.comparisons.loc[f"reduced - full, {kind}", "p_adjusted"]
    report.add_section(
        "Would a short list do?",
        f"With only {short_list}, the {kind} model named {short:.0%} of results, "
        f"against {full:.0%} with every indicator. That gap "
        f"{'is more than luck would explain' if p <= 0.05 else 'could be luck'} "
        f"({p_text(p)}). Such a list changes from one run of matches to the next, and "
        f"a place on it is not evidence. {verdict} In the table, each gap is the "
        "first model's accuracy minus the second's.",
    )
    headings = EFFECT_HEADINGS | {"difference": "Gap (% points)"}
    gaps = 100 * study.comparisons[["difference", "lower", "upper"]]
    table = gaps.join(study.comparisons["p_adjusted"]).rename(columns=headings)
    report.add_table("Comparisons", table, dict.fromkeys(table.columns[:-1], 0))


def _methods(study: MatchAnalysis, tested: Forest, kind: str) -> str:
    matches, effects = study.matches, ""
    is_paired = matches.groups.duplicated().any()
    if len(study.effects):
        allowed = _allowed_for(matches)
        effects = (
            f"Wins were compared with losses{' within each match' * int(is_paired)}"
            f"{f', allowing for {allowed},' if allowed else ''} by "
            f"{study.effects.attrs['method']}. "
        )
    widened = ", widened for overlapping folds" if study.n_folds else ""
    kept = "each team's wins in each season"
    if matches.home is not None:
        kept += " and the number of home wins"
    return (
        f"{effects}Wins and losses were classified by random forests of "
        f"{5 * tested.n_trees:,} "
        f"trees, with whole matches drawn into each bag, after {CITATION}. Reduced "
        "models took indicators in mRMR's order, keeping the fewest within one "
        "standard error of the best out-of-bag accuracy, and then tuned the "
        f"indicators per split ({tested.n_trees} trees for each candidate). Accuracy "
        f"has Korn and Graubard's (1998) intervals by match{widened}. Models were "
        f"compared with each other by {study.comparisons.attrs['method']}. The full "
        f"{kind} model was compared in the same way with "
        f"{study.baseline_rule.lower()}, as one test. The mean decrease in accuracy "
        f"of each {kind} indicator, in a forest of {tested.n_trees} trees on all the "
        f"matches, was tested against {tested.n_permutations:,} forests on shuffled "
        f"results that kept {kept} (a conditional Monte Carlo test; Besag and "
        "Clifford, 1989), adjusted by Westfall and Young's (1993) max-T method (seed "
        f"{tested.random_state}). The significance level was 0.05."
    )
