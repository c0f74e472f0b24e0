"""Intervals and contrasts, against statsmodels' clustered errors and SciPy's tests."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy import stats
from statsmodels.api import OLS

from rugbylab import epv


@pytest.fixture(scope="module")
def club(season):
    return epv.EPV("EPV-9").fit(season[season["team"] == "Team A"])


def one_play_sets(returns):
    """Each match (row) has the same number of sets in each zone (column)."""
    match, zone, _ = np.indices(returns.shape).reshape(3, -1)
    table = {"match": match, "zone": zone, "return": returns.ravel()}
    return pd.DataFrame(table).assign(team="A", possession=range(len(match)))


def test_standard_errors_agree_with_statsmodels_clustered_by_match(club):
    plays, table = club.plays_, club.intervals(n_resamples=5000)
    fit = OLS(plays["return"], pd.get_dummies(plays["zone"], dtype=float)).fit(
        cov_type="cluster", cov_kwds={"groups": plays["match"]}
    )
    assert np.allclose(table["se"], fit.bse, rtol=0.05)
    assert ((table["upper"] - table["lower"]) / table["se"]).between(4, 4.3).all()
    pairs = epv.compare_zones(plays).pairs
    gap = fit.t_test(np.eye(9)[8] - np.eye(9)[0])
    expected = [gap.effect.item(), gap.sd.item()]
    assert pairs.loc[(9, 1), ["difference", "se"]].tolist() == pytest.approx(
        expected, rel=0.07
    )


def test_in_a_balanced_table_they_are_t_tests_of_the_matches_means():
    returns = np.random.default_rng(0).normal([[0], [0.5], [1]], 1, (6, 3, 5))
    plays, means = one_play_sets(returns), returns.mean(axis=2)
    table = epv.value_intervals(plays, n_resamples=20_000)
    limits = stats.ttest_1samp(means, 0).confidence_interval()
    assert np.allclose(table[["lower", "upper"]].T, limits, atol=0.01)
    pair = epv.compare_zones(plays).pairs.loc[(2, 0)]
    limits = stats.ttest_rel(means[:, 2], means[:, 0]).confidence_interval(1 - 0.05 / 3)
    assert pair[["lower", "upper"]].tolist() == pytest.approx(limits, abs=0.05)
    assert pair["p_adjusted"] == pytest.approx(3 * pair["p_value"])


def test_the_overall_test_agrees_with_scipys_exact_one():
    returns = np.random.default_rng(1).normal([[0], [0.5]], 1, (10, 2, 1))
    exact = stats.permutation_test(
        returns[..., 0].T, lambda a, b: np.mean(a - b), permutation_type="samples"
    )
    result = epv.compare_zones(one_play_sets(returns), n_resamples=4000)
    assert result.p_value == pytest.approx(exact.pvalue, abs=0.02)
    assert result.pairs.empty and result.unpaired.tolist() == [0, 1]


def test_one_negative_reward_hardly_changes_an_interval(club):
    plays = club.plays_.drop(columns=["zone", "return"])
    plays.loc[(plays["ending"] == "handling error").idxmax(), "reward"] = -6
    before, after = club.intervals(), epv.EPV("EPV-9").fit(plays).intervals()
    ratio = (after["upper"] - after["lower"]) / (before["upper"] - before["lower"])
    assert ratio.between(0.9, 1.15).all()


def test_a_list_of_columns_crosses_them(club):
    table = club.intervals(["zone", "tackle"])
    expected = club.plays_.groupby(["zone", "tackle"], observed=True)["return"].mean()
    assert table.index.equals(expected.index) and np.allclose(table["value"], expected)
    assert club.intervals(["tackle"]).equals(club.intervals("tackle"))
    with pytest.raises(ValueError, match="'player' need that column"):
        club.intervals(["zone", "player"])


def test_a_zone_with_nothing_to_resample_has_no_interval(club):
    table = epv.EPV("EPV-308").fit(club.plays_).intervals()
    known, unknown = (
        table.dropna(),
        table[(table["visits"] <= 1) | (table["value"] == 0)],
    )
    assert len(unknown) and unknown[["se", "lower", "upper"]].isna().all(axis=None)
    assert (known["lower"].min(), known["upper"].max()) == (0, 6)


def test_workers_and_interleaved_sets_change_nothing(club):
    plays = club.plays_.assign(zone=club.plays_["possession"] % 3)
    first = epv.compare_zones(plays, n_resamples=200)
    with parallel_config(backend="threading"):
        assert club.intervals().equals(club.intervals(n_jobs=2))
        step = plays.groupby(["match", "possession"]).cumcount()
        mixed = plays.iloc[np.argsort(step, kind="stable")]
        second = epv.compare_zones(mixed, n_resamples=200, n_jobs=2)
    assert first.p_value == second.p_value and first.pairs.equals(second.pairs)
