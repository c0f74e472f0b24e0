"""`differences`, `within_player` and the planning functions, against textbook tests."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.power import TTestIndPower, TTestPower

from rugbylab import mixed
from rugbylab.mixed import MixedModel, differences, within_player
from rugbylab.plots import mixed as plots

FOLDER = Path(__file__).parents[1] / "reference" / "lmertest"


def squads(rng, columns, d, n=12, m=8):
    """Two squads, each of which plays its own matches."""
    squad, player, match = np.indices((2, n, m)).reshape(3, -1)
    player, match = player + n * squad, match + m * squad
    X = d * squad[:, None] + rng.normal(0, 0.5**0.5, (len(squad), columns))
    X += rng.normal(0, 0.35**0.5, (2 * n, columns))[player]
    X += rng.normal(0, 0.15**0.5, (2 * m, columns))[match]
    return X, squad, player, match


def test_two_classes_give_the_crossed_models_coefficient():
    table = pd.read_csv(FOLDER / "crossed.csv")
    found = differences(
        table[["distance"]],
        table["level"],
        groups=table["player"],
        matches=table["match"],
    )
    # lmerTest's estimate, df and p-value, and the root of its three variances.
    row = found.loc["distance"]
    assert row[["difference", "df", "p_value"]].tolist() == pytest.approx(
        [430.5653, 29.3322, 0.00896904], rel=1e-5
    )
    assert row["d"] == pytest.approx(430.5653 / np.sqrt(61322.94 + 57048.06 + 98646.27))
    reached = stats.nct.sf(
        stats.t.ppf(0.975, row["df"]), row["df"], row["detectable"] / row["se"]
    )
    assert reached == pytest.approx(0.8, abs=0.005)
    assert "Senior minus Academy" in plots.effects(found).get_xlabel()


def test_three_classes_get_the_f_test_and_their_pairs():
    table = pd.read_csv(FOLDER / "three.csv")
    given = {
        "groups": table["player"],
        "matches": table["match"],
        "covariates": table["minutes"],
    }
    found = differences(table[["tackles"]], table["position"], **given).iloc[0]
    assert found["p_value"] == pytest.approx(0.000848261, rel=0.05)
    assert (found["first"], found["second"]) == ("Prop", "Back")
    pairs = differences(table[["tackles"]], table["position"], pairs=True, **given)
    assert len(pairs) == 3
    assert pairs.loc[("tackles", "Prop", "Back"), "lower"] > found["lower"]


def test_with_no_grouping_it_is_the_t_test_and_with_pairs_the_paired_one():
    rng = np.random.default_rng(0)
    won, match = np.tile([0, 1], 15), np.repeat(range(15), 2)
    x = rng.normal(size=30) + 3 * rng.normal(size=15)[match] * (2 * won - 1)
    alone = differences(x, won, groups=None, matches=None)["p_value"].item()
    assert alone == pytest.approx(stats.ttest_ind(x[1::2], x[::2]).pvalue)
    order = rng.permutation(30)
    paired = differences(x[order], won[order], groups=None, matches=match[order]).iloc[
        0
    ]
    assert paired["p_value"] == pytest.approx(stats.ttest_rel(x[1::2], x[::2]).pvalue)
    assert paired["difference"] == pytest.approx(np.mean(x[1::2] - x[::2]))


def test_a_figure_copied_down_a_players_rows_counts_once():
    _, squad, player, match = squads(rng := np.random.default_rng(0), 1, 0)
    height = rng.normal(185, 6, 24)
    found = differences(height[player], squad, groups=player, matches=match)
    assert found["p_value"].item() == pytest.approx(
        stats.ttest_ind(height[12:], height[:12]).pvalue
    )


def test_false_alarms_hold_and_power_is_as_planned():
    for d, expected in [(0, 0.05), (0.8, mixed.TwoSquads(0.8, 8).power(12))]:
        X, squad, player, match = squads(np.random.default_rng(1), 200, d)
        found = differences(X, squad, groups=player, matches=match)
        error = np.sqrt(expected * (1 - expected) / 200)
        assert np.mean(found["p_value"] < 0.05) == pytest.approx(
            expected, abs=2.5 * error
        )


def test_teams_that_meet_in_a_match_are_not_taken_for_many_players():
    rng = np.random.default_rng(2)
    match, side, _ = np.indices((12, 2, 6)).reshape(3, -1)
    on_top = rng.normal(size=(12, 100))[match] * (2 * side - 1)[:, None]
    found = differences(
        on_top + rng.normal(size=(144, 100)), side, groups=None, matches=match
    )
    assert np.mean(found["p_value"] < 0.05) <= 0.1


def test_what_is_left_out_is_named():
    X, squad, player, match = squads(np.random.default_rng(0), 4, 1)
    X = pd.DataFrame(X, columns=["whole", "gaps", "one_squad", "flat"]).assign(flat=1)
    X.loc[:5, "gaps"] = X.loc[squad == 0, "one_squad"] = np.nan
    with pytest.warns(UserWarning):
        found = differences(X, squad, groups=player, matches=match)
    assert found.index.tolist() == ["whole", "gaps"]
    assert all(name in " ".join(found.attrs["notes"]) for name in X.columns[1:])
    alone = differences(X["gaps"][6:], squad[6:], groups=player[6:], matches=match[6:])
    assert alone["p_value"].item() == pytest.approx(found.loc["gaps", "p_value"])


def test_a_class_that_is_one_match_is_refused():
    X, squad, player, match = squads(np.random.default_rng(0), 1, 1)
    with pytest.raises(ValueError, match="has only one 'matches'"):
        differences(X, squad, groups=player, matches=match * squad)
    with pytest.raises(ValueError, match="can be worked out from"):
        differences(X, squad, groups=player, matches=squad)


def test_within_player_is_the_centred_model_with_random_slopes():
    table = pd.read_csv(FOLDER / "slopes.csv")
    found = within_player(table[["load"]], table["jump"], groups=table["player"]).iloc[
        0
    ]
    table["usual"] = table.groupby("player")["load"].transform("mean")
    table["gap"] = table["load"] - table["usual"]
    model = MixedModel("jump ~ gap + usual + (gap | player)").fit(table).coefficients_
    wanted = model.loc[["gap", "usual"], ["estimate", "p_value"]].to_numpy().ravel()
    ours = found[["difference", "p_value", "between", "between_p_value"]]
    assert ours.tolist() == pytest.approx(wanted, rel=1e-4)


def test_within_player_has_its_planned_power_and_ignores_how_players_differ():
    rng, player = np.random.default_rng(3), np.repeat(range(12), 10)
    found = []
    for _ in range(80):
        fitness, gap = rng.normal(size=12)[player], rng.normal(size=120)
        slope = rng.normal(0.2, 0.1, 12)[player]
        jump = 0.5**0.5 * fitness + slope * gap + rng.normal(0, 0.7, 120)
        found.append(within_player(gap - 3 * fitness, jump, groups=player))
    found = pd.concat(found)
    assert found["difference"].mean() == pytest.approx(0.2, abs=0.03)
    assert (found["between"] < 0).all()
    planned = mixed.WithinPlayer(0.2, 10).power(12)
    assert np.mean(found["p_value"] < 0.05) == pytest.approx(planned, abs=0.13)


@pytest.mark.parametrize("d", [0.3, 0.8, 2.0])
def test_players_needed_agrees_with_statsmodels(d):
    assert mixed.players_needed(mixed.Paired(d)) == np.ceil(
        TTestPower().solve_power(d, None, 0.05, 0.8)
    )
    plain = mixed.TwoSquads(d, n_matches=1, player_share=0, match_share=0)
    assert mixed.players_needed(plain) == np.ceil(
        TTestIndPower().solve_power(d, None, 0.05, 0.8)
    )


def test_players_cannot_make_up_for_few_matches():
    with pytest.raises(ValueError, match="too few matches"):
        mixed.players_needed(mixed.TwoSquads(0.3, n_matches=3))


def test_an_indicator_measured_once_a_player_still_allows_for_matches():
    X, squad, player, match = squads(np.random.default_rng(0), 1, 1)
    once = match % 8 == player % 4
    found = differences(
        np.where(once, X[:, 0], np.nan), squad, groups=player, matches=match
    )
    table = pd.DataFrame({"x": X[:, 0], "squad": squad, "match": match})[once]
    wanted = MixedModel("x ~ squad + (1 | match)").fit(table).coefficients_.loc["squad"]
    assert wanted["df"] < 10  # eight matches, and not 24 players
    assert found[["se", "df"]].iloc[0].tolist() == pytest.approx(
        wanted[["se", "df"]].tolist(), rel=1e-4
    )


@pytest.mark.parametrize(
    ("y", "problem"),
    [
        (np.arange(24) * 1.5, "continuous measurement.*MixedModel"),
        (["prop", "Prop ", "half"] * 8, "Correct their spelling"),
    ],
)
def test_a_measurement_or_a_misspelt_class_is_refused(y, problem):
    X = pd.DataFrame({"tackles": np.random.default_rng(0).normal(size=24)})
    with pytest.raises(ValueError, match=problem):
        differences(X, y, groups=None, matches=None)
