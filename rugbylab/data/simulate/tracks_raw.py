"""Write a simulated track as a GPS unit would have, faults and all."""

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline

from rugbylab.data.tracks.utm import moved

HERTZ = 10
CORNER = (53.5, -1.5)  # the latitude and longitude given to x = y = 0
DRIFT = 1.0  # m: every fix is out by this much, in a direction that slowly turns
START = pd.Timestamp("2024-01-13 10:00:00")
PREAMBLE = """\
# GPSports Console Export : simulated by rugbylab
# Reference time : 13/01/2024 10:00:00 AM UTC
# CentisecTime : 170514000000
# DeviceId : 0
# Speed Units : Meters Per Second
# Distance Units : Meters
# Split: "{session}"
# Athlete: "{player}"
"""

# Each fault's first second, and the second at which it is over.
FAULTS = {
    "position frozen": (62, 68),
    "position zero": (131, 134),
    "no heart rate": (170, 185),
    "no rows": (240, 255),
    "position spike": (330, 330.3),
}
LOAD_RESET = 380


def raw_export(track: pd.DataFrame) -> str:
    """Return the text of a 10 Hz file, in the GPSports Console layout, with `FAULTS`.

    ``track`` is one track of `simulate_drill_tracks`. At each whole second, the file
    has that track's position, give or take `DRIFT`, and its load so far.
    """
    seconds = np.arange(HERTZ * (len(track) - 1) + 1) / HERTZ

    def during(fault: str) -> np.ndarray:
        first, over = FAULTS[fault]
        return (first <= seconds) & (seconds < over)

    def between_seconds(values: pd.Series) -> np.ndarray:
        return np.interp(seconds, track["time"], values)

    path = CubicSpline(track["time"], track[["x", "y"]])
    place, speed = path(seconds), np.hypot(*path(seconds, 1).T)
    place += DRIFT * np.column_stack([np.sin(seconds / 30), np.cos(seconds / 30)])
    acceleration = np.gradient(speed, seconds)
    frozen, lost = during("position frozen"), during("position zero")
    place[frozen] = place[frozen.argmax()]
    place[during("position spike")] += [45, -30]
    speed[frozen | lost] = acceleration[frozen | lost] = 0

    latitude, longitude = moved(*CORNER, *place.T)
    load = between_seconds(track["load"].cumsum() - track["load"])
    load[seconds >= LOAD_RESET] -= np.interp(LOAD_RESET, seconds, load)
    pulse = between_seconds(track["heart_rate"]).round().astype(int)
    clock = START + pd.to_timedelta(seconds, "s")
    rows = pd.DataFrame(
        {
            "Timestamp": clock.strftime("%d/%m/%Y %H:%M:%S AM"),
            "Seconds": seconds,
            "Velocity": speed.round(2),
            "Acceleration": acceleration.round(2),
            "Odometer": (speed.cumsum() / HERTZ).round(2),
            "Latitude": np.where(lost, 0, latitude.round(7)),
            "Longitude": np.where(lost, 0, longitude.round(7)),
            "Heart Rate": np.where(during("no heart rate"), 0, pulse),
            "Body Load": load.round(3),
        }
    )
    body = rows[~during("no rows")].to_csv(index=False, lineterminator="\n")
    return PREAMBLE.format(**track.iloc[0]) + body
