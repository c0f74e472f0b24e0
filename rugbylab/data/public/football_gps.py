"""Six under-18 footballers' raw GPS files. The card is datasets/football_gps.md."""

import pandas as pd

from rugbylab.data.downloads import fetch
from rugbylab.data.files.gps import read_gps


def load() -> pd.DataFrame:
    """Return a fixes table with one track for each player."""
    fixes = read_gps(fetch("football-gps"))
    return fixes.assign(player=fixes["track"])  # each file is named after its player
