import pytest

from rugbylab.data import load


@pytest.fixture
def squad():
    return load("training_load")


@pytest.fixture
def X(squad):
    return squad.loc[:, "TD":"PLZ4"]


@pytest.fixture
def Y(squad):
    return squad[["start_fitness", "end_fitness"]]
