"""Which indicators go with winning? The page of the match outcomes template."""

import math
from collections.abc import Hashable, Sequence

import matplotlib.pyplot as plt
import pandas as pd

from rugbylab._core.checks import listing, require_count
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
from rugbylab.reports.page import Report, p_text
from rugbylab.reports.sources import reading_notes

CITATION = "Scott et al. (2023), Journal of Science and Medicine in Sport 26(1), 63-68"
FEWEST_PERMUTATIONS = 19  # with fewer, p can't reach 0.05
MOST_SENTENCES = 6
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
    """Analyse a league's table or one club's sheet, as far as its data allows."""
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
    report.summary.append(
        "These figures describe matches that are over. They don't forecast results "
        "or show what causes them: a team that is ahead plays differently."
    )
    report.methods = _methods(study, tested, kind)
    return report


def _add_effects(report: Report, study: MatchAnalysis, kind: str) -> None:
    effects, matches = (
        study.effects.sort_values("p_value", kind="stable"),
        study.matches,
    )
    if effects.empty:
        report.summary.append(
            "These matches can't show how wins differ from losses. The reason is under "
            "About the data."
        )
        return
    is_paired = matches.groups.duplicated().any()
    question = (
        "how do winners' figures differ from those of the teams that they beat"
        if is_paired
        else "how do the figures in wins differ from those in losses"
    )
    if allowed := _allowed_for(matches):
        question += f", allowing for {allowed}"
    report.summary.append(f"The question: {question}?")

    def sentence(name: Hashable) -> str:
        row, own = effects.loc[name], matches.data["isolated"][name]
        size, way = (
            abs(row["difference"]),
            "higher" if row["difference"] > 0 else "lower",
        )
        low, high = sorted(
            row[["lower", "upper"]] * math.copysign(1, row["difference"])
        )
        places = _places(row["se"])
        is_own = is_paired or own.equals(matches.data[kind][name])
        what = name if is_own else f"{name} (own minus opponent's)"
        return (
            f"{what} is {size:,.{places}f} {way} "
            f"{'for winners' if is_paired else 'in wins'} (95% interval "
            f"{low:z,.{places}f} to {high:z,.{places}f}; adjusted "
            f"{p_text(row['p_adjusted'])})."
        )

    clear = effects.index[effects["p_adjusted"] < 0.05]
    report.summary += map(sentence, clear[:MOST_SENTENCES])
    if len(more := clear[MOST_SENTENCES:]):
        report.summary.append(
            f"These differ too, as the table shows: {listing(more, 30)}."
        )
    if len(unclear := effects.drop(clear)):
        nearest = unclear.iloc[0]
        report.summary.append(
            f"No {'other ' * bool(len(clear))}indicator differs by more than luck "
            f"would explain, with {len(effects)} looked at. The nearest: "
            f"{sentence(nearest.name)} These matches would usually show a true gap of "
            f"{nearest['detectable']:,.{_places(nearest['se'])}f} in it, and could "
            "miss a smaller one."
        )
    report.add_section(
        "How do wins differ from losses?",
        "Each line is the range of gaps that fit these matches. Blue ones are more "
        "than luck would explain, allowing for the number of indicators. The figure "
        "is in standard deviations, and the table in your own units. Could detect is "
        "the true gap that so many matches would show four times in five.",
    )
    report.add_figure(plot_effects(effects), "Wins minus losses, for each indicator.")
    table = effects[list(EFFECT_HEADINGS)].rename(columns=EFFECT_HEADINGS)
    decimals = dict.fromkeys(table.columns[:-1], 2)
    report.add_table("Wins and losses", table.rename_axis(None), decimals)


def _allowed_for(matches: Matches) -> str:
    n_teams, n_seasons = matches.labels[["team", "season"]].nunique()
    held = {
        "the teams": n_teams > 1,
        "the season": n_teams == 1 and n_seasons > 1,
        "the venue": matches.home is not None and matches.home.nunique() > 1,
    }
    return " and ".join(name for name, is_held in held.items() if is_held)


def _places(error: float) -> int:
    """Give enough decimal places to show a standard error's first figure."""
    return max(0, -math.floor(math.log10(error)))


def _gap(row: pd.Series, p: str) -> str:
    """Write a gap in accuracy, with its interval if it has one."""
    gap, low, high = 100 * row[["difference", "lower", "upper"]]
    interval = "" if math.isnan(low) else f"95% interval {low:+z.0f} to {high:+z.0f}; "
    return f"{gap:+z.0f} percentage points ({interval}{p})"


def _add_accuracy(report: Report, study: MatchAnalysis, kind: str) -> None:
    score = study.accuracy.loc[kind, "full"]
    gap = study.against_baseline.loc[kind, "full"]
    verdict = (
        "is more than luck would explain" if gap["p_value"] <= 0.05 else "could be luck"
    )
    report.summary.append(
        f"From all the indicators together, a model named {score['accuracy']:.0%} of "
        f"results that it had not seen (95% interval {score['lower']:.0%} to "
        f"{score['upper']:.0%}). {study.baseline_rule} gets {study.baseline:.0%}. The "
        f"model's gap of {_gap(gap, p_text(gap['p_value']))} {verdict}."
    )
    report.add_section(
        "Can the figures tell who won?",
        "Isolated means a team's own figures, and relative means its own minus the "
        "opponent's. A full model has every indicator, and a reduced one has a short "
        "list. The dashes are what you would get with no figures at all.",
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
            f"{verdict}: it changed the accuracy by "
            f"{_gap(gap, 'adjusted ' + p_text(gap['p_adjusted']))}."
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
    headings = EFFECT_HEADINGS | {"difference": "Gap (percentage points)"}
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
