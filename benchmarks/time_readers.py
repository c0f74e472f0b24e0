"""The readers against pandas, which is told the layout and checks nothing."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from pyproj import Transformer
from timing import peak_megabytes, report, seconds

from rugbylab._core.folders import DATASETS
from rugbylab.data import movement, read_gps, read_table

rng = np.random.default_rng(0)


def write_match(path, samples):
    """A 10 Hz file in Catapult Sprint's layout, the slowest of them to read."""
    walk = rng.normal(0, 1e-6, (samples, 2)).cumsum(axis=0) + np.array([-1.6, 53.8])
    lines = [
        "Logan 5.1.1",
        "Athlete=P01",
        "Time, Longitude, Latitude, Plyr. Load, GPS Time, ",
    ]
    for n, (lon, lat) in enumerate(walk):
        time = f"{n // 36_000}:{n // 600 % 60:02}:{n % 600 / 10:05.2f}"
        lines.append(f"{time}, {lon:.8f}, {lat:.7f}, {rng.random():.3f}, 13:30:41, ")
    path.write_text("\n".join(lines))


def by_hand(path):
    table = pd.read_csv(path, skiprows=2, skipinitialspace=True)
    time = pd.to_timedelta(table["Time"]).dt.total_seconds()
    utm = Transformer.from_crs(4326, 32630, always_xy=True)
    x, y = utm.transform(table["Longitude"], table["Latitude"])
    grid = np.arange(time.max())
    return np.hypot(*(np.diff(np.interp(grid, time, axis)) for axis in (x, y)))


def to_movement(path):
    return movement(read_gps(path))


def race(job, ours, peer, code, path):
    mine, theirs = seconds(partial(ours, path), partial(peer, path), repeats=3)
    imports = "from rugbylab.data import movement, read_gps, read_table"
    peak = peak_megabytes(f"{imports}\n{code.format(repr(str(path)))}")
    report(job, mine, "pandas by hand", theirs, f"peak {peak:.0f} MB")


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "data.csv")
    for samples in [67_500, 675_000]:
        write_match(path, samples)
        job = f"read_gps and movement, {samples:,} fixes"
        race(job, to_movement, by_hand, "movement(read_gps({}))", path)

    for rows, columns in [(500, 200), (59_233, 10), (592_330, 10)]:
        numbers = pd.DataFrame(rng.normal(500, 100, (rows, columns)).round(2))
        numbers.add_prefix("x").to_csv(path, index=False)
        job = f"read_table, {rows:,} × {columns}"
        race(job, read_table, pd.read_csv, "read_table({})", path)

    job, season = "read_table, a season's plays", DATASETS / "league_season.csv"
    race(job, read_table, pd.read_csv, "read_table({})", season)
