"""Three or more classes, in every method, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import inspection, metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import f_classif
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from rugbylab import classification as rc
from rugbylab._core.questions import Question
from rugbylab.classification.comparison.chance import nearest_centroid_score
from rugbylab.plots import cfs as cfs_plots
from rugbylab.plots import classifiers as plots
from rugbylab.selection import CFS, MRMR, correlation_ratio

PLAYER, MATCH = np.divmod(np.arange(180), 6)
CODES = np.repeat([2, 0, 1], [42, 78, 60])
NAMES = np.array(["$b_{$", "forward", "half"])
Y = pd.Series(NAMES[CODES])
_rng = np.random.default_rng(0)
X = pd.DataFrame(_rng.normal(size=(180, 5)) + 0.5 * _rng.normal(size=(30, 5))[PLAYER])
X.columns = ["tackles", "kicks", "a", "b", "c"]
X += 2.0 * np.c_[CODES == 1, CODES == 2, np.zeros((180, 3))]
BAYES = ("Bayes", "all")


def fitted(X=X, y=Y, matches=None, teammates=False, **settings):
    settings = {"classifiers": {"Bayes": GaussianNB()}, "n_folds": 3} | settings
    fit = rc.Comparison(**settings)
    return fit.fit(X, y, groups=PLAYER, matches=matches, teammates=teammates)


def test_every_score_is_scikit_learns_on_the_same_folds():
    fit, model = fitted(n_repeats=1), ("Bayes", "selected")
    pipeline, cv = make_pipeline(CFS(), GaussianNB()), PredefinedSplit(fit.folds_)
    scores = cross_val_predict(pipeline, X, Y, cv=cv, method="predict_proba")
    said, row = NAMES[scores.argmax(axis=1)], fit.results_.loc[model]
    assert fit.scores_[model].to_numpy() == pytest.approx(scores)
    assert np.array_equal(
        fit.confusion_matrix(model), metrics.confusion_matrix(Y, said)
    )
    recalls = metrics.recall_score(Y, said, average=None)
    assert row[[f"{name} recall" for name in NAMES]].tolist() == pytest.approx(recalls)
    assert row[["accuracy", "kappa", "auc", "baseline"]].tolist() == pytest.approx(
        [
            metrics.accuracy_score(Y, said),
            metrics.cohen_kappa_score(Y, said),
            metrics.roc_auc_score(Y, scores, multi_class="ovr", average="macro"),
            78 / 180,
        ]
    )
    score, low, high = fit.balanced_accuracy(model)
    assert 1 / 3 < low < score < high and score == pytest.approx(recalls.mean())
    assert "against the rest" in fit.results_.columns.name and fit.p_value_ < 0.01


def test_an_svm_is_scored_by_class_however_it_was_set():
    shapes = {shape: SVC(decision_function_shape=shape) for shape in ("ovr", "ovo")}
    fit = fitted(classifiers=shapes, selector=None, n_repeats=1)
    auc = metrics.roc_auc_score(Y, fit.scores_["ovo", "all"], multi_class="ovr")
    assert fit.results_["auc"].tolist() == pytest.approx([auc, auc]) and auc > 0.8


def test_the_average_dealings_matrix_keeps_each_class_whole():
    fit = fitted(selector=MRMR(2))
    matrix = fit.confusion_matrix(BAYES)
    assert fit.n_repeats_ == 3 and matrix.sum(axis=1).tolist() == [78, 60, 42]
    assert np.allclose(rc.recalls(matrix), fit.recall(BAYES), atol=1 / 42)
    assert fit.frequency_[["tackles", "kicks"]].tolist() == [1, 1]
    with pytest.raises(ValueError, match="Use confusion_matrix"):
        fit.confusion(BAYES)
    with pytest.raises(ValueError, match="only one of two can be positive"):
        fitted(positive="half")


def test_a_fold_with_nothing_selected_names_the_commonest_class():
    row = fitted(X=pd.DataFrame({"luck": MATCH})).results_.loc["Bayes", "selected"]
    assert row[["accuracy", "kappa", "auc"]].tolist() == [78 / 180, 0, 0.5]


def test_the_test_against_chance_uses_scikit_learns_nearest_centroid():
    folds, labellings = PLAYER % 5, np.array([CODES, PLAYER % 3])
    expected = [
        metrics.balanced_accuracy_score(
            y, cross_val_predict(NearestCentroid(), X, y, cv=PredefinedSplit(folds))
        )
        for y in labellings
    ]
    found = nearest_centroid_score(X.to_numpy(), labellings, folds)
    assert found == pytest.approx(expected)
    assert fitted(matches=MATCH, teammates=True, selector=None).p_value_ < 0.01


def test_the_forests_out_of_bag_scores():
    forest = rc.Forest(200).fit(X, Y, groups=None)
    shares, said = forest.oob_shares_, forest.oob_["predicted"]
    assert said.equals(shares.idxmax(axis=1)) and forest.positive_class_ is None
    assert forest.oob_["correct"].equals(said == Y)
    assert np.array_equal(forest.confusion_matrix(), metrics.confusion_matrix(Y, said))
    assert np.allclose(forest.recall(), metrics.recall_score(Y, said, average=None))
    auc = metrics.roc_auc_score(Y, shares, multi_class="ovr")
    assert forest.auc() == pytest.approx(auc)
    one, other = (
        RandomForestClassifier(200, oob_score=True, random_state=seed).fit(X, Y)
        for seed in (0, 1)
    )
    ours, theirs = (
        np.abs(found - one.oob_decision_function_).mean()
        for found in (shares.to_numpy(), other.oob_decision_function_)
    )
    assert ours < 1.2 * theirs  # it is about as near as another seed of their own
    assert forest.oob_accuracy_ == pytest.approx(one.oob_score_, abs=0.04)


def test_the_forest_finds_what_was_planted():
    forest = rc.Forest(40, n_permutations=19).fit(X, Y, groups=PLAYER)
    passed = forest.importance_.query("p_adjusted <= 0.05").index.tolist()
    assert forest.p_value_ == 0.05 and passed == ["tackles", "kicks"]
    tuned = rc.TunedForest([40], candidate_trees=40).fit(X, CODES, groups=PLAYER)
    assert set(tuned.features_[:2]) == {"tackles", "kicks"} and not tuned.notes_
    with pytest.raises(ValueError, match="for wins and losses"):
        forest.fit(X, Y, groups=None, home=MATCH % 2)


def test_partial_dependence_asks_which_class():
    forest = rc.Forest(10).fit(X, Y, groups=PLAYER)
    with pytest.raises(Question) as asked:
        rc.partial_dependence(forest, X, "kicks")
    theirs = inspection.partial_dependence(forest, X, ["kicks"], grid_resolution=4)
    answers = asked.value.answers.values()
    grid = theirs["grid_values"][0]
    ours = [rc.partial_dependence(forest, X, "kicks", grid, **a) for a in answers]
    assert np.allclose(ours, theirs["average"])


@given(st.integers(0, 10_000), st.integers(3, 6))
def test_the_correlation_ratio_is_the_anovas(seed, k):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.r_[np.arange(2 * k) % k, rng.integers(k, size=30)])
    table = np.c_[rng.normal(y % 2), rng.permutation(len(y)) % 2]
    f = f_classif(table, y)[0] * (k - 1)
    eta = correlation_ratio(table, y)
    assert eta**2 == pytest.approx(f / (f + len(y) - k), abs=1e-9)
    assert np.allclose(rc.effect_sizes(table, y)["eta_squared"], eta**2)
    counts = stats.contingency.crosstab(table[:, 1], y).count
    assert eta[1] == pytest.approx(stats.contingency.association(counts), abs=1e-7)


def test_mrmr_skips_a_twin_and_does_not_care_how_classes_are_coded():
    table = X.assign(twin=X["tackles"] + 0.1 * X["a"])
    models = [MRMR(2).fit(table, y) for y in (Y, CODES, np.array([3, 1, 2])[CODES])]
    assert all(np.allclose(m.steps_, models[0].steps_) for m in models)
    assert "kicks" in models[0].order_ and not {"a", "b", "c"} & {*models[0].order_}
    assert not models[0].notes_ and "taken as 3 classes" in models[1].summary()
    as_amounts = MRMR(2, outcome="measurement").fit(X, CODES)
    assert np.allclose(as_amounts.correlation_, X.corrwith(pd.Series(CODES)))


@pytest.mark.parametrize(
    ("y", "correlation", "relevance", "redundancy"),
    [
        (Y, "auto", "the correlation ratio (eta)", "Pearson's r and Somers' Dxy"),
        (
            Y == "half",
            "auto",
            "Somers' Dxy and Cramér's V",
            "Pearson's r and Somers' Dxy",
        ),
        (Y == "half", "pearson", "Pearson's r", "Pearson's r"),
    ],
)
def test_mrmr_names_its_measures(y, correlation, relevance, redundancy):
    model = MRMR(6, correlation).fit(X.assign(home=MATCH % 2), y)
    assert model.measures_ == {"relevance": relevance, "redundancy": redundancy}
    assert f"{relevance}.\nRedundancy is from {redundancy}." in model.summary()


def test_effect_sizes_give_the_widest_gap():
    table = X.assign(flat=1.0, empty=np.nan, part=X["kicks"].mask(Y == "forward"))
    effects, two = rc.effect_sizes(table, Y), Y != "forward"
    assert effects.loc["part", ["first", "second"]].tolist() == ["half", "$b_{$"]
    assert effects.loc["part", "d"] == rc.effect_sizes(X[two], Y[two]).loc["kicks", "d"]
    assert np.allclose(effects["half mean"][:5], X[Y == "half"].mean())
    assert effects.loc["flat", ["d", "eta_squared"]].tolist() == [0, 0]
    assert effects.loc["empty", ["d", "first", "eta_squared"]].isna().all()
    ax = cfs_plots.effect_sizes(effects)
    ax.figure.canvas.draw()
    assert len(ax.get_legend().get_texts()) == 3


def test_the_figures_show_the_tables_numbers():
    fit = fitted(n_repeats=1)
    ax = plots.confusion_matrix(fit, BAYES)
    ax.figure.canvas.draw()
    counts = [int(text.get_text().split()[0]) for text in ax.texts]
    assert counts == fit.confusion_matrix(BAYES).to_numpy().ravel().tolist()
    area = metrics.auc(*plots.roc_curves(fit).lines[1].get_data())
    assert area == pytest.approx(fit.results_.loc[BAYES, "auc"], abs=0.005)
    assert len(plots.confusion_matrix(rc.Forest(9).fit(X, Y, PLAYER)).texts) == 9


@pytest.mark.parametrize(
    "method",
    [
        lambda X, y: rc.compare(X, y, groups=None),
        lambda X, y: rc.Forest().fit(X, y, None),
        lambda X, y: rc.TunedForest().fit(X, y, None),
        rc.effect_sizes,
        CFS().fit,
    ],
)
@pytest.mark.parametrize(
    "margin", [X["a"], (20 * X["a"]).round(), (15 * X["a"][:26]).astype(int)]
)
def test_a_measurement_is_sent_to_the_mixed_model(method, margin):
    with pytest.raises(ValueError, match=r"continuous measurement.*MixedModel"):
        method(X[: len(margin)], margin)
