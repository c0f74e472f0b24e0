"""The readers, the GPS steps, the data sets and the simulators."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from rugbylab import data

PUBLIC = ["rugbylab.data"]
SHAPES = {
    "A season's plays, one GPS file, the papers' samples": {"scale": 1},
    "Ten times that": {"scale": 10},
    "5,000 columns; 500 short tracks, shuffled": {"scale": 1, "odd": True},
}


def gps_file(n_fixes, n_players, rng):
    """A 10 Hz export of a random walk for each player."""
    player, tick = np.divmod(np.arange(n_fixes), n_fixes // n_players)
    lat, lon = rng.normal(0, 1e-6, (2, n_fixes)).cumsum(axis=1).round(8)
    columns = {"player": player, "time": tick / 10, "lat": 53.8 + lat, "lon": lon - 1.6}
    return pd.DataFrame(columns | {"load": rng.random(n_fixes).round(3)}).round(8)


def calls(scale, odd=False):
    rng, folder = np.random.default_rng(0), tempfile.TemporaryDirectory()
    table = pd.concat([data.load("league_season")] * scale)
    export = gps_file(67_500 * scale, 500 if odd else 1, rng)
    if odd:
        table = pd.DataFrame(rng.normal(size=(60, 5_000)).round(2)).add_prefix("x")
        export = export.sample(frac=1, random_state=0)

    def path(name):  # which keeps the folder for as long as the calls need it
        return Path(folder.name, name)

    table.to_csv(path("table.csv"), index=False)
    table.head(len(table) // 20).to_excel(path("table.xlsx"), index=False)
    export.to_csv(path("gps.csv"), index=False)
    fixes = data.read_gps(path("gps.csv"))
    moves, x, y = data.movement(fixes), fixes["x"].to_numpy(), fixes["y"].to_numpy()
    times = np.linspace(0, moves["time"].max(), 12)
    events = pd.DataFrame({"time": times, "score_difference": range(12)})
    short = {"n_players": 500, "seconds": 20}
    drills = short if odd else {"n_players": 6 * scale}
    matches = short if odd else {"n_matches": 35 * scale}
    sized = {
        "read_table": lambda: data.read_table(path("table.csv")),
        "read_table (.xlsx, a twentieth of the rows)": lambda: data.read_table(
            path("table.xlsx")
        ),
        "read_gps": lambda: data.read_gps(path("gps.csv")),
        "movement": lambda: data.movement(fixes),
        "gps_quality": lambda: data.gps_quality(fixes),
        "usable_fixes": lambda: data.usable_fixes(fixes),
        "join_match_events": lambda: data.join_match_events(moves, events),
        "step_lengths": lambda: data.step_lengths(x, y),
        "turning_angles": lambda: data.turning_angles(x, y),
        "simulate_drill_tracks": lambda: data.simulate_drill_tracks(**drills),
        "simulate_match_tracks": lambda: data.simulate_match_tracks(**matches),
        "simulate_training": lambda: data.simulate_training(16 * scale, 1 + 499 * odd),
        "simulate_league": lambda: data.simulate_league(
            *((24, 2) if odd else (12, 30 * scale))
        ),
    }
    by_matches = {
        "simulate_matches": lambda: data.simulate_matches(96 * scale, 53 * scale),
        "simulate_club": lambda: data.simulate_club(25 * scale),
    }
    fixed = {
        "available": data.available,
        "load": lambda: data.load("league_season"),
        "example_file": lambda: data.example_file("preseason.csv"),
        "planted_transitions": lambda: data.planted_transitions("Match", elapsed=0.9),
        "planted_truth": data.planted_truth,
        "simulate_players": data.simulate_players,
    }
    return sized if odd else sized | by_matches | (fixed if scale == 1 else {})
