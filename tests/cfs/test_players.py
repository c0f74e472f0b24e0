"""The simulated backs and forwards are what their cards say."""

import pandas as pd
import pytest

from rugbylab.classification import cohens_d, effect_sizes
from rugbylab.data import load, planted_truth, simulate_players
from rugbylab.data.simulate.player_indicators import FAMILIES, PRINTED, ROWS

each_position = pytest.mark.parametrize("position", ["backs", "forwards"])


@each_position
def test_the_bundled_table_is_what_the_simulator_gives(position):
    pd.testing.assert_frame_equal(load(position), simulate_players(position))


@each_position
@pytest.mark.parametrize("seed", [0, 20261234])
def test_sizes_counts_and_printed_figures(position, seed):
    table = simulate_players(position, seed)
    X = table.drop(columns=["player", "level"])
    assert X.shape[1] == 157 and (X >= 0).all().all() and (X.std() > 0).all()
    assert table["level"].value_counts().to_dict() == ROWS[position]
    assert table.groupby("player")["level"].nunique().max() == 1
    counts = [name for family in FAMILIES.values() for name in family.counts]
    assert (X[counts].dtypes == "int64").all()
    ours = effect_sizes(X, table["level"])
    for name, printed in PRINTED[position].items():
        for level, (mean, sd) in {
            "Senior": printed[:2],
            "Academy": printed[2:4],
        }.items():
            assert ours.loc[name, f"{level} mean"] == pytest.approx(mean, abs=0.1 * sd)
            assert ours.loc[name, f"{level} SD"] == pytest.approx(sd, rel=0.3)


def test_players_have_habits_echoes_follow_sources_and_seeds_differ():
    table, truth = load("backs"), planted_truth("backs")
    next_match = table.groupby("player")["heart_rate_60s"].shift()
    assert 0.2 < table["heart_rate_60s"].corr(next_match) < 0.5
    for name, source in truth["source"].dropna().items():
        assert table[name].corr(table[source]) > 0.5
    assert not table.equals(simulate_players("backs", 1))
    with pytest.raises(ValueError, match="Choose from 'backs', 'forwards'"):
        simulate_players("props")


@pytest.mark.parametrize(
    "name", ["high_speed_distance", "player_load", "player_load_2d"]
)
def test_cohens_d_reproduces_table_2(name):
    mean_1, sd_1, mean_0, sd_0, d = PRINTED["backs"][name]
    assert cohens_d(mean_1, sd_1, 233, mean_0, sd_0, 220) == pytest.approx(d, abs=1e-3)
