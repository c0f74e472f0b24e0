"""Which training load goes with fitness? The page of the PLSCA template."""

from collections.abc import Hashable, Sequence

import pandas as pd

from rugbylab._core.checks import as_list, listing, numeric_table, row_name
from rugbylab._core.columns import find_column
from rugbylab._core.notes import quiet_notes
from rugbylab.plots import plsca as plots
from rugbylab.plsca import PLSCA, adjusted_effects
from rugbylab.plsca.blocks import is_uneven
from rugbylab.plsca.lovo import Families
from rugbylab.reports.page import Report, p_text
from rugbylab.reports.sources import reading_notes

CITATION = "Weaving et al. (2019), PLoS ONE 14(2), e0211776"
LOVO_HEADINGS = {
    "decrease": "Decrease",
    "chance_decrease": "Expected by chance",
    "p_adjusted": "p (adjusted)",
}


def plsca_report(
    table: pd.DataFrame,
    source: str,
    *,
    player: str,
    loads: Sequence[str],
    outcomes: Sequence[str],
    baseline: str | None = None,
    reliability: float | None = None,
    families: Families | None = None,
    random_state: int = 0,
) -> Report:
    """Relate loads to outcomes by player and, given a baseline, to improvement."""
    report = Report("Which training load goes with the outcome?", source)
    report.notes = reading_notes(table)
    loads = _own_names(table, loads)
    outcomes = _own_names(table, outcomes)
    baselines = _own_names(table, [baseline] if baseline else [])
    families = {k: _own_names(table, names) for k, names in (families or {}).items()}
    rows, players = _complete_rows(report, table, player, loads, baselines + outcomes)

    with quiet_notes():
        model = PLSCA(families=families, random_state=random_state)
        model.fit(rows[loads], rows[baselines + outcomes], groups=players)
    _describe_data(report, model)
    _add_association(report, model)
    for outcome in outcomes if baselines else []:
        if not {outcome, *baselines} & set(model.left_out_):
            X = rows[model.lovo_.index]
            y, start = rows[outcome], rows[baselines]
            effects = adjusted_effects(X, y, start, players, reliability)
            effects["p_adjusted"] = (len(outcomes) * effects["p_adjusted"]).clip(0, 1)
            _add_improvement(report, effects, outcome, baselines[0])
    if not baselines:
        report.summary.append(
            "With no baseline test, this says nothing of improvement."
        )
    report.summary.append(
        "Loads were not given out at random, so none of this shows what causes what."
    )
    report.methods = _methods(model, bool(baselines), is_uneven(players), reliability)
    return report


def _own_names(table: pd.DataFrame, names: Sequence[Hashable]) -> list[str]:
    return [str(find_column(table, name)) for name in as_list(names)]


def _complete_rows(
    report: Report, table: pd.DataFrame, player: str, loads: list[str], tests: list[str]
) -> tuple[pd.DataFrame, pd.Series]:
    """Leave out rows with an empty cell, and say which they were."""
    columns = loads + tests
    repeated = {name for name in columns if columns.count(name) > 1}
    if repeated:
        raise ValueError(f"{listing(repeated)} is named twice. Give it one job only.")
    numbers, players = numeric_table(table[columns]), table[find_column(table, player)]
    # A test is often written beside one week only. The other weeks' loads still count.
    shared = numbers[tests].fillna(numbers[tests].groupby(players).transform("mean"))
    if spread := [x for x in tests if shared[x].count() > numbers[x].count()]:
        report.notes.append(
            f"Some rows had no {listing(spread)}, so each player's figure comes from "
            "the rows that have one."
        )
    numbers[tests] = shared
    gaps = numbers.dropna(axis=1, how="all").isna().any(axis=1) | players.isna()
    if gaps.all():
        raise ValueError(
            "Every row has an empty cell in one of the columns named. Check "
            "that players' names are spelt alike in every row, or name fewer columns."
        )
    if gaps.any():
        where = ", ".join(row_name(table, i) for i in gaps.to_numpy().nonzero()[0][:10])
        report.notes.append(
            f"Rows left out for an empty cell: {gaps.sum()} ({where}"
            f"{', ...' if gaps.sum() > 10 else ''})."
        )
    return numbers[~gaps], players[~gaps]


def _describe_data(report: Report, model: PLSCA) -> None:
    size = f"The analysis has {model.n_groups_} players and {len(model.lovo_)} loads."
    if model.n_groups_ != model.n_rows_:
        size += f" Their {model.n_rows_} rows were averaged by player."
    report.notes.insert(0, size)
    report.notes += model.notes_


def _add_association(report: Report, model: PLSCA) -> None:
    outcomes = " and ".join(model.y_saliences_.index)
    verdict = "evidence" if model.p_value_ <= 0.05 else "no evidence"
    report.summary.append(
        f"Taking all the loads together, there is {verdict} of a link with {outcomes} "
        f"({p_text(model.p_value_)})."
    )
    best, p = model.best_variable_, p_text(model.best_p_value_)
    r = model.cross_product_.T / (len(model.x_scores_) - 1)
    closest = r.loc[best].abs().idxmax()
    direction = "higher" if r.loc[best, closest] > 0 else "lower"
    report.summary.append(
        f"{best} comes top, and its link is stronger than luck would explain ({p}, "
        f"allowing for the number tried). More of it went with {direction} {closest} "
        f"(r = {r.loc[best, closest]:.2f})."
        if model.best_p_value_ <= 0.05
        else f"There is no evidence for any one load. {best} comes top, but one of "
        f"them had to ({p}). A small squad can hide a real link."
    )
    if model.family_lovo_ is not None:
        for family, chance in model.family_lovo_["p_adjusted"].items():
            verdict = "evidence" if chance <= 0.05 else "no evidence"
            report.summary.append(
                f"There is {verdict} that the family {family!r} adds to the link "
                f"({p_text(chance)})."
            )
    report.add_section(
        "Which loads matter?",
        "Each bar is how much the link weakens when that load is left out. A bar "
        "counts for something only if it reaches well past its diamond, which marks "
        "what luck alone would give. Loads that overlap cover for one another, so "
        "the top load can have a real link, as tested above, and yet a large p in "
        "this table, which tests only what is lost without it.",
    )
    ax = plots.lovo_importance(model.lovo_)
    ax.set_xlabel("How much the link weakens without it (decrease in inertia)")
    report.add_figure(ax, "The decrease for each load.")
    for name, lovo in [
        ("Loads", model.lovo_),
        ("Families of loads", model.family_lovo_),
    ]:
        if lovo is not None:
            ranked = lovo.sort_values("decrease", ascending=False)[list(LOVO_HEADINGS)]
            report.add_table(name, ranked.rename(columns=LOVO_HEADINGS))
    report.add_section(
        "The players",
        "Across is each player's blend of loads, and up is the blend of outcomes. The "
        "blends are chosen to line up, so look for unusual players, not for proof. "
        "Where names would overlap, the more unusual player's is shown.",
    )
    ax = plots.latent_scores(model)
    ax.set(xlabel="Blend of loads", ylabel="Blend of outcomes")
    report.add_figure(ax, "Each player's two blended scores.")
    report.add_table("Correlations with the outcomes", r, decimals=2)


def _add_improvement(
    report: Report, effects: pd.DataFrame, outcome: str, baseline: str
) -> None:
    effects = effects.sort_values("p_value")
    level = f"Among players who started level on {baseline}"
    findings = [
        f"{level}, more {load} went with "
        f"{'higher' if row.coefficient > 0 else 'lower'} {outcome} "
        f"({p_text(row.p_adjusted)})."
        for load, row in effects[effects["p_adjusted"] <= 0.05].iterrows()
    ]
    report.summary += findings or [
        f"{level}, there is no evidence that any load went with {outcome}. The nearest "
        f"is {effects.index[0]} ({p_text(effects['p_adjusted'].iloc[0])})."
    ]
    report.add_section(
        f"Who improved in {outcome}?",
        f"Each row compares players with the same {baseline}. The effect is in "
        "standard deviations (SD) of the outcome, for one SD more of the load. A "
        "noisy first test makes fitter players seem to improve more, so the limits "
        "and p allow for that, and may be lopsided. Unless you gave its reliability, "
        "the first test is taken to be no noisier than a later one.",
    )
    scale = effects["standardised"] / effects["coefficient"]
    table = effects[["coefficient", "lower", "upper"]].mul(scale, axis=0)
    table.columns = ["Effect", "95% from", "95% to"]
    number = sum(name.startswith("Improvement") for name in report.tables) + 1
    report.add_table(
        "Improvement" if number == 1 else f"Improvement {number}",
        table.assign(**{"p (adjusted)": effects["p_adjusted"]}),
    )


def _methods(
    model: PLSCA, adjusted: bool, uneven: bool, reliability: float | None
) -> str:
    text = (
        "Loads were related to outcomes by partial least squares correlation analysis "
        f"of z-scores, leaving one variable out at a time, after {CITATION}. The "
        f"inertia ({model.inertia_:.3f}) was tested with {model.n_permutations:,} "
        f"permutations of players (seed {model.random_state}). Each decrease in "
        "inertia was tested against its own permutation distribution, adjusted by the "
        "max-T method, and the choice of the leading load was repeated in every "
        "permutation."
    )
    if uneven:
        text += (
            " Players had very different numbers of rows, so each was permuted only "
            "among players with a similar number"
            + (", and regressions had HC3 standard errors." if adjusted else ".")
        )
    if adjusted:
        steeper = (
            f"corrected for a reliability of {reliability:g}"
            if reliability
            else "raised to that of the reduced major axis (or, for an outcome "
            "averaged against one baseline, of the reverse regression)"
        )
        text += (
            " Each outcome was then regressed on each load and the baseline. To allow "
            "for error in the baseline, each effect was estimated again with the "
            f"baseline's slope {steeper}, and the outer 95% limits and larger p-value "
            "were kept. The p-values, but not the limits, have Holm's correction "
            "across loads and Bonferroni's across outcomes."
        )
    return f"{text} The significance level was 0.05."
