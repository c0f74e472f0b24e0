"""What changes the players' movement? The GPS page's comparisons and covariates.

Each ``add_`` function returns its findings, and its part of the methods.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.base import clone

from rugbylab import hmm
from rugbylab._core.checks import listing
from rugbylab._core.columns import name_key
from rugbylab.hmm._intervals.jackknife import FEWEST_SESSIONS
from rugbylab.hmm.profiles import compare_figures
from rugbylab.hmm.running import add_up
from rugbylab.mixed import detectable_effect
from rugbylab.plots import hmm as plots
from rugbylab.plots import profiles as profile_plots
from rugbylab.reports.gps_log import Sessions, as_names, rows_named
from rugbylab.reports.gps_states import in_words
from rugbylab.reports.gps_week import HEADINGS
from rugbylab.reports.page import Report, plain
from rugbylab.reports.recordings import COVARIATES

UNITS = {"heart_rate": "beats a minute", "minutes": "minutes"}
FEWEST_PLAYERS = 3  # to test a covariate
MOST_DRILLS = 20  # to compare unasked
LIMITS = {"difference": "Difference", "lower": "From", "upper": "To"}
PER_MINUTE = {
    "distance": "Distance (m a minute)",
    "high_speed_distance": "High-speed distance (m a minute)",
    "peak_minute": "Peak minute (m)",
}

Compare = Sequence[Sessions] | Mapping[str, Sessions]
Phrases = dict[str, tuple[str, str]]  # each figure's name in a sentence, and its unit


def chosen_conditions(log: pd.DataFrame, compare: Compare) -> pd.Series:
    """Return each row's side of a comparison. The first category is the first named."""
    if not isinstance(compare, Mapping | list | tuple) or len(compare) != 2:
        raise ValueError(
            'Name two things to compare, as in ["Broncos", "Pole game"] or '
            '{"Wet": ["Match 1", "Match 4"], "Dry": ["Match 2", "Match 3"]}.'
        )
    named = (
        list(compare.items())
        if isinstance(compare, Mapping)
        else [(None, side) for side in compare]
    )
    others = {player: log["player"] == player for player in log["player"].unique()}
    others |= {"this week": log["week"] == 0, "earlier weeks": log["week"] < 0}
    if log["is_match"].any():
        others |= {"matches": log["is_match"], "training": ~log["is_match"]}
    first, second = (rows_named(log, side, others) for _, side in named)
    spelt = {name_key(name): name for name in [*others, *log["drill"], *log["session"]]}
    sides = [
        str(name or " and ".join(spelt.get(name_key(n), n) for n in as_names(side)))
        for name, side in named
    ]
    if (first & second).any() or not (first.any() and second.any()):
        shared = listing(log["session"][first & second].unique())
        raise ValueError(
            f"{listing(sides)} can't be compared: "
            + (f"both have {shared}." if shared else "one of them names nothing.")
        )
    codes = np.select([first, second], [0, 1], -1)
    return pd.Series(pd.Categorical.from_codes(codes, sides), log.index)


def default_conditions(log: pd.DataFrame) -> pd.Series | None:
    """Take matches and training or, on a page with no earlier weeks, its drills."""
    if log["is_match"].nunique() == 2:
        codes = (~log["is_match"]).astype(int)
        return pd.Series(pd.Categorical.from_codes(codes, ["matches", "training"]))
    by = "drill" if log["drill"].nunique() > 1 else "session"
    if (log["week"] < 0).any() or not 1 < log[by].nunique() <= MOST_DRILLS:
        return None
    return log[by].astype(pd.CategoricalDtype(log[by].unique()))


def add_conditions(
    report: Report,
    log: pd.DataFrame,
    condition: pd.Series,
    kinds: pd.DataFrame,
    high_speed: float,
) -> tuple[list[str], str]:
    """Compare the running, and the time in each state, between conditions."""
    sides, names = list(condition.cat.categories), list(kinds.index)
    is_pair = len(sides) == 2
    what = " and ".join(map(plain, sides)) if is_pair else "the sessions"
    rows = log.assign(condition=condition.astype(object))[condition.notna()]
    keys = ["condition", "player", "session"]
    each = add_up(rows[[*keys, *HEADINGS, *names]], keys)
    rates = each[list(PER_MINUTE)].div(each["minutes"], axis=0)
    rates["peak_minute"] = each["peak_minute"]
    # The running and the shares are one family, so the headline allows for them all.
    points = rates.join(100 * each[names].div(each["minutes"], axis=0))
    headings = PER_MINUTE | {name: f"{name} (% of time)" for name in names}
    report.add_section(
        f"Differences between {what}",
        "The first table has the averages. Each difference then has its 95% interval, "
        "and its p allows for the number of rows. Minutes in a state depend on the "
        "length of a session, and the other figures don't."
        + ("" if is_pair else " Each row has the two sessions that differ most."),
    )
    means = points.groupby(["condition", "player"]).mean().groupby("condition").mean()
    means = means.loc[sides].rename(columns=headings).rename_axis(None)
    report.add_table("Averages compared", means.T if is_pair else means, 1)
    try:
        figures = pd.concat({"points": points, "minutes": each[names]}, axis=1)
        found = compare_figures(figures, sides[0])
    except ValueError as reason:
        report.notes.append(f"There is no test between {what}. {reason}")
        return [_untested(means) if is_pair else ""], ""
    report.notes += found.attrs["notes"]
    for title, family, labels in [
        ("Differences", "points", headings),
        ("Minutes a session", "minutes", {}),
    ]:
        table = found[family].dropna(subset="difference").rename(labels)
        if is_pair:
            _add_table(report, title, table)
        else:
            between = table["first"] + " minus " + table["second"]
            _add_table(report, title, table, Between=between)

    phrases = {
        "distance": ("Distance", "m a minute"),
        "high_speed_distance": (f"Distance above {high_speed:g} m/s", "m a minute"),
        "peak_minute": ("The peak minute", "m"),
    } | _share_phrases(kinds)
    gaps = found["points"].dropna(subset="se")
    where = (
        " for " + gaps["first"].map(plain) + " than for " + gaps["second"].map(plain)
    )
    finding = _verdict(gaps, phrases, where, f"between {what}")
    method = found.attrs["method"].replace("state", "measure")
    return [
        finding
    ], f"Running and time in each state were compared between {what} by {method}."


def _untested(means: pd.DataFrame) -> str:
    (first, one), (second, other) = means[PER_MINUTE["distance"]].items()
    return (
        f"The distance was {one:.0f} m a minute for {plain(first)}, and {other:.0f} "
        f"for {plain(second)}. There are too few recordings to say if that is chance."
    )


def add_covariate(
    report: Report,
    model: hmm.HMM,
    kinds: pd.DataFrame,
    moves: pd.DataFrame,
    covariate: str,
    recorded: dict[str, pd.Series],
) -> tuple[list[str], str]:
    """Test a covariate on the recordings that have it, with a copy of the model."""
    words, has_it = COVARIATES[covariate], recorded[covariate]
    moves = moves[has_it]
    if moves["player"].nunique() < FEWEST_PLAYERS:
        report.notes.append(
            f"Too few players to test whether movement changes with {words}."
        )
        return [], ""
    wanted = [name for name, rows in recorded.items() if rows[has_it].all()]
    is_few = 1 < moves["session"].nunique() < FEWEST_SESSIONS
    if is_few and moves.groupby("session")[covariate].nunique().max() > 1:
        wanted.append("session")  # or a hard session would count for the covariate
        moves = moves.astype({"session": "category"})
    refit = clone(model).set_params(covariates=wanted).fit(moves, start=model)
    report.notes += [f"Caution, for {words}: {each}" for each in refit.problems_]
    report.notes += [note for note in refit.notes_ if repr(covariate) in note]
    names = _nearest_names(refit, kinds)

    low, high = moves[covariate].quantile([0.1, 0.9])
    change = refit.stationary_change(covariate, low, high, scale="share")
    report.notes += change.attrs["notes"]
    n_tests = len(recorded) * (len(names) if len(names) > 2 else 1)
    points = 100 * change[["estimate", "lower", "upper", "se"]].set_axis(
        [*LIMITS, "se"], axis=1
    )
    points["p_adjusted"] = (len(recorded) * change["p_adjusted"]).clip(upper=1)
    points["detectable"] = detectable_effect(points["se"], change["df"], 0.05 / n_tests)
    points = points.set_axis(names).loc[kinds.index]
    where = f" in {plain(refit.typical_['session'])}" if "session" in wanted else ""
    report.add_section(
        f"Movement and {words}",
        f"Each line is the share of time that a state would settle at{where}, with a "
        "95% interval at each point. This shows what goes together, not what causes "
        f"what. The table has the change from {low:.0f} to {high:.0f} "
        f"{UNITS[covariate]}.",
    )
    drawn = plots.stationary_probabilities(refit, covariate, legend=False)
    drawn.figure.legend(**profile_plots.state_key(names), loc="outside upper center")
    report.add_figure(drawn, f"Each state's long-run share against {words}.")
    _add_table(report, f"Change with {plain(covariate)} (points)", points)

    ends = f" at {high:.0f} {UNITS[covariate]} than at {low:.0f}{where}"
    finding = _verdict(
        points.dropna(subset="se"),
        _share_phrases(kinds),
        pd.Series(ends, points.index),
        f"with {words}",
    )
    return [finding], (
        f"To test {words}, the model was refitted to the recordings that had it, with "
        "transitions that depended on it through a multinomial logit"
        f"{', and logits for each session' if 'session' in wanted else ''}. Each "
        "state's change in stationary probability between its 10th and 90th "
        f"percentiles had a Wald test, from {change.attrs['method']}, with Holm's "
        "(1979) allowance for the states and Bonferroni's for the covariates."
    )


def _nearest_names(refit: hmm.HMM, kinds: pd.DataFrame) -> list[str]:
    """Name a refitted model's states by their speeds, since two that tie may swap."""
    ranges = [table[["low", "high"]] for table in (hmm.describe_states(refit), kinds)]
    return list(kinds.index[linear_sum_assignment(cdist(*ranges))[1]])


def _share_phrases(kinds: pd.DataFrame) -> Phrases:
    """Word each state's share. The state that reaches the highest speeds is first."""
    return {
        name: (f"Time in {in_words(kinds, name)}", "percentage points")
        for name in kinds.sort_values("high", ascending=False).index
    }


def _verdict(gaps: pd.DataFrame, phrases: Phrases, where: pd.Series, what: str) -> str:
    """Give the first clear gap in running and the first in a state, or else a limit."""
    if gaps.empty:
        return ""
    gaps = gaps.loc[[name for name in phrases if name in gaps.index]]

    def sentence(name: str) -> str:
        row, (subject, unit) = gaps.loc[name], phrases[name]
        sign, way = (1, "higher") if row["difference"] >= 0 else (-1, "lower")
        lower, upper = sorted(sign * row[["lower", "upper"]])
        return (
            f"{subject} was {sign * row['difference']:.1f} {unit} {way}{where[name]} "
            f"(95% interval {lower:z.1f} to {upper:z.1f})."
        )

    clear = gaps.index[gaps["p_adjusted"] < 0.05]
    if len(clear):
        is_running = clear.isin(list(PER_MINUTE))
        firsts = [*clear[is_running][:1], *clear[~is_running][:1]]
        return " ".join(map(sentence, firsts))
    subject, unit = phrases[gaps.index[0]]
    return (
        f"There is no clear difference in movement {what}. A gap of about "
        f"{gaps['detectable'].iloc[0]:.0f} {unit} in {subject[0].lower()}{subject[1:]} "
        "would probably have shown."
    )


def _add_table(
    report: Report, name: str, table: pd.DataFrame, **first: pd.Series
) -> None:
    shown = {heading: table[column] for column, heading in LIMITS.items()}
    shown |= {"p": table["p_adjusted"], "Detectable": table["detectable"]}
    report.add_table(name, pd.DataFrame(first | shown).rename_axis(None), 1)
