"""The track simulator and the profiles, at the paper's size and at ten times that."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from timing import peak_megabytes, report, seconds

from rugbylab.data import simulate_match_tracks
from rugbylab.hmm import closest_mix, cumulative_time, time_in_state

table = simulate_match_tracks(6, 35)
states = table["true_state"]


def with_pandas():
    """Each player's mean share and its standard error, with no checks or limits."""
    tracks = [table["player"], table["session"]]
    shares = pd.crosstab(tracks, states, normalize="index").groupby("player")
    return shares.mean(), shares.sem()


def with_slsqp(drills, target):
    gaps, count = (drills - target).to_numpy(), len(drills)
    return minimize(
        lambda w: ((w @ gaps) ** 2).sum(),
        np.full(count, 1 / count),
        jac=lambda w: 2 * gaps @ (w @ gaps),
        bounds=[(0, 1)] * count,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-12,
    )


(ours,) = seconds(lambda: simulate_match_tracks(6, 35), repeats=1)
report("Simulate 210 tracks of 5,618 s", ours)
ours, theirs = seconds(lambda: time_in_state(table, states, "player"), with_pandas)
report("Time in state, 1.18 million rows", ours, "pandas crosstab", theirs)
report(
    "Cumulative time, 1.18 million rows",
    *seconds(lambda: cumulative_time(table, states)),
)

for count in (10, 100):
    shares = pd.DataFrame(np.random.default_rng(0).dirichlet(np.ones(5), count + 1))
    pair = shares[1:], shares.iloc[0]
    ours, theirs = seconds(
        lambda p=pair: closest_mix(*p), lambda p=pair: with_slsqp(*p)
    )
    report(f"Closest mix of {count} drills", ours, "SciPy SLSQP", theirs)

for n_matches in (35, 350):
    code = f"""
from rugbylab.data import simulate_match_tracks
from rugbylab.hmm import time_in_state
table = simulate_match_tracks(6, {n_matches})
time_in_state(table, table["true_state"], "player")
"""
    peak = []
    (ours,) = seconds(lambda c=code, p=peak: p.append(peak_megabytes(c)), repeats=1)
    job = f"Start Python, simulate and profile {6 * n_matches:,} tracks"
    report(job, ours, note=f"{peak[0]:,.0f} MB at most")
