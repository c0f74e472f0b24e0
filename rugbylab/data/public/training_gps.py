"""One session with load and heart rate. The card is datasets/training_gps.md."""

import pandas as pd

from rugbylab.data.downloads import fetch
from rugbylab.data.files.gps import read_gps


def load() -> pd.DataFrame:
    """Return a fixes table with one track."""
    return read_gps(fetch("training-gps"), hz=10)  # the file has no time column
