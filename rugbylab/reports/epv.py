"""What is the ball worth, and who attacks where? The page of the EPV template."""

from collections.abc import Hashable

import pandas as pd

from rugbylab import epv
from rugbylab._core.checks import listing, require_known
from rugbylab._core.columns import Columns, standard_columns
from rugbylab._core.notes import quiet_notes
from rugbylab.data.public.premiership import as_plays
from rugbylab.epv import contrasts
from rugbylab.epv.intervals import FEWEST_MATCHES
from rugbylab.epv.rewards import rewards_once
from rugbylab.epv.tables import SET, STANDARD, check_table, set_numbers
from rugbylab.plots import epv as maps
from rugbylab.plots import kl as plots
from rugbylab.reports.epv_styles import add_styles, zone_names
from rugbylab.reports.page import Report, p_text
from rugbylab.reports.sources import reading_notes

CITATION = "Sawczuk, Palczewska and Jones (2021), PLoS ONE 16(11), e0259536"
KINDS = ["plays", "league events", "union events", "premiership phases"]
PERCENTAGES = {"try lines": (0, 100), "dead-ball lines": (-10, 110)}
MOST_GAPS = 10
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


def prepare_plays(
    table: pd.DataFrame,
    *,
    kind: str = "plays",
    columns: Columns = None,
    has_coordinates: bool = True,
    percentages: str | None = None,
    changes_ends: bool = False,
) -> tuple[pd.DataFrame, list[str]]:
    """Turn a club's table into plays in metres. Also return notes of what changed."""
    require_known([kind], KINDS, "KIND")
    if percentages and percentages not in PERCENTAGES:
        raise ValueError(f"PERCENTAGES must be None, or one of {listing(PERCENTAGES)}.")
    columns = columns or {}
    notes = reading_notes(table)
    table = as_plays(table) if kind == "premiership phases" else table
    renames = {ours: name for ours, name in columns.items() if name not in (None, ours)}
    plays = standard_columns(table, [], STANDARD, renames)
    if columns.get("team", "team") is None:
        plays = plays.assign(team="Our team")
    if kind.endswith("events"):
        rewards = epv.UNION_REWARDS if "union" in kind else epv.LEAGUE_REWARDS
        n_reading_notes = len(plays.attrs.get("notes", []))
        with quiet_notes():
            plays = epv.attacking_sets(plays, rewards)
        notes += plays.attrs["notes"][n_reading_notes:]
    plays = _without_gaps(plays, ["x", "y"] if has_coordinates else ["zone"], notes)
    reward, reward_notes = rewards_once(plays, set_numbers(plays))
    plays = plays.assign(reward=reward)
    notes += reward_notes
    if percentages:
        plays = epv.from_percentages(plays, PERCENTAGES[percentages])
        notes.append(f"Coordinates were percentages between the {percentages}.")
    if changes_ends:
        plays = epv.attack_one_way(plays)
        notes.append(f"{plays['turned'].sum():,} plays were turned to attack one way.")
    return plays, notes


def _without_gaps(
    plays: pd.DataFrame, place: list[str], notes: list[str]
) -> pd.DataFrame:
    plays = check_table(standard_columns(plays, ["reward", *place]), SET)
    if blank := plays["reward"].isna().sum():
        notes.append(f"{blank:,} empty rewards were read as 0.")
        plays = plays.assign(reward=plays["reward"].astype(object).fillna(0))
    # The whole set goes: the play without a position may be the one that scored.
    sets = set_numbers(plays)
    gaps = plays[place].isna().any(axis=1).groupby(sets).transform("any").to_numpy()
    if gaps.any():
        notes.append(
            f"Sets left out for a play with no position: {len(set(sets[gaps])):,} "
            f"({gaps.sum():,} plays)."
        )
    return check_table(plays[~gaps], ["reward", *place])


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
    """Value the zones, and ask how well one team, or each team, can be forecast."""
    with quiet_notes():
        model = epv.EPV(zones, discount).fit(plays)
    plays, teams = model.plays_, model.match_epv_.index.unique("team")
    if team is not None:
        require_known([team], teams, "team")
    if not (plays["reward"] > 0).any():
        raise ValueError("No play has a reward. Give each scoring play its points.")
    report = Report("What is the ball worth, and where does it come from?", source)
    report.notes = [
        f"The analysis has {len(plays):,} plays in {plays['match'].nunique():,} "
        f"matches, by {len(teams)} {'team' if len(teams) == 1 else 'teams'}.",
        *(note for note in notes or [] if note not in model.notes_),
    ]
    union = epv.layout("union-24")
    picture = union if model.values_.index.isin(union.labels).all() else model.zones_
    report.summary += model.notes_
    _add_values(report, model, picture, random_state)
    add_styles(report, model, picture, team, random_state)
    _add_scouting(report, model, team)
    if model.zones_ is not None:
        _add_coordinates(report, plays)
    report.summary.append(
        "These figures describe what happened. They don't show what would happen if a "
        "team attacked, or defended, somewhere else."
    )
    report.methods = " ".join(
        [
            f"Each of {len(model.values_)} zones was valued by its mean return over "
            f"every visit, with a discount factor of {discount:g}, after {CITATION}.",
            report.methods.strip(),
            f"The random seed was {random_state}.",
        ]
    )
    return report


def _add_coordinates(report: Report, plays: pd.DataFrame) -> None:
    report.add_section(
        "Where were the plays?",
        "Every team attacks to the right, so most scores should begin near that line.",
    )
    report.add_figure(maps.play_locations(plays), "The plays and scores on the pitch.")


def _add_values(
    report: Report, model: epv.EPV, picture: epv.Zones | None, seed: int
) -> None:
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
        report.summary.append(
            f"With fewer than {FEWEST_MATCHES} matches there are no intervals, and the "
            "values are only rough."
        )
        _add_zone_values(
            report, model, pd.concat([model.values_, model.visits_], axis=1)
        )
        return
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
    _add_gaps(report, model, table, seed)
    _add_tackles(report, model, seed)


def _add_zone_values(report: Report, model: epv.EPV, table: pd.DataFrame) -> None:
    table = table.filter(list(HEADINGS))
    if model.zones_ is not None:
        table = model.zones_.describe().join(table)
    report.add_table("Zone values", table.rename(columns=HEADINGS), decimals=2)


def _add_gaps(report: Report, model: epv.EPV, table: pd.DataFrame, seed: int) -> None:
    try:
        result = epv.compare_zones(model.plays_, random_state=seed)
    except ValueError as reason:
        report.summary.append(f"The zones' values weren't compared. {reason}")
        return
    report.summary += _gaps_in_words(result, table, zone_names(model))
    if len(result.unpaired):
        report.notes.append(
            f"Zones in no pair, having fewer than {contrasts.FEWEST_SETS} sets or no "
            f"interval: {len(result.unpaired)}."
        )
    report.methods += f" Zones were compared by {contrasts.METHOD}."
    gaps = result.findings()[list(GAP_HEADINGS)].rename(columns=GAP_HEADINGS)
    if len(gaps):
        gaps = gaps.rename_axis(["Better zone", "Worse zone"])
        report.add_table("The surest gaps", gaps.iloc[:MOST_GAPS, :-1], decimals=2)
        report.tables["All clear gaps"] = gaps


def _gaps_in_words(
    result: epv.ZoneComparison, table: pd.DataFrame, places: pd.Series
) -> list[str]:
    """Give the overall test, and then the surest gap or, if none is, the widest."""
    clear, differ = result.findings(), result.p_value <= 0.05
    answer = "Yes" if differ else "There is no evidence that it is"
    verdict = (
        f"Is the ball worth more in some zones than in others? {answer} "
        f"({p_text(result.p_value)})."
    )
    if result.pairs.empty:
        return [
            f"{verdict} Too few zones have enough plays to compare in pairs. Use "
            "larger zones."
        ]
    pair = clear.index[0] if len(clear) else result.pairs["difference"].idxmax()
    gap, (high, low) = result.pairs.loc[pair], table.loc[list(pair)].itertuples()
    values = (
        f"{verdict} A play was worth {high.value:.2f} points (95% interval "
        f"{high.lower:.2f} to {high.upper:.2f}) in {places.loc[high.Index]}, and "
        f"{low.value:.2f} ({low.lower:.2f} to {low.upper:.2f}) in "
        f"{places.loc[low.Index]}."
    )
    size = (
        f"{gap['difference']:.2f} points ({gap['lower']:z.2f} to {gap['upper']:.2f}, "
        "allowing for the number of pairs)"
    )
    if len(clear):
        return [
            values,
            f"That is the surest gap, at {size}. Pairs of zones that clearly differ: "
            f"{len(clear):,} of {len(result.pairs):,}.",
        ]
    return [
        values,
        f"That is the widest gap between busy zones, at {size}, but no single pair of "
        "zones stands out. For a typical pair, these matches could have detected a "
        f"gap of {result.pairs['detectable'].median():.2f} points.",
    ]


def _add_tackles(report: Report, model: epv.EPV, seed: int) -> None:
    if "tackle" not in model.plays_:
        return
    if model.plays_["tackle"].isna().any():
        report.notes.append("Values by tackle were skipped: it has empty cells.")
        return
    table = model.intervals("tackle", random_state=seed).filter(list(HEADINGS))
    report.add_table("Values by tackle", table.rename(columns=HEADINGS), decimals=2)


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
    mine = kl["Own matches"]
    enough = (mine <= mine.min() + 0.1 * (mine.max() - mine.min())).idxmax()
    report.summary.append(
        f"To forecast where {'a team' if team is None else team} will get its value, "
        f"watching {enough} previous {'match' if enough == 1 else 'matches'} gave nine "
        f"tenths or more of the benefit seen from watching up to {previous[-1]}."
    )
    if len(curves) > 1 and kl.loc[enough].notna().all():
        right, wrong = kl.loc[enough]
        report.summary[-1] += (
            f" The forecast's error was then {right:.2f}, against {wrong:.2f} from "
            "watching some other team."
        )
    report.add_section(
        "How many matches should a scout watch?",
        "KL divergence is how far the next match was from the forecast, so lower is "
        "better. If other teams' matches do as well as a team's own, the forecast "
        "knows the sport and not the team.",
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
