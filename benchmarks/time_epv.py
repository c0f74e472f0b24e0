"""The waits in lessons 06, 07 and 12, and on ten seasons at once."""

from functools import partial

from timing import peak_megabytes, report, seconds

from rugbylab import epv
from rugbylab.data import load, simulate_league

season = load("league_season")
model = epv.EPV().fit(season)
named = epv.EPV(horizon="next_score").fit(simulate_league(skill_sd=0.15))


def table_2():
    models = [epv.EPV(name).fit(season) for name in epv.PAPER_LAYOUTS]
    return [epv.reproducibility(model.match_epv_, protocol="paper") for model in models]


def four_merges(protocol):
    merger = epv.ZoneMerger(season, protocol=protocol)
    return [epv.EPV(merger.merge(e).zones).fit(season) for e in (0.5, 1, 1.5, 2)]


JOBS = {
    f"Fit a season: {len(season):,} plays": partial(epv.EPV().fit, season),
    "Intervals: 1,000 resamples, 77 zones": model.intervals,
    "Compare 77 zones: 1,000 shuffles": partial(epv.compare_zones, model.plays_),
    "Table 2, with its six fits": table_2,
    "Four merged models, fair protocol": partial(four_merges, "fair"),
    "Four merged models, paper protocol": partial(four_merges, "paper"),
    "Styles: 999 shuffles, 77 zones": partial(epv.team_styles, model.match_epv_),
    "Next-score values and value added": lambda: (
        epv.EPV(horizon="next_score").fit(season).value_added()
    ),
    "Rate 12 teams": partial(epv.rate_teams, named),
    "Rate 156 players": partial(epv.rate_players, named),
    "Rate 10 kinds of action": partial(epv.rate_actions, named, "ending"),
    "Fit the smooth surface": partial(epv.ValueSurface().fit, season),
    "The surface against six layouts, held out": partial(epv.held_out_errors, season),
}
for job, call in JOBS.items():
    report(job, *seconds(call, repeats=3))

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
