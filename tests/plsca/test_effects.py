"""Does a load go with improving? Against statsmodels, and against planted truths."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, stats

from rugbylab.data.simulate.training import simulate_training
from rugbylab.plsca import PLSCA, adjusted_effects, correlations, regress

LOADS, TESTS = ["distance", "sprint", "effort"], ["start_fitness", "end_fitness"]


def noisy_squad(rng, n, effect=0.0, n_loads=12):
    """Loads go with true fitness. The tests' reliabilities are 0.7 and then 0.9."""
    fitness = rng.normal(size=n)
    X = 0.8 * fitness[:, None] + 0.6 * rng.normal(size=(n, n_loads))
    end, start = fitness + rng.normal(0, [[1 / 3], [np.sqrt(3 / 7)]], size=(2, n))
    return X, end + effect * X[:, 0], start


def test_an_exact_baseline_gives_the_papers_regression(X, Y):
    ours = adjusted_effects(X, Y.end_fitness, Y.start_fitness, reliability=1)
    fits = [regress(X[[x]].join(Y.start_fitness), Y.end_fitness) for x in X]
    theirs = pd.concat(fit.coefficients[:1] for fit in fits)
    pd.testing.assert_frame_equal(ours[theirs.columns], theirs)
    assert ours.loc["SZ4", "p_adjusted"] == approx(0.137, abs=5e-4)


def test_uneven_players_get_statsmodels_hc3_errors():
    weeks = simulate_training(20, 8).query("week <= player / 2.5 + 1")
    columns = weeks["sprint"], weeks.end_fitness, weeks.start_fitness, weeks.player
    ancova = regress(weeks[["sprint", TESTS[0]]], weeks.end_fitness, weeks.player)
    change = regress(
        weeks.sprint, weeks.end_fitness - weeks.start_fitness, weeks.player
    )
    exact = adjusted_effects(*columns, reliability=1)
    assert exact.p_value.item() == approx(ancova.coefficients.p_value.iloc[0])
    assert "HC3" in exact.attrs["method"]
    uppers = [fit.coefficients.upper.iloc[0] for fit in (ancova, change)]
    assert adjusted_effects(*columns).upper.item() == approx(max(uppers))


def test_the_range_runs_from_ancova_to_the_change_score(X, Y):
    ours = adjusted_effects(X, Y.end_fitness, Y.start_fitness)
    ancova = adjusted_effects(X, Y.end_fitness, Y.start_fitness, reliability=1)
    gain = Y.end_fitness - Y.start_fitness
    change = pd.concat(regress(X[name], gain).coefficients for name in X)
    assert ours.coefficient.values == approx(ancova.coefficient.values)
    assert ours.change_score.values == approx(change.coefficient.values)
    assert ours.lower.values == approx(np.minimum(ancova.lower, change.lower).values)
    assert ours.upper.values == approx(np.maximum(ancova.upper, change.upper).values)
    assert ours.p_value["SZ4"] == approx(change.p_value["SZ4"])
    assert "Ding and Li" in ours.attrs["method"] and ours.attrs["notes"] == []


def test_errors_in_variables_is_the_maximum_likelihood_of_a_latent_baseline():
    x, y, w = noisy_squad(np.random.default_rng(0), 400, effect=0.4, n_loads=1)
    observed = np.cov([x[:, 0], w, y])

    def misfit(parameters):
        effect, slope, xx, xt, tt, residual = parameters
        paths = np.array([[1, 0], [0, 1], [effect, slope]])
        implied = paths @ [[xx, xt], [xt, tt]] @ paths.T + np.diag([0, 3 / 7, residual])
        return (implied - observed)[np.triu_indices(3)]

    # The model has as many parameters as covariances, so its best fit is exact.
    effect = optimize.fsolve(misfit, [0.4, 1, 1, 0.8, 1, 0.1])[0]
    ours = adjusted_effects(x, y, w, typical_error=np.sqrt(3 / 7))
    same = adjusted_effects(x, y, w, reliability=1 - 3 / 7 / observed[1, 1])
    assert [ours.coefficient.item(), same.coefficient.item()] == approx([effect] * 2)
    assert "Fuller" in ours.attrs["method"]


@pytest.mark.parametrize(
    "given", [{"reliability": 0.7}, {"typical_error": (3 / 7) ** 0.5}]
)
def test_the_standard_error_is_the_spread_between_squads(given):
    rng = np.random.default_rng(0)
    squads = (noisy_squad(rng, 2000, effect=0.4, n_loads=1) for _ in range(120))
    found = pd.concat(adjusted_effects(*squad, **given) for squad in squads)
    assert found.coefficient.mean() == approx(0.4, abs=3 * found.coefficient.sem())
    assert found.se.mean() == approx(found.coefficient.std(), rel=0.15)


def test_a_typical_error_is_that_of_one_test():
    weeks = simulate_training(30, 4, effect=0.5, head_start=0.5)
    means = weeks.groupby("player").mean()
    copied = weeks.groupby("player").start_fitness.transform("mean")
    expected = adjusted_effects(
        means.sprint, means.end_fitness, means.start_fitness, typical_error=0.3
    )
    for start, error in [(weeks.start_fitness, 0.6), (copied, 0.3)]:
        columns = weeks.sprint, weeks.end_fitness, start, weeks.player
        assert adjusted_effects(*columns, typical_error=error).values == approx(
            expected.values
        )


def test_with_a_reliability_units_and_direction_change_nothing(X, Y):
    ours = adjusted_effects(X, Y.end_fitness, Y.start_fitness, reliability=0.9)
    other = adjusted_effects(
        X / 1000, -Y.end_fitness, 9 - Y.start_fitness / 3.6, reliability=0.9
    )
    assert other.p_value.values == approx(ours.p_value.values)
    assert other.lower.values == approx(-1000 * ours.upper.values)
    assert ((ours.lower * ours.upper > 0) == (ours.p_value < 0.05)).all()


@pytest.mark.parametrize("scale", [1 / 3.6, 100, -1])
def test_another_test_gives_no_interval_without_its_reliability(scale, X, Y):
    with pytest.warns(UserWarning, match="different tests.*reliability"):
        ours = adjusted_effects(X, Y.end_fitness, scale * Y.start_fitness)
    assert ours[["lower", "upper", "p_value", "p_adjusted"]].isna().all(axis=None)
    assert "different tests" in ours.attrs["notes"][0]


def test_a_noisier_first_test_fools_ancova_but_not_the_range():
    rng = np.random.default_rng(0)
    squads = [noisy_squad(rng, 30) for _ in range(40)]
    default, exact = (
        sum(
            adjusted_effects(*s, reliability=r).p_adjusted.min() <= 0.05 for s in squads
        )
        for r in (None, 1)
    )
    assert default <= stats.binom.ppf(0.95, 40, 0.05) and exact > 20


def test_only_the_adjusted_regression_speaks_of_improvement():
    def finds(**truth):
        squad = simulate_training(200, **truth)
        effects = adjusted_effects(squad[LOADS], squad.end_fitness, squad.start_fitness)
        model = PLSCA(99).fit(squad[LOADS], squad[TESTS])
        assert "not improvement" in model.summary()
        return model.p_value_ <= 0.05, effects.loc["sprint", "p_adjusted"] <= 0.05

    assert finds(head_start=0.8) == (True, False)
    assert finds(head_start=0.8, effect=0.4) == (True, True)


@pytest.mark.parametrize("reliability", [None, 1e-6, 0.9, 1])
def test_no_effect_is_found_if_everyone_gains_the_same(reliability, X, Y):
    start = Y.start_fitness
    assert (
        adjusted_effects(X, start + 0.5, start, None, reliability).p_value.min() > 0.99
    )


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


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"typical_error": -1}, "0 or more"),
        ({"typical_error": "0.5"}, "0 or more"),
        ({"typical_error": 3}, "own units"),
        ({"typical_error": 0.3, "reliability": 0.9}, "not both"),
    ],
)
def test_a_bad_typical_error_is_refused(given, message, X, Y):
    with pytest.raises(ValueError, match=message):
        adjusted_effects(X, Y.end_fitness, Y.start_fitness, **given)


def test_rows_that_plainly_repeat_are_refused_until_groups_is_given():
    weeks = simulate_training(20, 6)
    tests = ["end_fitness", "start_fitness"]
    weeks[tests] = weeks.groupby("player")[tests].transform("mean")
    figures, means = weeks[["sprint", *tests]], weeks.groupby("player").mean()
    for analyse in [
        lambda t, **given: adjusted_effects(*(t[n] for n in figures), **given),
        lambda t, **given: correlations(t[list(figures)], 9, **given).p_value,
    ]:
        with pytest.raises(ValueError, match=r"copied from row to row.*groups=None"):
            analyse(figures)
        assert analyse(figures, groups=weeks["player"]).values == approx(
            analyse(means).values
        )
        assert not analyse(figures, groups=None).equals(analyse(means))
