"""The error rates in docs/epv.md: python benchmarks/calibrate_epv.py [thin_zones ...]

The truth is the average of all the simulated seasons. Each part takes about a minute.
"""

import sys

import numpy as np
import pandas as pd

from rugbylab import epv
from rugbylab.data import load, simulate_league
from rugbylab.reports.epv import _best_and_worst

SEASONS = range(200)


def with_truth(tables, keys):
    """Join intervals, and say whether each covers the mean of its zone's leagues."""
    found = pd.concat(tables).query("visits > 0").reset_index()
    league = found.assign(total=found.value * found.visits).query("size == 'league'")
    sums = league.groupby(keys)[["total", "visits"]].sum()
    found = found.join((sums.total / sums.visits).rename("truth"), on=keys)
    return found.assign(
        covered=found.truth.between(found.lower, found.upper),
        by_se=(found.value - found.truth).abs() <= 1.96 * found.se,
    )


def coverage():
    tables = []
    for seed in SEASONS:
        plays = simulate_league(random_state=seed)
        club = plays[(plays["team"] == "Team A") & (plays["match"] <= 150)]
        for zones in ("EPV-308", "EPV-77", "EPV-13"):
            for size, part in [("league", plays), ("club", club)]:
                table = epv.EPV(zones).fit(part).intervals(n_resamples=200)
                tables.append(table.assign(zones=zones, size=size))
    found = with_truth(tables, ["zones", "zone"])
    print(found.groupby(["size", "zones"])[["covered", "by_se"]].mean().round(3))


def thin_zones():
    """An average over zones could hide a few that are seldom covered."""
    tables = []
    for seed in SEASONS:
        plays = epv.EPV("EPV-308").fit(simulate_league(random_state=seed)).plays_
        club = plays[plays["team"] == "Team A"]
        parts = {"league": plays, "club": club, "5 matches": club.query("match <= 30")}
        for size, part in parts.items():
            for by in ("zone", "tackle"):
                table = epv.value_intervals(part, by, n_resamples=200)
                tables.append(table.rename_axis("zone").assign(by=by, size=size))
    found = with_truth(tables, ["by", "zone"])
    visits = pd.cut(found.visits, [0, 2, 10, 50, 200, np.inf])
    rates = found.groupby(["by", "size", visits], observed=True).covered
    print(rates.agg(["mean", "size"]).round(3))
    each = found.groupby(["by", "size", "zone"]).covered.agg(["mean", "count"])
    print("Worst", each[each["count"] >= 100].groupby(["by", "size"])["mean"].min())


def best_zone():
    """Each set is put in a zone at random. Does the coach's page still name a best?"""
    plays, rng = epv.EPV().fit(load("league_season")).plays_, np.random.default_rng(0)
    sets = plays.groupby(["match", "possession"]).ngroup().to_numpy()
    for count in (13, 77):
        named = []
        for _ in SEASONS:
            zones = rng.integers(count, size=sets.max() + 1)[sets]
            table = epv.value_intervals(plays.assign(zone=zones), n_resamples=200)
            named.append("most" in _best_and_worst(table, pd.Series(range(count))))
        print(count, "zones:", np.mean(named))


def styles():
    alarms = []
    for seed in SEASONS:
        plays = simulate_league(random_state=seed)
        # The same style for all, but Team L may score much less often than Team A.
        for zones, least in [(77, 1), (13, 1), (13, 0.4), (13, 0.15)]:
            kept = 1 - (1 - least) * pd.factorize(plays["team"], sort=True)[0] / 11
            counts = np.random.default_rng(seed).random(len(plays)) < kept
            uneven = plays.assign(reward=plays["reward"] * counts)
            table = epv.EPV(f"EPV-{zones}").fit(uneven).match_epv_
            found = epv.team_styles(table, 199, random_state=seed)
            past_one = (found.z.abs() > 1).mean(axis=None)
            alarms.append((zones, least, found.marked.any(axis=None), past_one))
    rates = pd.DataFrame(alarms, columns=["zones", "weakest", "marked", "past_one"])
    print(rates.groupby(["zones", "weakest"]).mean().round(3))


def merging():
    """How often does one 5% test split a pair that differs by the smallest effect?"""
    found = []
    for seed in SEASONS:
        plays = simulate_league(random_state=seed)
        for protocol in ("fair", "paper"):
            merger = epv.ZoneMerger(plays, protocol=protocol)
            for kind, strip in [("column", 1), ("column", 6), ("row", 1), ("row", 8)]:
                estimate = merger.compare(kind, strip - 1, strip)
                found.append((protocol, f"{kind} {strip}", *estimate))
    tests = pd.DataFrame(found, columns=["protocol", "pair", "d", "se", "df"])
    true = tests.groupby("pair")["d"].transform("mean").abs()
    p = np.vectorize(epv.minimal_effects_p)(tests.d, tests.se, true, tests.df)
    print(tests.assign(split=p < 0.05).pivot_table("split", "pair", "protocol"))


if __name__ == "__main__":
    for part in (coverage, thin_zones, best_zone, styles, merging):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            print(f"\n{part.__name__}")
            part()
