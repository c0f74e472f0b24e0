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
from rugbylab.plots.epv import small_multiples
from rugbylab.reports.page import Report, plain

MOST_STYLE_MAPS = 3
STYLE_HEADINGS = {
    "share": "Share of its value (%)",
    "lower": "95% from",
    "upper": "95% to",
    "league": "Average team's (%)",
}


def zone_names(model: epv.EPV) -> pd.Series:
    """Name each zone as a coach would."""
    if model.zones_ is None:
        return model.values_.index.to_series().map(lambda z: f'the zone "{plain(z)}"')
    x, y = (column for _, column in model.zones_.describe().items())
    number = x.index.astype(str)
    return "zone " + number + " (" + x + " m up the pitch, " + y + " m across)"


def add_styles(
    report: Report,
    model: epv.EPV,
    picture: epv.Zones | None,
    team: Hashable | None,
    seed: int,
) -> str:
    """Add the section, and return its clearest finding."""
    try:
        styles = epv.team_styles(model.match_epv_, random_state=seed)
    except ValueError as reason:
        report.notes.append(f"Teams' styles were skipped. {reason}")
        return ""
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
    findings = [
        f"{plain(name)} got {row['share']:.0%} of its value from {places.loc[zone]}. "
        f"The average team got {row['league']:.0%} there."
        for (name, zone), row in clearest.iterrows()
    ] or [_no_style(shares, team)]
    if picture is not None or len(found):
        report.add_section(
            "Who attacks where?",
            "Red means that a team got more of its value from a zone than the others "
            "did, and blue means less. Only a starred or listed zone is more than "
            "luck.",
        )
    if picture is not None and teams:
        shown = teams[:MOST_STYLE_MAPS]
        axes = plots.style_maps(styles, picture, shown, small_multiples(len(shown), 1))
        report.add_figure(axes, "Each team's z-scores by zone.")
        if len(teams) > MOST_STYLE_MAPS:
            report.notes.append(f"The {MOST_STYLE_MAPS} most unusual teams are mapped.")
    if len(found):
        report.add_table(
            "Zones that beat chance",
            100
            * found[list(STYLE_HEADINGS)]
            .rename(columns=STYLE_HEADINGS)
            .rename_axis(["Team", "Zone"]),
            decimals=1,
        )
    report.tables["Z-scores"] = styles.z
    report.methods += (
        " Teams' shares by zone were tested with 999 permutations of team labels over "
        "matches of similar total value. Freeman-Tukey residuals were adjusted for all "
        "teams and zones by Westfall and Young's (1993) max-T, at the 0.05 level, "
        f"leaving out scoreless matches ({styles.n_scoreless}). A share's interval "
        "came from a jackknife by match."
    )
    return findings[0]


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


def _no_style(shares: pd.DataFrame, team: Hashable | None) -> str:
    verdict = (
        "No team showed a clear liking for any zone, beyond the league's."
        if team is None
        else f"{plain(team)} showed no clear liking for any zone, beyond the league's."
    )
    known = shares.dropna()
    if known.empty:
        return verdict
    size = known.loc[(known["share"] - known["league"]).idxmax(), "detectable"]
    return (
        f"{verdict} A habit that moves less than about {size:.0%} of a team's value "
        "could have been missed."
    )
