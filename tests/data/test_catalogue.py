import pytest

from rugbylab._core.folders import DATASETS
from rugbylab.data import available, load


@pytest.mark.parametrize("path", sorted(DATASETS.glob("*.csv")), ids=lambda p: p.stem)
def test_each_data_set_has_a_card(path):
    card = path.with_suffix(".md").read_text(encoding="utf-8")
    assert "**Real data.**" in card or "**Simulated data.**" in card
    assert "**Source:**" in card and "**Licence:**" in card and "Unit" in card


def test_the_listed_names_are_those_with_a_card():
    assert available() == sorted(path.stem for path in DATASETS.glob("*.md"))


def test_the_data_sets_stay_small():
    assert sum(path.stat().st_size for path in DATASETS.rglob("*")) <= 8_000_000


def test_training_load_has_the_papers_means_and_sds():
    squad = load("training_load").iloc[:, :12]
    means = [57186, 36159, 16932, 3459, 616, 6068, 14541, 4553, 2335, 2879, 638, 215]
    sds = [10579, 6491, 3626, 1012, 240, 1294, 2102, 1442, 386, 750, 292, 98]
    assert squad.mean().tolist() == pytest.approx(means, abs=0.5)
    assert squad.std().tolist() == pytest.approx(sds, abs=0.5)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="training_load"):
        load("../training")
