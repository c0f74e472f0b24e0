"""The EPV page's section on where each team gets its value."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from rugbylab import epv
from rugbylab._core.checks import listing
from rugbylab._core.resampling import jackknife_variance, t_value
from rugbylab.epv.intervals import FEWEST_MATCHES
from rugbylab.mixed import detectable_effect
from rugbylab.plots import kl as plots
from rugbylab.reports.page import Report, p_text

MOST_STYLE_MAPS = 12
STYLE_HEADINGS = {
    "share": "Share of its value",
    "lower": "95% from",
    "upper": "95% to",
    "league": "Average team's",
    "z": "z-score",
    "p_adjusted": "p (adjusted)",
}


def zone_names(model: epv.EPV) -> pd.Series:
    """Name each zone as a coach would."""
    if model.zones_ is None:
        return "the zone " + model.values_.index.to_series().astype(str).map(repr)
    x, y = (column for _, column in model.zones_.describe().items())
    number = x.index.astype(str)
    return "zone " + number + " (" + x + " m up the pitch, " + y + " m across)"


def add_styles(
    report: Report,
    model: epv.EPV,
    picture: epv.Zones | None,
    team: Hashable | None,
    seed: int,
) -> None:
    try:
        styles = epv.team_styles(model.match_epv_, random_state=seed)
    except ValueError as reason:
        report.notes.append(f"Teams' styles were skipped. {reason}")
        return
    if styles.left_out:
        report.notes.append(f"Teams that never scored: {listing(styles.left_out, 30)}.")
    ranked = styles.p_adjusted.min(axis=1).sort_values(kind="stable").index
    teams = [name for name in ranked if team in (None, name)]
    shares, places = (
        _share_intervals(model.match_epv_, styles, teams),
        zone_names(model),
    )
    found = shares[shares["p_adjusted"] <= 0.05]
    # A coach wants to know where a team does go, before where it doesn't.
    clearest = found.sort_values("z", ascending=False).groupby("team").head(1)
    report.summary += [
        _share_in_words(name, places.loc[zone], row)
        for (name, zone), row in clearest.iterrows()
    ] or [_no_style(shares, places, team)]
    if picture is not None or len(found):
        report.add_section(
            "Who attacks where?",
            "A positive z-score (red) means that a team got more of its value from a "
            "zone than the others did. Only a starred or listed zone is more than "
            "luck.",
        )
    if picture is not None and teams:
        axes = plots.style_maps(
            styles, picture, sorted(teams[:MOST_STYLE_MAPS], key=str)
        )
        report.add_figure(axes, "Each team's z-scores by zone.")
        if len(teams) > MOST_STYLE_MAPS:
            report.notes.append(f"The {MOST_STYLE_MAPS} most unusual teams are mapped.")
    if len(found):
        report.add_table(
            "Zones that beat chance",
            found[list(STYLE_HEADINGS)].rename(columns=STYLE_HEADINGS),
        )
    report.tables["Z-scores"] = styles.z
    report.methods += (
        " Teams' shares by zone were tested with 999 permutations of team labels over "
        "matches of similar total value. Freeman-Tukey residuals were adjusted for all "
        "teams and zones by Westfall and Young's (1993) max-T, at the 0.05 level, "
        f"leaving out scoreless matches ({styles.n_scoreless}). A share's interval "
        "came from a jackknife by match."
    )


def _share_intervals(
    match_epv: pd.DataFrame, styles: epv.Styles, teams: list[Hashable]
) -> pd.DataFrame:
    """Give each team's share of each zone a 95% interval, by a jackknife of matches."""
    se, matches = styles.shares * np.nan, styles.shares * np.nan
    for name in teams:
        totals = match_epv.loc[name].to_numpy()
        totals = totals[totals.any(axis=1)]
        if len(totals) >= FEWEST_MATCHES:
            variance = jackknife_variance(totals, totals.sum(axis=1, keepdims=True))
            se.loc[name] = np.sqrt(np.where(variance > 0, variance, np.nan))
            matches.loc[name] = len(totals)
    share, margin = styles.shares, t_value(matches) * se
    parts = {
        "share": share,
        "lower": (share - margin).clip(lower=0),
        "upper": (share + margin).clip(upper=1),
        "league": 0 * share + share.mean(),
        "z": styles.z,
        "p_adjusted": styles.p_adjusted,
        "detectable": 0 * se + detectable_effect(se, matches - 1, 0.05 / share.size),
    }
    table = pd.DataFrame(
        {name: part.stack(future_stack=True) for name, part in parts.items()}
    )
    return table[table.index.isin(teams, level="team")]


def _share_in_words(team: Hashable, place: str, row: pd.Series) -> str:
    limits = f" (95% interval {row['lower']:.0%} to {row['upper']:.0%})"
    return (
        f"{team} got {row['share']:.0%} of its value{limits * pd.notna(row['lower'])} "
        f"from {place}, where the average team got {row['league']:.0%} "
        f"({p_text(row['p_adjusted'])}, allowing for every team and zone)."
    )


def _no_style(shares: pd.DataFrame, places: pd.Series, team: Hashable | None) -> str:
    verdict = (
        f"There is no evidence that {'any team' if team is None else team} attacks "
        "through different zones from the rest."
    )
    known = shares.dropna()
    if known.empty:
        return verdict
    name, zone = widest = (known["share"] - known["league"]).idxmax()
    row = known.loc[widest]
    return (
        f"{verdict} The widest gap was that "
        f"{_share_in_words(name, places.loc[zone], row)} A gap of about "
        f"{100 * row['detectable']:.0f} percentage points there could have been "
        "detected."
    )
