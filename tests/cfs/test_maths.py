"""Each step against SciPy, scikit-learn or a plain loop."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import normalized_mutual_info_score

from rugbylab import selection

seeds = st.integers(0, 10_000)


@given(seeds)
def test_symmetrical_uncertainty_is_normalised_mutual_information(seed):
    a, b = np.random.default_rng(seed).integers([[3], [4]], size=(2, 25))
    su = selection.symmetrical_uncertainty(pd.crosstab(a, b))
    assert su == pytest.approx(normalized_mutual_info_score(a, b))
    counts = np.bincount(a)
    assert selection.entropy(counts) == pytest.approx(stats.entropy(counts, base=2))


def plain_cuts(x, y):
    def H(labels):
        shares = np.unique(labels, return_counts=True)[1] / len(labels)
        return -(shares * np.log2(shares)).sum()

    def gain(cut):
        after = sum(side.mean() * H(y[side]) for side in (x <= cut, x > cut))
        return round(H(y) - after, 12)

    values = np.unique(x)
    tried = (values[1:] + values[:-1]) / 2
    if not len(tried):
        return []
    cut = max(tried, key=gain)
    low, high = x <= cut, x > cut
    kH = [len(set(part)) * H(part) for part in (y, y[low], y[high])]
    bits = math.log2(len(tried) * (3 ** len(set(y)) - 2)) - kH[0] + kH[1] + kH[2]
    if gain(cut) <= max(0, bits / len(y)):
        return []
    return [*plain_cuts(x[low], y[low]), cut, *plain_cuts(x[high], y[high])]


@given(seeds)
def test_cuts_of_three_classes_with_ties_and_gaps_match_a_recursion(seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=80)
    X = (y[:, None] * [0, 2, 5] + rng.normal(size=(80, 3))).round()
    X[rng.random(X.shape) < 0.1] = np.nan
    for x, cuts in zip(X.T, selection.cut_points(X, y).values(), strict=True):
        assert cuts == plain_cuts(x[~np.isnan(x)], y[~np.isnan(x)])


def test_neighbouring_floats_are_still_cut_apart():
    x = np.repeat([0.3, 0.1 + 0.2], 10)
    assert selection.CFS().fit(x[:, None], np.repeat([0, 1], 10)).merit_ == 1


def plain_merit(subset, r_cf, r_ff):
    pairs = sum(r_ff[i, j] for i, j in combinations(subset, 2))
    return sum(r_cf[j] for j in subset) / math.sqrt(len(subset) + 2 * pairs)


@given(seeds)
def test_the_search_scores_and_counts_its_subsets_correctly(seed):
    rng = np.random.default_rng(seed)
    r_cf, r_ff = rng.random(7), abs(np.corrcoef(rng.normal(size=(7, 6))))
    search = selection.best_first(r_cf, lambda j: r_ff[j])
    scored = {
        frozenset([*parent, j])
        for parent in search.trace["parent"]
        for j in range(7)
        if j not in parent
    }
    assert search.n_subsets == len(scored)
    assert search.merit == pytest.approx(plain_merit(search.subset, r_cf, r_ff))
    best = max(plain_merit(subset, r_cf, r_ff) for subset in scored)
    assert search.merit == pytest.approx(best, abs=1e-5)


def test_the_search_crosses_a_dip():
    r_cf = np.array([0.5, 0.19, 0.19, 0.19])  # one weak partner hurts; three help
    r_ff = np.eye(4)
    search = selection.best_first(r_cf, lambda j: r_ff[j])
    assert search.trace["merit"][2] < search.trace["merit"][1]
    assert search.subset == (0, 1, 2, 3)


@pytest.mark.parametrize(
    "call",
    [
        lambda: selection.entropy([3, -1]),
        lambda: selection.entropy([3, np.nan]),
        lambda: selection.merit(0, 0.5, 0.3),
        lambda: selection.merit(3, 0.5, -0.6),
        lambda: selection.symmetrical_uncertainty([1, 2]),
    ],
)
def test_impossible_figures_are_refused(call):
    with pytest.raises(ValueError, match=r"needs|table of counts"):
        call()
