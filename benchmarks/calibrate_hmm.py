"""How often the HMM's intervals cover: the tables of docs/hmm.md and profiles.md."""

from itertools import product

import numpy as np
import pandas as pd
from scipy import special, stats

from rugbylab.data import simulate_match_tracks
from rugbylab.hmm import (
    HMM,
    autocorrelation,
    simulate_states,
    time_in_state,
    training_against_matches,
    transition_matrix,
)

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
            "time": np.arange(len(states)) % n_rows,
            "state": states,
            "step": rng.gamma(SHAPE, MEANS[states] * pace[player] / SHAPE),
            "score": lead[session, np.arange(len(states)) % n_rows * 3 // n_rows],
            "position": np.where(player % 2, "back", "forward"),
        }
    )


def lengths(rng, shape, usual):
    """Return squads by players by sessions: lengths whose logs have an SD of 1."""
    n, players, sessions = shape
    parts = [(n, players, 1), (n, 1, sessions), shape]
    return np.ceil(usual * np.exp(sum(rng.normal(size=s) for s in parts) / 3**0.5))


def uneven_squad(n_players, n_sessions, variety, seed):
    table = squad(n_players, n_sessions, variety, seed, n_rows=900)
    rng = np.random.default_rng([2, seed])
    rows = lengths(rng, (1, n_players, n_sessions), 150) + 30
    lead = rng.normal(size=(n_sessions, 30)).cumsum(axis=1)
    table["score"] = lead[table["session"], table["time"] // 30]
    return table[table["time"] < rows.ravel()[table["track"]]]


def coverage(n_players, n_sessions, variety, n_squads, squad_of=squad):
    """Return how often each kind of interval holds the whole population's value."""
    people = pd.concat(
        squad(2, 1, variety, [1, n]).eval(f"track = track + {2 * n}")
        for n in range(8 * n_squads)
    )
    truth = HMM(2, STREAMS).fit(people, start=START)
    step, shares = truth.states_["step"].unstack(), truth.stationary().to_numpy()
    hits = []
    for seed in range(n_squads):
        table = squad_of(n_players, n_sessions, variety, seed)
        model = HMM(2, STREAMS, ["score", "position"]).fit(table, start=START)
        for by in (None, "rows"):
            found = model.intervals(by)
            ends = table["score"].agg(["min", "max"])
            band = model.stationary_curve("score", [0, *ends], by=by)
            checks = {
                "step": (found.loc["step"], step.to_numpy()),
                "score": (found.loc["transition", "score"], 0),
                "position": (found.loc["transition", "position=forward"], 0),
                "stationary": (band[:2], shares),
                "its ends": (band[2:], np.tile(shares, 2)),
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
        rows = rng.integers(120, 301, n_players * n_sessions)
        table = table[table["time"] < rows[table["track"]]]
        model = HMM(2, STREAMS, ["score"]).fit(table, start=START)
        change = model.stationary_change("score", *table["score"].quantile([0.1, 0.9]))
        alarms.append((change["lower"] * change["upper"] > 0).any())
    return np.mean(alarms)


def false_verdicts(n_players, n_squads):
    """The coach page's test, over five states, of a heart rate that does nothing."""
    start, alarms = (
        HMM(5, n_restarts=0).fit(simulate_match_tracks(6, 1, seconds=900)),
        [],
    )
    for seed in range(n_squads):
        table = simulate_match_tracks(n_players, 1, seconds=600, random_state=seed)
        rng = np.random.default_rng([3, seed])
        table["rate"] = rng.normal(size=(n_players, 600)).cumsum(axis=1).ravel()
        model = HMM(5, covariates=["rate"]).fit(table, start=start)
        ends = table["rate"].quantile([0.1, 0.9])
        change = model.stationary_change("rate", *ends, level=1 - 0.05 / 5)
        alarms.append((change["lower"] * change["upper"] > 0).any())
    return np.mean(alarms)


def zero_mass_coverage(n_zeros, n_squads):
    """Return how often limits, where given, hold a rare zero's chance, by each way."""
    states = {"step": {"mean": [1], "sd": [0.5], "zero_mass": [n_zeros / 500]}}
    truth, found = HMM.from_parameters(states, [[1]]), []
    for seed in range(n_squads):
        table = truth.simulate(500, random_state=seed)
        if (table["step"] == 0).any():
            model = HMM(1, STREAMS).fit(table, start=truth)
            found += [model.intervals(by).iloc[-1] for by in (None, "rows")]
    hits = [each["lower"] <= n_zeros / 500 <= each["upper"] for each in found]
    return np.reshape(hits, (-1, 2)).mean(axis=0)


def escapes(n_players, n_sessions, n_squads):
    """Return how often any of 30 lags leaves the band, when the model is right."""
    alarms = []
    for seed in range(n_squads):
        table = uneven_squad(n_players, n_sessions, 0, seed)
        z = HMM(2, STREAMS).fit(table, start=START).residuals(table)["step"]
        lags = autocorrelation(z, table)
        alarms.append((lags["r"].abs() > lags["limit"]).any())
    return np.mean(alarms)


def share_coverage(n_players, n_sessions, is_even, n_squads, sds=(0.5, 0.5), lean=0):
    """Return how often `time_in_state` holds the share of all players and sessions."""
    rng, shape = np.random.default_rng(0), (n_squads, n_players, n_sessions)
    parts = {(n_squads, n_players, 1): sds[0]}
    if n_sessions > 1:
        parts |= {(n_squads, 1, n_sessions): sds[1], shape: 0.3}
    log_odds = lean + sum(rng.normal(0, sd, each) for each, sd in parts.items())
    spread = np.linalg.norm(list(parts.values()))
    truth = stats.norm(lean, spread).expect(special.expit)
    rows = lengths(rng, shape, 60) * (rng.random(shape) > 0.2)  # a fifth are missing
    track = np.repeat(np.arange(rows.size), 60 if is_even else rows.ravel().astype(int))
    names = ["squad", "player", "session"]
    table = pd.DataFrame(dict(zip(names, np.unravel_index(track, shape), strict=True)))
    table = table.assign(track=track, time=np.arange(len(track)))
    states = rng.random(len(track)) < special.expit(log_odds.ravel()[track])
    found = time_in_state(table, states.astype(int), "squad").dropna()
    return ((found["lower", 1] <= truth) & (truth <= found["upper", 1])).mean()


def match_coverage(n_players, n_matches, n_squads):
    """The same for a predicted match, with a model fitted to each squad's training."""
    truth = np.mean([squad(4, 1, 1, [1, n], 900)["state"] for n in range(1000)])
    hits = []
    for seed in range(n_squads):
        table = uneven_squad(n_players, n_matches + 2, 1, seed)
        training, matches = table.query("session < 2"), table.query("session >= 2")
        model = HMM(2, STREAMS).fit(training, start=START)
        found = training_against_matches(model, training, matches).iloc[-1]
        hits.append(found["lower", 1] <= truth <= found["upper", 1])
    return np.mean(hits)


if __name__ == "__main__":
    for size in [(8, 6, 0), (8, 6, 1), (4, 3, 1), (16, 10, 1)]:
        print("players, sessions, variety:", size)
        print(coverage(*size, n_squads=300).round(3))
    for size in [(3, 1, 1), (8, 2, 1), (2, 6, 1), (6, 4, 1)]:
        print("Uneven recordings:", size)
        print(coverage(*size, 200, uneven_squad).round(3))
    for size in [(6, 1), (4, 3), (8, 6)]:
        print("False changes, players by sessions:", size, false_changes(*size, 200))
    for count in [3, 8]:
        print("False verdicts, players:", count, false_verdicts(count, 100))
    for count in [1, 3, 10]:
        print("Zeros expected:", count, zero_mass_coverage(count, 500))
    for size in [(1, 1), (6, 3)]:
        print("Autocorrelation outside its band:", size, escapes(*size, 500))
    for size in [(3, 1), (6, 1), (20, 1), (2, 2), (20, 2), (6, 3), (20, 4), (6, 10)]:
        for is_even in (True, False):
            cases = product([(0.5, 0.5), (0.1, 0.6), (0.6, 0.1)], [0, -3])
            rates = [share_coverage(*size, is_even, 1000, *case) for case in cases]
            print("Shares:", size, is_even, round(min(rates), 3), round(max(rates), 3))
    for size in [(3, 2), (8, 3)]:
        print("Predicted match:", size, match_coverage(*size, 300))
