"""The HMM's intervals, its choice of covariates, and its profiles."""

from functools import cache, partial

import numpy as np
import pandas as pd
from scipy import special, stats

from calibration import Case, Outcome
from rugbylab import hmm
from rugbylab.data import load, simulate_drill_tracks
from rugbylab.mixed import MixedModel

STREAMS = {"step": "gamma"}
MEANS, SHAPE, LOGITS = np.array([0.6, 3.5]), 6, np.array([[0, -2.0], [-2.0, 0]])
START = hmm.HMM.from_parameters(
    {"step": {"mean": MEANS, "sd": MEANS / SHAPE**0.5}}, hmm.transition_matrix(LOGITS)
)


def squad(rng, n_players, n_sessions, slope, covariate, n_rows=200):
    """Players differ in pace and habits, and sessions in tempo. Half the time is fast.

    A "drift" belongs to each recording, a "level" mostly to each player, and a "score"
    is shared by the whole team.
    """
    player, session = np.indices((n_players, n_sessions)).reshape(2, -1)
    habit, tempo = (rng.normal(0, 0.3, n) for n in (n_players, n_sessions))
    phase = rng.uniform(0, 2 * np.pi, (len(player), 1))
    wave = np.sin(np.arange(n_rows) / 16 + phase)
    x = {
        "drift": wave,
        "level": wave / 2 + rng.normal(size=(n_players, 1))[player],
        "score": wave[session] + rng.normal(size=(n_sessions, 1))[session],
    }[covariate]
    pulls = (habit[player] + tempo[session])[:, None] + slope * x
    switches = rng.random((2, *x.shape)) < special.expit([pulls - 2, -pulls - 2])
    states, now = np.empty(x.shape, int), rng.integers(2, size=len(player))
    for t in range(n_rows):
        states[:, t] = now = now ^ switches[now, np.arange(len(now)), t]
    pace = rng.normal(1, 0.08, n_players)[player, None]
    columns = {"track": np.arange(len(x))[:, None], "time": np.arange(n_rows), "x": x}
    columns |= {"player": player[:, None], "session": session[:, None], "state": states}
    columns["step"] = rng.gamma(SHAPE, MEANS[states] * pace / SHAPE)
    return pd.DataFrame(
        {n: np.broadcast_to(c, x.shape).ravel() for n, c in columns.items()}
    )


def own_slopes(table, values):
    """Return each player's least-squares slope on x, within his recordings."""
    x = table["x"] - table.groupby("track")["x"].transform("mean")
    sums = pd.DataFrame({"xy": x * values, "xx": x * x}).groupby(table["player"]).sum()
    return sums["xy"] / sums["xx"]


def slopes_differ(table):
    return stats.ttest_1samp(own_slopes(table, table["state"]), 0).pvalue < 0.05


def holds(rows, truth):
    return (rows["lower"] <= truth) & (truth <= rows["upper"])


def change(rng, has_effect, size, slope):
    table = squad(rng, *size, slope * has_effect, "drift")
    model = hmm.HMM(2, STREAMS, ["x"]).fit(table, start=START)
    found = model.stationary_change("x", -1, 1)["p_adjusted"] < 0.05
    rows = model.intervals()
    means, slopes = rows.loc["step", "mean"], rows.loc["transition", "x"]
    covered = [
        *holds(means, MEANS),
        *holds(slopes, slope * has_effect * np.array([1, -1])),
    ]
    return Outcome(found.any(), slopes_differ(table), covered)


def choice(rng, has_effect, size, slope, covariate):
    table = squad(rng, *size, slope * has_effect, covariate)
    best = hmm.compare_models(table, 2, ["x"], streams=STREAMS, n_restarts=0).best
    return Outcome(bool(best.covariates), slopes_differ(table))


@cache
def five_state_start():
    return hmm.HMM(5, n_restarts=0).fit(load("squad_drills"))


def five_states(rng, has_effect):
    seed = int(rng.integers(2**31))
    table = simulate_drill_tracks(
        6, ["Transition game"], seconds=600, random_state=seed
    )
    other = rng.normal(0, 15, (6, 1)) + rng.normal(size=(6, 600)).cumsum(axis=1)
    table["x"] = table["heart_rate"] if has_effect else other.ravel()
    model = hmm.HMM(5, covariates=["x"]).fit(table, start=five_state_start())
    found = model.stationary_change(
        "x", *table["x"].quantile([0.1, 0.9]), scale="share"
    )
    slopes = [own_slopes(table, table["true_state"] == k) for k in range(5)]
    p = stats.ttest_1samp(slopes, 0, axis=1).pvalue
    return Outcome(found["p_adjusted"].min() < 0.05, p.min() < 0.05 / 5)


def recordings(rng, n_players, n_sessions, leans, session_sd):
    """Return seconds of two states. The recordings' log lengths have an SD of 0.5."""
    player, session = np.indices((n_players, n_sessions)).reshape(2, -1)
    log_odds = (leans + rng.normal(0, session_sd, n_sessions))[session]
    log_odds += rng.normal(0, 0.5, n_players)[player] + rng.normal(0, 0.3, len(player))
    lengths = rng.lognormal(np.log(150), 0.5, len(player)).astype(int) + 1
    track = np.repeat(np.arange(len(player)), lengths)
    state = (rng.random(len(track)) < special.expit(log_odds[track])).astype(int)
    table = pd.DataFrame(
        {"track": track, "player": player[track], "session": session[track]}
    )
    return table.assign(time=table.index, state=state, squad="All")


def mean_share(lean, session_sd):
    z, weights = special.roots_hermitenorm(30)
    sd = np.linalg.norm([0.5, 0.3, session_sd])
    return np.average(special.expit(lean + sd * z), weights=weights)


def share(rng, has_effect, size, lean, session_sd):
    """Does the interval rule out a half?"""
    table = recordings(rng, *size, lean * has_effect, session_sd)
    found = hmm.time_in_state(table, table["state"], "squad").xs(1, axis=1, level=1)
    each = table.groupby(["player", "session"], as_index=False)["state"].mean()
    if session_sd:
        model = MixedModel("state ~ 1 + (1 | player) + (1 | session)").fit(each)
        textbook = ~holds(model.coefficients_, 0.5)
    else:
        textbook = (
            stats.ttest_1samp(each.groupby("player")["state"].mean(), 0.5).pvalue < 0.05
        )
    truth = mean_share(lean * has_effect, session_sd)
    return Outcome(~holds(found, 0.5), textbook, holds(found, truth))


def conditions(rng, has_effect, size, lean, session_sd):
    leans = lean * has_effect * (np.arange(size[1]) % 2)
    table = recordings(rng, *size, leans, session_sd).eval("kind = session % 2")
    found = hmm.compare_conditions(table, table["state"], "kind")["points"].loc[1]
    cells = table.pivot_table("state", "player", "session")
    if session_sd:  # every player is in every session, so the players cancel
        p = stats.ttest_ind(cells.mean()[::2], cells.mean()[1::2]).pvalue
    else:
        p = stats.ttest_rel(cells[0], cells[1]).pvalue
    truth = 100 * (mean_share(leans[1], session_sd) - 0.5)
    return Outcome(found["p_adjusted"] < 0.05, p < 0.05, holds(found, truth))


SLOPES = "t-test of players' slopes"
CASES = [
    *(
        Case(
            "`HMM.intervals`, `stationary_change`",
            f"2 states, {size[0]} players by {sessions} of 200 s",
            SLOPES,
            partial(change, size=size, slope=slope),
            runs,
        )
        for size, sessions, slope, runs in [
            ((8, 1), "1 session", 0.3, 150),
            ((8, 2), "2 sessions", 0.2, 150),
            ((8, 6), "6 sessions", 0.12, 100),
        ]
    ),
    *(
        Case(
            "`compare_models(...).best`",
            f"2 states, 8 players by {words}; no random restarts",
            SLOPES,
            partial(choice, size=size, slope=slope, covariate=covariate),
            100,
        )
        for size, words, slope, covariate in [
            (
                (8, 2),
                "2 sessions, each player at his own level of the covariate",
                0.4,
                "level",
            ),
            ((8, 3), "3 sessions, and a score that the team shares", 0.17, "score"),
        ]
    ),
    Case(
        "`stationary_change`, as on the GPS page",
        "5 states, 6 players for 600 s, and heart rate; from one start",
        f"{SLOPES}, with Bonferroni",
        five_states,
        100,
    ),
    *(
        Case(
            "`time_in_state`",
            f"{size[0]} players by {words}, uneven recordings",
            "Crossed mixed model" if sd else "t-test of players' shares",
            partial(share, size=size, lean=lean, session_sd=sd),
            300,
        )
        for size, words, lean, sd in [
            ((8, 1), "1 session", 0.5, 0),
            ((8, 2), "2 given sessions", 0.5, 0),
            ((12, 6), "6 sessions that differ", 0.55, 0.3),
        ]
    ),
    *(
        Case(
            "`compare_conditions`",
            f"10 players, {words} in each condition",
            "t-test of sessions' means" if sd else "Paired t-test",
            partial(conditions, size=size, lean=lean, session_sd=sd),
            120,
        )
        for size, words, lean, sd in [
            ((10, 2), "1 session", 0.4, 0),
            ((10, 8), "4 sessions that differ", 0.7, 0.3),
        ]
    ),
]
