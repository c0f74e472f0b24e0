"""The same choices as WEKA 3.8.7's CfsSubsetEval with BestFirst."""

import json
from pathlib import Path

import pandas as pd
import pytest

from rugbylab.selection import CFS

FOLDER = Path(__file__).parents[1] / "reference" / "cfs"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


def fitted(name, **settings):
    table = pd.read_csv(FOLDER / name)
    return CFS(**settings).fit(table.drop(columns="y"), table["y"])


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("key", ["default", "no_locally_predictive"])
def test_selection_and_merit(name, key):
    model = fitted(name, locally_predictive=key == "default")
    assert model.get_feature_names_out().tolist() == EXPECTED[name][key]["selected"]
    assert model.merit_ == pytest.approx(EXPECTED[name][key]["merit"], abs=1e-6)


@pytest.mark.parametrize("name", EXPECTED)
def test_cuts_and_relevance(name):
    model = fitted(name)
    for column, cuts in EXPECTED[name]["cut_points"].items():
        assert model.cut_points_[column] == pytest.approx(cuts)
    wanted = EXPECTED[name]["su_with_y"]
    assert model.relevance_.to_dict() == pytest.approx(wanted, abs=1e-6)
