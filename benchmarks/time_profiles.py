"""The profiles against pandas and SciPy, and the memory that they take."""

import tracemalloc

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from timing import report, seconds

from rugbylab.data import simulate_match_tracks
from rugbylab.hmm import closest_mix, time_in_state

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


ours, theirs = seconds(lambda: time_in_state(table, states, "player"), with_pandas)
report("Time in state, 1.18 million rows", ours, "pandas crosstab", theirs)

for count in (10, 100):
    shares = pd.DataFrame(np.random.default_rng(0).dirichlet(np.ones(5), count + 1))
    pair = shares[1:], shares.iloc[0]
    ours, theirs = seconds(
        lambda p=pair: closest_mix(*p), lambda p=pair: with_slsqp(*p)
    )
    report(f"Closest mix of {count} drills", ours, "SciPy SLSQP", theirs)

for copies in (1, 10):
    rows = pd.concat(
        [table.assign(track=table["track"] + 1000 * n) for n in range(copies)]
    )
    tracemalloc.start()
    (ours,) = seconds(
        lambda r=rows: time_in_state(r, r["true_state"], "player"), repeats=1
    )
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    held = rows.memory_usage(deep=True).sum() / 1e6
    note = f"peak {peak:,.0f} MB, beside a table of {held:,.0f} MB"
    report(f"Time in state, {210 * copies:,} tracks", ours, note=note)
