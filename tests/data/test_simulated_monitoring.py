"""The monitoring simulator plants what its card says, by plain least squares."""

import numpy as np
import pandas as pd
import pytest

from rugbylab.data import load, simulate_monitoring


def grids(**settings):
    """Return the distances and the jumps, as players by weeks."""
    squad = simulate_monitoring(**settings)
    wide = squad.pivot(index="player", columns="week")
    return wide["distance"].to_numpy(), wide["jump"].to_numpy()


def test_the_bundled_table_is_the_one_that_its_card_names():
    pd.testing.assert_frame_equal(
        load("monitoring"), simulate_monitoring(random_state=1)
    )


@pytest.mark.parametrize(
    ("settings", "within", "between", "slope_sd"),
    [
        ({}, -0.4, 0.8, 0.25),
        ({"within": 0.3, "between": -0.5, "slope_sd": 0.5}, 0.3, -0.5, 0.5),
    ],
)
def test_the_planted_truth(settings, within, between, slope_sd):
    distance, jump = grids(n_players=1000, n_weeks=400, **settings)
    usual, level = distance.mean(axis=1), jump.mean(axis=1)
    gap = distance - usual[:, None]
    assert [usual.mean(), usual.std(), gap.std()] == pytest.approx([22, 3, 2.5], 0.05)

    line = np.polyfit(usual - 22, level, 1)
    assert line[0] == pytest.approx(between, abs=0.08)
    assert line[1] == pytest.approx(38, abs=0.3)
    assert (level - np.polyval(line, usual - 22)).std() == pytest.approx(2.5, 0.07)

    slopes = (gap * jump).sum(axis=1) / (gap**2).sum(axis=1)
    assert slopes.mean() == pytest.approx(within, abs=0.05)
    assert slopes.std() == pytest.approx(slope_sd, 0.07)

    rest = jump - level[:, None] - slopes[:, None] * gap
    weeks = rest.mean(axis=0)
    assert weeks.std() == pytest.approx(1, 0.1)
    assert (rest - weeks).std() == pytest.approx(2, 0.02)


def test_home_raises_only_the_jumps_after_home_matches():
    plain, raised = simulate_monitoring(), simulate_monitoring(home=1.5)
    assert np.allclose(raised["jump"] - plain["jump"], 1.5 * (plain["venue"] == "Home"))


@pytest.mark.parametrize("setting", ["n_players", "n_weeks", "slope_sd"])
def test_a_negative_setting_is_refused_by_name(setting):
    with pytest.raises(ValueError, match=setting):
        simulate_monitoring(**{setting: -1})
