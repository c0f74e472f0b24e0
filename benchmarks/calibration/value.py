"""The ratings and the smooth surface.

Each study draws its matches from one long run of identical teams. Skill is planted by
adding to the value added, so the true ratings are known.
"""

from functools import cache, partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy import stats

from calibration import NOT_MEASURED, Case, Outcome
from rugbylab import epv
from rugbylab._core.resampling import holm
from rugbylab.data import simulate_league

PLACES = pd.DataFrame(
    [(x, y) for x in (10, 30, 50, 70, 85, 95) for y in (10, 34, 50)], columns=["x", "y"]
)


@cache
def long_run():
    plays = simulate_league(n_rounds=200, skill_sd=0).drop(columns="date")
    added = epv.EPV(horizon="next_score").fit(plays).value_added()
    plays = plays.assign(added=added, player=plays["player"].str[1:].astype(int) - 1)
    return plays, list(plays.groupby(["match", "team"]).indices.values())


@cache
def match_totals():
    totals = long_run()[0].groupby(["match", "team"])["added"].sum()
    return totals.to_numpy().reshape(-1, 2)


def one_club(rng, n_matches):
    plays, rows = long_run()
    drawn = [rows[i] for i in rng.integers(len(rows), size=n_matches)]
    match = np.repeat(range(n_matches), [len(each) for each in drawn])
    plays = plays.iloc[np.concatenate(drawn)].reset_index(drop=True)
    return plays.assign(match=match, team="Us")


def as_model(plays):
    return SimpleNamespace(plays_=plays, value_added=plays["added"].copy)


def on_its_tackle(plays):
    return plays["added"] - plays.groupby("tackle")["added"].transform("mean")


def judged(table, truth, by_match):
    """Is any rating clear of 0? The textbook has t-tests of matches, with Holm."""
    p = stats.ttest_1samp(by_match, 0, nan_policy="omit").pvalue
    return Outcome(
        table["clear"].any(),
        holm(p).min() < 0.05,
        (table["lower"] <= truth) & (truth <= table["upper"]),
    )


def teams(rng, has_effect, n_teams, n_rounds, sd):
    pairs = np.concatenate([rng.permutation(n_teams) for _ in range(n_rounds)])
    team, opponent = pairs, pairs.reshape(-1, 2)[:, ::-1].ravel()
    attack, defence = has_effect * sd * rng.normal(size=(2, n_teams))
    luck = rng.choice(match_totals(), len(team) // 2).ravel()
    added = luck + attack[team] - defence[opponent]
    plays = pd.DataFrame({"match": np.arange(len(team)) // 2, "team": team})
    table = epv.rate_teams(as_model(plays.assign(added=added))).loc["attack"]
    by_match = (added - added.mean())[np.argsort(team)].reshape(n_teams, -1).T
    return judged(table.sort_index(), attack - attack.mean(), by_match)


def players(rng, has_effect):
    """Everyone also has good and bad days, which are not skill."""
    plays, skill = one_club(rng, 24), has_effect * 0.06 * rng.normal(size=13)
    form = 0.1 * rng.normal(size=(24, 13))
    plays["added"] += (skill + form)[plays["match"], plays["player"]]
    table = epv.rate_players(as_model(plays)).loc["Us"].sort_index()
    by_match = (
        on_its_tackle(plays).groupby([plays["match"], plays["player"]]).mean().unstack()
    )
    truth = pd.Series(skill[plays["player"]])
    truth -= truth.groupby(plays["tackle"]).transform("mean")
    return judged(table, truth.groupby(plays["player"]).mean(), by_match)


@cache
def true_actions():
    plays = long_run()[0]
    return on_its_tackle(plays).groupby(plays["ending"]).mean()


def actions(rng, has_effect):
    """The ways that a play can end, or the same words dealt at random."""
    plays = one_club(rng, 24)
    if not has_effect:
        plays["ending"] = rng.permutation(plays["ending"])
    table = epv.rate_actions(as_model(plays), "ending")
    plays["added"] = on_its_tackle(plays)
    by_match = plays.pivot_table("added", "match", "ending").dropna(axis=1, thresh=3)
    return judged(table, true_actions()[table.index], by_match)


def kickers(rng, has_effect):
    """A few kickers take most of the kicks."""
    chance = 0.7 + has_effect * 0.08 * rng.normal(size=40).clip(-3, 3)
    kicker = np.repeat(range(40), np.geomspace(2, 150, 40).astype(int))
    goals = rng.random(len(kicker)) < chance[kicker]
    table = epv.shrunken_means(goals - 0.7, kicker, matches=None).sort_index()
    hits, n = np.bincount(kicker, goals), np.bincount(kicker)
    tail = np.minimum(stats.binom.cdf(hits, n, 0.7), stats.binom.sf(hits - 1, n, 0.7))
    return Outcome(
        table["clear"].any(),
        holm(2 * tail).min() < 0.05,
        (table["lower"] <= chance - 0.7) & (chance - 0.7 <= table["upper"]),
    )


@cache
def true_surface():
    return epv.ValueSurface().fit(long_run()[0]).predict(PLACES)


def surface(rng, has_effect, n_matches):
    """It tests nothing. Do its intervals hold the long run's values?"""
    if not has_effect:
        return Outcome(NOT_MEASURED)
    table = epv.ValueSurface().fit(one_club(rng, n_matches)).intervals(PLACES)
    truth = true_surface()
    covered = (table["lower"] <= truth) & (truth <= table["upper"])
    return Outcome(NOT_MEASURED, covered=covered)


ANY, T_TESTS = "; is any rating `clear`?", "t-tests of matches, with Holm"
CASES = [
    *(
        Case(
            "`rate_teams`",
            f"{n_teams} teams, {n_rounds} rounds, attacks with an SD of {sd} points"
            + ANY,
            T_TESTS,
            partial(teams, n_teams=n_teams, n_rounds=n_rounds, sd=sd),
            200,
        )
        for n_teams, n_rounds, sd in [(12, 22, 3), (4, 12, 5)]
    ),
    Case(
        "`rate_players`",
        "13 players, 24 matches, skills with an SD of 0.06 points a play" + ANY,
        T_TESTS,
        players,
        200,
    ),
    Case(
        "`rate_actions`",
        "One team's 24 matches, the ways that a play ends" + ANY,
        T_TESTS,
        actions,
        200,
    ),
    Case(
        "`shrunken_means`",
        "40 kickers with 2 to 150 kicks, success rates with an SD of 8 points; is any "
        "`clear`?",
        "Binomial tests, with Holm",
        kickers,
        200,
    ),
    *(
        Case(
            "`ValueSurface.intervals`",
            f"One team's {n_matches} matches, 18 places",
            "",
            partial(surface, n_matches=n_matches),
            100,
        )
        for n_matches in (8, 60)
    ),
]
