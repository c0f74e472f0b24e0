"""EPV against plain loops, vectorised pandas, SciPy and statsmodels."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.formula.api import mixedlm
from timing import peak_megabytes, report, seconds

from rugbylab import epv
from rugbylab.data import load

season = load("league_season")


def with_zones(plays):
    row, column = (plays["x"] + 10) // 10, (plays["y"] + 1) // 10
    return plays.assign(zone=7 * row.clip(upper=10) + column)


def loop_over_sets(plays):
    totals, visits = np.zeros(77), np.zeros(77)
    for _, one in with_zones(plays).groupby(["match", "team", "possession"]):
        G = 0.0
        for zone, reward in reversed(
            list(zip(one["zone"], one["reward"], strict=True))
        ):
            G += reward
            totals[zone] += G
            visits[zone] += 1
    return totals / visits


def with_pandas(plays):
    """Values, visits and match EPV, with no discount and no checks."""
    plays = with_zones(plays)
    G = plays[::-1].groupby(["match", "team", "possession"])["reward"].cumsum()
    plays = plays.assign(G=G)
    by_match = plays.groupby(["team", "match", "zone"])["G"].sum().unstack(fill_value=0)
    return plays.groupby("zone")["G"].agg(["mean", "size"]), by_match


def table_2():
    models = [epv.EPV(name).fit(season) for name in epv.PAPER_LAYOUTS]
    return [epv.reproducibility(model.match_epv_) for model in models]


def table_2_with_scipy(tables):
    """From ready-made match EPV, vectorised over each team's matches."""
    for table in tables:
        for _, matches in table.groupby("team"):
            for k in range(1, 11):
                before = matches.rolling(k).sum().to_numpy()[k - 1 : -1]
                with np.errstate(invalid="ignore"):
                    stats.entropy(matches.to_numpy()[k:], before, axis=1)


def four_merges(protocol):
    merger = epv.ZoneMerger(season, protocol=protocol)
    return [epv.EPV(merger.merge(e).zones).fit(season) for e in (0.5, 1, 1.5, 2)]


def with_statsmodels(long):
    crossed = {"team": "0 + C(team)", "match": "0 + C(match)"}
    with warnings.catch_warnings(action="ignore"):
        mixedlm(
            "epv ~ C(strip)", long, groups=[1] * len(long), vc_formula=crossed
        ).fit()


def styles_with_scipy(table):
    totals, teams = table.to_numpy(), np.eye(12)[table.index.codes[0]]

    def shares(order, axis):
        pooled = teams[order].mT @ totals
        return (pooled / pooled.sum(axis=-1, keepdims=True)).std(axis=-2).max(axis=-1)

    rows = [np.arange(len(table))]
    stats.permutation_test(rows, shares, permutation_type="pairings", n_resamples=999)


def seasons(count):
    return pd.concat(
        [season.assign(match=season["match"] + 180 * n) for n in range(count)],
        ignore_index=True,
    )


fit = partial(epv.EPV().fit, season)
assert np.allclose(fit().values_, with_pandas(season)[0]["mean"])
job = "Fit a season: 59,274 plays"
ours, loop = seconds(fit, partial(loop_over_sets, season), repeats=3)
report(job, ours, "Loop over sets", loop, "targets: 0.05 s and 50×")
ours, pandas = seconds(fit, partial(with_pandas, season), repeats=15)
report(job, ours, "Vectorised pandas", pandas)

tables = [epv.EPV(name).fit(season).match_epv_ for name in epv.PAPER_LAYOUTS]
whole, ours, scipy = seconds(
    table_2,
    lambda: [epv.reproducibility(table) for table in tables],
    partial(table_2_with_scipy, tables),
    repeats=3,
)
report("Table 2, with its six fits", whole, note="target: 1 s")
report("Table 2, from match EPV", ours, "pandas and SciPy", scipy)

for protocol in ("fair", "paper"):
    (ours,) = seconds(partial(four_merges, protocol), repeats=3)
    report(f"Four merged models, {protocol} protocol", ours, note="target: 2 s")
strips = epv.ZoneMerger(season).strips["column"].rename_axis(columns="strip")
long = strips.stack().rename("epv").reset_index()
ours, theirs = seconds(
    partial(epv.crossed_model, long["epv"], long["strip"], long["team"], long["match"]),
    partial(with_statsmodels, long),
    repeats=1,
)
report("One crossed model of 2,520 rows", ours, "statsmodels", theirs)

nineteen = epv.EPV("EPV-19").fit(season)
ours, scipy = seconds(
    partial(epv.team_styles, nineteen.match_epv_),
    partial(styles_with_scipy, nineteen.match_epv_),
)
report("Styles: 999 shuffles, 19 zones", ours, "SciPy", scipy)

one, hundred = seconds(fit, partial(epv.EPV().fit, seasons(100)), repeats=3)
note = f"{hundred / one / 100:.2f}× one season's cost per play; target: 1×"
report("Fit 100 seasons", hundred, note=note)

ANALYSIS = """
import pandas as pd; from rugbylab import epv; from rugbylab.data import load
one = load("league_season")
plays = pd.concat(one.assign(match=one["match"] + 180 * n) for n in range({}))
model = epv.EPV().fit(plays.drop(columns="date")); model.intervals()
epv.reproducibility(model.match_epv_); epv.team_styles(model.match_epv_)
"""
for count in (1, 10):
    code = ANALYSIS.format(count)
    (ours,) = seconds(partial(exec, code, {}), repeats=1)
    note = f"peak {peak_megabytes(code):.0f} MB"
    report(f"Load, fit, intervals, KL and styles: {count} × a season", ours, note=note)
