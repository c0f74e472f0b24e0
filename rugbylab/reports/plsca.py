"""Which training load goes with fitness? The page of the PLSCA template."""

from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import TypeAlias, TypeVar

import pandas as pd

from rugbylab._core.checks import as_list, listing, numeric_table, row_name
from rugbylab._core.columns import find_column
from rugbylab._core.notes import quiet_notes
from rugbylab.data.roles import column_for, column_roles, match_labels, player_names
from rugbylab.plots import plsca as plots
from rugbylab.plots.column import INCHES
from rugbylab.plots.theme import axes_or_new
from rugbylab.plsca import PLSCA
from rugbylab.plsca.blocks import is_uneven, prepare_blocks
from rugbylab.plsca.effects import count_tests
from rugbylab.plsca.lovo import Families
from rugbylab.reports import load_effects
from rugbylab.reports.load_effects import Answer
from rugbylab.reports.page import Report, p_text, plain
from rugbylab.reports.slips import require_no_change_as_load, without_slips
from rugbylab.reports.sources import reading_notes

CITATION = "Weaving et al. (2019), PLoS ONE 14(2), e0211776"
LOVO_HEADINGS = {
    "decrease": "Decrease",
    "chance_decrease": "Expected by chance",
    "p_adjusted": "p (adjusted)",
}
MOST_FINDINGS = 3
# Why a later comparison needn't agree with the one that leads, by which that is.
ANOTHER_QUESTION = {
    "Within players": "That is about who they are, and not what a hard week does.",
    "Improvement": "That ignores where they started, so it needn't mean improvement.",
}

T = TypeVar("T", str, float)
ByOutcome: TypeAlias = T | Sequence[T | None] | Mapping[str, T | None] | None


def plsca_report(
    table: pd.DataFrame,
    source: str,
    *,
    player: str,
    loads: Sequence[str],
    outcomes: Sequence[str],
    baseline: ByOutcome[str] = None,
    reliability: ByOutcome[float] = None,
    typical_error: ByOutcome[float] = None,
    week: str | None = None,
    families: Families | None = None,
    slips: str | None = None,
    random_state: int = 0,
) -> Report:
    """Give each load's effect on each outcome, then the PLSCA of the players' means.

    Parameters
    ----------
    table : DataFrame
        A row for each player, or for each player in each week.
    source : str
        Where the data came from, for the top of the page.
    player : str
        The column that names the players.
    loads, outcomes : list of str
        The columns of training loads, and of what they may affect. An outcome that is
        measured repeatedly in three or more players is analysed within players.
    baseline : str, list or dict, optional
        The test before training, which adds the question of who improved. Give one
        column for all the outcomes, a list in their order, or a dict by outcome, such
        as ``{"end_jump": "start_jump"}``. Within players, a baseline that is retested
        in each row is held fixed.
    reliability, typical_error : float, list or dict, optional
        The baseline's noise, as for `adjusted_effects`, in the same three ways.
    week : str, optional
        The column of weeks. By default, any dates or weeks that the players share.
    families : dict, optional
        Named lists of overlapping loads, to be judged together.
    slips : "leave out" or "keep", optional
        What to do with a figure far from all the others, such as a jump of 385 cm, or
        of 0 for a missed test. By default you are asked.
    random_state : int
        The seed of the shuffles.
    """
    report = Report("Which training load goes with the outcome?", source)
    report.notes = reading_notes(table)
    loads = _own_names(table, loads)
    outcomes = _own_names(table, outcomes)
    named = _by_outcome(baseline or None, outcomes, "baseline")
    starts = {y: str(find_column(table, name)) for y, name in named.items()}
    baselines = list(dict.fromkeys(starts.values()))
    reliabilities = _by_outcome(reliability, outcomes, "reliability")
    errors = _by_outcome(typical_error, outcomes, "typical_error")
    if len(baselines) > 1 and isinstance(typical_error, Real):
        raise ValueError(
            f"A typical error is in one test's units, and the baselines are "
            f"{listing(baselines)}. Give a list, with one for each outcome."
        )
    families = {k: _own_names(table, names) for k, names in (families or {}).items()}
    tests = baselines + outcomes
    if repeated := {name for name in loads + tests if (loads + tests).count(name) > 1}:
        raise ValueError(f"{listing(repeated)} is named twice. Give it one job only.")
    numbers = numeric_table(table[loads + tests])
    numbers = without_slips(numbers, tests, slips, report.notes)
    require_no_change_as_load(numbers, loads, starts)
    labels = player_names(table, find_column(table, player), report.notes)
    weeks = _weeks(table, labels.name, loads, tests, week)

    with quiet_notes():
        answers = _within(report, numbers, labels, weeks, outcomes, starts)
        rows, players = _complete_rows(report, numbers, labels, tests)
        X, Y = _comparable(report, rows[loads], rows[tests], players, not answers)
        ends = [Y[name] for name in outcomes if name in Y]
        answers += [
            load_effects.from_a_level_start(
                X,
                Y[name],
                Y[start],
                players,
                reliability=reliabilities.get(name),
                typical_error=errors.get(name),
                n_tests=count_tests(numbers[start], pd.factorize(labels)[0]),
            )
            for name, start in starts.items()
            if name in Y and start in Y
        ]
        answers += [load_effects.between_players(X, y, players) for y in ends]
        left_out = set(loads) - set(X)
        families = {k: [n for n in v if n not in left_out] for k, v in families.items()}
        plsca = PLSCA(families=families, random_state=random_state)
        model = None if X.empty else plsca.fit(X, Y, groups=players)

    for answer in answers:
        notes = answer.effects.attrs["notes"]
        report.notes += [note.replace(" of X ", " of the loads ", 1) for note in notes]
    answers = [answer for answer in answers if answer.effects["p_value"].notna().any()]
    tables = [load_effects.effects_table(answer, len(outcomes)) for answer in answers]
    report.summary = _summary(answers, tables, model)
    for answer, effects in zip(answers, tables, strict=True):
        load_effects.add_answer(report, answer, effects, len(outcomes))
    if model:
        _add_association(report, model)
    report.caution = _caution(answers, outcomes)
    n_loads = X.shape[1] or len(loads)
    size = f"The analysis has {players.nunique()} players and {n_loads} loads."
    if len(rows) > players.nunique():
        size += f" To compare players, their {len(rows)} rows were averaged."
    report.notes = list(dict.fromkeys([size, *report.notes]))
    report.methods = _methods(answers, len(outcomes), model, is_uneven(players))
    return report


def _by_outcome(given: ByOutcome[T], outcomes: list[str], what: str) -> dict[str, T]:
    """Give each outcome its own value of a setting. Those with none are left out."""
    if isinstance(given, Mapping):
        own = {str(find_column(outcomes, y)): value for y, value in given.items()}
    elif isinstance(given, str) or not isinstance(given, Sequence):
        own = dict.fromkeys(outcomes, given)
    elif len(given) == len(outcomes):
        own = dict(zip(outcomes, given, strict=True))
    else:
        raise ValueError(
            f"The {what.replace('_', ' ')} has {len(given)} in its list, and there are "
            f"{len(outcomes)} outcomes: {listing(outcomes)}. Give one for each, in "
            "that order, with None where there isn't one."
        )
    return {name: value for name, value in own.items() if value is not None}


def _summary(
    answers: list[Answer], tables: list[pd.DataFrame], model: PLSCA | None
) -> list[str]:
    """Lead with each outcome's most telling comparison, which is its first answer.

    A comparison between players may seem to say otherwise, so it comes with the reason.
    """
    leads: dict[str, Answer] = {}
    found: dict[str, list[str]] = {
        k: [] for k in ("clear", "unclear", "more", "limits")
    }
    for answer, table in zip(answers, tables, strict=True):
        first, *rest = load_effects.findings(answer, table)
        is_clear = table["p_adjusted"].min() <= 0.05
        if (lead := leads.setdefault(answer.outcome, answer)) is answer:
            found["clear" if is_clear else "unclear"].append(first)
            found["more" if is_clear else "limits"] += rest
        elif is_clear and answer.table_name == "Between players":
            found["more"].append(f"{first} {ANOTHER_QUESTION[lead.table_name]}")
        elif is_clear:
            found["more"].append(
                f"{first} That is over the whole period, not one week."
            )
    if model and model.p_value_ <= 0.05 and not found["clear"] + found["more"]:
        tests = " and ".join(map(plain, model.y_saliences_.index))
        found["more"].append(
            "Although no one load stands out, players' loads as a whole do go with "
            f"their {tests}. That may reflect who they are, and not what training did."
        )
    return [words for kind in found.values() for words in kind][:MOST_FINDINGS] or [
        "This table can't show what goes with the outcome. See About the data for why."
    ]


def _caution(answers: list[Answer], outcomes: list[str]) -> str:
    tracked = {a.outcome for a in answers if a.table_name != "Between players"}
    words = "Loads were not given out at random, so this doesn't show what causes what"
    if untracked := [name for name in map(plain, outcomes) if name not in tracked]:
        words += (
            ", and without a baseline from the same test it says nothing of "
            f"improvement in {' or '.join(untracked)}"
        )
    more = " The other outcomes are below." * (len(outcomes) > MOST_FINDINGS)
    return f"{words}.{more}"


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
    starts: dict[str, str],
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
    loads, answers = numbers.drop(columns=[*outcomes, *starts.values()]), []
    for name in repeated:
        is_retested = name in starts and load_effects.is_repeated(
            numbers[starts[name]], players
        )
        held = numbers[starts[name]] if is_retested else None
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
    outcomes = " and ".join(map(plain, model.y_saliences_.index))
    r = model.cross_product_.T / (len(model.x_scores_) - 1)
    verdicts = {True: "is more than luck would explain", False: "could be luck"}
    text = (
        f"This blends all the loads into one (PLSCA). The blend's link with {outcomes} "
        f"{verdicts[model.p_value_ <= 0.05]} ({p_text(model.p_value_)}). A blend can "
        "dilute one load that matters, or add up several that are weak alone."
    )
    if model.family_lovo_ is not None:
        for family, p in model.family_lovo_["p_adjusted"].items():
            text += (
                f" What the family {family!r} adds {verdicts[p <= 0.05]} ({p_text(p)})."
            )
    report.add_section(
        "What about all the loads together?",
        f"{text} Each bar is how much the link weakens when that load is left out, and "
        "its diamond marks what luck alone would give. Loads that overlap cover for "
        "one another, so a load can matter and still have a short bar.",
    )
    ax = plots.lovo_importance(model.lovo_)
    ax.set_xlabel("How much the link weakens without it")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    report.add_figure(ax, "The decrease for each load.")
    for name, lovo in [
        ("Loads", model.lovo_),
        ("Families of loads", model.family_lovo_),
    ]:
        if lovo is not None:
            ranked = lovo.sort_values("decrease", ascending=False)[list(LOVO_HEADINGS)]
            report.add_table(name, ranked.rename(columns=LOVO_HEADINGS), 2)
    report.add_section(
        "The players",
        "Across is each player's blend of loads, and up is the blend of outcomes. The "
        "blends are chosen to line up, so look for unusual players, not for proof. "
        "Where names would overlap, the more unusual player's is shown.",
    )
    ax = plots.latent_scores(model, ax=axes_or_new(None, (INCHES, 3.8)))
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
            f"1993). The leading load was {plain(model.best_variable_)} "
            f"({p_text(model.best_p_value_)}, with that choice repeated in every "
            "permutation)."
        )
    if model and uneven:
        sentences.append(
            "Players had very different numbers of rows, so each was permuted only "
            "among players with a similar number."
        )
    return " ".join([*dict.fromkeys(sentences), "The significance level was 0.05."])
