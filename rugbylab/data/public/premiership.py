"""Every phase of the 2018-19 Premiership (rugby union), as a plays table.

Coded by Martinez-Arastey, Datson, Smith and Robins (2025). See the data card.
"""

import numpy as np
import pandas as pd

from rugbylab.data.downloads import fetch
from rugbylab.data.premiership_zones import BANDS, SIDES, zone_name

SECONDS_IN_A_HALF = 2400


def load() -> pd.DataFrame:
    """Download the phases if need be, and return them as plays."""
    (path,) = fetch("premiership")
    return as_plays(pd.read_csv(path))


def as_plays(phases: pd.DataFrame) -> pd.DataFrame:
    """Work out possessions and rewards from the published columns.

    ``Outcome`` is the next score by either team, however much later, so a reward is
    read from the change in the score before the next phase instead.
    """
    match = phases.groupby(["Round", "Home", "Away"], sort=False).ngroup() + 1
    is_home = phases["Team_In_Poss"] == "Home"
    team = phases["Home"].where(is_home, phases["Away"])
    sign = np.where(is_home, 1, -1)
    home_lead = sign * phases["Points_Difference"]
    points = sign * (home_lead.groupby(match).shift(-1) - home_lead)
    # A match's last phase has no next one, but any score still to come is its own.
    points = points.fillna(phases["Outcome"].str.extract(r"([+-]?\d)\)")[0].astype(int))

    kick_off = (phases["Play_Start"] == "Restart Kick") & (phases["Phase"] == 1)
    starts = (team != team.groupby(match).shift()) | (points.shift() != 0) | kick_off
    half = np.where(phases["Seconds_Remaining"] < SECONDS_IN_A_HALF, 2, 1)
    zones = [zone_name(band, side) for band in BANDS for side in SIDES]
    zone = list(map(zone_name, phases["Location"], phases["Side"]))
    return pd.DataFrame(
        {
            "match": match,
            "round": phases["Round"],
            "half": half,
            "team": team,
            "possession": starts.groupby(match).cumsum(),
            "phase": phases["Phase"],
            "source": phases["Play_Start"],
            "band": pd.Categorical(phases["Location"], BANDS),
            "side": pd.Categorical(phases["Side"], SIDES),
            "zone": pd.Categorical(zone, zones),
            "ending": _endings(phases, match, team, points, half),
            "reward": points.clip(lower=0).astype(int),
            "conceded": (-points).clip(lower=0).astype(int),
        }
    )


def _endings(
    phases: pd.DataFrame,
    match: pd.Series,
    team: pd.Series,
    points: pd.Series,
    half: np.ndarray,
) -> np.ndarray:
    """Say how each phase ended, from any score and from how the next one began."""
    after = phases.assign(team=team).groupby([match, half]).shift(-1)
    is_kept, start = after["team"] == team, after["Play_Start"]
    endings = {
        "try": points >= 5,
        "goal": points > 0,
        "score conceded": points < 0,
        "end of half": after["team"].isna(),
        "none": is_kept & (after["Phase"] > 1),
        "kick regained": is_kept & (start == "Kick (Open Play)"),
        "kick": start == "Kick (Open Play)",
        "turnover": ~is_kept & (start == "Turnover Steal"),
        "stoppage, ball kept": is_kept,
    }
    return np.select(list(endings.values()), list(endings), "stoppage, ball lost")
