import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.multitest import multipletests

from rugbylab._core.resampling import adjusted_p_values, holm, p_value


def test_ties_count_despite_rounding_error():
    assert p_value(0.1 + 0.2, [0.3, 0.2, 0.1]) == 0.5


def test_a_nan_is_not_taken_for_evidence():
    with pytest.raises(ValueError, match="NaN"):
        p_value(np.nan, [1.0, 2.0])


def test_adjusted_p_values_hold_the_error_rate_of_the_whole_table():
    rng = np.random.default_rng(0)
    tables = rng.exponential(size=(2000, 100, 8)) * np.arange(1, 9)
    alarms = [adjusted_p_values(t[0], t[1:]).min() <= 0.05 for t in tables]
    assert 0.035 < np.mean(alarms) < 0.065


def test_a_statistic_that_never_varies_is_no_evidence():
    assert adjusted_p_values([9, 0], [[1, 0], [2, 0], [3, 0]]).tolist() == [0.25, 1]


@settings(max_examples=15)  # statsmodels collects garbage on every call
@given(st.lists(st.sampled_from([0.0, 0.01, 0.02, 0.3]) | st.floats(0, 1), min_size=1))
def test_holm_agrees_with_statsmodels(p):
    assert holm(p) == pytest.approx(multipletests(p, method="holm")[1])
