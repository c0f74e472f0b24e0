"""Does a load go with improving? Against statsmodels, and against planted truths."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from rugbylab.data.simulate.training import simulate_training
from rugbylab.plsca import PLSCA, adjusted_effects, correlations, regress

LOADS, TESTS = ["distance", "sprint", "effort"], ["start_fitness", "end_fitness"]


def noisy_squad(rng, n, effect=0.0):
    """Twelve loads go with true fitness, which a test of reliability 0.7 measures."""
    fitness = rng.normal(size=n)
    X = 0.8 * fitness[:, None] + 0.6 * rng.normal(size=(n, 12))
    end, start = fitness + rng.normal(0, np.sqrt(3 / 7), size=(2, n))
    return X, end + effect * X[:, 0], start


def test_an_exact_baseline_gives_the_papers_regression(X, Y):
    ours = adjusted_effects(X, Y.end_fitness, Y.start_fitness, reliability=1)
    fits = [regress(X[[x]].join(Y.start_fitness), Y.end_fitness) for x in X]
    theirs = pd.concat(fit.coefficients[:1] for fit in fits)
    pd.testing.assert_frame_equal(ours.drop(columns="p_adjusted"), theirs)
    assert ours.loc["SZ4", "p_adjusted"] == approx(0.137, abs=5e-4)


def test_uneven_players_get_the_more_cautious_of_hc3_and_the_usual_errors():
    weeks = simulate_training(20, 8).query("week <= player / 2.5 + 1")
    columns = weeks[LOADS], weeks.end_fitness, weeks.start_fitness
    ours = adjusted_effects(*columns, weeks.player, reliability=1)
    means = weeks.groupby("player").mean()
    for load in LOADS:
        robust = regress(weeks[[load, TESTS[0]]], weeks.end_fitness, weeks.player)
        usual = regress(means[[load, TESTS[0]]], means.end_fitness)
        p = [model.coefficients.loc[load, "p_value"] for model in (robust, usual)]
        assert ours.loc[load, "p_value"] == approx(max(p))


def test_units_and_direction_change_nothing(X, Y):
    ours = adjusted_effects(X, Y.end_fitness, Y.start_fitness)
    other = adjusted_effects(X / 1000, -Y.end_fitness, 9 - Y.start_fitness / 3.6)
    assert other.p_value.values == approx(ours.p_value.values)
    assert other.lower.values == approx(-1000 * ours.upper.values)
    assert ((ours.lower * ours.upper > 0) == (ours.p_value < 0.05)).all()


@pytest.mark.parametrize("n", [16, 30])
def test_a_noisy_baseline_raises_false_alarms_only_if_taken_as_exact(n):
    rng = np.random.default_rng(n)
    squads = [noisy_squad(rng, n) for _ in range(100)]
    default, known, exact = (
        np.mean([adjusted_effects(*s, reliability=r).p_value <= 0.05 for s in squads])
        for r in (None, 0.7, 1)
    )
    assert default <= 0.05 and known <= 0.06 and exact > 0.2


def test_averaging_weekly_outcomes_against_one_baseline_raises_no_false_alarms():
    rng, players, alarms = np.random.default_rng(0), np.repeat(np.arange(30), 6), []
    for _ in range(100):
        fitness = rng.normal(size=30)
        X = 0.8 * fitness[:, None] + 0.6 * rng.normal(size=(30, 12))
        start, end = (
            truth + rng.normal(0, np.sqrt(3 / 7), len(truth))
            for truth in (fitness, fitness[players])
        )
        effects = adjusted_effects(X[players], end, start[players], players)
        alarms.append(effects.p_adjusted.min() <= 0.05)
    assert np.mean(alarms) <= 0.05


def test_in_a_large_squad_one_limit_closes_on_the_true_effect():
    squad = noisy_squad(np.random.default_rng(0), 50_000, effect=0.4)
    for reliability in (None, 0.7):
        first = adjusted_effects(*squad, reliability=reliability).iloc[0]
        assert first.lower == approx(0.38, abs=0.03) and first.coefficient > 0.8


def test_only_the_adjusted_regression_speaks_of_improvement():
    def finds(**truth):
        squad = simulate_training(200, **truth)
        effects = adjusted_effects(squad[LOADS], squad.end_fitness, squad.start_fitness)
        model = PLSCA(99).fit(squad[LOADS], squad[TESTS])
        assert "not improvement" in model.summary()
        return model.p_value_ <= 0.05, effects.loc["sprint", "p_adjusted"] <= 0.05

    assert finds(head_start=0.8) == (True, False)
    assert finds(head_start=0.8, effect=0.4) == (True, True)


def test_no_effect_is_found_if_everyone_gains_the_same_or_the_test_is_all_noise(X, Y):
    start = Y.start_fitness
    assert adjusted_effects(X, start + 0.5, start).p_value.min() > 0.99
    assert adjusted_effects(X, Y.end_fitness, start, None, 1e-6).p_value.min() > 0.99


def test_what_is_refused(X, Y):
    start, end = Y.start_fitness, Y.end_fitness
    for arguments, message in [
        ((X, end, start, None, 90), "reliability must be"),
        ((X, end, Y), "baseline must be one column"),
        ((X, Y, start), "y must be one column"),
        ((X.assign(again=2 * start), end, start), "'again' are exact copies"),
        ((X[:3], end[:3], start[:3]), "needs 4 players"),
    ]:
        with pytest.raises(ValueError, match=message):
            adjusted_effects(*arguments)


def test_two_rare_events_in_one_player_are_not_a_finding():
    once = np.eye(16)[0]
    result = correlations(pd.DataFrame({"cards": once, "injuries": 3 * once}))
    assert result.p_value.iloc[0, 1] < 1e-6
    assert result.p_adjusted.iloc[0, 1] == approx(1 / 16)
