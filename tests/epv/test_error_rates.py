"""Quick versions of benchmarks/calibrate_epv.py, on leagues of identical teams."""

import numpy as np
import pandas as pd
import pytest

from rugbylab import epv
from rugbylab.data.simulate.league import simulate_league


@pytest.fixture(scope="module")
def model():
    """Forty seasons of 15 rounds, one after another."""
    return epv.EPV("EPV-19").fit(simulate_league(n_rounds=600))


def test_identical_teams_are_seldom_given_a_style(model):
    seasons = [model.match_epv_.iloc[i : i + 180] for i in range(0, 7200, 180)]
    styles = [epv.team_styles(season, 199) for season in seasons]
    assert sum(style.marked.any(axis=None) for style in styles) <= 5
    past_one = np.mean([style.z.abs() > 1 for style in styles])
    assert past_one == pytest.approx(0.32, abs=0.03)


@pytest.mark.parametrize(("one", "rest"), [(1, 50), (20, 1)])
def test_a_team_is_not_given_a_style_for_how_much_it_scores(one, rest):
    """Every team's scores fall in 12 zones by the same chances."""
    rng, chances = np.random.default_rng(0), 0.6 ** np.arange(12)
    index = pd.MultiIndex.from_product([range(8), range(30)], names=["team", "match"])
    rate, marked = np.where(index.codes[0] == 0, one, rest), []
    for _ in range(400):
        totals = rng.multinomial(1 + rng.poisson(rate - 0.5), chances / chances.sum())
        styles = epv.team_styles(pd.DataFrame(totals, index), 99)
        marked.append(styles.marked.any(axis=None))
    assert np.mean(marked) <= 0.08


def test_intervals_cover_for_one_clubs_25_matches(model):
    plays = model.plays_[model.plays_["match"] <= 750]
    clubs = plays.groupby(["team", (plays["match"] - 1) // 150])
    tables = pd.concat(epv.value_intervals(club, n_resamples=200) for _, club in clubs)
    truth = model.values_.reindex(tables.index)
    covered = (tables["lower"] <= truth) & (truth <= tables["upper"])
    assert covered.mean() >= 0.94
    assert covered[tables["visits"].between(1, 30)].mean() >= 0.95


def test_a_busy_zones_interval_is_about_two_standard_errors_each_way(nineteen):
    table = nineteen.intervals()
    busy = table[table["visits"] > 2000]
    assert ((busy["upper"] - busy["lower"]) / busy["se"]).between(3.9, 4.8).all()
    assert table.equals(nineteen.intervals(n_jobs=2))
