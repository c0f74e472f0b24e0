"""A few seeded cases, on identical teams. The rates are in docs/calibration.md."""

import numpy as np
import pandas as pd
import pytest

from rugbylab import epv
from rugbylab.data.simulate.league import simulate_league


@pytest.fixture(scope="module")
def model():
    """Twenty seasons of 15 rounds, one after another."""
    return epv.EPV("EPV-19").fit(simulate_league(n_rounds=300))


def test_identical_teams_are_seldom_given_a_style(model):
    seasons = [model.match_epv_.iloc[i : i + 180] for i in range(0, 3600, 180)]
    styles = [epv.team_styles(season, 199) for season in seasons]
    assert sum(style.marked.any(axis=None) for style in styles) <= 3
    past_one = np.mean([style.z.abs() > 1 for style in styles])
    assert past_one == pytest.approx(0.32, abs=0.03)


@pytest.mark.parametrize(("one", "rest"), [(1, 50), (20, 1)])
def test_a_team_is_not_given_a_style_for_how_much_it_scores(one, rest):
    """Every team's scores fall in 12 zones by the same chances."""
    rng, chances = np.random.default_rng(0), 0.6 ** np.arange(12)
    index = pd.MultiIndex.from_product([range(8), range(30)], names=["team", "match"])
    rate, marked = np.where(index.codes[0] == 0, one, rest), []
    for _ in range(150):
        totals = rng.multinomial(1 + rng.poisson(rate - 0.5), chances / chances.sum())
        styles = epv.team_styles(pd.DataFrame(totals, index), 99)
        marked.append(styles.marked.any(axis=None))
    assert np.mean(marked) <= 0.08


def test_intervals_cover_for_one_clubs_25_matches(model):
    plays = model.plays_[model.plays_["match"] <= 600]
    clubs = plays.groupby(["team", (plays["match"] - 1) // 150])
    tables = pd.concat(epv.value_intervals(club, n_resamples=200) for _, club in clubs)
    tables = tables.dropna()
    covered = model.values_[tables.index].between(tables["lower"], tables["upper"])
    assert 0.93 <= covered.mean() <= 0.98


def test_zones_given_out_at_random_are_seldom_told_apart(model):
    plays, rng = model.plays_[model.plays_["match"] <= 10], np.random.default_rng(0)
    sets = plays.groupby(["match", "possession"]).ngroup().to_numpy()
    p = [
        epv.compare_zones(plays.assign(zone=zone[sets]), n_resamples=100).p_value
        for zone in rng.integers(13, size=(20, sets.max() + 1))
    ]
    assert sum(np.less(p, 0.05)) <= 2 and 0.35 < np.mean(p) < 0.65
