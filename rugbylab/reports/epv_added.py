"""The EPV page's sections on the smooth surface, value added and the ratings."""

from collections.abc import Hashable

import pandas as pd
from sklearn.base import clone

from rugbylab import epv
from rugbylab.epv import shrinkage, surface
from rugbylab.epv.tables import WIDTH
from rugbylab.plots import epv as maps
from rugbylab.reports.page import Report, plain

Model = epv.EPV | epv.ValueSurface

MOST_DRAWN = 20
HEADINGS = {"rating": "Rating", "lower": "95% from", "upper": "95% to"}
LOOKS_TO = {
    "next_score": "the next score of the half, counted against the team with the ball "
    "if the opponents make it",
    "possession": "the points from the rest of the possession",
}


def add_smooth_map(
    report: Report, model: Model, by_zone: epv.EPV, picture: epv.Zones | None
) -> str:
    """Map the values that the ratings rest on, unless they are the zones' own."""
    if isinstance(model, epv.ValueSurface):
        _add_surface(report, model, by_zone)
    elif model.horizon == "next_score":
        if picture is not None:
            report.add_section("Who scores next?", f"This is {LOOKS_TO['next_score']}.")
            ax = maps.zone_map(model.values_, picture, label="Next score (points)")
            report.add_figure(ax, "The next score by zone.")
        report.tables["Next score by zone"] = model.values_.to_frame("Points").round(2)
    return ""


def add_ratings(report: Report, of: str, model: Model, team: Hashable | None) -> str:
    """Rate the ``"teams"``, ``"players"`` or ``"actions"``, and return the finding."""
    add = {"teams": _add_teams, "players": _add_players, "actions": _add_actions}[of]
    try:
        return add(report, model, team)
    except ValueError as reason:
        report.notes.append(f"Ratings of {of} were skipped. {reason}")
        return ""


def ratings_method(model: Model) -> str:
    return (
        "A play's value added was its points, plus the next play's value, less its "
        f"own, where value was {LOOKS_TO[model.horizon]}. Ratings were "
        f"{shrinkage.METHOD}. One was called clear if its interval left out 0 and an "
        "F test found differences at the 0.05 level."
    )


def furthest_horizon(report: Report, by_zone: epv.EPV) -> Model:
    """Fit a surface if there are coordinates, to the next score if that is known."""
    plays, model = by_zone.plays_, clone(by_zone)
    if by_zone.zones_ is not None and plays["match"].nunique() >= 3:
        width = float(by_zone.zones_.y_edges[-1])
        model = epv.ValueSurface(by_zone.discount, width=width)
    try:
        if plays["team"].nunique() == 1:
            raise ValueError("The table has only one team's plays.")
        if plays.attrs.get("lacks_sets"):
            raise ValueError("Some sets were left out, and one may have scored.")
        model.set_params(horizon="next_score").fit(plays)
        report.notes += [note for note in model.notes_ if note not in by_zone.notes_]
    except ValueError as reason:
        report.notes.append(
            f"Value added stops at the end of each possession, as the next score isn't "
            f"known. {reason}"
        )
        model.set_params(horizon="possession").fit(plays)
    return model


def _add_surface(report: Report, model: epv.ValueSurface, by_zone: epv.EPV) -> None:
    layouts: dict[str, str | epv.Zones] = {}
    if model.width == WIDTH:
        layouts = {name: name for name in epv.PAPER_LAYOUTS}
    if by_zone.zones_ and by_zone.zones_ not in [*map(epv.layout, layouts)]:
        layouts["your zones"] = by_zone.zones_
    errors = epv.held_out_errors(
        model.plays_, layouts, model.discount, horizon=model.horizon, width=model.width
    ).rename(index={"surface": "the smooth map", "one value": "one value everywhere"})
    report.add_section(
        "What is each place worth, without zones?",
        f"This smooth map shows {LOOKS_TO[model.horizon]}. Tried on matches that it "
        f"hadn't seen, the best forecast of that came from {errors.index[0]}.",
    )
    report.add_figure(maps.surface_map(model), "The value of each place on the pitch.")
    table = pd.DataFrame(
        {
            "Typical error (points)": errors["mse"] ** 0.5,
            "Variance explained (%)": 100 * errors["explained"],
        }
    ).rename_axis("Map")
    report.add_table("Maps tried on unseen matches", table, {table.columns[1]: 1})
    report.methods += (
        f" The smooth map, after Sawczuk et al. (2024), used {surface.METHOD}. It was "
        "set against zones by cross-validation over matches, in up to five folds."
    )


def _add_actions(report: Report, model: Model, team: Hashable | None) -> str:
    by = next((name for name in ("action", "ending") if name in model.plays_), None)
    if by is None:
        return ""
    table = epv.rate_actions(model, by).rename(index={"none": "play on"})
    like = ", against others on the same tackle" * ("tackle" in model.plays_)
    report.add_section(
        "What is an action worth?",
        "A play adds value if it scores or leaves the ball in a better place, and "
        f"loses value if it does the reverse. These are all the teams' plays{like}. A "
        "rating is the raw average, pulled towards the middle by as much as luck "
        "could explain.",
    )
    _show(report, "Actions", table.rename_axis("Action"), "a play", 2)
    costs = table[table["clear"] & (table["rating"] < 0)]
    if costs.empty:
        return ""
    worst = costs["rating"].idxmin()
    return (
        f'The costliest kind of play was "{plain(worst)}", which lost '
        f"{-costs.loc[worst, 'rating']:.1f} points each time, on average."
    )


def _add_teams(report: Report, model: Model, team: Hashable | None) -> str:
    if model.plays_["team"].nunique() == 1:
        return ""
    table = epv.rate_teams(model)
    report.add_section(
        "Which teams attack and defend best?",
        "Attack is the value that a team's plays added. Defence is the value that it "
        "kept its opponents from adding. Both are in points a match above the average, "
        "allowing for the opponents and for luck, so higher is better.",
    )
    sides = {
        side: table.loc[side].rename_axis("Team") for side in ("attack", "defence")
    }
    for side, ratings in sides.items():
        _show(report, side.capitalize(), ratings, "a match", 1)
    if team is not None:
        return " ".join(_against_league(*each, team) for each in sides.items())
    best = [
        f"{plain(ratings.index[0])} had the best {side}, worth "
        f"{ratings['rating'].iloc[0]:.1f} points a match more than the average."
        for side, ratings in sides.items()
        if ratings["clear"].iloc[0]
    ]
    return " ".join(best) or (
        "No team's attack or defence was clearly better than the average, once luck is "
        "allowed for."
    )


def _against_league(side: str, ratings: pd.DataFrame, team: Hashable) -> str:
    row = ratings.loc[team]
    who = plain(team) if side == "attack" else "they"
    if not row["clear"]:
        return (
            f"In {side}, {who} can't be told from the league's average: the gap could "
            f"be {row['lower']:+z.1f} to {row['upper']:+z.1f} points a match."
        )
    return (
        f"In {side}, {who} ranked {ratings.index.get_loc(team) + 1} of {len(ratings)}, "
        f"{abs(row['rating']):.1f} points a match "
        f"{'better' if row['rating'] > 0 else 'worse'} than the league's average."
    )


def _add_players(report: Report, model: Model, team: Hashable | None) -> str:
    if "player" not in model.plays_:
        return ""
    table = epv.rate_players(model).rename_axis(["Team", "Player"])
    if team is not None:
        table = table[table.index.get_level_values("Team") == team]
    if table.empty:
        return ""
    if table.index.get_level_values("Team").nunique() == 1:
        table = table.droplevel("Team")
    table[["raw", *HEADINGS]] *= 10
    report.add_section(
        "Which players add most?",
        "A rating is the points that ten of a player's plays added, beyond ten of "
        "their team-mates', allowing for luck. It reflects a player's job as well as "
        "their skill, and says nothing of their defence.",
    )
    _show(report, "Players", table, "in ten plays", 2)
    best = table[table["clear"] & (table["rating"] > 0)]
    if best.empty:
        return "Allowing for luck, no player clearly added more than their team-mates."
    name = best.index[0]
    who = (
        f"{plain(name[1])} ({plain(name[0])})"
        if table.index.nlevels > 1
        else plain(name)
    )
    return (
        f"{who} stood out, adding {best['rating'].iloc[0]:.1f} points more than their "
        "team-mates in every ten plays."
    )


def _show(
    report: Report, name: str, table: pd.DataFrame, per: str, places: int
) -> None:
    ax = maps.ratings(table, label=f"{name}: points {per}", most=MOST_DRAWN)
    report.add_figure(ax, f"{name}: each rating, with its 95% interval.")
    count = "Matches" if per == "a match" else "Plays"
    shown = table[["n", *HEADINGS]].rename(columns={"n": count, **HEADINGS})
    if len(shown) > MOST_DRAWN:
        report.tables[f"{name} in full"] = shown
        name, shown = f"{name}: the top ten", shown.head(10)
    report.add_table(f"{name} (points {per})", shown, places)
    report.notes += table.attrs["notes"]
