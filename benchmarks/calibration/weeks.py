"""The GPS page's week against usual: squads whose weeks, sessions and players vary."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from calibration import Case, Outcome
from rugbylab.hmm.usual import players_against_usual, squad_against_usual, typical_weeks


def season(rng, n_players, n_weeks, rise):
    """Three sessions a week, a tenth of them missed. Player 0's last week may rise."""
    shape = (n_weeks, 3, n_players)
    steadiness = np.exp(rng.normal(0, 0.25, n_players))
    effort = (
        np.log([1, 0.7, 1.4])[:, None]  # two kinds of training, and a match
        + rng.normal(0, 0.1, (n_weeks, 1, 1))
        + rng.normal(0, 0.1, (n_weeks, 3, 1))
        + steadiness * rng.normal(0, 0.03, (n_weeks, 1, n_players))
        + steadiness * rng.normal(0, 0.07, shape)
    )
    effort[-1, :, 0] += np.log(rise)
    distance = np.exp(effort + rng.normal(0, 0.1, n_players))
    sprints = rng.poisson(12 * distance * np.exp(rng.normal(0, 0.5, n_players)))
    values = {
        "distance": 5000 * distance,
        "high speed": rng.gamma(2 * sprints, 10),  # skewed, and at times 0
        "peak_minute": 170 * distance**0.3 + rng.gumbel(0, 10, shape),
    }
    # Minutes in four states. The quicker ones grow with effort, and the last is rare.
    habits = rng.normal(0, [0.1, 0.1, 0.15, 0.3], (n_players, 4))
    minutes = [25, 35, 12, 3] * np.exp(
        effort[..., None] * [0.3, 0.8, 1.2, 1.5] + habits
    )
    spells = rng.poisson(minutes * 6)  # of 10 s on average
    values |= dict(enumerate(np.moveaxis(rng.gamma(spells, 1 / 6), -1, 0)))
    is_present = rng.random(shape) > 0.1
    is_present[-1, :, 0] = True
    index = pd.MultiIndex.from_product(
        [range(3 * n_weeks), range(n_players)], names=["session", "player"]
    )
    table = pd.DataFrame({name: each.ravel() for name, each in values.items()}, index)
    return table[is_present.ravel()], pd.Series(np.arange(3 * n_weeks) // 3)


def is_outside(found):
    return (found["now"] < found["lower"]) | (found["now"] > found["upper"])


def textbook(table, week):
    """Each player's weekly gap from the sessions' means, in Crawford and Howell's t."""
    roots = np.sqrt(table)
    gaps = roots - roots.groupby("session").transform("mean")
    weeks = week[table.index.get_level_values("session")].to_numpy()
    gaps = gaps.groupby([weeks, "player"]).mean().unstack()
    earlier, n = gaps.iloc[:-1], gaps.iloc[:-1].count()
    t = (gaps.iloc[-1] - earlier.mean()) / (earlier.std() * np.sqrt(1 + 1 / n))
    return pd.Series(2 * stats.t.sf(t.abs(), n - 1) < 0.05 / t.count(), t.index)


def trial(rng, has_effect, n_players, n_weeks):
    table, week = season(rng, n_players, n_weeks, 1.4 if has_effect else 1)
    players = is_outside(players_against_usual(table, week, 0.025))
    plain = textbook(table, week)
    if has_effect:
        return Outcome(players[:, 0].any(), plain[:, 0].any())
    days = table.rename_axis(["day", "player"]).eval("week = day // 3")
    typical = typical_weeks(days.set_index("week", append=True))
    squad = is_outside(squad_against_usual(typical, 0.025))
    return Outcome(players.any() or squad.any(), plain.any())


CASES = [
    Case(
        "GPS page, this week against usual",
        f"{n_players} players, {n_weeks - 1} earlier weeks of 3 sessions, 3 measures "
        "and 4 states; any flag; one player runs 40% further",
        "Crawford and Howell's t for each player, with Bonferroni",
        partial(trial, n_players=n_players, n_weeks=n_weeks),
        200,
    )
    for n_players, n_weeks in [(20, 10), (20, 4), (6, 10)]
]
