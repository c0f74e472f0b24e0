"""Ratings and the smooth surface, against the mixed model and planted truths."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from statsmodels.regression.linear_model import OLS

from rugbylab import epv
from rugbylab._core.notes import Note
from rugbylab.data import simulate_league
from rugbylab.epv import splines
from rugbylab.mixed import MixedModel


@pytest.fixture(scope="module")
def luck():
    return epv.EPV(horizon="next_score").fit(simulate_league(8, 14, skill_sd=0))


def test_ratings_are_the_mixed_models_and_one_kick_does_not_top_the_table():
    rng = np.random.default_rng(0)
    kicker = np.repeat(range(30), np.geomspace(1, 200, 30).astype(int))
    goal = 1.0 * (rng.random(len(kicker)) < rng.normal(0.7, 0.08, 30)[kicker])
    kicks = pd.DataFrame({"goal": goal, "kicker": kicker})
    table = epv.shrunken_means(kicks["goal"], kicks["kicker"], matches=None)
    model = MixedModel("goal ~ 1 + (1 | kicker)").fit(kicks)
    expected = model.fitted_.groupby(kicker).first()[table.index]
    assert table["rating"].to_numpy() == pytest.approx(expected, abs=1e-6)
    assert table.loc[table["raw"].idxmax(), "raw"] == 1 and table["n"].iloc[0] > 10
    assert table["rating"].between(table["lower"], table["upper"]).all()


def test_two_kinds_get_their_means_and_ordinary_intervals():
    kind = np.repeat([0, 1], 200)
    values = np.random.default_rng(0).normal(size=400) + kind
    table = epv.shrunken_means(values, kind, matches=None).sort_index()
    expected = OLS(values, np.eye(2)[kind]).fit()
    assert table["rating"].to_numpy() == pytest.approx(expected.params)
    limits = table[["lower", "upper"]].to_numpy()
    assert limits == pytest.approx(expected.conf_int(), abs=0.002)


def test_a_good_day_is_not_taken_for_skill():
    rng = np.random.default_rng(1)
    player, match = np.repeat(range(12), 400), np.tile(np.repeat(range(8), 50), 12)
    values = rng.normal(size=(12, 8))[player, match] + rng.normal(size=len(player))
    assert epv.shrunken_means(values, player, matches=None)["clear"].any()
    assert not epv.shrunken_means(values, player, matches=match)["clear"].any()


def test_pure_luck_is_rated_near_zero_with_intervals_of_some_width(luck):
    for table in (epv.rate_teams(luck), epv.rate_players(luck)):
        assert table["rating"].std() < table["raw"].std() / 2
        assert not table["clear"].any()
        assert (table["upper"] - table["lower"] > table["raw"].std() / 4).all()


def test_planted_teams_and_players_are_found():
    plays = simulate_league(6, 30, inequality=0.15, skill_sd=0.2)
    model = epv.ValueSurface(horizon="next_score").fit(plays)
    attack = epv.rate_teams(model).loc["attack", "rating"].sort_index()
    carry = plays.groupby("team")["skill"].mean() + 0.15 * np.linspace(1, -1, 6)
    assert attack.corr(carry) > 0.9
    skill = plays.groupby(["team", "player"])["skill"].first()
    gap = skill - skill.groupby("team").transform("mean")
    assert epv.rate_players(model)["rating"].corr(gap) > 0.75


def test_a_leaky_defence_is_not_credited_to_the_attacks_that_met_it(luck):
    plays = luck.plays_
    meets = plays["team"].eq("Team C").groupby(plays["match"]).transform("any")
    reward = plays["reward"].mask(
        meets & (plays["team"] != "Team C"), 3 * plays["reward"]
    )
    table = epv.rate_teams(
        epv.EPV(horizon="next_score").fit(plays.assign(reward=reward))
    )
    assert not table.loc["attack", "clear"].any()
    assert table.loc[("defence", "Team C"), "rating"] < -20


def test_a_kick_costs_less_than_a_dropped_ball_only_by_the_next_score(luck):
    table = epv.rate_actions(luck, "Ending")
    assert table.loc["kick", "lower"] > table.loc["handling error", "upper"] + 0.8
    assert table.index[0] == "converted try"


def test_players_change_no_other_column_unless_they_have_skill():
    plain, named = simulate_league(2, 2), simulate_league(2, 2, skill_sd=0)
    pd.testing.assert_frame_equal(named.drop(columns=["player", "skill"]), plain)


def test_unnamed_plays_are_counted_and_too_few_are_refused(luck):
    plays = luck.plays_
    ours = plays.assign(player=plays["player"].where(plays["team"] == "Team A"))
    with pytest.warns(Note, match="not rated"):
        assert len(epv.rate_players(epv.EPV().fit(ours))) == 13
    with pytest.raises(ValueError, match="at least 3"):
        epv.rate_teams(epv.EPV().fit(simulate_league(2, 4)))
    with pytest.raises(ValueError, match="no column 'action'"):
        epv.rate_actions(luck)


def known_values(x, y):
    return 3 * (x / 100) ** 3 * (1 - ((y - 34) / 50) ** 2)


@pytest.fixture(scope="module")
def single_plays():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 100, 12_000), rng.uniform(0, 68, 12_000)
    reward = 6 * (rng.random(len(x)) < known_values(x, y) / 6)
    plays = pd.DataFrame({"x": x, "y": y, "reward": reward, "team": "A"})
    return plays.assign(match=plays.index // 600, possession=plays.index)


def test_the_surface_finds_known_values(single_plays):
    table = epv.ValueSurface().fit(single_plays).intervals(single_plays)
    truth = known_values(single_plays["x"], single_plays["y"])
    assert (table["value"] - truth).abs().mean() < 0.08
    assert truth.between(table["lower"], table["upper"]).mean() > 0.9


def test_the_surface_is_least_squares_with_the_penalty_as_extra_rows(single_plays):
    surface = epv.ValueSurface().fit(single_plays)
    B = splines.basis(*splines.bumps(single_plays, 68))
    sizes, axes = np.linalg.eigh(splines.penalty(*surface.penalties_))
    X = np.vstack([B, (axes * np.sqrt(sizes.clip(0))).T])
    y = np.r_[single_plays["reward"], np.zeros(len(sizes))]
    expected = LinearRegression(fit_intercept=False).fit(X, y).predict(B)
    assert surface.predict(single_plays).to_numpy() == pytest.approx(expected, abs=1e-5)


def test_held_out_errors_are_those_of_models_fitted_without_the_match(single_plays):
    plays = single_plays[single_plays["match"] < 4]
    table = epv.held_out_errors(plays, ["EPV-9"])
    for name, model in {
        "surface": epv.ValueSurface(),
        "EPV-9": epv.EPV("EPV-9"),
    }.items():
        errors = [
            model.fit(plays.drop(test.index)).predict(test) - test["reward"]
            for _, test in plays.groupby("match")
        ]
        assert table.loc[name, "mse"] == pytest.approx(pd.concat(errors).pow(2).mean())


def test_the_surface_refuses_what_it_cannot_value(single_plays):
    with pytest.raises(ValueError, match="at least 2 matches"):
        epv.ValueSurface().fit(single_plays.assign(match=1))
    surface = epv.ValueSurface().fit(single_plays[single_plays["match"] < 2])
    with pytest.raises(ValueError, match="off the pitch"):
        surface.predict(pd.DataFrame({"x": [50], "y": [69]}))
    with pytest.raises(ValueError, match="at least 5 matches"):
        surface.intervals(single_plays)
