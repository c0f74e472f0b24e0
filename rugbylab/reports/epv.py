"""What is the ball worth, and who attacks where? The page of the EPV template."""

from collections.abc import Hashable
from functools import partial

import pandas as pd

from rugbylab import epv
from rugbylab._core.checks import require_known
from rugbylab._core.columns import name_key
from rugbylab._core.notes import quiet_notes
from rugbylab.epv import contrasts
from rugbylab.epv.intervals import FEWEST_MATCHES
from rugbylab.plots import epv as maps
from rugbylab.plots import kl as plots
from rugbylab.reports import epv_added as added
from rugbylab.reports.epv_plays import prepare_plays
from rugbylab.reports.epv_styles import add_styles, zone_names
from rugbylab.reports.page import Report, p_text, plain

__all__ = ["epv_report", "prepare_plays"]

CITATION = "Sawczuk, Palczewska and Jones (2021), PLoS ONE 16(11), e0259536"
LEAGUE_ORDER = ["values", "map", "teams", "players", "style", "actions"]
SCOUTING_ORDER = ["teams", "style", "players", "values", "map", "actions"]
MOST_GAPS = 5
MOST_NUMBERED_ZONES = 77
HEADINGS = {
    "value": "Points",
    "lower": "95% from",
    "upper": "95% to",
    "visits": "Plays",
    "x (m)": "From own line (m)",
    "y (m)": "Across (m)",
}
GAP_HEADINGS = {
    "difference": "Points more",
    "lower": "95% from",
    "upper": "95% to",
    "p_adjusted": "p (adjusted)",
}


def epv_report(
    plays: pd.DataFrame,
    source: str,
    notes: list[str] | None = None,
    *,
    zones: str | epv.Zones | None = "EPV-13",
    discount: float = 1.0,
    team: Hashable | None = None,
    random_state: int = 0,
) -> Report:
    """Value the pitch, rate teams, actions and players, and say who attacks where.

    Value added looks ahead to the next score if the table has both teams' plays, in
    order. If not, it stops at the end of each possession, and a note says why. Actions
    are rated by an ``action`` or ``ending`` column, and players by a ``player`` column.

    Parameters
    ----------
    plays, notes
        What `prepare_plays` returned.
    source : str
        Where the data came from, for the top of the page.
    zones : str, Zones or None
        A `layout`, or None to use the table's own ``zone`` column.
    discount : float
        The share of a score that passes back through each play, from 0 to 1.
    team : str, optional
        A team to scout, in any letter case. The page then leads with that team against
        the league.
    random_state : int
        The seed of the resamples and shuffles.
    """
    notes = list(notes or [])
    if zones is not None:
        plays = _on_layout(plays, epv.layout(zones), notes)
    with quiet_notes():
        model = epv.EPV(zones, discount).fit(plays)
    plays, teams = model.plays_, model.match_epv_.index.unique("team")
    if team is not None and team not in teams:
        team = {name_key(name): name for name in teams}.get(name_key(team), team)
        require_known([team], teams, "team")
    if not (plays["reward"] > 0).any():
        raise ValueError("No play has a reward. Give each scoring play its points.")
    n_matches = plays["match"].nunique()
    report = Report("What is the ball worth, and where does it come from?", source)
    report.notes = [
        f"The analysis has {len(plays):,} plays in {n_matches:,} "
        f"{'match' if n_matches == 1 else 'matches'}, by {len(teams)} "
        f"{'team' if len(teams) == 1 else 'teams'}.",
        *dict.fromkeys([*notes, *model.notes_]),
    ]
    union = epv.layout("union-24")
    picture = union if model.values_.index.isin(union.labels).all() else model.zones_
    with quiet_notes():
        rated = added.furthest_horizon(report, model)
        sections = {
            "values": partial(_add_values, report, model, picture, random_state),
            "map": partial(added.add_smooth_map, report, rated, model, picture),
            "style": partial(add_styles, report, model, picture, team, random_state),
        } | {
            of: partial(added.add_ratings, report, of, rated, team)
            for of in ("teams", "players", "actions")
        }
        order = LEAGUE_ORDER if team is None else SCOUTING_ORDER
        found = {name: sections[name]() for name in order}
    if found["teams"] or found["players"] or "Actions (points a play)" in report.tables:
        report.methods += f" {added.ratings_method(rated)}"
    if team is not None and not found["teams"]:
        found["teams"] = _points_against_league(plays, team)
    report.summary = [finding for finding in found.values() if finding][:3]
    _add_scouting(report, model, team)
    if model.zones_ is not None:
        _add_coordinates(report, plays, model.zones_)
    report.caution = (
        "These figures describe what happened, and not what would happen if a team "
        "played differently"
    ) + ("." if not model.notes_ else '; check the doubts under "About the data" too.')
    report.methods = " ".join(
        [
            f"Each of {len(model.values_)} zones was valued by its mean return over "
            f"every visit, with a discount factor of {discount:g}, after {CITATION}.",
            report.methods.strip(),
            f"The random seed was {random_state}.",
        ]
    )
    return report


def _on_layout(plays: pd.DataFrame, zones: epv.Zones, notes: list[str]) -> pd.DataFrame:
    """Scale y, if the pitch is known to be wider or narrower than the layout."""
    own, drawn = plays.attrs.get("width"), zones.y_edges[-1]
    if own in (None, drawn):
        return plays
    notes.append(f"The pitch's {own:g} m were scaled to the zones' {drawn:g} m width.")
    return plays.assign(y=(plays["y"] * drawn / own).round(9))


def _points_against_league(plays: pd.DataFrame, team: Hashable) -> str:
    """Lead a scouting page with plain averages, where teams can't be rated."""
    points = plays.groupby(["team", "match"], observed=True)["reward"].sum()
    if (others := points.drop(team, level="team")).empty:
        return ""
    return (
        f"{plain(team)} scored {points.loc[team].mean():.1f} points a match, against "
        f"{others.mean():.1f} for the other teams. That makes no allowance for luck."
    )


def _add_coordinates(report: Report, plays: pd.DataFrame, zones: epv.Zones) -> None:
    report.add_section(
        "Where were the plays?",
        "Every team attacks to the right, so most scores should begin near that line.",
    )
    ax = maps.play_locations(plays, code=zones.code)
    report.add_figure(ax, "The plays and scores on the pitch.")


def _add_values(
    report: Report, model: epv.EPV, picture: epv.Zones | None, seed: int
) -> str:
    report.add_section(
        "What is the ball worth?",
        "A zone's value is the points that followed a play there, in the same "
        "possession, on average. It is over all the teams in the file.",
    )
    if picture is not None:
        ax = maps.zone_map(model.values_, picture)
        if picture.code == "league" and len(picture) <= MOST_NUMBERED_ZONES:
            maps.write_zone_labels(picture, ax)
        report.add_figure(ax, "The value by zone.")
    if unvisited := (model.visits_ == 0).sum():
        report.notes.append(f"Zones never visited, which have no value: {unvisited}.")
    if model.plays_["match"].nunique() < FEWEST_MATCHES:
        _add_zone_values(
            report, model, pd.concat([model.values_, model.visits_], axis=1)
        )
        return (
            f"With fewer than {FEWEST_MATCHES} matches, the values on this page are "
            "only rough. Add more matches before you act on them."
        )
    table = model.intervals(random_state=seed)
    report.add_figure(maps.value_intervals(table), "Each zone's 95% interval.")
    report.methods += (
        f" The 95% intervals came from {table.attrs['method']}, with 1,000 resamples."
    )
    if unknown := (table["se"].isna() & (table["visits"] > 0)).sum():
        report.notes.append(
            "Zones with no interval, because they were seen in one match or every "
            f"play there led to the same points: {unknown}."
        )
    _add_zone_values(report, model, table)
    _add_tackles(report, model, seed)
    return _add_gaps(report, model, table, seed)


def _add_zone_values(report: Report, model: epv.EPV, table: pd.DataFrame) -> None:
    table = table.filter(list(HEADINGS))
    if model.zones_ is not None:
        places = model.zones_.describe().rename(columns=HEADINGS)
        report.tables["Where the zones are"] = places.rename_axis("Zone")
    report.add_table(
        "Zone values", table.rename(columns=HEADINGS).rename_axis("Zone"), decimals=2
    )


def _add_gaps(report: Report, model: epv.EPV, table: pd.DataFrame, seed: int) -> str:
    try:
        result = epv.compare_zones(model.plays_, random_state=seed)
    except ValueError as reason:
        report.notes.append(f"The zones' values weren't compared. {reason}")
        return ""
    if len(result.unpaired):
        report.notes.append(
            f"Zones in no pair, having fewer than {contrasts.FEWEST_SETS} sets or no "
            f"interval: {len(result.unpaired)}."
        )
    report.methods += f" Zones were compared by {contrasts.METHOD}."
    report.methods += f" The overall test gave {p_text(result.p_value)}."
    gaps = result.findings()[list(GAP_HEADINGS)].rename(columns=GAP_HEADINGS)
    if len(gaps):
        gaps = gaps.rename_axis(["Better zone", "Worse zone"])
        report.add_table("The surest gaps", gaps.iloc[:MOST_GAPS, :-1], decimals=2)
        report.tables["All clear gaps"] = gaps
    return _gaps_in_words(result, table["value"], zone_names(model))


def _gaps_in_words(
    result: epv.ZoneComparison, values: pd.Series, places: pd.Series
) -> str:
    """Give the surest gap or, if there is none, how large a gap could be missed."""
    if len(clear := result.findings()):
        high, low = clear.index[0]
        return (
            f"A play in {places.loc[high]} led to {values.loc[high]:.1f} points on "
            f"average. One in {places.loc[low]} led to {values.loc[low]:.1f}."
        )
    if result.p_value <= 0.05:
        return (
            "The ball was worth more in some zones than in others, but these matches "
            "can't say which. Use larger zones, or more matches."
        )
    size = result.pairs["detectable"].median()
    return "No zone was clearly worth more than another. " + (
        "There are too few plays in each to tell."
        if result.pairs.empty
        else f"A gap below about {size:.1f} points a play could have been missed."
    )


def _add_tackles(report: Report, model: epv.EPV, seed: int) -> None:
    if "tackle" not in model.plays_:
        return
    if model.plays_["tackle"].isna().any():
        report.notes.append("Values by tackle were skipped: it has empty cells.")
        return
    table = model.intervals("tackle", random_state=seed).filter(list(HEADINGS))
    report.add_table(
        "Values by tackle",
        table.rename(columns=HEADINGS).rename_axis("Tackle"),
        decimals=2,
    )


def _add_scouting(report: Report, model: epv.EPV, team: Hashable | None) -> None:
    table = model.match_epv_
    own = table if team is None else table.loc[[team]]
    scored = (own.sum(axis=1) > 0).groupby("team").sum()
    if scored.max() < 4:
        report.notes.append("Forecasts were skipped: they need 4 matches with a score.")
        return
    previous = range(1, min(10, scored.max() // 2) + 1)
    try:
        curves = {"Own matches": epv.reproducibility(own, previous)}
    except ValueError as reason:
        report.notes.append(f"Forecasts were skipped. {reason}")
        return
    try:
        curves["Other teams'"] = epv.reproducibility(
            table, previous, other_teams=True, team=team
        )
    except ValueError as reason:
        report.notes.append(f"The forecast from other teams was skipped. {reason}")
    kl = pd.DataFrame({name: curve["kl"] for name, curve in curves.items()})
    report.add_section(
        "How many matches should a scout watch?",
        "Past matches were used to forecast where a team would get its value next "
        "time. The error (KL divergence) is how far the match was from the forecast. "
        "Where the line flattens, watching more adds little. If other teams' matches "
        "do as well as a team's own, the forecast knows the sport and not the team.",
    )
    report.add_figure(plots.kl_curves(curves), "Forecast error by matches watched.")
    report.add_table("KL divergence", kl.rename_axis("Matches watched"), decimals=2)
    if scoreless := len(own) - scored.sum():
        report.notes.append(
            f"Matches not forecast, because the team didn't score: {scoreless}."
        )
    report.methods += (
        " Each match's reward distribution was compared with that of the previous "
        f"matches by {curves['Own matches'].attrs['method']}."
    )
