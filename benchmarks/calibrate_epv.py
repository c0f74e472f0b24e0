"""False alarms and coverage of rugbylab.epv's defaults, over simulated seasons.

The truth is the average of all the seasons. This takes about two minutes.
"""

import numpy as np
import pandas as pd

from rugbylab import epv
from rugbylab.data.simulate.league import simulate_league

SEASONS = 200
intervals, alarms, differences = [], [], []
for seed in range(SEASONS):
    plays = simulate_league(random_state=seed)
    club = plays[(plays["team"] == "Team A") & (plays["match"] <= 150)]
    for zones in ("EPV-308", "EPV-77", "EPV-13"):
        league = epv.EPV(zones).fit(plays)
        for size, model in [("league", league), ("club", epv.EPV(zones).fit(club))]:
            table = model.intervals(n_resamples=200).reset_index()
            intervals.append(table.assign(zones=zones, size=size))
        if zones != "EPV-308":
            styles = epv.team_styles(league.match_epv_, 199, random_state=seed)
            past_one = (styles.z.abs() > 1).mean(axis=None)
            alarms.append((zones, styles.marked.any(axis=None), past_one))
    # The same style for all, but Team L scores much less often than Team A.
    for least in (0.4, 0.15):
        kept = 1 - (1 - least) * pd.factorize(plays["team"], sort=True)[0] / 11
        counts = np.random.default_rng(seed).random(len(plays)) < kept
        uneven = epv.EPV("EPV-13").fit(plays.assign(reward=plays["reward"] * counts))
        styles = epv.team_styles(uneven.match_epv_, 199, random_state=seed)
        past_one = (styles.z.abs() > 1).mean(axis=None)
        name = f"EPV-13, weakest scores {least:.0%}"
        alarms.append((name, styles.marked.any(axis=None), past_one))
    for as_paper in (False, True):
        merger = epv.ZoneMerger(plays, as_paper=as_paper)
        for kind, strip in [("column", 1), ("column", 6), ("row", 1), ("row", 8)]:
            found = merger.compare(kind, strip - 1, strip)
            differences.append((as_paper, f"{kind} {strip}", *found))

found = pd.concat(intervals).query("visits > 0").reset_index(drop=True)
found["total"] = found["value"] * found["visits"]
sums = found.query("size == 'league'").groupby(["zones", "zone"])[["total", "visits"]]
truth = (sums.sum()["total"] / sums.sum()["visits"]).rename("truth")
found = found.join(truth, on=["zones", "zone"])
found["covered"] = found["truth"].between(found["lower"], found["upper"])
found["by se"] = (found["value"] - found["truth"]).abs() <= 1.96 * found["se"]
print("Coverage of 95% intervals")
print(found.groupby(["size", "zones"])[["covered", "by se"]].mean().round(3))

print("\nSeasons with a marked zone, and z-scores past ±1")
alarm = pd.DataFrame(alarms, columns=["zones", "marked", "past_one"])
print(alarm.groupby("zones").mean().round(3))

print("\nSplits by one 5% test, when the true difference is the smallest effect")
tests = pd.DataFrame(differences, columns=["as_paper", "pair", "d", "se", "df"])
tests["true"] = tests.groupby("pair")["d"].transform("mean").abs()
p = np.vectorize(epv.minimal_effects_p)(*tests[["d", "se", "true", "df"]].T.to_numpy())
print(tests.assign(split=p < 0.05).pivot_table("split", "pair", "as_paper"))
