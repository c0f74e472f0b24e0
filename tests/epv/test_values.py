"""Zones, returns and values, against hand calculation and brute force."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from rugbylab import epv
from rugbylab.epv import EPV


@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.sampled_from([0, 0, 1, 6, -3])), min_size=1
    ),
    st.floats(0, 1),
)
def test_returns_are_the_sum_in_the_equation(plays, discount):
    sets, rewards = zip(*plays, strict=True)
    expected = [
        sum(discount**k * r for k, r in enumerate(r for s, r in plays[t:] if s == own))
        for t, own in enumerate(sets)
    ]
    assert epv.discounted_returns(rewards, discount, sets) == pytest.approx(expected)


def test_both_visits_count_and_returns_stay_in_their_set(few):
    model = EPV(zones=None, discount=0.5).fit(few)
    assert model.plays_["return"].tolist() == [1.5, 3, 6, 0, 0, 0, 2]
    assert model.values_.to_dict() == pytest.approx({"far": 4.5 / 4, "near": 8 / 3})
    assert model.visits_.tolist() == [4, 3]
    assert model.match_epv_.loc[("A", 1)].tolist() == [4.5, 6]


def test_a_season_agrees_with_pandas(season):
    G = season.groupby(["match", "possession"])["reward"].transform("sum")
    zone = 7 * ((season["x"] + 10) // 10) + (season["y"] + 1).clip(0, 69) // 10 + 1
    model = EPV().fit(season)
    assert np.allclose(model.values_, G.groupby(zone).mean())
    totals = G.groupby([season["team"], season["match"], zone]).sum()
    assert np.allclose(model.match_epv_.sort_index(), totals.unstack(fill_value=0))
    assert np.allclose(model.predict(season), G.groupby(zone).transform("mean"))


def test_interleaving_names_and_index_change_nothing(season):
    plays = season[season["match"] <= 12]
    place = plays.groupby(["match", "possession"]).cumcount()
    mixed = plays.iloc[np.argsort(place, kind="stable")].set_axis([7] * len(plays))
    mixed = mixed.rename(columns=str.upper).rename(columns={"MATCH": "Fixture"})
    before = mixed.copy()
    model = clone(EPV(discount=0.9, columns={"match": "fixture"})).fit(mixed)
    pd.testing.assert_series_equal(model.values_, EPV(discount=0.9).fit(plays).values_)
    pd.testing.assert_frame_equal(mixed, before)
    assert model.predict(mixed[["X", "Y"]]).index.equals(mixed.index)


@pytest.mark.parametrize("last_match", [3, 180])
def test_points_repeated_on_every_play_count_once(season, last_match):
    totals = season.groupby(["match", "possession"])["reward"].transform("sum")
    sheet = season.assign(
        reward=totals.where(season["match"] <= last_match, season.reward)
    )
    with pytest.warns(
        UserWarning, match=f"In {last_match} of .*counted once"
    ) as caught:
        model = EPV(discount=0.9).fit(sheet)
    assert model.notes_ == [str(caught[0].message)] and caught[0].filename == __file__
    assert model.plays_.equals(EPV(discount=0.9).fit(season).plays_)


def test_plays_out_of_order_or_sets_that_outlast_a_score_are_refused(season):
    by_team = (season["team"] != season["team"].shift()).cumsum()
    shuffled = season.sample(frac=1, random_state=0)
    for muddled in (season[::-1], shuffled, season.assign(possession=by_team)):
        with pytest.raises(ValueError, match="followed by more plays"):
            EPV().fit(muddled)


def test_a_rare_score_in_mid_set_follows_the_equation_with_a_warning(few):
    with pytest.warns(UserWarning, match="1 of 3 scores.*row 2"):
        model = EPV().fit(few.assign(reward=[1, 0, 6, 0, 0, 0, 2]))
    assert model.plays_["return"].tolist() == [7, 6, 6, 0, 0, 0, 2]
    assert "1 of 3 scores" in model.notes_[0] and model.fit(few).notes_ == []


@pytest.mark.parametrize("kind", ["category", "string", object])
def test_the_type_of_the_labels_changes_nothing(few, kind):
    table = few.astype({"team": kind, "match": kind, "x": "Int64"})
    model, plain = EPV().fit(table), EPV().fit(few)
    assert model.values_.equals(plain.values_)
    assert np.array_equal(model.match_epv_.loc["B"], plain.match_epv_.loc["B"])


def test_an_unvisited_zone_has_no_value(few):
    model = EPV().fit(few)
    assert model.values_.notna().sum() == 2 and len(model.values_) == 77
    assert model.predict(few.assign(x=50)).isna().all()
    assert model.markov_values().isna().equals(model.values_.isna())
    assert EPV(None).fit(few).predict(few.assign(zone="new")).isna().all()


@pytest.mark.parametrize("name", epv.PAPER_LAYOUTS)
def test_each_layout_has_its_number_of_zones_and_weighted_means(season, name):
    zones = epv.layout(name)
    assert list(zones.labels) == list(range(1, int(name[4:]) + 1))
    assert bool(zones.assumed) == (len(zones) < 77)
    fine = (
        EPV("EPV-308")
        .fit(season)
        .plays_.groupby("zone", observed=True)[["x", "y", "return"]]
    )
    coarse, visits = zones.locate(fine.mean()), fine.size()
    weighted = (fine.mean()["return"] * visits).groupby(coarse, observed=True).sum()
    expected = weighted / visits.groupby(coarse, observed=True).sum()
    assert np.allclose(EPV(name).fit(season).values_, expected)


def test_edges_and_the_papers_numbering():
    points = pd.DataFrame({"x": [-10, 100, 10, 9.99, 10], "y": [0, 68, 9, 8.99, 68]})
    assert epv.layout("EPV-77").locate(points).tolist() == [1, 77, 16, 8, 21]
    assert np.diff(epv.layout("EPV-308").y_edges).tolist() == [4, *[5] * 12, 4]
    places = epv.layout("EPV-19").describe()
    assert places.loc[1].tolist() == ["-10 to 10", "0 to 68"]
    assert places.loc[2].tolist() == ["10 to 70", "0 to 4 and 64 to 68"]
    assert places.loc[14].tolist() == ["80 to 100", "0 to 4 and 64 to 68"]


def test_a_true_chain_gives_the_same_values_both_ways():
    P, r = np.array([[0.5, 0.3], [0.1, 0.4]]), np.array([0.0, 1.5])
    rng, rows = np.random.default_rng(0), []
    for possession in range(4000):
        zone = 0
        while zone < 2:
            after = int((rng.random() > P[zone].cumsum()).sum())
            rows.append((possession, zone, 3.0 * (zone == 1 and after == 2)))
            zone = after
    plays = pd.DataFrame(rows, columns=["possession", "zone", "reward"])
    model = EPV(None, 0.9).fit(plays.assign(match=1, team="A"))
    truth = sum(np.linalg.matrix_power(0.9 * P, k) @ r for k in range(200))
    assert epv.solve_values(P, r, 0.9) == pytest.approx(truth)
    assert np.allclose(epv.transition_matrix(model.plays_), P, atol=0.02)
    assert np.allclose([model.values_, model.markov_values()], truth, atol=0.06)


def test_values_by_tackle(nineteen):
    expected = nineteen.plays_.pivot_table("return", "zone", "tackle", observed=True)
    assert np.allclose(nineteen.values_by_tackle(), expected, equal_nan=True)
    assert nineteen.intervals("tackle")["value"].is_monotonic_decreasing


def test_dates_put_matches_in_order(few):
    dated = few.assign(date=few["match"].map({1: "2019-10-01", 2: "2019-09-30"}))
    text, rounds = dated["date"], few["match"].map({1: 10, 2: 9})
    for date in (text, pd.to_datetime(text, utc=True), rounds, rounds.astype(str)):
        order = (
            EPV().fit(few.assign(date=date)).match_epv_.index.get_level_values("match")
        )
        assert order.tolist() == [2, 2, 1, 1]


def test_percentages_and_changed_ends_are_undone(season):
    plays = season[season["match"] <= 6]
    turn = (plays["half"] == 1) == (plays["team"] < "Team G")
    x, y = (
        plays["x"].mask(turn, 100 - plays["x"]),
        plays["y"].mask(turn, 68 - plays["y"]),
    )
    export = plays.assign(x=(x + 10) / 1.2, y=y / 0.68)
    undone = epv.attack_one_way(epv.from_percentages(export, (-10, 110)))
    assert undone["turned"].equals(turn)
    # Exactly, or a play on an edge would slip into the next zone.
    assert (undone[["x", "y"]] == plays[["x", "y"]]).all(axis=None)


def test_changed_ends_are_refused_and_shuffled_positions_are_not(season):
    plays = season[season["match"] <= 3]
    turned = plays["x"].mask(plays["half"] == 2, 100 - plays["x"])
    for x in (turned, turned.clip(upper=100), 100 - plays["x"].clip(0)):
        with pytest.raises(ValueError, match=r"change ends.*attack_one_way"):
            EPV().fit(plays.assign(x=x))
    shuffled = plays.assign(x=np.random.default_rng(0).permutation(plays["x"]))
    assert EPV().fit(shuffled).visits_.sum() == len(plays)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": 100.5}, "'x', row 2: 100.5 is off the pitch"),
        ({"x": -11}, "off the pitch"),
        ({"y": 90}, "from_percentages"),
        ({"y": np.nan}, "7 in 'y'"),
        ({"x": np.inf}, "infinity"),
        ({"team": None}, "7 in 'team'"),
        ({"reward": "try"}, "'reward', row 2: 'try' is not a number"),
        ({"date": "03/04/2019"}, "'date', row 2"),
        ({"date": pd.date_range("2019", periods=7, freq="W")}, "two dates"),
    ],
)
def test_a_bad_table_is_refused(few, change, message):
    with pytest.raises(ValueError, match=message):
        EPV().fit(few.assign(**change))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: EPV().fit(t.drop(columns="reward")), "no column 'reward'"),
        (lambda t: EPV().fit(pd.concat([t, t["x"]], axis=1)), "could each be"),
        (lambda t: EPV().fit(t.iloc[:0]), "at least one row"),
        (lambda t: EPV("EPV-20").fit(t), "EPV-19"),
        (lambda t: EPV(discount=90).fit(t), "from 0 to 1"),
        (lambda t: EPV().fit(t.iloc[[0] * 1000 + [2]]), "limit of 1,000"),
        (lambda t: EPV().fit(t).intervals(), "at least 5 matches"),
        (lambda t: EPV().fit(t).values_by_tackle(), "no column 'tackle'"),
        (lambda t: epv.attack_one_way(t.assign(half=1)), "direction is unknown"),
        (lambda t: epv.zone_values(t["reward"], t["zone"][::-1]), "different indexes"),
        (lambda t: epv.grid(10**9, 10**9), "limit is 10,000"),
        (lambda t: epv.grid(2.5, 2), "whole number"),
        (lambda t: epv.grid([0, 50, 40], 2), "rising order"),
        (lambda t: epv.grid(2, [0, 10, 68], mirrored=True), "symmetrical"),
        (lambda t: epv.solve_values([[0.7, 0.7], [0, 0]], [0, 1]), "at most 1"),
    ],
)
def test_a_bad_request_is_refused(few, call, message):
    with pytest.raises(ValueError, match=message):
        call(few)
