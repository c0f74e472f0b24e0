"""The simulated backs and forwards are what their cards say."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rugbylab.classification import cohens_d, effect_sizes
from rugbylab.data import load, planted_truth, simulate_players
from rugbylab.data.simulate.player_indicators import FAMILIES, PRINTED, ROWS

each_position = pytest.mark.parametrize("position", ["backs", "forwards"])
each_seed = pytest.mark.parametrize("seed", [0, 1, 2, 20261234])

WINDOWS = np.array([10, 30, 60, 120, 180, 240, 300, 360, 480, 600])
TOTALS = ["high_speed_distance", "fast_collisions", "tackle_duration", "turns"]
AVERAGES = [
    "peak_speed",
    "acceleration",
    "deceleration",
    "heart_rate",
    "metabolic_power",
]


def peaks(table, measure):
    return table[[f"{measure}_{s}s" for s in WINDOWS]].to_numpy()


def most_from_shorter_windows(totals, i):
    """The smallest sum of shorter windows' peaks that between them cover window i."""
    cover = {0: 0}
    for seconds in range(10, WINDOWS[i] + 1, 10):
        ways = [totals[:, j] + cover[max(0, seconds - WINDOWS[j])] for j in range(i)]
        cover[seconds] = np.min(ways, axis=0)
    return cover[WINDOWS[i]]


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


@each_position
@each_seed
def test_peak_windows_agree_with_each_other(position, seed):
    table = simulate_players(position, seed)
    assert table.columns.str.fullmatch(r".*_\d+s").sum() == 10 * len(TOTALS + AVERAGES)
    for measure in TOTALS + AVERAGES:
        totals = peaks(table, measure)
        if measure in AVERAGES:
            assert (np.diff(totals) <= 0).all(), measure
            totals = totals * WINDOWS
        assert (np.diff(totals) >= 0).all(), measure
        for i in range(1, len(WINDOWS)):
            most = most_from_shorter_windows(totals, i)
            assert (totals[:, i] <= most + 1e-9).all(), (measure, WINDOWS[i])


@each_position
@each_seed
def test_peak_windows_agree_with_the_whole_match(position, seed):
    table = simulate_players(position, seed)
    speed, fast = peaks(table, "peak_speed"), peaks(table, "high_speed_distance")
    for smaller, larger in [
        (fast, table[["high_speed_distance"]]),
        (table[["high_speed_distance"]], fast * 4800 / WINDOWS),
        (fast, speed * WINDOWS / 60),
        (speed * WINDOWS / 60, table[["total_distance"]]),
        (table[["m_per_min"]], speed),
        (peaks(table, "fast_collisions"), table[["collisions"]]),
        (peaks(table, "fast_collisions"), table[["relative_collisions"]]),
        (peaks(table, "tackle_duration"), WINDOWS),
    ]:
        assert (np.asarray(smaller) <= np.asarray(larger) + 1e-9).all()


@each_seed
def test_several_planted_windows_of_one_measure_keep_their_printed_figures(seed):
    levels = simulate_players("forwards", seed).groupby("level")
    for name in ["acceleration_60s", "acceleration_120s", "acceleration_300s"]:
        ours = levels[name].agg(["mean", "std"]).loc[["Senior", "Academy"]]
        printed = PRINTED["forwards"][name][:4]
        assert ours.to_numpy().ravel() == pytest.approx(printed, rel=0.03)


@each_position
def test_noise_has_nothing_to_do_with_level(position, monkeypatch):
    noise = planted_truth(position).query("role == 'noise'").index
    squads = [simulate_players(position, seed) for seed in range(8)]
    players = pd.concat(s.groupby(["level", "player"]).mean()[noise] for s in squads)
    p = stats.ttest_ind(players.loc["Senior"], players.loc["Academy"]).pvalue
    assert p.min() > 0.05 / len(noise)
    # Nor does any of it change when the levels trade their planted figures.
    traded = {name: (*f[2:4], *f[:2]) for name, f in PRINTED[position].items()}
    monkeypatch.setitem(PRINTED, position, traded)
    pd.testing.assert_frame_equal(simulate_players(position)[noise], squads[0][noise])


def test_the_forwards_echoes_follow_their_sources():
    table, sources = load("forwards"), planted_truth("forwards")["source"].dropna()
    assert sources["fast_collisions_10s"] == "fast_collisions_480s"
    assert min(table[name].corr(table[s]) for name, s in sources.items()) > 0.5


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
