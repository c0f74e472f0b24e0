import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from rugbylab.selection import (
    correlation_matrix,
    cramers_v,
    information_from_correlation,
    pearson,
    somers_d,
)

rows = st.lists(st.tuples(st.integers(0, 4), st.booleans()), min_size=3, max_size=25)


@given(rows)
def test_somers_d_is_the_count_over_every_pair(rows):
    x, y = map(np.array, zip(*rows, strict=True))
    assume(0 < y.sum() < len(y))
    assert somers_d(x, y) == pytest.approx(np.sign(x[y, None] - x[~y]).mean())


@given(rows)
def test_pearson_and_cramers_v_agree_with_scipy(rows):
    x, y = map(np.array, zip(*rows, strict=True))
    assume(0 < y.sum() < len(y) and 0 < (x > 1).sum() < len(y))
    assert pearson(x, y) == pytest.approx(stats.pearsonr(x, 1 * y)[0], abs=1e-12)
    counts = pd.crosstab(x > 1, y)
    assert cramers_v(x > 1, y) == pytest.approx(
        stats.contingency.association(counts), abs=1e-7
    )


def test_each_pair_gets_the_correlation_that_suits_it():
    rng = np.random.default_rng(0)
    kicks, metres = rng.poisson(5, 40), rng.normal(size=40)
    home, won = 3 + 4 * (metres > 0.3), kicks + rng.normal(size=40) < 5
    table = pd.DataFrame({"kicks": kicks, "metres": metres, "home": home, "won": won})
    r = correlation_matrix(table)
    assert np.allclose(r, r.T)
    assert r.loc["kicks", "metres"] == pytest.approx(np.corrcoef(kicks, metres)[0, 1])
    assert r.loc["kicks", "won"] == pytest.approx(stats.somersd(won, kicks).statistic)
    assert r.loc["home", "won"] == pytest.approx(abs(np.corrcoef(home, won)[0, 1]))
    assert np.allclose(correlation_matrix(table, "pearson"), table.corr())


def test_information_is_that_of_a_normal_pair():
    joint = stats.multivariate_normal(cov=[[1, -0.8], [-0.8, 1]]).entropy()
    shared = 2 * stats.norm.entropy() - joint
    assert information_from_correlation(-0.8) == pytest.approx(shared)
    assert np.isfinite(information_from_correlation(1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: information_from_correlation(60), "from -1 to 1"),
        (lambda: somers_d([1, 2, 3], [1, 2, 3]), "y must have exactly two"),
        (lambda: cramers_v([1, 2, 3], [1, 0, 0]), "x must have exactly two"),
        (lambda: pearson([1, 2, np.nan], [1, 0, 0]), "1 in 'x'"),
        (lambda: pearson([1, 2], [1, 0, 0]), "rows differ"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
