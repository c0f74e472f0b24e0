"""The top of the GPS page: what changes the time that players spend in each state?

Each function adds its findings to the page, and returns its part of the methods.
"""

from collections.abc import Callable, Hashable

import numpy as np
import pandas as pd
from sklearn.base import clone

from rugbylab import hmm
from rugbylab.hmm._intervals.jackknife import FEWEST_SESSIONS
from rugbylab.mixed import detectable_effect
from rugbylab.plots import hmm as plots
from rugbylab.plots import profiles as profile_plots
from rugbylab.reports.page import Report
from rugbylab.reports.recordings import COVARIATES

UNITS = {"heart_rate": "beats a minute", "minutes": "minutes"}
FEWEST_PLAYERS = 3  # to test a covariate
HEADINGS = {"difference": "Difference", "lower": "From", "upper": "To"}


def add_conditions(
    report: Report,
    moves: pd.DataFrame,
    states: pd.Series,
    names: list[str],
    matches: list[Hashable],
) -> str:
    """Compare matches with training or, failing that, the sessions with each other."""
    if moves["session"].nunique() < 2:
        return ""
    is_match = moves["session"].isin(matches)
    what, condition, first = "the sessions", moves["session"], None
    if is_match.nunique() == 2:
        what, first = "matches and training", "matches"
        condition = np.where(is_match, "matches", "training")
    try:
        found = hmm.compare_conditions(
            moves.assign(condition=condition),
            states,
            "condition",
            positive=first,
            names=names,
        )
    except ValueError as reason:
        report.notes.append(f"There is no test between {what}. {reason}")
        return ""
    points, minutes = found["points"].dropna(how="all"), found["minutes"]
    is_pair = pd.Series(condition).nunique() == 2

    def gap(state: str) -> str:
        row, time = points.loc[state], minutes.loc[state]
        where = f"in {row['first']} than in {row['second']}"
        text = f"{_in_words(state)} takes {_points(row)} {where}"
        if not is_pair or np.isnan(time["se"]):  # its widest gap may be another pair's
            return text
        return (
            f"{text}. In minutes a session, the difference is "
            f"{time['difference']:+z.1f} ({time['lower']:+z.1f} to "
            f"{time['upper']:+z.1f})"
        )

    report.summary.append(f"Does a player's time in each state differ between {what}?")
    _add_verdict(report, points, gap, "it does", found.attrs["notes"])
    report.add_section(
        f"Differences between {what}",
        "Each difference has its 95% interval, and its p allows for the number of "
        "states. Minutes depend on the length of a session, and shares of its time "
        "don't."
        + ("" if is_pair else " Each row has the two sessions that differ most."),
    )
    for title, table in [
        ("Share of time (points)", points),
        ("Minutes a session", minutes),
    ]:
        between = table["first"] + " minus " + table["second"]
        _add_table(report, title, table, Between=between)
    return f"Time in each state was compared between {what} by {found.attrs['method']}."


def add_covariate(
    report: Report,
    model: hmm.HMM,
    covariate: str,
    moves: pd.DataFrame,
    names: list[str],
    n_covariates: int,
) -> str:
    """Test a covariate on the tracks that have it, which are ``moves``."""
    words = COVARIATES[covariate]
    method = f"Transitions depended on {words} through a multinomial logit."
    if moves["player"].nunique() < FEWEST_PLAYERS:
        report.summary.append(
            f"Too few players to test whether movement changes with {words}."
        )
        return method if covariate in model.typical_ else ""
    wanted = list(dict.fromkeys([*model.typical_, covariate]))
    is_few = 1 < moves["session"].nunique() < FEWEST_SESSIONS
    if is_few and moves.groupby("session")[covariate].nunique().max() > 1:
        wanted.append("session")  # or a hard session would count for the covariate
        moves = moves.astype({"session": "category"})
    if wanted != list(model.typical_):  # starting there keeps the states' meanings
        model = clone(model).set_params(covariates=wanted).fit(moves, start=model)
        report.summary += [f"Caution, for {words}: {each}" for each in model.problems_]
        report.notes += [note for note in model.notes_ if repr(covariate) in note]
        method += " To test it, the model was refitted to the tracks that had it"
        method += ", with logits for each session." if "session" in wanted else "."

    low, high = moves[covariate].quantile([0.1, 0.9])
    change = model.stationary_change(covariate, low, high, scale="share").set_axis(
        names
    )
    n_tests = n_covariates * (len(names) if len(names) > 2 else 1)
    points = 100 * change[["estimate", "lower", "upper"]].set_axis(
        list(HEADINGS), axis=1
    )
    points["p_adjusted"] = (n_covariates * change["p_adjusted"]).clip(upper=1)
    points["detectable"] = 100 * detectable_effect(
        change["se"], change["df"], 0.05 / n_tests
    )
    where = f" in {model.typical_['session']}" if "session" in wanted else ""
    ends = f"at {high:.0f} {UNITS[covariate]} than at {low:.0f}{where}"
    report.summary.append(f"Does movement change with {words}?")
    _add_verdict(
        report,
        points,
        lambda state: f"{_in_words(state)} takes {_points(points.loc[state])} {ends}",
        f"movement changes with {words}",
        change.attrs["notes"],
    )
    report.add_section(
        f"Movement and {words}",
        f"Each line is the share of time that a state would settle at{where}, with a "
        "95% interval at each point. This shows what goes together, not what causes "
        f"what. The table has the change from {low:.0f} to {high:.0f} "
        f"{UNITS[covariate]}.",
    )
    drawn = plots.stationary_probabilities(model, covariate, legend=False)
    drawn.figure.legend(**profile_plots.state_key(names), loc="outside upper center")
    report.add_figure(drawn, f"Each state's long-run share against {words}.")
    _add_table(report, f"Change with {covariate.replace('_', ' ')} (points)", points)
    return (
        f"{method} Each state's change in stationary probability between its 10th and "
        f"90th percentiles had a Wald test, from {change.attrs['method']}, with Holm's "
        "(1979) allowance for the states and Bonferroni's for the covariates."
    )


def _add_verdict(
    report: Report,
    points: pd.DataFrame,
    gap: Callable[[str], str],
    claim: str,
    notes: list[str],
) -> None:
    """Answer the summary's last question: with the clear gaps, or else the largest."""
    clear = points.index[points["p_adjusted"] < 0.05]
    if len(clear):
        parts = [f"Yes, there is evidence that {claim}", *map(gap, clear)]
    else:
        state = points["difference"].abs().idxmax()
        parts = [
            f"There is no evidence that {claim}, allowing for the number of states",
            f"The largest gap seen: {gap(state)}",
            "These recordings could have detected a gap there of about "
            f"{points.loc[state, 'detectable']:.0f} points",
        ]
    report.summary[-1] += " " + " ".join([*(f"{part}." for part in parts), *notes])


def _add_table(
    report: Report, name: str, table: pd.DataFrame, **first: pd.Series
) -> None:
    shown = {heading: table[column] for column, heading in HEADINGS.items()}
    shown |= {"p": table["p_adjusted"], "Detectable": table["detectable"]}
    decimals = {heading: 1 for heading in shown if heading != "p"}
    report.add_table(name, pd.DataFrame(first | shown).rename_axis(None), decimals)


def _in_words(state: str) -> str:
    return "State {} ({})".format(*state.split(" ", 1))


def _points(row: pd.Series) -> str:
    """Give a gap in shares as so much more or less, with its limits the same way up."""
    sign, way = (1, "more") if row["difference"] >= 0 else (-1, "less")
    lower, upper = sorted(sign * row[["lower", "upper"]])
    return (
        f"{sign * row['difference']:.1f} percentage points {way} of the time (95% "
        f"interval {lower:z.1f} to {upper:z.1f})"
    )
