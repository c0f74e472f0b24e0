"""The code that teaches is the code that runs: `fit` calls each taught step."""

import sys
from contextlib import contextmanager

import numpy as np
import pytest

from rugbylab import classification, plsca, selection
from rugbylab.classification.forest import steps as forest_steps
from rugbylab.classification.forest import tree
from rugbylab.data import load


@contextmanager
def recording_calls():
    called = set()
    sys.setprofile(lambda frame, event, _: called.add(frame.f_code))
    try:
        yield called
    finally:
        sys.setprofile(None)


def matches():
    rng = np.random.default_rng(0)
    won = np.tile([0, 1], 20)
    X = np.c_[rng.normal(3 * won), rng.normal(size=40), rng.random(40) < 0.3 + won / 2]
    return X, won


def fit_plsca():
    squad = load("training_load")
    plsca.PLSCA(20).fit(squad.loc[:, "TD":"PLZ4"], squad[["end_fitness"]])


FITS = {
    "CFS": (
        lambda: selection.CFS().fit(*matches()),
        selection,
        "entropy information_gain gain_needed cut_points discretise "
        "symmetrical_uncertainty merit best_first locally_predictive",
    ),
    "MRMR": (
        lambda: selection.MRMR(2).fit(*matches()),
        selection,
        "pearson somers_d cramers_v information_from_correlation mrmr_score",
    ),
    "PLSCA": (
        fit_plsca,
        plsca,
        "standardise cross_product decompose latent_scores inertia inertia_without "
        "leave_one_out permutation_test",
    ),
    "compare": (
        lambda: classification.compare(*matches(), groups=None, n_folds=2),
        classification,
        "assign_folds confusion rates chance_agreement kappa",
    ),
}


@pytest.mark.parametrize(("fit", "package", "steps"), FITS.values(), ids=FITS)
def test_fit_calls_every_taught_step(fit, package, steps):
    with recording_calls() as called:
        fit()
    assert [
        s for s in steps.split() if getattr(package, s).__code__ not in called
    ] == []


def test_the_trees_and_the_lessons_gini_share_one_impurity(monkeypatch):
    taught = {tree.impurity.__code__, tree.weighted_impurity.__code__}
    with recording_calls() as by_lesson:
        classification.gini([True, False])
        classification.split_impurity([True, False], [True, False])
    # The same loop, not compiled, so that its calls can be seen.
    monkeypatch.setattr(forest_steps, "grow_tree", tree.grow_tree.py_func)
    monkeypatch.setattr(tree, "NODE", np.dtype((np.record, tree.NODE)))
    monkeypatch.setattr(tree, "with_item", lambda t, k, x: (*t[:k], x, *t[k + 1 :]))
    monkeypatch.setattr(tree, "trailing_zeros", lambda b: int(b & -b).bit_length() - 1)
    with recording_calls() as by_fit:
        classification.Forest(5).fit(*matches())
    assert taught <= by_lesson and taught <= by_fit
    assert classification.draw_bag.__code__ in by_fit
