"""Which training load goes with fitness? The page of the PLSCA template."""

from collections.abc import Hashable, Sequence
from functools import partial

import pandas as pd

from rugbylab._core.checks import as_list, listing, numeric_table, row_name
from rugbylab._core.columns import find_column
from rugbylab._core.notes import quiet_notes
from rugbylab.data.roles import column_for, column_roles, match_labels
from rugbylab.plots import plsca as plots
from rugbylab.plsca import PLSCA
from rugbylab.plsca.blocks import is_uneven, prepare_blocks
from rugbylab.plsca.effects import count_tests
from rugbylab.plsca.lovo import Families
from rugbylab.reports import load_effects
from rugbylab.reports.load_effects import Answer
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
    typical_error: float | None = None,
    week: str | None = None,
    families: Families | None = None,
    random_state: int = 0,
) -> Report:
    """Give each load's effect on each outcome, then the PLSCA of the players' means.

    An outcome that is measured repeatedly is first analysed within players, allowing
    for the ``week``. By default that is any column of dates or weeks that they share.
    A ``baseline`` adds the question of who improved, as `adjusted_effects` asks it.
    """
    report = Report("Which training load goes with the outcome?", source)
    report.notes = reading_notes(table)
    loads = _own_names(table, loads)
    outcomes = _own_names(table, outcomes)
    baselines = _own_names(table, [baseline] if baseline else [])
    families = {k: _own_names(table, names) for k, names in (families or {}).items()}
    tests = baselines + outcomes
    if repeated := {name for name in loads + tests if (loads + tests).count(name) > 1}:
        raise ValueError(f"{listing(repeated)} is named twice. Give it one job only.")
    numbers = numeric_table(table[loads + tests])
    labels = table[find_column(table, player)]
    weeks = _weeks(table, labels.name, loads, tests, week)

    with quiet_notes():
        answers = _within(report, numbers, labels, weeks, outcomes, baselines)
        rows, players = _complete_rows(report, numbers, labels, tests)
        X, Y = _comparable(report, rows[loads], rows[tests], players, not answers)
        ends = [Y[name] for name in outcomes if name in Y]
        if baselines and baselines[0] in Y:
            improvement = partial(
                load_effects.from_a_level_start,
                reliability=reliability,
                typical_error=typical_error,
                n_tests=count_tests(numbers[baselines], pd.factorize(labels)[0]),
            )
            answers += [improvement(X, y, Y[baselines[0]], players) for y in ends]
        answers += [load_effects.between_players(X, y, players) for y in ends]
        left_out = set(loads) - set(X)
        families = {k: [n for n in v if n not in left_out] for k, v in families.items()}
        plsca = PLSCA(families=families, random_state=random_state)
        model = None if X.empty else plsca.fit(X, Y, groups=players)

    for answer in answers:
        notes = answer.effects.attrs["notes"]
        report.notes += [note.replace(" of X ", " of the loads ", 1) for note in notes]
    answers = [answer for answer in answers if _add(report, answer, len(outcomes))]
    if model:
        _add_association(report, model)
    if not baselines and not any("between" in a.effects for a in answers):
        report.summary.append(
            "With no baseline test, this says nothing of improvement."
        )
    report.summary.append(
        "Loads were not given out at random, so none of this shows what causes what."
    )
    n_loads = X.shape[1] or len(loads)
    size = f"The analysis has {players.nunique()} players and {n_loads} loads."
    if len(rows) > players.nunique():
        size += f" To compare players, their {len(rows)} rows were averaged."
    report.notes = list(dict.fromkeys([size, *report.notes]))
    report.methods = _methods(answers, len(outcomes), model, is_uneven(players))
    return report


def _weeks(
    table: pd.DataFrame,
    player: Hashable,
    loads: list[str],
    tests: list[str],
    week: str | None,
) -> pd.Series | None:
    """Return the column of weeks: the one named, or any that the players share."""
    given: dict[Hashable, str] = {player: "player"}
    given |= dict.fromkeys(loads, "indicator") | dict.fromkeys(tests, "outcome")
    if week:
        return match_labels(table[find_column(table.drop(columns=list(given)), week)])
    found = column_for(column_roles(table, given), "match")
    return None if found is None else match_labels(table[found])


def _within(
    report: Report,
    numbers: pd.DataFrame,
    players: pd.Series,
    weeks: pd.Series | None,
    outcomes: list[str],
    baselines: list[str],
) -> list[Answer]:
    """Answer the question within players, for each outcome that was measured often."""
    repeated = [y for y in outcomes if load_effects.is_repeated(numbers[y], players)]
    if not repeated:
        return []
    is_labelled = players.notna()
    if weeks is not None:
        report.notes.append(
            f"Within players, rows with the same {weeks.name!r} were taken to share "
            "their conditions."
        )
        if count := (is_labelled & weeks.isna()).sum():
            report.notes.append(f"Rows left out of that for having none: {count:,}.")
        is_labelled &= weeks.notna()
        weeks = weeks[is_labelled]
    numbers, players = numbers[is_labelled], players[is_labelled]
    loads, held = numbers.drop(columns=outcomes + baselines), None
    if baselines and load_effects.is_repeated(numbers[baselines[0]], players):
        held = numbers[baselines[0]]
    answers = []
    for name in repeated:
        try:
            answers.append(
                load_effects.within_players(loads, numbers[name], players, weeks, held)
            )
        except ValueError as reason:
            report.notes.append(f"{name!r} wasn't analysed within players. {reason}")
    return answers


def _comparable(
    report: Report, X: pd.DataFrame, Y: pd.DataFrame, players: pd.Series, needed: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Keep the columns in which the players' means differ."""
    try:
        means = prepare_blocks(
            {"the loads": X, "the outcomes": Y}, players, report.notes
        )
    except ValueError as reason:
        if needed:
            raise
        report.notes.append(f"The players' means couldn't be compared. {reason}")
        return X[[]], Y[[]]
    return X[means[0].columns], Y[means[1].columns]


def _add(report: Report, answer: Answer, n_outcomes: int) -> bool:
    """Put an answer on the page, and say whether it had any interval to give."""
    if answer.effects["p_value"].isna().all():
        why = answer.effects.attrs["notes"][-1]
        report.summary.append(f"{answer.question} That can't be answered yet. {why}")
        return False
    load_effects.add_answer(report, answer, n_outcomes)
    return True


def _own_names(table: pd.DataFrame, names: Sequence[Hashable]) -> list[str]:
    return [str(find_column(table, name)) for name in as_list(names)]


def _complete_rows(
    report: Report, numbers: pd.DataFrame, players: pd.Series, tests: list[str]
) -> tuple[pd.DataFrame, pd.Series]:
    """Leave out rows with an empty cell, and say which they were."""
    # A test is often written beside one week only. The other weeks' loads still count.
    shared = numbers[tests].fillna(numbers[tests].groupby(players).transform("mean"))
    if spread := [x for x in tests if shared[x].count() > numbers[x].count()]:
        report.notes.append(
            f"Some rows had no {listing(spread)}, so each player's figure comes from "
            "the rows that have one."
        )
    numbers = numbers.assign(**shared)
    gaps = numbers.dropna(axis=1, how="all").isna().any(axis=1) | players.isna()
    if gaps.all():
        raise ValueError(
            "Every row has an empty cell in one of the columns named. Check "
            "that players' names are spelt alike in every row, or name fewer columns."
        )
    if gaps.any():
        where = ", ".join(
            row_name(numbers, i) for i in gaps.to_numpy().nonzero()[0][:10]
        )
        report.notes.append(
            f"Rows left out of the players' means for an empty cell: {gaps.sum()} "
            f"({where}{', ...' if gaps.sum() > 10 else ''})."
        )
    return numbers[~gaps], players[~gaps]


def _add_association(report: Report, model: PLSCA) -> None:
    outcomes = " and ".join(model.y_saliences_.index)
    verdict = "evidence" if model.p_value_ <= 0.05 else "no evidence"
    best, p = model.best_variable_, p_text(model.best_p_value_)
    r = model.cross_product_.T / (len(model.x_scores_) - 1)
    closest = r.loc[best].abs().idxmax()
    direction = "higher" if r.loc[best, closest] > 0 else "lower"
    report.summary.append(
        f"Comparing players on all the loads together (PLSCA), there is {verdict} of a "
        f"link with {outcomes} ({p_text(model.p_value_)}). {best} comes top, "
        + (
            f"and by more than luck would explain ({p}). More of it went with "
            f"{direction} {closest} (r = {r.loc[best, closest]:.2f})."
            if model.best_p_value_ <= 0.05
            else f"but one of them had to ({p})."
        )
    )
    if model.family_lovo_ is not None:
        for family, chance in model.family_lovo_["p_adjusted"].items():
            verdict = "evidence" if chance <= 0.05 else "no evidence"
            report.summary.append(
                f"There is {verdict} that the family {family!r} adds to the link "
                f"({p_text(chance)})."
            )
    report.add_section(
        "Which loads set players apart?",
        "This compares players on all the loads together. Each bar is how much the "
        "link with the outcomes weakens when that load is left out. A bar counts for "
        "something only if it reaches well past its diamond, which marks what luck "
        "alone would give. Loads that overlap cover for one another, so the top load "
        "can have a real link, as tested above, and yet a large p in this table, "
        "which tests only what is lost without it.",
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


def _methods(
    answers: list[Answer], n_outcomes: int, model: PLSCA | None, uneven: bool
) -> str:
    purposes = {
        "Within players": "Effects within players",
        "Improvement": "Effects adjusted for the baseline",
        "Between players": "Differences between players",
    }
    sentences = [
        f"{purposes[a.table_name]} were estimated by {a.effects.attrs['method']}."
        for a in answers
    ]
    if n_outcomes > 1:
        sentences.append("P-values also have Bonferroni's correction across outcomes.")
    sentences.append(
        "Intervals are for one load at a time, and detectable effects are for 80% "
        "power (Bloom, 1995)."
    )
    if model:
        sentences.append(
            "All the loads were related to the outcomes by partial least squares "
            "correlation analysis of z-scores, leaving one variable out at a time, "
            f"after {CITATION}. The inertia ({model.inertia_:.3f}) was tested with "
            f"{model.n_permutations:,} permutations of players (seed "
            f"{model.random_state}). Each decrease in inertia was tested against its "
            "own permutation distribution, adjusted by max-T (Westfall and Young, "
            "1993), and the choice of the leading load was repeated in every "
            "permutation."
        )
    if model and uneven:
        sentences.append(
            "Players had very different numbers of rows, so each was permuted only "
            "among players with a similar number."
        )
    return " ".join([*dict.fromkeys(sentences), "The significance level was 0.05."])
