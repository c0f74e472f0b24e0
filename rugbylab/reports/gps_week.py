"""This week on the GPS page: the squad's running, and each player against the usual."""

from typing import NamedTuple

import pandas as pd

from rugbylab._core.checks import listing
from rugbylab.hmm.running import add_up
from rugbylab.hmm.usual import (
    FEWEST_WEEKS,
    players_against_usual,
    squad_against_usual,
    typical_weeks,
)
from rugbylab.plots import profiles as profile_plots
from rugbylab.reports.gps_log import Sessions, as_names, rows_named
from rugbylab.reports.page import Report, plain

MOST_WEEKS = 12  # of a player's usual, which drifts over a season
MOST_DRAWN = 60
MOST_NAMED = 3  # players in one finding
ALPHA = 0.05 / 2  # the squad's measures and the players' share the page's 5%
HEADINGS = {
    "minutes": "Minutes",
    "distance": "Distance (m)",
    "high_speed_distance": "High speed (m)",
    "peak_minute": "Peak minute (m)",
}
LEAST_CHANGE = {"m": 20, "minutes": 0.5}  # anything less isn't worth a coach's time
METHOD = (
    f"This week was compared with up to {MOST_WEEKS} earlier weeks by prediction "
    "intervals for one new week (Crawford and Howell, 1998), on square roots. For each "
    "player, the quantity followed was their gap from their teammates' median in the "
    "same sessions, with Smyth's (2004) moderated variance (at most 30 prior degrees "
    "of freedom). Bonferroni's allowance aimed at a 5% chance of any false flag."
)


class Measure(NamedTuple):
    """A column of the log, as a sentence and a table name it."""

    words: str
    heading: str
    unit: str

    def amount(self, value: float) -> str:
        return f"{value:,.{0 if self.unit == 'm' else 1}f} {self.unit}"


def running_measures(high_speed: float) -> dict[str, Measure]:
    """Name the three figures that need no model."""
    words = {
        "distance": "distance",
        "high_speed_distance": f"distance above {high_speed:g} m/s",
        "peak_minute": "peak minute",
    }
    return {name: Measure(words[name], HEADINGS[name], "m") for name in words}


def weeks_of(log: pd.DataFrame, this_week: Sessions | None) -> pd.Series:
    """Number each row's week: 0 is this week, and the earlier ones count back from -1.

    A row that is later than this week, or can't be placed, has none.
    """
    if is_dated := log["date"].notna().any():
        week = log["date"] - pd.to_timedelta(log["date"].dt.day_of_week, "D")  # Mondays
    else:
        week = log["batch"]
    is_now = week == week.max()
    is_earlier = week < week.max()
    if names := as_names(this_week or []):
        is_now = pd.Series(False, log.index)
        for name in names:  # a name that comes round every week means its latest
            named = rows_named(log, name)
            is_now |= named & ((week == week[named].max()) | week[named].isna().all())
        is_earlier = ~is_now
        if is_dated:
            began = log["date"][is_now].min()
            is_earlier &= log["date"].notna() & ~(log["date"] >= began)
        else:  # if nothing groups the sessions into weeks, each stands for one
            by = "when" if log["when"][is_earlier].nunique() > 1 else "session"
            week = log.groupby(by, sort=False).ngroup()
    back = week[is_earlier].rank(method="dense", ascending=False)
    return (-back).reindex(log.index).mask(is_now, 0)


def add_week(
    report: Report, log: pd.DataFrame, measures: dict[str, Measure]
) -> tuple[list[str], str]:
    """Add this week against the earlier ones. Return the findings and the method."""
    if (is_lost := log["week"].isna() & log["date"].isna()).any():
        report.notes.append(
            f"With no date, {listing(log['recording'][is_lost])} belong to no week. "
            "Put the date in their names or labels, as in 2025-03-15."
        )
    now, earlier = log[log["week"] == 0], log[log["week"].between(-MOST_WEEKS, -1)]
    if earlier.empty:
        if now["date"].isna().all() and now["session"].nunique() > 1:
            report.notes.append(
                "The recordings have no dates, so none is set against a player's "
                "usual. Name this week's sessions, or add dates such as 2025-03-15."
            )
        return [_running(now, measures)], ""

    sessions = ", ".join(map(plain, now["session"].unique()))
    report.add_section(
        "This week", f"This week is {sessions}. {_roll_call(now, earlier)}"
    )
    earlier, weeks_words, is_whole = _like_for_like(now, earlier)
    both = pd.concat([earlier, now])
    n_weeks = earlier["week"].nunique()
    findings = [_add_squad(report, both, measures, weeks_words, is_whole)]
    standing_out = _add_players(report, both, measures)
    if n_weeks < FEWEST_WEEKS:
        findings[0] += (
            f" It takes {FEWEST_WEEKS} earlier weeks to tell an unusual one from "
            "ordinary variation."
        )
        return findings, ""
    if both["player"].nunique() > 1:  # or the squad's finding is already theirs
        findings.append(standing_out)
    return findings, METHOD


def add_totals(report: Report, name: str, log: pd.DataFrame, by: str) -> None:
    """Add a table of each player's totals, or of each session's average player."""
    each = add_up(log[["session", "player", *HEADINGS]], ["session", "player"])
    if by == "player":
        table, counted = add_up(each, by), "Sessions"
    else:
        table, counted = each.groupby(by, sort=False).mean(), "Players"
    if (counts := each.groupby(by).size()).nunique() > 1:
        table.insert(0, counted, counts)
    report.add_table(name, table.rename(columns=HEADINGS).rename_axis(None), 0)


def _running(log: pd.DataFrame, measures: dict[str, Measure]) -> str:
    """Give the three familiar figures, when there is nothing to set them against."""
    each = add_up(log[["session", "player", *HEADINGS]], ["session", "player"])
    minutes, distance, fast, peak = each.mean()
    n_sessions, n_players = (log[name].nunique() for name in ("session", "player"))
    who = "The player" if n_players == 1 else "The average player"
    text = (
        f"{who} covered {distance:,.0f} m in {minutes:.0f} min"
        f"{' a session' if n_sessions > 1 else ''}, with {fast:,.0f} m "
        f"{measures['high_speed_distance'].words.removeprefix('distance ')}"
    )
    return text + ("." if pd.isna(peak) else f" and a peak minute of {peak:.0f} m.")


def _roll_call(now: pd.DataFrame, earlier: pd.DataFrame) -> str:
    lately = earlier[earlier["week"] >= -FEWEST_WEEKS]
    absent = lately["player"][~lately["player"].isin(now["player"])]
    new = now["player"][~now["player"].isin(earlier["player"])]
    groups = {"No recording this week": absent, "New, so with no usual yet": new}
    return " ".join(
        f"{words}: {', '.join(map(plain, players.unique()))}."
        for words, players in groups.items()
        if len(players)
    )


def _like_for_like(
    now: pd.DataFrame, earlier: pd.DataFrame
) -> tuple[pd.DataFrame, str, bool]:
    """Return what to compare with, its name, and whether totals can be compared.

    Half a week would always look light, so it is set against the same days of others.
    """
    if now["date"].isna().any():
        return earlier, "", False
    days = now["date"].dt.day_name()
    if now["date"].nunique() >= earlier.groupby("week")["date"].nunique().median():
        return earlier, "", True
    alike = earlier[earlier["date"].dt.day_name().isin(days)]
    if alike["week"].nunique() < min(FEWEST_WEEKS, earlier["week"].nunique()):
        return earlier, "", False
    return alike, f" on {' and '.join(days.unique())}", True


def _is_unusual(found: pd.DataFrame, units: list[str]) -> pd.Series:
    least = [LEAST_CHANGE[unit] for unit in units]
    is_outside = (found["now"] < found["lower"]) | (found["now"] > found["upper"])
    return is_outside & ((found["now"] - found["expected"]).abs() >= least)


def _add_squad(
    report: Report,
    log: pd.DataFrame,
    measures: dict[str, Measure],
    days: str,
    is_whole: bool,
) -> str:
    """Set the squad's week against its earlier ones, and return the finding."""
    day = log["date"] if is_whole else log["session"]
    each = add_up(log[list(measures)], [log["week"], day.rename("day"), log["player"]])
    weeks = typical_weeks(each, is_whole)
    found = squad_against_usual(weeks, ALPHA)
    is_unusual = _is_unusual(found, [measures[name].unit for name in found.index])
    span = days if is_whole else " a session"
    report.add_section(
        "The squad against its usual",
        f"These are the figures{span} of a typical (median) player who missed nothing. "
        "An ordinary week stays between From and To.",
    )
    _add_limits(
        report,
        "The squad's week",
        found.drop(columns="expected").rename(lambda name: measures[name].heading),
    )

    usual = "the week before" if len(weeks) == 2 else "usually"
    shown = ["distance", "high_speed_distance"]
    shown += [name for name in found.index[is_unusual] if name not in shown][:1]
    parts = [
        f"{measures[name].words} was {measures[name].amount(row['now'])}"
        + (
            ""
            if pd.isna(row["usual"])
            else f" ({usual} {measures[name].amount(row['usual'])})"
        )
        for name, row in found.loc[shown].iterrows()
    ]
    players = log["player"].unique()
    who = "a typical player" if len(players) > 1 else plain(players[0])
    text = f"This week{days}, {who}'s {', '.join(parts[:-1])} and {parts[-1]}"
    text += "." if is_whole else ", in an average session."
    if len(weeks) <= FEWEST_WEEKS:
        return text
    if not is_unusual.any():
        return f"{text} That is within the ordinary variation from week to week."
    odd = found.loc[shown][is_unusual[shown]]
    ways = (odd["now"] > odd["expected"]).map({True: "high", False: "low"})
    beyond = [
        f"{way} for "
        + " and ".join(measures[name].words.partition(" (")[0] for name in names)
        for way, names in ways.groupby(ways).groups.items()
    ]
    return f"{text} That is unusually {', and '.join(beyond)}."


def _add_players(
    report: Report, log: pd.DataFrame, measures: dict[str, Measure]
) -> str:
    """Set each player's sessions against their usual, and return the finding."""
    sessions = add_up(log[["session", "player", *measures]], ["session", "player"])
    found = players_against_usual(sessions, log.groupby("session")["week"].max(), ALPHA)
    names = found.index.get_level_values("measure")
    found["is_unusual"] = _is_unusual(found, [measures[name].unit for name in names])
    unusual = found[found["is_unusual"]]
    report.add_section(
        "Each player against their usual",
        "Each dot is a player's average session this week, and each tick is their "
        "usual. From their fourth week, a grey bar shows what would be ordinary for "
        "them, given what their teammates did in the same sessions. Their peak "
        "minute and their time in each state are checked too, and are in the Excel "
        "tables.",
    )
    for name in ("distance", "high_speed_distance"):
        words = f"{measures[name].words.capitalize()} (m a session)"
        drawn = profile_plots.against_usual(found.loc[name].head(MOST_DRAWN))
        drawn.set_xlabel(words)
        report.add_figure(drawn, f"{words}: each player's week against their usual.")
    change = (found["now"] - found["usual"]).unstack("measure")[list(measures)]
    decimals = {each.heading: int(each.unit != "m") for each in measures.values()}
    change = change.set_axis(list(decimals), axis=1).rename_axis(None)
    report.add_sheet("A session, minus usual", change, decimals)

    tested = found.dropna(subset="upper").index.unique("player")
    if unusual.empty:
        if tested.empty:
            return (
                f"No player has the {FEWEST_WEEKS} earlier weeks that show their usual."
            )
        return (
            f"None of the {len(tested)} players with enough earlier weeks stands out "
            "from their usual, allowing for how hard these sessions were for everyone."
            if len(tested) > 1
            else ""
        )
    table = unusual.rename(lambda name: measures[name].heading, level="measure")
    _add_limits(report, "Who stands out, a session", table.swaplevel().sort_index())
    return _standing_out(unusual, measures)


def _standing_out(unusual: pd.DataFrame, measures: dict[str, Measure]) -> str:
    """Name the players who are furthest out, each by their most familiar measure."""
    rows = unusual.reset_index()
    rows["how_far"] = rows.eval("abs(now - expected) / (upper - lower)")
    players = rows.sort_values("how_far", ascending=False)["player"].unique()
    firsts, parts = rows.drop_duplicates("player").set_index("player"), []
    for player, row in firsts.loc[players[:MOST_NAMED]].iterrows():
        measure = measures[row["measure"]]
        parts.append(
            f"{plain(player)}'s {measure.words} was {measure.amount(row['now'])} a "
            f"session (usually {measure.amount(row['usual'])}, and "
            f"{measure.amount(row['expected'])} expected this week)"
        )
    more = len(players) - MOST_NAMED
    others = f" The table has {more} more." if more > 0 else ""
    return (
        "Standing out, allowing for how hard these sessions were for everyone: "
        f"{'; '.join(parts)}.{others}"
    )


def _add_limits(report: Report, name: str, found: pd.DataFrame) -> None:
    headings = {"now": "This week", "usual": "Usual", "expected": "Expected"}
    headings |= {"lower": "From", "upper": "To"}
    table = found.filter(headings).dropna(axis=1, how="all").rename(columns=headings)
    decimals = int(found["now"].min() < 10)  # only a few minutes need tenths
    report.add_table(name, table.rename_axis([None] * table.index.nlevels), decimals)
