"""Lessons 06 and 07 (Sawczuk et al.): what the ball is worth, and who attacks where."""

import numpy as np
import pandas as pd

from rugbylab import epv
from rugbylab.assignments.answers import Answer
from rugbylab.data import simulate_league

TEAMS = [f"Team {letter}" for letter in "ABCDEF"]
THIRDS = epv.grid(rows=[-10, 50, 80, 100], columns=1)
LANES = epv.grid(rows=[-10, 70, 100], columns=[0, 14, 27, 41, 54, 68])
BOOTSTRAP_LUCK = 0.05  # of an interval's width: how far another seed can move a limit


def simulate(rng: np.random.Generator) -> pd.DataFrame:
    league = simulate_league(
        len(TEAMS),
        n_rounds=20,
        styles={str(rng.choice(TEAMS)): str(rng.choice(["wide", "central", "left"]))},
        inequality=0.15,
        random_state=int(rng.integers(2**63)),
    )
    # The simulator's strongest team is always its first.
    names = dict(zip(TEAMS, rng.permutation(TEAMS), strict=True))
    return league.assign(team=league["team"].map(names)).drop(columns="date")


def key(league: pd.DataFrame) -> list[Answer] | None:
    totals = epv.EPV(LANES).fit(league).match_epv_
    p = epv.team_styles(totals).p_adjusted.min(axis=1).sort_values()
    if p.iloc[0] > 0.02 or p.iloc[1] < 0.1:
        return None  # another seed might mark no team, or two
    ours = epv.EPV(THIRDS).fit(league[league["team"] == "Team A"])
    value = ours.values_[3]
    interval = ours.intervals(n_resamples=4000).loc[3, ["lower", "upper"]]
    near_line = ours.plays_[ours.plays_["zone"] == 3]
    by_play = value + 1.96 * near_line["return"].sem() * np.array([-1, 1])

    def divergence(team: str | None, other_teams: bool = False) -> float:
        table = epv.reproducibility(totals, 6, team=team, other_teams=other_teams)
        return table.loc[6, "kl"]

    return [
        Answer(
            value,
            {
                "That is the whole league's.": epv.EPV(THIRDS).fit(league).values_[3],
                "Average the returns, not the rewards.": near_line["reward"].mean(),
            },
        ),
        Answer(
            interval,
            {"Plays of one set share a return, so resample whole matches.": by_play},
            tolerance=BOOTSTRAP_LUCK * (interval["upper"] - interval["lower"]),
        ),
        Answer(
            divergence("Team B"),
            {
                "That is the mean of all the teams.": divergence(None),
                "That forecasts from other teams.": divergence("Team B", True),
            },
        ),
        Answer(p.index[0]),
    ]
