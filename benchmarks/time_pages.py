"""Each coach's page through its function, at a club's size and at ten times that.

All the data is simulated. Set ONLY to part of a name to time just some of them.
TENFOLD=1 adds a league of ten times the size, which takes several minutes.
"""

import os
from functools import partial

import numpy as np
import pandas as pd
from timing import report, seconds

from rugbylab import data
from rugbylab.reports.classifiers import classifiers_report
from rugbylab.reports.epv import epv_report
from rugbylab.reports.epv_plays import prepare_plays
from rugbylab.reports.gps import gps_report
from rugbylab.reports.match_outcomes import match_outcomes_report
from rugbylab.reports.plsca import plsca_report

SOURCE = "Simulated data"
TEMPLATE = {"n_trees": 200, "n_permutations": 999}


def squad(scale, n_groups):
    """Twelve indicators of 27 players in 15 matches. Three differ between groups."""
    rng = np.random.default_rng(1)
    player, match = np.indices((27 * scale, 15)).reshape(2, -1)
    values = rng.normal(size=(len(player), 12))
    values += rng.normal(0, 0.6, (27 * scale, 12))[player]
    values += rng.normal(0, 0.3, (15, 12))[match]
    values[:, :3] += 0.8 * (player % n_groups)[:, None]
    unit = np.array(["Backs", "Forwards", "Halves"])[player % n_groups]
    table = pd.DataFrame(values).add_prefix("indicator_")
    table = table.assign(player=player, match=match, unit=unit)
    return partial(classifiers_report, player="player", label="unit"), table


def backs(scale):
    squads = [data.simulate_players("backs", seed + 1) for seed in range(scale)]
    table = pd.concat(
        [rows.assign(player=rows["player"] + f"/{i}") for i, rows in enumerate(squads)],
        ignore_index=True,
    )
    columns = {"player": "player", "label": "level"}
    return partial(classifiers_report, **columns, shared_matches=False), table


def club(scale):
    table = data.simulate_club(25 * scale, random_state=1)
    return partial(match_outcomes_report, **TEMPLATE), table


def league(scale):
    table = data.simulate_matches(96 * scale, 53 * scale, random_state=1)
    return partial(match_outcomes_report, **TEMPLATE), table


def loads(scale):
    table = data.simulate_training(25 * scale, 20, effect=0.5, random_state=1)
    columns = {"loads": ["distance", "sprint", "effort"], "outcomes": ["end_fitness"]}
    return partial(plsca_report, player="player", **columns), table


def plays(scale):
    def page(table, source):
        prepared, notes = prepare_plays(table)
        return epv_report(prepared, source, notes)

    return page, data.simulate_league(2, 26 * scale, random_state=1)


def tracks(scale):
    table = data.simulate_match_tracks(15, scale, random_state=1)
    return gps_report, table[["track", "player", "session", "time", "x", "y"]]


PAGES = {
    "Classifiers, two groups": partial(squad, n_groups=2),
    "Classifiers, three groups": partial(squad, n_groups=3),
    "Classifiers, 157 indicators": backs,
    "Match outcomes, a club, 999 shuffles": club,
    "Match outcomes, a league, 999 shuffles": league,
    "PLSCA": loads,
    "EPV": plays,
    "GPS": tracks,
}

if __name__ == "__main__":
    for name, make in PAGES.items():
        if os.environ.get("ONLY", "") in name:
            is_slow = make is league and not os.environ.get("TENFOLD")
            for scale in (1,) if is_slow else (1, 10):
                page, table = make(scale)
                (taken,) = seconds(partial(page, table, SOURCE), repeats=1)
                report(f"{name}: {len(table):,} rows", taken)
