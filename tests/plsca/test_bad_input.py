import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from rugbylab.plots import plsca as plots
from rugbylab.plsca import (
    PLSCA,
    Association,
    adjusted_effects,
    correlations,
    regress,
    vif,
)


def plsca(X, Y):
    return PLSCA(99).fit(X, Y)


each_method = pytest.mark.parametrize(
    "method",
    [
        plsca,
        lambda X, Y: regress(X, Y["end_fitness"]),
        lambda X, Y: adjusted_effects(X, Y["end_fitness"], Y["start_fitness"]),
    ],
)


@each_method
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda X: X.iloc[::-1], "different indexes"),
        (lambda X: X.reset_index(drop=True), "different indexes"),
        (lambda X: X.iloc[1:], "X has 15"),
        (lambda X: X.assign(name="A"), "'name', player '1': 'A' is not a number"),
        (lambda X: X.assign(day=pd.Timestamp("2024-01-01")), "'day'"),
        (lambda X: X.rename(columns={"PL": "TD"}), "more than one column called 'TD'"),
        (lambda X: X.assign(PL=X.PL / (X.index != 3)), "'PL', player '3'.*infinity"),
        (lambda X: X.assign(PL=X.PL.where(X.index > 2)), "2 in 'PL'"),
        (lambda X: X * 0, "Nothing in X varies"),
        (lambda X: X[[]], "empty"),
    ],
)
def test_refused_by_name(method, spoil, message, X, Y):
    with pytest.raises(ValueError, match=message):
        method(spoil(X), Y)


@each_method
def test_the_callers_tables_are_unchanged(method, X, Y):
    X = X.astype({"TD": object})
    before = X.copy(), Y.copy()
    method(X, Y)
    assert X.equals(before[0]) and Y.equals(before[1])


def test_constant_and_empty_columns_are_named_and_left_out(X, Y):
    with pytest.warns(UserWarning, match="'same', 'blank'"):
        model = PLSCA(99, families={"odd": ["same", "TD"], "none": ["blank"]})
        model.fit(X.assign(same=0.1, blank=np.nan), Y)
    assert model.left_out_ == ["same", "blank"] and "'same'" in model.summary()
    assert model.lovo_.equals(plsca(X, Y).lovo_)
    assert model.family_lovo_.notna().all(axis=None)


def test_twins_and_more_columns_than_rows_suit_plsca_but_not_regression(X, Y):
    twins = X[["TD", "SZ4"]].assign(twin=X["SZ4"] / 1000)
    assert plsca(twins, Y).lovo_.notna().all(axis=None)
    assert correlations(twins).p_adjusted.notna().all(axis=None)
    assert plsca(X[:6], Y[:6]).lovo_.notna().all(axis=None)
    for table, message in [
        (twins, "'SZ4', 'twin' are exact"),
        (X[:6], "more rows than"),
    ]:
        with pytest.raises(ValueError, match=message):
            vif(table)
        with pytest.raises(ValueError, match=message):
            regress(table, Y.loc[table.index, "end_fitness"])


@each_method
@pytest.mark.parametrize("kinds", [["mean"], ["std"], ["sum"], ["mean", "std"]])
@pytest.mark.parametrize("labelled", [True, False])
def test_summary_rows_are_named(method, kinds, labelled, squad):
    table = pd.concat([squad, squad.agg(kinds).round()], ignore_index=not labelled)
    with pytest.raises(ValueError, match=kinds[0] if labelled else "row 18"):
        method(table.iloc[:, :12], table.iloc[:, 12:])


def test_a_player_with_the_initials_sd_is_a_player(squad):
    squad = squad.rename(index={16: "SD", 15: "Meaney"})
    assert plsca(squad.iloc[:, :12], squad.iloc[:, 12:]).n_rows_ == 16


def test_ordinary_small_counts_are_not_taken_for_summaries():
    for seed in range(50):
        table = np.random.default_rng(seed).poisson(2 + seed, size=(12, 3))
        assert correlations(table, 1).r.shape == (3, 3)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ("player", "one label for each row"),
        ([1, 2] * 8, "only 2 groups"),
        ([None, *range(15)], "1 empty"),
        ([*range(15), "Team average"], "Team average"),
        (pd.Series(range(16)), "different indexes"),
    ],
)
def test_bad_groups(groups, message, X, Y):
    with pytest.raises(ValueError, match=message):
        PLSCA(9).fit(X, Y, groups)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_permutations": 0}, "at least 1"),
        ({"n_permutations": 10**9}, "limit"),
        ({"families": {"fast": ["SZ5"]}}, "'SZ5'"),
        ({"families": {"fast": "SZ4"}}, "as a list"),
    ],
)
def test_bad_settings(settings, message, X, Y):
    with pytest.raises(ValueError, match=message):
        PLSCA(**settings).fit(X, Y)


def test_arrays_take_the_other_blocks_labels(X, Y):
    model = plsca(X.to_numpy(), Y)
    assert model.best_variable_ == "x4" and model.x_scores_.index.equals(Y.index)


def test_the_number_of_workers_changes_nothing(X, Y):
    one, two = (PLSCA(20_000, n_jobs=n).fit(X, Y) for n in (1, 2))
    assert one.null_.equals(two.null_) and one.lovo_.equals(two.lovo_)


def test_plots_draw_the_results_and_keep_awkward_names_as_text(X, Y):
    names = {"SZ4": "$x_{$", "TD": "<b>", 1: "$x_{$"}
    X, Y = X.rename(index=names, columns=names), Y.rename(index=names)
    model = plsca(X, Y)
    figure, axes = plt.subplots(5)
    assert plots.correlation_heatmap(correlations(X).r, ax=axes[0]) is axes[0]
    plots.null_distribution(model.null_, model.inertia_, ax=axes[1])
    plots.lovo_importance(model.lovo_, ax=axes[2])
    plots.saliences(model.x_saliences_, ax=axes[3])
    plots.latent_scores(model, ax=axes[4])
    figure.set_size_inches(8, 20)
    figure.canvas.draw()
    assert sum(bar.get_height() for bar in axes[1].patches) == 99
    assert axes[2].patches[0].get_width() == model.lovo_["decrease"].max()
    assert axes[2].get_yticklabels()[0].get_text() == r"\$x_{\$"


@pytest.mark.parametrize("method", [PLSCA(9).fit, regress])
def test_rows_that_plainly_repeat_are_refused_until_groups_is_given(method, X, Y):
    X, y, player = (
        X[["TD", "SZ4"]],
        Y["end_fitness"] + X["TD"] / 1e6,
        np.repeat(X.index, 3),
    )
    weeks = X.loc[player] + np.arange(48)[:, None], y.loc[player]
    copied = [block.reset_index(drop=True) for block in weeks]
    mirrored = [pd.concat([b, -b], ignore_index=True) for b in (X, y)]
    for blocks, sign in [
        (weeks, "player labels"),
        (copied, "copied"),
        (mirrored, "mirrors"),
    ]:
        with pytest.raises(ValueError, match=f"{sign}.*groups=None"):
            method(*blocks)
        assert method(*blocks, groups=None).notes_ == []


def test_every_result_names_what_was_left_out(X, Y):
    X = X[["TD", "SZ4"]].assign(same=1)
    with pytest.warns(UserWarning, match="'same'"):
        notes = [
            correlations(X, 9).notes_,
            vif(X).attrs["notes"],
            regress(X, Y.end_fitness).notes_,
            adjusted_effects(X, Y.end_fitness, Y.start_fitness).attrs["notes"],
        ]
    assert all("'same'" in sentence for (sentence,) in notes)


@pytest.mark.parametrize(
    "settings",
    [{"r": 50}, {"r": np.nan}, {"n_loads": 0}, {"n_linked": 13}, {"overlap": -1}],
)
def test_a_bad_plan_is_refused(settings):
    with pytest.raises(ValueError, match=next(iter(settings)).removeprefix("n_")):
        Association(**{"r": 0.5} | settings)
