"""Do 95% intervals cover 95% of the time, when players and sessions repeat?

Run this file as a script for the longer study that docs/hmm.md reports.
"""

import numpy as np
import pandas as pd

from rugbylab.hmm import HMM, simulate_states, transition_matrix

STREAMS = {"step": "gamma"}
MEANS, SHAPE, LOGITS = np.array([0.6, 3.5]), 6, np.array([[0, -2.0], [-1.5, 0]])
START = HMM.from_parameters(
    {"step": {"mean": MEANS, "sd": MEANS / SHAPE**0.5}}, transition_matrix(LOGITS)
)


def squad(n_players, n_sessions, variety, seed, n_rows=150):
    """Players differ in pace and habits, and sessions in tempo. No covariate acts."""
    rng = np.random.default_rng(seed)
    pace = np.exp(0.08 * variety * rng.normal(size=n_players))
    habit, tempo = (0.3 * variety * rng.normal(size=n) for n in (n_players, n_sessions))
    player, session = np.divmod(np.arange(n_players * n_sessions), n_sessions)
    pulls = (habit[player] + tempo[session])[:, None, None] * [[0, 1], [-1, 0]]
    matrices = transition_matrix(LOGITS + pulls)
    states = np.concatenate(
        [simulate_states(G, n_rows, random_state=rng.integers(2**32)) for G in matrices]
    )
    player, session = np.repeat([player, session], n_rows, axis=1)
    lead = rng.normal(size=(n_sessions, 3)).cumsum(axis=1)  # shared by the whole team
    return pd.DataFrame(
        {
            "track": player * n_sessions + session,
            "player": player,
            "session": session,
            "step": rng.gamma(SHAPE, MEANS[states] * pace[player] / SHAPE),
            "score": lead[session, np.arange(len(states)) % n_rows * 3 // n_rows],
            "position": np.where(player % 2, "back", "forward"),
        }
    )


def coverage(n_players, n_sessions, variety, n_squads):
    """Return how often each kind of interval holds the whole population's value."""
    people = pd.concat(
        squad(2, 1, variety, [1, n]).eval(f"track = track + {2 * n}")
        for n in range(8 * n_squads)
    )
    truth = HMM(2, STREAMS).fit(people, start=START)
    step, shares = truth.states_["step"].unstack(), truth.stationary().to_numpy()
    hits = []
    for seed in range(n_squads):
        table = squad(n_players, n_sessions, variety, seed)
        model = HMM(2, STREAMS, ["score", "position"]).fit(table, start=START)
        for by in (None, "rows"):
            found = model.intervals(by)
            band = model.stationary_curve("score", [0], by=by)
            checks = {
                "step": (found.loc["step"], step.to_numpy()),
                "score": (found.loc["transition", "score"], 0),
                "position": (found.loc["transition", "position=forward"], 0),
                "stationary": (band, shares),
            }
            hits.append(
                {"by": by or "default"}
                | {
                    name: ((rows["lower"] <= value) & (value <= rows["upper"])).mean()
                    for name, (rows, value) in checks.items()
                }
            )
    return pd.DataFrame(hits).groupby("by").mean()


def false_changes(n_players, n_sessions, n_squads):
    """Return how often the score seems to matter, with tracks of uneven length."""
    alarms = []
    for seed in range(n_squads):
        table = squad(n_players, n_sessions, 1, seed, n_rows=300)
        rng = np.random.default_rng(seed)
        lengths = rng.integers(120, 301, n_players * n_sessions)
        table = table[table.groupby("track").cumcount() < lengths[table["track"]]]
        model = HMM(2, STREAMS, ["score"]).fit(table, start=START)
        change = model.stationary_change("score", *table["score"].quantile([0.1, 0.9]))
        alarms.append((change["lower"] * change["upper"] > 0).any())
    return np.mean(alarms)


def test_a_covariate_with_no_effect_seldom_changes_the_stationary_shares():
    assert false_changes(4, 3, n_squads=30) <= 0.13  # 0.05 and 2 SE


def test_recordings_that_name_no_player_count_as_players():
    named = squad(6, 1, variety=2, seed=0).drop(columns="session")
    named["track"] = np.arange(len(named)) // 75  # a gap splits each recording
    unnamed = named.rename(columns={"player": "recording"})
    first, second = (HMM(2, STREAMS).fit(t, start=START) for t in (named, unnamed))
    pd.testing.assert_frame_equal(first.intervals(), second.intervals())
    assert (second.intervals().loc[("step", "mean"), "by"] == "player").all()


def test_default_intervals_cover_when_players_differ_and_those_by_row_do_not():
    rates = coverage(8, 6, variety=1, n_squads=30)
    assert rates.loc["default"].min() >= 0.87  # 30 squads: 0.95 less 2 SE
    assert rates.loc["rows"].max() < 0.85


if __name__ == "__main__":
    for size in [(8, 6, 0), (8, 6, 1), (4, 3, 1), (16, 10, 1)]:
        print("players, sessions, variety:", size)
        print(coverage(*size, n_squads=300).round(3))
    for size in [(6, 1), (4, 3), (8, 6)]:
        print("False changes, players by sessions:", size, false_changes(*size, 200))
