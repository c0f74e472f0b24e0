"""The figures draw the model's own numbers."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from rugbylab.hmm import HMM
from rugbylab.plots import hmm as plots

NAME = "$x_{$"
STATES = {
    "step": {"mean": [0.8, 3], "sd": [0.4, 1], "zero_mass": [0.3, 0]},
    "angle": {"concentration": [1, 8]},
}
TABLE = HMM.from_parameters(STATES, [[0.9, 0.1], [0.2, 0.8]]).simulate(500, 2)
TABLE[NAME] = np.sin(TABLE["time"] / 20)
TABLE["role"] = TABLE["track"].map({1: NAME, 2: "wing"})


@pytest.fixture(scope="module")
def model():
    return HMM(2, covariates=[NAME, "role"]).fit(TABLE)


def test_the_curves_cover_the_same_area_as_the_histogram(model):
    ax = plots.state_densities(model, "step", TABLE, Figure().subplots())
    x, total = ax.lines[0].get_data()
    assert np.trapezoid(total, x) == pytest.approx((TABLE["step"] > 0).mean(), abs=0.01)
    assert_allclose(ax.lines[1].get_ydata() + ax.lines[2].get_ydata(), total)


def test_each_line_of_a_track_is_its_rows_step_and_none_joins_two_tracks():
    (lines,) = plots.decoded_track(TABLE, ax=Figure().subplots()).collections
    lengths = np.linalg.norm(np.diff(lines.get_segments(), axis=1), axis=2)[:, 0]
    assert_allclose(lengths, TABLE.loc[TABLE["time"] < 499, "step"], atol=1e-9)


@pytest.mark.parametrize("covariate", [NAME, "role"])
def test_stationary_probabilities_sum_to_one_and_names_stay_text(model, covariate):
    ax = plots.stationary_probabilities(model, covariate, ax=Figure().subplots())
    assert_allclose(sum(line.get_ydata() for line in ax.lines), 1)
    ax.figure.draw_without_rendering()  # would fail if the name were read as maths


def test_the_true_models_residuals_lie_on_the_line(model):
    axes = Figure().subplots(2, 2)
    plots.residual_checks(model, TABLE, axes)
    for ax in axes[0]:
        expected, found = ax.lines[1].get_data()
        assert np.abs(found - expected)[np.abs(expected) < 2].max() < 0.25
