import pandas as pd
import pytest

from rugbylab.data import load
from rugbylab.epv import EPV


@pytest.fixture(scope="session")
def season():
    return load("league_season")


@pytest.fixture(scope="session")
def nineteen(season):
    return EPV("EPV-19").fit(season)


@pytest.fixture
def few():
    """Four sets that are all possession 1, in two matches between two teams."""
    rows = [
        (1, "A", "far", 20, 0),
        (1, "A", "far", 22, 0),
        (1, "A", "near", 90, 6),
        (1, "B", "far", 20, 0),
        (2, "A", "far", 20, 0),
        (2, "A", "near", 90, 0),
        (2, "B", "near", 90, 2),
    ]
    table = pd.DataFrame(rows, columns=["match", "team", "zone", "x", "reward"])
    return table.assign(possession=1, y=34)
