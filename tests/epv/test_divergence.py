"""KL, reproducibility and styles."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import parallel_config
from scipy import stats

from rugbylab import epv
from rugbylab.epv import kl_divergence

weights = st.lists(st.integers(0, 9), min_size=4, max_size=4).filter(any)


@given(weights, weights)
def test_agrees_with_scipy(a, b):
    p, q = epv.reward_distribution(a), epv.reward_distribution(b)
    assert kl_divergence(p, q) == pytest.approx(stats.entropy(a, b), abs=1e-12)
    assert 0 <= kl_divergence(p, q, smoothing=0.1) < np.inf


def test_order_zeros_and_labels():
    assert round(kl_divergence([0.25, 0.75], [0.5, 0.5]), 3) == 0.131
    assert kl_divergence([0, 1], [0.5, 0.5]) == pytest.approx(np.log(2))
    assert kl_divergence([0.5, 0.5], [0, 1]) == np.inf
    p = pd.Series({"left": 0.25, "right": 0.75})
    assert kl_divergence(p, p[::-1]) == 0


@pytest.mark.parametrize(
    ("p", "message"),
    [
        ([50, 50], "adds up to 100"),
        ([1.5, -0.5], "negative"),
        ([np.nan, 1], "empty"),
        ([0.5, 0.25, 0.25], "3 zones"),
        ([[0.5, 0.5]], "one list"),
        (pd.Series({"a": 0.5, "c": 0.5}), "same zones"),
    ],
)
def test_bad_distributions_are_refused(p, message):
    good = pd.Series({"a": 0.5, "b": 0.5})
    for pair in [(p, good), (good, p)]:
        with pytest.raises(ValueError, match=f"{message}|has 3"):
            kl_divergence(*pair)


def test_a_scoreless_match_has_no_distribution():
    with pytest.raises(ValueError, match="Nothing was scored"):
        epv.reward_distribution([0, 0])


@pytest.mark.parametrize(("protocol", "added"), [("fair", 1), ("paper", 0)])
def test_reproducibility_agrees_with_a_plain_loop(nineteen, protocol, added):
    finite, means, left_out = [], [], 0
    for _, matches in nineteen.match_epv_.groupby("team"):
        rows = matches.to_numpy()
        pairs = [(rows[i], rows[i - 3 : i].sum(axis=0)) for i in range(3, len(rows))]
        kl = np.array(
            [stats.entropy(p, q + added) for p, q in pairs if p.any() and q.any()]
        )
        left_out += len(pairs) - len(kl)
        finite.append(100 * np.isfinite(kl).mean())
        means.append(kl[np.isfinite(kl)].mean())
    expected = pd.DataFrame([finite, means]).agg(["mean", "std"], axis=1).stack()
    ours = epv.reproducibility(nineteen.match_epv_, protocol=protocol).loc[3]
    assert ours.tolist() == pytest.approx([*expected, 12 * 27 - left_out, left_out])
    assert left_out > 0 and (ours["finite"] == 100) == (protocol == "fair")
    (note,) = epv.reproducibility(nineteen.match_epv_, 3).attrs["notes"]
    assert note.endswith(f"no points: {left_out}.")


def test_the_baseline_uses_only_what_another_team_had_played(nineteen):
    table = nineteen.match_epv_
    each = epv.next_match_divergences(table, 4, smoothing=0.1, other_teams=True)
    assert (each["team"] != each["scouted"]).all()
    for row in each.dropna().sample(25, random_state=0).itertuples():
        earlier = table.loc[row.scouted].loc[: row.match - 1].tail(4)
        p = epv.reward_distribution(table.loc[(row.team, row.match)])
        expected = kl_divergence(p, epv.reward_distribution(earlier), 0.1)
        assert len(earlier) == 4 and row.kl == pytest.approx(expected)


def test_one_team_has_kl_but_no_league(nineteen):
    alone = nineteen.match_epv_.loc[["Team A"]].head(5)
    table = epv.reproducibility(alone, [4, 5], smoothing=0.1)
    assert table["compared"].tolist() == [1, 0] and table.loc[4, "kl"] > 0
    with pytest.raises(ValueError, match="No match has 5"):
        epv.reproducibility(alone, 5)
    with pytest.raises(ValueError, match="one team"):
        epv.reproducibility(alone, other_teams=True)
    with pytest.raises(ValueError, match="at least 3 teams"):
        epv.team_styles(alone)


def test_the_planted_styles_and_no_others_are_found(season):
    lanes = epv.grid([-10, 70, 100], [0, 14, 27, 41, 54, 68])
    table = epv.EPV(lanes).fit(season).match_epv_
    styles = epv.team_styles(table)
    found = styles.findings()
    assert set(found.index.get_level_values("team")) == {"Team D", "Team F", "Team I"}
    assert (found.loc[[("Team D", 1), ("Team F", 3), ("Team I", 5)], "z"] > 0).all()
    pooled = table.groupby("team").sum()
    assert np.allclose(styles.z, stats.zscore((pooled.T / pooled.T.sum()).T, ddof=1))
    assert (
        styles.n_scoreless
        == (season.groupby(["team", "match"]).reward.sum() == 0).sum()
    )
    with parallel_config(backend="threading"):
        assert styles.p_adjusted.equals(epv.team_styles(table, n_jobs=2).p_adjusted)


def test_an_unused_zone_and_a_team_that_never_scored(nineteen):
    table = nineteen.match_epv_.copy()
    table[1] = table.loc["Team B"] = 0.0
    styles = epv.team_styles(table, 99)
    assert styles.left_out == ["Team B"]
    assert str(styles.n_scoreless) in styles.notes_[0] and "Team B" in styles.notes_[1]
    assert styles.z[1].isna().all() and not styles.marked[1].any()


def test_limits_and_wrong_tables(nineteen, season):
    with (
        patch("rugbylab.epv.styles.parallel_map") as work,
        pytest.raises(ValueError, match="limit"),
    ):
        epv.team_styles(nineteen.match_epv_, 10**7)
    work.assert_not_called()
    with pytest.raises(ValueError, match="match_epv_"):
        epv.reproducibility(season)
    with pytest.raises(ValueError, match="Choose from 'fair', 'paper'"):
        epv.reproducibility(nineteen.match_epv_, protocol="Paper")
    with pytest.raises(ValueError, match="negative"):
        epv.reproducibility(-nineteen.match_epv_)
